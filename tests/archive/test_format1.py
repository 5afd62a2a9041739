"""The frozen reader finds changes to the reports of release 1.0."""

import json
import random
import re
from dataclasses import replace

import pytest
from forging import (
    dragged,
    failures,
    painted,
    place_of,
    retyped,
    rewritten,
    white_box,
    with_field,
    with_files,
    with_picture,
)
from helpers import ROOT

from msa5.archive.format1.pages import page_differences
from msa5.archive.pages.geometry import Box
from msa5.archive.pdf_file import read_pdf
from msa5.archive.recomputing import recompute

STORED = ROOT / "tests" / "stored"
REPORT, PACKAGE = ((STORED / f"format-1-{name}.pdf").read_bytes() for name in ("report", "ppap"))


@pytest.mark.parametrize(
    ("page", "old", "new", "said"),
    [
        (0, "95.5", "9.55", "Page 1, at “Ana”, says “✓ 9.55 % (21/22)”; the data gives “✓ 95.5 % (21/22)”."),
        (0, "4711", "4712", "Page 1, at “Part number”, says “4712”; the data gives “4711”."),
        (0, "Marginal", "Maraginl", "Page 1 says “▲ Maraginl”; the data gives “▲ Marginal”."),
        (0, "at 5.0", "at 0.0", "the data gives “5.0 % (1/20)”"),
        (0, "bad part 1", "bad part 7", "Page 1 lacks “Ana accepted bad part 1”."),
        (1, "0.9085", "0.9985", "the data gives"),
        (1, "G-17", "G-18", "Page 2 says “Agreement Analysis · G-18"),
    ],
)
def test_an_edit_is_named(page, old, new, said):
    assert said in failures(retyped(REPORT, old, new, page))


def test_what_was_added_moved_or_removed():
    banner = place_of(REPORT, "Marginal")
    assert "a picture covers it" in failures(with_picture(REPORT, banner))
    assert "has a picture" in failures(with_picture(REPORT, Box(450, 760, 500, 790)))
    assert "has a form field" in failures(with_field(REPORT, banner))
    assert "a box covers it" in failures(painted(REPORT, white_box(place_of(REPORT, "▲\xa05.0"))))
    assert "out of its place" in failures(dragged(REPORT, "▲\xa05.0", up=-400))
    assert failures(rewritten(REPORT, lambda writer: writer.remove_page(2))) == "Page 3 of 4 is missing."


def test_a_stored_verdict_that_release_1_0_did_not_give():
    forged = with_files(REPORT, [("results.csv", "verdict,marginal", "verdict,acceptable")])
    assert "verdict: stored “acceptable”, recomputed “marginal”" in failures(forged)


def test_an_edited_cover_with_another_release_number():
    said = failures(with_files(retyped(PACKAGE, "0 von 2", "2 von 2"), release="1.0.1"))
    assert re.search("says “.*2 von 2.”; the data gives “.*0 von 2", said)


@pytest.mark.parametrize("name", ["report", "grades", "grey-zone"])
def test_any_changed_digit_of_a_figure_in_a_table_or_sentence_is_found(name):
    pdf = read_pdf((STORED / f"format-1-{name}.pdf").read_bytes())
    manifest = json.loads(pdf.attachments["manifest.json"])
    studies = [recompute(pdf.attachments)[0].first_release]
    places = [
        (number, index, figure.start())
        for number, page in enumerate(pdf.pages)
        for index, run in enumerate(page.body)
        for figure in re.finditer(r"(?<=\d\.)\d", run.text)
        if not run.in_figure and not re.search("msa5|statsmodels", run.text)
    ]
    assert list(page_differences(manifest, studies, pdf.pages)) == []
    for number, index, at in random.Random(5).sample(places, 20):
        pages, body = list(pdf.pages), list(pdf.pages[number].body)
        text = body[index].text
        body[index] = replace(body[index], text=f"{text[:at]}{(int(text[at]) + 3) % 10}{text[at + 1 :]}")
        pages[number] = replace(pages[number], body=body)
        assert f"age {number + 1}" in " ".join(map(str, page_differences(manifest, studies, pages))), body[index].text
