"""Showing the pages of another PDF inside ours, each scaled to fit between our running lines."""

from __future__ import annotations

import io
import logging
from collections.abc import Iterator, Mapping
from typing import Any

from pypdf import PageObject, PdfReader, PdfWriter, Transformation
from pypdf.generic import (
    ArrayObject,
    BooleanObject,
    DecodedStreamObject,
    DictionaryObject,
    FloatObject,
    NameObject,
    RectangleObject,
    StreamObject,
)

from msa5.text.errors import InputError
from msa5.text.messages import msg

ENCLOSED = "/MSA5_Enclosed"
"""The key that marks a form as a page made elsewhere."""
_MOST_PAGES = 200  # A gauge study has a few. More is another document, which was named by mistake.
# The free area of a page, in points from its edges: inside the margins of print.css, and below one line of heading.
_SIDE, _TOP, _BOTTOM = 42.5, 72, 42.5
_NOT_SHOWN = 0b100010  # The flags Hidden and NoView of an annotation


def foreign_pages(pdf: bytes) -> list[StreamObject]:
    """Each page as a form, with its comments, stamps and filled fields painted in. Nothing else is taken.

    Raises:
        InputError: If the file is damaged, needs a password, has no pages or too many, or cannot be shown whole.
    """
    logging.getLogger("pypdf").addHandler(logging.NullHandler())
    try:
        pages = PdfReader(io.BytesIO(pdf)).pages
        forms = [_as_form(page) for page in pages] if len(pages) <= _MOST_PAGES else []
    except InputError:
        raise
    except Exception:  # pypdf lets many kinds of error out of a damaged file.
        raise InputError(msg("The PDF is damaged or has a password, and cannot be read.")) from None
    if not forms:
        raise InputError(msg("A PDF to enclose must have from 1 to {most} pages.", most=_MOST_PAGES))
    return forms


def with_foreign_pages(pdf: bytes, forms: Mapping[int, StreamObject]) -> bytes:
    """`forms` are by the number of the page that was left free for each."""
    writer = PdfWriter(clone_from=io.BytesIO(pdf), keep_initial_header=True)
    for number, form in forms.items():
        page: Any = writer.pages[number - 1]
        name = NameObject(f"/Enclosed{number}")
        page["/Resources"]["/XObject"].update(DictionaryObject({name: form}).clone(writer))
        room = RectangleObject((_SIDE, _BOTTOM, page.mediabox.width - _SIDE, page.mediabox.height - _TOP))
        left, bottom, right, top = _extent(form)
        scale = min(room.width / (right - left), room.height / (top - bottom))
        place = Transformation().translate(-(left + right) / 2, -top).scale(scale)
        place = place.translate((room.left + room.right) / 2, room.top)
        content = page.get_contents()
        content.set_data(_painting(name, place) + content.get_data())
        page.replace_contents(content)
        page.compress_content_streams()
    writer.write(out := io.BytesIO())
    return out.getvalue()


def _as_form(page: PageObject) -> StreamObject:
    content = page.get_contents()
    resources = page["/Resources"] if "/Resources" in page else DictionaryObject()
    parts = {NameObject("/Page"): _form(content.get_data() if content is not None else b"", page.cropbox, resources)}
    commands = b"/Page Do\n"
    for number, (appearance, place) in enumerate(_appearances(page)):
        parts[NameObject(f"/Note{number}")] = appearance
        commands += _painting(f"/Note{number}", place)
    form = _form(commands, page.cropbox, DictionaryObject({NameObject("/XObject"): DictionaryObject(parts)}))
    form[NameObject("/Matrix")] = ArrayObject(map(FloatObject, Transformation().rotate(-page.rotation).ctm))
    form[NameObject(ENCLOSED)] = BooleanObject(True)
    return form


def _appearances(page: PageObject) -> Iterator[tuple[Any, Transformation]]:
    """What each annotation shows, and where (ISO 32000-1, 12.5.5)."""
    for annotation in (each.get_object() for each in page.annotations or ()):
        if annotation.get("/F", 0) & _NOT_SHOWN:
            continue
        if "/AP" not in annotation or "/N" not in annotation["/AP"]:
            if annotation.get("/V") or annotation.get("/Subtype") == "/FreeText":
                # The viewer typesets such text. Leaving it out could drop a result or a warning.
                raise InputError(msg("The PDF has entries that only a viewer can show. Print it to a new PDF."))
            continue
        look = annotation["/AP"]["/N"]
        if not isinstance(look, StreamObject):  # A tick box has one look for each state.
            look = look.get(annotation.get("/AS"), DictionaryObject()).get_object()
        if isinstance(look, StreamObject) and "/BBox" in look:
            left, bottom, right, top = _extent(look)
            target = RectangleObject(annotation["/Rect"])
            if right > left and top > bottom:
                scales = abs(target.width) / (right - left), abs(target.height) / (top - bottom)
                corner = min(target.left, target.right), min(target.bottom, target.top)
                look[NameObject("/Subtype")] = NameObject("/Form")
                yield look, Transformation().translate(-left, -bottom).scale(*scales).translate(*corner)


def _extent(form: Any) -> tuple[float, float, float, float]:
    box = RectangleObject(form["/BBox"])
    matrix: Any = tuple(map(float, form["/Matrix"])) if "/Matrix" in form else (1, 0, 0, 1, 0, 0)
    corners = (box.lower_left, box.lower_right, box.upper_left, box.upper_right)
    xs, ys = zip(*map(Transformation(matrix).apply_on, corners), strict=True)
    return min(xs), min(ys), max(xs), max(ys)


def _form(commands: bytes, box: RectangleObject, resources: Any) -> StreamObject:
    form = DecodedStreamObject()
    form.set_data(commands)
    entries = {"/Type": NameObject("/XObject"), "/Subtype": NameObject("/Form"), "/BBox": box, "/Resources": resources}
    form.update({NameObject(key): value for key, value in entries.items()})
    return form.flate_encode()


def _painting(name: str, place: Transformation) -> bytes:
    return f"q {' '.join(f'{each:.6f}' for each in place.ctm)} cm {name} Do Q\n".encode()
