"""Files as people keep them give the ratings that are in them."""

import io
import subprocess

import openpyxl
import pandas as pd
import pytest
from helpers import HEAD, SAMPLES, frame, rows, write
from layouts import LAYOUTS, as_workbook, random_file

import msa5
from msa5.kinds.loading import Reader
from msa5.settings.sources import Sources


def read(content, **settings):
    return Reader(Sources(settings)).read_bytes(content.encode() if isinstance(content, str) else content, "study")


def ratings_of(study):
    return {
        (part, name, trial): rating
        for part, name, trial, rating, *_ in study.to_frame().dropna(subset="rating").to_numpy()
    }


def table(head, *line, parts=8):
    """Every part gets the same line, with good and bad swapped on odd parts."""
    swap = {"OK": "NOK", "NOK": "OK", "1": "0", "0": "1", "+": "-", "-": "+"}
    lines = [
        [str(part), *(swap.get(cell, cell) if part % 2 else cell for cell in line)] for part in range(1, parts + 1)
    ]
    return "\n".join([head, *map(",".join, lines)]) + "\n"


def said(study):
    return " ".join(map(str, study.source.reading))


@pytest.mark.parametrize("layout", range(len(LAYOUTS)), ids=[layout.__name__ for layout in LAYOUTS])
def test_random_studies_in_random_layouts_read_back(layout):
    for seed in range(layout, 40 * len(LAYOUTS), len(LAYOUTS)):
        truth, _, content = random_file(seed)
        study = read(content)
        assert ratings_of(study) == truth.rows(), seed
        assert study.appraisers == truth.appraisers, seed
        assert dict(study.to_frame().dropna(subset="standard")[["part", "standard"]].to_numpy()) == truth.standard, seed


def test_workbooks_saved_by_libreoffice_read_alike(tmp_path, soffice):
    original = msa5.load_study(SAMPLES / "plug_gauge.xlsx")
    for kind in ("xls", "ods", "xlsm", "csv"):
        command = [
            soffice,
            f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}",
            "--headless",
            "--convert-to",
            kind,
        ]
        subprocess.run([*command, SAMPLES / "plug_gauge.xlsx"], cwd=tmp_path, check=True, capture_output=True)
        study = msa5.load_study(tmp_path / f"plug_gauge.{kind}")
        assert study.to_frame().equals(original.to_frame())
        assert (study.settings.gauge_id, str(study.settings.date)) == ("G-017", "2026-11-03")


@pytest.mark.parametrize(
    ("head", "appraisers", "trials"),
    [
        ("Part,A,A,B,B", ("A", "B"), 2),
        ("Part,A,A.1,B,B.1", ("A", "B"), 2),
        ("Part,Ana,,Ben,", ("Ana", "Ben"), 2),
        ("Part,A1,A2,A3,A4", ("A",), 4),
        ("Part,Appraiser 1,Appraiser 2,Appraiser 3,Appraiser 4", tuple(f"Appraiser {n}" for n in "1234"), 1),
        ("Part,Op1_T1,Op1_T2,Op2_T1,Op2_T2", ("Op1", "Op2"), 2),
        ("Part,Trial 1,,Trial 2,\n,Ana,Ben,Ana,Ben", ("Ana", "Ben"), 2),
        ("Part,Ana,,Ben,\n,I,II,I,II", ("Ana", "Ben"), 2),
        ("Part,Ana,,Ben,\n,1,2,3,4", ("Ana", "Ben"), 2),
        ("Part,,Ana,,Ben\n,1st try,2nd try,1st try,2nd try", ("Ana", "Ben"), 2),
        ("Appraiser A:,Ana,Appraiser B:,Ben\nPart,A-1,A-2,B-1,B-2", ("Ana", "Ben"), 2),
        ("Widget,A-1,A-2,B-1,B-2", ("A", "B"), 2),
        (",A-1,A-2,B-1,B-2", ("A", "B"), 2),
        ("sep=,\nTeil / Part,A (1),A (2),B (1),B (2)", ("A", "B"), 2),
    ],
)
def test_headers(head, appraisers, trials):
    study = read(table(head, "OK", "OK", "OK", "OK"))
    assert (study.appraisers, study.trial_count, len(study.parts), study.missing) == (appraisers, trials, 8, 0)


