"""Two analytic studies of one gauge, side by side."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace

from msa5.document.model import Block, Medium, Section
from msa5.kinds.analytic.page_one import scorecard
from msa5.kinds.analytic.result import AnalyticResult
from msa5.kinds.change import AFTER, BEFORE, SECTION, Outcome
from msa5.results_table import Row, rows_of
from msa5.text.messages import msg


@dataclass(frozen=True)
class AnalyticChange:
    before: AnalyticResult
    after: AnalyticResult
    outcome = Outcome.UNTESTED
    evidence = msg("The analytic method picks parts that give mixed results, so wrong ratings are not counted.")

    def rows(self) -> Iterable[Row]:
        return rows_of(SECTION, {"outcome": str(self.outcome)})

    def blocks(self, medium: Medium) -> list[Block]:
        return [replace(scorecard(self.before), title=BEFORE), replace(scorecard(self.after), title=AFTER)]

    def sections(self, medium: Medium) -> list[Section]:
        return []


between = AnalyticChange
