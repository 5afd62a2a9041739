"""The rules for several studies, sheets, empty columns, labels and header fields, each with its right value."""

import datetime as dt
import io
import re
import tomllib
import zipfile

import openpyxl
import pytest
from helpers import run
from layouts import as_workbook
from test_layouts import ratings_of, read, said

import msa5

NAMES = ("Ana", "Ben")
COLUMNS = [(name, trial) for name in NAMES for trial in (1, 2)]
HEAD = ["Part", *(f"{name}-{trial}" for name, trial in COLUMNS), "Standard"]


def body(parts=24, labels=("OK", "NOK"), first=1):
    """Every third part is bad. The nth rating column is wrong on part n alone, so that no two are alike."""
    return [
        [part + first - 1, *(labels[(part % 3 == 0) != (part == n)] for n in (1, 2, 3, 4)), labels[part % 3 == 0]]
        for part in range(1, parts + 1)
    ]


def truth(lines, columns=COLUMNS):
    return {(str(line[0]), *column): line[n] for line in lines for n, column in enumerate(columns, 1)}


def stacked(lines):
    return [[line[0], *column, line[n], line[-1]] for n, column in enumerate(COLUMNS, 1) for line in lines]


def text(*lines):
    return "".join(",".join(map(str, line)) + "\n" for line in lines)


def asked(content, **settings):
    with pytest.raises(msa5.Question) as error:
        read(content, **settings)
    return error.value


TWO_GAUGES = {
    "column": text(["Gauge ID", *HEAD], *(["G-1", *line] for line in body()), *(["G/2", *line] for line in body(21))),
    "merged column": text(
        ["Fixture no.", *HEAD],
        *([g * (n == 0), *line] for g, p in (("G-1", 24), ("G/2", 21)) for n, line in enumerate(body(p))),
    ),
    "blocks": text(["Gauge no.:", "G-1"], HEAD, *body(), [], ["Gauge no.:", "G/2"], HEAD, *body(21)),
    "sheets": as_workbook({n: [["Gauge ID:", g], HEAD, *body(p)] for n, g, p in (("a", "G-1", 24), ("b", "G/2", 21))}),
}


@pytest.mark.parametrize("form", TWO_GAUGES)
def test_a_file_with_two_gauges_asks_for_one(form):
    answers = asked(TWO_GAUGES[form]).answers
    assert [(each.settings, str(each.outcome)) for each in answers] == [
        ({"select": "G-1"}, "2 appraisers × 2 trials × 24 parts"),
        ({"select": "G/2"}, "2 appraisers × 2 trials × 21 parts"),
    ]
    study = read(TWO_GAUGES[form], select="g/2")
    assert (study.settings.gauge_id, ratings_of(study)) == ("G/2", truth(body(21)))


def test_report_writes_one_file_for_each_study(tmp_path):
    (tmp_path / "both.csv").write_text(TWO_GAUGES["column"])
    assert run("report", tmp_path / "both.csv", "-o", tmp_path / "r.html").returncode == 0
    assert {path.name: "G/2" in path.read_text("utf-8") for path in tmp_path.glob("*.html")} == {
        "r_G-1.html": False,
        "r_G_2.html": True,
    }


def test_select_never_gives_another_study():
    with pytest.raises(msa5.InputError, match="it is not “G-9”"):
        read(text(["Gauge ID:", "G-1"], HEAD, *body()), select="G-9")


def test_a_column_that_tells_a_parts_rows_apart_is_a_question():
    lines = [[part, name, f"Zone {'AB'[trial - 1]}", rating] for part, name, trial, rating, _ in stacked(body())]
    answers = asked(text(["Part", "Appraiser", "Where", "Rating"], *lines)).answers
    assert {"trial_column": "Where"} in [each.settings for each in answers]
    assert {"study_column": "Where", "select": "Zone B"} in [each.settings for each in answers]


def test_an_example_sheet_is_the_study_only_if_it_is_alone():
    example, own = [HEAD, *body(12)], [HEAD, *body()]
    assert len(read(as_workbook({"Demo": example})).parts) == 12
    assert len(read(as_workbook({"Beispiel 1": example, "Daten": own})).parts) == 24
    assert len(read(as_workbook({"Demo": example, "Data": own}), sheet="Demo").parts) == 12
    for blank in ([HEAD], [HEAD, *([part] for part in range(1, 25))]):
        with pytest.raises(msa5.InputError, match="holds no ratings"):
            read(as_workbook({"Template": example, "Data": blank}))


