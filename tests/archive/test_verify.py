"""A report proves itself, and any change to it shows."""

import dataclasses
import io
import json
from pathlib import Path

import pytest
from helpers import analysed, figures, frame, reader, report_html
from pypdf import PdfWriter
from pypdf.annotations import FreeText

import msa5
from msa5.archive import attachments
from msa5.archive import verify as verification
from msa5.archive.report import report_bytes
from msa5.archive.signing import SigningKey
from msa5.archive.verify import verify
from msa5.document.pdf import make_pdf

CHANGES = {(1, "C", 1): "OK", (2, "C", 2): "OK", (3, "C", 2): "OK", (4, "C", 3): "OK"}
STORED = Path(__file__).parent.parent / "stored"


@pytest.fixture(scope="module")
def result():
    return analysed(frame(changes=CHANGES), gauge_id="G-17")


def forged(result, page=("", ""), file=None, edit=("", ""), release=None):
    """A report made by someone who knows the format, and mends the manifest's checksums."""
    html, files = report_html(result, for_pdf=True), attachments.pack(result, "")
    manifest = json.loads(files.pop("manifest.json")) | ({"msa5": release} if release else {})
    assert page[0] in html
    if file:
        assert edit[0].encode() in files[file]
        files[file] = files[file].replace(edit[0].encode(), edit[1].encode(), 1)
    del manifest["sha256"]
    return make_pdf(
        lambda _: (html.replace(*page, 1), files | {"manifest.json": attachments.manifest_bytes(manifest, files)})
    )


def failures(pdf):
    return " ".join(map(str, verify(pdf).failures))


def rewritten(pdf, change):
    writer = PdfWriter(clone_from=reader(pdf))
    change(writer)
    writer.write(out := io.BytesIO())
    return out.getvalue()


def test_an_untouched_report_passes_and_says_what_that_means(result):
    outcome = verify(report_bytes(result, ".pdf"))
    assert outcome.passed
    assert "consistency, not authorship" in " ".join(map(str, outcome.not_checked))
    assert verify(forged(result)).passed


def test_names_that_run_right_to_left_keep_their_figures():
    pdf = report_bytes(analysed(frame(appraisers=["محمد 2", "דוד", "C"], changes=CHANGES), gauge_id="מד 17"), ".pdf")
    assert failures(pdf) == ""


def test_a_changed_rating(result):
    assert "stored results differ" in failures(forged(result, file="ratings.csv", edit=("\n1,C,1,OK", "\n1,C,1,NOK")))


def test_a_changed_stored_result(result):
    assert "verdict: stored “acceptable”" in failures(
        forged(result, file="results.csv", edit=("verdict,unacceptable", "verdict,acceptable"))
    )
    assert "cohen / A / B / n" in failures(forged(result, file="results.csv", edit=(",n,150,", ",n,151,")))


def test_changed_limits(result):
    assert "Page 1" in failures(forged(result, file="rules.toml", edit=("acceptable = 0.75", "acceptable = 0.5")))


@pytest.mark.parametrize("release", [None, "0.9"])
@pytest.mark.parametrize(
    "page",
    [
        ("✗ Unacceptable", "✓ Acceptable"),
        ("6.7\xa0% (4/60)</td>", "1.7\xa0% (1/60)</td>"),
        ("0.0816497", "0.0816498"),
        ("OK*", "NOK"),
    ],
)
def test_a_changed_figure_or_verdict_on_a_page(result, page, release):
    assert not verify(forged(result, page, release=release)).passed


@pytest.mark.parametrize(
    "page",
    [
        ("C accepted bad", "C rejected bad"),
        ('data-running="G-17', 'data-running="G-18'),
        ("</section>", "<p>Approved</p></section>"),
    ],
)
def test_changed_or_added_words(result, page):
    assert "Page" in failures(forged(result, page))


