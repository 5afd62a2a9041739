"""Which of a folder's studies speak for one part."""

from __future__ import annotations

import datetime as dt
import re
from collections.abc import Sequence
from dataclasses import dataclass

from msa5.loader.vocabulary import word_key
from msa5.plant.gauge_list import GaugeLists
from msa5.plant.standing import Standing, standings
from msa5.plant.summary import Summary
from msa5.text.errors import InputError
from msa5.text.messages import Message, msg
from msa5.text.values import AND, name_key
from msa5.verdict import Verdict


@dataclass(frozen=True)
class Selection:
    """`doubts` bear on the part, but are not known to be its own. `notes` name files and other parts."""

    part_number: str
    chosen: list[Standing]
    doubts: list[Standing]
    problems: list[str]
    notes: list[Message]


def select(studies: Sequence[Summary], lists: GaugeLists, part_number: str) -> Selection:
    """An unreadable file that names no part may be this part's, so it is chosen too."""
    part, today = _part_key(part_number), dt.date.today()
    # A date in the future is wrong, so it cannot make a study the latest.
    summaries = [study.model_copy(update={"date": None} if study.is_future else {}) for study in studies]
    listed = [gauge for gauge in lists.gauges if part in _parts(gauge.part_number)]
    own = [study for study in summaries if part in _parts(study.part_number)]
    if not own or not part:
        known = sorted({study.part_number for study in summaries} - {""})
        raise InputError(
            msg(
                "No study has the part number {number:q}. The part numbers are: {known:q}.",
                number=part_number,
                known=known or ["–"],
            )
        )
    spelled = min((_parts(study.part_number)[part] for study in own), key=lambda text: text != part_number)
    used = {key for study in own for key in _inspections(study)}
    used |= {(name_key(gauge.gauge_id), name_key(gauge.characteristic)) for gauge in listed}
    own += [
        study
        for study in summaries + lists.unreadable
        if not study.part_number and (not study.verdict or _may_be_one_of(study, used))
    ]
    of_part = [study.model_copy(update={"part_number": spelled}) for study in own]
    chosen = _without_older_passes(standings(of_part, listed, today))

    taken = {study.file for study in own}
    others = [study for study in summaries if study.verdict and study.file not in taken]
    doubts = _doubts(standings(others, [], today), chosen)
    notes = []
    if doubts:
        doubted = list(dict.fromkeys(each.history[-1].file for each in doubts))
        notes.append(msg("On the cover, but not enclosed, since they do not name this part: {files}.", files=doubted))
    if alike := sorted({study.part_number for study in others if word_key(part) in word_key(study.part_number)}):
        notes.append(msg("Taken to be other parts: {numbers:q}.", numbers=alike))
    return Selection(spelled, chosen, doubts, [study.problem for study in own if not study.verdict], notes)


def _part_key(text: str) -> str:
    return re.sub(r" ?[-‐-―−] ?", "-", name_key(text))


def _parts(text: str) -> dict[str, str]:
    """The part numbers in a field such as "4711, 4712", by their keys."""
    return {_part_key(each): each.strip() for each in (text, *re.split(f"[,;]|{AND}", text))}


def _doubts(others: list[Standing], chosen: list[Standing]) -> list[Standing]:
    """Of the studies that name another part or none, those that a pass on the cover must not hide."""

    def outdates(other: Standing, shown: Standing) -> bool:
        new, old = other.history[-1], shown.latest
        if not (old and old.verdict and new.verdict and new.verdict.severity > old.verdict.severity):
            return False
        names = {name_key(shown.gauge_id), *([] if other.gauge_id else [name_key(shown.gauge_name)])}
        first, second = name_key(other.characteristic), name_key(shown.characteristic)
        same_task = first in second or second in first or not new.part_number
        is_later = not (new.date and old.date) or new.date >= old.date
        return name_key(other.label) in names | {name_key(shown.label)} and same_task and is_later

    def is_stray(other: Standing) -> bool:
        named = other.gauge_id or other.gauge_name or other.history[-1].part_number
        return not named and other.verdict is not Verdict.ACCEPTABLE

    return [other for other in others if is_stray(other) or any(outdates(other, each) for each in chosen)]


def _inspections(study: Summary) -> set[tuple[str, str]]:
    gauges = [gauge for gauge in (study.gauge_id or study.gauge_name, *study.covers) if gauge]
    return {(name_key(gauge), name_key(study.characteristic)) for gauge in gauges}


def _may_be_one_of(study: Summary, inspections: set[tuple[str, str]]) -> bool:
    """A characteristic that is not stated may be any."""
    return any(
        gauge == other and (characteristic == wanted or not (characteristic and wanted))
        for gauge, characteristic in _inspections(study)
        for other, wanted in inspections
    )


def _without_older_passes(found: list[Standing]) -> list[Standing]:
    """Where a gauge's latest study cannot be read, no earlier one stands in for it."""
    broken = [
        (name_key(each.label), name_key(each.characteristic), each.latest.date)
        for each in found
        if each.latest and not each.verdict
    ]

    def superseded(each: Standing) -> bool:
        date = each.latest.date if each.latest and each.verdict else None
        return date is not None and any(
            (gauge, characteristic) == (name_key(each.label), name_key(each.characteristic)) and (day or date) >= date
            for gauge, characteristic, day in broken
        )

    return [each for each in found if not (superseded(each) and each.verdict is Verdict.ACCEPTABLE)]