@pytest.mark.parametrize(
    ("top", "third", "missing"),
    [
        ([], "C", 0),
        ([], "Appraiser 3", 0),
        ([], "Cem", 48),
        (["Operators:", 3], "C", 48),
        (["Appraiser C:", "Cem"], "C", 48),
    ],
)
def test_empty_columns_are_unused_only_under_a_generic_heading(top, third, missing):
    study = read(text(top, [*HEAD, f"{third} - Trial 1", f"{third} - Trial 2"], *body()))
    assert (study.missing, len(study.appraisers)) == (missing, 2 + bool(missing))
    assert ("missing data" if missing else "unused") in said(study)


@pytest.mark.parametrize(("top", "missing"), [([], 0), (["Trials:", 3], 48)])
def test_a_trial_that_nobody_rated_is_missing_only_against_a_stated_count(top, missing):
    assert read(text(top, [*HEAD, "Ana-3", "Ben-3"], *body())).missing == missing


def workbook(lines, epoch=None):
    book = openpyxl.Workbook()
    book.epoch = epoch or book.epoch
    for line in lines:
        book.active.append(line)
    book.save(out := io.BytesIO())
    return out.getvalue()


def test_formulas_without_stored_values_are_missing_data_and_a_finding():
    study = read(workbook([[*HEAD, "C-1", "C-2"], *([*line, "=B2", "=C2"] for line in body())]))
    assert (study.missing, "G2 on have no stored values" in str(study.source.doubts[0])) == (48, True)


@pytest.mark.parametrize(("mark", "labels"), [("*", "10"), (".", ("OK", "NOK")), ("NaN", "10"), ("NA", "12")])
def test_marks_for_not_rated(mark, labels):
    lines = body(labels=labels)
    lines[7][2] = mark
    assert read(text(HEAD, *lines)).missing == 1
    assert read(text(HEAD, *lines), categories=[*labels, mark]).missing == 0


@pytest.mark.parametrize(("slip", "column"), [("Psas", 2), ("Pas", -1), ("Faill", 1), ("Fa1l", -1)])
def test_a_label_that_nearly_spells_a_frequent_one_is_a_mistake(slip, column):
    lines = [[*line[:-1], "Dent" if line[0] == 1 else line[-1]] for line in body(labels=("Pass", "Fail"))]
    lines[10][column] = slip
    question = asked(text(HEAD, *lines))
    assert re.search(f"line 12.*“{slip}” looks like a mistyped", str(question))
    assert question.answers[0].settings == {"blank": [slip]}


def test_a_rare_class_is_no_mistake():
    lines = body(labels=("Class A", "Class B"))
    lines[10][1] = lines[10][-1] = "Class C"
    assert len(read(text(HEAD, *lines)).categories) == 3


def test_a_standard_by_majority_is_at_best_incomplete():
    perfect = [[line[0], *[line[-1]] * 5] for line in body()]
    assert msa5.analyze(read(text(HEAD, *perfect))).verdict == "acceptable"
    assert msa5.analyze(read(text([*HEAD[:-1], "Referenz (Mehrheit)"], *perfect))).verdict == "incomplete"


def test_counts_per_category_are_refused_for_what_they_are():
    with pytest.raises(msa5.InputError, match="adds up to 9, so the table holds counts"):
        read(text(["Part", "Sound", "Dent", "Burr"], *([n, n % 4, n % 3, 9 - n % 4 - n % 3] for n in range(1, 21))))


def ticked(lines):
    upper = ["Part", "Standard", *(text for name, trial in COLUMNS for text in (f"{name} trial {trial}", ""))]
    boxes = [
        [line[0], line[-1], *("x" * (each == box) for each in line[1:5] for box in ("OK", "NOK"))] for line in lines
    ]
    return [upper, ["", "", *["OK", "NOK"] * 4], *boxes]


def online_form(lines):
    answers = [[n, f"2026-11-03 0{n}:00", name, *(line[n] for line in lines)] for n, (name, _) in enumerate(COLUMNS, 1)]
    return [["ID", "Start time", "Your name", *(line[0] for line in lines)], *answers]


