"""The monthly review of the served folder. An address names the month and the gauge, so it outlasts the server."""

from __future__ import annotations

import datetime as dt
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePosixPath
from urllib.parse import urlencode

import flask
from flask.typing import ResponseReturnValue

from msa5.archive.recording import verifiable_pdf
from msa5.document.model import Block, Cell, Table, as_cell
from msa5.plant import monthly, recording
from msa5.plant.identity import id_key
from msa5.plant.pages import actions, gauges, overview, people, trends
from msa5.plant.points import CONCERNS
from msa5.plant.state import STATUSES, PlantState, Standing, Status
from msa5.plant.summary import Summary
from msa5.settings.plant import end_of_month
from msa5.text.errors import InputError, Msa5Error
from msa5.text.messages import msg
from msa5.verdict import Verdict
from msa5.web.compare import IN_FOLDER
from msa5.web.page import download, language, page, site
from msa5.web.readings import Reading, start_reading, with_reading

routes = flask.Blueprint("review", __name__, url_prefix="/review")
_FILES = {"pdf": monthly.Review.pdf, "xlsx": monthly.Review.workbook, "csv": monthly.Review.csv}
_NOT_IN_FORCE = (Status.OVERDUE, Status.UNDATED, Status.RETIRED)


def review_of(reading: Reading, month: str) -> monthly.Review:
    day, found = monthly.review_day(month), reading.survey
    return monthly.Review(found.state_on(day), found.state_on(end_of_month(day, -1)), found)


def _state(reading: Reading, month: str) -> PlantState:
    return reading.survey.state_on(monthly.review_day(month))


def _page(template: str, reading: Reading, day: dt.date, error: Msa5Error | None = None, **context: object) -> str:
    months = [f"{end_of_month(day, step):%Y-%m}" for step in (-1, 0, 1)]
    query = urlencode({"lang": language().code, "stamp": reading.stamp})
    return page(template, error, reading=reading, day=day, months=months, query=query, **context)


def gauge_address(month: str, label: str) -> str:
    return f"/review/{month}/gauge?{urlencode({'id': label})}"


def _report_address(study: Summary, reading: Reading) -> str:
    query = urlencode({"study": study.name, "lang": language().code, "stamp": reading.stamp})
    return f"/review/report.pdf?{query}" if study.verdict else ""


@routes.route("/", methods=["GET", "POST"])
def start() -> ResponseReturnValue:
    """A month may also be typed as on a form: 12.2026 or 12/2026."""
    month = re.sub(r"^(0?[1-9]|1[0-2])[./-](\d{4})$", r"\2-\1", flask.request.values.get("month", "").strip())
    return flask.redirect(f"/review/{monthly.review_day(month):%Y-%m}", 303)


@routes.get("/<month>")
@with_reading
def show(reading: Reading, month: str) -> ResponseReturnValue:
    review = review_of(reading, month)
    return _page(
        "review.html",
        reading,
        review.as_of,
        counts=overview.counts(review.now),
        points=[*_linked(overview.open_points(review.now), review.standings, month), *review.notes],
        gauges=_gauges_table(review.standings, month),
        standings=review.standings,
        changes=overview.changes(review.now, review.before, abridged=True),
        STATUSES=STATUSES,
    )


def _gauges_table(standings: Sequence[Standing], month: str) -> Table:
    """A pass that is no longer in force is not shown in green."""

    def row(each: Standing, cells: Sequence[object]) -> list[object]:
        gauge, *others = cells
        if each.state in _NOT_IN_FORCE:
            others = [
                cell.content if as_cell(cell).grade is Verdict.ACCEPTABLE else cell for cell in map(as_cell, others)
            ]
        if each.state is Status.OVERDUE:
            overdue = Cell(STATUSES[Status.OVERDUE], Verdict.MARGINAL)
            others = [overdue if as_cell(cell).content == overdue.content else cell for cell in others]
        return [replace(as_cell(gauge), link=gauge_address(month, each.label)), *others]

    table = gauges.gauges_table(standings)
    return replace(table, rows=[row(each, cells) for each, cells in zip(standings, table.rows, strict=True)])


