"""The monthly review of a folder."""

import csv
import datetime as dt
import re
import subprocess
import time

import openpyxl
import pytest
from helpers import COMMAND, pages, reader, rows, run, write
from plants import END, FAILING, about

import msa5
from msa5.plant.monthly import run_review
from msa5.plant.survey import Work


def listed(out):
    with (out / "review.csv").open(encoding="utf-8") as file:
        return [
            tuple(row[key] for key in ("gauge_id", "verdict", "previous_verdict", "due", "status"))
            for row in csv.DictReader(file)
        ]


def changed_times(out):
    return {path.relative_to(out).as_posix(): path.stat().st_mtime_ns for path in out.rglob("*.pdf")}


def test_the_review_of_a_plant(plant):
    out = plant / "out"
    done = run("review", plant, "--month", "2026-12", "-o", out)
    assert done.returncode == 1
    assert "g5_new.csv: line 3" in done.stderr
    assert listed(out) == [
        ("G1", "unacceptable", "acceptable", "2027-12-05", "current"),
        ("G2", "acceptable", "", "2027-01-31", "due"),
        ("G3", "acceptable", "", "2027-01-31", "due"),
        ("G4", "acceptable", "", "", "undated"),
        ("G5", "", "", "", "unreadable"),
        ("G5", "acceptable", "", "2026-01-01", "overdue"),
        ("G6", "", "", "", "never_studied"),
    ]
    first = changed_times(out)
    assert set(first) == {
        "review.pdf",
        *(f"studies/{name}.pdf" for name in ("2025/g1", "2026/g1", "g2", "g4 ü#", "g5_old")),
    }
    text = pages(out / "review.pdf")
    assert "G1 · Bore · 4711 ✗ Unacceptable: Miss rate 13.3 %, B 26" in text[0]
    links = {each.get_object()["/A"]["/URI"] for each in reader(out / "review.pdf").pages[0].annotations}
    assert {"studies/2026/g1.pdf", "studies/g4%20%C3%BC%23.pdf"} <= links
    assert openpyxl.load_workbook(out / "review.xlsx")["Gauges"]["C2"].value == dt.datetime(2026, 12, 5)

    # A rerun redoes only what changed, and does not take its own output for studies.
    run("review", plant, "--month", "2026-12", "-o", out)
    assert changed_times(out) == first
    (plant / "g2.toml").write_text(about("G2", "2026-03-01"))
    (out / "studies" / "g5_old.pdf").write_text("damaged")
    run("review", plant, "--month", "2026-12", "-o", out)
    assert {name for name, when in changed_times(out).items() if when != first[name]} == {
        "review.pdf",
        "studies/g2.pdf",
        "studies/g5_old.pdf",
    }


def test_a_past_review_in_german_without_reports(plant, tmp_path):
    done = run("review", plant, "--month", "2025-12", "-o", tmp_path / "out", "--summary-only", "--language", "de")
    assert (done.returncode, list(changed_times(tmp_path / "out"))) == (0, ["review.pdf"])
    assert listed(tmp_path / "out")[0] == ("G1", "acceptable", "", "2026-06-01", "current")
    assert "Maßnahmen" in pages(tmp_path / "out" / "review.pdf")[0]


def test_stricter_rules_reach_cached_studies(tmp_path):
    write(tmp_path / "in" / "a.csv", settings=about("G1", "2026-12-01"))
    (tmp_path / "in" / "msa5.toml").write_text('rules = "own.toml"')
    for parts, verdict in ((20, "acceptable"), (90, "incomplete")):
        (tmp_path / "in" / "own.toml").write_text(f"miss_rate = {{ acceptable = 0 }}\nevidence = {{ parts = {parts} }}")
        run("review", tmp_path / "in", "--month", "2026-12", "-o", tmp_path / "out", "--summary-only")
        assert listed(tmp_path / "out")[0][1] == verdict


