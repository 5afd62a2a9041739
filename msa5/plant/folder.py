"""Which files in a folder tree are studies."""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Collection, Sequence
from contextlib import suppress
from pathlib import Path

from msa5.document.excel import RESULTS_MARK, mark_of
from msa5.document.model import VALIDATION_TITLE
from msa5.files import MAX_BYTES
from msa5.kinds import kind_named, kind_names
from msa5.loader.cells import SUFFIXES
from msa5.loader.vocabulary import word_key, words
from msa5.results_table import Row
from msa5.settings.sources import lies_outside
from msa5.text.errors import InputError
from msa5.text.messages import LANGUAGES, Language, msg

REVIEW_COLUMNS = (
    "gauge_id",
    "characteristic",
    "date",
    "verdict",
    "previous_verdict",
    "due",
    "status",
    "file",
    "gauge_name",
    "part_number",
    "reason",
)
# The header of our tables, with whatever separator Excel has saved them
_OWN_HEADER = re.compile("|".join(r"\W*" + r"\W+".join(each[:8]) for each in (Row._fields, REVIEW_COLUMNS)))
_TABLES = (*SUFFIXES, ".fods", ".numbers")  # A study in a format that we cannot read must not go unnoticed.
_NOT_STUDIES = {"readme", "liesmich"}


def is_gauge_list(path: Path) -> bool:
    return path.suffix.lower() in SUFFIXES and word_key(path.stem) in words().gauge_lists


def studies_among(files: Sequence[Path], left_out: Collection[Path], root: Path | None = None) -> list[Path]:
    """Not studies: gauge lists and msa5's own results."""
    skipped = {path.resolve() for path in left_out}
    return [
        path
        for path in files
        if not (is_gauge_list(path) or path.resolve() in skipped)
        and (lies_outside(path, root) or not _is_own_result(path))
    ]


def table_files(folder: Path, root: Path | None = None) -> list[Path]:
    """No hidden, lock or read-me files. A folder that cannot be entered is included, to be listed as unreadable."""
    if not folder.is_dir():
        raise InputError(msg("{file} is not a folder.", file=folder))
    found: list[Path] = []
    seen: set[Path] = set()  # A link may lead back to a folder.

    def closed(error: OSError) -> None:
        found.append(Path(error.filename))

    for directory, folders, names in os.walk(folder, onerror=closed, followlinks=True):
        here = Path(directory)
        if here.resolve() in seen or lies_outside(here, root):
            found += [here] * lies_outside(here, root)
            folders.clear()
            continue
        seen.add(here.resolve())
        folders[:] = sorted(name for name in folders if not name.startswith((".", "__MACOSX")))
        files = [here / name for name in sorted(names) if not name.startswith((".", "~$"))]
        found += [path for path in files if path.suffix.lower() in _TABLES and path.stem.lower() not in _NOT_STUDIES]
    return found


def shown(name: Path) -> str:
    """A file name as text, even if its bytes are not."""
    return name.as_posix().encode(errors="replace").decode()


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
