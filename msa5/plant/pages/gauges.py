"""The review's tables of gauges and of their studies."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from urllib.parse import quote

from msa5.document.model import NOT_APPLICABLE, SYMBOLS, Cell, Section, Table, number, verdict_cell
from msa5.plant.pages.cells import gauge_cell, joined, standing_verdict, use_of
from msa5.plant.state import STATUSES, Standing, Status
from msa5.plant.summary import Summary
from msa5.text.messages import Message, Text, msg

_FEWEST_FOR_A_PAGE, _MOST_POINTS_ON_ONE_PAGE = 10, 8
"""With so many gauges and so few open points, the table would start at the foot of page one. It takes page two."""


def section(standings: Sequence[Standing], reading: Sequence[Text]) -> Section:
    points = sum(len(each.points) for each in standings)
    on_page_two = len(standings) >= _FEWEST_FOR_A_PAGE and 0 < points <= _MOST_POINTS_ON_ONE_PAGE
    return Section(msg("Gauges"), [gauges_table(standings), *reading], new_page=on_page_two)


def gauges_table(standings: Sequence[Standing]) -> Table:
    has_owners = any(each.owner for each in standings)
    rows = [
        [
            gauge_cell(each),
            use_of(each),
            (each.study and each.study.date) or NOT_APPLICABLE,
            _verdict(each) if each.verdict else NOT_APPLICABLE,
            _deciding(each),
            each.due or NOT_APPLICABLE,
            STATUSES[each.state],
            *([each.owner] if has_owners else []),
        ]
        for each in standings
    ]
    head = [
        msg("Gauge"),
        msg("Characteristic"),
        msg("Studied"),
        msg("Verdict"),
        msg("Decided by"),
        msg("Due"),
        msg("Status"),
        *([msg("Owner")] if has_owners else []),
    ]
    legend = msg(
        "An arrow compares with the study before: ↑ better, ↓ worse. "
        "✓ acceptable, ▲ marginal, ? incomplete, ✗ unacceptable."
    )
    notes = [legend, *_rule_sets(standings), *_answering_actions(standings)]
    return Table("", [head], rows, notes, text_columns=range(len(head)))


def _deciding(each: Standing) -> Text:
    if not (study := each.study):
        return ""
    is_retest = study.passes and any(other.fails for other in each.evidence)
    stated = msg("{method}, as stated", method=study.method) if study.method else ""
    return joined([msg("Retest") if is_retest else "", study.limit_studied, stated, study.deciding])


def _verdict(each: Standing) -> Cell:
    """With an arrow where it differs from the one before."""
    cell, now, before = standing_verdict(each), each.verdict, each.previous_verdict
    if not (now and before) or now is before:
        return cell
    arrow = "↓" if now.severity > before.severity else "↑"
    trend = msg("{arrow}\xa0was\xa0{symbol}", arrow=arrow, symbol=SYMBOLS[before])
    return replace(cell, content=joined([cell.content, trend]))


def _rule_sets(standings: Sequence[Standing]) -> Iterator[Message]:
    """Gauges that another rule set judged than most are named: a stray settings file may be the cause."""
    judged: dict[str, list[str]] = defaultdict(list)
    for each in standings:
        if each.study and each.study.rules:
            judged[each.study.rules].append(each.label)
    for rank, rules in enumerate(sorted(judged, key=lambda rules: -len(judged[rules]))):
        gauges = ", ".join(dict.fromkeys(judged[rules]))
        yield (
            msg("By {rules}: {gauges}.", rules=rules, gauges=gauges) if rank else msg("Rule set: {rules}.", rules=rules)
        )


def _answering_actions(standings: Sequence[Standing]) -> list[Message]:
    found = [
        msg(
            "{gauge} rests on an action closed on {date}: {action}.",
            gauge=each.label,
            date=action.closed,
            action=joined([action.appraiser, action.action.rstrip(".")]),
        )
        for each in standings
        for action in each.answering_actions
    ]
    return list(dict.fromkeys(found))


def history_table(standings: Sequence[Standing]) -> Table:
    rows = [
        [
            each.label,
            use_of(each),
            study.date or NOT_APPLICABLE,
            verdict_cell(study.verdict) if study.verdict else STATUSES[Status.UNREADABLE],
            number(study.kappa, 2, study.kappa_limit or 0),
            number(study.miss_rate, 1, study.miss_limit or 0, percent=True),
            study.rules or study.method,
            _fate(study, each),
            Cell(study.name, link=quote(study.report)),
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
        msg("Answered"),
        msg("File"),
    ]
    return Table("", [head], rows, text_columns=(0, 1, 3, 6, 7, 8))


def _fate(study: Summary, standing: Standing) -> object:
    for failure in (each for each in standing.failures if each.study.name == study.name):
        return msg("not yet") if failure.stands else failure.answers[-1].date
    return ""
