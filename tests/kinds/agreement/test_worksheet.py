import random
import shutil
import subprocess
from itertools import pairwise

import openpyxl
import pytest
from helpers import ROOT, pages, run
from hypothesis import given
from hypothesis import strategies as st

import msa5
from msa5.archive.attachments import pack
from msa5.kinds.agreement.planning.design import Design
from msa5.kinds.agreement.planning.order import blind_order
from msa5.kinds.loading import Reader
from msa5.kinds.worksheet import write_worksheet
from msa5.loader.blind import is_key
from msa5.settings import HEADER_FIELDS, Settings
from msa5.settings.sources import Sources


class Pair:
    """A worksheet and its key, open for typing."""

    def __init__(self, folder, parts=25, appraisers="Ana, Ben", trials=2, seed=1, name="s", **settings):
        self.made = write_worksheet(folder / f"{name}.xlsx", parts, appraisers, trials, seed=seed, **settings)
        self.book, self.key = map(openpyxl.load_workbook, (self.made.path, self.made.key))
        self.part_of = {row[3]: row[4] for row in self.key.worksheets[1].values if isinstance(row[1], int)}

    def lines(self):
        return [row for sheet in self.book for row in sheet.iter_rows() if isinstance(row[0].value, int)]

    def fill(self, labels=("OK", "NOK"), wrong=0.0, skip=""):
        """Every other part is good. It gives the ratings typed, by part, appraiser and trial."""
        parts, chance, typed = self.made.design.parts, random.Random(2), {}
        for number, row in enumerate(list(self.key.worksheets[0].iter_rows())[-len(parts) :]):
            row[1].value = labels[number % 2]
        for row in (row for row in self.lines() if row[1].value != skip):
            part = self.part_of[row[3].value]
            row[4].value = labels[(parts.index(part) + (chance.random() < wrong)) % 2]
            typed[part, row[1].value, row[2].value] = row[4].value
        return typed

    def load(self, **settings):
        self.book.save(self.made.path)
        self.key.save(self.made.key)
        return msa5.load_study(self.made.path, **settings)


def ratings(study):
    return {(row.part, row.appraiser, row.trial): row.rating for row in study.to_frame().itertuples()}


def convert(soffice, folder, ending, *files):
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    command = [soffice, profile, "--headless", "--convert-to", ending, "--outdir", folder / ending, *files]
    subprocess.run(command, check=True, capture_output=True, timeout=200)
    return folder / ending


@given(st.integers(2, 30), st.integers(1, 4), st.integers(1, 4), st.integers(0, 99))
def test_each_trial_holds_every_part_once_under_a_new_code(parts, appraisers, trials, seed):
    design = Design.of(parts, appraisers, trials, Settings())
    order = blind_order(design, seed)
    assert order == blind_order(design, seed)
    assert len({each.code for each in order}) == len(order) == parts * appraisers * trials
    assert len({(each.appraiser, each.trial, each.part) for each in order}) == len(order)
    assert all(one.part != other.part for one, other in pairwise(order) if one.appraiser == other.appraiser)


def test_the_worksheet_tells_neither_parts_nor_standard(tmp_path):
    pair = Pair(tmp_path, "Shaft01-Shaft25", limits=(9.875, 10.125))
    assert pair.book.sheetnames == ["Ana", "Ben", "Lists"]
    text = " ".join(str(cell) for sheet in pair.book for row in sheet.values for cell in row)
    assert not any(secret in text for secret in ("Shaft", "Standard", "9.875"))
    parts = [pair.part_of[row[3].value] for row in pair.lines()]
    assert len({tuple(parts[start : start + 25]) for start in range(0, 100, 25)}) == 4
    assert pair.book["Ana"].data_validations.dataValidation[0].formula1 == "Lists!$A$1:$A$2"
    assert Pair(tmp_path, name="t", seed=None).part_of != Pair(tmp_path, name="u", seed=None).part_of


@pytest.mark.parametrize("language", ["en", "de"])
def test_filled_in_it_is_a_study_with_its_settings(tmp_path, language):
    header = {key: f"{key} 1" for key in HEADER_FIELDS if Settings.model_fields[key].default == ""}
    values = {**header, "date": "2026-03-04", "covers": ["G-2", "G-3"], "categories": ["1", "0"], "accept": "0"}
    pair = Pair(tmp_path, language=language, rules="bosch", **values)
    pair.fill((1, 0))
    study = pair.load()
    assert study.settings == Settings(rules="bosch", **values)
    assert (study.appraisers, study.trial_count, msa5.analyze(study).verdict) == (("Ana", "Ben"), 2, "acceptable")
    assert not study.source.doubts and not study.source.ignored_sheets


