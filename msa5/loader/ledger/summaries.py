"""Marks that are too few to be anyone's ratings, and that the words around them explain.

These are legends, the axes and counts of cross-tabs, scores for each appraiser, and totals under the rating columns.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from msa5.loader.content import Shape, is_grade, is_number, names_score, shape
from msa5.loader.headings import RATINGS, read_heading, unknown_words
from msa5.loader.ledger.marks import ENOUGH_MARKS, Leftover
from msa5.loader.ledger.workings import Workings
from msa5.loader.tables import Placed
from msa5.loader.vocabulary import field_name, word_keys
from msa5.settings.layout import Role
from msa5.text.pool import Flags, distinct
from msa5.text.values import parse_number

_MOST_MARKS = 20_000  # No form has so many in its summaries.
_WIDEST_CELL = 6  # Columns that a merged cell may span
_ROUNDING = 0.006  # A share may be rounded to two digits.


@dataclass(frozen=True)
class _Run:
    """Leftover marks and numbers that follow each other in a row, and the text that leads them."""

    row: int
    columns: list[int]
    lead: str
    lead_column: int


def clear_summaries(leftover: Leftover, tables: Sequence[Placed], workings: Workings) -> None:
    if np.count_nonzero(leftover.marks) > _MOST_MARKS:
        return
    names = len(distinct(workings.appraisers))
    # A summary has a cell for each appraiser, perhaps twice, and one for all. Or it has one for each pair.
    longest = max(2 * names + 1, names * (names + 1) // 2)
    views = (leftover, leftover.transposed())
    across, down = ({(run.row, column): run for run in _runs(view) for column in run.columns} for view in views)
    for view in views:
        _clear_cross_tabs(view)
    before = leftover.marks.copy()
    for row, column in np.argwhere(before).tolist():
        runs = across[row, column], down[column, row]
        if _is_in_list(views, runs, bool(tables)) or any(
            _is_score(view, run, other, longest, tables, workings)
            for view, run, other in zip(views, runs, runs[::-1], strict=True)
        ):
            leftover.marks[row, column] = False
    left = leftover.marks.copy()
    _restore_broken_lines(leftover, before, left)
    _restore_broken_lines(views[1], before.T, left.T)


def _restore_broken_lines(view: Leftover, before: Flags, left: Flags) -> None:
    """A line of marks is explained whole or not at all. One that passes a caption by chance stays in sight."""
    rows, columns = np.nonzero(before)
    line = np.cumsum((np.diff(rows, prepend=-1) != 0) | (np.diff(view.sheet.columns[columns], prepend=-1) != 1))
    is_broken = (np.bincount(line) >= ENOUGH_MARKS) & (np.bincount(line, left[rows, columns]) > 0)
    view.marks[rows, columns] |= is_broken[line]


def _runs(view: Leftover) -> Iterator[_Run]:
    values = view.plain | view.faint | view.numbers
    for row in np.flatnonzero(view.marks.any(axis=1)).tolist():
        filled = np.flatnonzero(view.sheet.codes[row])
        # Across a row, merged cells leave gaps. Down a column, a gap ends a block.
        after_gap = np.diff(view.sheet.columns[filled], prepend=0) > 1 if view.sheet.turned else False
        follows_value = np.roll(values[row, filled], 1)
        for columns in np.split(filled, np.flatnonzero(~values[row, filled] | (after_gap & follows_value))):
            if view.marks[row, columns].any():
                first = int(columns[0])
                is_led = not values[row, first]
                lead = view.sheet.text(row, first) if is_led and view.free[row, first] else ""
                yield _Run(row, columns[is_led:].tolist(), lead, first)


def _marks(view: Leftover, run: _Run) -> list[int]:
    return [column for column in run.columns if view.plain[run.row, column] or view.faint[run.row, column]]


def _is_caption(text: str) -> bool:
    return names_score(text) or text.endswith(":") or bool(field_name(text)) or read_heading(text).sense in RATINGS


def _is_score(
    view: Leftover, run: _Run, crossing: _Run, longest: int, tables: Sequence[Placed], workings: Workings
) -> bool:
    """Whether the run is a line of a summary, such as "Decision, OK, OK", or totals that the ratings confirm."""
    marks = _marks(view, run)
    for table in tables:
        ratings = table.columns(Role.RATING)
        if table.sheet.turned == view.sheet.turned and len(set(ratings) & set(marks)) >= max(
            len(ratings), ENOUGH_MARKS
        ):
            return _is_caption(run.lead) and _are_totals(view, run, table, workings)
    if len(marks) > longest:
        return False
    if not view.sheet.turned:
        return _is_led_by_caption(view, run, crossing.row) or _is_named_score(view, run, workings)
    # A column "Result" is a summary only beside scores, and if a name leads each of its rows.
    beside = view.sheet.pool.texts(view.sheet.codes[:, run.lead_column][view.free[:, run.lead_column]][:_MOST_MARKS])
    is_named = shape(crossing.lead) >= Shape.WORDS or _names_appraiser(crossing.lead, workings)
    return bool(run.lead) and any(map(names_score, beside)) and is_named


def _is_led_by_caption(view: Leftover, run: _Run, column: int) -> bool:
    """A field has one value. A score has several, but then its caption starts the row."""
    positions = view.sheet.columns[[run.lead_column, *run.columns[: run.columns.index(column) + 1]]]
    if not _is_caption(run.lead) or np.diff(positions).max() > _WIDEST_CELL:
        return False
    if field_name(run.lead) and not names_score(run.lead):
        return column == run.columns[0]
    return _starts_block(view, run) or len(_marks(view, run)) < ENOUGH_MARKS or not view.plain[run.row, column]


def _starts_block(view: Leftover, run: _Run) -> bool:
    before = run.lead_column - 1
    return (
        before < 0
        or not view.sheet.codes[run.row, before]
        or view.sheet.columns[before] + 1 < view.sheet.columns[before + 1]
    )


def _names_appraiser(text: str, workings: Workings) -> bool:
    return not workings.name_words.isdisjoint(key for key in word_keys(text) if not key.isdigit())


def _is_named_score(view: Leftover, run: _Run, workings: Workings) -> bool:
    """ "Ana, 1, 0, 0" or "Ana: passed": a name, and no part's id before or after it."""
    plain = int(view.plain[run.row, run.columns].sum())
    has_id = plain and not view.plain[run.row, run.columns[0]] and view.sheet.text(run.row, run.columns[0]).isdigit()
    return (
        _starts_block(view, run)
        and plain <= 1
        and not has_id
        and len(run.columns) <= 2
        and _names_appraiser(run.lead, workings)
    )


