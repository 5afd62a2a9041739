"""The web application, and the server that runs it on loopback."""

from __future__ import annotations

import logging
import os
import secrets
import socket
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import flask
from waitress.server import create_server
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge

from msa5.archive.report import report_bytes
from msa5.document.html import TEMPLATES, environment
from msa5.document.widths import font_file
from msa5.files import MAX_BYTES, make_folder, write_whole
from msa5.kinds import analyze
from msa5.kinds.agreement.bench import PLAN
from msa5.kinds.loading import load_study
from msa5.settings.sources import FOLDER_FILE
from msa5.text.errors import Msa5Error, OutputError
from msa5.text.messages import msg
from msa5.web import access, bench, calculator, compare, plan, ppap, review, start, study, verify, worksheet
from msa5.web.page import TYPES, Site, message_page, page, redirect_by_script
from msa5.web.store import Drafts, Shelf

USUAL_PORT = 8555
"""Tried first, so that bookmarks and open tabs still lead here after a restart."""
_HOST = "127.0.0.1"
_A_DAY = 86400


def create_app(folder: Path | None, home: Path, secret: str) -> flask.Flask:
    """`folder` is written to only on a button. Work in progress and the review's cache are kept in `home`."""
    make_folder(home)
    home.chmod(0o700)
    folder = folder and folder.resolve()
    drafts, benches = Drafts(home / "drafts"), Shelf(home / "benches", PLAN)
    drafts.forget_old_copies()
    app = flask.Flask("msa5", static_folder=None)
    app.config.update(
        MAX_CONTENT_LENGTH=MAX_BYTES + 2**20,
        MAX_FORM_MEMORY_SIZE=MAX_BYTES,
        SEND_FILE_MAX_AGE_DEFAULT=_A_DAY,
        SITE=Site(folder, folder and _plant_of(folder), home, secret, drafts, benches),
    )
    for module in (
        start,
        study,
        plan,
        worksheet,
        bench,
        compare,
        verify,
        calculator,
        *([review, ppap] if folder else []),
    ):
        app.register_blueprint(module.routes)
    app.add_url_rule("/static/<name>", "static", _static)
    app.add_url_rule("/report.css", "style", lambda: flask.send_file(TEMPLATES / "report.css", TYPES[".css"]))
    app.add_url_rule("/font/<any(normal, bold):weight>", "font", _font)
    app.before_request(access.refuse_strangers)
    app.before_request(access.require_secret)
    app.after_request(access.harden)
    app.after_request(redirect_by_script)
    app.register_error_handler(Msa5Error, lambda error: (page("message.html", error), 422))
    app.register_error_handler(HTTPException, _refusal)
    return app


def _plant_of(folder: Path) -> Path:
    """A department's folder belongs to the plant whose msa5.toml lies above it, and may use that plant's files."""
    return next((each for each in reversed(folder.parents) if (each / FOLDER_FILE).is_file()), folder)


def _static(name: str) -> flask.Response:
    return flask.send_from_directory(TEMPLATES / "web" / "static", name, mimetype=TYPES.get(Path(name).suffix))


def _font(weight: str) -> flask.Response:
    return flask.send_file(font_file(weight == "bold"), "font/ttf")


def _refusal(error: HTTPException) -> tuple[str, int]:
    if isinstance(error, RequestEntityTooLarge):
        return message_page(msg("The file is larger than the limit of 100 MB (packed or unpacked)."), 413)
    if error.code == 404:
        return message_page(msg("This page is not here, or no longer. Please start again."), 404)
    return message_page(msg("The request could not be answered."), error.code or 500)


def serve(folder: Path | None, port: int | None, home: Path, announce: Callable[[str, Path], None]) -> None:
    """`announce` gets the start address, and a private file that leads there.

    A browser is started with that file, since other users can read a command line.
    """
    secret = secrets.token_hex(24)
    app = create_app(folder, home, secret)
    with _listening(port) as listener:
        server = create_server(app, sockets=[listener], threads=8, ident="msa5")
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # A short queue is no fault.
        # Writing a sample report loads every library, so that the user's first report is as quick as later ones.
        with suppress(Msa5Error):
            report_bytes(analyze(load_study(start.samples()["visual_check"])), ".pdf")
        port = listener.getsockname()[1]
        address, opener = f"http://{_HOST}:{port}/?{access.TOKEN}={secret}", home / f"open-{port}.html"
        write_whole(opener, environment().get_template("web/open.html").render(address=address).encode())
        try:
            announce(address, opener)
            server.run()
        finally:
            opener.unlink(missing_ok=True)


def _listening(port: int | None) -> socket.socket:
    """On Windows, waitress would bind a port that another server is using. The standard library does not."""
    if port is None:
        with suppress(OSError):
            return socket.create_server((_HOST, USUAL_PORT))
    try:
        return socket.create_server((_HOST, port or 0))
    except OSError as error:
        cause = os.strerror(error.errno or 0)
        problem = msg("Port {port} cannot be used ({cause}). Choose another with --port.", port=port, cause=cause)
        raise OutputError(problem) from None
