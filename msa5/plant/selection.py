"""Which of a plant's standings speak for one part, and which only may."""

from __future__ import annotations

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass

from msa5.plant.identity import id_key, may_be_part, parts_in
from msa5.plant.points import Concern, Point
from msa5.plant.state import PlantState, Standing
from msa5.text.errors import InputError
from msa5.text.messages import msg


@dataclass(frozen=True)
class Selection:
    """`doubts` are failures and unreadable files that are not the part's own, nor clearly another part's."""

    part_number: str
    own: tuple[Standing, ...]
    doubts: tuple[tuple[Standing, Point], ...]
    alike: tuple[str, ...]
    """The part numbers that may mean this part, but whose passes do not count for it."""

    @property
    def is_open(self) -> bool:
        return bool(self.doubts) or any(each.is_open for each in self.own)


def select(state: PlantState, part_number: str) -> Selection:
    """Raises InputError if no gauge in use has that part."""
    wanted, in_use = parts_in(part_number), [each for each in state.standings if not each.retired]
    own = [each for each in in_use if wanted.keys() & parts_in(each.part_number)]
    spellings = {key: part for each in own for key, part in parts_in(each.part_number).items()}
    if not own or wanted.keys() - spellings:
        known = sorted({part for each in in_use for part in each.parts})
        problem = msg(
            "No study has the part number {number:q}. The part numbers are: {known:q}.",
            number=part_number,
            known=known or ["–"],
        )
        unread = (each.study for each in in_use if each.study and not each.study.verdict)
        if files := list(dict.fromkeys(each.file for each in unread if may_be_part(each.part_number, part_number))):
            hint = msg("These files could not be read, and the review says why: {files}.", files=files)
            problem = msg("{problem} {action}", problem=problem, action=hint)
        raise InputError(problem)
    others = [each for each in in_use if not wanted.keys() & parts_in(each.part_number)]
    seen = {(each.gauge, id(point.study)) for each in own for point in each.points}
    doubts = []
    for each in others:
        for point in each.points:
            if (each.gauge, id(point.study)) not in seen and _bears_on(part_number, own, each, point):
                seen.add((each.gauge, id(point.study)))
                doubts.append((each, point))
    alike = sorted({part for each in others for part in each.parts if may_be_part(part, part_number)})
    spelled = ", ".join(spellings[key] for key in wanted)
    own.sort(key=lambda each: each.criticality)
    return Selection(spelled, tuple(own), tuple(doubts), tuple(alike))


def _bears_on(part_number: str, own: Sequence[Standing], other: Standing, point: Point) -> bool:
    if not (point.study and (point.is_failure or point.concern is Concern.UNREADABLE)):
        return False
    # A study that names several parts has a standing for each, and the part's own speaks for it.
    named = other.part_number if len(parts_in(point.study.part_number)) > 1 else point.study.part_number
    if may_be_part(named, part_number):
        return True
    # The same gauge at the same task has failed on another part, and this part's study is no later.
    failed = point.study.date or dt.date.max
    return any(
        each.gauge == other.gauge
        and _may_be_one_task(each.characteristic, other.characteristic)
        and ((each.study and each.study.date) or dt.date.min) <= failed
        for each in own
    )


def _may_be_one_task(one: str, other: str) -> bool:
    return id_key(one) in id_key(other) or id_key(other) in id_key(one)
