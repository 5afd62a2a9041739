"""The monthly review of the served folder, as pages."""

from __future__ import annotations

import datetime as dt
import secrets
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field, replace
from pathlib import Path

import flask
from flask.typing import ResponseReturnValue

from msa5.archive.report import report_bytes
from msa5.document.model import Cell
from msa5.kinds import analyze
from msa5.kinds.loading import Reader
from msa5.plant import monthly, pages
from msa5.plant.standing import Standing, month_end
from msa5.settings.sources import Sources, check_inside
from msa5.text.errors import InputError, Msa5Error
from msa5.web.page import download, language, page, served_folder

routes = flask.Blueprint("review", __name__, url_prefix="/review")
_MOST_RUNS = 20
"""The server forgets older reviews, which bounds its memory."""
_FILES = {"pdf": monthly.review_pdf, "xlsx": monthly.review_workbook, "csv": monthly.review_csv}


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

        run.review = self._worker.submit(
            monthly.run_review,
            folder,
            end,
            self._scratch / code,
            {"language": code},
            advance,
            summary_only=True,
            root=folder,
        )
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
            f"/review/{_reviews().start(_folder(), month_end(month), language().code)}?lang={language().code}", 303
        )
    except InputError as error:
        return page("review.html", month=month, error=error.message, key="", review=None), 422


@routes.get("/<key>/progress")
def progress(key: str) -> ResponseReturnValue:
    run = _reviews().get(key)
    return {"done": run.progress[0], "total": run.progress[1], "finished": run.review.done()}


@routes.get("/<key>")
def overview(key: str) -> ResponseReturnValue:
    run = _reviews().get(key)
    shown = {"month": f"{run.end:%Y-%m}", "key": key}
    if not wait([run.review], timeout=0.2).done:
        return page("review.html", review=None, **shown)
    try:
        review = run.review.result()
    except Msa5Error as error:
        return page("review.html", review=None, error=error.message, **shown), 422
    gauges = pages.gauges_table(review.now)
    rows = [
        [Cell(each.label, link=f"/review/{key}/gauge/{number}"), *row[1:]]
        for number, (each, row) in enumerate(zip(review.now, gauges.rows, strict=True))
    ]
    return page(
        "review.html",
        review=review,
        counts=pages.counts_table(review.now),
        gauges=replace(gauges, rows=rows),
        blocks=[*review.notes, pages.actions(review.now), *pages.changes(review.now, review.before, abridged=False)],
        qualification=pages.qualification(review.now, language(), abridged=True),
        STATUSES=pages.STATUSES,
        **shown,
    )


def _standing(key: str, number: int) -> tuple[monthly.Review, Standing]:
    review = _reviews().get(key).review.result()
    return (review, review.now[number]) if number < len(review.now) else flask.abort(404)


@routes.get("/<key>/gauge/<int:number>")
def gauge(key: str, number: int) -> ResponseReturnValue:
    review, standing = _standing(key, number)
    linked = [
        study.model_copy(update={"report": f"/review/{key}/gauge/{number}/{index}.pdf" if study.verdict else ""})
        for index, study in enumerate(standing.history)
    ]
    history = pages.history_table([replace(standing, history=tuple(linked))])
    return page(
        "gauge.html",
        standing=standing,
        key=key,
        history=history,
        trends=pages.trends([standing], review.end),
        STATUSES=pages.STATUSES,
    )


@routes.get("/<key>/gauge/<int:number>/<int:index>.pdf")
def report(key: str, number: int, index: int) -> ResponseReturnValue:
    """Studies are named by their place in the review, so no request can name a path."""
    history, folder = _standing(key, number)[1].history, _folder()
    path = folder / history[index].file if index < len(history) else flask.abort(404)
    check_inside(path, folder)
    result = analyze(Reader(Sources.around(path, {"language": language().code}, folder)).read_file(path))
    return download(report_bytes(result, ".pdf"), f"{path.stem}.pdf")


@routes.get("/<key>/review.<any(pdf, xlsx, csv):kind>")
def file(key: str, kind: str) -> ResponseReturnValue:
    review = _reviews().get(key).review.result()
    return download(_FILES[kind](review), f"review-{review.end:%Y-%m}.{kind}")
