"""Helper columns, such as "All agree" or "Sum". One is passed over only if msa5 can work it out from the ratings."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

import numpy as np

from msa5.loader.content import rating_key
from msa5.loader.extract import row_keys
from msa5.loader.headings import APPRAISERS, PARTS, RATINGS, TRIALS, read_as_name, read_heading, unknown_words
from msa5.loader.ledger.marks import ENOUGH_MARKS, Leftover
from msa5.loader.ledger.workings import CHECKED_PARTS, UNKNOWN, Workings
from msa5.loader.tables import Placed
from msa5.loader.vocabulary import Sense, field_name, word_keys, words
from msa5.settings.layout import Role
from msa5.text.pool import EMPTY, Codes, Flags, Index, distinct

_HEADING_ROWS = 3
# A helper may be written once for a part's rows, and rows with a blank or a tie cannot be checked.
_CHECKED_SHARE, _CHECKED_SHARE_IF_CONSTANT = 0.1, 0.25
_BOOKKEEPING = (Sense.OTHER, Sense.DEFECT, Sense.REFERENCE, *PARTS, *APPRAISERS, *TRIALS)
Grouping = tuple[Index, Index]
"""The group of each rating, and of each row. A row whose ratings were not looked at has -1."""
_COUNTS = re.compile(r"#|%|(no\.?|number) of ", re.IGNORECASE)


def clear_helpers(leftover: Leftover, tables: Sequence[Placed], workings: Workings) -> None:
    for table in tables:
        view = leftover.transposed() if table.sheet.turned else leftover
        if view.marks[table.rows].any():
            _clear_beside(view, table.rows, list(_groups_in_table(table, workings)), workings)
    for view in (leftover, leftover.transposed()):
        for ids, rows in _lists_of_parts(view, workings):
            parts = view.sheet.pool.names(view.sheet.codes[rows, ids])
            view.marks[rows, ids] = False
            _clear_beside(view, rows, [_grouped(workings.parts, parts)], workings)


def _clear_beside(view: Leftover, rows: Index, groupings: Sequence[Grouping], workings: Workings) -> None:
    groups, of_row = groupings[0]
    is_blank = np.bincount(groups, workings.labels != EMPTY) == 0
    is_used = (of_row < 0) | ~is_blank[of_row]
    used, unused = rows[is_used], rows[~is_used]
    for column in np.flatnonzero(view.marks[used].any(axis=0)).tolist():
        heading = _heading(view, int(rows[0]), column)
        texts = list(filter(None, view.sheet.pool.texts(distinct(view.sheet.codes[rows, column])[:CHECKED_PARTS])))
        # Beside bare names, one word above nothing but the study's labels may be one more name.
        in_own_labels = all(map(view.labels.holds, texts))
        codes, plain = view.sheet.codes[rows, column], (view.marks & view.plain)[rows, column]
        if heading and not words().remarks.isdisjoint(word_keys(heading[0])):  # Remarks are never the study's digits.
            plain |= view.marks[rows, column] & (view.sheet.pool.ask(view.labels.holds, codes) == 1)
        is_bookkeeping = _is_bookkeeping(heading) and not (in_own_labels and workings.has_bare_names)
        if (is_bookkeeping and _repeat_the_standard(codes, plain, groupings[0], workings)) or _is_helper(
            codes, heading, in_own_labels, groupings, workings
        ):
            view.marks[used, column] = False
            # A formula gives one and the same value in every row without ratings.
            view.marks[unused, column] &= len(distinct(view.sheet.codes[unused, column])) > 1
            view.marks[used[-1] : _end_of_formula(view, int(used[-1]), column), column] = False


def _end_of_formula(view: Leftover, last: int, column: int) -> int:
    """Below the last part, a formula gives one and the same value until the form ends."""
    cells = view.sheet.codes[last + 1 :, column]
    adjoins = np.diff(view.sheet.rows[last:]) == 1
    return last + 1 + int(np.argmin(np.append((cells == cells[:1]) & adjoins, False)))


def _heading(view: Leftover, first_row: int, column: int) -> list[str]:
    """The texts above the column, nearest first. Above those, a merged cell may have its text further left."""
    texts: list[str] = []
    for row in range(first_row - 1, max(first_row - 1 - _HEADING_ROWS, -1), -1):
        text = view.sheet.text(row, column)
        if texts and not text and np.count_nonzero(view.sheet.codes[row]) > 1:
            text = next(filter(None, reversed(view.sheet.texts(row, slice(column)))), "")
        texts += [text] * bool(text)
    return texts


def _is_bookkeeping(heading: list[str]) -> bool:
    """Whether the heading explains faint marks, as "Shift", "Cavity" and "Remarks" do."""
    return (
        bool(heading)
        and ":" not in heading[0]
        and (read_heading(heading[0]).sense in _BOOKKEEPING or bool(field_name(heading[0])))
    )


def _repeat_the_standard(codes: Codes, plain: Flags, grouping: Grouping, workings: Workings) -> bool:
    """Whether the plain marks, if there are any, only repeat the standard, as "no defect" does for a good part."""
    groups, of_row = grouping
    standards = np.zeros(groups.max(initial=0) + 1, np.int32)
    standards[groups] = workings.standards
    known = plain & (of_row >= 0)
    is_habit = known.sum() >= ENOUGH_MARKS or not plain.any()
    return is_habit and bool((workings.pool.keys(rating_key, codes[known]) == standards[of_row[known]]).all())


def _grouped(of_ratings: Codes, of_rows: Codes) -> Grouping:
    keys, groups = np.unique(of_ratings, return_inverse=True)
    at = np.minimum(np.searchsorted(keys, of_rows), len(keys) - 1)
    return groups, np.where(keys[at] == of_rows, at, -1)


def _groups_in_table(table: Placed, workings: Workings) -> Iterator[Grouping]:
    """A helper in a table is about its row or, where a part has several rows, about the part or one appraiser's."""
    ratings, sheet = workings.ratings, table.sheet
    if not table.columns(Role.RATING):
        yield _grouped(workings.parts, sheet.pool.names(row_keys(table)[Role.PART]))
        return
    lines = set(sheet.columns[list(table.lines)].tolist())
    is_own = np.array([origin.sheet == sheet.name and origin.at in lines for origin in ratings.origins])[ratings.origin]
    positions = np.where(is_own, ratings.position, np.iinfo(np.int32).min)
    by_row, row_group = _grouped(
        positions, (sheet.rows[table.rows] - sheet.label_rows * (not sheet.turned)).astype(np.int32)
    )
    yield by_row, row_group
    a_rating_in = np.zeros(by_row.max() + 1, np.intp)
    a_rating_in[by_row] = np.arange(len(by_row))
    if table.columns(Role.APPRAISER, Role.TRIAL) or len(distinct(workings.parts)) < len(a_rating_in):
        for key in (workings.parts.astype(np.int64) << 32 | workings.appraisers, workings.parts):
            groups = np.unique(key, return_inverse=True)[1]
            yield groups, np.where(row_group >= 0, groups[a_rating_in[row_group]], -1)


