"""What a new kind of document gets from the archive, and what keeps it from writing a PDF that would not verify."""

import io
import json
from dataclasses import replace

import pytest
from forging import answer, failures, painted, rewritten, typed, with_field
from helpers import pages, reader
from packages import CLEAR, OPEN, outside, package, page_one, passed
from PIL import Image
from pypdf.annotations import FreeText
from pypdf.generic import NameObject

import msa5
from msa5.archive.pages.geometry import Box
from msa5.archive.recording import UnverifiableDocument, verifiable_pdf
from msa5.archive.verify import verify
from msa5.document.model import Cell, Place, Table
from msa5.document.pdf import is_foreign
from msa5.text.messages import Number
from msa5.verdict import Verdict

C = Place("each_vs_standard", "C")


def table(*cells):
    return [Table("", [["Figure"] * len(cells)], [cells])]


def keys(pdf):
    """The study and the statistic of each figure that has a key."""
    parts = json.loads(reader(pdf).attachments["document.json"][0])["parts"]
    cells = (cell for part in parts for line in part["lines"] for cell in line["cells"] if isinstance(cell, list))
    return [(piece["study"], piece["key"][-1]) for cell in cells for piece in cell if isinstance(piece, dict)]


@pytest.fixture(scope="module")
def scan():
    sheets = [Image.new("RGB", size, "khaki") for size in ((300, 400), (400, 300))]
    sheets[0].save(out := io.BytesIO(), "PDF", save_all=True, append_images=sheets[1:])

    def add_private_file(writer):
        writer.add_attachment("prices.txt", b"SECRET")
        writer.pages[1].rotate(90)

    return with_field(rewritten(out.getvalue(), add_private_file), Box(10, 10, 60, 30))


def test_two_studies_in_one_document(result):
    after = passed()
    figures = table(C.number("effectiveness", 92.0, 1), C.number("effectiveness", 100.0, 1), Number(400 / 60, 1))
    pdf = verifiable_pdf(page_one(after, opening=figures, about=[after, result], banner=CLEAR))
    assert keys(pdf) == [(1, "effectiveness"), (0, "effectiveness"), (1, "miss_rate")]
    assert verify(pdf).passed
    assert [line.rpartition(" ")[2] for line in answer(pdf)[:2]] == ["Acceptable.", "Unacceptable."]


def test_a_figure_that_is_no_result_is_shown(result):
    pdf = verifiable_pdf(page_one(result, opening=table("Plan", Number(12.345, 1, percent=True))))
    assert verify(pdf).passed
    assert any(line.startswith("Page 1 says “Figure Figure Plan 12.3 %”; this release prints") for line in answer(pdf))


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"opening": table(C.number("effectivity", 92.0, 1))}, "no such result"),
        ({"opening": table(C.number("effectiveness", 96.0, 1))}, "no such result"),
        ({"opening": table(Cell(Number(12.345, 1), Verdict.ACCEPTABLE))}, "graded figure"),
        ({"banner": CLEAR}, "must have the grade"),
        ({"about": ()}, "needs `about`"),
    ],
)
def test_a_document_that_contradicts_its_results_is_not_written(result, changes, message):
    with pytest.raises(UnverifiableDocument, match=message):
        verifiable_pdf(page_one(result, **changes))


def test_a_clear_cover_may_enclose_a_failure_that_was_answered(result):
    with pytest.raises(UnverifiableDocument, match="only if that is `answered`"):
        package(CLEAR, page_one(result), page_one(passed()))
    pdf = package(CLEAR, page_one(result, answered=True), page_one(passed(gauge_id="g17")))
    assert verify(pdf).passed
    assert "G-17, from page 2: whether a later study answers this one." in answer(pdf)


def test_foreign_pages_are_enclosed_marked_and_protected(result, scan):
    pdf = package(OPEN, outside(scan), page_one(result))
    texts = pages(pdf)
    assert "G-17 ✗ Unacceptable 5" in texts[0]
    assert ["did not recompute it" in text for text in texts] == [False, False, True, True, False]
    assert "M-3, from page 2: stated by its author, and not recomputed." in answer(pdf)
    assert verify(pdf).passed
    assert verify(rewritten(pdf, lambda writer: writer.encrypt("", "owner", algorithm="AES-256"))).passed
    assert b"pdfaid" not in pdf
    assert reader(pdf).xmp_metadata is None
    assert "prices.txt" not in reader(pdf).attachments
    assert not is_foreign(pdf)

    def swap(writer):
        forms = writer.pages[2]["/Resources"]["/XObject"]
        forms[NameObject("/Enclosed3")] = forms.raw_get("/Enclosed4")

    assert "Page 3 does not show the page that was enclosed there." in failures(rewritten(pdf, swap))
    assert "Page 3 has text that was added" in failures(painted(pdf, typed(Box(200, 400, 0, 0), "GRR 1 %"), page=2))


def test_a_package_of_outside_studies_alone_is_not_accused_but_cannot_pass(scan):
    outcome = verify(package(CLEAR, outside(scan)))
    assert (outcome.failures, outcome.passed) == ([], False)


def test_a_foreign_pdf_that_cannot_be_shown_whole_is_refused(scan):
    remark = FreeText(text="Rejected", rect=(10, 10, 90, 30))
    with pytest.raises(msa5.InputError, match="only a viewer can show"):
        package(OPEN, outside(rewritten(scan, lambda writer: writer.add_annotation(0, remark))))
    with pytest.raises(msa5.InputError, match="damaged"):
        package(OPEN, replace(outside(scan), foreign=scan[:200]))
