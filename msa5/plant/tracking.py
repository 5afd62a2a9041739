"""How far each action has got, and which open point it is about."""

from __future__ import annotations

import datetime as dt
from collections.abc import Sequence
from dataclasses import replace

from msa5.plant.answers import Failure, people_in, reaches
from msa5.plant.identity import person_key
from msa5.plant.points import Point
from msa5.plant.records import Action
from msa5.plant.state import Progress, Standing, Tracked
from msa5.settings.plant import add_months

_MONTHS_EARLY = 3
"""An action that is due this long after a failure was answered is taken to be about something else."""


def track(action: Action, failures: Sequence[Failure], day: dt.date) -> Tracked:
    """`failures` are all of the gauge's. The table does not say when an action was raised, so its due date tells."""
    if action.closed:
        return Tracked(action, Progress.CLOSED, action.closed)
    if not action.is_task and action.concession_until and action.concession_until < day:
        return Tracked(action, Progress.CLOSED, action.concession_until)
    about = [each for each in failures if _may_be_about(action, each)]
    if about and not any(each.stands for each in about):
        answered = max(study.date or day for each in about for study in each.answers)
        if (action.due or answered) <= add_months(answered, _MONTHS_EARLY):
            return Tracked(action, Progress.DONE, answered)
    return Tracked(action, Progress.OVERDUE if action.due and action.due < day else Progress.OPEN)


def _may_be_about(action: Action, failure: Failure) -> bool:
    study, people = failure.study, people_in(action)
    if action.due and study.date and action.due < study.date:
        return False
    was_in_it = not people or any(person_key(each.name) in people for each in study.appraisers)
    return was_in_it and reaches(action, study.characteristic, failure.part)


def with_actions(standing: Standing, actions: Sequence[Tracked], day: dt.date) -> Standing:
    """Each point with the actions that are about it, and the gauge with its concession."""
    own = [each for each in actions if reaches(each.action, standing.characteristic, standing.part_number)]
    points = tuple(
        replace(point, actions=tuple(each.action for each in own if _is_about(each, point)))
        for point in standing.points
    )
    concessions = [
        action.concession_until
        for point in points
        for action in point.actions
        if point.concern.is_open and action.concession_until and action.concession_until >= day
    ]
    return replace(standing, points=points, concession_until=max(concessions, default=None))


def _is_about(tracked: Tracked, point: Point) -> bool:
    """An action that ended before the point arose was about an earlier one."""
    if tracked.ended and not (tracked.progress is Progress.CLOSED and point.since and tracked.ended >= point.since):
        return False
    people, waiting = people_in(tracked.action), set(map(person_key, point.appraisers))
    return not people or (point.is_failure and (not waiting or bool(people & waiting)))
