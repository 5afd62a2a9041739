"""Page one of the review: the counts, what to decide, and what has changed."""

from __future__ import annotations

import datetime as dt
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from urllib.parse import quote

from msa5.document.model import NOT_APPLICABLE, Block, Cell, Table
from msa5.plant.identity import id_key
from msa5.plant.pages.cells import concern_cell, gauge_cell, joined, standing_verdict, use_of
from msa5.plant.points import Point
from msa5.plant.records import Action
from msa5.plant.state import STATUSES, PlantState, Progress, Standing, Status
from msa5.text.messages import Message, Text, msg
from msa5.verdict import VERDICTS, Verdict

_CHANGES_ON_PAGES = 8
_WHEN_THERE_ARE_ANY = (Status.UNDATED, Status.UNREADABLE, Status.RETIRED)


def tally(state: PlantState) -> list[tuple[Message, int]]:
    """The lines in each state."""
    counted = Counter(each.state for each in state.standings)
    shown = [status for status in Status if counted[status] or status not in _WHEN_THERE_ARE_ANY]
    return [(STATUSES[status], counted[status]) for status in shown]


def counts(state: PlantState) -> Table:
    lines = tally(state)
    failures = [point for each in state.standings for point in each.points if point.is_failure]
    late = sum(each.progress is Progress.OVERDUE for each in state.actions)
    unattended = sum(not any(action.is_task for action in point.actions) for point in failures)
    head: list[list[object]] = [
        [Cell(msg("Gauges"), span=len(lines) + 1), Cell(msg("Actions"), span=2)],
        [msg("Total"), *(label for label, _ in lines), msg("Overdue"), msg("Failures without one")],
    ]
    row = [
        len(state.standings),
        *(_alarming(count) if label == STATUSES[Status.FAILED] else count for label, count in lines),
        _alarming(late),
        _alarming(unattended),
    ]
    return Table("", head, [row], text_columns=(), style="scorecard")


def _alarming(count: int) -> Cell:
    return Cell(count, Verdict.UNACCEPTABLE if count else None)


def open_points(state: PlantState) -> list[Block]:
    """What is open, and then what only needs watching. An overdue action shows even if its gauge has no point."""
    standings = sorted(state.standings, key=lambda each: each.urgency)
    points = [(each, point) for each in standings for point in each.points]
    rows = [_row(each, point, state.day) for each, point in points if point.concern.is_open]
    attached = {action for _, point in points if point.concern.is_open for action in point.actions}
    for tracked in state.actions:
        if tracked.progress is Progress.OVERDUE and tracked.action not in attached:
            action, word = tracked.action, Cell(msg("Action overdue"), Verdict.MARGINAL)
            remedy = msg("Enter a date under Closed, or agree on a new due date.")
            rows.append([action.gauge_id, word, NOT_APPLICABLE, remedy, _action(action, state.day)])
    title = msg("To decide today: critical gauges first, then the worst")
    head = [msg("Gauge"), msg("Open point"), msg("Days"), msg("What would close it"), msg("Action")]
    blocks: list[Block] = [
        Table(title, [head], rows, text_columns=(0, 1, 3, 4))
        if rows
        else Table(msg("To decide today"), [], [[msg("No point is open.")]], style="plain")
    ]
    watched = [
        [gauge_cell(each), use_of(each), concern_cell(point.concern, each), point.why, point.remedy, each.owner]
        for each, point in points
        if not point.concern.is_open
    ]
    head = [msg("Gauge"), msg("Characteristic"), msg("State"), msg("Why"), msg("What to do"), msg("Owner")]
    return [*blocks, Table(msg("To watch"), [head], watched, text_columns=range(6))] if watched else blocks


def _row(each: Standing, point: Point, day: dt.date) -> list[object]:
    gauge = Cell(joined([each.label, use_of(each)]), link=quote(point.study.report) if point.study else "")
    age = max((day - point.since).days, 0) if point.since else NOT_APPLICABLE
    state = concern_cell(point.concern, each)
    if point.since and not point.study:
        state = replace(state, content=msg("{status} ({date})", status=state.content, date=point.since))
    found = replace(state, content=msg("{concern}: {why}", concern=state.content, why=point.why))
    return [
        gauge,
        found if point.study else state,
        age,
        point.remedy,
        _plan(each, point, day),
    ]


