"""A file's cells around each table of its layout, with every line's role and the cells at fault."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from msa5.kinds.drafts.layouts import Typed, sheet_of
from msa5.kinds.drafts.opened import Opened
from msa5.loader.cells.sheet import Sheet
from msa5.settings.corrections import one_cell
from msa5.settings.layout import spans_of
from msa5.text.addresses import line_name
from msa5.text.pool import Flags, Index

_ROWS, _COLUMNS, _GRIDS = 60, 60, 12  # More would slow the page, and nobody reads them.
_MARKED_LINES = 40  # Further lines that are shown for their faulty or corrected cells
_LEAD = 12  # The lines above a table that may hold its header block
_CHARACTERS = 300
Cells = Collection[tuple[int, int]]


class Line(NamedTuple):
    """A row or a column. `stated` is what the layout says of it; None if lines of this direction take no role."""

    name: str
    stated: Typed | None


@dataclass(frozen=True)
class Grid:
    """`number` is that of its table in the layout, if it has one. Each cell is its text and its CSS class."""

    sheet: str
    columns: list[Line]
    rows: list[tuple[Line, list[tuple[str, str]]]]
    is_cut: bool
    is_faulty: bool
    number: int | None = None
    table: Typed = field(default_factory=dict)


def grids(opened: Opened) -> list[Grid]:
    """One for each table, and one for each sheet without any. Where there are too many, the faulty ones stay."""
    sheets = [sheet for sheet in opened.sheets if sheet.codes.size]
    tables = [(sheet_of(table, sheets), number, table) for number, table in enumerate(opened.layout["tables"])]
    used = [sheet for sheet, _, _ in tables]
    wanted: list[tuple[Sheet | None, int | None, Typed]] = [
        *tables,
        *((sheet, None, {}) for sheet in sheets if sheet not in used),
    ]
    problems: dict[tuple[Sheet | None, int | None], set[tuple[int, int]]] = {}
    for name, row, column in getattr(opened.problem, "cells", ()):
        near = [each for each in wanted if each[0] and each[0].name == name]
        above = [each for each in near if _start(each[2]) <= (column if "columns" in each[2] else row)]
        for sheet, number, _ in (above or near[:1])[-1:]:
            problems.setdefault((sheet, number), set()).add((row, column))
    kept = sorted(range(len(wanted)), key=lambda place: wanted[place][:2] not in problems)[:_GRIDS]
    return [
        _grid(sheet, number, table, problems.get((sheet, number), ()), set(_corrected(opened, sheet)))
        for sheet, number, table in map(wanted.__getitem__, sorted(kept))
        if sheet
    ]


def _corrected(opened: Opened, sheet: Sheet) -> Iterator[tuple[int, int]]:
    areas = (one_cell(each["cell"]) for each in opened.draft.stated.get("corrections", ()))
    return ((area.top, area.left) for area in areas if sheet.is_named(area.sheet))


def _spans(text: str) -> list[tuple[int, int]]:
    try:
        return spans_of(text)
    except ValueError:
        return []


def _start(table: Typed) -> int:
    spans = [span for key in ("headings", "rows", "columns") for span in _spans(table.get(key, ""))]
    return min((first for first, _ in spans), default=0)


def _inside(positions: Index, text: str) -> Flags:
    inside = np.zeros(len(positions), bool)
    for first, last in _spans(text):
        inside |= (positions >= first) & (positions <= last)
    return inside


def _shown(positions: Index, start: int, most: int, marked: list[int]) -> list[int]:
    first = max(int(np.searchsorted(positions, start)) - _LEAD, 0)
    shown = np.isin(positions, marked[:_MARKED_LINES])
    shown[first : first + most] = True
    return np.flatnonzero(shown).tolist()


def _grid(sheet: Sheet, number: int | None, table: Typed, problems: Cells, corrected: Cells) -> Grid:
    turned, marked = "columns" in table, [*sorted(problems), *corrected]
    rows = _shown(sheet.rows, 0 if turned else _start(table), _ROWS, [row for row, _ in marked])
    columns = _shown(sheet.columns, _start(table) if turned else 0, _COLUMNS, [column for _, column in marked])
    stated = {line["at"].upper(): line for line in table.get("lines", ())}

    def line(position: int, is_row: bool) -> Line:
        name = line_name(int(position), is_row)
        return Line(name, stated.get(name, {}) if table and is_row == turned else None)

    row_lines = {row: line(sheet.rows[row], True) for row in rows}
    column_lines = {column: line(sheet.columns[column], False) for column in columns}
    along = sheet.columns if turned else sheet.rows
    in_headings = _inside(along, table.get("headings", ""))
    in_body = _inside(along, table.get("columns" if turned else "rows", ""))

    def kind(row: int, column: int) -> str:
        position = sheet.rows[row], sheet.columns[column]
        step, across = (column, row_lines[row]) if turned else (row, column_lines[column])
        if position in problems or position in corrected:
            return "problem" if position in problems else "corrected"
        return "heading" if in_headings[step] else (across.stated or {}).get("role", "") if in_body[step] else ""

    cells = [
        (row_lines[row], [(sheet.text(row, column)[:_CHARACTERS], kind(row, column)) for column in columns])
        for row in rows
    ]
    is_cut = (len(rows), len(columns)) != sheet.codes.shape
    return Grid(sheet.name, list(column_lines.values()), cells, is_cut, bool(problems), number, table)
