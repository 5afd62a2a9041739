"""AIAG's analytic method: a gauge's bias and repeatability at one limit, from how often it accepts known parts.

The arithmetic is that of AIAG's Measurement Systems Analysis, 4th edition, chapter III-C, with the line fitted by
least squares, as Minitab's Attribute Gage Study does it.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from msa5.stats.counting import Counts, Flags, Floats
from msa5.stats.distributions import normal_critical, t_tail
from msa5.stats.figures import Figure, Undefined, ratio

AIAG_TRIALS = 20
"""The number of trials for which AIAG derived the constants below."""
_OVERESTIMATE = 1.08
"""AIAG's factor by which the fitted line overstates the spread."""
_SPREAD_SHARE, _SIGMAS_IN_SPREAD = 0.99, 5.15
"""Repeatability is the range that holds 99 % of a normal distribution, which AIAG takes as 5.15 sigma."""
_T_FACTOR = 31.3
"""AIAG's constant, which turns bias over repeatability into Student's t."""
_NOISE = 1e-12
"""A correlation or a share of unexplained variance below this is rounding noise."""


@dataclass(frozen=True)
class Acceptances:
    """Parts of known value, each accepted in `accepted` of `tried` trials. The arrays are parallel."""

    values: Floats
    accepted: Counts
    tried: Counts

    def where(self, keep: Flags) -> Acceptances:
        return Acceptances(self.values[keep], self.accepted[keep], self.tried[keep])

    @property
    def never(self) -> Flags:
        never: Flags = self.accepted == 0
        return never

    @property
    def always(self) -> Flags:
        always: Flags = self.accepted == self.tried
        return always

    @property
    def mixed(self) -> Flags:
        return ~self.never & ~self.always

    @property
    def probabilities(self) -> Floats:
        """The shares accepted, each moved half a trial towards one half, so that none is 0 or 1."""
        correction = 0.5 * np.sign(self.tried - 2 * self.accepted)
        probabilities: Floats = (self.accepted + correction) / self.tried
        return probabilities

    @property
    def trend(self) -> int:
        """1 if the share accepted rises with the value, -1 if it falls, and 0 if it does neither.

        Only the order of the values counts, so that one stray part far from the others cannot turn the trend.
        """
        if len(self.values) < 2:
            return 0
        ranks = np.searchsorted(np.unique(self.values), self.values).astype(float)
        return int(np.sign(_correlation(ranks, self.accepted / self.tried)))


@dataclass(frozen=True)
class Line:
    """The least-squares line through the normal quantiles of the probabilities of acceptance.

    Attributes
    ----------
    intercept, slope, r_squared : float
        Of the quantile against the reference value.
    switch_point : float
        The value that the gauge accepts half the time.
    bias : float or Undefined
        The limit less the switch point.
    repeatability_unadjusted, repeatability, sigma : float
        The range from 0.5 to 99.5 % acceptance; that over 1.08; and that over 5.15.
    t, df, p
        The two-sided test of bias = 0.
    is_aiag_test : bool
        Whether the test is AIAG's, which needs 20 trials of each part, or else that of the line's height at the limit.
    """

    intercept: float
    slope: float
    r_squared: float
    switch_point: float
    bias: Figure
    repeatability_unadjusted: float
    repeatability: float
    sigma: float
    t: Figure
    df: int
    p: Figure
    is_aiag_test: bool


def sides(parts: Acceptances, low: float, high: float) -> tuple[Flags, Flags]:
    """Which parts study the lower limit, and which the upper. An open limit is infinite.

    Acceptances that rise with the value study the lower limit, and falling ones the upper. Where a file holds both,
    a part that was always accepted serves both.
    """
    everything = np.ones(len(parts.values), bool)
    middle = (low + high) / 2 if math.isfinite(high - low) else _peak(parts)
    trend = parts.trend
    if middle is not None:
        below = parts.values < middle
        has_rejections = (~parts.always & below).any(), (~parts.always & ~below).any()
        is_one_slope = parts.where(below).trend * parts.where(~below).trend > 0
        if all(has_rejections) and not is_one_slope:
            return below | parts.always, ~below | parts.always
        # Where all rejections lie in one half, the parts of the other half say nothing of the direction.
        if has_rejections[0] != has_rejections[1]:
            trend = parts.where(below if has_rejections[0] else ~below).trend or trend
    centre = float(np.median(parts.values))
    is_lower = trend > 0 if trend else centre - low <= high - centre
    return (everything, ~everything) if is_lower else (~everything, everything)


