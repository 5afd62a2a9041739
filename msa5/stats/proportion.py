"""A count out of a total, with its exact interval."""

from __future__ import annotations

import math
from dataclasses import dataclass

from msa5.stats.distributions import beta_quantile
from msa5.stats.figures import Figure, Interval, Undefined


@dataclass(frozen=True)
class Proportion:
    """`percent` and `interval` run from 0 to 100."""

    count: int
    total: int
    percent: Figure
    interval: Interval


def proportion(count: int, total: int, confidence: float, if_empty: Undefined = Undefined.NO_RATINGS) -> Proportion:
    count, total = int(count), int(total)
    if not total:
        return Proportion(0, 0, if_empty, Interval(if_empty, if_empty))
    return Proportion(count, total, 100 * count / total, exact_interval(count, total, confidence))


def exact_interval(count: float, total: float, confidence: float) -> Interval:
    """Clopper and Pearson (1934), in percent. At none or all, the one open tail takes all of alpha, as in Minitab."""
    tail = (1 - confidence) / (2 if 0 < count < total else 1)
    low = beta_quantile(count, total - count + 1, tail) if count else 0.0
    high = beta_quantile(count + 1, total - count, 1 - tail) if count < total else 1.0
    return Interval(100 * low, 100 * high)


def interval_by_part(share: Proportion, trials: int, confidence: float) -> Interval:
    """Repeated ratings of a part are not independent, so its `trials` count as one."""
    return exact_interval(share.count / trials, share.total / trials, confidence) if share.total else share.interval


def parts_to_show(percent: float, confidence: float) -> int:
    """How many parts without an error bring the upper end of the exact interval down to `percent`."""
    return math.ceil(math.log(1 - confidence) / math.log1p(-percent / 100)) if percent < 100 else 1
