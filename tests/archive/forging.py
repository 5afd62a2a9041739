"""Ways to change a PDF that a test made, as an editor or somebody who knows the format would."""

import hashlib
import io
import json
import re

from helpers import reader
from PIL import Image
from pypdf import PdfWriter
from pypdf.generic import (
    ContentStream,
    DecodedStreamObject,
    DictionaryObject,
    FloatObject,
    NameObject,
    NumberObject,
    RectangleObject,
    TextStringObject,
)

from msa5.archive.pdf_file import read_pdf
from msa5.archive.verify import verify
from msa5.document import html as html_of_documents
from msa5.document import pdf as writer_of_pdfs


def failures(pdf):
    return " ".join(" ".join(map(str, verify(pdf).failures)).split())


def answer(pdf):
    """All that verify says, in its order."""
    outcome = verify(pdf)
    return [" ".join(str(item).split()) for _, items in outcome.lists for item in items]


def rewritten(pdf, change=lambda _: None):
    writer = PdfWriter(clone_from=reader(pdf))
    change(writer)
    writer.write(out := io.BytesIO())
    return out.getvalue()


def place_of(pdf, text, page=0):
    """The box around the first run that holds the text."""
    return next(run.box for run in read_pdf(pdf).pages[page].body if text in run.text).grown(2)


def dictionary(**entries):
    named = {key: NameObject(value) if type(value) is str else value for key, value in entries.items()}
    return DictionaryObject({NameObject(f"/{key}"): value for key, value in named.items()})


def white_box(box):
    return f"1 g {box.left} {box.bottom} {box.width} {box.height} re f\n"


def typed(box, text):
    return f"0 g BT /Typed 7 Tf {box.left + 2} {box.bottom + 2} Td ({text}) Tj ET\n"


def painted(pdf, commands, page=0, under=False):
    def paint(writer):
        sheet = writer.pages[page]
        sheet["/Resources"]["/Font"].update(dictionary(Typed=dictionary(Subtype="/Type1", BaseFont="/Helvetica")))
        old, new = b"q\n" + sheet.get_contents().get_data() + b"\nQ\n", f"q {commands} Q\n".encode()
        content = ContentStream(None, writer)
        content.set_data(new + old if under else old + new)
        sheet.replace_contents(content)

    return rewritten(pdf, paint)


def with_picture(pdf, box, page=0):
    Image.new("RGB", (round(box.width), round(box.height)), "green").save(picture := io.BytesIO(), "PDF")
    sheet = reader(picture.getvalue()).pages[0]
    return rewritten(pdf, lambda writer: writer.pages[page].merge_translated_page(sheet, box.left, box.bottom))


def with_field(pdf, box, kind="/Sig", paints=True):
    def add(writer):
        field = dictionary(Subtype="/Widget", FT=kind, T=TextStringObject("x"), F=NumberObject(4))
        field[NameObject("/Rect")] = RectangleObject(box)
        if paints:
            look = DecodedStreamObject()
            look.set_data(b"0 0.5 0 rg 0 0 1 1 re f")
            look.update(dictionary(Subtype="/Form", BBox=RectangleObject((0, 0, 1, 1))))
            field.update(dictionary(AP=dictionary(N=look)).clone(writer))
        writer.add_annotation(0, field)

    return rewritten(pdf, add)


def retyped(pdf, old, new, page=0):
    """Changes the first `old` in the page's own text, in place. DejaVu numbers its ASCII glyphs from 3."""

    def glyphs(text):
        return [f"<{ord(letter) - 29:04x}>".encode() for letter in text]

    def swap(writer):
        content = writer.pages[page].get_contents()
        data, count = re.subn(rb"[-\d.]*".join(glyphs(old)), b"".join(glyphs(new)), content.get_data(), count=1)
        assert count
        content.set_data(data)
        writer.pages[page].replace_contents(content)

    return rewritten(pdf, swap)


def dragged(pdf, text, right=0, up=0):
    """Moves the run on page one that holds the text by so many points. It keeps its turn among the others."""
    box = place_of(pdf, text).grown(-2)

    def move(writer):
        content, height = writer.pages[0].get_contents(), writer.pages[0].mediabox.height
        for numbers in (operands for operands, operator in content.operations if operator == b"Tm"):
            # WeasyPrint counts in pixels of 0.75 points, from the top.
            if abs(numbers[4] * 0.75 - box.left) + abs(height - numbers[5] * 0.75 - box.bottom) < 1:
                numbers[4:] = FloatObject(numbers[4] + right / 0.75), FloatObject(numbers[5] - up / 0.75)
        writer.pages[0].replace_contents(content)

    return rewritten(pdf, move)


def with_files(pdf, edits=(), release=None):
    """Applies each (name, old, new) to the attachments, and mends the manifest's checksums."""
    files = {name: content for name, (content,) in reader(pdf).attachments.items()}
    for name, old, new in edits:
        assert old.encode() in files[name], (name, old)
        files[name] = files[name].replace(old.encode(), new.encode(), 1)
    manifest = json.loads(files.pop("manifest.json")) | ({"msa5": release} if release else {})
    manifest["sha256"] = {name: hashlib.sha256(content).hexdigest() for name, content in files.items()}

    def replace(writer):
        for each in list(writer.attachment_list):
            each.delete()
        for name, content in (files | {"manifest.json": json.dumps(manifest).encode()}).items():
            writer.add_attachment(name, content)

    return rewritten(pdf, replace)


def reprinted(make, monkeypatch, *edits):
    """The PDF that `make` gives if each (old, new) changes its pages, but not the document that it attaches."""
    genuine = writer_of_pdfs.transcribed_html

    def edited(*arguments):
        html, parts = genuine(*arguments)
        for old, new in edits:
            assert old in html
            html = html.replace(old, new, 1)
        return html, parts

    with monkeypatch.context() as patch:
        patch.setattr(writer_of_pdfs, "transcribed_html", edited)
        return make()


def rewritten_whole(make, monkeypatch, *edits):
    """The PDF that `make` gives if each (pattern, new) changes both its pages and the document that it attaches."""
    genuine = html_of_documents._render

    def edited(*arguments):
        html = genuine(*arguments)
        for pattern, new in edits:
            html, count = re.subn(pattern, new, html, count=1)
            assert count, pattern
        return html

    with monkeypatch.context() as patch:
        patch.setattr(html_of_documents, "_render", edited)
        return make()
