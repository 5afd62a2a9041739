import datetime as dt
import tomllib

import pytest
from helpers import HEAD, frame, rows, write

import msa5
from msa5.settings import Settings
from msa5.settings.model import LABELS
from msa5.text.messages import Language, Number
from msa5.text.values import parse_date, parse_number


def test_the_strongest_source_wins(tmp_path):
    (tmp_path / "msa5.toml").write_text(
        'site = "folder"\ncustomer = "folder"\ngauge_id = "folder"\nrevision = "folder"'
    )
    block = [["Customer:", "file"], ["Gauge no.:", "file"], ["Revision:", "file"], HEAD]
    path = write(tmp_path / "a" / "b" / "s.csv", [*block, *rows()], None, 'gauge_id = "own"\nrevision = "own"')
    settings = msa5.load_study(path, revision="option").settings
    assert (settings.site, settings.customer, settings.gauge_id, settings.revision) == (
        "folder",
        "file",
        "own",
        "option",
    )
    assert settings.date is None


@pytest.mark.parametrize("line", ['accept = "OK"', "limits = [1, 2]", "date = 2026-01-01"])
def test_a_folder_may_not_set_what_belongs_to_one_study(tmp_path, line):
    (tmp_path / "msa5.toml").write_text(line)
    with pytest.raises(msa5.InputError, match="belongs to one study"):
        msa5.load_study(write(tmp_path / "s.csv"))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_settings_as_notepad_saves_them(tmp_path, encoding):
    (tmp_path / "s.toml").write_bytes('part_name = "Gehäuse"\r\npart_number = 4711\r\n'.encode(encoding))
    settings = msa5.load_study(write(tmp_path / "s.csv")).settings
    assert (settings.part_name, settings.part_number) == ("Gehäuse", "4711")


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ({"gauge_di": "x"}, "Did you mean “gauge_id”"),
        ({"limits": (2, 1)}, "low then high"),
        ({"limits": ("a", 1)}, "low then high"),
        ({"confidence": 5}, "0.95 or 95"),
        ({"language": "fr"}, "en and de"),
        ({"rules": "toyota"}, "aiag, bosch, ford, signal_detection or a TOML file"),
        ({"date": "03/04/2026"}, "two ways"),
        ({"encoding": "rot13"}, "unknown"),
        ({"interval_months": 0}, "interval_months cannot be"),
        ({"logo": "nowhere.png"}, "nowhere.png: The file does not exist"),
    ],
)
def test_bad_settings(setting, message):
    with pytest.raises(msa5.InputError, match=message):
        msa5.load_study(frame(), **setting)


@pytest.mark.parametrize(
    "text",
    [
        "2026-11-23",
        "23.11.2026",
        "23.11.26",
        "23/11/2026",
        "11/23/2026",
        "2026/11/23",
        "23 Nov 2026",
        "November 23, 2026",
        "23-Nov-26",
        "23. November 2026",
        "23 de noviembre de 2026",
        "2026年11月23日",
        "2026-11-23 14:30",
        "20261123",
        "46349",
    ],
)
def test_date_spellings(text):
    assert parse_date(text) == dt.date(2026, 11, 23)


def test_an_ambiguous_date_in_the_file_stays_blank_and_says_why(tmp_path):
    path = write(tmp_path / "s.csv", [["Date:", "03/04/2026"], HEAD, *rows()], None)
    result = msa5.analyze(msa5.load_study(path))
    assert result.study.settings.date is None
    assert "2026-03-04 and 2026-04-03" in str(result.findings[0].message)
    assert not msa5.load_study(path, date="03.04.2026").source.doubts


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("10,02", 10.02),
        ("1.234,5", 1234.5),
        ("1,234.5", 1234.5),
        ("1 234,5", 1234.5),
        ("−2", -2),
        ("nan", None),
        ("1_0", None),
    ],
)
def test_number_spellings(text, number):
    assert parse_number(text) == number


def test_settings_survive_their_own_file():
    settings = Settings(
        accept=["a,b"], limits=(None, 2.5), date="2026-01-02", covers="G1; G2", notes='say "x"', confidence="90"
    )
    assert Settings(**tomllib.loads(settings.as_toml())) == settings
    assert set(LABELS) == set(Settings.model_fields) - {"layout", "corrections"}


@pytest.mark.parametrize(
    ("number", "english", "german"),
    [
        (Number(6.25, 1), "6.3", "6,3"),
        (Number(1.005, 2), "1.01", "1,01"),
        (Number(-0.001, 2), "0.00", "0,00"),
        (Number.beside(0.7496, 2, 0.75), "0.7496", "0,7496"),
        (Number.beside(0.75, 2, 0.75), "0.75", "0,75"),
    ],
)
def test_rounding_is_half_up_and_never_hides_a_limit(number, english, german):
    assert (Language("en").say(number), Language("de").say(number)) == (english, german)


def test_numbers_in_toml_stay_as_typed(tmp_path):
    text = "part_number = 4711.10\nlimits = [-inf, 10.50]\nconfidence = 0.90\ncovers = 'G-2 / G-3, G-4 & GR&R-12'"
    settings = msa5.load_study(write(tmp_path / "s.csv", settings=text)).settings
    assert (settings.part_number, settings.limits, settings.confidence) == ("4711.10", (None, 10.5), 0.9)
    assert settings.covers == ("G-2", "G-3", "G-4", "GR&R-12")


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("msa5.toml.txt", 'rules = "bosch"', r"Rename .*msa5\.toml\.txt to msa5\.toml"),
        ("s.toml.txt", "accept = 0", r"Rename .*s\.toml\.txt to s\.toml"),
        ("s.toml", r'logo = "logos\firm.png"', "write it with /"),
        ("s.toml", r'logo = "C:\Users\firm.png"', "forward slashes"),
        ("s.toml", "confidence = 0,9", "decimal point"),
    ],
)
def test_settings_as_windows_and_notepad_spoil_them(tmp_path, name, text, message):
    (tmp_path / name).write_text(text)
    with pytest.raises(msa5.InputError, match=message):
        msa5.load_study(write(tmp_path / "s.csv"))


def test_a_setting_that_contradicts_the_header_block_is_said(tmp_path):
    path = write(tmp_path / "s.csv", [HEAD, *rows()], ["Gauge no.:", "G-7"], 'gauge_id = "G-1"')
    assert "replace what the header block says: Gauge ID" in str(msa5.load_study(path).source.reading[2])
