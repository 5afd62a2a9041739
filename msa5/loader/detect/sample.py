"""What a block's columns hold, and how they go with its parts. Ratings are never compared with each other."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache

import numpy as np

from msa5.loader.content import MAX_GRADES, is_no_label, is_number, rating_key
from msa5.loader.detect.block import Block
from msa5.loader.detect.body import Body, filled_down
from msa5.text.pool import EMPTY, Codes, Index, distinct
from msa5.text.values import parse_measurement

MOSTLY, NEARLY_ALL = 0.5, 0.9
"""Shares of a column's cells. Short of nearly all, the rest are more than blanks and slips."""
_DIVIDED = 1.5  # A key column makes at least this many groups of rows out of one.
_SAMPLED_PARTS = 300
_ENOUGH_ROWS = 8  # A shorter first run says too little, so the runs after it are looked at too.
_MOST_DECIMAL_GRADES = 5  # More different decimal numbers than this are measurements.


class Sample:
    """All rows of some parts, spread over the table. `first` are those of them that are surely data."""

    def __init__(self, block: Block, part: int | None) -> None:
        self.block, self.part, self.body = block, part, Body(block, part)
        body, self._codes, self._pool = self.body, block.sheet.codes, block.sheet.pool
        ids = np.arange(len(body.rows), dtype=np.int32) if part is None else filled_down(body.ids)
        used = body.plain & (body.filled > 1)
        if np.count_nonzero(used & body.first) >= _ENOUGH_ROWS:  # A short run further down may be a cross-tab.
            used &= np.bincount(body.run, used)[body.run] >= _ENOUGH_ROWS
        parts = distinct(ids[used])
        if len(parts) > _SAMPLED_PARTS:
            used &= np.isin(ids, parts[np.linspace(0, len(parts) - 1, _SAMPLED_PARTS).astype(np.intp)])
        first = used & body.first
        self.rows: Index = body.rows[used]
        self.first: Index = body.rows[first if first.sum() >= _ENOUGH_ROWS else used]
        self._cells: dict[int, Codes] = {}
        self.holds_labels, self.values, self.texts = cache(self._holds_labels), cache(self._values), cache(self._texts)

    def cells(self, column: int) -> Codes:
        """The column's filled cells in the first rows."""
        if column not in self._cells:
            cells = self._codes[self.first, column]
            self._cells[column] = cells[cells != EMPTY]
        return self._cells[column]

    def _texts(self, column: int) -> list[str]:
        return self._pool.texts(distinct(self.cells(column)))

    def labels(self, *columns: int) -> set[int]:
        return {key for column in columns for key in self._pool.keys(rating_key, distinct(self.cells(column))).tolist()}

    def filled(self, column: int) -> float:
        return len(self.cells(column)) / max(len(self.first), 1)

    def share(self, column: int, question: Callable[[str], bool]) -> float:
        cells = self.cells(column)
        return float(self._pool.ask(question, cells).mean()) if len(cells) else 0.0

    def share_among(self, column: int, labels: set[int]) -> float:
        cells = self.cells(column)
        return float(np.isin(self._pool.keys(rating_key, cells), list(labels)).mean()) if len(cells) else 0.0

    def is_measured(self, column: int) -> bool:
        """Whether it holds measurements rather than grades."""
        numbers = [parse_measurement(text) for text in self.texts(column)]
        known = [number for number in numbers if number is not None]
        most = _MOST_DECIMAL_GRADES if any(number % 1 for number in known) else MAX_GRADES
        return len(known) * 2 > len(numbers) and len(known) > most

    def _holds_labels(self, column: int) -> bool:
        """Whether it holds a few short texts or numbers, and no dates, shares or sentences."""
        if not len(self.cells(column)) or len(self.labels(column)) > MAX_GRADES or self.is_measured(column):
            return False
        return self.share(column, _is_figure_or_sentence) < MOSTLY

    def holds_counts(self, column: int) -> bool:
        """Whole numbers, and not just the ratings 0 and 1."""
        return self.share(column, str.isdecimal) > MOSTLY and not set(self.texts(column)) <= {"0", "1"}

    def adjoins(self, column: int) -> bool:
        """Whether no empty column lies between this one and the parts'. Legends and summaries stand apart."""
        sheet, part = self.block.sheet, min(self.block.headings) if self.part is None else self.part
        return sheet.turned or bool(sheet.columns[column] - sheet.columns[part] == column - part)

    def stands_apart(self, column: int) -> bool:
        """Whether it belongs to something shorter beside the table."""
        return self.filled(column) <= NEARLY_ALL and not self.adjoins(column)

    def groups(self, *columns: int | None) -> Index:
        """How many rows share each combination of the columns' values. An empty cell repeats the one above."""
        key = np.zeros(len(self.rows), np.int64)
        for column in (column for column in columns if column is not None):
            values = self._pool.names(filled_down(self._codes[self.rows, column]))
            key = np.unique(key << 32 | values, return_inverse=True)[1]
        return np.bincount(key)

    def _values(self, column: int) -> int:
        return len(self.groups(column))

    def is_one_per_part(self, column: int) -> bool:
        if self.part is None:
            return True
        cells = self.block.sheet.pick(self.rows, [self.part, column])
        pairs = np.unique(self._pool.names(cells[cells.all(axis=1)]), axis=0)
        return len(np.unique(pairs[:, 0])) == len(pairs)

    def tells_apart(self, column: int, *keys: int | None) -> bool:
        """Whether the column has a few values, which recur for each part and divide the rows that the keys do not."""
        alike, divided = len(self.groups(*keys)), len(self.groups(*keys, column))
        if not len(self.rows) or not self._codes[self.rows[0], column] or divided < _DIVIDED * alike:
            return False
        # Where two appraisers each number their own trials, a value meets half of the parts' rows at least.
        return len(self.groups(self.part, column)) * 2 > len(self.groups(self.part)) * self.values(column)


def _is_figure_or_sentence(text: str) -> bool:
    return is_no_label(text) and (not is_number(text) or text.endswith("%"))
