"""The verdict as release 1.0 gave it: the worst appraiser on the worst criterion, if there is evidence enough."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from msa5.archive.figures import SYMBOLS
from msa5.archive.format1.study import BLANK, StoredStudy

AGREEMENT_TABLES = ("within", "each_vs_standard", "between", "all_vs_standard")
ERROR_RATES = ("miss_rate", "false_alarm_rate")
# Where several criteria fail alike, the first of these decides.
_PRECEDENCE = ("miss_rate", "effectiveness", "cohen_kappa", "fleiss_kappa", "within_agreement", "false_alarm_rate")


@dataclass(frozen=True)
class Score:
    """A judged figure. `value` is None where it is undefined, and `counts` lie behind a rate."""

    criterion: str
    section: str
    appraiser: str
    versus: str
    bounds: tuple[float, ...]
    value: float | None
    counts: tuple[int, int] | None = None

    @property
    def grade(self) -> str:
        if self.value is None:
            return "incomplete"
        sign = -1 if self.criterion in ERROR_RATES else 1
        acceptable, marginal = (sign * self.value >= sign * limit for limit in self.bounds)
        return "acceptable" if acceptable else "marginal" if marginal else "unacceptable"

    @property
    def badness(self) -> tuple[int, int, float]:
        value = (self.value or 0) * (1 if self.criterion in ERROR_RATES else -1)
        return list(SYMBOLS).index(self.grade), -_PRECEDENCE.index(self.criterion), value


def verdict(study: StoredStudy) -> str:
    """If nothing says which category is good, each is taken in turn, and all must give one verdict."""
    verdicts = {_verdict(study, good) for good in good_labels(study)}
    return verdicts.pop() if len(verdicts) == 1 else "incomplete"


def good_labels(study: StoredStudy) -> list[Any]:
    """Each way in which the categories may divide into good and bad."""
    if study.accept or not study.judges_good_and_bad or not study.has_standard:
        return [study.good]
    return [np.arange(len(study.categories)) == each for each in np.unique(study.standard[study.standard != BLANK])]


def deciding(study: StoredStudy, good: Any) -> Score | None:
    defined = [score for score in scores(study, good) if score.value is not None]
    return max(defined, key=lambda score: score.badness, default=None)


def _verdict(study: StoredStudy, good: Any) -> str:
    worst = deciding(study, good)
    if worst and worst.grade == "unacceptable":
        return worst.grade
    if not worst or any(score.value is None for score in scores(study, good)) or not _has_evidence(study, good):
        return "incomplete"
    return worst.grade


def scores(study: StoredStudy, good: Any) -> Iterator[Score]:
    def kappas(criterion: str, *sections: str) -> Iterator[Score]:
        for section in sections if (bounds := study.bounds(criterion)) else ():
            for names in study.having(section, criterion):
                value = study.result(section, criterion, *names)
                yield Score(criterion, section, *names, bounds, float(value) if value else None)

    def rate(criterion: str, section: str, appraiser: str, count: int, total: int) -> Iterator[Score]:
        if bounds := study.bounds(criterion):
            value = 100 * count / total if total else None
            yield Score(criterion, section, appraiser, "", bounds, value, (count, total))

    yield from kappas("cohen_kappa", "cohen_standard", "cohen")
    yield from kappas("fleiss_kappa", *AGREEMENT_TABLES)
    for name, _ in study.having("within", "matched"):
        counts = (study.count("within", each, name) for each in ("matched", "inspected"))
        yield from rate("within_agreement", "within", name, *counts)
    section = "each_vs_standard"
    for name in study.appraisers if study.has_standard else ():
        counts = (study.count(section, f"effectiveness_{each}", name) for each in ("count", "total"))
        yield from rate("effectiveness", section, name, *counts)
        if study.judges_good_and_bad:
            ratings = study.ratings_of(name)
            judged = (ratings != BLANK) & (study.standard != BLANK) & good.any()
            accepted, is_good = good[ratings], good[study.standard]
            for criterion, parts in zip(ERROR_RATES, (judged & ~is_good, judged & is_good), strict=True):
                yield from rate(criterion, section, name, int((parts & (accepted != is_good)).sum()), int(parts.sum()))


def _has_evidence(study: StoredStudy, good: Any) -> bool:
    needed, is_good = study.rules["evidence"], good[study.standard]
    for ratings in map(study.ratings_of, study.appraisers):
        rated = (ratings != BLANK).any(axis=0) & (study.standard != BLANK)
        blanks = 100 * int((ratings == BLANK).sum()) / ratings.size
        if len(ratings) < 2 or rated.sum() < needed["parts"] or blanks > needed["missing_percent"]:
            return False
        if good.any() and (
            (rated & is_good).sum() < needed["good_parts"] or (rated & ~is_good).sum() < needed["bad_parts"]
        ):
            return False
    return True
