"""Work in progress, kept in the user's own folder so that it outlasts the server. Each piece has a token."""

from __future__ import annotations

import datetime as dt
import re
import secrets
import shutil
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, suppress
from pathlib import Path

import flask
from werkzeug.exceptions import NotFound

from msa5.files import make_folder, write_whole
from msa5.kinds.drafts.draft import Draft

_TOKEN = re.compile("[0-9a-f]{24}")
_STATE, _TYPED = "draft.json", "typed"
_KEPT_FOR = dt.timedelta(days=30)  # A file that was only looked at. What holds typed work stays until it is removed.


class Shelf:
    """Folders by token. One counts only once it holds the file `main`, which is written last."""

    def __init__(self, folder: Path, main: str) -> None:
        self._folder, self._main = folder, main
        self._locks: dict[str, AbstractContextManager[object]] = {}

    def new(self) -> str:
        return secrets.token_hex(12)

    def lock(self, token: str) -> AbstractContextManager[object]:
        return self._locks.setdefault(token, threading.RLock())

    def place(self, token: str) -> Path:
        return self._folder / token if _TOKEN.fullmatch(token) else flask.abort(404)

    def holds(self, token: str) -> bool:
        return (self.place(token) / self._main).is_file()

    def folder(self, token: str) -> Path:
        return self.place(token) if self.holds(token) else flask.abort(404)

    def newest_first(self) -> list[tuple[str, dt.datetime]]:
        found = []
        for file in self._folder.glob(f"*/{self._main}"):
            with suppress(FileNotFoundError):
                found.append((file.parent.name, dt.datetime.fromtimestamp(file.stat().st_mtime)))
        return sorted((each for each in found if _TOKEN.fullmatch(each[0])), key=lambda each: each[1], reverse=True)

    def remove(self, token: str) -> None:
        with self.lock(token):
            shutil.rmtree(self.place(token), ignore_errors=True)


class Drafts(Shelf):
    """A draft's file is kept under its SHA-256, so that the state never names a file that is half replaced."""

    def __init__(self, folder: Path) -> None:
        super().__init__(folder, _STATE)

    def draft(self, token: str) -> Draft:
        with self.lock(token):
            return Draft.model_validate_json((self.folder(token) / _STATE).read_bytes())

    def with_content(self, token: str) -> tuple[Draft, bytes]:
        with self.lock(token):
            draft = self.draft(token)
            return draft, (self.place(token) / f"{draft.sha256}.file").read_bytes()

    def put(self, token: str, draft: Draft, content: bytes | None = None, typed: bool = True) -> None:
        with self.lock(token):
            make_folder(folder := self.place(token))
            file = folder / f"{draft.sha256}.file"
            if content is not None:
                write_whole(file, content)
            if typed:
                (folder / _TYPED).touch()
            write_whole(folder / _STATE, draft.model_dump_json().encode())
            for replaced in set(folder.glob("*.file")) - {file}:
                replaced.unlink()

    def listed(self) -> Iterator[tuple[str, Draft, dt.datetime]]:
        """One that is damaged, or that a later msa5 wrote, is left alone."""
        for token, changed in self.newest_first():
            with suppress(ValueError, OSError, NotFound):
                yield token, self.draft(token), changed

    def forget_old_copies(self) -> None:
        for token, changed in self.newest_first():
            if dt.datetime.now() - changed > _KEPT_FOR and not (self.place(token) / _TYPED).exists():
                self.remove(token)
