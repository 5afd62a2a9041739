"""What the before-and-after page shows of two agreement studies."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

from msa5.document.model import (
    LONGEST_NAME,
    NOT_APPLICABLE,
    Block,
    Cell,
    Chart,
    Place,
    Section,
    Table,
    clipped,
    shortened,
)
from msa5.kinds.agreement.analysis.result import Result
from msa5.kinds.agreement.change.wrong_parts import PartChange
from msa5.kinds.change import AFTER, BEFORE, Outcome
from msa5.kinds.criterion_chart import criterion_chart
from msa5.kinds.grading import LEGEND, grade, limit_text
from msa5.settings.rules import CRITERIA
from msa5.stats.figures import Figure, Undefined
from msa5.stats.proportion import Proportion
from msa5.text.messages import Message, Text, msg
from msa5.text.values import name_key
from msa5.verdict import Verdict

# One page must stay one page, and these say how much fits.
_MOST_LINES, _MOST_LINES_WITH_CHART = 16, 8
_PART_LIST = 220  # In characters
_LONGEST_ID = 40


class _Column(NamedTuple):
    criterion: str
    section: str
    head: Message


_COLUMNS = (
    _Column("cohen_kappa", "cohen_standard", msg("Kappa vs standard")),
    _Column("fleiss_kappa", "within", msg("Fleiss' kappa within")),
    _Column("fleiss_kappa", "each_vs_standard", msg("Fleiss' kappa vs standard")),
    _Column("within_agreement", "within", CRITERIA["within_agreement"]),
    _Column("effectiveness", "each_vs_standard", CRITERIA["effectiveness"]),
    _Column("miss_rate", "each_vs_standard", CRITERIA["miss_rate"]),
    _Column("false_alarm_rate", "each_vs_standard", CRITERIA["false_alarm_rate"]),
)
_ALWAYS_SHOWN = ("effectiveness", "miss_rate", "false_alarm_rate")
"""The other criteria have a column if a rule set judges them."""


class _Line(NamedTuple):
    """One appraiser in one of the two studies."""

    when: Message
    result: Result
    place: int

    @property
    def appraiser(self) -> str:
        return self.result.study.appraisers[self.place]

    def figure(self, column: _Column) -> Figure | Proportion | None:
        result = self.result
        if column.section == "within":
            own = next((each for each in result.within if each.appraiser == self.appraiser), None)
            if own is None:
                return None
            return own.fleiss.overall.kappa if column.criterion == "fleiss_kappa" else own.matched
        if not result.study.has_standard:
            return None
        accuracy = result.accuracy[self.place]
        figures: dict[str, Figure | Proportion | None] = {
            "cohen_kappa": result.cohen_standard[self.place].kappa,
            "fleiss_kappa": result.each_vs_standard[self.place].fleiss.overall.kappa,
            "effectiveness": accuracy.effectiveness,
            "miss_rate": accuracy.misses,
            "false_alarm_rate": accuracy.false_alarms,
        }
        return figures[column.criterion]

    def value(self, column: _Column) -> Figure:
        figure = self.figure(column)
        return Undefined.NO_RATINGS if figure is None else figure.percent if isinstance(figure, Proportion) else figure

    def cell(self, column: _Column) -> object:
        if (figure := self.figure(column)) is None:
            return NOT_APPLICABLE
        at, limits = Place(column.section, self.appraiser), self.result.study.rules.criteria.get(column.criterion)
        bounds = limits.bounds if limits else ()
        if not isinstance(figure, Proportion):
            shown = at.number(column.criterion, figure, 2, *bounds)
        elif column.criterion == "within_agreement":
            shown = at.rate("percent", figure, *bounds, counts=("matched", "inspected"))
        else:
            shown = at.rate(column.criterion, figure, *bounds)
        graded = grade(column.criterion, limits, self.value(column)) if limits else None
        return Cell(shown, None if graded is Verdict.INCOMPLETE else graded)


def _lines(change: PartChange) -> list[_Line]:
    """Each person's lines together, in the order of the earlier study."""
    people: dict[str, list[_Line]] = {}
    for when, result in ((BEFORE, change.before), (AFTER, change.after)):
        for place, appraiser in enumerate(result.study.appraisers):
            people.setdefault(name_key(appraiser), []).append(_Line(when, result, place))
    return [line for own in people.values() for line in own]


def _columns(change: PartChange, lines: Sequence[_Line]) -> list[_Column]:
    wanted = {*_ALWAYS_SHOWN, *change.before.study.rules.criteria, *change.after.study.rules.criteria}
    wanted |= set() if change.before.accuracy and change.after.accuracy else {"within_agreement"}
    return [
        column
        for column in _COLUMNS
        if column.criterion in wanted and any(line.figure(column) is not None for line in lines)
    ]


