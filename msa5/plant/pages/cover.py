"""The cover of a PPAP package. The customer reads it, so it says nothing of files, people or other parts."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from msa5.document.model import NOT_APPLICABLE, Banner, Block, Cell, Table, enclosed_anchor, verdict_cell
from msa5.kinds.grading import source_of
from msa5.plant.answers import Failure
from msa5.plant.pages.cells import concern_cell, joined, with_concession
from msa5.plant.points import Concern, Point
from msa5.plant.records import Action
from msa5.plant.selection import Selection
from msa5.plant.state import STATUSES, Standing, Status
from msa5.plant.summary import Summary
from msa5.text.messages import Text, msg
from msa5.verdict import VERDICTS, Verdict


def banner(chosen: Selection) -> Banner:
    count = len(chosen.own) + len(chosen.doubts)
    good = sum(not each.is_open for each in chosen.own)
    sentence = msg("Entries with a current, acceptable study: {good} of {count}.", good=good, count=count)
    if good == count:
        return Banner(Verdict.ACCEPTABLE, msg("All studies acceptable"), sentence)
    failed = any(each.verdict is Verdict.UNACCEPTABLE for each in chosen.own)
    return Banner(Verdict.UNACCEPTABLE if failed else Verdict.MARGINAL, msg("Open points"), sentence)


def blocks(chosen: Selection, enclosed: Sequence[Summary], anonymous: bool) -> list[Block]:
    links = {study.name: Cell("", link=f"#{enclosed_anchor(number)}") for number, study in enumerate(enclosed)}
    rows = [row for each in chosen.own for row in _own_rows(each, links)]
    rows += [_doubt_row(each, point, chosen) for each, point in chosen.doubts]
    head = [
        msg("Gauge, characteristic"),
        msg("Method, rule set"),
        msg("Key figure"),
        msg("Studied"),
        msg("Due"),
        msg("Verdict"),
        msg("Page"),
    ]
    notes: list[Text] = []
    if chosen.doubts:
        notes.append(msg("Not enclosed: a record that may bear on this part, but is not known to be its own."))
    if any(study.method for study in enclosed):
        notes.append(msg("As stated: made with another program, and not recomputed by msa5."))
    index = Table(msg("Index"), [head], rows, notes, text_columns=range(6))
    return [index, *_actions(chosen.own, anonymous), *_limits(enclosed)]


def comparisons(failures: Sequence[Failure], first: int) -> Table:
    """`first` is the place of the first before-and-after page among the enclosed documents."""
    rows = [
        [
            joined([each.study.gauge_id or each.study.gauge_name, each.study.characteristic]),
            each.study.date,
            each.answers[-1].date,
            Cell("", link=f"#{enclosed_anchor(number)}"),
        ]
        for number, each in enumerate(failures, first)
    ]
    head = [msg("Gauge, characteristic"), msg("Failed"), msg("Answered"), msg("Page")]
    return Table(msg("Before and after"), [head], rows, text_columns=range(3))


def gauge_of(each: Standing) -> Text:
    """Never the file's name, which stands in for the gauge's in the review."""
    return joined([each.gauge_id or each.gauge_name, each.characteristic]) or NOT_APPLICABLE


def _own_rows(each: Standing, links: dict[str, Cell]) -> Iterator[list[object]]:
    earlier = {study.name for failure in each.failures for study in (failure.study, *failure.answers)} & links.keys()
    for study in (study for study in each.history if study in each.evidence or study.name in earlier):
        yield [
            gauge_of(each),
            _method(study, each),
            study.key_figure or NOT_APPLICABLE,
            study.date or Cell(STATUSES[Status.UNDATED], Verdict.INCOMPLETE),
            _due(each) if study is each.evidence[-1] else NOT_APPLICABLE,
            _verdict(study, each),
            links[study.name],
        ]
    for point in each.points:
        if point.concern in (Concern.UNREADABLE, Concern.NEVER_STUDIED, Concern.APPRAISER_FAILED):
            yield _bare_row(gauge_of(each), point, concern_cell(point.concern, each))


def _bare_row(gauge: Text, point: Point, state: Cell) -> list[object]:
    date = (point.study and point.study.date) or NOT_APPLICABLE
    return [gauge, msg("Not enclosed") if point.study else "", "", date, NOT_APPLICABLE, state, NOT_APPLICABLE]


def _doubt_row(each: Standing, point: Point, chosen: Selection) -> list[object]:
    """Only a gauge of this part is named."""
    known = next((own.gauge_id or own.gauge_name for own in chosen.own if own.gauge == each.gauge), "")
    return _bare_row(known or msg("Other record"), point, concern_cell(point.concern))


def _method(study: Summary, each: Standing) -> Text:
    method = msg("{method}, as stated", method=study.method) if study.method else study.title
    is_retest = any(study in failure.answers and failure.study in each.evidence for failure in each.failures)
    family = msg("studied on {gauge}", gauge=study.gauge_id or study.gauge_name) if study.gauge != each.gauge else ""
    return joined([msg("Retest") if is_retest else method, study.rules, study.limit_studied, family])


def _due(each: Standing) -> object:
    if each.status is Status.OVERDUE:
        overdue = msg("{status} ({date})", status=STATUSES[Status.OVERDUE], date=each.due)
        return Cell(with_concession(overdue, each), Verdict.INCOMPLETE)
    return NOT_APPLICABLE if each.state is Status.FAILED else each.due or NOT_APPLICABLE


def _verdict(study: Summary, each: Standing) -> Cell:
    assert study.verdict
    if study.passes:
        return verdict_cell(study.verdict)
    if any(point.study is study for point in each.points):
        return Cell(with_concession(VERDICTS[study.verdict], each), study.verdict)
    return Cell(msg("{verdict}, since answered", verdict=VERDICTS[study.verdict]))


def _limits(enclosed: Sequence[Summary]) -> Iterator[Table]:
    """The limits of each rule set that the index names."""
    used = [(each.rules, each.limits, source_of(each.rule_set)) for each in enclosed if each.rule_set and each.limits]
    if used:
        head = [msg("Rule set"), msg("Limits: acceptable / marginal"), msg("Source")]
        yield Table(msg("Rule sets"), [head], list(dict.fromkeys(used)), text_columns=range(3))


def _actions(own: Sequence[Standing], anonymous: bool) -> Iterator[Table]:
    def words(action: Action) -> Text:
        return _withheld(bool(action.appraiser)) if anonymous else joined([action.appraiser, action.action])

    rows = [[gauge_of(each), words(action), action.closed] for each in own for action in each.answering_actions]
    if rows:
        head = [msg("Gauge, characteristic"), msg("Action"), msg("Closed")]
        yield Table(msg("Actions that a verdict rests on"), [head], rows, text_columns=range(3))


def _withheld(is_on_a_person: bool) -> Text:
    """An action's own words may name anybody."""
    return msg("An action on an appraiser") if is_on_a_person else msg("An action on the gauge")
