"""Which rows under a header hold ratings, and which are scores, cross-tabs or signatures.

Empty rows and footers cut the body into runs. The first run is data whatever it holds, so that a mistyped rating is
refused and not skipped. A later run is data if it looks like the first, or goes on where the first stopped.
"""

from __future__ import annotations

import numpy as np

from msa5.i18n import msg
from msa5.loader.cells import EMPTY, Index, distinct, refusal
from msa5.loader.rows import ENOUGH_ROWS, Body, Shape, names_score, shape, usual_labels
from msa5.loader.vocabulary import Role
from msa5.settings.values import parse_number
from msa5.stats.counting import Flags

_MOST_TEXTS = 50_000
_MOST_HEADINGS = 200


def data_rows(body: Body, ratings: list[int], single: dict[Role, int]) -> Index:
    values = [*ratings, *([single[Role.STANDARD]] if Role.STANDARD in single else [])]
    if not values or len(distinct(body.cells[:, values])) > _MOST_TEXTS:  # So many are no ratings, and are refused.
        return body.plain
    if body.has_id.all() and not (body.after_gap | body.footer | body.odd_id).any():  # A clean export is one run.
        return body.rows
    return body.rows[_Runs(body, values, single).kept()]


def _is_word(text: str) -> int:
    return bool(text) and parse_number(text) is None


def _is_score(text: str) -> int:
    """A count or a share. A grade has one digit."""
    number = parse_number(text)
    return "%" in text if number is None else abs(number) > 9 or number % 1 != 0


def _is_fraction(text: str) -> int:
    return not text.isalnum() and ("%" in text or (parse_number(text) or 0) % 1 != 0)


