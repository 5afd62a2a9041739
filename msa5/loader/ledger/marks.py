"""The cells that no table owns, and which of them look like ratings."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum

import numpy as np

from msa5.loader.cells.sheet import Sheet
from msa5.loader.content import is_grade, is_mark, is_number, rating_key
from msa5.loader.tables import Placed
from msa5.observations import Observations
from msa5.settings.layout import Role
from msa5.text.pool import EMPTY, Flags, distinct
from msa5.text.values import name_key

ENOUGH_MARKS = 3
"""So many marks in one row or column are a line of ratings."""
_MOST_LABELS = 1000  # A study with more is refused later.
_MOST_TEXTS = 20_000  # Among more leftover texts than this, those that occur only once are ids or time stamps.
_LONGEST_MARK = 60
_SPELLINGS = 10  # A column of labels has no more texts than this beyond the labels themselves.
_FAINT = {"0", "1", "+", "-", "−", "–", "x", "×", "o", "p", "f"}


class Kind(IntEnum):
    """A faint mark, such as 1 or "-", is as likely to be a count or a placeholder. It counts only among its like."""

    TEXT = 0
    NUMBER = 1
    FAINT = 2
    PLAIN = 3


class Labels:
    """The study's own labels, and the other ways in which people mark good and bad."""

    def __init__(self, found: Mapping[Role, Observations]) -> None:
        pool = found[Role.RATING].pool
        used = np.concatenate([distinct(found[role].value)[:_MOST_LABELS] for role in (Role.RATING, Role.STANDARD)])
        texts = pool.texts(used[used != EMPTY])
        self._keys = set(map(rating_key, texts))
        self._names = set(map(name_key, pool.texts(distinct(found[Role.RATING].appraiser)[:_MOST_LABELS])))
        grades = {rating_key(text) for text in texts if is_grade(text)}
        # Where parts are sorted by grade, the rows that were missed may bring a new one.
        self.are_grades = len(grades) * 2 > len(self._keys) and not grades <= {"0", "1"}

    def __len__(self) -> int:
        return len(self._keys)

    def holds(self, text: str) -> bool:
        return rating_key(text.strip()) in self._keys

    def kind(self, text: str) -> int:
        if len(text) > _LONGEST_MARK:
            return Kind.TEXT
        key = name_key(text)
        if is_number(text):
            is_faint = key in _FAINT or self.holds(text) or (self.are_grades and is_grade(text))
            return Kind.FAINT if is_faint else Kind.NUMBER
        if self.holds(text):
            return Kind.PLAIN if key not in self._names and any(map(str.isalnum, text)) else Kind.FAINT
        if is_mark(text) and key not in self._names:
            return Kind.PLAIN
        return Kind.FAINT if key in _FAINT else Kind.TEXT


@dataclass(frozen=True)
class Leftover:
    """Grids of one sheet. `marks` starts as all that looks like ratings, and loses the cells that are explained."""

    sheet: Sheet
    labels: Labels
    free: Flags
    numbers: Flags
    plain: Flags
    faint: Flags
    marks: Flags

    @classmethod
    def on(cls, sheet: Sheet, tables: Sequence[Placed], labels: Labels) -> Leftover:
        free = sheet.codes != EMPTY
        for table in tables:
            _claim(free.T if table.sheet.turned else free, table, labels)
        codes = sheet.codes[free]
        if len(distinct(codes)) > _MOST_TEXTS:
            codes = np.where(np.bincount(codes)[codes] > 1, codes, EMPTY).astype(np.int32)
        kinds = np.zeros(free.shape, np.int8)
        kinds[free] = sheet.pool.ask(labels.kind, codes)
        plain, faint, numbers = kinds == Kind.PLAIN, kinds == Kind.FAINT, kinds == Kind.NUMBER
        marks = plain.copy()
        if faint.any():
            marks |= (
                _among_their_like(sheet, faint, plain, numbers)
                | _among_their_like(sheet.transposed(), faint.T, plain.T, numbers.T).T
            )
        return cls(sheet, labels, free, numbers, plain, faint, marks)

    def transposed(self) -> Leftover:
        """The grids are views, so that clearing a cell in one clears it in both."""
        grids = {name: getattr(self, name).T for name in ("free", "numbers", "plain", "faint", "marks")}
        return replace(self, sheet=self.sheet.transposed(), **grids)

    def in_lines(self) -> Flags:
        """The marks that stand in a row or column with enough others."""
        across = self.marks.sum(axis=1, keepdims=True) >= ENOUGH_MARKS
        down = self.marks.sum(axis=0, keepdims=True) >= ENOUGH_MARKS
        lines: Flags = self.marks & (across | down)
        return lines


def _claim(free: Flags, table: Placed, labels: Labels) -> None:
    """A table owns its rows and its header, and the header wherever it is printed again."""
    codes, columns = table.sheet.codes, np.array(list(table.lines), np.intp)
    # A column "Customer" or "Fixture" that holds nothing but the study's labels may be one more appraiser.
    about = table.columns(Role.FIELD, Role.REFERENCE, Role.DEFECT)
    cells = {c: table.sheet.pool.texts(distinct(codes[table.rows, c])[: len(labels) + _SPELLINGS]) for c in about}
    rated = [column for column in about if all(labels.holds(text) for text in cells[column] if text)]
    free[np.ix_(table.rows, np.setdiff1d(columns, rated).astype(np.intp))] = False
    others = np.flatnonzero(free[:, columns].any(axis=1))
    for row in table.headings.tolist():
        # A row of ratings that was taken for part of the header stays in sight.
        texts = [table.sheet.text(row, column) for column, line in table.lines.items() if not line.label]
        if sum(labels.holds(text) and labels.kind(text) == Kind.PLAIN for text in texts) < ENOUGH_MARKS:
            alike = others[(codes[np.ix_(others, columns)] == codes[row, columns]).all(axis=1)]
            free[np.ix_(alike, columns)] = False


def _among_their_like(sheet: Sheet, faint: Flags, plain: Flags, numbers: Flags) -> Flags:
    """The faint marks that stand three in a line down a column, where they outnumber the other numbers."""
    found = np.zeros(faint.shape, bool)
    candidates = np.flatnonzero(faint.any(axis=0) & ((faint | plain).sum(axis=0) >= ENOUGH_MARKS))
    columns, rows = np.nonzero(sheet.codes[:, candidates].T)
    cells = rows, candidates[columns]
    marked, is_figure = (faint | plain)[cells], numbers[cells]
    starts = np.diff(columns, prepend=-1) != 0
    run = np.cumsum(starts | ~marked)
    stretch = np.cumsum(starts | ~(marked | is_figure) | (np.diff(sheet.rows[rows], prepend=0) > 1))
    in_run = np.bincount(run, marked)[run] >= ENOUGH_MARKS
    outnumber = np.bincount(stretch, marked)[stretch] > np.bincount(stretch, is_figure)[stretch]
    found[cells] = faint[cells] & in_run & outnumber
    return found
