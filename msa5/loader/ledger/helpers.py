"""Helper columns, such as "All agree" or "Sum". One is passed over only if msa5 can work it out from the ratings."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import combinations

import numpy as np

from msa5.loader.content import is_number, rating_key
from msa5.loader.headings import read_as_name, read_heading, unknown_words
from msa5.loader.ledger.marks import Leftover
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
_COUNTS = re.compile(r"#|%|(no\.?|number) of ", re.IGNORECASE)


class Workings:
    """The ratings of the first parts, as arrays of small numbers, and what spreadsheets compute from them."""

    def __init__(self, found: Mapping[Role, Observations]) -> None:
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
        for column in np.flatnonzero(view.marks[table.rows].any(axis=0)).tolist():
            heading = _heading(view, int(table.rows[0]), column)
            if _is_bookkeeping(view, table, column, heading) or _is_helper(
                view, table.rows, column, heading, _groups_in_table(table, workings), workings
            ):
                # Its formula also runs down the rows that are not used.
                view.marks[table.rows[0] : _end_of_formula(view, int(table.rows[-1]), column), column] = False
    for view in (leftover, leftover.transposed()):
        for ids, rows in _lists_of_parts(view, workings):
            parts = view.sheet.pool.names(view.sheet.codes[rows, ids])
            for column in np.flatnonzero(view.marks[rows].sum(axis=0) > 0).tolist():
                groups = [_grouped(workings.parts, parts)]
                if _is_helper(view, rows, column, _heading(view, int(rows[0]), column), groups, workings):
                    view.marks[rows[0] : _end_of_formula(view, int(rows[-1]), column), column] = False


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


def _is_bookkeeping(view: Leftover, table: Placed, column: int, heading: list[str]) -> bool:
    """Shifts, cavities and dashes for "no remark" are faint marks under a heading that says so."""
    if not heading or (view.marks & view.plain)[table.rows, column].any():
        return False
    sense = read_heading(heading[0]).sense
    if sense not in (
        Sense.OTHER,
        Sense.DEFECT,
        Sense.PART,
        Sense.WEAK_PART,
        Sense.APPRAISER,
        Sense.TRIAL,
        Sense.WEAK_TRIAL,
    ) and not field_name(heading[0]):
        return False
    # Beside bare names, "Line" above nothing but the study's labels may be one more name.
    texts = view.sheet.pool.texts(distinct(view.sheet.codes[table.rows, column])[:_CHECKED_PARTS])
    return not (_has_bare_names(table) and all(view.labels.holds(text) for text in texts if text))


def _has_bare_names(table: Placed) -> bool:
    lines = [table.lines[column] for column in table.columns(Role.RATING)]
    return any(line.appraiser and line.trial is None for line in lines) and not table.columns(Role.APPRAISER)


def _grouped(of_ratings: Codes, of_rows: Codes) -> tuple[Index, Index]:
    """The same group numbers for ratings and rows with the same key, and -1 where there is no such rating."""
    keys, groups = np.unique(of_ratings, return_inverse=True)
    at = np.minimum(np.searchsorted(keys, of_rows), len(keys) - 1)
    return groups, np.where(keys[at] == of_rows, at, -1)


def _groups_in_table(table: Placed, workings: Workings) -> Iterator[tuple[Index, Index]]:
    """A helper in a table is about its row or, where a part has several rows, about the part or one appraiser's."""
    ratings, sheet = workings.ratings, table.sheet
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
    parts = distinct(workings.parts)
    for column in np.flatnonzero(view.free.sum(axis=0) * 2 > len(parts)).tolist():
        rows = np.flatnonzero(view.free[:, column])
        ids = view.sheet.pool.names(view.sheet.codes[rows, column])
        listed = np.isin(ids, parts)
        if len(distinct(ids[listed])) * 2 > len(parts) and view.marks[rows[listed]].any():
            yield column, rows[listed]


def _is_helper(
    view: Leftover,
    rows: Index,
    column: int,
    heading: list[str],
    groupings: Iterator[tuple[Index, Index]] | list[tuple[Index, Index]],
    workings: Workings,
) -> bool:
    text, pool = " ".join(reversed(heading)), view.sheet.pool
    codes = view.sheet.codes[rows, column]
    in_own_labels = all(view.labels.holds(each) for each in pool.texts(distinct(codes)[:_CHECKED_PARTS]) if each)
    senses = {read_heading(each).sense for each in heading}
    says_so = (
        bool(words().helper.intersection(word_keys(text)))
        or Sense.CODE in senses
        or bool(_COUNTS.match(heading[0] if heading else ""))
    )
    # "Part OK?" above the study's own labels may be the real ratings.
    if not says_so and not (senses & {Sense.HELPER, Sense.RATING, Sense.WEAK_RATING} and not in_own_labels):
        return False
    values = pool.keys(rating_key, codes)
    # An appraiser who accepts every part looks like a flag that is always set, so then the heading must be no name.
    named = read_as_name(text)
    is_about_someone = not workings.name_words.isdisjoint(word_keys(text))
    could_be_name = bool(set(unknown_words(text)) - workings.name_words) or (
        named.trial is not None and not is_about_someone
    )
    is_peer = not workings.ratings.trial.any() or not any(map(is_number, pool.texts(distinct(workings.ratings.trial))))
    may_be_constant = says_so and not (in_own_labels and (could_be_name or (is_peer and len(word_keys(text)) == 1)))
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
