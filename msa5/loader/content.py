"""What a column holds, judged by a sample of its rows."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from msa5.loader.cells import BAD, EMPTY, GOOD, Codes
from msa5.loader.locate import Block
from msa5.loader.rows import Body, is_score, usual_labels
from msa5.stats.cohen import simple_kappa
from msa5.text.values import parse_number

MAX_GRADES = 20
_SAMPLED_CELLS = 2000


def _spread(items: NDArray[Any]) -> NDArray[Any]:
    """Evenly spaced items could fall in step with the trials or appraisers, and see only one of them."""
    positions = (np.arange(_SAMPLED_CELLS) * 0.6180339887 % 1 * len(items)).astype(np.intp)
    return items if len(items) <= _SAMPLED_CELLS else items[positions]


class Content:
    def __init__(self, block: Block, part: int | None) -> None:
        self.body, self.part = Body(block, part), part
        self._block, self._codes, self._pool = block, block.sheet.codes, block.sheet.pool
        self.rows = np.intersect1d(self.body.sample, self.body.plain, assume_unique=True)
        # A form may number more rows than were used. The last thousand are enough to look at.
        used = np.flatnonzero(np.count_nonzero(self._codes[self.rows[-1000:]], axis=1) > 1)
        if len(used):
            self.rows = self.rows[: max(len(self.rows) - 1000, 0) + used[-1] + 1]
        self._cells: dict[int, Codes] = {}

    def cells(self, column: int) -> Codes:
        """A spread of the column's filled cells."""
        if column not in self._cells:
            cells = self._codes[self.body.sample, column]
            if not cells.any() and self._block.headings[column].text:  # It may start further down.
                cells = self._codes[self.body.plain, column]
            self._cells[column] = _spread(cells[cells != EMPTY])
        return self._cells[column]

    def texts(self, column: int) -> list[str]:
        return self._pool.texts(np.unique(self.cells(column)))

    def distinct(self, column: int) -> int:
        return len(np.unique(self._pool.names(self.cells(column))))

    def filled(self, column: int) -> float:
        return np.count_nonzero(self._codes[self.rows, column]) / len(self.rows)

    def starts_filled(self, column: int) -> bool:
        return bool(self._codes[self.rows[0], column])

    def own_labels(self, column: int) -> Codes:
        return np.unique(self._pool.labels(self.cells(column)))

    def labels(self, columns: list[int]) -> Codes:
        return usual_labels(self._block.sheet, self.body.sample, columns)

    def fit(self, column: int, labels: Codes) -> float:
        """The share of the column's cells that are among the labels."""
        cells = self.cells(column)
        return float(np.isin(self._pool.labels(cells), labels).mean()) if len(cells) else 0.0

    def says_good_or_bad(self, column: int) -> float:
        return self.fit(column, np.array([GOOD, BAD], np.int32))

    def scores(self, column: int, labels: Codes) -> float:
        """The share of the column's cells that are counts, shares and the like, and not among the labels."""
        cells = self.cells(column)
        scored = (self._pool.ask(is_score, cells) == 1) & ~np.isin(self._pool.labels(cells), labels)
        return float(scored.mean()) if len(cells) else 0.0

    def agreement(self, column: int, other: int) -> float:
        labels = self._pool.labels(self._block.sheet.pick(self.rows, [column, other]))
        return float((labels[:, 0] == labels[:, 1]).mean())

    def on_clear_parts(self, column: int, ratings: list[int]) -> tuple[float, float]:
        """The column's agreement and kappa with the ratings, on the rows where those are all alike.

        There a flag such as "Agree" is constant, a summary such as "Majority" agrees fully, and an appraiser does
        better than chance.
        """
        rows = _spread(self.body.plain)
        labels = self._pool.labels(self._block.sheet.pick(rows, [column, *ratings]))
        clear = labels[(labels[:, 1:] == labels[:, 1:2]).all(axis=1) & labels[:, :2].all(axis=1), :2]
        if len(np.unique(clear[:, 0])) < 2:
            return 0.0, 0.0
        used, sides = np.unique(clear, return_inverse=True)
        table = np.zeros((len(used), len(used)), np.int64)
        np.add.at(table, tuple(sides.reshape(-1, 2).T), 1)
        return float(table.trace() / len(clear)), float(simple_kappa(table))

    def is_measured(self, column: int) -> bool:
        """Whether it holds measurements rather than grades."""
        numbers = [parse_number(text) for text in self.texts(column)]
        known = [number for number in numbers if number is not None]
        return len(known) * 2 > len(numbers) and len(known) > (5 if any(number % 1 for number in known) else MAX_GRADES)

    def combinations(self, *columns: int) -> NDArray[np.int64]:
        """How many rows share each combination of the columns' values."""
        key = np.zeros(len(self.rows), np.int64)
        for column in columns:
            key = np.unique(key << 32 | self._codes[self.rows, column], return_inverse=True)[1]
        return np.bincount(key)

    def numbers_repeats(self, column: int, appraiser: int | None) -> bool:
        """Whether the column tells the repeats of each part apart, with no more values than that takes."""
        if self.part is None or self.distinct(column) * 3 > len(self.rows):
            return False
        keys = [self.part] if appraiser is None else [self.part, appraiser]
        repeats = self.combinations(*keys)
        if repeats.max() < 2 or len(repeats) < 3 or self.combinations(*keys, column).max() > 1:
            return False
        values = len(self.combinations(*keys[1:], column)) / len(self.combinations(*keys[1:]))
        return bool(values <= repeats.max())

    def crosses_parts(self, column: int) -> bool:
        assert self.part is not None
        possible = len(self.combinations(self.part)) * self.distinct(column)
        return self.filled(column) > 0.9 and len(self.combinations(self.part, column)) > 0.9 * possible

    def varies_within_parts(self, column: int) -> bool:
        assert self.part is not None
        parts = len(self.combinations(self.part))
        if self.filled(column) < 0.5:  # It may be written once for a group of rows.
            return self.starts_filled(column) and self.distinct(column) > 1 and parts < len(self.rows)
        return len(self.combinations(self.part, column)) > 1.5 * parts
