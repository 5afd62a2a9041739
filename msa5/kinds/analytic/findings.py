"""What an analytic study shows in particular, and what to do. The most urgent come first."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from msa5.kinds.analytic.evidence import limit_gaps
from msa5.kinds.analytic.fits import LimitFit
from msa5.kinds.analytic.judge import Judgement, Score, scores_of
from msa5.kinds.analytic.study import AnalyticStudy
from msa5.kinds.grading import grade
from msa5.kinds.measures import LIMITS_IN_TEXT, digits_for, figure
from msa5.kinds.provenance import doubts_as_findings
from msa5.stats.analytic import Line
from msa5.stats.figures import Undefined
from msa5.text.messages import Number, msg
from msa5.verdict import Finding, Verdict

_POOR_FIT = 0.8
"""msa5's own threshold for R². It chooses what is pointed out, and never the verdict."""


def find(study: AnalyticStudy, fits: Sequence[LimitFit], judgement: Judgement) -> tuple[Finding, ...]:
    # An incomplete verdict already gives its first gap as the reason.
    gaps = judgement.gaps[1:] if judgement.verdict is Verdict.INCOMPLETE else judgement.gaps
    by_side = {fit.side: fit for fit in fits}
    failed = sorted(judgement.scores, key=lambda score: score.badness, reverse=True)
    judged = [fit for fit in fits if any(score.side is fit.side for score in judgement.scores)]
    return (
        *(_shortfall(study, by_side[score.side], score) for score in failed if score.grade is not Verdict.ACCEPTABLE),
        *_always_accepted(study),
        *gaps,
        *_outside_the_scope(study, fits),
        *doubts_as_findings(study.source),
        *(finding for fit in judged for finding in _doubtful_fit(study, fit)),
    )


def _shortfall(study: AnalyticStudy, fit: LimitFit, score: Score) -> Finding:
    assert isinstance(fit.line, Line)
    notation, limit = study.notation, LIMITS_IN_TEXT[fit.side]
    digits = digits_for(fit.line.repeatability, 3)
    if score.criterion == "percent_grr":
        found = msg(
            "At {limit}, decisions on one part vary over {range} (repeatability).",
            limit=limit,
            range=notation.in_unit(figure(fit.line.repeatability, digits)),
        )
        return Finding("poor_repeatability", found, msg("Find what varies between trials: gauge, fixture or method."))
    sizes = {
        "value": notation.in_unit(figure(fit.line.switch_point, digits)),
        "distance": notation.in_unit(figure(abs(float(fit.bias)), digits)),
    }
    if fit.lets_bad_parts_through:
        found = msg("The gauge switches at {value}, which is {distance} outside {limit}.", limit=limit, **sizes)
        return Finding("lenient_bias", found, msg("Set or replace the gauge, and repeat the study."))
    found = msg("The gauge switches at {value}, which is {distance} inside {limit}.", limit=limit, **sizes)
    return Finding("strict_bias", found, msg("Set the gauge, or record the offset as an intended guard band."))


def _always_accepted(study: AnalyticStudy) -> Iterator[Finding]:
    """This needs no fit, so it is reported even where the parts do not suffice for one."""
    passed = ~study.specification.holds(study.reference_values) & study.acceptances.always
    if passed.any():
        parts = [study.parts[part] for part in np.flatnonzero(passed)]
        found = msg("Bad {parts:part|parts} {parts} {parts:was|were} accepted in every trial.", parts=parts)
        yield Finding("missed_bad_parts", found, msg("Confirm the reference values, and check the gauge's setting."))


def _outside_the_scope(study: AnalyticStudy, fits: Sequence[LimitFit]) -> Iterator[Finding]:
    """Confining a study to one limit must not hide that the gauge fails at the other."""
    for fit in fits:
        if study.specification.studied in (None, fit.side):
            continue
        limit = LIMITS_IN_TEXT[fit.side]
        if any(limit_gaps(study, fit)):
            yield from _mostly_wrong(study, fit)
        elif any(score.grade is not Verdict.ACCEPTABLE for score in scores_of(study, fit)):
            found = msg("The verdict leaves out {limit}, where the gauge is not acceptable.", limit=limit)
            yield Finding("other_limit_fails", found, msg("Do not use the gauge for that limit."))


def _mostly_wrong(study: AnalyticStudy, fit: LimitFit) -> Iterator[Finding]:
    """The parts that speak against the gauge at a limit which has too few for a fit."""
    is_good = study.specification.holds(study.reference_values)
    wrong = np.where(is_good, study.tried - study.accepted, study.accepted)
    # Bad parts that were always accepted have a finding of their own.
    named = fit.members & (2 * wrong > study.tried) & ~study.acceptances.always
    if named.any():
        found = msg(
            "The verdict leaves out {limit}, where most decisions on {parts:part|parts} {parts} were wrong.",
            limit=LIMITS_IN_TEXT[fit.side],
            parts=[study.parts[part] for part in np.flatnonzero(named)],
        )
        yield Finding("other_limit_errs", found, msg("Confirm the reference values, and check the gauge's setting."))


def _doubtful_fit(study: AnalyticStudy, fit: LimitFit) -> Iterator[Finding]:
    assert isinstance(fit.line, Line)
    limit = LIMITS_IN_TEXT[fit.side]
    if fit.line.r_squared < _POOR_FIT:
        found = msg(
            "At {limit}, the parts lie far from the fitted line (R² = {value}).",
            limit=limit,
            value=Number.beside(fit.line.r_squared, 2, _POOR_FIT),
        )
        yield Finding("poor_fit", found, msg("Confirm the reference values, and space the parts evenly."))
    value, interval = fit.probit_figures()["percent_grr"]
    if isinstance(value, Undefined):
        return
    limits = study.rules.grr_limits
    is_outside = not float(interval.low) <= float(fit.percent_grr) <= float(interval.high)
    if is_outside and grade("percent_grr", limits, value) is not grade("percent_grr", limits, fit.percent_grr):
        found = msg(
            "At {limit}, the probit fit to all parts gives another %GRR: {value}.",
            limit=limit,
            value=Number.beside(value, 1, *limits.bounds, percent=True),
        )
        yield Finding("fits_differ", found, msg("Add parts at both ends of the zone of mixed results."))
