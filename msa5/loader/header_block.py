"""What a form says around its table: gauge, part, date, limits, the appraisers' names and a legend."""

from __future__ import annotations

import datetime as dt
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from enum import IntEnum
from itertools import pairwise
from typing import Any

import numpy as np

from msa5.loader.cells.sheet import TODAY, Sheet
from msa5.loader.content import Shape, is_mark, shape
from msa5.loader.headings import read_heading
from msa5.loader.tables import Placed
from msa5.loader.vocabulary import field_name, word_key, word_keys, words
from msa5.observations import Remark
from msa5.settings.reading import OPEN_LIMITS
from msa5.text.errors import InputError
from msa5.text.messages import Message, msg
from msa5.text.pool import EMPTY
from msa5.text.values import name_key, parse_date, parse_measurement

SEPARATING = ("gauge_id", "gauge_name", "characteristic")
"""Tables or rows that differ in one of these fields are different studies."""
_ANYWHERE = (*SEPARATING, "part_number", "part_name", "date", "appraisers", "trials")
_DATES = ("study_date", "date")
_ROWS, _COLUMNS = 60, 60  # A header block is no larger.
_DIGITS_OF_A_COUNT = 2  # A longer number is a staff number.
_DAYS_OF_ONE_STUDY = 62
_LONGEST_VALUE, _LONGEST_NOTES = 300, 5000


class Rank(IntEnum):
    """Of two values for one field, the one with the lower rank holds."""

    SPECIFIC = 0  # "Study date"
    PLAIN = 1
    VAGUE = 2  # "Rev." may be the form's own, and "Part" a name or a number.
    OF_THE_FORM = 3  # The date of a form, revision or calibration is never the study's.


@dataclass(frozen=True)
class Entry:
    """A label with its value. `key` is a field's name or, for "Appraiser A: Maria", "appraiser a"."""

    key: str
    value: str
    rank: Rank = Rank.PLAIN
    row: int = 0


@dataclass
class HeaderBlock:
    """`names` gives A her name, `counts` are of appraisers and trials, and `doubts` say why a setting is left out."""

    settings: dict[str, Any] = field(default_factory=dict)
    names: dict[str, str] = field(default_factory=dict)
    counts: dict[str, int] = field(default_factory=dict)
    dates: list[dt.date] = field(default_factory=list)
    doubts: dict[str, Message] = field(default_factory=dict)


def entries_on(sheet: Sheet, rows: range | None = None, columns: slice = slice(_COLUMNS)) -> list[Entry]:
    """The labelled values in these rows or, without them, at the top of the sheet."""
    rows = range(min(len(sheet.codes), _ROWS)) if rows is None else rows[-_ROWS:]
    lines = [sheet.texts(row, columns) for row in rows]
    return [
        entry
        for row, line, below in zip(rows, lines, [*lines[1:], []], strict=False)
        for entry in _entries(row, list(_pairs(line, below)), line)
    ]


def entries_above(table: Placed, tables: Sequence[Placed]) -> list[Entry]:
    """Those between a table and the one above it. Of tables side by side, each has what stands over its columns."""
    own, sheet = table.area, table.sheet.upright()
    top = int(np.searchsorted(sheet.rows, table.corner.row + sheet.label_rows))
    areas = [other.area for other in tables if other.sheet.name == sheet.name and other is not table]
    start = int(
        np.searchsorted(sheet.rows, max((area.bottom + 1 for area in areas if area.bottom < own.top), default=0))
    )
    abreast = [area for area in areas if area.top <= own.bottom and area.bottom >= own.top]
    left = max((area.right + 1 for area in abreast if area.right < own.left), default=0)
    right = min((area.left for area in abreast if area.left > own.right), default=sheet.columns[-1] + 1)
    first, end = np.searchsorted(sheet.columns, [left, right]).tolist()
    # A section's caption stands between the header and its rows.
    stop = top if table.sheet.turned or start <= top else int(table.rows[0])
    return entries_on(sheet, range(start, stop), slice(first, min(end, first + _COLUMNS)))


