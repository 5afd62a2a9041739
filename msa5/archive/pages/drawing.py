"""Following a page's drawing commands (ISO 32000-1, chapters 8 and 9) to the marks that they leave."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from pypdf import PageObject
from pypdf.generic import ContentStream

from msa5.archive.pages.fonts import Font
from msa5.archive.pages.geometry import Box, Matrix, Outline, Point
from msa5.archive.pages.marks import Colour, EnclosedPage, Mark, Picture, Run, Shape, digest_of
from msa5.document.foreign import ENCLOSED

# The fullest page of a report, a data sheet in real cells, takes under a tenth of these.
_MOST_COMMANDS = 400_000
_MOST_MARKS = 30_000
_DIGIT_HEIGHT = 0.73  # In ems, for DejaVu Sans; other typefaces differ little.
_BLACK: Colour = (0, 0, 0)
_FILLING = (b"f", b"F", b"f*", b"B", b"B*", b"b", b"b*")
_STROKING = (b"S", b"s", b"B", b"B*", b"b", b"b*")
_PLAIN_SPACES = ("/DeviceGray", "/DeviceRGB", "/DeviceCMYK", "/CalGray", "/CalRGB", "/ICCBased")
_TEXT_SETTINGS = {b"Tc": "letter_gap", b"Tw": "word_gap", b"Tz": "stretch", b"TL": "leading", b"Ts": "rise"}
# Of the eight ways to render text, these fill the letters and do nothing else that could hide them.
_FILLED_TEXT = (0, 2)


class TooComplex(Exception):
    """The page holds far more than msa5 ever draws."""


@dataclass
class _State:
    """The graphics state, as far as it bears on what can be seen."""

    clip: Box
    matrix: Matrix = Matrix()  # noqa: RUF009 (a tuple)
    outlines: tuple[Outline, ...] = ()
    fill: tuple[Colour, ...] = (_BLACK,)
    stroke: tuple[Colour, ...] = (_BLACK,)
    space: str = "/DeviceGray"
    fill_opacity: float = 1
    stroke_opacity: float = 1
    group_opacity: float = 1
    veiled: bool = False
    line_width: float = 1
    font: Font | None = None
    size: float = 0
    rendering: int = 0
    letter_gap: float = 0
    word_gap: float = 0
    stretch: float = 100
    leading: float = 0
    rise: float = 0


def page_marks(page: PageObject, fonts: dict[int, Font]) -> list[Mark]:
    """The marks in the order of painting. `fonts` keeps the fonts of a file from page to page."""
    painter = _Painter(Box.of(page.cropbox).within(Box.of(page.mediabox)), fonts)
    if (content := page.get_contents()) is not None:
        painter.follow(content, _entry(page, "/Resources"))
    return painter.marks


def _entry(dictionary: Any, key: str) -> Any:
    return dictionary[key] if key in dictionary else {}  # noqa: SIM401 (only indexing follows a reference)


class _Painter:
    def __init__(self, page: Box, fonts: dict[int, Font]) -> None:
        self.marks: list[Mark] = []
        self._fonts = fonts
        self._state = _State(page)
        self._tags: list[str] = []
        self._path: list[list[Point]] = []
        self._clipping: bytes | None = None
        self._line = self._pen = Matrix()
        self._commands = 0

    def follow(self, content: ContentStream, resources: Any) -> None:
        saved: list[_State] = []
        self._commands += len(content.operations) + 1
        for operands, operator in content.operations:
            if self._commands > _MOST_COMMANDS or len(self.marks) > _MOST_MARKS:
                raise TooComplex
            if operator == b"q":
                saved.append(copy(self._state))
            elif operator == b"Q":
                self._state = saved.pop() if saved else self._state
            elif operator.startswith(b"T") or operator in (b"BT", b"'", b'"'):
                self._text_command(operator, operands, resources)
            elif operator in (b"m", b"l", b"c", b"v", b"y", b"re", b"h"):
                self._extend_path(operator, [float(each) for each in operands])
            elif operator in (*_FILLING, *_STROKING, b"n"):
                self._end_path(operator)
            else:
                self._other_command(operator, operands, resources)

    def _other_command(self, operator: bytes, operands: Any, resources: Any) -> None:
        state = self._state
        match operator:
            case b"cm":
                state.matrix = Matrix(*map(float, operands)).then(state.matrix)
            case b"W" | b"W*":
                self._clipping = operator
            case b"w":
                state.line_width = float(operands[0])
            case b"gs":
                self._set_parameters(_entry(_entry(resources, "/ExtGState"), operands[0]))
            case b"BMC" | b"BDC":
                self._tags.append(operands[0])
            case b"EMC":
                del self._tags[-1:]
            case b"g" | b"rg" | b"k":
                state.fill = _colours(operands)
            case b"G" | b"RG" | b"K" | b"SC" | b"SCN":
                state.stroke = _colours(operands)
            case b"cs":
                space = _entry(_entry(resources, "/ColorSpace"), operands[0]) or operands[0]
                state.space, state.fill = space[0] if isinstance(space, list) else space, (_BLACK,)
            case b"sc" | b"scn":
                state.fill = _colours_in(state.space, operands, resources)
            case b"sh":
                colours = _gradient(_entry(_entry(resources, "/Shading"), operands[0]))
                self.marks.append(Shape(**self._common(state.clip, colours, state.fill_opacity)))
            case b"INLINE IMAGE":
                self._picture(None)
            case b"Do":
                self._external(resources["/XObject"][operands[0]], resources)

    def _set_parameters(self, parameters: Any) -> None:
        state = self._state
        for key, name in (("/ca", "fill_opacity"), ("/CA", "stroke_opacity"), ("/LW", "line_width")):
            if key in parameters:
                setattr(state, name, float(parameters[key]))
        blended = parameters.get("/BM", "/Normal") not in ("/Normal", "/Compatible")
        state.veiled |= blended or parameters.get("/SMask", "/None") != "/None" or "/Font" in parameters

    def _common(self, box: Box, colours: tuple[Colour, ...], opacity: float, *own: Outline) -> dict[str, Any]:
        state = self._state
        return {
            "box": box,
            "outlines": (*state.outlines, *own),
            "colours": colours,
            "opacity": opacity * state.group_opacity,
            "veiled": state.veiled or "/OC" in self._tags,
            "tagged": bool(self._tags),
            "in_figure": "/Figure" in self._tags,
        }

    def _extend_path(self, operator: bytes, numbers: list[float]) -> None:
        matrix = self._state.matrix
        if operator == b"re":
            x, y, width, height = numbers
            corners = matrix.corners(Box(x, y, x + width, y + height))
            self._path.append([*corners, corners[0]])
            return
        if operator == b"m" or not self._path:
            self._path.append([])
        points = self._path[-1]
        points += points[:1] if operator == b"h" else map(matrix.apply, numbers[::2], numbers[1::2])

    def _end_path(self, operator: bytes) -> None:
        state, polygons = self._state, [points for points in self._path if points]
        if polygons and operator in _FILLING:
            outline = Outline(polygons, even_odd=operator.endswith(b"*"))
            box = outline.box.within(state.clip)
            self.marks.append(Shape(**self._common(box, state.fill, state.fill_opacity, outline)))
        if operator in _STROKING:
            scale = max(math.hypot(state.matrix.a, state.matrix.b), math.hypot(state.matrix.c, state.matrix.d))
            width = state.line_width * scale
            for ends in (ends for points in polygons for ends in pairwise(points)):
                box = Box.around(ends).grown(width / 2).within(state.clip)
                self.marks.append(Shape(**self._common(box, state.stroke, state.stroke_opacity), stroke=width))
        if polygons and self._clipping:
            outline = Outline(polygons, even_odd=self._clipping == b"W*")
            state.clip, state.outlines = state.clip.within(outline.box), (*state.outlines, outline)
        self._path, self._clipping = [], None

    def _picture(self, image: Any) -> None:
        state = self._state
        box = Box.around(state.matrix.corners(Box(0, 0, 1, 1))).within(state.clip)
        self.marks.append(Picture(**self._common(box, (), state.fill_opacity), image=image))

    def _external(self, item: Any, resources: Any) -> None:
        if item.get("/Subtype") != "/Form":
            self._picture(item)
            return
        outside, tags = self._state, list(self._tags)
        state = self._state = copy(outside)
        state.matrix = Matrix(*map(float, _entry(item, "/Matrix"))).then(state.matrix)
        state.clip = state.clip.within(Box.around(state.matrix.corners(Box.of(item["/BBox"]))))
        state.veiled |= "/OC" in item
        if "/Group" in item:
            state.group_opacity *= state.fill_opacity
            state.fill_opacity = state.stroke_opacity = 1
        if ENCLOSED in item:
            self.marks.append(EnclosedPage(**self._common(state.clip, (), state.fill_opacity), digest=digest_of(item)))
        else:
            self.follow(ContentStream(item, None), _entry(item, "/Resources") or resources)
        self._state, self._tags = outside, tags

    def _text_command(self, operator: bytes, operands: Any, resources: Any) -> None:
        state = self._state
        match operator:
            case b"BT":
                self._line = self._pen = Matrix()
            case b"Tm":
                self._line = self._pen = Matrix(*map(float, operands))
            case b"Td" | b"TD":
                state.leading = -float(operands[1]) if operator == b"TD" else state.leading
                self._new_line(*map(float, operands))
            case b"T*":
                self._new_line(0, -state.leading)
            case b"Tf":
                font = resources["/Font"][operands[0]]
                if id(font) not in self._fonts:
                    self._fonts[id(font)] = Font(font)
                state.font, state.size = self._fonts[id(font)], float(operands[1])
            case b"Tr":
                state.rendering = int(operands[0])
            case b"Tj" | b"TJ":
                self._show(operands[0] if operator == b"TJ" else operands)
            case b"'" | b'"':
                self._new_line(0, -state.leading)
                self._show(operands[-1:])
            case _ if operator in _TEXT_SETTINGS:
                setattr(state, _TEXT_SETTINGS[operator], float(operands[0]))

    def _new_line(self, x: float, y: float) -> None:
        self._line = self._pen = Matrix(e=x, f=y).then(self._line)

    def _show(self, items: Sequence[Any]) -> None:
        state = self._state
        stretch = state.stretch / 100
        text, inked, position = "", [], 0.0
        for characters, width, advance in self._glyphs(items):
            text += characters
            if characters.strip():
                inked += [position, position + width * stretch]
            position += advance * stretch
        matrix = self._pen.then(state.matrix)
        self._pen = Matrix(e=position).then(self._pen)
        if not inked:
            return
        extent = Box(min(inked), state.rise, max(inked), state.rise + _DIGIT_HEIGHT * state.size)
        scale = min(math.hypot(matrix.a, matrix.b) * abs(stretch), math.hypot(matrix.c, matrix.d))
        opacity = state.fill_opacity if state.rendering in _FILLED_TEXT else 0
        common = self._common(Box.around(matrix.corners(extent)), state.fill, opacity)
        self.marks.append(Run(**common, text=text, size=abs(state.size) * scale, baseline=matrix.f, clip=state.clip))

    def _glyphs(self, items: Sequence[Any]) -> Iterator[tuple[str, float, float]]:
        """Each glyph's text, width and advance. A number among the items only moves the pen."""
        state = self._state
        for item in items if state.font else ():
            if isinstance(item, int | float):
                if item:
                    yield "", 0, -item / 1000 * state.size
            elif state.font:
                for characters, ems in state.font.read(item.original_bytes):
                    gap = state.letter_gap + (state.word_gap if characters == " " and not state.font.two_bytes else 0)
                    yield characters, ems * state.size, ems * state.size + gap


