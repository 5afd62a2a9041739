"""The result of analysing a study."""

from __future__ import annotations

import html
from dataclasses import dataclass
from typing import TYPE_CHECKING

from msa5.kinds import all_rows
from msa5.kinds.agreement.analysis.model import Judgement, Statistics
from msa5.kinds.provenance import CrossCheck
from msa5.results_table import frame_of
from msa5.text.messages import Message
from msa5.verdict import Finding, Verdict

if TYPE_CHECKING:
    import pandas as pd

_NOTEBOOK_STATISTICS = (
    "n", "inspected", "matched", "percent", "percent_low", "percent_high", "p_observed", "p_expected", "cohen_kappa",
    "ci_low", "ci_high", "fleiss_kappa", "miss_rate", "false_alarm_rate",
)  # fmt: skip


@dataclass(frozen=True, repr=False)
class Result(Statistics):
    """A study's figures, with their cross-check, the verdict and the findings."""

    cross_check: CrossCheck
    judgement: Judgement
    findings: tuple[Finding, ...]

    @property
    def verdict(self) -> Verdict:
        return self.judgement.verdict

    @property
    def reason(self) -> Message:
        return self.judgement.reason

    def to_frame(self) -> pd.DataFrame:
        """The results table: one row per figure."""
        return frame_of(all_rows(self))

    def __repr__(self) -> str:
        return f"<Result {self.verdict}: {self.judgement.reason}>"

    def _repr_html_(self) -> str:
        frame = self.to_frame()
        frame = frame[(frame["category"] == "") & frame["statistic"].isin(_NOTEBOOK_STATISTICS)]
        parts = [f"<p><strong>{self.verdict.title()}.</strong> {html.escape(str(self.judgement.reason))}</p>"]
        for section, rows in frame.groupby("section", sort=False):
            wide = rows.set_index(["appraiser", "versus", "statistic"])["value"].astype(float).unstack(sort=False)
            parts += [f"<h4>{section}</h4>", wide.to_html(na_rep="*", float_format="{:.4g}".format)]
        return "".join(parts)
