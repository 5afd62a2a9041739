"""Evidence, defect classes and the grey zone. Lengths are in percent of the tolerance."""

import html
import re

import numpy as np
import pandas as pd
import pytest
from gauges import LIMITS, rated
from helpers import analysed, figures, frame, pages, reader, report_html, write
from hypothesis import given
from hypothesis import strategies as st

import msa5
from msa5.archive.report import report_bytes
from msa5.archive.verify import verify

MIDDLE = list(range(30, 70, 2))
LOWER, UPPER = [-30, -20, -8, -4, -1, 1, 4, 8], [92, 96, 99, 101, 104, 108, 120, 130]
HARD = [*LOWER, *MIDDLE, *UPPER]
ALL_RULES = pytest.mark.parametrize("rules", ["aiag", "bosch", "signal_detection"])


def gauged(values=HARD, accepted=None, **settings):
    return analysed(rated(values, accepted), **{"limits": LIMITS, **settings})


def outcome(result):
    return result.verdict, *(gap.code for gap in result.judgement.gaps[:1])


def words(result):
    text = re.sub(r"<[^>]*>", " ", report_html(result).split("<body>")[1])
    return " ".join(html.unescape(text).split())


@pytest.mark.parametrize("rules", ["aiag", "bosch"])
@pytest.mark.parametrize(
    ("blanks", "expected"),
    [
        ([(1, 1), (1, 2), (1, 3)], ("incomplete", "bad_part_unrated")),
        ([(1, 1), (2, 1), (3, 1)], ("acceptable",)),
        ([(1, 1), (2, 1), (3, 1), (4, 1)], ("incomplete", "blanks_on_bad_parts")),
    ],
)
def test_blanks_on_bad_parts_may_be_misses(rules, blanks, expected):
    changes = {(part, "B", trial): "" for part, trial in blanks}
    assert outcome(analysed(frame(changes=changes), rules=rules)) == expected


def test_every_rated_part_needs_a_standard_that_is_no_vote():
    data = frame()
    assert outcome(analysed(data.assign(Standard=data["Standard"].mask(data["Part"] == 30, "")))) == (
        "incomplete",
        "missing_standard",
    )
    assert outcome(analysed(data, standard_is_vote=True)) == ("incomplete", "standard_is_vote")


@ALL_RULES
def test_each_side_of_each_limit_needs_hard_parts(rules):
    assert gauged(rules=rules).verdict == "acceptable"
    assert gauged([10.0 if value == 8 else value for value in HARD], rules=rules).verdict == "acceptable"
    for dropped, wanted in ((-8, "-10 to 0"), (8, "0 to 10"), (92, "90 to 100"), (108, "100 to 110")):
        result = gauged([value for value in HARD if value != dropped], rules=rules)
        assert (result.verdict, str(result.reason).endswith(f"Add 1 part of {wanted}.")) == ("incomplete", True)


@ALL_RULES
def test_easy_parts_leave_a_gauge_unjudged(rules):
    assert outcome(gauged([-90, -80, -70, *MIDDLE, 170, 180, 190], rules=rules)) == (
        "incomplete",
        "few_parts_near_limit",
    )


def test_fewer_ratings_need_more_parts():
    result = analysed(rated(HARD, appraisers="AB", trials=2), limits=LIMITS)
    assert "Add 4 parts of 0 to 10 and 4 parts of -10 to 0." in str(result.reason)


def test_reference_values_need_a_scale():
    one_sided = [*MIDDLE, *UPPER]
    assert outcome(gauged(limits=None)) == ("incomplete", "no_limits")
    assert outcome(gauged(one_sided, limits=(None, 100))) == ("incomplete", "no_tolerance")
    assert gauged(one_sided, limits=(None, 100), process_sigma=15).verdict == "acceptable"


def test_a_study_of_one_limit_says_so():
    unconfined, confined = gauged([*MIDDLE, *UPPER]), gauged([*MIDDLE, *UPPER], studied_limit="upper")
    assert (unconfined.verdict, confined.verdict) == ("incomplete", "acceptable")
    assert 'studied_limit = "upper"' in str(unconfined.hints[0])
    assert "studied_limit" not in words(unconfined)
    assert "This study covers only the upper limit." in words(confined)
    with pytest.raises(msa5.InputError, match="open"):
        gauged(limits=(None, 100), studied_limit="lower")


def test_a_standard_that_excuses_the_gauge_does_not_let_it_pass():
    data = rated(HARD, {101: 9})
    data.loc[data["Reference value"] == 101, "Standard"] = "OK"
    assert outcome(analysed(data, limits=LIMITS)) == ("incomplete", "standard_conflicts_with_limits")


@pytest.mark.parametrize(
    ("accepted", "published", "judged", "verdict"),
    [
        ({}, 2, 2, "acceptable"),
        ({99: 6, 101: 3}, 5, 8, "acceptable"),
        ({96: 8}, 5.5, 9, "acceptable"),
        ({104: 1, 99: 8}, 7, 12, "marginal"),
        ({101: 9, 104: 9, 108: 9, 120: 9}, 6, 30, "marginal"),
        ({92: 8}, 17.5, 33, "unacceptable"),
    ],
)
def test_the_verdict_takes_the_wider_zone_with_its_limit(accepted, published, judged, verdict):
    result = gauged(accepted=accepted, rules="signal_detection")
    found = figures(result)
    assert (found["grey_zone", "percent_grr"], found["grey_zone", "percent_grr_judged"]) == (published, judged)
    assert result.verdict == verdict


