"""From HTML to PDF/A-3a and PDF/UA-1 with WeasyPrint. Nothing is fetched from the network or the disk."""

from __future__ import annotations

import contextlib
import datetime as dt
import gc
import hashlib
import logging
import os
import re
import threading
import unicodedata
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from msa5.document.font_folder import as_temporary_folder
from msa5.document.html import TEMPLATES, transcribed_html
from msa5.document.model import Document
from msa5.document.pango import load_weasyprint
from msa5.document.transcript import OWN_START, Part, paginate
from msa5.document.widths import font_file
from msa5.text.errors import OutputError
from msa5.text.messages import msg

_LOCK = threading.Lock()  # WeasyPrint promises no thread safety.
_FIXED_TIME = dt.datetime(2000, 1, 1, tzinfo=dt.UTC)  # The same input must give the same bytes.
_MARK = b"msa5-"  # How the file's identifier starts
_FONTS = "".join(
    f"@font-face {{ font-family: msa5; font-weight: {weight}; src: url(font:{weight}) }}"
    for weight in ("normal", "bold")
)
_NO_SMOOTHING = "html { image-rendering: crisp-edges }"  # PDF/A forbids asking the viewer to smooth a picture.
_TIGHTER = ("", *(f".summary {{ font-size: {size}% }}" for size in (90, 80)))
Attach = Callable[[Sequence[Part]], Mapping[str, bytes]]
"""Given a document's text and pages, the files to attach."""


class _Log(logging.Handler):
    """WeasyPrint only logs a lost picture or a missing glyph, and carries on."""

    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self.missing: set[str] = set()
        self.losses: list[str] = []

    def emit(self, record: logging.LogRecord) -> None:
        if str(record.msg).startswith(".notdef") and isinstance(record.args, tuple):
            self.missing.add(str(record.args[0]))
        elif record.levelno >= logging.ERROR:
            self.losses.append(record.getMessage()[:200])


@cache
def engine() -> tuple[Any, Any, Any, list[Any]]:
    """WeasyPrint, a fetcher that serves only data URLs and our fonts, the fonts, and the parsed style sheets."""
    weasyprint = load_weasyprint()
    from weasyprint.text.fonts import FontConfiguration
    from weasyprint.urls import URLFetcherResponse

    class Fetcher(weasyprint.URLFetcher):  # type: ignore[misc,name-defined]
        def fetch(self, url: str, headers: object = None) -> Any:
            if url in ("font:normal", "font:bold"):
                return URLFetcherResponse(url, font_file(url == "font:bold").read_bytes())
            return super().fetch(url, headers)

    fetcher, fonts = Fetcher(allowed_protocols={"data"}, fail_on_errors=True), FontConfiguration()
    style = (
        _FONTS
        + _NO_SMOOTHING
        + "".join((TEMPLATES / name).read_text(encoding="utf-8") for name in ("report.css", "print.css"))
    )
    with as_temporary_folder():
        sheets = [weasyprint.CSS(string=each, font_config=fonts, url_fetcher=fetcher) for each in (style, *_TIGHTER)]
    return weasyprint, fetcher, fonts, sheets


def pdf_bytes(document: Document, attach: Attach = lambda _: {}) -> bytes:
    """A character that no font has is spelled out as [U+1234]: left in, it would void the PDF/A."""
    with _LOCK, _collector_paused():
        spelled = ""
        while True:
            html, parts = transcribed_html(document, spelled)
            unfit = {each for each in set(html) if unicodedata.category(each) in ("Co", "Cn", "Cs")}
            pdf, missing = (b"", unfit) if unfit else _write(document, html, parts, attach)
            if not missing:
                return pdf
            if missing <= set(spelled):
                raise OutputError(
                    msg("No font has the characters {characters}.", characters=ascii("".join(sorted(missing))))
                )
            spelled = "".join(sorted({*spelled, *missing}))


def is_foreign(pdf: bytes) -> bool:
    """A whole PDF that another program made, or saved again with comments."""
    saves = pdf.count(b"startxref") if pdf.startswith(b"%PDF") else 0
    return saves > 1 or (saves == 1 and b"/ID [(" + _MARK not in pdf)


