"""The skills matrix: who is qualified on which gauge, and until when."""

from __future__ import annotations

import datetime as dt
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from urllib.parse import quote

from msa5.document.model import NOT_APPLICABLE, Block, Cell, Section, Table, shortened, verdict_cell
from msa5.plant.identity import natural_order, person_key
from msa5.plant.people import Qualification
from msa5.plant.state import PlantState
from msa5.settings.plant import add_months
from msa5.settings.rules import CRITERIA
from msa5.text.messages import Text, msg
from msa5.verdict import Verdict

_COLUMNS = 7
"""So many dates fit across a page, beside the gauge."""
_LONGEST_NAME = 16
_MONTHS_SHOWN = 24
"""Pages drop someone who has had no study on a gauge for so long and is not qualified: they have left the station."""


def section(state: PlantState, abridged: bool) -> Section:
    title = msg("Appraiser qualification")
    records = sorted(state.qualifications, key=lambda each: natural_order(each.gauge))
    recent = [each for each in records if _is_recent(each, state.day)]
    if not (recent if abridged else records):
        return Section(title, [msg("No study names an appraiser. A, B or “Appraiser 2” are nobody across studies.")])
    blocks: list[Block] = [
        _training(recent),
        *_matrices(recent, state.day, _COLUMNS if abridged else len(recent) or 1),
    ]
    return Section(title, blocks if abridged else [*blocks, _in_full(records)])


def _is_recent(record: Qualification, day: dt.date) -> bool:
    studied = record.study.date or day
    return max(add_months(studied, _MONTHS_SHOWN), record.expires or studied) >= day


def _training(records: Sequence[Qualification]) -> Block:
    rows: list[list[object]] = [
        [each.appraiser, each.gauge, verdict_cell(each.grade), tuple(CRITERIA[name] for name in each.short_on)]
        for each in sorted(records, key=lambda each: (-each.grade.severity, person_key(each.appraiser)))
        if each.short_on
    ]
    if not rows:
        return msg("No appraiser falls short of a limit.")
    head = [msg("Appraiser"), msg("Gauge"), msg("Verdict"), msg("Short on")]
    return Table(msg("Who needs training, and on what"), [head], rows, text_columns=range(4))


def _matrices(records: Sequence[Qualification], day: dt.date, most: int) -> Iterator[Table]:
    """People come in order of their first gauge, so that those who work together share a table."""
    names = {person_key(each.appraiser): each.appraiser for each in records}
    marks: dict[str, dict[str, Cell]] = defaultdict(dict)
    for each in records:
        marks[each.gauge][person_key(each.appraiser)] = _mark(each, day)
    short = shortened(list(names.values()), _LONGEST_NAME) if most == _COLUMNS else {}
    legend = msg("✓ qualified until that day. ? expired on that day, or too little evidence. ▲ marginal, ✗ failed.")
    groups = _groups(marks.values(), most)
    for columns in groups:
        rows = [[gauge, *(row.get(key, "") for key in columns)] for gauge, row in marks.items() if row.keys() & columns]
        head = [msg("Gauge"), *(short.get(names[key], names[key]) for key in columns)]
        notes: list[Text] = [f"{short[names[key]]} = {names[key]}." for key in columns if names[key] in short]
        notes += [legend] if columns is groups[-1] else []
        yield Table(msg("Skills matrix") if columns is groups[0] else "", [head], rows, notes, range(len(head)))


def _groups(teams: Iterable[Iterable[str]], most: int) -> list[list[str]]:
    """Up to `most` people for each table. A gauge's team is divided only if it is larger than that."""
    groups: list[list[str]] = []
    placed: set[str] = set()
    for team in teams:
        new = [person for person in team if person not in placed]
        placed.update(new)
        if groups and len(groups[-1]) + len(new) <= most:
            groups[-1] += new
        else:
            groups += [new[start : start + most] for start in range(0, len(new), most)]
    return groups


def _mark(record: Qualification, day: dt.date) -> Cell:
    if record.expires:
        return Cell(record.expires, Verdict.ACCEPTABLE if record.expires >= day else Verdict.INCOMPLETE)
    return Cell(msg("not qualified"), record.grade)


def _in_full(records: Sequence[Qualification]) -> Table:
    rows = [
        [
            each.appraiser,
            each.gauge,
            verdict_cell(each.grade),
            each.study.date or NOT_APPLICABLE,
            each.expires or NOT_APPLICABLE,
            Cell(each.study.name, link=quote(each.study.report)),
        ]
        for each in records
    ]
    head = [msg("Appraiser"), msg("Gauge"), msg("Verdict"), msg("Studied"), msg("Valid until"), msg("File")]
    return Table(msg("All qualifications"), [head], rows, text_columns=range(6))
