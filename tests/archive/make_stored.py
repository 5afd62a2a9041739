"""Makes the stored files of format 2 again: python tests/archive/make_stored.py

Run it once, just before the release that introduces the format. After that the files stand for the reports that
users keep, and must never change. The data is simulated.
"""

import io
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent))

from helpers import ROOT, SAMPLE_STUDIES, analysed
from packages import OPEN, failed, outside, package, passed
from PIL import Image

from msa5.archive.report import report_bytes
from msa5.kinds import document_of

STORED = ROOT / "tests" / "stored"


def files():
    about = {"organization": "Simulated data", "date": "2026-11-03"}
    yield "report", report_bytes(failed(**about), ".pdf")
    Image.new("RGB", (300, 400), "khaki").save(scan := io.BytesIO(), "PDF")
    reports = document_of(passed(**about, language="de")), outside(scan.getvalue())
    yield "ppap", package(OPEN, *reports)
    # The samples hold every kind of study and every table, so no stored result can change unnoticed.
    for path in SAMPLE_STUDIES:
        yield f"sample-{path.stem}", report_bytes(analysed(path), ".pdf")


if __name__ == "__main__":
    for old in STORED.glob("format-2-*.pdf"):
        old.unlink()
    for name, pdf in files():
        (STORED / f"format-2-{name}.pdf").write_bytes(pdf)