def test_killed_half_way_it_leaves_whole_files_and_resumes(tmp_path):
    for number in range(10):
        write(tmp_path / "in" / f"{number}.csv", settings=about(f"G{number}", "2026-12-01"))
    arguments = ["review", tmp_path / "in", "--month", "2026-12", "-o", out := tmp_path / "out"]
    with subprocess.Popen([*COMMAND, *arguments], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        while len(list(out.glob(".msa5-cache/*.json"))) < 2 and process.poll() is None:
            time.sleep(0.02)
        process.kill()
        process.communicate(timeout=60)  # The pipes close only when the workers have ended too.
    before = changed_times(out)
    assert 2 <= len(before) < 11
    assert all(pages(out / name) for name in before)
    assert run(*arguments).returncode == 0
    after = changed_times(out)
    assert (len(after), sum(after[name] == when for name, when in before.items()) >= 2) == (11, True)
    assert not list(out.rglob("*.tmp"))


def test_nothing_in_the_folder_goes_unnoticed(tmp_path):
    path, out = write(tmp_path / "s.csv", settings=about("G1", "2026-10-01")), tmp_path / "out"
    assert run("review", tmp_path, "--month", "2026-12", "-o", out).returncode == 0
    assert (out / "studies" / "s.pdf").exists()
    path.write_text("Part,Appraiser\n")
    write(tmp_path / "typo.csv", FAILING, settings=about("G2", "2162-10-01"))
    (tmp_path / "binary.xlsb").write_bytes(b"PK\3\4")
    (tmp_path / "gauges.csv").write_text("Gauge ID,Interval\nG1,often\n")
    write(tmp_path / ".old" / "gauges.csv", [["G9"]], ["Gauge ID"])
    done = run("review", tmp_path, "--month", "2026-12", "-o", out)
    assert done.returncode == 1
    assert "typo.csv: 2162-10-01 is in the future" in (out / "review.csv").read_text(encoding="utf-8")
    assert [(row[0], row[-1]) for row in listed(out)] == [
        ("G1", "never_studied"),
        ("G1", "unreadable"),
        ("G2", "undated"),
        ("", "unreadable"),
        ("", "unreadable"),
    ]
    assert not (out / "studies" / "s.pdf").exists()


def reviewed(folder, reports=False):
    return run_review(folder, END, {}, Work(in_parallel=False, out=folder / "out", reports=reports))


def test_a_summary_leaves_no_passing_report_of_a_study_that_now_fails(tmp_path):
    write(tmp_path / "s.csv", settings=about("G1", "2026-10-01"))
    reviewed(tmp_path, reports=True)
    reviewed(tmp_path)
    assert (tmp_path / "out" / "studies" / "s.pdf").exists()
    write(tmp_path / "s.csv", FAILING)
    reviewed(tmp_path)
    assert not (tmp_path / "out" / "studies" / "s.pdf").exists()


def test_decisions_typed_into_the_workbook_are_not_overwritten(tmp_path):
    write(tmp_path / "s.csv", settings=about("G1", "2026-10-01"))
    (review := reviewed(tmp_path)).write(out := tmp_path / "out")
    book = openpyxl.load_workbook(out / "review.xlsx")
    book.create_sheet("Decisions")
    book.save(out / "review.xlsx")
    (out / "review.pdf").unlink()
    with pytest.raises(msa5.OutputError, match=r"review\.xlsx is not an unchanged result"):
        review.write(out)
    assert "Decisions" in openpyxl.load_workbook(out / "review.xlsx").sheetnames
    assert (out / "review.pdf").exists()


def test_our_own_text_and_a_review_saved_by_excel_are_no_studies(tmp_path):
    path = write(tmp_path / "s.csv", settings=about("G1", "2026-10-01"))
    (tmp_path / "results.txt").write_text(run("analyze", path, "--language", "de").stdout, encoding="utf-16")
    run("validate", "-o", tmp_path / "validation.txt")
    (tmp_path / "last.csv").write_bytes(reviewed(tmp_path).csv().replace(b",", b";"))
    assert [each.study.file for each in reviewed(tmp_path).standings] == ["s.csv"]


def test_page_one_shows_what_verdict_and_status_do_not(tmp_path):
    misses = rows(good=140, bad=20, changes={(part, "B", trial): "OK" for part in (1, 2) for trial in (1, 2, 3)})
    write(tmp_path / "bosch.csv", misses, settings=about("G1", "2026-10-01", more='rules = "bosch"'))
    for gauge in ("G2", "G3"):
        write(tmp_path / f"{gauge}.csv", rows(changes={(50, "C", 1): "NOK"}), settings=about(gauge, "2026-10-01"))
    write(tmp_path / "broken.csv", [], settings=about("G2", "2026-12-01"))
    review = reviewed(tmp_path)
    assert review.standings[0].verdict == "acceptable"
    text = pages(review.pdf())[0]
    for expected in (
        "Misses bad parts Miss rate 10.0 %",
        "G2 Bore · 4711 Unreadable New study, 2026-12-01",
        "False alarm rate 1.1 %, C",
    ):
        assert expected in text
    assert re.search(r"By Bosch[^:]*: G1\.", text)
