"""The smaller pages: worksheet, verification and the kappa calculator."""

from __future__ import annotations

import re

import flask
from flask.typing import ResponseReturnValue

from msa5.archive import verify as verification
from msa5.kinds.agreement.analysis.two_raters import kappa_from_counts
from msa5.kinds.agreement.planning.design import Design
from msa5.kinds.agreement.planning.workbooks import workbooks
from msa5.kinds.agreement.report.kappa_steps import working
from msa5.settings import Settings
from msa5.settings.model import LABELS
from msa5.settings.parsing import validated
from msa5.text.errors import InputError, Msa5Error
from msa5.text.messages import msg
from msa5.web.form import stated_settings
from msa5.web.page import download, language, page

routes = flask.Blueprint("tools", __name__)
_MOST_CATEGORIES = 12
"""A larger grid of counts does not fit a screen. The command takes more."""


def _whole_number(text: str, default: int | None) -> int | None:
    if text.strip() and not re.fullmatch(r"[0-9]{1,9}", text.strip()):
        raise InputError(msg("{text:q} is not a whole number.", text=text))
    return int(text) if text.strip() else default


@routes.route("/worksheet", methods=["GET", "POST"])
def make_worksheet() -> ResponseReturnValue:
    form, error = flask.request.form, None
    if "make" in form:
        try:
            settings = validated(Settings, {"language": language().code, **stated_settings(form)})
            plan = Design.of(
                form.get("parts", ""),
                form.get("appraisers", ""),
                _whole_number(form.get("trials", ""), 0) or 0,
                settings,
            )
            books = workbooks(plan, settings, _whole_number(form.get("seed", ""), None))
            return download(books.zipped("worksheet"), f"{settings.gauge_id or 'worksheet'}.zip")
        except InputError as problem:
            error = problem.message
    return page(
        "worksheet.html",
        form=form or {"parts": "50", "appraisers": "A, B, C", "trials": "3"},
        LABELS=LABELS,
        error=error,
    ), 422 if error else 200


@routes.route("/verify", methods=["GET", "POST"])
def verify() -> ResponseReturnValue:
    outcome = error = None
    if file := flask.request.files.get("file"):
        try:
            outcome = verification.verify(file.read())
        except Msa5Error as problem:
            error = problem.message
    return page("verify.html", outcome=outcome, name=file.filename if file else "", error=error), 422 if error else 200


@routes.route("/kappa", methods=["GET", "POST"])
def kappa() -> ResponseReturnValue:
    form, steps, error = flask.request.form, None, None
    size = min(max(form.get("size", 2, int), 2), _MOST_CATEGORIES)
    cells = [[form.get(f"cell-{row}-{column}", "").strip() for column in range(size)] for row in range(size)]
    if any(map(any, cells)):
        try:
            settings = validated(Settings, stated_settings(form))
            steps = working(kappa_from_counts([[cell or "0" for cell in row] for row in cells], settings))
        except Msa5Error as problem:
            error = problem.message
    return page(
        "kappa.html", form=form, size=size, most=_MOST_CATEGORIES, steps=steps, LABELS=LABELS, error=error
    ), 422 if error else 200