@pytest.mark.parametrize("ending", ["xlsx", "ods"])
def test_saved_by_libreoffice_it_gives_the_figures_of_the_ratings_typed(tmp_path, soffice, ending):
    pair = Pair(tmp_path, "001-030", "Ana, Ben and Cem", 3)
    typed = pair.fill(wrong=0.2)
    pair.load()
    saved = convert(soffice, tmp_path, ending, pair.made.path, pair.made.key)
    study = msa5.load_study(saved / f"s.{ending}")
    assert ratings(study) == typed
    misses = [
        sum(rating == "OK" for (part, who, _), rating in typed.items() if who == name and int(part) % 2 == 0)
        for name in ("Ana", "Ben", "Cem")
    ]
    assert [(each.misses.count, each.misses.total) for each in msa5.analyze(study).accuracy] == [
        (n, 45) for n in misses
    ]
    assert is_key(saved / f"s.key.{ending}")


def test_long_names_are_printed_whole(tmp_path, soffice):
    name, part = "Maximiliane Wolkenstein-Rodenegg von Hohenzollern (night shift)", "HOUSING-4711-REV-B-CAVITY-03-2026-"
    pair = Pair(tmp_path, f"{part}01..{part}50", [name, "Ben"], characteristic="Porosity on the face " * 8 + "END")
    printed = convert(soffice, tmp_path, "pdf", pair.made.path, pair.made.key)
    sheet, key = (["".join(page.split()) for page in pages(printed / file)] for file in ("s.pdf", "s.key.pdf"))
    assert all("Order" in page and "Remark" in page and "END" in page for page in sheet)
    assert "".join(sheet).count("".join(name.split())) == 100
    assert "".join(key).count(part) == 250


@pytest.mark.parametrize(("parts", "paper"), [(20, "a4"), (35, "letter")])
def test_a_printed_trial_can_be_filled_in_by_hand(tmp_path, soffice, parts, paper):
    pair = Pair(tmp_path, parts, paper=paper, categories="Fine, Burr&Pit")
    sheet = pair.book["Ana"]
    millimetres = sheet.row_dimensions[pair.lines()[0][0].row].height * sheet.page_setup.scale / 100 * 25.4 / 72
    assert millimetres > 5
    printed = pages(convert(soffice, tmp_path, "pdf", pair.made.path) / "s.pdf")
    assert len(printed) == 4
    assert all("Fine; Burr&Pit" in page for page in printed)


def test_awkward_names_and_ordered_grades(tmp_path):
    people = ("=Sum(1)", "Standard", "a/b", "a:b", "Sample lab")
    pair = Pair(tmp_path, "007;7;=A1;P/1", people, order=["low, dull", "+", "high"])
    typed = pair.fill(("+", "high"), wrong=0.3)
    study = pair.load()
    assert (ratings(study), study.appraisers, study.settings.order) == (typed, people, ("low, dull", "+", "high"))


def test_several_good_labels_reach_the_study(tmp_path):
    pair = Pair(tmp_path, categories="Fine, Dull, Scrap", accept="fine, Dull")
    pair.fill(("Dull", "Scrap"))
    assert pair.load().accept == ("Fine", "Dull")


def test_an_appraiser_who_has_not_started_keeps_the_study_from_passing(tmp_path):
    pair = Pair(tmp_path)
    pair.fill(skip="Ben")
    result = msa5.analyze(pair.load())
    assert (result.study.missing, result.verdict) == (50, "incomplete")


def test_a_lost_or_mismatched_key_is_an_error(tmp_path):
    pair, other = Pair(tmp_path), Pair(tmp_path, name="other", parts="P1-P25")
    typed = pair.fill()
    pair.load()
    with pytest.raises(msa5.InputError, match="Name the worksheet"):
        msa5.load_study(pair.made.key)
    moved = pair.made.key.rename(tmp_path / "safe.xlsx")
    with pytest.raises(msa5.InputError, match=r"without the key.*s\.key\.xlsx"):
        msa5.load_study(pair.made.path)
    with pytest.raises(msa5.InputError, match=r"other\.xlsx: This is not the key"):
        msa5.load_study(pair.made.path, key=other.made.path)
    # The other has the same seed and size, and so the same codes.
    shutil.copy(other.made.key, pair.made.key)
    with pytest.raises(msa5.InputError, match="but the key is that of"):
        msa5.load_study(pair.made.path)
    study = msa5.load_study(pair.made.path, key=moved)
    assert ratings(study) == typed
    assert moved in study.source.inputs
    assert not any(b"safe.xlsx" in content for content in pack(msa5.analyze(study)).values())
    uploaded = Reader(Sources(uploaded_key=moved.read_bytes())).read_bytes(pair.made.path.read_bytes(), "s.xlsx")
    assert ratings(uploaded) == typed


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda book: book["Ana"].delete_rows(12), "lacks the code"),
        (lambda book: book.remove(book["Ben"]), "and 42 more, from row 55"),
        (lambda book: book["Ana"].cell(12, 4, "AA00"), "D12: The key has no code AA00"),
        (lambda book: book["Ben"].cell(12, 4, book["Ana"]["D13"].value), "also stands at sheet “Ana”, cell D13"),
    ],
)
def test_no_presentation_is_lost_or_doubled(tmp_path, damage, message):
    pair = Pair(tmp_path)
    pair.fill()
    damage(pair.book)
    with pytest.raises(msa5.InputError, match=message):
        pair.load()


