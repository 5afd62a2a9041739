"""One page, sorted into what msa5 printed and what was laid over it."""

from __future__ import annotations

import enum
import re
import statistics
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from pypdf import PageObject

from msa5.archive.figures import SYMBOLS
from msa5.archive.pages.drawing import page_marks
from msa5.archive.pages.fonts import Font
from msa5.archive.pages.geometry import Box
from msa5.archive.pages.marks import EnclosedPage, Mark, Picture, Run, Shape
from msa5.archive.pages.visibility import Hidden, hidden_runs, is_emoji

_PAGE_NUMBER = re.compile(r"\D+\s(\d{1,5})\s\D+\s(\d{1,5})")  # "Page 3 of 6", in any language
_SAME_LINE = 2  # Points by which two baselines may differ
_LARGE = 1.2  # A verdict is set at twice the usual size. This leaves a house style room, and is above any table.
_FOOT = 0.15  # The share of the page's height in which a page number can stand


class Overlay(enum.Enum):
    COMMENT = enum.auto()
    FIELD = enum.auto()
    SIGNATURE = enum.auto()
    """A signature that shows, or an empty field for one that paints nothing."""


@dataclass(frozen=True)
class Page:
    """What a page shows.

    Attributes:
        position: Its place in the file, from 1.
        numbered: The two numbers of its "Page 3 of 6", if it has them.
        body: msa5's text, in reading order.
        running: The header and the footer, without the page number.
        added: All that another program painted.
        hidden: The runs that cannot be read.
        pictures: The pictures of pixels among what is not `added`.
        enclosed: The pages from other files that it shows.
        overlays: Comments, stamps and fields, each with its place.
    """

    position: int
    numbered: tuple[int, int] | None
    body: Sequence[Run]
    running: Sequence[Run]
    added: Sequence[Mark]
    hidden: Sequence[Hidden]
    pictures: Sequence[Picture]
    enclosed: Sequence[EnclosedPage]
    overlays: Sequence[tuple[Overlay, Box]]

    @cached_property
    def banner(self) -> range:
        """Which runs of the body are the verdict: the largest line that starts with its sign, if that is large."""
        signed = [index for index, run in enumerate(self.body) if run.text[:2].strip() in SYMBOLS.values()]
        if not signed:
            return range(0)
        start = end = max(signed, key=lambda index: self.body[index].size)
        first = self.body[start]
        if first.size < _LARGE * statistics.median(run.size for run in self.body):
            return range(0)
        # In another typeface, the sign and the word may be two runs.
        while end < len(self.body) and (self.body[end].baseline, self.body[end].size) == (first.baseline, first.size):
            end += 1
        return range(start, end)

    @property
    def verdict(self) -> str:
        return " ".join(self.body[index].text.strip() for index in self.banner)


def inspect(page: PageObject, position: int, fonts: dict[int, Font]) -> Page:
    """msa5 tags all that it paints and ends with the page number, so anything untagged or later is not its own."""
    marks = [mark for mark in page_marks(page, fonts) if isinstance(mark, Run) or mark.box.area]
    paper = Box.of(page.mediabox)
    last, numbered = _page_number(marks, paper.bottom + _FOOT * paper.height)
    # Some programs drop the tags of a whole file when they save it.
    has_tags = numbered is not None and marks[last].tagged
    own: list[Run] = []
    added: list[Mark] = []
    for index, mark in enumerate(marks):
        if index > last or (has_tags and not mark.tagged):
            added += [] if isinstance(mark, EnclosedPage) or _is_paper(mark, index) else [mark]
        elif isinstance(mark, Run) and index < last:
            own.append(mark)
    start = _start_of_running_lines(own, marks[last].box.bottom) if numbered else len(own)
    pictures = [mark for mark in marks if isinstance(mark, Picture) and mark not in added]
    return Page(
        position,
        numbered,
        own[:start],
        own[start:],
        added,
        list(hidden_runs(marks)),
        [picture for picture in pictures if not any(is_emoji(picture, run) for run in own)],
        [mark for mark in marks if isinstance(mark, EnclosedPage)],
        list(_overlays(page)),
    )


def _page_number(marks: Sequence[Mark], foot: float) -> tuple[int, tuple[int, int] | None]:
    """The index of the page number, and its numbers. If several look like one, the first at the very foot counts."""
    found = [
        (round(mark.baseline), index, match)
        for index, mark in enumerate(marks)
        if isinstance(mark, Run) and mark.baseline < foot and (match := _PAGE_NUMBER.fullmatch(mark.text.strip()))
    ]
    if not found:
        return len(marks), None
    _, index, match = min(found, key=lambda each: (not marks[each[1]].tagged, each[0], -each[1]))
    return index, (int(match[1]), int(match[2]))


def _start_of_running_lines(runs: Sequence[Run], foot: float) -> int:
    """The running lines are painted after the body: first the line at the head, then the one at the foot."""
    start = len(runs)
    while start and abs(runs[start - 1].baseline - foot) < _SAME_LINE:
        start -= 1
    head = runs[start - 1].baseline if start else 0
    while start and abs(runs[start - 1].baseline - head) < _SAME_LINE:
        start -= 1
    return start


def _is_paper(mark: Mark, index: int) -> bool:
    """Some programs lay a white sheet under each page."""
    return index == 0 and isinstance(mark, Shape) and mark.colours == ((1, 1, 1),)


def _overlays(page: PageObject) -> Iterator[tuple[Overlay, Box]]:
    for annotation in (each.get_object() for each in page.annotations or ()):
        kind, box = annotation.get("/Subtype"), Box.of(annotation.get("/Rect", (0, 0, 0, 0)))
        if kind == "/Link" and not _paints(annotation):
            continue
        if kind != "/Widget":
            yield Overlay.COMMENT, box
        elif _inherited(annotation, "/FT") != "/Sig":
            yield Overlay.FIELD, box
        elif box.area:
            value = _inherited(annotation, "/V")
            is_signed = value is not None and "/ByteRange" in value.get_object()
            yield Overlay.SIGNATURE if is_signed or not _paints(annotation) else Overlay.FIELD, box


def _inherited(field: Any, key: str) -> Any:
    return field.get(key, field["/Parent"].get(key) if "/Parent" in field else None)


def _paints(annotation: Any) -> bool:
    """Whether it has an appearance with any command in it, a background, or more than a hairline around it."""
    looks = [each.get_object() for each in annotation["/AP"].values()] if "/AP" in annotation else []
    drawn = any(not hasattr(look, "get_data") or re.sub(rb"%.*|[qQ\s]", b"", look.get_data()) for look in looks)
    border = annotation["/BS"].get("/W", 1) if "/BS" in annotation else annotation.get("/Border", (0, 0, 1))[2]
    return drawn or float(border) > 1 or ("/MK" in annotation and "/BG" in annotation["/MK"])
