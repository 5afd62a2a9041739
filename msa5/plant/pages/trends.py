"""Each gauge's kappa and miss rate over time."""

from __future__ import annotations

import datetime as dt
import math
from collections.abc import Sequence
from functools import partial

from msa5.document.model import SYMBOLS, Block, Chart, Section, shortened
from msa5.plant.state import Standing
from msa5.plant.summary import Summary
from msa5.text.messages import Language, msg
from msa5.verdict import Verdict

_MOST_TRENDS = 120
_ACROSS = 3
_LONGEST_TITLE = 38


def section(standings: Sequence[Standing], day: dt.date) -> Section:
    title = msg("Trends")
    repeated = [each for each in standings if len(_charted(each)) > 1 and not each.retired]
    if not repeated:
        return Section(title, [msg("Trends need two dated studies of one gauge.")])
    blocks: list[Block] = [
        msg(
            "Each study's lowest kappa and highest miss rate, most urgent gauge first. "
            "The dashed line is the acceptable limit."
        )
    ]
    shown = sorted(repeated, key=lambda each: each.urgency)[:_MOST_TRENDS]
    if len(shown) < len(repeated):
        count = len(repeated)
        blocks.append(
            msg("These are the {shown} most urgent of {count}; review.xlsx lists all.", shown=len(shown), count=count)
        )
    span = min(_charted(each)[0].date or day for each in shown), day
    for start in range(0, len(shown), _ACROSS):
        line = shown[start : start + _ACROSS]
        described = msg("Trends of {gauges}", gauges=[each.label for each in line])
        blocks.append(Chart("", partial(_draw, line, span), described))
    return Section(title, blocks)


def _charted(standing: Standing) -> list[Summary]:
    return [study for study in standing.history if study.date and study.kappa is not None]


def _draw(line: Sequence[Standing], span: tuple[dt.date, dt.date], language: Language) -> str:
    from msa5.document import charts

    def trend(each: Standing) -> charts.Trend:
        title = f"{SYMBOLS[each.verdict or Verdict.INCOMPLETE]} {each.label} {each.characteristic}"
        studies = _charted(each)
        return charts.Trend(
            shortened([title], _LONGEST_TITLE).get(title, title),
            [min(study.date or span[1], span[1]) for study in studies],
            [study.kappa or 0 for study in studies],
            [math.nan if study.miss_rate is None else study.miss_rate for study in studies],
            studies[-1].kappa_limit,
            studies[-1].miss_limit,
        )

    return charts.trend_chart(list(map(trend, line)), span, language)
