"""What every page needs: its language, its template, and downloads."""

from __future__ import annotations

import io
import re
from pathlib import Path

import flask

from msa5.document.html import Writer, environment
from msa5.text.messages import LANGUAGES, Language


def language() -> Language:
    """The one just chosen, or else the one chosen before, or else the browser's."""
    request = flask.request
    too_large = (request.content_length or 0) > (request.max_content_length or 0)
    wishes = (
        None if too_large else request.values.get("lang"),
        request.cookies.get("lang"),
        request.accept_languages.best_match(LANGUAGES),
    )
    return Language(next((code for code in wishes if code in LANGUAGES), "en"))


def served_folder() -> Path | None:
    folder: Path | None = flask.current_app.config["FOLDER"]
    return folder


def page(template: str, **context: object) -> str:
    chosen = language()

    @flask.after_this_request
    def remember(response: flask.Response) -> flask.Response:
        response.set_cookie("lang", chosen.code, samesite="Strict", httponly=True)
        return response

    shared = {
        "_": Writer(chosen),
        "LANGUAGES": LANGUAGES,
        "path": flask.request.path,
        "has_folder": bool(served_folder()),
        "error": None,
    }
    return environment().get_template(f"web/{template}").render(shared | context)


def download(content: bytes, name: str) -> flask.Response:
    return flask.send_file(
        io.BytesIO(content), as_attachment=True, download_name=re.sub(r'[\x00-\x1f\\/:*?"<>|]', "_", name)
    )
