"""Where each gauge stands. The review, the PPAP package and the browser all show what `assess` answers.

Two rules decide everything here. A failure stands until evidence answers it. And doubt counts against a gauge: a
doubtful match, date or file can open a point, but never close one.
"""

from __future__ import annotations

import datetime as dt
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from msa5.kinds.outside.study import KIND as OUTSIDE
from msa5.plant import points
from msa5.plant.answers import Failure, follow_up, full_studies, may_agree
from msa5.plant.identity import id_key, may_be_part, natural_order, parts_in, person_key
from msa5.plant.lines import Line, is_about, is_entry_for, lines_of, retirement
from msa5.plant.people import Lapse, Qualification, qualify
from msa5.plant.points import Concern, Point
from msa5.plant.records import Action, ListedGauge
from msa5.plant.state import PlantState, Standing, Status, Tracked
from msa5.plant.summary import Summary
from msa5.plant.tracking import track, with_actions
from msa5.settings import Settings
from msa5.settings.plant import add_months, end_of_month

_DEFAULT_MONTHS: int = Settings.model_fields["interval_months"].default


def assess(
    studies: Iterable[Summary],
    listed: Iterable[ListedGauge],
    actions: Iterable[Action],
    day: dt.date,
    today: dt.date | None = None,
) -> PlantState:
    """Where every gauge stands on `day`. It reads no file and no clock.

    What is dated after `day` has not happened yet. What is dated after `today`, by default that same day, cannot have
    happened: such a study counts as undated, and such an action as open.
    """
    today = today or day
    gauges: dict[str, _Gauge] = {}

    def gauge(key: str) -> _Gauge:
        return gauges.setdefault(key, _Gauge(key, day))

    for entry in listed:
        gauge(id_key(entry.gauge_id)).entries.append(entry)
    known = sorted(_known_on(studies, day, today), key=_in_order)
    copies = list(_copies(known))
    copied = {id(copy) for copy, _ in copies}
    for study in (each for each in known if id(each) not in copied):
        for key, spelling in _gauges_of(study).items():
            gauge(key).add(study, spelling)

    tracked: list[Tracked] = []
    for action in actions:
        if action.closed and action.closed > min(day, today):
            action = replace(action, closed=None)
        if owner := gauges.get(id_key(action.gauge_id)):
            owner.actions.append(action)
        else:
            tracked.append(replace(track(action, [], day), is_stray=True))

    standings: list[Standing] = []
    for each in gauges.values():
        own = [track(action, each.failures, day) for action in each.actions]
        standings += _merged(with_actions(standing, own, day) for standing in each.standings())
        tracked += own
    ended = {each.gauge for each in standings} - {each.gauge for each in standings if not each.retired}
    qualifications = [record for key, each in gauges.items() if key not in ended for record in each.people[0]]
    nameless = [each for each in known if each.is_test and not all(person_key(one.name) for one in each.appraisers)]
    standings += [gauges[test.gauge].unplaced(test) for test in _unplaced_tests(known)]
    standings.sort(key=_place)
    return PlantState(day, tuple(standings), tuple(qualifications), tuple(tracked), tuple(copies), tuple(nameless))


def _known_on(studies: Iterable[Summary], day: dt.date, today: dt.date) -> Iterator[Summary]:
    for study in studies:
        if study.date and study.date > today:
            yield study.model_copy(update={"date": None, "dates": (study.date,)})
        elif not study.date or study.date <= day or (study.fails and min(study.dates, default=study.date) <= day):
            yield study


def _in_order(study: Summary) -> tuple[dt.date, int, str]:
    """An undated study may be the latest, and of two on one day so may the worse."""
    return study.date or dt.date.max, study.verdict.severity if study.verdict else 0, study.name


