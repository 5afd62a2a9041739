"""Checking both fits against statsmodels before anyone sees them."""

from __future__ import annotations

import warnings
from collections.abc import Iterator, Sequence

import numpy as np

from msa5.kinds.analytic.fits import LimitFit
from msa5.kinds.analytic.study import AnalyticStudy
from msa5.kinds.measures import LIMIT_NAMES
from msa5.kinds.provenance import CrossCheck, Pair, compared
from msa5.stats.analytic import Acceptances, Line
from msa5.stats.figures import Undefined
from msa5.stats.probit import Probit

_FARTHEST = 8.0
"""In sigma. A part this far out that is always judged as expected adds under 1e-12 to any figure."""
_FARTHEST_SURPRISE = 4.0
"""In sigma. statsmodels takes 1 - P, which loses more digits than the check allows for a rarer decision than this."""


def cross_check(study: AnalyticStudy, fits: Sequence[LimitFit]) -> CrossCheck:
    return compared((LIMIT_NAMES[fit.side], _pairs(study, fit)) for fit in fits)


def _pairs(study: AnalyticStudy, fit: LimitFit) -> Iterator[Pair]:
    if isinstance(fit.line, Line):
        yield from _line(fit.line, study.acceptances.where(fit.fitted), fit.limit)
    if isinstance(fit.probit, Probit):
        yield from _probit(fit.probit, study.acceptances.where(fit.members))


def _line(ours: Line, parts: Acceptances, limit: float) -> Iterator[Pair]:
    """The values are standardised, so that one tolerance fits every unit of measurement."""
    from scipy.special import ndtri
    from statsmodels.regression.linear_model import OLS

    shares = parts.accepted / parts.tried
    quantiles = ndtri(
        np.select([shares < 0.5, shares > 0.5], [shares + 0.5 / parts.tried, shares - 0.5 / parts.tried], 0.5)
    )
    origin, unit = parts.values[0], float(np.ptp(parts.values))
    theirs = OLS(quantiles, np.vander((parts.values - origin) / unit, 2, increasing=True)).fit()
    height, slope = theirs.params.tolist()
    yield ours.slope * unit, slope
    yield ours.r_squared, float(theirs.rsquared)
    # The switch point is compared within its own last digits, which a large value with a tiny range makes coarse.
    switch_point = origin - unit * height / slope
    size = max(abs(switch_point), unit)
    yield ours.switch_point / size, switch_point / size
    if not ours.is_aiag_test and not isinstance(ours.p, Undefined):
        error = float(np.squeeze(theirs.t_test([1, (limit - origin) / unit]).sd))
        if ours.t:
            yield ours.slope * float(ours.bias) / float(ours.t), error


def _probit(ours: Probit, parts: Acceptances) -> Iterator[Pair]:
    """From our estimate, a step of Newton's method with statsmodels' own derivatives must lead nowhere else."""
    from statsmodels.genmod import families
    from statsmodels.genmod.generalized_linear_model import GLM

    positions = (parts.values - ours.switch_point.value) / ours.sigma.value
    z = np.sign(ours.slope) * positions
    is_expected = np.where(z > 0, parts.always, parts.never)
    if (np.abs(z[~is_expected]) > _FARTHEST_SURPRISE).any():
        return
    near = np.abs(z) < _FARTHEST
    outcomes = np.column_stack([parts.accepted, parts.tried - parts.accepted])[near]
    estimate = np.array([0, np.sign(ours.slope)])
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # With only two parts it warns that no degree of freedom is left.
        model = GLM(
            outcomes, np.vander(positions[near], 2, increasing=True), families.Binomial(families.links.Probit())
        )
        covariance = np.linalg.inv(-model.hessian(estimate, scale=1.0, observed=True))
        height, slope = (estimate + covariance @ model.score(estimate, scale=1.0)).tolist()
    # A fit that the data hardly determine is compared within its own variance, which magnifies rounding as well.
    scale = max(*ours.covariance, 1)
    size = max(abs(ours.switch_point.value), ours.sigma.value)
    yield 0.0, height * ours.sigma.value / size / scale
    yield float(estimate[1]) / scale, slope / scale
    for mine, theirs in zip(ours.covariance, covariance[np.triu_indices(2)].tolist(), strict=True):
        yield mine / scale**2, theirs / scale**2
