"""The things that a page paints: runs of text, shapes, pictures and enclosed pages."""

from __future__ import annotations

import hashlib
from dataclasses import dataclass
from typing import Any

from pypdf.generic import ArrayObject, DictionaryObject, StreamObject

from msa5.archive.pages.geometry import Box, Outline, Point

Colour = tuple[float, ...]
"""Red, green and blue, from 0 to 1."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Mark:
    """Something painted on a page.

    Attributes:
        box: Its extent. For text that is from the baseline to the height of a digit.
        outlines: The paths that confine it: its own, and those that clip it.
        colours: One for a plain colour, several for a gradient, and none where the colour cannot be told.
        opacity: From 0 to 1.
        veiled: A mask, a blend mode or a layer that can be switched off decides whether it shows.
        tagged: It lies in marked content, as all does that msa5 paints.
        in_figure: It belongs to a chart or a picture.
    """

    box: Box
    outlines: tuple[Outline, ...]
    colours: tuple[Colour, ...]
    opacity: float
    veiled: bool
    tagged: bool
    in_figure: bool

    def paints(self, point: Point) -> bool:
        return self.box.holds(point) and all(outline.holds(point) for outline in self.outlines)


@dataclass(frozen=True, eq=False, kw_only=True)
class Run(Mark):
    """Text that is set in one go. `size` is the smaller of its em's width and height, in points."""

    text: str
    size: float
    baseline: float
    clip: Box


@dataclass(frozen=True, eq=False, kw_only=True)
class Shape(Mark):
    """A filled area, or one stretch of a line of the width `stroke`."""

    stroke: float | None = None


@dataclass(frozen=True, eq=False, kw_only=True)
class Picture(Mark):
    """`image` is pypdf's stream, or None for a picture that is written into the page's own commands."""

    image: Any


@dataclass(frozen=True, eq=False, kw_only=True)
class EnclosedPage(Mark):
    """A page from another PDF. It is known by its digest, and is not looked into."""

    digest: str


def digest_of(form: Any) -> str:
    """The SHA-256 over all streams that a form draws from. Saving a file again does not change it."""
    digests, seen, waiting = set(), set(), [form]
    while waiting:
        item = waiting.pop().get_object()
        if id(item) in seen:
            continue
        seen.add(id(item))
        if isinstance(item, StreamObject):
            digests.add(hashlib.sha256(stream_content(item)).digest())
        if isinstance(item, DictionaryObject):
            waiting += [value for key, value in item.items() if key not in ("/Parent", "/P", "/Metadata")]
        elif isinstance(item, ArrayObject):
            waiting += item
    return hashlib.sha256(b"".join(sorted(digests))).hexdigest()


def stream_content(stream: StreamObject) -> bytes:
    """pypdf needs another program for scans in JBIG2, so those are known by their size alone."""
    if "/JBIG2Decode" in str(stream.get("/Filter")):
        return f"{stream.get('/Width')} x {stream.get('/Height')}".encode()
    return stream.get_data()
