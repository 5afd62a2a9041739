"""AIAG's signal detection method: how wide is the zone in which decisions vary?"""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass

from msa5.stats.counting import Flags, Floats
from msa5.stats.figures import Figure, Undefined
from msa5.stats.specification import Side, Specification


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
class JudgedZone:
    """The values around one limit at which the gauge cannot be trusted.

    It is the grey zone, extended to include the limit. The grey zone alone is blind to bias: a gauge that switches
    sharply, but far beyond its limit, has a narrow one.

    Attributes
    ----------
    low, high : float
        The ends.
    offset : float
        The middle of the grey zone itself, less the limit.
    is_closed : bool
        False if decisions still vary at the last part, so that the true zone may be wider.
    has_wrong_decisions : bool
        False if the zone is only the gap between the two parts nearest the limit.
    """

    low: float
    high: float
    offset: float
    is_closed: bool
    has_wrong_decisions: bool

    @property
    def width(self) -> float:
        return self.high - self.low

    def holds(self, values: Floats) -> Flags:
        return (values >= self.low) & (values <= self.high)


@dataclass(frozen=True)
class GreyZone:
    """The published figures, and those that a verdict uses.

    Attributes
    ----------
    lower, upper : Zone, Undefined or None
        None where the limit is open or left out of the study.
    width, divisor, percent_grr : float or Undefined
        AIAG's d, the mean of the widths; the tolerance or, if less, six process sigma; and d in percent of that.
    judged : mapping of Side to JudgedZone
        For each limit that is studied and has parts on its side of the middle.
    percent_grr_judged, percent_of_tolerance : float or Undefined
        The wider judged zone, in percent of the divisor and of the tolerance.
    """

    lower: Zone | Undefined | None
    upper: Zone | Undefined | None
    width: Figure
    divisor: Figure
    percent_grr: Figure
    judged: Mapping[Side, JudgedZone]
    percent_grr_judged: Figure
    percent_of_tolerance: Figure

    def zone(self, side: Side) -> Zone | Undefined | None:
        return self.lower if side is Side.LOWER else self.upper

    @property
    def widest(self) -> Side | None:
        return max(self.judged, key=lambda side: self.judged[side].width, default=None)


def grey_zone(values: Floats, accepted: Floats, specification: Specification) -> GreyZone:
    """`accepted` is the share of each part's ratings that accept it."""
    middle, sides = (specification.low + specification.high) / 2, specification.sides
    # The parts nearest the middle that were always accepted serve both sides.
    sure = values[accepted == 1]
    pivot = float(sure[abs(sure - middle).argmin()]) if len(sure) and math.isfinite(middle) else middle
    below, above = values <= pivot, values >= pivot
    lower = _zone(-values[below], accepted[below], -1) if Side.LOWER in sides else None
    upper = _zone(values[above], accepted[above], 1) if Side.UPPER in sides else None
    widths = [zone.width for zone in (lower, upper) if isinstance(zone, Zone)]
    width = sum(widths) / len(widths) if widths else Undefined.NO_TRANSITION

    divisor: Figure = specification.divisor if math.isfinite(specification.divisor) else Undefined.NO_TOLERANCE
    percent_grr = divisor
    if not isinstance(divisor, Undefined):
        percent_grr = width if isinstance(width, Undefined) else 100 * width / divisor

    judged = {side: zone for side in sides if (zone := _judged(values, accepted, side, specification))}
    widest = max((zone.width for zone in judged.values()), default=Undefined.NO_TRANSITION)
    shares = specification.percent_grr(widest), specification.percent_of_tolerance(widest)
    return GreyZone(lower, upper, width, divisor, percent_grr, judged, *shares)


def _judged(values: Floats, accepted: Floats, side: Side, specification: Specification) -> JudgedZone | None:
    """Every part on the limit's side of the middle counts, and parts of equal value never narrow the zone."""
    outward, limit = side.outward * values, side.outward * specification.limit(side)
    own = outward >= side.outward * (specification.low + specification.high) / 2
    first_rejected = outward[own & (accepted < 1)].min(initial=math.inf)
    last_accepted = outward[accepted > 0].max(initial=-math.inf)
    is_wrong = bool(first_rejected <= limit or last_accepted > limit)
    inside = outward[(accepted == 1) & (outward < first_rejected)]
    outside = outward[own & (accepted == 0) & (outward > last_accepted)]
    is_closed = bool(len(inside) and len(outside))
    if not (is_closed or is_wrong):
        return None
    start = float(inside.max() if len(inside) else first_rejected)
    end = float(outside.min() if len(outside) else last_accepted)
    low, high = sorted((side.outward * min(start, limit), side.outward * max(end, limit)))
    return JudgedZone(low, high, side.outward * ((start + end) / 2 - limit), is_closed, is_wrong)


def _zone(outward: Floats, accepted: Floats, sign: int) -> Zone | Undefined:
    """All parts short of the zone were always accepted, and all beyond it always rejected."""
    inside = outward[(accepted == 1) & (outward <= outward[accepted < 1].min(initial=math.inf))]
    outside = outward[(accepted == 0) & (outward >= outward[accepted > 0].max(initial=-math.inf))]
    if not len(inside) or not len(outside):
        return Undefined.NO_TRANSITION
    start, end = float(inside.max()), float(outside.min())
    between = accepted[(outward > start) & (outward < end)]
    return Zone(sign * start, sign * end, bool(((between == 0) | (between == 1)).any()))
