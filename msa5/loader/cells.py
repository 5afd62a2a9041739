"""A grid of cells, whatever kind of file it came from.

Each distinct text is stored once, in a pool, and a grid holds its number. Words are then looked up once
per text, not once per cell, and everything after that is array work.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import count, islice
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from msa5.loader.vocabulary import meaning
from msa5.text.errors import InputError
from msa5.text.messages import Message, msg
from msa5.text.values import label_key, name_key, tidy, unguarded

Codes = NDArray[np.int32]
Index = NDArray[np.intp]
EMPTY = 0
MAX_CELLS = 40_000_000
MAX_TEXTS = 5_000_000
_MOST_ROWS = 2_010_000  # A row for each rating, and room for what stands around them
GOOD, BAD = 1, 2
_WHOLE = re.compile(r"(?<=\d)\.0$")
_ERROR = re.compile(r"#[A-ZÄÖÜ¡¿_/0]+[!?]|#N/[AD]|#NV|Err:\d+")


def distinct(codes: Codes) -> Codes:
    """Like np.unique. For a long column, counting is several times faster than sorting or hashing."""
    if codes.size < 5000:
        return np.unique(codes)
    return np.flatnonzero(np.bincount(codes.ravel())).astype(np.int32)


def is_error(text: str) -> bool:
    """#N/A, #DIV/0!, #BEZUG! and their like."""
    return text[:1] in "#E" and _ERROR.fullmatch(text) is not None


def id_text(text: str) -> str:
    """Ids are text, so 007 is not 7 and 1.10 is not 1.1. Only the ".0" that exports add is dropped."""
    return _WHOLE.sub("", text) if text[:-2].isdigit() else text


class Pool:
    """The distinct texts of one file. Number 0 is the empty text."""

    def __init__(self) -> None:
        self._codes: dict[str, int] = defaultdict(count(1).__next__, {"": EMPTY})
        self._raw: list[str] = [""]
        self._keys: dict[object, int] = defaultdict(count(BAD + 1).__next__, {"": EMPTY, True: GOOD, False: BAD})
        self._answers: dict[Callable[[str], int], Codes] = {}

    def add(self, texts: Iterable[str]) -> Codes:
        before = len(self._codes)
        codes = np.fromiter(map(self._codes.__getitem__, texts), np.int32)
        self._raw += list(islice(reversed(self._codes), len(self._codes) - before))[::-1]
        if len(self._raw) > MAX_TEXTS:
            raise too_many_cells()
        return codes

    def __getitem__(self, code: int | np.integer) -> str:
        if (text := self._raw[code]).isascii() and text.isalnum():
            return text
        return unguarded(tidy(text)).replace("：", ":")  # Labels end in a colon, in Chinese forms a wide one.

    def texts(self, codes: Codes) -> list[str]:
        return [self[code] for code in codes.tolist()]

    def without_spaces(self, codes: Codes) -> Codes:
        """Cells that hold only white space become empty."""
        blank = [code for code, raw in enumerate(self._raw) if not raw[:1].isalnum() and not tidy(raw)]
        return codes if len(blank) == 1 else np.where(np.isin(codes, blank), EMPTY, codes).astype(np.int32)

    def ask(self, question: Callable[[str], int], codes: Codes) -> Codes:
        """The answer for each cell's text, worked out once per text."""
        answers = self._answers.get(question, np.empty(0, np.int32))
        if len(answers) < len(self._raw):
            more = np.full(len(self._raw) - len(answers) + 1000, -1, np.int32)
            answers = self._answers[question] = np.concatenate([answers, more])
        if (known := answers.take(codes)).min(initial=0) >= 0:
            return known
        new = distinct(codes[known < 0])
        answers[new] = [question(self[code]) for code in new.tolist()]
        return answers.take(codes)

    def names(self, codes: Codes) -> Codes:
        """Equal numbers for the spellings of one name or id."""
        return self.ask(self._name, codes)

    def labels(self, codes: Codes) -> Codes:
        """Equal numbers for the spellings of one rating; all words for good are GOOD, and for bad, BAD."""
        return self.ask(self._label, codes)

    def _name(self, text: str) -> int:
        return self._keys[text if text.isascii() and text.isdigit() else name_key(id_text(text))]

    def _label(self, text: str) -> int:
        sense = meaning(text)
        return self._keys[label_key(text) if sense is None else sense]


@dataclass(frozen=True)
class Place:
    """A cell, counted from 0, and its address as the user's editor shows it."""

    sheet: str
    row: int
    column: int
    kind: Literal["text", "workbook", "frame"] = "workbook"

    @property
    def address(self) -> Message:
        letters = column_letters(self.column)
        if self.kind == "text":
            return msg("line {row}, column {column}", row=self.row + 1, column=letters)
        if self.kind == "frame":
            return msg("iloc[{row}, {column}]", row=self.row, column=self.column)
        return msg("sheet {sheet:q}, cell {cell}", sheet=self.sheet, cell=f"{letters}{self.row + 1}")


@dataclass(frozen=True, eq=False)
class Sheet:
    """A grid without its empty rows and columns; `rows` and `columns` give the positions in the file."""

    name: str
    kind: Literal["text", "workbook", "frame"]
    pool: Pool
    codes: Codes
    rows: Index
    columns: Index
    hidden: bool = False
    turned: bool = False

    def compact(self) -> Sheet:
        codes = self.pool.without_spaces(self.codes)
        rows, columns = codes.any(axis=1), codes.any(axis=0)
        if np.count_nonzero(rows) > _MOST_ROWS:
            raise too_many_cells()
        if not (rows.all() and columns.all()):
            codes = codes[np.ix_(rows, columns)]
        return replace(self, codes=codes, rows=self.rows[rows], columns=self.columns[columns])

    def transposed(self) -> Sheet:
        return replace(self, codes=self.codes.T, rows=self.columns, columns=self.rows, turned=not self.turned)

    def pick(self, rows: Index, columns: Iterable[int]) -> Codes:
        return self.codes[np.ix_(rows, np.fromiter(columns, np.intp))]

    def text(self, row: int, column: int) -> str:
        return self.pool[self.codes[row, column]] if 0 <= row < len(self.codes) else ""

    def place(self, row: int | np.integer, column: int | np.integer) -> Place:
        position = int(self.rows[row]), int(self.columns[column])
        return Place(self.name, *(position[::-1] if self.turned else position), self.kind)

    def column_address(self, column: int) -> str:
        """A whole column as Excel writes it: D:D or, for a row of a transposed table, 5:5."""
        position = int(self.columns[column])
        name = str(position + 1) if self.turned else column_letters(position)
        return f"{name}:{name}"


def column_letters(column: int) -> str:
    return (column_letters(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)


def refusal(problem: Message, places: Sequence[Place], setting: str = "") -> InputError:
    """An error that starts with the address of its first cell."""
    located = msg("{place}: {problem}", place=places[0].address, problem=problem)
    return InputError(located, setting, tuple((place.sheet, place.row, place.column) for place in places))


def too_many_cells() -> InputError:
    return InputError(msg("The file holds more cells than a study within the limit of 2 million ratings needs."))
