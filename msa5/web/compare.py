"""Before and after: two studies of one gauge, each a draft or a study of the served folder."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import cast
from urllib.parse import urlencode

import flask
from flask.typing import ResponseReturnValue

from msa5.document.model import Medium
from msa5.kinds.drafts.draft import Draft
from msa5.kinds.drafts.opened import stamp_of
from msa5.kinds.protocol import AnyResult
from msa5.plant.comparison import BeforeAfter, compare, comparison_bytes
from msa5.text.errors import InputError, Msa5Error
from msa5.text.messages import msg
from msa5.web.bench import current_study
from msa5.web.page import download, language, page, site, status_of, uploads
from msa5.web.readings import start_reading
from msa5.web.start import ACCEPTED
from msa5.web.study import OUT_OF_DATE, open_draft

routes = flask.Blueprint("compare", __name__, url_prefix="/compare")
IN_FOLDER = "folder:"
"""Starts the name of a study of the served folder. Any other choice is a draft's token."""
_SIDES = ("before", "after")
_OFFERED = 30  # Drafts to choose from


def _result(choice: str) -> AnyResult:
    if choice.startswith(IN_FOLDER) and site().folder:
        found, name = start_reading().survey, choice.removeprefix(IN_FOLDER)
        for study in (each for each in found.studies if each.name == name and each.verdict):
            for result in found.document(study).about:
                return cast(AnyResult, result)
        raise InputError(msg("The folder has no readable study {name:q}.", name=name))
    draft, content = current_study(choice)
    opened = open_draft(draft.changed(language=language().code), content)
    if not (opened.result and opened.is_finished):
        raise InputError(msg("{name} has no verdict yet. Open it, and see what it needs.", name=draft.name))
    return opened.result


def _compared(form: Mapping[str, str]) -> tuple[BeforeAfter, str]:
    before, after = (_result(form[side]) for side in _SIDES)
    return compare(before, after, form.get("action", "")), stamp_of(before) + stamp_of(after)


def _choices(form: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    chosen = [form.get(side, "") for side in _SIDES]
    yield from ((choice, choice.removeprefix(IN_FOLDER)) for choice in chosen if choice.startswith(IN_FOLDER))
    for place, (token, draft, changed) in enumerate(site().drafts.listed()):
        if place < _OFFERED or token in chosen:
            yield token, f"{draft.name} · {language().say(changed.date())}, {changed:%H:%M}"


@routes.get("")
def show() -> ResponseReturnValue:
    form, compared, stamp, error = flask.request.args.to_dict(), None, "", None
    try:
        if all(form.get(side) for side in _SIDES):
            compared, stamp = _compared(form)
    except Msa5Error as problem:
        error = problem
    return page(
        "compare.html",
        error,
        form=form,
        choices=list(dict.fromkeys(_choices(form))),
        document=compared and compared.document(Medium.BROWSER),
        query=urlencode(form | {"lang": language().code, "stamp": stamp}),
        accepted=ACCEPTED,
        IN_FOLDER=IN_FOLDER,
    ), status_of(error)


@routes.post("/<any(before, after):side>")
def hand_in(side: str) -> ResponseReturnValue:
    draft, content = Draft(language=language().code).begun_with(uploads())
    site().drafts.put(token := site().drafts.new(), draft, content, typed=False)
    return flask.redirect(f"/compare?{urlencode(flask.request.args.to_dict() | {side: token})}", 303)


@routes.get("/comparison.pdf")
def file() -> ResponseReturnValue:
    compared, stamp = _compared(flask.request.args)
    if flask.request.args.get("stamp", stamp) != stamp:
        return page("message.html", InputError(OUT_OF_DATE)), 409
    return download(comparison_bytes(compared, ".pdf"), "comparison.pdf")
