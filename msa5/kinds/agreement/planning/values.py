"""The reference values that the parts of a planned study need, so that they test the limits."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass

from msa5.kinds.agreement.study import Study
from msa5.kinds.measures import LIMITS_IN_TEXT, lacking_scale
from msa5.text.messages import Message, msg


@dataclass(frozen=True)
class Wanted:
    """At least `count` parts with reference values from `low` to `high`. An open end is infinite."""

    where: Message
    low: float
    high: float
    count: int


def wanted_values(study: Study) -> Iterator[Wanted]:
    """A part counts for every range that it lies in."""
    specification, needed = study.specification, study.rules.evidence
    if not study.settings.limits or lacking_scale(specification):
        return
    width = specification.tolerance * needed.near_percent / 100
    each_side = max(needed.near_parts, math.ceil(needed.near_ratings / len(study.all_columns)))
    near, beyond = (math.floor(share * len(study.parts) / 100) for share in (needed.near_share, needed.beyond_share))
    # No grey zone is narrower than the gap between the two parts nearest the limit, even with a perfect gauge.
    grr = study.rules.percent_grr
    half_gap = specification.divisor * grr.acceptable / 100 / 2 if grr else math.inf
    for side in specification.sides:
        limit, name = specification.limit(side), LIMITS_IN_TEXT[side]
        inside, outside = limit - side.outward * width, limit + side.outward * width
        ranges = [
            (msg("Good, close to {limit}", limit=name), inside, limit, each_side),
            (msg("Bad, close to {limit}", limit=name), limit, outside, each_side),
        ]
        if half_gap < width:
            step = side.outward * half_gap
            ranges += [
                (msg("Good, very close to {limit}, for %GRR", limit=name), limit - step, limit, 1),
                (msg("Bad, very close to {limit}, for %GRR", limit=name), limit, limit + step, 1),
            ]
        if near > 2 * each_side:
            ranges.append((msg("Good or bad, close to {limit}", limit=name), inside, outside, near))
        if beyond > each_side:
            ranges.append((msg("Bad, anywhere past {limit}", limit=name), limit, side.outward * math.inf, beyond))
        for where, one, other, count in ranges:
            yield Wanted(where, min(one, other), max(one, other), count)
