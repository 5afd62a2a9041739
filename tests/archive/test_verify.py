"""A genuine file passes, whatever harmless thing was done to it, and the answer says what that means."""

import dataclasses
import io

import pytest
from forging import answer, dictionary, failures, place_of, retyped, rewritten, with_field
from helpers import SAMPLE_STUDIES, analysed, figures, frame, reader, run
from packages import OPEN, failed, package, page_one
from PIL import Image
from pypdf import PdfWriter
from pypdf.generic import NameObject

import msa5
from msa5 import known_answers
from msa5.archive.recording import verifiable_pdf
from msa5.archive.report import report_bytes
from msa5.archive.signing import SigningKey
from msa5.archive.verify import verify
from msa5.document.html import data_url
from msa5.document.output import document_bytes
from msa5.settings import Settings


def test_the_answer_leads_with_the_verdict_and_says_what_it_means(report):
    said = answer(report)
    assert verify(report).passed
    assert said[0] == "G-17 · part 4711-02: the data gives the verdict Unacceptable."
    assert "consistency, not authorship" in said[-1]


@pytest.mark.parametrize("path", SAMPLE_STUDIES, ids=lambda path: path.name)
def test_every_sample_passes(path):
    outcome = verify(report_bytes(analysed(path, language="de"), ".pdf"))
    assert (outcome.failures, outcome.rewordings) == ([], [])


def test_saving_again_bookmarks_and_locks_change_nothing(sheet):
    def reformat(writer):
        content = writer.pages[0].get_contents()
        content.operations = [each for each in content.operations if each[1] not in (b"BDC", b"BMC", b"EMC")]
        writer.pages[0].replace_contents(content)
        writer.compress_identical_objects()

    for change in (
        lambda writer: None,
        reformat,
        lambda writer: writer.add_outline_item(title="Mine", page_number=0),
        lambda writer: writer.pages[0].rotate(90),
        lambda writer: writer.encrypt("", "owner", algorithm="RC4-128"),
        lambda writer: writer.encrypt("", "owner", algorithm="AES-256"),
    ):
        assert verify(rewritten(sheet, change)).passed


def test_a_package_with_an_added_bookmark(result):
    pdf = package(OPEN, page_one(result), page_one(failed(gauge_id="G-18", language="de")))
    assert verify(rewritten(pdf, lambda writer: writer.add_outline_item(title="Mine", page_number=1))).passed


def test_names_in_other_scripts_and_tables_over_several_pages():
    names = ["محمد علي", "דוד (2)", "Đặng \ue000"]
    data = frame(good=70, appraisers=names, changes={(1, names[0], 1): "OK", (30, names[1], 2): "NOK"})
    outcome = verify(report_bytes(analysed(data, gauge_id="מד 17", part_number="İ-ß \ue000"), ".pdf"))
    assert (outcome.failures, outcome.rewordings) == ([], [])


def test_a_house_style_and_a_quoted_verdict_are_no_forgery(tmp_path):
    Image.new("RGB", (4, 4), "ivory").save(paper := io.BytesIO(), "PNG")
    picture = data_url("image/png", paper.getvalue())
    (tmp_path / "style.html").write_text(
        "<style>h1, h2, th { text-transform: uppercase } th { background: navy !important; color: white }"
        "@page { @top-center { content: 'Draft' } @bottom-center { content: 'Confidential' } }"
        ".verdict { border-radius: 6px; background: linear-gradient(white, pink) !important }"
        f".findings {{ background: url({picture}) no-repeat 0 0 / 100% 100% }}</style>"
    )
    (tmp_path / "header.html").write_text(f"<ol><li>{{{{ settings.part_number }}}}</ol><img src={picture} alt=x>")
    (tmp_path / "signoff.html").write_text("<p>Signed at 99.9 % of the time")
    pdf = verifiable_pdf(page_one(failed(templates=tmp_path)))
    assert failures(pdf) == ""
    assert "own templates: header.html, signoff.html and style.html" in " ".join(answer(pdf))
    assert failures(retyped(pdf, "4711-02", "4711-03")) == "Page 1 lacks “4711-02”."
    assert verify(verifiable_pdf(page_one(failed(notes="✓ Acceptable")))).passed


