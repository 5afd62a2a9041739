"""Every statistic of a study, before any is checked or judged."""

from __future__ import annotations

from msa5.kinds.agreement.analysis.accuracy import accuracy_of_all, accuracy_of_each, signal_detection
from msa5.kinds.agreement.analysis.comparisons import against_standard, between_appraisers, symmetry_tests
from msa5.kinds.agreement.analysis.defect_classes import misses_by_class
from msa5.kinds.agreement.analysis.minitab_tables import agreement_tables, overall_reliability
from msa5.kinds.agreement.analysis.model import Statistics
from msa5.kinds.agreement.study import Study


def statistics(study: Study) -> Statistics:
    within, each_vs_standard, between, all_vs_standard = agreement_tables(study)
    accuracy = accuracy_of_each(study)
    return Statistics(
        study=study,
        cohen=between_appraisers(study),
        cohen_standard=against_standard(study),
        within=within,
        each_vs_standard=each_vs_standard,
        between=between,
        all_vs_standard=all_vs_standard,
        accuracy=accuracy,
        overall_accuracy=accuracy_of_all(study, accuracy),
        class_misses=misses_by_class(study, study.good_categories),
        reliability=overall_reliability(study),
        symmetry=symmetry_tests(study),
        grey_zone=signal_detection(study),
    )
