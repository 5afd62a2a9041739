"""What the monthly review says, as tables and charts."""

from __future__ import annotations

import datetime as dt
import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from urllib.parse import quote

from msa5.document.model import (
    NOT_APPLICABLE,
    SYMBOLS,
    Block,
    Cell,
    Chart,
    Section,
    Table,
    number,
    shortened,
    verdict_cell,
)
from msa5.plant.standing import Alarm, Concern, Standing, Status
from msa5.settings.rules import CRITERIA, MISS_RATE_ALARM
from msa5.text.messages import Language, Message, Text, msg
from msa5.text.values import name_key
from msa5.verdict import VERDICTS, Verdict

STATUSES = {
    Status.CURRENT: msg("Current"),
    Status.DUE: msg("Due"),
    Status.OVERDUE: msg("Overdue"),
    Status.NEVER_STUDIED: msg("Never studied"),
    Status.UNDATED: msg("Undated"),
    Status.UNREADABLE: msg("Unreadable"),
}
_ACTIONS: dict[Concern, Message] = {
    Alarm.MISSES: msg("The rule set does not judge this. Go through the missed parts."),
    Verdict.UNACCEPTABLE: msg("Do not rely on it. Correct it and repeat the study."),
    Status.UNREADABLE: msg("Repair the file."),
    Verdict.INCOMPLETE: msg("Complete the study."),
    Status.NEVER_STUDIED: msg("Run a first study."),
    Status.OVERDUE: msg("Repeat the study now."),
    Verdict.MARGINAL: msg("Train the appraisers, or get the customer's consent."),
    Status.UNDATED: msg("Add the study's date."),
    Status.DUE: msg("Schedule the next study."),
}
_LETTERS = {
    "miss_rate": msg("M"),
    "false_alarm_rate": msg("F"),
    "effectiveness": msg("E"),
    "cohen_kappa": msg("K"),
    "fleiss_kappa": msg("K"),
    "within_agreement": msg("W"),
}
_CHANGES_ON_PAGE_ONE = 8
_MOST_TRENDS = 120
_MATRIX_COLUMNS = 10


def counts_table(now: Sequence[Standing]) -> Table:
    statuses, verdicts = Counter(each.status for each in now), Counter(each.verdict for each in now)
    head: list[list[object]] = [
        ["", Cell(msg("By status"), span=len(Status)), Cell(msg("By latest verdict"), span=len(Verdict))],
        [msg("Total"), *STATUSES.values(), *VERDICTS.values()],
    ]
    row = [
        len(now),
        *(statuses[status] for status in STATUSES),
        *(Cell(verdicts[verdict], verdict if verdicts[verdict] else None) for verdict in VERDICTS),
    ]
    return Table("", head, [row], text_columns=(), style="scorecard")


def changes(now: Sequence[Standing], before: Sequence[Standing], abridged: bool) -> list[Block]:
    earlier = {(name_key(each.label), name_key(each.inspected)): each for each in before if each.due}
    rows: list[list[object]] = [
        [each.label, each.inspected, STATUSES[each.status], msg("New study, {date}", date=each.latest.date)]
        for each in now
        if each.status is Status.UNREADABLE and each.latest and each.latest.date and each not in before
    ]
    for each in sorted((each for each in now if each.due), key=lambda each: each.urgency):
        was = earlier.get((name_key(each.label), name_key(each.inspected)))
        assert each.verdict and each.latest
        if was is None or not was.verdict:
            change = msg("First study, {date}", date=each.latest.date)
        elif was.latest != each.latest:
            change = msg(
                "New study, {date}; last month: {verdict}", date=each.latest.date, verdict=VERDICTS[was.verdict]
            )
        elif was.status != each.status:
            change = msg("{status} ({date})", status=STATUSES[each.status], date=each.due)
        else:
            continue
        rows.append([each.label, each.inspected, verdict_cell(each.verdict), change])
    title = msg("Changes since last month")
    if not rows:
        return [Table(title, [], [[msg("No new study, and no status changed.")]], style="plain")]
    shown = rows[:_CHANGES_ON_PAGE_ONE] if abridged else rows
    notes = (
        [msg("These are the {shown} most urgent of {count}; review.xlsx lists all.", shown=len(shown), count=len(rows))]
        if len(shown) < len(rows)
        else []
    )
    return [
        Table(
            title,
            [[msg("Gauge"), msg("Characteristic"), msg("Verdict"), msg("Change")]],
            shown,
            notes,
            text_columns=range(4),
        )
    ]


