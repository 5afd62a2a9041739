"""What a form says around its table: gauge, part, date, limits, the appraisers' names and a legend."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

import numpy as np

from msa5.errors import InputError
from msa5.i18n import Message, msg
from msa5.loader.cells import Sheet
from msa5.loader.headings import read_heading
from msa5.loader.tables import Table
from msa5.loader.vocabulary import Role, field_name, meaning, word_key, words
from msa5.settings import HEADER_FIELDS
from msa5.settings.values import label_key, name_key, parse_date, parse_number

_ROWS, _COLUMNS = 60, 60
_TERM = r"""[^\s=:,;/"“”„'()]+"""
_FURTHER_WORD = r" [^\W\d]+\b(?!\s*[=:])"
# The right side is only looked at, since in "Legend: 1 = OK" it is also the next left side.
_EQUATION = re.compile(rf"""((?i:not? |nicht )?{_TERM})["”“')]?\s*[=:]\s*(?=["“„']?({_TERM}(?:{_FURTHER_WORD})*))""")


@dataclass
class HeaderBlock:
    settings: dict[str, Any] = field(default_factory=dict)
    names: dict[str, str] = field(default_factory=dict)
    """ "Appraiser A: Maria" gives A her name."""
    legend: list[tuple[str, bool]] = field(default_factory=list)
    """The keys of labels, and whether each means good."""
    doubts: dict[str, Message] = field(default_factory=dict)
    """Why a setting was left unread."""


def read_header_block(sheets: Sequence[Sheet], tables: Sequence[Table]) -> HeaderBlock:
    """From above the tables, from a cover sheet, and from columns that hold one value throughout."""
    found = HeaderBlock()
    texts: dict[str, str] = {}
    for sheet in sheets:
        own = [table for table in tables if table.sheet.name == sheet.name]
        if not own and tables and word_key(sheet.name) not in words().cover_sheets:
            continue
        lines = _surroundings(sheet, own)
        first = min((_first_row(table) for table in own), default=_ROWS)
        for label, value in _fields(lines[:first]):
            heading = read_heading(label)
            if name := field_name(label):
                texts.setdefault(name, value)
            elif heading.names_appraiser and heading.trial is None:
                found.names.setdefault(name_key(heading.appraiser), value)
        entries = {entry: "=" in "".join(line) for line in lines for entry in _legend([text for text in line if text])}
        # "Pass | 1" alone may be a count; with an equals sign, or with its opposite, it is a legend.
        found.legend += [
            entry for entry, equated in entries.items() if equated or len({sense for _, sense in entries}) == 2
        ]
    for table in tables:
        for column, heading in table.block.headings.items():
            if table.role_of(column) in (Role.RATING, Role.STANDARD) and "=" in heading.text:
                found.legend += _legend([heading.text])
            if table.role_of(column) is Role.OTHER and (name := field_name(heading.text)) in HEADER_FIELDS:
                values = np.setdiff1d(table.sheet.codes[table.rows, column], [0])
                if len(values) == 1:
                    texts.setdefault(str(name), table.sheet.pool[values[0]])
    _interpret(texts, found)
    return found


def _first_row(table: Table) -> int:
    """Where the table starts on the sheet as the user sees it."""
    if table.sheet.turned:
        return min((*table.single.values(), *table.ratings))
    return table.block.top


def _surroundings(sheet: Sheet, tables: list[Table]) -> list[list[str]]:
    """The top and the foot of the sheet, with the tables' own cells blanked."""
    codes = sheet.codes.copy()
    for table in tables:
        rows = np.concatenate([np.arange(table.block.top, table.block.body.start), table.rows])
        columns = [
            column
            for column, heading in table.block.headings.items()
            if heading.text and (table.role_of(column) is not Role.OTHER or heading.role or field_name(heading.text))
        ]
        (codes.T if table.sheet.turned else codes)[rows[:, None], columns] = 0
    shown = [*range(min(len(codes), _ROWS)), *range(max(_ROWS, len(codes) - _ROWS), len(codes))]
    return [sheet.pool.texts(codes[row, :_COLUMNS]) for row in shown]


def _split(text: str) -> tuple[str, str, bool]:
    label, colon, value = text.lstrip("# ").replace("：", ":").partition(":")
    return label.strip(), value.strip(), bool(colon)


def _is_label(text: str) -> bool:
    label, value, colon = _split(text)
    return bool(field_name(label)) or (colon and (not value or read_heading(label).names_appraiser))


def _fields(lines: list[list[str]]) -> Iterator[tuple[str, str]]:
    """Labels with their value: in the same cell, in the next one to the right or, in boxed forms, below."""
    for line, below in pairwise([*lines, []]):
        filled = [(column, text) for column, text in enumerate(line) if text]
        boxed = len(filled) > 1 and all(_is_label(text) for _, text in filled)
        for (column, text), (_, right) in pairwise([*filled, (0, "")]):
            label, value, colon = _split(text)
            if not value and right and not (_is_label(right) and (":" in right or not colon)):
                value = right
            elif not value and boxed and below and not any(map(_is_label, below)):
                value = below[column]
            if value.strip("_.…- ") and (colon or field_name(label)):
                yield label, value[:300]


def _legend(texts: list[str]) -> Iterator[tuple[str, bool]]:
    """ "1 = OK, 0 = NOK" or "Good: 1", in one cell or several."""
    line = " ".join(text for text in texts if len(text) < 200).replace("：", ":").replace("＝", "=").replace("，", ",")
    line = re.sub(r"(?<=\s)/|(?<=[^\W\d])/(?=\w+\s*=)", ",", line)
    pairs = [match.groups() for match in _EQUATION.finditer(line)]
    if not pairs and len(texts) <= 5:
        pairs = list(zip(texts[len(texts) % 2 :: 2], texts[len(texts) % 2 + 1 :: 2], strict=True))
    for pair in pairs:
        for label, word in (pair, pair[::-1]):
            sense = meaning(word.rstrip(":"))
            if sense is not None and meaning(label) is None:
                yield label_key(label), sense


def _interpret(texts: dict[str, str], found: HeaderBlock) -> None:
    low, high = (parse_number(texts.pop(key, "").removesuffix("mm")) for key in ("lower_limit", "upper_limit"))
    if (low, high) != (None, None) and (low is None or high is None or low < high):
        found.settings["limits"] = (low, high)
    texts.pop("interval_months", None)
    if date := texts.pop("date", None):
        try:
            found.settings["date"] = parse_date(date)
        except InputError as error:
            found.doubts["date"] = msg("The study date was left blank. {problem}", problem=error.message)
    found.settings |= texts
