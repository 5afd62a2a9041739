"""Which rows under a header hold ratings, and which are scores, cross-tabs, notes or signatures.

Empty rows and rows without an ordinary id cut the body into runs. The first run is data whatever it holds, so that a
mistyped rating is refused and not skipped. A later run is data if it is long, or if most of its rows could be parts.
Such rows may bring new labels, since parts are often sorted by defect.
"""

from __future__ import annotations

import numpy as np

from msa5.loader.cells import EMPTY, Codes, Index, distinct, refusal
from msa5.loader.rows import ENOUGH_ROWS, Body, Shape, is_score, names_score, usual_labels
from msa5.loader.vocabulary import Role
from msa5.stats.counting import Flags
from msa5.text.messages import msg
from msa5.text.values import parse_number

_MOST_TEXTS = 50_000
_MOST_HEADERS = 200


def data_rows(body: Body, ratings: list[int], single: dict[Role, int]) -> Index:
    values = [*ratings, *([single[Role.STANDARD]] if Role.STANDARD in single else [])]
    if not values or len(distinct(body.cells[:, values])) > _MOST_TEXTS:  # So many are no ratings, and are refused.
        return body.plain
    if body.has_id.all() and not (body.after_gap | body.footer | body.odd_id).any():  # A clean export is one run.
        return body.rows
    rows = _Rows(body, values, single)
    numbered = rows.in_data_runs()
    return body.rows[numbered | rows.named_parts(numbered)]


def _is_word(text: str) -> int:
    return bool(text) and parse_number(text) is None


def _is_share(text: str) -> int:
    number = None if text.isalnum() else parse_number(text.rstrip("% "))
    return number is not None and ("%" in text or number % 1 != 0)


def _up_to_last(rows: Flags) -> Flags:
    """Every row down to the last of these."""
    return np.flip(np.logical_or.accumulate(np.flip(rows)))


