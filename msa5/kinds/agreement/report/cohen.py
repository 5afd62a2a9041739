"""Cross-tabs, Cohen's kappa with its errors and tests, and the related coefficients."""

from __future__ import annotations

from collections.abc import Sequence

from msa5.document.model import Block, Cell, Compound, Grid, Section, Table, interval, name, number
from msa5.kinds.agreement.analysis.comparisons import Comparison
from msa5.kinds.agreement.analysis.result import Result
from msa5.kinds.agreement.analysis.wording import BANDS, pair_name
from msa5.kinds.agreement.report.page_one import confidence_level
from msa5.stats.figures import Figure, Undefined, undefined_first
from msa5.text.messages import Message, Number, Text, msg

TITLE = msg("Cross-tabs and Cohen's kappa")
_MOST_PAIRS = 45
"""All the pairs of ten appraisers. Beyond that, pages list only the lowest."""
_LOWEST_PAIRS = 6
"""The sentence above the tables names this number too."""
_MOST_CELLS = 1300
"""Of all printed cross-tabs together, which keeps them to a few pages."""
_MOST_CATEGORIES = 12
"""A wider cross-tab does not fit the page's width."""
_MATRIX_APPRAISERS = 16
"""A wider matrix of kappas does not fit the page's width."""


def section(result: Result, abridged: bool) -> Section:
    study = result.study
    if not result.comparisons:
        return Section(TITLE, [msg("One appraiser without a standard gives nothing to compare.")])
    blocks: list[Block] = []
    listed = tabulated = result.comparisons
    if abridged and len(result.cohen) > _MOST_PAIRS:
        lowest = sorted(result.cohen, key=lambda each: undefined_first(each.kappa))[:_LOWEST_PAIRS]
        listed = tabulated = (*lowest, *result.cohen_standard)
        blocks.append(
            msg(
                "Of the {count} pairs, the tables list the 6 with the lowest kappa. The attached results hold all.",
                count=len(result.cohen),
            )
        )
        if len(study.appraisers) <= _MATRIX_APPRAISERS:
            blocks.append(_matrix(result))
    k = len(study.categories)
    if abridged and (len(tabulated) * k * k > _MOST_CELLS or k > _MOST_CATEGORIES):
        tabulated = (
            result.cohen_standard if len(result.cohen_standard) * k * k <= _MOST_CELLS and k <= _MOST_CATEGORIES else ()
        )
        blocks.append(msg("Cross-tabs that are not printed here are in the attached results."))
    if tabulated:
        blocks.append(
            msg(
                "Each cell gives the count and, in brackets, the count expected by chance. Rows are the first named. "
                "Trial k meets trial k, and all trials are pooled."
            )
        )
        blocks.append(Grid([cross_tab(each) for each in tabulated], 3))
    limits = study.rules.cohen_kappa.bounds if study.rules.cohen_kappa else ()
    level = confidence_level(study.settings.confidence)
    blocks += [
        kappa_table(listed, level, limits),
        error_table(listed, level),
        relatives_table(listed, _overall(result)),
    ]
    return Section(TITLE, blocks)


def cross_tab(each: Comparison) -> Table:
    def cell(count: int, expected: Figure) -> object:
        if isinstance(expected, Undefined):
            return count
        figures = (("", Number(count)), (msg("expected"), Number(expected, 1)))
        return Compound(msg("{count} ({expected})", count=count, expected=figures[1][1]), figures)

    total = msg("Total")
    lines = zip(each.categories, each.counts, each.expected_counts, each.row_totals, strict=True)
    rows = [[label, *map(cell, counts, expected), sum_] for label, counts, expected, sum_ in lines]
    return Table(
        pair_name(each),
        [["", *each.categories, total]],
        [*rows, [total, *each.column_totals, each.n]],
        style="cross-tab",
    )


