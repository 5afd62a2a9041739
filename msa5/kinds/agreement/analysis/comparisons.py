"""Expanding a study into its comparisons: every pair of appraisers, and each against the standard."""

from __future__ import annotations

import numpy as np

from msa5.kinds.agreement.analysis.model import Comparison, Symmetry
from msa5.kinds.agreement.study import Study
from msa5.stats.cohen import cohen
from msa5.stats.counting import BLANK, Floats, Ratings, cross_tab
from msa5.stats.part_interval import part_interval
from msa5.stats.symmetry import bowker


def compare(
    first: Ratings,
    second: Ratings,
    names: tuple[str, str],
    categories: tuple[str, ...],
    confidence: float,
    scores: Floats | None = None,
) -> Comparison:
    """Trial k meets trial k on the same part, and all trials are pooled, as in AIAG's cross-tab method."""
    table = cross_tab(first, second, len(categories))
    return Comparison(
        **vars(cohen(table, confidence, scores)),
        appraiser=names[0],
        versus=names[1],
        categories=categories,
        ci=part_interval(first, second, table, confidence),
    )


def between_appraisers(study: Study) -> tuple[Comparison, ...]:
    names, ratings, shared = (
        study.appraisers,
        study.ratings,
        (study.categories, study.settings.confidence, study.scores),
    )
    return tuple(
        compare(ratings[one], ratings[other], (names[one], names[other]), *shared) for one, other in study.pairs
    )


def against_standard(study: Study) -> tuple[Comparison, ...]:
    shared = (study.categories, study.settings.confidence, study.scores)
    appraisers = zip(study.appraisers, study.ratings, strict=True) if study.has_standard else ()
    return tuple(compare(ratings, study.standard, (name, ""), *shared) for name, ratings in appraisers)


def symmetry_tests(study: Study) -> tuple[Symmetry, ...]:
    """ISO 22514-7: each appraiser finds a part always good, mixed or always bad, and two are crossed."""
    if not study.accept and len(study.categories) != 2:
        return ()
    classes = {}
    for appraiser, trials in enumerate(study.trials):
        if len(trials) > 1:
            columns = study.columns(appraiser)
            good = study.is_good(columns) if study.accept else columns == 0
            found = good.any(axis=0).astype(np.int8) + good.all(axis=0)
            classes[appraiser] = np.where((columns == BLANK).any(axis=0), BLANK, found).astype(np.int8)
    names = study.appraisers
    return tuple(
        Symmetry(**vars(bowker(cross_tab(classes[one], classes[other], 3))), appraiser=names[one], versus=names[other])
        for one, other in study.pairs
        if one in classes and other in classes
    )
