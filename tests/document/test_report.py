"""The report in each format, as its reader gets it."""

import gc
import io
import re
import subprocess
import zipfile
from concurrent.futures import ThreadPoolExecutor

import openpyxl
import pytest
from helpers import HEAD, SAMPLE_STUDIES, SAMPLES, analysed, frame, pages, reader, rows, write
from layouts import as_workbook
from PIL import Image, PngImagePlugin
from pypdf import PdfWriter
from pypdf.annotations import FreeText

import msa5
from msa5.archive.report import report_bytes
from msa5.archive.verify import verify
from msa5.document import charts
from msa5.document.pdf import pdf_bytes
from msa5.results_table import spreadsheet_text

CHANGES = {(1, "C", 1): "OK", (2, "C", 2): "OK", (3, "C", 2): "OK", (4, "C", 3): "OK"}
AWKWARD = ["<b>", "$a_$", "{{x}}", "_low", "=1+1"]


@pytest.fixture(scope="module")
def sample_reports(tmp_path_factory):
    folder = tmp_path_factory.mktemp("samples")
    return {path.stem: msa5.write_report(analysed(path), folder / f"{path.stem}.pdf") for path in SAMPLE_STUDIES}


def test_the_samples_show_what_they_are_meant_to(sample_reports):
    assert {name: re.search("[✓▲✗?] [A-Z]\\w+", pages(path)[0])[0] for name, path in sample_reports.items()} == {
        "leak_tester": "✓ Acceptable",
        "plug_gauge": "✓ Acceptable",
        "visual_check": "✗ Unacceptable",
        "defect_classes": "▲ Marginal",
        "surface_grades": "▲ Marginal",
        "sichtpruefung": "✓ Fähig",
    }
    assert max(len(pages(path)) for path in sample_reports.values()) <= 6


def test_verapdf_passes_samples_signed_and_awkward_reports(sample_reports, verapdf, signing_key, tmp_path):
    signed = msa5.write_report(analysed(frame()), tmp_path / "signed.pdf", sign=signing_key[0], password=signing_key[1])
    odd = msa5.write_report(
        analysed(frame(appraisers=["王伟", "\U00013000\U0010fffd", "أحمد", "\ue000"])), tmp_path / "odd.pdf"
    )
    files = [*sample_reports.values(), signed, odd]
    checked = subprocess.run([verapdf, "--flavour", "3a", "--format", "text", *files], capture_output=True, text=True)
    assert checked.stdout.count("PASS ") == len(files), checked.stdout


def test_page_one_stands_alone():
    first, *rest = pages(report_bytes(analysed(frame(changes=CHANGES), gauge_id="G-17", form_number="F 12"), ".pdf"))
    for text in (
        "Attribute Agreement Analysis",
        "MSA Type 5",
        "G-17",
        "30 good, 20 bad",
        "✗ 6.7 % (4/60)",
        "≤ 2 / 5 %",
        "C accepted bad parts 1, 2, 3 and 4",
        "Approved by",
        "Form F 12",
        f"Page 1 of {len(rest) + 1}",
    ):
        assert text in first
    assert "1 NOK NOK NOK NOK NOK NOK OK* NOK NOK NOK ×" in " ".join(rest)


@pytest.mark.parametrize(("language", "paper", "height"), [("en", "a4", 842), ("de", "letter", 792)])
def test_twelve_long_names_and_a_full_header_keep_page_one_whole(language, paper, height):
    names = [f"{number} Maximiliane von Hohenzollern-Sigmaringen zu Oberwald" for number in range(12)]
    changes = {
        (part, name, 1): label for name in names for part, label in ((1, "OK"), (2, "OK"), (40, "NOK"), (41, ""))
    }
    header = dict.fromkeys(
        ["organization", "site", "customer", "part_name", "gauge_name", "characteristic", "specification"],
        "A fairly long entry " * 3,
    )
    pdf = report_bytes(
        analysed(frame(appraisers=names, changes=changes), language=language, paper=paper, **header), ".pdf"
    )
    assert re.search("signature|Unterschrift", pages(pdf)[0])
    assert round(reader(pdf).pages[0].mediabox.height) == height
    assert verify(pdf).passed


