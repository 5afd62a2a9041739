"""Cohen's kappa, its standard errors and its relatives, from a square table of counts.

Cohen (1960) for kappa and the textbook error; Fleiss, Cohen and Everitt (1969) for the two
large-sample variances; Cohen (1968) for weights; Byrt, Bishop and Carlin (1993) for the indices.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from msa5.stats.counting import Counts, Floats
from msa5.stats.distributions import normal_critical
from msa5.stats.figures import Figure, Interval, KappaTable, KappaTest, Undefined, p_value, ratio, root, z_score

_ROUNDING_NOISE = 1e-28
"""Values that are equal but for rounding give a sum of squares below this. It counts as no variance."""
# Landis and Koch (1977): each band with its upper end, which belongs to it.
_BANDS = ((0.0, "none"), (0.2, "slight"), (0.4, "fair"), (0.6, "moderate"), (0.8, "substantial"))


@dataclass(frozen=True)
class Estimate:
    """A kappa with its variance at the estimate, for intervals, and at zero, for the test."""

    kappa: Figure
    variance: Figure
    null_variance: Figure

    @property
    def se_asymptotic(self) -> Figure:
        return root(self.variance)

    @property
    def se_null(self) -> Figure:
        return root(self.null_variance)

    @property
    def z(self) -> Figure:
        return z_score(self.kappa, self.se_null)

    @property
    def p(self) -> Figure:
        return p_value(self.z)


@dataclass(frozen=True)
class Relatives:
    """Coefficients that differ from Cohen's in what they take as chance. The indices need two categories."""

    scott_pi: Figure
    brennan_prediger: Figure
    gwet_ac1: Figure
    kappa_max: Figure
    prevalence_index: Figure | None
    bias_index: Figure | None


@dataclass(frozen=True)
class CohenKappa(Estimate):
    """Cohen's kappa for one cross-tab. `linear` and `quadratic` are there for ordered grades."""

    counts: tuple[tuple[int, ...], ...]
    n: int
    confidence: float
    p_observed: Figure
    p_expected: Figure
    se_cohen: Figure
    relatives: Relatives
    linear: Estimate | None
    quadratic: Estimate | None

    @property
    def row_totals(self) -> tuple[int, ...]:
        return tuple(map(sum, self.counts))

    @property
    def column_totals(self) -> tuple[int, ...]:
        return tuple(map(sum, zip(*self.counts, strict=True)))

    @property
    def expected_counts(self) -> tuple[tuple[Figure, ...], ...]:
        columns = self.column_totals
        return tuple(
            tuple(ratio(row * column, self.n, Undefined.NO_RATINGS) for column in columns) for row in self.row_totals
        )

    @property
    def wald(self) -> Interval:
        return self._symmetric(self.se_cohen)

    @property
    def wald_z(self) -> Figure:
        return z_score(self.kappa, self.se_cohen)

    @property
    def wald_p(self) -> Figure:
        return p_value(self.wald_z, two_sided=True)

    @property
    def asymptotic(self) -> Interval:
        return self._symmetric(self.se_asymptotic)

    @property
    def landis_koch(self) -> str | Undefined:
        kappa = self.kappa
        if isinstance(kappa, Undefined):
            return kappa
        return next((band for top, band in _BANDS if kappa <= top), "almost_perfect")

    def _symmetric(self, error: Figure) -> Interval:
        if isinstance(self.kappa, Undefined):
            return Interval(self.kappa, self.kappa)
        margin = normal_critical(self.confidence) * float(error)
        return Interval(self.kappa - margin, self.kappa + margin)


def cohen(table: Counts, confidence: float = 0.95, scores: Floats | None = None) -> CohenKappa:
    """Everything that follows from one cross-tab. `scores` place ordered grades on a line."""
    n, agreed, chance = _sums(table)
    test = _kappa_test(agreed, table.sum(axis=1).tolist(), table.sum(axis=0).tolist())
    variance = se_cohen = test.kappa
    if not isinstance(test.kappa, Undefined):
        variance = _variances(table, np.eye(len(table)), test.kappa)[0]
        se_cohen = math.sqrt(agreed * (n - agreed) * n / (n * n - chance) ** 2)
    return CohenKappa(
        kappa=test.kappa,
        variance=variance,
        null_variance=test.variance,
        counts=tuple(map(tuple, table.tolist())),
        n=n,
        confidence=confidence,
        p_observed=ratio(agreed, n, Undefined.NO_RATINGS),
        p_expected=ratio(chance, n * n, Undefined.NO_RATINGS),
        se_cohen=se_cohen,
        relatives=_relatives(table),
        linear=None if scores is None else _weighted(table, scores, 1),
        quadratic=None if scores is None else _weighted(table, scores, 2),
    )


