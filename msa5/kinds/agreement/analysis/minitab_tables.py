"""Minitab's four agreement tables. The unit is the part, and a part with a blank is left out."""

from __future__ import annotations

import numpy as np

from msa5.kinds.agreement.analysis.model import Agreement
from msa5.kinds.agreement.study import Study
from msa5.stats import kendall
from msa5.stats.cohen import cohen_table
from msa5.stats.counting import Ratings, complete_parts, cross_tab
from msa5.stats.figures import mean_table
from msa5.stats.fleiss import fleiss, fleiss_against
from msa5.stats.proportion import Proportion, proportion
from msa5.stats.reliability import Reliability, reliability


def agreement_tables(
    study: Study,
) -> tuple[tuple[Agreement, ...], tuple[Agreement, ...], Agreement | None, Agreement | None]:
    """Within appraisers, each against the standard, between appraisers, all against the standard."""
    each = {name: study.columns(appraiser) for appraiser, name in enumerate(study.appraisers)}
    several = len(each) > 1
    return (
        tuple(_among(study, name, columns) for name, columns in each.items() if len(columns) > 1),
        tuple(_against_standard(study, name, columns) for name, columns in each.items() if study.has_standard),
        _among(study, "", study.all_columns) if several else None,
        _against_standard(study, "", study.all_columns) if several and study.has_standard else None,
    )


def overall_reliability(study: Study) -> Reliability | None:
    return reliability(study.all_columns, len(study.categories), study.scores) if len(study.appraisers) > 1 else None


def _has_ranks(study: Study) -> bool:
    return study.settings.ordered and len(study.categories) > 2


def _matched(columns: Ratings, confidence: float) -> Proportion:
    return proportion(int((columns == columns[0]).all(axis=0).sum()), columns.shape[1], confidence)


def _among(study: Study, name: str, columns: Ratings) -> Agreement:
    k, columns = len(study.categories), complete_parts(columns)
    return Agreement(
        name,
        _matched(columns, study.settings.confidence),
        fleiss(columns, k),
        cohen_table(cross_tab(columns[0], columns[1], k)) if len(columns) == 2 else None,
        concordance=kendall.concordance(columns, k) if _has_ranks(study) else None,
    )


def _against_standard(study: Study, name: str, columns: Ratings) -> Agreement:
    k = len(study.categories)
    tables = [cross_tab(column, study.standard, k) for column in columns]
    complete = complete_parts(np.vstack([columns, study.standard]))
    return Agreement(
        name,
        _matched(complete, study.settings.confidence),
        fleiss_against(tables),
        mean_table([cohen_table(table) for table in tables]),
        correlation=kendall.correlation(complete[:-1], complete[-1], k) if _has_ranks(study) else None,
    )
