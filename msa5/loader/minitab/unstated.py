"""Tables that no command states in full: ratings in multiple columns, and the table of the analytic method.

Detection finds them by their column names. It sees each without the columns of the worksheet's other studies.
"""

from __future__ import annotations

from collections.abc import Sequence, Set
from dataclasses import replace

import numpy as np

from msa5.loader import detect
from msa5.loader.cells.minitab import Command, Worksheet
from msa5.loader.headings import PARTS, Heading, read_heading
from msa5.loader.minitab.commands import column_names, columns_named, wide_analyses
from msa5.loader.minitab.screening import counts_acceptances
from msa5.loader.tables import Placed
from msa5.settings import Settings
from msa5.settings.layout import Layout, Table
from msa5.text.errors import InputError
from msa5.text.messages import msg


def holds_further_study(sheet: Worksheet, stated: Sequence[Placed]) -> bool:
    """Whether the worksheet holds a study beside its stated tables."""
    return bool(wide_analyses(sheet)) or counts_acceptances(list(_headings(sheet, _positions(sheet, stated)).values()))


def detected_layout(
    sheet: Worksheet,
    commands: Sequence[Command],
    settings: Settings,
    stated: Sequence[Placed] = (),
    others: Sequence[Worksheet] = (),
) -> Layout:
    """The tables beside the stated ones. `commands` are those on multiple columns.

    One of the `others`, which are other worksheets, may hold the standard.
    """
    taken = _positions(sheet, stated)
    shares_sheet = bool(taken) or len(commands) > 1
    taken |= {position for command in commands for position in command.used}
    free = _headings(sheet, taken)
    layouts = []
    if not commands or counts_acceptances(list(free.values())):
        layouts.append(detect.propose([_without(sheet, taken), *others], settings))
        taken |= free.keys()
    elif shares_sheet:
        # Nothing says to which study a further column belongs, so the ledger asks if it holds ratings.
        taken |= {position for position, heading in free.items() if heading.sense not in PARTS}
    layouts += [_wide_layout(_without(sheet, taken - each.used), each, settings, others) for each in commands]
    return Layout(
        tables=tuple(dict.fromkeys(table for layout in layouts for table in layout.tables)),
        ignore=tuple(dict.fromkeys(area for layout in layouts for area in layout.ignore)),
    )


def _wide_layout(sheet: Worksheet, command: Command, settings: Settings, others: Sequence[Worksheet]) -> Layout:
    """The command's standard is the standard under any name. Else it could be taken for one more appraiser."""
    names = dict(zip(sheet.columns.tolist(), column_names(sheet), strict=True))
    if not all(names[position] for position in command.responses):
        problem = msg(
            "The ratings on the worksheet {name:q} are in columns without names. "
            "In Minitab, name each after its appraiser and trial, such as Ann-1.",
            name=sheet.name,
        )
        raise InputError(problem)
    if settings.standard_column:
        standards = columns_named(sheet, settings.standard_column)
    else:
        standards = np.flatnonzero(sheet.columns == command.standard).tolist()
    if len(standards) != 1:
        return detect.propose([sheet, *others], settings)
    column, codes = standards[0], sheet.codes.copy()
    codes[0, column] = sheet.pool.add(["Standard"])[0]
    layout = detect.propose([replace(sheet, codes=codes), *others], settings.model_copy(update={"standard_column": ""}))

    def with_own_heading(table: Table) -> Table:
        renamed = (sheet.name, sheet.column_name(column))
        lines = [
            line.model_copy(update={"heading": names[sheet.columns[column]]})
            if (table.sheet, line.at) == renamed
            else line
            for line in table.lines
        ]
        return table.model_copy(update={"lines": tuple(lines)})

    return layout.model_copy(update={"tables": tuple(map(with_own_heading, layout.tables))})


def _headings(sheet: Worksheet, taken: Set[int]) -> dict[int, Heading]:
    """Those of the columns that are not taken, by position."""
    named = zip(sheet.columns.tolist(), column_names(sheet), strict=True)
    return {position: read_heading(name) for position, name in named if position not in taken}


def _positions(sheet: Worksheet, stated: Sequence[Placed]) -> set[int]:
    return {int(sheet.columns[column]) for table in stated if table.sheet is sheet for column in table.lines}


def _without(sheet: Worksheet, positions: Set[int]) -> Worksheet:
    """The rows all stay, so that a table that is shorter than its neighbour ends at its own last row."""
    kept = ~np.isin(sheet.columns, list(positions))
    return sheet if kept.all() else replace(sheet, codes=sheet.codes[:, kept], columns=sheet.columns[kept])