def _copies(studies: Sequence[Summary]) -> Iterator[tuple[Summary, Summary]]:
    """A pass with the data of an earlier one of its gauge under a new date, or with a failed outside study's pages."""
    first: dict[tuple[str, str], Summary] = {}
    dated = (each for each in studies if each.fingerprint and each.date)
    for study in (each for each in dated if each.passes or each.kind == OUTSIDE):
        original = first.setdefault((study.gauge, study.fingerprint), study)
        if study.passes and original.date != study.date:
            yield study, original


def _unplaced_tests(studies: Sequence[Summary]) -> Iterator[Summary]:
    """The failed tests of no known gauge. Whoever failed one has passed elsewhere, and may be inspecting there."""
    placed = {each.gauge for each in studies if each.gauge_id or not each.is_test or each.passes}
    qualified = {person_key(one.name) for each in studies for one in each.appraisers if not one.short_on} - {""}
    for test in (each for each in studies if each.fails and each.gauge not in placed):
        if any(one.short_on and person_key(one.name) in qualified for one in test.appraisers):
            yield test


def _gauges_of(study: Summary) -> dict[str, str]:
    """The gauges that a study speaks for, each with the id that it gives."""
    return {id_key(each): each for each in study.covers if id_key(each)} | {study.gauge: study.gauge_id}


def _place(standing: Standing) -> tuple[object, ...]:
    about = id_key(standing.characteristic), standing.parts, standing.status is not Status.UNREADABLE
    return not standing.gauge_id, natural_order(standing.label), *about