def _write(document: Document, html: str, parts: Sequence[Part], attach: Attach) -> tuple[bytes, set[str]]:
    weasyprint, fetcher, fonts, (style, *sizes) = engine()
    documents = [document, *(each for _, each in document.enclosed)]
    # Pages from elsewhere may lack fonts and tags, so a file that shows any claims no standard.
    has_foreign_pages = any(each.foreign for each in documents)
    options = {"pdf_tags": True} if has_foreign_pages else {"pdf_variant": "pdf/a-3a"}
    with _watched() as log:
        try:
            for size in sizes:
                laid = weasyprint.HTML(string=html, url_fetcher=fetcher).render(
                    fonts, stylesheets=[style, size], **options
                )
                if _summaries_fit(laid):
                    break
            _place(documents, parts, laid)
            if not has_foreign_pages and _is_accessible(html):
                _claim_pdf_ua(laid.metadata)
            attachments = attach(parts)
            digest = hashlib.sha256(b"".join([html.encode(), *attachments.values()])).hexdigest()
            identifier = _MARK + digest[:27].encode()
            pdf: bytes = laid.write_pdf(
                attachments=[_attachment(name, content) for name, content in attachments.items()],
                pdf_identifier=identifier,
                **options,
            )
        except weasyprint.urls.FatalURLFetchingError as refused:
            log.losses.append(str(refused)[:200])
    if log.losses:
        raise OutputError(
            msg("A picture or other part of the document was lost, so none was written: {cause}", cause=log.losses[0])
        )
    if has_foreign_pages:
        from msa5.document.foreign import with_foreign_pages

        pdf = with_foreign_pages(pdf, {page: form for part in parts for page, form in part.foreign.items()})
        # pypdf spells the identifier otherwise, which is how `is_foreign` knows that a file was saved again.
        pdf = pdf.replace(b"/ID [ <%s>" % identifier.hex().encode(), b"/ID [(%s)" % identifier)
    return pdf, log.missing


def _place(documents: Sequence[Document], parts: Sequence[Part], laid: Any) -> None:
    """Tell the parts on which pages they came to lie."""
    # An element that runs over several pages has its anchor on each, and the first counts.
    numbered = reversed(list(enumerate(laid.pages, 1)))
    anchors = {name: number for number, page in numbered for name in page.anchors}
    paginate(parts, anchors, len(laid.pages))
    for document, part in zip(documents, parts, strict=True):
        if document.foreign:
            from msa5.document.foreign import foreign_pages  # pypdf takes a while to load.

            forms = enumerate(foreign_pages(document.foreign), 1)
            part.foreign = {anchors[f"{part.anchor}-foreign-{number}"]: form for number, form in forms}


def _is_accessible(html: str) -> bool:
    """A screen reader finds no cells in rows that are set as lines, and an author's own block may hold anything."""
    return OWN_START not in html.partition("<body>")[2] and not re.search(r'<table class="[^"]*\blines\b', html)


def _claim_pdf_ua(metadata: Any) -> None:
    """WeasyPrint names one standard in a file, and readers ignore a second block of metadata. So ours joins its own."""
    own, end = metadata.generate_rdf_metadata, b"</rdf:RDF>"
    claim = Path(__file__).with_name("pdf_ua.xml").read_bytes()
    metadata.generate_rdf_metadata = lambda *standard: own(*standard).replace(end, claim + end)


def _attachment(name: str, content: bytes) -> Any:
    weasyprint, fetcher, *_ = engine()
    return weasyprint.Attachment(
        string=content,
        name=name,
        relationship="Source" if name.endswith("ratings.csv") else "Data",
        created=_FIXED_TIME,
        modified=_FIXED_TIME,
        url_fetcher=fetcher,
    )


def _summaries_fit(document: Any) -> bool:
    """Page one must stand alone, so its sign-off belongs on the page where it starts."""
    return all(
        name.replace("start-", "end-") in page.anchors
        for page in document.pages
        for name in page.anchors
        if name.startswith("start-")
    )


@contextlib.contextmanager
def _collector_paused() -> Iterator[None]:
    """A layout's boxes all live until the PDF is written, so searching them for garbage before then is wasted."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@contextlib.contextmanager
def _watched() -> Iterator[_Log]:
    log, logger = _Log(), logging.getLogger("weasyprint")
    before = logger.level, logger.propagate, logger.disabled
    logger.setLevel(logging.WARNING)
    logger.propagate = logger.disabled = False
    logger.addHandler(log)
    # Without HarfBuzz-Subset, fontTools stamps each font with this time or else the present.
    stamped = "SOURCE_DATE_EPOCH" not in os.environ
    os.environ.setdefault("SOURCE_DATE_EPOCH", str(int(_FIXED_TIME.timestamp())))
    try:
        yield log
    finally:
        logger.removeHandler(log)
        logger.setLevel(before[0])
        logger.propagate, logger.disabled = before[1:]
        if stamped:
            del os.environ["SOURCE_DATE_EPOCH"]
