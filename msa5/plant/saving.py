"""Saving a finished study into the plant's folder: whole or not at all, and never over anybody's work."""

from __future__ import annotations

import hashlib
import os
import re
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from pathlib import Path

from msa5.files import unwritable, write_whole
from msa5.kinds.drafts.opened import Opened
from msa5.loader.cells import SUFFIXES
from msa5.plant.folder import sort_files
from msa5.settings.sources import FOLDER_FILE, lies_outside
from msa5.text.errors import InputError, OutputError
from msa5.text.messages import msg

_MOST_FOLDERS = 500  # A longer list is of no use to choose from.
_LONGEST_NAME = 100  # Windows limits a whole path to 260 characters.
_NOT_IN_A_NAME = r'[\x00-\x1f\\/:*?"<>|]'
_NO_NAME = re.compile(rf"{_NOT_IN_A_NAME}|^[.~]|\.$|^(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)
"""What Windows refuses, and what a review passes over as hidden."""


def subfolders(folder: Path) -> list[str]:
    """Where a study may be saved, as paths from the folder. The first is the folder itself."""
    found: list[str] = []
    for directory, folders, _ in os.walk(folder):
        found.append(Path(directory).relative_to(folder).as_posix())
        is_full = len(found) >= _MOST_FOLDERS
        folders[:] = sorted(name for name in folders if not (is_full or name.startswith((".", "$", "review-"))))
    return ["", *found[1:_MOST_FOLDERS]]


def subfolder(folder: Path, place: str) -> Path:
    """The folder itself, if it has no such place."""
    with suppress(OSError, ValueError):
        if (folder / place).is_dir() and not lies_outside(folder / place, folder):
            return (folder / place).resolve()
    return folder


def name_for(opened: Opened) -> str:
    """The one that was typed, or else the file's own. Pasted cells have none, and go by gauge and date."""
    settings = opened.result and opened.result.study.settings
    if opened.draft.save_as or not (settings and settings.gauge_id and opened.suffix == ".txt"):
        return opened.draft.save_as or opened.draft.stem
    return re.sub(_NOT_IN_A_NAME, "_", f"{settings.gauge_id}_{settings.date or ''}".rstrip("_"))


def save_study(opened: Opened) -> tuple[Path, dict[str, str]]:
    """The study's path, and the SHA-256 of each settings, rules, logo or key file that a later save may replace.

    The file is saved as it was handed in, with any corrections in its settings. It never replaces other ratings, even
    the same draft's, since those may be a failure that must stay in sight.
    """
    if not (opened.folder and opened.is_finished):
        raise InputError(msg("Only a study that has its verdict can be saved."))
    stem = name_for(opened).strip().removesuffix(opened.suffix)
    if not stem or len(stem) > _LONGEST_NAME or _NO_NAME.search(stem) or f"{stem}.toml".lower() == FOLDER_FILE:
        raise InputError(msg("{name:q} cannot be the name of a study's file. Choose another.", name=stem), "save_as")
    path = opened.folder / (stem + opened.suffix)
    companions = {opened.folder / name: content for name, content in opened.companions(stem).items()}
    try:
        for other in opened.folder.iterdir():  # Another table of that name would share the settings file.
            if other != path and other.stem.casefold() == stem.casefold() and other.suffix.lower() in SUFFIXES:
                raise _taken(other)
        with ExitStack() as undo:
            _check(path, opened.content, {})
            for file, content in (*companions.items(), (path, opened.content)):
                _write(file, content, opened.draft.saved, undo)
            if path not in sort_files(opened.folder, opened.root).studies:
                problem = msg("The review would not take {file} for a study. Choose another name.", file=path.name)
                raise InputError(problem, "save_as")
            undo.pop_all()
    except OSError as error:
        raise unwritable(path, error) from None
    return path, {str(file): _digest(content) for file, content in companions.items()}


def _check(file: Path, content: bytes, own: Mapping[str, str]) -> bytes | None:
    """What the file holds now, if it exists and may be replaced."""
    old = file.read_bytes() if file.exists() else None
    if old not in (None, content) and own.get(str(file)) != _digest(old or b""):
        raise _taken(file)
    return old


def _write(file: Path, content: bytes, own: Mapping[str, str], undo: ExitStack) -> None:
    old = _check(file, content, own)
    if old == content:
        return
    if old is None:
        file.touch(exist_ok=False)  # Of two people who save under one name at once, only one gets it.
        undo.callback(file.unlink)
    else:
        undo.callback(write_whole, file, old)
    write_whole(file, content)


def _taken(file: Path) -> OutputError:
    problem = msg(
        "{file} is there already with other content, and is not replaced. Choose another name.", file=file.name
    )
    return OutputError(problem)


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
