"""Whether what was appended to a signed PDF, such as a second signature or a bookmark, left its content alone."""

from __future__ import annotations

import io
import math
from typing import Any

from pypdf import PageObject, PdfReader
from pypdf.generic import StreamObject

from msa5.archive.pages.marks import stream_content

_DRAWN_FROM = ("/Contents", "/Resources", "/MediaBox", "/CropBox", "/Rotate", "/UserUnit", "/Group")
_TOLERANCE = 1e-4  # A program that writes a page's entry again may round its size.


def have_same_content(signed: bytes, whole: bytes) -> bool:
    """Both have the same attachments, and pages that are drawn from the same commands, fonts and pictures."""
    if signed == whole:
        return True
    one, other = PdfReader(io.BytesIO(signed)), PdfReader(io.BytesIO(whole))
    return _are_alike(*([_attachments(each), [_drawn(page) for page in each.pages]] for each in (one, other)))


def _attachments(reader: PdfReader) -> list[tuple[str, bytes]]:
    return [(each.name, each.content) for each in reader.attachment_list]


def _drawn(page: PageObject) -> list[Any]:
    kinds = (each.get_object().get("/Subtype") for each in page.annotations or ())
    return [*map(page.get, _DRAWN_FROM), [kind for kind in kinds if kind != "/Widget"]]


def _are_alike(first: Any, second: Any) -> bool:
    """PDF objects may refer to each other in a circle, so each pair is compared once."""
    seen, waiting = set(), [(first, second)]
    while waiting:
        one, other = (each.get_object() if hasattr(each, "get_object") else each for each in waiting.pop())
        if (id(one), id(other)) in seen:
            continue
        seen.add((id(one), id(other)))
        if isinstance(one, StreamObject) != isinstance(other, StreamObject):
            return False
        if isinstance(one, StreamObject) and stream_content(one) != stream_content(other):
            return False
        if isinstance(one, dict) and isinstance(other, dict) and one.keys() == other.keys():
            waiting += [(one[key], other[key]) for key in one]
        elif isinstance(one, list) and isinstance(other, list) and len(one) == len(other):
            waiting += zip(one, other, strict=True)
        elif isinstance(one, float) and isinstance(other, int | float):
            if not math.isclose(one, other, abs_tol=_TOLERANCE):
                return False
        elif one != other:
            return False
    return True
