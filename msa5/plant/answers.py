"""What answers a failure: a repeat, a retest of those who fell short, or a closed action and a study after it."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from msa5.plant.identity import id_key, parts_in, person_key
from msa5.plant.records import Action
from msa5.plant.summary import Summary
from msa5.text.messages import Message, msg
from msa5.text.values import AND, name_key

_SHARE_OF_BAD_PARTS = 0.75
"""A repeat needs this share of the failed study's bad parts, since scrap is hard to collect twice."""
_FEWEST_IN_A_REPEAT = 2
"""However many are excused, one person alone says nothing of how appraisers agree."""


@dataclass(frozen=True)
class Failure:
    """A study that did not pass, and what has become of it.

    Attributes
    ----------
    waiting_for : tuple of str
        Who fell short by name, and has neither passed since nor been excused.
    needs_repeat : bool
        A cause is left that only a study of full size can answer.
    answers, actions
        The studies and closed actions that have answered it, or a part of it.
    """

    study: Summary
    waiting_for: tuple[str, ...]
    needs_repeat: bool
    answers: tuple[Summary, ...] = ()
    actions: tuple[Action, ...] = ()
    objection: Message | None = None
    """Why the latest pass that might seem to answer it does not."""
    part: str = field(default="", compare=False)
    """The key of the part that it is about. A study of several parts has failed on each."""

    @property
    def stands(self) -> bool:
        return self.needs_repeat or bool(self.waiting_for)


def follow_up(failed: Summary, gauge: str, history: Sequence[Summary], actions: Sequence[Action]) -> Iterator[Failure]:
    """One failure for each of the study's parts. `history` is the gauge's by that method, oldest first."""
    for key, part in (parts_in(failed.part_number) or {"": ""}).items():
        failure = _of_one_part(failed.model_copy(update={"part_number": part}), gauge, history, actions)
        yield replace(failure, study=failed, part=key)


def _of_one_part(failed: Summary, gauge: str, history: Sequence[Summary], actions: Sequence[Action]) -> Failure:
    short = [each.name for each in failed.appraisers if each.short_on]
    named = tuple(filter(person_key, short))
    failure = Failure(failed, named, needs_repeat=not (failed.causes_are_personal and 0 < len(named) == len(short)))
    if failed.date is None:
        return failure
    closed = [each for each in actions if follows(each, failed)]
    for later in history:
        if failure.stands and later.passes and later.date and later.date > failed.date:
            failure = _after(failure, later, gauge, history, closed)
    return failure


def follows(action: Action, failed: Summary) -> bool:
    """Whether the action was closed after the failure, and may be about it."""
    if not (action.closed and failed.date and action.closed > failed.date):
        return False
    return reaches(action, failed.characteristic, failed.part_number)


def reaches(action: Action, characteristic: str, part_number: str) -> bool:
    """An action is about every use of its gauge, unless it names another characteristic or other parts."""
    return may_agree(action.characteristic, characteristic) and not _are_other_parts(action.part_number, part_number)


def _are_other_parts(one: str, other: str) -> bool:
    parts, others = parts_in(one), parts_in(other)
    return bool(parts and others) and not parts.keys() & others.keys()


def may_agree(one: str, other: str) -> bool:
    """Two characteristics do, unless both are stated and differ."""
    return not (one and other) or id_key(one) == id_key(other)


def people_in(action: Action) -> set[str]:
    """A comma may divide two people, or one person's names."""
    names = re.split(f";|{AND}", action.appraiser)
    return {person_key(each) for name in names for each in (name, *name.split(","))} - {""}


def full_studies(history: Iterable[Summary]) -> Iterator[Summary]:
    """The dated studies that have as many appraisers as the full one before them, or say that they are of the gauge."""
    size = 0
    for study in history:
        if study.date and not study.is_test and (study.purpose == "gauge" or len(study.appraisers) >= size):
            size = len(study.appraisers)
            yield study


def _after(
    failure: Failure, later: Summary, gauge: str, history: Sequence[Summary], closed: Sequence[Action]
) -> Failure:
    """What is left of a failure after one later pass."""
    failed = failure.study
    if _is_another_task(failed, later):
        return failure
    if later.is_test:
        is_awaited = set(map(person_key, failure.waiting_for)) & {person_key(each.name) for each in later.appraisers}
        hint = msg("it counts as a retest only without the setting purpose")
        return _objecting(failure, later, hint) if is_awaited else failure
    if later.gauge not in (gauge, failed.gauge):
        return _objecting(failure, later, msg("it only covers this gauge"))
    if not (objection := _differs(failed, later) or why_easier(failed, later)):
        failure = _repeated(failure, later, [each for each in closed if each.appraiser])
        if not failure.stands:
            return failure
        objection = _lacks(failure, later)
    on_gauge = [
        each for each in closed if not each.appraiser and each.closed and later.date and each.closed <= later.date
    ]
    alike = (each for each in history if not _is_another_task(failed, each))
    if on_gauge and any(each is later for each in full_studies(alike)):
        answers = (*(each for each in failure.answers if each is not later), later)
        return Failure(failed, (), False, answers, (*failure.actions, *on_gauge))
    return _objecting(failure, later, objection)


