"""A study's page. It shows the draft that the server holds, and each change goes to the server at once."""

from __future__ import annotations

import json
from collections.abc import Mapping
from typing import Any

import flask
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import BadRequest

from msa5.archive.report import report_bytes
from msa5.document.html import data_url
from msa5.document.model import Medium
from msa5.kinds import document_of
from msa5.kinds.drafts.draft import PICTURES, Draft
from msa5.kinds.drafts.export import cells_file
from msa5.kinds.drafts.layouts import DETAILS
from msa5.kinds.drafts.opened import Opened
from msa5.kinds.provenance import reading_table
from msa5.loader.extract import ROLE_NAMES
from msa5.plant import saving
from msa5.settings import HEADER_FIELDS
from msa5.text.errors import InputError, Msa5Error
from msa5.text.messages import LANGUAGES, Language, Message, msg
from msa5.web.bench import current_study
from msa5.web.form import controls
from msa5.web.grid import grids
from msa5.web.page import download, page, site, status_of, uploads
from msa5.web.start import ACCEPTED
from msa5.web.verify import are_reports, checked
from msa5.web.wording import for_a_page, in_words

routes = flask.Blueprint("study", __name__, url_prefix="/study/<token>")
OUT_OF_DATE = msg("The study was changed elsewhere. This page now shows it as it is. Check it, then try again.")


def open_draft(draft: Draft, content: bytes) -> Opened:
    folder = site().folder
    return Opened(draft, content, folder and saving.subfolder(folder, draft.place), site().root)


@routes.get("")
def show(token: str) -> ResponseReturnValue:
    return _page(open_draft(*current_study(token)))


@routes.post("/typing")
def typing(token: str) -> ResponseReturnValue:
    """Keeps what is being typed, and spares the analysis until the field is left."""
    drafts = site().drafts
    with drafts.lock(token):
        drafts.put(token, drafts.draft(token).stating(_changes()))
    return "", 204


@routes.post("")
def change(token: str) -> ResponseReturnValue:
    """Only what was changed is sent, so two tabs never undo each other's work."""
    drafts, files, refusal, notice = site().drafts, uploads(), None, None
    if are_reports(files):
        return checked(files)
    with drafts.lock(token):
        draft, content = current_study(token)
        for name, value in _changes().items():
            try:
                draft = _changed(draft, content, name, value)
            except InputError as error:
                refusal = error
        drafts.put(token, draft)
        try:
            if files:
                draft, new = open_draft(draft, content).for_another_file().taking(files)
                drafts.put(token, draft, content := content if new is None else new)
        except InputError as error:
            refusal = error
        opened = open_draft(draft, content)
        if (stamp := _changes().get("save")) is not None:
            try:
                notice = _save(token, opened, stamp)
            except Msa5Error as error:
                return _page(opened, saving_error=for_a_page(error))
    return _page(opened, refusal, saved=notice)


def _changes() -> Mapping[str, Any]:
    try:
        return dict(json.loads(flask.request.form.get("changes", "{}")))
    except (ValueError, TypeError):
        raise BadRequest from None


def _changed(draft: Draft, content: bytes, name: str, value: Any) -> Draft:
    """`name` is that of a control or a button."""
    match name.split(":"):
        case ["layout", *path] if path:
            return open_draft(draft, content).with_layout_edit(path, value)
        case ["cell", *_]:
            return open_draft(draft, content).with_correction(name.removeprefix("cell:"), value)
        case ["undo"]:
            kept = [each for each in draft.stated.get("corrections", []) if each["cell"] != value]
            return draft.stating({"corrections": kept})
        case ["answer"]:
            return draft.stating(json.loads(value))
        case ["forget"]:
            return draft.forgetting(value)
        case ["no_logo"]:
            return draft.without_logo()
        case ["page_language"] if value in LANGUAGES:
            return draft.changed(language=value)
        case ["place" | "save_as"]:
            return draft.changed(**{name: str(value)})
    return draft.stating({name: value})


def _save(token: str, opened: Opened, stamp: str) -> Message:
    if stamp != opened.stamp:
        raise InputError(OUT_OF_DATE)
    path, written = saving.save_study(opened)
    opened.draft = opened.draft.changed(saved=opened.draft.saved | written, save_as=path.stem)
    site().drafts.put(token, opened.draft)
    return msg("Saved as {file}, with its settings.", file=str(path))


@routes.get("/<any('report.pdf', 'results.xlsx', 'settings.toml', data):wanted>")
def take_away(token: str, wanted: str) -> ResponseReturnValue:
    """The address holds the stamp of the page that asks, so nobody gets anything but what they see."""
    opened = open_draft(*current_study(token))
    draft, result = opened.draft, opened.result
    if flask.request.args.get("stamp", opened.stamp) != opened.stamp:
        return _page(opened, InputError(OUT_OF_DATE))[0], 409
    if wanted == "data" and opened.original:
        content, suffix = cells_file(opened.corrected)
        return download(content, f"{draft.stem}{suffix}")
    if not (result and opened.is_finished):
        return _page(opened)[0], 409
    if wanted == "settings.toml":
        paths = {"rules": draft.rules_file} if draft.wants_own_rules else {}
        return download(opened.settings_file(**paths), f"{draft.stem}.toml")
    stem = f"{draft.stem}_{result.study.settings.select}" if opened.studies else draft.stem
    suffix, name = (".pdf", stem) if wanted == "report.pdf" else (".xlsx", f"{stem}-results")
    try:
        return download(report_bytes(result, suffix), name + suffix)
    except Msa5Error as error:
        return _page(opened, error)


def _page(
    opened: Opened, refusal: Msa5Error | None = None, saved: Message | None = None, saving_error: Message | None = None
) -> tuple[str, int]:
    draft, result, language, folder = opened.draft, opened.result, Language(opened.draft.language), site().folder
    problem = next((error for key, error in opened.refused.items() if key not in HEADER_FIELDS), opened.problem)
    answers = getattr(problem, "answers", ())
    logo = draft.logo or (result and result.study.branding.logo)
    return page(
        "study.html",
        problem,
        language,
        notice=refusal and for_a_page(refusal),
        opened=opened,
        draft=draft,
        address=f"/study/{(flask.request.view_args or {})['token']}",
        answers=[(json.dumps(dict(each.settings)), in_words(each.settings), each.outcome) for each in answers],
        is_likely_a_slip=getattr(problem, "last_resort", False),
        document=result and document_of(result, Medium.BROWSER),
        reading=result and reading_table(result.study.source, name_sheets=True),
        groups=controls(opened, language),
        grids=grids(opened),
        logo=logo and data_url("image/png", logo),
        places=folder and saving.subfolders(folder),
        save_as=saving.name_for(opened),
        saved=saved,
        saving_error=saving_error,
        accepted=ACCEPTED,
        pictures=",".join(PICTURES),
        words={"roles": ROLE_NAMES, "details": DETAILS, "fields": HEADER_FIELDS},
    ), status_of(refusal or problem)