def _surroundings(sheet: Sheet, tables: Sequence[Placed]) -> Sheet:
    """The top and the foot of the sheet, without the tables' own cells."""
    shown = np.unique(np.r_[: min(len(sheet.codes), _ROWS), max(len(sheet.codes) - _ROWS, 0) : len(sheet.codes)])
    codes = sheet.codes[shown, :_COLUMNS].copy()
    for table in tables:
        along, across = np.concatenate([table.headings, table.rows]), np.array(list(table.lines))
        rows, columns = (across, along) if table.sheet.turned else (along, across)
        codes[np.ix_(np.isin(shown, rows), columns[columns < _COLUMNS])] = EMPTY
    return replace(sheet, codes=codes, rows=sheet.rows[shown], columns=sheet.columns[:_COLUMNS])


def entries_elsewhere(table: Placed, tables: Sequence[Placed]) -> Iterator[Entry]:
    """Those beside and below a table. A date below it is that of a signature."""
    sheet = _surroundings(table.sheet.upright(), [other for other in tables if other.sheet.name == table.sheet.name])
    headings = {text for row in table.headings.tolist() for text in table.sheet.texts(row, slice(_COLUMNS))}
    first = max(table.corner.row, int(sheet.kind == "minitab"))  # Minitab's first row holds only column names.
    for row in np.flatnonzero((sheet.rows >= first) & sheet.codes.any(axis=1)).tolist():
        line = sheet.texts(row)
        for entry in _entries(row, list(_pairs(line, [])), line):
            is_heading = entry.value in headings and read_heading(entry.value).sense is not None
            if (
                entry.key in _ANYWHERE
                and not is_heading
                and (entry.key != "date" or sheet.rows[row] <= table.area.bottom)
            ):
                yield replace(entry, rank=max(entry.rank, Rank.VAGUE))


def remarks_around(sheet: Sheet, tables: Sequence[Placed]) -> list[Remark]:
    """The rows outside the tables, and the headings that hold a legend."""
    outside = _surroundings(sheet, tables)
    bottom = min((table.area.bottom for table in tables), default=sheet.rows[-1])
    remarks = [Remark((text,), True) for table in tables for text in map(table.heading, table.lines) if "=" in text]
    lines = zip(outside.rows.tolist(), outside.codes, strict=True)
    return remarks + [
        Remark(tuple(filter(None, sheet.pool.texts(line))), row <= bottom) for row, line in lines if line.any()
    ]


def _split(text: str) -> tuple[str, str, bool]:
    label, colon, value = text.lstrip("# ").partition(":")
    return label.strip(), value.strip(), bool(colon)


def _is_label(text: str) -> bool:
    label, value, colon = _split(text)
    return bool(field_name(label)) or (colon and (not value or read_heading(label).names_appraiser))


def _pairs(line: list[str], below: list[str]) -> Iterator[tuple[str, str]]:
    """Labels with their value: in the same cell, or in the next one to the right or, in boxed forms, below."""
    filled = [(column, text) for column, text in enumerate(line) if text]
    labels = []
    for (column, text), (next_column, right) in pairwise([*filled, (0, "")]):
        label, value, colon = _split(text)
        # Across an empty cell, a word such as "Trials" is the next label.
        is_apart = next_column > column + 1 and read_heading(right).sense is not None
        if not value and not is_apart and not (_is_label(right) and (":" in right or not colon)):
            value = right
        is_named = (
            read_heading(label).names_appraiser
            and shape(value) == Shape.WORDS
            and not read_heading(value).names_appraiser
        )
        if colon or field_name(label) or (is_named and not read_heading(value).sense and not is_mark(value)):
            labels.append((column, label, value, colon))
    bare = sum(not value for _, _, value, _ in labels)
    is_boxed = len(labels) > 1 and bare * 2 >= len(filled) and any(below) and not any(map(_is_label, below))
    # After a colon, the cell to the right is a value. Without one, it may be a label that we do not know.
    is_boxed &= not any(value and colon for _, _, value, colon in labels)
    for column, label, value, _ in labels:
        if (value := below[column] if is_boxed else value).strip("_.…- "):
            yield label, value


