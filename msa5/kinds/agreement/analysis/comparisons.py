"""Expanding a study into its comparisons: every pair of appraisers, and each against the standard."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from msa5.kinds.agreement.study import Study
from msa5.results_table import Row, frame_of, interval_ends, rows_of
from msa5.stats.cohen import CohenKappa, cohen
from msa5.stats.counting import BLANK, Floats, Ratings, cross_tab
from msa5.stats.figures import Interval
from msa5.stats.part_interval import part_interval
from msa5.stats.symmetry import Bowker, bowker

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Comparison(CohenKappa):
    """Cohen's kappa of one appraiser against another, or against the standard.

    A figure that has no value is an `Undefined`, which names the reason.

    Attributes
    ----------
    appraiser, versus : str
        Who is compared. `versus` is empty for the standard.
    categories : tuple of str
        The labels of the cross-tab's rows and columns.
    counts, expected_counts : tuple of tuple
        The cross-tab, with `appraiser` in the rows, and the counts that chance would give.
    n : int
        The number of pairs of ratings.
    p_observed, p_expected, kappa : float
        Observed agreement, chance agreement, and kappa.
    landis_koch : str
        Kappa's band, from "none" to "almost_perfect".
    confidence : float
        The level of all intervals.
    ci : Interval
        The interval that takes the part as the unit, with `low` and `high`. Reports use this one.
    se_cohen, wald, wald_z, wald_p
        Cohen's (1960) standard error, with its interval and two-sided test.
    se_asymptotic, asymptotic
        The standard error of Fleiss, Cohen and Everitt (1969), with its interval.
    se_null, z, p : float
        Their standard error at kappa = 0, with the one-sided test.
    linear, quadratic : Estimate or None
        The weighted kappas, for ordered grades.
    relatives : Relatives
        Scott's pi, Gwet's AC1 and other coefficients.
    """

    appraiser: str
    versus: str
    categories: tuple[str, ...]
    ci: Interval

    def to_frame(self) -> pd.DataFrame:
        """This comparison's rows of the results table."""
        return frame_of(comparison_rows(self))

    def _repr_html_(self) -> str:
        return self.to_frame().drop(columns=["section", "appraiser", "versus"]).to_html(index=False, na_rep="")


@dataclass(frozen=True)
class Symmetry(Bowker):
    appraiser: str
    versus: str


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


def comparison_rows(each: Comparison) -> Iterator[Row]:
    key = "cohen" if each.versus else "cohen_standard"
    figures = {
        "n": each.n,
        "p_observed": each.p_observed,
        "p_expected": each.p_expected,
        "cohen_kappa": each.kappa,
        "landis_koch": each.landis_koch,
        **interval_ends("ci", each.ci),
        "se_cohen": each.se_cohen,
        **interval_ends("wald", each.wald),
        "wald_z": each.wald_z,
        "wald_p": each.wald_p,
        "se_asymptotic": each.se_asymptotic,
        **interval_ends("asymptotic", each.asymptotic),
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
    yield from rows_of(key, figures, each.appraiser, each.versus)
    for category, counts, expected in zip(each.categories, each.counts, each.expected_counts, strict=True):
        for other, count, by_chance in zip(each.categories, counts, expected, strict=True):
            yield from rows_of(
                key, {"count": count, "expected_count": by_chance}, each.appraiser, each.versus, category, other
            )
