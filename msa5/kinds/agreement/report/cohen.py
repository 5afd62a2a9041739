"""Cross-tabs, Cohen's kappa with its errors and tests, and the related coefficients."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import partial

from msa5.document.model import Block, Cell, Compound, Grid, Place, Section, Table, name
from msa5.kinds.agreement.analysis.comparisons import Comparison
from msa5.kinds.agreement.analysis.result import Result
from msa5.kinds.agreement.analysis.wording import BANDS, pair_name
from msa5.kinds.grading import confidence_level
from msa5.kinds.sections import absent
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
_PAIRS_ACROSS = 6
"""So many columns of the appendix fit the page's width."""
_RELATIVES: dict[str, Text] = {
    "scott_pi": msg("Scott's pi"),
    "brennan_prediger": "Brennan–Prediger",
    "gwet_ac1": msg("Gwet's AC1"),
    "kappa_max": msg("Maximum kappa"),
    "prevalence_index": msg("Prevalence index"),
    "bias_index": msg("Bias index"),
    "linear_kappa": msg("Linear kappa"),
    "quadratic_kappa": msg("Quadratic kappa"),
}


def section(result: Result, abridged: bool) -> Section:
    study = result.study
    if not result.comparisons:
        return Section(TITLE, [absent(msg("One appraiser without a standard gives nothing to compare."))])
    blocks: list[Block] = []
    listed = tabulated = _listed(result, abridged)
    if len(listed) < len(result.comparisons):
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
    return Section(TITLE, [*blocks, kappa_table(listed, level, limits)])


def appendix(result: Result, abridged: bool) -> Section:
    level, listed = confidence_level(result.study.settings.confidence), _listed(result, abridged)
    tables = further_table(listed, level, _overall(result)) if listed else []
    return Section(msg("Further statistics"), tables)


def _listed(result: Result, abridged: bool) -> tuple[Comparison, ...]:
    if not abridged or len(result.cohen) <= _MOST_PAIRS:
        return result.comparisons
    lowest = sorted(result.cohen, key=lambda each: undefined_first(each.kappa))[:_LOWEST_PAIRS]
    return (*lowest, *result.cohen_standard)


def _place(each: Comparison) -> Place:
    return Place("cohen" if each.versus else "cohen_standard", each.appraiser, each.versus)


def cross_tab(each: Comparison) -> Table:
    def cell(row: str, column: str, count: int, expected: Figure) -> object:
        at = _place(each)._replace(category=row, versus_category=column)
        observed = at.whole("count", count)
        if isinstance(expected, Undefined):
            return observed
        by_chance = at.keyed("expected_count", Number(expected, 1))
        text = msg("{count} ({expected})", count=observed, expected=by_chance)
        return Compound(text, (("", observed), (msg("expected"), by_chance)))

    total = msg("Total")
    lines = zip(each.categories, each.counts, each.expected_counts, each.row_totals, strict=True)
    rows = [
        [label, *map(partial(cell, label), each.categories, counts, expected), sum_]
        for label, counts, expected, sum_ in lines
    ]
    return Table(
        pair_name(each),
        [["", *each.categories, total]],
        [*rows, [total, *each.column_totals, _place(each).whole("n", each.n)]],
        style="cross-tab",
    )


def kappa_table(comparisons: Sequence[Comparison], level: Number, limits: Sequence[float] = ()) -> Table:
    span = msg("{level} interval", level=level)
    groups = [Cell("", span=5), msg("By part"), Cell(msg("Textbook (Cohen 1960)"), span=4)]
    head = [msg("Comparison"), "n", "pₒ", "pₑ", msg("Kappa"), span, msg("SE"), span, "z", "p"]
    rows = [
        [
            pair_name(each),
            at.whole("n", each.n),
            at.number("p_observed", each.p_observed, 4),
            at.number("p_expected", each.p_expected, 4),
            at.number("cohen_kappa", each.kappa, 4, *limits),
            at.interval("ci", each.ci, 3),
            at.number("se_cohen", each.se_cohen, 4),
            at.interval("wald", each.wald, 3),
            at.number("wald_z", each.wald_z, 2),
            at.number("wald_p", each.wald_p, 4),
        ]
        for each, at in zip(comparisons, map(_place, comparisons), strict=True)
    ]
    note = msg(
        "Kappa = (pₒ − pₑ) / (1 − pₑ), from the observed agreement pₒ and that expected by chance, pₑ. Charts and "
        "conclusions use the interval by part. The textbook figures take every rating as independent; p is two-sided."
    )
    return Table(msg("Cohen's kappa"), [groups, head], rows, [note])


def further_table(comparisons: Sequence[Comparison], level: Number, notes: Sequence[Text] = ()) -> list[Table]:
    """All else about each kappa: a row for each figure, and a column for each comparison."""

    def figures(each: Comparison) -> dict[Text, object]:
        at, band = _place(each), each.landis_koch
        weighted = {"linear_kappa": each.linear, "quadratic_kappa": each.quadratic}
        found = vars(each.relatives) | {key: test.kappa for key, test in weighted.items() if test}
        return {
            msg("Asymptotic SE (1969)"): at.number("se_asymptotic", each.se_asymptotic, 4),
            msg("Asymptotic {level} interval", level=level): at.interval("asymptotic", each.asymptotic, 2),
            msg("SE at kappa = 0"): at.number("se_null", each.se_null, 4),
            msg("z at kappa = 0"): at.number("z", each.z, 2),
            msg("p, one-sided"): at.number("p", each.p, 4),
            **{label: at.number(key, found[key], 3) for key, label in _RELATIVES.items() if found.get(key) is not None},
            msg("Landis–Koch band"): band if isinstance(band, Undefined) else BANDS[band],
        }

    last_notes = [*notes, msg("None of these enters the verdict. Landis and Koch's bands only name a kappa's size.")]
    across = math.ceil(len(comparisons) / math.ceil(len(comparisons) / _PAIRS_ACROSS))
    tables = []
    for start in range(0, len(comparisons), across):
        shown = comparisons[start : start + across]
        columns = list(map(figures, shown))
        rows = [[label, *(column[label] for column in columns)] for label in columns[0]]
        is_last = start + across >= len(comparisons)
        tables.append(Table("", [[msg("Figure"), *map(pair_name, shown)]], rows, last_notes if is_last else ()))
    return tables


def _overall(result: Result) -> list[Message]:
    if not (found := result.reliability):
        return []
    labels = {
        "alpha_nominal": msg("Krippendorff's alpha"),
        "alpha_ordinal": msg("ordinal alpha"),
        "alpha_interval": msg("interval alpha"),
        "gwet_ac1": msg("Gwet's AC1"),
        "icc": "ICC",
    }
    figures = [
        msg("{label} {value}", label=label, value=Place("between").number(key, value, 3))
        for key, label in labels.items()
        if isinstance(value := getattr(found, key), float)
    ]
    return [msg("Over all appraisers and trials: {figures}.", figures=figures)] if figures else []


def _matrix(result: Result) -> Table:
    names = result.study.appraisers
    limits = result.study.rules.cohen_kappa
    kappas = {
        (each.versus, each.appraiser): _place(each).number(
            "cohen_kappa", each.kappa, 2, *(limits.bounds if limits else ())
        )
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
