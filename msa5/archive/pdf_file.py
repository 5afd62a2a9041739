"""Getting text, attachments and bookmarks out of a PDF that may be anything."""

from __future__ import annotations

import io
import logging
from dataclasses import dataclass
from typing import Any

from pypdf import PdfReader

from msa5.archive.attachments import MANIFEST, RATINGS, RESULTS
from msa5.files import check_size
from msa5.text.errors import InputError
from msa5.text.messages import msg

_MOST_PAGES = 5000
_MOST_UNPACKED = 400 * 2**20


@dataclass(frozen=True)
class PdfFile:
    """Page numbers count from 0, except in `annotated_pages`, which are for the reader."""

    pages: list[str]
    attachments: dict[str, bytes]
    bookmarked_pages: list[int]
    annotated_pages: list[int]


def read_pdf(content: bytes) -> PdfFile:
    check_size(len(content))
    if b"%PDF" not in content[:1024]:
        raise InputError(msg("This is not a PDF file."))
    logging.getLogger("pypdf").addHandler(logging.NullHandler())
    try:
        return _read(PdfReader(io.BytesIO(content)))
    except InputError:
        raise
    except Exception:  # pypdf lets many kinds of error out of a damaged file.
        raise InputError(msg("The PDF is damaged or has a password, and cannot be read.")) from None


def _read(reader: PdfReader) -> PdfFile:
    attachments: dict[str, bytes] = {}
    for each in reader.attachment_list:
        name = each.name
        while name in attachments:  # Two files of one name must not hide each other.
            name += "'"
        attachments[name] = each.content
        if sum(map(len, attachments.values())) > _MOST_UNPACKED:
            raise InputError(msg("The PDF is larger than any report of msa5."))
    ours = any(name.endswith((RATINGS, RESULTS)) for name in attachments) or (
        reader.metadata and reader.metadata.creator == "msa5"
    )
    if not ours and b'"msa5"' not in attachments.get(MANIFEST, b""):
        raise InputError(msg("This PDF is not a study report or PPAP package of msa5: it holds none of its data."))
    if len(reader.pages) > _MOST_PAGES:
        raise InputError(msg("The PDF is larger than any report of msa5."))
    bookmarks = [reader.get_destination_page_number(item) or 0 for item in reader.outline if not isinstance(item, list)]
    annotated = [
        number
        for number, page in enumerate(reader.pages, 1)
        if any(_covers(each.get_object()) for each in page.annotations or ())
    ]
    return PdfFile([page.extract_text() for page in reader.pages], attachments, bookmarks, annotated)


def _covers(annotation: Any) -> bool:
    """Links and signature fields are part of a report; anything else was laid over it."""
    is_signature = annotation.get("/FT") == "/Sig" or annotation.get("/Parent", {}).get("/FT") == "/Sig"
    return not is_signature and (annotation.get("/Subtype") != "/Link" or "/AP" in annotation)