def _peak(parts: Acceptances) -> float | None:
    """The middle of the accepted values, if parts on both sides of them were mostly rejected."""
    mostly_accepted = parts.values[2 * parts.accepted > parts.tried]
    never = parts.values[parts.never]
    if len(mostly_accepted) and (never < mostly_accepted.min()).any() and (never > mostly_accepted.max()).any():
        return float(mostly_accepted.min() + mostly_accepted.max()) / 2
    return None


def fitted_parts(parts: Acceptances, rising: bool) -> Flags:
    """The parts with mixed results, the innermost that was never accepted, and the innermost that always was."""
    towards_accepted = parts.values if rising else -parts.values
    kept = parts.mixed
    for extreme, inwards in ((parts.never, towards_accepted), (parts.always, -towards_accepted)):
        if extreme.any():
            # Among parts of equal value the one with most trials is kept, so that the order of rows does not matter.
            candidates = np.flatnonzero(extreme)
            kept[candidates[np.lexsort((parts.tried[candidates], inwards[candidates]))[-1]]] = True
    return kept


def fit_line(parts: Acceptances, limit: float) -> Line | Undefined:
    """Fit the parts that `fitted_parts` keeps. `limit` is infinite if it is not known."""
    count = len(parts.values)
    if count < 3:
        return Undefined.FEW_MIXED_PARTS
    # Distances from the first part keep their digits where the values are large and close together.
    origin = float(parts.values[0])
    values, limit = parts.values - origin, limit - origin
    quantiles = np.array([NormalDist().inv_cdf(each) for each in parts.probabilities.tolist()])
    correlation = _correlation(values, quantiles)
    if not correlation:
        return Undefined.NO_SLOPE
    offsets = values - values.mean()
    slope = float(offsets @ quantiles / (offsets @ offsets))
    switch_point = float(values.mean() - quantiles.mean() / slope)
    unadjusted = 2 * normal_critical(_SPREAD_SHARE) / abs(slope)
    repeatability = unadjusted / _OVERESTIMATE

    is_aiag_test = bool((parts.tried == AIAG_TRIALS).all())
    df = AIAG_TRIALS - 1 if is_aiag_test else count - 2
    bias: Figure = limit - switch_point if math.isfinite(limit) else Undefined.NO_LIMIT
    t: Figure
    if isinstance(bias, Undefined):
        t = bias
    elif is_aiag_test:
        t = _T_FACTOR * abs(bias) / repeatability
    else:
        residuals = quantiles - quantiles.mean() - slope * offsets
        variance = float(residuals @ residuals) / df if 1 - correlation**2 > _NOISE else 0.0
        leverage = 1 / count + (limit - values.mean()) ** 2 / (offsets @ offsets)
        t = ratio(slope * bias, math.sqrt(variance * leverage), Undefined.ZERO_ERROR)
    return Line(
        intercept=-slope * (origin + switch_point),
        slope=slope,
        r_squared=min(correlation**2, 1.0),
        switch_point=origin + switch_point,
        bias=bias,
        repeatability_unadjusted=unadjusted,
        repeatability=repeatability,
        sigma=repeatability / _SIGMAS_IN_SPREAD,
        t=t,
        df=df,
        p=t if isinstance(t, Undefined) else 2 * t_tail(abs(t), df),
        is_aiag_test=is_aiag_test,
    )


def any_above_half(counts: Counts, tried: Counts, confidence: float) -> bool:
    """Whether some count exceeds half its trials by more than chance.

    It is the sign test with a continuity correction, at Bonferroni's level for so many counts.
    """
    if not len(counts):
        return False
    critical = normal_critical(1 - (1 - confidence) / len(counts))
    return bool((2 * counts - tried - 1 > critical * np.sqrt(tried)).any())


def _correlation(first: Floats, second: Floats) -> float:
    """Pearson's, or 0 if either does not vary."""
    if not (np.ptp(first) and np.ptp(second)):
        return 0.0
    correlation = float(np.corrcoef(first, second)[0, 1])
    return correlation if abs(correlation) > _NOISE else 0.0
