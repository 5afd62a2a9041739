"""Writing a report in the format that its file name asks for."""

from __future__ import annotations

import importlib
import os
from collections.abc import Iterable
from pathlib import Path

from msa5.archive.attachments import pack
from msa5.archive.signing import SigningKey
from msa5.document.excel import is_untouched_result, report_workbook
from msa5.document.html import BLOCKS, environment, report_html
from msa5.document.pdf import engine, is_foreign, make_pdf
from msa5.files import is_signed, unwritable, write_whole
from msa5.kinds.agreement.analysis.result import Result
from msa5.text.errors import InputError, Msa5Error, OutputError
from msa5.text.messages import msg

FORMATS = (".pdf", ".html", ".xlsx")


def write_report(
    result: Result, path: str | os.PathLike[str], *, sign: str | os.PathLike[str] | None = None, password: str = ""
) -> Path:
    """Write the audit report as PDF/A-3a, one HTML file or a workbook, by the ending of `path`.

    `sign` names a PKCS#12 file to sign a PDF with, and `password` opens it. The file is written whole or
    not at all, never over an input, and never over a signed PDF.
    """
    save_report(result, Path(path), SigningKey.from_file(Path(sign), password) if sign else None)
    return Path(path)


def check_format(path: Path, allowed: Iterable[str] = FORMATS, signing: bool = False) -> str:
    allowed = (".pdf",) if signing else tuple(allowed)
    if path.suffix.lower() not in allowed:
        raise InputError(msg("The name {file} must end in {endings}.", file=path, endings=" / ".join(allowed)))
    return path.suffix.lower()


def prepare(suffix: str) -> None:
    """Load now what writing this format will need."""
    if suffix != ".xlsx":
        importlib.import_module("msa5.document.charts")
        for template in (
            "report.html",
            "base.html",
            "study.html",
            "parts.html",
            *(f"blocks/{name}" for name in BLOCKS),
        ):
            environment().get_template(template)
    if suffix == ".pdf":
        engine()


def save_report(result: Result, path: Path, key: SigningKey | None = None) -> None:
    try:
        content = report_bytes(result, check_format(path, signing=key is not None))
        save(path, key.sign(content) if key else content, result.study.source.inputs)
    except Msa5Error as error:
        error.language = result.study.settings.language
        raise


def report_bytes(result: Result, suffix: str) -> bytes:
    if suffix == ".pdf":
        return make_pdf(lambda spelled: (report_html(result, True, spelled), pack(result, spelled)))
    return report_workbook(result) if suffix == ".xlsx" else report_html(result).encode()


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
