"""Minitab's agreement, disagreement, Fleiss and Kendall tables, and its Assistant's accuracy figures."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence

from msa5.document.model import NOT_APPLICABLE, Block, Cell, Chart, Grid, Place, Section, Table, name, number, rate
from msa5.kinds.agreement.analysis.model import Accuracy, Agreement
from msa5.kinds.agreement.analysis.result import Result
from msa5.kinds.agreement.analysis.wording import SECTIONS
from msa5.kinds.agreement.study import Study
from msa5.kinds.grading import confidence_level
from msa5.kinds.sections import absent
from msa5.settings.rules import CRITERIA
from msa5.stats.figures import KappaTest
from msa5.text.messages import Language, Message, Text, msg

_MOST_KAPPA_ROWS = 70
"""About a page. A longer table keeps only the overall kappas."""
_MOST_CHARTED = 25
"""With more appraisers, the chart's labels would overlap."""
_MOST_BREAKDOWN = 16
"""With more categories or trials, pages leave the accuracy of each to the attached results."""
_RATES_ACROSS = 5
"""So many rates, with their counts, fit the page's width."""
_MATCHED = {
    "within": msg("Matched: the appraiser's trials agree."),
    "each_vs_standard": msg("Matched: all the appraiser's trials equal the standard."),
    "between": msg("Matched: all ratings of a part agree."),
    "all_vs_standard": msg("Matched: all ratings of a part equal the standard."),
}


def section(result: Result, abridged: bool) -> Section:
    study = result.study
    blocks: list[Block] = [*_chart(result)]
    tables = {key: lines for key, lines in result.agreements.items() if lines}
    if tables:
        blocks.append(Grid([_agreement(key, lines, study) for key, lines in tables.items()], 2))
    blocks += [
        absent(msg("{table}: {reason}", table=SECTIONS[key], reason=_why_absent(key, study)))
        for key in SECTIONS
        if key not in tables
    ]
    if result.accuracy:
        blocks.append(_disagreement(result))
    blocks += [_kappas(key, lines, study, abridged) for key, lines in tables.items()]
    blocks += _kendall(result)
    return Section(msg("Agreement by part"), blocks)


def _why_absent(key: str, study: Study) -> Message:
    if key == "within":
        return msg("needs two trials or more.")
    return (
        msg("needs a standard.")
        if key != "between" and not study.has_standard
        else msg("needs two appraisers or more.")
    )


def _who(line: Agreement | Accuracy) -> Message:
    return name(line.appraiser) if line.appraiser else msg("All")


def _place(each: Accuracy) -> Place:
    return Place("each_vs_standard" if each.appraiser else "overall_accuracy", each.appraiser)


def _chart(result: Result) -> Iterator[Chart]:
    panels = [(SECTIONS[key], lines) for key in ("within", "each_vs_standard") if (lines := result.agreements[key])]

    def draw(language: Language) -> str:
        from msa5.document import charts

        def estimate(line: Agreement) -> charts.Estimate:
            share = line.matched
            return charts.Estimate(
                _who(line), float(share.percent), float(share.interval.low), float(share.interval.high)
            )

        return charts.agreement_chart([(title, list(map(estimate, lines))) for title, lines in panels], language)

    if panels and len(result.study.appraisers) <= _MOST_CHARTED:
        yield Chart(
            msg(
                "Assessment agreement: percent of parts, with {level} intervals",
                level=confidence_level(result.study.settings.confidence),
            ),
            draw,
        )


def _agreement(key: str, lines: Sequence[Agreement], study: Study) -> Table:
    head = [
        msg("Appraiser"),
        msg("Inspected"),
        msg("Matched"),
        "%",
        msg("{level} CI", level=confidence_level(study.settings.confidence)),
    ]

    def row(line: Agreement) -> list[object]:
        at, share = Place(key, line.appraiser), line.matched
        counts = at.whole("inspected", share.total), at.whole("matched", share.count)
        return [_who(line), *counts, at.number("percent", share.percent, 2), at.interval("percent", share.interval, 2)]

    return Table(SECTIONS[key], [head], list(map(row, lines)), [_MATCHED[key]])


