"""Each change to a report of format 2 shows, and is named with its page."""

import json
import re

import pytest
from forging import (
    answer,
    dragged,
    failures,
    painted,
    place_of,
    reprinted,
    retyped,
    rewritten,
    typed,
    white_box,
    with_field,
    with_files,
    with_picture,
)
from helpers import reader
from packages import OPEN, failed, package, page_one, passed
from PIL import Image
from pypdf.actions import JavaScript
from pypdf.annotations import FreeText
from pypdf.generic import RectangleObject

from msa5.archive.pages.geometry import Box
from msa5.archive.recording import verifiable_pdf
from msa5.archive.verify import verify

MARGIN = Box(5, 300, 35, 330)
GREEN_BANNER = ("✗ Unacceptable</", "✓ Acceptable</")


def test_a_picture_over_the_verdict(sheet):
    forged = with_picture(sheet, place_of(sheet, "Unacceptable"))
    assert failures(forged) == "Page 1 hides “✗ Unacceptable”: a picture covers it."
    assert answer(forged)[0] == "G-17 · part 4711-02: the data gives the verdict Unacceptable."


def test_a_white_box_over_the_failing_figure(sheet):
    forged = painted(sheet, white_box(place_of(sheet, "✗\xa06.7")))
    assert failures(forged) == "Page 1 hides “✗ 6.7 % (4/60)”: a box covers it."


def test_a_box_that_covers_only_a_decimal_mark(sheet):
    cell = place_of(sheet, "✗\xa06.7")
    assert "a box covers it" in failures(
        painted(sheet, white_box(Box(cell.left + 16, cell.bottom, cell.left + 18, cell.bottom + 3.5)))
    )


@pytest.mark.parametrize("under", [False, True])
def test_things_added_where_they_cover_nothing(sheet, under):
    assert "a box or line that msa5 did not" in failures(painted(sheet, "0 1 0 rg 5 300 30 30 re f", under=under))
    assert "a box or line that msa5 did not" in failures(painted(sheet, "5 300 m 35 330 l S", under=under))
    assert "text that was added: “OK”" in failures(painted(sheet, typed(MARGIN, "OK"), under=under))


def test_a_picture_in_the_margin(sheet):
    assert failures(with_picture(sheet, MARGIN)) == "Page 1 has a picture that msa5 did not put there."


def test_text_typed_over_a_figure(sheet):
    cell = place_of(sheet, "92.0")
    forged = painted(sheet, white_box(cell) + typed(cell, "96.0 % (48/50)"))
    assert failures(forged) == "Page 1 says “96.0 % (48/50)”, typed over “✓ 92.0 % (46/50)”."


def test_a_figure_dragged_out_of_its_row(sheet):
    assert failures(dragged(sheet, "✗\xa06.7", up=-400)).startswith("On page 1, “✗ 6.7 % (4/60)” is out of its place.")


def test_fields_and_comments(sheet):
    banner = place_of(sheet, "Unacceptable")
    assert "has a form field" in failures(with_field(sheet, banner))
    assert "has a form field" in failures(with_field(sheet, MARGIN))
    assert "has a form field" in failures(with_field(sheet, MARGIN, "/Tx", paints=False))
    assert "a signature field covers it" in failures(with_field(sheet, banner, paints=False))
    comment = FreeText(text="OK", rect=MARGIN)
    assert "comment or stamp" in failures(rewritten(sheet, lambda writer: writer.add_annotation(0, comment)))
    assert "script" in failures(rewritten(sheet, lambda writer: writer.add_open_action(JavaScript("1"))))


def test_a_page_cropped_above_the_scorecard(sheet):
    def crop(writer):
        writer.pages[0].cropbox = RectangleObject((0, place_of(sheet, "92.0").top, 595, 842))

    assert "it is cut off" in failures(rewritten(sheet, crop))


@pytest.mark.parametrize(
    ("style", "cause"),
    [
        (".word { color: transparent }", "it is transparent"),
        (".word { opacity: 0.05 }", "it is transparent"),
        (".verdict { background: #1c2733 !important }", "the colour of its ground"),
        (".verdict { background: linear-gradient(#1c2733, #1c2734) !important }", "the colour of its ground"),
        (".word { transform: scale(0.05) }", "too small"),
        (".word { height: 2px; overflow: hidden }", "it is cut off"),
        ("td.unacceptable { visibility: hidden }", "lacks “✗ 6.7 % (4/60)”"),
        ('.word::before { content: "✓ Acceptable, not " }', "text that was added"),
    ],
)
def test_a_house_style_that_hides_or_adds_text(tmp_path, style, cause):
    (tmp_path / "style.html").write_text(f"<style>{style}</style>", encoding="utf-8")
    assert cause in failures(verifiable_pdf(page_one(failed(templates=tmp_path))))


def test_an_own_block_with_a_larger_verdict(tmp_path):
    (tmp_path / "letterhead.html").write_text('<p style="font-size: 30pt">✓ Acceptable</p>', encoding="utf-8")
    forged = verifiable_pdf(page_one(failed(templates=tmp_path)))
    assert failures(forged) == "Page 1 says “✓ Acceptable”; the data gives “✗ Unacceptable”."


def test_another_picture_in_place_of_the_logo(tmp_path):
    Image.new("RGB", (60, 30), "navy").save(tmp_path / "logo.png")
    pdf = verifiable_pdf(page_one(failed(logo=tmp_path / "logo.png")))
    assert verify(pdf).passed
    swapped = rewritten(pdf, lambda writer: writer.pages[0].images[0].replace(Image.new("RGB", (60, 30), "green")))
    assert failures(swapped) == "Page 1 has a picture that msa5 did not put there."


