"""How wide text is in the report's typeface, measured without typesetting it."""

from __future__ import annotations

import importlib.util
import unicodedata
from functools import cache, lru_cache
from itertools import combinations_with_replacement, repeat
from pathlib import Path

from PIL import ImageFont

_UNITS = 2048
"""The font's own units per em. At this size its widths are not rounded."""
_FINE_SPACES = "\u2002\u2004\u2005\u2006\u2009\u200a"


def font_file(bold: bool) -> Path:
    """DejaVu Sans, which ships with matplotlib. Finding it does not import matplotlib."""
    package = importlib.util.find_spec("matplotlib")
    assert package and package.origin
    return Path(package.origin).with_name("mpl-data") / "fonts" / "ttf" / f"DejaVuSans{'-Bold' if bold else ''}.ttf"


@cache
def _font(bold: bool) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(font_file(bold), _UNITS, layout_engine=ImageFont.Layout.BASIC)


@cache
def _letter_width(letter: str, bold: bool) -> float:
    return 1.0 if unicodedata.east_asian_width(letter) in "WF" else _font(bold).getlength(letter) / _UNITS


@lru_cache(maxsize=8192)
def text_width(text: str, bold: bool = False) -> float:
    """In ems, without kerning, which the style sheet turns off."""
    return sum(map(_letter_width, text, repeat(bold)))


def is_measurable(text: str) -> bool:
    """False for scripts whose letters join, run right to left, or come from a font that we do not know."""
    return text.isascii() or all(letter < "\u0530" or "\u1e00" <= letter < "\u2800" for letter in set(text))


@lru_cache(maxsize=4096)
def blank(hundredths: int, bold: bool) -> str:
    """Spaces that add up to a width, in hundredths of an em. The last is an ordinary one, for text search."""
    rest = max(hundredths / 100 - text_width(" ", bold), 0)
    ems = max(int(rest - 0.5), 0)
    return "\N{EM SPACE}" * ems + min(_fillers(bold), key=lambda each: abs(each[0] + ems - rest))[1] + " "


@cache
def _fillers(bold: bool) -> list[tuple[float, str]]:
    spaces = ("".join(each) for count in range(5) for each in combinations_with_replacement(_FINE_SPACES, count))
    return list(
        {round(text_width(each, bold) * 40): (text_width(each, bold), each) for each in reversed(list(spaces))}.values()
    )
