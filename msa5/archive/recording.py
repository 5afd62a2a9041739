"""Writing format 2: a PDF that carries its studies' data, and its own text with each figure as a key.

A new kind of document needs nothing here. It sets `Document.about`, and prints its figures through `Place`. One that
is about two studies compares the first with the second, which is earlier, and may print the figures of that change.
"""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, cast

from msa5.archive import attachments
from msa5.archive.figures import JUDGED, Key, Results, are_equal, figure_text, is_graded_figure, read_results
from msa5.archive.pages.marks import digest_of
from msa5.document.model import Document, Keyed
from msa5.document.pdf import pdf_bytes
from msa5.document.transcript import Figure, Line, Part, Piece
from msa5.kinds.change import change_between
from msa5.kinds.protocol import AnyResult
from msa5.settings import HEADER_FIELDS
from msa5.text.messages import Language, Number
from msa5.verdict import Verdict


class UnverifiableDocument(Exception):
    """A fault in the code that built a document: `verify` would reject the PDF, so none is written."""


def verifiable_pdf(document: Document) -> bytes:
    """The document and those it encloses as one PDF, with the data of every result that any of them is `about`.

    Raises:
        UnverifiableDocument: If a banner or a keyed figure disagrees with the results, or a graded figure is none.
    """
    documents = [document, *(each for _, each in document.enclosed)]
    results = cast("list[AnyResult]", list({id(each): each for one in documents for each in one.about}.values()))
    numbers = {id(result): number for number, result in enumerate(results)}
    _check_banners(documents)
    starts = [""] if len(documents) == len(results) == 1 else list(map(attachments.prefix, range(len(results))))
    files = {
        start + name: content
        for start, result in zip(starts, results, strict=True)
        for name, content in attachments.pack(result).items()
    }
    files |= {attachments.LOGO: document.branding.logo} if document.branding.logo else {}
    tables = [_Table(read_results(files[start + attachments.RESULTS])) for start in starts]

    def attach(parts: Sequence[Part]) -> Mapping[str, bytes]:
        recorded = [
            _Recorder(each, [numbers[id(result)] for result in each.about], tables).part(part)
            for each, part in zip(documents, parts, strict=True)
        ]
        text = json.dumps({"parts": recorded}, ensure_ascii=False, separators=(",", ":"))
        studies = map(attachments.described, results, starts)
        return attachments.with_manifest(studies, files | {attachments.DOCUMENT: text.encode()})

    return pdf_bytes(document, attach)


def _check_banners(documents: Sequence[Document]) -> None:
    cover, *enclosed = documents
    for each in documents:
        grade = each.banner.grade if each.banner else None
        if each.about and grade is not cast(AnyResult, each.about[0]).verdict:
            raise UnverifiableDocument(f"The banner of “{each.title}” must have the grade of `about[0]`.")
        if each.is_study_report and not (each.about or each.foreign):
            raise UnverifiableDocument(f"“{each.title}” is a study's report, so it needs `about` or `foreign`.")
    if cover.banner and cover.banner.grade is Verdict.ACCEPTABLE:
        for each in enclosed:
            if each.banner and each.banner.grade is not Verdict.ACCEPTABLE and not each.answered:
                raise UnverifiableDocument("An acceptable cover may enclose a failure only if that is `answered`.")


def _shortest(pieces: Sequence[object]) -> object:
    """A cell without a figure is stored as its text."""
    return pieces if any(isinstance(each, dict) for each in pieces) else "".join(map(str, pieces))


class _Table:
    """One study's results."""

    def __init__(self, results: Results) -> None:
        self.results = results

    @cached_property
    def keys_by_value(self) -> dict[float, Key]:
        """The first key of each number. What a verdict rule decides is left out, since a rule may change."""
        found: dict[float, Key] = {}
        for key, value in self.results.items():
            if value.lstrip("-")[:1].isdigit() and key[-1] not in (*JUDGED, *HEADER_FIELDS):
                try:
                    found.setdefault(float(value), key)
                except ValueError:
                    continue
        return found


class _Recorder:
    """Turns one part into its entry in document.json. `about` numbers its studies."""

    def __init__(self, document: Document, about: Sequence[int], tables: Sequence[_Table]) -> None:
        self._document, self._about, self._tables = document, about, list(tables)
        if len(about) == 2:
            later, earlier = cast("Sequence[AnyResult]", document.about)
            change = attachments.change_results(change_between(earlier, later))
            self._tables[about[0]] = _Table(tables[about[0]].results | change)
        self._studies = about or range(len(tables))  # A cover may quote any study.
        self._mark = Language(document.settings.language).say(Number(0, 1))[1]

    def part(self, part: Part) -> dict[str, Any]:
        document, settings = self._document, self._document.settings
        return {
            "name": " · ".join(filter(None, (settings.gauge_id or settings.gauge_name, settings.characteristic))),
            "studies": self._about,
            "answered": document.answered,
            "language": settings.language,
            "decimal_mark": self._mark,
            "pages": [part.pages.start, part.pages.stop - 1],
            "running": part.running,
            "own_blocks": sorted(document.branding.templates),
            "foreign_pages": {page: digest_of(form) for page, form in part.foreign.items()},
            "lines": [self._line(line) for line in part.lines],
        }

    def _line(self, line: Line) -> dict[str, Any]:
        if line.role == "own":
            # An own block may hide or rearrange its text. The header fields that it prints must still be there.
            fields = {getattr(self._document.settings, key) for key in ("part_number", "gauge_id", "characteristic")}
            texts = (piece.strip() for cell in line.cells for piece in cell if isinstance(piece, str))
            return {"role": line.role, "cells": [text for text in texts if text and text in fields]}
        cells = [list(self._pieces(cell)) for cell in line.cells]
        for cell in cells:
            if self._about and is_graded_figure(cell):
                raise UnverifiableDocument(f"The graded figure “{cell[0]}” is in no row of the results table.")
        entry = {"cells": list(map(_shortest, cells))}
        return entry | ({"role": line.role} if line.role else {})

    def _pieces(self, cell: Sequence[Piece]) -> Iterator[str | dict[str, Any]]:
        text = ""
        is_graded = is_graded_figure(["".join(each if isinstance(each, str) else each.text for each in cell)])
        for piece in cell:
            if isinstance(piece, Figure) and (keyed := self._keyed(piece, is_graded)):
                yield from [text] if text else []
                yield keyed
                text = ""
            else:
                text += piece if isinstance(piece, str) else piece.text
        yield from [text] if text else []

    def _keyed(self, figure: Figure, is_graded: bool) -> dict[str, Any] | None:
        number = figure.number
        value, digits, percent = (
            (number.value, number.digits, number.percent) if isinstance(number, Number) else (number, None, False)
        )
        if isinstance(number, Keyed) and (self._about or not self._document.foreign):
            found = [(study, number.key) for study in self._studies if self._equals(study, number.key, value)]
            if not found:
                raise UnverifiableDocument(f"{figure.text} is printed as {number.key}, which has no such result.")
        elif self._about and (is_graded or value != round(value, digits or 0)):
            # A value that had to be rounded is no limit or count, so an equal result is no coincidence.
            found = [(study, key) for study in self._about if (key := self._tables[study].keys_by_value.get(value))]
        else:
            found = []
        for study, key in found:
            if figure_text(self._tables[study].results[key], digits, self._mark, percent) == figure.text:
                return {"study": study, "key": key, "digits": digits, "percent": percent}
        return None

    def _equals(self, study: int, key: Key, value: float) -> bool:
        return are_equal(self._tables[study].results.get(key, ""), str(value))
