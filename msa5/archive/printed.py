"""Comparing the text on a PDF's pages with the HTML that its data gives now.

White space and case are ignored, so the comparison does not depend on fonts, house styles or where lines break.
"""

from __future__ import annotations

import base64
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field
from html.parser import HTMLParser
from xml.etree import ElementTree

from msa5.document.model import cell_text, verdict_cell
from msa5.kinds.protocol import AnyResult
from msa5.settings import HEADER_FIELDS
from msa5.text.messages import Language, Message, msg
from msa5.verdict import VERDICTS

OWN_BLOCK = "<wbr>"
"""Stands for a block from the author's own templates, which may hold any text."""
# Scripts that are shaped or run right to left come out of a PDF in another form or order.
_COMPARED = re.compile(r"[^!-\u052f\u1e00-\u27ff\u3000-\u9fff\uac00-\ud7af]|[\s\u0300-\u036f\u200b-\u200f]")
_FIGURES = re.compile(r"[^0-9*✓▲✗-]")
_SVG = "data:image/svg+xml;base64,"
_CONTEXT = 30


def _plain(text: str) -> str:
    return _COMPARED.sub("", unicodedata.normalize("NFKC", text).casefold())


@dataclass
class _Part:
    """A run of pages with its own running lines. `runs` are its texts, with an own block between each two."""

    running: dict[str, str]
    runs: list[str] = field(default_factory=lambda: [""])
    heads: set[str] = field(default_factory=set)
    figure_rows: list[str] = field(default_factory=list)


class _Expected(HTMLParser):
    def __init__(self, html: str, study_pages: Sequence[int]) -> None:
        super().__init__()
        self.parts: list[_Part] = []
        self._study_pages = study_pages
        self._head: str | None = None
        self._row: str | None = None
        self._holds_figures = False
        self.feed(html)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        attributes = {name: value or "" for name, value in attrs}
        classes = attributes.get("class", "").split()
        if tag == "section":
            self.parts.append(_Part(attributes))
        elif tag == "wbr" and self.parts:
            self.parts[-1].runs.append("")
        elif tag == "table":
            self._holds_figures = False
        elif tag == "thead":
            self._head, self._holds_figures = "", True
        elif tag == "tr" and self._holds_figures and self._head is None:
            self._row = ""
        elif tag == "a" and "page" in classes:
            number = int(attributes["href"].rpartition("-")[2])
            self.handle_data("".join(str(page + 1) for page in self._study_pages[number - 1 : number]))
        elif tag == "img" and attributes["src"].startswith(_SVG):
            for label in ElementTree.fromstring(base64.b64decode(attributes["src"].removeprefix(_SVG))).iterfind(
                ".//{*}text"
            ):
                self.handle_data(label.text or "")

    def handle_endtag(self, tag: str) -> None:
        if tag == "thead":
            self.parts[-1].heads.add(self._head or "")
            self._head = None
        elif tag == "tr" and self._row is not None:
            self.parts[-1].figure_rows.append(self._row)
            self._row = None

    def handle_data(self, data: str) -> None:
        if self.parts:
            text = _plain(data)
            self.parts[-1].runs[-1] += text
            self._head = None if self._head is None else self._head + text
            self._row = None if self._row is None else f"{self._row} {data}"


def compare_text(html: str, pages: Sequence[str], study_pages: Sequence[int]) -> list[Message]:
    """Every character, in order. Only running lines and table heads may be repeated."""
    parts = _Expected(html, study_pages).parts
    starts = sorted({0, *study_pages})
    if len(starts) != len(parts):
        return [msg("The bookmarks do not match the studies attached.")]
    differences = []
    for part, start, end in zip(parts, starts, [*starts[1:], len(pages)], strict=True):
        bodies = []
        for number in range(start, end):
            lines = (part.running[f"data-{key}"] for key in ("title", "running", "footer", "page"))
            running = _plain(f"{''.join(lines)}{number + 1}{part.running['data-of']}{len(pages)}")
            text = _plain(pages[number])
            if not text.endswith(running):
                return [
                    msg(
                        "Page {page}: the header or footer is not as recomputed, or a page was added or removed.",
                        page=number + 1,
                    )
                ]
            bodies.append(text.removesuffix(running))
        differences += _follow(part, bodies, pages[start:end], start)
    return differences


