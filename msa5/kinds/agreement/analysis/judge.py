"""The verdict: the worst appraiser on the worst criterion decides, and lack of evidence never passes."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from msa5.kinds.agreement.analysis.accuracy import error_rates
from msa5.kinds.agreement.analysis.defect_classes import misses_by_class
from msa5.kinds.agreement.analysis.evidence import evidence_gaps
from msa5.kinds.agreement.analysis.figures import statistics
from msa5.kinds.agreement.analysis.limit_evidence import hidden_spread, limit_gaps
from msa5.kinds.agreement.analysis.model import Judgement, Score, Statistics
from msa5.kinds.agreement.analysis.wording import score_name, score_value
from msa5.kinds.agreement.study import Study
from msa5.kinds.grading import at_best_marginal_above, decided_by, name_of
from msa5.results_table import REASONS
from msa5.settings.rules import CRITERIA, Limits
from msa5.stats.counting import BLANK, Flags
from msa5.stats.figures import Undefined
from msa5.stats.proportion import Proportion, interval_by_part
from msa5.text.messages import msg
from msa5.verdict import VERDICTS, Finding, Verdict


def judge(figures: Statistics) -> Judgement:
    study = figures.study
    stated = _judge(figures, study.good_categories)
    if stated.verdict is Verdict.ACCEPTABLE and not study.rules.percent_grr and (gap := hidden_spread(study)):
        return Judgement(Verdict.INCOMPLETE, gap.sentence, stated.scores, None, (gap,))
    if study.conflicts_with_limits.any() and stated.verdict.severity < Verdict.INCOMPLETE.severity:
        return _unless_values_judge_worse(study, stated)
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
        msg("State which label means a good part."),
        msg("Name the good label in the setting accept or, if no class is the good one, set pass_fail = false."),
    )
    others = tuple(each for each in stated.gaps if each.code != "undefined")
    return Judgement(Verdict.INCOMPLETE, gap.sentence, stated.scores, None, (gap, *others))


def _unless_values_judge_worse(study: Study, stated: Judgement) -> Judgement:
    """A stated standard is kept, but it must not be all that lets a study pass."""
    by_values = _by_reference_values(study)
    verdict = _judge(statistics(by_values), by_values.good_categories).verdict
    if verdict.severity <= stated.verdict.severity:
        return stated
    parts = study.part_names(study.conflicts_with_limits)
    problem = msg(
        "The standard of {parts:part|parts} {parts} contradicts reference value and limits. "
        "By the values, the verdict would be: {verdict}.",
        parts=parts,
        verdict=VERDICTS[verdict],
    )
    gap = Finding(
        "standard_conflicts_with_limits", problem, msg("Check the standard, the reference value and the limits.")
    )
    return Judgement(Verdict.INCOMPLETE, gap.sentence, stated.scores, None, (gap,))


def _by_reference_values(study: Study) -> Study:
    """The study with the standard that the values give. A value names no defect, so only good and bad remain."""
    good_or_bad = np.append(np.where(study.good_categories, 0, 1), BLANK).astype(np.int8)
    standard = good_or_bad[study.standard]
    standard[study.conflicts_with_limits] ^= 1
    return replace(
        study,
        categories=("good", "bad"),
        accept=("good",),
        ratings=good_or_bad[study.ratings],
        standard=standard,
        settings=study.settings.model_copy(update={"ordinal": False, "order": ()}),
    )


def _judge(figures: Statistics, good: Flags) -> Judgement:
    scores = (*_scores(figures, good), *_class_scores(figures, good), *_zone_scores(figures))
    gaps = (*evidence_gaps(figures.study, good), *limit_gaps(figures)) or _undefined(scores, figures.study)
    worst = max((score for score in scores if score.grade is not Verdict.INCOMPLETE), key=badness, default=None)
    if worst and (worst.grade is Verdict.UNACCEPTABLE or (worst.grade is Verdict.MARGINAL and not gaps)):
        reason = decided_by(score_name(worst), score_value(worst), worst.criterion, worst.limits, worst.grade)
        return Judgement(worst.grade, reason, scores, worst, gaps)
    if gaps:
        return Judgement(Verdict.INCOMPLETE, gaps[0].sentence, scores, None, gaps)
    reason = msg("Every limit of the rule set {rules} is met.", rules=name_of(figures.study.rules))
    return Judgement(Verdict.ACCEPTABLE, reason, scores, None, ())


def badness(score: Score) -> tuple[int, int, float]:
    value = 0.0 if isinstance(score.value, Undefined) else score.value
    return score.grade.severity, -list(CRITERIA).index(score.criterion), value if score.lower_is_better else -value


def _scores(figures: Statistics, good: Flags) -> Iterator[Score]:
    study, rules = figures.study, figures.study.rules

    def rate(criterion: str, section: str, appraiser: str, counts: Proportion, trials: int = 1) -> Iterator[Score]:
        if limits := rules.criteria.get(criterion):
            interval = interval_by_part(counts, trials, study.settings.confidence)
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


def _class_scores(figures: Statistics, good: Flags) -> Iterator[Score]:
    """A defect that is mostly missed fails a study where the miss rate is a criterion, and holds it back elsewhere."""
    study = figures.study
    most = study.rules.evidence.class_miss_percent
    limits = Limits(acceptable=most) if study.rules.miss_rate else at_best_marginal_above(most)
    for each in figures.class_misses if study.accept else misses_by_class(study, good):
        if each.misses.total:
            rate = each.misses
            yield Score(
                "class_miss_rate",
                "defect_class",
                each.appraiser,
                rate.percent,
                limits,
                counts=rate,
                category=each.defect,
            )


def _zone_scores(figures: Statistics) -> Iterator[Score]:
    study, grey = figures.study, figures.grey_zone
    if grey is None:
        return
    # A zone that no wrong decision has widened shows only how far apart the parts lie.
    wrong = [zone.width for zone in grey.judged.values() if zone.has_wrong_decisions]
    if limits := study.rules.percent_grr:
        score = Score("percent_grr", "grey_zone", "", grey.percent_grr_judged, limits)
        by_wrong_decisions = score.grade_of(study.specification.percent_grr(max(wrong, default=0.0)))
        # Parts that are too easy make a study incomplete. They do not make its gauge unacceptable.
        if score.grade is not Verdict.UNACCEPTABLE or by_wrong_decisions is score.grade or not any(limit_gaps(figures)):
            yield score
    most = study.rules.evidence.grey_zone_percent
    if wrong and float(study.specification.percent_of_tolerance(max(wrong))) > most:
        yield Score("grey_zone", "grey_zone", "", grey.percent_of_tolerance, at_best_marginal_above(most))


def _undefined(scores: tuple[Score, ...], study: Study) -> tuple[Finding, ...]:
    if study.rules.percent_grr and study.has_values and not study.accept:
        problem = msg("Nothing says which label means a good part.")
        hint = msg("Name the good label in the setting accept.")
        return (Finding("undefined", problem, msg("State which label means a good part."), hint),)
    if not any(score.criterion in study.rules.criteria for score in scores):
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