def _are_totals(view: Leftover, run: _Run, table: Placed, workings: Workings) -> bool:
    """Whether each number under a rating column counts, or is the share of, one and the same kind of its ratings."""
    ratings, columns = workings.ratings, table.columns(Role.RATING)
    texts = [view.sheet.text(run.row, column) for column in columns]
    given = np.array([(parse_number(text.rstrip("% ")) or 0) / (100 if "%" in text else 1) for text in texts])
    # A part called "Wrong label" that everyone rejects looks like a count of no errors, but has a standard or a name.
    is_like_a_part = view.sheet.codes[run.row, table.columns(Role.STANDARD)].any() or unknown_words(run.lead)
    if not all(map(is_number, texts)) or (is_like_a_part and len(set(texts)) == 1):
        return False
    at = np.array([origin.at if origin.sheet == table.sheet.name else -1 for origin in ratings.origins])[ratings.origin]
    lines = at[:, None] == table.sheet.columns[columns]
    counts = [np.count_nonzero(lines & tally[:, None], axis=0) for tally in workings.tallies]
    totals = [
        1,
        counts[0],
        *(
            np.count_nonzero(lines & (workings.standards == each)[:, None], axis=0)
            for each in distinct(workings.standards)
        ),
    ]
    return any(np.abs(given - count / np.maximum(total, 1)).max() < _ROUNDING for count in counts for total in totals)


def _is_in_list(views: tuple[Leftover, Leftover], runs: tuple[_Run, _Run], has_table: bool) -> bool:
    """Whether the cell is in a legend or on a cross-tab's axis: each mark stands once, and no part's id leads them."""
    upright, (across, down) = views[0], runs
    is_word = upright.plain[across.row, down.row]
    lines = [_adjoining(view, run, other.row) for view, run, other in zip(views, runs, runs[::-1], strict=True)]
    marks = [
        view.sheet.codes[run.row, line][(view.plain if is_word else view.plain | view.faint)[run.row, line]].tolist()
        for view, run, line in zip(views, runs, lines, strict=True)
    ]
    if any(len(set(each)) < len(each) for each in marks):
        return False
    line, first = lines[0], upright.sheet.text(across.row, lines[0][0])
    has_lead = line[0] == across.columns[0] and bool(across.lead)
    is_entry = len(line) == 2 and is_grade(first)  # As in "1, pass"
    if (is_word and is_number(first) and not is_entry) or (has_lead and shape(across.lead) < Shape.WORDS):
        return False
    is_explained = len(line) > len(marks[0]) or bool(upright.free[across.row, line[-1] + 1 : line[-1] + 2].any())
    is_list = max(map(len, marks)) > 1 and (has_lead or bool(down.lead) or not has_table or min(map(len, marks)) > 1)
    return is_explained or is_list


def _adjoining(view: Leftover, run: _Run, column: int) -> list[int]:
    """The part of the run around this column that no empty cell interrupts."""
    positions = view.sheet.columns[run.columns]
    piece = np.cumsum(np.diff(positions, prepend=positions[0]) > 1)
    own = piece[run.columns.index(column)]
    return [each for each, number in zip(run.columns, piece, strict=True) if number == own]


def _clear_cross_tabs(view: Leftover) -> None:
    """With grades, a cross-tab's counts look like ratings. It is known by having every grade along both its edges."""
    size, codes = len(view.labels), view.sheet.codes
    if size < ENOUGH_MARKS:
        return
    for run in _runs(view):
        for start in range(len(run.columns) - size + 1):
            columns = run.columns[start : start + size]
            scale = codes[run.row, columns]
            if len(set(scale.tolist())) < size or not all(map(view.labels.holds, view.sheet.pool.texts(scale))):
                continue
            # Each grade may have a row of counts and a row of expected counts.
            below = slice(run.row + 1, run.row + 2 + 2 * size)
            for edge in range(max(columns[0] - 2, 0), columns[0]):
                rows = run.row + 1 + np.flatnonzero(np.isin(codes[below, edge], scale))[:size]
                if np.array_equal(codes[rows, edge], scale):
                    # Expected counts and totals follow the last grade.
                    inside = slice(run.row, rows[-1] + 3), slice(edge, columns[-1] + 2)
                    view.marks[inside] &= view.plain[inside]
