"""The results table: one row per figure, unrounded and not localised. docs/python.md lists the names."""

from __future__ import annotations

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import permutations
from typing import TYPE_CHECKING, NamedTuple

from msa5.kinds.agreement.analysis.model import Accuracy, Agreement, Comparison
from msa5.kinds.agreement.analysis.wording import REASONS
from msa5.settings import HEADER_FIELDS
from msa5.stats.figures import Interval, Undefined, ratio
from msa5.stats.grey_zone import Zone
from msa5.stats.proportion import Proportion
from msa5.text.messages import ENGLISH, Language, Text, msg

if TYPE_CHECKING:
    import pandas as pd

    from msa5.kinds.agreement.analysis.result import Result

Value = float | int | str
_FORMULA = re.compile(r"'+[=+\-@]|[=@\t\r]|[+-](?!$|\d*[.,]?\d+(?:[eE][+-]?\d+)?$)")


class Row(NamedTuple):
    section: str
    appraiser: str
    versus: str
    category: str
    versus_category: str
    statistic: str
    value: Value | None
    note: str


def _rows(
    section: str,
    figures: Mapping[str, Value | Undefined | None],
    appraiser: str = "",
    versus: str = "",
    category: str = "",
    versus_category: str = "",
) -> Iterator[Row]:
    """A figure of None does not apply, and has no row."""
    key = section, appraiser, versus, category, versus_category
    for statistic, figure in figures.items():
        if isinstance(figure, Undefined):
            yield Row(*key, statistic, None, str(REASONS[figure]))
        elif figure is not None:
            yield Row(*key, statistic, figure, "")


def _interval(name: str, interval: Interval) -> dict[str, Value | Undefined]:
    return {f"{name}_low": interval.low, f"{name}_high": interval.high}


def _rate(name: str, share: Proportion | None) -> dict[str, Value | Undefined]:
    if share is None:
        return {}
    return {
        name: share.percent,
        f"{name}_count": share.count,
        f"{name}_total": share.total,
        **_interval(name, share.interval),
    }


def comparison_rows(each: Comparison) -> Iterator[Row]:
    key = "cohen" if each.versus else "cohen_standard"
    figures = {
        "n": each.n,
        "p_observed": each.p_observed,
        "p_expected": each.p_expected,
        "cohen_kappa": each.kappa,
        "landis_koch": each.landis_koch,
        **_interval("ci", each.ci),
        "se_cohen": each.se_cohen,
        **_interval("wald", each.wald),
        "wald_z": each.wald_z,
        "wald_p": each.wald_p,
        "se_asymptotic": each.se_asymptotic,
        **_interval("asymptotic", each.asymptotic),
        "se_null": each.se_null,
        "z": each.z,
        "p": each.p,
        **vars(each.relatives),
    }
    for name, weighted in (("linear", each.linear), ("quadratic", each.quadratic)):
        if weighted:
            figures |= {
                f"{name}_{figure}": getattr(weighted, figure)
                for figure in ("kappa", "se_asymptotic", "se_null", "z", "p")
            }
    yield from _rows(key, figures, each.appraiser, each.versus)
    for category, counts, expected in zip(each.categories, each.counts, each.expected_counts, strict=True):
        for other, count, by_chance in zip(each.categories, counts, expected, strict=True):
            yield from _rows(
                key, {"count": count, "expected_count": by_chance}, each.appraiser, each.versus, category, other
            )


def _agreement_rows(section: str, line: Agreement, categories: tuple[str, ...]) -> Iterator[Row]:
    matched = line.matched
    figures = {
        "inspected": matched.total,
        "matched": matched.count,
        "percent": matched.percent,
        **_interval("percent", matched.interval),
    }
    if line.concordance:
        figures |= {f"kendall_{name}": value for name, value in vars(line.concordance).items()}
    if tau := line.correlation:
        figures |= {"kendall_tau": tau.tau, "kendall_tau_se": tau.se, "kendall_tau_z": tau.z, "kendall_tau_p": tau.p}
    yield from _rows(section, figures, line.appraiser)
    for name, table in (("fleiss", line.fleiss), ("cohen", line.cohen)):
        for category, test in zip(("", *categories), (table.overall, *table.by_category), strict=True) if table else ():
            tested = {f"{name}_kappa": test.kappa, f"{name}_se": test.se, f"{name}_z": test.z, f"{name}_p": test.p}
            yield from _rows(section, tested, line.appraiser, category=category)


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
    yield from _rows(section, figures, each.appraiser)
    for category, share in zip(categories, each.by_standard, strict=True):
        yield from _rows(section, _rate("accuracy", share), each.appraiser, category=category)
    for rated, true in permutations(range(len(categories)), 2):
        count = each.always_wrong[rated][true]
        always = {
            "always_wrong_count": count,
            "always_wrong_percent": ratio(100 * count, each.complete_by_standard[true], Undefined.NO_RATINGS),
        }
        yield from _rows(section, always, each.appraiser, "", categories[rated], categories[true])