def simple_kappa(table: Counts) -> Figure:
    n, agreed, chance = _sums(table)
    return ratio(n * agreed - chance, n * n - chance, Undefined.ONE_CATEGORY if n else Undefined.NO_RATINGS)


def cohen_table(table: Counts) -> KappaTable:
    """Minitab's optional Cohen table: overall, and each category against all the others."""
    rows, columns, diagonal = table.sum(axis=1).tolist(), table.sum(axis=0).tolist(), table.diagonal().tolist()
    n = sum(rows)
    by_category = (
        _kappa_test(n - row - column + 2 * both, [row, n - row], [column, n - column], Undefined.CATEGORY_UNUSED)
        for row, column, both in zip(rows, columns, diagonal, strict=True)
    )
    return KappaTable(_kappa_test(sum(diagonal), rows, columns), tuple(by_category))


def _sums(table: Counts) -> tuple[int, int, int]:
    """N, N p_o and N² p_e, as Python integers so that no product of them overflows."""
    return int(table.sum()), int(table.trace()), int(table.sum(axis=1) @ table.sum(axis=0))


def _kappa_test(
    agreed: int, rows: list[int], columns: list[int], reason: Undefined = Undefined.ONE_CATEGORY
) -> KappaTest:
    n = sum(rows)
    margins = list(zip(rows, columns, strict=True))
    chance = sum(row * column for row, column in margins)
    if chance == n * n:
        reason = reason if n else Undefined.NO_RATINGS
        return KappaTest(reason, reason)
    cubes = sum(row * column * (row + column) for row, column in margins)
    variance = (chance * n * n + chance**2 - n * cubes) / (n * (n * n - chance) ** 2)
    return KappaTest(Fraction(n * agreed - chance, n * n - chance), variance)


def _weighted(table: Counts, scores: Floats, power: int) -> Estimate:
    n = int(table.sum())
    distance = np.abs(scores[:, None] - scores) ** power
    chance = float(table.sum(axis=1) @ distance @ table.sum(axis=0))
    if chance == 0:  # A sum of non-negative products, so exactly zero when each of them is.
        reason = Undefined.ONE_CATEGORY if n else Undefined.NO_RATINGS
        return Estimate(reason, reason, reason)
    kappa = (chance - n * float((distance * table).sum())) / chance
    return Estimate(kappa, *_variances(table, 1 - distance / distance.max(), kappa))


def _variances(table: Counts, weights: Floats, kappa: float) -> tuple[float, float]:
    """The 1969 variances, written as sums of squares about their mean so that neither rounds below zero."""
    n = int(table.sum())
    shares = table / n
    rows, columns = shares.sum(axis=1), shares.sum(axis=0)
    margins = (weights @ columns)[:, None] + rows @ weights
    scale = n * float(rows @ (1 - weights) @ columns) ** 2

    def spread(values: Floats, probabilities: Floats) -> float:
        squares = float((probabilities * (values - (probabilities * values).sum()) ** 2).sum())
        return squares / scale if squares > _ROUNDING_NOISE else 0.0

    return spread(weights - margins * (1 - kappa), shares), spread(weights - margins, np.outer(rows, columns))


def _relatives(table: Counts) -> Relatives:
    n, agreed, chance = _sums(table)
    k = len(table)
    rows, columns = table.sum(axis=1), table.sum(axis=0)
    pooled = int((rows + columns) @ (rows + columns))  # (2N)² times Scott's chance agreement
    gwet = 4 * n * n - pooled  # (2N)² (k - 1) times Gwet's
    reason = Undefined.ONE_CATEGORY if n else Undefined.NO_RATINGS
    return Relatives(
        scott_pi=ratio(4 * n * agreed - pooled, gwet, reason),
        brennan_prediger=ratio(k * agreed - n, (k - 1) * n, reason),
        gwet_ac1=ratio(4 * n * agreed * (k - 1) - gwet, 4 * n * n * (k - 1) - gwet, reason),
        kappa_max=ratio(n * int(np.minimum(rows, columns).sum()) - chance, n * n - chance, reason),
        prevalence_index=ratio(abs(int(table[0, 0] - table[1, 1])), n, reason) if k == 2 else None,
        bias_index=ratio(abs(int(table[0, 1] - table[1, 0])), n, reason) if k == 2 else None,
    )
