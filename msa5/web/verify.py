"""Checking reports against the data inside them. Each check has an address, for as long as the server runs."""

from __future__ import annotations

import secrets
from collections import deque
from collections.abc import Sequence
from dataclasses import replace

import flask
from flask.typing import ResponseReturnValue

from msa5.archive.verify import Verification, verify
from msa5.text.errors import Msa5Error
from msa5.text.messages import Message
from msa5.web.page import page, uploads

routes = flask.Blueprint("verify", __name__, url_prefix="/verify")
Files = Sequence[tuple[str, bytes]]
Outcomes = list[tuple[str, Verification | None, Message | None]]
_MOST_CHECKS = 200  # Older ones are forgotten, which bounds the server's memory.


def _checks() -> deque[tuple[str, Outcomes]]:
    checks: deque[tuple[str, Outcomes]] = flask.current_app.extensions.setdefault("checks", deque(maxlen=_MOST_CHECKS))
    return checks


def are_reports(files: Files) -> bool:
    return bool(files) and all(content.startswith(b"%PDF") or name.lower().endswith(".pdf") for name, content in files)


def checked(files: Files) -> ResponseReturnValue:
    outcomes: Outcomes = []
    for name, content in files:
        try:
            outcomes.append((name, replace(verify(content), files={}), None))
        except Msa5Error as error:
            outcomes.append((name, None, error.message))
    _checks().append((token := secrets.token_hex(8), outcomes))
    return flask.redirect(f"/verify/{token}", 303)


@routes.get("")
@routes.get("/<token>")
def show(token: str = "") -> ResponseReturnValue:
    outcomes = (dict(_checks().copy()).get(token) or flask.abort(404)) if token else []
    failed = tuple(name for name, outcome, _ in outcomes if not (outcome and outcome.passed))
    return page("verify.html", outcomes=outcomes, failed=failed)


@routes.post("")
def check() -> ResponseReturnValue:
    return checked(files) if (files := uploads()) else flask.redirect("/verify", 303)
