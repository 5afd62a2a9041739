"""Writing a document in the format that its file name asks for."""

from __future__ import annotations

import importlib
from collections.abc import Iterable
from pathlib import Path

from msa5.document.excel import is_untouched_result, workbook
from msa5.document.html import BLOCKS, document_html, environment
from msa5.document.model import Document
from msa5.document.pdf import engine, is_foreign, pdf_bytes
from msa5.files import is_signed, unwritable, write_whole
from msa5.text.errors import InputError, OutputError
from msa5.text.messages import msg

FORMATS = (".pdf", ".html", ".xlsx")


def check_format(path: Path, allowed: Iterable[str] = FORMATS, signing: bool = False) -> str:
    allowed = (".pdf",) if signing else tuple(allowed)
    if path.suffix.lower() not in allowed:
        raise InputError(msg("The name {file} must end in {endings}.", file=path, endings=" / ".join(allowed)))
    return path.suffix.lower()


def prepare(suffix: str) -> None:
    """Load now what writing this format will need."""
    if suffix != ".xlsx":
        importlib.import_module("msa5.document.charts")
        for template in ("document.html", "base.html", "parts.html", *(f"blocks/{name}" for name in BLOCKS)):
            environment().get_template(template)
    if suffix == ".pdf":
        engine()


def document_bytes(document: Document, suffix: str) -> bytes:
    """A PDF from here carries no data. One that does comes from `archive.recording.verifiable_pdf`."""
    if suffix == ".pdf":
        return pdf_bytes(document)
    if suffix == ".xlsx":
        return workbook(document)
    if suffix == ".txt":
        from msa5.document.terminal import as_text  # Rich takes a while to load.

        return as_text(document).encode()
    return document_html(document).encode()


def save(path: Path, content: bytes, inputs: Iterable[Path] = ()) -> None:
    """As `write_whole`; and a workbook or PDF stays unless it is an earlier result that nobody has added to.

    It may be somebody's study, or the scan of a signed sheet.
    """
    try:
        old = path.read_bytes() if path.is_file() else b""
    except OSError as error:
        raise unwritable(path, error) from None
    is_workbook = path.suffix.lower() == ".xlsx"
    if old and (not is_untouched_result(old) if is_workbook else is_foreign(old) and not is_signed(old)):
        problem = msg(
            "{file} is not an unchanged result of msa5 and may be an input, so it is not overwritten. "
            "Move it, or choose another name.",
            file=path,
        )
        raise OutputError(problem)
    write_whole(path, content, inputs)
