from fractions import Fraction
from math import comb

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from statsmodels.stats import contingency_tables

from msa5.stats.change import fisher, mcnemar


@given(st.integers(0, 40), st.integers(0, 40))
def test_mcnemar_is_that_of_statsmodels(only_before, only_after):
    theirs = contingency_tables.mcnemar([[9, only_before], [only_after, 4]], exact=True)
    assert mcnemar(only_before, only_after).p == pytest.approx(theirs.pvalue, rel=1e-9)
    assert mcnemar(only_before, only_after).can_tell == (only_before + only_after >= 6)


@given(st.integers(0, 15), st.integers(1, 40), st.integers(0, 15), st.integers(1, 40))
def test_fisher_is_that_of_scipy_and_of_counting_the_tables(wrong, right, other_wrong, other_right):
    first, second, total = wrong + right, other_wrong + other_right, wrong + other_wrong
    ways = [comb(first, each) * comb(second, total - each) for each in range(total + 1)]

    def counted(observed):
        return float(Fraction(sum(each for each in ways if each <= observed), sum(ways)))

    test = fisher(wrong, first, other_wrong, second)
    assert test.p == pytest.approx(stats.fisher_exact([[wrong, right], [other_wrong, other_right]]).pvalue)
    assert (test.p, test.smallest_p) == pytest.approx((counted(ways[wrong]), counted(min(filter(None, ways)))))