ORDINARY = {
    "names below codes": lambda lines: [
        ["Appraiser", "A-1", "A-2", "B-1", "B-2", "Ref."],
        ["Part", "Ana", "", "Ben"],
        *lines,
    ],
    "unknown heading over ids": lambda lines: [["Housing", *HEAD[1:]], *lines],
    "unknown heading, stacked": lambda lines: [["Gehäuse", "Prüfer", "Wdh.", "Urteil", "Soll"], *stacked(lines)],
    "no part column": lambda lines: [line[1:] for line in (HEAD, *lines)],
    "trials by time of day": lambda lines: [["Part", "Ana AM", "Ana PM", "Ben AM", "Ben PM", "Master"], *lines],
    "an expert's rows": lambda lines: [
        ["Part", "Appraiser", "Trial", "Rating"],
        *(line[:4] for line in stacked(lines)),
        *([line[0], "Expert", "", line[-1]] for line in lines),
    ],
    "ticks": ticked,
    "online form": online_form,
}


@pytest.mark.parametrize("form", ORDINARY)
def test_ordinary_layouts_need_no_setting(form):
    study = read(as_workbook({"Sheet1": ORDINARY[form](body())}))
    assert (ratings_of(study), study.has_standard) == (truth(body()), form != "online form")


@pytest.mark.parametrize("title", ["annotator{}", "coder {}", "Reader {}"])
def test_numbered_raters_are_appraisers(title):
    study = read(text(["Unit", *map(title.format, range(1, 5))], *(line[:5] for line in body())))
    assert (len(study.appraisers), study.trial_count) == (4, 1)


def test_a_tester_with_more_trials_than_parts_is_not_read_sideways():
    lines = [[line[0], line[-1], *line[1:5] * 4] for line in body(6)]
    study = read(text(["Part", "Reference", *(f"A{trial}" for trial in range(1, 17))], *lines))
    assert str(study.design) == "1 appraiser × 16 trials × 6 parts"


def test_a_stacked_table_on_its_side_is_not_read_as_one_part():
    lines = [["Part", "Appraiser", "Trial", "Rating", "Standard"], *sorted(stacked(body()))]
    for line in lines[1:]:
        line[0] = line[0] if line[1:3] == ["Ana", 1] else ""
    with pytest.raises(msa5.InputError):
        read(text(*zip(*lines, strict=True)))


def test_serial_numbers_of_sixteen_digits_stay_apart():
    lines = body(first=2026110300000001)
    assert ratings_of(read(workbook([HEAD, *lines]))) == truth(lines)


def test_a_template_reads_like_a_workbook():
    with (
        zipfile.ZipFile(io.BytesIO(workbook([HEAD, *body()]))) as book,
        zipfile.ZipFile(out := io.BytesIO(), "w") as copy,
    ):
        for name in book.namelist():
            copy.writestr(name, book.read(name).replace(b"sheet.main+xml", b"template.main+xml"))
    assert ratings_of(read(out.getvalue())) == truth(body())


@pytest.mark.parametrize(
    ("top", "date"),
    [
        ([["Date:", "2026-11-20"], ["Inspection date:", "2026-11-03"]], "2026-11-03"),
        ([["Form QF-7", "Rev. B", "Date:", "2019-01-05"], ["Date:", "2026-11-03"]], "2026-11-03"),
        ([["Last calibration", "Test date:", "2026-02-10"], ["Date:", "2026-11-03"]], "2026-11-03"),
        ([["Formblatt 12", "Datum:", "05.01.2019"]], "None"),
        ([["Date:", "=TODAY()"]], "None"),
        ([["Date:", 46329]], "2026-11-03"),
    ],
)
def test_the_study_date(top, date):
    assert str(read(workbook([*top, [], HEAD, *body()])).settings.date) == date


@pytest.mark.parametrize("cell", [dt.date(2026, 11, 3), 46329 - 1462])
def test_a_workbook_that_counts_from_1904(cell):
    content = workbook([["Date:", cell], [], HEAD, *body()], epoch=dt.datetime(1904, 1, 1))
    assert read(content).settings.date == dt.date(2026, 11, 3)


def test_the_cell_to_the_right_beats_the_cell_below_and_part_may_be_a_number():
    top = [["Part:", "4711-02", "Gauge no.:", "", "Customer:"], ["Inspect at 1000 lx"], []]
    settings = read(text(*top, HEAD, *body())).settings
    assert (settings.part_number, settings.gauge_id) == ("4711-02", "")