def _study_rows(result: Result) -> Iterator[Row]:
    study, judgement = result.study, result.judgement
    header = {key: value for key in HEADER_FIELDS if (value := getattr(study.settings, key))}
    yield from _rows(
        "study",
        {
            "parts": len(study.parts),
            "appraisers": len(study.appraisers),
            "trials": study.trial_count,
            "missing": study.missing,
        },
    )
    unknown = Undefined.GOOD_LABEL_UNKNOWN if study.judges_good_and_bad else ""
    yield from _rows(
        "study",
        {
            "accept": ", ".join(study.accept) or unknown,
            "rules": study.rules.name,
            "confidence": study.settings.confidence,
        },
    )
    yield Row("study", "", "", "", "", "verdict", str(judgement.verdict), str(judgement.reason))
    yield Row("study", "", "", "", "", "fragile", int(bool(judgement.fragile)), str(judgement.fragile or ""))
    yield from _rows(
        "study", {key: ", ".join(value) if isinstance(value, tuple) else str(value) for key, value in header.items()}
    )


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
    if result.reliability:
        yield from _rows("between", vars(result.reliability))
    for test in result.symmetry:
        yield from _rows(
            "symmetry",
            {"n": test.n, "bowker_chi2": test.chi2, "bowker_df": test.df, "bowker_p": test.p},
            test.appraiser,
            test.versus,
        )
    if grey := result.grey_zone:
        widths = {
            f"width_{side}": zone.width if isinstance(zone, Zone) else zone
            for side, zone in (("lower", grey.lower), ("upper", grey.upper))
        }
        yield from _rows("grey_zone", {**widths, "width": grey.width, "percent_grr": grey.percent_grr})


def all_rows(result: Result, language: Language = ENGLISH) -> Iterator[Row]:
    """The figures, then the findings, how the file was read, and the cross-check."""
    yield from figure_rows(result)
    for finding in result.findings:
        yield Row("finding", "", "", "", "", finding.code, language.say(finding.message), language.say(finding.action))
    source = result.study.source
    notes: list[Text] = [*source.reading]
    if source.ignored_sheets:
        notes.append(msg("{count} other {count:sheet|sheets} ignored.", count=len(source.ignored_sheets)))
    yield from _rows("reading", {f"note_{number}": language.say(note) for number, note in enumerate(notes, 1)})
    yield from _rows("cross_check", vars(result.cross_check))


def spreadsheet_text(text: str) -> str:
    """An apostrophe keeps a spreadsheet from running text as a formula. -2 and a lone + or - need none."""
    return f"'{text}" if _FORMULA.match(text) else text


def as_csv(header: Iterable[str], rows: Iterable[Iterable[object]]) -> str:
    out = io.StringIO()
    writer = csv.writer(out, lineterminator="\n")
    writer.writerow(header)
    writer.writerows([spreadsheet_text(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    return out.getvalue()


def csv_bytes(text: str) -> bytes:
    """UTF-8, with the mark that Excel needs wherever there is more than ASCII."""
    return text.encode("utf-8" if text.isascii() else "utf-8-sig")


def as_json(rows: Iterable[Row]) -> str:
    return "[\n" + ",\n".join(json.dumps(row._asdict(), ensure_ascii=False, allow_nan=False) for row in rows) + "\n]\n"


def frame_of(rows: Iterable[Row]) -> pd.DataFrame:
    import pandas as pd

    listed = list(rows)
    frame = pd.DataFrame(listed, columns=list(Row._fields))
    return frame.assign(value=pd.Series([row.value for row in listed], dtype=object))
