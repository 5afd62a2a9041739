"""What a form says around its table: gauge, part, date, limits, the appraisers' names and a legend."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

import numpy as np

from msa5.loader.cells import Sheet
from msa5.loader.headings import read_heading
from msa5.loader.legend import Line
from msa5.loader.table import Table
from msa5.loader.vocabulary import Role, field_name, word_key, words
from msa5.settings import HEADER_FIELDS
from msa5.text.errors import InputError
from msa5.text.messages import Message, msg
from msa5.text.values import name_key, parse_date, parse_measurement

_ROWS, _COLUMNS = 60, 60
_DAYS_OF_ONE_STUDY = 62
_OPEN = ("open", "offen")


@dataclass
class HeaderBlock:
    settings: dict[str, Any] = field(default_factory=dict)
    names: dict[str, str] = field(default_factory=dict)
    """ "Appraiser A: Maria" gives A her name."""
    legend: list[Line] = field(default_factory=list)
    doubts: dict[str, Message] = field(default_factory=dict)
    """Why a setting was left unread."""


def read_header_block(sheets: Sequence[Sheet], tables: Sequence[Table]) -> HeaderBlock:
    """From above the tables, from a cover sheet, and from columns that hold one value throughout."""
    found = HeaderBlock()
    texts: dict[str, str] = {}
    dates: dict[str, bool] = {}
    for sheet in sheets:
        own = [table for table in tables if table.sheet.name == sheet.name]
        if not own and tables and word_key(sheet.name) not in words().cover_sheets:
            continue
        lines = _surroundings(sheet, own)
        first = min((_first_row(table) for table in own), default=_ROWS)
        # "Revision" wins over "Rev.", which may be the form's own.
        for label, value in sorted(_fields(lines[:first]), key=lambda each: word_key(each[0]) == "rev"):
            heading = read_heading(label)
            if field_name(label) == "date":
                dates[value] = dates.get(value, False) or len(word_key(label)) > 5
            elif name := field_name(label):
                texts.setdefault(name, value)
            elif heading.names_appraiser and heading.trial is None:
                found.names.setdefault(name_key(heading.appraiser), value)
        found.legend += [Line(tuple(filter(None, line)), row < first) for row, line in enumerate(lines)]
    for table in tables:
        for column, heading in table.block.headings.items():
            if table.role_of(column) in (Role.RATING, Role.STANDARD) and "=" in heading.text:
                found.legend.append(Line((heading.text,), True))
            if table.role_of(column) is Role.OTHER and (name := field_name(heading.text)) in HEADER_FIELDS:
                values = np.setdiff1d(table.sheet.codes[table.rows, column], [0])
                if len(values) == 1:
                    texts.setdefault(str(name), table.sheet.pool[values[0]])
    _read_limits([texts.pop(key, None) for key in ("lower_limit", "upper_limit")], found)
    # "Study date" wins over a plain "Date", which may be the form's own.
    in_column = [texts.pop("date")] if "date" in texts else []
    _read_date([date for date, specific in dates.items() if specific] or list(dates) or in_column, found)
    texts.pop("interval_months", None)
    found.settings |= texts
    return found


def _first_row(table: Table) -> int:
    """Where the table starts on the sheet as the user sees it."""
    if table.sheet.turned:
        return min((*table.single.values(), *table.ratings))
    return table.block.top


def _surroundings(sheet: Sheet, tables: list[Table]) -> list[list[str]]:
    """The top and the foot of the sheet, with the tables' own cells blanked."""
    codes = sheet.codes.copy()
    for table in tables:
        rows = np.concatenate([np.arange(table.block.top, table.block.body.start), table.rows])
        columns = [
            column
            for column, heading in table.block.headings.items()
            if heading.text and (table.role_of(column) is not Role.OTHER or heading.role or field_name(heading.text))
        ]
        (codes.T if table.sheet.turned else codes)[rows[:, None], columns] = 0
    shown = [*range(min(len(codes), _ROWS)), *range(max(_ROWS, len(codes) - _ROWS), len(codes))]
    return [sheet.pool.texts(codes[row, :_COLUMNS]) for row in shown]


def _split(text: str) -> tuple[str, str, bool]:
    label, colon, value = text.lstrip("# ").partition(":")
    return label.strip(), value.strip(), bool(colon)


def _is_label(text: str) -> bool:
    label, value, colon = _split(text)
    return bool(field_name(label)) or (colon and (not value or read_heading(label).names_appraiser))


def _fields(lines: list[list[str]]) -> Iterator[tuple[str, str]]:
    """Labels with their value: in the same cell, in the next one to the right or, in boxed forms, below."""
    for line, below in pairwise([*lines, []]):
        filled = [(column, text) for column, text in enumerate(line) if text]
        labels = sum(_is_label(text) and not _split(text)[1] for _, text in filled)
        boxed = labels > max(1, 0.6 * len(filled)) and any(below) and not any(map(_is_label, below))
        for (column, text), (next_column, right) in pairwise([*filled, (0, "")]):
            label, value, colon = _split(text)
            # Across an empty cell, a word such as "Trials" is the next label.
            apart = next_column > column + 1 and read_heading(right).role is not None
            if not value and boxed:
                value = below[column]
            elif not value and not apart and not (_is_label(right) and (":" in right or not colon)):
                value = right
            if value.strip("_.…- ") and (colon or field_name(label)):
                yield label, value[:300]


def _read_limits(texts: list[str | None], found: HeaderBlock) -> None:
    """A limit that was not found or cannot be read is not an open one: that would make bad parts good."""
    low, high = (parse_measurement(text or "") for text in texts)
    unread = [text for text, limit in zip(texts, (low, high), strict=True) if limit is None]
    if (low, high) == (None, None):
        return
    if any((text or "").lower() not in _OPEN for text in unread) or not (low is None or high is None or low < high):
        found.doubts["limits"] = msg(
            "The header block gives only one readable limit, or two that are out of order, so none was used."
        )
    else:
        found.settings["limits"] = (low, high)


def _read_date(texts: list[str], found: HeaderBlock) -> None:
    try:
        dates = sorted(map(parse_date, texts))
    except InputError as error:
        found.doubts["date"] = msg("The study date was left blank. {problem}", problem=error.message)
        return
    if dates and (dates[-1] - dates[0]).days > _DAYS_OF_ONE_STUDY:
        found.doubts["date"] = msg("The study date was left blank, since the file gives several: {dates}.", dates=dates)
    elif dates:
        found.settings["date"] = dates[-1]