def test_a_zone_without_an_end_can_fail_but_not_pass():
    short = [value for value in HARD if value < 110]
    assert outcome(gauged(short, {108: 1}, rules="signal_detection")) == ("incomplete", "open_grey_zone")
    assert gauged([*short, 140], {140: 1}, rules="signal_detection").verdict == "unacceptable"


def test_signal_detection_needs_nine_ratings_and_every_value():
    many = [*HARD, -6, -2, 2, 6, 94, 98, 102, 106]
    assert outcome(analysed(rated(many, trials=2), limits=LIMITS, rules="signal_detection")) == (
        "incomplete",
        "few_ratings_per_part",
    )
    assert outcome(analysed(frame(), rules="signal_detection")) == ("incomplete", "no_reference_values")
    data = rated(HARD).astype({"Reference value": object})
    data.loc[data["Part"] == 15, "Reference value"] = ""
    assert outcome(analysed(data, limits=LIMITS, rules="signal_detection")) == ("incomplete", "missing_reference_value")


@pytest.mark.parametrize("rules", ["aiag", "bosch"])
def test_one_wrong_decision_deep_inside_is_at_best_marginal(rules):
    result = gauged(accepted={40: 8}, rules=rules)
    assert (result.verdict, result.judgement.deciding.value) == ("marginal", 43)


def test_errors_at_the_edge_of_the_band_do_not_pass_by_a_lucky_zone():
    edge = [limit + offset for limit in LIMITS for offset in (-10, -9.9, -9.8, 9.8, 9.9, 10)]
    values = [*edge, *MIDDLE, *range(-60, -40, 2), *range(140, 160, 2)]
    assert gauged(values, {109.8: 1}, rules="bosch").verdict == "acceptable"
    # Four errors in 108 ratings lie 1.79 sigma out, so six sigma is 33 % of the tolerance.
    result = gauged(values, {109.8: 1, 90.2: 8, -9.8: 1, 9.8: 8}, rules="bosch")
    assert (outcome(result), "over 33\xa0%" in str(result.reason)) == (("incomplete", "hidden_spread"), True)


def test_an_honest_study_is_told_of_signal_detection():
    result = gauged(accepted={99: 5, 101: 5})
    assert result.verdict == "unacceptable"
    assert re.search(
        "Every wrong rating lies inside a grey zone of %GRR = 8.0 %.{30,90}signal_detection", words(result)
    )


@given(
    st.lists(
        st.tuples(st.sampled_from(HARD), st.integers(1, 9)), min_size=1, max_size=4, unique_by=lambda each: each[0]
    )
)
def test_more_wrong_decisions_never_improve_the_zones_verdict(errors):
    accepted = [(value, 9 - wrong if 0 <= value <= 100 else wrong) for value, wrong in errors]
    before, after = (gauged(accepted=dict(each), rules="signal_detection") for each in (accepted[:-1], accepted))
    assert after.grey_zone.percent_grr_judged >= before.grey_zone.percent_grr_judged
    assert after.verdict.severity >= before.verdict.severity


def with_a_crack(accepts, column):
    """One crack among 100 bad parts, which A accepts in so many of four trials."""
    data = frame(good=100, bad=100, trials=4, changes={(1, "A", trial + 1): "OK" for trial in range(accepts)})
    classes = np.select([data["Part"] == 1, data["Part"] <= 100], ["Crack", "Burr"], "")
    if column == "Standard":
        return data.assign(**{key: data[key].mask(data[key] == "NOK", classes) for key in ("Rating", "Standard")})
    return data.assign(**{column: classes})


@pytest.mark.parametrize(
    ("column", "settings"), [("Standard", {}), ("Defect", {}), ("Kind", {"defect_column": "Kind"})]
)
def test_a_class_that_is_mostly_accepted_is_not_seen(column, settings):
    assert analysed(with_a_crack(2, column), **settings).verdict == "acceptable"
    result = analysed(with_a_crack(3, column), **settings)
    assert (result.verdict, figures(result)["defect_class", "A", "Crack", "miss_rate"]) == ("unacceptable", 75)
    assert "Crack 1 75.0 % (3/4) 0.0 % (0/4)" in words(result)
    assert analysed(with_a_crack(3, column), rules="bosch", **settings).verdict == "marginal"


def test_a_column_of_what_each_appraiser_saw_classes_nothing():
    data = frame()
    data["Defect"] = np.where(data["Rating"] == "OK", "", np.where(data["Appraiser"] == "A", "Burr", "Dent"))
    assert analysed(data).class_misses == ()
    with pytest.raises(msa5.InputError, match="two defect classes"):
        analysed(data, defect_column="Defect")


