"""The types that all statistics share."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from fractions import Fraction

from msa5.stats.distributions import normal_tail


class Undefined(Enum):
    """Stands in for a figure that applies but has no value, and says why. `float()` gives NaN."""

    NO_RATINGS = auto()
    ONE_CATEGORY = auto()
    CATEGORY_UNUSED = auto()
    NO_VARIATION = auto()
    ZERO_ERROR = auto()
    NO_GOOD_PARTS = auto()
    NO_BAD_PARTS = auto()
    GOOD_LABEL_UNKNOWN = auto()
    NO_TRANSITION = auto()
    NO_TOLERANCE = auto()
    NO_LIMIT = auto()
    NO_SLOPE = auto()
    FEW_MIXED_PARTS = auto()

    def __float__(self) -> float:
        return math.nan


Figure = float | Undefined


@dataclass(frozen=True)
class Interval:
    low: Figure
    high: Figure


def ratio(numerator: float, denominator: float, reason: Undefined) -> Figure:
    """One correctly rounded division, so that integer counts which give exactly 3/4 give 0.75."""
    return numerator / denominator if denominator else reason


def undefined_first(figure: Figure) -> float:
    """A key that sorts figures from low to high, after those that have no value."""
    return -math.inf if math.isnan(figure) else float(figure)


def root(variance: Figure) -> Figure:
    return variance if isinstance(variance, Undefined) else math.sqrt(variance)


def z_score(estimate: Figure, error: Figure) -> Figure:
    if isinstance(estimate, Undefined):
        return estimate
    return error if isinstance(error, Undefined) else ratio(estimate, error, Undefined.ZERO_ERROR)


def p_value(z: Figure, *, two_sided: bool = False) -> Figure:
    if isinstance(z, Undefined):
        return z
    return 2 * normal_tail(abs(z)) if two_sided else normal_tail(z)


@dataclass(frozen=True)
class KappaTest:
    """A kappa with its variance at kappa = 0 and the one-sided test that follows from it."""

    exact: Fraction | Undefined
    variance: Figure

    @property
    def kappa(self) -> Figure:
        return self.exact if isinstance(self.exact, Undefined) else float(self.exact)

    @property
    def se(self) -> Figure:
        return root(self.variance)

    @property
    def z(self) -> Figure:
        return z_score(self.kappa, self.se)

    @property
    def p(self) -> Figure:
        return p_value(self.z)


@dataclass(frozen=True)
class KappaTable:
    """A kappa overall and for each category against all the others."""

    overall: KappaTest
    by_category: tuple[KappaTest, ...]


def mean_table(tables: Sequence[KappaTable]) -> KappaTable:
    """Minitab's mean over K columns, with variance (sum of variances) / K². Undefined if any term is."""
    by_category = zip(*(table.by_category for table in tables), strict=True)
    return KappaTable(_mean([table.overall for table in tables]), tuple(map(_mean, by_category)))


def _mean(tests: Sequence[KappaTest]) -> KappaTest:
    total = Fraction()
    for kappa, times in Counter(test.exact for test in tests).items():
        if isinstance(kappa, Undefined):
            return KappaTest(kappa, kappa)
        total += kappa * times
    return KappaTest(total / len(tests), math.fsum(float(test.variance) for test in tests) / len(tests) ** 2)
