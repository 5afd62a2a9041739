"""Forms whose captions, ids, legends and limits could be mistaken for something else."""

import pytest
from layouts import as_workbook
from test_layouts import read, table

import msa5

WIDE = "Part,Reference,A-1,A-2,B-1,B-2"


def trials(head=("Part", "Trial 1", "Trial 2")):
    return [list(head), *([part, *["NOK" if part % 2 else "OK"] * 2] for part in range(1, 9))]


def design(study):
    return len(study.parts), study.appraisers, len(study.to_frame())


@pytest.mark.parametrize("name", ["8 (5% over)", "Miss weld 8", "Total 8"])
def test_a_part_whose_id_reads_like_a_footer(name):
    assert len(read(table(WIDE, *["OK"] * 5).replace("\n8,", f"\n{name},")).parts) == 8


@pytest.mark.parametrize(
    ("head", "names"),
    [
        ("Person 1,Person 2,Person 3,Person 4", ("Person 1", "Person 2", "Person 3", "Person 4")),
        ("Trial 1 (Ana),Trial 2 (Ana),Trial 1 (Ben),Trial 2 (Ben)", ("Ana", "Ben")),
        ("Ana 1ª,Ana 2ª,Ben 1ª,Ben 2ª", ("Ana", "Ben")),
    ],
)
def test_no_appraiser_is_lost_or_merged(head, names):
    assert design(read(table(f"Part,{head}", *["OK"] * 4))) == (8, names, 32)


def test_rows_that_name_the_appraiser_divide_a_table():
    head, *lines = trials()
    sheet = [head, ["Appraiser: Ana"], *lines, ["Appraiser: Ben"], *lines]
    assert design(read(as_workbook({"Data": sheet}))) == (8, ("Ana", "Ben"), 32)


@pytest.mark.parametrize("names", [("Ana",), ("Ana", "Ben")])
def test_a_caption_with_a_date_is_no_row_of_names(names):
    sheets = {f"Sheet{n}": [["Appraiser:", name, "Date:", "3.11.2026"], *trials()] for n, name in enumerate(names)}
    study = read(as_workbook(sheets))
    assert (design(study), str(study.settings.date)) == ((8, names, 16 * len(names)), "2026-11-03")


def test_a_boxed_header_with_column_words_in_it():
    study = read("Gauge no.,Gauge name,Part no.,Operators\nG1,Plug,4711,2\n\n" + table(WIDE, *["OK"] * 5))
    assert (design(study), study.settings.gauge_id) == ((8, ("A", "B"), 32), "G1")


@pytest.mark.parametrize(
    ("legend", "good"), [("Non conforme = 0", "1"), ("Non conforme = 1", "0"), ("1 = not OK", "0")]
)
def test_a_legend_is_read_with_all_its_words(legend, good):
    assert read(f"{legend}\n\n" + table(WIDE, *["1"] * 5)).accept == (good,)


@pytest.mark.parametrize(
    ("upper", "limits"), [("10.2", (9.8, 10.2)), ("open", (9.8, None)), ("see drawing", None), ("", None)]
)
def test_a_limit_that_cannot_be_read_is_not_an_open_one(upper, limits):
    lines = table(WIDE + ",Reference value", *["OK"] * 5, "10.0").replace("NOK,10.0", "NOK,9.5")
    study = read(f"Lower limit:,9.8\nUpper limit:,{upper}\n\n{lines}")
    assert study.settings.limits == limits


def test_dates_far_apart_give_no_study_date():
    study = read("Date:,2019-01-05\nDate:,2026-11-03\n\n" + table(WIDE, *["OK"] * 5))
    assert study.settings.date is None


def test_a_column_in_other_marks_may_be_an_appraiser():
    with pytest.raises(msa5.InputError, match="Cem"):
        read(table("Part,Ana,Ben,Cem", "OK", "OK", "+"))


def test_a_shift_that_rated_every_part_may_be_the_appraiser():
    lines = [f"{part},{shift},{'OK' if part % 2 else 'NOK'}" for shift in ("Early", "Late") for part in range(1, 9)]
    with pytest.raises(msa5.InputError, match='appraiser_column = "Shift"'):
        read("\n".join(["Part,Shift,Rating", *lines]))


def test_a_sheet_of_ratings_without_a_header_is_not_passed_over():
    with pytest.raises(msa5.InputError, match=r"Cem.*belong to no table"):
        read(as_workbook({"Ana": trials(), "Ben": trials(), "Cem": trials()[1:]}))


@pytest.mark.parametrize("colon", [":", "："])
def test_a_full_width_colon_ends_a_label_too(colon):
    sheets = {
        f"Sheet{n}": [[f"评价人{colon}", name, f"班次{colon}", "早班"], *trials()] for n, name in enumerate("王李")
    }
    assert design(read(as_workbook(sheets))) == (8, ("王", "李"), 32)
    assert read(f"合格{colon},0,不合格{colon},1\n\n" + table(WIDE, *["1"] * 5)).accept == ("0",)
