"""Limits and reference values as every kind of study prints them: with their digits and their unit."""

from __future__ import annotations

import math
from dataclasses import dataclass
from decimal import Decimal

import numpy as np

from msa5.settings import Settings
from msa5.stats.counting import Floats
from msa5.stats.figures import Figure, Undefined
from msa5.stats.specification import Side, Specification
from msa5.text.errors import InputError
from msa5.text.messages import Message, Number, Text, msg
from msa5.verdict import Finding

LIMIT_NAMES = {Side.LOWER: msg("Lower limit"), Side.UPPER: msg("Upper limit")}
LIMITS_IN_TEXT = {Side.LOWER: msg("the lower limit"), Side.UPPER: msg("the upper limit")}
REFERENCE_VALUE = msg("Reference value")
_PADDED_DIGITS = 3
"""Zeros pad a limit to the digits of the reference values, but to no more than a drawing would show."""
_SAMPLED_VALUES = 200
"""So many reference values are enough to tell how many digits they have."""
_LARGEST = 1e15
"""Beyond this a float has no digits after the decimal mark, and is printed with an exponent."""


def specification_of(settings: Settings) -> Specification:
    studied = Side(settings.studied_limit) if settings.studied_limit else None
    return Specification(*settings.bounds, settings.process_sigma, studied)


def check_studied_limit(settings: Settings) -> None:
    if settings.limits and not specification_of(settings).sides:
        problem = msg("studied_limit names a limit that is open. Give that limit, or name the other one.")
        raise InputError(problem, "studied_limit")


def lacking_scale(specification: Specification) -> Finding | None:
    """The gap in the evidence if nothing says how large a grey zone or a bias is."""
    if not specification.sides:
        return Finding(
            "no_limits",
            msg("The parts have reference values, but no limits are stated to measure them by."),
            msg("State the limits of the characteristic."),
            msg("Give the setting limits. For a one-sided characteristic, a natural bound such as 0 will do."),
        )
    if math.isinf(specification.tolerance):
        return Finding(
            "no_tolerance",
            msg("A single limit has no tolerance to measure the gauge by."),
            msg("State the standard deviation of the process, or a natural bound such as 0."),
            msg("Set process_sigma. Or give the bound as the other limit, and name the real one in studied_limit."),
        )
    return None


def confine_hint(studied: Side) -> Message:
    return msg('If this gauge checks only one limit, set studied_limit = "{side}".', side=str(studied))


@dataclass(frozen=True)
class Notation:
    """How one study writes its values. `digits` are those of the reference values."""

    unit: str
    digits: int
    limit_digits: int

    @classmethod
    def of(cls, settings: Settings, values: Floats) -> Notation:
        known = values[~np.isnan(values)][:_SAMPLED_VALUES].tolist()
        digits = max(map(_decimals, known), default=0)
        own = max((_decimals(limit) for limit in settings.bounds if math.isfinite(limit)), default=0)
        return cls(settings.unit, max(digits, own), max(own, min(digits, _PADDED_DIGITS)))

    def value(self, value: float, more_digits: int = 0) -> object:
        return _number(value, self.digits + more_digits)

    def exact(self, value: float) -> object:
        """With the digits of a limit, and with more where the value has them."""
        return _number(value, max(self.limit_digits, min(_decimals(value), self.digits + 2)))

    def in_unit(self, figure: object) -> object:
        return msg("{value}\N{NO-BREAK SPACE}{unit}", value=figure, unit=self.unit) if self.unit else figure

    def heading(self, label: Message) -> Message:
        return msg("{label} ({unit})", label=label, unit=self.unit) if self.unit else label

    def labelled(self, side: Side, limit: float) -> tuple[float, Message]:
        """A limit with its label, for a chart."""
        return limit, msg("{label} {value}", label=LIMIT_NAMES[side], value=self.exact(limit))

    def between(self, one: float, other: float) -> Message:
        low, high = map(self.exact, sorted((one, other)))
        return msg("{low} to {high}", low=low, high=self.in_unit(high))

    def limits(self, specification: Specification) -> object:
        low, high = specification.low, specification.high
        if math.isfinite(high - low):
            return self.between(low, high)
        if math.isfinite(low):
            return msg("at least {value}", value=self.in_unit(self.exact(low)))
        return msg("at most {value}", value=self.in_unit(self.exact(high))) if math.isfinite(high) else ""


def grr_divisor(spread: Text, specification: Specification, notation: Notation) -> list[Message]:
    """The note that says how %GRR follows from a spread, if it does."""
    if math.isinf(specification.divisor):
        return []
    what = msg("six process standard deviations") if specification.divides_by_process else msg("the tolerance")
    divisor = notation.in_unit(notation.exact(specification.divisor))
    return [msg("%GRR = {spread} / {divisor} ({what}).", spread=spread, divisor=divisor, what=what)]


def digits_for(size: float, significant: int) -> int:
    """The digits after the decimal mark that show a figure of this size to so many significant ones."""
    return max(0, significant - 1 - math.floor(math.log10(abs(size)))) if size else significant


def figure(value: Figure, digits: int) -> object:
    return value if isinstance(value, Undefined) else _number(value, digits)


def _number(value: float, digits: int) -> object:
    return Number(value, digits) if abs(value) * 10**digits < _LARGEST else value


def _decimals(value: float) -> int:
    """Ten significant digits absorb the noise of a computed value."""
    return max(0, -int(Decimal(f"{value:.10g}").as_tuple().exponent))
