"""Bytes to text, for settings files and studies alike."""

from __future__ import annotations

import io
import re
from itertools import islice

from msa5.text.errors import InputError
from msa5.text.messages import msg

_UNASKED = ["utf-8", "utf-8-sig", "utf-16", "cp1252", "cp1250", "cp1251", "gb18030", "cp932"]
_REST_OF_WORD = re.compile(rb'[\x80-\xff][^\t\n\r ,;"]{0,200}')
_START_OF_WORD = re.compile(rb"[A-Za-z]*\Z")
_MOST_WORDS, _LONGEST_START = 5000, 30


def _telling_words(content: bytes) -> bytes:
    """Each word that is not ASCII, once. Among thousands of ratings, chardet takes "Prüfer" for Russian."""
    words = (
        start[0] + rest[0]
        for rest in islice(_REST_OF_WORD.finditer(content), _MOST_WORDS)
        if (start := _START_OF_WORD.search(content, max(rest.start() - _LONGEST_START, 0), rest.start()))
    )
    # One English word tips a lone "Pièce" or "Ø10", which Czech could also spell, towards Windows-1252.
    return content if b"\0" in content[:_MOST_WORDS] else b" ".join([*dict.fromkeys(words), b"Part"])


def open_text(content: bytes, encoding: str = "", newline: str | None = "") -> io.TextIOWrapper:
    """A text stream whose `encoding` is the one given, or else the one detected."""
    import chardet

    found = encoding or chardet.detect(_telling_words(content), include_encodings=_UNASKED)["encoding"]
    if not found:
        raise InputError(
            msg("The file is neither text nor a workbook. Save it as xlsx or CSV, or set its encoding."), "encoding"
        )
    return io.TextIOWrapper(io.BytesIO(content), found, newline=newline)
