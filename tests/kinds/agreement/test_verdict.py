"""Verdicts and findings. The expected values follow from the limits by arithmetic."""

import pytest
from helpers import analysed, figures, frame
from hypothesis import given
from hypothesis import strategies as st

import msa5


def rated(label, parts, appraiser="A", trials=(1,)):
    return {(part, appraiser, trial): label for part in parts for trial in trials}


def findings(result):
    return {finding.code: str(finding.message).replace("\xa0", " ") for finding in result.findings}


@pytest.mark.parametrize(
    ("misses", "verdict"), [(2, "acceptable"), (3, "marginal"), (5, "marginal"), (6, "unacceptable")]
)
def test_a_miss_rate_on_a_limit_meets_it(misses, verdict):
    result = analysed(frame(good=50, bad=50, trials=2, changes=rated("OK", range(1, misses + 1))))
    assert (result.verdict, result.accuracy[0].misses.percent) == (verdict, misses)


def test_one_miss_in_48_is_already_marginal():
    result = analysed(frame(good=34, bad=16, changes=rated("OK", [1], "B")))
    assert result.verdict == "marginal"
    assert "miss rate of B, at 2.1\xa0% (1/48)" in str(result.judgement.reason)


@pytest.mark.parametrize(
    ("design", "gap"),
    [
        ({"trials": 1}, "one_trial"),
        ({"good": 10, "bad": 9}, "few_parts"),
        ({"bad": 4}, "few_bad_parts"),
        ({"good": 4}, "few_good_parts"),
        ({"bad": 0}, "few_bad_parts"),
        ({"changes": rated("", range(21, 29))}, "too_many_blanks"),
    ],
)
@pytest.mark.parametrize("rules", ["aiag", "bosch"])
def test_a_flawless_study_without_evidence_does_not_pass(design, gap, rules):
    result = analysed(frame(**design), rules=rules)
    assert (result.verdict, result.judgement.gaps[0].code) == ("incomplete", gap)


def test_the_least_evidence_that_passes():
    assert analysed(frame(good=15, bad=5, trials=2, appraisers="A", changes=rated("", [6, 7]))).verdict == "acceptable"


def test_no_standard_is_incomplete_but_poor_agreement_is_unacceptable():
    assert analysed(frame().drop(columns="Standard")).verdict == "incomplete"
    poor = frame(changes=rated("OK", range(1, 19), trials=(1, 2, 3))).drop(columns="Standard")
    assert analysed(poor).verdict == "unacceptable"


def test_a_blank_does_not_hide_a_wrong_rating():
    changes = rated("NOK", range(21, 27)) | rated("", range(21, 27), trials=(2,))
    result = analysed(frame(good=30, bad=20, trials=5, changes=changes))
    assert result.each_vs_standard[0].matched.percent == 100
    assert (result.accuracy[0].effectiveness.percent, result.verdict) == (88, "marginal")


def test_an_unknown_good_label_is_tried_both_ways():
    data = frame(labels=("1", "0"), changes=rated("1", [1, 2]))
    assert [analysed(data, accept=label).verdict for label in "10"] == ["marginal", "acceptable"]
    assert analysed(data).judgement.gaps[0].code == "good_label_unknown"
    assert analysed(frame(labels=("1", "0"))).verdict == "acceptable"
    assert analysed(data, pass_fail=False).verdict == "acceptable"


def test_bosch_ignores_the_miss_rate_but_reports_it_first():
    result = analysed(frame(good=100, bad=20, changes=rated("OK", [1, 2], trials=(1, 2, 3))), rules="bosch")
    assert result.verdict == "acceptable"
    assert str(result.findings[0].message).startswith("The miss rate of A is 10.0\xa0%")


def test_a_customers_rules(tmp_path):
    rules = tmp_path / "acme.toml"
    rules.write_text("miss_rate = { acceptable = 0 }\n[evidence]\nparts = 60")
    assert analysed(frame(), rules=rules).verdict == "incomplete"
    assert analysed(frame(changes=rated("OK", [1])), rules=rules).verdict == "unacceptable"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("effectiveness = { acceptable = 0.9 }", "from 2 to 100"),
        ("cohen_kappa = { acceptable = 0.4, marginal = 0.75 }", "stricter"),
        ("mis_rate = { acceptable = 2 }", "Did you mean “miss_rate”"),
        ("miss_rate = { acceptible = 2 }", "Did you mean “acceptable”"),
        ("miss_rate = { acceptable = nan }", "from 0 to 100"),
        ('name = "Empty"', "no criterion"),
    ],
)
def test_rules_that_would_pass_a_bad_gauge_are_refused(tmp_path, text, cause):
    (tmp_path / "rules.toml").write_text(text)
    with pytest.raises(msa5.InputError, match=cause):
        analysed(frame(), rules=tmp_path / "rules.toml")


