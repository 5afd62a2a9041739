"""What each file in a folder tree is: a study, a gauge list, an actions table, or nothing that msa5 reads."""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from msa5.document.excel import RESULTS_MARK, is_untouched_result, mark_of
from msa5.document.model import VALIDATION_TITLE
from msa5.files import MAX_BYTES, is_hidden, read_bytes
from msa5.kinds import kind_named, kind_names
from msa5.loader.blind import is_key
from msa5.loader.cells import SUFFIXES
from msa5.loader.vocabulary import word_key, words
from msa5.plant.table import COLUMNS
from msa5.results_table import Row
from msa5.settings.parsing import parse_toml, validated
from msa5.settings.plant import OUTSIDE_KEYS, Ignored
from msa5.settings.sources import FOLDER_FILE, lies_outside
from msa5.text.errors import InputError
from msa5.text.messages import LANGUAGES, Language, msg

# The header of our tables, with whatever separator Excel has saved them
_OWN_HEADER = re.compile("|".join(r"\W*" + r"\W+".join(each[:8]) for each in (Row._fields, COLUMNS)))
_FOREIGN = (".dfq", ".dfd", ".dfx", ".mtw", ".mwx", ".mpj", ".mpx", ".jmp", ".sav", ".fods", ".numbers")
"""Other programs' endings for study data. A study in a format that we cannot read must not go unnoticed."""
_NOT_STUDIES = {"readme.txt", "liesmich.txt"}
_ACTION_TABLES = re.compile(r"(msa)?(actions?|ma(ss|s)nahmen)(list|liste|plan|table|tabelle)?(\d{4})?")


@dataclass
class Files:
    """`ignored` counts the files that each pattern of the setting `ignore` hides."""

    studies: list[Path] = field(default_factory=list)
    foreign: list[Path] = field(default_factory=list)
    optional: set[Path] = field(default_factory=set)
    """Those of the `studies` that are no loss if unreadable: master files, and originals beside their export."""
    gauge_lists: list[Path] = field(default_factory=list)
    action_tables: list[Path] = field(default_factory=list)
    masters: list[Path] = field(default_factory=list)
    ignored: Counter[str] = field(default_factory=Counter)


def is_outside(path: Path) -> bool:
    return path.suffix.lower() == ".pdf"


def sort_files(folder: Path, root: Path | None = None) -> Files:
    """A folder that cannot be entered counts as a study, so that it is listed as unreadable."""
    if not folder.is_dir():
        raise InputError(msg("{file} is not a folder.", file=folder))
    paths, closed = _walk(folder, root)
    above = [each / FOLDER_FILE for each in folder.resolve().parents]
    settings = {path: _values(path, root) for path in (*above, *paths) if path.suffix == ".toml"}
    masters = {
        (path.parent / master).resolve()
        for path, values in settings.items()
        if values and isinstance(master := values.get("master"), str) and "\0" not in master
    }
    patterns = list(_patterns(settings))
    found = Files()
    for path in sorted((*closed, *_outside_studies(paths, settings), *filter(_holds_data, paths))):
        pattern = _hiding(folder.resolve() / path.relative_to(folder), patterns)
        if path.resolve() in masters:
            # An earlier study can serve as a master, and is a study still.
            found.masters.append(path)
            found.studies += [] if pattern else [path]
        elif pattern:
            found.ignored[pattern] += 1
        elif path in closed or is_outside(path) or lies_outside(path, root):
            found.studies.append(path)
        elif path.suffix.lower() not in SUFFIXES:
            found.foreign.append(path)
        elif word_key(path.stem) in words().gauge_lists:
            found.gauge_lists.append(path)
        elif _ACTION_TABLES.fullmatch(word_key(path.stem)):
            found.action_tables += [] if _is_untouched(path) else [path]
        elif not (_is_own_result(path) or is_key(path)):
            found.studies.append(path)
    studied = {_stem(path) for path in found.studies if path.suffix.lower() not in _FOREIGN}
    originals = (path for path in found.studies if path.suffix.lower() in _FOREIGN and _stem(path) in studied)
    found.optional = {*originals, *found.masters}
    studied.update(map(_stem, found.studies))
    found.foreign = [path for path in found.foreign if _stem(path) not in studied]
    return found


def _stem(path: Path) -> str:
    return str(path.with_suffix("")).casefold()


def _walk(folder: Path, root: Path | None) -> tuple[list[Path], list[Path]]:
    """Every file but the hidden and lock files, and the folders that cannot or may not be entered."""
    files: list[Path] = []
    closed: list[Path] = []
    seen: set[Path] = set()  # A link may lead back to a folder.

    def refused(error: OSError) -> None:
        closed.append(Path(error.filename))

    for directory, folders, names in os.walk(folder, onerror=refused, followlinks=True):
        here = Path(directory)
        if here.resolve() in seen or lies_outside(here, root):
            closed += [here] if lies_outside(here, root) else []
            folders.clear()
            continue
        seen.add(here.resolve())
        folders[:] = sorted(name for name in folders if not is_hidden(here / name))
        files += [here / name for name in names if not is_hidden(here / name) and _resolves(here / name)]
    return files, closed


