import numpy as np
import pandas as pd
import pytest
from benchmarks.plan_chances import DESIGNS, passes
from helpers import HEAD, analysed, pages, run
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

import msa5
from msa5.kinds.agreement.analysis.figures import statistics
from msa5.kinds.agreement.analysis.judge import judge
from msa5.kinds.agreement.planning import chances
from msa5.kinds.agreement.planning.design import Design
from msa5.kinds.agreement.planning.flawless import BAD, GOOD, flawless_study
from msa5.settings import Settings
from msa5.settings.rules import CRITERIA, Limits, RuleSet
from msa5.stats.simulated_errors import ErrorStudies


def test_the_usual_design_by_hand():
    plan = msa5.plan(parts=50, bad=16, appraisers=3, trials=3)
    # One miss in 48 ratings is over 2 %, so a pass needs 144 right ratings, or 16 right parts.
    assert plan.chance(miss_rate=1) == pytest.approx(100 * 0.99**144)
    assert plan.chance(miss_rate=5, repeated=True) == pytest.approx(100 * 0.95**16)
    # One of 34 good parts is within 5 %, and two are not.
    assert plan.chance(false_alarm_rate=2, repeated=True) == pytest.approx(100 * stats.binom.cdf(1, 34, 0.02))
    # Each appraiser may have 5 false alarms in 102 ratings. No other limit is reached sooner.
    assert plan.chance(false_alarm_rate=5) == pytest.approx(100 * stats.binom.cdf(5, 102, 0.05) ** 3, abs=1.5)
    assert plan.shown_without_error("miss_rate") == pytest.approx(100 * (1 - 0.05 ** (1 / 16)))
    assert plan.shown_by_a_pass("miss_rate") == pytest.approx(100 * (1 - 0.05 ** (1 / 16)))
    assert plan.parts_needed("miss_rate") == {2: 149, 5: 59}


@pytest.mark.parametrize("rules", ["aiag", "bosch"])
@pytest.mark.parametrize("design", DESIGNS, ids=str)
def test_the_chances_are_those_of_simulated_studies(design, rules):
    """tests/benchmarks/plan_chances.py does the same with more studies, and for every line of the plan."""
    plan, count = msa5.plan(*design, rules=rules), 50
    for criterion, rate, repeated in (("miss_rate", 2, False), ("false_alarm_rate", 3, rules == "bosch")):
        passed = passes(design, rules, criterion, rate, repeated, count)
        chance = plan.chance(**{criterion: rate}, repeated=repeated) / 100
        assert stats.binomtest(passed, count, chance).pvalue > 0.005


@settings(max_examples=40)
@given(st.integers(0, 10**6), st.integers(1, 4), st.integers(2, 4), st.sampled_from([BAD, GOOD]))
def test_each_simulated_figure_is_the_worst_that_a_report_judges(seed, appraisers, trials, kind):
    chance = np.random.default_rng(seed)
    names = ("cohen_kappa", "fleiss_kappa", "effectiveness", "within_agreement", "miss_rate", "false_alarm_rate")
    rules = RuleSet(name="all", **{name: Limits(acceptable=0.8 if "kappa" in name else 50) for name in names})
    study = flawless_study(Design.of(22, appraisers, trials, Settings()), 7, Settings(), rules)
    wrong = chance.random((1, appraisers, trials, 7 if kind == BAD else 15)) < chance.random() * 0.3
    scores = judge(statistics(chances.with_errors(study, kind, wrong[0]))).scores
    judged = {name: [score.value for score in scores if score.criterion == name] for name in names}
    simulated = ErrorStudies(wrong, 22)
    for name in names[:4]:
        assert getattr(simulated, name)()[0] == pytest.approx(min(judged[name]), abs=1e-11)
    assert simulated.error_rate()[0] == max(judged["miss_rate"] + judged["false_alarm_rate"])


def test_every_criterion_of_a_rule_set_is_planned_for(tmp_path):
    names = [name for name in RuleSet.model_fields if name in CRITERIA]
    for name in (name for name in names if name != "percent_grr"):
        limit = 1 if "kappa" in name else 0 if name.endswith("rate") else 100
        (tmp_path / "r.toml").write_text(f"{name} = {{ acceptable = {limit} }}")
        plan = msa5.plan(30, 10, 2, 2, rules=tmp_path / "r.toml")
        erring, ratings = ("false_alarm_rate", 80) if name == "false_alarm_rate" else ("miss_rate", 40)
        assert plan.chance(**{erring: 1}) == pytest.approx(100 * 0.99**ratings, abs=0.5)
        assert repr(plan)


