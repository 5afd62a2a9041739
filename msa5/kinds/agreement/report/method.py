"""The last section: how the file was read, the methods, the limits, and what makes the report traceable."""

from __future__ import annotations

from msa5.document.model import LONGEST_NAME, Section, Table, shortened
from msa5.kinds.agreement.analysis.result import Result
from msa5.kinds.agreement.analysis.wording import limit_number
from msa5.kinds.agreement.report.page_one import limit_text, notes_on_page_one
from msa5.kinds.agreement.study import Study
from msa5.kinds.provenance import reading_table, traceability
from msa5.settings.rules import CRITERIA
from msa5.text.messages import msg

_SOURCES = {
    str(source): source
    for source in (
        msg("AIAG Measurement Systems Analysis, 4th edition, chapter III-C"),
        msg("Bosch Booklet 10, procedure 7"),
    )
}
_METHODS = (
    (
        msg("Cohen's kappa"),
        msg(
            "Pooled over trials, as in AIAG's cross-tab method. Errors after Cohen (1960) and Fleiss, Cohen and "
            "Everitt (1969); bands after Landis and Koch (1977)."
        ),
    ),
    (msg("Kappa interval"), msg("Bayesian bootstrap over parts with two pseudo-parts, in closed form.")),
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


def limits_table(study: Study) -> Table:
    rules, evidence = study.rules, study.rules.evidence
    limits: list[list[object]] = [[CRITERIA[key], limit_text(key, each)] for key, each in rules.criteria.items()]
    needed = msg(
        "Per appraiser: two trials, {parts} parts with a standard, {good} good and {bad} bad ones, at most {blanks} "
        "blanks.",
        parts=evidence.parts,
        good=evidence.good_parts,
        bad=evidence.bad_parts,
        blanks=limit_number("missing_percent", evidence.missing_percent),
    )
    rows: list[list[object]] = [
        [msg("Source"), _SOURCES.get(rules.source, rules.source) or rules.name],
        *limits,
        [msg("Evidence needed"), needed],
    ]
    return Table(
        msg("Limits of the rule set {rules} (acceptable / marginal)", rules=rules.name),
        [],
        rows,
        text_columns=(0, 1),
        style="facts",
    )


def section(result: Result) -> Section:
    study = result.study
    blocks = [reading_table(study.source)]
    if short := shortened(study.appraisers, LONGEST_NAME):
        blocks.append(
            Table(
                msg("Appraisers' names in full"),
                [],
                [[tag, full] for full, tag in short.items()],
                text_columns=(0, 1),
                style="facts",
            )
        )
    if study.settings.notes and not notes_on_page_one(study):
        blocks.append(Table(msg("Notes"), [], [[study.settings.notes]], style="plain"))
    note = msg(
        "Bosch and Q-DAS call this study procedure 7. The report is not certified by, or connected with, AIAG or "
        "Minitab."
    )
    methods = Table(msg("Methods"), [], _METHODS, [note], text_columns=(0, 1), style="facts")
    return Section(
        msg("Method and traceability"),
        [*blocks, methods, limits_table(study), traceability(study.source, result.cross_check)],
    )
