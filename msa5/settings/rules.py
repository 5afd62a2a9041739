"""Rule sets: the limits that a study is judged by. Each is a TOML file, ours or a customer's."""

from __future__ import annotations

import tomllib
from functools import cache
from pathlib import Path
from typing import Self

from pydantic import Field, model_validator

from msa5.settings.parsing import Strict, validated
from msa5.text.errors import InputError
from msa5.text.messages import msg

BUILT_IN = {path.stem: path for path in sorted(Path(__file__).with_name("rule_sets").glob("*.toml"))}
KAPPAS = ("cohen_kappa", "fleiss_kappa")
ERROR_RATES = ("miss_rate", "false_alarm_rate")
CRITERIA = {
    "miss_rate": msg("Miss rate"),
    "effectiveness": msg("Effectiveness"),
    "cohen_kappa": msg("Cohen's kappa"),
    "fleiss_kappa": msg("Fleiss' kappa"),
    "within_agreement": msg("Agreement within appraiser"),
    "false_alarm_rate": msg("False alarm rate"),
}
"""In the order in which they are named when several fail alike: a missed bad part matters most."""
MISS_RATE_ALARM = 5
"""In percent. It is AIAG's marginal limit: a higher miss rate is reported even under rules that do not judge it."""


class Limits(Strict):
    """A value on a limit meets it. With no marginal limit, what is not acceptable is unacceptable."""

    acceptable: float
    marginal: float | None = None

    @property
    def bounds(self) -> tuple[float, float]:
        return self.acceptable, self.acceptable if self.marginal is None else self.marginal


class Evidence(Strict):
    """What every appraiser must have rated for a study to pass."""

    parts: int = Field(20, ge=1)
    good_parts: int = Field(5, ge=1)
    bad_parts: int = Field(5, ge=1)
    missing_percent: float = Field(5, ge=0, le=100)


class RuleSet(Strict):
    name: str
    source: str = ""
    cohen_kappa: Limits | None = None
    fleiss_kappa: Limits | None = None
    effectiveness: Limits | None = None
    within_agreement: Limits | None = None
    miss_rate: Limits | None = None
    false_alarm_rate: Limits | None = None
    evidence: Evidence = Field(default_factory=lambda: Evidence.model_validate({}))

    @property
    def criteria(self) -> dict[str, Limits]:
        return {name: value for name, value in self if isinstance(value, Limits)}

    @property
    def kappa_limits(self) -> Limits | None:
        """Cohen's, or else Fleiss'."""
        return self.cohen_kappa or self.fleiss_kappa

    @model_validator(mode="after")
    def _plausible(self) -> Self:
        if not self.criteria:
            raise InputError(msg("The rule set has no criterion. Add one, such as cohen_kappa."))
        for name, limits in self.criteria.items():
            # An effectiveness of 0.9, meant as 90 %, would pass every gauge.
            low, high = (0, 1) if name in KAPPAS else (0, 100) if name in ERROR_RATES else (2, 100)
            if not all(low <= limit <= high for limit in limits.bounds):
                raise InputError(
                    msg("The limits of {key} must lie from {low} to {high}.", key=name, low=low, high=high)
                )
            if list(limits.bounds) != sorted(limits.bounds, reverse=name not in ERROR_RATES):
                raise InputError(msg("The marginal limit of {key} is stricter than the acceptable one.", key=name))
        return self


@cache
def built_in_rules(name: str) -> RuleSet:
    return validated(RuleSet, tomllib.loads(BUILT_IN[name].read_text(encoding="utf-8")))
