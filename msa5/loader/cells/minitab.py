"""Minitab's worksheets (mwx) and projects (mpx) as cells, with the agreement analyses that were run on them."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import count
from typing import Any

import numpy as np

from msa5.files import check_size
from msa5.loader.cells.minitab_archive import (
    DAMAGE,
    MISSING_FROM,
    Archive,
    Column,
    ColumnData,
    CommandItem,
    Index,
    WorksheetData,
)
from msa5.loader.cells.minitab_results import Output, Printed, printed_figures
from msa5.loader.cells.sheet import MAX_CELLS, Sheet
from msa5.observations import MAX_RATINGS
from msa5.settings.layout import Role
from msa5.text.errors import InputError
from msa5.text.messages import msg
from msa5.text.pool import Codes, Pool, too_many_cells
from msa5.text.values import as_text, name_key, tidy

SUFFIXES = (".mwx", ".mpx")
OLD_SUFFIXES = (".mtw", ".mpj")
_MOST_COLUMNS = 4000  # Minitab's own limit
_MOST_WORKSHEETS = 1000  # As many as a file may hold studies
_LONGEST_NAME = 100  # Characters of a worksheet's name
_ROLES = {"SAMPLES": Role.PART, "APPRAISERS": Role.APPRAISER, "ATTRIBUTE": Role.STANDARD}
_FIELDS = {"DATE": "date", "USER": "prepared_by", "PRODUCT": "part_name", "MISCELLANEOUS": "notes"}


@dataclass(frozen=True)
class Command:
    """A stored attribute agreement analysis.

    Attributes
    ----------
    columns
        The position in the worksheet of each role's column. It is empty if the command has a form that is not known.
    fields
        The header fields that were typed into its dialog.
    printed
        Minitab's own results, as far as the project holds them.
    responses, standard, samples
        The positions of the columns that it names and that the worksheet still has, whatever its form.
    """

    columns: Mapping[Role, int]
    fields: Mapping[str, str]
    is_ordinal: bool
    printed: tuple[Printed, ...]
    responses: frozenset[int]
    standard: int | None
    samples: int | None

    @property
    def used(self) -> frozenset[int]:
        return self.responses | {each for each in (self.standard, self.samples) if each is not None}

    def moved(self, to: Mapping[int, int]) -> Command:
        """The command with other positions for the columns that it uses."""
        standard, samples = (None if each is None else to[each] for each in (self.standard, self.samples))
        return replace(
            self, responses=frozenset(to[each] for each in self.responses), standard=standard, samples=samples
        )


@dataclass(frozen=True, eq=False)
class Worksheet(Sheet):
    """The column names are the first row. `analysed` are the positions of the columns that other commands used."""

    commands: tuple[Command, ...] = ()
    analysed: frozenset[int] = frozenset()


def old_format() -> InputError:
    return InputError(
        msg("msa5 does not read Minitab's older formats, mtw and mpj. Save the file in Minitab as mwx or mpx.")
    )


def read_minitab(content: bytes) -> list[Sheet]:
    """Every worksheet of the file."""
    try:
        return list(_worksheets(Archive(content)))
    except InputError:
        raise
    except DAMAGE:
        problem = msg(
            "The file is damaged, or is not in a Minitab format that msa5 knows. "
            "Save it again in Minitab, or save its worksheet as xlsx."
        )
        raise InputError(problem) from None


def _worksheets(archive: Archive) -> Iterator[Worksheet]:
    if archive.has_password:
        raise InputError(msg("The Minitab file has a password. Save a copy without one."))
    index = archive.parsed(archive.index_name, Index)
    items = [index.worksheet] if index.worksheet else index.worksheets
    if not items:
        raise InputError(msg("The file holds no ratings."))
    if len(items) > _MOST_WORKSHEETS:
        raise InputError(msg("The project has more than the limit of 1,000 worksheets."))
    check_size(sum(archive.size(f"{item.uri}.json") for item in items))
    pool, room, names = Pool(), MAX_CELLS, set[str]()
    sheets = []
    for item in items:
        columns = _by_position(archive.parsed(f"{item.uri}.json", WorksheetData).columns)
        codes = _grid(columns, archive, pool, room)
        room -= codes.size
        sheet = Sheet.of(_unused_name(item.name, names), "minitab", pool, codes)
        positions = np.array(list(columns), np.intp)[sheet.columns]
        filled = {columns[position].id: position for position in positions.tolist()}
        sheets.append((item.id, Worksheet(sheet.name, sheet.kind, pool, sheet.codes, sheet.rows, positions), filled))
    # The results come last, so that they cannot use up the size limit before the ratings are read.
    for identifier, sheet, filled in sheets:
        own = [command for command in index.commands if command.input_worksheet == identifier]
        others = [each for command in own if command.agreement is None for each in command.dependent_columns or ()]
        yield replace(
            sheet,
            commands=tuple(_command(each, filled, archive) for each in own if each.agreement is not None),
            analysed=frozenset(filled[each] for each in others if each in filled),
        )


def _unused_name(wish: str, taken: set[str]) -> str:
    """A layout knows a sheet by its name, and two worksheets of a project may have the same."""
    name = wish = tidy(wish)[:_LONGEST_NAME].strip("' ") or "Worksheet"
    numbers = count(2)
    while name_key(name) in taken:
        name = f"{wish} ({next(numbers)})"
    taken.add(name_key(name))
    return name


def _by_position(columns: Sequence[Column]) -> dict[int, Column]:
    """C1 has the position 0. Columns that were never used may be left out of the file."""
    if len(columns) > _MOST_COLUMNS:
        raise too_many_cells()
    numbers = {column.number for column in columns if 1 <= column.number <= _MOST_COLUMNS}
    if len(numbers) < len(columns):
        return dict(enumerate(columns))
    return {column.number - 1: column for column in sorted(columns, key=lambda column: column.number)}


def _grid(columns: Mapping[int, Column], archive: Archive, pool: Pool, room: int) -> Codes:
    lines = []
    for column in columns.values():
        body = column.worksheet_var_body
        name = pool.add([body.name if body else ""])
        lines.append(np.concatenate([name, _cells(body.data, archive, pool)]) if body and body.data else name)
        if len(lines[-1]) * len(columns) > room:
            raise too_many_cells()
    codes = np.zeros((max(map(len, lines), default=0), len(lines)), np.int32)
    for index, line in enumerate(lines):
        codes[: len(line), index] = line
    return codes


def _cells(data: ColumnData, archive: Archive, pool: Pool) -> Codes:
    if isinstance(texts := data.text_data, str) and texts:
        *cells, unended = _blob(texts, archive).decode("utf-16").split("\0")
        return _counted(pool.add([*cells, unended] if unended else cells), data.cell_ct)
    if texts:
        return pool.add(text or "" for text in texts)
    if isinstance(numbers := data.numeric_data, str) and numbers:
        return _counted(_number_cells(np.frombuffer(_blob(numbers, archive), "<f8"), pool), data.cell_ct)
    return _number_cells(np.array(numbers or [], float), pool)


def _blob(reference: str, archive: Archive) -> bytes:
    return archive.read(reference.partition("?")[0])


def _counted(cells: Codes, stated: int | None) -> Codes:
    if len(cells) < (stated or 0):
        raise ValueError("A blob holds fewer cells than its column counts.")
    return cells[:stated]


def _number_cells(numbers: np.ndarray[Any, np.dtype[np.float64]], pool: Pool) -> Codes:
    values, inverse = np.unique(np.where(np.abs(numbers) < MISSING_FROM, numbers, np.nan), return_inverse=True)
    if len(values) > MAX_RATINGS:
        raise too_many_cells()
    return pool.add(map(as_text, values.tolist()))[inverse]


def _command(item: CommandItem, filled: Mapping[str, int], archive: Archive) -> Command:
    arguments = item.agreement or {}
    columns = _columns(arguments, filled)
    fields = {field: text for key, field in _FIELDS.items() if isinstance(text := arguments.get(key), str)}
    printed: list[Printed] = []
    try:
        for group in item.output_groups or ():
            printed += printed_figures(archive.parsed(f"{group.uri}.json", Output), "ATTRIBUTE" in arguments)
    except DAMAGE:
        printed = []  # The ratings are whole without the results.
    listed = arguments.get("RESPONSE")
    responses = [_position(each, filled) for each in listed] if isinstance(listed, list) else []
    return Command(
        columns=columns,
        fields={key: text for key, text in fields.items() if tidy(text)},
        is_ordinal="ORDINAL" in arguments,
        printed=tuple(printed),
        responses=frozenset(each for each in responses if each is not None),
        standard=_position(arguments.get("ATTRIBUTE"), filled),
        samples=_position(arguments.get("SAMPLES"), filled),
    )


def _position(argument: Any, filled: Mapping[str, int]) -> int | None:
    return filled.get(str(argument.get("_unique_id"))) if isinstance(argument, dict) else None


def _columns(arguments: Mapping[str, Any], filled: Mapping[str, int]) -> dict[Role, int]:
    """The known form is one rating to a row, in columns that the worksheet still has."""
    responses = arguments.get("RESPONSE")
    if not isinstance(responses, list) or len(responses) != 1 or not arguments.keys() >= {"SAMPLES", "APPRAISERS"}:
        return {}
    named = {Role.RATING: responses[0]} | {role: arguments[key] for key, role in _ROLES.items() if key in arguments}
    columns = {role: position for role, each in named.items() if (position := _position(each, filled)) is not None}
    return columns if len(set(columns.values())) == len(named) else {}
