"""The analytic method's verdict. Lengths are in percent of the tolerance, so each follows from the limits."""

import math

import numpy as np
import pandas as pd
import pytest
from gauges import FALLING, LIMITS, at_upper, counted
from helpers import analysed, figures, report_html
from hypothesis import example, given, settings
from hypothesis import strategies as st

import msa5
from msa5.kinds.analytic import fits
from msa5.stats import analytic, probit


def upper(data, **more):
    return analysed(data, **{"limits": LIMITS, "studied_limit": "upper", **more})


def codes(result):
    return [each.code for each in (*result.judgement.gaps, *result.findings)]


@pytest.mark.parametrize(
    ("bias", "verdict"),
    [(0, "acceptable"), (2, "acceptable"), (2.1, "marginal"), (5, "marginal"), (5.1, "unacceptable"),
     (-2, "acceptable"), (-2.1, "marginal"), (-30, "marginal"), (-30.1, "unacceptable")],
)  # fmt: skip
def test_a_bias_that_lets_bad_parts_through_weighs_more(bias, verdict):
    data = at_upper(100 + bias)
    mirrored = data.assign(**{"Reference value": 100 - data["Reference value"]})
    assert (upper(data).verdict, upper(mirrored, studied_limit="lower").verdict) == (verdict, verdict)
    assert upper(data).upper.line.bias == pytest.approx(-bias, abs=1e-9)


@pytest.mark.parametrize(
    ("step", "verdict"), [(1, "acceptable"), (1.1, "marginal"), (3, "marginal"), (3.1, "unacceptable")]
)
def test_repeatability(step, verdict):
    # SciPy's line through these counts falls by 0.55649 a step, which makes %GRR 9.986 times the step.
    result = upper(at_upper(step=step))
    assert (result.verdict, result.upper.percent_grr) == (verdict, pytest.approx(9.986 * step, rel=1e-3))


def test_a_narrow_process_is_the_divisor():
    assert upper(at_upper(), process_sigma=2).upper.percent_grr == pytest.approx(9.986 * 0.4 * 100 / 12, rel=1e-3)


def test_a_file_may_hold_both_limits_and_the_worse_decides():
    values = [*(100 - at_upper(106)["Reference value"]), *at_upper()["Reference value"]]
    result = analysed(counted(values, FALLING * 2), limits=LIMITS)
    assert (result.lower.line.bias, result.upper.line.bias) == pytest.approx((6, 0), abs=1e-9)
    assert (result.verdict, result.judgement.deciding.side) == ("unacceptable", "lower")
    confined = upper(counted(values, FALLING * 2))
    assert (confined.verdict, "other_limit_fails" in codes(confined)) == ("acceptable", True)
    assert "This study covers only the upper limit." in report_html(confined)


@pytest.mark.parametrize(
    ("data", "more", "gap"),
    [
        (at_upper(), {"studied_limit": ""}, "limit_unstudied"),
        (at_upper(), {"limits": None}, "no_limits"),
        (at_upper(), {"limits": (None, 100)}, "no_tolerance"),
        (at_upper(accepted=FALLING[::-1]), {}, "wrong_direction"),
        (at_upper(accepted=[20, 20, 20, 9, 0, 0, 0, 0]), {}, "few_mixed_parts"),
        (at_upper(accepted=[20, 20, 20, 20, 0, 0, 0, 0], step=20), {}, "few_mixed_parts"),
        (at_upper(accepted=[19, *FALLING[1:]]), {}, "no_extreme"),
        (at_upper(accepted=[*FALLING[:-1], 1]), {}, "no_extreme"),
        (at_upper(accepted=[10] * 8), {}, "no_trend"),
        (at_upper(accepted=[19, 18, 0, 12, 8, 20, 1, 1]), {}, "no_trend"),
        (at_upper(step=0), {}, "no_trend"),
        (counted([99, *[100] * 6, 101], FALLING), {}, "few_mixed_parts"),
        (at_upper(accepted=[14, 13, 11, 8, 6, 3, 1, 0]), {"trials": 14}, "few_trials"),
    ],
)
def test_what_cannot_show_the_gauge_is_incomplete(data, more, gap):
    result = upper(data, **more)
    assert (result.verdict, result.judgement.gaps[0].code) == ("incomplete", gap)


def test_the_values_to_add_halve_the_widest_gaps():
    result = upper(counted([96, 98, 99, 100, 101, 102, 106], [20, 18, 15, 10, 5, 2, 0]), unit="µm")
    assert str(result.reason).endswith("Add a part near 104.0\xa0µm.")


def test_bad_parts_that_always_pass_are_named_even_without_a_fit():
    result = upper(counted([99, 110, 120], [20, 20, 20]))
    assert (result.verdict, str(result.findings[0].message)) == (
        "incomplete",
        "Bad parts 2 and 3 were accepted in every trial.",
    )


def test_a_customers_limits(tmp_path):
    (tmp_path / "r.toml").write_text("percent_grr = { acceptable = 3 }")
    assert upper(at_upper(), rules=tmp_path / "r.toml").verdict == "unacceptable"


