"""Dividing one gauge's studies and list entries into lines: one for each method, characteristic and part."""

from __future__ import annotations

import datetime as dt
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from msa5.loader.vocabulary import word_key
from msa5.plant.answers import may_agree
from msa5.plant.identity import id_key, parts_in
from msa5.plant.records import ListedGauge
from msa5.plant.summary import Summary

_KIND_WORDS = {
    "agreement": ("agreement", "attribut", "kappa", "kreuztab", "ubereinstimm", "typ5", "type5", "verfahren7"),
    "analytic": ("analyti",),
    "outside": ("outside", "extern", "variab"),
}
"""How a gauge list names a kind of study, as parts of word keys."""


@dataclass(frozen=True)
class Line:
    """One use of a gauge. `history` is oldest first, and `entries` are the rows of the gauge list that apply."""

    characteristic: str
    part: str
    history: tuple[Summary, ...]
    entries: tuple[ListedGauge, ...]


def lines_of(studies: Sequence[Summary], entries: Sequence[ListedGauge]) -> Iterator[Line]:
    """A study without a part is in the line of every part. One without a characteristic joins the only one."""
    sole = _sole_characteristic(studies, entries)
    groups: dict[tuple[tuple[str, str], str], list[Summary]] = {}
    for study in studies:
        groups.setdefault((study.method_key, id_key(study.characteristic or sole)), []).append(study)
    for group in groups.values():
        characteristic = next((each.characteristic for each in reversed(group) if each.characteristic), sole)
        listed = [each for each in entries if is_entry_for(each, characteristic, "", group[0])]
        parts = {key: part for each in group for key, part in parts_in(each.part_number).items()}
        if not all(each.part_number for each in group):
            parts = {key: part for each in listed for key, part in parts_in(each.part_number).items()} | parts
        for key, part in (parts or {"": ""}).items():
            history = tuple(each for each in group if not each.part_number or key in parts_in(each.part_number))
            applying = tuple(each for each in listed if is_entry_for(each, characteristic, part, group[0]))
            yield Line(characteristic, part, history, applying)


def _sole_characteristic(studies: Sequence[Summary], entries: Sequence[ListedGauge]) -> str:
    texts = [*(each.characteristic for each in entries), *(each.characteristic for each in studies)]
    named = {id_key(text): text for text in texts if text}
    return named.popitem()[1] if len(named) == 1 else ""


def is_entry_for(entry: ListedGauge, characteristic: str, part: str, study: Summary) -> bool:
    """Whether a row of the gauge list is about a line. An empty `part` is any, but an empty characteristic is none."""
    if entry.characteristic and id_key(entry.characteristic) != id_key(characteristic):
        return False
    parts = parts_in(entry.part_number)
    return (not (parts and part) or id_key(part) in parts) and _names_method(entry.method, study)


def _names_method(text: str, study: Summary) -> bool:
    key, stated = word_key(text), word_key(study.method)
    if not key or (stated and (key in stated or stated in key)):
        return True
    kinds = [kind for kind, starts in _KIND_WORDS.items() if any(start in key for start in starts)]
    # "Attribute gauge study (analytic)" has the words of two kinds, and the later one is the more particular.
    return kinds[-1:] == [study.kind]


def retirement(line: Line, entries: Sequence[ListedGauge], day: dt.date) -> dt.date | None:
    """The day that the line ended, if it has. A study after that day shows that the gauge is still in use.

    So does an undated failure, which may be that late.
    """

    def detail(entry: ListedGauge) -> tuple[bool, ...]:
        return bool(entry.method), bool(entry.characteristic), bool(entry.part_number)

    if line.entries:
        finest = max(map(detail, line.entries))
        deciding = [each for each in line.entries if detail(each) == finest]
    else:
        # The list does not name this use. It ends only with the whole gauge.
        deciding = [] if any(each.method for each in entries) else list(entries)
        deciding = deciding if all(each.retired for each in entries) else []
    days = [each.retired or dt.date.max for each in deciding]
    ended = max(days, default=dt.date.max)
    is_in_use = any(each.date > ended if each.date else each.fails for each in line.history)
    return ended if ended <= day and not is_in_use else None


def is_about(study: Summary, line: Line) -> bool:
    """Whether a person's test may be about this use of the gauge."""
    parts = parts_in(study.part_number)
    return may_agree(study.characteristic, line.characteristic) and (
        not (parts and line.part) or id_key(line.part) in parts
    )