class _Rows:
    """Each row beside the first rows of the table. `values` are the rating columns, then the standard's, if any."""

    def __init__(self, body: Body, values: list[int], single: dict[Role, int]) -> None:
        self.body, self.values, self.single, pool = body, values, single, body.sheet.pool
        cells = body.cells[:, values]
        filled, labels = cells != EMPTY, usual_labels(body.sheet, body.sample, values)
        fitting, is_word = np.isin(pool.labels(cells), labels) & filled, pool.ask(_is_word, cells) == 1
        counts = filled.sum(axis=1)
        self.rated: Flags = counts > 0
        sample = body.sample - body.rows[0]
        sample = sample[self.rated[sample]]
        gaps_above = np.cumsum(body.after_gap)[sample]
        self.first = first = sample[gaps_above == gaps_above[:1]]

        self.full: Flags = self.rated & (counts >= 0.6 * (np.median(counts[first]) if len(first) else 0))
        self.fits: Flags = self.rated & (fitting == filled).all(axis=1)
        self.half_fits: Flags = fitting.sum(axis=1) * 2 > counts
        self.two_labels: Flags = ((cells == cells[:, :1]) | (cells == cells[:, -1:]) | ~filled).all(axis=1)
        # Scores and counts are numbers, so they can pass for the ratings 0 and 1, but not for words.
        self.in_words: Flags = (fitting & is_word).any(axis=1)
        unlike = (pool.ask(is_score, cells) == 1) | (~is_word & bool(is_word[first].sum() * 2 > counts[first].sum()))
        self.scored: Flags = (filled & ~fitting & unlike).any(axis=1)
        self.has_standards = Role.STANDARD in single and bool(filled[first, -1].all())
        self.with_standard: Flags = filled[:, -1] & self.has_standards
        self.lacks_standard: Flags = ~filled[:, -1] & self.has_standards

        self.known_id = self._among_first(body.ids)
        self.id_is_label: Flags = np.isin(pool.labels(body.ids), labels) & (body.shapes >= Shape.WORDS) & ~self.known_id
        keys = [body.cells[:, single[role]] for role in (Role.APPRAISER, Role.TRIAL) if role in single]
        self.has_keys = bool(keys)
        self.known_key = self._among_first(keys[0]) if keys else np.zeros(len(cells), bool)
        # In "Ana, 0.93, 0.02, OK" the score stands in the parts' column.
        shares = pool.ask(_is_share, body.ids) == 1
        if not shares[first].any() and keys:
            self.scored |= shares & ~self.with_standard
        self.lacks_key: Flags = np.zeros(len(cells), bool)
        for key in keys:
            self.lacks_key |= (key == EMPTY) & (key[first] != EMPTY).all()

    def _among_first(self, codes: Codes) -> Flags:
        among: Flags = np.isin(codes, distinct(codes[self.first])) & (codes != EMPTY)
        return among

    def in_data_runs(self) -> Flags:
        """The rows with an ordinary id, or none, that belong to the table."""
        body = self.body
        complete = self.full & ~(self.scored | self.lacks_standard | self.lacks_key)
        identified = body.has_id | self.known_key
        # A remark such as "Note: borderline" may lead a part's row, and "Total" a row of sums.
        led_as_footer = body.labelled & ~(
            identified & ((self.half_fits & ~self.scored) | (complete & self.has_standards))
        )
        breaks = body.odd_id | (body.shapes > Shape.WORDS) | body.repeats_header | self.id_is_label
        breaks |= led_as_footer & (self.rated | ~body.has_id)
        run = np.cumsum(body.after_gap | breaks | np.roll(breaks, 1))

        def in_run(rows: Flags) -> Index:
            return np.bincount(run[rows & ~breaks], minlength=run[-1] + 1)[run]

        # Below P1 to P50, the numbers 0 and 1 start a legend or a cross-tab.
        is_new = (
            body.has_id
            & ~self.known_id
            & (body.shapes >= body.shapes[self.first].min(where=body.has_id[self.first], initial=Shape.WORDS))
        )
        further = (
            is_new & (self.half_fits | self.full | self.with_standard)
            if body.numbered
            else is_new & complete & self.has_standards
        )
        again = self.known_key | (self.known_id & self.has_keys & ~self.lacks_key)
        could_be_part = self.rated & ~self.scored & ((further & ~self.lacks_key) | again | (complete & self.fits))
        is_long = in_run(self.rated & body.has_id & (body.numbered | self.known_id)) >= ENOUGH_ROWS
        is_data = (
            is_long | (in_run(could_be_part & identified) * 2 > in_run(self.rated & identified))
        ) & ~self._under_other_header()
        # Parts that nobody rated still count, unless they follow a footer.
        is_data |= (in_run(self.rated) == 0) & (np.cumsum(breaks) == 0) & (self.known_key | (is_new & body.numbered))
        is_data |= np.isin(run, run[body.sample[:1] - body.rows[0]])

        # A row without an id has lost it, or shares the one above, or holds totals.
        shares_ids = not body.has_id[self.first].all()
        goes_on = _up_to_last(is_data & body.has_id & self.rated & ~breaks)
        needs_no_id = (
            (self.fits & (self.full | shares_ids)) | self.known_key | (self.in_words & self.half_fits & goes_on)
        )
        alone = is_new & complete & self.fits & body.numbered & (self.in_words | self.has_standards)
        kept: Flags = ~breaks & ((is_data & (body.has_id | needs_no_id)) | (alone & (in_run(self.scored) < 3)))
        return kept

    def _under_other_header(self) -> Flags:
        """Below "Part, A agrees, B agrees", the same parts come again with flags instead of ratings."""
        body = self.body
        headers = np.flatnonzero(body.repeats_header)[:_MOST_HEADERS]
        other = np.zeros(len(body.rows) + 1, bool)
        for number, row in enumerate(headers, 1):
            texts = list(filter(None, body.sheet.pool.texts(body.cells[row, self.values])))
            is_same = np.isin(body.cells[row], body.sheet.codes[body.block.top : body.block.body.start]).all()
            other[number] = not is_same and sum(map(names_score, texts)) * 2 > len(texts)
        return other[np.cumsum(body.repeats_header)]

    def named_parts(self, numbered: Flags) -> Flags:
        """Rows such as "Red rabbit" or "Wrong label", which only their cells can show to be parts and not footers."""
        body = self.body
        named = (body.odd_id | (body.shapes > Shape.WORDS)) & (body.shapes < Shape.CAPTION) & ~body.repeats_header
        new_class = self.two_labels & (np.cumsum(numbered) > 0)  # Above the first part, it is a row of units.
        named &= self.full & (self.half_fits | new_class) & ~(self.scored | self.lacks_key | self.id_is_label)
        rows = np.arange(len(named))
        last_gap, last_score = (
            np.maximum.accumulate(rows * each) for each in (body.after_gap, self.scored & ~numbered)
        )
        named &= self.in_words | (last_score < last_gap) | (last_score == 0)  # Below a score, digits are scores too.
        with_standard = named & self.with_standard
        is_inside = _up_to_last(numbered & self.rated)
        words = named & self.fits & self.in_words & (~self.lacks_standard | is_inside)
        digits = named & self.fits & self.known_key

        starts_like, is_like = (body.shapes == each for each in (Shape.STARTS_LIKE_FOOTER, Shape.FOOTER))
        doubtful = (starts_like & ~self.in_words & (with_standard | digits)) | (is_like & with_standard & self.in_words)
        for row in body.rows[doubtful & self.fits][:1]:
            problem = msg(
                "This row could be a part or a score. If it is a part, end its name with a number; "
                "if not, end it with a colon."
            )
            raise refusal(problem, [body.sheet.place(row, self.single[Role.PART])])
        plain = (body.shapes == Shape.WORDS) & (with_standard | digits | (named & self.fits & is_inside))
        parts: Flags = plain | (words & ~is_like)
        return parts
