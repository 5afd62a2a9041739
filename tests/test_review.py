"""The monthly review and the PPAP package."""

import csv
import datetime as dt
import os
import re
import subprocess
import sys
import time

import openpyxl
import pytest
from helpers import COMMAND, analysed, pages, reader, rows, run, write

import msa5
from msa5.i18n import ENGLISH
from msa5.review import batch
from msa5.review.gauge_list import ListedGauge, read_gauge_lists
from msa5.review.monthly import review_csv, review_pdf, run_review, write_review
from msa5.review.ppap import gather
from msa5.review.standing import standings
from msa5.review.summary import Summary
from msa5.verification import verify

FAILING = rows(changes={(part, "B", 1): "OK" for part in range(1, 9)})
END = dt.date(2026, 12, 31)


def about(gauge, date=None, part="4711", more=""):
    return f'gauge_id = "{gauge}"\ncharacteristic = "Bore"\npart_number = "{part}"\n{more}\n' + (
        f"date = {date}" if date else ""
    )


@pytest.fixture
def plant(tmp_path):
    folder = tmp_path / "plant"
    write(folder / "2025" / "g1.csv", settings=about("G1", "2025-06-01"))
    write(folder / "2026" / "g1.csv", FAILING, settings=about("G1", "2026-12-05"))
    write(folder / "2027" / "g1.csv", settings=about("G1", "2027-01-05", part="other"))
    write(folder / "g2.csv", settings=about("G2", "2026-01-31", more='covers = ["G3"]'))
    write(folder / "g4 ü#.csv", settings=about("G4"))
    write(folder / "g5_old.csv", settings=about("G5", "2025-01-01"))
    write(folder / "g5_new.csv", [[1, "A", 1, "OK", "OK"], [1, "A", 1, "OK", "OK"]], settings=about("G5", "2026-02-01"))
    (folder / "~$g1.xlsx").write_bytes(b"lock")
    (folder / "Gauge list.csv").write_text("Gauge no.;Characteristic;Part number\nG1;Bore;4711\nG6;Thread;4711\n")
    msa5.write_report(analysed(folder / "g2.csv"), folder / "results.xlsx")
    return folder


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
    assert (
        "Actions, worst first Gauge Characteristic State Why Action G1 Bore ✗ Unacceptable Miss rate 13.3 %, B"
        in text[0]
    )
    assert "B Effectiveness G1 B Miss rate G1" in " ".join(text)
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


class Lethal(dict):
    """Ends the worker that receives it, as a crash in a library would."""

    def __reduce__(self):
        return os._exit, (1,)


def test_a_file_that_kills_its_worker_does_not_stop_the_others(tmp_path):
    jobs = [batch.Job(write(tmp_path / f"{name}.csv"), name, Lethal() if name == "b" else {}) for name in "abc"]
    outcomes = batch.run_jobs(jobs, lambda *_: None)
    assert [outcome.summary.verdict for outcome in outcomes] == ["acceptable", None, "acceptable"]
    assert "ended the process" in outcomes[1].error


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
    assert (done.returncode, "future: typo.csv" in done.stderr) == (1, True)
    assert [(row[0], row[-1]) for row in listed(out)] == [
        ("G1", "never_studied"),
        ("G1", "unreadable"),
        ("", "unreadable"),
        ("", "unreadable"),
    ]
    assert not (out / "studies" / "s.pdf").exists()


def reviewed(folder, **options):
    return run_review(folder, END, folder / "out", {}, lambda *_: None, **{"summary_only": True, **options})


def test_a_summary_leaves_no_passing_report_of_a_study_that_now_fails(tmp_path):
    write(tmp_path / "s.csv", settings=about("G1", "2026-10-01"))
    reviewed(tmp_path, summary_only=False)
    reviewed(tmp_path)
    assert (tmp_path / "out" / "studies" / "s.pdf").exists()
    write(tmp_path / "s.csv", FAILING)
    reviewed(tmp_path)
    assert not (tmp_path / "out" / "studies" / "s.pdf").exists()


