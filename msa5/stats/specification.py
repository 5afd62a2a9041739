"""The limits of a measurable characteristic, and the lengths that a gauge is measured by."""

from __future__ import annotations

import math
from dataclasses import dataclass
from enum import StrEnum, auto

import numpy as np

from msa5.stats.counting import Flags, Floats
from msa5.stats.figures import Figure, Undefined

SIGMAS = 6
"""A process, or a gauge, spreads over this many standard deviations."""
_PERCENT_DIGITS = 6
"""In binary, 10.1 - 10.0 is not 0.1. Rounding a percentage this far keeps a figure that lies on a limit there."""


class Side(StrEnum):
    """Which of the two limits."""

    LOWER = auto()
    UPPER = auto()

    @property
    def outward(self) -> int:
        """The sign of the direction that leads from the good parts across this limit."""
        return -1 if self is Side.LOWER else 1


@dataclass(frozen=True)
class Specification:
    """An open limit is infinite. `studied` names the one limit that a study is confined to."""

    low: float
    high: float
    process_sigma: float | None = None
    studied: Side | None = None

    def limit(self, side: Side) -> float:
        return self.low if side is Side.LOWER else self.high

    @property
    def sides(self) -> list[Side]:
        """The limits that the study must cover."""
        return [side for side in Side if math.isfinite(self.limit(side)) and self.studied in (None, side)]

    @property
    def tolerance(self) -> float:
        """The distance between the limits or, if one is open, the spread of the process. Infinite if unknown."""
        return self.high - self.low if math.isfinite(self.high - self.low) else self._process_spread

    @property
    def divisor(self) -> float:
        """What %GRR is a share of: the tolerance, or the spread of the process if that is less."""
        return min(self.tolerance, self._process_spread)

    @property
    def divides_by_process(self) -> bool:
        return self.divisor < self.high - self.low

    @property
    def _process_spread(self) -> float:
        return SIGMAS * self.process_sigma if self.process_sigma else math.inf

    def percent_grr(self, spread: Figure) -> Figure:
        return _percent(spread, self.divisor)

    def percent_of_tolerance(self, length: Figure) -> Figure:
        return _percent(length, self.tolerance)

    def holds(self, values: Floats) -> Flags:
        """A value on a limit is within it. NaN, which stands for no value, is not."""
        return (values >= self.low) & (values <= self.high)

    def beyond(self, side: Side, values: Floats) -> Flags:
        return side.outward * (values - self.limit(side)) > 0

    def near(self, side: Side, values: Floats, percent: float) -> Flags:
        """The values within a share of the tolerance from the limit, on either side of it."""
        distance = np.round(100 * np.abs(values - self.limit(side)) / self.tolerance, _PERCENT_DIGITS)
        near: Flags = distance <= percent
        return near


def _percent(length: Figure, whole: float) -> Figure:
    if isinstance(length, Undefined):
        return length
    return round(100 * length / whole, _PERCENT_DIGITS) if math.isfinite(whole) else Undefined.NO_TOLERANCE
