"""Helper columns, such as "All agree" or "Sum". One is passed over only if msa5 can work it out from the ratings."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import combinations

import numpy as np

from msa5.loader.content import rating_key
from msa5.loader.extract import row_keys
from msa5.loader.headings import APPRAISERS, PARTS, RATINGS, TRIALS, read_as_name, read_heading, unknown_words
from msa5.loader.ledger.marks import ENOUGH_MARKS, Leftover
from msa5.loader.tables import Placed
from msa5.loader.vocabulary import Sense, field_name, word_keys, words
from msa5.observations import Observations
from msa5.settings.layout import Role
from msa5.text.pool import EMPTY, Codes, Flags, Index, distinct
from msa5.text.values import parse_number

_CHECKED_PARTS = 500  # A formula that is right for these parts is right for the rest.
_MOST_PAIRED = 10  # Appraisers; nobody keeps a helper column for each pair of more.
_MOST_COUNTED = 6  # Labels
_HEADING_ROWS = 3
_UNKNOWN = -1
_BOOKKEEPING = (Sense.OTHER, Sense.DEFECT, *PARTS, *APPRAISERS, *TRIALS)
Grouping = tuple[Index, Index]
"""The group of each rating, and of each row. A row whose ratings were not looked at has -1."""
_COUNTS = re.compile(r"#|%|(no\.?|number) of ", re.IGNORECASE)


class Workings:
    """The ratings of the first parts, as arrays of small numbers, and what spreadsheets compute from them."""

    def __init__(self, found: Mapping[Role, Observations], tables: Sequence[Placed]) -> None:
        lines = [line for table in tables for line in table.lines.values()]
        self.has_bare_names = any(line.appraiser and line.trial is None for line in lines)
        self._found, self.pool = found, found[Role.RATING].pool

    @cached_property
    def ratings(self) -> Observations:
        ratings = self._found[Role.RATING]
        parts = self.pool.names(ratings.part)
        return ratings.where(np.isin(parts, distinct(parts)[:_CHECKED_PARTS]))

    @cached_property
    def parts(self) -> Codes:
        return self.pool.names(self.ratings.part)

    @cached_property
    def appraisers(self) -> Codes:
        return self.pool.names(self.ratings.appraiser)

    @cached_property
    def labels(self) -> Codes:
        return self.pool.keys(rating_key, self.ratings.value)

    @cached_property
    def standards(self) -> Codes:
        standards = self._found[Role.STANDARD]
        parts = self.pool.names(standards.part)
        of_part = np.zeros(max(parts.max(initial=0), self.parts.max(initial=0)) + 1, np.int32)
        of_part[parts] = self.pool.keys(rating_key, standards.value)
        return of_part[self.parts]

    @cached_property
    def name_words(self) -> set[str]:
        return {key for name in self.pool.texts(distinct(self.ratings.appraiser)) for key in word_keys(name)}

    @cached_property
    def tallies(self) -> list[Flags]:
        """What people count: wrong and right ratings, the wrong ones for each standard, and each label."""
        rated = self.labels != EMPTY
        wrong = rated & (self.standards != EMPTY) & (self.labels != self.standards)
        labels = distinct(self.labels[rated])[:_MOST_COUNTED]
        by_standard = [wrong & (self.standards == label) for label in labels]
        return [wrong, rated & ~wrong, *by_standard, *(self.labels == label for label in labels), rated]

    def _subsets(self) -> Iterator[Flags]:
        """All ratings, each appraiser's, each line's, each trial's, and each pair's."""
        trials = [self.ratings.trial == trial for trial in distinct(self.ratings.trial)[:_MOST_PAIRED]]
        names = [self.appraisers == name for name in distinct(self.appraisers)]
        everything = np.ones(len(self.labels), bool)
        yield everything
        yield from names
        yield from (name & trial for name in names[:_MOST_PAIRED] for trial in trials)
        yield from trials
        yield from (
            (a | b) & trial for a, b in combinations(names[:_MOST_PAIRED], 2) for trial in (everything, *trials)
        )

    def results(self, groups: Index) -> Iterator[Index]:
        """Each thing that could be computed for groups of ratings. It is unknown for a group with a blank."""
        size = int(groups.max(initial=0)) + 1
        numbers = (
            np.array([parse_number(text) or 0 for text in self.pool.texts(self.ratings.value)])
            if len(groups)
            else groups
        )
        for subset in self._subsets():
            subset = subset & (groups >= 0)
            group, labels = groups[subset], self.labels[subset]
            lowest, highest = np.full(size, np.iinfo(np.int32).max), np.zeros(size, np.intp)
            np.minimum.at(lowest, group, labels)
            np.maximum.at(highest, group, labels)
            standard = np.zeros(size, np.intp)
            standard[group] = self.standards[subset]
            counts = [np.bincount(group, tally[subset], size).astype(np.intp) for tally in self.tallies]
            per_label = np.array(counts[(len(counts) + 1) // 2 : -1]).reshape(-1, size)
            code = np.where(lowest == highest, lowest, 0)
            has_tie = (per_label == per_label.max(axis=0, initial=0)).sum(axis=0) > 1
            majority = np.where(has_tie, _UNKNOWN, per_label.argmax(axis=0)) if len(per_label) else code
            total = np.unique(np.bincount(group, numbers[subset], size), return_inverse=True)[1]
            kind_of_error = np.where(counts[0] > 0, standard, 0)
            flags = [code > 0, *(count > 0 for count in counts[:-1]), counts[0] * 2 < counts[-1]]
            for result in (
                *flags,
                *counts[:-1],
                code,
                majority,
                total,
                kind_of_error,
                code * (highest.max() + 1) + standard,
            ):
                yield np.where((counts[-1] > 0) & (lowest != EMPTY), result, _UNKNOWN)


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
    used = rows[(of_row < 0) | ~is_blank[of_row]]
    for column in np.flatnonzero(view.marks[used].any(axis=0)).tolist():
        heading = _heading(view, int(rows[0]), column)
        texts = list(filter(None, view.sheet.pool.texts(distinct(view.sheet.codes[rows, column])[:_CHECKED_PARTS])))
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
    """Whether the plain marks, if there are any, only say what the standard says, as "no defect" does of a good part."""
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
            expected = np.where(of_row >= 0, result[of_row], _UNKNOWN)
            for usable in (expected != _UNKNOWN, (expected != _UNKNOWN) & (values != EMPTY)):
                if _correspond(values[usable], expected[usable], int((of_row >= 0).sum()), may_be_constant):
                    return True
    return False


def _correspond(values: Codes, expected: Index, rows: int, may_be_constant: bool) -> bool:
    """Whether each value stands for exactly one result, whatever marks the form uses for them."""
    pairs = len(np.unique(values.astype(np.int64) << 32 | expected))
    is_enough = len(values) * 10 >= rows if pairs > 1 else may_be_constant and len(values) * 4 >= rows > 0
    return is_enough and pairs == len(np.unique(values)) == len(np.unique(expected))
