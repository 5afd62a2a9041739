"""Getting the pages and attachments out of a PDF that may be anything."""

from __future__ import annotations

import io
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from pypdf import PdfReader

from msa5.archive.attachments import MANIFEST, RESULTS, SETTINGS
from msa5.archive.pages.drawing import TooComplex
from msa5.archive.pages.fonts import Font
from msa5.archive.pages.page import Page, inspect
from msa5.files import check_size
from msa5.text.errors import InputError
from msa5.text.messages import msg

_MOST_PAGES = 5000
_MOST_UNPACKED = 400 * 2**20


@dataclass(frozen=True)
class PdfFile:
    """A file without attachments has nothing to compare its pages with, so they are not read.

    `is_dynamic` means that a viewer may show a form or run a script in place of the pages.
    """

    attachments: dict[str, bytes]
    is_dynamic: bool
    reader: PdfReader

    @cached_property
    def pages(self) -> list[Page]:
        fonts: dict[int, Font] = {}
        with _reading():
            pages = self.reader.pages if self.attachments else ()
            return [inspect(page, position, fonts) for position, page in enumerate(pages, 1)]


def read_pdf(content: bytes) -> PdfFile:
    """A file that is only locked against editing opens without a password."""
    check_size(len(content))
    if b"%PDF" not in content[:1024]:
        raise InputError(msg("This is not a PDF file."))
    logging.getLogger("pypdf").addHandler(logging.NullHandler())
    with _reading():
        return _read(PdfReader(io.BytesIO(content)))


@contextmanager
def _reading() -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except TooComplex:
        raise InputError(msg("The PDF is larger than any report of msa5.")) from None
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
            raise TooComplex
    has_data = any(name.endswith((SETTINGS, RESULTS)) for name in attachments) or b'"msa5"' in attachments.get(
        MANIFEST, b""
    )
    if not has_data and not (reader.metadata and reader.metadata.creator == "msa5"):
        raise InputError(msg("This PDF is not a study report or PPAP package of msa5: it holds none of its data."))
    if len(reader.pages) > _MOST_PAGES:
        raise TooComplex
    return PdfFile(attachments, _is_dynamic(reader.root_object), reader)


def _is_dynamic(catalogue: Any) -> bool:
    signs = {"/AcroForm": "/XFA", "/Names": "/JavaScript", "/OpenAction": "/JS"}
    return any(key in catalogue and sign in catalogue[key] for key, sign in signs.items())