def actions(now: Sequence[Standing]) -> Table:
    rows = []
    for each in sorted((each for each in now if each.concerns), key=lambda each: each.urgency):
        concern = each.concerns[0]
        rows.append([_linked(each), each.inspected, _state(concern), _why(each, concern), _ACTIONS[concern]])
    title = msg("Actions, worst first")
    if not rows:
        return Table(title, [], [[msg("Nothing calls for action.")]], style="plain")
    return Table(
        title,
        [[msg("Gauge"), msg("Characteristic"), msg("State"), msg("Why"), msg("Action")]],
        rows,
        text_columns=range(5),
    )


def _state(concern: Concern) -> Cell | Message:
    if isinstance(concern, Alarm):
        return Cell(msg("Misses bad parts"), Verdict.MARGINAL)
    return verdict_cell(concern) if isinstance(concern, Verdict) else STATUSES[concern]


def _why(each: Standing, concern: Concern) -> Text:
    if not (latest := each.latest):
        return ""
    if concern is Alarm.MISSES:
        return msg("Miss rate {rate}", rate=number(latest.miss_rate, 1, MISS_RATE_ALARM, percent=True))
    if concern in (Status.DUE, Status.OVERDUE):
        return msg("Due {date}", date=each.due)
    return latest.file if concern is Status.UNDATED else latest.deciding or latest.reason


def _linked(each: Standing) -> Cell:
    return Cell(each.label, link=quote(each.latest.report) if each.latest else "")


def _trend(each: Standing) -> Text:
    if not (each.verdict and each.previous_verdict):
        return NOT_APPLICABLE
    step = each.verdict.severity - each.previous_verdict.severity
    return (
        msg("same")
        if not step
        else msg("{arrow}\xa0was\xa0{symbol}", arrow="↓" if step > 0 else "↑", symbol=SYMBOLS[each.previous_verdict])
    )


def gauges_table(now: Sequence[Standing]) -> Table:
    rows = [
        [
            _linked(each),
            each.inspected,
            (each.latest and each.latest.date) or NOT_APPLICABLE,
            verdict_cell(each.verdict) if each.verdict else NOT_APPLICABLE,
            each.latest.deciding if each.latest else "",
            _trend(each),
            each.due or NOT_APPLICABLE,
            STATUSES[each.status],
        ]
        for each in now
    ]
    head = [
        msg("Gauge"),
        msg("Characteristic"),
        msg("Studied"),
        msg("Verdict"),
        msg("Decided by"),
        msg("Change"),
        msg("Due"),
        msg("Status"),
    ]
    note = msg(
        "Change compares with the study before: ↑ better, ↓ worse. "
        "✓ acceptable, ▲ marginal, ? incomplete, ✗ unacceptable."
    )
    return Table("", [head], rows, [note, *_rule_sets(now)], text_columns=range(8))


def _rule_sets(now: Sequence[Standing]) -> Iterator[Message]:
    """Gauges that another rule set judged than most are named: a stray settings file may be the cause."""
    judged: dict[str, list[str]] = defaultdict(list)
    for each in now:
        if each.latest and each.latest.rules:
            judged[each.latest.rules].append(each.label)
    for rank, rules in enumerate(sorted(judged, key=lambda rules: -len(judged[rules]))):
        gauges = ", ".join(dict.fromkeys(judged[rules]))
        yield (
            msg("By {rules}: {gauges}.", rules=rules, gauges=gauges) if rank else msg("Rule set: {rules}.", rules=rules)
        )


def history_table(standings: Sequence[Standing]) -> Table:
    rows = [
        [
            each.label,
            each.inspected,
            study.date or NOT_APPLICABLE,
            verdict_cell(study.verdict) if study.verdict else STATUSES[Status.UNREADABLE],
            number(study.kappa, 2, study.kappa_limit or 0),
            number(study.miss_rate, 1, study.miss_limit or 0, percent=True),
            study.rules,
            Cell(study.file, link=quote(study.report)),
        ]
        for each in standings
        for study in reversed(each.history)
    ]
    head = [
        msg("Gauge"),
        msg("Characteristic"),
        msg("Studied"),
        msg("Verdict"),
        msg("Lowest kappa"),
        msg("Highest miss rate"),
        msg("Rule set"),
        msg("File"),
    ]
    return Table("", [head], rows, text_columns=(0, 1, 3, 6, 7))


def trends(now: Sequence[Standing], end: dt.date) -> Section:
    repeated = sorted((each for each in now if len(each.history) > 1), key=lambda each: each.urgency[0])
    if not repeated:
        return Section(msg("Trends"), [msg("Trends need two dated studies of one gauge.")])
    blocks: list[Block] = [
        msg(
            "Each study's lowest kappa and highest miss rate, most urgent gauge first. "
            "The dashed line is the acceptable limit."
        )
    ]
    if len(repeated) > _MOST_TRENDS:
        blocks.append(
            msg(
                "These are the {shown} most urgent of {count}; review.xlsx lists all.",
                shown=_MOST_TRENDS,
                count=len(repeated),
            )
        )
        repeated = repeated[:_MOST_TRENDS]
    span = min(each.history[0].date or end for each in repeated), end
    for start in range(0, len(repeated), 3):
        line = repeated[start : start + 3]
        blocks.append(
            Chart(
                "", partial(_draw_trends, line, span), msg("Trends of {gauges}", gauges=[each.label for each in line])
            )
        )
    return Section(msg("Trends"), blocks)


