"""A PDF claims PDF/UA only where a screen reader can follow it, and veraPDF agrees with each claim."""

import subprocess

from helpers import analysed, frame, reader
from packages import OPEN, failed, package, page_one
from PIL import Image

from msa5.archive.recording import verifiable_pdf
from msa5.archive.report import report_bytes
from msa5.archive.signing import SigningKey
from msa5.archive.verify import verify


def claims(pdf):
    metadata = reader(pdf).root_object["/Metadata"].get_data()
    return [name for name in ("pdfaid", "pdfuaid") if f"{name}:part".encode() in metadata]


def test_reports_and_packages_meet_both_standards(report, verapdf, signing_key, tmp_path):
    Image.new("RGB", (60, 30), "navy").save(tmp_path / "logo.png")
    files = {
        tmp_path / "report.pdf": report,
        tmp_path / "signed.pdf": SigningKey.from_file(*signing_key).sign(report),
        tmp_path / "package.pdf": package(OPEN, page_one(failed(logo=tmp_path / "logo.png", language="de"))),
    }
    for path, pdf in files.items():
        path.write_bytes(pdf)
    for flavour in ("3a", "ua1"):
        checked = subprocess.run([verapdf, "-f", flavour, "--format", "text", *files], capture_output=True, text=True)
        assert checked.stdout.count("PASS ") == len(files), checked.stdout


def test_a_data_sheet_without_cells_and_own_blocks_claim_only_pdf_a(report, tmp_path):
    assert claims(report) == ["pdfaid", "pdfuaid"]
    long = report_bytes(analysed(frame(good=130, appraisers="A")), ".pdf")
    assert claims(long) == ["pdfaid"]
    assert verify(long).passed
    (tmp_path / "closing.html").write_text("<h6>Mine</h6>")
    assert claims(verifiable_pdf(page_one(failed(templates=tmp_path)))) == ["pdfaid"]
