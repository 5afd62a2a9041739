"""Page one's chart of one criterion against its limits, for every kind of study."""

from __future__ import annotations

import math
from collections.abc import Sequence

from msa5.document.model import Chart
from msa5.settings.rules import ERROR_RATES, KAPPAS, LOWER_IS_BETTER, Limits
from msa5.text.messages import Language, Text

ChartRow = tuple[Text, float, float, float]
"""A label, a value, and the ends of its interval. NaN stands for what is undefined or absent."""
_HEADROOM = 1.5
"""The axis runs to at least this multiple of the last limit, so that the worst band has room for its name."""


def criterion_chart(
    title: Text, criterion: str, limits: Limits | None, rows: Sequence[ChartRow], row_height: float = 13
) -> Chart:
    bounds = limits.bounds if limits else None
    figures = [figure for row in rows for figure in row[1:] if not math.isnan(figure)]
    edges = [bound for bound in bounds or () if math.isfinite(bound)]
    if criterion in KAPPAS:
        span = math.floor(min([0, *figures]) * 5) / 5, 1.0
    elif criterion in LOWER_IS_BETTER:
        most = max([1, *(1.05 * figure for figure in figures), *(_HEADROOM * edge for edge in edges)])
        span = 0, min(most, 100) if criterion in (*ERROR_RATES, "class_miss_rate") else most
    else:
        span = max(0, math.floor(min([90, *figures, *edges]) / 10) * 10 - 10), 100

    def draw(language: Language) -> str:
        from msa5.document import charts

        gauge = charts.Bands(span, bounds, criterion in LOWER_IS_BETTER, is_percent=criterion not in KAPPAS)
        return charts.band_chart([charts.Estimate(*row) for row in rows], gauge, row_height, language)

    return Chart(title, draw)
