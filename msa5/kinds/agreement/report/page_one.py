"""Page one: header block, scorecard and kappa chart."""

from __future__ import annotations

import math
from collections import defaultdict
from dataclasses import replace

import numpy as np

from msa5.document.model import NOT_APPLICABLE, SHAPED, SYMBOLS, Cell, Chart, Place, Table, clipped, name
from msa5.kinds.agreement.analysis.judge import badness
from msa5.kinds.agreement.analysis.model import Score
from msa5.kinds.agreement.analysis.result import Result
from msa5.kinds.agreement.analysis.wording import ALL_APPRAISERS, SECTIONS, limit_number, pair_name
from msa5.kinds.agreement.study import Study
from msa5.settings import HEADER_FIELDS
from msa5.settings.rules import CRITERIA, ERROR_RATES, Limits
from msa5.stats.figures import undefined_first
from msa5.text.messages import Language, Message, Number, Text, msg
from msa5.verdict import Verdict

TITLE = msg("Attribute Agreement Analysis")
SUBTITLE = msg("MSA Type 5 · AIAG-style report")
# Page one must stay one page, and these say how much fits. What is left over follows in the details.
FINDINGS_ON_PAGE_ONE = 5
SCORECARD_ROWS = 12
_SHORT_NOTES = 240  # In characters
_FULL_NAMES = 4  # With more appraisers, long names are shortened and the chart is set tighter.
_CHART_ROWS = 10
_CROWDED, _CROWDED_CHART_ROWS = 6, 6  # With more appraisers, the scorecard leaves the chart only so many rows.
_ROOMY_LINES = {"a4": 33, "letter": 28}  # With fewer lines than this, the page has room for larger type.
_ROOMY_NAME = 20  # In characters. A name this long would wrap in larger type.
_ALWAYS_SHOWN = ("organization", "part_number", "gauge_id", "characteristic", "date")
_COLUMNS = {
    ("cohen_kappa", "cohen_standard"): msg("Kappa vs standard"),
    ("cohen_kappa", "cohen"): msg("Lowest pair kappa"),
    ("fleiss_kappa", "within"): msg("Fleiss' kappa within, between"),
    ("fleiss_kappa", "each_vs_standard"): msg("Fleiss' kappa vs standard"),
    ("within_agreement", "within"): CRITERIA["within_agreement"],
    **{(criterion, "each_vs_standard"): CRITERIA[criterion] for criterion in ("effectiveness", *ERROR_RATES)},
}
_SAME_COLUMN = {"between": "within", "all_vs_standard": "each_vs_standard"}


def header_fields(study: Study) -> list[tuple[Message, object]]:
    """The fields that are given, and those that an auditor looks for even if they are blank."""
    fields: list[tuple[Message, object]] = [
        (label, (", ".join(value) if isinstance(value, tuple) else value) or "")
        for key, label in HEADER_FIELDS.items()
        if ((value := getattr(study.settings, key)) or key in _ALWAYS_SHOWN)
        and key not in ("prepared_by", "approved_by", "notes")
    ]
    return [*fields, *design_fields(study)]


def design_fields(study: Study) -> list[tuple[Message, object]]:
    counts = {"parts": len(study.parts), "count": len(study.appraisers), "trials": study.trial_count}
    design = msg(
        "{parts} {parts:part|parts} × {count} {count:appraiser|appraisers} × {trials} {trials:trial|trials}", **counts
    )
    unknown = msg("not stated") if study.judges_good_and_bad else msg("none")
    return [
        (msg("Design"), design),
        (msg("Part mix"), _part_mix(study)),
        (msg("Good label"), study.accept or unknown),
    ]


def notes_on_page_one(study: Study) -> str:
    return study.settings.notes if len(study.settings.notes) <= _SHORT_NOTES else ""


def is_roomy(result: Result) -> bool:
    """Whether page one holds so little that it can be set more generously."""
    study = result.study
    # An estimate in lines of text. A header line holds two fields, or about 60 characters of their values.
    header = sum(max(len(str(value)), 36) for _, value in header_fields(study)) + 2 * len(notes_on_page_one(study))
    # A line of findings holds about 100 characters, and each finding leaves part of a line empty.
    shown = result.findings[:FINDINGS_ON_PAGE_ONE]
    findings = sum(len(str(each.message)) + len(str(each.action)) + 60 for each in shown)
    # The rows of the scorecard and of the chart are taller than a line.
    rows = 1.6 * len(study.appraisers) + 1.1 * min(len(result.comparisons), _CHART_ROWS)
    lines = header / 60 + findings / 100 + rows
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


