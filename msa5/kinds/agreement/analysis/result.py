"""The result of analysing a study."""

from __future__ import annotations

import html
from dataclasses import dataclass

from msa5.kinds.agreement.analysis.model import Judgement, Statistics
from msa5.kinds.judged import Judged
from msa5.kinds.provenance import CrossCheck
from msa5.verdict import Finding

_NOTEBOOK_STATISTICS = (
    "n", "inspected", "matched", "percent", "percent_low", "percent_high", "p_observed", "p_expected", "cohen_kappa",
    "ci_low", "ci_high", "fleiss_kappa", "miss_rate", "false_alarm_rate",
)  # fmt: skip


@dataclass(frozen=True, repr=False, kw_only=True)
class Result(Judged, Statistics):
    """An agreement study's figures, with their cross-check, the verdict and the findings. No figure is rounded.

    Attributes
    ----------
    study : Study
        What was analysed.
    verdict : Verdict
        The worst appraiser on the worst criterion decides it.
    reason : Message
        One sentence on what decided. `str` gives it in English.
    judgement : Judgement
        Every figure against its limits, the gaps in the evidence, and whether the verdict is fragile.
    findings : tuple of Finding
        What the study shows in particular and what to do, the most urgent first.
    hints : tuple of Message
        The settings that would close a gap. They are for the user, and stay off the report.
    cohen, cohen_standard : tuple of Comparison
        Cohen's kappa of each pair of appraisers, and of each appraiser against the standard.
    within, each_vs_standard : tuple of Agreement
        Minitab's tables with a line for each appraiser.
    between, all_vs_standard : Agreement or None
        Minitab's tables over all appraisers; None where they do not apply.
    accuracy : tuple of Accuracy
        Each appraiser's accuracy, effectiveness, misses and false alarms.
    overall_accuracy : Accuracy or None
        The same for all together; None without a standard.
    class_misses : tuple of ClassMisses
        Each appraiser's misses in each defect class; empty if the defects are not classed.
    reliability : Reliability or None
        Krippendorff's alpha, Gwet's AC1 and the ICC; None with one appraiser.
    symmetry : tuple of Symmetry
        Bowker's test of each pair of appraisers.
    grey_zone : GreyZone or None
        Signal detection; None without reference values, limits and a good label.
    cross_check : CrossCheck
        How many figures statsmodels confirmed, and the largest difference.
    """

    cross_check: CrossCheck
    judgement: Judgement
    findings: tuple[Finding, ...]

    def _repr_html_(self) -> str:
        frame = self.to_frame()
        frame = frame[(frame["category"] == "") & frame["statistic"].isin(_NOTEBOOK_STATISTICS)]
        parts = [f"<p><strong>{self.verdict.title()}.</strong> {html.escape(str(self.judgement.reason))}</p>"]
        for section, rows in frame.groupby("section", sort=False):
            wide = rows.set_index(["appraiser", "versus", "statistic"])["value"].astype(float).unstack(sort=False)
            parts += [f"<h4>{section}</h4>", wide.to_html(na_rep="*", float_format="{:.4g}".format)]
        return "".join(parts)
