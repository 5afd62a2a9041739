"""From a Study to its Result: comparisons, agreement tables, cross-check, verdict and findings."""

from __future__ import annotations

from dataclasses import replace

from msa5.kinds.agreement.analysis import crosscheck
from msa5.kinds.agreement.analysis.accuracy import accuracy_of_all, accuracy_of_each, signal_detection
from msa5.kinds.agreement.analysis.agreement import agreement_tables, overall_reliability
from msa5.kinds.agreement.analysis.comparisons import against_standard, between_appraisers, symmetry_tests
from msa5.kinds.agreement.analysis.findings import find
from msa5.kinds.agreement.analysis.fragility import fragility
from msa5.kinds.agreement.analysis.model import Statistics
from msa5.kinds.agreement.analysis.result import Result
from msa5.kinds.agreement.analysis.verdict import judge
from msa5.kinds.agreement.study import Study


def analyze(study: Study) -> Result:
    """Compute every figure of a study, check the kappas against statsmodels, and judge it.

    Raises `CrossCheckError` instead of returning a result that statsmodels does not confirm.

    >>> import msa5, pandas as pd
    >>> parts = ["OK"] * 15 + ["NOK"] * 10
    >>> frame = pd.DataFrame({"Part": range(25), "A-1": parts, "A-2": parts, "Standard": parts})
    >>> result = msa5.analyze(msa5.load_study(frame))
    >>> print(result.verdict, result.cohen_standard[0].kappa)
    acceptable 1.0
    """
    within, each_vs_standard, between, all_vs_standard = agreement_tables(study)
    accuracy = accuracy_of_each(study)
    figures = Statistics(
        study=study,
        cohen=between_appraisers(study),
        cohen_standard=against_standard(study),
        within=within,
        each_vs_standard=each_vs_standard,
        between=between,
        all_vs_standard=all_vs_standard,
        accuracy=accuracy,
        overall_accuracy=accuracy_of_all(study, accuracy),
        reliability=overall_reliability(study),
        symmetry=symmetry_tests(study),
        grey_zone=signal_detection(study),
    )
    checked = crosscheck.cross_check(figures)
    judgement = judge(figures)
    judgement = replace(judgement, fragile=fragility(figures, judgement))
    return Result(**vars(figures), cross_check=checked, judgement=judgement, findings=find(figures, judgement))
