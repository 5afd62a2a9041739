"""The rows under a header, sorted by how they start: with a part's id, or with a word such as "Total"."""

from __future__ import annotations

import re
from enum import IntEnum
from functools import cached_property

import numpy as np

from msa5.loader.cells import BAD, EMPTY, GOOD, Codes, Index, Sheet, distinct, is_error, refusal
from msa5.loader.headings import read_heading
from msa5.loader.locate import Block
from msa5.loader.vocabulary import Role, tokens, word_key, words
from msa5.stats.counting import Flags
from msa5.text.messages import Message, msg
from msa5.text.values import parse_number

ENOUGH_ROWS = 8
_MOST_LABELS = 1000


class Shape(IntEnum):
    """What a text looks like in the place of a part's id. The later ones are ever less likely to be one."""

    EMPTY = 0
    NUMBER = 1
    WITH_DIGITS = 2
    WORDS = 3
    STARTS_LIKE_FOOTER = 4  # "Wrong label" may be a part, and "Wrong decisions" a count.
    FOOTER = 5
    CAPTION = 6


def shape(text: str) -> int:
    if not text or text.isdigit():
        return Shape.NUMBER if text else Shape.EMPTY
    if text[-1].isdigit() and text[0].isalpha() and text.replace("-", "").isalnum():  # P17: most ids end here.
        return Shape.WITH_DIGITS
    if text.endswith(":") or text.startswith("%") or word_key(text) in words().examples:
        return Shape.CAPTION
    if parse_number(text) is not None:
        return Shape.NUMBER
    keys = [word_key(token[0]) for token in tokens(text[:60])]
    numbered = keys and (keys[0].isdigit() or keys[-1].isdigit() or re.search(r" \d+[a-z]$", text))
    if numbered and len(keys) < 6 and not re.match(r"[\d\s]*%", text):  # "Miss weld 21" is a part.
        return Shape.WITH_DIGITS
    if "%" in text or text.startswith("# ") or words().footer.intersection(keys[:2]):
        known = all(key in words().footer or key in words().helper for key in keys)
        return Shape.FOOTER if known else Shape.STARTS_LIKE_FOOTER
    return Shape.WITH_DIGITS if any(map(str.isdigit, text)) and text.count(" ") < 3 else Shape.WORDS


def names_score(text: str) -> bool:
    """Effectiveness, Miss rate, Total and their like."""
    return read_heading(text).role is Role.OTHER or shape(text) in (Shape.STARTS_LIKE_FOOTER, Shape.FOOTER)


def is_score(text: str) -> int:
    """A count, a share, a date, a sentence or a word such as "Total". A grade has one digit."""
    number = parse_number(text)
    if number is not None:
        return abs(number) > 9 or number % 1 != 0
    return bool(re.search(r"%|\d[./-]\d+[./-]\d", text)) or text.count(" ") > 3 or shape(text) >= Shape.FOOTER


class Body:
    """All arrays have one item per row."""

    def __init__(self, block: Block, part: int | None) -> None:
        self.block, self.sheet, pool = block, block.sheet, block.sheet.pool
        self.rows: Index = np.arange(block.body.start, block.body.stop)
        self.cells = self.sheet.codes[block.body.start : block.body.stop]
        own = self.cells[:, min(block.headings) : max(block.headings) + 1]
        first = own[np.arange(len(own)), (own != EMPTY).argmax(axis=1)]
        self.is_empty: Flags = first == EMPTY
        ids = first if part is None else self.cells[:, part]
        self.has_id: Flags = ids != EMPTY
        self.ids: Codes = ids
        self.shapes = pool.ask(shape, ids) if part is not None else np.minimum(pool.ask(shape, ids), Shape.WORDS)
        early = self.shapes[self.has_id][:10]
        self.numbered = part is not None and bool((early < Shape.WORDS).sum() * 2 > len(early))
        self.odd_id: Flags = (self.shapes >= Shape.WORDS) & self.numbered
        # A rating such as "Average" may stand first in a row too, but then in many rows.
        self.labelled: Flags = pool.ask(shape, first) > Shape.WORDS
        texts, counts = np.unique(first[self.labelled], return_counts=True)
        self.labelled &= ~np.isin(first, texts[counts > max(len(first) / 8, 4)])
        self.repeats_header: Flags = (
            self.has_id & np.isin(ids, self.sheet.codes[block.top : block.body.start, part or 0]) & (part is not None)
        )
        self.footer: Flags = self.labelled | (self.shapes > Shape.WORDS) | self.repeats_header
        self.after_gap: Flags = np.diff(self.sheet.rows[self.rows], prepend=self.sheet.rows[self.rows[:1]]) > 1

    @property
    def plain(self) -> Index:
        """The rows that have an ordinary id."""
        return self.rows[self.has_id & ~self.footer & ~self.odd_id]

    @cached_property
    def sample(self) -> Index:
        """Rows that are surely data, to judge columns by: those before any footer, less a short tail after a gap."""
        breaks = self.footer | self.odd_id
        started = np.cumsum(self.has_id & ~breaks) > 0
        leading: Index = self.rows[started & ~self.is_empty & (np.cumsum(breaks & started) == 0)]
        gaps = np.flatnonzero(self.after_gap[leading - self.rows[0]])
        if len(gaps) and gaps[-1] >= ENOUGH_ROWS > len(leading) - gaps[-1]:
            leading = leading[: gaps[-1]]
        if (named := self.has_id[leading - self.rows[0]]).sum() > 0.7 * len(named):
            leading = leading[named]  # Where ids are written out, a row without one may be a row of totals.
        return leading if len(leading) > 2 else self.plain


def usual_labels(sheet: Sheet, rows: Index, columns: list[int]) -> Codes:
    """The labels that make up the columns, and every word for good or bad."""
    texts = distinct(sheet.pick(rows, columns))
    return np.union1d(sheet.pool.labels(texts[texts != EMPTY][:_MOST_LABELS]), [GOOD, BAD]).astype(np.int32)


def filled_down(sheet: Sheet, rows: Index, column: int, needed: Flags, what: Message) -> Codes:
    """A key column in which a value may stand once for a group of rows, as merged cells leave it.

    A gap in a column that is otherwise written out is a lost value, and is refused if the row is `needed`.
    """
    codes: Codes = sheet.codes[rows, column]
    if (errors := (sheet.pool.ask(is_error, codes) == 1) & needed).any():
        raise refusal(
            msg("This cell shows an error. Repair its formula."), [sheet.place(rows[errors.argmax()], column)]
        )
    gaps = (codes == EMPTY) & needed
    if not gaps.any():
        return codes
    filled = np.maximum.accumulate(np.where(codes != EMPTY, np.arange(len(codes)), 0))
    repeated = np.count_nonzero((codes[1:] == codes[:-1]) & (codes[1:] != EMPTY))
    grouped = gaps.sum() * 2 >= np.count_nonzero(codes[needed]) and repeated * 4 <= gaps.sum()
    lost = gaps & (codes[filled] == EMPTY) if grouped else gaps
    if lost.any():
        problem = msg("This row has a rating but no {what}. Fill in the cell.", what=what)
        raise refusal(problem, [sheet.place(rows[lost.argmax()], column)])
    return codes.take(filled)
