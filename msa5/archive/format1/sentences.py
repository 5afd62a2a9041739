"""What release 1.0 printed outside its tables of results: in findings, notes and the kappa chart."""

from __future__ import annotations

import json
import math
import re
from collections.abc import Iterator

import numpy as np

from msa5.archive.format1.study import BLANK, StoredStudy
from msa5.archive.format1.tables import limit_text, score_text
from msa5.archive.format1.verdict import ERROR_RATES, Score, deciding, good_labels, scores
from msa5.stats.proportion import exact_interval

FIGURE = re.compile(r"(?<![\d.,])\d+(?:[.,]\d+(?:\s?%)?|\s?%)")
"""A number with a decimal mark or a percent sign."""
_CRITERIA = ("cohen_kappa", "fleiss_kappa", "effectiveness", "within_agreement", *ERROR_RATES)
_FIXED = "30 %; 100 %"  # The usual limit for %GRR, and where an interval is one-sided
_NAMED_APPRAISERS = 3
_OVERALL = ("alpha_nominal", "alpha_ordinal", "alpha_interval", "gwet_ac1", "icc")


def deciding_figure(study: StoredStudy) -> str | None:
    """The figure in the sentence under a verdict of marginal or unacceptable."""
    score = deciding(study, good_labels(study)[0])
    return score_text(study, score) if score else None


def required_texts(study: StoredStudy) -> Iterator[str]:
    """The notes, the original file, and the findings on who misjudged which parts."""
    source = study.manifest["source"]
    yield from (study.settings.get("notes", ""), source["name"], source["sha256"])
    is_good, is_bad = (np.append(side, False) for side in (study.good, ~study.good))
    errors = {
        "{appraiser} accepted bad {parts:part|parts} {parts}": (is_good, is_bad),
        "{appraiser} rejected good {parts:part|parts} {parts}": (is_bad, is_good),
    }
    for template, (rated, standard) in errors.items():
        wrong = {name: rated[study.ratings_of(name)] & standard[study.standard] for name in study.appraisers}
        for name in sorted(wrong, key=lambda each: -wrong[each].sum())[:_NAMED_APPRAISERS]:
            if parts := [study.parts[part] for part in np.flatnonzero(wrong[name].any(axis=0))]:
                yield study.say(template, appraiser=study.name(name), parts=parts)


def charted_kappas(study: StoredStudy) -> list[str]:
    """The column of figures that ends the chart on page one."""
    if study.bounds("fleiss_kappa") and not study.bounds("cohen_kappa"):
        statistic, sections = "fleiss_kappa", ["within", "each_vs_standard", "between", "all_vs_standard"]
    else:
        statistic, sections = "cohen_kappa", ["cohen", "cohen_standard"]
    kappas = [study.result(each, statistic, *names) for each in sections for names in study.having(each, statistic)]
    most = 10 if len(study.appraisers) <= 6 else 6
    if len(kappas) > most:
        kappas = sorted(kappas, key=lambda kappa: float(kappa or -2))[:most]
    return [study.say.number(kappa, 2, *study.bounds(statistic)) for kappa in kappas]


def possible_figures(study: StoredStudy) -> set[str]:
    texts = [_FIXED, *_of_the_rules(study), *_of_the_findings(study), *_of_the_grey_zone(study)]
    for good in (study.good, good_labels(study)[0]):
        texts += [text for score in scores(study, good) for text in _of_a_score(study, score)]
    texts += [study.say.number(study.result("between", each), 3) for each in _OVERALL]
    difference = study.manifest["cross_check"]["largest_difference"]
    texts.append(study.say.measure(float(f"{difference:.1e}")))
    return {"".join(figure.split()) for text in texts for figure in FIGURE.findall(text)}


