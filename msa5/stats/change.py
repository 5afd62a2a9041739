"""Whether the number of parts with a wrong rating changed by more than chance. Both tests are exact and two-sided."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

SIGNIFICANCE = 0.05


@dataclass(frozen=True)
class ChangeTest:
    """`smallest_p` is the p-value of the most one-sided outcome that these counts could have had."""

    p: float
    smallest_p: float

    @property
    def is_significant(self) -> bool:
        return self.p <= SIGNIFICANCE

    @property
    def can_tell(self) -> bool:
        return self.smallest_p <= SIGNIFICANCE


def mcnemar(only_before: int, only_after: int) -> ChangeTest:
    """McNemar's (1947) test for the same parts in both studies, from those that were wrong in only one of them."""
    from scipy.stats import binomtest

    changed = only_before + only_after
    if not changed:
        return ChangeTest(1.0, 1.0)
    return ChangeTest(float(binomtest(only_before, changed).pvalue), min(1.0, 2 * 0.5**changed))


def fisher(wrong_before: int, parts_before: int, wrong_after: int, parts_after: int) -> ChangeTest:
    """Fisher's test for two different sets of parts."""
    from scipy.stats import fisher_exact

    wrong = wrong_before + wrong_after

    def p(first: int) -> float:
        second = wrong - first
        return float(fisher_exact(np.array([[first, parts_before - first], [second, parts_after - second]])).pvalue)

    return ChangeTest(p(wrong_before), min(p(min(wrong, parts_before)), p(max(0, wrong - parts_after))))
