"""Page one: the design in the header block, the scorecard and the findings."""

from __future__ import annotations

from collections import defaultdict

import numpy as np

from msa5.document.model import NOT_APPLICABLE, SHAPED, Cell, Place, Table, clipped, name
from msa5.kinds.agreement.analysis.judge import badness
from msa5.kinds.agreement.analysis.model import Score
from msa5.kinds.agreement.analysis.result import Result
from msa5.kinds.agreement.analysis.wording import ALL_APPRAISERS
from msa5.kinds.agreement.report.criteria import CHART_ROWS, FEW_APPRAISERS
from msa5.kinds.agreement.study import Study
from msa5.kinds.grading import LEGEND, limit_text, name_of
from msa5.kinds.header import Field, limit_fields, notes_on_page_one, stated_fields
from msa5.kinds.sections import FINDINGS_ON_PAGE_ONE
from msa5.settings.rules import CRITERIA, ERROR_RATES, built_in_rules
from msa5.text.messages import Language, Message, Text, msg
from msa5.verdict import Finding, Verdict

TITLE = msg("Attribute Agreement Analysis")
SCORECARD_ROWS = 12
"""Page one must stay one page."""
_ROOMY_LINES = {"a4": 33, "letter": 28}  # With fewer lines than this, the page has room for larger type.
_ROOMY_NAME = 20  # In characters. A name this long would wrap in larger type.
_COLUMNS = {
    ("cohen_kappa", "cohen_standard"): msg("Kappa vs standard"),
    ("cohen_kappa", "cohen"): msg("Lowest pair kappa"),
    ("fleiss_kappa", "within"): msg("Fleiss' kappa within, between"),
    ("fleiss_kappa", "each_vs_standard"): msg("Fleiss' kappa vs standard"),
    ("within_agreement", "within"): CRITERIA["within_agreement"],
    **{(criterion, "each_vs_standard"): CRITERIA[criterion] for criterion in ("effectiveness", *ERROR_RATES)},
    ("class_miss_rate", "defect_class"): msg("Misses, worst class"),
    ("percent_grr", "grey_zone"): CRITERIA["percent_grr"],
    ("grey_zone", "grey_zone"): CRITERIA["grey_zone"],
}
_SAME_COLUMN = {"between": "within", "all_vs_standard": "each_vs_standard"}


def subtitle(study: Study) -> Message:
    if study.rules == built_in_rules("aiag"):
        return msg("MSA Type 5 · AIAG-style report")
    return msg("MSA Type 5 · rule set {rules}", rules=name_of(study.rules))


def findings(result: Result) -> list[Finding]:
    """All but the one that the line below the scorecard says better."""
    return [each for each in result.findings if each.code != "no_miss_is_weak_evidence"]


def design_fields(study: Study) -> list[Field]:
    counts = {"parts": len(study.parts), "count": len(study.appraisers), "trials": study.trial_count}
    design = msg(
        "{parts} {parts:part|parts} × {count} {count:appraiser|appraisers} × {trials} {trials:trial|trials}", **counts
    )
    unknown = msg("not stated") if study.judges_good_and_bad else msg("none")
    return [
        *limit_fields(study.settings, study.notation),
        (msg("Design"), design),
        (msg("Part mix"), _part_mix(study)),
        (msg("Good label"), study.accept or unknown),
    ]


def is_roomy(result: Result, has_two_charts: bool) -> bool:
    """Whether page one holds so little that it can be set more generously."""
    study = result.study
    say = Language(study.settings.language).say
    # An estimate in lines of text. A header line holds two fields, or about 60 characters of their values.
    fields = [*stated_fields(study.settings), *design_fields(study)]
    header = sum(max(len(say(value)), 36) for _, value in fields) + 2 * len(notes_on_page_one(study.settings))
    # A line of findings holds about 100 characters, and each finding leaves part of a line empty.
    shown = findings(result)[:FINDINGS_ON_PAGE_ONE]
    words = sum(len(say(each.message)) + len(say(each.action)) + 60 for each in shown)
    # The rows of the scorecard and of the chart are taller than a line.
    rows = 1.6 * len(study.appraisers) + 1.1 * min(len(result.comparisons), CHART_ROWS)
    # The line below the scorecard takes two lines. A second chart, or the grey zone, adds a title and rows.
    rows += 2 + (3 + 1.1 * len(study.appraisers)) * has_two_charts + 7 * bool(result.grey_zone)
    lines = header / 60 + words / 100 + rows
    return lines < _ROOMY_LINES[study.settings.paper] and max(map(len, study.appraisers)) < _ROOMY_NAME