def _resolves(path: Path) -> bool:
    """A link that leads back to itself is no file at all."""
    try:
        path.resolve()
    except (OSError, RuntimeError):
        return False
    return True


def _holds_data(path: Path) -> bool:
    is_settings = path.stem.lower().endswith(".toml")  # Notepad added .txt, which its study's own error says.
    return path.suffix.lower() in (*SUFFIXES, *_FOREIGN) and path.name.lower() not in _NOT_STUDIES and not is_settings


def _values(path: Path, root: Path | None) -> Mapping[str, Any] | None:
    """None for a faulty settings file. Reading its study will name the cause."""
    try:
        return None if lies_outside(path, root) else parse_toml(read_bytes(path))
    except InputError:
        return None


def _outside_studies(paths: Sequence[Path], settings: Mapping[Path, Mapping[str, Any] | None]) -> Iterator[Path]:
    """Each PDF that a settings file describes, even if it is missing. A PDF beside a table is that study's report."""
    pdfs = {path.with_suffix(".toml"): path for path in paths if is_outside(path)}
    tables = {path.with_suffix(".toml") for path in paths if path.suffix.lower() in SUFFIXES}
    for path in paths:
        if path.name.lower().endswith(".toml.txt") and path.with_suffix("") in pdfs.keys() - tables - settings.keys():
            yield pdfs[path.with_suffix("")]
        if path in settings and path.name != FOLDER_FILE:
            values = settings[path]
            says_so = bool(values and values.keys() & OUTSIDE_KEYS)
            may_be = path in pdfs and path not in tables and (values is None or "gauge_id" in values)
            if may_be or (says_so and (path in pdfs or path not in tables)):
                yield pdfs.get(path, path.with_suffix(".pdf"))


def _patterns(settings: Mapping[Path, Mapping[str, Any] | None]) -> Iterator[tuple[Path, str]]:
    for path, values in settings.items():
        if path.name == FOLDER_FILE and values:
            with suppress(InputError):
                for pattern in validated(Ignored, {"ignore": values.get("ignore", ())}).ignore:
                    yield path.parent.resolve(), pattern


def _hiding(path: Path, patterns: Sequence[tuple[Path, str]]) -> str:
    """The first pattern that fits the name of the file or of a folder above it, or a path from its msa5.toml."""
    for base, pattern in patterns:
        if path.is_relative_to(base):
            steps = path.relative_to(base).as_posix().casefold().split("/")
            names = [*steps, *("/".join(steps[: end + 1]) for end in range(len(steps)))]
            wanted = pattern.casefold().replace("\\", "/").removeprefix("./").strip("/")
            if any(name == wanted or fnmatchcase(name, wanted) for name in names):
                return pattern
    return ""


def shown(name: Path) -> str:
    """A file name as text, even if its bytes are not."""
    return os.fsencode(name.as_posix()).decode(errors="backslashreplace")


def _is_untouched(path: Path) -> bool:
    """An actions table that a review offered, and that nobody has filled in."""
    with suppress(InputError):
        return is_untouched_result(read_bytes(path))
    return False


def _is_own_result(path: Path) -> bool:
    with suppress(OSError):
        if path.is_file() and path.stat().st_size <= MAX_BYTES:
            if path.suffix.lower() == ".xlsx":
                return mark_of(path.read_bytes()) == RESULTS_MARK
            with path.open("rb") as file:
                # Windows PowerShell writes redirected output as UTF-16.
                start = file.read(400).replace(b"\0", b"").decode("ascii", "ignore").lstrip()
            return bool(_OWN_HEADER.match(start)) or (start.startswith("== ") and start.startswith(_own_titles()))
    return False


def _own_titles() -> tuple[str, ...]:
    """How the text of `analyze` and `validate` starts, in every language and without its accented letters."""
    own = (VALIDATION_TITLE, *(kind_named(name).title for name in kind_names()))
    titles = (Language(code).say(title) for code in LANGUAGES for title in own)
    return tuple(f"== {title} ==".encode("ascii", "ignore").decode() for title in titles)


def report_names(studies: Sequence[Path]) -> list[Path]:
    """Each study's path as a PDF. Names that would meet, even on Windows, are kept apart."""
    stems = Counter(str(path.with_suffix("")).casefold() for path in studies)
    names: list[Path] = []
    taken: set[str] = set()
    for path in studies:
        stem = path.stem if stems[str(path.with_suffix("")).casefold()] == 1 else path.name
        name, number = path.with_name(f"{stem}.pdf"), 1
        while str(name).casefold() in taken:
            number += 1
            name = path.with_name(f"{stem}-{number}.pdf")
        taken.add(str(name).casefold())
        names.append(name)
    return names
