"""Kendall's statistics for ordered grades without blanks.

Ranks come from counts, so no pair of parts is ever visited.
"""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from msa5.stats.counting import Counts, Ratings, cross_tab
from msa5.stats.distributions import chi2_tail
from msa5.stats.figures import Figure, Undefined, p_value


@dataclass(frozen=True)
class Concordance:
    """Kendall's W, corrected for ties, and its chi-square test."""

    w: Figure
    chi2: Figure
    df: int
    p: Figure


@dataclass(frozen=True)
class Correlation:
    """The mean tau-b of several columns against the standard, and its one-sided test."""

    tau: Figure
    se: Figure
    z: Figure
    p: Figure


def concordance(columns: Ratings, k: int) -> Concordance:
    raters, parts = columns.shape
    rank_totals = np.zeros(parts)  # Ranks are counted from their mean.
    spread = 0
    for column in columns:
        ties = np.bincount(column, minlength=k)
        rank_totals += (ties.cumsum() - ties / 2 - parts / 2).take(column)
        spread += parts**3 - sum(tie**3 for tie in ties.tolist())
    if not spread:
        reason = Undefined.NO_VARIATION if parts else Undefined.NO_RATINGS
        return Concordance(reason, reason, max(parts - 1, 0), reason)
    w = 12 * float(np.square(rank_totals).sum()) / (raters * spread)
    chi2 = raters * (parts - 1) * w
    return Concordance(w, chi2, parts - 1, chi2_tail(chi2, parts - 1))


def correlation(columns: Ratings, standard: Ratings, k: int) -> Correlation:
    """The error has no tie correction and Z has a continuity correction, as Minitab describes them."""
    taus = [_tau_b(cross_tab(column, standard, k)) for column in columns]
    n = len(standard)
    if any(map(math.isnan, taus)):
        reason = Undefined.NO_VARIATION if n else Undefined.NO_RATINGS
        return Correlation(reason, reason, reason, reason)
    tau = math.fsum(taus) / len(taus)
    pairs = len(taus) * n * (n - 1)
    se = math.sqrt(2 * (2 * n + 5) / (9 * pairs))
    z = (tau - 2 / pairs if tau > 0 else tau + 2 / pairs) / se
    return Correlation(tau, se, z, p_value(z))


def _tau_b(table: Counts) -> float:
    positions = np.arange(len(table))
    signs = np.sign(positions[:, None] - positions)
    surplus = int((table * (signs @ table @ signs.T)).sum())  # twice (concordant - discordant)
    untied = [int(table.sum()) ** 2 - int((table.sum(axis=axis) ** 2).sum()) for axis in (0, 1)]
    return surplus / math.sqrt(untied[0] * untied[1]) if all(untied) else math.nan
