"""The chart of a plan: the chance to pass against a true error rate."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from msa5.document.canvas import ACCENT, MUTED, RULE, Canvas, Point, Scale, canvas
from msa5.document.charts import WIDTH, axis
from msa5.text.messages import Language, Message, Number, Text, msg

_HEIGHT, _LEFT, _TOP, _BELOW, _RIGHT = 175, 30, 13, 23, 12
"""In points: the chart, and the room for the labels around a panel."""
_LEGEND_WIDTH, _LEGEND_LINE = 76, 16


@dataclass(frozen=True)
class Panel:
    """Two labelled curves of (rate, chance), both in percent, and the rate that is acceptable."""

    label: Text
    curves: Mapping[Message, Sequence[Point]]
    limit: float | None


def chance_chart(panels: Sequence[Panel], language: Language) -> str:
    width, y = WIDTH / len(panels), Scale(0, 100, _HEIGHT - _BELOW, _TOP)
    with canvas(WIDTH, _HEIGHT) as draw:
        for index, panel in enumerate(panels):
            longest = max(rate for curve in panel.curves.values() for rate, _ in curve)
            x = Scale(0, longest, index * width + _LEFT, (index + 1) * width - _RIGHT)
            _frame(draw, panel, x, y, language)
            # The second curve is dashed, so that the two can be told apart in black and white.
            for number, (label, curve) in enumerate(panel.curves.items()):
                left, height = x.end - _LEGEND_WIDTH, y.end + 11 + 10 * number
                sample = [(left, height), (left + _LEGEND_LINE, height)]
                draw.lines([[(x(rate), y(chance)) for rate, chance in curve], sample], ACCENT, 1.2, dashed=number > 0)
                draw.text(left + _LEGEND_LINE + 4, height + 2.4, language.say(label), size=6.5)
        return draw.svg()


def _frame(draw: Canvas, panel: Panel, x: Scale, y: Scale, language: Language) -> None:
    chances = range(0, 101, 25)
    draw.lines([[(x.start, y(chance)), (x.end, y(chance))] for chance in chances], RULE, 0.4)
    for chance in chances:
        draw.text(x.start - 4, y(chance) + 2.4, language.say(Number(chance, percent=True)), "right", MUTED, 6.5)
    if panel.limit is not None and panel.limit <= x.high:
        draw.lines([[(x(panel.limit), y.end), (x(panel.limit), y.start)]], MUTED)
        draw.text(x(panel.limit), y.end - 3, language.say(msg("Limit")), "center", MUTED, 6.5)
    axis(draw, x, x.ticks(10), y.start, 0, language)
    label = msg("{label} ({unit})", label=panel.label, unit="%")
    draw.text((x.start + x.end) / 2, y.start + 19, language.say(label), "center", MUTED, 6.5)
