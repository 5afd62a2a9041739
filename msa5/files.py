"""Reading and writing files without losing anything."""

from __future__ import annotations

import os
import re
import stat
from collections.abc import Iterable
from contextlib import suppress
from itertools import count
from pathlib import Path

from msa5.text.errors import InputError, OutputError
from msa5.text.messages import msg

MAX_BYTES = 100 * 2**20
_LONGEST_NAME_PART = 60  # Characters. Windows limits a whole path to 260.
# A share or a copied drive shows these folders without their hidden attribute.
_SYSTEM_FOLDERS = ("$recycle.bin", "recycler", "system volume information", "__macosx", "#recycle", "@recycle")
_SIGNATURE = re.compile(rb"/ByteRange\s*\[\s*0\s+\d+\s+\d+\s+\d+")


def shipped_folder(name: str) -> Path:
    """`templates` or `sample_studies`: inside the package in a wheel, beside it in a checkout."""
    inside = Path(__file__).parent / name
    return inside if inside.is_dir() else inside.parent.parent / name


def with_name_parts(path: Path, texts: Iterable[str]) -> list[Path]:
    """The path with each text added to its name, as far as file names allow. No two are alike, even on Windows."""
    paths: dict[str, Path] = {}
    for text in texts:
        part = re.sub(r"[^\w.+-]+", "_", text)[:_LONGEST_NAME_PART].strip("._")
        stem = wish = f"{path.stem}_{part}" if text else path.stem
        for number in count(2):
            if stem.casefold() not in paths:
                break
            stem = f"{wish}-{number}"
        paths[stem.casefold()] = path.with_name(stem + path.suffix)
    return list(paths.values())


def printable(name: str) -> str:
    """A file's name as text. Python holds the bytes of a name that is not UTF-8 as surrogates, which are no text."""
    return re.sub("[\ud800-\udfff]", "\N{REPLACEMENT CHARACTER}", name)


def is_hidden(path: Path) -> bool:
    """Whether the user does not see it in Explorer or Finder, or it is Excel's lock file or a system's own folder."""
    if path.name.startswith((".", "~$")) or path.name.casefold() in _SYSTEM_FOLDERS:
        return True
    try:
        status = path.lstat()
    except OSError:
        return False
    on_windows, on_macos = getattr(status, "st_file_attributes", 0), getattr(status, "st_flags", 0)
    return bool(on_windows & stat.FILE_ATTRIBUTE_HIDDEN or on_macos & stat.UF_HIDDEN)


def check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise InputError(msg("The file is larger than the limit of 100 MB (packed or unpacked)."))


def read_bytes(path: Path) -> bytes:
    """The content of an input file."""
    try:
        if path.exists() and not path.is_file():
            raise InputError(msg("This is not a file. Name a file inside the folder."))
        check_size(path.stat().st_size)
        return path.read_bytes()
    except FileNotFoundError:
        raise InputError(msg("The file does not exist. Check its name and folder.")) from None
    except OSError as error:
        problem = msg(
            "The file cannot be read ({cause}). If another program has it locked, close it there.",
            cause=error.strerror,
        )
        raise InputError(problem) from None


def is_signed(pdf: bytes) -> bool:
    return pdf.startswith(b"%PDF") and _SIGNATURE.search(pdf) is not None


def write_whole(path: Path, content: bytes, inputs: Iterable[Path] = ()) -> None:
    """Write a file whole or not at all, never over an input and never over a signed PDF."""
    draft = path.parent / f".msa5-{os.urandom(6).hex()}.tmp"
    try:
        if path.exists():
            if any(source.exists() and path.samefile(source) for source in inputs):
                raise OutputError(msg("{file} is an input and is not overwritten. Choose another name.", file=path))
            if is_signed(path.read_bytes()):
                raise OutputError(msg("{file} is signed and is not overwritten. Choose another name.", file=path))
        try:
            draft.write_bytes(content)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise unwritable(path, error) from None


def remove_drafts(folder: Path) -> None:
    """A process that is killed while it writes leaves a hidden draft behind."""
    for draft in folder.rglob(".msa5-*.tmp"):
        with suppress(OSError):
            draft.unlink()


def make_folder(path: Path) -> None:
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise unwritable(path, error) from None


def unwritable(path: Path, error: OSError) -> OutputError:
    return OutputError(
        msg(
            "{file} cannot be written ({cause}). Check the folder, and close the file if it is open.",
            file=path,
            cause=error.strerror,
        )
    )
