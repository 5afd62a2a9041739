"""Findings: what this study shows in particular, and what to do. The most urgent come first.

Nothing tells a person from a machine for sure, so each action must fit both. Customers read them too.
"""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from msa5.kinds.agreement.analysis.model import Judgement, Statistics
from msa5.kinds.agreement.analysis.wording import pair_name
from msa5.kinds.agreement.study import Study
from msa5.kinds.measures import LIMITS_IN_TEXT
from msa5.kinds.provenance import doubts_as_findings
from msa5.settings.rules import ACCEPTABLE_MISS_RATE, GRR_LIMITS, MISS_RATE_ALARM
from msa5.stats.counting import BLANK, Flags
from msa5.stats.proportion import proportion
from msa5.text.messages import Message, Number, msg
from msa5.verdict import Finding, Verdict

# These thresholds are msa5's own, unless a source is named. They choose what is pointed out, and never the verdict.
_NAMED_APPRAISERS = 3
"""A sentence that names more is no longer read."""
_GOOD_KAPPA = 0.75
"""AIAG's rule of thumb, for rule sets without a limit for kappa."""
_HIGH_AGREEMENT, _LOPSIDED_SHARE = 0.9, 0.85
"""A low kappa is put down to the part mix if so many ratings agree, and one category has such a share of them."""
_STEADY_PERCENT = 90
"""An appraiser who repeats their rating on fewer parts is inconsistent. It is AIAG's limit for effectiveness."""


def find(figures: Statistics, judgement: Judgement) -> tuple[Finding, ...]:
    study = figures.study
    # An incomplete verdict already gives its first gap as the reason.
    gaps = judgement.gaps[1:] if judgement.verdict is Verdict.INCOMPLETE else judgement.gaps
    return (
        *_missed_classes(judgement),
        *_misses(figures),
        *gaps,
        *_grey_zone(figures, judgement),
        *_doubtful_standard(study, judgement),
        *doubts_as_findings(study.source),
        *_paradox(figures),
        *_false_alarms(figures),
        *_confusion(figures),
        *_inconsistency(figures),
        *_unknown_direction(study, judgement),
        *_asymmetry(figures),
        *_no_miss(figures),
        *_blanks(study),
    )


def _percent(value: float, digits: int = 0) -> Number:
    return Number(value, digits, percent=True)


def _worst_appraisers(study: Study, errors: Flags) -> tuple[list[tuple[int, list[str]]], list[str]]:
    """The appraisers with most errors and the parts concerned, and the names of the others who made any."""
    counts = errors.sum(axis=(1, 2))
    order = [int(each) for each in np.argsort(-counts, kind="stable") if counts[each]]
    named = [(each, study.part_names(errors[each].any(axis=0))) for each in order[:_NAMED_APPRAISERS]]
    return named, [study.appraisers[each] for each in order[_NAMED_APPRAISERS:]]


def _sentence(clauses: list[Message], others: list[str]) -> Message:
    if others:
        clauses = [*clauses, msg("so did {count} more {count:appraiser|appraisers}", count=len(others))]
    joined = clauses[0]
    for clause in clauses[1:]:
        joined = msg("{first}; {second}", first=joined, second=clause)
    return msg("{clauses}.", clauses=joined)


def _missed_classes(judgement: Judgement) -> Iterator[Finding]:
    missed: dict[str, list[str]] = {}
    for score in judgement.scores:
        if score.criterion == "class_miss_rate" and score.grade is not Verdict.ACCEPTABLE:
            missed.setdefault(score.category, []).append(score.appraiser)
    for defect, names in missed.items():
        found = msg("{appraisers} mostly accepted parts with the defect {defect:q}.", appraisers=names, defect=defect)
        yield Finding("missed_defect_class", found, msg("Change the inspection, so that this defect shows."))


def _misses(figures: Statistics) -> Iterator[Finding]:
    study = figures.study
    if not (study.accept and study.has_standard):
        return
    named, others = _worst_appraisers(study, study.is_good(study.ratings) & study.is_bad(study.standard))
    if not named:
        return
    clauses = [
        msg("{appraiser} accepted bad {parts:part|parts} {parts}", appraiser=study.appraisers[each], parts=parts)
        for each, parts in named
    ]
    found = _sentence(clauses, others)
    rate, name = max(
        (float(each.misses.percent), each.appraiser) for each in figures.accuracy if each.misses and each.misses.total
    )
    if study.rules.miss_rate is None and rate > MISS_RATE_ALARM:
        found = msg(
            "The miss rate of {appraiser} is {rate}, which this rule set does not judge. {found}",
            appraiser=name,
            rate=Number.beside(rate, 1, MISS_RATE_ALARM, percent=True),
            found=found,
        )
    yield Finding(
        "missed_bad_parts",
        found,
        msg("Check where the gauge switches, and set it inside the limits.")
        if study.has_values
        else msg("Find what let a bad part pass, and correct the inspection."),
    )


