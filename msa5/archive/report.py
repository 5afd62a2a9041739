"""A study's report as a file: its document and, in a PDF, its data and a signature."""

from __future__ import annotations

import os
from dataclasses import replace
from pathlib import Path

from msa5.archive.recording import verifiable_pdf
from msa5.archive.signing import SigningKey
from msa5.document.model import Medium
from msa5.document.output import check_format, document_bytes, save
from msa5.kinds import document_of
from msa5.kinds.protocol import AnyResult
from msa5.text.errors import Msa5Error


def write_report(
    result: AnyResult, path: str | os.PathLike[str], *, sign: str | os.PathLike[str] | None = None, password: str = ""
) -> Path:
    """Write the audit report, whole or not at all.

    Parameters
    ----------
    result : Result
        As `analyze` returns it. The study's settings give the language, paper and house style.
    path : str or path-like
        Its ending chooses the format: ``.pdf`` (PDF/A-3a, with the data inside), ``.html`` or ``.xlsx``.
    sign : str or path-like, optional
        A PKCS#12 file to sign a PDF with. This needs the extra ``msa5[sign]``.
    password : str, optional
        The password of that file.

    Returns
    -------
    pathlib.Path
        The file that was written.

    Raises
    ------
    InputError
        If the ending is none of the three, or the key cannot be used.
    OutputError
        If the file cannot be written, or is an input, a signed PDF or somebody's own work.
    """
    save_report(result, Path(path), SigningKey.from_file(Path(sign), password) if sign else None)
    return Path(path)


def save_report(result: AnyResult, path: Path, key: SigningKey | None = None) -> None:
    try:
        content = report_bytes(result, check_format(path, signing=key is not None))
        save(path, key.sign(content) if key else content, result.study.source.inputs)
    except Msa5Error as error:
        error.language = result.study.settings.language
        raise


def report_bytes(result: AnyResult, suffix: str) -> bytes:
    document = document_of(result, Medium.WORKBOOK if suffix == ".xlsx" else Medium.PAGES)
    if suffix == ".pdf":
        return verifiable_pdf(replace(document, about=document.about or (result,)))
    return document_bytes(document, suffix)
