"""Laying out a table for a page: column widths and shading.

Tables have real cells. The one exception is a long data sheet in a PDF: WeasyPrint spends most of its time on
cells, and a row that needs no wrapping looks the same as one line of text spaced out to the columns.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise, zip_longest
from typing import NamedTuple

from msa5.document.model import Table, all_notes, as_cell
from msa5.document.transcript import joined
from msa5.document.widths import blank, is_measurable, text_width

PAGE_EMS = 68
"""The width of the page's text, in ems of a table's type."""
PADDING = 0.8
# These two repeat report.css: the size of a heading's type, and the width of one of several tables in a line.
_HEAD_SIZE = 0.93
_SHARE_OF_LINE = {1: 1, 2: 0.489, 3: 0.319}
_ROWS_BESIDE = 25  # Tables side by side cannot break over pages, so they must be short.
_SPARE_BESIDE = 1  # Two tables share a line only with so many ems left for their headings.
# The widths below are in ems.
_SHORT_WORD = 7  # A date. Nothing this narrow is broken.
_LONG_WORD = 14  # A wider word may be broken.
_LONG_HEADING = 24  # A wider heading wraps even if there is room.
_SHORT_LINE = 20  # What each column of sentences gets before one long sentence takes the rest
_NARROWEST = 3.5  # What a short heading takes
_FIXED_WIDTHS = {"facts": [22.0, 78.0], "checks": [52.0, 16.0, 18.0, 14.0]}
_SHADED_STYLES = ("", "grouped", "cross-tab")


class Text(NamedTuple):
    """One cell. `kind` holds its CSS classes."""

    text: str
    kind: str = ""
    span: int = 1
    link: str = ""


@dataclass(frozen=True)
class Laid:
    """`widths` are percentages, and `marks` the CSS class of each row."""

    title: str
    widths: list[float]
    head: list[list[Text]]
    rows: list[list[Text]]
    marks: list[str]
    note: str
    style: str


def lay_out(table: Table, say: Callable[[object], str], across: int = 1, for_pdf: bool = False) -> Laid:
    head, rows = (_texts(lines, table, say) for lines in (table.head, table.rows))
    # Every other row is shaded or, where rows come in groups, every other group.
    names = [row[0].text if table.style == "grouped" else index for index, row in enumerate(rows)]
    groups = accumulate(one != other for one, other in pairwise([None, *names]))
    marks = ["alt" if count % 2 == 0 and table.style in _SHADED_STYLES else "" for count in groups]
    marks = ["marked" if index in table.marked else mark for index, mark in enumerate(marks)]
    laid = Laid(
        say(table.title),
        _FIXED_WIDTHS.get(table.style, []),
        head,
        rows,
        marks,
        joined(map(say, all_notes(table))),
        table.style,
    )
    if laid.widths:
        return laid
    ems = _room(across)
    whole = _column_widths(rows, _width)
    widths = _share_out(head, [_needed(rows, longest) for longest in (_SHORT_WORD, _LONG_WORD)], whole, ems)
    if for_pdf and table.as_lines and _can_be_lines(head, rows, widths, whole):
        return replace(
            laid,
            head=[[Text("\n".join(line for row in head for line in _head_lines(row, widths)))]],
            rows=[[Text(_line(row, widths))] for row in rows],
            style=f"{table.style} lines",
        )
    return replace(laid, widths=[round(100 * width / ems, 2) for width in widths])


def _can_be_lines(head: list[list[Text]], rows: list[list[Text]], widths: list[float], whole: list[float]) -> bool:
    """Only if no cell wraps, and the width of every letter is known."""
    cells_fit = all(width >= need - 0.01 for width, need in zip(widths, whole, strict=True))
    words = [word for row in head for cell in row for word in cell.text.split(" ")]
    headings_fit = all(text_width(word, True) < _LONG_WORD for word in words)
    return cells_fit and headings_fit and is_measurable("".join(cell.text for row in (*head, *rows) for cell in row))


def fits(table: Table, say: Callable[[object], str], across: int) -> bool:
    """Whether the table can share a line with others without squeezing its figures."""
    widths = _column_widths(_texts(table.rows, table, say), _width)
    needed = sum(max(width, _NARROWEST) for width in widths) + (_SPARE_BESIDE if across == 2 else 0)
    return len(table.rows) <= _ROWS_BESIDE and needed <= _room(across)


def _room(across: int) -> float:
    return PAGE_EMS * _SHARE_OF_LINE[across] - 0.1


def _texts(lines: Sequence[Sequence[object]], table: Table, say: Callable[[object], str]) -> list[list[Text]]:
    def row(items: Sequence[object]) -> Iterator[Text]:
        column = 0
        for item in items:
            kind = "text" if column in table.text_columns else ""
            if isinstance(item, str):
                yield Text(say(item), kind)
                column += 1
            else:
                cell = as_cell(item)
                yield Text(
                    say(cell), f"{'group' if cell.span > 1 else kind} {cell.grade or ''}".strip(), cell.span, cell.link
                )
                column += cell.span

    return [list(row(items)) for items in lines]


def _width(cell: Text) -> float:
    return text_width(cell.text, "unacceptable" in cell.kind)


def _column_widths(rows: list[list[Text]], measure: Callable[[Text], float]) -> list[float]:
    return [max(map(measure, set(column))) + PADDING for column in zip(*rows, strict=True)]


def _needed(rows: list[list[Text]], longest: float) -> list[float]:
    """Figures never wrap; text wraps between words, and inside those wider than `longest`."""
    return _column_widths(
        rows,
        lambda cell: (
            min(max(_width(cell._replace(text=word)) for word in cell.text.split(" ")), longest)
            if "text" in cell.kind
            else _width(cell)
        ),
    )


def _share_out(head: list[list[Text]], needed: list[list[float]], whole: list[float], ems: float) -> list[float]:
    """First each column gets what dates and short words need, then long words, then whole cells, then its heading."""
    stages = [*needed, *([min(width, most) for width in whole] for most in (_SHORT_LINE, ems)), list(whole)]
    for line in reversed(head):
        for cell, start in zip(line, accumulate((cell.span for cell in line), initial=0), strict=False):
            longest_word = min(max(text_width(word, True) for word in cell.text.split(" ")), _LONG_WORD)
            for widths, size in zip(
                stages,
                (min(longest_word, _SHORT_WORD), *[longest_word] * 3, min(text_width(cell.text, True), _LONG_HEADING)),
                strict=True,
            ):
                lacking = max(size * _HEAD_SIZE + PADDING + 0.05 - sum(widths[start : start + cell.span]), 0)
                widths[start : start + cell.span] = [
                    width + lacking / cell.span for width in widths[start : start + cell.span]
                ]
    widths = [0.0] * len(whole)
    for stage in stages:
        wishes = [max(want - width, 0) for want, width in zip(stage, widths, strict=True)]
        granted = min((ems - sum(widths)) / (sum(wishes) or 1), 1)
        widths = [width + wish * granted for width, wish in zip(widths, wishes, strict=True)]
    return [width + (ems - sum(widths)) / len(widths) for width in widths]


def _line(cells: Sequence[Text], widths: Sequence[float], bold: bool = False, size: float = 1) -> str:
    line, reached, start, column = "", 0.0, 0.0, 0
    for cell in cells:
        room = sum(widths[column : column + cell.span]) / size
        width = text_width(cell.text, bold)
        spare = room - PADDING / size - width
        target = start if cell.kind == "text" else start + spare
        if cell.text:
            gap = blank(round(100 * (target - reached)), bold) if target - reached > 0.15 else ""
            line += gap + cell.text
            reached += text_width(gap, bold) + width
        start, column = start + room, column + cell.span
    return line


def _head_lines(cells: list[Text], widths: Sequence[float]) -> list[str]:
    """Headings wrapped within their columns, and set on a common bottom line."""
    wrapped = []
    for cell, start in zip(cells, accumulate((cell.span for cell in cells), initial=0), strict=False):
        room = (sum(widths[start : start + cell.span]) - PADDING) / _HEAD_SIZE
        lines: list[str] = []
        for word in cell.text.split(" "):
            if lines and text_width(f"{lines[-1]} {word}", True) <= room:
                lines[-1] += f" {word}"
            else:
                lines.append(word)
        wrapped.append(lines[::-1])
    rows = list(zip_longest(*wrapped, fillvalue=""))[::-1]
    return [
        _line([cell._replace(text=text) for cell, text in zip(cells, row, strict=True)], widths, True, _HEAD_SIZE)
        for row in rows
    ]
