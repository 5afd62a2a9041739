"""What the results of all kinds of study offer alike, given their judgement and findings."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Protocol

from msa5.kinds import all_rows
from msa5.kinds.protocol import AnyResult
from msa5.results_table import frame_of
from msa5.text.messages import Message
from msa5.verdict import Finding, Verdict

if TYPE_CHECKING:
    import pandas as pd


class AnyJudgement(Protocol):
    @property
    def verdict(self) -> Verdict: ...
    @property
    def reason(self) -> Message: ...
    @property
    def gaps(self) -> Sequence[Finding]: ...


class Judged:
    """The base of a result, which has to supply `judgement` and `findings`."""

    judgement: AnyJudgement
    findings: Sequence[Finding]

    @property
    def verdict(self) -> Verdict:
        return self.judgement.verdict

    @property
    def reason(self) -> Message:
        return self.judgement.reason

    @property
    def hints(self) -> tuple[Message, ...]:
        return tuple(dict.fromkeys(each.hint for each in (*self.judgement.gaps, *self.findings) if each.hint))

    def to_frame(self: AnyResult) -> pd.DataFrame:
        """The results table: one row per figure."""
        return frame_of(all_rows(self))

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.verdict}: {self.reason}>"