def _disagreement(result: Result) -> Table:
    """Minitab's table for two categories. With more, the directions are summed."""
    labels = result.study.categories
    directions = [(1, 0), (0, 1)] if len(labels) == 2 else []

    def row(each: Accuracy) -> Iterator[object]:
        yield _who(each)
        for rated, true in directions:
            at = _place(each)._replace(category=labels[rated], versus_category=labels[true])
            count, percent = each.always_rated(rated, true)
            yield from (at.whole("always_wrong_count", count), at.number("always_wrong_percent", percent, 2))
        if not directions:
            count, percent = each.always_mistaken
            yield from (count, number(percent, 2))
        yield _place(each).whole("mixed_count", each.mixed.count)
        yield _place(each).number("mixed_percent", each.mixed.percent, 2)

    kinds: list[Text] = [f"# {labels[rated]} / {labels[true]}" for rated, true in directions] or [msg("# Always wrong")]
    head = [msg("Appraiser"), *(cell for kind in (*kinds, msg("# Mixed")) for cell in (kind, msg("Percent")))]
    always = (
        msg("# a / b: every trial says a, and the standard is b.")
        if directions
        else msg("Always wrong: every trial gives the same wrong rating.")
    )
    return Table(
        msg("Assessment Disagreement"),
        [head],
        [list(row(each)) for each in result.accuracy],
        [always, msg("Mixed: the trials differ.")],
    )


def _kappas(key: str, lines: Sequence[Agreement], study: Study, abridged: bool) -> Table:
    k = len(study.categories)
    by_category = k > 2 and not (abridged and len(lines) * (k + 1) > _MOST_KAPPA_ROWS)
    with_cohen = any(line.cohen for line in lines)
    limits = study.rules.fleiss_kappa.bounds if study.rules.fleiss_kappa else ()

    def figures(at: Place, method: str, test: KappaTest | None, *bounds: float) -> list[object]:
        if test is None:
            return [NOT_APPLICABLE] * 4
        return [
            at.number(f"{method}_kappa", test.kappa, 6, *bounds),
            at.number(f"{method}_se", test.se, 7),
            at.number(f"{method}_z", test.z, 5),
            at.number(f"{method}_p", test.p, 4),
        ]

    rows = []
    for line in lines:
        for level in (*(range(k) if by_category else ()), k):
            fleiss, cohen = (
                (*table.by_category, table.overall)[level] if table else None for table in (line.fleiss, line.cohen)
            )
            label = study.categories[level] if level < k else msg("Overall")
            at = Place(key, line.appraiser, category=study.categories[level] if level < k else "")
            beside = figures(at, "cohen", cohen) if with_cohen else []
            rows.append([_who(line), label, *figures(at, "fleiss", fleiss, *limits), *beside])
    columns = [msg("Kappa"), msg("SE Kappa"), "Z", msg("P(vs > 0)")]
    head: list[list[object]] = [[msg("Appraiser"), msg("Response"), *columns * (1 + with_cohen)]]
    if with_cohen:
        head.insert(0, ["", "", Cell(CRITERIA["fleiss_kappa"], span=4), Cell(CRITERIA["cohen_kappa"], span=4)])
    notes = [msg("Against the standard, kappa is a mean over trials.")] if key == "each_vs_standard" else []
    if k > 2 and not by_category:
        notes.append(msg("The kappas per category are in the attached results."))
    if k == 2 and key == "within":
        notes.append(msg("With two categories, each has the overall kappa."))
    title = (
        msg("{table}: kappa statistics", table=SECTIONS[key])
        if with_cohen
        else msg("{table}: Fleiss' kappa", table=SECTIONS[key])
    )
    return Table(title, head, rows, notes, text_columns=(0, 1), style="grouped" if by_category else "")