def test_a_document_without_data_is_not_accused_but_cannot_pass(tmp_path):
    record = known_answers.record(list(known_answers.run_checks())[:1], Settings())
    (tmp_path / "record.pdf").write_bytes(document_bytes(record, ".pdf"))
    done = run("verify", tmp_path / "record.pdf")
    assert done.returncode == 1
    assert "nothing to verify" in done.stdout
    assert "Failed" not in done.stdout
    assert "NOT" not in done.stdout


def test_foreign_and_broken_files(sheet):
    (writer := PdfWriter()).add_blank_page(100, 100)
    writer.write(foreign := io.BytesIO())
    for content, message in (
        (b"hello", "not a PDF"),
        (foreign.getvalue(), "not a study report"),
        (sheet[:9000], "damaged"),
        (rewritten(sheet, lambda writer: writer.encrypt("secret")), "password"),
    ):
        with pytest.raises(msa5.InputError, match=message):
            verify(content)


def test_signatures(result, signing_key, tmp_path):
    path = msa5.write_report(result, tmp_path / "r.pdf", sign=signing_key[0], password=signing_key[1])
    assert verify(signed := path.read_bytes()).passed
    assert "Test signer” is intact" in " ".join(answer(signed))
    assert "is broken" in failures(signed.replace(b"%PDF-1.7", b"%PDF-1.6"))
    with pytest.raises(msa5.OutputError, match="is signed"):
        msa5.write_report(result, path)
    with pytest.raises(msa5.InputError, match="password is wrong"):
        SigningKey.from_file(signing_key[0], "wrong")


def test_what_is_appended_to_a_signed_file(sheet, signing_key):
    signed = SigningKey.from_file(*signing_key).sign(sheet)

    def appended(change):
        change(writer := PdfWriter(io.BytesIO(signed), incremental=True))
        writer.write(out := io.BytesIO())
        return failures(out.getvalue())

    def recolour(writer):
        content = writer.pages[0].get_contents()
        content.set_data(content.get_data().replace(b" rg", b" rg 0 0.5 0 RG", 1))
        writer.pages[0].replace_contents(content)

    def swap_fonts(writer):
        first, second = (each.get_object() for each in list(writer.pages[0]["/Resources"]["/Font"].values())[:2])
        first[NameObject("/BaseFont")] = second["/BaseFont"]

    assert appended(lambda writer: writer.add_outline_item(title="Mine", page_number=0)) == ""
    for change in (recolour, swap_fonts, lambda writer: writer.add_attachment("x.txt", b"x")):
        assert "is broken" in appended(change)


def test_a_field_that_only_claims_to_be_signed(sheet):
    def claim(writer):
        writer.pages[0].annotations[-1].get_object().update(dictionary(V=dictionary(Type="/Sig")))

    assert "has a form field" in failures(rewritten(with_field(sheet, (5, 300, 35, 330)), claim))


def test_a_visible_signature_belongs_in_the_sign_off(sheet, signing_key):
    key = SigningKey.from_file(*signing_key).signer()  # This also loads pyHanko without its warnings.
    from pyhanko.pdf_utils.incremental_writer import IncrementalPdfFileWriter
    from pyhanko.sign import fields, signers

    def signed(pdf, box):
        writer = IncrementalPdfFileWriter(io.BytesIO(pdf))
        if reader(pdf).is_encrypted:
            writer.encrypt("")
        field = fields.SigFieldSpec("Customer", box=tuple(map(round, box)))
        signer = signers.PdfSigner(signers.PdfSignatureMetadata("Customer"), key, new_field_spec=field)
        return signer.sign_pdf(writer).getvalue()

    box = place_of(sheet, "Date, signature").grown(4)
    assert failures(signed(sheet, box)) == ""
    assert failures(signed(rewritten(sheet, lambda it: it.encrypt("", "owner", algorithm="AES-256")), box)) == ""
    assert failures(with_field(sheet, box, paints=False)) == ""
    assert "a signature field covers it" in failures(signed(sheet, place_of(sheet, "Unacceptable")))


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