def _plan(each: Standing, point: Point, day: dt.date) -> object:
    """The point's actions, the overdue ones first, or else whom to ask for one."""
    cells = [_action(action, day) for action in point.actions if action.is_task]
    cells.sort(key=lambda cell: not cell.grade)
    if cells:
        return Cell(joined(cell.content for cell in cells), cells[0].grade)
    owner = msg("Gauge owner: {owner}", owner=each.owner) if each.owner else ""
    return Cell(joined([msg("No action yet"), owner]), Verdict.MARGINAL) if point.is_failure else owner


def _action(action: Action, day: dt.date) -> Cell:
    is_late = bool(action.due and action.due < day and not action.closed)
    if action.closed:
        when = msg("closed {date}", date=action.closed)
    elif action.due:
        when = msg("overdue since {date}", date=action.due) if is_late else msg("due {date}", date=action.due)
    else:
        when = msg("no due date")
    text = msg("{action} ({owner}, {when})", action=action.action, owner=action.owner or msg("no owner"), when=when)
    return Cell(text, Verdict.MARGINAL if is_late else None)


def hidden_files(ignored: Mapping[str, int]) -> list[Text]:
    return [
        msg("The pattern {pattern:q} under ignore hides {count} {count:file|files}.", pattern=pattern, count=count)
        for pattern, count in ignored.items()
    ]


def notes(state: PlantState, ignored: Mapping[str, int]) -> list[Text]:
    found = hidden_files(ignored)
    found += [
        msg("{file} qualifies nobody, since it does not give the appraiser's name.", file=study.name)
        for study in state.nameless_tests
    ]
    found += [
        msg("{file} has the data of {original}, so it counts as no new study.", file=copy.name, original=original.name)
        for copy, original in state.copies
    ]
    outlasting = {
        each.study.name: each.listed_months
        for each in state.qualifications
        if each.listed_months and each.expires and each.expires >= state.day
    }
    found += [
        msg(
            "The certificate of {file} runs for longer than the gauge list's interval. To shorten it, set "
            "interval_months = {months} in its settings.",
            file=name,
            months=months,
        )
        for name, months in outlasting.items()
    ]
    deciding = {study.name: study for each in state.standings if not each.retired for study in each.evidence}
    found += [
        msg(
            "{file} has the dates {dates}, and counts as of {date}. Leave only the right one in it and its settings.",
            file=name,
            dates=study.dates,
            date=study.date,
        )
        for name, study in deciding.items()
        if study.date and len(study.dates) > 1
    ]
    return found


def changes(now: PlantState, before: PlantState, abridged: bool) -> Table:
    rows = list(_changes(now, before))
    title = msg("Changes since last month")
    if not rows:
        return Table(title, [], [[msg("No new study, and no status changed.")]], style="plain")
    shown = rows[:_CHANGES_ON_PAGES] if abridged else rows
    note = msg(
        "These are the {shown} most urgent of {count}; review.xlsx lists all.", shown=len(shown), count=len(rows)
    )
    head = [msg("Gauge"), msg("Characteristic"), msg("Verdict"), msg("Change")]
    return Table(title, [head], shown, [note] if len(shown) < len(rows) else [], text_columns=range(4))


def _changes(now: PlantState, before: PlantState) -> Iterator[list[object]]:
    def uses(each: Standing) -> list[tuple[object, ...]]:
        method = each.study.method_key if each.study else None
        stands_alone = each.study.name if each.study and not (each.due or each.failures or each.retired) else ""
        return [(each.gauge, id_key(each.characteristic), method, stands_alone, part) for part in each.parts or [""]]

    earlier = {use: each for each in before.standings for use in uses(each)}
    for each in sorted(now.standings, key=lambda each: each.urgency):
        was = next((earlier[use] for use in uses(each) if use in earlier), None)
        if change := _change(each, was, before.day):
            verdict = standing_verdict(each) if each.verdict else STATUSES[each.status]
            yield [each.label, use_of(each), verdict, change]


def _change(each: Standing, was: Standing | None, since: dt.date) -> Message | None:
    date = max((study.date for study in each.history if study.date and study.date > since), default=None)
    if was and was.state is Status.FAILED and each.state is not Status.FAILED and not each.retired:
        return msg("Failure answered; last month: {state}", state=VERDICTS[was.verdict or Verdict.INCOMPLETE])
    if date and was and was.verdict:
        return msg("New study, {date}; last month: {verdict}", date=date, verdict=VERDICTS[was.verdict])
    if date:
        return msg("New study, {date}", date=date)
    if was and was.state is not each.state:
        day = each.retired or (each.due if each.state is not Status.FAILED else each.points[0].since)
        return msg("{status} ({date})", status=STATUSES[each.state], date=day or NOT_APPLICABLE)
    return None