@dataclass
class _Gauge:
    """All that is known of one gauge. Its studies are oldest first."""

    key: str
    day: dt.date
    gauge_id: str = ""
    entries: list[ListedGauge] = field(default_factory=list)
    actions: list[Action] = field(default_factory=list)
    studies: list[Summary] = field(default_factory=list)
    tests: list[Summary] = field(default_factory=list)
    """The studies that qualify a person."""
    doubtful: list[Summary] = field(default_factory=list)
    """Unreadable files and undated passes. Either may be the latest study, so each has a line of its own."""

    def add(self, study: Summary, gauge_id: str) -> None:
        self.gauge_id = gauge_id or self.gauge_id
        if study.is_test:
            self.tests.append(study)
        elif study.fails or (study.passes and study.date):
            self.studies.append(study)
        else:
            self.doubtful.append(study)

    @cached_property
    def history(self) -> list[Summary]:
        return sorted((*self.studies, *self.tests), key=_in_order)

    @cached_property
    def failures(self) -> list[Failure]:
        by_method: dict[tuple[str, str], list[Summary]] = defaultdict(list)
        for study in self.history:
            by_method[study.method_key].append(study)
        return [
            failure
            for study in self.studies
            if study.fails
            for failure in follow_up(study, self.key, by_method[study.method_key], self.actions)
        ]

    @cached_property
    def people(self) -> tuple[list[Qualification], list[Lapse]]:
        def interval(study: Summary) -> int:
            return _months(study, [e for e in self.entries if may_agree(e.characteristic, study.characteristic)])

        label = self._named(self.history[-1] if self.history else None, "", "", self.entries).label
        qualifications, lapses = qualify(label, self.history, self.failures, self.actions, interval, _months)
        # Who qualified on a sister gauge that covers this one is listed only there.
        return [each for each in qualifications if each.study.gauge == self.key], lapses

    @cached_property
    def _unlisted_passes(self) -> list[Summary]:
        return [each for each in self.studies if each.passes and not _is_listed(each, self.entries)]

    def standings(self) -> list[Standing]:
        lines = [(line, found) for line in lines_of(self.studies, self.entries) if (found := self._of_line(line))]
        apart = [(line, self._apart(line)) for each in self.doubtful for line in self._doubtful_lines(each)]
        studied = [line for line, found in (*lines, *apart) if found.verdict]
        lines += [(line, self._unstudied(line)) for line in self._wanted(studied)]
        for lapse in self.people[1]:
            lines = self._with_lapse(lines, lapse)
        return [found for _, found in (*lines, *apart)]

    def _named(self, study: Summary | None, characteristic: str, part: str, entries: Sequence[ListedGauge]) -> Standing:
        """A standing that says no more than which gauge and use it is."""

        def listed(name: str, rows: Sequence[ListedGauge]) -> str:
            return next((text for each in rows if (text := getattr(each, name))), "")

        gauge_id = listed("gauge_id", self.entries) or self.gauge_id
        name = listed("gauge_name", entries) or (study.gauge_name if study else "")
        return Standing(
            self.key,
            gauge_id or name or (study.name if study else ""),
            gauge_id,
            name,
            characteristic,
            (part,) if part else (),
            Status.NEVER_STUDIED,
            owner=listed("owner", (*entries, *self.entries)),
            special_class=listed("special_class", entries),
        )

    def _of_line(self, line: Line) -> Standing | None:
        """None where nothing is left to say: its only studies were failures, which other lines have answered."""
        own = {id(study) for study in line.history}
        failures = [each for each in self.failures if id(each.study) in own and each.part in ("", id_key(line.part))]
        elsewhere = {id(each.study) for each in failures if not each.stands and id(each.answers[-1]) not in own}
        counted = [study for study in line.history if id(study) not in elsewhere]
        if not counted:
            return None
        full = _last_full(counted)
        evidence = _evidence(counted, full, failures)
        standing = [each for each in failures if each.stands]
        worst = max((each.study for each in reversed(standing)), key=lambda study: _in_order(study)[1], default=None)
        study = worst or [each for each in evidence if each.passes][-1]
        due = min((add_months(each.date, _months(each, line.entries)) for each in full if each.date), default=None)
        found = replace(
            self._named(study, line.characteristic, line.part, line.entries),
            study=study,
            evidence=tuple(evidence),
            history=line.history,
            failures=tuple(failures),
        )
        if retired := retirement(line, self.entries, self.day):
            return replace(found, status=Status.RETIRED, retired=retired)
        status = self._status(due) if due and study.date else Status.UNDATED
        open_points = [points.of_failure(each, self.key) for each in standing]
        if not standing and study.has_unjudged_misses:
            open_points.append(points.of_misses(study))
        if due and status in (Status.DUE, Status.OVERDUE) and not standing:
            smaller = counted[-1] if counted[-1] not in evidence else None
            open_points.append(points.falling_due(Concern(status), due, smaller))
        return replace(found, status=status, due=due, points=_worst_first(open_points))

    def _status(self, due: dt.date) -> Status:
        return Status.OVERDUE if due < self.day else Status.DUE if due <= end_of_month(self.day, 1) else Status.CURRENT

    def _doubtful_lines(self, study: Summary) -> Iterator[Line]:
        """It has the parts that the gauge has for that characteristic, unless it names its own."""
        for line in lines_of([*self.studies, study], self.entries) if study.verdict else ():
            if line.history[-1] is study:
                yield replace(line, history=(study,))
        if not study.verdict:
            for part in parts_in(study.part_number).values() or [""]:
                yield Line(study.characteristic, part, (study,), ())

    def _apart(self, line: Line) -> Standing:
        study = line.history[0]
        named = self._named(study, line.characteristic, line.part, line.entries)
        found = replace(named, study=study, history=line.history)
        if not study.verdict:
            return replace(found, status=Status.UNREADABLE, points=(points.of_unreadable(study),))
        if retired := retirement(line, self.entries, self.day):
            return replace(found, status=Status.RETIRED, retired=retired)
        return replace(found, status=Status.UNDATED, evidence=line.history, points=(points.of_undated(study),))

    def unplaced(self, test: Summary) -> Standing:
        return replace(self._named(test, test.characteristic, "", ()), points=(points.of_unplaced(test),))

    def _wanted(self, studied: Sequence[Line]) -> Iterator[Line]:
        """The uses that the gauge list names, and that no study is of."""
        seen = set()
        for entry in self.entries:
            for key, part in (parts_in(entry.part_number) or {"": ""}).items():
                one = replace(entry, part_number=part)
                use = id_key(entry.characteristic), key, id_key(entry.method), entry.retired
                is_studied = any(
                    is_entry_for(one, line.characteristic, line.part, line.history[0]) and (line.part or not part)
                    for line in studied
                )
                if not is_studied and use not in seen:
                    seen.add(use)
                    yield Line(entry.characteristic, part, (), (one,))

    def _unstudied(self, line: Line) -> Standing:
        found = self._named(None, line.characteristic, line.part, line.entries)
        if retired := retirement(line, self.entries, self.day):
            return replace(found, status=Status.RETIRED, retired=retired)
        near = [each for each in self._unlisted_passes if not line.part or may_be_part(each.part_number, line.part)]
        return replace(found, points=(points.never_studied(near[-1] if near else None),))

    def _with_lapse(self, lines: list[tuple[Line, Standing]], lapse: Lapse) -> list[tuple[Line, Standing]]:
        """It is open on the uses that the test may be about or, if it fits none, on all."""
        test = lapse.study
        if not lines:
            line = Line(test.characteristic, test.part_number, (), ())
            lines = [(line, self._named(test, line.characteristic, line.part, ()))]
        fitting = [line for line, _ in lines if is_about(test, line)] or [line for line, _ in lines]
        return [
            (line, replace(found, points=_worst_first([*found.points, points.of_lapse(lapse)])))
            if line in fitting and not found.retired
            else (line, found)
            for line, found in lines
        ]


