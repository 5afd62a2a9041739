"""Where the gauges of a plant stand on one day, as `standing.assess` finds it."""

from __future__ import annotations

import datetime as dt
from dataclasses import dataclass
from enum import StrEnum, auto

from msa5.plant.answers import Failure
from msa5.plant.people import Qualification
from msa5.plant.points import Concern, Point
from msa5.plant.records import Action
from msa5.plant.summary import Summary
from msa5.text.messages import msg
from msa5.verdict import Verdict


class Status(StrEnum):
    """Where a gauge is in its calendar. Only `Standing.state` gives FAILED."""

    CURRENT = auto()
    DUE = auto()
    FAILED = auto()
    OVERDUE = auto()
    NEVER_STUDIED = auto()
    UNDATED = auto()
    UNREADABLE = auto()
    RETIRED = auto()


STATUSES = {
    Status.CURRENT: msg("Current"),
    Status.DUE: msg("Due"),
    Status.FAILED: msg("Failed"),
    Status.OVERDUE: msg("Overdue"),
    Status.NEVER_STUDIED: msg("Never studied"),
    Status.UNDATED: msg("Undated"),
    Status.UNREADABLE: msg("Unreadable"),
    Status.RETIRED: msg("Retired"),
}


@dataclass(frozen=True)
class Standing:
    """One gauge in one use: a method, a characteristic and a part.

    Attributes
    ----------
    gauge : str
        The key that all spellings of the gauge share.
    label : str
        Its id, or else its name, or else its study's file.
    parts : tuple of str
        The part numbers. Parts with one and the same history share a standing.
    status : Status
        Where it is in its calendar, whatever the verdict.
    points : tuple of Point
        What calls for a decision, worst first.
    study : Summary or None
        The study that gives the verdict: the worst failure that stands, or else the latest pass that counts.
    evidence : tuple of Summary
        All the studies that the verdict rests on, oldest first.
    history : tuple of Summary
        Every study, oldest first.
    failures : tuple of Failure
        Every failure in the history, with what has answered it.
    due, retired, concession_until : datetime.date or None
        When the next study is due, when the gauge ended, and the last day of a customer's concession.
    owner, special_class : str
        From the gauge list.
    """

    gauge: str
    label: str
    gauge_id: str
    gauge_name: str
    characteristic: str
    parts: tuple[str, ...]
    status: Status
    points: tuple[Point, ...] = ()
    study: Summary | None = None
    evidence: tuple[Summary, ...] = ()
    history: tuple[Summary, ...] = ()
    failures: tuple[Failure, ...] = ()
    due: dt.date | None = None
    retired: dt.date | None = None
    concession_until: dt.date | None = None
    owner: str = ""
    special_class: str = ""

    @property
    def verdict(self) -> Verdict | None:
        return self.study.verdict if self.study else None

    @property
    def previous_verdict(self) -> Verdict | None:
        """That of the study before the one that gives the verdict."""
        place = next((place for place, each in enumerate(self.history) if each is self.study), 0)
        return self.history[place - 1].verdict if place else None

    @property
    def state(self) -> Status:
        """The status, but a gauge with a standing failure has failed, however recent its study is."""
        return Status.FAILED if any(point.is_failure for point in self.points) else self.status

    @property
    def is_open(self) -> bool:
        return any(point.concern.is_open for point in self.points)

    @property
    def part_number(self) -> str:
        return ", ".join(self.parts)

    @property
    def actions(self) -> tuple[Action, ...]:
        """Those that are about one of its points."""
        return tuple(dict.fromkeys(action for point in self.points for action in point.actions))

    @property
    def answering_actions(self) -> tuple[Action, ...]:
        """The closed actions without which the evidence would not answer a failure."""
        answered = [each for each in self.failures if any(study in self.evidence for study in each.answers)]
        return tuple(dict.fromkeys(action for each in answered for action in each.actions))

    @property
    def criticality(self) -> int:
        """0 for a critical characteristic, 1 for any other special one, and 2 for the rest."""
        mark = self.special_class.casefold()
        return 0 if mark.startswith(_CRITICAL_MARKS) or mark in _CRITICAL_LETTERS else 1 if mark else 2

    @property
    def urgency(self) -> tuple[bool, int, int]:
        """Lowest first. Among the gauges with an open point, critical ones lead."""
        return not self.is_open, self.criticality, self.points[0].concern.rank if self.points else len(Concern)


# Ford's and VDA's marks for characteristics that bear on safety or on the law
_CRITICAL_MARKS = ("cc", "crit", "krit", "safety", "sicherheit", "bm s", "bm z", "tld", "d/tld", "∇", "▽", "▼")
_CRITICAL_LETTERS = ("d", "s")


class Progress(StrEnum):
    """Of an action, most pressing first."""

    OVERDUE = auto()
    OPEN = auto()
    DONE = auto()
    """Nobody has closed it, but a passing study has answered the failure that it was about."""
    CLOSED = auto()


@dataclass(frozen=True)
class Tracked:
    """A row of the actions table, and how far it has got. `ended` is the day it was closed or done."""

    action: Action
    progress: Progress
    ended: dt.date | None = None
    is_stray: bool = False
    """No study and no entry of the gauge list has its gauge."""


@dataclass(frozen=True)
class PlantState:
    """`copies` are the passes that count for nothing, each with the earlier study whose data it repeats."""

    day: dt.date
    standings: tuple[Standing, ...]
    qualifications: tuple[Qualification, ...]
    actions: tuple[Tracked, ...]
    copies: tuple[tuple[Summary, Summary], ...]
    nameless_tests: tuple[Summary, ...]
    """Studies that are meant to qualify a person, but call them A or "Appraiser 1"."""
