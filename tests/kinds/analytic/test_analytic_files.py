"""Reading an analytic study, its worksheet, and its way through a PDF."""

import io

import openpyxl
import pandas as pd
import pytest
from gauges import FALLING, LIMITS, at_upper
from helpers import analysed, figures, pages, reader

import msa5
from msa5.archive.report import report_bytes
from msa5.archive.verify import verify
from msa5.kinds.analytic.worksheet import default_parts, worksheet
from msa5.settings import Settings

UPPER = {"limits": LIMITS, "studied_limit": "upper"}


def read(tmp_path, text, **settings):
    (tmp_path / "s.csv").write_text(text, encoding="utf-8")
    return msa5.load_study(tmp_path / "s.csv", **settings)


def single_ratings(labels=("OK", "NOK")):
    rows = [
        [part, "Tester", trial + 1, labels[trial >= count], value]
        for part, value, count in at_upper().itertuples(index=False)
        for trial in range(20)
    ]
    return pd.DataFrame(rows, columns=["Part", "Appraiser", "Trial", "Rating", "Reference value"])


@pytest.mark.parametrize(
    ("text", "settings", "tried"),
    [
        ("Part,Reference value,Acceptances\n1,9.5,3\n2,9.6,12\n", {}, [20, 20]),
        ("Part,Reference value,Accepts\n1,9.5,3\n2,9.6,12\n", {"trials": 15}, [15, 15]),
        ("Part,Reference value,Acceptances,Trials\n1,9.5,3,25\n2,9.6,12,30\n3,9.7,30,30\n", {"trials": 15}, [25, 30]),
        ("Part,Reference value,Accepted,Rejected\n1,9.5 mm,3,22\n2,9.6 mm,12,4\n", {}, [25, 16]),
        ("Trials:,25\n\nPart,Reference value,Acceptances\n1,9.5,3\n2,9.6,12\n", {}, [25, 25]),
    ],
)
def test_tables_of_counts(tmp_path, text, settings, tried):
    assert read(tmp_path, text, **settings).rows()[:2] == [("1", 9.5, 3, tried[0]), ("2", 9.6, 12, tried[1])]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("3,9.7,21,20", "21 acceptances, but only 20 trials"),
        ("3,9.7,,20", "acceptances are missing"),
        ("3,,4,20", "reference value is missing"),
        ("3,9.7,4,", "number of trials"),
        ("3,9.7,0,0", "never tried"),
        ("2,9.6,12,20", "also listed"),
        ("3,9.7,4,2000000", "not a count"),
    ],
)
def test_faulty_counts_are_refused_with_their_line(tmp_path, line, cause):
    with pytest.raises(msa5.InputError, match=f"line 4.*{cause}"):
        read(tmp_path, f"Part,Reference value,Acceptances,Trials\n1,9.5,3,20\n2,9.6,12,20\n{line}\n4,9.8,20,20\n")


def test_single_ratings_give_the_figures_of_their_counts():
    one, other = (
        {key: value for key, value in figures(analysed(data, **UPPER)).items() if key[0] in ("analytic", "probit")}
        for data in (at_upper(), single_ratings())
    )
    assert one == other != {}
    with pytest.raises(msa5.InputError, match="accept"):
        msa5.load_study(single_ratings(("1", "0")))


def test_the_setting_kind_overrules_the_data():
    few_trials = single_ratings().query("Trial < 15")
    assert [msa5.load_study(data).kind for data in (single_ratings(), few_trials)] == ["analytic", "agreement"]
    assert msa5.load_study(single_ratings().assign(Standard="OK")).kind == "agreement"
    assert msa5.load_study(single_ratings(), kind="agreement").kind == "agreement"
    assert msa5.load_study(few_trials, kind="analytic").tried.tolist() == [14] * 8
    with pytest.raises(msa5.InputError, match="analytic"):
        msa5.load_study(at_upper(), kind="agreement")


def test_the_header_blocks_limits_hold_though_every_part_lies_beyond_them(tmp_path):
    table = at_upper(112).to_csv(index=False, lineterminator="\n")
    assert msa5.analyze(read(tmp_path, f"Lower limit:,0\nUpper limit:,100\n\n{table}")).verdict == "unacceptable"


@pytest.mark.parametrize("language", ["en", "de"])
def test_the_worksheet_reads_back(tmp_path, language):
    settings = Settings(**UPPER, gauge_id="L-1", unit="mm", calibration_date="2026-01-02", language=language)
    book = openpyxl.load_workbook(io.BytesIO(worksheet(default_parts(settings), 20, settings, seed=1)))
    rows = [row for row in book.worksheets[0].iter_rows() if row[3].value == 20]
    for row, (_, value, count) in zip(rows, at_upper().itertuples(index=False), strict=True):
        row[1].value, row[2].value = value, count
    book.save(tmp_path / "s.xlsx")
    study = msa5.load_study(tmp_path / "s.xlsx", language=language)
    assert (study.settings, tuple(study.accepted), study.source.doubts) == (settings, FALLING, ())
    assert msa5.analyze(study).verdict == "acceptable"


def test_a_report_carries_its_counts_and_verifies(tmp_path):
    result = analysed(at_upper(106).assign(Part=["=1+1", *"BCDEFGH"]), **UPPER, unit="mm")
    pdf = report_bytes(result, ".pdf")
    assert "✗ Unacceptable" in pages(pdf)[0]
    assert "6.00 mm outside the upper limit" in pages(pdf)[0]
    assert verify(pdf).passed
    (tmp_path / "s.csv").write_bytes(reader(pdf).attachments["acceptances.csv"][0])
    assert msa5.load_study(tmp_path / "s.csv").rows() == result.study.rows()
    sheets = openpyxl.load_workbook(io.BytesIO(report_bytes(result, ".xlsx"))).sheetnames
    assert {"Data sheet", "Results table"} <= set(sheets)
