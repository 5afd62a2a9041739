"""AIAG's signal detection method: how wide is the zone in which decisions vary?"""

from __future__ import annotations

import math
from dataclasses import dataclass

from msa5.stats.counting import Flags, Floats
from msa5.stats.figures import Figure, Undefined

GRR_LIMITS = (10, 30)
"""AIAG's general limits for %GRR: acceptable up to the first, marginal up to the second."""


@dataclass(frozen=True)
class Zone:
    """From the last part that was always accepted to the first that was always rejected."""

    accepted: float
    rejected: float
    interleaved: bool
    """Parts with unanimous decisions lie inside, so the zone spans more than the nearest such pair."""

    @property
    def width(self) -> float:
        return abs(self.rejected - self.accepted)


@dataclass(frozen=True)
class GreyZone:
    """A side is None where its limit is open. `divisor` is the tolerance or, if smaller, six sigma."""

    lower: Zone | Undefined | None
    upper: Zone | Undefined | None
    width: Figure
    divisor: Figure
    percent_grr: Figure


def grey_zone(values: Floats, accepted: Floats, low: float, high: float, sigma: float | None) -> GreyZone:
    """`accepted` is the share of each part's ratings that accept it. An open limit is infinite."""
    middle = (low + high) / 2
    # The parts nearest the middle that were always accepted serve both sides.
    sure = values[accepted == 1]
    pivot = float(sure[abs(sure - middle).argmin()]) if len(sure) and math.isfinite(middle) else middle
    below, above = values <= pivot, values >= pivot
    lower = _zone(-values[below], accepted[below], -1) if math.isfinite(low) else None
    upper = _zone(values[above], accepted[above], 1) if math.isfinite(high) else None

    widths = [zone.width for zone in (lower, upper) if isinstance(zone, Zone)]
    width = sum(widths) / len(widths) if widths else Undefined.NO_TRANSITION
    divisor = min(high - low, 6 * sigma if sigma else math.inf)
    if math.isinf(divisor):
        return GreyZone(lower, upper, width, Undefined.NO_TOLERANCE, Undefined.NO_TOLERANCE)
    return GreyZone(lower, upper, width, divisor, width if isinstance(width, Undefined) else 100 * width / divisor)


def _zone(outward: Floats, accepted: Floats, sign: int) -> Zone | Undefined:
    """All parts short of the zone were always accepted, and all beyond it always rejected."""
    inside = outward[(accepted == 1) & (outward <= outward[accepted < 1].min(initial=math.inf))]
    outside = outward[(accepted == 0) & (outward >= outward[accepted > 0].max(initial=-math.inf))]
    if not len(inside) or not len(outside):
        return Undefined.NO_TRANSITION
    start, end = float(inside.max()), float(outside.min())
    between = accepted[(outward > start) & (outward < end)]
    return Zone(sign * start, sign * end, bool(((between == 0) | (between == 1)).any()))


def within_limits(values: Floats, low: float, high: float) -> Flags:
    """A value on a limit is within it. NaN, which stands for no value, is not."""
    return (values >= low) & (values <= high)