def _entries(row: int, pairs: list[tuple[str, str]], line: list[str]) -> Iterator[Entry]:
    names = [field_name(label) for label, _ in pairs]
    values = {value for (_, value), name in zip(pairs, names, strict=True) if name}
    others = [text for text in line if text not in values and field_name(_split(text)[0]) not in _DATES]
    of_the_form = {key for text in others for key in word_keys(_split(text)[0])} & words().form_words
    for (label, value), name in zip(pairs, names, strict=True):
        heading = read_heading(label)
        if name in _DATES:
            # Beside the part's or gauge's own fields, a revision is the drawing's.
            is_own = not of_the_form or any(each not in (None, "revision", *_DATES) for each in names)
            rank = Rank.SPECIFIC if name == "study_date" else Rank.VAGUE if of_the_form else Rank.PLAIN
            yield Entry("date", value, rank if is_own else Rank.OF_THE_FORM, row)
        elif name == "part":
            number = re.search(r"\S*\d{3}\S*", value)
            yield Entry("part_number" if number else "part_name", number[0] if number else value, Rank.VAGUE, row)
        elif name:
            yield Entry(name, value, Rank.VAGUE if word_key(label) == "rev" else Rank.PLAIN, row)
        elif heading.names_appraiser and heading.trial is None:
            yield Entry(f"appraiser {name_key(heading.appraiser)}", value, row=row)


def header_block(entries: Sequence[Entry], counts_from_1904: bool = False) -> HeaderBlock:
    """Of entries with the same key and rank, the first holds."""
    found, texts = HeaderBlock(), dict[str, str]()
    for entry in sorted(entries, key=lambda entry: entry.rank):
        texts.setdefault(entry.key, entry.value[: _LONGEST_NOTES if entry.key == "notes" else _LONGEST_VALUE])
    for key in [key for key in texts if key.startswith("appraiser ")]:
        found.names[key.removeprefix("appraiser ")] = texts.pop(key)
    for key in ("appraisers", "trials"):
        if (text := texts.pop(key, "")).isdecimal() and len(text) <= _DIGITS_OF_A_COUNT:
            found.counts[key] = int(text)
    _read_limits([texts.pop(key, None) for key in ("lower_limit", "upper_limit")], found)
    _read_date([entry for entry in entries if entry.key == "date"], counts_from_1904, found)
    if calibrated := texts.pop("calibration_date", ""):
        with suppress(InputError):  # Forms often give only a month. Nothing depends on this date.
            found.settings["calibration_date"] = parse_date(calibrated, counts_from_1904)
    found.settings |= {key: text for key, text in texts.items() if key not in ("date", "interval_months")}
    return found


def _read_limits(texts: list[str | None], found: HeaderBlock) -> None:
    """A limit that was not found or cannot be read is not an open one: that would make bad parts good."""
    low, high = (parse_measurement(text or "") for text in texts)
    unread = [text for text, limit in zip(texts, (low, high), strict=True) if limit is None]
    if (low, high) == (None, None):
        return
    is_open = all(text and text.lower() in OPEN_LIMITS for text in unread)
    if is_open and (low is None or high is None or low < high):
        found.settings["limits"] = (low, high)
    else:
        found.doubts["limits"] = msg(
            "The header block gives only one readable limit, or two that are out of order, so none was used."
        )


def _read_date(entries: list[Entry], counts_from_1904: bool, found: HeaderBlock) -> None:
    usable = [entry for entry in entries if entry.rank < Rank.OF_THE_FORM and TODAY not in entry.value]
    best = min((entry.rank for entry in usable), default=None)
    problem = None
    try:
        dates = sorted({parse_date(entry.value, counts_from_1904) for entry in usable if entry.rank == best})
    except InputError as error:
        dates, problem = [], error.message
    if dates and (dates[-1] - dates[0]).days > _DAYS_OF_ONE_STUDY:
        problem = msg("The file gives several: {dates}.", dates=dates)
    elif entries and not usable:
        problem = msg("The file's date is that of its form, or changes whenever it is saved.")
    found.dates = dates if problem else dates[-1:]
    for entry in (entry for entry in usable if entry.rank != best):
        with suppress(InputError):  # A label can mislead, so the plant weighs the outranked dates too.
            found.dates = sorted({*found.dates, parse_date(entry.value, counts_from_1904)})
    if problem:
        found.doubts["date"] = msg("The study date was left blank. {problem}", problem=problem)
    elif dates:
        found.settings["date"] = dates[-1]
