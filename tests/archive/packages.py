"""Small studies, and packages of them with a cover that does not depend on the plant's."""

from dataclasses import replace

from helpers import analysed, frame

from msa5.archive.recording import verifiable_pdf
from msa5.document.model import Banner, Cell, Document, Table, enclosed_anchor, verdict_cell
from msa5.kinds import document_of
from msa5.settings import Settings
from msa5.text.messages import msg
from msa5.verdict import Verdict

# C accepts four bad parts once each: 46 of 50 parts are right in every trial, and 4 of 60 ratings are misses.
MISSES = {(1, "C", 1): "OK", (2, "C", 2): "OK", (3, "C", 2): "OK", (4, "C", 3): "OK"}
OPEN = Banner(Verdict.UNACCEPTABLE, "Open points", "See the index.")
CLEAR = Banner(Verdict.ACCEPTABLE, "All studies acceptable", "See the index.")


def failed(**settings):
    return analysed(frame(changes=MISSES), **({"gauge_id": "G-17", "part_number": "4711-02"} | settings))


def passed(**settings):
    return analysed(frame(), **({"gauge_id": "G-17", "part_number": "4711-02"} | settings))


def page_one(result, **changes):
    """Page one alone is several times quicker to set."""
    return replace(document_of(result), sections=(), **changes)


def package(banner, *reports):
    rows = [
        [each.settings.gauge_id, verdict_cell(each.banner.grade), Cell("", link=f"#{enclosed_anchor(number)}")]
        for number, each in enumerate(reports)
    ]
    index = Table("Index", [["Gauge", "Verdict", "Page"]], rows)
    enclosed = [(each.settings.gauge_id, each) for each in reports]
    cover = Document(msg("Package"), "", Settings(), [("Part number", "4711-02")], banner, [index], enclosed=enclosed)
    return verifiable_pdf(cover)


def outside(pdf):
    banner = Banner(Verdict.ACCEPTABLE, "As stated", "GRR 8.2 %")
    return Document(msg("Outside"), "", Settings(gauge_id="M-3"), [], banner, is_study_report=True, foreign=pdf)
