"""What can be open on a gauge, in which order it is urgent, and what would close it."""

from __future__ import annotations

import datetime as dt
from dataclasses import dataclass
from enum import StrEnum, auto

from msa5.plant.answers import Failure, bad_parts_needed
from msa5.plant.people import Lapse
from msa5.plant.records import Action
from msa5.plant.summary import Summary
from msa5.settings.rules import MISS_RATE_ALARM
from msa5.text.messages import Message, Number, Text, msg
from msa5.verdict import VERDICTS, Verdict


class Concern(StrEnum):
    """Worst first."""

    UNACCEPTABLE = auto()
    APPRAISER_FAILED = auto()
    MISSES = auto()
    UNREADABLE = auto()
    INCOMPLETE = auto()
    NEVER_STUDIED = auto()
    OVERDUE = auto()
    MARGINAL = auto()
    UNDATED = auto()
    DUE = auto()

    @property
    def rank(self) -> int:
        return list(Concern).index(self)

    @property
    def is_open(self) -> bool:
        """The other two are the plant's to watch. The gauge meets its rules, so the customer's cover stays clear."""
        return self not in (Concern.MISSES, Concern.DUE)


CONCERNS = {
    **{Concern(verdict): VERDICTS[verdict] for verdict in Verdict if verdict is not Verdict.ACCEPTABLE},
    Concern.APPRAISER_FAILED: msg("Appraiser failed"),
    Concern.MISSES: msg("Misses bad parts"),
    Concern.UNREADABLE: msg("Unreadable"),
    Concern.NEVER_STUDIED: msg("Never studied"),
    Concern.OVERDUE: msg("Overdue"),
    Concern.UNDATED: msg("Undated"),
    Concern.DUE: msg("Due"),
}


@dataclass(frozen=True)
class Point:
    """Something that calls for a decision.

    Attributes
    ----------
    concern : Concern
        What kind of point it is.
    why, remedy : Message or str
        What was found, and what would close it.
    since : datetime.date or None
        The day of the failure, or the day that the study fell due.
    study : Summary or None
        The study that opened it.
    appraisers : tuple of str
        Who has yet to pass.
    actions : tuple of Action
        The rows of the actions table that are about it.
    """

    concern: Concern
    why: Text
    remedy: Text
    since: dt.date | None = None
    study: Summary | None = None
    appraisers: tuple[str, ...] = ()
    actions: tuple[Action, ...] = ()

    @property
    def is_failure(self) -> bool:
        return bool(self.study and self.study.fails)


def of_failure(failure: Failure, gauge: str) -> Point:
    """`gauge` is the key of the gauge that it stands against, which the study may only cover."""
    study = failure.study
    remedy = _answer_needed(failure) if study.date else _date_needed(study)
    if not study.gauge_id and not study.is_known_without_id:
        remedy = _both(msg("Give {file} a gauge_id.", file=study.name), remedy)
    elif not study.gauge_id:
        remedy = _both(remedy, msg("If the gauge has an id, state it in {file} too.", file=study.name))
    if study.gauge != gauge:
        hint = msg("A study of {gauge} counts here only with the setting covers.", gauge=study.gauge_id or study.name)
        remedy = _both(remedy, hint)
    if failure.objection:
        remedy = _both(remedy, failure.objection)
    why = study.deciding or study.reason
    return Point(Concern(str(study.verdict)), why, remedy, study.date, study, failure.waiting_for)


def _answer_needed(failure: Failure) -> Message:
    study, people = failure.study, failure.waiting_for
    needs: list[Text] = []
    if failure.needs_repeat and study.appraisers:
        needs.append(msg("{count} {count:appraiser|appraisers}", count=len(study.appraisers)))
    if failure.needs_repeat and people:
        needs.append(msg("among them {people}", people=people))
    needs += _design(study)
    if not failure.needs_repeat:
        return msg(
            "Retest {people} with {design}. Or close an action on them, and repeat the study without them.",
            people=people,
            design=needs,
        )
    if study.verdict is Verdict.INCOMPLETE and study.rule_set:
        return msg("Complete the study as its report says, or repeat it with at least {design}.", design=needs)
    if not needs:
        return msg("Correct the cause, and add a later study by the same method that passes.")
    return msg("Correct the cause, and repeat the study with {design}.", design=needs)


def _design(study: Summary) -> list[Text]:
    """What makes a study no easier than this one."""
    asked = [
        (study.trials, msg("{count} {count:trial|trials}", count=study.trials)),
        (study.bad_parts, msg("{count} bad parts", count=bad_parts_needed(study))),
        (study.missed_classes, msg("parts with {classes:q}", classes=study.missed_classes)),
        (study.has_reference_values, msg("reference values")),
    ]
    return [words for applies, words in asked if applies]


def _date_needed(study: Summary) -> Message:
    if study.dates:
        return msg("Correct the date of {file}: {date} is in the future.", file=study.name, date=study.dates[-1])
    return msg("Type the date into {file}, or into its settings file.", file=study.name)


def _both(first: Text, second: Text) -> Message:
    return msg("{problem} {action}", problem=first, action=second)


def of_lapse(lapse: Lapse) -> Point:
    study = lapse.study
    remedy = msg(
        "Test {people} again with {design}, or close an action that takes them off the station.",
        people=lapse.appraiser,
        design=_design(study),
    )
    return Point(
        Concern.APPRAISER_FAILED,
        study.deciding or study.reason,
        remedy if study.date else _date_needed(study),
        study.date,
        study,
        (lapse.appraiser,),
    )


def of_unplaced(test: Summary) -> Point:
    remedy = msg("Give {file} a gauge_id.", file=test.name)
    return Point(Concern.APPRAISER_FAILED, test.deciding or test.reason, remedy, test.date, test)


def of_unreadable(study: Summary) -> Point:
    remedy = msg("Repair the file. If it is no study, list it under ignore in msa5.toml.")
    return Point(Concern.UNREADABLE, study.problem, remedy, study=study)


def of_undated(study: Summary) -> Point:
    return Point(Concern.UNDATED, msg("A pass counts only with a date."), _date_needed(study), study=study)


def of_misses(study: Summary) -> Point:
    why = msg("Miss rate {rate}", rate=Number.beside(study.miss_rate or 0, 1, MISS_RATE_ALARM, percent=True))
    remedy = msg("The rule set does not judge this. Go through the missed parts.")
    return Point(Concern.MISSES, why, remedy, study.date, study)


def never_studied(near: Summary | None) -> Point:
    """`near` is a pass of the gauge that may have been meant for this entry."""
    remedy: Message = msg("Run a first study, or enter a date under Retired in the gauge list.")
    if near:
        hint = msg("If {file} is that study, state part and characteristic as the list does.", file=near.name)
        remedy = _both(remedy, hint)
    return Point(Concern.NEVER_STUDIED, msg("No study counts for it."), remedy)


def falling_due(concern: Concern, due: dt.date, smaller: Summary | None) -> Point:
    """`smaller` is a later pass that had too few appraisers to move the date."""
    remedy: Message = msg("Repeat the study now.") if concern is Concern.OVERDUE else msg("Schedule the next study.")
    if smaller:
        hint = msg('{file} has fewer appraisers. To let it count, set purpose = "gauge".', file=smaller.name)
        remedy = _both(remedy, hint)
    return Point(concern, msg("Due {date}", date=due), remedy, due if concern is Concern.OVERDUE else None)
