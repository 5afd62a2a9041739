"""Where each gauge stands: its latest study, due date and status."""

import datetime as dt

import pytest
from plants import END

from msa5.plant.gauge_list import ListedGauge
from msa5.plant.standing import standings
from msa5.plant.summary import Summary


def study(date, verdict="acceptable", **more):
    return Summary(**{"file": f"{date}{verdict}", "gauge_id": "G", "date": date, "verdict": verdict, **more})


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
    (found,) = standings([study(date, interval_months=months)], [], END)
    assert (str(found.due), found.status) == (due, status)


def test_of_two_studies_on_one_day_the_worse_counts():
    assert standings([study("2026-05-05", "unacceptable"), study("2026-05-05")], [], END)[0].verdict == "unacceptable"


def test_a_study_of_one_characteristic_does_not_cover_another():
    gauges = [ListedGauge("g", characteristic=name) for name in ("Bore", "Depth")]
    found = standings([study("2026-05-05", characteristic="bore")], gauges, END)
    assert [(each.characteristic, each.status) for each in found] == [("bore", "current"), ("Depth", "never_studied")]


def test_a_pass_on_one_part_does_not_hide_a_failure_on_another():
    failed, passed = study("2026-05-05", "unacceptable", part_number="P1"), study("2026-06-06", part_number="P2")
    assert [(each.inspected, each.verdict) for each in standings([passed, failed], [], END)] == [
        ("(P1)", "unacceptable"),
        ("", "acceptable"),
    ]
    repeated = study("2026-06-01", part_number="p1")
    assert [each.verdict for each in standings([passed, failed, repeated], [], END)] == ["acceptable"]


@pytest.mark.parametrize(
    ("own", "in_list", "due"), [(6, 36, "2026-07-01"), (None, 36, "2029-01-01"), (24, 3, "2026-04-01")]
)
def test_the_shorter_stated_interval_holds(own, in_list, due):
    (found,) = standings([study("2026-01-01", interval_months=own)], [ListedGauge("G", interval_months=in_list)], END)
    assert str(found.due) == due


def test_the_lists_interval_holds_for_a_study_that_names_no_characteristic():
    study = Summary(file="s", gauge_id="G1", date=dt.date(2026, 3, 10), verdict="acceptable")
    (found,) = standings([study], [ListedGauge("G1", characteristic="Bore", interval_months=6)], END)
    assert (str(found.due), found.status) == ("2026-09-10", "overdue")
