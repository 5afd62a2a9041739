"""Where each gauge stands: what answers a failure, due dates, identity and retirement."""

import pytest
from summaries import DAY, TEAM, action, day, standings, states, study

from msa5.plant.identity import id_key, may_be_part, person_key
from msa5.plant.records import ListedGauge
from msa5.plant.standing import assess
from msa5.plant.summary import rules_key
from msa5.settings.rules import built_in_rules

FAILED = study("10-06", short=["Wen"])
WITHOUT_WEN = ("Ines", "Olek", "Noor")
AIAG, BOSCH = map(built_in_rules, ("aiag", "bosch"))


@pytest.mark.parametrize(
    ("failure", "later", "objection"),
    [
        ({}, {}, None),
        ({}, {"people": ["wen"]}, None),
        ({}, {"gauge_id": "g 17"}, None),
        ({}, {"bad_parts": 12}, None),
        ({}, {"bad_parts": 11}, "11 bad parts, not 12"),
        ({}, {"trials": 2}, "2 trials, not 3"),
        ({}, {"people": WITHOUT_WEN}, "lacks Wen"),
        ({}, {"part_number": ""}, 'part_number = "4711"'),
        ({}, {"characteristic": ""}, 'characteristic = "Bore"'),
        ({"part_number": "", "characteristic": ""}, {}, None),
        ({}, {"gauge_id": "G-18", "covers": ["G-17"]}, "only covers"),
        ({}, {"studied_limit": "upper"}, "leaves out a limit"),
        ({"studied_limit": "upper"}, {}, None),
        ({"has_reference_values": True}, {}, "no reference values"),
        ({"missed_classes": ["Crack"]}, {"defect_classes": ["Burr"]}, "no part with “Crack”"),
        ({"missed_classes": ["Crack"]}, {"defect_classes": ["crack"]}, None),
        ({"rule_set": AIAG, "rules": "AIAG"}, {"rule_set": BOSCH}, "under the rule set AIAG"),
        ({"rule_set": AIAG}, {"rule_set": BOSCH, "passes_under": [rules_key(AIAG)]}, None),
        ({"causes_are_personal": False}, {"people": ["Wen"]}, "1 appraiser, not 3"),
        ({"people": "ABC", "short": "C"}, {"people": "C"}, "1 appraiser, not 3"),
        ({"people": "ABC", "short": "C"}, {"people": TEAM}, None),
        ({"gauge_id": "", "gauge_name": "Booth"}, {"gauge_id": "", "gauge_name": "booth"}, None),
        ({"gauge_id": "", "gauge_name": "B", "part_number": ""}, {"gauge_id": "", "gauge_name": "B"}, "gauge_id"),
    ],
)
def test_what_answers_a_failure(failure, later, objection):
    failed = study("10-06", **{"short": ["Wen"]} | failure)
    (found,) = (each for each in standings(failed, study("11-10", **later)) if failed in each.history)
    if objection:
        assert (found.state, found.verdict) == ("failed", "unacceptable")
        assert objection in str(found.points[0].remedy)
    else:
        assert (found.state, found.verdict, found.points) == ("current", "acceptable", ())


@pytest.mark.parametrize(
    "other", [{"date": "10-06"}, {"kind": "outside", "method": "R&R"}, {"people": ["Wen"], "purpose": "appraiser"}]
)
def test_a_pass_of_the_same_day_another_method_or_a_qualification_answers_nothing(other):
    assert "failed" in states(FAILED, study(**{"date": "11-10"} | other))


def test_retests_answer_one_person_each_and_move_no_due_date():
    failed, wen, olek = study("10-06", short=["Wen", "Olek"]), study("11-01", ["Wen"]), study("11-02", ["Olek"])
    assert standings(failed, wen)[0].points[0].appraisers == ("Olek",)
    (found,) = standings(failed, wen, olek)
    assert (found.verdict, found.evidence, found.due) == ("acceptable", (failed, wen, olek), day("2027-10-06"))


def test_a_failure_on_two_parts_is_answered_part_by_part():
    failed, one, other = (
        study("10-06", short=["Wen"], part_number="4711, 8200"),
        study("11-01"),
        study("11-02", part_number="8200"),
    )
    assert [each.parts for each in standings(failed)] == [("4711", "8200")]
    assert states(failed, one, actions=[action("10-12")]) == ["current", "failed"]
    assert states(failed, one, other) == ["current", "current"]


