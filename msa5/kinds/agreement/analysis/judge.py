"""The verdict: the worst appraiser on the worst criterion decides, and lack of evidence never passes."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from msa5.kinds.agreement.analysis.accuracy import error_rates
from msa5.kinds.agreement.analysis.evidence import evidence_gaps
from msa5.kinds.agreement.analysis.model import Judgement, Score, Statistics
from msa5.kinds.agreement.analysis.wording import limit_number, score_name, score_value
from msa5.results_table import REASONS
from msa5.settings.rules import CRITERIA
from msa5.stats.counting import BLANK, Flags
from msa5.stats.figures import Undefined
from msa5.stats.proportion import Proportion, exact_interval
from msa5.text.messages import Message, msg
from msa5.verdict import Finding, Verdict


def judge(figures: Statistics) -> Judgement:
    study = figures.study
    stated = _judge(figures, study.good_categories)
    if study.accept or not study.judges_good_and_bad or not study.has_standard:
        return stated
    # Nothing says which category is good, so each is taken in turn.
    candidates = np.unique(study.standard[study.standard != BLANK])
    in_turn = [_judge(figures, np.arange(len(study.categories)) == each) for each in candidates]
    if len({judgement.verdict for judgement in in_turn}) == 1:
        first = in_turn[0]
        if first.deciding and first.deciding.lower_is_better:
            label = study.categories[candidates[0]]
            reason = msg(
                "If {label:q} means good: {reason} Any other good label gives the same verdict.",
                label=label,
                reason=first.reason,
            )
            return replace(first, reason=reason, scores=stated.scores)
        return replace(first, scores=stated.scores)
    gap = Finding(
        "good_label_unknown",
        msg(
            "Nothing says which of {labels:q} means a good part, and the verdict depends on it.",
            labels=list(study.categories),
        ),
        msg("Name the good label in the setting accept or, if no class is the good one, set pass_fail = false."),
    )
    others = tuple(each for each in stated.gaps if each.code != "undefined")
    return Judgement(Verdict.INCOMPLETE, gap.sentence, stated.scores, None, (gap, *others))


def _judge(figures: Statistics, good: Flags) -> Judgement:
    scores = tuple(_scores(figures, good))
    gaps = tuple(evidence_gaps(figures.study, good)) or _undefined(scores)
    worst = max((score for score in scores if score.grade is not Verdict.INCOMPLETE), key=badness, default=None)
    if worst and (worst.grade is Verdict.UNACCEPTABLE or (worst.grade is Verdict.MARGINAL and not gaps)):
        return Judgement(worst.grade, _decided_by(worst), scores, worst, gaps)
    if gaps:
        return Judgement(Verdict.INCOMPLETE, gaps[0].sentence, scores, None, gaps)
    reason = msg("Every appraiser meets every limit of the rule set {rules}.", rules=figures.study.rules.name)
    return Judgement(Verdict.ACCEPTABLE, reason, scores, None, ())


def badness(score: Score) -> tuple[int, int, float]:
    value = 0.0 if isinstance(score.value, Undefined) else score.value
    return score.grade.severity, -list(CRITERIA).index(score.criterion), value if score.lower_is_better else -value


def _scores(figures: Statistics, good: Flags) -> Iterator[Score]:
    study, rules = figures.study, figures.study.rules

    def rate(criterion: str, section: str, appraiser: str, counts: Proportion, trials: int = 1) -> Iterator[Score]:
        """Repeated ratings of a part are not independent, so for the interval its `trials` count as one."""
        if limits := rules.criteria.get(criterion):
            interval = counts.interval
            if trials > 1 and counts.total:
                interval = exact_interval(counts.count / trials, counts.total / trials, study.settings.confidence)
            yield Score(criterion, section, appraiser, counts.percent, limits, counts=counts, interval=interval)

    if rules.cohen_kappa:
        for each in (*figures.cohen_standard, *figures.cohen):
            section = "cohen" if each.versus else "cohen_standard"
            yield Score(
                "cohen_kappa", section, each.appraiser, each.kappa, rules.cohen_kappa, each.versus, interval=each.ci
            )
    if rules.fleiss_kappa:
        for section, table in figures.agreements.items():
            for line in table:
                yield Score("fleiss_kappa", section, line.appraiser, line.fleiss.overall.kappa, rules.fleiss_kappa)
    for line in figures.within:
        yield from rate("within_agreement", "within", line.appraiser, line.matched)
    for index, (accuracy, comparison) in enumerate(zip(figures.accuracy, figures.cohen_standard, strict=True)):
        yield from rate("effectiveness", "each_vs_standard", accuracy.appraiser, accuracy.effectiveness)
        if study.judges_good_and_bad:
            misses, false_alarms = error_rates(np.array(comparison.counts), good, study.settings.confidence)
            trials = len(study.trials[index])
            yield from rate("miss_rate", "each_vs_standard", accuracy.appraiser, misses, trials)
            yield from rate("false_alarm_rate", "each_vs_standard", accuracy.appraiser, false_alarms, trials)


def _undefined(scores: tuple[Score, ...]) -> tuple[Finding, ...]:
    if not scores:
        problem = msg("No criterion of the rule set applies to this study.")
        return (Finding("no_criterion", problem, msg("Use a rule set with a limit for kappa or effectiveness.")),)
    for score in scores:
        if isinstance(score.value, Undefined):
            problem = msg(
                "It is not possible to compute {figure}: {reason}.",
                figure=score_name(score),
                reason=REASONS[score.value],
            )
            return (
                Finding("undefined", problem, msg("Repeat the study with parts of every category, rated in full.")),
            )
    return ()


def _decided_by(score: Score) -> Message:
    acceptable, marginal = (limit_number(score.criterion, limit) for limit in score.limits.bounds)
    bound = msg("at most") if score.lower_is_better else msg("at least")
    needs = msg("acceptable needs {bound} {limit}", bound=bound, limit=acceptable)
    if score.grade is Verdict.UNACCEPTABLE and marginal != acceptable:
        needs = msg("{needs}, marginal {bound} {limit}", needs=needs, bound=bound, limit=marginal)
    return msg(
        "Decided by {figure}, at {value}: {needs}.", figure=score_name(score), value=score_value(score), needs=needs
    )