def own_text(study: StoredStudy) -> str:
    """All that the author typed, or that was copied from the original file, without spaces."""
    about = [study.settings, study.rules["name"], study.rules.get("source"), study.parts, study.appraisers]
    about += [study.manifest[key] for key in ("msa5", "source", "reading", "doubts")]
    about.append(study.manifest["cross_check"]["statsmodels_version"])
    about += [study.say.date(study.settings["date"])] if "date" in study.settings else []
    return "".join(json.dumps(about, ensure_ascii=False, default=str).split())


def _of_the_rules(study: StoredStudy) -> Iterator[str]:
    say, blanks = study.say, study.rules["evidence"]["missing_percent"]
    level = round(100 * study.settings["confidence"], 6)
    yield from (say.number(each, 0, each, percent=True) for each in (level, blanks))
    for criterion in filter(study.bounds, _CRITERIA):
        yield limit_text(study, criterion)
        yield from (say.number(limit, 0, limit, percent=True) for limit in study.bounds(criterion))
    for ratings in map(study.ratings_of, study.appraisers):
        yield say.number(100 * int((ratings == BLANK).sum()) / ratings.size, 1, blanks, percent=True)


def _of_a_score(study: StoredStudy, score: Score) -> Iterator[str]:
    """Its value, and the ends of the interval by which a verdict was called fragile."""
    yield score_text(study, score)
    if score.counts and score.counts[1]:
        trials = len(study.ratings_of(score.appraiser)) if score.criterion in ERROR_RATES else 1
        count, total = (each / trials for each in score.counts)
        ends = exact_interval(count, total, study.settings["confidence"])
        yield from (study.say.number(float(end), 1, *score.bounds, percent=True) for end in (ends.low, ends.high))
    for end in ("ci_low", "ci_high") if score.criterion == "cohen_kappa" else ():
        yield study.say.number(study.result(score.section, end, score.appraiser, score.versus), 2, *score.bounds)


def _of_the_findings(study: StoredStudy) -> Iterator[str]:
    say, confidence = study.say, study.settings["confidence"]
    for name in study.appraisers:
        yield say.number(study.result("each_vs_standard", "miss_rate", name), 1, 5, percent=True)
    for names in study.having("symmetry", "n"):
        yield say.number(study.result("symmetry", "bowker_p", *names), 3, 0, 1 - confidence)
    for section in ("cohen", "cohen_standard"):
        for names in study.having(section, "n"):
            yield from _of_a_low_kappa(study, section, names)
    bad = int(((study.standard != BLANK) & ~study.good[study.standard] & (study.ratings != BLANK).any(axis=0)).sum())
    if bad:
        bound = float(exact_interval(0, bad, confidence).high)
        yield say.number(bound, int(bound < 10), percent=True)


def _of_a_low_kappa(study: StoredStudy, section: str, names: tuple[str, str]) -> Iterator[str]:
    """The finding that kappa is low although nine ratings in ten agree."""
    observed, labels = float(study.result(section, "p_observed", *names) or 0), study.categories
    if observed >= 0.9:
        counts = np.array([[study.count(section, "count", *names, row, each) for each in labels] for row in labels])
        totals = counts.sum(axis=0) + (counts.sum(axis=1) if names[1] else 0)
        shares = (100 * observed, float(100 * totals.max() / totals.sum()))
        yield from (study.say.number(share, 0, percent=True) for share in shares)
        yield from (study.say.number(study.result(section, each, *names), 2) for each in ("cohen_kappa", "gwet_ac1"))


def _of_the_grey_zone(study: StoredStudy) -> Iterator[str]:
    grr = study.result("grey_zone", "percent_grr")
    if grr is None:
        return
    yield study.say.number(grr, 1, 10, 30, percent=True)
    yield study.say.number(grr, 0, 30, percent=True)
    limits = [limit for limit in study.settings["limits"] if limit != "open"]
    widths = [study.result("grey_zone", each) for each in ("width_lower", "width_upper", "width")]
    divisors = [limits[-1] - limits[0], 6 * study.settings.get("process_sigma", math.inf)]
    values = [*limits, *divisors, *(float(width) for width in widths if width), *study.values]
    yield from (study.say.measure(value) for value in values if value is not None)