PARTS = st.lists(
    st.tuples(st.integers(-30, 130), st.sampled_from([0, 0, 1, 3, 10, 17, 19, 20, 20])), min_size=2, max_size=14
)


@settings(max_examples=120)
@given(PARTS, st.sampled_from([1, 1e-4, 1e5]), st.sampled_from([20, 20, 500]))
@example([(5, 3), (5, 17)], 1, 20)
def test_any_counts_give_figures_or_reasons_and_never_an_unearned_pass(parts, scale, trials):
    values, accepted = np.array(parts).T
    study = msa5.load_study(at_upper(), limits=(0, 100 * scale), studied_limit="upper")
    study = msa5.AnalyticStudy(
        tuple(map(str, range(len(parts)))), values * float(scale), accepted * trials // 20, np.full(len(parts), trials),
        study.settings, study.rules,
    )  # fmt: skip
    result = msa5.analyze(study)
    assert all(math.isfinite(value) for value in figures(result).values() if isinstance(value, float))
    assert "nan" not in report_html(result).split("<body>")[1].replace("base64,", "\0").split("\0")[0].split()
    if result.verdict in ("acceptable", "marginal"):
        assert len({value for value, count in parts if 0 < count < 20}) >= 6


@given(st.permutations(range(8)), st.sampled_from([0, -7.5, 1e4]), st.sampled_from([1, 0.001, 25.4]))
def test_order_origin_and_unit_change_nothing(order, origin, unit):
    data = at_upper(101, accepted=[20, 18, 17, 12, 5, 4, 2, 0])
    moved = data.assign(**{"Reference value": origin + unit * data["Reference value"]}).iloc[list(order)]
    one, other = upper(data).upper, upper(moved, limits=(origin, origin + 100 * unit)).upper
    assert (other.percent_grr, other.bias_percent, other.line.t) == pytest.approx(
        (one.percent_grr, one.bias_percent, one.line.t), rel=1e-5
    )


@pytest.mark.parametrize("fault", ["line", "probit"])
def test_a_wrong_fit_stops_the_analysis(monkeypatch, fault):
    def miscounted(parts):
        return analytic.Acceptances(parts.values, np.where(parts.accepted == 12, 13, parts.accepted), parts.tried)

    real = {"line": analytic.fit_line, "probit": probit.fit_probit}[fault]
    monkeypatch.setattr(fits, f"fit_{fault}", lambda parts, setting: real(miscounted(parts), setting))
    with pytest.raises(msa5.CrossCheckError, match="Upper limit"):
        upper(at_upper())


def test_large_values_close_together_pass_the_cross_check():
    values = 10_000 + np.array([-0.7972, -0.5871, -0.4774, 0.0235, 0.3159]) / 1000
    result = analysed(counted(values, [24, 23, 39, 47, 55]), limits=(10_000, 10_000.04), trials=100)
    assert result.cross_check.figures == 9


def test_it_shows_in_a_notebook():
    result = upper(at_upper())
    assert isinstance(result.to_frame(), pd.DataFrame)
    assert "repeatability" in result._repr_html_()


@pytest.mark.parametrize(("bias", "verdict"), [(20, "unacceptable"), (4, "marginal"), (-20, "marginal")])
def test_scatter_about_the_line_excuses_no_bias(bias, verdict):
    data = at_upper(100 + bias, step=0.2, accepted=[25, 4, 22, 5, 21, 6, 20, 0]).assign(Trials=25)
    mirrored = data.assign(**{"Reference value": 100 - data["Reference value"]})
    assert upper(data).upper.line.p > 0.05
    assert (upper(data).verdict, upper(mirrored, studied_limit="lower").verdict) == (verdict, verdict)


@pytest.mark.parametrize(("counts", "expected"), [([], False), ([14], False), ([15], True), ([15, 0, 0], False)])
def test_the_sign_test(counts, expected):
    # By the binomial table, 14 and 15 of 20 have two-sided p of 0.115 and 0.041.
    assert analytic.any_above_half(np.array(counts), np.full(len(counts), 20), 0.95) is expected


@pytest.mark.parametrize(("value", "accepted", "named"), [(130, 20, "8 and 9"), (70, 0, "1 and 9")])
def test_a_stray_part_is_named_and_does_not_turn_the_study_to_the_other_limit(value, accepted, named):
    result = upper(counted([*at_upper()["Reference value"], value], [*FALLING, accepted]))
    assert (result.verdict, result.lower, codes(result)[0]) == ("incomplete", None, "no_trend")
    assert named in str(result.judgement.reason)


@pytest.mark.parametrize(("value", "accepted", "is_named"), [(30, 0, True), (-20, 19, True), (-20, 0, False)])
def test_wrong_decisions_at_the_limit_left_out_stay_in_sight(value, accepted, is_named):
    result = upper(counted([*at_upper()["Reference value"], value], [*FALLING, accepted]))
    assert any("on part 9 were wrong" in str(each.message) for each in result.findings) is is_named
