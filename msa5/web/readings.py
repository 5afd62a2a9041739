"""Reading the served folder for a page. Every page reads it afresh, and shows its progress if that takes long."""

from __future__ import annotations

import datetime as dt
import hashlib
import secrets
import threading
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import suppress
from dataclasses import dataclass, field
from functools import wraps
from urllib.parse import urlencode

import flask
from flask.typing import ResponseReturnValue

from msa5.plant.survey import Survey, Work, survey
from msa5.text.errors import InputError, Msa5Error
from msa5.text.messages import msg
from msa5.web.page import Site, language, page, site

_PATIENCE = 1.0  # Seconds. Then the page shows progress.
_KEPT = 4  # Readings that a page of progress can come back for. A large one takes much memory.
_FEW = 60  # The server analyses so many studies in the time that worker processes take to start.
_TURNS = threading.Lock()  # Each reading uses all cores, and they share a cache.
OUT_OF_DATE = msg("The folder has changed. This page now shows it as it is. Check it, then try again.")


class _Many(Exception):
    """Too many studies are new or changed for the server to analyse them itself."""


@dataclass
class Reading:
    key: str = field(default_factory=lambda: secrets.token_hex(8))
    began: dt.datetime = field(default_factory=dt.datetime.now)
    progress: tuple[int, int] = (0, 0)
    outcome: Future[Survey] = field(default_factory=Future)
    stamp: str = ""
    """Equal for two readings that found the same."""

    @property
    def survey(self) -> Survey:
        return self.outcome.result()

    def run(self, served: Site, code: str) -> None:
        try:
            with _TURNS:
                self.began = dt.datetime.now()
                try:
                    found = self._survey(served, code, in_parallel=False)
                except _Many:
                    found = self._survey(served, code, in_parallel=True)
            digest = hashlib.sha256(ascii((found.listed, found.actions, found.settings, self.began.date())).encode())
            for study in found.studies:
                digest.update(study.model_dump_json().encode())
            self.stamp = digest.hexdigest()[:20]
            self.outcome.set_result(found)
        except Exception as error:  # The page that waits raises it.
            self.outcome.set_exception(error)

    def _survey(self, served: Site, code: str, in_parallel: bool) -> Survey:
        def advance(done: int, total: int) -> None:
            self.progress = done, total
            if total - done > _FEW and not in_parallel:
                raise _Many

        assert served.folder
        cache = served.home / "cache" / hashlib.sha256(bytes(served.folder)).hexdigest()[:16] / code
        return survey(served.folder, {"language": code}, Work(advance, in_parallel, cache), root=served.root)

    def check_stamp(self) -> None:
        """A download holds the stamp of its page, so nobody gets anything but what they see."""
        self.outcome.result()
        if flask.request.args.get("stamp", self.stamp) != self.stamp:
            flask.abort(flask.make_response(page("message.html", InputError(OUT_OF_DATE)), 409))


def start_reading() -> Reading:
    """Or the one that the address names, if a page of progress is asking."""
    kept: deque[Reading] = flask.current_app.extensions.setdefault("readings", deque(maxlen=_KEPT))
    with suppress(StopIteration):
        return next(each for each in kept.copy() if each.key == flask.request.args.get("reading"))
    kept.append(reading := Reading())
    threading.Thread(target=reading.run, args=(site(), language().code), daemon=True).start()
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
