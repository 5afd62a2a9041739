"""The ledger gives every filled cell of every sheet one owner, so that no rating can drop out of sight.

A cell belongs to a table, or to a range that the user cleared, or is no mark at all, or is a mark with an explanation:
`helpers` recomputes it, or `summaries` finds it in a legend, a cross-tab or a summary. Whatever is left is a question.
The ledger knows nothing of detection, and checks stated layouts too.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice

import numpy as np

from msa5.loader.cells.sheet import Sheet
from msa5.loader.content import is_number
from msa5.loader.ledger.helpers import clear_helpers
from msa5.loader.ledger.marks import ENOUGH_MARKS, Labels, Leftover
from msa5.loader.ledger.summaries import clear_summaries
from msa5.loader.ledger.workings import Workings
from msa5.loader.questions import Proposal, Question
from msa5.loader.tables import Placed
from msa5.observations import Observations
from msa5.settings import Settings
from msa5.settings.layout import Role
from msa5.text.addresses import Place, Range
from msa5.text.messages import Message, msg
from msa5.text.pool import Flags

_SHOWN_CELLS = 50
_SEPARATOR, _ANY_SEPARATOR = re.compile(r"[,;\t|]"), re.compile(r"[,;|\s]+")
_LONGEST_CELL = 2000  # Characters. The start of a cell shows what it holds.
_MOST_SENTENCES = 100_000


def audit(
    sheets: Sequence[Sheet], tables: Sequence[Placed], found: Mapping[Role, Observations], settings: Settings
) -> list[Message]:
    """Raises `Question` for a line that looks like ratings and was not read. Lone marks are returned as doubts."""
    labels, workings = Labels(found), Workings(found, tables)
    _check_swallowed_rows(sheets, tables, labels)
    strays: list[Place] = []
    for sheet in sheets:
        own = [table for table in tables if table.sheet.name == sheet.name]
        leftover = Leftover.on(sheet, own, labels)
        if leftover.marks.any() and len(found[Role.RATING]):
            clear_helpers(leftover, own, workings)
        if leftover.marks.any():
            clear_summaries(leftover, own, workings)
        if (lines := leftover.in_lines()).any():
            raise _question(sheet, lines, own, tables, settings)
        strays += [sheet.place(*cell) for cell in np.argwhere(leftover.marks)]
    if not strays:
        return []
    # Documents go to customers, and the names of a workbook's other sheets are none of their business.
    cells = [place.without_sheet for place in strays]
    return [
        msg(
            "{cells:A cell|Cells} outside the table may hold a rating and {cells:was|were} not read: {cells}.",
            cells=cells,
        )
    ]


def count_marks(cells: Sequence[Sheet], found: Mapping[Role, Observations]) -> int:
    """How many cells of these sheets look like ratings."""
    labels = Labels(found)
    return sum(int(np.count_nonzero(Leftover.on(sheet, [], labels).marks)) for sheet in cells)


def _check_swallowed_rows(sheets: Sequence[Sheet], tables: Sequence[Placed], labels: Labels) -> None:
    """Rows end up in one cell when they are pasted as text, or follow a remark that starts with a quotation mark."""
    width = max(min(len(table.lines) for table in tables), ENOUGH_MARKS)

    def is_rows(text: str) -> bool:
        pieces = _ANY_SEPARATOR.split(text[:_LONGEST_CELL])
        marks = [piece for piece in pieces if labels.holds(piece)]
        # A list of the allowed labels has each once.
        if len(marks) >= ENOUGH_MARKS and len(set(marks)) < len(marks) and len(marks) * 2 > len(pieces):
            return True
        # A whole row has a cell for each column, starts with an id, and has no "=" as a legend does.
        rows = [_SEPARATOR.split(line) for line in text[:_LONGEST_CELL].splitlines() if "=" not in line]
        rows = [row for row in rows if len(row) >= width and any(map(str.isdigit, "".join(row[:2])))]
        return any(any(map(labels.holds, row)) and not _is_list(row, labels) for row in rows)

    for code, text in islice(sheets[0].pool.with_pieces(_ANY_SEPARATOR), _MOST_SENTENCES):
        for sheet in sheets if is_rows(text) else ():
            for row, column in np.argwhere(sheet.codes == code)[:1]:
                problem = msg(
                    "This cell holds whole rows of ratings. Spread them over the table's cells, or look for a "
                    "quotation mark at the cell's start."
                )
                ignored = sheet.area(np.array([row]), np.array([column]))
                raise Question(
                    problem, [sheet.place(row, column)], [{"ignore_ranges": [str(ignored)]}], last_resort=True
                )


def _is_list(cells: list[str], labels: Labels) -> bool:
    return len(set(cells)) == len(cells) and all(is_number(cell) or labels.holds(cell) for cell in cells)


def _question(
    sheet: Sheet, lines: Flags, own: Sequence[Placed], tables: Sequence[Placed], settings: Settings
) -> Question:
    for table in own:
        inside = (lines.T if table.sheet.turned else lines)[table.rows]
        columns = np.flatnonzero(inside.sum(axis=0) * 2 > inside.sum(axis=0).max()).tolist()
        if inside.sum(axis=0).max() >= min(ENOUGH_MARKS, len(table.rows)) and len(table.rows) > 1:
            names = [table.column_name(column) for column in columns]
            problem = msg(
                "{names:The column|The columns} {names:q} may hold ratings, but {names:was|were} not read.", names=names
            )
            if not any(map(table.heading, columns)):
                problem = msg('{problem} If so, add a heading such as "D-1".', problem=problem)
            places = [table.sheet.place(table.rows[inside[:, column].argmax()], column) for column in columns]
            return Question(problem, places, list(_roles_for(names, table, tables, settings)))
    return _about_range(sheet, lines, has_table=bool(own))


def _about_range(sheet: Sheet, lines: Flags, has_table: bool) -> Question:
    rows, columns = np.nonzero(lines)
    # The ids to the left of the marks belong to the rows.
    left = int(columns.min())
    while left and sheet.columns[left - 1] == sheet.columns[left] - 1 and sheet.codes[rows, left - 1].any():
        left -= 1
    area = sheet.area(rows, np.array([left, columns.max()]))
    ignored = area if has_table else Range(sheet.name)
    marks = sheet.area(rows, columns)
    problem = msg("The cells {range} look like ratings, but belong to no table that was read.", range=str(marks))
    proposals = [{"extra_ranges": [str(area)]}, {"ignore_ranges": [str(ignored)]}]
    return Question(
        problem,
        [sheet.place(row, column) for row, column in zip(rows[:_SHOWN_CELLS], columns[:_SHOWN_CELLS], strict=True)],
        proposals,
    )


def _roles_for(names: list[str], table: Placed, tables: Sequence[Placed], settings: Settings) -> Iterator[Proposal]:
    if not settings.layout:
        rated = [each.column_name(column) for each in tables for column in each.columns(Role.RATING)]
        rated = list(dict.fromkeys(rated))
        is_stacked = len(rated) == 1 and bool(table.columns(Role.APPRAISER))
        if not is_stacked or not table.columns(Role.TRIAL):
            yield {"rating_columns": [*rated, *names]}
        if is_stacked:
            yield {"rating_columns": rated, "ignore_columns": names}
            yield from (
                {"rating_columns": [name], "ignore_columns": [*rated, *(n for n in names if n != name)]}
                for name in names
            )
        if not any(each.columns(Role.STANDARD) or each.experts for each in tables):
            yield from ({"standard_column": name} for name in names)
        if is_stacked:
            return
    yield {"ignore_columns": names}
