"""The main flow: from a dropped file to its results and downloads."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import Any

import flask
from flask.typing import ResponseReturnValue

from msa5.archive.report import report_bytes
from msa5.document.model import Medium
from msa5.kinds import analyze, document_of
from msa5.kinds.loading import Reader
from msa5.kinds.protocol import AnyResult
from msa5.kinds.provenance import reading_table
from msa5.loader.detect.block import SETTING_OF
from msa5.loader.extract import ROLE_NAMES
from msa5.settings import HEADER_FIELDS, Settings
from msa5.settings.model import LABELS
from msa5.settings.parsing import parse_toml, validated
from msa5.settings.rules import BUILT_IN, built_in_rules
from msa5.settings.sources import Sources, clean_picture, parse_rules
from msa5.text.errors import InputError, Msa5Error
from msa5.text.messages import msg
from msa5.web.form import Form, form_of, stated_settings
from msa5.web.grid import grids
from msa5.web.page import download, language, page, served_folder
from msa5.web.uploads import Upload, Uploads, samples

routes = flask.Blueprint("study", __name__)
_SAMPLE_TITLES = {
    "plug_gauge": msg("Plug gauge"),
    "visual_check": msg("Visual check"),
    "defect_classes": msg("Defect classes"),
    "surface_grades": msg("Ordered grades"),
    "sichtpruefung": msg("German labels"),
}
_OWN_RULES = "own"


def _uploads() -> Uploads:
    uploads: Uploads = flask.current_app.config["UPLOADS"]
    return uploads


@routes.route("/", methods=["GET", "POST"])
def start() -> ResponseReturnValue:
    error = None
    if flask.request.method == "POST" and "lang" not in flask.request.form:
        try:
            return flask.redirect(f"/study/{_uploads().add(_received())}", 303)
        except InputError as problem:
            error = problem.message
    return page("start.html", samples=_SAMPLE_TITLES, form=flask.request.form, error=error), 422 if error else 200


def _received() -> Upload:
    form = flask.request.form
    if sample := samples().get(form.get("sample", "")):
        return Upload(sample.name, sample.read_bytes(), parse_toml(sample.with_suffix(".toml").read_bytes()))
    files = {
        PurePosixPath(file.filename.replace("\\", "/")).name: file.read()
        for file in flask.request.files.getlist("file")
        if file.filename
    }
    settings = [parse_toml(files.pop(name)) for name in list(files) if name.lower().endswith(".toml")]
    if not files and form.get("pasted", "").strip():
        files = {"pasted.txt": form["pasted"].encode("utf-8-sig")}
    if len(files) != 1 or len(settings) > 1:
        raise InputError(msg("Choose one study file, with its settings file if it has one, or paste cells."))
    values = settings[0] if settings else {}
    if validated(Settings, values).rules.lower() not in BUILT_IN:
        values["rules"] = _OWN_RULES  # The file that it names is never opened; the form asks for it.
    return Upload(*files.popitem(), values)


@routes.route("/study/<token>", methods=["GET", "POST"])
def study(token: str) -> ResponseReturnValue:
    upload, request = _uploads().get(token), flask.request
    form = request.form.copy() if request.method == "POST" else form_of(upload.settings)
    reader, result, error = Reader(Sources()), None, None
    try:
        _take_extras(upload, form)
        reader = Reader(_sources(upload, form))
        result = analyze(reader.read_bytes(upload.content, upload.name))
        if wanted := form.get("download"):
            return (
                _settings_file(upload, form) if wanted == "toml" else _download(result, wanted, Path(upload.name).stem)
            )
    except Msa5Error as problem:
        error = problem
        if not reader.sheets:
            reader = _cells_only(upload)
    return page("study.html", **_context(upload, form, reader, result, error)), 422 if error else 200


def _take_extras(upload: Upload, form: Form) -> None:
    if rules := flask.request.files.get("rules_file"):
        name = Path(rules.filename or "")
        upload.rules, upload.rules_file, form["rules"] = parse_rules(rules.read(), name.stem), name.name, _OWN_RULES
    if logo := flask.request.files.get("logo_file"):
        upload.logo = clean_picture(logo.read())


def _sources(upload: Upload, form: Form) -> Sources:
    """The served folder's msa5.toml gives an upload its defaults, as it does the studies that lie there."""
    stated, folder = stated_settings(form), served_folder()
    sources = Sources.around(folder, stated, folder) if folder else Sources(stated)
    wants_own_rules = form.get("rules") == _OWN_RULES
    if wants_own_rules and upload.rules is None:
        raise InputError(msg("Add the customer's rule set as a TOML file, or choose another rule set."), "rules")
    return sources.for_upload(language().code, upload.rules if wants_own_rules else None, upload.logo)


def _cells_only(upload: Upload) -> Reader:
    """With a setting at fault, the grid and its controls should still be there."""
    reader = Reader(Sources())
    with suppress(InputError):
        reader.read_bytes(upload.content, upload.name)
    return reader


def _settings_file(upload: Upload, form: Form) -> flask.Response:
    """Only what the form states. A copy of the header block or the folder's defaults would hide later changes."""
    stated = stated_settings(form) | ({"rules": upload.rules_file} if form.get("rules") == _OWN_RULES else {})
    return download(validated(Settings, stated).as_toml().encode(), f"{Path(upload.name).stem}.toml")


def _download(result: AnyResult, wanted: str, stem: str) -> flask.Response:
    suffix = ".xlsx" if wanted == "xlsx" else ".pdf"
    return download(report_bytes(result, suffix), f"{stem}-results.xlsx" if suffix == ".xlsx" else f"{stem}.pdf")


def _context(
    upload: Upload, form: Form, reader: Reader, result: AnyResult | None, error: Msa5Error | None
) -> dict[str, Any]:
    context = {
        "upload": upload,
        "form": form,
        "error": error and error.message,
        "question": getattr(error, "setting", ""),
        "grids": list(grids(reader, getattr(error, "cells", ()))),
        "sheets": [sheet.name for sheet in reader.sheets if sheet.name and sheet.codes.size],
        "result": result,
        "found": result.study.settings if result else None,
        "LABELS": LABELS,
        "HEADER_FIELDS": HEADER_FIELDS,
        "ROLE_NAMES": ROLE_NAMES,
        "ROLES": SETTING_OF,
        "RULES": {name: built_in_rules(name).name for name in BUILT_IN},
    }
    if result:
        context["document"] = document_of(result, Medium.BROWSER)
        context["reading"] = reading_table(result.study.source, name_sheets=True)
    return context
