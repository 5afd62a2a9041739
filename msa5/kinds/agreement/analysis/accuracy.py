"""How ratings differ from the standard: accuracy, misses, false alarms and the grey zone."""

from __future__ import annotations

import numpy as np

from msa5.kinds.agreement.analysis.model import Accuracy
from msa5.kinds.agreement.study import Study
from msa5.stats.counting import BLANK, Counts, Flags, Ratings, cross_tab
from msa5.stats.figures import Undefined
from msa5.stats.grey_zone import GreyZone, grey_zone
from msa5.stats.proportion import Proportion, interval_by_part, proportion


def accuracy_of_each(study: Study) -> tuple[Accuracy, ...]:
    return tuple(_accuracy(study, appraiser) for appraiser in range(len(study.appraisers)) if study.has_standard)


def accuracy_of_all(study: Study, each: tuple[Accuracy, ...]) -> Accuracy | None:
    """The totals of Minitab's Assistant. Per-part figures count each pair of appraiser and part."""
    if not each:
        return None

    def total(*shares: Proportion | None) -> Proportion:
        given = [share for share in shares if share]
        reason = given[0].percent if isinstance(given[0].percent, Undefined) else Undefined.NO_RATINGS
        return proportion(sum(s.count for s in given), sum(s.total for s in given), study.settings.confidence, reason)

    return Accuracy(
        "",
        total(*(one.accuracy for one in each)),
        tuple(map(total, *(one.by_standard for one in each))),
        tuple(map(total, *(one.by_trial for one in each))),
        each[0].misses and total(*(one.misses for one in each)),
        each[0].false_alarms and total(*(one.false_alarms for one in each)),
        total(*(one.effectiveness for one in each)),
        total(*(one.mixed for one in each)),
        tuple(map(tuple, np.sum([one.always_wrong for one in each], axis=0).tolist())),
        tuple(np.sum([one.complete_by_standard for one in each], axis=0).tolist()),
    )


def error_rates(table: Counts, good: Flags, confidence: float) -> tuple[Proportion, Proportion]:
    """Misses and false alarms per rating, from a cross-tab against the standard. Whatever is not good is bad."""
    if not good.any():
        unknown = proportion(0, 0, confidence, Undefined.GOOD_LABEL_UNKNOWN)
        return unknown, unknown
    return (
        proportion(table[good][:, ~good].sum(), table[:, ~good].sum(), confidence, Undefined.NO_BAD_PARTS),
        proportion(table[~good][:, good].sum(), table[:, good].sum(), confidence, Undefined.NO_GOOD_PARTS),
    )


def _accuracy(study: Study, appraiser: int) -> Accuracy:
    k, confidence, standard = len(study.categories), study.settings.confidence, study.standard
    trials = [cross_tab(column, standard, k) for column in study.ratings[appraiser]]
    table = np.sum(trials, axis=0)
    columns = study.columns(appraiser)
    complete = (columns != BLANK).all(axis=0) & (standard != BLANK)
    wrong = study.is_wrong(columns).any(axis=0)
    steady = complete & (columns == columns[0]).all(axis=0)
    always: Ratings = np.where(steady, columns[0], BLANK).astype(np.int8)
    misses, false_alarms = (
        error_rates(table, study.good_categories, confidence) if study.judges_good_and_bad else (None, None)
    )
    return Accuracy(
        study.appraisers[appraiser],
        accuracy=proportion(table.trace(), table.sum(), confidence),
        by_standard=tuple(proportion(table[each, each], table[:, each].sum(), confidence) for each in range(k)),
        by_trial=tuple(proportion(trial.trace(), trial.sum(), confidence) for trial in trials),
        misses=misses,
        false_alarms=false_alarms,
        effectiveness=proportion((complete & ~wrong).sum(), (complete | wrong).sum(), confidence),
        mixed=proportion((complete & ~steady).sum(), complete.sum(), confidence),
        always_wrong=tuple(map(tuple, cross_tab(always, standard, k).tolist())),
        complete_by_standard=tuple(np.bincount(standard[complete], minlength=k).tolist()),
        misses_by_part=interval_by_part(misses, len(columns), confidence) if misses else None,
        false_alarms_by_part=interval_by_part(false_alarms, len(columns), confidence) if false_alarms else None,
    )


def acceptance(study: Study) -> tuple[Flags, np.typing.NDArray[np.float64]]:
    """The parts that have a reference value and a rating, and the share of their ratings that accept them."""
    rated = study.ratings_per_part
    known = (rated > 0) & ~np.isnan(study.reference_values)
    return known, study.is_good(study.all_columns).sum(axis=0)[known] / rated[known]


def signal_detection(study: Study) -> GreyZone | None:
    if not (study.settings.limits and study.accept) or not study.has_values:
        return None
    known, accepted = acceptance(study)
    return grey_zone(study.reference_values[known], accepted, study.specification)
