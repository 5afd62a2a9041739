"""From a Study to its Result: comparisons, agreement tables, cross-check, verdict and findings."""

from __future__ import annotations

from dataclasses import replace

from msa5.kinds.agreement.analysis import crosscheck
from msa5.kinds.agreement.analysis.figures import statistics
from msa5.kinds.agreement.analysis.findings import find
from msa5.kinds.agreement.analysis.fragility import fragility
from msa5.kinds.agreement.analysis.judge import judge
from msa5.kinds.agreement.analysis.result import Result
from msa5.kinds.agreement.study import Study


def analyse(study: Study) -> Result:
    """Compute every figure, check the kappas against statsmodels, and judge the study."""
    figures = statistics(study)
    checked = crosscheck.cross_check(figures)
    judgement = judge(figures)
    judgement = replace(judgement, fragile=fragility(figures, judgement))
    return Result(**vars(figures), cross_check=checked, judgement=judgement, findings=find(figures, judgement))
