"""Fleiss' kappa (1971), with the null variance of Fleiss, Nee and Landis (1979)."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction

from msa5.stats.counting import Counts, Ratings, votes
from msa5.stats.figures import KappaTable, KappaTest, Undefined, mean_table


def fleiss(columns: Ratings, k: int) -> KappaTable:
    """Every column acts as one rater. There must be no blanks."""
    counts = votes(columns, k)
    raters = len(columns)
    return _table(counts.sum(axis=1), (counts * (raters - counts)).sum(axis=1), raters)


def fleiss_against(cross_tabs: Sequence[Counts]) -> KappaTable:
    """As Minitab does it: each column and the standard act as two raters, and the kappas are averaged."""
    totals = [table.sum(axis=0) + table.sum(axis=1) for table in cross_tabs]
    return mean_table(
        [_table(total, total - 2 * table.diagonal(), 2) for table, total in zip(cross_tabs, totals, strict=True)]
    )


def _table(category_totals: Counts, unlike_pairs: Counts, raters: int) -> KappaTable:
    totals, unlike = category_totals.tolist(), unlike_pairs.tolist()
    n = sum(totals)
    pairs = n * (raters - 1)
    spreads = [total * (n - total) for total in totals]  # n² p q

    def test(disagreement: int, spread: int, skew: int, reason: Undefined) -> KappaTest:
        if not spread:
            reason = reason if n else Undefined.NO_RATINGS
            return KappaTest(reason, reason)
        kappa = 1 - Fraction(disagreement * n * n, pairs * spread)
        return KappaTest(kappa, 2 * (spread**2 - n * skew) / (pairs * spread**2))

    skew = sum(spread * (n - 2 * total) for spread, total in zip(spreads, totals, strict=True))
    return KappaTable(
        test(sum(unlike), sum(spreads), skew, Undefined.ONE_CATEGORY),
        tuple(test(*each, 0, Undefined.CATEGORY_UNUSED) for each in zip(unlike, spreads, strict=True)),
    )
