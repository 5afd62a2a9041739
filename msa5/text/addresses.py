"""Cells and ranges, written as a spreadsheet writes them. In the code, rows and columns count from 0."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from msa5.text.errors import InputError
from msa5.text.messages import Message, Text, msg

FileKind = Literal["text", "workbook", "minitab", "frame"]
END = 2**31 - 1
"""Stands for the open end of a range."""
_CORNER = r"([A-Za-z]{0,4})([1-9]\d{0,7})?"
_RANGE = re.compile(rf"(?:(.+)!)?{_CORNER}(?:(:){_CORNER})?")


def column_letters(column: int) -> str:
    return (column_letters(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)


def column_number(letters: str) -> int:
    number = 0
    for letter in letters.upper():
        number = number * 26 + ord(letter) - ord("A") + 1
    return number - 1


def line_name(position: int, is_row: bool) -> str:
    """A row's number or a column's letters."""
    return str(position + 1) if is_row else column_letters(position)


def line_position(name: str) -> int:
    return int(name) - 1 if name.isdecimal() else column_number(name)


@dataclass(frozen=True)
class Place:
    """A cell, and its address as the user's editor shows it."""

    sheet: str
    row: int
    column: int
    kind: FileKind = "workbook"

    @property
    def cell(self) -> str:
        return f"{column_letters(self.column)}{self.row + 1}"

    @property
    def without_sheet(self) -> Text:
        if self.kind == "minitab":  # Minitab does not count the row of column names.
            column = f"C{self.column + 1}"
            return msg("{column}, row {row}", column=column, row=self.row) if self.row else column
        return self.cell if self.kind == "workbook" else self.address

    @property
    def address(self) -> Message:
        if self.kind == "text":
            return msg("line {row}, column {column}", row=self.row + 1, column=column_letters(self.column))
        if self.kind == "frame":
            return msg("iloc[{row}, {column}]", row=self.row, column=self.column)
        if self.kind == "minitab":
            return msg("worksheet {sheet:q}, {cell}", sheet=self.sheet, cell=self.without_sheet)
        return msg("sheet {sheet:q}, cell {cell}", sheet=self.sheet, cell=self.cell)


@dataclass(frozen=True)
class Range:
    """A rectangle of cells, both ends included. Without a sheet, it lies on every sheet."""

    sheet: str = ""
    top: int = 0
    left: int = 0
    bottom: int = END
    right: int = END

    @classmethod
    def parse(cls, text: str) -> Range:
        """Reads B7, A1:K5, D:D, 5:7, and each of them after "Sheet!". "Sheet!" alone is the whole sheet."""
        found = _RANGE.fullmatch(text.strip().replace("$", "")) if text.strip() else None
        if not found or not (found[1] or found[3] or found[4]):
            raise InputError(msg("{text:q} is no range of cells. Write it like A1:K5 or Sheet1!A1:K5.", text=text))
        sheet, left, top, colon, right, bottom = found.groups()
        if not colon:
            right, bottom = left, top
        rows = sorted([line_position(top) if top else 0, line_position(bottom) if bottom else END])
        columns = sorted([line_position(left) if left else 0, line_position(right) if right else END])
        return cls((sheet or "").strip("'"), rows[0], columns[0], rows[1], columns[1])

    def __str__(self) -> str:
        prefix = f"{self.sheet}!" if self.sheet else ""
        if (self.bottom, self.right) == (END, END):
            return prefix
        corners = Place("", self.top, self.left).cell, Place("", self.bottom, self.right).cell
        return prefix + ":".join(dict.fromkeys(corners))


def located(problem: Message, places: Sequence[Place]) -> Message:
    return msg("{place}: {problem}", place=places[0].address, problem=problem)


def refusal(problem: Message, places: Sequence[Place], setting: str = "") -> InputError:
    """An error that starts with the address of its first cell."""
    cells = tuple((place.sheet, place.row, place.column) for place in places)
    return InputError(located(problem, places), setting, cells)
