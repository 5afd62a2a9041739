import io
import random

import openpyxl
import pytest
from helpers import ROOT, run

import msa5
from msa5.kinds.agreement.worksheet import Plan, worksheet
from msa5.settings import HEADER_FIELDS, Settings


def made(parts="25", appraisers="Ana, Ben", trials=2, seed=1, **values):
    settings = Settings(**values)
    return openpyxl.load_workbook(
        io.BytesIO(worksheet(Plan.from_text(parts, appraisers, trials, settings), settings, seed))
    )


def runs(sheet):
    return [row for row in sheet.iter_rows() if isinstance(row[0].value, int)]


def filled(book, path, labels, skip=()):
    """Parts in odd places are good, and everyone is right."""
    *own, standard, _ = book.worksheets
    lines = [row for row in standard.iter_rows() if row[0].value and row[1].border.left.style and not row[1].value]
    truth = {row[0].value: labels[number % 2] for number, row in enumerate(lines)}
    for row in lines:
        row[1].value = truth[row[0].value]
    for row in (row for sheet in own if sheet.title not in skip for row in runs(sheet)):
        row[4].value = truth[row[3].value]
    book.save(path)
    return path


def test_it_is_blind_random_and_repeatable():
    book = made()
    orders = [
        tuple(row[3].value for row in runs(book[name]) if row[2].value == trial)
        for name in ("Ana", "Ben")
        for trial in (1, 2)
    ]
    assert len(set(orders)) == 4
    assert {frozenset(order) for order in orders} == {frozenset(map(str, range(1, 26)))}
    assert list(made()["Ana"].values) == list(book["Ana"].values) != list(made(seed=None)["Ana"].values)
    assert book.sheetnames == ["Ana", "Ben", "Standard", "Lists"]
    assert "Standard" not in {cell for row in book["Ana"].values for cell in row}
    assert book["Ana"].data_validations.dataValidation[0].formula1 == "Lists!$A$1:$A$2"


@pytest.mark.parametrize("language", ["en", "de"])
def test_filled_in_it_is_a_study_with_its_settings(tmp_path, language):
    header = {key: f"{key} 1" for key in HEADER_FIELDS if key not in ("date", "covers", "notes")}
    values = {
        **header,
        "date": "2026-03-04",
        "covers": ["G-2", "G-3"],
        "categories": ["1", "0"],
        "accept": "0",
        "limits": (None, None),
    }
    study = msa5.load_study(filled(made(language=language, **values), tmp_path / "s.xlsx", (1, 0)))
    assert study.settings == Settings(**values)
    assert (study.appraisers, study.trial_count, msa5.analyze(study).verdict) == (("Ana", "Ben"), 2, "acceptable")


def test_each_typed_rating_reaches_its_appraiser_trial_and_part(tmp_path):
    book, rng, typed = made(), random.Random(1), {}
    for name in ("Ana", "Ben"):
        for row in runs(book[name]):
            row[4].value = typed[row[3].value, name, row[2].value] = rng.choice(["OK", "NOK"])
    book.save(tmp_path / "s.xlsx")
    read = msa5.load_study(tmp_path / "s.xlsx").to_frame()
    assert {(row.part, row.appraiser, row.trial): row.rating for row in read.itertuples()} == typed


def test_awkward_names_and_ordered_grades(tmp_path):
    book = made("007;7;=A1;P/1", "=Sum(1);Standard;a/b;a:b", order=["low, dull", "+", "high"])
    study = msa5.load_study(filled(book, tmp_path / "s.xlsx", ("+", "high")))
    assert (set(study.parts), study.appraisers) == ({"007", "7", "=A1", "P/1"}, ("=Sum(1)", "Standard", "a/b", "a:b"))
    assert study.settings.order == ("low, dull", "+", "high")


def test_an_appraiser_who_has_not_started_keeps_the_study_from_passing(tmp_path):
    result = msa5.analyze(msa5.load_study(filled(made(), tmp_path / "s.xlsx", ("OK", "NOK"), skip=["Ben"])))
    assert (result.study.missing, result.verdict) == (50, "incomplete")


def test_a_worksheet_filled_in_with_format_1_still_reads():
    study = msa5.load_study(ROOT / "tests" / "stored" / "format-1-worksheet.xlsx")
    assert (study.appraisers, len(study.parts), study.missing, study.accept) == (("A", "B"), 25, 0, ("0",))
    assert (study.settings.gauge_id, study.settings.rules, study.settings.interval_months) == ("G-17", "bosch", 6)


def test_the_command_never_overwrites(tmp_path):
    assert run("worksheet", "-o", tmp_path / "w.xlsx", "--parts", 30, "--seed", 1).returncode == 0
    assert "not overwritten" in run("worksheet", "-o", tmp_path / "w.xlsx").stderr
    assert "no ratings" in run("report", tmp_path / "w.xlsx").stderr
