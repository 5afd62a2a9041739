"""The charts. Each takes plain values and gives an SVG as wide as the page's text."""

from __future__ import annotations

import datetime as dt
import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from msa5.document.canvas import ACCENT, INK, MUTED, RULE, Canvas, Scale, canvas
from msa5.document.model import SYMBOLS, UNDEFINED
from msa5.document.widths import text_width
from msa5.text.messages import Language, Number, Text, msg
from msa5.verdict import VERDICTS, Verdict

WIDTH = 510
_ROW = 10.5
"""The height of a row, in points."""
_BAND_COLOURS = {Verdict.ACCEPTABLE: "#e3f1e6", Verdict.MARGINAL: "#fbf1d5", Verdict.UNACCEPTABLE: "#f8e3e0"}


@dataclass(frozen=True)
class Estimate:
    """A value of NaN is undefined; an interval of NaN is not drawn."""

    label: Text
    value: float
    low: float = math.nan
    high: float = math.nan


@dataclass(frozen=True)
class Bands:
    """An axis, and the limits (acceptable, marginal) that divide it. The marginal one may be infinite."""

    span: tuple[float, float]
    limits: tuple[float, float] | None
    lower_is_better: bool
    is_percent: bool


def band_chart(estimates: Sequence[Estimate], bands: Bands, row_height: float, language: Language) -> str:
    """Figures with their intervals, against the bands of their limits."""
    scale = Scale(*bands.span, _label_width(estimates, language), WIDTH - (42 if bands.is_percent else 34))
    limits = [limit for limit in bands.limits or () if math.isfinite(limit)]
    top, bottom = 11, 13 + row_height * len(estimates)
    with canvas(WIDTH, bottom + 11) as draw:
        if bands.limits:
            best, worst = bands.span if bands.lower_is_better else bands.span[::-1]
            for verdict, ends in zip(_BAND_COLOURS, pairwise((best, *bands.limits, worst)), strict=True):
                start, end = sorted(map(scale, ends))
                if end > start:
                    draw.boxes([((start, top), (end, bottom))], _BAND_COLOURS[verdict])
                    label = f"{SYMBOLS[verdict]} {language.say(VERDICTS[verdict])}"
                    fits = text_width(label) * 6.5 < end - start
                    draw.text((start + end) / 2, top - 3, label if fits else SYMBOLS[verdict], "center", MUTED, 6.5)
            draw.lines([[(scale(limit), top), (scale(limit), bottom)] for limit in limits], MUTED, dashed=True)
        # A limit is always labelled, unless it would print over the other one.
        ticks: list[float] = []
        for tick in (*limits, *scale.ticks(6)):
            if all(abs(scale(tick) - scale(other)) > (18 if tick not in limits else 7) for other in ticks):
                ticks.append(tick)
        digits = int(any(tick % 1 for tick in ticks)) if bands.is_percent else 2
        axis(draw, scale, sorted(ticks), bottom, digits, language)
        _intervals(draw, estimates, scale, top + 1, language, row_height)
        for row, each in enumerate(estimates):
            value = UNDEFINED
            if not math.isnan(each.value):
                shown = Number.beside(each.value, 1 if bands.is_percent else 2, *limits, percent=bands.is_percent)
                value = language.say(shown)
            draw.text(WIDTH - 1, top + 1 + row_height * (row + 0.5) + 2.5, value, "right")
        return draw.svg()


def agreement_chart(panels: Sequence[tuple[Text, Sequence[Estimate]]], language: Language) -> str:
    """Minitab's interval charts side by side: percent of parts matched, per appraiser."""
    ends = [each.low for _, estimates in panels for each in estimates if not math.isnan(each.low)]
    lowest = min(math.floor(min(ends, default=0) / 10) * 10, 80)
    bottom = 14 + _ROW * max(len(estimates) for _, estimates in panels)
    width = WIDTH / len(panels)
    with canvas(WIDTH, bottom + 11) as draw:
        for index, (title, estimates) in enumerate(panels):
            scale = Scale(lowest, 100, index * width + _label_width(estimates, language), (index + 1) * width - 12)
            draw.text(scale.start, 8, language.say(title), colour=MUTED)
            ticks = scale.ticks(6)
            draw.lines([[(scale(tick), 12), (scale(tick), bottom)] for tick in ticks], RULE, 0.4)
            axis(draw, scale, ticks, bottom, 0, language)
            _intervals(draw, estimates, scale, 13, language)
        return draw.svg()


