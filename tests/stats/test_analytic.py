"""The analytic method and the probit fit, against SciPy, statsmodels and published figures."""

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats

from msa5.stats.analytic import Acceptances, fit_line, fitted_parts, sides
from msa5.stats.figures import Undefined
from msa5.stats.probit import fit_probit


def parts(values, accepted, tried=20):
    return Acceptances(np.array(values, float), np.array(accepted), np.broadcast_to(tried, len(values)))


AIAG = parts([-0.016, -0.015, -0.014, -0.013, -0.012, -0.011, -0.0105, -0.01, -0.008], [0, 1, 3, 5, 8, 16, 18, 20, 20])


def test_aiags_example():
    kept = AIAG.where(fitted_parts(AIAG, rising=True))
    assert kept.probabilities.tolist() == [0.025, 0.075, 0.175, 0.275, 0.425, 0.775, 0.875, 0.975]
    line = fit_line(kept, -0.01)
    assert (round(line.bias, 4), round(line.repeatability, 4), round(line.t, 1)) == (0.0024, 0.0079, 9.6)
    theirs = stats.linregress(kept.values, stats.norm.ppf(kept.probabilities))
    assert (line.slope, line.intercept, line.r_squared) == pytest.approx(
        (theirs.slope, theirs.intercept, theirs.rvalue**2)
    )
    assert line.p == pytest.approx(2 * stats.t.sf(line.t, 19))


def test_half_accepted_is_one_half():
    assert parts([1, 2, 3], [10, 7, 8], [20, 15, 15]).probabilities.tolist() == [0.5, 0.5, 0.5]


def test_other_than_20_trials_test_the_lines_height():
    data = parts([1, 2, 3, 4, 5, 6], [0, 3, 8, 17, 21, 25], 25)
    line = fit_line(data, 3)
    theirs = sm.OLS(stats.norm.ppf(data.probabilities), sm.add_constant(data.values - 3)).fit()
    assert (line.t, line.df, line.p) == pytest.approx((theirs.tvalues[0], 4, theirs.pvalues[0]))


@pytest.mark.parametrize(
    ("values", "accepted", "limits", "lower", "upper"),
    [
        ([-1, 0, 1, 99, 100, 101], [0, 9, 20, 20, 9, 0], (0, 100), [-1, 0, 1, 99], [1, 99, 100, 101]),
        ([-1, 0, 1, 99, 100, 101], [0, 9, 20, 20, 9, 0], (-np.inf, np.inf), [-1, 0, 1, 99], [1, 99, 100, 101]),
        ([-1, 0, 1, 2], [0, 9, 20, 19], (0, 100), [-1, 0, 1, 2], []),
        ([48, 49, 51, 52], [0, 5, 15, 20], (0, 100), [48, 49, 51, 52], []),
        ([99, 100, 101], [0, 9, 20], (0, 100), [99, 100, 101], []),
        ([99, 100, 101], [20, 20, 20], (0, 100), [], [99, 100, 101]),
    ],
)
def test_the_direction_tells_the_limit(values, accepted, limits, lower, upper):
    data = parts(values, accepted)
    assert [data.values[each].tolist() for each in sides(data, *limits)] == [lower, upper]


def test_the_probit_fit_is_that_of_statsmodels():
    outcomes = np.concatenate([np.arange(20) < count for count in AIAG.accepted])
    theirs = sm.Probit(outcomes, sm.add_constant(np.repeat(1000 * AIAG.values, 20))).fit(disp=0, tol=1e-12)
    height, slope = theirs.params
    ours = fit_probit(AIAG, 0.95)
    assert (ours.switch_point.value, ours.sigma.value) == pytest.approx((-height / slope / 1000, 1 / slope / 1000))
    sigmas = ours.sigma.interval
    assert [sigmas.high, sigmas.low] == pytest.approx(1 / theirs.conf_int()[1] / 1000)
    # At each end of Fieller's interval, the test of the line's height is just significant.
    for point, share in ((ours.switch_point, 0.5), (ours.escape_point, 0.01)):
        for end in (point.interval.low, point.interval.high):
            assert theirs.t_test(([1, 1000 * end], stats.norm.ppf(share))).pvalue == pytest.approx(0.05)


@pytest.mark.parametrize("accepted", [[0, 0, 20], [0, 7, 20], [20, 20, 20], [0, 0, 0]])
def test_without_overlap_the_probit_fit_is_undefined(accepted):
    assert fit_probit(parts([1, 2, 3], accepted), 0.95) is Undefined.FEW_MIXED_PARTS
