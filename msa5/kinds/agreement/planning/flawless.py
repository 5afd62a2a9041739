"""The best that a design can do: its study without one wrong rating, put before the evidence rules of the verdict."""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np

from msa5.kinds.agreement.analysis.accuracy import signal_detection
from msa5.kinds.agreement.analysis.evidence import evidence_gaps
from msa5.kinds.agreement.analysis.limit_evidence import limit_gaps
from msa5.kinds.agreement.analysis.model import Statistics
from msa5.kinds.agreement.planning.design import Design
from msa5.kinds.agreement.study import Study
from msa5.settings import Settings
from msa5.settings.rules import RuleSet
from msa5.stats.counting import Floats
from msa5.text.messages import Message, msg
from msa5.verdict import Finding

GOOD, BAD = 0, 1
_HAIRBREADTH = 1e-4
"""As a share of the tolerance. Parts this close to a limit are the hardest test, and give the narrowest grey zone."""


class _PlannedStudy(Study):
    """A study that is only judged, and never reported."""

    @property
    def pairs(self) -> list[tuple[int, int]]:
        """Appraisers with the same ratings have the same kappas, so one pair stands for all that are like it."""
        ratings = [each.tobytes() for each in self.ratings]
        return list({(ratings[one], ratings[other]): (one, other) for one, other in super().pairs}.values())


def flawless_study(design: Design, bad: int, settings: Settings, rules: RuleSet) -> Study:
    """A good/bad study of the design without reference values. The bad parts come first."""
    parts, appraisers = len(design.parts), len(design.appraisers)
    standard = np.where(np.arange(parts) < bad, BAD, GOOD).astype(np.int8)
    return _PlannedStudy(
        parts=design.parts,
        appraisers=design.appraisers,
        categories=("good", "bad"),
        trials=(tuple(range(design.trials)),) * appraisers,
        ratings=np.tile(standard, (appraisers, design.trials, 1)),
        standard=standard,
        reference_values=np.full(parts, np.nan),
        accept=("good",),
        settings=settings.model_copy(update={"ordinal": False, "order": (), "pass_fail": True}),
        rules=rules,
    )


def design_gaps(flawless: Study) -> tuple[Finding, ...]:
    """What evidence would be lacking, even with parts that are picked as well as they can be."""
    study = flawless
    if study.rules.percent_grr and not study.settings.limits:
        # The limits can still be stated later. One of them asks for the fewest parts.
        study = replace(study, settings=study.settings.model_copy(update={"limits": (0, 1), "studied_limit": "upper"}))
    if study.settings.limits:
        study = replace(study, reference_values=_at_the_limits(study))
    figures = Statistics(study, grey_zone=signal_detection(study))
    return (*evidence_gaps(study, study.good_categories), *limit_gaps(figures))


def _at_the_limits(study: Study) -> Floats:
    """The parts take the limits in turn, each just on its own side."""
    specification = study.specification
    sides = [specification.sides[number % len(specification.sides)] for number in range(len(study.parts))]
    limits, outward = np.array([(specification.limit(side), side.outward) for side in sides]).T
    step = _HAIRBREADTH * (specification.divisor if math.isfinite(specification.divisor) else 1)
    return np.asarray(limits + outward * np.where(study.standard == BAD, step, -step))


def design_warnings(design: Design, settings: Settings, rules: RuleSet) -> tuple[Message, ...]:
    """Why a study of this design can only end as incomplete, whichever of its parts are bad."""
    parts, needed = len(design.parts), rules.evidence
    mixes = dict.fromkeys((parts // 2, max(min(needed.bad_parts, parts - 1), 1), max(parts - needed.good_parts, 1)))
    gaps = min((design_gaps(flawless_study(design, bad, settings, rules)) for bad in mixes), key=len)
    if not settings.pass_fail or (settings.ordered and not settings.accept):
        gaps = tuple(gap for gap in gaps if gap.code not in ("few_bad_parts", "few_good_parts"))
    return tuple(
        msg(
            "Warning: even without a wrong rating, this study will end as incomplete. Its report will say: {problem}",
            problem=gap.message,
        )
        for gap in gaps
    )
