"""Who is qualified on a gauge, since when and until when."""

from __future__ import annotations

import datetime as dt
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from msa5.kinds.protocol import Appraiser
from msa5.plant.answers import Failure, follows, may_agree, people_in, why_easier
from msa5.plant.identity import person_key
from msa5.plant.records import Action
from msa5.plant.summary import Summary
from msa5.settings.plant import add_months
from msa5.verdict import Verdict


@dataclass(frozen=True)
class Qualification:
    """One person on one gauge.

    Attributes
    ----------
    appraiser, gauge : str
        As the study spells them.
    grade : Verdict
        By the person's own figures.
    short_on : tuple of str
        The criteria that they do not meet.
    study : Summary
        The study that shows it, with its `date` and `file`.
    expires : datetime.date or None
        The last day of the qualification; None for someone who is not qualified.
    """

    appraiser: str
    gauge: str
    grade: Verdict
    short_on: tuple[str, ...]
    study: Summary
    expires: dt.date | None
    listed_months: int | None = None
    """The gauge list's interval, if the person's certificate runs for longer than that."""


@dataclass(frozen=True)
class Lapse:
    """Someone who had qualified on a gauge failed a test on it, and may still be inspecting."""

    appraiser: str
    study: Summary


def qualify(
    gauge: str,
    history: Sequence[Summary],
    failures: Sequence[Failure],
    closed: Sequence[Action],
    interval: Callable[[Summary], int],
    certified: Callable[[Summary], int],
) -> tuple[list[Qualification], list[Lapse]]:
    """`history` has the gauge's studies of any purpose, oldest first, and undated failures last.

    `interval` gives the months that a study holds for. A person's test holds as long as its certificate says, which
    knows nothing of the gauge list: `certified` gives those.
    """
    records: dict[str, list[tuple[Summary, Appraiser]]] = {}
    for study in history:
        for person in study.appraisers:
            if key := person_key(person.name):
                records.setdefault(key, []).append((study, person))
    waiting = {person_key(name): failure.study for failure in failures for name in failure.waiting_for}
    qualifications, lapses = [], []
    for key, own in records.items():
        unanswered = _failed_tests(own)
        lapses += [
            Lapse(person.name, study)
            for study, person in unanswered
            if not any(key in people_in(action) and follows(action, study) for action in closed)
        ]
        # A later pass that is too easy to answer a shortfall does not qualify either.
        against = unanswered or [record for record in own if record[0] is waiting.get(key)]
        study, person = (against or own)[-1]
        if person.grade is Verdict.ACCEPTABLE and not study.date:
            dated = [record for record in own if record[0].date]
            if not dated:
                continue
            study, person = dated[-1]
        months = certified(study) if study.is_test else interval(study)
        expires = add_months(study.date, months) if study.date and person.grade is Verdict.ACCEPTABLE else None
        listed = interval(study) if expires and interval(study) < months else None
        qualifications.append(Qualification(person.name, gauge, person.grade, person.short_on, study, expires, listed))
    return qualifications, lapses


def _failed_tests(records: Sequence[tuple[Summary, Appraiser]]) -> list[tuple[Summary, Appraiser]]:
    """The tests that someone failed after having qualified, and that no pass as hard has followed."""
    failed: list[tuple[Summary, Appraiser]] = []
    was_qualified = False
    for study, person in records:
        if person.grade is Verdict.ACCEPTABLE:
            was_qualified = True
            failed = [each for each in failed if not _answers(study, each[0])]
        elif study.purpose == "appraiser" and was_qualified:
            failed.append((study, person))
    return failed


def _answers(later: Summary, test: Summary) -> bool:
    is_later = bool(later.date and test.date and later.date > test.date)
    return is_later and may_agree(later.characteristic, test.characteristic) and not why_easier(test, later)