def _objecting(failure: Failure, later: Summary, objection: Message) -> Failure:
    said = msg("{file} does not close it: {objection}.", file=later.name, objection=objection)
    return replace(failure, objection=said)


def _is_another_task(failed: Summary, later: Summary) -> bool:
    """A study of another part or characteristic says nothing of the failure, whatever action was taken."""
    is_another_part = _are_other_parts(failed.part_number, later.part_number)
    return is_another_part or not may_agree(failed.characteristic, later.characteristic)


def _differs(failed: Summary, later: Summary) -> Message | None:
    """What the later study does not state as the failed one does."""
    if not (failed.gauge_id and later.gauge_id) and not failed.is_known_without_id:
        return msg("without gauge_id in both, it may be of another gauge")
    if not parts_in(failed.part_number).keys() <= parts_in(later.part_number).keys():
        return _unstated("part_number", failed.part_number)
    if failed.characteristic and id_key(failed.characteristic) != id_key(later.characteristic):
        return _unstated("characteristic", failed.characteristic)
    return None


def _unstated(key: str, value: str) -> Message:
    return msg('it does not state {key} = "{value}"', key=key, value=value)


def why_easier(failed: Summary, later: Summary) -> Message | None:
    """In what the later study asks less than the failed one, the number of appraisers aside."""
    if later.trials < failed.trials:
        return msg("it has {count} {count:trial|trials}, not {needed}", count=later.trials, needed=failed.trials)
    if later.bad_parts < (needed := bad_parts_needed(failed)):
        return msg("it has {count} bad parts, not {needed}", count=later.bad_parts, needed=needed)
    classes = set(map(name_key, later.defect_classes))
    if lacking := [each for each in failed.missed_classes if name_key(each) not in classes]:
        return msg("it has no part with {classes:q}", classes=lacking)
    if failed.has_reference_values and not later.has_reference_values:
        return msg("it has no reference values")
    if later.studied_limit and later.studied_limit != failed.studied_limit:
        return msg("it leaves out a limit")
    if not later.meets_rules_of(failed):
        return msg("it does not pass under the rule set {rules}", rules=failed.rules)
    return None


def bad_parts_needed(failed: Summary) -> int:
    return math.ceil(_SHARE_OF_BAD_PARTS * failed.bad_parts)


def _repeated(failure: Failure, later: Summary, on_people: Sequence[Action]) -> Failure:
    """After a pass that is no easier. Whoever is in it is cleared, and with enough appraisers so is the gauge."""
    failed = failure.study
    trials = {person_key(each.name): each.trials for each in later.appraisers}
    passed = {each.name for each in failed.appraisers if trials.get(person_key(each.name), -1) >= each.trials}
    absent = {person_key(each.name) for each in failed.appraisers} - trials.keys()
    excuses = [each for each in on_people if people_in(each) & absent]
    excused = absent & {person for each in excuses for person in people_in(each)}
    size = len(failed.appraisers)
    is_repeat = len(later.appraisers) >= max(size - len(excused), min(size, _FEWEST_IN_A_REPEAT))
    waiting = tuple(
        name for name in failure.waiting_for if name not in passed and not (is_repeat and person_key(name) in excused)
    )
    needs_repeat = failure.needs_repeat and not is_repeat
    if (waiting, needs_repeat) == (failure.waiting_for, failure.needs_repeat):
        return failure
    actions = tuple(dict.fromkeys((*failure.actions, *(excuses if is_repeat else ()))))
    return Failure(failed, waiting, needs_repeat, (*failure.answers, later), actions)


def _lacks(failure: Failure, later: Summary) -> Message:
    present = {person_key(each.name) for each in later.appraisers}
    if absent := [name for name in failure.waiting_for if person_key(name) not in present]:
        return msg("it lacks {people}", people=absent)
    if failure.waiting_for:
        return msg("it has fewer trials by {people}", people=failure.waiting_for)
    count, needed = len(later.appraisers), len(failure.study.appraisers)
    return msg("it has {count} {count:appraiser|appraisers}, not {needed}", count=count, needed=needed)
