"""An agreement study's rows of the results table."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import permutations

from msa5.kinds.agreement.analysis.comparisons import comparison_rows
from msa5.kinds.agreement.analysis.model import Accuracy, Agreement
from msa5.kinds.agreement.analysis.result import Result
from msa5.kinds.header import header_rows
from msa5.results_table import Row, Value, interval_ends, rows_of
from msa5.stats.figures import Undefined, ratio
from msa5.stats.grey_zone import GreyZone, Zone
from msa5.stats.proportion import Proportion


def _rate(name: str, share: Proportion | None) -> dict[str, Value | Undefined]:
    if share is None:
        return {}
    return {
        name: share.percent,
        f"{name}_count": share.count,
        f"{name}_total": share.total,
        **interval_ends(name, share.interval),
    }


def _agreement_rows(section: str, line: Agreement, categories: tuple[str, ...]) -> Iterator[Row]:
    matched = line.matched
    figures = {
        "inspected": matched.total,
        "matched": matched.count,
        "percent": matched.percent,
        **interval_ends("percent", matched.interval),
    }
    if line.concordance:
        figures |= {f"kendall_{name}": value for name, value in vars(line.concordance).items()}
    if tau := line.correlation:
        figures |= {"kendall_tau": tau.tau, "kendall_tau_se": tau.se, "kendall_tau_z": tau.z, "kendall_tau_p": tau.p}
    yield from rows_of(section, figures, line.appraiser)
    for name, table in (("fleiss", line.fleiss), ("cohen", line.cohen)):
        for category, test in zip(("", *categories), (table.overall, *table.by_category), strict=True) if table else ():
            tested = {f"{name}_kappa": test.kappa, f"{name}_se": test.se, f"{name}_z": test.z, f"{name}_p": test.p}
            yield from rows_of(section, tested, line.appraiser, category=category)


def _accuracy_rows(section: str, each: Accuracy, categories: tuple[str, ...]) -> Iterator[Row]:
    accuracy = each.accuracy
    figures = {
        **_rate("accuracy", accuracy),
        "error_rate": ratio(100 * (accuracy.total - accuracy.count), accuracy.total, Undefined.NO_RATINGS),
        **_rate("effectiveness", each.effectiveness),
        **_rate("miss_rate", each.misses),
        **_rate("false_alarm_rate", each.false_alarms),
        "mixed_count": each.mixed.count,
        "mixed_percent": each.mixed.percent,
        **{f"accuracy_trial_{trial}": share.percent for trial, share in enumerate(each.by_trial, 1) if share.total},
    }
    for name, ends in (("miss_rate", each.misses_by_part), ("false_alarm_rate", each.false_alarms_by_part)):
        figures |= interval_ends(f"{name}_by_part", ends) if ends else {}
    yield from rows_of(section, figures, each.appraiser)
    for category, share in zip(categories, each.by_standard, strict=True):
        yield from rows_of(section, _rate("accuracy", share), each.appraiser, category=category)
    for rated, true in permutations(range(len(categories)), 2):
        count, percent = each.always_rated(rated, true)
        always = {"always_wrong_count": count, "always_wrong_percent": percent}
        yield from rows_of(section, always, each.appraiser, "", categories[rated], categories[true])


def _study_rows(result: Result) -> Iterator[Row]:
    study, judgement = result.study, result.judgement
    yield from rows_of(
        "study",
        {
            "parts": len(study.parts),
            "appraisers": len(study.appraisers),
            "trials": study.trial_count,
            "missing": study.missing,
        },
    )
    unknown = Undefined.GOOD_LABEL_UNKNOWN if study.judges_good_and_bad else ""
    yield from rows_of(
        "study",
        {
            "accept": ", ".join(study.accept) or unknown,
            "rules": study.rules.name,
            "confidence": study.settings.confidence,
        },
    )
    yield Row("study", "", "", "", "", "verdict", str(judgement.verdict), str(judgement.reason))
    yield Row("study", "", "", "", "", "fragile", int(bool(judgement.fragile)), str(judgement.fragile or ""))
    yield from header_rows(study.settings)


def figure_rows(result: Result) -> Iterator[Row]:
    """The rows that follow from the ratings and settings alone."""
    categories = result.study.categories
    yield from _study_rows(result)
    for comparison in result.comparisons:
        yield from comparison_rows(comparison)
    for section, table in result.agreements.items():
        for line in table:
            yield from _agreement_rows(section, line, categories)
    for accuracy in result.accuracy:
        yield from _accuracy_rows("each_vs_standard", accuracy, categories)
    if result.overall_accuracy:
        yield from _accuracy_rows("overall_accuracy", result.overall_accuracy, categories)
    for each in result.class_misses:
        figures = {"parts": each.parts, **_rate("miss_rate", each.misses)}
        yield from rows_of("defect_class", figures, each.appraiser, category=each.defect)
    if result.reliability:
        yield from rows_of("between", vars(result.reliability))
    for test in result.symmetry:
        yield from rows_of(
            "symmetry",
            {"n": test.n, "bowker_chi2": test.chi2, "bowker_df": test.df, "bowker_p": test.p},
            test.appraiser,
            test.versus,
        )
    if result.grey_zone:
        yield from _grey_zone_rows(result.grey_zone)


def _grey_zone_rows(grey: GreyZone) -> Iterator[Row]:
    figures = {
        f"width_{side}": zone.width if isinstance(zone, Zone) else zone
        for side, zone in (("lower", grey.lower), ("upper", grey.upper))
    }
    figures |= {"width": grey.width, "percent_grr": grey.percent_grr}
    for side, judged in grey.judged.items():
        figures |= {f"judged_width_{side}": judged.width, f"offset_{side}": judged.offset}
    figures |= {"percent_grr_judged": grey.percent_grr_judged, "percent_of_tolerance": grey.percent_of_tolerance}
    return rows_of("grey_zone", figures)
