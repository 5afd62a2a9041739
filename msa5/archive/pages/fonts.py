"""From the codes in a page's text to characters and widths. pypdf offers this only for a page as a whole."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

_HEX = re.compile(rb"<([0-9A-Fa-f\s]*)>")
_RANGE = re.compile(rb"<(\w{1,4})>\s*<(\w{1,4})>\s*(<[^>]*>|\[[^\]]*\])")
_LAST_CODE = 0xFFFF
_TYPICAL_WIDTH = 550  # Thousandths of an em, for the standard fonts, which state no widths
_UNKNOWN = "\N{REPLACEMENT CHARACTER}"


class Font:
    """A font of a PDF, with codes of two bytes as msa5 writes them, or of one as editors often do."""

    def __init__(self, font: Any) -> None:
        self.two_bytes = font.get("/Subtype") == "/Type0"
        self._characters = dict(_characters(font["/ToUnicode"].get_data())) if "/ToUnicode" in font else {}
        if self.two_bytes:
            glyphs = font["/DescendantFonts"][0].get_object()
            self._default_width = float(glyphs.get("/DW", 1000))
            self._widths = dict(_widths(glyphs["/W"])) if "/W" in glyphs else {}
        else:
            widths = font.get("/Widths")
            self._default_width = _TYPICAL_WIDTH
            self._widths = dict(enumerate(map(float, widths.get_object() if widths else ()), font.get("/FirstChar", 0)))

    def read(self, data: bytes) -> Iterator[tuple[str, float]]:
        """Each glyph's text, and its width in ems."""
        size = 2 if self.two_bytes else 1
        for start in range(0, len(data), size):
            code = int.from_bytes(data[start : start + size])
            text = self._characters.get(code)
            if text is None:
                text = _UNKNOWN if self.two_bytes else bytes([code]).decode("cp1252", "replace")
            yield text, self._widths.get(code, self._default_width) / 1000


def _characters(cmap: bytes) -> Iterator[tuple[int, str]]:
    """The entries of a ToUnicode map (ISO 32000-1, 9.10.3)."""
    for block in re.findall(rb"beginbfchar(.*?)endbfchar", cmap, re.DOTALL):
        strings = _HEX.findall(block)
        for code, text in zip(strings[::2], strings[1::2], strict=False):
            yield int(code, 16), _text(text)
    for block in re.findall(rb"beginbfrange(.*?)endbfrange", cmap, re.DOTALL):
        for first, last, target in _RANGE.findall(block):
            codes = range(int(first, 16), int(last, 16) + 1)
            texts = [_text(each) for each in _HEX.findall(target)]
            if target.startswith(b"<") and (start := texts[0]):
                texts = [start[:-1] + chr(ord(start[-1]) + step) for step in range(len(codes))]
            yield from zip(codes, texts, strict=False)


def _text(digits: bytes) -> str:
    return bytes.fromhex(digits.decode()).decode("utf-16-be", "replace")


def _widths(entries: Any) -> Iterator[tuple[int, float]]:
    """A W array holds `first [width ...]` and `first last width` (ISO 32000-1, 9.7.4.3)."""
    items = (entry.get_object() for entry in entries)
    for first in items:
        second = next(items)
        if isinstance(second, list):
            yield from enumerate(map(float, second), int(first))
        else:
            width = float(next(items))
            yield from ((code, width) for code in range(max(int(first), 0), min(int(second), _LAST_CODE) + 1))
