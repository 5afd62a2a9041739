"""The PPAP package."""

import datetime as dt
import random
import re
import subprocess

import pytest
from helpers import pages, reader, rows, run, write
from plants import FAILING, about

import msa5
from msa5.archive.verify import verify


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
    package = msa5.ppap(tmp_path, "4711")
    if "acept" in other:
        assert [each.state for each in package.standings] == ["unreadable", "current"]
    else:
        assert package.banner.grade == "unacceptable"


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
    package = msa5.ppap(tmp_path, "4711")
    assert str(package.banner.word) == ("Open points" if is_open else "All studies acceptable")
    assert len(package.enclosed) == 1
    if is_open and "5820" in other:
        pdf = package.pdf()
        assert f"G1 Not enclosed {days_ago(5)} – ✗ Unacceptable" in pages(pdf)[0]
        assert "5820" not in "".join(pages(pdf))
        assert verify(pdf).passed


@pytest.mark.parametrize(("days", "word"), [(50, "All studies acceptable"), (400, "Open points"), (-9, "Open points")])
def test_only_a_current_pass_leaves_no_open_point(tmp_path, days, word):
    write(tmp_path / "who" / "s.csv", settings=about("", days_ago(days)))
    package = msa5.ppap(tmp_path, "4711")
    assert str(package.banner.word) == word


def test_the_ppap_package_hides_nothing(plant, tmp_path, verapdf):
    done = run("ppap", plant, "--part-number", "4711", "-o", path := tmp_path / "p.pdf")
    assert done.returncode == 1
    text, pdf = [re.sub(r"\? Overdue \((.*?)\)", r"\1", page) for page in pages(path)], reader(path)
    starts = [pdf.get_destination_page_number(item) + 1 for item in pdf.outline if not isinstance(item, list)]
    titles = [item.title for item in pdf.outline if not isinstance(item, list)]
    assert titles[1:] == ["G1 Bore 2026-12-05", "G2 Bore 2026-01-31", "G4 Bore", "G5 Bore 2025-01-01"]
    for line in (
        f"AIAG Miss rate 13.3 % 2026-12-05 – ✗ Unacceptable {starts[1]}",
        f"studied on G2 Cohen's kappa 1.00 2026-01-31 2027-01-31 ✓ Acceptable {starts[2]}",
        f"? Undated – ✓ Acceptable {starts[3]}",
        "G5 · Bore Not enclosed 2026-02-01 – ? Unreadable",
        "G6 · Thread – – ? Never studied",
    ):
        assert line in text[0]
    assert "2025-06-01" not in text[0], "no older pass stands in"
    assert verify(path.read_bytes()).passed
    assert subprocess.run(
        [verapdf, "--flavour", "3a", "--format", "text", path], capture_output=True, text=True
    ).stdout.startswith("PASS")


def test_an_unknown_part_number_lists_the_known_ones(plant):
    done = run("ppap", plant, "--part-number", "47", cwd=plant)
    assert (done.returncode, "“4711” and “other”" in done.stderr) == (2, True)


@pytest.mark.parametrize("seed", range(3))
def test_the_package_holds_no_byte_of_a_file_that_is_not_its_own(tmp_path, seed):
    """Every text in the other files holds the word SECRET."""
    rng = random.Random(seed)
    write(tmp_path / "own.csv", settings=about("G1", days_ago(50)))
    for number in range(8):
        gauge, part = rng.choice([("G1", "SECRET-9"), ("G1", "4711 SECRET"), ("SECRET1", ""), ("SECRET2", "SECRET-9")])
        lines = rng.choice([FAILING, FAILING[:1] * 2, rows()])
        lines = [[f"SECRET{line[0]}", f"SECRET {line[1]}", *line[2:]] for line in lines]
        settings = about(gauge, days_ago(rng.randrange(99)), part, 'customer = "SECRET"')
        settings = settings.replace("Bore", "Bore SECRET") if part == "" or rng.random() < 0.5 else settings
        write(tmp_path / f"SECRET{number}.csv", lines, settings=settings)
    (tmp_path / "SECRET.dfq").write_text("SECRET")
    (tmp_path / "msa5.toml").write_text('ignore = ["SECRET-old"]')
    (tmp_path / "actions.csv").write_text(f"Gauge ID,Action,Owner,Closed\nG1,SECRET,SECRET,{days_ago(60)}")
    (tmp_path / "gauges.csv").write_text("Gauge ID,Part number,Owner\nG1,4711; SECRET-9,SECRET\nSECRET3,SECRET-9,")
    package = msa5.ppap(tmp_path, "4711", with_answered=True)
    pdf = reader(content := package.pdf())
    found = [
        content,
        pages(content),
        dict(pdf.attachments),
        pdf.outline,
        pdf.metadata,
        pdf.xmp_metadata.stream.get_data(),
    ]
    assert (package.is_open, [each.file for each in package.enclosed]) == (True, ["own.csv"])
    assert "SECRET" not in str(found)