def test_a_large_study_is_summarised_and_says_so():
    pdf = report_bytes(analysed(frame(good=1500, changes=CHANGES)), ".pdf")
    assert len(pages(pdf)) <= 7
    assert "Of 1520 parts, 4 are disputed" in " ".join(pages(pdf))
    assert reader(pdf).attachments["ratings.csv"][0].count(b"\n") == 1520 * 9 + 1


def test_users_text_stays_text_in_every_format():
    result = analysed(frame(appraisers=AWKWARD, labels=("<i>", "{0}")), gauge_id="<script>", accept="<i>")
    first = pages(report_bytes(result, ".pdf"))[0]
    assert all(first.count(name) >= 2 for name in AWKWARD), "in the scorecard and in the chart"
    assert not re.search("<b>|<i>|<script", report_bytes(result, ".html").decode())
    with zipfile.ZipFile(io.BytesIO(report_bytes(result, ".xlsx"))) as book:
        assert not any(b"<f>" in book.read(name) for name in book.namelist())
        assert b">=1+1<" in book.read("xl/sharedStrings.xml")


@pytest.mark.parametrize(
    ("text", "written"),
    [
        ("=1", "'=1"),
        ("@x", "'@x"),
        ("+A1", "'+A1"),
        ("-2+3", "'-2+3"),
        ("-2", "-2"),
        ("+", "+"),
        ("-", "-"),
        ("'=1", "''=1"),
    ],
)
def test_csv_text_never_becomes_a_formula(text, written):
    assert spreadsheet_text(text) == written


def test_a_character_that_no_font_has_is_spelled_out():
    pdf = report_bytes(analysed(frame(appraisers=["A\U0010fffd", "B\U000e01f0"])), ".pdf")
    assert "A[U+10FFFD]" in pages(pdf)[0]
    assert "Unicode numbers" in pages(pdf)[-1]
    assert verify(pdf).passed


def test_the_html_file_needs_nothing_else():
    text = report_bytes(analysed(SAMPLES / "plug_gauge.xlsx"), ".html").decode()
    assert [address[:19] for address in re.findall(r'(?:src|href)="([^"]*)', text)] == ["data:image/svg+xml;"] * 4
    assert "url(" not in text


def test_the_workbook_holds_real_numbers():
    book = openpyxl.load_workbook(io.BytesIO(report_bytes(analysed(frame(changes=CHANGES)), ".xlsx")))
    line = next(row for row in book["Summary"].iter_rows() if row[0].value == "C")
    miss = next(cell for cell in line if cell.value == pytest.approx(100 * 4 / 60))
    assert (miss.number_format, miss.offset(0, 1).value, miss.offset(0, 2).value) == ('"✗ "0.0" %"', 4, 60)


def test_the_same_input_gives_the_same_bytes_in_any_folder_or_thread(tmp_path):
    results = [analysed(write(tmp_path / name / "s.csv")) for name in "abc"]
    with ThreadPoolExecutor(3) as pool:
        assert len(set(pool.map(report_bytes, results, [".pdf"] * 3))) == 1


def test_nothing_but_the_ratings_reaches_the_customer(tmp_path):
    lines = [[*HEAD, "Remark"], *([*line, "SECRET remark"] for line in rows())]
    (tmp_path / "s.xlsx").write_bytes(as_workbook({"Study": lines, "SECRET costs": [["SECRET", 1]]}))
    about = PngImagePlugin.PngInfo()
    about.add_text("Author", "SECRET")
    Image.new("RGB", (60, 30), "navy").save(tmp_path / "SECRET.png", pnginfo=about)
    (tmp_path / "s.toml").write_text('logo = "SECRET.png"')
    result = analysed(tmp_path / "s.xlsx")
    pdf = report_bytes(result, ".pdf")
    attached = {name: content for name, (content,) in reader(pdf).attachments.items()}
    everything = b"".join([pdf, " ".join(pages(pdf)).encode(), *attached.values(), report_bytes(result, ".html")])
    data = {"ratings.csv", "ratings.toml", "rules.toml", "results.csv", "logo.png"}
    assert set(attached) == {*data, "manifest.json", "document.json"}
    assert b"SECRET" not in everything
    assert tmp_path.name.encode() not in everything
    assert len(reader(pdf).pages[0].images) == 1
    assert verify(pdf).passed