def test_fords_design():
    assert analysed(frame(), rules="ford").verdict == "acceptable"
    for design, gap in (
        ({"appraisers": "AB"}, "few_appraisers"),
        ({"trials": 2}, "few_trials"),
        ({"good": 29}, "few_parts"),
    ):
        assert outcome(analysed(frame(**design), rules="ford")) == ("incomplete", gap)
    assert analysed(frame(appraisers="A"), rules="ford", purpose="appraiser").verdict == "acceptable"
    offsets = [1, 2, 3, 4, 5, 6]
    near = [limit + sign * offset for limit in LIMITS for sign in (1, -1) for offset in offsets]
    assert gauged([*near, *range(30, 56)], rules="ford").verdict == "acceptable"
    assert outcome(gauged([*near[1:], *range(30, 57)], rules="ford")) == ("incomplete", "near_share")
    assert "second-hand" in words(analysed(frame(), rules="ford"))


def test_measurements_are_refused():
    sizes = [[part, "A", trial, 5 + part % 3 / 2] for part in range(1, 9) for trial in (1, 2)]
    measured, graded = (
        pd.DataFrame(sizes, columns=["Part", "Appraiser", "Trial", name]) for name in ("Measurement", "Rating")
    )
    for data in (measured, graded.assign(Rating=graded["Rating"] + 0.01)):
        with pytest.raises(msa5.InputError, match="variable gauge"):
            msa5.load_study(data)
    assert msa5.load_study(measured, ordinal=True).categories == msa5.load_study(graded).categories == ("5", "5.5", "6")


def test_a_customers_page_holds_no_note_to_ourselves():
    passed, unlabelled = (
        words(analysed(frame(bad=16))),
        words(analysed(frame(labels=("1", "0"), appraisers="A", trials=1))),
    )
    assert "under 17.1 % (95 % confidence). To show 2 % takes 149 bad parts" in passed
    assert not re.search("(?i)fragile|setting|needs? (two|three|reference)|lighting|train", passed + unlabelled)
    by_bosch = words(analysed(frame(), rules="bosch"))
    assert "AIAG-style" not in by_bosch
    assert re.search("Bosch Booklet 10, procedure 7 msa5's own 2 trials; 20 parts", by_bosch)


def test_limits_keep_their_digits_and_unit():
    data = rated(HARD).assign(**{"Reference value": lambda data: (12 + data["Reference value"] / 1000).round(3)})
    text = words(analysed(data, limits=(12, 12.1), unit="mm", language="de"))
    assert "12,000 bis 12,100 mm" in text
    values = re.findall(r"(1[12],\d{3}) [+−×]", text)
    assert values == sorted(values) and len(values) == len(HARD)


def test_anonymize_leaves_no_name_on_a_page_or_in_an_attachment(tmp_path):
    names = ["Ines Berg", "Ömer Kaya"]
    data = with_a_crack(3, "Defect").query("Appraiser != 'C' and (Part < 15 or Part > 185)")
    wide = data.assign(Run=data["Appraiser"].map(dict(zip("AB", names, strict=True))) + "-" + data["Trial"].astype(str))
    wide = wide.pivot(index=["Part", "Standard", "Defect"], columns="Run", values="Rating").reset_index()
    path = write(tmp_path / "kaya_retest.csv", wide.to_numpy().tolist(), list(wide))
    result = analysed(path, anonymize=True, notes="INES was new.", rating_columns=list(wide)[3:])
    pdf = report_bytes(result, ".pdf")
    everything = " ".join([*pages(pdf), *(each[0].decode() for each in reader(pdf).attachments.values())])
    assert not re.search(r"(?i)\bines|berg|ömer|kaya", everything + result.to_frame().to_csv())
    assert "A mostly accepted parts with the defect “Crack”" in everything
    assert (result.study.people, verify(pdf).passed) == (tuple(names), True)


@pytest.mark.parametrize("spelling", ["Mueller", "MULLER", "Mu\N{COMBINING DIAERESIS}ller", "Weiss"])
def test_anonymize_knows_how_file_names_spell_a_name(tmp_path, spelling):
    path = tmp_path / f"retest_{spelling}.csv"
    rated(HARD, appraisers=["Müller", "Weiß"]).to_csv(path, index=False)
    study = msa5.load_study(path, limits=LIMITS, anonymize=True, reference_source="Measured by Weiß")
    assert re.fullmatch(r"retest_[AB]\.csv", study.source.name)
    assert study.settings.reference_source == "Measured by B"


def test_a_marginal_zone_is_not_called_that_of_a_fine_gauge():
    values = [*HARD, 118, 125]
    said = words(gauged(values, {value: 9 for value in values if 100 < value <= 118}))
    assert "which is a marginal width" in said and "fine gauge" not in said


def test_grades_are_not_said_to_meet_limits_on_rates():
    grades = pd.DataFrame([(part, trial, part % 3 + 1, part % 3 + 1) for part in range(21) for trial in (1, 2)])
    grades.columns = ["Part", "Trial", "Rating", "Standard"]
    page = report_html(analysed(grades.assign(Appraiser="A"), ordinal=True))
    assert "the rates do not apply" in page and "Rated both ways" not in page
