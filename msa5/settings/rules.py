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
LOWER_IS_BETTER = (*ERROR_RATES, "class_miss_rate", "percent_grr", "grey_zone", "bias")
CRITERIA = {
    "miss_rate": msg("Miss rate"),
    "class_miss_rate": msg("Misses of one defect class"),
    "percent_grr": msg("%GRR"),
    "effectiveness": msg("Effectiveness"),
    "cohen_kappa": msg("Cohen's kappa"),
    "fleiss_kappa": msg("Fleiss' kappa"),
    "within_agreement": msg("Agreement within appraiser"),
    "false_alarm_rate": msg("False alarm rate"),
    "grey_zone": msg("Grey zone"),
    "bias": msg("Bias"),
}
"""In the order in which they are named when several fail alike: a missed bad part matters most."""
ACCEPTABLE_MISS_RATE = 2
"""In percent. It is AIAG's limit, and the yardstick for weak evidence under rules that have none."""
MISS_RATE_ALARM = 5
"""In percent. It is AIAG's marginal limit: a higher miss rate is reported even under rules that do not judge it."""
GRR_LIMITS = (10, 30)
"""AIAG's general limits for %GRR: acceptable up to the first, marginal up to the second."""


class Limits(Strict):
    """A value on a limit meets it. With no marginal limit, what is not acceptable is unacceptable."""

    acceptable: float
    marginal: float | None = None

    @property
    def bounds(self) -> tuple[float, float]:
        return self.acceptable, self.acceptable if self.marginal is None else self.marginal


class Evidence(Strict):
    """What an agreement study must hold to pass. Every default is msa5's own, and the report says so.

    Attributes
    ----------
    parts, good_parts, bad_parts, missing_percent, trials
        What every appraiser must have rated, and may have left blank.
    appraisers
        How many must take part.
    near_percent, near_parts, near_ratings
        With reference values: within this share of the tolerance, each side of each limit needs so many parts and
        ratings. With easier parts, a gauge of 50 % GRR passes; docs/gauges.md has the simulation.
    near_share, beyond_share
        With reference values: the percentage of all parts that must lie near each limit, and beyond it.
    ratings_per_part
        What the criterion percent_grr needs near a limit. Nine is AIAG's three appraisers and three trials.
    grey_zone_percent
        If wrong decisions stretch the grey zone past this share of the tolerance, the study is at best marginal.
    class_miss_percent
        An appraiser who accepts a defect class in more of its ratings than this does not see that defect.
    """

    parts: int = Field(20, ge=1)
    good_parts: int = Field(5, ge=1)
    bad_parts: int = Field(5, ge=1)
    missing_percent: float = Field(5, ge=0, le=100)
    trials: int = Field(2, ge=2)
    appraisers: int = Field(1, ge=1)
    near_percent: float = Field(10, ge=1, le=50)
    near_parts: int = Field(3, ge=1)
    near_ratings: int = Field(25, ge=1)
    near_share: float = Field(0, ge=0, le=100)
    beyond_share: float = Field(0, ge=0, le=100)
    ratings_per_part: int = Field(9, ge=2)
    grey_zone_percent: float = Field(30, ge=0, le=100)
    class_miss_percent: float = Field(50, ge=0, lt=100)


class AnalyticRules(Strict):
    """What a study by the analytic method must hold and meet, besides %GRR.

    Attributes
    ----------
    trials, mixed_parts
        The least that Minitab analyses: trials of each part, and parts with mixed results at each limit.
    lenient_bias, strict_bias
        msa5's own limits for a significant bias, in percent of the tolerance. A lenient gauge lets bad parts
        through. A strict one only rejects good ones, as a guard band does on purpose.
    """

    trials: int = Field(15, ge=2)
    mixed_parts: int = Field(6, ge=2)
    lenient_bias: Limits = Field(default_factory=lambda: Limits(acceptable=2, marginal=5))
    strict_bias: Limits = Field(default_factory=lambda: Limits(acceptable=2, marginal=30))


class RuleSet(Strict):
    name: str
    source: str = ""
    cohen_kappa: Limits | None = None
    fleiss_kappa: Limits | None = None
    effectiveness: Limits | None = None
    within_agreement: Limits | None = None
    miss_rate: Limits | None = None
    false_alarm_rate: Limits | None = None
    percent_grr: Limits | None = None
    analytic: AnalyticRules = Field(default_factory=lambda: AnalyticRules.model_validate({}))
    evidence: Evidence = Field(default_factory=lambda: Evidence.model_validate({}))

    @property
    def criteria(self) -> dict[str, Limits]:
        return {name: value for name, value in self if isinstance(value, Limits)}

    @property
    def kappa_limits(self) -> Limits | None:
        """Cohen's, or else Fleiss'."""
        return self.cohen_kappa or self.fleiss_kappa

    @property
    def grr_limits(self) -> Limits:
        """The rule set's own, or else AIAG's general ones."""
        return self.percent_grr or Limits(acceptable=GRR_LIMITS[0], marginal=GRR_LIMITS[1])

    @model_validator(mode="after")
    def _plausible(self) -> Self:
        if not self.criteria:
            raise InputError(msg("The rule set has no criterion. Add one, such as cohen_kappa."))
        biases = {"lenient_bias": self.analytic.lenient_bias, "strict_bias": self.analytic.strict_bias}
        for name, limits in (self.criteria | biases).items():
            lower_is_better = name in LOWER_IS_BETTER or name in biases
            # An effectiveness of 0.9, meant as 90 %, would pass every gauge.
            low, high = (0, 1) if name in KAPPAS else (0, 100) if lower_is_better else (2, 100)
            if not all(low <= limit <= high for limit in limits.bounds):
                raise InputError(
                    msg("The limits of {key} must lie from {low} to {high}.", key=name, low=low, high=high)
                )
            if list(limits.bounds) != sorted(limits.bounds, reverse=not lower_is_better):
                raise InputError(msg("The marginal limit of {key} is stricter than the acceptable one.", key=name))
        return self


@cache
def built_in_rules(name: str) -> RuleSet:
    return validated(RuleSet, tomllib.loads(BUILT_IN[name].read_text(encoding="utf-8")))
