"""The verdict of an analytic study: the worse of %GRR and bias, at the worse limit."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from msa5.kinds.analytic.evidence import limit_gaps, study_gaps
from msa5.kinds.analytic.fits import LimitFit
from msa5.kinds.analytic.study import AnalyticStudy
from msa5.kinds.grading import decided_by, grade
from msa5.kinds.measures import LIMITS_IN_TEXT
from msa5.settings.rules import Limits
from msa5.stats.analytic import Line, any_above_half
from msa5.stats.figures import Figure, Undefined
from msa5.stats.specification import Side
from msa5.text.messages import Message, Number, msg
from msa5.verdict import Finding, Verdict


@dataclass(frozen=True)
class Score:
    """One limit's "percent_grr" or "bias", in percent, against the rule set. Chance may excuse a bias."""

    criterion: str
    side: Side
    value: float
    limits: Limits
    is_excused: bool = False

    @property
    def grade(self) -> Verdict:
        return Verdict.ACCEPTABLE if self.is_excused else grade(self.criterion, self.limits, self.value)

    @property
    def number(self) -> Number:
        return Number.beside(self.value, 1, *self.limits.bounds, percent=True)

    @property
    def badness(self) -> tuple[int, float]:
        return self.grade.severity, 0 if self.is_excused else self.value / (self.limits.acceptable or 1)


@dataclass(frozen=True)
class Judgement:
    """`scores` covers the limits whose parts suffice. `deciding` is the score that gave the verdict, if one did."""

    verdict: Verdict
    reason: Message
    scores: tuple[Score, ...]
    deciding: Score | None
    gaps: tuple[Finding, ...]


def judge(study: AnalyticStudy, fits: Sequence[LimitFit]) -> Judgement:
    gaps, scores = list(study_gaps(study, fits)), list[Score]()
    for fit in fits:
        if fit.side in study.specification.sides or not study.settings.limits:
            lacking = list(limit_gaps(study, fit))
            gaps += lacking
            scores += [] if lacking else scores_of(study, fit)
    worst = max(scores, key=lambda score: score.badness, default=None)
    if worst and (worst.grade is Verdict.UNACCEPTABLE or (worst.grade is Verdict.MARGINAL and not gaps)):
        return Judgement(worst.grade, _reason(worst, fits), tuple(scores), worst, tuple(gaps))
    if gaps:
        return Judgement(Verdict.INCOMPLETE, gaps[0].sentence, tuple(scores), None, tuple(gaps))
    reason = msg(
        "%GRR and bias are acceptable at {limits}.", limits=[LIMITS_IN_TEXT[each] for each in study.specification.sides]
    )
    return Judgement(Verdict.ACCEPTABLE, reason, tuple(scores), None, ())


def scores_of(study: AnalyticStudy, fit: LimitFit) -> Iterator[Score]:
    rules = study.rules
    if not isinstance(fit.percent_grr, Undefined):
        yield Score("percent_grr", fit.side, fit.percent_grr, rules.grr_limits)
    if isinstance(fit.line, Line) and not isinstance(fit.bias_percent, Undefined):
        limits = rules.analytic.lenient_bias if fit.lets_bad_parts_through else rules.analytic.strict_bias
        yield Score("bias", fit.side, fit.bias_percent, limits, not _is_significant(study, fit, fit.line.p))


def _is_significant(study: AnalyticStudy, fit: LimitFit, p: Figure) -> bool:
    """A bias that cannot be tested counts against the gauge.

    The line's test loses its power where the parts scatter about the line, so the counts themselves may show the bias.
    """
    confidence = study.settings.confidence
    if isinstance(p, Undefined) or p < 1 - confidence:
        return True
    parts = study.acceptances.where(fit.fitted)
    is_good = fit.side.outward * (parts.values - fit.limit) <= 0
    if fit.lets_bad_parts_through:
        return any_above_half(parts.accepted[~is_good], parts.tried[~is_good], confidence)
    return any_above_half((parts.tried - parts.accepted)[is_good], parts.tried[is_good], confidence)


def _reason(score: Score, fits: Sequence[LimitFit]) -> Message:
    limit = LIMITS_IN_TEXT[score.side]
    figure = msg("%GRR at {limit}", limit=limit)
    shown: object = score.number
    if score.criterion == "bias":
        is_lenient = next(fit.lets_bad_parts_through for fit in fits if fit.side is score.side)
        figure = msg("the bias at {limit}, which rejects good parts", limit=limit)
        if is_lenient:
            figure = msg("the bias at {limit}, which lets bad parts through", limit=limit)
        shown = msg("{share} of the tolerance", share=shown)
    return decided_by(figure, shown, score.criterion, score.limits, score.grade)
