"""The rows of figures that release 1.0 printed, in its order and with its digits."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterator
from itertools import permutations

from msa5.archive.figures import SYMBOLS, UNDEFINED
from msa5.archive.format1.study import BLANK, NOT_APPLICABLE, SHAPED, StoredStudy
from msa5.archive.format1.verdict import AGREEMENT_TABLES, ERROR_RATES, Score, scores

_SCORECARD = (
    ("cohen_kappa", "cohen_standard"),
    ("cohen_kappa", "cohen"),
    ("fleiss_kappa", "within"),
    ("fleiss_kappa", "each_vs_standard"),
    ("within_agreement", "within"),
    *((criterion, "each_vs_standard") for criterion in ("effectiveness", *ERROR_RATES)),
)
_SAME_COLUMN = {"between": "within", "all_vs_standard": "each_vs_standard"}
_RELATIVES = (
    *("scott_pi", "brennan_prediger", "gwet_ac1", "kappa_max", "prevalence_index", "bias_index"),
    *("linear_kappa", "quadratic_kappa"),
)
# Past these sizes release 1.0 printed only a part of a table, or none of it.
_MOST_APPRAISERS, _MOST_PAIRS, _LOWEST_PAIRS, _MATRIX_APPRAISERS = 12, 45, 6, 16
_MOST_CELLS, _MOST_CATEGORIES, _MOST_KAPPA_ROWS, _MOST_COLUMNS, _MOST_PARTS = 1300, 12, 70, 16, 12


Row = list[str]


def rows(study: StoredStudy) -> Iterator[Row]:
    """All but the data sheet."""
    for table in (_scorecard, _cohen, _agreement, _disagreement, _fleiss, _kendall, _accuracy, _attention, _symmetry):
        yield from table(study)


def limit_text(study: StoredStudy, criterion: str) -> str:
    is_kappa = criterion.endswith("kappa")
    limits = [study.say.number(limit, 2 if is_kappa else 0, limit) for limit in study.bounds(criterion)]
    shown = limits if "marginal" in study.rules[criterion] else limits[:1]
    return f"{'≤' if criterion in ERROR_RATES else '≥'} {' / '.join(shown)}{'' if is_kappa else ' %'}"


def score_text(study: StoredStudy, score: Score) -> str:
    if score.value is None:
        return UNDEFINED
    return (
        study.say.rate(*score.counts, *score.bounds)
        if score.counts
        else study.say.number(score.value, 2, *score.bounds)
    )


def _scorecard(study: StoredStudy) -> Iterator[Row]:
    worst: dict[str, dict[tuple[str, str], Score]] = defaultdict(dict)
    for score in sorted(scores(study, study.good), key=lambda each: each.badness):
        for appraiser in {score.appraiser, score.versus or score.appraiser}:
            worst[appraiser][score.criterion, _SAME_COLUMN.get(score.section, score.section)] = score
    columns = [key for key in _SCORECARD if any(key in row for row in worst.values())]
    if not columns:
        return

    def cell(score: Score | None) -> str:
        if score is None:
            return NOT_APPLICABLE
        return UNDEFINED if score.value is None else f"{SYMBOLS[score.grade]} {score_text(study, score)}"

    def weakness(appraiser: str) -> tuple[int, int, float]:
        return max((score.badness for score in worst[appraiser].values()), default=(0, 0, 0.0))

    shown = study.appraisers
    if len(shown) > _MOST_APPRAISERS:
        shown = sorted(shown, key=weakness, reverse=True)[:_MOST_APPRAISERS]
    in_full = len(shown) <= 4 and not SHAPED.search("".join(shown))
    yield [study.say("Limits"), *(limit_text(study, criterion) for criterion, _ in columns)]
    for name in shown:
        yield [name if in_full else study.name(name), *(cell(worst[name].get(key)) for key in columns)]
    if "" in worst:
        yield [study.say("All appraisers"), *(cell(worst[""].get(key)) for key in columns)]


def _cohen(study: StoredStudy) -> Iterator[Row]:
    pairs, against_standard = study.having("cohen", "n"), study.having("cohen_standard", "n")
    if len(pairs) > _MOST_PAIRS:
        yield from _matrix(study) if len(study.appraisers) <= _MATRIX_APPRAISERS else ()
        pairs = sorted(pairs, key=lambda names: float(study.result("cohen", "cohen_kappa", *names) or -2))
        del pairs[_LOWEST_PAIRS:]
    listed, k = pairs + against_standard, len(study.categories)
    fitting = [
        each for each in (listed, against_standard) if len(each) * k * k <= _MOST_CELLS and k <= _MOST_CATEGORIES
    ]
    for names in fitting[0] if fitting else ():
        yield from _cross_tab(study, names)
    tables = zip(*(_comparison(study, names) for names in listed), strict=True)
    yield from (row for table in tables for row in table)


def _matrix(study: StoredStudy) -> Iterator[Row]:
    for number, name in enumerate(study.appraisers):
        kappas = (study.result("cohen", "cohen_kappa", other, name) for other in study.appraisers[:number])
        figures = (study.say.number(kappa, 2, *study.bounds("cohen_kappa")) for kappa in kappas)
        yield [f"{number + 1}. {study.name(name)}", *figures]


def _cross_tab(study: StoredStudy, names: tuple[str, str]) -> Iterator[Row]:
    section, labels = "cohen" if names[1] else "cohen_standard", study.categories
    counts = [[study.count(section, "count", *names, row, column) for column in labels] for row in labels]
    yield [study.pair(*names)]
    for label, line in zip(labels, counts, strict=True):
        expected = (study.result(section, "expected_count", *names, label, column) for column in labels)
        cells = (
            f"{count} ({study.say.number(by_chance, 1)})" if by_chance else str(count)
            for count, by_chance in zip(line, expected, strict=True)
        )
        yield [label, *cells, str(sum(line))]
    totals = [sum(column) for column in zip(*counts, strict=True)]
    yield [study.say("Total"), *map(str, totals), str(sum(totals))]


def _comparison(study: StoredStudy, names: tuple[str, str]) -> list[Row]:
    """Its row in the table of kappas, in that of errors and tests, and in that of related coefficients."""
    section, say, label = "cohen" if names[1] else "cohen_standard", study.say, study.pair(*names)

    def number(statistic: str, digits: int, *limits: float) -> str:
        return say.number(study.result(section, statistic, *names), digits, *limits)

    def interval(name: str) -> str:
        low, high = (study.result(section, f"{name}_{end}", *names) for end in ("low", "high"))
        return say.interval(low, high, 3)

    band = say((study.result(section, "landis_koch", *names) or UNDEFINED).replace("_", " "))
    kappa = number("cohen_kappa", 4, *study.bounds("cohen_kappa"))
    textbook = [number("se_cohen", 4), interval("wald"), number("wald_z", 2), number("wald_p", 4)]
    asymptotic = [number("se_asymptotic", 4), interval("asymptotic")]
    relatives = [number(each, 3) for each in _RELATIVES if study.result(section, each, *names) is not None]
    return [
        [label, number("n", 0), number("p_observed", 4), number("p_expected", 4), kappa, interval("ci"), band],
        [label, *textbook, *asymptotic, number("se_null", 4), number("z", 2), number("p", 4)],
        [label, *relatives],
    ]


def _lines(study: StoredStudy, statistic: str, *sections: str) -> list[tuple[str, str]]:
    """The section and appraiser of each line that has the figure."""
    return [(each, name) for each in sections or AGREEMENT_TABLES for name, _ in study.having(each, statistic)]


def _agreement(study: StoredStudy) -> Iterator[Row]:
    for section, name in _lines(study, "inspected"):
        inspected, matched, percent, low, high = (
            study.result(section, each, name)
            for each in ("inspected", "matched", "percent", "percent_low", "percent_high")
        )
        figures = [str(inspected), str(matched), study.say.number(percent, 2), study.say.interval(low, high, 2)]
        yield [study.name(name), *figures]


def _disagreement(study: StoredStudy) -> Iterator[Row]:
    section, say = "each_vs_standard", study.say
    for name in study.appraisers if study.has_standard else ():
        directions = [(name, "", rated, true) for true, rated in permutations(study.categories, 2)]
        counts = [study.count(section, "always_wrong_count", *each) for each in directions]
        shares = [say.number(study.result(section, "always_wrong_percent", *each), 2) for each in directions]
        if len(study.categories) != 2:
            complete = study.count(section, "inspected", name)
            counts, shares = [sum(counts)], [say.number(100 * sum(counts) / complete if complete else "", 2)]
        counts.append(study.count(section, "mixed_count", name))
        shares.append(say.number(study.result(section, "mixed_percent", name), 2))
        yield [study.name(name), *(str(cell) for pair in zip(counts, shares, strict=True) for cell in pair)]


def _fleiss(study: StoredStudy) -> Iterator[Row]:
    k = len(study.categories)
    for section in AGREEMENT_TABLES:
        lines = study.having(section, "fleiss_kappa")
        by_category = k > 2 and len(lines) * (k + 1) <= _MOST_KAPPA_ROWS
        methods = ("fleiss", "cohen") if study.having(section, "cohen_kappa") else ("fleiss",)
        for name, _ in lines:
            for category in (*(study.categories if by_category else ()), ""):
                cells = [study.name(name), category or study.say("Overall")]
                for method in methods:
                    for figure, digits in (("kappa", 6), ("se", 7), ("z", 5), ("p", 4)):
                        value = study.result(section, f"{method}_{figure}", name, "", category)
                        limits = study.bounds("fleiss_kappa") if (method, figure) == ("fleiss", "kappa") else ()
                        cells.append(study.say.number(value, digits, *limits))
                yield cells


def _kendall(study: StoredStudy) -> Iterator[Row]:
    for columns in ({"w": 6, "chi2": 3, "df": 0, "p": 4}, {"tau": 6, "tau_se": 7, "tau_z": 4, "tau_p": 4}):
        for section, name in _lines(study, f"kendall_{next(iter(columns))}"):
            values = {figure: study.result(section, f"kendall_{figure}", name) for figure in columns}
            yield [study.name(name), *(study.say.number(values[each], digits) for each, digits in columns.items())]


def _accuracy(study: StoredStudy) -> Iterator[Row]:
    if not study.has_standard:
        return
    say, names = study.say, [*study.appraisers, *([""] if study.appraisers[1:] else [])]
    trials = range(1, max(trial for _, trial in study.columns) + 1)
    split = []
    for name in names:
        section = "each_vs_standard" if name else "overall_accuracy"

        def rate(statistic: str, category: str = "", section: str = section, name: str = name) -> str:
            counts = (study.count(section, f"{statistic}_{each}", name, "", category) for each in ("count", "total"))
            return say.rate(*counts, *study.bounds(statistic))

        low, high = (study.result(section, f"accuracy_{end}", name) for end in ("low", "high"))
        errors = map(rate, ERROR_RATES) if study.judges_good_and_bad and study.accept else ()
        complete = sum(
            study.count("each_vs_standard", "inspected", each) for each in study.appraisers if name in ("", each)
        )
        mixed = say.rate(study.count(section, "mixed_count", name), complete)
        yield [study.name(name), rate("accuracy"), say.interval(low, high, 1), *errors, mixed]
        split.append(
            [*(rate("accuracy", each) for each in study.categories), *(_in_trial(study, name, n) for n in trials)]
        )
    if max(len(study.categories), len(trials)) <= _MOST_COLUMNS:
        count = len(split[0])
        width = math.ceil(count / math.ceil(count / 5))
        for start in range(0, count, width):
            for name, cells in zip(names, split, strict=True):
                yield [study.name(name), *cells[start : start + width]]


def _in_trial(study: StoredStudy, appraiser: str, trial: int) -> str:
    ratings = study.ratings[[appraiser in ("", name) and number == trial for name, number in study.columns]]
    judged = (ratings != BLANK) & (study.standard != BLANK)
    right = judged & (ratings == study.standard)
    return study.say.rate(int(right.sum()), int(judged.sum())) if judged.any() else NOT_APPLICABLE


def _attention(study: StoredStudy) -> Iterator[Row]:
    wrong, say, labels = study.deviations, study.say, [*study.categories, NOT_APPLICABLE]
    is_bad = (study.standard != BLANK) & ~study.good[study.standard]
    missed = (wrong & study.good[study.ratings] & is_bad).any(axis=0)
    counts = wrong.sum(axis=0)
    has_values = any(value is not None for value in study.values)
    for part in sorted(counts.nonzero()[0], key=lambda each: (not missed[each], -counts[each]))[:_MOST_PARTS]:
        ratings, value = study.ratings[:, part], study.values[part]
        by = [name for (name, _), is_wrong in zip(study.columns, wrong[:, part], strict=True) if is_wrong]
        yield (
            [
                study.parts[part],
                labels[study.standard[part]],
                *([NOT_APPLICABLE if value is None else say.measure(value)] if has_values else []),
                f"{len(by)}/{(ratings != BLANK).sum()}",
                say.listed([labels[code] for code in sorted(set(ratings[wrong[:, part]]))]),
                say.listed([f"{study.name(name)} ({by.count(name)})" for name in dict.fromkeys(by)]),
            ]
        )


def _symmetry(study: StoredStudy) -> Iterator[Row]:
    pairs, columns = study.having("symmetry", "n"), {"n": 0, "bowker_chi2": 3, "bowker_df": 0, "bowker_p": 4}
    if len(pairs) > _LOWEST_PAIRS:
        pairs.sort(key=lambda names: -float(study.result("symmetry", "bowker_chi2", *names) or 0))
    for names in pairs[:_LOWEST_PAIRS]:
        figures = (study.say.number(study.result("symmetry", each, *names), digits) for each, digits in columns.items())
        yield [study.pair(*names), *figures]
