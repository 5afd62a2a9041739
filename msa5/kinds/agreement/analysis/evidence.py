"""Whether a study is large and complete enough to pass at all."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from msa5.kinds.agreement.study import Study
from msa5.kinds.grading import limit_number
from msa5.settings.rules import MISS_RATE_ALARM
from msa5.stats.counting import BLANK, Flags
from msa5.text.messages import Number, msg
from msa5.verdict import Finding


def evidence_gaps(study: Study, good: Flags) -> Iterator[Finding]:
    """`good` marks the categories that mean a good part, if any is known to."""
    yield from _standard(study)
    yield from _design(study)
    if study.has_standard:
        yield from _few_parts(study, good)
    yield from _blanks(study)
    if good.any():
        yield from _unrated_bad_parts(study, good)


def _standard(study: Study) -> Iterator[Finding]:
    remedy = msg("Have an expert or a finer gauge decide each part.")
    if not study.has_standard:
        problem = msg("The study has no standard, so appraisers who agree may all be wrong.")
        yield Finding("no_standard", problem, remedy, msg("Enter the decisions in a column headed Standard."))
    elif study.settings.standard_is_vote:
        problem = msg("The standard is the appraisers' own majority, so it cannot show an error that they share.")
        yield Finding("standard_is_vote", problem, remedy)
    elif parts := study.part_names((study.standard == BLANK) & (study.ratings_per_part > 0)):
        problem = msg("There is no standard for {parts:part|parts} {parts}, so errors there do not show.", parts=parts)
        yield Finding("missing_standard", problem, remedy)


def _design(study: Study) -> Iterator[Finding]:
    needed, names = study.rules.evidence, study.appraisers
    if once := [name for name, trials in zip(names, study.trials, strict=True) if len(trials) < 2]:
        yield Finding(
            "one_trial",
            msg("{appraisers} rated each part only once, so repeatability is unknown.", appraisers=once),
            msg("Run at least one more trial."),
        )
    elif short := [name for name, trials in zip(names, study.trials, strict=True) if len(trials) < needed.trials]:
        problem = msg(
            "The rule set {rules} asks for {least} trials, and {appraisers} did fewer.",
            rules=study.rules.name,
            least=needed.trials,
            appraisers=short,
        )
        yield Finding("few_trials", problem, msg("Run the missing trials."))
    # A study that qualifies people has as many of them as need it.
    if len(names) < needed.appraisers and study.settings.purpose != "appraiser":
        problem = msg(
            "The rule set {rules} asks for {least} appraisers, and the study has {count}.",
            rules=study.rules.name,
            least=needed.appraisers,
            count=len(names),
        )
        yield Finding("few_appraisers", problem, msg("Have more appraisers rate the same parts."))


def _few_parts(study: Study, good: Flags) -> Iterator[Finding]:
    needed = study.rules.evidence
    rated = (study.ratings != BLANK).any(axis=1) & (study.standard != BLANK)
    kinds = [("few_parts", study.standard != BLANK, needed.parts, msg("parts with a standard"))]
    if good.any():
        is_good = np.append(good, False)[study.standard]
        kinds += [("few_bad_parts", ~is_good, needed.bad_parts, msg("bad parts"))]
        kinds += [("few_good_parts", is_good, needed.good_parts, msg("good parts"))]
    for code, parts, least, kind in kinds:
        counts = (rated & parts).sum(axis=1)
        if counts.min() < least:
            who = [name for name, count in zip(study.appraisers, counts, strict=True) if count == counts.min()]
            problem = msg(
                "{appraisers} rated too few {kind}: {count}, where {least} are needed.",
                appraisers=who,
                kind=kind,
                count=int(counts.min()),
                least=least,
            )
            yield Finding(code, problem, msg("Have more such parts rated."))


def _blanks(study: Study) -> Iterator[Finding]:
    most, names = study.rules.evidence.missing_percent, study.appraisers
    blanks = [100 * int((columns == BLANK).sum()) / columns.size for columns in map(study.columns, range(len(names)))]
    if max(blanks) > most:
        problem = msg(
            "{appraiser} left {share} of the ratings blank or absent; at most {limit} may be.",
            appraiser=names[blanks.index(max(blanks))],
            share=Number.beside(max(blanks), 1, most, percent=True),
            limit=limit_number("missing_percent", most),
        )
        yield Finding("too_many_blanks", problem, msg("Complete the missing ratings."))


def _unrated_bad_parts(study: Study, good: Flags) -> Iterator[Finding]:
    """A blank on a bad part may be a miss that nobody wrote down."""
    is_bad = np.append(~good, False)[study.standard]
    never = (study.ratings == BLANK).all(axis=1) & is_bad
    if never.any():
        parts = study.part_names(never.any(axis=0))
        who = [name for name, skipped in zip(study.appraisers, never, strict=True) if skipped.any()]
        problem = msg("Bad {parts:part|parts} {parts} went unrated by {appraisers}.", parts=parts, appraisers=who)
        yield Finding("bad_part_unrated", problem, msg("Complete the missing ratings."))
        return
    worst_allowed = study.rules.miss_rate.bounds[1] if study.rules.miss_rate else MISS_RATE_ALARM
    for index, name in enumerate(study.appraisers):
        columns = study.columns(index)
        blank = (columns == BLANK) & is_bad
        if not blank.any():
            continue
        missed = np.append(good, False)[columns] & is_bad
        rate = 100 * int(blank.sum() + missed.sum()) / (len(columns) * int(is_bad.sum()))
        if rate > worst_allowed:
            problem = msg(
                "{appraiser} left ratings of bad {parts:part|parts} {parts} blank. "
                "If they were misses, the miss rate would be {rate}.",
                appraiser=name,
                parts=study.part_names(blank.any(axis=0)),
                rate=Number.beside(rate, 1, worst_allowed, percent=True),
            )
            yield Finding("blanks_on_bad_parts", problem, msg("Complete the missing ratings."))