def test_appraisers_who_rate_alike_are_compared_once():
    study = flawless_study(
        Design.of(22, 100, 2, Settings()), 7, Settings(), RuleSet(name="r", cohen_kappa=Limits(acceptable=0.8))
    )
    wrong = np.zeros((100, 2, 7), bool)
    wrong[3, 0, 0] = wrong[60, 0, 1] = True
    kappas = [each.kappa for each in statistics(chances.with_errors(study, BAD, wrong)).cohen]
    # The two who err differ in 2 of 44 ratings, and each calls 13 bad.
    assert min(kappas) == pytest.approx(1 - 2 * 44 / (2 * 13 * 31))
    assert len(kappas) == 6


def test_chances_that_leave_out_grr_say_so(tmp_path):
    (tmp_path / "r.toml").write_text("miss_rate = { acceptable = 2 }\npercent_grr = { acceptable = 10 }")
    assert "less likely" in " ".join(repr(msa5.plan(rules=tmp_path / "r.toml")).split())
    assert "less likely" not in " ".join(repr(msa5.plan()).split())


def test_a_simulation_that_the_verdict_contradicts_gives_no_plan(monkeypatch):
    monkeypatch.setattr(ErrorStudies, "error_rate", lambda self: np.zeros(len(self.wrong)))
    with pytest.raises(msa5.CrossCheckError):
        msa5.plan()


@pytest.mark.parametrize(
    ("design", "values", "code"),
    [
        ((19, 8, 3, 3), {}, "few_parts"),
        ((50, 4, 3, 3), {}, "few_bad_parts"),
        ((50, 16, 3, 1), {}, "one_trial"),
        ((50, 16, 2, 3), {"rules": "ford"}, "few_appraisers"),
        ((50, 5, 3, 3), {"limits": (1, 2)}, "few_parts_near_limit"),
        ((50, 16, 3, 3), {"limits": (None, 2)}, "no_tolerance"),
        ((50, 16, 2, 3), {"rules": "signal_detection"}, "few_ratings_per_part"),
    ],
)
def test_a_design_without_enough_evidence_cannot_pass(design, values, code):
    plan = msa5.plan(*design, **values)
    assert code in [gap.code for gap in plan.gaps]
    assert "Cannot pass" in repr(plan)
    assert all(curve.chance(0) == 0 for curve in plan.curves.values())


@pytest.mark.parametrize(("rules", "appraisers"), [("aiag", "AB"), ("ford", "ABC")])
def test_the_values_asked_for_are_just_enough(rules, appraisers):
    plan = msa5.plan(50, 20, len(appraisers), 3, rules=rules, limits=(10, 20))
    assert not plan.gaps
    values = []
    for wanted in plan.wanted:
        low, high = max(wanted.low, 5), min(wanted.high, 25)
        have = sum(low <= value <= high for value in values)
        values += [low + (high - low) / 4] * (wanted.count - have)

    def verdict(values):
        values = [*values, *[15] * (50 - len(values))]
        lines = [
            [part, name, trial, label, label, value]
            for part, value in enumerate(values)
            for label in ["OK" if 10 <= value <= 20 else "NOK"]
            for name in appraisers
            for trial in (1, 2, 3)
        ]
        return analysed(pd.DataFrame(lines, columns=[*HEAD, "Reference value"]), rules=rules, limits=(10, 20)).verdict

    assert (verdict(values), verdict(values[1:])) == ("acceptable", "incomplete")


@pytest.mark.parametrize("more", [{}, {"process_sigma": 0.5}, {"studied_limit": "upper"}])
def test_a_perfect_gauge_passes_on_grr_with_the_farthest_values_asked_for(more):
    judging = {"rules": "signal_detection", "limits": (10, 20), **more}
    values = [15] * 20
    for wanted in msa5.plan(**judging).wanted:
        values += [wanted.high if wanted.low in (10, 20) else wanted.low] * wanted.count
    lines = [
        [part, name, trial, label, label, value]
        for part, value in enumerate([*values, 25, 25])
        for label in ["OK" if 10 <= value <= 20 else "NOK"]
        for name in "ABC"
        for trial in (1, 2, 3)
    ]
    assert analysed(pd.DataFrame(lines, columns=[*HEAD, "Reference value"]), **judging).verdict == "acceptable"


@pytest.mark.parametrize("values", [{"bad": 0}, {"bad": 50}, {"trials": 0}, {"parts": 10**6}, {"rules": "nobody"}])
def test_numbers_that_make_no_study_are_refused(values):
    with pytest.raises(msa5.InputError):
        msa5.plan(**values)


def test_the_command_prints_the_plan_and_writes_one_page(tmp_path):
    (tmp_path / "msa5.toml").write_text('language = "de"\npaper = "letter"\nrules = "ford"')
    done = run("plan", "--bad", 16, "--limits", "9,9", "10,1", "--unit", "mm", "-o", "plan.pdf", cwd=tmp_path)
    (page,) = pages(tmp_path / "plan.pdf")
    for text in (page, " ".join(done.stdout.split())):
        assert all(words in text for words in ("23,5 %", "17,1 %", "149 für 2 %", "9,88 bis 9,90 mm", "Ford"))
