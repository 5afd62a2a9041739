"""Whether the parts of a study with reference values are hard enough: a gauge shows its faults only near a limit."""

from __future__ import annotations

import math
from collections.abc import Iterator

import numpy as np

from msa5.kinds.agreement.analysis.model import Statistics
from msa5.kinds.agreement.study import Study
from msa5.kinds.grading import limit_number
from msa5.kinds.measures import LIMITS_IN_TEXT, confine_hint, lacking_scale
from msa5.stats.analytic import Acceptances
from msa5.stats.counting import Flags
from msa5.stats.figures import Undefined
from msa5.stats.probit import fit_probit
from msa5.stats.specification import SIGMAS, Side
from msa5.text.messages import Message, Number, msg
from msa5.verdict import Finding


def limit_gaps(figures: Statistics) -> Iterator[Finding]:
    study = figures.study
    if not (study.has_values and study.judges_good_and_bad):
        if study.rules.percent_grr:
            problem = msg("The rule set judges the grey zone, which needs good and bad parts with reference values.")
            hint = msg("Add a column Reference value, and give the setting limits.")
            yield Finding("no_reference_values", problem, msg("Measure each part with a finer gauge."), hint)
        return
    if gap := lacking_scale(study.specification):
        yield gap
        return
    lacking = {side: _hard_parts(study, side) for side in study.specification.sides}
    for side, gap in lacking.items():
        tested = [other for other in lacking if other is not side and _near(study, other).any()]
        if gap and tested and not _near(study, side).any():
            yield Finding(gap.code, gap.message, gap.action, confine_hint(tested[0]))
        elif gap:
            yield gap
    for side in study.specification.sides:
        yield from _required_mix(study, side)
    if study.rules.percent_grr:
        yield from _measurable_zone(figures)


def hidden_spread(study: Study) -> Finding | None:
    """The gap if the errors near the limits suggest a far wider spread than the grey zone shows.

    Parts at the very edge of the band around a limit are seldom misjudged even by a poor gauge, and the zone can then
    end early by luck. A probit fit to the parts in the band weighs each error by its distance from the limit.
    """
    specification, most = study.specification, study.rules.evidence.grey_zone_percent
    if not (study.has_values and study.accept and specification.sides):
        return None
    accepted = study.is_good(study.all_columns).sum(axis=0)
    bands = [
        (
            side.outward * (study.reference_values[near] - specification.limit(side)),
            accepted[near],
            study.ratings_per_part[near],
        )
        for side in specification.sides
        for near in [_near(study, side)]
    ]
    fit = fit_probit(Acceptances(*map(np.concatenate, zip(*bands, strict=True))), study.settings.confidence)
    if (
        isinstance(fit, Undefined)
        or (spread := float(specification.percent_of_tolerance(SIGMAS * fit.sigma.value))) <= most
    ):
        return None
    problem = msg(
        "The wrong ratings near the limits suggest that decisions vary over {spread} of the tolerance (probit fit), "
        "which these parts cannot confirm.",
        spread=Number.beside(spread, 0, most, percent=True),
    )
    return Finding("hidden_spread", problem, msg("Add parts both nearer to the limits and further from them."))


def _near(study: Study, side: Side) -> Flags:
    near = study.specification.near(side, study.reference_values, study.rules.evidence.near_percent)
    return near & (study.ratings_per_part > 0)


def _band(study: Study, side: Side, direction: int) -> Message:
    """The values from the limit to the end of the band around it: outside the limit for 1, inside it for -1."""
    specification = study.specification
    limit, width = specification.limit(side), specification.tolerance * study.rules.evidence.near_percent / 100
    return study.notation.between(limit, limit + direction * side.outward * width)


def _hard_parts(study: Study, side: Side) -> Finding | None:
    needed, near = study.rules.evidence, _near(study, side)
    beyond = study.specification.beyond(side, study.reference_values)
    wanted = []
    for direction, parts in ((-1, near & ~beyond), (1, near & beyond)):
        lacking_ratings = needed.near_ratings - int(study.ratings_per_part[parts].sum())
        more = max(needed.near_parts - int(parts.sum()), math.ceil(lacking_ratings / len(study.all_columns)))
        if more > 0:
            values = _band(study, side, direction)
            wanted.append(msg("{count} {count:part|parts} of {values}", count=more, values=values))
    if not wanted:
        return None
    problem = msg(
        "Too few parts test {limit}: {parts} parts and {ratings} ratings are needed on each side of it, "
        "within {share} of the tolerance.",
        limit=LIMITS_IN_TEXT[side],
        parts=needed.near_parts,
        ratings=needed.near_ratings,
        share=limit_number("near_percent", needed.near_percent),
    )
    return Finding("few_parts_near_limit", problem, msg("Add {wanted}.", wanted=wanted))


def _required_mix(study: Study, side: Side) -> Iterator[Finding]:
    """The shares are rounded down to whole parts, so that a quarter of 50 at each limit is half of them, not more."""
    needed, rated = study.rules.evidence, study.ratings_per_part > 0
    limit, specification = LIMITS_IN_TEXT[side], study.specification
    width = specification.tolerance * needed.near_percent / 100
    around = study.notation.between(specification.limit(side) - width, specification.limit(side) + width)
    beyond = specification.beyond(side, study.reference_values) & rated
    for code, parts, share, where in (
        (
            "near_share",
            _near(study, side),
            needed.near_share,
            msg("near {limit} ({values})", limit=limit, values=around),
        ),
        ("beyond_share", beyond, needed.beyond_share, msg("beyond {limit}", limit=limit)),
    ):
        least = math.floor(share * int(rated.sum()) / 100)
        if parts.sum() < least:
            problem = msg(
                "The rule set {rules} asks for {share} of the parts {where}: {least}, and the study has {count}.",
                rules=study.rules.name,
                share=limit_number(code, share),
                where=where,
                least=least,
                count=int(parts.sum()),
            )
            yield Finding(code, problem, msg("Have more such parts rated."))


def _measurable_zone(figures: Statistics) -> Iterator[Finding]:
    """What the criterion percent_grr needs, besides parts near the limits."""
    study, grey = figures.study, figures.grey_zone
    values, counts = study.reference_values, study.ratings_per_part
    if parts := study.part_names((counts > 0) & np.isnan(values)):
        problem = msg("There is no reference value for {parts:part|parts} {parts}.", parts=parts)
        yield Finding("missing_reference_value", problem, msg("Measure each part with a finer gauge."))
    if grey is None:
        return
    matters = np.zeros(len(values), bool)
    for side, zone in grey.judged.items():
        matters |= _near(study, side) | (zone.holds(values) & (counts > 0))
        if not zone.is_closed:
            problem = msg(
                "The grey zone at {limit} reaches as far as the parts do, so its width is unknown.",
                limit=LIMITS_IN_TEXT[side],
            )
            yield Finding("open_grey_zone", problem, msg("Add parts that are clearly good, and clearly bad."))
    least = study.rules.evidence.ratings_per_part
    if parts := study.part_names(matters & (counts < least)):
        problem = msg(
            "{parts:Part|Parts} {parts} had fewer than {least} ratings, which makes the grey zone look narrower.",
            parts=parts,
            least=least,
        )
        yield Finding("few_ratings_per_part", problem, msg("Add trials or appraisers."))