def _linked(blocks: Sequence[Block], standings: Sequence[Standing], month: str) -> list[Block]:
    """Each row of these tables starts with its gauge's label, which may have a characteristic after it."""
    labels, say = {each.label for each in standings}, language().say

    def linked(cell: Cell) -> Cell:
        text = say(cell.content)
        ends = (end for end in range(len(text), 0, -1) if not text[end : end + 1].isalnum())
        label = next((text[:end] for end in ends if text[:end] in labels), "")
        return replace(cell, link=gauge_address(month, label) if label else "")

    return [
        replace(block, rows=[[linked(as_cell(row[0])), *row[1:]] for row in block.rows])
        if isinstance(block, Table) and block.head
        else block
        for block in blocks
    ]


@routes.get("/<month>/gauge")
@with_reading
def gauge(reading: Reading, month: str) -> ResponseReturnValue:
    state, wanted = _state(reading, month), flask.request.args.get("id", "")
    found = [each for each in state.standings if wanted == each.label or id_key(wanted) == each.gauge]
    studies = {study.name: study for each in found for study in each.history}

    def history(each: Standing) -> Table:
        table = gauges.history_table([each])
        rows = [
            [*row[:-1], Cell(study.name, link=_report_address(study, reading))]
            for study, row in zip(reversed(each.history), table.rows, strict=True)
        ]
        return replace(table, rows=rows)

    return _page(
        "gauge.html",
        reading,
        state.day,
        label=found[0].label if found else wanted,
        standings=[(each, history(each)) for each in found],
        trends=trends.section(found, state.day) if studies else None,
        STATUSES=STATUSES,
        CONCERNS=CONCERNS,
        IN_FOLDER=IN_FOLDER,
    ), 200 if found else 404


@routes.get("/<month>/people")
@with_reading
def qualifications(reading: Reading, month: str) -> ResponseReturnValue:
    state = _state(reading, month)
    reports = {each.study.name: _report_address(each.study, reading) for each in state.qualifications}
    *_, in_full = people.section(state, abridged=False).blocks
    blocks = list(people.section(state, abridged=True).blocks)
    if isinstance(in_full, Table):
        last = [as_cell(row[-1]) for row in in_full.rows]
        rows = [
            [*row[:-1], replace(cell, link=reports[str(cell.content)])]
            for row, cell in zip(in_full.rows, last, strict=True)
        ]
        in_full = replace(in_full, title="", rows=rows)
    shown = in_full if isinstance(in_full, Table) else None
    return _page("people.html", reading, state.day, blocks=blocks, in_full=shown)


@routes.get("/<month>/actions")
@with_reading
def action_list(reading: Reading, month: str) -> ResponseReturnValue:
    state = _state(reading, month)
    still_open = [each for each in reading.survey.actions if each.is_task and not each.closed]
    return _page(
        "actions.html",
        reading,
        state.day,
        blocks=actions.section(state, abridged=False, is_offered=False).blocks,
        still_open={recording.key_of(each): each for each in still_open},
        gauge_ids=list(dict.fromkeys(each.label for each in state.standings if not each.retired)),
        form=flask.request.args,
        HEADINGS=recording.HEADINGS,
        own_table=recording.OWN_TABLE,
        today=dt.date.today(),
    )


@routes.post("/<month>/actions")
def record(month: str) -> ResponseReturnValue:
    folder, root, form = site().folder, site().root, flask.request.form
    assert folder
    if "close" in form:
        recording.close_action(folder, root, form["close"], form.get("day", ""), language())
    else:
        recording.add_action(folder, root, recording.typed_action(form), language())
    return flask.redirect(f"/review/{month}/actions", 303)


@routes.get("/report.pdf")
def report() -> ResponseReturnValue:
    """Only a study that the review has found is opened, so no request can name a path."""
    reading, name = start_reading(), flask.request.args.get("study")
    study = next((each for each in reading.survey.studies if each.name == name and each.verdict), None)
    reading.check_stamp()
    if study is None:
        raise InputError(msg("The folder has no readable study {name:q}.", name=name))
    stem = "_".join(filter(None, [PurePosixPath(study.file).stem, study.select]))
    return download(verifiable_pdf(reading.survey.document(study)), f"{stem}.pdf")


@routes.get("/<month>/actions.xlsx")
def table_to_fill_in(month: str) -> ResponseReturnValue:
    (reading := start_reading()).check_stamp()
    return download(review_of(reading, month).actions_workbook(), monthly.OFFERED_ACTIONS)


@routes.get("/<month>/review.<any(pdf, xlsx, csv):kind>")
def file(month: str, kind: str) -> ResponseReturnValue:
    (reading := start_reading()).check_stamp()
    review = review_of(reading, month)
    return download(_FILES[kind](review), f"review-{review.as_of:%Y-%m}.{kind}")
