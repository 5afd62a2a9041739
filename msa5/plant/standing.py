"""Where each gauge stands at the end of a month."""

from __future__ import annotations

import calendar
import datetime as dt
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum, auto

from msa5.plant.gauge_list import ListedGauge
from msa5.plant.summary import Summary
from msa5.settings import Settings
from msa5.text.errors import InputError
from msa5.text.messages import msg
from msa5.text.values import name_key
from msa5.verdict import Verdict

_History = list[tuple[str, Summary]]
"""Studies, each with the gauge's id as it spells it."""


class Status(StrEnum):
    CURRENT = auto()
    DUE = auto()
    OVERDUE = auto()
    NEVER_STUDIED = auto()
    UNDATED = auto()
    UNREADABLE = auto()


class Alarm(StrEnum):
    """What calls for action though neither the verdict nor the status shows it."""

    MISSES = auto()


Concern = Verdict | Status | Alarm
# What calls for action, worst first.
_URGENCY: tuple[Concern, ...] = (
    Verdict.UNACCEPTABLE,
    Alarm.MISSES,
    Status.UNREADABLE,
    Verdict.INCOMPLETE,
    Status.NEVER_STUDIED,
    Status.OVERDUE,
    Verdict.MARGINAL,
    Status.UNDATED,
    Status.DUE,
)


@dataclass(frozen=True)
class Standing:
    """One gauge and characteristic. `history` holds its studies, oldest first."""

    gauge_id: str
    gauge_name: str
    characteristic: str
    status: Status
    history: tuple[Summary, ...] = ()
    due: dt.date | None = None
    only_part: str = ""
    """Set where this part's latest study is worse than a later one of another part."""

    @property
    def inspected(self) -> str:
        return f"{self.characteristic} ({self.only_part})".strip() if self.only_part else self.characteristic

    @property
    def latest(self) -> Summary | None:
        return self.history[-1] if self.history else None

    @property
    def verdict(self) -> Verdict | None:
        return self.history[-1].verdict if self.history else None

    @property
    def previous_verdict(self) -> Verdict | None:
        return self.history[-2].verdict if len(self.history) > 1 else None

    @property
    def label(self) -> str:
        return self.gauge_id or self.gauge_name or self.history[-1].file

    @property
    def concerns(self) -> list[Concern]:
        alarm = Alarm.MISSES if self.latest and self.latest.has_unjudged_misses else None
        return [concern for concern in _URGENCY if concern in (self.verdict, self.status, alarm)]

    @property
    def urgency(self) -> tuple[int, dt.date]:
        """Lowest first."""
        return _URGENCY.index(self.concerns[0]) if self.concerns else len(_URGENCY), self.due or dt.date.min


def month_end(month: str | None) -> dt.date:
    """The last day of a month written 2026-12, or of the present month."""
    written = re.fullmatch(r"((?:19|2[01])\d\d)-(0?[1-9]|1[0-2])", month or f"{dt.date.today():%Y-%m}")
    if not written:
        raise InputError(msg("Write the month like 2026-12, not {text:q}.", text=month), "month")
    return end_of_month(dt.date(int(written[1]), int(written[2]), 1), 0)


def end_of_month(date: dt.date, months_later: int) -> dt.date:
    year, month = divmod(date.year * 12 + date.month - 1 + months_later, 12)
    return dt.date(year, month + 1, calendar.monthrange(year, month + 1)[1])


def add_months(date: dt.date, months: int) -> dt.date:
    end = end_of_month(date, months)
    return end.replace(day=min(date.day, end.day))


def standings(summaries: Iterable[Summary], listed: Sequence[ListedGauge], end: dt.date) -> list[Standing]:
    """Studies dated after `end` are left out. An undated or unreadable one may be the latest, so it stands alone."""
    histories: dict[tuple[str, str, str], _History] = defaultdict(list)
    for study in summaries:
        if study.date is None or study.date <= end:
            gauges = {name_key(gauge): gauge for gauge in (*study.covers, study.gauge_id) if gauge} or {
                name_key(study.gauge_name): ""
            }
            for key, gauge in gauges.items():
                alone = not (key and study.date and study.verdict)
                histories[key, name_key(study.characteristic), study.file if alone else ""].append((gauge, study))

    by_gauge: dict[str, list[ListedGauge]] = defaultdict(list)
    for entry in listed:
        by_gauge[name_key(entry.gauge_id)].append(entry)
    found = [
        replace(_standing(studies, by_gauge.get(gauge, []), end), only_part=part)
        for (gauge, _, _), history in histories.items()
        for part, studies in _by_part(history).items()
    ]

    studied: dict[str, set[str]] = defaultdict(set)
    for (gauge, characteristic, _), history in histories.items():
        if history[0][1].verdict:
            studied[gauge].add(characteristic)
    for gauge, entries in by_gauge.items():
        wanted = {name_key(entry.characteristic): entry for entry in entries}
        for characteristic, entry in wanted.items():
            # A study that names no characteristic counts only where the gauge has just one.
            counts = (
                characteristic in studied[gauge]
                or (studied[gauge] and not characteristic)
                or ("" in studied[gauge] and len(wanted) == 1)
            )
            if not counts:
                found.append(Standing(entry.gauge_id, entry.gauge_name, entry.characteristic, Status.NEVER_STUDIED))
    return sorted(
        found,
        key=lambda each: (
            not each.gauge_id,
            re.sub(r"\d+", lambda digits: digits[0].zfill(12), name_key(each.label)),
            name_key(each.characteristic),
        ),
    )


def _severity(study: Summary) -> int:
    return study.verdict.severity if study.verdict else 0


def _by_part(history: _History) -> dict[str, _History]:
    """One history, oldest first. But a pass on one part must not hide that the gauge failed on another."""
    # Of two studies on one day, the worse counts as the later.
    history = sorted(history, key=lambda each: (each[1].date or dt.date.max, _severity(each[1]), each[1].file))
    latest = history[-1][1]
    last_of = {name_key(study.part_number): study for _, study in history if study.part_number and latest.part_number}
    apart = {part: study.part_number for part, study in last_of.items() if _severity(study) > _severity(latest)}
    found: dict[str, _History] = defaultdict(list)
    for gauge, study in history:
        found[apart.get(name_key(study.part_number), "")].append((gauge, study))
    return found


def _standing(history: _History, entries: list[ListedGauge], end: dt.date) -> Standing:
    gauge, latest = history[-1]
    if characteristic := name_key(latest.characteristic):
        entries = [entry for entry in entries if name_key(entry.characteristic) in ("", characteristic)]
    due, status = None, Status.UNDATED if latest.verdict else Status.UNREADABLE
    if latest.verdict and latest.date:
        stated = [each.interval_months for each in entries] + [latest.interval_months]
        due = add_months(latest.date, min(filter(None, stated), default=Settings().interval_months))
        status = Status.OVERDUE if due < end else Status.DUE if due <= end_of_month(end, 1) else Status.CURRENT
    name = next((entry.gauge_name for entry in entries if entry.gauge_name), latest.gauge_name)
    return Standing(gauge, name, latest.characteristic, status, tuple(study for _, study in history), due)
