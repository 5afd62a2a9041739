"""The web application, its guards, and the server that runs it on loopback."""

from __future__ import annotations

import logging
import re
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import flask
from waitress.server import create_server
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge

from msa5.archive.report import report_bytes
from msa5.document.html import TEMPLATES
from msa5.document.widths import font_file
from msa5.files import MAX_BYTES
from msa5.kinds import analyze
from msa5.kinds.loading import load_study
from msa5.text.errors import Msa5Error, OutputError
from msa5.text.messages import msg
from msa5.web import review, study, tools
from msa5.web.page import page
from msa5.web.uploads import Uploads, samples

_OWN_HOST = re.compile(r"(127\.0\.0\.1|localhost)(:\d+)?")
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; "
    "form-action 'self'; frame-ancestors 'none'; base-uri 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
}


def create_app(folder: Path | None, scratch: Path) -> flask.Flask:
    """`folder` is only ever read; the review keeps its cache in `scratch`."""
    app = flask.Flask("msa5", static_folder=TEMPLATES / "web" / "static", static_url_path="/static")
    app.config.update(
        MAX_CONTENT_LENGTH=MAX_BYTES + 2**20,
        MAX_FORM_MEMORY_SIZE=MAX_BYTES,
        MAX_FORM_PARTS=5000,
        FOLDER=folder and folder.resolve(),
        UPLOADS=Uploads(),
        REVIEWS=review.Reviews(scratch),
    )
    for module in (study, tools, *([review] if folder else [])):
        app.register_blueprint(module.routes)
    app.add_url_rule("/report.css", "style", lambda: flask.send_file(TEMPLATES / "report.css"))
    app.add_url_rule(
        "/font/<any(normal, bold):weight>",
        "font",
        lambda weight: flask.send_file(font_file(weight == "bold"), max_age=86400),
    )
    app.before_request(_refuse_strangers)
    app.after_request(_harden)
    app.register_error_handler(Msa5Error, _show_error)
    app.register_error_handler(HTTPException, _show_error)
    return app


def _refuse_strangers() -> flask.Response | None:
    """Another site can make a browser call a local port, or point its own name at 127.0.0.1."""
    headers = flask.request.headers
    host = headers.get("Host", "")
    embedded = headers.get("Sec-Fetch-Site") in ("cross-site", "same-site") and flask.request.path != "/"
    if not _OWN_HOST.fullmatch(host) or headers.get("Origin", f"http://{host}") != f"http://{host}" or embedded:
        return flask.Response("Forbidden: msa5 answers only its own pages.\n", 403, mimetype="text/plain")
    return None


def _harden(response: flask.Response) -> flask.Response:
    response.headers.update(_HEADERS)
    response.headers.setdefault("Cache-Control", "private, no-cache")
    return response


def _show_error(error: Exception) -> tuple[str, int]:
    if isinstance(error, RequestEntityTooLarge):
        return page("message.html", error=msg("The file is larger than the limit of 100 MB (packed or unpacked).")), 413
    if isinstance(error, HTTPException):
        text = (
            msg("This page is not here, or no longer. Please start again.")
            if error.code == 404
            else msg("The request could not be answered.")
        )
        return page("message.html", error=text), error.code or 500
    return page("message.html", error=getattr(error, "message", "")), 422


def serve(folder: Path | None, port: int, announce: Callable[[str], None]) -> None:
    with tempfile.TemporaryDirectory(prefix="msa5-", ignore_cleanup_errors=True) as scratch:
        try:
            server = create_server(
                create_app(folder, Path(scratch)), host="127.0.0.1", port=port, threads=8, ident="msa5"
            )
        except OSError as error:
            raise OutputError(
                msg(
                    "Port {port} cannot be used ({cause}). Choose another with --port.", port=port, cause=error.strerror
                )
            ) from None
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # A short queue is no fault.
        # Writing a sample report loads every library, so that the user's first report is as quick as later ones.
        with suppress(Msa5Error):
            report_bytes(analyze(load_study(samples()["visual_check"])), ".pdf")
        announce(f"http://127.0.0.1:{getattr(server, 'effective_port', port)}/")
        server.run()