def _false_alarms(figures: Statistics) -> Iterator[Finding]:
    study = figures.study
    if study.accept and study.has_standard:
        named, others = _worst_appraisers(study, study.is_bad(study.ratings) & study.is_good(study.standard))
        clauses = [
            msg("{appraiser} rejected good {parts:part|parts} {parts}", appraiser=study.appraisers[each], parts=parts)
            for each, parts in named
        ]
        if clauses:
            yield Finding(
                "false_alarms",
                _sentence(clauses, others),
                msg("Check where the gauge switches, unless the offset is an intended guard band.")
                if study.has_values
                else msg("Define the boundary with limit samples, so that good parts are not scrapped."),
            )


def _doubtful_standard(study: Study, judgement: Judgement) -> Iterator[Finding]:
    rated, wrong = (study.ratings != BLANK).sum(axis=1), study.is_wrong(study.ratings).sum(axis=1)
    mostly_wrong, took_part = wrong * 2 > rated, rated > 0
    contradicted = (mostly_wrong | ~took_part).all(axis=0) & (took_part.sum(axis=0) > 1)
    if parts := study.part_names(contradicted):
        found = msg("Every appraiser contradicts the standard on {parts:part|parts} {parts}.", parts=parts)
        yield Finding(
            "standard_contradicted",
            found,
            msg("Check the standard. If it is right, the gauge or the instruction is at fault."),
        )
    is_gap = any(gap.code == "standard_conflicts_with_limits" for gap in judgement.gaps)
    if not is_gap and (parts := study.part_names(study.conflicts_with_limits)):
        found = msg(
            "The standard of {parts:part|parts} {parts} conflicts with reference value and limits, and was kept.",
            parts=parts,
        )
        yield Finding(
            "standard_conflicts_with_limits", found, msg("Check the standard, the reference value and the limits.")
        )


def _paradox(figures: Statistics) -> Iterator[Finding]:
    study = figures.study
    limit = study.rules.kappa_limits
    for each in sorted(figures.comparisons, key=lambda each: np.nan_to_num(float(each.kappa), nan=1)):
        is_low = float(each.kappa) < (limit.acceptable if limit else _GOOD_KAPPA)
        if is_low and float(each.p_observed) >= _HIGH_AGREEMENT:
            totals = np.array(each.column_totals) + (each.row_totals if each.versus else 0)
            if totals.max() >= _LOPSIDED_SHARE * totals.sum():
                found = msg(
                    "Kappa is low ({pair}: {kappa}) although {observed} of the ratings agree, because {share} are "
                    "{label:q}. "
                    "Gwet's AC1 is {ac1}.",
                    pair=pair_name(each),
                    kappa=Number(float(each.kappa), 2),
                    observed=_percent(100 * float(each.p_observed)),
                    share=_percent(float(100 * totals.max() / totals.sum())),
                    label=study.categories[totals.argmax()],
                    ac1=Number(float(each.relatives.gwet_ac1), 2),
                )
                yield Finding(
                    "kappa_paradox",
                    found,
                    msg("Repeat the study with a balanced mix of parts. This excuses no missed bad part."),
                )
                return


def _confusion(figures: Statistics) -> Iterator[Finding]:
    """The most frequent error that is neither a miss nor a false alarm."""
    study = figures.study
    if not figures.cohen_standard:
        return
    table = np.sum([each.counts for each in figures.cohen_standard], axis=0)
    good = study.good_categories
    table[np.eye(len(good), dtype=bool) | (good[:, None] != good)] = 0
    if table.any():
        rated, true = np.unravel_index(table.argmax(), table.shape)
        found = msg(
            "The most frequent mix-up is {true:q} rated as {rated:q}: "
            "{count} {count:time|times}, on {parts:part|parts} {parts}.",
            true=study.categories[true],
            rated=study.categories[rated],
            count=int(table.max()),
            parts=study.part_names((study.all_columns == rated).any(axis=0) & (study.standard == true)),
        )
        yield Finding("confused_categories", found, msg("Sharpen the definition of the two, with a sample of each."))