def _lists_of_parts(view: Leftover, workings: Workings) -> Iterator[tuple[int, Index]]:
    """Each leftover column that lists most of the parts, as on a sheet of workings, and the rows in which it does."""
    if not view.marks.any():
        return
    parts, has_more = distinct(workings.parts), view.free.sum(axis=1) > 1
    for column in np.flatnonzero(view.free.sum(axis=0) * 2 > len(parts)).tolist():
        rows = np.flatnonzero(view.free[:, column] & has_more)
        ids = view.sheet.pool.names(view.sheet.codes[rows, column])
        listed = np.isin(ids, parts)
        if len(distinct(ids[listed])) * 2 > len(parts) and view.marks[rows[listed]].any():
            yield column, rows[listed]


def _is_helper(
    codes: Codes, heading: list[str], in_own_labels: bool, groupings: Sequence[Grouping], workings: Workings
) -> bool:
    text, senses = " ".join(reversed(heading)), {read_heading(each).sense for each in heading}
    keys = word_keys(text)
    says_so = not words().helper.isdisjoint(keys) or Sense.CODE in senses or any(map(_COUNTS.match, heading[:1]))
    # "Part OK?" or "Result" above the study's own labels may be the real ratings.
    if not says_so and (in_own_labels or senses.isdisjoint((Sense.HELPER, *RATINGS))):
        return False
    # An appraiser who accepts every part looks like a flag that is always set, so then the heading must be no name.
    could_be_name = (
        not workings.name_words.issuperset(unknown_words(text))
        or (read_as_name(text).trial is not None and workings.name_words.isdisjoint(keys))
        or (workings.has_bare_names and len(keys) == 1)
    )
    may_be_constant = says_so and not (in_own_labels and could_be_name)
    values = workings.pool.keys(rating_key, codes)
    for groups, of_row in groupings:
        for result in workings.results(groups):
            expected = np.where(of_row >= 0, result[of_row], UNKNOWN)
            for usable in (expected != UNKNOWN, (expected != UNKNOWN) & (values != EMPTY)):
                if _correspond(values[usable], expected[usable], int((of_row >= 0).sum()), may_be_constant):
                    return True
    return False


def _correspond(values: Codes, expected: Index, rows: int, may_be_constant: bool) -> bool:
    """Whether each value stands for exactly one result, whatever marks the form uses for them."""
    pairs = len(np.unique(values.astype(np.int64) << 32 | expected))
    share = len(values) / max(rows, 1)
    is_enough = share >= _CHECKED_SHARE if pairs > 1 else may_be_constant and share >= _CHECKED_SHARE_IF_CONSTANT
    return is_enough and pairs == len(np.unique(values)) == len(np.unique(expected))