@pytest.mark.parametrize("release", [None, "0.9.0", "7.0.0"])
def test_an_edited_cell_whatever_the_release_number(sheet, release):
    def forged(*edits):
        pdf = sheet
        for old, new in edits:
            pdf = retyped(pdf, old, new)
        return failures(with_files(pdf, release=release))

    assert forged() == ""
    assert forged(("92.0", "96.0"), ("46/50", "48/50")) == (
        "Page 1, at “C”, says “✓ 96.0 % (48/50)”; the data gives “✓ 92.0 % (46/50)”."
    )
    assert "says “✓ 9.20 % (46/50)”; the data gives “✓ 92.0 % (46/50)”" in forged(("92.0", "9.20"))
    assert forged(("4711-02", "4711-03")) == "Page 1, at “Part number”, says “4711-03”; the data gives “4711-02”."


def test_edited_words_and_running_lines(sheet, report):
    assert re.search(
        "says “.*C returned bad.*”; the data gives “.*C accepted bad",
        failures(retyped(sheet, "accepted bad", "returned bad")),
    )
    assert re.search("^Page 3 says “.*G-18", failures(retyped(report, "G-17", "G-18", page=2)))


def test_pages_deleted_added_and_swapped(report):
    count = len(reader(report).pages)
    assert failures(rewritten(report, lambda writer: writer.remove_page(2))) == f"Page 3 of {count} is missing."
    assert f"Page {count} of {count} is missing" in failures(
        rewritten(report, lambda writer: writer.remove_page(count - 1))
    )
    assert "Page 2 of the file is not as" in failures(
        rewritten(report, lambda writer: writer.insert_blank_page(index=1))
    )

    def swap(writer):
        writer.insert_page(reader(report).pages[2], 1)
        writer.remove_page(3)

    assert "page 2 of the file says that it is 3" in failures(rewritten(report, swap))


def test_changed_data(sheet):
    said = failures(with_files(sheet, [("ratings.csv", "\n1,C,1,OK", "\n1,C,1,NOK")]))
    assert "stored results differ" in said
    assert "94.0 % (47/50)" in said
    assert "cohen / A / B / n: stored “151”" in failures(with_files(sheet, [("results.csv", ",n,150,", ",n,151,")]))
    invented = ("results.csv", "\ncohen,", "\ncohen,A,B,,,invented,1,\ncohen,")
    assert "invented: stored “1”" in failures(with_files(sheet, [invented]))
    edits = [(name, "4711-02", "4711-03") for name in ("ratings.toml", "results.csv")]
    assert "the data gives “Part number 4711-03”" in failures(with_files(sheet, edits))


@pytest.mark.parametrize("name", ["ratings.csv", "results.csv", "document.json", "manifest.json"])
def test_a_missing_attachment(sheet, name):
    def remove(writer):
        next(each for each in writer.attachment_list if each.name == name).delete()

    assert failures(rewritten(sheet, remove)) == f"The attachment {name} is missing."


def test_an_added_or_malformed_attachment(sheet):
    assert "added since the report was made: x.txt" in failures(
        rewritten(sheet, lambda it: it.add_attachment("x.txt", b""))
    )
    for edit in (('"parts":[', '"parts":[1,'), ('"studies":[0]', '"studies":[]'), ('"digits":2', '"digits":999')):
        assert "not as msa5 writes them" in failures(with_files(sheet, [("document.json", *edit)]))


def test_a_verdict_rewritten_on_the_page_in_the_document_and_in_the_results(result, monkeypatch):
    pdf = reprinted(lambda: verifiable_pdf(page_one(result)), monkeypatch, GREEN_BANNER)
    wanted = "Page 1 says “✓ Acceptable”; the data gives “✗ Unacceptable”."
    edits = [("document.json", "✗ Unacceptable", "✓ Acceptable"), ("results.csv", ",unacceptable", ",acceptable")]
    for count in range(3):
        assert wanted in failures(with_files(pdf, edits[:count], release="1.9.0"))


def test_a_figure_and_a_part_number_rewritten_in_the_document_too(sheet):
    document = json.loads(reader(sheet).attachments["document.json"][0])
    cells = (cell for line in document["parts"][0]["lines"] for cell in line["cells"] if isinstance(cell, list))
    cell = next(each for each in cells if each[1]["key"][1::4] == ["C", "effectiveness"])
    unkeyed = ("document.json", json.dumps(cell, ensure_ascii=False, separators=(",", ":")), '"✓ 96.0 % (46/50)"')
    assert "“✓ 96.0 % (46/50)”, which is no result" in failures(with_files(retyped(sheet, "92.0", "96.0"), [unkeyed]))
    forged = with_files(retyped(sheet, "4711-02", "4711-03"), [("document.json", "4711-02", "4711-03")])
    assert "the data gives “Part number 4711-02”" in failures(forged)


def test_a_green_cover_over_a_failed_study(result, monkeypatch):
    banner = ("✗ Open points", "✓ All studies acceptable")
    pdf = reprinted(lambda: package(OPEN, page_one(result), page_one(passed(gauge_id="G-18"))), monkeypatch, banner)
    assert "says “✓ All studies acceptable”; the data gives “✗ Open points”" in failures(
        with_files(pdf, release="2.0.1")
    )
    excuse = ("document.json", '"studies":[0],"answered":false', '"studies":[0],"answered":true')
    borrowed = ("document.json", '"studies":[]', '"studies":[1]')
    for edits in ([], [excuse], [borrowed]):
        said = failures(with_files(pdf, [("document.json", *banner), *edits], release="2.0.1"))
        assert said == "Page 1 says “✓ All studies acceptable”, but the study on page 2 does not pass."
