"""Checking every kappa against statsmodels before anyone sees it.

Nothing here uses `msa5.stats` to pair or count ratings: a fault in our counting must not reach both sides.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from msa5.kinds.agreement.analysis.comparisons import Comparison
from msa5.kinds.agreement.analysis.model import Agreement, Statistics
from msa5.kinds.agreement.analysis.wording import SECTIONS, pair_name
from msa5.kinds.provenance import CrossCheck, Pair, compared, mismatch
from msa5.stats.figures import KappaTable
from msa5.text.messages import Message

Array = NDArray[Any]


def cross_check(figures: Statistics) -> CrossCheck:
    return compared(_Reference(figures).pairs())


class _Reference:
    def __init__(self, figures: Statistics) -> None:
        from statsmodels.stats import inter_rater

        self.cohens_kappa, self.fleiss_kappa = inter_rater.cohens_kappa, inter_rater.fleiss_kappa
        self.figures, self.study = figures, figures.study
        self.k = len(self.study.categories)
        self.own = {name: self.study.ratings[index] for index, name in enumerate(self.study.appraisers)}
        self.held = {
            name: self.own[name][list(trials)] for name, trials in zip(self.own, self.study.trials, strict=True)
        }
        self.held[""] = np.concatenate(list(self.held.values()))
        self.known: dict[tuple[object, ...], tuple[float, ...]] = {}

    def pairs(self) -> Iterator[tuple[Message, Iterator[Pair]]]:
        for comparison in self.figures.comparisons:
            yield pair_name(comparison), self._comparison(comparison)
        for agreement in (*self.figures.within, *self.figures.agreements["between"]):
            yield SECTIONS["within" if agreement.appraiser else "between"], self._among(agreement)
        tables = {
            each.appraiser: [self._count(column, self.study.standard) for column in self.held[each.appraiser]]
            for each in self.figures.each_vs_standard
        }
        tables[""] = [table for own in tables.values() for table in own]
        for agreement in (*self.figures.each_vs_standard, *self.figures.agreements["all_vs_standard"]):
            section = "each_vs_standard" if agreement.appraiser else "all_vs_standard"
            yield SECTIONS[section], self._against_standard(agreement, tables[agreement.appraiser])

    def _count(self, first: Array, second: Array) -> Array:
        """A cross-tab, counted by sorting. msa5.stats counts with bincount, so the two cannot share a fault."""
        keys = np.sort((first.astype(np.int32) * 256 + second)[(first >= 0) & (second >= 0)])
        cells = np.add.outer(np.arange(self.k) * 256, np.arange(self.k)).astype(np.int32)
        return np.searchsorted(keys, cells, side="right") - np.searchsorted(keys, cells)

    def _cohen(self, table: Array, weighting: str | None = None) -> tuple[float, ...]:
        """Kappa, its variance and its null variance."""
        key = (weighting, table.tobytes())
        if key not in self.known:
            # With all ratings in one diagonal cell, statsmodels' 0/0 can come out as rounding noise.
            if table.diagonal().max() == table.sum():
                return (math.nan,) * 3
            found = self.cohens_kappa(table, weights=self.study.scores if weighting else None, wt=weighting)
            self.known[key] = float(found.kappa), float(found.var_kappa), float(found.var_kappa0)
        return self.known[key]

    def _fleiss(self, votes: Array) -> float:
        """`votes` has a row per part and a column per category."""
        return float(self.fleiss_kappa(votes)) if np.count_nonzero(votes.any(axis=0)) > 1 else math.nan

    def _fleiss_of_two(self, table: Array) -> tuple[float, ...]:
        key = ("fleiss", table.tobytes())
        if key not in self.known:
            rows, columns = np.nonzero(table)
            one_vote = np.eye(len(table))
            votes = np.repeat(one_vote[rows] + one_vote[columns], table[rows, columns], axis=0)
            self.known[key] = (self._fleiss(np.asfortranarray(votes)),)
        return self.known[key]

    def _levels(self, table: Array) -> list[Array]:
        """The table itself, then each category against all the others."""
        if self.k == 2:
            return [table] * 3
        sides = [
            np.array([np.arange(self.k) == level, np.arange(self.k) != level], np.int64) for level in range(self.k)
        ]
        return [table, *(side @ table @ side.T for side in sides)]

    def _comparison(self, ours: Comparison) -> Iterator[Pair]:
        table = self._count(self.own[ours.appraiser], self.own[ours.versus] if ours.versus else self.study.standard)
        if table.tolist() != [list(row) for row in ours.counts]:
            cell = np.unravel_index(abs(table - ours.counts).argmax(), table.shape)
            raise mismatch(pair_name(ours), ours.counts[cell[0]][cell[1]], int(table[cell]))
        for estimate, weighting in ((ours, None), (ours.linear, "linear"), (ours.quadratic, "quadratic")):
            if estimate:
                mine = estimate.kappa, estimate.variance, estimate.null_variance
                yield from zip(mine, self._cohen(table, weighting), strict=True)

    def _among(self, ours: Agreement) -> Iterator[Pair]:
        columns = self.held[ours.appraiser]
        columns = columns[:, columns.min(axis=0) >= 0]
        votes = np.zeros((columns.shape[1], self.k), order="F")
        for column in columns:
            votes[np.arange(len(column)), column] += 1
        yield ours.fleiss.overall.kappa, self._fleiss(votes)
        for level, test in enumerate(ours.fleiss.by_category):
            yield test.kappa, self._fleiss(np.array([votes[:, level], len(columns) - votes[:, level]]).T)
        if ours.cohen:
            yield from self._cohen_means(ours.cohen, [self._levels(self._count(*columns))])

    def _against_standard(self, ours: Agreement, tables: list[Array]) -> Iterator[Pair]:
        levels = [self._levels(table) for table in tables]
        for level, test in enumerate((ours.fleiss.overall, *ours.fleiss.by_category)):
            yield test.kappa, math.fsum(self._fleiss_of_two(each[level])[0] for each in levels) / len(levels)
        if ours.cohen:
            yield from self._cohen_means(ours.cohen, levels)

    def _cohen_means(self, ours: KappaTable, levels: Sequence[list[Array]]) -> Iterator[Pair]:
        for level, test in enumerate((ours.overall, *ours.by_category)):
            kappas, _, variances = zip(*(self._cohen(each[level]) for each in levels), strict=True)
            yield test.kappa, math.fsum(kappas) / len(levels)
            yield test.variance, math.fsum(variances) / len(levels) ** 2