def _inconsistency(figures: Statistics) -> Iterator[Finding]:
    weak = [line for line in figures.within if float(line.matched.percent) < _STEADY_PERCENT]
    if weak:
        line = min(weak, key=lambda each: float(each.matched.percent))
        found = msg(
            "{appraiser} changed the rating between trials on {count} of {total} parts.",
            appraiser=line.appraiser,
            count=line.matched.total - line.matched.count,
            total=line.matched.total,
        )
        yield Finding("inconsistent", found, msg("Find what varies between trials: gauge, fixture or method."))


def _unknown_direction(study: Study, judgement: Judgement) -> Iterator[Finding]:
    if (
        study.judges_good_and_bad
        and study.has_standard
        and not study.accept
        and all(gap.code != "good_label_unknown" for gap in judgement.gaps)
    ):
        found = msg("Nothing says which label means a good part, so misses and false alarms cannot be told apart.")
        yield Finding(
            "good_label_unknown",
            found,
            msg("State which label means a good part."),
            msg("Name the good label in the setting accept."),
        )


def _grey_zone(figures: Statistics, judgement: Judgement) -> Iterator[Finding]:
    study, grey = figures.study, figures.grey_zone
    wrong = study.is_wrong(study.all_columns).any(axis=0)
    if grey is None or grey.widest is None or not wrong.any():
        return
    widest, percent = grey.judged[grey.widest], float(grey.percent_grr_judged)
    acceptable, marginal = GRR_LIMITS
    is_short = any(score.section == "grey_zone" and score.grade is not Verdict.ACCEPTABLE for score in judgement.scores)
    if (percent > marginal or is_short) and widest.has_wrong_decisions:
        found = msg(
            "At {limit}, decisions are unreliable from {values}.",
            limit=LIMITS_IN_TEXT[grey.widest],
            values=study.notation.between(widest.low, widest.high),
        )
        yield Finding("wide_grey_zone", found, msg("Check the gauge's wear and setting, and how it is applied."))
        return
    inside = np.any([zone.holds(study.reference_values) for zone in grey.judged.values() if zone.is_closed], axis=0)
    if percent <= marginal and not (wrong & ~inside).any() and not study.rules.percent_grr:
        grr = Number.beside(percent, 1, *GRR_LIMITS, percent=True)
        found = (
            msg("Every wrong rating lies inside a grey zone of %GRR = {grr}, where even a fine gauge errs.", grr=grr)
            if percent <= acceptable
            else msg("Every wrong rating lies inside a grey zone of %GRR = {grr}, which is a marginal width.", grr=grr)
        )
        action = msg("The rule set signal_detection judges such a study by the width of this zone.")
        yield Finding("errors_only_in_grey_zone", found, action)


def _asymmetry(figures: Statistics) -> Iterator[Finding]:
    alpha = 1 - figures.study.settings.confidence
    if significant := [test for test in figures.symmetry if float(test.p) < alpha]:
        test = min(significant, key=lambda each: float(each.p))
        found = msg(
            "{appraiser} and {versus} differ systematically (Bowker's test, p = {p}).",
            appraiser=test.appraiser,
            versus=test.versus,
            p=Number.beside(float(test.p), 3, 0, alpha),
        )
        yield Finding("asymmetry", found, msg("Compare how the two decide the disputed parts."))


def _no_miss(figures: Statistics) -> Iterator[Finding]:
    study, overall = figures.study, figures.overall_accuracy
    if overall and overall.misses and overall.misses.total and not overall.misses.count:
        bad = int((study.is_bad(study.standard) & (study.all_columns != BLANK).any(axis=0)).sum())
        bound = float(proportion(0, bad, study.settings.confidence).interval.high)
        found = msg(
            "No miss in {count} bad {count:part|parts} still allows a miss rate of {rate}.",
            count=bad,
            rate=_percent(bound, digits=1 if bound < 10 else 0),
        )
        if bound > ACCEPTABLE_MISS_RATE:
            yield Finding(
                "no_miss_is_weak_evidence", found, msg("For a critical characteristic, add bad parts near the limit.")
            )


def _blanks(study: Study) -> Iterator[Finding]:
    if study.missing:
        parts = study.part_names((study.all_columns == BLANK).any(axis=0))
        found = msg(
            "{count} {count:rating is|ratings are} missing, on {parts:part|parts} {parts}.",
            count=study.missing,
            parts=parts,
        )
        yield Finding("missing_ratings", found, msg("Complete the missing ratings."))
