"""From the files of a folder to its standings: settings, dates, tables, outside studies and people."""

import datetime as dt
import hashlib
import io
import os
import sys

import openpyxl
import pytest
from helpers import HEAD, SAMPLES, analysed, pages, reader, rows, write
from plants import about
from pypdf import PdfWriter

import msa5
from msa5.archive.report import report_bytes
from msa5.archive.verify import verify
from msa5.plant.action_table import read_actions
from msa5.plant.ppap import package_of

TEAM = ["Ines", "Olek", "Wen"]
FAILS = rows(appraisers=TEAM, changes={(part, "Wen", 1): "OK" for part in range(1, 9)})
OUTSIDE = 'method = "Gauge R&R"\nverdict = "{}"\nresult = "%GRR 7.9"\n'
LONG = "interval_months = 600\n"


def states(folder, **settings):
    return [(each.label, each.state) for each in msa5.review(folder, "2026-12", **settings).standings]


def blank_pdf(path, password=None):
    writer = PdfWriter()
    writer.add_blank_page(200, 200)
    if password:
        writer.encrypt(password)
    writer.write(path)
    return path


@pytest.fixture
def failed(tmp_path):
    (tmp_path / "msa5.toml").write_text(LONG)
    write(tmp_path / "failed.csv", FAILS, settings=about("G1", "2026-10-06"))
    return tmp_path


@pytest.mark.parametrize("rules", ["aiag", "bosch"])
def test_a_retest_answers_a_persons_own_figures_and_the_kappas_that_they_pulled_down(failed, rules):
    write(failed / "retest.csv", rows(appraisers=["Wen"]), settings=about("G1", "2026-11-10"))
    package = msa5.ppap(failed, "4711", rules=rules)
    assert (package.is_open, [each.file for each in package.enclosed]) == (False, ["failed.csv", "retest.csv"])


@pytest.mark.parametrize(("misses", "state"), [(0, "current"), (2, "failed")])
def test_a_repeat_under_other_rules_must_meet_those_that_failed(failed, misses, state):
    lines = rows(appraisers=TEAM, changes={(part, "Wen", 1): "OK" for part in range(1, misses + 1)})
    path = write(failed / "again.csv", lines, settings=about("G1", "2026-11-10", more='rules = "bosch"'))
    assert (analysed(path).verdict, states(failed)) == ("acceptable", [("G1", state)])


@pytest.mark.parametrize(("defect", "state"), [("Crack", "current"), ("Burr", "failed")])
def test_a_repeat_needs_the_defect_class_that_was_missed(tmp_path, defect, state):
    for name, lines, first in (("10-06", FAILS, "Crack"), ("11-10", rows(appraisers=TEAM), defect)):
        classed = [[*line, first if line[0] <= 8 else "Dent" if line[0] <= 20 else ""] for line in lines]
        write(tmp_path / f"{name}.csv", classed, [*HEAD, "Defect"], about("G1", f"2026-{name}"))
    assert states(tmp_path) == [("G1", state)]


def test_an_old_pass_under_a_new_date_answers_nothing(failed):
    for name, date in (("old", "2026-06-01"), ("copy", "2026-11-10")):
        lines = rows(appraisers=TEAM, changes={(30 + n, name, 1): "NOK" for n, name in enumerate(TEAM)})
        write(failed / f"{name}.csv", lines, settings=about("G1", date))
    review = msa5.review(failed, "2026-12")
    assert (review.standings[0].state, str(review.notes[0]).split(",")[0]) == (
        "failed",
        "copy.csv has the data of old.csv",
    )


@pytest.mark.parametrize(("lines", "date"), [(FAILS, "2026-12-01"), (rows(), "2025-06-01")])
def test_of_two_dates_a_failure_takes_the_later_and_a_pass_the_settings(tmp_path, lines, date):
    write(tmp_path / "s.csv", [["Date:", "2026-12-01"], [], HEAD, *lines], None, about("G1", "2025-06-01"))
    review = msa5.review(tmp_path, "2026-12")
    assert (str(review.standings[0].study.date), "has the dates" in str(review.notes[0])) == (date, True)


def test_every_settings_file_upward_counts_and_none_may_set_a_purpose(tmp_path):
    path = write(tmp_path / "hall" / "s.csv")
    (tmp_path / "msa5.toml").write_text('rules = "bosch"\nsite = "Plant"')
    (tmp_path / "hall" / "msa5.toml").write_text('site = "Hall"')
    study = msa5.load_study(path)
    assert (study.rules.name, study.settings.site) == ("Bosch", "Hall")
    (tmp_path / "msa5.toml").write_text('purpose = "appraiser"')
    with pytest.raises(msa5.InputError, match="purpose belongs to one study"):
        msa5.load_study(path)


