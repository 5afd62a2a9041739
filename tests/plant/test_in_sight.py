"""Ways in which a failure could drop out of sight, or something of one part could reach another's package."""

import datetime as dt
import json
from dataclasses import replace

import openpyxl
import pytest
from helpers import HEAD, SAMPLES, rows, write
from plants import FAILING, about
from summaries import DAY, action, day, standings, states, study

import msa5
from msa5.plant.action_table import read_actions
from msa5.plant.gauge_list import read_gauge_list
from msa5.plant.pages.overview import notes
from msa5.plant.records import Action, ListedGauge
from msa5.plant.selection import select
from msa5.plant.standing import assess
from msa5.plant.summary import Summary

FAILED = study("10-06", short=["Wen"])


def reviewed(folder):
    return [(each.label, each.state) for each in msa5.review(folder, "2026-12").standings]


def test_a_failed_study_that_serves_as_a_master_still_counts(tmp_path):
    ratings = {tuple(line[:3]): line[3] for line in FAILING}
    columns = [(name, trial) for name in "ABC" for trial in (1, 2, 3)]
    lines = [[part, standard, *(ratings[part, *each] for each in columns)] for part, *_, standard in FAILING[:50]]
    head = ["Part", "Standard", *(f"{name}-{trial}" for name, trial in columns)]
    write(tmp_path / "first.csv", lines, head, about("G1", "2026-10-06"))
    write(tmp_path / "second.csv", settings=about("G2", "2026-11-06", more='master = "first.csv"'))
    assert reviewed(tmp_path) == [("G1", "failed"), ("G2", "current")]


def test_only_a_text_called_readme_is_passed_over(tmp_path):
    write(tmp_path / "readme.csv", FAILING, settings=about("G1", "2026-10-06"))
    (tmp_path / "README.txt").write_text("Our studies")
    assert reviewed(tmp_path) == [("G1", "failed")]


def write_book(path, other_gauge, other_lines):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, gauge, date, lines in (("Oct", "G1", "10-06", rows()), ("Nov", other_gauge, "11-06", other_lines)):
        sheet = book.create_sheet(title)
        for line in (["Gauge ID:", gauge], ["Part number:", "4711"], ["Date:", f"2026-{date}"], [], HEAD, *lines):
            sheet.append(line)
    book.save(path)


@pytest.mark.parametrize(
    ("gauge", "lines", "settings", "expected"),
    [
        ("G1", FAILING, 'sheet = "Oct"', [("G1", "unreadable"), ("G1", "current")]),
        ("G2", FAILING, 'sheet = "Oct"\ngauge_id = "G1"', [("G1", "current"), ("G2", "unreadable")]),
        ("G2", FAILING, 'select = "G1"', [("G1", "current"), ("G2", "unreadable")]),
        ("G2", FAILING, 'select = "G2"', [("G2", "failed")]),
        ("G1", FAILING, 'sheet = "Oct"\nignore_ranges = ["Nov!"]', [("G1", "current")]),
        ("G1", rows(), 'sheet = "Oct"', [("G1", "current")]),
    ],
)
def test_a_failure_that_a_setting_leaves_out_is_named(tmp_path, gauge, lines, settings, expected):
    write_book(tmp_path / "s.xlsx", gauge, lines)
    (tmp_path / "s.toml").write_text(settings)
    assert reviewed(tmp_path) == expected
    is_named = any("leaves out this study" in each for each in msa5.ppap(tmp_path, "4711").problems)
    assert is_named == ("unreadable" in str(expected))


def test_an_undated_failure_may_be_later_than_the_retirement():
    listed = [ListedGauge("G-17", retired=day("06-01"))]
    assert states(study(None, short=["Wen"]), listed=listed) == ["failed"]
    assert states(study("05-01", short=["Wen"]), listed=listed) == ["retired"]


@pytest.mark.parametrize(
    ("heading", "field"),
    [
        *((each, "due") for each in ("Complete by", "Completion target", "Planned completion", "Erledigt bis")),
        *((each, "closed") for each in ("Closed on", "Completion date", "Actual completion", "Erledigt am", "Done")),
        *((each, "concession_until") for each in ("Concession", "Deviation valid until", "Sonderfreigabe bis")),
        *((each, None) for each in ("Closed by", "Erledigt von", "Deviation", "Concession no.", "Concession date")),
        *((each, "appraiser") for each in ("Employee", "Trainee", "Name", "Bewerter")),
        *((each, "owner") for each in ("Person responsible", "Person in charge", "Assigned to")),
    ],
)
def test_what_a_heading_of_the_actions_table_means(tmp_path, heading, field):
    path = write(tmp_path / "actions.csv", [["G1", "Lamp", "2026-10-12"]], ["Gauge ID", "Action", heading])
    value = "2026-10-12" if field in ("appraiser", "owner") else dt.date(2026, 10, 12)
    assert read_actions(path).entries == [Action("G1", action="Lamp", **({field: value} if field else {}))]


