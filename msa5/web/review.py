"""The monthly review of the served folder, as pages."""

from __future__ import annotations

import datetime as dt
import secrets
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field, replace
from pathlib import Path

import flask
from flask.typing import ResponseReturnValue

from msa5.document.model import Cell
from msa5.plant import monthly
from msa5.plant.pages import actions, gauges, overview, people, trends
from msa5.plant.state import STATUSES, Standing
from msa5.plant.survey import Work
from msa5.text.errors import InputError, Msa5Error
from msa5.web.page import download, language, page, served_folder

routes = flask.Blueprint("review", __name__, url_prefix="/review")
_MOST_RUNS = 20
"""The server forgets older reviews, which bounds its memory."""
_FILES = {"pdf": monthly.Review.pdf, "xlsx": monthly.Review.workbook, "csv": monthly.Review.csv}


@dataclass
class Run:
    end: dt.date
    review: Future[monthly.Review] = field(init=False)
    progress: tuple[int, int] = (0, 0)


class Reviews:
    """Runs take turns, since each uses all cores, and they share a cache."""

    def __init__(self, scratch: Path) -> None:
        self._scratch, self._worker = scratch, ThreadPoolExecutor(1)
        self._runs: dict[str, Run] = {}

    def start(self, folder: Path, end: dt.date, code: str) -> str:
        key, run = secrets.token_urlsafe(8), Run(end)

        def advance(done: int, total: int) -> None:
            run.progress = done, total

        work = Work(advance, out=self._scratch / code)
        run.review = self._worker.submit(monthly.run_review, folder, end, {"language": code}, work, root=folder)
        self._runs = dict(list({**self._runs, key: run}.items())[-_MOST_RUNS:])
        return key

    def get(self, key: str) -> Run:
        return self._runs.get(key) or flask.abort(404)


def _reviews() -> Reviews:
    reviews: Reviews = flask.current_app.config["REVIEWS"]
    return reviews


def _folder() -> Path:
    return served_folder() or flask.abort(404)


@routes.get("/")
def start() -> ResponseReturnValue:
    month = flask.request.args.get("month", "")
    try:
        return flask.redirect(
            f"/review/{_reviews().start(_folder(), monthly.review_day(month), language().code)}?lang={language().code}",
            303,
        )
    except InputError as error:
        return page("review.html", month=month, error=error.message, key="", review=None), 422


@routes.get("/<key>/progress")
def progress(key: str) -> ResponseReturnValue:
    run = _reviews().get(key)
    return {"done": run.progress[0], "total": run.progress[1], "finished": run.review.done()}


@routes.get("/<key>")
def show(key: str) -> ResponseReturnValue:
    run = _reviews().get(key)
    shown = {"month": f"{run.end:%Y-%m}", "key": key}
    if not wait([run.review], timeout=0.2).done:
        return page("review.html", review=None, **shown)
    try:
        review = run.review.result()
    except Msa5Error as error:
        return page("review.html", review=None, error=error.message, **shown), 422
    table = gauges.gauges_table(review.standings)
    rows = [
        [Cell(each.label, link=f"/review/{key}/gauge/{number}"), *row[1:]]
        for number, (each, row) in enumerate(zip(review.standings, table.rows, strict=True))
    ]
    return page(
        "review.html",
        review=review,
        counts=overview.counts(review.now),
        points=[*overview.open_points(review.now), *review.notes],
        gauges=replace(table, rows=rows),
        changes=overview.changes(review.now, review.before, abridged=False),
        sections=[actions.section(review.now, True, is_offered=False), people.section(review.now, abridged=True)],
        STATUSES=STATUSES,
        **shown,
    )


def _standing(key: str, number: int) -> tuple[monthly.Review, Standing]:
    review = _reviews().get(key).review.result()
    return (review, review.standings[number]) if number < len(review.standings) else flask.abort(404)


@routes.get("/<key>/gauge/<int:number>")
def gauge(key: str, number: int) -> ResponseReturnValue:
    review, standing = _standing(key, number)
    linked = [
        study.model_copy(update={"report": f"/review/{key}/gauge/{number}/{index}.pdf" if study.verdict else ""})
        for index, study in enumerate(standing.history)
    ]
    return page(
        "gauge.html",
        standing=standing,
        key=key,
        history=gauges.history_table([replace(standing, history=tuple(linked))]),
        trends=trends.section([standing], review.as_of),
        STATUSES=STATUSES,
    )


@routes.get("/<key>/gauge/<int:number>/<int:index>.pdf")
def report(key: str, number: int, index: int) -> ResponseReturnValue:
    """Studies are named by their place in the review, so no request can name a path."""
    review, standing = _standing(key, number)
    if index >= len(standing.history) or not (study := standing.history[index]).verdict:
        flask.abort(404)
    return download(review.study_pdf(study), f"{Path(study.file).stem}.pdf")


@routes.get("/<key>/actions.xlsx")
def actions_table(key: str) -> ResponseReturnValue:
    return download(_reviews().get(key).review.result().actions_workbook(), monthly.OFFERED_ACTIONS)


@routes.get("/<key>/review.<any(pdf, xlsx, csv):kind>")
def file(key: str, kind: str) -> ResponseReturnValue:
    review = _reviews().get(key).review.result()
    return download(_FILES[kind](review), f"review-{review.as_of:%Y-%m}.{kind}")
