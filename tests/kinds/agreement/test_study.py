"""A study keeps every rating in its place, and cannot be made from fields that contradict each other."""

import dataclasses
import io
import re

import numpy as np
import openpyxl
import pandas as pd
import pytest
from helpers import HEAD, frame, report_html

import msa5
from msa5.archive.report import report_bytes
from msa5.kinds.agreement.packing import pack, unpack
from msa5.kinds.protocol import Packed

LABELS = ["OK", "Dent", "Crack"]


@pytest.fixture(scope="module")
def unlike():
    """Rows in which no two columns of ratings are alike, so that a swap of any two shows."""
    rng = np.random.default_rng(5)
    standard = rng.choice(LABELS, 20).tolist()
    return [
        [f"P{part}", name, trial, str(rng.choice(LABELS)), standard[part]]
        for name, trials in (("A", 3), ("B", 2))
        for trial in range(1, trials + 1)
        for part in range(20)
    ]


def loaded(rows):
    return msa5.load_study(pd.DataFrame(rows, columns=HEAD), accept="OK")


def test_packing_keeps_every_rating(unlike):
    study = loaded(unlike)
    again = unpack(pack(study), study.rules, study.source, study.branding)
    assert again.to_frame().iloc[:, :5].to_numpy().tolist() == unlike


@pytest.mark.parametrize(("old", "new"), [(b"P3,A,1", b"P3,B,1"), (b",A,2,", b",A,1,"), (b",B,2,", b",B,0,")])
def test_packed_rows_that_are_out_of_place_are_refused(unlike, old, new):
    study = loaded(unlike)
    packed = pack(study)
    edited = Packed({name: content.replace(old, new) for name, content in packed.files.items()}, packed.settings)
    with pytest.raises(ValueError, match="trial"):
        unpack(edited, study.rules, study.source, study.branding)


def test_both_data_sheets_hold_every_rating_in_its_place(unlike):
    result = msa5.analyze(loaded(unlike))
    book = openpyxl.load_workbook(io.BytesIO(report_bytes(result, ".xlsx")))
    head, *lines = list(book["Data sheet"].values)[2:]
    in_book = {(line[0], column): cell for line in lines for column, cell in zip(head[4:], line[4:], strict=True)}
    assert in_book == {(part, f"{name}-{trial}"): rating for part, name, trial, rating, _ in unlike}

    sheet = report_html(result, for_pdf=True).split('<table class="data')[1].split("</table>")[0]
    head, *lines = (re.findall(r"<t[dh](?: [^>]*)?>([^<]*)", row) for row in sheet.split("<tr")[1:])
    on_page = {(line[0], column): cell for line in lines for column, cell in zip(head[1:6], line[1:6], strict=True)}
    marked = {(part, f"{name}{trial}"): rating + "*" * (rating != true) for part, name, trial, rating, true in unlike}
    assert on_page == marked


@pytest.mark.parametrize(("good", "tables_of_lines"), [(80, []), (81, ["data"])])
def test_only_a_long_data_sheet_is_set_without_cells(good, tables_of_lines):
    html = report_html(msa5.analyze(msa5.load_study(frame(good=good, bad=20))), for_pdf=True)
    assert re.findall(r'<table class="([\w-]*) lines', html) == tables_of_lines


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("parts", ("P",) * 20),
        ("appraisers", ("A", "")),
        ("appraisers", ("A", "A")),
        ("categories", (*LABELS, *map(str, range(48)))),
        ("accept", ("Fine",)),
        ("ratings", np.full((2, 3, 20), 3, np.int8)),
        ("ratings", np.zeros((2, 3, 19), np.int8)),
        ("ratings", np.zeros((2, 3, 20))),
        ("standard", np.full(20, -2, np.int8)),
        ("reference_values", np.full(20, np.inf)),
        ("trials", ((0, 1), (0, 1))),
        ("trials", ((0, 1, 2), (0, 1, 1))),
        ("trials", ((0, 1, 2), (0, 1, 3))),
    ],
)
def test_a_field_that_does_not_fit_is_named(unlike, field, value):
    with pytest.raises(msa5.InputError, match=field):
        dataclasses.replace(loaded(unlike), **{field: value})
