"""The worst figures of many simulated good/bad studies at once, with all errors on one kind of part.

They are the figures of `cohen.py` and `fleiss.py` for two categories, where each follows from a few counts.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from msa5.stats.counting import Counts, Flags, Floats

_DIGITS = 12
"""Rounding this far keeps a mean of kappas that lies on a limit there."""


@dataclass(frozen=True)
class ErrorStudies:
    """`wrong` has the shape (studies, appraisers, trials, parts of that kind), and `parts` counts all parts.

    Each figure has one value per study: that of its worst appraiser, pair or table. NaN stands for undefined.
    """

    wrong: Flags
    parts: int

    @cached_property
    def _by_part(self) -> Counts:
        counts: Counts = self.wrong.sum(axis=2, dtype=np.int64)
        return counts

    @cached_property
    def _by_trial(self) -> Counts:
        counts: Counts = self.wrong.sum(axis=3, dtype=np.int64)
        return counts

    def error_rate(self) -> Floats:
        *_, trials, of_kind = self.wrong.shape
        return np.asarray(100 * self._by_trial.sum(axis=2).max(axis=1) / (trials * of_kind))

    def effectiveness(self) -> Floats:
        return self._percent_without(self._by_part > 0)

    def within_agreement(self) -> Floats:
        return self._percent_without((self._by_part > 0) & (self._by_part < self.wrong.shape[2]))

    def _percent_without(self, flawed: Flags) -> Floats:
        return np.asarray(100 * (self.parts - flawed.sum(axis=2).max(axis=1)) / self.parts)

    def cohen_kappa(self) -> Floats:
        studies, appraisers, trials, of_kind = self.wrong.shape
        # The standard joins as one more appraiser, who is never wrong.
        wrong = np.zeros((studies, appraisers + 1, trials * of_kind), np.float32)
        wrong[:, 1:] = self.wrong.reshape(studies, appraisers, -1)
        shared = (wrong @ wrong.transpose(0, 2, 1)).astype(np.int64)
        one, other = np.triu_indices(appraisers + 1, 1)
        errors, other_errors = shared[:, one, one], shared[:, other, other]
        disagreements = errors + other_errors - 2 * shared[:, one, other]
        n, used, other_used = trials * self.parts, trials * of_kind - errors, trials * of_kind - other_errors
        by_chance = used * (n - other_used) + other_used * (n - used)
        return _lowest(_kappa(disagreements * n, by_chance))

    def fleiss_kappa(self) -> Floats:
        """Of Minitab's tables, all against the standard is left out: it is a mean of the appraisers' own."""
        _, appraisers, trials, of_kind = self.wrong.shape
        against_standard = self._fleiss(self._by_trial, 2 * of_kind - self._by_trial, raters=2).mean(axis=2)
        tables = [against_standard, self._fleiss_among(self._by_part, trials)]
        if appraisers > 1:
            tables.append(self._fleiss_among(self._by_part.sum(axis=1, keepdims=True), appraisers * trials))
        return _lowest(np.concatenate(tables, axis=1))

    def _fleiss_among(self, errors: Counts, raters: int) -> Floats:
        unlike_pairs = (errors * (raters - errors)).sum(axis=2)
        return self._fleiss(unlike_pairs, raters * errors.shape[2] - errors.sum(axis=2), raters)

    def _fleiss(self, unlike_pairs: Counts, used: Counts, raters: int) -> Floats:
        """`used` counts the ratings that give the label of the erring kind of part."""
        n = raters * self.parts
        return _kappa(unlike_pairs * n, (raters - 1) * used * (n - used))


def _kappa(observed: Counts, by_chance: Counts) -> Floats:
    return np.asarray(
        np.divide(by_chance - observed, by_chance, out=np.full(observed.shape, np.nan), where=by_chance > 0)
    )


def _lowest(kappas: Floats) -> Floats:
    return np.asarray(kappas.min(axis=1).round(_DIGITS))
