"""What spreadsheets work out from ratings: flags, counts, codes, sums and majorities."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import combinations

import numpy as np

from msa5.loader.content import rating_key
from msa5.loader.tables import Placed
from msa5.loader.vocabulary import word_keys
from msa5.observations import Observations
from msa5.settings.layout import Role
from msa5.stats.counting import Floats
from msa5.text.pool import EMPTY, Codes, Flags, Index, distinct
from msa5.text.values import parse_number

CHECKED_PARTS = 500
"""A formula that is right for so many parts is right for the rest."""
UNKNOWN = -1
_MOST_PAIRED = 10  # Appraisers; nobody keeps a helper column for each pair of more.
_MOST_COUNTED = 6  # Labels


class Workings:
    """The ratings of the first parts, as parallel arrays of small numbers."""

    def __init__(self, found: Mapping[Role, Observations], tables: Sequence[Placed]) -> None:
        lines = [line for table in tables for line in table.lines.values()]
        self.has_bare_names = any(line.appraiser and line.trial is None for line in lines)
        self._found, self.pool = found, found[Role.RATING].pool

    @cached_property
    def ratings(self) -> Observations:
        ratings = self._found[Role.RATING]
        parts = self.pool.names(ratings.part)
        return ratings.where(np.isin(parts, distinct(parts)[:CHECKED_PARTS]))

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
    def _numbers(self) -> Floats:
        """Each rating's value, where ratings are numbers."""
        codes, inverse = np.unique(self.ratings.value, return_inverse=True)
        return np.array([parse_number(text) or 0.0 for text in self.pool.texts(codes)])[inverse]

    @cached_property
    def _each_label(self) -> list[Flags]:
        return [self.labels == label for label in distinct(self.labels[self.labels != EMPTY])[:_MOST_COUNTED]]

    @cached_property
    def tallies(self) -> list[Flags]:
        """What people count: all ratings, wrong ones, right ones, wrong ones by standard, and each label."""
        rated = self.labels != EMPTY
        wrong = rated & (self.standards != EMPTY) & (self.labels != self.standards)
        by_standard = [wrong & (self.standards == label) for label in distinct(self.standards)[:_MOST_COUNTED]]
        return [rated, wrong, rated & ~wrong, *by_standard, *self._each_label]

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
        """Each thing that could be computed for groups of ratings, as a number that stands for its value."""
        for subset in self._subsets():
            yield from self._results_of(subset, groups[subset], int(groups.max(initial=0)) + 1)

    def _results_of(self, subset: Flags, group: Index, size: int) -> Iterator[Index]:
        def count(flags: Flags) -> Index:
            return np.bincount(group[flags[subset]], minlength=size)

        def extremes(values: Floats) -> tuple[Floats, Floats]:
            lowest, highest = np.full(size, np.inf), np.full(size, -np.inf)
            np.minimum.at(lowest, group, values[subset])
            np.maximum.at(highest, group, values[subset])
            return lowest, highest

        rated, *counts = map(count, self.tallies)
        first, last = extremes(self.labels.astype(float))
        lowest, highest = extremes(self._numbers)
        standard = np.zeros(size, np.intp)
        standard[group] = self.standards[subset]
        unanimous = np.where(first == last, first, 0).astype(np.intp)
        votes = np.array([rated * 0, *map(count, self._each_label)])
        majority = np.where((votes == votes.max(axis=0)).sum(axis=0) > 1, UNKNOWN, votes.argmax(axis=0))
        wrong = counts[0]
        flags = [unanimous > 0, wrong * 2 < rated, *(each > 0 for each in counts)]
        # "Miss" and "False alarm" depend on the standard, and so does a difference from it.
        outcomes = [np.where(wrong > 0, standard, 0), unanimous * (standard.max() + 1) + standard]
        figures = [np.bincount(group, self._numbers[subset], size), highest - lowest]
        ranks = [np.unique(each, return_inverse=True)[1] for each in figures]
        # Forms differ in what they make of a blank.
        is_known = (rated > 0) & (first != EMPTY)
        for result in (*flags, *counts, unanimous, majority, *outcomes, *ranks):
            yield np.where(is_known, result, UNKNOWN)
