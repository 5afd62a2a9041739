"""The third check, for every format: all pages are there, all text can be read, and nothing was laid over it."""

from __future__ import annotations

import io
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from PIL import Image

from msa5.archive.comparison import plain, quoted
from msa5.archive.pages.geometry import Box
from msa5.archive.pages.marks import Mark, Picture, Run, Shape
from msa5.archive.pages.page import Overlay, Page
from msa5.archive.pages.visibility import Cause
from msa5.text.messages import Message, msg

_THUMBNAIL = (16, 16)
_SAME_PICTURE = 12  # The mean difference of two thumbnails, of 255. Saving as JPEG stays far below it.
_LARGEST_LOGO = 12_000  # Square points. The letterhead has room for about a third of this.


@dataclass(frozen=True)
class Allowed:
    """What a genuine file may show besides its text.

    Attributes:
        logos: The attached logos. None stands for one that was not attached.
        own_pictures: The author's own templates may have brought any picture.
        is_signable: Whether a signature may lie over a text.
        enclosures: The page may show one from another PDF, which is then checked by its digest.
    """

    logos: Sequence[bytes | None]
    own_pictures: bool
    is_signable: Callable[[str], bool]
    enclosures: bool = False


def missing_pages(pages: Sequence[Page], count: int | None = None) -> Iterator[Message]:
    """`count` is how many there should be. Without it, the pages' own "of 6" is believed."""
    numbered = [page.numbered for page in pages if page.numbered]
    numbers = [number for number, _ in numbered]
    count = count or max((total for _, total in numbered), default=0)
    added = [page.position for page in pages if not page.numbered]
    # A page that only lost its number is not missing as well.
    missing = sorted(set(range(1, count + 1)) - {*numbers, *(added if len(pages) == count else ())})
    if missing:
        yield msg("{pages:Page|Pages} {pages} of {count} {pages:is|are} missing.", pages=missing, count=count)
    if added:
        yield msg(
            "{pages:Page|Pages} {pages} of the file {pages:is|are} not as msa5 made {pages:it|them}.", pages=added
        )
    for page in pages if not (missing or added) else ():
        if page.numbered != (page.position, count):
            number, total = page.numbered or (0, 0)
            yield msg(
                "The pages are out of order or repeated: page {page} of the file says that it is {number} of {total}.",
                page=page.position,
                number=number,
                total=total,
            )
            return


def additions(page: Page, allowed: Allowed) -> Iterator[Message]:
    number = page.position
    typed = [mark for mark in page.added if isinstance(mark, Run)]
    hidden = list(page.hidden)
    for run in list(typed):
        if under := [each for each in hidden if each.run is not run and each.run.box.within(run.box).area]:
            old = quoted([each.run.text for each in under])
            yield msg(
                "Page {page} says {found:q}, typed over {wanted:q}.", page=number, found=quoted([run.text]), wanted=old
            )
            typed.remove(run)
            hidden = [each for each in hidden if each not in under]
    if typed:
        text = quoted([run.text for run in typed])
        yield msg("Page {page} has text that was added: {found:q}.", page=number, found=text)
    for cause in Cause:
        if texts := [each.run.text for each in hidden if each.cause is cause]:
            yield msg("Page {page} hides {text:q}: {cause}.", page=number, text=quoted(texts), cause=_CAUSES[cause])
    covering = [mark for mark in (*page.added, *page.pictures) if _hides_text(mark, page)]
    if any(isinstance(mark, Shape) and mark not in covering for mark in page.added):
        yield msg("Page {page} has a box or line that msa5 did not put there.", page=number)
    strange: list[Mark] = [mark for mark in page.added if isinstance(mark, Picture)]
    strange += [] if allowed.enclosures else page.enclosed
    strange += [] if allowed.own_pictures else _other_than_the_logo(page, allowed.logos)
    if any(mark not in covering for mark in strange):
        yield msg("Page {page} has a picture that msa5 did not put there.", page=number)
    yield from dict.fromkeys(filter(None, (_overlay(page, kind, box, allowed) for kind, box in page.overlays)))


_CAUSES = {
    Cause.FAINT: msg("it is transparent, too small, or of the colour of its ground"),
    Cause.CUT_OFF: msg("it is cut off, or lies outside the page"),
    Cause.SHAPE: msg("a box covers it"),
    Cause.PICTURE: msg("a picture covers it"),
    Cause.TEXT: msg("other text is printed over it"),
}


def _hides_text(mark: Mark, page: Page) -> bool:
    """Such a mark has been named already, with the text that it hides."""
    return any(each.by and each.run.box.within(mark.box).area for each in page.hidden)


def _overlay(page: Page, kind: Overlay, box: Box, allowed: Allowed) -> Message | None:
    if kind is Overlay.COMMENT:
        return msg("Page {page} has a comment or stamp that msa5 did not put there.", page=page.position)
    if kind is Overlay.FIELD:
        return msg("Page {page} has a form field that msa5 did not put there.", page=page.position)
    covered = [run.text for run in page.body if run.box.within(box).area and not allowed.is_signable(plain(run.text))]
    if covered:
        cause = msg("a signature field covers it")
        return msg("Page {page} hides {text:q}: {cause}.", page=page.position, text=quoted(covered), cause=cause)
    return None


def _other_than_the_logo(page: Page, logos: Sequence[bytes | None]) -> Sequence[Picture]:
    """A logo is the first picture of a page, and stands above the verdict."""
    if not page.pictures:
        return []
    first = page.pictures[0]
    is_above = not page.banner or first.box.bottom > page.body[page.banner.start].box.top
    is_logo = is_above and first.box.area < _LARGEST_LOGO and any(_shows(first, logo) for logo in logos)
    return page.pictures[is_logo:]


def _shows(picture: Picture, logo: bytes | None) -> bool:
    if logo is None or picture.image is None:
        return logo is None
    one, other = _thumbnail(picture.image.decode_as_image()), _thumbnail(Image.open(io.BytesIO(logo)))
    return bool(np.abs(one - other).mean() < _SAME_PICTURE)


def _thumbnail(image: Image.Image) -> np.typing.NDArray[np.float64]:
    on_paper = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return np.asarray(on_paper.resize(_THUMBNAIL), float)