def _kendall(result: Result) -> list[Block]:
    lines = [(line, Place(key, line.appraiser)) for key, table in result.agreements.items() for line in table]
    concordance = [
        [
            _who(line),
            at.number("kendall_w", each.w, 6),
            at.number("kendall_chi2", each.chi2, 3),
            at.whole("kendall_df", each.df),
            at.number("kendall_p", each.p, 4),
        ]
        for line, at in lines
        if (each := line.concordance)
    ]
    correlation = [
        [
            _who(line),
            at.number("kendall_tau", tau.tau, 6),
            at.number("kendall_tau_se", tau.se, 7),
            at.number("kendall_tau_z", tau.z, 4),
            at.number("kendall_tau_p", tau.p, 4),
        ]
        for line, at in lines
        if (tau := line.correlation)
    ]
    tables = [
        Table(
            msg("Kendall's Coefficient of Concordance"),
            [[msg("Appraiser"), "W", "χ²", msg("DF"), "P"]],
            concordance,
            [msg("Within each appraiser, and between all.")],
        ),
        Table(
            msg("Kendall's Correlation Coefficient"),
            [[msg("Appraiser"), "τ", msg("SE"), "Z", "P"]],
            correlation,
            [msg("Against the standard. P is one-sided.")],
        ),
    ]
    if found := [table for table in tables if table.rows]:
        return [Grid(found, 2)]
    return [absent(msg("Kendall's statistics need three or more ordered grades."))]


def accuracy_section(result: Result, abridged: bool) -> Section:
    title, study = msg("Accuracy by rating"), result.study
    if not result.overall_accuracy:
        return Section(title, [absent(msg("Accuracy, misses and false alarms need a standard."))])
    lines = [*result.accuracy, *([result.overall_accuracy] if len(result.accuracy) > 1 else [])]
    rates = study.judges_good_and_bad and bool(study.accept)
    limits = {key: each.bounds for key, each in study.rules.criteria.items()}
    head = [msg("Appraiser"), msg("Accuracy"), msg("{level} CI", level=confidence_level(study.settings.confidence))]
    head += [msg("Bad rated good"), msg("Good rated bad")] if rates else []
    rows = []
    for each in lines:
        at, errors = _place(each), {"miss_rate": each.misses, "false_alarm_rate": each.false_alarms} if rates else {}
        rows.append(
            [
                _who(each),
                at.rate("accuracy", each.accuracy),
                at.interval("accuracy", each.accuracy.interval, 1),
                *(at.rate(key, share, *limits.get(key, ())) for key, share in errors.items()),
                rate(each.mixed),
            ]
        )
    note = msg("Accuracy counts each rating; effectiveness counts a part only if every trial is right.")
    # With more categories, a part that was rated in two ways may have been rejected both times.
    head.append(msg("Rated both ways") if len(study.categories) <= 2 else msg("Trials differ"))
    blocks: list[Block] = [Table(msg("Accuracy and misclassification"), [head], rows, [note])]

    trials = range(len(result.overall_accuracy.by_trial))
    if abridged and max(len(study.categories), len(trials)) > _MOST_BREAKDOWN:
        return Section(title, [*blocks, msg("Accuracy by standard and by trial is in the attached results.")])
    by_standard = [
        [
            _place(each)._replace(category=label).rate("accuracy", share)
            for label, share in zip(study.categories, each.by_standard, strict=True)
        ]
        for each in lines
    ]
    by_trial = [[rate(share) if share.total else NOT_APPLICABLE for share in each.by_trial] for each in lines]
    labels: list[Text] = [
        *(msg("Standard {label}", label=label) for label in study.categories),
        *(msg("Trial {number}", number=trial + 1) for trial in trials),
    ]
    figures = [standard + trial for standard, trial in zip(by_standard, by_trial, strict=True)]
    width = math.ceil(len(labels) / math.ceil(len(labels) / _RATES_ACROSS)) if abridged else len(labels)
    for start in range(0, len(labels), width):
        rows = [[_who(each), *row[start : start + width]] for each, row in zip(lines, figures, strict=True)]
        blocks.append(
            Table(
                "" if start else msg("Accuracy by standard and by trial"),
                [[msg("Appraiser"), *labels[start : start + width]]],
                rows,
            )
        )
    return Section(title, blocks)
