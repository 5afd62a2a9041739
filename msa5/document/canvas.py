"""A drawing surface in points, on matplotlib's SVG renderer.

The charts are simple, and going without Figure and Axes makes each about ten times faster.
"""

from __future__ import annotations

import io
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Literal

import matplotlib
from matplotlib.backends.backend_svg import RendererSVG
from matplotlib.colors import to_rgba
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import Affine2D

from msa5.document.model import SHAPED

INK, MUTED, RULE, ACCENT = "#1c2733", "#5a6673", "#cfd6dd", "#24486b"
Point = tuple[float, float]
_LOCK = threading.Lock()  # rc_context changes global state.


@dataclass(frozen=True)
class Scale:
    """Maps the values from `low` to `high` onto the positions from `start` to `end`."""

    low: float
    high: float
    start: float
    end: float

    def __call__(self, value: float) -> float:
        share = (min(max(value, self.low), self.high) - self.low) / (self.high - self.low)
        return self.start + share * (self.end - self.start)

    def ticks(self, most: int) -> list[float]:
        slack = (self.high - self.low) * 1e-9
        values = MaxNLocator(most, steps=[1, 2, 5, 10]).tick_values(self.low, self.high)
        return [round(float(tick), 12) + 0.0 for tick in values if self.low - slack <= tick <= self.high + slack]


class Canvas:
    """The origin is at the top left."""

    def __init__(self, width: float, height: float) -> None:
        self._out = io.StringIO()
        no_metadata = dict.fromkeys(("Creator", "Date", "Format", "Type"))
        self._renderer = RendererSVG(width, height, self._out, metadata=no_metadata)
        self._flip = Affine2D().scale(1, -1).translate(0, height)

    def lines(
        self, lines: Sequence[Sequence[Point]], colour: str = INK, width: float = 0.6, dashed: bool = False
    ) -> None:
        self._draw([Path(line) for line in lines], None, colour, width, dashed)

    def boxes(self, boxes: Sequence[tuple[Point, Point]], fill: str | None, edge: str | None = None) -> None:
        corners = [[(a, b), (c, b), (c, d), (a, d), (a, b)] for (a, b), (c, d) in boxes]
        self._draw([Path(each, closed=True) for each in corners], fill, edge, 0.4)

    def dots(self, points: Sequence[Point], radius: float = 2.2) -> None:
        """Each is a stroke of no length with round ends, which is far less to parse than a circle."""
        self._draw([Path([(x, y), (x + 0.01, y)]) for x, y in points], None, ACCENT, 2 * radius, round_ends=True)

    def text(
        self,
        x: float,
        y: float,
        text: str,
        align: Literal["left", "center", "right"] = "left",
        colour: str = INK,
        size: float = 7,
        angle: float = 0,
    ) -> None:
        """`y` is the baseline. The text is never read as mathematics."""
        text = " ".join(SHAPED.sub("", text).split())
        font = FontProperties(family=["msa5", "DejaVu Sans", "Verdana"], size=size)
        anchor = Text(x, y, text, ha=align, rotation_mode="anchor", transform=self._flip, parse_math=False)
        pen = self._renderer.new_gc()
        pen.set_foreground(colour)
        self._renderer.draw_text(pen, x, y, text, font, angle, mtext=anchor)

    def svg(self) -> str:
        self._renderer.finalize()
        drawing = self._out.getvalue()
        return drawing[drawing.index("<svg") :]

    def _draw(
        self,
        paths: list[Path],
        fill: str | None,
        edge: str | None,
        width: float,
        dashed: bool = False,
        round_ends: bool = False,
    ) -> None:
        if paths:
            pen = self._renderer.new_gc()
            pen.set_foreground(edge or INK)
            pen.set_linewidth(width if edge else 0)
            pen.set_capstyle("round" if round_ends else "butt")
            pen.set_dashes(0, [2.5, 2] if dashed else None)
            self._renderer.draw_path(pen, Path.make_compound_path(*paths), self._flip, to_rgba(fill) if fill else None)


@contextmanager
def canvas(width: float, height: float) -> Iterator[Canvas]:
    # Labels stay text, so that they can be searched and verified.
    with (
        _LOCK,
        matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "msa5", "svg.id": None, "path.simplify": False}),
    ):
        yield Canvas(width, height)
