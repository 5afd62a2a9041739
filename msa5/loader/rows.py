"""Which rows under a header hold ratings, and which are scores, cross-tabs or signatures."""

from __future__ import annotations

import re
from functools import cached_property

import numpy as np

from msa5.i18n import Message, msg
from msa5.loader.cells import BAD, EMPTY, GOOD, Codes, Index, Sheet, distinct, is_error, refusal
from msa5.loader.locate import Block
from msa5.loader.vocabulary import tokens, word_key, words
from msa5.settings.values import parse_number
from msa5.stats.counting import Flags

_NUMBER, _WITH_DIGITS, _WORDS, _FOOTER = 1, 2, 3, 4
_ENOUGH_ROWS = 8
_MOST_LABELS = 1000
_MOST_TEXTS = 50_000


def _shape(text: str) -> int:
    if not text or text.isdigit():
        return _NUMBER if text else EMPTY
    if text[-1].isdigit() and text[0].isalpha() and text.replace("-", "").isalnum():  # P17: most ids end here.
        return _WITH_DIGITS
    if text.endswith(":") or re.match(r"[\d\s]*%", text):
        return _FOOTER
    if parse_number(text) is not None:
        return _NUMBER
    found = tokens(text[:60])
    if found and (found[0][0].isdigit() or found[-1][0].isdigit()) and len(found) < 6:  # "Miss weld 21" is a part.
        return _WITH_DIGITS
    if "%" in text or text.startswith("# ") or words().footer.intersection(word_key(each[0]) for each in found[:2]):
        return _FOOTER
    return _WITH_DIGITS if any(map(str.isdigit, text)) and text.count(" ") < 3 else _WORDS


def _is_word(text: str) -> int:
    return bool(text) and parse_number(text) is None


def _is_grade(text: str) -> int:
    return len(text.lstrip("-")) == 1 and text[-1].isdigit()


class Body:
    """The rows under a header, sorted by how they start. All arrays have one item per row."""

    def __init__(self, block: Block, part: int | None) -> None:
        self.sheet, pool = block.sheet, block.sheet.pool
        self.rows: Index = np.arange(block.body.start, block.body.stop)
        self.cells = self.sheet.codes[block.body.start : block.body.stop]
        own = self.cells[:, min(block.headings) : max(block.headings) + 1]
        first = own[np.arange(len(own)), (own != EMPTY).argmax(axis=1)]
        self.is_empty: Flags = first == EMPTY
        ids = first if part is None else self.cells[:, part]
        self.has_id: Flags = ids != EMPTY
        shapes = pool.ask(_shape, ids)
        early = shapes[self.has_id][:20]
        self.numbered = part is not None and bool(np.isin(early, (_NUMBER, _WITH_DIGITS)).sum() * 2 > len(early))
        self.odd_id: Flags = np.isin(shapes, (_WORDS, _FOOTER)) & self.numbered
        # A rating such as "Average" may stand first in a row too, but then in many rows.
        labelled = pool.ask(_shape, first) == _FOOTER
        texts, counts = np.unique(first[labelled], return_counts=True)
        labelled &= ~np.isin(first, texts[counts > max(len(first) / 8, 4)])
        repeated_header = (
            self.has_id & np.isin(ids, self.sheet.codes[block.top : block.body.start, part or 0]) & (part is not None)
        )
        self.footer: Flags = labelled | (shapes == _FOOTER) & (part is not None) | repeated_header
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
        if len(gaps) and gaps[-1] >= _ENOUGH_ROWS > len(leading) - gaps[-1]:
            leading = leading[: gaps[-1]]
        if (named := self.has_id[leading - self.rows[0]]).sum() > 0.7 * len(named):
            leading = leading[named]  # Where ids are written out, a row without one may be a row of totals.
        return leading if len(leading) > 2 else self.plain

    def data_rows(self, values: list[int], appraiser: int | None) -> Index:
        """The rows of the table itself. `values` are its rating and standard columns.

        Empty rows and footers cut the body into runs. The first run is data whatever it holds, so that a
        mistyped rating is refused and not skipped. A later run is data if it looks like the first.
        """
        pool, cells = self.sheet.pool, self.cells[:, values]
        if len(distinct(cells)) > _MOST_TEXTS:  # These are no ratings, and will be refused as that.
            return self.plain
        if self.has_id.all() and not (self.after_gap | self.footer | self.odd_id).any():  # A clean export is one run.
            return self.rows
        fitting = np.isin(pool.labels(cells), usual_labels(self.sheet, self.sample, values))
        is_word = pool.ask(_is_word, cells) == 1
        is_grade = pool.ask(_is_grade, cells) == 1
        if len(distinct(cells[fitting & is_grade])) > 2:  # A rare grade may occur only further down.
            fitting |= is_grade & (np.cumsum(self.footer | self.odd_id) == 0)[:, None]
        fit, unfit = fitting.sum(axis=1), (~fitting & (cells != EMPTY)).sum(axis=1)
        known = stray = np.zeros(len(cells), bool)
        if appraiser is not None:
            names = self.cells[:, appraiser]
            known = np.isin(names, distinct(self.sheet.codes[self.sample, appraiser])) & (names != EMPTY)
            stray = ~known & (names != EMPTY)
        # Scores and counts are numbers, so they can pass for the ratings 0 and 1, but not for words.
        certain = (unfit == 0) & (fit > 0) & (known | (fitting & is_word).any(axis=1))
        # A remark such as "Porosity 5%" may lead a row that has an ordinary id and nothing but ratings.
        remarked = self.has_id & ~self.odd_id & ~stray & (unfit == 0) & (fit * 2 > len(values))
        outside = self.footer & ~(certain & (known | ~self.odd_id)) & ~(remarked & self.numbered)
        outside |= self.odd_id & ~certain & (fit < len(values))
        good = certain | (fit > 2 * unfit) | (self.has_id & (known | (fitting & is_word).any(axis=1)))
        bad = ~good & ((unfit > 0) | stray)

        starts = self.after_gap | outside | np.roll(outside, 1)
        run = np.cumsum(starts) - starts[0]
        good_rows, bad_rows = np.bincount(run, good & ~outside), np.bincount(run, bad & ~outside)
        before_footer = np.bincount(run, np.cumsum(outside) > 0) == 0
        # Parts that nobody rated still count, unless they follow the footer.
        is_data = (good_rows > np.where(before_footer, 1, 4) * bad_rows) | ((bad_rows == 0) & before_footer)
        is_data[run[self.sample[:1] - self.rows[0]]] = True
        in_run = is_data[run] & (
            self.has_id | known | (good & (unfit == 0)) | (run == 0) & is_word.any(axis=1) & (fit > 0)
        )
        kept: Flags = ~outside & (in_run | (certain & self.has_id & (fit == len(values))))
        return self.rows[kept]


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