def _part_mix(study: Study) -> object:
    if not study.has_standard:
        return msg("no standard")
    if study.accept:
        return msg(
            "{good} good, {bad} bad",
            good=int(study.is_good(study.standard).sum()),
            bad=int(study.is_bad(study.standard).sum()),
        )
    counts = np.bincount(study.standard[study.standard >= 0], minlength=len(study.categories))
    return tuple(
        msg("{count} × {label:q}", count=int(count), label=clipped(label, 20))
        for label, count in zip(study.categories, counts, strict=True)
    )


def scorecard(result: Result, abridged: bool) -> Table:
    """Appraisers by criteria. Each appraiser shows the worst of the pairs they are in."""
    study = result.study
    cells: dict[str, dict[tuple[str, str], Score]] = defaultdict(dict)
    for score in sorted(result.judgement.scores, key=badness):
        for appraiser in {score.appraiser, score.versus or score.appraiser}:
            cells[appraiser][score.criterion, _SAME_COLUMN.get(score.section, score.section)] = score
    columns = [key for key in _COLUMNS if any(key in row for row in cells.values())]

    def worst(appraiser: str) -> tuple[int, int, float]:
        return max(map(badness, cells[appraiser].values()), default=(0, 0, 0.0))

    shown = [each for each in study.appraisers if each in cells]
    notes: list[Text] = [LEGEND]
    if ("effectiveness", "each_vs_standard") in columns:
        notes.append(msg("Effectiveness counts parts right in every trial; the rates count ratings."))
    own = [_COLUMNS[key] for key in columns if key[0] not in study.rules.criteria]
    if own:
        notes.append(msg("msa5 adds {columns:q} to the rule set.", columns=own))
    if abridged and len(shown) > SCORECARD_ROWS:
        shown = sorted(shown, key=worst, reverse=True)[:SCORECARD_ROWS]
        notes.append(
            msg(
                "These are the {shown} weakest of {count} appraisers.",
                shown=SCORECARD_ROWS,
                count=len(study.appraisers),
            )
        )
    in_full = len(shown) <= FEW_APPRAISERS and not SHAPED.search("".join(shown))
    rows = []
    for appraiser in (*shown, *([""] if "" in cells else [])):
        label = ALL_APPRAISERS if not appraiser else appraiser if in_full else name(appraiser)
        rows.append([label, *(_score_cell(cells[appraiser].get(key)) for key in columns)])
    limits = {score.criterion: score.limits for score in result.judgement.scores}
    head = [
        [msg("Appraiser"), *(_COLUMNS[key] for key in columns)],
        [msg("Limits"), *(limit_text(criterion, limits[criterion]) for criterion, _ in columns)],
    ]
    return Table(msg("Scorecard, rule set {rules}", rules=name_of(study.rules)), head, rows, notes, style="scorecard")


def _score_cell(score: Score | None) -> object:
    if score is None:
        return NOT_APPLICABLE
    at, bounds = Place(score.section, score.appraiser, score.versus, score.category), score.limits.bounds
    if score.criterion == "within_agreement":
        content = at.rate("percent", score.counts, *bounds, counts=("matched", "inspected"))
    elif score.criterion == "class_miss_rate":
        content = at.rate("miss_rate", score.counts, *bounds)
    elif score.section == "grey_zone":
        statistic = "percent_grr_judged" if score.criterion == "percent_grr" else "percent_of_tolerance"
        content = at.number(statistic, score.value, 1, *bounds, percent=True)
    elif score.counts:
        content = at.rate(score.criterion, score.counts, *bounds)
    else:
        content = at.number(score.criterion, score.value, 2, *bounds)
    return Cell(content, None if score.grade is Verdict.INCOMPLETE else score.grade)
