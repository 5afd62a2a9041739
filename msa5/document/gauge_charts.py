"""Charts of how a gauge decides, against the reference values of the parts."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import NormalDist

from msa5.document.canvas import ACCENT, MUTED, RULE, Canvas, Point, Scale, canvas
from msa5.document.charts import WIDTH, axis
from msa5.document.widths import text_width
from msa5.text.messages import Language, Number, Text

_LEFT, _TOP, _BELOW = 36, 13, 22
"""In points: the room for the labels around a panel."""
_CURVE_POINTS = 240
_PROBABILITY_TICKS = (1, 5, 20, 50, 80, 95, 99)
_QUANTILE_RANGE = 2.6
"""A probability plot runs from 0.5 to 99.5 %, unless a part lies further out."""


@dataclass(frozen=True)
class Panel:
    """Parts as (reference value, share accepted), with labelled limits, shaded zones and a fitted curve."""

    points: Sequence[Point]
    limits: Sequence[tuple[float, Text]]
    zones: Sequence[tuple[float, float]] = ()
    curve: Callable[[float], float] | None = None
    """The share accepted at a value."""


def acceptance_chart(panels: Sequence[Panel], label: Text, height: float, language: Language) -> str:
    """The share of trials that accept each part: the gauge performance curve."""
    y = Scale(-0.06, 1.06, height - _BELOW, _TOP)
    ticks = {percent: y(percent / 100) for percent in (0, 50, 100)}
    with canvas(WIDTH, height) as draw:
        for panel, x in _side_by_side(panels):
            _frame(draw, panel, x, y, ticks, label, language)
            if panel.curve:
                draw.lines([[(x(value), y(panel.curve(value))) for value in _steps(x)]], ACCENT, 0.9)
            # Half a point is finer than the eye, and keeps a million parts to a few thousand dots.
            draw.dots(
                sorted({(round(x(value) * 2) / 2, round(y(share) * 2) / 2) for value, share in panel.points}), 1.8
            )
        return draw.svg()


def probability_plot(panels: Sequence[Panel], label: Text, height: float, language: Language) -> str:
    """The same on a normal scale, on which the curve is a straight line. No share may be 0 or 1."""
    normal = NormalDist()
    reach = max(_QUANTILE_RANGE, *(abs(normal.inv_cdf(share)) for panel in panels for _, share in panel.points))
    y = Scale(-reach, reach, height - _BELOW, _TOP)
    ticks = {percent: y(normal.inv_cdf(percent / 100)) for percent in _PROBABILITY_TICKS}
    with canvas(WIDTH, height) as draw:
        for panel, x in _side_by_side(panels):
            _frame(draw, panel, x, y, ticks, label, language)
            shares = [(value, panel.curve(value)) for value in _steps(x)] if panel.curve else []
            shown = [each for each in shares if normal.cdf(-reach) <= each[1] <= normal.cdf(reach)]
            if shown:
                draw.lines(
                    [[(x(value), y(normal.inv_cdf(share))) for value, share in (shown[0], shown[-1])]], ACCENT, 0.9
                )
            draw.dots([(x(value), y(normal.inv_cdf(share))) for value, share in panel.points], 1.8)
        return draw.svg()


def _side_by_side(panels: Sequence[Panel]) -> list[tuple[Panel, Scale]]:
    width, placed = WIDTH / len(panels), []
    for index, panel in enumerate(panels):
        values = [value for value, _ in (*panel.points, *panel.limits)]
        margin = (max(values) - min(values)) * 0.04 or abs(values[0]) * 0.01 or 1
        start, end = index * width + _LEFT, (index + 1) * width - 16
        placed.append((panel, Scale(min(values) - margin, max(values) + margin, start, end)))
    return placed


def _steps(x: Scale) -> list[float]:
    return [x.low + (x.high - x.low) * step / _CURVE_POINTS for step in range(_CURVE_POINTS + 1)]


def _frame(
    draw: Canvas, panel: Panel, x: Scale, y: Scale, ticks: dict[int, float], label: Text, language: Language
) -> None:
    draw.boxes([((x(start), y.end), (x(end), y.start)) for start, end in panel.zones], "#e1e5e9")
    draw.lines([[(x.start, height), (x.end, height)] for height in ticks.values()], RULE, 0.4)
    for percent, height in ticks.items():
        draw.text(x.start - 4, height + 2.4, language.say(Number(percent, percent=True)), "right", MUTED, 6.5)
    draw.lines([[(x(limit), y.end), (x(limit), y.start)] for limit, _ in panel.limits], dashed=True)
    taken = x.start - _LEFT
    for limit, name in panel.limits:
        text = language.say(name)
        half = text_width(text) * 6.5 / 2
        # A label stays inside its panel, and clear of the label before it.
        middle = max(min(x(limit), x.end + 14 - half), taken + half + 4)
        draw.text(middle, y.end - 3, text, "center", size=6.5)
        taken = middle + half
    values = x.ticks(8 if x.end - x.start > WIDTH / 2 else 5)
    step = values[1] - values[0] if len(values) > 1 else 0
    axis(draw, x, values, y.start, max(0, -math.floor(math.log10(step) + 1e-6)) if step > 0 else 3, language)
    draw.text((x.start + x.end) / 2, y.start + 19, language.say(label), "center", MUTED, 6.5)
