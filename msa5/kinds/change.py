"""What changed between two studies of one kind. Each kind has a module `change`, whose `between` gives a `Change`."""

from __future__ import annotations

import importlib
from collections.abc import Iterable, Sequence
from enum import StrEnum, auto
from types import ModuleType
from typing import Protocol

from msa5.document.model import Block, Medium, Section
from msa5.kinds.protocol import AnyResult
from msa5.results_table import Row
from msa5.text.messages import Message, msg

SECTION = "change"
"""The section of the results table for the figures that neither study has alone."""
BEFORE, AFTER = msg("Before"), msg("After")


class Outcome(StrEnum):
    """What the test of change says. It compares equal to its name in lower case."""

    IMPROVED = auto()
    WORSENED = auto()
    WITHIN_CHANCE = auto()
    TOO_FEW = auto()
    UNTESTED = auto()


OUTCOMES = {
    Outcome.IMPROVED: msg("Improved by more than chance"),
    Outcome.WORSENED: msg("Worsened by more than chance"),
    Outcome.WITHIN_CHANCE: msg("Within what chance can do"),
    Outcome.TOO_FEW: msg("Too few to tell"),
    Outcome.UNTESTED: msg("No test can tell"),
}


class Change(Protocol):
    """`verify` recomputes the outcome and rows of stored comparisons, so no later release may change them."""

    @property
    def outcome(self) -> Outcome: ...

    @property
    def evidence(self) -> Message:
        """The counts and the test behind the outcome."""

    def rows(self) -> Iterable[Row]:
        """Those of the section `SECTION`."""

    def blocks(self, medium: Medium) -> Sequence[Block]:
        """The figures of both studies, as far as one page holds them."""

    def sections(self, medium: Medium) -> Sequence[Section]:
        """What that page has no room for."""


def change_between(before: AnyResult, after: AnyResult) -> Change:
    change: Change = _module(before, after).between(before, after)
    return change


def named_alike(before: AnyResult, after: AnyResult, text: str) -> tuple[AnyResult, AnyResult, str]:
    """If either study withholds names, both do, with one letter for each person. So does the text."""
    own = getattr(_module(before, after), "named_alike", None)
    return own(before, after, text) if own else (before, after, text)


def conclusion(change: Change) -> Message:
    return msg("{outcome}. {evidence}", outcome=OUTCOMES[change.outcome], evidence=change.evidence)


def _module(before: AnyResult, after: AnyResult) -> ModuleType:
    if before.study.kind != after.study.kind:
        raise ValueError("studies of different kinds cannot be compared")
    return importlib.import_module(f"msa5.kinds.{after.study.kind}.change")
