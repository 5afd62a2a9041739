"""A correction changes one cell, is told in the report, and never lands on a cell that has changed."""

import pytest
from helpers import HEAD, analysed, figures, report_html, rows, write
from layouts import as_workbook

from msa5.text.errors import InputError

SLIP = {"cell": "D26", "was": "0K", "now": "OK"}


def test_a_corrected_file_gives_the_clean_files_figures_and_says_so(tmp_path):
    clean = analysed(write(tmp_path / "clean.csv"))
    result = analysed(write(tmp_path / "s.csv", rows(changes={(25, "A", 1): "0K"})), corrections=[SLIP])
    assert [figures(each)["cohen", "A", "B", "n"] for each in (clean, result)] == [150, 150]
    assert (result.study.ratings == clean.study.ratings).all()
    assert "Corrected line 26, column D: “0K” became “OK”." in report_html(result)


def test_a_correction_needs_the_text_that_it_was_made_for(tmp_path):
    with pytest.raises(InputError, match="line 26, column D: A correction expects “0K” here, not “NOK”"):
        analysed(write(tmp_path / "s.csv", rows(changes={(25, "A", 1): "NOK"})), corrections=[SLIP])
    assert "Corrected" not in report_html(analysed(write(tmp_path / "mended.csv"), corrections=[SLIP]))


def test_a_correction_can_empty_a_row_and_fill_a_new_one(tmp_path):
    (tmp_path / "s.xlsx").write_bytes(as_workbook({"Notes": [["x"]], "Data": [["oops"], [], [], HEAD, *rows()]}))
    changes = [("Data!A1", "oops", ""), ("Data!A2", "", "Gauge ID:"), ("Data!B2", "", "G-5")]
    corrections = [{"cell": cell, "was": was, "now": now} for cell, was, now in changes]
    assert analysed(tmp_path / "s.xlsx", corrections=corrections).study.settings.gauge_id == "G-5"
