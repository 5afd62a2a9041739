"""Whether the parts of an analytic study can show a gauge's bias and repeatability, and which ones to add."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from msa5.kinds.analytic.fits import LimitFit
from msa5.kinds.analytic.study import AnalyticStudy
from msa5.kinds.measures import LIMITS_IN_TEXT, confine_hint, lacking_scale
from msa5.stats.analytic import AIAG_TRIALS
from msa5.stats.figures import Undefined
from msa5.stats.specification import Side
from msa5.text.messages import msg
from msa5.verdict import Finding


def study_gaps(study: AnalyticStudy, fits: Sequence[LimitFit]) -> Iterator[Finding]:
    """What the study as a whole lacks."""
    specification, notation = study.specification, study.notation
    if gap := lacking_scale(specification):
        yield gap
    found = [fit.side for fit in fits]
    for side in specification.sides:
        if side in found:
            continue
        limit = notation.in_unit(notation.exact(specification.limit(side)))
        action = msg("Check eight parts around {value}.", value=limit)
        if found[0] in specification.sides:
            problem = msg("No part tests {limit}.", limit=LIMITS_IN_TEXT[side])
            yield Finding("limit_unstudied", problem, action, confine_hint(found[0]))
        else:
            problem = msg(
                "The parts behave as at {found}, but the study is of {limit}.",
                found=LIMITS_IN_TEXT[found[0]],
                limit=LIMITS_IN_TEXT[side],
            )
            yield Finding("wrong_direction", problem, msg("Check the limits, and that the counts are acceptances."))


def limit_gaps(study: AnalyticStudy, fit: LimitFit) -> Iterator[Finding]:
    """What the parts at one limit lack. With any gap, the line says more of the choice of parts than of the gauge."""
    needed, notation, limit = study.rules.analytic, study.notation, LIMITS_IN_TEXT[fit.side]
    parts = study.acceptances.where(fit.fitted)
    short = fit.fitted & (study.tried < needed.trials)
    if short.any():
        problem = msg(
            "{parts:Part|Parts} {parts} had fewer than {least} trials.",
            parts=[study.parts[part] for part in np.flatnonzero(short)],
            least=needed.trials,
        )
        yield Finding(
            "few_trials", problem, msg("Check each part {count} times.", count=max(needed.trials, AIAG_TRIALS))
        )

    outward = fit.side.outward
    never, always = outward * parts.values[parts.never], outward * parts.values[parts.always]
    is_reversed = len(never) and len(always) and never[0] <= always[0]
    if is_reversed or fit.line is Undefined.NO_SLOPE:
        problem = (
            msg("The acceptances do not rise steadily with the value at the lower limit.")
            if fit.side is Side.LOWER
            else msg("The acceptances do not fall steadily with the value at the upper limit.")
        )
        action = msg("Measure the parts again, and check that none was mixed up.")
        if is_reversed:
            extremes = np.flatnonzero(fit.fitted & ~study.acceptances.mixed)
            action = msg(
                "Measure the parts again, above all {parts}, and check that none was mixed up.",
                parts=[study.parts[part] for part in extremes],
            )
        yield Finding("no_trend", problem, action)
        return

    for extreme, direction, problem in (
        (never, outward, msg("No part at {limit} was rejected in every trial.", limit=limit)),
        (always, -outward, msg("No part at {limit} was accepted in every trial.", limit=limit)),
    ):
        if not len(extreme):
            last = float(parts.values.max() if direction > 0 else parts.values.min())
            shown = notation.in_unit(notation.value(last))
            action = msg("Add parts above {value} until one is.", value=shown)
            if direction < 0:
                action = msg("Add parts below {value} until one is.", value=shown)
            hint = None
            if direction != outward and not study.settings.trials and (study.tried == AIAG_TRIALS).all():
                hint = msg("If each part had fewer than 20 trials, give their number in the setting trials.")
            yield Finding("no_extreme", problem, action, hint)

    mixed = len(np.unique(parts.values[parts.mixed]))
    if mixed < needed.mixed_parts:
        problem = msg(
            "Too few parts of different value gave mixed results at {limit}: {count}, where {least} are needed.",
            limit=limit,
            count=mixed,
            least=needed.mixed_parts,
        )
        action = msg("Add parts where the gauge turns from accepting to rejecting.")
        if wanted := _values_to_add(parts.values.tolist(), needed.mixed_parts - mixed):
            shown = notation.in_unit(tuple(notation.value(value, more_digits=1) for value in wanted))
            action = msg("Add {wanted:a part|parts} near {values}.", wanted=wanted, values=shown)
        yield Finding("few_mixed_parts", problem, action)
    elif isinstance(fit.line, Undefined) and len(never) and len(always):
        yield Finding("no_fit", msg("No line can be fitted at {limit}.", limit=limit), msg("Add parts near it."))


def _values_to_add(values: list[float], count: int) -> list[float]:
    """Halve the widest gap between the fitted parts, again and again."""
    known, wanted = sorted(set(values)), list[float]()
    while len(known) > 1 and len(wanted) < count:
        wanted.append(math.fsum(max(pairwise(known), key=lambda gap: gap[1] - gap[0])) / 2)
        known = sorted([*known, wanted[-1]])
    return sorted(wanted)
