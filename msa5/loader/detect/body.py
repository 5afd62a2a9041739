"""The rows under a header, cut into runs by gaps and by rows without an ordinary id."""

from __future__ import annotations

import numpy as np

from msa5.loader.content import Shape, shape
from msa5.loader.detect.block import Block
from msa5.loader.headings import read_heading
from msa5.text.pool import EMPTY, Codes, Flags, Index, distinct

_FIRST_IDS = 10  # These show whether the table numbers its parts or names them.
_SHARE_OF_A_LABEL = 1 / 8  # Of the rows. A first cell that recurs more often is a rating.
_FOOT = 20_000  # Rows. Above these, a long table's first cells are looked at only in rows without an id.


def filled_down(codes: Codes) -> Codes:
    return codes.take(np.maximum.accumulate(np.where(codes != EMPTY, np.arange(len(codes)), 0)))


class Body:
    """All arrays have one item per row. Without a part column, each row's first cell stands in for its id.

    Attributes
    ----------
    numbered
        Whether the ids have digits, so that a word among them is odd.
    led
        The rows that start with a word such as "Total".
    odd
        Those, and the rows whose id is unlike the others.
    plain
        The rows that are not odd, and are no caption and no header.
    first
        The plain rows of the first run.
    """

    def __init__(self, block: Block, part: int | None) -> None:
        sheet, self.pool, self.part = block.sheet, block.sheet.pool, part
        columns = slice(min(block.headings), max(block.headings) + 1)
        self.rows: Index = np.arange(block.body.start, block.body.stop)
        self.cells = sheet.codes[block.body.start : block.body.stop]
        own = self.cells[:, columns]
        self.filled = np.count_nonzero(own, axis=1)
        first = own[np.arange(len(own)), (own != EMPTY).argmax(axis=1)]
        self.ids: Codes = first if part is None else self.cells[:, part]
        self.has_id: Flags = self.ids != EMPTY
        self.shapes = self.pool.ask(shape, self.ids)
        early = self.shapes[self.has_id][:_FIRST_IDS]
        self.numbered = part is not None and bool((early < Shape.WORDS).sum() * 2 > len(early))

        self.led = self._led_by_footer_word(first)
        self.odd: Flags = self.led.copy()
        if part is not None:
            self.odd |= self.shapes >= (Shape.WORDS if self.numbered else Shape.STARTS_LIKE_FOOTER)
            # Among ids that are one word, "QF-218 Rev C" and "Result (>= 0.8)" have digits but are no more ordinary.
            spaced = self.pool.ask(_has_space, self.ids) == 1
            self.odd |= spaced & (self.numbered and not spaced[self.has_id][1:_FIRST_IDS].any())
        self.repeats_header = _like_any(own, first, sheet.codes[block.header.start : block.header.stop, columns])
        breaks = self.odd | self.repeats_header
        alone = np.flatnonzero((self.filled == 1) & (self.shapes == Shape.WITH_DIGITS))
        breaks[alone] |= self.pool.ask(_is_caption, self.ids[alone]) == 1

        after_gap = np.diff(sheet.rows[self.rows], prepend=sheet.rows[self.rows[:1]]) > 1
        self.run = np.cumsum(after_gap | breaks | np.roll(breaks, 1))
        self.plain: Flags = ~breaks & (self.filled > 0)
        start = (self.plain & self.has_id & (self.filled > 1)).argmax()
        self.first: Flags = self.plain & (self.run == self.run[start])

    def _led_by_footer_word(self, first: Codes) -> Flags:
        """A name or rating that only sounds like "Total", such as "Miss Lee" or "Average", leads many rows."""
        led: Flags = ~self.has_id
        led[-_FOOT:] = True
        led[led] = self.pool.ask(shape, first[led]) > Shape.WORDS
        many = len(first) * _SHARE_OF_A_LABEL if self.part is None else len(distinct(self.ids)) / 2
        led[led] = np.bincount(first)[first[led]] <= many + 1
        return led


def _like_any(rows: Codes, first: Codes, header: Codes) -> Flags:
    alike = np.zeros(len(rows), bool)
    for line in header[np.count_nonzero(header, axis=1) > 0]:
        candidates = np.flatnonzero(first == line[line != EMPTY][0])
        alike[candidates] |= (rows[candidates] == line).all(axis=1)
    return alike


def _has_space(text: str) -> bool:
    return " " in text


def _is_caption(text: str) -> bool:
    return read_heading(text).names_trial or read_heading(text).names_appraiser