def kappa_table(comparisons: Sequence[Comparison], level: Number, limits: Sequence[float] = ()) -> Table:
    head = [
        msg("Comparison"),
        "n",
        msg("Observed pₒ"),
        msg("Expected pₑ"),
        msg("Kappa"),
        msg("{level} interval", level=level),
        "Landis–Koch",
    ]
    rows = [
        [
            pair_name(each),
            each.n,
            number(each.p_observed, 4),
            number(each.p_expected, 4),
            number(each.kappa, 4, *limits),
            interval(each.ci, 3),
            band if isinstance(band := each.landis_koch, Undefined) else BANDS[band],
        ]
        for each in comparisons
    ]
    note = msg("Kappa = (pₒ − pₑ) / (1 − pₑ). This interval takes the part as the unit; charts and conclusions use it.")
    return Table(msg("Cohen's kappa"), [head], rows, [note])


def error_table(comparisons: Sequence[Comparison], level: Number) -> Table:
    se, span = msg("SE"), msg("{level} interval", level=level)
    groups = [
        "",
        Cell(msg("Textbook (Cohen 1960)"), span=4),
        Cell(msg("Asymptotic (1969)"), span=2),
        Cell(msg("Test of kappa = 0"), span=3),
    ]
    rows = [
        [
            pair_name(each),
            *(number(each.se_cohen, 4), interval(each.wald, 3), number(each.wald_z, 2), number(each.wald_p, 4)),
            *(number(each.se_asymptotic, 4), interval(each.asymptotic, 3)),
            *(number(each.se_null, 4), number(each.z, 2), number(each.p, 4)),
        ]
        for each in comparisons
    ]
    note = msg("These take every rating as independent. The first p is two-sided, the second one-sided.")
    return Table(
        msg("Standard errors and tests"),
        [groups, [msg("Comparison"), se, span, "z", "p", se, span, se, "z", "p"]],
        rows,
        [note],
    )


def relatives_table(comparisons: Sequence[Comparison], notes: Sequence[Text] = ()) -> Table:
    def figures(each: Comparison) -> dict[Text, Figure | None]:
        others = each.relatives
        return {
            msg("Scott's pi"): others.scott_pi,
            "Brennan–Prediger": others.brennan_prediger,
            msg("Gwet's AC1"): others.gwet_ac1,
            msg("Maximum kappa"): others.kappa_max,
            msg("Prevalence index"): others.prevalence_index,
            msg("Bias index"): others.bias_index,
            msg("Linear kappa"): each.linear.kappa if each.linear else None,
            msg("Quadratic kappa"): each.quadratic.kappa if each.quadratic else None,
        }

    columns = [label for label, figure in figures(comparisons[0]).items() if figure is not None]
    rows = [
        [pair_name(each), *(number(figure, 3) for figure in figures(each).values() if figure is not None)]
        for each in comparisons
    ]
    return Table(
        msg("Related coefficients"),
        [[msg("Comparison"), *columns]],
        rows,
        [*notes, msg("None of these enters the verdict.")],
    )


def _overall(result: Result) -> list[Message]:
    if not (found := result.reliability):
        return []
    labelled = (
        (msg("Krippendorff's alpha"), found.alpha_nominal),
        (msg("ordinal alpha"), found.alpha_ordinal),
        (msg("interval alpha"), found.alpha_interval),
        (msg("Gwet's AC1"), found.gwet_ac1),
        ("ICC", found.icc),
    )
    figures = [
        msg("{label} {value}", label=label, value=Number(value, 3))
        for label, value in labelled
        if isinstance(value, float)
    ]
    return [msg("Over all appraisers and trials: {figures}.", figures=figures)] if figures else []


def _matrix(result: Result) -> Table:
    names = result.study.appraisers
    limits = result.study.rules.cohen_kappa
    kappas = {
        (each.versus, each.appraiser): number(each.kappa, 2, *(limits.bounds if limits else ()))
        for each in result.cohen
    }
    rows = [
        [
            msg("{number}. {name}", number=row + 1, name=name(one)),
            *(kappas.get((one, other), "") for other in names[:-1]),
        ]
        for row, one in enumerate(names)
    ]
    return Table(
        msg("Kappa of every pair"), [[msg("Appraiser"), *(f"{column}." for column in range(1, len(names)))]], rows
    )
