"""Gauge lists, as control plans have them."""

import pytest

from msa5.plant.gauge_list import read_gauge_list


@pytest.mark.parametrize(
    ("text", "gauges"),
    [
        ("Prüfmittel-Nr.;Prüfintervall (Monate)\nG1;6", [("G1", "", "", 6)]),
        ("Gauge ID,MSA interval (days),Calibration interval\nG1,365,3", [("G1", "", "", 12)]),
        (
            "Gauge ID,Interval\nG1,6 months\nG2,2 Jahre\nG3,",
            [("G1", "", "", 6), ("G2", "", "", 24), ("G3", "", "", None)],
        ),
        (
            "Part number:,4711\n\nPart/Process Number,Characteristic No.,Product characteristic,Tool No.,Gauge ID\n"
            "10,1,Bore,T-9,G1\n\nPrepared by:,,,,Date:",
            [("G1", "Bore", "4711", None)],
        ),
        (
            'Gauge ID,Sampling interval,MSA interval\n"G1, G2",50,annually\nG3,5,-',
            [("G1", "", "", 12), ("G2", "", "", 12), ("G3", "", "", None)],
        ),
        ("Gauge ID,Part number\nG7,4711; 4712", [("G7", "", "4711; 4712", None)]),
        ("ID,Gauge ID\n1,G1", [("G1", "", "", None)]),
        ("Part number:,4711\n\nGauge ID,Characteristic\nG1,Bore", [("G1", "Bore", "4711", None)]),
        (
            "Part number,Gauge ID,Product characteristic\n4711,G1,Bore\n,,Depth\n,G2,Thread",
            [("G1", "Bore", "4711", None), ("G1", "Depth", "4711", None), ("G2", "Thread", "4711", None)],
        ),
    ],
)
def test_gauge_lists_as_control_plans_word_them(tmp_path, text, gauges):
    (path := tmp_path / "gauges.csv").write_text(text, encoding="utf-8")
    found = read_gauge_list(path)
    assert [(g.gauge_id, g.characteristic, g.part_number, g.interval_months) for g in found.entries] == gauges
    assert found.faults == []


def test_an_interval_that_may_be_days_is_not_taken_for_months(tmp_path):
    (path := tmp_path / "gauges.csv").write_text("Gauge ID,Interval\nG1,365\nG2,6\n")
    found = read_gauge_list(path)
    assert [gauge.interval_months for gauge in found.entries] == [None, 6]
    assert "line 2, column B" in str(found.faults[0])


@pytest.mark.parametrize(
    "head",
    [
        "Gauge ID;Characteristic;Special Char. Class;Owner;Kind of study;Retired",
        "Prüfmittel-Nr.;Merkmal;Merkmalsklasse;Verantwortlich;MSA-Verfahren;Ausgemustert am",
    ],
)
def test_owner_class_kind_and_retirement(tmp_path, head):
    lines = [head, "G1;Bore;CC;Lab;analytic;20.10.2026", ";Depth;-;;;", "G2;Bore;∇;;;yes"]
    (path := tmp_path / "gauges.csv").write_text("\n".join(lines), encoding="utf-8")
    found = read_gauge_list(path)
    assert [(g.characteristic, g.special_class, g.owner, g.method, str(g.retired)) for g in found.entries] == [
        ("Bore", "CC", "Lab", "analytic", "2026-10-20"),
        ("Depth", "", "Lab", "", "None"),
        ("Bore", "∇", "", "", "None"),
    ]
    assert ["line 4, column F" in str(fault) for fault in found.faults] == [True]
