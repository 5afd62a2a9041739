"""Uploaded studies, held in memory under a token that only their own tab knows."""

from __future__ import annotations

import secrets
import threading
from collections import OrderedDict
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import flask

from msa5.files import MAX_BYTES, shipped_folder
from msa5.loader.cells import SUFFIXES
from msa5.settings.rules import RuleSet

_MOST_UPLOADS = 500
_MOST_BYTES = 4 * MAX_BYTES
"""Beyond either limit uploads are forgotten, which bounds the server's memory."""


@dataclass
class Upload:
    """`settings` came with the study in a TOML file; `rules` and `logo` were added in the form."""

    name: str
    content: bytes
    settings: dict[str, Any] = field(default_factory=dict)
    rules: RuleSet | None = None
    rules_file: str = ""
    logo: bytes | None = None


class Uploads:
    """When there are too many, the one unused for longest goes."""

    def __init__(self) -> None:
        self._held: OrderedDict[str, Upload] = OrderedDict()
        self._lock = threading.Lock()

    def add(self, upload: Upload) -> str:
        token = secrets.token_urlsafe(16)
        with self._lock:
            self._held[token] = upload
            while (
                len(self._held) > _MOST_UPLOADS or sum(len(each.content) for each in self._held.values()) > _MOST_BYTES
            ):
                self._held.popitem(last=False)
        return token

    def get(self, token: str) -> Upload:
        with self._lock:
            if token not in self._held:
                flask.abort(404)
            self._held.move_to_end(token)
            return self._held[token]


def samples() -> dict[str, Path]:
    return {path.stem: path for path in sorted(shipped_folder("sample_studies").iterdir()) if path.suffix in SUFFIXES}
