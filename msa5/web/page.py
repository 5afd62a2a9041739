"""What every page needs: the site's state, its language, its template, and downloads."""

from __future__ import annotations

import io
import re
import secrets
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import flask

from msa5.document.html import Writer, environment
from msa5.settings.sources import Sources
from msa5.text.errors import InputError, Msa5Error
from msa5.text.messages import LANGUAGES, Language, Message, msg
from msa5.web.store import Drafts, Shelf
from msa5.web.wording import for_a_page

# Stated here, since Python asks Windows' registry, where other programs leave wrong types.
TYPES = {
    ".js": "text/javascript",
    ".css": "text/css",
    ".pdf": "application/pdf",
    ".xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    ".csv": "text/csv",
    ".zip": "application/zip",
    ".toml": "application/toml",
}
_RUN = secrets.token_hex(4)  # In the addresses of scripts and styles, so that a browser may keep them until a restart


@dataclass(frozen=True)
class Site:
    """`folder` is the one being served, `root` the one that no path may leave, and `home` the user's own."""

    folder: Path | None
    root: Path | None
    home: Path
    secret: str
    drafts: Drafts
    benches: Shelf

    def sources(self, stated: Mapping[str, Any]) -> Sources:
        """With the defaults of the served folder."""
        return Sources.around(self.folder, stated, self.root) if self.folder else Sources(stated)


def site() -> Site:
    found: Site = flask.current_app.config["SITE"]
    return found


def language() -> Language:
    """That of the address, or else the one that was chosen, or else the browser's."""
    request = flask.request
    wishes = (request.args.get("lang"), request.cookies.get("language"), request.accept_languages.best_match(LANGUAGES))
    return Language(next((code for code in wishes if code in LANGUAGES), "en"))


def page(template: str, error: Msa5Error | None = None, spoken: Language | None = None, /, **context: object) -> str:
    shared = {
        "_": Writer(spoken or language()),
        "LANGUAGES": LANGUAGES,
        "run": _RUN,
        "path": flask.request.path,
        "has_folder": bool(site().folder),
        "error": error and for_a_page(error),
        "asked": getattr(error, "setting", ""),
        "notice": None,
    }
    return environment().get_template(f"web/{template}").render(shared | context)


def redirect_by_script(response: flask.Response) -> flask.Response:
    """A script would follow a redirect unseen, and the page would be made twice. So it is told where to go."""
    if response.status_code == 303 and "X-Script" in flask.request.headers:
        return flask.Response(status=204, headers={"X-Go-To": response.location})
    return response


def status_of(error: Msa5Error | None) -> int:
    return 422 if error else 200


def message_page(text: Message, status: int) -> tuple[str, int]:
    return page("message.html", Msa5Error(text)), status


def safe_name(text: str) -> str:
    return re.sub(r'[\x00-\x1f\\/:*?"<>|]', "_", text)


def download(content: bytes, name: str) -> flask.Response:
    name = safe_name(name)
    return flask.send_file(io.BytesIO(content), TYPES[Path(name).suffix], as_attachment=True, download_name=name)


def uploads() -> list[tuple[str, bytes]]:
    return [(file.filename, file.read()) for file in flask.request.files.getlist("file") if file.filename]


def whole_number(name: str, text: str) -> int | None:
    """What was typed in the control `name`; None if nothing was."""
    if text.strip() and not re.fullmatch(r"[0-9]{1,9}", text.strip()):
        raise InputError(msg("{text:q} is not a whole number.", text=text), name)
    return int(text) if text.strip() else None