def test_decisions_typed_into_the_workbook_are_not_overwritten(tmp_path):
    write(tmp_path / "s.csv", settings=about("G1", "2026-10-01"))
    write_review(review := reviewed(tmp_path), out := tmp_path / "out")
    book = openpyxl.load_workbook(out / "review.xlsx")
    book.create_sheet("Decisions")
    book.save(out / "review.xlsx")
    (out / "review.pdf").unlink()
    with pytest.raises(msa5.OutputError, match=r"review\.xlsx is not an unchanged result"):
        write_review(review, out)
    assert "Decisions" in openpyxl.load_workbook(out / "review.xlsx").sheetnames
    assert (out / "review.pdf").exists()


def test_our_own_text_and_a_review_saved_by_excel_are_no_studies(tmp_path):
    path = write(tmp_path / "s.csv", settings=about("G1", "2026-10-01"))
    (tmp_path / "results.txt").write_text(run("analyze", path, "--language", "de").stdout, encoding="utf-16")
    run("validate", "-o", tmp_path / "validation.txt")
    (tmp_path / "last.csv").write_bytes(review_csv(reviewed(tmp_path)).replace(b",", b";"))
    assert [each.latest.file for each in reviewed(tmp_path).now] == ["s.csv"]


def test_page_one_shows_what_verdict_and_status_do_not(tmp_path):
    misses = rows(good=140, bad=20, changes={(part, "B", trial): "OK" for part in (1, 2) for trial in (1, 2, 3)})
    write(tmp_path / "bosch.csv", misses, settings=about("G1", "2026-10-01", more='rules = "bosch"'))
    for gauge in ("G2", "G3"):
        write(tmp_path / f"{gauge}.csv", rows(changes={(50, "C", 1): "NOK"}), settings=about(gauge, "2026-10-01"))
    write(tmp_path / "broken.csv", [], settings=about("G2", "2026-12-01"))
    review = reviewed(tmp_path)
    assert review.now[0].verdict == "acceptable"
    text = pages(review_pdf(review))[0]
    for expected in (
        "Misses bad parts Miss rate 10.0 %",
        "G2 Bore Unreadable New study, 2026-12-01",
        "False alarm rate 1.1 %, C",
    ):
        assert expected in text
    assert re.search(r"By Bosch[^:]*: G1\.", text)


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
    found = read_gauge_lists(tmp_path, [path], None, ENGLISH)
    assert [(g.gauge_id, g.characteristic, g.part_number, g.interval_months) for g in found.gauges] == gauges
    assert found.unreadable == []


def test_an_interval_that_may_be_days_is_not_taken_for_months(tmp_path):
    (path := tmp_path / "gauges.csv").write_text("Gauge ID,Interval\nG1,365\nG2,6\n")
    found = read_gauge_lists(tmp_path, [path], None, ENGLISH)
    assert [gauge.interval_months for gauge in found.gauges] == [None, 6]
    assert "line 2, column B" in found.unreadable[0].reason


def test_the_lists_interval_holds_for_a_study_that_names_no_characteristic():
    study = Summary(file="s", gauge_id="G1", date=dt.date(2026, 3, 10), verdict="acceptable")
    (found,) = standings([study], [ListedGauge("G1", characteristic="Bore", interval_months=6)], END)
    assert (str(found.due), found.status) == ("2026-09-10", "overdue")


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


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such file names")
def test_several_reports_keep_same_named_files_apart(tmp_path):
    paths = [
        write(tmp_path / "a" / "s.csv"),
        write(tmp_path / "b" / "s.csv", FAILING),
        write(tmp_path / os.fsdecode(b"\xfc.csv")),
        tmp_path / "none.csv",
    ]
    done = run("report", *paths, "-o", tmp_path / "out")
    assert (done.returncode, "none.csv: The file does not exist" in done.stderr) == (2, True)
    assert sorted("Unacceptable Decided" in pages(path)[0] for path in (tmp_path / "out").iterdir()) == [
        False,
        False,
        True,
    ]
