"""Every coefficient against an independent implementation, on random and degenerate studies."""

import json
import math
import warnings

import krippendorff
import numpy as np
import pandas as pd
import pytest
from helpers import analysed, figures, frame, report_html
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn.metrics import cohen_kappa_score
from statsmodels.stats import contingency_tables, inter_rater

import msa5
from msa5.kinds import all_rows
from msa5.kinds.agreement.analysis.two_raters import kappa_from_counts
from msa5.results_table import as_json
from msa5.settings import Settings
from msa5.stats.grey_zone import grey_zone
from msa5.stats.proportion import proportion
from msa5.stats.specification import Specification
from msa5.stats.symmetry import bowker

pytestmark = pytest.mark.filterwarnings("error")


@st.composite
def studies(draw, blanks=True, degenerate=True):
    """Ratings as (appraisers, trials, parts) with NaN for a blank, the standard, and the number of grades."""
    rng = np.random.default_rng(draw(st.integers(0, 10**6)))
    shape = (
        draw(st.integers(2 - degenerate, 4)),
        draw(st.integers(2 - degenerate, 3)),
        draw(st.integers(3 if degenerate else 25, 40)),
    )
    k = draw(st.integers(1 if degenerate else 3, 5))
    standard = rng.integers(0, k, shape[2])
    noise = draw(st.sampled_from([0, 0.1, 1] if degenerate else [0.1, 0.5]))
    ratings = np.where(rng.random(shape) < noise, rng.integers(0, k, shape), standard).astype(float)
    if degenerate and draw(st.booleans()):
        ratings[0] = 0
    if blanks:
        ratings[:, :, 1:][rng.random(shape)[:, :, 1:] < draw(st.sampled_from([0, 0.05, 0.6]))] = np.nan
    return ratings, standard, k


def stacked(ratings, standard):
    return pd.DataFrame(
        [
            (part, "ABCD"[who], trial + 1, rating, standard[part])
            for (who, trial, part), rating in np.ndenumerate(ratings)
        ],
        columns=["part", "appraiser", "trial", "rating", "standard"],
    )


def graded(ratings, standard, k):
    return figures(analysed(stacked(ratings, standard), ordinal=True, categories=list(range(k))))


def same(ours, theirs):
    return math.isnan(theirs) if ours is None else ours == pytest.approx(theirs, abs=1e-9)


@given(studies())
def test_cohen_kappas_equal_scikit_learn(study):
    ratings, standard, k = study
    ours = graded(*study)
    pairs = {("cohen_standard", "A"): np.broadcast_to(standard, ratings[0].shape)} | (
        {("cohen", "A", "B"): ratings[1]} if len(ratings) > 1 else {}
    )
    for key, other in pairs.items():
        both = ~np.isnan(ratings[0] + other)
        for name, weights in (("cohen", None), ("linear", "linear"), ("quadratic", "quadratic")):
            with warnings.catch_warnings(action="ignore"):
                theirs = cohen_kappa_score(ratings[0][both], other[both], labels=range(k), weights=weights)
            assert same(ours[*key, f"{name}_kappa"], theirs)
        assert ours[*key, "n"] == both.sum()


@given(studies(degenerate=False))
def test_alphas_equal_krippendorff(study):
    ratings, _, k = study
    ours = graded(*study)
    for level in ("nominal", "ordinal", "interval"):
        theirs = krippendorff.alpha(
            ratings.reshape(-1, ratings.shape[2]), value_domain=range(k), level_of_measurement=level
        )
        assert same(ours["between", f"alpha_{level}"], theirs)


@given(studies(blanks=False, degenerate=False))
def test_fleiss_kendall_and_icc_equal_scipy_and_statsmodels(study):
    ratings, standard, _ = study
    ours, columns = graded(*study), ratings.reshape(-1, ratings.shape[2])
    assert same(ours["between", "fleiss_kappa"], inter_rater.fleiss_kappa(inter_rater.aggregate_raters(columns.T)[0]))
    friedman = stats.friedmanchisquare(*columns.T)
    assert same(ours["between", "kendall_chi2"], friedman.statistic)
    assert same(ours["between", "kendall_p"], friedman.pvalue)
    assert same(
        ours["all_vs_standard", "kendall_tau"],
        np.mean([stats.kendalltau(each, standard).statistic for each in columns]),
    )

    raters, parts = columns.shape
    total = columns.var() * columns.size
    by_part, by_rater = (columns.mean(axis=axis).var() * columns.size for axis in (0, 1))
    error = (total - by_part - by_rater) / ((parts - 1) * (raters - 1))
    part_variance, rater_variance = (by_part / (parts - 1) - error) / raters, (by_rater / (raters - 1) - error) / parts
    assert same(ours["between", "icc"], part_variance / (part_variance + rater_variance + error))


@given(studies(), st.randoms(use_true_random=False))
def test_row_order_and_relabelling_change_no_figure(study, rng):
    ratings, standard, k = study
    data, names = stacked(ratings, standard), dict(enumerate(rng.sample(["v", "w", "y", "z", "zz"], k)))
    before = figures(analysed(data, categories=list(range(k))))
    other = data.sample(frac=1, random_state=rng.randrange(100)).sort_values("appraiser", kind="stable")
    other = other.assign(
        rating=other["rating"].map(names), standard=other["standard"].map(names), part=other["part"] * 7 % 41
    )
    after = figures(analysed(other, categories=sorted(names.values())))
    compared = [
        key for key in before if key[0] not in ("reading", "finding", "cross_check") and not any(map(str.isdigit, key))
    ]
    assert len(compared) > 20
    for key in compared:
        assert after[key] == (
            pytest.approx(before[key], abs=1e-9) if isinstance(before[key], float) else before[key]
        ), key