def test_a_lost_chart_is_an_error_and_keeps_the_earlier_report(tmp_path, monkeypatch):
    (tmp_path / "r.pdf").write_text("earlier")
    monkeypatch.setattr(charts, "band_chart", lambda *_: "<svg")
    with pytest.raises(msa5.OutputError, match="was lost"):
        msa5.write_report(analysed(frame()), tmp_path / "r.pdf")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"]


def test_a_template_overrides_one_block(tmp_path):
    (tmp_path / "signoff.html").write_text("<p>Released for {{ settings.customer }} by the plant</p>")
    pdf = report_bytes(analysed(frame(), templates=tmp_path, customer="<ACME>"), ".pdf")
    assert "Released for <ACME> by the plant" in pages(pdf)[0]
    assert "Approved by" not in pages(pdf)[0]
    outcome = verify(pdf)
    assert outcome.passed
    assert "signoff.html" in " ".join(map(str, outcome.not_checked))


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("closing.html", '<img src="{file}">', "was lost"),
        ("closing.html", '<link rel="attachment" href="{file}">', "was lost"),
        ("closing.html", "{{{{ say.__self__ }}}}", "has a fault"),
        ("closing.html", "{{% if %}}", "line 1"),
        ("verdict.html", "Acceptable", "is no block"),
    ],
)
def test_a_template_reaches_neither_the_disk_nor_the_verdict(tmp_path, name, text, message):
    Image.new("RGB", (9, 9)).save(tmp_path / "private.png")
    (tmp_path / name).write_text(text.format(file=(tmp_path / "private.png").as_uri()))
    with pytest.raises(msa5.Msa5Error, match=message):
        report_bytes(analysed(frame(), templates=tmp_path), ".pdf")


def test_no_output_replaces_an_input_or_another_study(tmp_path):
    for name in ("s.xlsx", "other.xlsx"):
        (tmp_path / name).write_bytes(content := as_workbook({"Study": [HEAD, *rows()]}))
    result = analysed(tmp_path / "s.xlsx")
    for name in ("s.xlsx", "other.xlsx"):
        with pytest.raises(msa5.OutputError, match="not overwritten"):
            msa5.write_report(result, tmp_path / name)
    assert (tmp_path / "other.xlsx").read_bytes() == content
    assert [msa5.write_report(result, tmp_path / "results.xlsx") for _ in range(2)][1].exists()


def test_a_scan_or_a_commented_report_is_not_overwritten(tmp_path):
    result = analysed(frame())
    path = msa5.write_report(result, msa5.write_report(result, tmp_path / "r.pdf"))
    commented = PdfWriter(path, incremental=True)
    commented.add_annotation(0, FreeText(text="Seen", rect=(50, 600, 500, 700)))
    commented.write(tmp_path / "commented.pdf")
    Image.new("RGB", (9, 9)).save(tmp_path / "scan.pdf")
    for name in ("commented.pdf", "scan.pdf"):
        with pytest.raises(msa5.OutputError, match="not overwritten"):
            msa5.write_report(result, tmp_path / name)


def test_the_workbook_holds_every_rating(tmp_path):
    path = msa5.write_report(
        analysed(frame(appraisers="AB", trials=2, changes={(1, "B", 2): "OK"})), tmp_path / "r.xlsx"
    )
    lines = list(openpyxl.load_workbook(path)["Data sheet"].values)
    assert lines[2] == ("Part", "Standard", "Reference value", "Code", "A-1", "A-2", "B-1", "B-2")
    assert (lines[3], len(lines)) == (("1", "NOK", None, "×", "NOK", "NOK", "NOK", "OK"), 53)


@pytest.mark.parametrize("is_enabled", [True, False])
def test_a_failed_pdf_leaves_the_garbage_collector_as_it_was(is_enabled, request):
    request.addfinalizer(gc.enable if gc.isenabled() else gc.disable)
    (gc.enable if is_enabled else gc.disable)()
    with pytest.raises(AttributeError):
        pdf_bytes(None)
    assert gc.isenabled() is is_enabled