@pytest.mark.parametrize(
    ("top", "head", "line", "accept"),
    [
        ("", "Part,A-1,A-2", ("1", "1"), ()),
        ("", "Part,A-1,A-2", ("+", "+"), ()),
        ("1 = OK; 0 = NOK\n", "Part,A-1,A-2", ("1", "1"), ("1",)),
        ("Coding: 0 = pass / 1 = fail\n", "Part,A-1,A-2", ("1", "1"), ("0",)),
        ("Attribute legend,1,Fail\n,0,Pass\n", "Part,A-1,A-2", ("1", "1"), ("0",)),
        ("Pass,1\n", "Part,A-1,A-2", ("1", "1"), ()),
        ("", "Part,A-1,A-2,Code", ("0", "0", "+"), ("0",)),
        ("1 = OK\n", "Part,A-1,A-2,Code", ("0", "0", "+"), ()),
        ("", "Part,Appraiser,Rating (0=OK)", ("A", "1"), ("0",)),
    ],
)
def test_the_good_label_is_never_guessed(top, head, line, accept):
    assert read(top + table(head, *line)).accept == accept


@pytest.mark.parametrize("labels", [("Yes", "No"), ("TRUE", "FALSE"), ("Good", "Excellent")])
def test_words_that_could_mean_either(labels):
    assert msa5.load_study(frame(labels=labels)).accept == ()


def test_reference_values_and_limits_name_the_good_label_or_give_the_standard():
    data = frame(labels=("0", "1")).assign(
        **{"Ref value": lambda data: 9.5 + (data["Part"] <= 20) * 0.7 + data["Part"] / 1000}
    )
    assert msa5.load_study(data, limits=[9, 10]).accept == ("0",)
    derived = msa5.load_study(data.drop(columns="Standard"), limits=["open", "10,0"], accept=0)
    assert derived.to_frame()["standard"].tolist() == data["Standard"].tolist()
    with pytest.raises(msa5.InputError, match="accept"):
        msa5.load_study(data.drop(columns="Standard"), limits=[9, 10])


def test_a_gauge_that_accepts_everything_is_caught_by_the_limits():
    data = frame().drop(columns="Standard").assign(Rating="OK", **{"Reference": lambda data: data["Part"] + 0.5})
    assert msa5.analyze(msa5.load_study(data, limits=[20, None])).verdict == "unacceptable"


def test_spellings_merge_only_into_two_categories():
    changes = {(1, "A", 1): " n.i.O.", (30, "A", 1): "Pass", (31, "A", 1): "ok."}
    study = msa5.load_study(frame(changes=changes))
    assert (study.categories, msa5.analyze(study).cohen_standard[0].kappa) == (("NOK", "OK"), 1)
    assert "“Pass” and “ok.” read as “OK”" in said(study)
    three = frame(changes=changes | {(2, "B", 1): "Rework"}).drop(columns="Standard")
    assert set(msa5.load_study(three).categories) == {"OK", "Pass", "NOK", "n.i.O.", "Rework"}


def test_ids_are_text_and_ratings_are_not():
    study = read("part,appraiser,rating\n007,A,1\n7,A,1.0\n1.10,A,None\n1.1,A,NA\n8.0,A,1\n")
    assert (set(study.parts), study.categories) == ({"007", "7", "1.10", "1.1", "8"}, ("1", "NA", "None"))


def test_trials_are_counted_within_each_appraiser():
    data = frame(good=3, bad=3)
    renumbered = data.assign(Trial=data["Trial"] + 3 * (data["Appraiser"] == "B"))
    assert ratings_of(msa5.load_study(renumbered)) == ratings_of(msa5.load_study(data))
    fewer = msa5.load_study(data[(data["Appraiser"] != "C") | (data["Trial"] != 2)])
    assert (fewer.trials[2], fewer.missing) == ((0, 2), 0)
    assert msa5.load_study(data.drop(index=[0, 7])).missing == 2