@given(
    st.lists(
        st.tuples(st.integers(1, 50), st.sampled_from("ABC"), st.integers(1, 3)), min_size=1, max_size=25, unique=True
    )
)
def test_one_more_wrong_rating_never_improves_the_verdict(places):
    changes = [(place, "OK" if place[0] <= 20 else "NOK") for place in places]
    before, after = (analysed(frame(changes=dict(each))).verdict for each in (changes[:-1], changes))
    assert after.severity >= before.severity


def test_fragility():
    assert "one rating could move the miss rate" in str(analysed(frame(bad=16)).judgement.fragile)
    # The part is the unit: no miss in 20 bad parts gives 1 - 0.05 ** (1 / 20), whatever the number of trials.
    assert "13.9\xa0%, straddles" in str(analysed(frame(bad=20)).judgement.fragile)
    assert analysed(frame(good=200, bad=200)).judgement.fragile is None
    assert analysed(frame(changes=rated("OK", range(1, 21), trials=(1, 2, 3)))).judgement.fragile is None
    # Within A, three parts with one slip give 0.917, and a fourth 0.891.
    assert "Fleiss' kappa within A" in str(
        analysed(frame(changes=rated("NOK", [21, 22, 23])), rules="bosch").judgement.fragile
    )


def test_findings_name_parts_and_appraisers():
    everyone = {key: value for name in "ABC" for key, value in rated("NOK", [37], name, (1, 2, 3)).items()}
    found = findings(analysed(frame(changes=rated("OK", [2, 12, 14], "C") | everyone)))
    assert found["missed_bad_parts"] == "C accepted bad parts 2, 12 and 14."
    assert found["standard_contradicted"] == "Every appraiser contradicts the standard on part 37."
    assert (
        "16 bad parts still allows a miss rate of 17 %" in findings(analysed(frame(bad=16)))["no_miss_is_weak_evidence"]
    )


def test_the_paradox_is_explained_and_excuses_nothing():
    result = analysed(frame(good=48, bad=2, changes=rated("OK", [1], trials=(1, 2, 3))))
    assert "are “OK”" in findings(result)["kappa_paradox"]
    assert (result.verdict, result.findings[0].code) == ("unacceptable", "missed_bad_parts")


def test_a_stated_standard_is_kept_against_the_limits():
    data = frame().assign(**{"Reference value": lambda data: 9 + (data["Part"] < 20) * 2})
    result = analysed(data, limits=(None, 10))
    assert result.cohen_standard[0].kappa == 1
    assert "part 20 conflicts" in findings(result)["standard_conflicts_with_limits"]


def test_disagreement_and_accuracy_counts():
    found = figures(analysed(frame(changes=rated("OK", [1, 2], trials=(1, 2, 3)) | rated("NOK", [30], trials=(2,)))))
    mine = {key[2:]: value for key, value in found.items() if key[:2] == ("each_vs_standard", "A")}
    assert (mine["OK", "NOK", "always_wrong_count"], mine["OK", "NOK", "always_wrong_percent"]) == (2, 10)
    assert (mine["mixed_count",], mine["mixed_percent",], mine["accuracy_trial_2",]) == (1, 2, 94)
    assert (mine["accuracy",], mine["NOK", "accuracy"]) == (100 * 143 / 150, 90)
    assert found["overall_accuracy", "miss_rate"] == 100 * 6 / 180


def test_results_are_immutable_and_show_in_a_notebook():
    result = analysed(frame(appraisers=["<b>", "B"]))
    with pytest.raises(AttributeError):
        result.cohen[0].kappa = 0
    with pytest.raises(ValueError, match="read-only"):
        result.study.ratings[0] = 0
    assert list(result.to_frame()) == [
        "section",
        "appraiser",
        "versus",
        "category",
        "versus_category",
        "statistic",
        "value",
        "note",
    ]
    assert "<table" in result._repr_html_()
    assert "<b>" not in result._repr_html_() + result.cohen[0]._repr_html_()
