"""The kappa calculator. Its counts are in its address."""

from __future__ import annotations

import flask
from flask.typing import ResponseReturnValue

from msa5.kinds.agreement.analysis.two_raters import kappa_from_counts
from msa5.kinds.agreement.report.kappa_steps import working
from msa5.settings import Settings
from msa5.settings.model import LABELS
from msa5.settings.parsing import validated
from msa5.text.errors import InputError, Msa5Error
from msa5.web.page import page, status_of, whole_number

routes = flask.Blueprint("calculator", __name__)
_MOST_CATEGORIES = 12
"""A larger grid of counts does not fit a screen. The command takes more."""


@routes.get("/kappa")
def kappa() -> ResponseReturnValue:
    form, steps = flask.request.args, None
    size = min(max(form.get("size", 2, int), 2), _MOST_CATEGORIES)
    names = [[f"cell-{row}-{column}" for column in range(size)] for row in range(size)]
    shown = {name: form.get(name, "").strip() for row in names for name in row}
    wrong: dict[str, Msa5Error] = {}
    for name, text in shown.items():
        try:
            whole_number(name, text)
        except InputError as problem:
            wrong[name] = problem
    error = next(iter(wrong.values()), None)
    if any(shown.values()) and not error:
        try:
            settings = validated(Settings, {key: form[key] for key in ("confidence", "ordinal") if form.get(key)})
            steps = working(kappa_from_counts([[shown[name] or "0" for name in row] for row in names], settings))
        except Msa5Error as problem:
            error = problem
    # The counts outside a smaller table are kept for when it grows again.
    kept = {name: text for name, text in form.items() if name.startswith("cell-") and name not in shown}
    context = {"names": names, "wrong": wrong, "kept": kept, "most": _MOST_CATEGORIES, "LABELS": LABELS}
    return page("kappa.html", error, form=form, steps=steps, **context), status_of(error)
