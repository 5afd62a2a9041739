"""The PPAP package of one part of the served folder, as of today."""

from __future__ import annotations

import datetime as dt
from dataclasses import replace
from urllib.parse import urlencode

import flask
from flask.typing import ResponseReturnValue

from msa5.document.model import Block, Table
from msa5.plant.identity import natural_order
from msa5.plant.pages import cover
from msa5.plant.ppap import Package, package_of
from msa5.text.errors import InputError
from msa5.text.messages import msg
from msa5.web.page import download, language, page, status_of
from msa5.web.readings import Reading, start_reading, with_reading

routes = flask.Blueprint("ppap", __name__, url_prefix="/ppap")


def _package(reading: Reading) -> Package:
    wishes = flask.request.args
    return package_of(reading.survey, wishes.get("part", ""), bool(wishes.get("answered")))


@routes.get("")
@with_reading
def show(reading: Reading) -> ResponseReturnValue:
    form, package, error, today = flask.request.args, None, None, dt.date.today()
    try:
        package = _package(reading) if form.get("part") else None
    except InputError as problem:
        error = problem
    state = package.state if package else reading.survey.state_on(today)
    parts = sorted({part for each in state.standings if not each.retired for part in each.parts}, key=natural_order)
    wishes = {key: form[key] for key in ("part", "answered") if key in form}
    return page(
        "ppap.html",
        error,
        reading=reading,
        form=wishes | ({"part": package.part_number} if package else {}),
        parts_known=[(part, part) for part in parts],
        package=package,
        cover=package and [_without_pages(each) for each in cover.blocks(package.selection, package.enclosed, False)],
        month=f"{today:%Y-%m}",
        query=urlencode(wishes | {"lang": language().code, "stamp": reading.stamp}),
    ), status_of(error)


def _without_pages(block: Block) -> Block:
    """Only the PDF has page numbers."""
    if isinstance(block, Table) and block.head and block.head[-1][-1] == msg("Page"):
        return replace(block, head=[row[:-1] for row in block.head], rows=[row[:-1] for row in block.rows])
    return block


@routes.get("/package.pdf")
def file() -> ResponseReturnValue:
    (reading := start_reading()).check_stamp()
    package = _package(reading)
    return download(package.pdf(), f"ppap-{package.part_number}.pdf")
