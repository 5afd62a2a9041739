"""The chance that a study passes, given how often its appraisers really err.

The number of errors is binomial, and is summed over exactly. Only where a given number of errors falls is simulated,
and that does not depend on the error rate. So one simulation gives the whole curve, and the chance is exact wherever
the number of errors alone decides.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace

import numpy as np

from msa5.kinds.agreement.analysis.figures import statistics
from msa5.kinds.agreement.analysis.judge import judge
from msa5.kinds.agreement.planning.flawless import BAD, GOOD
from msa5.kinds.agreement.study import Study
from msa5.kinds.grading import grade
from msa5.stats.counting import Flags, Floats
from msa5.stats.simulated_errors import ErrorStudies
from msa5.text.errors import CrossCheckError
from msa5.text.messages import msg
from msa5.verdict import Verdict

_SEED = 5
_SIMULATED_RATINGS = 800_000
"""The studies that are simulated for one number of errors hold about so many ratings, which keeps a plan quick."""
_FEWEST_STUDIES, _MOST_STUDIES = 50, 4000
_SMOOTH = 0.03
"""Between two numbers of errors whose shares of passes differ by less than this, the share is interpolated."""
_BISECTIONS = 30  # Enough for a rate to nine digits


@dataclass(frozen=True)
class Curve:
    """The chance to pass as a function of one true error rate.

    `units` can each be wrong by themselves: ratings or, if errors repeat, parts. `passes` holds the share of
    studies that pass with 0, 1, 2 … wrong units. `studies` were simulated, or none if the chances are exact.
    """

    units: int
    passes: Floats = field(repr=False, compare=False)
    studies: int = 0

    def chance(self, rate: float) -> float:
        """Both in percent."""
        from scipy.special import bdtr

        if not 0 <= rate <= 100:
            raise ValueError(f"A rate is a percentage from 0 to 100, not {rate}.")
        drops = -np.diff(self.passes, append=0.0)
        steps = np.flatnonzero(drops)
        return min(max(100 * float(drops[steps] @ bdtr(steps, self.units, rate / 100)), 0.0), 100.0)

    def rate_ruled_out(self, confidence: float) -> float | None:
        """The rate from which the chance to pass is under 1 - confidence, if there is one."""
        low, high, risk = 0.0, 100.0, 100 * (1 - confidence)
        if self.chance(high) >= risk:
            return None
        for _ in range(_BISECTIONS):
            middle = (low + high) / 2
            low, high = (middle, high) if self.chance(middle) >= risk else (low, middle)
        return high

    @property
    def standard_error(self) -> float:
        """An upper bound for that of any chance, in percentage points."""
        return 50 / math.sqrt(self.studies) if self.studies else 0.0


NEVER = Curve(0, np.zeros(1))


def curve(flawless: Study, kind: int, repeated: bool) -> Curve:
    """For errors on the `BAD` parts (misses) or on the `GOOD` ones (false alarms), and on no others.

    A `repeated` error is made by every appraiser in every trial. `flawless` must have enough evidence to pass.
    """
    appraisers, trials, _ = flawless.ratings.shape
    shape = appraisers, trials, int((flawless.standard == kind).sum())
    if repeated:
        units, turn = shape[2], np.broadcast_to(np.arange(shape[2]), (1, *shape))
    else:
        units = math.prod(shape)
        studies = min(max(_SIMULATED_RATINGS // units, _FEWEST_STUDIES), _MOST_STUDIES)
        in_order = np.tile(np.arange(units, dtype=np.int32), (studies, 1))
        turn = np.random.default_rng(_SEED).permuted(in_order, axis=1).reshape(studies, *shape)
    # With k errors, the units whose turn is below k are wrong.
    outcomes = _outcomes(units, lambda errors: passing(flawless, kind, turn < errors))
    counts = sorted(outcomes)
    first = [outcomes[errors][0] for errors in counts]
    edge = first.index(False) if False in first else len(first) - 1
    for errors in counts[max(edge - 1, 0) : edge + 1]:
        _confirm(flawless, kind, turn[0] < errors, bool(outcomes[errors][0]))
    passes = np.interp(np.arange(units + 1), counts, [outcomes[errors].mean() for errors in counts])
    is_exact = set(passes.tolist()) <= {0, 1}
    return Curve(units, passes, 0 if is_exact else len(turn))


def _outcomes(units: int, simulate: Callable[[int], Flags]) -> dict[int, Flags]:
    """Which studies pass, for enough numbers of errors to follow the fall in their share."""
    outcomes = {errors: simulate(errors) for errors in (0, units // 2, units)}
    spans = [(0, units // 2), (units // 2, units)]
    while spans:
        low, high = spans.pop()
        shares = outcomes[low].mean(), outcomes[high].mean()
        # The ends of the fall are found exactly, since the long flat stretches beside them weigh much.
        is_at_an_end = shares[0] != shares[1] and not {0, 1}.isdisjoint(shares)
        if high - low > 1 and (is_at_an_end or abs(shares[0] - shares[1]) > _SMOOTH):
            middle = (low + high) // 2
            outcomes[middle] = simulate(middle)
            spans += [(low, middle), (middle, high)]
    return outcomes


def passing(flawless: Study, kind: int, wrong: Flags) -> Flags:
    """Which simulated studies meet every limit of the rule set. `wrong` is as in `ErrorStudies`."""
    simulated = ErrorStudies(wrong, len(flawless.parts))
    figures: dict[str, Callable[[], Floats]] = {
        "miss_rate": simulated.error_rate if kind == BAD else lambda: np.zeros(len(wrong)),
        "false_alarm_rate": simulated.error_rate if kind == GOOD else lambda: np.zeros(len(wrong)),
        "effectiveness": simulated.effectiveness,
        "within_agreement": simulated.within_agreement,
        "cohen_kappa": simulated.cohen_kappa,
        "fleiss_kappa": simulated.fleiss_kappa,
    }
    passes = np.ones(len(wrong), bool)
    for criterion, limits in flawless.rules.criteria.items():
        if passes.any():
            values, which = np.unique(figures[criterion](), return_inverse=True)
            meets = [grade(criterion, limits, value) is Verdict.ACCEPTABLE for value in values.tolist()]
            passes &= np.array(meets)[which]
    return passes


def with_errors(flawless: Study, kind: int, wrong: Flags) -> Study:
    """One simulated study as a real one."""
    ratings = flawless.ratings.copy()
    ratings[:, :, flawless.standard == kind] ^= wrong
    return replace(flawless, ratings=ratings)


def _confirm(flawless: Study, kind: int, wrong: Flags, passes: bool) -> None:
    """The report's own statistics and verdict must agree with the simulation's, on either side of the edge."""
    verdict = judge(statistics(with_errors(flawless, kind, wrong))).verdict
    if (verdict is Verdict.ACCEPTABLE) != passes:
        raise CrossCheckError(msg("The plan's simulation disagrees with the verdict of a report, so no plan is given."))
