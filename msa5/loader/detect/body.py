"""Which rows under a header hold parts, and which hold scores, cross-tabs, notes or signatures.

Gaps, and rows without an ordinary id, cut the body into runs. The first run is data whatever it holds, so that a
mistyped rating is refused and not skipped. A later run is data if most of its rows could be parts. Those may bring new
labels, since parts are often sorted by defect. A row that is left out here still has to pass the ledger.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from msa5.loader.content import Shape, is_no_label, is_number, rating_key, says_good_or_bad, shape
from msa5.loader.detect.block import Block
from msa5.loader.headings import read_heading
from msa5.text.pool import EMPTY, Codes, Flags, Index, distinct

_FIRST_IDS = 10  # These show whether the table numbers its parts or names them.
_MOST_LABELS = 50_000  # So many different texts are no ratings, and are refused later.


def filled_down(codes: Codes) -> Codes:
    return codes.take(np.maximum.accumulate(np.where(codes != EMPTY, np.arange(len(codes)), 0)))


def _among(codes: Codes, known: Codes) -> Flags:
    among: Flags = np.isin(codes, distinct(known)) & (codes != EMPTY)
    return among


class Body:
    """All arrays have one item per row. Without a part column, each row's first cell stands in for its id."""

    def __init__(self, block: Block, part: int | None) -> None:
        sheet, self.pool, self.part = block.sheet, block.sheet.pool, part
        self.rows: Index = np.arange(block.body.start, block.body.stop)
        self.cells = sheet.codes[block.body.start : block.body.stop]
        own = self.cells[:, min(block.headings) : max(block.headings) + 1]
        first = own[np.arange(len(own)), (own != EMPTY).argmax(axis=1)]
        self.ids: Codes = first if part is None else self.cells[:, part]
        self.has_id: Flags = self.ids != EMPTY
        self.shapes = self.pool.ask(shape, self.ids)
        early = self.shapes[self.has_id][:_FIRST_IDS]
        self.numbered = part is not None and bool((early < Shape.WORDS).sum() * 2 > len(early))
        # "Total" leads a few rows. A name or rating that only sounds like it, such as "Miss Lee", leads many.
        led = self.pool.ask(shape, first) > Shape.WORDS
        led[led] = np.bincount(first[led])[first[led]] * 2 <= (len(distinct(self.ids)) if part else len(first) / 4) + 2
        header = sheet.codes[block.header.start : block.header.stop, min(block.headings) : max(block.headings) + 1]
        self.repeats_header: Flags = np.zeros(len(own), bool)
        for line in header[np.count_nonzero(header, axis=1) > 0]:
            alike = np.flatnonzero(first == line[line != EMPTY][0])
            self.repeats_header[alike] |= (own[alike] == line).all(axis=1)
        self.led: Flags = led
        self.odd: Flags = led | (self.shapes >= (Shape.WORDS if self.numbered else Shape.STARTS_LIKE_FOOTER)) & (
            part is not None
        )
        breaks = self.odd | self.repeats_header
        alone = np.flatnonzero(self.has_id & (self.shapes == Shape.WITH_DIGITS))
        alone = alone[np.count_nonzero(own[alone], axis=1) == 1]
        breaks[alone] |= self.pool.ask(_is_caption, self.ids[alone]) == 1
        after_gap = np.diff(sheet.rows[self.rows], prepend=sheet.rows[self.rows[:1]]) > 1
        self.run = np.cumsum(after_gap | breaks | np.roll(breaks, 1))
        self.plain: Flags = ~breaks & (first != EMPTY)
        started = self.plain & self.has_id & (np.count_nonzero(own, axis=1) > 1)
        self.first: Flags = self.plain & (self.run == self.run[started.argmax()] if len(own) else False)

    def data_rows(self, values: Sequence[int], standard: int | None, keys: Sequence[int]) -> Index:
        """`values` are the columns of ratings or facts, and `keys` those of appraiser and trial."""
        cells = self.cells[:, [*values, *([] if standard is None else [standard])]]
        if (self.first & self.has_id).all() or len(distinct(cells)) > _MOST_LABELS:
            return self.rows[self.plain]
        pool, filled = self.pool, cells != EMPTY
        counts = filled.sum(axis=1)
        rated, sure = counts > 0, self.first & self.has_id & (counts > 0)
        labels = pool.keys(rating_key, cells)
        fitting = _among(labels, labels[sure]) | (pool.ask(says_good_or_bad, cells) == 1)
        numbers = pool.ask(is_number, cells) == 1
        in_words = numbers[sure].sum() * 2 <= counts[sure].sum()
        scored = (filled & ~fitting & ((pool.ask(is_no_label, cells) == 1) | (numbers & in_words))).any(axis=1)
        fits = rated & (fitting == filled).all(axis=1)
        full = counts * 2 > (np.median(counts[sure]) if sure.any() else 0)
        has_standards = standard is not None and bool(filled[sure, -1].all())
        with_standard = filled[:, -1] & has_standards

        known_key = np.zeros(len(cells), bool)
        lacks_key = np.zeros(len(cells), bool)
        for key in (self.cells[:, column] for column in keys):
            known_key |= _among(key, key[self.first & fits])
            lacks_key |= (key == EMPTY) & (key[sure] != EMPTY).all()
        shares_ids = bool((self.first & rated & ~self.has_id).sum() * 2 > sure.sum())
        # Below P1 to P50, the numbers 0 and 1 start a legend or a cross-tab. So do the ratings' own words.
        like_an_id = self.shapes >= self.shapes[sure].min(initial=Shape.WORDS)
        like_an_id &= ~(_among(pool.keys(rating_key, self.ids), labels[sure]) & (self.shapes >= Shape.WORDS))
        like_an_id &= pool.ask(_is_share, self.ids) <= pool.ask(_is_share, self.ids[sure]).max(initial=0)
        known_id = _among(self.ids, self.ids[sure])
        again = known_id & (bool(keys) or len(distinct(self.ids[sure])) < sure.sum() or (fits & full & (counts > 1)))
        new = ~known_id & like_an_id & (self.numbered or self.part is None or fits | with_standard)
        could_be_part = (new | again) & rated & ~scored & ~lacks_key & (fits | full | with_standard)
        could_be_part &= fits & full if self.part is None else True

        def in_run(rows: Flags) -> Index:
            return np.bincount(self.run[rows & self.plain], minlength=self.run[-1] + 1)[self.run]

        is_data = self.first | (in_run(could_be_part) * 2 > in_run(rated & self.has_id))
        is_data |= (in_run(rated & self.has_id) == 0) & (in_run(rated) == in_run(fits & known_key)) & (known_key | new)
        # A row without an id shares the one above, or has lost its own, or holds totals.
        needs_no_id = known_key | (fits & (full | shares_ids)) | (shares_ids & ~scored)
        ordinary = self.plain & is_data & (self.has_id | needs_no_id)

        # "Red rabbit" or "Wrong label" among numbered parts is one more part if its cells are like theirs.
        is_inside = np.flip(np.logical_or.accumulate(np.flip(ordinary & rated))) & (np.cumsum(ordinary) > 0)
        named = self.odd & self.has_id & like_an_id & full & ~scored & ~lacks_key & ~self.repeats_header
        named &= (fits & (known_key | is_inside)) | (with_standard & (fits | is_inside))
        named &= self.shapes <= (Shape.STARTS_LIKE_FOOTER if in_words else Shape.WORDS)
        named &= ~self.led | (self.shapes > Shape.WORDS) | known_key | (not keys)
        return self.rows.compress(ordinary | named)


def _is_caption(text: str) -> bool:
    return read_heading(text).names_trial or read_heading(text).names_appraiser


def _is_share(text: str) -> bool:
    return not text.isalnum() and is_number(text) and (text.endswith("%") or text.startswith(("0.", "0,")))
