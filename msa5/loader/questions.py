"""Questions about a file that can be read in more than one way, with their answers as data."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from msa5.text.addresses import Place, located
from msa5.text.errors import InputError
from msa5.text.messages import Message

Proposal = Mapping[str, Any]
"""Settings that may answer a question. They are offered only once they have been tried."""


@dataclass(frozen=True)
class Answer:
    """Settings with which the file can be read.

    Attributes
    ----------
    settings
        What to add to the study's settings.
    line
        The same, as lines of TOML.
    outcome
        The design that they give, and how many ratings they leave out, if any.
    """

    settings: Mapping[str, Any]
    line: str
    outcome: Message


class Question(InputError):
    """`problem` is the message without its answers. `last_resort` marks proposals that would allow a mistake."""

    def __init__(
        self,
        problem: Message,
        places: Sequence[Place] = (),
        proposals: Sequence[Proposal] = (),
        last_resort: bool = False,
    ) -> None:
        cells = tuple((place.sheet, place.row, place.column) for place in places)
        setting = next((key for proposal in proposals for key in proposal), "")
        super().__init__(located(problem, places) if places else problem, setting, cells)
        self.problem = self.message
        self.proposals = proposals
        self.last_resort = last_resort
        self.answers: tuple[Answer, ...] = ()
