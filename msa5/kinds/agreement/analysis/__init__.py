"""From a Study to its Result: comparisons, agreement tables, cross-check, verdict and findings."""

from __future__ import annotations

from dataclasses import replace

from msa5.kinds.agreement.analysis import crosscheck
from msa5.kinds.agreement.analysis.accuracy import accuracy_of_all, accuracy_of_each, signal_detection
from msa5.kinds.agreement.analysis.comparisons import against_standard, between_appraisers, symmetry_tests
from msa5.kinds.agreement.analysis.findings import find
from msa5.kinds.agreement.analysis.fragility import fragility
from msa5.kinds.agreement.analysis.judge import judge
from msa5.kinds.agreement.analysis.minitab_tables import agreement_tables, overall_reliability
from msa5.kinds.agreement.analysis.model import Statistics
from msa5.kinds.agreement.analysis.result import Result
from msa5.kinds.agreement.study import Study


def analyse(study: Study) -> Result:
    """Compute every figure, check the kappas against statsmodels, and judge the study."""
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