def _follow(part: _Part, bodies: list[str], raw: Sequence[str], first_page: int) -> list[Message]:
    # A page that starts with a table's head repeats it, unless the table itself starts there.
    whole, heads = "".join(part.runs), sorted(part.heads, key=len, reverse=True)
    printed, ends = "", []
    for body in bodies:
        head = next((head for head in heads if body.startswith(head)), "")
        printed += body if printed[-200:] + body[: len(head) + 20] in whole else body.removeprefix(head)
        ends.append(len(printed))

    position = 0
    for index, run in enumerate(part.runs):
        if index:
            # After an own block, the next run starts where it stands whole or, failing that, where it begins.
            position = next(
                (at for length in (len(run), 40, 10) if (at := printed.find(run[:length], position)) >= 0), position
            )
        if not printed.startswith(run, position):
            same = next(
                (n for n, pair in enumerate(zip(run, printed[position:], strict=False)) if pair[0] != pair[1]),
                len(printed) - position,
            )
            return [
                _difference(
                    printed, position + same, run[max(same - _CONTEXT, 0) : same + _CONTEXT], ends, raw, first_page
                )
            ]
        position += len(run)
    if position < len(printed) and part.runs[-1]:
        return [_difference(printed, position, "", ends, raw, first_page)]
    return []


def _difference(
    printed: str, position: int, expected: str, ends: list[int], raw: Sequence[str], first_page: int
) -> Message:
    page = next((index for index, end in enumerate(ends) if position < end), len(ends) - 1)
    around = printed[max(position - _CONTEXT, 0) : position + _CONTEXT]
    page_lines = [(line, _plain(line)) for text in raw[page : page + 1] for line in text.splitlines()]
    lines = [
        line
        for line, plain in page_lines
        if plain and plain in printed[max(position - len(plain) + 1, 0) : position + len(plain)]
    ]
    return msg(
        "Page {page} differs from the recomputed report at {line:q}. "
        "Without spaces or capitals, it should read {expected:q}.",
        page=first_page + page + 1,
        line=" ".join(max(lines, key=len, default=around).split()),
        expected=expected,
    )


def compare_figures(html: str, pages: Sequence[str], study_pages: Sequence[int]) -> list[Message]:
    """For a report of another release: the figures of every table row, in order, whatever the wording."""
    printed, position = _FIGURES.sub("", "".join(pages)), 0
    for row in (row for part in _Expected(html, study_pages).parts for row in part.figure_rows):
        figures = _FIGURES.sub("", row)
        position = printed.find(figures, position)
        if position < 0:
            return [msg("The pages lack the recomputed row {row:q}.", row=" ".join(row.split()))]
        position += len(figures)
    return []


def compare_verdicts(pages: Sequence[str], study_pages: Sequence[int], results: Sequence[AnyResult]) -> list[Message]:
    """The first verdict on a study's first page must be the recomputed one. A header field may quote another."""
    differences = []
    for page, result in zip(study_pages, results, strict=False):
        language = Language(result.study.settings.language)
        marks = {_plain(cell_text(verdict_cell(verdict), language)): verdict for verdict in VERDICTS}
        any_mark, text = re.compile("|".join(map(re.escape, marks))), _plain("".join(pages[page : page + 1]))
        for value in (_plain(str(getattr(result.study.settings, key))) for key in HEADER_FIELDS):
            text = text.replace(value, "", 1) if any_mark.search(value) else text
        first = any_mark.search(text)
        if not first or marks[first[0]] is not result.verdict:
            differences.append(
                msg(
                    "Page {page} does not show the recomputed verdict, {verdict}.",
                    page=page + 1,
                    verdict=VERDICTS[result.verdict],
                )
            )
    return (
        differences if len(study_pages) == len(results) else [msg("The bookmarks do not match the studies attached.")]
    )
