"""From ratings to tables of counts."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

BLANK = -1
Ratings = NDArray[np.int8]
Counts = NDArray[np.int64]
Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]


def cell_numbers(first: Ratings, second: Ratings, k: int) -> NDArray[np.intp]:
    """Each pair's cell in a table of (k + 1)² cells, whose first row and column take the blanks."""
    return ((first.astype(np.int16) + 1) * (k + 1) + second + 1).astype(np.intp)


def cross_tab(first: Ratings, second: Ratings, k: int) -> Counts:
    """Rows are the first's ratings. A pair with a blank is left out."""
    cells = np.bincount(cell_numbers(first, second, k).ravel(), minlength=(k + 1) ** 2)
    return cells.reshape(k + 1, k + 1)[1:, 1:]


def votes(columns: Ratings, k: int) -> Counts:
    """How many columns put each part in each category, with the shape (categories, parts)."""
    return np.array([(columns == category).sum(axis=0, dtype=np.int32) for category in range(k)], np.int64)


def complete_parts(columns: Ratings) -> Ratings:
    """The parts that have a rating in every column."""
    complete = (columns != BLANK).all(axis=0)
    return columns if complete.all() else np.compress(complete, columns, axis=1)