def test_a_planned_trial_left_blank_is_missing_data():
    result = msa5.analyze(msa5.load_study(frame(changes={(part, "C", 3): "" for part in range(1, 51)})))
    assert (result.study.missing, result.verdict) == (50, "incomplete")


def test_settings_name_unknown_columns_by_heading_or_address():
    text = "Díl,Kdo,Co,Vzor\n" + "".join(
        f"{part},{name},{rating},{standard}\n" for part, name, _, rating, standard in rows()
    )
    with pytest.raises(
        msa5.InputError, match=r'appraiser_column = "Kdo"\n  rating_columns = ."Co".\n  standard_column = "Vzor"'
    ):
        read(text)
    by_name = read(
        text.encode("cp1250"),
        encoding="cp1250",
        part_column="díl",
        appraiser_column="Kdo",
        rating_columns="Co",
        standard_column="Vzor",
    )
    by_address = read(text, part_column="A:A", appraiser_column="B:B", rating_columns="C:C", standard_column="D:D")
    assert by_name.to_frame().equals(by_address.to_frame())
    assert by_name.to_frame().equals(msa5.load_study(frame()).to_frame())


def test_data_frames_with_an_index_or_two_header_rows():
    data = frame(changes={(1, "B", 2): "OK"})
    wide = data.pivot(index="Part", columns=["Appraiser", "Trial"], values="Rating")
    assert ratings_of(msa5.load_study(wide)) == ratings_of(msa5.load_study(data))
    typed = pd.DataFrame({"part": [1, 2, 3], "A1": pd.array([True, False, None]), "A2": [True, False, True]})
    assert (msa5.load_study(typed).categories, msa5.load_study(typed).missing) == (("FALSE", "TRUE"), 1)


def test_a_standard_merged_over_several_parts():
    book = openpyxl.Workbook()
    for line in [
        ["Part", "A-1", "A-2", "Standard"],
        *([part, *["OK" if part > 3 else "NOK"] * 3] for part in range(1, 9)),
    ]:
        book.active.append(line)
    book.active.merge_cells("D2:D4")
    book.save(out := io.BytesIO())
    assert read(out.getvalue()).to_frame()["standard"].notna().all()


def test_other_sheets_are_ignored_with_a_word_and_a_hidden_study_is_a_question():
    book = openpyxl.load_workbook(
        io.BytesIO(as_workbook({"Old": [HEAD, *rows(good=5, bad=5)], "New": [HEAD, *rows()], "Costs": [["x", 1]]}))
    )
    book["Old"].sheet_state = "hidden"
    book.save(out := io.BytesIO())
    with pytest.raises(msa5.Question, match="“Old” and “New” each hold a study"):
        read(out.getvalue())
    study = read(out.getvalue(), sheet="New")
    assert (len(study.parts), study.source.ignored_sheets) == (50, ("Old", "Costs"))


def test_a_sheet_per_trial():
    sheets = {
        f"Trial {trial}": [
            ["Part", "Ana", "Ben"],
            *([part, *["OK" if part % 2 else "NOK"] * 2] for part in range(1, 9)),
        ]
        for trial in (1, 2)
    }
    study = read(as_workbook(sheets))
    assert (study.appraisers, study.trial_count, study.missing) == (("Ana", "Ben"), 2, 0)


def test_a_header_repeated_on_each_page_and_subtotals(tmp_path):
    lines = rows()
    for at in (400, 300, 150):
        lines[at:at] = [["Subtotal", "", "", 150], [], HEAD]
    assert ratings_of(msa5.load_study(write(tmp_path / "s.csv", lines))) == ratings_of(msa5.load_study(frame()))


def test_an_umlaut_far_into_a_windows_file():
    lines = [HEAD, *rows(good=6000, appraisers=["A", "Müller"])]
    text = "\n".join(";".join(map(str, line)) for line in lines)
    assert read(text.encode("cp1252")).appraisers == ("A", "Müller")