def limit_text(criterion: str, limits: Limits) -> Message:
    sign = "≤" if criterion in ERROR_RATES else "≥"
    acceptable, marginal = (limit_number(criterion, limit) for limit in limits.bounds)
    if limits.marginal is None:
        return msg("{sign} {limit}", sign=sign, limit=acceptable)
    return msg(
        "{sign} {acceptable} / {marginal}", sign=sign, acceptable=replace(acceptable, percent=False), marginal=marginal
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

    shown = list(study.appraisers)
    legend = tuple(
        f"{SYMBOLS[verdict]}\N{NO-BREAK SPACE}"
        for verdict in (Verdict.ACCEPTABLE, Verdict.MARGINAL, Verdict.UNACCEPTABLE)
    )
    notes: list[Text] = [
        msg(
            "{ok}acceptable, {marginal}marginal, {bad}unacceptable. Limits: acceptable / marginal.",
            **dict(zip(("ok", "marginal", "bad"), legend, strict=True)),
        )
    ]
    if ("effectiveness", "each_vs_standard") in columns:
        notes.append(msg("Effectiveness counts parts right in every trial; the rates count ratings."))
    if abridged and len(shown) > SCORECARD_ROWS:
        shown = sorted(shown, key=worst, reverse=True)[:SCORECARD_ROWS]
        notes.append(
            msg(
                "These are the {shown} weakest of {count} appraisers.",
                shown=SCORECARD_ROWS,
                count=len(study.appraisers),
            )
        )
    in_full = len(shown) <= _FULL_NAMES and not SHAPED.search("".join(shown))
    rows = []
    for appraiser in (*shown, *([""] if "" in cells else [])):
        label = ALL_APPRAISERS if not appraiser else appraiser if in_full else name(appraiser)
        rows.append([label, *(_score_cell(cells[appraiser].get(key)) for key in columns)])
    head = [
        [msg("Appraiser"), *(_COLUMNS[key] for key in columns)],
        [msg("Limits"), *(limit_text(criterion, study.rules.criteria[criterion]) for criterion, _ in columns)],
    ]
    return Table(msg("Scorecard, rule set {rules}", rules=study.rules.name), head, rows, notes, style="scorecard")


def _score_cell(score: Score | None) -> object:
    if score is None:
        return NOT_APPLICABLE
    at, bounds = Place(score.section, score.appraiser, score.versus), score.limits.bounds
    if score.criterion == "within_agreement":
        content = at.rate("percent", score.counts, *bounds, counts=("matched", "inspected"))
    elif score.counts:
        content = at.rate(score.criterion, score.counts, *bounds)
    else:
        content = at.number(score.criterion, score.value, 2, *bounds)
    return Cell(content, None if score.grade is Verdict.INCOMPLETE else score.grade)


def kappa_chart(result: Result) -> Chart | None:
    """The kappas that the rule set judges: Fleiss' if it has limits for those alone, and else Cohen's."""
    study = result.study
    most = _CHART_ROWS if len(study.appraisers) <= _CROWDED else _CROWDED_CHART_ROWS
    limits = study.rules.kappa_limits
    rows: list[tuple[Text, float, float, float]]
    if study.rules.fleiss_kappa and not study.rules.cohen_kappa:
        title = CRITERIA["fleiss_kappa"]
        labels = {"within": msg("within"), "each_vs_standard": msg("vs standard")}
        rows = [
            (
                msg("{appraiser}, {table}", appraiser=line.appraiser, table=labels[key])
                if line.appraiser
                else SECTIONS[key],
                float(line.fleiss.overall.kappa),
                math.nan,
                math.nan,
            )
            for key, table in result.agreements.items()
            for line in table
        ]
    else:
        title = msg("Cohen's kappa with {level} intervals", level=confidence_level(study.settings.confidence))
        rows = [
            (pair_name(each), float(each.kappa), float(each.ci.low), float(each.ci.high)) for each in result.comparisons
        ]
    if len(rows) > most:
        title = msg("{title}: the lowest {shown} of {count}", title=title, shown=most, count=len(rows))
        rows = sorted(rows, key=lambda row: undefined_first(row[1]))[:most]

    def draw(language: Language) -> str:
        from msa5.document import charts

        is_sparse = len(rows) <= _CROWDED_CHART_ROWS and len(study.appraisers) <= _FULL_NAMES
        row_height = 13 if is_sparse else 10.5
        return charts.kappa_chart(
            [charts.Estimate(*row) for row in rows],
            limits.bounds if limits else None,
            row_height,
            language,
        )

    return Chart(title, draw) if rows else None


def confidence_level(confidence: float) -> Number:
    percent = round(100 * confidence, 6)
    return Number.beside(percent, 0, percent, percent=True)