def _colours(operands: Sequence[Any]) -> tuple[Colour, ...]:
    """Grey, RGB or CMYK, by the number of components."""
    numbers = [min(max(float(each), 0), 1) for each in operands if isinstance(each, int | float)]
    if len(numbers) == 4:
        return (tuple((1 - ink) * (1 - numbers[3]) for ink in numbers[:3]),)
    return (tuple((numbers * 3)[:3]),) if len(numbers) in (1, 3) else ()


def _colours_in(space: str, operands: Sequence[Any], resources: Any) -> tuple[Colour, ...]:
    if space == "/Lab":
        return _colours([float(operands[0]) / 100])  # Lightness is enough to tell text from its ground.
    if space == "/Pattern":
        return _pattern_colours(_entry(_entry(resources, "/Pattern"), operands[-1]))
    return _colours(operands) if space in _PLAIN_SPACES else ()


def _pattern_colours(pattern: Any) -> tuple[Colour, ...]:
    """WeasyPrint paints a CSS gradient as a pattern whose tile is a form that holds the gradient."""
    tiles = [pattern, *(each.get_object() for each in _entry(_entry(pattern, "/Resources"), "/XObject").values())]
    shadings = [each for tile in tiles for each in _entry(_entry(tile, "/Resources"), "/Shading").values()]
    return tuple(colour for shading in shadings for colour in _gradient(shading.get_object()))


def _gradient(shading: Any) -> tuple[Colour, ...]:
    """The colours at the stops."""
    function = _entry(shading, "/Function")
    steps = [each.get_object() for each in _entry(function, "/Functions")] or [function]
    return tuple(colour for step in steps for end in ("/C0", "/C1") for colour in _colours(_entry(step, end)))