def test_the_sheets_of_both_may_be_put_in_one_workbook(tmp_path):
    pair = Pair(tmp_path)
    typed = pair.fill(wrong=0.2)
    for sheet in pair.book.worksheets[:2]:
        copy = pair.key.create_sheet(sheet.title)
        for row in sheet.values:
            copy.append(row)
    assert is_key(pair.made.key)
    pair.key.save(pair.made.key)
    study = msa5.load_study(pair.made.key)
    assert (ratings(study), study.has_standard, is_key(pair.made.key)) == (typed, True, False)


def test_a_key_kept_elsewhere_is_found(tmp_path):
    (tmp_path / "safe").mkdir()
    pair = Pair(tmp_path, key=tmp_path / "safe" / "x.key.xlsx")
    typed = pair.fill()
    assert ratings(pair.load()) == typed


def test_a_worksheet_filled_in_with_format_1_still_reads():
    study = msa5.load_study(ROOT / "tests" / "stored" / "format-1-worksheet.xlsx")
    assert (study.appraisers, len(study.parts), study.missing, study.accept) == (("A", "B"), 25, 0, ("0",))
    assert (study.settings.gauge_id, study.settings.rules, study.settings.interval_months) == ("G-17", "bosch", 6)


def test_a_stored_blind_worksheet_still_reads():
    """It was filled in with these seven wrong ratings, and saved by LibreOffice. Never make it again."""
    frame = msa5.load_study(ROOT / "tests" / "stored" / "format-2-worksheet.xlsx").to_frame()
    wrong = sorted(
        f"{row.part} {row.appraiser} {row.trial}" for row in frame.itertuples() if row.rating != row.standard
    )
    assert wrong == ["P01 Ana 2", "P03 Ana 1", "P09 Ana 1", "P11 Ben 2", "P18 Ben 2", "P22 Ana 1", "P24 Ana 1"]
    assert len(frame) == 100


def test_the_command_shows_the_design_and_never_overwrites(tmp_path):
    made = run("worksheet", "-o", "w.xlsx", "--parts", "P01-P30", "--appraisers", "Ana, Ben and Cem", cwd=tmp_path)
    assert "30 parts × 3 appraisers × 3 trials" in made.stdout
    assert "P01, P02, P03, …, P30" in made.stdout
    assert (made.returncode, made.stderr) == (0, "")
    assert "no ratings" in run("analyze", tmp_path / "w.xlsx").stderr
    (tmp_path / "w.xlsx").unlink()
    assert "not overwritten" in run("worksheet", "-o", tmp_path / "w.xlsx").stderr
    assert [path.name for path in tmp_path.iterdir()] == ["w.key.xlsx"]


@pytest.mark.parametrize(
    ("design", "settings", "warning"),
    [
        ((19, 3, 3), {}, "19, where 20 are needed"),
        ((50, 3, 1), {}, "only once"),
        ((50, 2, 3), {"rules": "ford"}, "asks for 3 appraisers"),
        ((20, 1, 2), {"limits": (1, 2)}, "Too few parts test"),
        ((8, 1, 10), {"kind": "analytic"}, "fewer than 15 trials"),
        ((20, 1, 2), {}, ""),
        ((50, 3, 3), {"rules": "signal_detection"}, ""),
        ((50, 3, 3), {"rules": "ford", "limits": (1, 2)}, ""),
    ],
)
def test_only_a_design_that_cannot_pass_gets_a_warning(tmp_path, design, settings, warning):
    warnings = write_worksheet(tmp_path / "w.xlsx", *design, **settings).warnings
    assert warning in str(warnings[0]) if warning else not warnings


def test_a_master_set_gives_parts_labels_and_standards(tmp_path):
    master = tmp_path / "set.csv"
    master.write_text("Part,Standard\n" + "".join(f"M{n},{'Fail' if n % 2 else 'Pass'}\n" for n in range(24)))
    pair = Pair(tmp_path, parts=None, master=master, studied_limit="upper", language="de")
    assert (len(pair.made.design.parts), pair.made.design.categories) == (24, ("Pass", "Fail"))
    for row in pair.lines():
        row[4].value = "Fail" if int(pair.part_of[row[3].value][1:]) % 2 else "Pass"
    result = msa5.analyze(pair.load())
    assert (result.verdict, result.study.settings.studied_limit) == ("acceptable", "upper")


def test_a_review_takes_the_pair_for_one_study_and_notices_a_changed_key(tmp_path):
    (plant := tmp_path / "plant").mkdir()
    pair = Pair(plant, gauge_id="G-1", date="2026-01-05")
    pair.fill()
    pair.load()
    for verdict in ("acceptable", "unacceptable"):
        assert run("review", plant, "-o", tmp_path / "out", "--month", "2026-02", "--summary-only").returncode == 0
        (line,) = (tmp_path / "out" / "review.csv").read_text(encoding="utf-8").splitlines()[1:]
        assert f",{verdict}," in line
        standard = pair.key.worksheets[0]
        standard.cell(standard.max_row, 2, "NOK")
        pair.key.save(pair.made.key)
