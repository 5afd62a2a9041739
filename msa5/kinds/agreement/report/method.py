"""The last section: how the file was read, the methods, the limits, and what makes the report traceable."""

from __future__ import annotations

from collections.abc import Iterator

from msa5.document.model import LONGEST_NAME, Section, Table, shortened
from msa5.kinds.agreement.analysis.result import Result
from msa5.kinds.grading import OWN_SOURCE, limit_number, limit_text, name_of, source_of
from msa5.kinds.header import long_notes
from msa5.kinds.provenance import reading_table, traceability
from msa5.settings.rules import CRITERIA, ERROR_RATES, Evidence
from msa5.text.messages import Message, msg

_METHODS = (
    (
        msg("Cohen's kappa"),
        msg(
            "Pooled over trials, as in AIAG's cross-tab method. Errors after Cohen (1960) and Fleiss, Cohen and "
            "Everitt (1969); bands after Landis and Koch (1977)."
        ),
    ),
    (
        msg("Intervals by part"),
        msg(
            "The trials of one part count as one observation. For kappa, a Bayesian bootstrap over parts; for the "
            "rates, Clopper-Pearson."
        ),
    ),
    (msg("Fleiss' kappa"), msg("Fleiss (1971), with the variance at kappa = 0. Every trial acts as a rater.")),
    (msg("Percentages"), msg("Exact binomial intervals (Clopper-Pearson); one-sided at 0 and 100 %.")),
    (
        msg("Rates"),
        msg(
            "Miss rate: accepts of bad parts over ratings of bad parts. False alarm rate: "
            "rejects of good parts over ratings of good parts."
        ),
    ),
    (
        msg("Verdict"),
        msg("The worst appraiser on the worst criterion decides, on unrounded values. A value on a limit meets it."),
    ),
)


def limits_table(result: Result) -> Table:
    """Each requirement stands under its own source, so that none of ours is credited to a standard."""
    rules, usual = result.study.rules, Evidence.model_validate({})
    theirs: list[object] = [
        msg("{label} {value}", label=CRITERIA[key], value=limit_text(key, each)) for key, each in rules.criteria.items()
    ]
    if not result.study.judges_good_and_bad and any(key in rules.criteria for key in ERROR_RATES):
        theirs.append(msg("the rates do not apply, since no category means a good part"))
    ours: list[object] = []
    for key, text in _requirements(result):
        is_usual = all(getattr(rules.evidence, each) == getattr(usual, each) for each in key.split())
        (ours if is_usual else theirs).append(text)
    rows = [
        (msg("Rule set {rules}", rules=name_of(rules)), _listed(theirs)),
        (msg("Source"), source_of(rules)),
        (OWN_SOURCE, _listed(ours)),
    ]
    return Table(
        msg("Limits (acceptable / marginal) and evidence needed"), [], rows, text_columns=(0, 1), style="facts"
    )


def _listed(items: list[object]) -> Message:
    joined = items[0]
    for item in items[1:]:
        joined = msg("{first}; {second}", first=joined, second=item)
    return msg("{clauses}.", clauses=joined)


def _requirements(result: Result) -> Iterator[tuple[str, Message]]:
    """What this study must hold, each with the fields of `Evidence` that say so."""
    study, needed = result.study, result.study.rules.evidence

    def percent(key: str) -> object:
        return limit_number(key, getattr(needed, key))

    if needed.appraisers > 1:
        yield "appraisers", msg("{count} appraisers", count=needed.appraisers)
    yield "trials", msg("{count} trials", count=needed.trials)
    yield "parts", msg("{count} parts", count=needed.parts)
    if study.judges_good_and_bad:
        yield (
            "good_parts bad_parts",
            msg("{good} good and {bad} bad ones", good=needed.good_parts, bad=needed.bad_parts),
        )
    yield "", msg("a standard for each part")
    yield (
        "missing_percent",
        msg("at most {share} blanks, and none that could hide a failure", share=percent("missing_percent")),
    )
    if result.class_misses:
        yield "class_miss_percent", msg("no defect class missed in over {share}", share=percent("class_miss_percent"))
    if needed.near_share or needed.beyond_share:
        text = msg(
            "with reference values, {near} of the parts near each limit and {beyond} beyond it",
            near=percent("near_share"),
            beyond=percent("beyond_share"),
        )
        yield "near_share beyond_share", text
    if study.has_values and study.judges_good_and_bad:
        text = msg(
            "{parts} parts and {ratings} ratings on each side of each limit, within {share} of the tolerance",
            parts=needed.near_parts,
            ratings=needed.near_ratings,
            share=percent("near_percent"),
        )
        yield "near_parts near_ratings near_percent", text
        yield (
            "grey_zone_percent",
            msg("a grey zone of at most {share}, or else marginal", share=percent("grey_zone_percent")),
        )
    if study.rules.percent_grr:
        yield "ratings_per_part", msg("{count} ratings of each part near a limit", count=needed.ratings_per_part)
        yield "", msg("%GRR from the wider zone, extended to include its limit")


def section(result: Result) -> Section:
    study = result.study
    blocks = [reading_table(study.source)]
    if short := shortened(study.appraisers, LONGEST_NAME):
        rows = [[tag, full] for full, tag in short.items()]
        blocks.append(Table(msg("Appraisers' names in full"), [], rows, text_columns=(0, 1), style="facts"))
    note = msg(
        "Bosch and Q-DAS call this study procedure 7. The report is not certified by, or connected with, AIAG or "
        "Minitab."
    )
    methods = Table(msg("Methods"), [], _METHODS, [note], text_columns=(0, 1), style="facts")
    blocks += [*long_notes(study.settings), methods, limits_table(result)]
    return Section(msg("Method and traceability"), [*blocks, traceability(study.source, result.cross_check)])