def _is_listed(study: Summary, entries: Sequence[ListedGauge]) -> bool:
    parts = parts_in(study.part_number).values() or [""]
    return any(is_entry_for(entry, study.characteristic, part, study) for entry in entries for part in parts)


def _months(study: Summary, entries: Sequence[ListedGauge] = ()) -> int:
    """Where both the list and the settings state an interval, the shorter holds."""
    stated = [study.interval_months, *(each.interval_months for each in entries)]
    return min(filter(None, stated), default=_DEFAULT_MONTHS)


def _last_full(history: Sequence[Summary]) -> list[Summary]:
    """The last full study or, where each limit has had its own since, the last of each."""
    latest: dict[str, Summary] = {}
    for study in full_studies(history):
        latest = {limit: each for limit, each in latest.items() if limit and study.studied_limit}
        latest[study.studied_limit or ""] = study
    return list(latest.values())


def _evidence(history: Sequence[Summary], full: Sequence[Summary], failures: Sequence[Failure]) -> list[Summary]:
    """The last full study, each failure that stands, and the retests that belong to either or came after."""
    wanted = {id(each) for each in full}
    since = min((each.date for each in full if each.date), default=dt.date.min)
    for failure in failures:
        if failure.stands:
            wanted.add(id(failure.study))
        if failure.stands or any((each.date or since) >= since for each in failure.answers):
            wanted.update(map(id, failure.answers))
    return [study for study in history if id(study) in wanted]


def _worst_first(found: Sequence[Point]) -> tuple[Point, ...]:
    return tuple(sorted(found, key=lambda point: point.concern.rank))


def _merged(standings: Iterable[Standing]) -> list[Standing]:
    """Parts that stand alike share one line."""
    found: list[Standing] = []
    alike: dict[tuple[object, ...], list[int]] = defaultdict(list)
    for standing in standings:
        places = alike[id(standing.study), standing.characteristic, standing.status, bool(standing.parts)]
        for place in places:
            if replace(found[place], parts=()) == replace(standing, parts=()):
                found[place] = replace(standing, parts=tuple(dict.fromkeys(found[place].parts + standing.parts)))
                break
        else:
            places.append(len(found))
            found.append(standing)
    return found
