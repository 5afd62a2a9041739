"""The blind worksheet. Its design is in the page's address."""

from __future__ import annotations

import io
import tempfile
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import flask
from flask.typing import ResponseReturnValue

from msa5.kinds.worksheet import Worksheet, write_worksheet
from msa5.settings import HEADER_FIELDS
from msa5.settings.model import LABELS
from msa5.text.errors import InputError
from msa5.text.messages import msg
from msa5.web.page import download, language, page, safe_name, status_of, whole_number

routes = flask.Blueprint("worksheet", __name__, url_prefix="/worksheet")
_SETTINGS = (*HEADER_FIELDS, "categories", "accept", "paper", "purpose", "kind", "confidence")
_LONGEST_NAME = 60  # Characters of a gauge's id that its files' names take


def planned_settings(form: Mapping[str, str]) -> dict[str, Any]:
    """What the form of a study that is yet to be run states. None of it names a file."""
    stated: dict[str, Any] = {key: form[key] for key in _SETTINGS if form.get(key, "").strip()}
    if form.get("ordinal"):
        stated["order"] = stated.pop("categories", language().say(msg("OK;NOK")))
    if any(limits := [form.get("low", "").strip(), form.get("high", "").strip()]):
        stated["limits"] = limits
    return {"language": language().code, **stated}


def _made(form: Mapping[str, str]) -> tuple[Worksheet, bytes]:
    """The worksheet, and all its files as one zip file."""
    parts, appraisers = (form.get(name, "").strip() or None for name in ("parts", "appraisers"))
    trials, seed = (whole_number(name, form.get(name, "")) for name in ("trials", "seed"))
    name = safe_name(form.get("gauge_id", ""))[:_LONGEST_NAME].strip(". ") or language().say(msg("Worksheet")).lower()
    out = io.BytesIO()
    with tempfile.TemporaryDirectory() as scratch, zipfile.ZipFile(out, "w") as archive:
        path = Path(scratch, f"{name}.xlsx")
        made = write_worksheet(path, parts, appraisers, trials, seed=seed, **planned_settings(form))
        for file in sorted(Path(scratch).iterdir()):
            archive.write(file, file.name)
    return made, out.getvalue()


@routes.get("")
def show() -> ResponseReturnValue:
    form, made, error = flask.request.args.to_dict(), None, None
    try:
        made, _ = _made(form)
    except InputError as problem:
        error = problem
    return page("worksheet.html", error, form=form, made=made, LABELS=LABELS), status_of(error)


@routes.get("/worksheet.zip")
def file() -> ResponseReturnValue:
    made, content = _made(flask.request.args)
    return download(content, f"{made.path.stem}.zip")
