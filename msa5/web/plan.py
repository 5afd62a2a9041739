"""The planner: what a study of a given size can show. Its design is in the page's address."""

from __future__ import annotations

from collections.abc import Mapping

import flask
from flask.typing import ResponseReturnValue

from msa5.document.output import document_bytes
from msa5.kinds.agreement.planning.plan import Plan, plan_for
from msa5.settings.model import LABELS
from msa5.settings.rules import BUILT_IN, built_in_rules
from msa5.text.errors import InputError
from msa5.web.page import download, page, site, status_of, whole_number
from msa5.web.worksheet import planned_settings

routes = flask.Blueprint("plan", __name__, url_prefix="/plan")
USUAL_DESIGN = {"parts": "50", "appraisers": "3", "trials": "3"}


def _plan(form: Mapping[str, str]) -> Plan:
    stated = planned_settings(form) | ({"rules": form["rules"]} if form.get("rules") in BUILT_IN else {})
    bad, trials = (whole_number(name, form[name]) if name in form else None for name in ("bad", "trials"))
    return plan_for(form["parts"], bad, form["appraisers"], trials or 0, site().sources(stated))


@routes.get("")
def show() -> ResponseReturnValue:
    form, plan, error = USUAL_DESIGN | flask.request.args.to_dict(), None, None
    try:
        plan = _plan(form)
    except InputError as problem:
        error = problem
    rules = [(name, built_in_rules(name).name) for name in BUILT_IN]
    return page(
        "plan.html", error, form=form, document=plan and plan.document(), rules=rules, LABELS=LABELS
    ), status_of(error)


@routes.get("/plan.pdf")
def file() -> ResponseReturnValue:
    return download(document_bytes(_plan(USUAL_DESIGN | flask.request.args.to_dict()).document(), ".pdf"), "plan.pdf")
