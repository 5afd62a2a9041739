"""A sheet as it was read, with each cell's role and the cells at fault."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from dataclasses import dataclass

import numpy as np

from msa5.kinds.loading import Reader
from msa5.loader.cells.sheet import Sheet
from msa5.loader.tables import Placed
from msa5.settings.layout import Role
from msa5.text.addresses import column_letters

_ROWS, _COLUMNS, _SHEETS = 70, 60, 12


@dataclass(frozen=True)
class Line:
    """A row or a column. `names` are what a setting may call it, best first; without any, it takes no role."""

    label: str
    names: tuple[str, ...] = ()
    role: Role | None = None


@dataclass(frozen=True)
class Grid:
    """Each cell is its text and CSS class."""

    name: str
    columns: list[Line]
    rows: list[tuple[Line, list[tuple[str, str]]]]
    is_cut: bool
    is_used: bool


def grids(reader: Reader, problems: Collection[tuple[str, int, int]]) -> Iterator[Grid]:
    """Sheets with a problem first, then those that were read."""
    faulty, used = {sheet for sheet, _, _ in problems}, {table.sheet.name for table in reader.tables}
    sheets = sorted(
        (sheet for sheet in reader.sheets if sheet.codes.size),
        key=lambda sheet: (sheet.name not in faulty, sheet.name not in used),
    )
    for sheet in sheets[:_SHEETS]:
        yield _grid(
            sheet,
            [table for table in reader.tables if table.sheet.name == sheet.name],
            {cell[1:] for cell in problems if cell[0] == sheet.name},
        )


def _grid(sheet: Sheet, tables: list[Placed], problems: set[tuple[int, int]]) -> Grid:
    rows, columns = (
        np.flatnonzero(
            (np.arange(len(positions)) < most) | np.isin(positions, [cell[axis] for cell in problems])
        ).tolist()
        for axis, (positions, most) in enumerate(((sheet.rows, _ROWS), (sheet.columns, _COLUMNS)))
    )
    turned = any(table.sheet.turned for table in tables)
    view, along, across = (sheet.transposed(), columns, rows) if turned else (sheet, rows, columns)
    kinds: dict[tuple[int, int], str] = {}
    roles = {column: Line("", (view.column_address(column),)) for column in across}
    for table in reversed(tables):
        body = set(np.intersect1d(table.rows, along).tolist())
        for column in table.lines.keys() & set(across):
            role = table.lines[column].role
            roles[column] = Line("", (table.column_name(column), view.column_address(column)), role)
            cells = {row: str(role) for row in body} | dict.fromkeys(table.headings.tolist(), "heading")
            kinds |= {(column, row) if turned else (row, column): kind for row, kind in cells.items()}

    def line(label: str, position: int, takes_role: bool) -> Line:
        return Line(label, roles[position].names, roles[position].role) if takes_role else Line(label)

    def cell(row: int, column: int) -> tuple[str, str]:
        at_fault = (sheet.rows[row], sheet.columns[column]) in problems
        return sheet.text(row, column)[:60], "problem" if at_fault else kinds.get((row, column), "")

    return Grid(
        sheet.name,
        [line(column_letters(int(sheet.columns[column])), column, not turned) for column in columns],
        [(line(str(sheet.rows[row] + 1), row, turned), [cell(row, column) for column in columns]) for row in rows],
        (len(rows), len(columns)) != sheet.codes.shape,
        bool(tables),
    )