def test_each_study_of_a_file_counts(tmp_path):
    lines = [[*line, gauge] for gauge, study in (("G1", rows()), ("G2", FAILS)) for line in study]
    write(tmp_path / "all.csv", lines, [*HEAD, "Gauge ID"], f'part_number = "4711"\ndate = 2026-10-06\n{LONG}')
    assert states(tmp_path) == [("G1", "current"), ("G2", "failed")]
    reports = msa5.ppap(tmp_path, "4711").document().enclosed
    assert [report.banner.grade for _, report in reports] == ["acceptable", "unacceptable"]


def test_files_that_cannot_be_read_are_listed_unless_exported_or_ignored(failed):
    for name in ("lone.dfq", "lone2.mpj", "failed.dfq", "failed.mtw", "Old/a.csv", "draft 1.csv", "draft 2.csv"):
        (failed / name).parent.mkdir(exist_ok=True)
        (failed / name).write_text("?")
    (failed / "msa5.toml").write_text('ignore = ["old/", "draft*"]')
    review = msa5.review(failed, "2026-12")
    assert sorted(problem.split(":")[0] for problem in review.problems) == ["lone.dfq", "lone2.mpj"]
    assert review.survey.ignored == {"old/": 1, "draft*": 2}


@pytest.mark.skipif(sys.platform != "linux", reason="Other systems have no such file names")
def test_odd_file_names_stop_nothing(failed):
    write(failed / os.fsdecode(b"\xfc.csv"), FAILS)
    write(failed / os.fsdecode(b"\xe4.csv"), FAILS)
    (failed / "loop.csv").symlink_to("loop.csv")
    (failed / "gone.csv").symlink_to("nowhere.csv")
    review = msa5.review(failed, "2026-12")
    assert sorted(each.state for each in review.standings).count("failed") == 3
    assert review.csv()


@pytest.mark.parametrize("language", ["en", "de"])
def test_the_offered_actions_table_is_read_once_it_is_filled_in(failed, language):
    write(failed / "again.csv", rows(appraisers=["Ines", "Olek", "Noor"]), settings=about("G1", "2026-11-10"))
    (path := failed / "review" / "actions.xlsx").parent.mkdir()
    path.write_bytes(msa5.review(failed, "2026-12", language=language).actions_workbook())
    assert msa5.review(failed, "2026-12").offers_actions
    book = openpyxl.load_workbook(path)
    assert [cell.value for cell in book.active[2][:3]] == ["G1", "Wen", None]
    typed = ["Taken off", "Quality", dt.date(2026, 10, 20), "12.10.2026", "2027-01-31"]
    for cell, value in zip(book.active[2][2:], typed, strict=False):
        cell.value = value
    book.save(path)
    (found,) = read_actions(path).entries
    assert [str(each) for each in vars(found).values()] == [
        *("G1", "Wen", "Taken off", "Quality", "2026-10-20", "2026-10-12", "2027-01-31", "Bore", "4711")
    ]
    review = msa5.review(failed, "2026-12")
    assert (review.offers_actions, review.standings[0].state) == (False, "current")


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("What,Who\nLamp,Me", 'needs the columns "Gauge ID"'),
        ("Gauge ID,Action,Closed\nG1,Lamp,yes", "line 2, column C"),
        ("Gauge ID,Action,Closed\nG1,Lamp,11/10/2026", "two ways"),
        ("Gauge ID,Action,Closed\nG1,,2026-10-12", "must say what was done"),
        ("Gauge ID,Action,Closed\nG2,Lamp,\n,Lens,2026-10-12", "names no gauge"),
        ("", "empty"),
    ],
)
def test_a_broken_actions_table_is_named_and_closes_nothing(failed, table, cause):
    write(failed / "again.csv", rows(appraisers=TEAM, trials=2), settings=about("G1", "2026-11-20"))
    (failed / "Maßnahmen.csv").write_text(table)
    review = msa5.review(failed, "2026-12")
    assert [each.state for each in review.standings] == ["failed", "unreadable"]
    assert review.problems[0].startswith("Maßnahmen.csv: ")
    assert cause in review.problems[0]


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda pdf: pdf.write_bytes(b"%PDF-1.4 cut"), "damaged"),
        (lambda pdf: blank_pdf(pdf, "secret"), "password"),
        (lambda pdf: pdf.unlink(), "does not exist"),
        (lambda pdf: pdf.with_suffix(".toml").write_text(OUTSIDE.format("fine")), "verdict is one of"),
        (lambda pdf: pdf.with_suffix(".toml").write_text('gauge_id = "CMM"'), "method is missing"),
        (lambda pdf: pdf.with_suffix(".toml").write_text("method = R&R"), "not valid TOML"),
    ],
)
def test_a_broken_outside_study_is_named(failed, damage, cause):
    (failed / "cmm.toml").write_text(OUTSIDE.format("acceptable") + about("CMM", "2026-09-14"))
    damage(blank_pdf(failed / "cmm.pdf"))
    (problem,) = msa5.ppap(failed, "4711").problems
    assert (problem.startswith("cmm.pdf: "), cause in problem) == (True, True)