def page_one(change: PartChange, abridged: bool) -> list[Block]:
    lines = _lines(change)
    blocks: list[Block] = []
    if abridged and len(lines) > _MOST_LINES:
        blocks.append(msg("Each appraiser's figures follow on the next page."))
    else:
        blocks.append(_figures(change, lines))
    if len(lines) <= _MOST_LINES_WITH_CHART:
        blocks += _chart(change, lines)
    return [*blocks, _parts(change, abridged)] if change.test else blocks


def overflow(change: PartChange) -> list[Section]:
    lines = _lines(change)
    return [Section(msg("Appraisers"), [_figures(change, lines)])] if len(lines) > _MOST_LINES else []


def _figures(change: PartChange, lines: Sequence[_Line]) -> Table:
    columns = _columns(change, lines)
    head: list[list[object]] = [[msg("Appraiser"), msg("Study"), *(column.head for column in columns)]]
    rules = change.after.study.rules.criteria
    if rules == change.before.study.rules.criteria:
        limits = (
            limit_text(each.criterion, rules[each.criterion]) if each.criterion in rules else "" for each in columns
        )
        head.append([msg("Limits"), "", *limits])
        notes = [LEGEND]
    else:
        notes = [msg("Each study's figures are graded by its own rule set.")]
    people = dict.fromkeys(line.appraiser for line in lines)
    stand_ins = shortened(list(people), LONGEST_NAME)
    notes += [msg("{short} is {full}.", short=short, full=full) for full, short in stand_ins.items()]
    rows = [[stand_ins.get(line.appraiser, line.appraiser), line.when, *map(line.cell, columns)] for line in lines]
    return Table(msg("Each appraiser in both studies"), head, rows, notes, text_columns=(0, 1), style="scorecard")


def _chart(change: PartChange, lines: Sequence[_Line]) -> list[Chart]:
    """The criterion that the earlier study fell short on, or else the later one."""
    scores = filter(None, (change.before.judgement.deciding, change.after.judgement.deciding))
    deciding = [(score.criterion, score.section) for score in scores]
    columns = {column[:2]: column for column in _columns(change, lines)}
    wishes = (*deciding, ("effectiveness", "each_vs_standard"))
    if not (column := next((columns[wish] for wish in wishes if wish in columns), None)):
        return []
    rows = [
        (
            msg("{appraiser}, {table}", appraiser=line.appraiser, table=line.when),
            float(line.value(column)),
            math.nan,
            math.nan,
        )
        for line in lines
    ]
    before, after = (each.study.rules.criteria.get(column.criterion) for each in (change.before, change.after))
    return [criterion_chart(column.head, column.criterion, before if before == after else None, rows, row_height=11)]


def _parts(change: PartChange, abridged: bool) -> Table:
    first, second = change.tallies
    if change.is_paired:
        groups = [
            (msg("Wrong before, right after"), "wrong_only_before", first.named(first.wrong - second.wrong)),
            (msg("Right before, wrong after"), "wrong_only_after", second.named(second.wrong - first.wrong)),
            (msg("Wrong in both"), "wrong_in_both", second.named(first.wrong & second.wrong)),
        ]
        method = msg("Both studies have the same parts and standards, so McNemar's test counts the parts that changed.")
    else:
        groups = [
            (msg("Wrong before"), "wrong_before", first.named(first.wrong)),
            (msg("Wrong after"), "wrong_after", second.named(second.wrong)),
        ]
        method = msg("The parts or their standards differ, so Fisher's test compares the shares of wrong parts.")
    notes = [
        msg("A part is wrong if any rating of it is."),
        method,
        msg("The test is two-sided, at 5\N{NO-BREAK SPACE}%."),
    ]
    if change.outcome is Outcome.TOO_FEW:
        notes.append(msg("With so few parts no outcome could reach that, so this says nothing against the action."))
    rows = [[label, _listed(parts, abridged), change.count(key)] for label, key, parts in groups]
    head = [["", msg("Parts"), msg("How many")]]
    return Table(msg("The parts that changed"), head, rows, notes, text_columns=(0, 1))


def _listed(parts: Sequence[str], abridged: bool) -> Text:
    if not abridged:
        return ", ".join(parts) or NOT_APPLICABLE
    shown: list[str] = []
    for part in parts:
        if sum(len(each) + 2 for each in shown) > _PART_LIST:
            return msg("{items} and {count} more", items=", ".join(shown), count=len(parts) - len(shown))
        shown.append(clipped(part, _LONGEST_ID))
    return ", ".join(shown) or NOT_APPLICABLE
