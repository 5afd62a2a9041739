"""The interval that takes the part as the unit, against values that SciPy and statsmodels give."""

import numpy as np
import pytest
from scipy import optimize, stats
from statsmodels.stats.inter_rater import cohens_kappa

from msa5.stats.counting import cross_tab
from msa5.stats.part_interval import part_interval

DESIGNS = [(50, 3, 2, 0.1), (40, 2, 4, 0.3), (60, 1, 3, 0.2), (50, 3, 2, 0)]


def simulated(parts, trials, categories, noise):
    rng = np.random.default_rng(parts + trials)
    truth = rng.integers(0, categories, parts)
    shape = (2, trials, parts)
    return np.where(rng.random(shape) < noise, rng.integers(0, categories, shape), truth).astype(np.int8)


def ours(first, second, categories):
    interval = part_interval(first, second, cross_tab(first, second, categories), 0.95)
    return [interval.low, interval.high]


def posterior(first, second, categories):
    """As docs/methods.md defines it: the cross-tab of each part and pseudo-part, and their Dirichlet weights."""
    one = np.eye(categories)
    parts = np.einsum("tpi,tpj->pij", one[first], one[second]) / len(first)
    cells = np.eye(categories**2).reshape(-1, categories, categories)
    prior = 1.25 / categories**2 + 0.75 / categories * one.ravel()
    return np.concatenate([parts, cells]), stats.dirichlet(np.append(np.ones(len(parts)), prior))


@pytest.mark.parametrize("design", DESIGNS)
def test_it_equals_the_delta_method_on_the_kappa_of_statsmodels(design):
    first, second = simulated(*design)
    tables, weights = posterior(first, second, design[2])

    def kappa(shares):
        return cohens_kappa(np.tensordot(shares, tables, 1), return_results=False)

    slope = optimize.approx_fprime(weights.mean(), kappa)
    mean, variance = (1 + kappa(weights.mean())) / 2, slope @ weights.cov() @ slope / 4
    size = mean * (1 - mean) / variance - 1
    low, high = stats.beta(mean * size, (1 - mean) * size, loc=-1, scale=2).interval(0.95)
    high = 1 if (first == second).all() else high
    assert ours(first, second, design[2]) == pytest.approx([low, high], abs=1e-6)


@pytest.mark.parametrize("design", DESIGNS)
def test_it_is_near_the_bootstrap_that_it_stands_for(design):
    first, second = simulated(*design)
    tables, weights = posterior(first, second, design[2])
    drawn = np.tensordot(weights.rvs(40_000, random_state=1), tables, 1)
    observed, chance = np.trace(drawn, axis1=1, axis2=2), (drawn.sum(axis=1) * drawn.sum(axis=2)).sum(axis=1)
    theirs = np.quantile((observed - chance) / (1 - chance), [0.025, 0.975])
    # The closed form is an approximation, and the quantiles are simulated.
    assert ours(first, second, design[2]) == pytest.approx(theirs, abs=0.015)


def test_with_many_parts_rated_once_it_is_the_asymptotic_interval_of_statsmodels():
    first, second = simulated(20_000, 1, 3, 0.2)
    theirs = cohens_kappa(stats.contingency.crosstab(first[0], second[0]).count)
    assert ours(first, second, 3) == pytest.approx([theirs.kappa_low, theirs.kappa_upp], abs=2e-4)
