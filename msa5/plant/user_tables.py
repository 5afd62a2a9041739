"""What the gauge list and the actions table have in common: freely worded headings, and dates typed by hand."""

from __future__ import annotations

import datetime as dt
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Generic, TypeVar

from msa5.files import read_bytes
from msa5.loader.cells import read_cells
from msa5.loader.cells.sheet import Sheet
from msa5.loader.vocabulary import field_name, word_key
from msa5.plant.identity import stated
from msa5.settings import Settings
from msa5.settings.sources import check_inside
from msa5.text.addresses import refusal
from msa5.text.errors import InputError
from msa5.text.messages import Message, msg
from msa5.text.values import parse_date

NUMBER = "(id|no|nr|number|nummer)"
GAUGE_ID = [f"(gauge|gage|prufmittel|messmittel|lehren){NUMBER}", f"(ident|inventar|asset){NUMBER}$", ""]
OWNER = "(gauge|gage)?(owner|responsib|verantwort|zustandig|eigner)|(who|wer)$"
_HEADER_ROWS, _COLUMNS = 30, 200  # A header lies within so many rows and columns of a sheet's corner.
_LONGEST_HEADING = 40  # In characters, where the review quotes one
_NOT_YET = ("nein", "open", "offen", "false", "falsch", "active", "aktiv", "pending", "ongoing", "inprogress", "lauft")
"""What people type into a date column while there is no date, as word keys."""

Columns = dict[str, int]
Entry = TypeVar("Entry")


@dataclass
class Read(Generic[Entry]):
    """A fault costs only the cell that has it. `notes` say which columns were used."""

    entries: list[Entry] = field(default_factory=list)
    faults: list[InputError] = field(default_factory=list)
    notes: list[Message] = field(default_factory=list)


def headings(sheet: Sheet, row: int) -> list[str]:
    """A text that ends in a colon labels a field, not a column."""
    return ["" if text.endswith(":") else text for text in sheet.texts(row, slice(_COLUMNS))]


def named_columns(texts: Sequence[str], wanted: Mapping[str, Sequence[str]]) -> Columns:
    """`wanted` has each field's patterns for word keys, best first; "" stands for the labels of a header block."""
    keys = [word_key(text.replace("#", "no")) for text in texts]
    columns: Columns = {}
    for name, patterns in wanted.items():
        for pattern in patterns:
            for column, key in enumerate(keys):
                fits = re.match(pattern, key) if pattern else field_name(texts[column]) == name
                if fits and column not in columns.values():
                    columns.setdefault(name, column)
    return columns


def tables_in(
    path: Path, root: Path | None, columns_of: Callable[[Sheet, int], Columns]
) -> list[tuple[Sheet, int, Columns]]:
    """On each sheet, of the first rows that name a gauge column, the one that names most of the others."""
    check_inside(path, root)
    tables = []
    for sheet in read_cells(read_bytes(path), Settings())[0]:
        rows = [(row, columns_of(sheet, row)) for row in range(min(len(sheet.codes), _HEADER_ROWS))]
        if headers := [(row, columns) for row, columns in rows if "gauge_id" in columns]:
            tables.append((sheet, *max(headers, key=lambda each: len(each[1]))))
    return tables


def columns_note(file: str, sheet: Sheet, header: int, columns: Columns) -> Message:
    used = [sheet.text(header, column) for column in sorted(columns.values())]
    others = [text[:_LONGEST_HEADING] for text in sheet.texts(header, slice(_COLUMNS)) if text and text not in used]
    if others:
        return msg("{file}: read {used:q}; ignored {others:q}.", file=file, used=used, others=others)
    return msg("{file}: read {used:q}.", file=file, used=used)


def date_at(sheet: Sheet, row: int, column: int | None, faults: list[InputError]) -> dt.date | None:
    """A date that cannot be read is a fault, and closes or ends nothing."""
    if column is None or (not stated(text := sheet.text(row, column)) and word_key(text) != "x"):
        return None
    if word_key(text) in _NOT_YET:
        return None
    try:
        return parse_date(text, sheet.counts_from_1904)
    except InputError as error:
        faults.append(refusal(error.message, [sheet.place(row, column)]))
        return None
