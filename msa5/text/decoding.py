"""Bytes to text, for settings files and studies alike."""

from __future__ import annotations

import io

from msa5.text.errors import InputError
from msa5.text.messages import msg

_UNASKED = ["utf-8", "utf-8-sig", "utf-16", "cp1252"]


def open_text(content: bytes, encoding: str = "", newline: str | None = "") -> io.TextIOWrapper:
    """A text stream whose `encoding` is the one given, or else the one detected."""
    import chardet

    found = encoding or chardet.detect(content, max_bytes=len(content) + 1, include_encodings=_UNASKED)["encoding"]
    if not found:
        raise InputError(
            msg("The file is neither text nor a workbook. Save it as xlsx or CSV, or set its encoding."), "encoding"
        )
    return io.TextIOWrapper(io.BytesIO(content), found, newline=newline)