@given(studies(), st.booleans(), st.sampled_from(["aiag", "bosch"]))
def test_no_nan_warning_or_crash_reaches_the_user(study, ordinal, rules):
    ratings, standard, k = study
    result = analysed(stacked(ratings, standard), ordinal=ordinal, rules=rules, categories=list(range(k)))
    for row in json.loads(as_json(all_rows(result))):
        assert row["value"] is not None or row["note"]
    text = report_html(result, for_pdf=True).split("<body>")[1]
    assert not any(
        word in pd.Series([text]).str.replace(r'src="[^"]*"', "", regex=True)[0]
        for word in ("NaN", ">nan", " nan", "Undefined.")
    )
    for each in result.comparisons:
        assert isinstance(each.kappa, msa5.Undefined) or -1 <= each.ci.low <= each.kappa <= each.ci.high <= 1


@given(st.integers(1, 300), st.data())
def test_exact_interval_equals_scipy_and_is_one_sided_at_the_edges(total, data):
    count = data.draw(st.integers(0, total))
    side = "greater" if count == total else "less" if count == 0 else "two-sided"
    theirs = stats.binomtest(count, total, alternative=side).proportion_ci(0.9)
    ours = proportion(count, total, 0.9).interval
    assert (ours.low, ours.high) == pytest.approx((100 * theirs.low, 100 * theirs.high), abs=1e-6)


@given(st.lists(st.integers(1, 30), min_size=9, max_size=9))
def test_bowker_equals_statsmodels(cells):
    table = np.reshape(cells, (3, 3))
    theirs, ours = contingency_tables.SquareTable(table).symmetry(), bowker(table)
    assert (ours.chi2, ours.df, ours.p) == pytest.approx((theirs.statistic, theirs.df, theirs.pvalue))


def counts(*lines):
    return kappa_from_counts([line.split(",") for line in lines], Settings())


@pytest.mark.parametrize("table", [("25,5", "5,55"), ("9,1", "3,27")])
def test_three_quarters_is_exact(table):
    assert counts(*table).kappa == 0.75


@pytest.mark.parametrize(
    ("agreed", "band"),
    [(25, "none"), (30, "slight"), (35, "fair"), (40, "moderate"), (45, "substantial"), (46, "almost_perfect")],
)
def test_a_band_owns_its_upper_end(agreed, band):
    assert counts(f"{agreed},{50 - agreed}", f"{50 - agreed},{agreed}").landis_koch == band


def test_indices_of_a_lopsided_table():
    found = counts("80,10", "5,5").relatives
    assert (found.prevalence_index, found.bias_index) == (0.75, 0.05)
    assert found.kappa_max == pytest.approx((0.95 - 0.78) / (1 - 0.78))


def test_one_category_is_undefined_not_one():
    assert counts("50,0", "0,0").kappa is msa5.Undefined.ONE_CATEGORY


def test_the_part_interval_has_width_at_perfect_agreement_and_ignores_repeats():
    once, thrice = (analysed(frame(trials=trials)).cohen_standard[0] for trials in (1, 3))
    assert once.wald.low == 1
    assert 0.8 < once.ci.low < 0.95
    assert thrice.ci.low == pytest.approx(once.ci.low)


def test_an_unused_middle_grade_keeps_its_distance():
    first, second = [1, 1, 2, 5, 5, 2, 1], [1, 2, 5, 5, 2, 2, 1]
    data = pd.DataFrame({"Part": range(7), "Rater A": first, "Rater B": second})
    theirs = cohen_kappa_score(first, second, labels=[1, 2, 3, 4, 5], weights="linear")
    assert analysed(data, ordinal=True).cohen[0].linear.kappa == pytest.approx(theirs)


def test_grey_zone_with_one_limit_needs_the_process_spread():
    values, accepted = np.array([1.0, 2, 3, 4, 5]), np.array([1, 1, 0.5, 0, 0])
    assert grey_zone(values, accepted, Specification(-math.inf, 3)).percent_grr is msa5.Undefined.NO_TOLERANCE
    found = grey_zone(values, accepted, Specification(-math.inf, 3, 2))
    assert (found.lower, found.width, found.percent_grr) == (None, 2, pytest.approx(100 * 2 / 12))


def test_grey_zone_spans_interleaved_decisions():
    zone = grey_zone(np.arange(1.0, 7), np.array([1, 1, 0, 1, 0, 0]), Specification(-math.inf, 3.5)).upper
    assert (zone.accepted, zone.rejected, zone.interleaved) == (2, 5, True)


def test_cohen_kappa_joins_series_by_index_and_drops_blank_pairs():
    first = pd.Series(["OK", "ok", "NOK", "NOK", None], index=list("abcde"))
    second = pd.Series(["OK", "OK", "NOK", "OK", "OK"], index=list("edcba"))
    found = msa5.cohen_kappa(first, second)
    assert (found.n, found.kappa) == (4, cohen_kappa_score([1, 1, 0, 0], [1, 1, 0, 1]))
    with pytest.raises(msa5.InputError, match="equally long"):
        msa5.cohen_kappa([1, 2], [1])


def test_two_lists_written_in_different_labels_are_refused():
    with pytest.raises(msa5.InputError, match="no label in common"):
        msa5.cohen_kappa([True, False], [1, 0])
