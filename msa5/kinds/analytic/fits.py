"""The figures of an analytic study: at each limit, AIAG's line and the probit curve."""

from __future__ import annotations

import math
from dataclasses import dataclass, field

from msa5.kinds.analytic.study import AnalyticStudy
from msa5.stats.analytic import Acceptances, Line, fit_line, fitted_parts, sides
from msa5.stats.counting import Flags
from msa5.stats.figures import Figure, Interval, Undefined
from msa5.stats.probit import Probit, fit_probit
from msa5.stats.specification import SIGMAS, Side, Specification


@dataclass(frozen=True, eq=False)
class LimitFit:
    """How the gauge decides at one limit.

    Attributes
    ----------
    side : Side
        "lower" or "upper".
    line : Line or Undefined
        AIAG's analytic method: bias, repeatability and the test of the bias.
    probit : Probit or Undefined
        The curve through all parts, with intervals.
    percent_grr : float or Undefined
        Six times the line's sigma, over the tolerance or over six process standard deviations if that is less.
    bias_percent : float or Undefined
        The size of the line's bias, over the tolerance.
    members, fitted : numpy.ndarray
        Flags for the study's parts: those that study this limit, and those among them that the line is fitted to.
    """

    side: Side
    line: Line | Undefined
    probit: Probit | Undefined
    specification: Specification = field(repr=False)
    members: Flags = field(repr=False)
    fitted: Flags = field(repr=False)

    @property
    def limit(self) -> float:
        """Infinite if it is open or not stated."""
        return self.specification.limit(self.side)

    @property
    def bias(self) -> Figure:
        return self.line if isinstance(self.line, Undefined) else self.line.bias

    @property
    def bias_percent(self) -> Figure:
        bias = self.bias
        return self.specification.percent_of_tolerance(bias if isinstance(bias, Undefined) else abs(bias))

    @property
    def lets_bad_parts_through(self) -> bool:
        """Whether the gauge switches beyond the limit."""
        return self.side.outward * float(self.bias) < 0

    @property
    def percent_grr(self) -> Figure:
        return self.grr_of(self.line if isinstance(self.line, Undefined) else self.line.sigma)

    def grr_of(self, sigma: Figure) -> Figure:
        return self.specification.percent_grr(sigma if isinstance(sigma, Undefined) else SIGMAS * sigma)

    def probit_figures(self) -> dict[str, tuple[Figure, Interval]]:
        """Each figure of the probit fit with its interval, by its name in the results table."""
        probit = self.probit
        if isinstance(probit, Undefined):
            names = ("switch_point", "bias", "sigma", "percent_grr", "escape_point")
            return dict.fromkeys(names, (probit, Interval(probit, probit)))
        switch, sigma, escape = probit.switch_point, probit.sigma, probit.escape_point
        return {
            "switch_point": (switch.value, switch.interval),
            "bias": (
                self._bias_of(switch.value),
                Interval(self._bias_of(switch.interval.high), self._bias_of(switch.interval.low)),
            ),
            "sigma": (sigma.value, sigma.interval),
            "percent_grr": (
                self.grr_of(sigma.value),
                Interval(self.grr_of(sigma.interval.low), self.grr_of(sigma.interval.high)),
            ),
            "escape_point": (escape.value, escape.interval),
        }

    def _bias_of(self, switch_point: Figure) -> Figure:
        if isinstance(switch_point, Undefined):
            return switch_point
        return self.limit - switch_point if math.isfinite(self.limit) else Undefined.NO_LIMIT


def fit_limits(study: AnalyticStudy) -> tuple[LimitFit, ...]:
    """One fit for each limit that the parts study, the lower first."""
    parts, specification = study.acceptances, study.specification
    members = zip(Side, sides(parts, specification.low, specification.high), strict=True)
    return tuple(_fit(study, parts, side, flags) for side, flags in members if flags.any())


def _fit(study: AnalyticStudy, parts: Acceptances, side: Side, members: Flags) -> LimitFit:
    specification, own = study.specification, parts.where(members)
    fitted = members.copy()
    fitted[members] = fitted_parts(own, rising=side is Side.LOWER)
    line = fit_line(parts.where(fitted), specification.limit(side))
    probit = fit_probit(own, study.settings.confidence)
    # A fit that rises where the gauge should turn to rejecting describes no limit.
    if isinstance(line, Line) and line.slope * side.outward > 0:
        line = Undefined.NO_SLOPE
    if isinstance(probit, Probit) and probit.slope * side.outward > 0:
        probit = Undefined.NO_SLOPE
    for flags in (members, fitted):
        flags.flags.writeable = False
    return LimitFit(side, line, probit, specification, members, fitted)
