"""The gauge performance curve by maximum likelihood: P(accept) = Φ((value - switch point) / ±sigma).

Unlike AIAG's line, it uses every part, weighs each by what it shows, and has intervals (Finney, Probit Analysis).
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from msa5.stats.analytic import Acceptances
from msa5.stats.counting import Floats
from msa5.stats.distributions import log_normal_cdf, normal_critical
from msa5.stats.figures import Interval, Undefined

ESCAPE_SHARE = 0.01
"""Beyond the escape point, the gauge accepts a smaller share of parts than this."""
_MOST_STEPS, _MOST_HALVINGS = 200, 60
"""Newton's method needs under 20 steps as a rule. These only bound the loops."""
_CONVERGED = 1e-16
"""The gain in log-likelihood that a further step promises, at which the step after it is lost in rounding."""
_TRUSTED = 1e-6
"""A step that promises less than this is taken unchecked, since so small a gain drowns in the sum's rounding."""


@dataclass(frozen=True)
class Estimate:
    """A figure with its interval. The interval is undefined if the data do not bound it."""

    value: float
    interval: Interval


@dataclass(frozen=True)
class Probit:
    """A fitted curve.

    Attributes
    ----------
    switch_point : Estimate
        The value that is accepted half the time, with Fieller's interval.
    sigma : Estimate
        The gauge's standard deviation, with the interval that follows from the slope's.
    escape_point : Estimate
        The value beyond which under 1 % of parts are accepted, with Fieller's interval.
    slope : float
        1 / sigma, and negative if acceptance falls with the value.
    covariance : tuple of float
        For z = a + b (value - switch point) / sigma: the variance of a, the covariance, and the variance of b.
    """

    switch_point: Estimate
    sigma: Estimate
    escape_point: Estimate
    slope: float
    covariance: tuple[float, float, float]

    def acceptance(self, value: float) -> float:
        return NormalDist().cdf(self.slope * (value - self.switch_point.value))


def fit_probit(parts: Acceptances, confidence: float) -> Probit | Undefined:
    accepted, rejected = parts.values[~parts.never], parts.values[~parts.always]
    # If one value divides the acceptances from the rejections, a steeper curve always fits better.
    if not (len(accepted) and len(rejected) and accepted.min() < rejected.max() and rejected.min() < accepted.max()):
        return Undefined.FEW_MIXED_PARTS
    # The fit starts on the scale of the values at which both decisions occur, however far off other parts lie.
    start, end = max(accepted.min(), rejected.min()), min(accepted.max(), rejected.max())
    centre, scale = float(start + end) / 2, float(end - start) or float(np.ptp(parts.values))
    height, rise = _maximise(parts, (parts.values - centre) / scale)
    if abs(rise) < _TRUSTED:
        return Undefined.NO_SLOPE
    slope = float(rise) / scale
    switch_point, sigma = centre - float(height) / slope, 1 / abs(slope)

    direction = math.copysign(1, slope)
    _, information = _derivatives(parts, (parts.values - switch_point) / sigma, np.array([0.0, direction]))
    (var_height, joint), (_, var_rise) = np.linalg.inv(information).tolist()
    critical = normal_critical(confidence)
    margin = critical * math.sqrt(var_rise)
    unbounded = Interval(Undefined.NO_SLOPE, Undefined.NO_SLOPE)

    def point(quantile: float) -> Estimate:
        """The value at which z is `quantile`. Its interval holds every value whose z does not differ from that."""
        value = switch_point + quantile / slope
        if margin >= 1:
            return Estimate(value, unbounded)
        leading = 1 - margin**2
        middle = (direction * quantile + critical**2 * joint) / leading
        half = math.sqrt(middle**2 - (quantile**2 - critical**2 * var_height) / leading)
        return Estimate(value, Interval(switch_point + sigma * (middle - half), switch_point + sigma * (middle + half)))

    return Probit(
        switch_point=point(0),
        sigma=Estimate(sigma, Interval(sigma / (1 + margin), sigma / (1 - margin)) if margin < 1 else unbounded),
        escape_point=point(NormalDist().inv_cdf(ESCAPE_SHARE)),
        slope=slope,
        covariance=(var_height, joint, var_rise),
    )


def _maximise(parts: Acceptances, positions: Floats) -> Floats:
    """Newton's method for z = a + b position. The likelihood is concave, so halving a step always ends in a gain."""
    coefficients = np.zeros(2)
    for _ in range(_MOST_STEPS):
        gradient, information = _derivatives(parts, positions, coefficients)
        step = np.linalg.solve(information, gradient)
        promised = float(gradient @ step)
        if promised > _TRUSTED:
            before = _log_likelihood(parts, positions, coefficients)
            for _ in range(_MOST_HALVINGS):
                if _log_likelihood(parts, positions, coefficients + step) >= before:
                    break
                step /= 2
        coefficients = coefficients + step
        if promised < _CONVERGED:
            break
    return coefficients


def _log_likelihood(parts: Acceptances, positions: Floats, coefficients: Floats) -> float:
    z = coefficients[0] + coefficients[1] * positions
    return float(parts.accepted @ log_normal_cdf(z) + (parts.tried - parts.accepted) @ log_normal_cdf(-z))


def _derivatives(parts: Acceptances, positions: Floats, coefficients: Floats) -> tuple[Floats, Floats]:
    """The gradient of the log-likelihood, and the observed information."""
    z = coefficients[0] + coefficients[1] * positions
    log_density = -(z**2 + math.log(2 * math.pi)) / 2
    # The density over each tail. Logarithms keep the ratio finite for parts far from the switch point.
    up, down = np.exp(log_density - log_normal_cdf(z)), np.exp(log_density - log_normal_cdf(-z))
    rejected = parts.tried - parts.accepted
    first = parts.accepted * up - rejected * down
    second = parts.accepted * up * (up + z) + rejected * down * (down - z)
    design = np.array([np.ones(len(z)), positions])
    return design @ first, (design * second) @ design.T
