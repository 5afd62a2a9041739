"""What a plan holds."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from msa5.document.model import Branding
from msa5.kinds.agreement.planning.chances import Curve
from msa5.kinds.agreement.planning.design import Design
from msa5.kinds.agreement.planning.values import Wanted
from msa5.results_table import Row, rows_of
from msa5.settings import Settings
from msa5.settings.rules import ACCEPTABLE_MISS_RATE, MISS_RATE_ALARM, RuleSet
from msa5.stats.proportion import exact_interval, parts_to_show
from msa5.verdict import Finding

RATES = (0.5, 1, 2, 5, 10)
"""The true error rates of a plan's table, in percent."""


@dataclass(frozen=True)
class PlanFigures:
    """`curves` has a key for each of "miss_rate" and "false_alarm_rate", with whether errors repeat."""

    design: Design
    bad: int
    settings: Settings
    rules: RuleSet
    branding: Branding
    gaps: tuple[Finding, ...]
    curves: Mapping[tuple[str, bool], Curve]
    wanted: tuple[Wanted, ...]

    @property
    def good(self) -> int:
        return len(self.design.parts) - self.bad

    def parts_for(self, criterion: str) -> int:
        return self.bad if criterion == "miss_rate" else self.good

    def shown_without_error(self, criterion: str) -> float:
        """The upper end of the interval that a report would print for a rate of 0."""
        return float(exact_interval(0, self.parts_for(criterion), self.settings.confidence).high)

    def shown_by_a_pass(self, criterion: str) -> float | None:
        """The rate that any pass rules out. Errors are taken to repeat, which makes a pass show the least."""
        curve = self.curves.get((criterion, True))
        return curve.rate_ruled_out(self.settings.confidence) if curve and not self.gaps else None

    def parts_needed(self, criterion: str) -> dict[float, int]:
        """For each limit of the criterion, the parts without an error that show it to be met."""
        limits = self.rules.criteria.get(criterion)
        usual = (ACCEPTABLE_MISS_RATE, MISS_RATE_ALARM) if criterion == "miss_rate" else ()
        # No number of parts shows a rate of 0.
        percents = filter(None, limits.bounds if limits else usual)
        return {percent: parts_to_show(percent, self.settings.confidence) for percent in percents}

    def rows(self) -> Iterator[Row]:
        design = self.design
        about = {"parts": len(design.parts), "bad_parts": self.bad, "appraisers": len(design.appraisers)}
        yield from rows_of("plan", {**about, "trials": design.trials, "rules": self.rules.name})
        yield from rows_of("plan", {"can_pass": int(not self.gaps)})
        for gap in self.gaps:
            yield Row("finding", "", "", "", "", gap.code, str(gap.message), "")
        for criterion in ("miss_rate", "false_alarm_rate"):
            shown = {
                "shown_without_error": self.shown_without_error(criterion),
                "shown_by_a_pass": self.shown_by_a_pass(criterion),
            }
            yield from rows_of(criterion, shown)
            for limit, parts in self.parts_needed(criterion).items():
                yield from rows_of(criterion, {"parts_needed": parts}, category=f"{limit:g}")
        for (criterion, repeated), curve in self.curves.items():
            statistic = "chance_repeated" if repeated else "chance_independent"
            for rate in RATES:
                yield from rows_of(criterion, {statistic: curve.chance(rate)}, category=f"{rate:g}")
        for each in self.wanted:
            yield from rows_of(
                "reference_values",
                {"parts": each.count},
                category=f"{each.low:.10g}",
                versus_category=f"{each.high:.10g}",
            )