def test_each_outside_method_has_its_own_history(failed):
    blank_pdf(failed / "failed.pdf")
    blank_pdf(failed / "drawing.pdf")
    stated = {"a": OUTSIDE.format("Marginal"), "b": OUTSIDE.format("acceptable").replace("R&R", "bias")}
    for (name, text), date in zip(stated.items(), ("2026-10-20", "2026-11-20"), strict=True):
        blank_pdf(failed / f"{name}.pdf").with_suffix(".toml").write_text(text + about("G1", date))
    assert [state for _, state in states(failed)] == ["failed", "failed", "current"]
    blank_pdf(failed / "c.pdf").with_suffix(".toml").write_text(
        OUTSIDE.format("acceptable") + about("G1", "2026-11-21")
    )
    # The failed study's own pages, stated anew, answer nothing.
    assert [state for _, state in states(failed)] == ["failed", "failed", "current"]
    (failed / "c.pdf").write_bytes((failed / "c.pdf").read_bytes() + b"% Another study\n")
    assert [state for _, state in states(failed)] == ["failed", "current", "current"]


def test_a_master_set_gives_the_standards_and_is_no_study(tmp_path):
    parts = [[part, "NOK" if part <= 20 else "OK"] for part in range(1, 61)]
    master = write(tmp_path / "sets" / "bore.csv", parts, ["Teil", "Referenz"])
    path = write(
        tmp_path / "s.csv", [line[:4] for line in FAILS], HEAD[:4], about("G1", more='master = "sets/bore.csv"')
    )
    result = analysed(path)
    assert (len(result.study.parts), result.accuracy[2].misses.count, states(tmp_path)) == (50, 8, [("G1", "failed")])
    write(path, [[*line[:4], "OK"] for line in FAILS])
    with pytest.raises(msa5.InputError, match="Part 1 has two standards"):
        analysed(path)
    write(master, [*parts, [7, "OK"]], ["Part", "Standard"])
    with pytest.raises(msa5.InputError, match=r"bore\.csv: line 62.*listed twice"):
        analysed(path)


def test_a_certificate_carries_its_expiry_and_the_masters_standards_but_not_its_path():
    pdf = report_bytes(analysed(SAMPLES / "plant" / "final" / "V-412_2026-12-10_QC-38.csv"), ".pdf")
    assert "Certificate of qualification" in pages(pdf)[0]
    assert "QC-38 ✓ Qualified 2027-12-10" in pages(pdf)[0]
    assert b"paint_master" not in b"".join(files[0] for files in reader(pdf).attachments.values())
    assert verify(pdf).passed


def test_a_certificate_says_who_is_not_qualified(tmp_path):
    page = report_bytes(analysed(write(tmp_path / "s.csv", FAILS), purpose="appraiser"), ".html").decode()
    assert ("Not all qualified" in page, page.count("Not qualified"), "Not valid until" in page) == (True, 1, True)


def test_no_name_reaches_the_customer_if_any_study_withholds_them(failed):
    write(failed / "failed.csv", FAILS, settings=about("G1", "2026-10-06", more="anonymize = true"))
    write(failed / "again.csv", rows(appraisers=["Ines", "Olek", "Noor"]), settings=about("G1", "2026-11-10"))
    (failed / "actions.csv").write_text("Gauge ID,Appraiser,Action,Closed\nG1,Wen,Wen has left,2026-10-12")
    package = msa5.ppap(failed, "4711", with_answered=True)
    pdf = package.pdf()
    text = " ".join(pages(pdf)) + str(list(reader(pdf).attachments.values()))
    assert (package.is_open, "An action on an appraiser 2026-10-12" in text) == (False, True)
    assert "Before and after" in pages(pdf)[-1]
    assert [name for name in (*TEAM, "Noor") if name in text] == []
    assert verify(pdf).passed


def test_the_sample_plant_from_python(tmp_path):
    def contents():
        return {path: hashlib.sha256(path.read_bytes()).digest() for path in (SAMPLES / "plant").rglob("*.*")}

    before, review = contents(), msa5.review(SAMPLES / "plant", "2026-12")
    frame = review.to_frame().set_index("gauge_id")
    released = "characteristic date verdict previous_verdict due status file gauge_name part_number reason"
    assert list(frame.columns[:10]) == released.split()
    assert list(frame.loc["V-204", ["state", "action_status"]]) == ["failed", "overdue; open"]
    assert str(frame.loc["V-204", "concession_until"].date()) == "2027-02-26"
    assert list(frame.loc[["T-102", "CMM-1", "G-039"], "state"]) == ["current", "current", "retired"]
    assert [path.name for path in review.write(tmp_path)] == ["review.csv", "review.xlsx", "review.pdf"]
    first = pages(tmp_path / "review.pdf")[0]
    assert [
        word for word in ("concession until", "overdue since 2026-12-11", "No action yet") if word not in first
    ] == []
    assert "Done: passed 2026-11-10" in str(
        list(openpyxl.load_workbook(io.BytesIO(review.workbook()))["Actions"].values)
    )
    assert {"T-102", "CMM-1", "V-204"} < set(package_of(review.survey, "4711-02").to_frame()["gauge_id"])
    assert contents() == before
