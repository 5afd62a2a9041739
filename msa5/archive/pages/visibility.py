"""Whether each run of text can be read. What cannot be shown to be readable counts as hidden."""

from __future__ import annotations

import enum
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from msa5.archive.pages.geometry import Box, Point
from msa5.archive.pages.marks import Colour, Mark, Picture, Run, Shape

_SMALLEST_TYPE = 3  # Points. msa5's smallest is 5.4, and below 3 print is a grey line.
# The least difference between text and ground in any of red, green and blue. msa5's faintest is 0.55.
_LEAST_CONTRAST = 0.2
_TOUCH = 0.5  # Points. A rule or a neighbouring cell may graze text by less than this.
_THIN_LINE = 1.5  # Points. Underlining and grid lines are thinner, and leave text readable.
_CLEAR = 0.15  # Text stays readable under a tint or watermark up to this opacity.
_HALF = 0.5
_WHITE: Colour = (1, 1, 1)


class Cause(enum.Enum):
    FAINT = enum.auto()
    CUT_OFF = enum.auto()
    SHAPE = enum.auto()
    PICTURE = enum.auto()
    TEXT = enum.auto()


@dataclass(frozen=True)
class Hidden:
    """`by` is the mark that lies over the run, if that is the cause."""

    run: Run
    cause: Cause
    by: Mark | None = None


def hidden_runs(marks: Sequence[Mark]) -> Iterator[Hidden]:
    left, bottom, right, top = np.array([mark.box for mark in marks]).reshape(-1, 4).T
    for index, run in enumerate(marks):
        if not isinstance(run, Run):
            continue
        inner = run.box.grown(-min(_TOUCH, run.box.width / 4, run.box.height / 4))
        meeting = np.flatnonzero(
            (left < inner.right) & (right > inner.left) & (bottom < inner.top) & (top > inner.bottom)
        )
        below = [marks[other] for other in meeting.tolist() if other < index]
        above = [marks[other] for other in meeting.tolist() if other > index and _covers(marks[other], run, inner)]
        if above:
            causes = {Run: Cause.TEXT, Shape: Cause.SHAPE}
            yield Hidden(run, causes.get(type(above[-1]), Cause.PICTURE), above[-1])
        elif _is_cut_off(run):
            yield Hidden(run, Cause.CUT_OFF)
        elif run.veiled or run.size < _SMALLEST_TYPE or not _stands_out(run, below):
            yield Hidden(run, Cause.FAINT)


def is_emoji(picture: Mark, run: Run) -> bool:
    """A colour font's glyph is painted as a picture, on top of the run that it belongs to."""
    has_emoji = any(unicodedata.category(each) == "So" and ord(each) > 0xFFFF for each in run.text)
    small = max(picture.box.width, picture.box.height) < 1.5 * run.size
    return has_emoji and small and run.box.holds(picture.box.centre)


def _covers(mark: Mark, run: Run, inner: Box) -> bool:
    # A crowded chart may draw a point over a label; that is msa5's own doing.
    if mark.opacity <= _CLEAR or (mark.in_figure and run.in_figure) or _is_thin(mark):
        return False
    if isinstance(mark, Run):
        return mark.box.within(run.box).area > _HALF * min(run.box.area, mark.box.area) and _is_other_word(mark, run)
    return not is_emoji(mark, run) and any(map(mark.paints, mark.box.within(inner).samples()))


def _is_other_word(mark: Run, run: Run) -> bool:
    """An accent from another font is a run of its own, set over its letter."""
    return not any(all(unicodedata.category(each)[0] in "MC" for each in one.text) for one in (mark, run))


def _is_thin(mark: Mark) -> bool:
    return isinstance(mark, Shape) and mark.stroke is not None and mark.stroke < _THIN_LINE


def _is_cut_off(run: Run) -> bool:
    shown = run.box.within(run.clip)
    if run.in_figure:
        return shown.area < _HALF * run.box.area  # A long label may lose its end at the chart's edge.
    lost = max(run.box.width - shown.width, run.box.height - shown.height)
    return lost > _TOUCH or not all(outline.holds(point) for outline in run.outlines for point in shown.samples())


def _stands_out(run: Run, below: Sequence[Mark]) -> bool:
    """The text is tried at its centre, and on each thing that lies under a good part of its height."""
    grounds = [
        mark
        for mark in below
        if not isinstance(mark, Run) and not _is_thin(mark) and mark.box.within(run.box).height > _HALF * run.box.height
    ]
    points = [run.box.centre]
    if run.in_figure:
        grounds = [mark for mark in grounds if not isinstance(mark, Shape) or mark.stroke is None]
    else:
        points += [mark.box.within(run.box).centre for mark in grounds]
    for point in points:
        colours = _ground_at(point, run.box, grounds)
        contrasts = [run.opacity * np.abs(np.subtract(ink, ground)).max() for ink in run.colours for ground in colours]
        if min(contrasts, default=0) < _LEAST_CONTRAST:
            return False
    return True


def _ground_at(point: Point, text: Box, grounds: Sequence[Mark]) -> Sequence[Colour]:
    """The colours that may lie behind the point, or none if they cannot be told."""
    colours: Sequence[Colour] = [_WHITE]
    for mark in grounds:
        if mark.opacity and mark.paints(point):
            paints = _pixels(mark, text) if isinstance(mark, Picture) else [(*each, 1.0) for each in mark.colours]
            if mark.veiled or not paints:
                colours = []
            elif all(paint[3] * mark.opacity >= 1 for paint in paints):
                colours = [paint[:3] for paint in paints]
            else:
                # The lightest and the darkest ground stand for all between them.
                extremes = [min(colours), max(colours)] if colours else []
                colours = [_mixed(paint[:3], under, paint[3] * mark.opacity) for paint in paints for under in extremes]
    return colours


def _mixed(paint: Colour, ground: Colour, opacity: float) -> Colour:
    return tuple(opacity * over + (1 - opacity) * under for over, under in zip(paint, ground, strict=True))


def _pixels(picture: Picture, text: Box) -> list[Colour]:
    """The picture's colours and opacities behind the text, at about one sample for each letter."""
    if picture.image is None:
        return []
    image = picture.image.decode_as_image().convert("RGBA")
    whole, part = picture.box, picture.box.within(text)
    across, down = image.width / whole.width, image.height / whole.height
    window = (
        (part.left - whole.left) * across,
        (whole.top - part.top) * down,
        min((part.right - whole.left) * across, image.width),
        min((whole.top - part.bottom) * down, image.height),
    )
    letters = min(max(round(part.width / text.height), 1), 200)
    return [tuple(pixel) for pixel in np.asarray(image.resize((letters, 1), box=window))[0] / 255]