@pytest.mark.parametrize(
    ("names", "encoding"),
    [
        (("Dvořák", "Černý"), "cp1250"),
        (("Иванов", "Петрова"), "cp1251"),
        (("张三", "李四"), "gb18030"),
        (("田中", "さとう"), "cp932"),
        (("Muñoz", "Peña"), "cp1252"),
        (("Hélène", "B"), "cp1252"),
        (("Müller", "B"), "cp1252"),
    ],
)
def test_code_pages(names, encoding):
    lines = [[part, names[name == "Ben"], *rest] for part, name, *rest in stacked(body())]
    assert read(text(["Part", "Appraiser", "Trial", "Rating", "Standard"], *lines).encode(encoding)).appraisers == names


@pytest.mark.parametrize("cell", ["25;OK;OK;NOK;OK;OK", '"1, OK, NOK\n2, OK, OK\n3, NOK, NOK"', "OK OK NOK OK"])
def test_rows_inside_one_cell_are_a_question(cell):
    assert "whole rows" in str(asked(text(HEAD, *body(), [], [cell])))


def test_one_stray_rating_is_a_finding_on_page_one():
    lines = body()
    lines[5] += ["", "NOK"]
    findings = msa5.analyze(read(as_workbook({"Data": [HEAD, *lines]}))).findings
    assert [str(each.message) for each in findings if each.code == "unread"] == [
        "A cell outside the table may hold a rating and was not read: H7."
    ]


def test_a_helper_that_no_longer_fits_the_ratings_is_a_question():
    lines = [[*line, "Y" if len(set(line[1:5])) == 1 else "N"] for line in body()]
    assert ratings_of(read(text([*HEAD, "All agree"], *lines))) == truth(body())
    lines[10][-1] = "N"
    (answer,) = asked(text([*HEAD, "All agree"], *lines)).answers
    assert answer.settings == {"ignore_columns": ["All agree"]}
    assert "leaving out 24 cells" in str(answer.outcome)


def test_a_helper_may_run_through_parts_that_nobody_rated():
    lines = [[*line, "Y" if len(set(line[1:5])) == 1 else "N"] for line in body()]
    for line in lines[8:20:3]:
        line[1:5], line[-1] = [""] * 4, "N"
    assert read(text([*HEAD, "All agree"], *lines)).missing == 16


@pytest.mark.parametrize("labels", [("OK", "NOK"), "10"])
@pytest.mark.parametrize("name", ["Customer", "Fixture", "Fehlerart", "Istwert", "Total", "Shift", "Note"])
def test_an_appraiser_named_like_any_heading_who_accepts_everything_is_not_lost(name, labels):
    lines = [[line[0], line[1], line[3], labels[0], line[-1]] for line in body(labels=labels)]
    assert f"“{name}” may hold ratings" in str(asked(text(["Part", "Ana", "Ben", name, "Standard"], *lines)))


def test_a_folders_layout_serves_the_files_that_fit_it(tmp_path):
    odd = ["Ding", "w", "x", "y", "z", "Soll?"]
    lines = [{"at": "A", "role": "part"}, {"at": "F", "role": "standard"}]
    lines += [
        {"at": at, "role": "rating", "appraiser": n, "trial": t} for at, (n, t) in zip("BCDE", COLUMNS, strict=True)
    ]
    lines = [line | {"heading": odd[ord(line["at"]) - ord("A")]} for line in lines]
    layout = {"tables": [{"headings": "1", "rows": "2:", "lines": lines}]}
    (tmp_path / "odd.csv").write_text(text(odd, *body()))
    (tmp_path / "usual.csv").write_text(text(["Standard", *HEAD[:-1]], *([line[-1], *line[:-1]] for line in body(30))))
    (tmp_path / "msa5.toml").write_text(msa5.load_study(tmp_path / "odd.csv", layout=layout).settings.as_toml())
    assert ratings_of(msa5.load_study(tmp_path / "odd.csv")) == truth(body())
    assert ratings_of(msa5.load_study(tmp_path / "usual.csv")) == truth(body(30))
    with pytest.raises(msa5.InputError, match="line 1, column A: The layout expects “Ding” here, not “Standard”"):
        msa5.load_study(tmp_path / "usual.csv", layout=layout)


def test_the_ledger_checks_a_stated_layout_too(tmp_path):
    (path := tmp_path / "s.csv").write_text(text(HEAD, *body(), [], ["Signed:", "QA"]))
    printed = tomllib.loads(run("layout", path).stdout)
    assert printed["layout"]["tables"][0]["rows"] == "2:25"
    answers = asked(text(HEAD, *body(30)), **printed).answers
    assert (answers[0].settings, str(answers[0].outcome)) == (
        {"extra_ranges": ["A26:F31"]},
        "2 appraisers × 2 trials × 30 parts",
    )