def test_a_qualification_is_told_how_to_become_a_retest():
    (found,) = standings(FAILED, study("11-10", ["Wen"], purpose="appraiser"))
    assert "only without the setting purpose" in str(found.points[0].remedy)


def test_a_failed_retest_counts_against_the_gauge():
    assert states(study("06-01"), study("11-01", ["Wen"], short=["Wen"]), study("11-05", ["Noor"])) == ["failed"]


@pytest.mark.parametrize(
    ("closed", "later", "state"),
    [
        (action("10-12", "Wen"), study("11-10", WITHOUT_WEN), "current"),
        (action("12-01", "Wen"), study("11-10", ["Ines", "Olek"]), "current"),
        (action("10-12", "Wen"), study("11-10", ["Noor"]), "failed"),
        (action("10-12", "Wen"), study("11-10", WITHOUT_WEN, trials=2), "failed"),
        (action("10-12", "Wen"), study("06-01"), "failed"),
        (action("10-12", "Olek"), study("11-10", WITHOUT_WEN), "failed"),
        (action("10-06", "Wen"), study("11-10", WITHOUT_WEN), "failed"),
        (action("2027-03-01", "Wen"), study("11-10", WITHOUT_WEN), "failed"),
        (action(None, "Wen"), study("11-10", WITHOUT_WEN), "failed"),
        (action("10-12"), study("11-10", WITHOUT_WEN, trials=2), "current"),
        (action("10-12"), study("11-10", ["Noor"]), "failed"),
        (action("10-12"), study("11-10", ["Noor"], purpose="gauge"), "current"),
        (action("11-20"), study("11-10", trials=2), "failed"),
        (action("10-12"), study("11-10", part_number="8200"), "failed"),
        (action("10-12", gauge="G-18"), study("11-10", trials=2), "failed"),
    ],
)
def test_what_a_closed_action_allows(closed, later, state):
    found = standings(FAILED, later, actions=[closed])[0]
    assert (found.state, found.answering_actions) == (state, (closed,) if state == "current" else ())


def test_actions_are_followed_from_one_failure_to_the_next():
    old, late, unrelated = action(due="03-01"), action(due="11-01", concession="2027-02-01"), action(due="09-01")
    studies = [study("02-01", short=["Wen"]), study("02-20"), FAILED]
    state = assess(studies, [], [old, late, unrelated, action(gauge="G-71")], DAY)
    assert {each.action.due: (each.progress, each.is_stray) for each in state.actions} == {
        old.due: ("done", False),
        late.due: ("overdue", False),
        unrelated.due: ("overdue", False),
        None: ("open", True),
    }
    (found,) = state.standings
    assert (old in found.actions, found.verdict, found.concession_until) == (False, "unacceptable", day("2027-02-01"))
    assert assess(studies, [], [late], day("2027-02-02")).standings[0].concession_until is None


@pytest.mark.parametrize(
    ("date", "months", "due", "status"),
    [
        ("2025-12-30", 12, "2026-12-30", "overdue"),
        ("2025-12-31", 12, "2026-12-31", "due"),
        ("2026-01-31", 12, "2027-01-31", "due"),
        ("2026-02-01", 12, "2027-02-01", "current"),
        ("2026-08-31", 6, "2027-02-28", "current"),
    ],
)
def test_due_dates(date, months, due, status):
    (found,) = standings(study(date, interval_months=months))
    assert (str(found.due), found.status) == (due, status)


@pytest.mark.parametrize(("purpose", "state"), [("", "overdue"), ("appraiser", "overdue"), ("gauge", "current")])
def test_a_smaller_study_moves_the_due_date_only_if_it_says_so(purpose, state):
    assert states(study("2025-06-01"), study("06-01", ["Noor"], purpose=purpose)) == [state]


@pytest.mark.parametrize(
    ("own", "in_list", "due"), [(6, 36, "2026-07-01"), (None, 36, "2029-01-01"), (24, 3, "2026-04-01")]
)
def test_the_shorter_stated_interval_holds(own, in_list, due):
    listed = [ListedGauge("G17", characteristic="Bore", interval_months=in_list)]
    (found,) = standings(study("01-01", interval_months=own, characteristic=""), listed=listed)
    assert str(found.due) == due


def test_each_limit_keeps_its_own_last_study():
    lower, upper = study("02-01", studied_limit="lower"), study("09-01", studied_limit="upper")
    (found,) = standings(study("2025-01-01"), lower, upper)
    assert (found.evidence, found.due) == ((lower, upper), day("2027-02-01"))


