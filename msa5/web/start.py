"""The start page: where a study is handed in, and where earlier ones are taken up again."""

from __future__ import annotations

from itertools import islice
from pathlib import Path

import flask
from flask.typing import ResponseReturnValue

from msa5.files import shipped_folder
from msa5.kinds.drafts.draft import PICTURES, Draft
from msa5.loader.cells import SUFFIXES
from msa5.text.errors import InputError
from msa5.text.messages import msg
from msa5.web.page import language, page, site, status_of, uploads
from msa5.web.verify import are_reports, checked

routes = flask.Blueprint("start", __name__)
ACCEPTED = ",".join((*SUFFIXES, ".toml", *PICTURES))
_LISTED = 8  # Earlier studies, until all are asked for
_SAMPLE_TITLES = {
    "plug_gauge": msg("Plug gauge"),
    "visual_check": msg("Visual check"),
    "defect_classes": msg("Defect classes"),
    "surface_grades": msg("Ordered grades"),
    "leak_tester": msg("Analytic method"),
    "sichtpruefung": msg("German labels"),
}


def samples() -> dict[str, Path]:
    return {path.stem: path for path in sorted(shipped_folder("sample_studies").iterdir()) if path.suffix in SUFFIXES}


@routes.get("/")
def start(error: InputError | None = None) -> ResponseReturnValue:
    most = None if "all" in flask.request.args else _LISTED
    drafts = list(islice(site().drafts.listed(), most and most + 1))
    return page(
        "start.html",
        error,
        samples={name: _SAMPLE_TITLES.get(name, name) for name in samples()},
        accepted=ACCEPTED,
        drafts=drafts[:most],
        has_more=len(drafts) > len(drafts[:most]),
    ), status_of(error)


@routes.post("/")
def hand_in() -> ResponseReturnValue:
    form, drafts, files = flask.request.form, site().drafts, uploads()
    if "remove" in form:
        drafts.remove(form["remove"])
        return flask.redirect(flask.request.full_path.removesuffix("?"), 303)
    if are_reports(files):
        return checked(files)
    if sample := samples().get(form.get("sample", "")):
        files = [(path.name, path.read_bytes()) for path in (sample, sample.with_suffix(".toml")) if path.is_file()]
    elif form.get("pasted", "").strip():
        files = [(language().say(msg("pasted")) + ".txt", form["pasted"].encode("utf-8-sig"))]
    try:
        draft, content = Draft(language=language().code).begun_with(files)
    except InputError as error:
        return start(error)
    drafts.put(token := drafts.new(), draft, content, typed="pasted" in form)
    return flask.redirect(f"/study/{token}", 303)
