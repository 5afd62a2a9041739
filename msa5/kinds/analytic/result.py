"""From an analytic study to its result, and the result's rows of the results table."""

from __future__ import annotations

import html
import math
from collections.abc import Iterator
from dataclasses import dataclass

from msa5.kinds.analytic.crosscheck import cross_check
from msa5.kinds.analytic.findings import find
from msa5.kinds.analytic.fits import LimitFit, fit_limits
from msa5.kinds.analytic.judge import Judgement, judge
from msa5.kinds.analytic.study import AnalyticStudy
from msa5.kinds.header import header_rows
from msa5.kinds.judged import Judged
from msa5.kinds.provenance import CrossCheck
from msa5.results_table import Row, Value, interval_ends, rows_of
from msa5.stats.figures import Undefined
from msa5.stats.specification import Side
from msa5.verdict import Finding

_OF_THE_LINE = (
    "bias", "repeatability_unadjusted", "repeatability", "sigma", "intercept", "slope", "r_squared", "t", "df", "p",
    "switch_point",
)  # fmt: skip


@dataclass(frozen=True, repr=False)
class AnalyticResult(Judged):
    """An analytic study's figures, with their cross-check, the verdict and the findings.

    Attributes
    ----------
    study : AnalyticStudy
        What was analysed.
    lower, upper : LimitFit or None
        The fits at each limit; None if no part studies it. `fits` holds those that there are.
    verdict : Verdict
        The worse of %GRR and bias decides it, at the worse limit.
    reason : Message
        One sentence on what decided. `str` gives it in English.
    judgement : Judgement
        Each figure against its limits, and the gaps in the evidence.
    findings : tuple of Finding
        What the study shows in particular and what to do, the most urgent first.
    hints : tuple of Message
        The settings that would close a gap.
    cross_check : CrossCheck
        How many figures statsmodels confirmed, and the largest difference.
    """

    study: AnalyticStudy
    fits: tuple[LimitFit, ...]
    cross_check: CrossCheck
    judgement: Judgement
    findings: tuple[Finding, ...]

    @property
    def lower(self) -> LimitFit | None:
        return next((fit for fit in self.fits if fit.side is Side.LOWER), None)

    @property
    def upper(self) -> LimitFit | None:
        return next((fit for fit in self.fits if fit.side is Side.UPPER), None)

    def _repr_html_(self) -> str:
        frame = self.to_frame()
        parts = [f"<p><strong>{self.verdict.title()}.</strong> {html.escape(str(self.reason))}</p>"]
        for section in ("analytic", "probit"):
            rows = frame[frame["section"] == section]
            wide = rows.set_index(["statistic", "category"])["value"].astype(float).unstack(sort=False)
            parts += [f"<h4>{section}</h4>", wide.to_html(na_rep="*", float_format="{:.7g}".format)]
        return "".join(parts)


def analyse(study: AnalyticStudy) -> AnalyticResult:
    """Fit each limit, check the fits against statsmodels, and judge the study."""
    fits = fit_limits(study)
    checked, judgement = cross_check(study, fits), judge(study, fits)
    return AnalyticResult(study, fits, checked, judgement, find(study, fits, judgement))


def figure_rows(result: AnalyticResult) -> Iterator[Row]:
    """The rows that follow from the counts and settings alone."""
    study = result.study
    about: dict[str, Value] = {"kind": study.kind, "parts": len(study.parts), "trials": int(study.tried.max())}
    yield from rows_of("study", {**about, "rules": study.rules.name, "confidence": study.settings.confidence})
    yield Row("study", "", "", "", "", "verdict", str(result.verdict), str(result.reason))
    yield from header_rows(study.settings)
    for fit in result.fits:
        line = fit.line
        figures = {name: line if isinstance(line, Undefined) else getattr(line, name) for name in _OF_THE_LINE}
        figures |= {
            "percent_grr": fit.percent_grr,
            "bias_percent": fit.bias_percent,
            "limit": fit.limit if math.isfinite(fit.limit) else Undefined.NO_LIMIT,
            "n": int(fit.fitted.sum()),
        }
        yield from rows_of("analytic", figures, category=str(fit.side))
        for name, (value, interval) in fit.probit_figures().items():
            yield from rows_of("probit", {name: value, **interval_ends(name, interval)}, category=str(fit.side))
    for (part, value, accepted, tried), share in zip(
        study.rows(), study.acceptances.probabilities.tolist(), strict=True
    ):
        figures = {"reference_value": value, "acceptances": accepted, "trials": tried, "probability": share}
        yield from rows_of("parts", figures, category=part)
