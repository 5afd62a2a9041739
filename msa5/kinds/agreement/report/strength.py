"""The plain line below the scorecard: how much the study shows, and what would show more."""

from __future__ import annotations

from collections.abc import Iterator

from msa5.document.model import Place
from msa5.kinds.agreement.analysis.result import Result
from msa5.kinds.grading import confidence_level, limit_number
from msa5.settings.rules import ACCEPTABLE_MISS_RATE
from msa5.stats.figures import Undefined
from msa5.stats.proportion import parts_to_show
from msa5.text.messages import Message, msg
from msa5.verdict import Verdict


def what_it_shows(result: Result) -> Iterator[Message]:
    """An incomplete study already says what it lacks."""
    if result.verdict is Verdict.INCOMPLETE:
        return
    if result.study.rules.percent_grr and result.grey_zone:
        yield msg(
            "The grey zone is measured from part to part. More parts near the limits would place its ends better."
        )
    elif line := _miss_rate(result) or _kappa(result):
        yield line


def _miss_rate(result: Result) -> Message | None:
    study = result.study
    rated = [each for each in result.accuracy if each.misses and each.misses.total and each.misses_by_part]
    if not rated:
        return None
    worst = max(rated, key=lambda each: float(each.misses_by_part.high) if each.misses_by_part else 0)
    assert worst.misses and worst.misses_by_part
    limit = (study.rules.miss_rate and study.rules.miss_rate.acceptable) or ACCEPTABLE_MISS_RATE
    at, ends = Place("each_vs_standard", worst.appraiser), worst.misses_by_part
    figures = {
        "count": int((study.is_bad(study.standard) & (study.ratings_per_part > 0)).sum()),
        "level": confidence_level(study.settings.confidence),
        "high": at.number("miss_rate_by_part_high", ends.high, 1, limit, percent=True),
    }
    shown = msg(
        "With no miss in {count} bad {count:part|parts}, the study shows a miss rate under {high} "
        "({level} confidence).",
        **figures,
    )
    if worst.misses.count:
        shown = msg(
            "From {count} bad {count:part|parts}, the miss rate of {appraiser} is known to lie between {low} and "
            "{high} ({level} confidence).",
            appraiser=worst.appraiser,
            low=at.number("miss_rate_by_part_low", ends.low, 1, limit, percent=True),
            **figures,
        )
    if float(ends.high) <= limit:
        return shown
    return msg(
        "{shown} To show {limit} takes {count} bad parts without a miss.",
        shown=shown,
        limit=limit_number("miss_rate", limit),
        count=parts_to_show(limit, study.settings.confidence),
    )


def _kappa(result: Result) -> Message | None:
    bounded = [each for each in result.comparisons if not isinstance(each.ci.low, Undefined)]
    if not bounded:
        return None
    lowest = min(bounded, key=lambda each: float(each.ci.low))
    at = Place("cohen" if lowest.versus else "cohen_standard", lowest.appraiser, lowest.versus)
    return msg(
        "From {count} parts, each Cohen's kappa is known to be at least {low} ({level} confidence). "
        "More parts would narrow the intervals.",
        count=len(result.study.parts),
        low=at.number("ci_low", lowest.ci.low, 2),
        level=confidence_level(result.study.settings.confidence),
    )