def error_map(parts: Sequence[str], rows: Sequence[tuple[Text, Sequence[int], int]], language: Language) -> str:
    """Parts by appraisers. Each row has its label, the count per part, and the count that is darkest."""
    labels = [language.say(label) for label, _, _ in rows]
    left = max(map(text_width, labels)) * 7 + 8
    step = min((WIDTH - left - 1) / len(parts), 16)
    widest = max(map(text_width, parts)) * 5.5
    upright = widest <= step + 0.5
    top = 10 if upright else widest + 5
    with canvas(WIDTH, top + _ROW * len(rows) + 1) as draw:
        for column, part in enumerate(parts):
            x = left + (column + 0.5) * step
            if not any(counts[column] for _, counts, _ in rows) and 0 < column < len(parts) - 1:
                continue
            if upright:
                draw.text(x, top - 3, part, "center", MUTED, 5.5)
            else:
                draw.text(x + 2, top - 3, part, "left", MUTED, 5.5, 90)
        right, bottom = left + step * len(parts), top + _ROW * len(rows)
        across = [[(left, top + _ROW * row), (right, top + _ROW * row)] for row in range(len(rows) + 1)]
        draw.lines(
            across + [[(left + step * n, top), (left + step * n, bottom)] for n in range(len(parts) + 1)], RULE, 0.4
        )
        for row, (label, (_, counts, most)) in enumerate(zip(labels, rows, strict=True)):
            y = top + _ROW * row
            draw.text(left - 5, y + 7.7, label, "right")
            for dark in (False, True):
                cells = [
                    (left + step * n, count) for n, count in enumerate(counts) if count and (count >= most) == dark
                ]
                draw.boxes(
                    [((x, y), (x + step, y + _ROW)) for x, _ in cells], "#9c2a20" if dark else "#f0c4be", "#ffffff"
                )
                for x, count in cells:
                    draw.text(x + step / 2, y + 7.5, str(count), "center", "#ffffff" if dark else INK, 6)
        return draw.svg()


@dataclass(frozen=True)
class Trend:
    """One gauge's studies over time. NaN is a figure that a study lacks."""

    title: str
    dates: Sequence[dt.date]
    kappas: Sequence[float]
    miss_rates: Sequence[float]
    kappa_limit: float | None
    miss_limit: float | None


def trend_chart(trends: Sequence[Trend], span: tuple[dt.date, dt.date], language: Language) -> str:
    """One line of up to three gauges, each with its lowest kappa and highest miss rate against the limits."""
    with canvas(WIDTH, 72) as draw:
        for index, trend in enumerate(trends):
            left = index * (WIDTH + 9) / 3
            draw.text(left, 8, trend.title)
            kappas, misses = (
                [value for value in each if not math.isnan(value)] for each in (trend.kappas, trend.miss_rates)
            )
            panels = (
                (msg("Kappa"), trend.kappas, trend.kappa_limit, (min([0.5, *kappas]) - 0.05, 1), 2),
                (msg("Miss rate, %"), trend.miss_rates, trend.miss_limit, (0, max([6, *misses]) * 1.1), 1),
            )
            for offset, (label, values, limit, (low, high), digits) in zip((0, 82), panels, strict=True):
                start = left + offset
                x = Scale(span[0].toordinal() - 1, span[1].toordinal() + 1, start + 3, start + 55)
                y = Scale(low, high, 51, 25)
                draw.text(start, 18, language.say(label), colour=MUTED, size=6)
                draw.boxes([((start, 21), (start + 58, 55))], "#f3f5f7")
                points = [
                    (x(date.toordinal()), y(value), value)
                    for date, value in zip(trend.dates, values, strict=True)
                    if not math.isnan(value)
                ]
                if limit is not None:
                    draw.lines([[(start, y(limit)), (start + 58, y(limit))]], MUTED, 0.5, dashed=True)
                    if not points or abs(points[-1][1] - y(limit)) > 6:
                        draw.text(start + 60, y(limit) + 2, language.say(Number(limit, digits)), colour=MUTED, size=5.5)
                if points:
                    draw.lines([[point[:2] for point in points]], ACCENT, 0.9)
                    draw.dots([point[:2] for point in points], 1.5)
                    last = Number.beside(points[-1][2], digits, *([] if limit is None else [limit]))
                    draw.text(start + 60, points[-1][1] + 2, language.say(last), size=6)
                draw.text(start, 62.5, f"{span[0]:%Y-%m} … {span[1]:%Y-%m}", colour=MUTED, size=5.5)
        return draw.svg()


def _label_width(estimates: Sequence[Estimate], language: Language) -> float:
    return max(text_width(language.say(each.label)) for each in estimates) * 7 + 10


def axis(draw: Canvas, scale: Scale, ticks: Sequence[float], y: float, digits: int, language: Language) -> None:
    draw.lines(
        [[(scale.start, y), (scale.end, y)], *([(scale(tick), y), (scale(tick), y + 2)] for tick in ticks)], MUTED, 0.5
    )
    for tick in ticks:
        draw.text(scale(tick), y + 9, language.say(Number(tick, digits)), "center", MUTED, 6.5)


def _intervals(
    draw: Canvas, estimates: Sequence[Estimate], scale: Scale, top: float, language: Language, height: float = _ROW
) -> None:
    rows = [(top + height * (row + 0.5), each) for row, each in enumerate(estimates)]
    for y, each in rows:
        draw.text(scale.start - 6, y + 2.5, language.say(each.label), "right")
    spans = [(scale(each.low), scale(each.high), y) for y, each in rows if not math.isnan(each.low)]
    caps = [[(end, y - 2), (end, y + 2)] for low, high, y in spans for end in (low, high)]
    draw.lines([[(low, y), (high, y)] for low, high, y in spans] + caps, ACCENT, 0.9)
    draw.dots([(scale(each.value), y) for y, each in rows if not math.isnan(each.value)])
