"""The text of a document as its pages will show it, line by line, with each figure told apart from the words.

It is read from the finished HTML, so whatever a template prints is in it.
"""

from __future__ import annotations

import base64
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from html.parser import HTMLParser
from typing import Any, NamedTuple, Self
from xml.etree import ElementTree

from markupsafe import escape

from msa5.text.messages import Language, Number

OWN_START, OWN_END = "<!--own block-->", "<!--end of own block-->"
"""These enclose a block from the author's own templates."""
# A figure travels through the templates between two code points that Unicode reserves for a program's own use.
_MARKED = re.compile("\ufffe([0-9]{1,9}):([^\ufffe\uffff]*)\uffff")
_SVG = "data:image/svg+xml;base64,"
_LINE_TAGS = ("tr", "p", "div", "h1", "h2", "h3", "h4", "li", "section")
_TABLE_ROLES = ("fields", "signoff")


class Figure(NamedTuple):
    number: Number | float
    text: str


class PageOf(str):
    """An anchor, which stands for the number of its page until the document is laid out."""


Piece = str | Figure


@dataclass
class Line:
    """A paragraph, a chart's label or a table's row.

    `role` is "head" or "row" in a table with a head, "fields" in the header, "signoff" in the sign-off, and "own"
    for a whole block from the author's own templates.
    """

    role: str = ""
    cells: list[list[Piece]] = field(default_factory=list)

    @property
    def texts(self) -> list[str]:
        return ["".join(piece if isinstance(piece, str) else piece.text for piece in cell) for cell in self.cells]


@dataclass
class Part:
    """A run of pages with its own running lines.

    Attributes:
        anchor: Its id in the HTML.
        running: Its header and footer, without the page number.
        pages: Its pages, from 1, once it is laid out.
        foreign: For each page that shows one from another PDF, the form that holds it.
    """

    anchor: str
    running: list[str]
    lines: list[Line] = field(default_factory=list)
    pages: range = range(0)
    foreign: Mapping[int, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class MarkingLanguage(Language):
    """Says what Language does, but marks each figure and adds it to `figures`."""

    figures: list[Number | float] = field(default_factory=list)

    def say(self, item: object) -> str:
        text = super().say(item)
        if not isinstance(item, Number | float):
            return text
        self.figures.append(item)
        return f"\ufffe{len(self.figures) - 1}:{text}\uffff"


class Said(str):
    """Text without marks, so that it can be measured. A template prints it with them."""

    marked: str

    def __new__(cls, marked: str) -> Self:
        said = super().__new__(cls, unmarked(marked))
        said.marked = marked
        return said

    def __html__(self) -> str:
        return escape(self.marked)


def said(marked: str) -> str:
    return Said(marked) if "\ufffe" in marked else marked


def joined(texts: Iterable[str]) -> str:
    """The texts with a space between them, and their marks kept."""
    return said(" ".join(text.marked if isinstance(text, Said) else text for text in texts))


def unmarked(text: str) -> str:
    return _MARKED.sub(r"\2", text)


def transcribe(marked_html: str, figures: Sequence[Number | float]) -> list[Part]:
    reader = _Reader(figures)
    reader.feed(marked_html)
    for part in reader.parts:
        part.lines = [line for line in part.lines if line.role == "own" or any(line.cells)]
    return reader.parts


class _Reader(HTMLParser):
    def __init__(self, figures: Sequence[Number | float]) -> None:
        super().__init__()
        self.parts: list[Part] = []
        self._figures = figures
        self._role = ""
        self._in_own_block = self._in_row = False

    def handle_comment(self, data: str) -> None:
        if self.parts and f"<!--{data}-->" in (OWN_START, OWN_END):
            self._in_own_block = f"<!--{data}-->" == OWN_START
            self._new_line("own" if self._in_own_block else "")

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        attributes = {name: unmarked(value or "") for name, value in attrs}
        classes = attributes.get("class", "").split()
        if self._in_own_block:
            return
        if tag == "section":
            running = [attributes[f"data-{name}"] for name in ("title", "running", "footer")]
            self.parts.append(Part(attributes["id"], running))
        if not self.parts:
            return
        if tag == "table":
            self._role = next((role for role in _TABLE_ROLES if role in classes), "")
        elif tag in ("thead", "tbody"):
            self._role = "head" if tag == "thead" else "row" if self._role == "head" else self._role
        elif tag == "tr":
            self._new_line(self._role)
            self._in_row = True
        elif tag in ("td", "th"):
            self.parts[-1].lines[-1].cells.append([])
        elif tag in _LINE_TAGS and not self._in_row:
            self._new_line()
        elif tag == "a" and "page" in classes:
            self._add(PageOf(attributes["href"].removeprefix("#")))
        elif tag == "img" and attributes["src"].startswith(_SVG):
            self._new_line()
            self.parts[-1].lines[-1].cells += [[label] for label in _labels(attributes["src"])]

    def handle_endtag(self, tag: str) -> None:
        if self.parts and not self._in_own_block:
            self._in_row &= tag != "tr"
            if tag in _LINE_TAGS and not self._in_row:
                self._new_line()

    def handle_data(self, data: str) -> None:
        if not self.parts or not data.strip():
            return
        position = 0
        for match in _MARKED.finditer(data):
            if int(match[1]) < len(self._figures):
                self._add(data[position : match.start()], Figure(self._figures[int(match[1])], match[2]))
                position = match.end()
        self._add(unmarked(data[position:]))

    def _new_line(self, role: str = "") -> None:
        self.parts[-1].lines.append(Line(role))

    def _add(self, *pieces: Piece) -> None:
        cells = self.parts[-1].lines[-1].cells
        if not cells:
            cells.append([])
        cells[-1] += filter(None, pieces)


def _labels(url: str) -> list[str]:
    try:
        chart = ElementTree.fromstring(base64.b64decode(url.removeprefix(_SVG)))
    except ElementTree.ParseError:
        return []  # The renderer will report the chart as lost, and no document is written.
    return ["".join(label.itertext()) for label in chart.iterfind(".//{*}text")]


def paginate(parts: Sequence[Part], anchors: Mapping[str, int], count: int) -> None:
    """Give the parts their pages, and the references to pages their numbers."""
    starts = [1, *(anchors[part.anchor] for part in parts[1:]), count + 1]
    for part, start, end in zip(parts, starts, starts[1:], strict=False):
        part.pages = range(start, end)
        for cell in (cell for line in part.lines for cell in line.cells):
            cell[:] = [str(anchors[piece]) if isinstance(piece, PageOf) else piece for piece in cell]