def test_an_action_or_concession_for_one_part_leaves_the_others_alone(tmp_path):
    head = ["Gauge ID", "Part number", "Action", "Closed", "Concession until"]
    (taken,) = read_actions(
        write(tmp_path / "a.csv", [["G-17", "5820", "Lamp", "2026-10-12", "2027-03-01"]], head)
    ).entries
    both = study("10-06", short=["Wen"], part_number="4711, 5820")
    found = {each.part_number: each.concession_until for each in standings(both, actions=[taken])}
    assert found == {"4711": None, "5820": dt.date(2027, 3, 1)}
    easier = study("11-06", trials=2)
    assert states(FAILED, easier, actions=[taken]) == ["failed"]
    assert states(FAILED, easier, actions=[replace(taken, part_number="4711")]) == ["current"]
    assert states(FAILED, easier, actions=[action("10-12")]) == ["current"]


def test_a_covered_gauge_says_how_its_repeat_counts():
    (covered,) = standings(study("10-06", short=["Wen"], covers=["G-18"]), study("11-06"))[1].points
    assert "A study of G-17 counts here only with the setting covers." in str(covered.remedy)


@pytest.mark.parametrize(("months", "is_noted"), [(6, True), (12, False), (24, False)])
def test_the_skills_matrix_has_the_date_of_the_certificate(months, is_noted):
    listed = [ListedGauge("G-17", interval_months=months)]
    state = assess([study("11-01", ["Noor"], purpose="appraiser")], listed, [], DAY)
    assert [each.expires for each in state.qualifications] == [day("2027-11-01")]
    assert any("interval_months = 6" in str(each) for each in notes(state, {})) == is_noted


def test_a_part_that_is_not_found_may_be_in_an_unreadable_file(tmp_path):
    (tmp_path / "broken.xlsx").write_bytes(b"PK\3\4")
    with pytest.raises(msa5.InputError, match=r"could not be read.*broken\.xlsx"):
        msa5.ppap(tmp_path, "4711")


@pytest.mark.parametrize("rules", ["aiag", "bosch", "ford", "signal_detection"])
def test_a_summary_from_the_cache_prints_as_a_fresh_one(rules):
    """A rerun tells by this text whether the review has changed."""
    for fresh in msa5.review(SAMPLES / "plant" / "assembly", rules=rules).survey.studies:
        assert ascii(Summary.model_validate(json.loads(json.dumps(fresh.model_dump(), default=str)))) == ascii(fresh)


def test_an_unreadable_study_with_limits_does_not_stop_the_run(tmp_path):
    write(tmp_path / "s.csv", FAILING[:1] * 2, settings=about("G1", "2026-10-06", more="limits = [9.95, 10.05]"))
    assert reviewed(tmp_path) == [("G1", "unreadable")]


def test_a_qualified_person_fails_a_test_that_names_no_gauge():
    def test(name):
        return study("11-06", [name], [name], purpose="appraiser", gauge_id="")

    state = assess([study("10-06"), test("Wen")], [], [], DAY)
    assert [each.state for each in state.standings] == ["current", "failed"]
    assert "a gauge_id" in str(state.standings[1].points[0].remedy)
    assert select(state, "4711").is_open
    assert states(study("10-06"), test("Noor")) == ["current"]


def test_a_study_without_a_part_does_not_name_the_covers_customer(tmp_path):
    today = dt.date.today()
    write(tmp_path / "own.csv", settings=about("G1", today, more='customer = "Ours"'))
    write(tmp_path / "old.csv", settings=about("G2", today - dt.timedelta(9)))
    write(tmp_path / "new.csv", settings=about("G2", today, "", 'customer = "Theirs"'))
    package = msa5.ppap(tmp_path, "4711")
    assert package.document().settings.customer == "Ours"
    assert "no part number: new.csv" in str(package.notes[0])


def test_who_retired_a_gauge_is_no_date(tmp_path):
    path = write(tmp_path / "gauges.csv", [["G1", "Joe", "2026-06-01"]], ["Gauge ID", "Retired by", "Retired on"])
    assert read_gauge_list(path).entries == [ListedGauge("G1", retired=day("06-01"))]
