"""A grid of cells, whatever kind of file it came from."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from msa5.text.addresses import FileKind, Place, Range, line_name
from msa5.text.pool import EMPTY, Codes, Index, Pool, too_many_cells
from msa5.text.values import name_key

MAX_CELLS = 40_000_000
TODAY = "=TODAY()"
"""Stands in a cell whose date changes whenever the workbook is saved."""
_MOST_ROWS = 2_010_000  # A row for each rating, and room for what stands around them


@dataclass(frozen=True, eq=False)
class Sheet:
    """A grid without its empty rows and columns.

    Attributes
    ----------
    rows, columns
        The position in the file of each row and column of `codes`.
    turned
        Whether this is a view in which the file's columns are the rows.
    uncomputed
        The row and column in the file of each formula that has no stored value.
    counts_from_1904
        Whether a date that lost its format counts its days from 1904, as old workbooks from a Mac do.
    label_rows
        How many rows hold a DataFrame's column labels, which pandas does not count.
    """

    name: str
    kind: FileKind
    pool: Pool
    codes: Codes
    rows: Index
    columns: Index
    turned: bool = False
    hidden: bool = False
    uncomputed: tuple[tuple[int, int], ...] = ()
    counts_from_1904: bool = False
    label_rows: int = 0

    @classmethod
    def of(cls, name: str, kind: FileKind, pool: Pool, codes: Codes, rows: Index | None = None) -> Sheet:
        """From a whole grid. `rows` are the rows' positions, where a row of a text file may take several lines."""
        codes = pool.without_spaces(codes)
        filled_rows, filled_columns = codes.any(axis=1), codes.any(axis=0)
        if np.count_nonzero(filled_rows) > _MOST_ROWS:
            raise too_many_cells()
        if not (filled_rows.all() and filled_columns.all()):
            codes = codes[np.ix_(filled_rows, filled_columns)]
        positions = np.flatnonzero(filled_rows) if rows is None else rows[filled_rows]
        return cls(name, kind, pool, codes, positions, np.flatnonzero(filled_columns))

    def transposed(self) -> Sheet:
        return replace(self, codes=self.codes.T, rows=self.columns, columns=self.rows, turned=not self.turned)

    def upright(self) -> Sheet:
        return self.transposed() if self.turned else self

    def is_named(self, name: str) -> bool:
        """A text file has one sheet, which answers to any name."""
        return not name or not self.name or name_key(name) == name_key(self.name)

    def within(self, area: Range) -> tuple[slice, slice]:
        """The part of an upright sheet's grid that lies in the range."""
        if not self.is_named(area.sheet):
            return slice(0), slice(0)
        rows = np.searchsorted(self.rows, [area.top, area.bottom + 1])
        columns = np.searchsorted(self.columns, [area.left, area.right + 1])
        return slice(*rows.tolist()), slice(*columns.tolist())

    def without(self, areas: Iterable[Range]) -> Sheet:
        """The sheet with these ranges emptied. Its rows and columns keep their places."""
        hit = [inside for area in areas if self.codes[inside := self.within(area)].size]
        if not hit:
            return self
        codes = self.codes.copy()
        for inside in hit:
            codes[inside] = EMPTY
        return replace(self, codes=codes)

    def pick(self, rows: Index, columns: Iterable[int]) -> Codes:
        return self.codes[np.ix_(rows, np.fromiter(columns, np.intp))]

    def text(self, row: int, column: int) -> str:
        return self.pool[self.codes[row, column]] if 0 <= row < len(self.codes) else ""

    def texts(self, row: int, columns: slice = slice(None)) -> list[str]:
        return self.pool.texts(self.codes[row, columns])

    def place(self, row: int | np.integer, column: int | np.integer) -> Place:
        position = int(self.rows[row]), int(self.columns[column])
        file_row, file_column = position[::-1] if self.turned else position
        return Place(self.name, file_row - self.label_rows, file_column, self.kind)

    def area(self, rows: Index, columns: Index) -> Range:
        """The smallest range that holds these cells."""
        down, across = self.rows[rows], self.columns[columns]
        if self.turned:
            down, across = across, down
        return Range(self.name, int(down.min()), int(across.min()), int(down.max()), int(across.max()))

    def column_name(self, column: int) -> str:
        """The column's letters or, in a turned view, the row's number."""
        return line_name(int(self.columns[column]), is_row=self.turned)

    def column_address(self, column: int) -> str:
        """A whole column as Excel writes it: D:D or, in a turned view, 5:5."""
        return f"{self.column_name(column)}:{self.column_name(column)}"
