"""A layout's tables, laid on the sheets of one file."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from msa5.loader.cells.sheet import Sheet
from msa5.settings.layout import Layout, Line, Role, Table, spans_of
from msa5.text.addresses import END, Place, Range, line_name, line_position, refusal
from msa5.text.errors import InputError
from msa5.text.messages import msg
from msa5.text.pool import Index
from msa5.text.values import name_key


@dataclass(frozen=True, eq=False)
class Placed:
    """A table in the indices of its sheet's grid. For a transposed table, `sheet` is the turned view.

    `lines` are by column. A line that is empty in this file has no column in the grid, and is left out.
    """

    sheet: Sheet
    headings: Index
    rows: Index
    lines: dict[int, Line]
    captions: tuple[tuple[str, str], ...] = ()
    experts: tuple[str, ...] = ()

    def columns(self, *roles: Role) -> list[int]:
        return [column for column, line in self.lines.items() if line.role in roles]

    def column(self, role: Role) -> int | None:
        return next(iter(self.columns(role)), None)

    def heading(self, column: int) -> str:
        """The text of the column's own heading cells."""
        return " ".join(dict.fromkeys(filter(None, self.sheet.pool.texts(self.sheet.codes[self.headings, column]))))

    def column_name(self, column: int) -> str:
        """What a setting can call the column: its heading or, if that is not its alone, its address."""
        own = self.heading(column)
        cells = self.sheet.codes[self.headings]
        is_plain = len(cells) == 1 and np.count_nonzero(cells == cells[0, column]) == 1 and ":" not in own
        return own if own and is_plain else self.sheet.column_address(column)

    @property
    def names_appraisers(self) -> bool:
        return any(line.appraiser or line.role is Role.APPRAISER for line in self.lines.values())

    @property
    def names_trials(self) -> bool:
        return any(line.trial is not None or line.role is Role.TRIAL for line in self.lines.values())

    @property
    def corner(self) -> Place:
        return self.sheet.place(np.concatenate([self.headings, self.rows])[0], min(self.lines))

    @cached_property
    def area(self) -> Range:
        return self.sheet.area(self.rows, np.array(list(self.lines)))

    def as_table(self) -> Table:
        sheet = self.sheet
        lines = tuple(
            line.model_copy(update={"at": sheet.column_name(column), "heading": self.heading(column)})
            for column, line in sorted(self.lines.items())
        )
        spans = _spans(sheet, self.rows, open_end=True)
        return Table(
            sheet=sheet.name,
            headings=_spans(sheet, self.headings),
            rows="" if sheet.turned else spans,
            columns=spans if sheet.turned else "",
            lines=lines,
            captions=self.captions,
            experts=self.experts,
        )


def _spans(sheet: Sheet, rows: Index, open_end: bool = False) -> str:
    """A range that reaches the end of the sheet stays open, so that it also fits a longer file."""
    if not len(rows):
        return ""
    breaks = np.flatnonzero(np.diff(rows) > 1)
    starts, ends = (sheet.rows[rows[each]].tolist() for each in ([0, *breaks + 1], [*breaks, -1]))
    names = [[line_name(each, not sheet.turned) for each in span] for span in zip(starts, ends, strict=True)]
    if open_end and rows[-1] == len(sheet.rows) - 1:
        names[-1][1] = ""
    return ", ".join(":".join(dict.fromkeys(span)) for span in names)


def _indices(positions: Index, spans: str) -> Index:
    inside = np.zeros(len(positions), bool)
    for first, last in spans_of(spans):
        inside[slice(*np.searchsorted(positions, [first, min(last + 1, END)]))] = True
    return np.flatnonzero(inside)


def place(layout: Layout, sheets: Sequence[Sheet]) -> list[Placed]:
    """Raises `InputError` if the file does not fit the layout."""
    return [_placed(table, sheets) for table in layout.tables]


def _placed(table: Table, sheets: Sequence[Sheet]) -> Placed:
    upright = next((sheet for sheet in sheets if sheet.is_named(table.sheet) and sheet.codes.size), None)
    if upright is None:
        raise unknown_sheet(table.sheet, sheets)
    sheet = upright.transposed() if table.columns else upright
    column_at = {position: column for column, position in enumerate(sheet.columns.tolist())}
    lines = {column_at[at]: line for line in table.lines if (at := line_position(line.at)) in column_at}
    rows = _indices(sheet.rows, table.rows or table.columns)
    placed = Placed(sheet, _indices(sheet.rows, table.headings), rows, lines, table.captions, table.experts)
    for where, expected, found in _stated_texts(table, placed, column_at):
        if name_key(expected) != name_key(found):
            problem = msg("The layout expects {expected:q} here, not {found:q}.", expected=expected, found=found)
            raise refusal(problem, [where], "layout")
    if len(lines) < len(table.lines) or not len(rows):
        raise InputError(msg("The layout names rows or columns that are empty in this file."), "layout")
    return placed


def _stated_texts(table: Table, placed: Placed, column_at: dict[int, int]) -> Iterator[tuple[Place, str, str]]:
    """Each heading and caption that the layout states, with the text that the file has there."""
    sheet = placed.sheet.upright()
    top = next((first for first, _ in spans_of(table.headings)), 0)
    for line in filter(lambda line: line.heading, table.lines):
        at = line_position(line.at)
        where = Place(sheet.name, *((at, top) if table.columns else (top, at)), sheet.kind)
        yield where, line.heading, placed.heading(column_at[at]) if at in column_at else ""
    for cell, expected in table.captions:
        area = Range.parse(cell)
        found = " ".join(filter(None, sheet.pool.texts(sheet.codes[sheet.within(area)].ravel())))
        yield Place(sheet.name, area.top, area.left, sheet.kind), expected, found


def unknown_sheet(name: str, sheets: Sequence[Sheet]) -> InputError:
    names = [sheet.name for sheet in sheets]
    return InputError(msg("There is no sheet {name:q}. The sheets are {names:q}.", name=name, names=names), "sheet")