def test_a_digit_changed_in_the_pages_own_drawing_commands(result):
    def swap_glyphs(writer):
        contents = writer.pages[1].get_contents()
        # The glyphs of 150 become those of 151.
        contents.set_data(contents.get_data().replace(b"<0014>0<0018>0<0013>", b"<0014>0<0018>0<0014>", 1))
        writer.pages[1].replace_contents(contents)

    pdf = report_bytes(result, ".pdf")
    assert verify(rewritten(pdf, lambda _: None)).passed
    assert "Page 2" in failures(rewritten(pdf, swap_glyphs))


@pytest.mark.parametrize("name", ["ratings.csv", "results.csv", "manifest.json"])
def test_a_missing_attachment(result, name):
    def remove(writer):
        next(each for each in writer.attachment_list if each.name == name).delete()

    assert f"{name} is missing" in failures(rewritten(report_bytes(result, ".pdf"), remove))


def test_a_removed_page_or_an_added_stamp(result):
    pdf = report_bytes(result, ".pdf")
    assert not verify(rewritten(pdf, lambda writer: writer.remove_page(3))).passed
    assert "stamps" in failures(
        rewritten(pdf, lambda writer: writer.add_annotation(0, FreeText(text="OK", rect=(50, 600, 500, 700))))
    )


def test_foreign_and_broken_files(result):
    (writer := PdfWriter()).add_blank_page(100, 100)
    writer.write(foreign := io.BytesIO())
    for content, message in (
        (b"hello", "not a PDF"),
        (foreign.getvalue(), "not a study report"),
        (report_bytes(result, ".pdf")[:9000], "damaged"),
    ):
        with pytest.raises(msa5.InputError, match=message):
            verify(content)


def test_signatures(result, signing_key, tmp_path):
    path = msa5.write_report(result, tmp_path / "r.pdf", sign=signing_key[0], password=signing_key[1])
    outcome = verify(signed := path.read_bytes())
    assert outcome.passed
    assert "Test signer” is intact" in " ".join(map(str, outcome.checked))
    assert "is broken" in failures(signed.replace(b"%PDF-1.7", b"%PDF-1.6"))
    with pytest.raises(msa5.OutputError, match="is signed"):
        msa5.write_report(result, path)
    with pytest.raises(msa5.InputError, match="password is wrong"):
        SigningKey.from_file(signing_key[0], "wrong")


def test_an_expired_certificate_signs_nothing(expired_key):
    with pytest.raises(msa5.InputError, match="expired on"):
        SigningKey.from_file(*expired_key)


def test_the_extracted_data_is_a_study_with_the_same_results(tmp_path):
    data = frame(appraisers=["=A", "'+B", "Müller"], labels=("-", "@"), changes={(3, "=A", 2): ""})
    original = analysed(
        data[(data["Appraiser"] != "Müller") | (data["Trial"] < 3)], accept="-", rules="bosch", date="2026-01-02"
    )
    outcome = verify(report_bytes(original, ".pdf"))
    assert outcome.passed
    for name, content in outcome.files.items():
        (tmp_path / name).write_bytes(content)
    again = dataclasses.replace(analysed(tmp_path / "ratings.csv"), study=original.study)
    assert figures(again) == figures(original)


@pytest.mark.parametrize("name", ["format-1-report.pdf", "format-1-ppap.pdf"])
def test_what_was_stored_in_format_1_still_verifies(name, monkeypatch):
    """These files must never be made again: they stand for the reports that users keep."""
    monkeypatch.setattr(verification, "__version__", "a later release")
    outcome = verify((STORED / name).read_bytes())
    assert (outcome.failures, len(outcome.checked) >= 3) == ([], True)


def test_a_house_style_in_capitals_and_a_quoted_verdict_are_no_forgery(tmp_path):
    (tmp_path / "style.html").write_text("<style>h1, h2, th { text-transform: uppercase }</style>")
    quoting = analysed(frame(changes=CHANGES), templates=tmp_path, notes="Last year: ✓ Acceptable")
    assert failures(report_bytes(quoting, ".pdf")) == ""
    assert "recomputed verdict" in failures(forged(quoting, ("✗ Unacceptable", "✓ Acceptable"), release="0.9"))
