"""The PPAP package."""

import datetime as dt
import re
import subprocess

import pytest
from helpers import pages, reader, run, write
from plants import FAILING, about

from msa5.archive.verify import verify
from msa5.plant.ppap import gather


def days_ago(days):
    return dt.date.today() - dt.timedelta(days)


@pytest.mark.parametrize(
    "other",
    [
        about("G1", days_ago(5), "4712, 4711"),
        f'gauge_id = "G1"\ndate = {days_ago(5)}',
        about("G1", days_ago(5), more="acept = 1"),
        about("G1", days_ago(-400)),
        about("G7", days_ago(5), ""),
    ],
    ids=["several parts", "no part or characteristic", "typo in the settings", "future", "part from the gauge list"],
)
def test_a_failed_study_that_may_be_the_parts_is_on_the_cover(tmp_path, other):
    write(tmp_path / "old.csv", settings=about("G1", days_ago(50)))
    write(tmp_path / "new.csv", FAILING, settings=other)
    if "G7" in other:
        write(tmp_path / "gauges.csv", [["G7", "4711; 4712"]], ["Gauge ID", "Part number"])
    package = gather(tmp_path, "4711", {}, lambda *_: None)
    if "acept" in other:
        assert [(line.gauge, line.status) for line in package.lines] == [("G1", "unreadable")]
    else:
        assert package.status[0] == "unacceptable"


@pytest.mark.parametrize(
    ("other", "is_open"),
    [
        (about("G1", days_ago(5), "4711 Rev B"), True),
        (about("G1", days_ago(5), "5820"), True),
        (f'gauge_id = "G1"\ncharacteristic = "Bohrung"\ndate = {days_ago(5)}', True),
        (f'gauge_name = "Plug"\ncharacteristic = "Bore"\ndate = {days_ago(5)}', True),
        ("", True),
        (about("G1", days_ago(90), "5820"), False),
        (about("G2", days_ago(5), "5820"), False),
    ],
)
def test_a_later_failure_under_another_part_is_an_open_point_but_not_enclosed(tmp_path, other, is_open):
    write(tmp_path / "old.csv", settings=about("G1", days_ago(50), more='gauge_name = "Plug"'))
    write(tmp_path / "new.csv", FAILING, settings=other)
    package = gather(tmp_path, "4711", {}, lambda *_: None)
    assert str(package.status[1]) == ("Open points" if is_open else "All studies acceptable")
    assert len(package.results) == 1
    if is_open and "5820" in other:
        pdf = package.pdf()
        assert "✗ Unacceptable Not enclosed" in pages(pdf)[0]
        assert "5820" not in "".join(pages(pdf))
        assert verify(pdf).passed


@pytest.mark.parametrize(("days", "word"), [(50, "All studies acceptable"), (400, "Open points"), (-9, "Open points")])
def test_only_a_current_pass_leaves_no_open_point(tmp_path, days, word):
    write(tmp_path / "who" / "s.csv", settings=about("", days_ago(days)))
    package = gather(tmp_path, "4711", {}, lambda *_: None)
    assert (str(package.status[1]), package.lines[0].gauge) == (word, "s.csv")


def test_the_ppap_package_hides_nothing(plant, tmp_path, verapdf):
    done = run("ppap", plant, "--part-number", "4711", "-o", path := tmp_path / "p.pdf")
    assert done.returncode == 1
    text, pdf = [re.sub(r"\? Overdue \((.*?)\)", r"\1", page) for page in pages(path)], reader(path)
    starts = [pdf.get_destination_page_number(item) + 1 for item in pdf.outline if not isinstance(item, list)]
    assert [item.title for item in pdf.outline if not isinstance(item, list)][1:] == ["G1 Bore", "G2 Bore", "G4 Bore"]
    for line in (
        f"Bore G1 2026-12-05 ✗ Unacceptable {starts[1]}",
        f"Bore G3 2026-01-31 ✓ Acceptable {starts[2]}",
        f"Bore G4 ? Undated ✓ Acceptable {starts[3]}",
        "Bore G5 2026-02-01 ? Unreadable",
        "Thread G6 – ? Never studied",
    ):
        assert line in text[0]
    assert "2025" not in text[0], "no older pass stands in"
    assert verify(path.read_bytes()).passed
    assert subprocess.run(
        [verapdf, "--flavour", "3a", "--format", "text", path], capture_output=True, text=True
    ).stdout.startswith("PASS")


def test_an_unknown_part_number_lists_the_known_ones(plant):
    done = run("ppap", plant, "--part-number", "47", cwd=plant)
    assert (done.returncode, "“4711” and “other”" in done.stderr) == (2, True)
