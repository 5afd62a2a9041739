"""Misses by defect class. A pooled miss rate hides a rare defect that is never seen."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from msa5.kinds.agreement.study import Study
from msa5.stats.counting import BLANK, Flags
from msa5.stats.proportion import Proportion, proportion


@dataclass(frozen=True)
class ClassMisses:
    """How often one appraiser accepted the `parts` bad parts of one defect class."""

    appraiser: str
    defect: str
    parts: int
    misses: Proportion


def defect_classes(study: Study, good: Flags) -> dict[str, Flags]:
    """The bad parts of each class: by the defect column, and by the standard if it has several bad categories."""
    is_bad = np.append(~good, False)[study.standard] & good.any()
    bad_categories = np.unique(study.standard[is_bad]).tolist()
    classes: dict[str, Flags] = {}
    if len(bad_categories) > 1:
        classes = {study.categories[each]: study.standard == each for each in bad_categories}
    defects = np.array(study.defects, object)
    for defect in sorted(set(defects[is_bad].tolist()) - {""}) if study.defects else ():
        classes[defect] = classes.get(defect, False) | (is_bad & (defects == defect))
    return classes


def misses_by_class(study: Study, good: Flags) -> tuple[ClassMisses, ...]:
    classes = defect_classes(study, good) if study.judges_good_and_bad else {}
    if not classes:
        return ()
    accepted = np.append(good, False)[study.ratings].sum(axis=1)
    rated = (study.ratings != BLANK).sum(axis=1)
    return tuple(
        ClassMisses(
            name,
            defect,
            int(parts.sum()),
            proportion(accepted[index, parts].sum(), rated[index, parts].sum(), study.settings.confidence),
        )
        for index, name in enumerate(study.appraisers)
        for defect, parts in classes.items()
    )
