"""What every kind of study ends in: a verdict and findings."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum, auto

from msa5.text.messages import Message, Text, msg


class Verdict(StrEnum):
    """The outcome of a study. It compares equal to its name in lower case.

    Attributes
    ----------
    ACCEPTABLE
        Every limit is met, on enough evidence.
    MARGINAL
        A figure lies between its acceptable and its marginal limit.
    INCOMPLETE
        The study shows too little to pass.
    UNACCEPTABLE
        A figure lies beyond its marginal limit.
    severity : int
        The place in this list, from 0 for the best.
    """

    ACCEPTABLE = auto()
    MARGINAL = auto()
    INCOMPLETE = auto()
    UNACCEPTABLE = auto()

    @property
    def severity(self) -> int:
        return list(Verdict).index(self)

    def fails_at(self, level: Verdict) -> bool:
        """Whether a gate set at `level` stops this verdict. Every gate stops an incomplete study."""
        return self.severity >= min(level.severity, Verdict.INCOMPLETE.severity)


VERDICTS = {
    Verdict.ACCEPTABLE: msg("Acceptable"),
    Verdict.MARGINAL: msg("Marginal"),
    Verdict.INCOMPLETE: msg("Incomplete"),
    Verdict.UNACCEPTABLE: msg("Unacceptable"),
}


@dataclass(frozen=True)
class Finding:
    """Something the reader should know, and what to do about it. `code` names its kind.

    The message and the action are fit for a customer's eyes. A `hint` names a setting, and stays off the report.
    """

    code: str
    message: Text
    action: Message
    hint: Message | None = None

    @property
    def sentence(self) -> Message:
        return msg("{problem} {action}", problem=self.message, action=self.action)
