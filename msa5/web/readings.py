"""Reading the served folder for a page. Every page reads it afresh, and shows its progress if that takes long."""

from __future__ import annotations

import datetime as dt
import hashlib
import os
import secrets
import threading
from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import Future, wait
from dataclasses import dataclass, field
from functools import wraps
from pathlib import Path
from urllib.parse import urlencode

import flask
from flask.typing import ResponseReturnValue

from msa5.loader.cells import SUFFIXES
from msa5.plant.survey import Survey, Work, survey
from msa5.text.errors import InputError, Msa5Error
from msa5.text.messages import msg
from msa5.web.page import Site, language, page, site

_PATIENCE = 1.0  # Seconds. Then the page shows progress.
_KEPT = 4  # Readings that a page can come back for. A large one takes much memory.
_FEW = 60  # The server analyses so many studies in the time that worker processes take to start.
_SMALL = 2**20  # So many bytes of each study are compared too, since a coarse clock can hide a change.
_TURNS = threading.Lock()  # Each reading uses all cores, and they share a cache.
OUT_OF_DATE = msg("The folder has changed. This page now shows it as it is. Check it, then try again.")


class _Many(Exception):
    """Too many studies are new or changed for the server to analyse them itself."""


@dataclass
class Reading:
    """`stamp` is equal for two readings that found the same, and `files` for two that looked at the same files."""

    code: str
    key: str = field(default_factory=lambda: secrets.token_hex(8))
    began: dt.datetime = field(default_factory=dt.datetime.now)
    progress: tuple[int, int] = (0, 0)
    outcome: Future[Survey] = field(default_factory=Future)
    stamp: str = ""
    files: str = ""

    @property
    def survey(self) -> Survey:
        return self.outcome.result()

    def run(self, served: Site, earlier: Iterable[Reading]) -> None:
        try:
            with _TURNS:
                self.began = dt.datetime.now()
                files = _digest_of_files(served)
                same = next((each for each in earlier if files and (each.files, each.code) == (files, self.code)), None)
                found = same.survey if same else self._survey(served)
                self.stamp = _stamp(found, self.began.date())
                # A file that changed during the reading may have been read either way.
                self.files = files if same or files == _digest_of_files(served) else ""
                self.outcome.set_result(found)
        except Exception as error:  # The page that waits raises it.
            self.outcome.set_exception(error)

    def _survey(self, served: Site, in_parallel: bool = False) -> Survey:
        def advance(done: int, total: int) -> None:
            self.progress = done, total
            if total - done > _FEW and not in_parallel:
                raise _Many

        assert served.folder
        cache = served.home / "cache" / hashlib.sha256(bytes(served.folder)).hexdigest()[:16] / self.code
        try:
            return survey(served.folder, {"language": self.code}, Work(advance, in_parallel, cache), root=served.root)
        except _Many:
            return self._survey(served, in_parallel=True)

    def check_stamp(self) -> None:
        """A download holds the stamp of its page, so nobody gets anything but what they see."""
        self.outcome.result()
        if flask.request.args.get("stamp", self.stamp) != self.stamp:
            flask.abort(flask.make_response(page("message.html", InputError(OUT_OF_DATE)), 409))


def _stamp(found: Survey, day: dt.date) -> str:
    digest = hashlib.sha256(ascii((found.listed, found.actions, found.settings, day)).encode())
    for study in found.studies:
        digest.update(study.model_dump_json().encode())
    return digest.hexdigest()[:20]


def _digest_of_files(served: Site) -> str:
    """Of all that a reading can depend on. It is empty if that may lie above the folder, or cannot all be opened."""
    if not served.folder or served.folder != served.root:
        return ""
    digest = hashlib.sha256(str(dt.date.today()).encode())
    closed: list[OSError] = []
    try:
        for directory, folders, names in os.walk(served.folder, onerror=closed.append):
            for path in (Path(directory, name) for name in (*folders, *names)):
                about = path.stat()
                digest.update(ascii((str(path), about.st_size, about.st_mtime_ns, about.st_ctime_ns)).encode())
                if path.suffix.lower() in (*SUFFIXES, ".toml") and path.is_file() and not path.name.startswith("~$"):
                    with path.open("rb") as file:
                        digest.update(file.read(_SMALL))
    except OSError:
        return ""
    return "" if closed else digest.hexdigest()


def start_reading() -> Reading:
    """Or the one that the address names, if a page of progress is asking."""
    kept: deque[Reading] = flask.current_app.extensions.setdefault("readings", deque(maxlen=_KEPT))
    earlier = list(kept)
    for reading in (each for each in earlier if each.key == flask.request.args.get("reading")):
        return reading
    kept.append(reading := Reading(language().code))
    threading.Thread(target=reading.run, args=(site(), earlier), daemon=True).start()
    return reading


def with_reading(view: Callable[..., ResponseReturnValue]) -> Callable[..., ResponseReturnValue]:
    """Hands the view a finished reading as its first argument."""

    @wraps(view)
    def waiting(**arguments: object) -> ResponseReturnValue:
        reading, request = start_reading(), flask.request
        if not wait([reading.outcome], _PATIENCE).done:
            again = f"{request.path}?{urlencode(request.args.to_dict() | {'reading': reading.key})}"
            return page("progress.html", progress=reading.progress, again=again)
        try:
            reading.outcome.result()
        except Msa5Error as error:
            return page("message.html", error), 422
        return view(reading, **arguments)

    return waiting
