"""Page one of an analytic study: the scorecard, the criterion that decided, and the gauge performance curve."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from statistics import NormalDist
from typing import TYPE_CHECKING

from msa5.document.model import NOT_APPLICABLE, Cell, Chart, Place, Table
from msa5.kinds.analytic.fits import LimitFit
from msa5.kinds.analytic.judge import Score
from msa5.kinds.analytic.result import AnalyticResult
from msa5.kinds.analytic.study import AnalyticStudy
from msa5.kinds.criterion_chart import criterion_chart
from msa5.kinds.grading import LEGEND, confidence_level, limit_text
from msa5.kinds.header import Field, limit_fields
from msa5.kinds.measures import LIMIT_NAMES, LIMITS_IN_TEXT, REFERENCE_VALUE, digits_for
from msa5.settings.rules import CRITERIA
from msa5.stats.analytic import Line
from msa5.stats.counting import Floats
from msa5.stats.figures import Undefined
from msa5.stats.probit import Probit
from msa5.text.messages import Language, Message, Text, msg
from msa5.verdict import Verdict

if TYPE_CHECKING:
    from msa5.document.gauge_charts import Panel

_FAR_PARTS = 1.0
"""A chart shows the fitted parts, and others up to this multiple of their range further out."""


def design_fields(study: AnalyticStudy) -> list[Field]:
    return [*limit_fields(study.settings, study.notation), (msg("Design"), study.design)]


def digits_of(study: AnalyticStudy, fits: Sequence[LimitFit], significant: int) -> int:
    """The digits that show the smallest repeatability to so many significant ones."""
    spreads = [fit.line.repeatability for fit in fits if isinstance(fit.line, Line)]
    return digits_for(min(spreads), significant) if spreads else study.notation.digits


def scorecard(result: AnalyticResult) -> Table:
    study, rules = result.study, result.study.rules
    notation, digits = study.notation, digits_of(study, result.fits, 3)
    scores = {(score.side, score.criterion): score for score in result.judgement.scores}
    rows = []
    for fit in result.fits:
        at, line = Place("analytic", category=str(fit.side)), fit.line
        bias = scores.get((fit.side, "bias"))
        rows.append(
            [
                LIMIT_NAMES[fit.side],
                notation.exact(fit.limit) if math.isfinite(fit.limit) else NOT_APPLICABLE,
                *(
                    at.number(name, line if isinstance(line, Undefined) else getattr(line, name), digits)
                    for name in ("switch_point", "bias", "repeatability")
                ),
                _graded(at, "percent_grr", fit, scores.get((fit.side, "percent_grr"))),
                _graded(at, "bias_percent", fit, bias),
                _effect(fit, bias),
            ]
        )
    lengths = (msg("Limit"), msg("Switch point"), CRITERIA["bias"], msg("Repeatability"))
    head = [["", *lengths, CRITERIA["percent_grr"], msg("Bias / tolerance"), msg("Bias is")]]
    notes: list[Text] = [
        LEGEND,
        msg(
            "%GRR: {grr}. A lenient bias, which lets bad parts through: {lenient}. A strict one: {strict}.",
            grr=limit_text("percent_grr", rules.grr_limits),
            lenient=limit_text("bias", rules.analytic.lenient_bias),
            strict=limit_text("bias", rules.analytic.strict_bias),
        ),
    ]
    if len(scores) < 2 * len(result.fits):
        notes.append(msg("Figures without ✓, ▲ or ✗ are not judged."))
    title = msg("Scorecard, values in {unit}", unit=notation.unit) if notation.unit else msg("Scorecard")
    return Table(title, head, rows, notes, style="scorecard")


def _graded(at: Place, name: str, fit: LimitFit, score: Score | None) -> object:
    shown = at.number(name, getattr(fit, name), 1, *(score.limits.bounds if score else ()), percent=True)
    return Cell(shown, score.grade if score else None)


def _effect(fit: LimitFit, bias: Score | None) -> Text:
    if bias is None:
        return NOT_APPLICABLE
    if bias.is_excused:
        return msg("not significant")
    return msg("lenient") if fit.lets_bad_parts_through else msg("strict")


def what_it_shows(result: AnalyticResult) -> Iterator[Message]:
    """One plain line for each limit that is judged."""
    study = result.study
    digits, notation = digits_of(study, result.fits, 3), study.notation
    for fit in result.fits:
        is_judged = any(score.side is fit.side for score in result.judgement.scores)
        if is_judged and isinstance(fit.probit, Probit):
            at, escape = Place("probit", category=str(fit.side)), fit.probit.escape_point
            if isinstance(escape.interval.low, Undefined):
                continue
            yield msg(
                "At {limit}, under 1\N{NO-BREAK SPACE}% of parts get through beyond {value} "
                "(probit fit; {level} interval {interval}). More trials would narrow this.",
                limit=LIMITS_IN_TEXT[fit.side],
                value=notation.in_unit(at.number("escape_point", escape.value, digits)),
                level=confidence_level(study.settings.confidence),
                interval=msg(
                    "{low} to {high}",
                    low=at.number("escape_point_low", escape.interval.low, digits),
                    high=at.number("escape_point_high", escape.interval.high, digits),
                ),
            )


def deciding_chart(result: AnalyticResult) -> Iterator[Chart]:
    """The criterion that gave the verdict or, in a study that passes, %GRR."""
    judgement = result.judgement
    if judgement.verdict is Verdict.INCOMPLETE:
        return
    leading = judgement.deciding or judgement.scores[0]
    alike = [
        score
        for score in judgement.scores
        if (score.criterion, score.limits) == (leading.criterion, leading.limits) and not score.is_excused
    ]
    title = msg("Bias, in percent of the tolerance") if leading.criterion == "bias" else CRITERIA["percent_grr"]
    rows = [(LIMIT_NAMES[score.side], score.value, math.nan, math.nan) for score in alike]
    yield criterion_chart(title, leading.criterion, leading.limits, rows)


def performance_curve(result: AnalyticResult) -> Chart:
    study = result.study

    def draw(language: Language) -> str:
        from msa5.document.gauge_charts import acceptance_chart

        panels = [panel(study, fit, study.accepted / study.tried, with_others=True) for fit in result.fits]
        return acceptance_chart(panels, study.notation.heading(REFERENCE_VALUE), 150, language)

    return Chart(msg("Gauge performance curve: the probability of acceptance"), draw)


def panel(study: AnalyticStudy, fit: LimitFit, shares: Floats, with_others: bool = False) -> Panel:
    """One limit's parts and its fitted line. `with_others` adds the nearby parts that the line leaves out."""
    from msa5.document.gauge_charts import Panel

    values, line = study.reference_values, fit.line
    low, high = values[fit.fitted].min(), values[fit.fitted].max()
    shown = fit.fitted
    if with_others:
        reach = _FAR_PARTS * (high - low) if isinstance(line, Line) else math.inf
        shown = fit.members & (values >= low - reach) & (values <= high + reach)

    def curve(value: float) -> float:
        assert isinstance(line, Line)
        return NormalDist().cdf(line.slope * (value - line.switch_point))

    limits = [study.notation.labelled(fit.side, fit.limit)] if math.isfinite(fit.limit) else []
    points = list(zip(values[shown].tolist(), shares[shown].tolist(), strict=True))
    return Panel(points, limits, curve=curve if isinstance(line, Line) else None)