def _draw_trends(line: Sequence[Standing], span: tuple[dt.date, dt.date], language: Language) -> str:
    from msa5.document import charts

    def trend(each: Standing) -> charts.Trend:
        title = f"{SYMBOLS[each.verdict or Verdict.INCOMPLETE]} {each.label} {each.inspected}"
        kappas, misses = (
            [math.nan if value is None else value for value in values]
            for values in zip(*((study.kappa, study.miss_rate) for study in each.history), strict=True)
        )
        latest = each.history[-1]
        return charts.Trend(
            shortened([title], 38).get(title, title),
            [study.date or span[1] for study in each.history],
            kappas,
            misses,
            latest.kappa_limit,
            latest.miss_limit,
        )

    return charts.trend_chart(list(map(trend, line)), span, language)


def qualification(now: Sequence[Standing], language: Language, abridged: bool) -> Section:
    """Who is qualified on what, from each gauge's latest study."""
    names: dict[str, str] = {}
    marks: dict[str, dict[int, str]] = defaultdict(dict)
    needs: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for row, each in enumerate(now):
        for person in each.latest.appraisers if each.latest else ():
            name, grade, criteria = person.name, person.grade, person.short_on
            key = name_key(names.setdefault(name_key(name), name))
            letters = dict.fromkeys(language.say(_LETTERS[criterion]) for criterion in criteria)
            marks[key][row] = f"{SYMBOLS[grade]} {''.join(letters)}".strip()
            for criterion in criteria:
                needs[key][criterion].append(each.label)
    title = msg("Appraiser qualification")
    if not names:
        return Section(title, [msg("There is no readable study.")])
    training = [
        [names[key], CRITERIA[criterion], ", ".join(dict.fromkeys(gauges))]
        for key in sorted(needs, key=lambda key: -sum(map(len, needs[key].values())))
        for criterion, gauges in needs[key].items()
    ]
    blocks: list[Block] = (
        [
            Table(
                msg("Who needs training, and on what"),
                [[msg("Appraiser"), msg("Short on"), msg("Gauges")]],
                training,
                text_columns=range(3),
            )
        ]
        if training
        else [msg("No appraiser falls short of a limit.")]
    )
    return Section(title, [*blocks, *_matrices(now, names, marks, _MATRIX_COLUMNS if abridged else 1000)])


def _matrices(
    now: Sequence[Standing], names: dict[str, str], marks: dict[str, dict[int, str]], most: int
) -> Iterator[Table]:
    """Appraisers in order of their first gauge, so that those who work together share a table."""
    keys = list(names)
    width = math.ceil(len(keys) / math.ceil(len(keys) / most))
    short = shortened(list(names.values()), 16 if most < 100 else 300)
    legend = msg(
        "✓ qualified, ▲ marginal, ✗ not qualified, ? too little evidence. Short on: "
        "M miss rate, F false alarms, E effectiveness, K kappa, W own repeatability."
    )
    for start in range(0, len(keys), width):
        columns = keys[start : start + width]
        used = sorted({row for key in columns for row in marks[key]})
        labels = [f"{now[row].label} {now[row].inspected}" for row in used]
        rows = [
            [
                shortened([label], 30).get(label, label) if most < 100 else label,
                *(marks[key].get(row, "") for key in columns),
            ]
            for label, row in zip(labels, used, strict=True)
        ]
        head = [msg("Gauge"), *(short.get(names[key], names[key]) for key in columns)]
        in_full = [f"{short[names[each]]} = {names[each]}." for each in columns if names[each] in short]
        marked = {
            index for index, row in enumerate(rows) if any(SYMBOLS[Verdict.UNACCEPTABLE] in cell for cell in row[1:])
        }
        yield Table(
            "" if start else msg("Appraisers by gauge"),
            [head],
            rows,
            [*in_full, *([] if start + width < len(keys) else [legend])],
            range(len(head)),
            marked=marked,
        )


def decisions() -> Section:
    head = [msg("Gauge"), msg("Decision and reason"), msg("Owner"), msg("By when")]
    return Section(
        msg("Decisions and sign-off"),
        [Table("", [head], [[""] * 4] * 27, text_columns=range(4), style="blank")],
        new_page=True,
    )