class _Runs:
    """`values` are the rating columns and then the standard's, if any. All arrays have one item per row."""

    def __init__(self, body: Body, values: list[int], single: dict[Role, int]) -> None:
        self.body, self.pool, self.single = body, body.sheet.pool, single
        self.sample = body.sample - body.rows[0]
        self.cells = body.cells[:, values]
        self.filled = self.cells != EMPTY
        self.is_word = self.pool.ask(_is_word, self.cells) == 1
        usual = np.isin(self.pool.labels(self.cells), usual_labels(body.sheet, body.sample, values))

        self.ordinary: Flags = ~body.odd_id & (body.shapes <= Shape.WORDS) & ~body.repeats_header
        fractions = self.pool.ask(_is_fraction, body.ids) == 1
        self.ordinary &= ~fractions | fractions[self.sample].any()
        heads = self._other_headers(usual)
        self.zone = np.cumsum(body.after_gap | heads | body.repeats_header)
        self.under_other_header: Flags = self._in_zone(heads) > 0

        continuing = self._continuing(usual) & ~heads
        labels = self.pool.labels(self.cells)
        self.fitting = (usual | np.isin(labels, distinct(labels[continuing]))) & self.filled
        self.fit, self.unfit = self.fitting.sum(axis=1), (~self.fitting & self.filled).sum(axis=1)
        self.known = self.stray = np.zeros(len(self.cells), bool)
        if Role.APPRAISER in single:
            names = body.cells[:, single[Role.APPRAISER]]
            self.known = np.isin(names, distinct(names[self.sample])) & (names != EMPTY)
            self.stray = ~self.known & (names != EMPTY)
        # Scores and counts are numbers, so they can pass for the ratings 0 and 1, but not for words.
        self.in_words: Flags = (self.fitting & self.is_word).any(axis=1)
        self.certain: Flags = (self.unfit == 0) & (self.fit > 0) & (self.known | self.in_words)

    def kept(self) -> Flags:
        body, fit, unfit = self.body, self.fit, self.unfit
        outside = self._in_other_table()
        outside |= self._footers(outside)
        good = self.certain | (fit > 2 * unfit) | (body.has_id & (self.known | self.in_words))
        bad = ~good & ((unfit > 0) | self.stray)

        starts = body.after_gap | outside | np.roll(outside, 1)
        run = np.cumsum(starts) - starts[0]
        good_rows, bad_rows = np.bincount(run, good & ~outside), np.bincount(run, bad & ~outside)
        before_footer = np.bincount(run, np.cumsum(outside) > 0) == 0
        # Parts that nobody rated still count, unless they follow the footer.
        is_data = (good_rows > np.where(before_footer, 1, 4) * bad_rows) | ((bad_rows == 0) & before_footer)
        is_data[run[self.sample[:1]]] = True
        is_data |= np.bincount(run, good & ~outside & body.has_id) >= ENOUGH_ROWS
        in_run = is_data[run] & (
            body.has_id | self.known | (good & (unfit == 0)) | (run == 0) & self.is_word.any(axis=1) & (fit > 0)
        )
        kept: Flags = ~outside & (in_run | (self.certain & body.has_id & (fit == self.cells.shape[1])))
        return kept

    def _in_zone(self, rows: Flags) -> Index:
        """For each row, how many of these rows lie between the same two gaps or headers."""
        return np.bincount(self.zone[rows], minlength=self.zone[-1] + 1)[self.zone]

    def _other_headers(self, usual: Flags) -> Flags:
        """Rows such as "Appraiser, Effectiveness, Miss rate", which head a summary or a cross-tab."""
        body = self.body
        found: Flags = (self.is_word & ~usual).any(axis=1) & (~body.has_id | (body.shapes >= Shape.WORDS))
        found[self.sample] = False
        header = body.sheet.codes[body.block.top : body.block.body.start]
        for row in np.flatnonzero(found)[:_MOST_HEADINGS]:
            cells = body.cells[row, list(body.block.headings)]
            texts = {text for text in self.pool.texts(np.unique(cells)) if _is_word(text)}
            new = texts & set(self.pool.texts(np.setdiff1d(cells, header)))
            found[row] = len(texts) > 1 and any(map(names_score, new)) and not any(":" in text for text in texts)
        found[np.flatnonzero(found)[_MOST_HEADINGS:]] = False
        return found

    def _continuing(self, usual: Flags) -> Flags:
        """Further parts, or the same parts again. They may bring new labels: parts are often sorted by defect."""
        body, counts = self.body, self.filled.sum(axis=1)
        rated = (
            self.ordinary & (counts > 0) & (counts >= 0.6 * np.median(counts[self.sample] if len(self.sample) else 0))
        )
        scored = ((self.pool.ask(_is_score, self.cells) == 1) & ~usual).any(axis=1)
        scored |= body.labelled & ((self.pool.ask(shape, self.cells) > Shape.WORDS) & ~usual).any(axis=1)
        is_new = body.has_id & ~np.isin(body.ids, distinct(body.ids[self.sample]))
        again = (self._in_zone(rated & body.has_id) >= ENOUGH_ROWS) & ~self.under_other_header
        further = is_new & ~scored & (self._in_zone(rated & scored) * 2 < self._in_zone(rated))
        continuing: Flags = rated & (further | (again & ~(scored & (body.footer | ~body.has_id))))
        return continuing

    def _in_other_table(self) -> Flags:
        alike = self.ordinary & (self.unfit == 0) & (self.fit > 0)
        other: Flags = self.under_other_header & (self._in_zone(alike) * 2 < self._in_zone(self.filled.any(axis=1)))
        return other

    def _footers(self, decided: Flags) -> Flags:
        """A row whose id or first cell is out of line is a footer, unless its ratings show it to be a part."""
        body, width = self.body, self.cells.shape[1]
        rated = (self.unfit == 0) & (self.fit * 2 > width)
        has_standard = Role.STANDARD in self.single and self.filled[self.sample, -1].all()
        with_standard = rated & self.fitting[:, -1] & has_standard
        starts_like, is_like = (body.shapes == each for each in (Shape.STARTS_LIKE_FOOTER, Shape.FOOTER))
        doubtful = (starts_like & ~self.in_words & (with_standard | self.certain)) | (
            is_like & self.in_words & with_standard
        )
        for row in body.rows[doubtful & ~decided][:1]:
            problem = msg(
                "This row could be a part or a score. If it is a part, end its name with a number; "
                "if not, end it with a colon."
            )
            raise refusal(problem, [body.sheet.place(row, self.single[Role.PART])])

        footer: Flags = (body.shapes > Shape.WORDS) & ~(
            starts_like & self.certain & (with_standard | (not has_standard))
        )
        footer |= body.repeats_header & ~self.certain
        footer |= body.odd_id & ~self.certain & ~with_standard & (self.fit < width)
        # A remark such as "Porosity 5%" may lead a row that has an ordinary id and nothing but ratings.
        remarked = rated & body.has_id & ~self.stray & (with_standard | (body.numbered & ~body.odd_id))
        certain = self.certain & (self.known | ~body.odd_id)
        footer |= body.labelled & (body.shapes <= Shape.WORDS) & ~certain & ~remarked
        return footer
