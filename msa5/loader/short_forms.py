"""The settings that add to any layout, stated or detected: `ignore_columns`, `extra_ranges` and `ignore_ranges`."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from msa5.loader.cells.sheet import Sheet
from msa5.loader.tables import Placed, place, unknown_sheet
from msa5.settings import Settings
from msa5.settings.layout import Layout, Line, Role
from msa5.text.addresses import Range
from msa5.text.errors import InputError
from msa5.text.messages import msg
from msa5.text.values import name_key


def with_short_forms(layout: Layout, sheets: Sequence[Sheet], settings: Settings) -> Layout:
    """Raises `InputError` if the file does not fit the layout."""
    tables = place(layout, sheets)
    ignore = tuple(dict.fromkeys((*layout.ignore, *settings.ignore_ranges)))
    if not (settings.ignore_columns or settings.extra_ranges):
        return layout.model_copy(update={"ignore": ignore})
    tables = [_ignoring(table, settings.ignore_columns) for table in tables]
    tables += [_continued(tables, Range.parse(area), sheets) for area in settings.extra_ranges]
    return Layout(tables=tuple(table.as_table() for table in tables), ignore=ignore)


def _ignoring(table: Placed, names: Sequence[str]) -> Placed:
    wanted = set(map(name_key, names))
    ignored = {
        column: Line(at="", role=Role.IGNORED)
        for column in range(table.sheet.codes.shape[1])
        if wanted & {name_key(table.heading(column)), table.sheet.column_address(column).lower()}
    }
    return replace(table, lines=table.lines | ignored)


def _continued(tables: Sequence[Placed], area: Range, sheets: Sequence[Sheet]) -> Placed:
    """More rows of the table above the range, or of the first. The range starts with that table's first column."""
    upright = next((sheet for sheet in sheets if sheet.is_named(area.sheet) and sheet.codes.size), None)
    if upright is None:
        raise unknown_sheet(area.sheet, sheets)
    rated = [table for table in tables if table.columns(Role.RATING)] or list(tables)
    above = [table for table in rated if table.sheet.name == upright.name and table.area.top < area.top]
    model = above[-1] if above else rated[0]
    sheet = upright.transposed() if model.sheet.turned else upright
    along, across = upright.within(area)[:: -1 if sheet.turned else 1]
    rows = np.arange(len(sheet.rows))[along]
    rows = rows[sheet.codes[rows, across].any(axis=1)]
    shift = (area.top if sheet.turned else area.left) - int(model.sheet.columns[min(model.lines)])
    column_at = {position: column for column, position in enumerate(sheet.columns.tolist())}
    moved = {column_at.get(int(model.sheet.columns[column]) + shift): line for column, line in model.lines.items()}
    lines = {column: line for column, line in moved.items() if column is not None}
    if not len(rows) or not lines:
        raise InputError(msg("The range {range} is empty.", range=str(area)), "extra_ranges")
    return Placed(sheet, rows[:0], rows, lines, experts=model.experts)