def test_a_study_counts_for_no_other_characteristic_or_part():
    uses = [("Bore", "4711"), ("Bore", "8200"), ("Depth", "4711")]
    listed = [ListedGauge("G-17", "", *use) for use in uses]
    assert states(study("05-05"), listed=listed) == ["current", "never_studied", "never_studied"]
    assert standings(study("05-05", part_number=""), listed=listed)[0].parts == ("4711", "8200")


def test_a_copy_of_an_old_pass_is_no_new_study():
    old, copy = study("2025-06-01", fingerprint="same"), study("11-10", fingerprint="same")
    assert (states(old, FAILED, copy), states(old, copy)) == (["failed"], ["overdue"])


def test_a_past_review_knows_nothing_later_but_a_slip_of_the_pen():
    state = assess([study("06-01"), FAILED, study("2062-01-01", short=["Wen"])], [], [], day("07-31"), DAY)
    assert [str(point.remedy) for point in state.standings[0].points] == [
        "Correct the date of 2062-01-01-unacceptable.csv: 2062-01-01 is in the future."
    ]


@pytest.mark.parametrize(
    ("entries", "state"),
    [
        ([{"retired": day("10-20")}], "retired"),
        ([{"retired": day("2027-01-20")}], "failed"),
        ([{"retired": day("09-01")}], "failed"),
        ([{"retired": day("10-20"), "characteristic": "Depth"}, {"characteristic": "Bore"}], "failed"),
        ([{"retired": day("10-20"), "method": "Attribute agreement"}, {}], "retired"),
        ([{"retired": day("10-20"), "method": "Analytic"}], "failed"),
    ],
)
def test_retirement(entries, state):
    found = standings(FAILED, listed=[ListedGauge("G-17", **each) for each in entries])
    assert [each.state for each in found if each.history == (FAILED,)] == [state]


def test_only_a_qualified_person_opens_a_point_by_failing_a_test():
    def test(date, name, fails=True, **more):
        return study(date, [name], short=[name] if fails else [], purpose="appraiser", **more)

    passed, lapse = study("06-01"), test("11-10", "Wen")
    assert states(passed, test("11-10", "Noor")) == ["current"]
    assert [point.concern for point in standings(passed, lapse)[0].points] == ["appraiser_failed"]
    assert states(passed, lapse, test("11-20", "Wen", False, trials=2)) == ["failed"]
    assert states(passed, lapse, test("11-20", "Wen", False)) == ["current"]
    assert states(passed, lapse, actions=[action("11-11", "Wen")]) == ["current"]


def test_qualifications_are_by_person_and_expire():
    studies = [FAILED, study("11-01", ["Noor", "B"], purpose="appraiser", interval_months=6)]
    studies.append(study("11-05", ["Wen"], trials=2))
    found = {each.appraiser: each.expires for each in assess(studies, [], [], DAY).qualifications}
    assert found == {"Ines": day("2027-10-06"), "Olek": day("2027-10-06"), "Wen": None, "Noor": day("2027-05-01")}


def test_spellings_of_ids():
    assert {id_key(each) for each in ("G-17", "g 17", "G.17", "G17", "G–17")} == {"g17"}
    assert len({id_key(each) for each in ("G-1-12", "G-11-2", "G-112")}) == 3
    assert {id_key(each) for each in ("n/a", "N.A.", "-", "none", "?", "keine", "TBD")} == {""}


def test_generic_names_are_nobody():
    assert not any(map(person_key, ["A", "2", "Appraiser 2", "Prüfer B", "OP-1", "Operator", "A1", "Inspector No. 3"]))
    assert all(map(person_key, ["Wen", "JS", "Jo B.", "Inspector 4711", "QC-11", "王伟"]))
    assert person_key("Müller, Jan") == person_key("jan mueller") != person_key("Jan Miller")


@pytest.mark.parametrize(
    ("wanted", "near", "other"),
    [
        (
            "4711",
            ["4711 Rev B", "4711/4712", "04711", "", "n/a", "47-11", "A4711", "Housing", "47xx", "47*"],
            ["8200-15", "47110", "48xx", "4x20"],
        ),
        ("4711-02", ["4711", "471102", "4711-02/03", "4711.2", "4711-XX"], ["4711-03", "4712-02", "4711-1x"]),
        ("4711 Rev A", ["4711 Rev B", "4711"], ["4712 Rev A"]),
    ],
)
def test_part_numbers_that_may_be_one(wanted, near, other):
    assert [each for each in (*near, *other) if may_be_part(each, wanted)] == near
