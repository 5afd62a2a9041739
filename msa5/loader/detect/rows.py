"""Which rows under a header hold parts, and which hold scores, cross-tabs, notes or signatures.

The first run is data whatever it holds, so that a mistyped rating is refused and not skipped. A later run is data if
most of its rows could be parts. Those may bring new labels, since parts are often sorted by defect. A row that is left
out here still has to pass the ledger.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from msa5.loader.content import Shape, is_no_label, is_number, rating_key, says_good_or_bad
from msa5.loader.detect.body import Body
from msa5.text.pool import EMPTY, Codes, Flags, Index, distinct

_MOST_LABELS = 50_000  # So many different texts are no ratings, and are refused later.
_TYPICAL_ROWS = 2000


def data_rows(body: Body, values: Sequence[int], standard: int | None, keys: Sequence[int]) -> Index:
    """`values` are the columns of ratings or facts, and `keys` those of appraiser and trial."""
    is_data = body.first & body.has_id
    columns = [*values, *([] if standard is None else [standard])]
    if is_data.all() or len(distinct(body.cells[:, columns])) > _MOST_LABELS:
        return body.rows.compress(body.plain)
    doubtful = _Doubtful(body, ~is_data, columns, standard is not None, keys)
    is_data[doubtful.rows] = doubtful.in_data_runs()
    is_inside = (np.cumsum(is_data) > 0) & np.flip(np.cumsum(np.flip(is_data & (body.filled > 1))) > 0)
    is_data[doubtful.rows] |= doubtful.named_parts(is_inside[doubtful.rows])
    return body.rows.compress(is_data)


def _among(codes: Codes, known: Codes) -> Flags:
    among: Flags = np.isin(codes, distinct(known)) & (codes != EMPTY)
    return among


def _is_share(text: str) -> bool:
    return is_number(text) and (text.endswith("%") or text.startswith(("0.", "0,")))


class _Doubtful:
    """The rows that are not surely data, each compared with those that are."""

    def __init__(self, body: Body, rows: Flags, columns: list[int], has_standard: bool, keys: Sequence[int]) -> None:
        self.body, self.rows, self.has_keys, pool = body, rows, bool(keys), body.pool
        sure = ~rows & (np.count_nonzero(body.cells[:, columns], axis=1) > 0)
        cells, sure_cells = body.cells[rows][:, columns], body.cells[sure][:, columns]
        typical, labels = sure_cells[:_TYPICAL_ROWS], pool.keys(rating_key, distinct(sure_cells))

        filled = cells != EMPTY
        fitting = _among(pool.keys(rating_key, cells), labels) | (pool.ask(says_good_or_bad, cells) == 1)
        # Counts can pass for the ratings 0 and 1, but not for words.
        self.in_words = bool(pool.ask(is_number, typical).sum() * 2 <= np.count_nonzero(typical))
        unlike = (pool.ask(is_no_label, cells) == 1) | ((pool.ask(is_number, cells) == 1) & self.in_words)
        self.count = filled.sum(axis=1)
        self.rated: Flags = self.count > 0
        self.scored: Flags = (filled & ~fitting & unlike).sum(axis=1) > 0
        self.fits: Flags = self.rated & (fitting.sum(axis=1) == self.count)
        self.full: Flags = self.count * 2 * len(typical) > np.count_nonzero(typical)
        self.with_standard: Flags = filled[:, -1] & (has_standard and bool(typical[:, -1].all()))

        self.known_key, self.lacks_key = np.zeros((2, len(cells)), bool)
        for key in (body.cells[:, column] for column in keys):
            self.known_key |= _among(key[rows], key[body.first & (body.filled > 1)])
            self.lacks_key |= (key[rows] == EMPTY) & bool(key[sure].all())

        ids, sure_ids = body.ids[rows], body.ids[sure]
        self.has_id, self.shapes = body.has_id[rows], body.shapes[rows]
        self.known_id = _among(ids, sure_ids)
        self.ids_repeat = len(distinct(sure_ids)) < len(sure_ids)
        self.ids_are_shared = bool((body.first[rows] & self.rated).sum() * 2 > len(sure_ids))
        # Below P1 to P50, the numbers 0 and 1 start a legend or a cross-tab. So do the ratings' own words.
        self.like_an_id: Flags = self.shapes >= body.shapes[sure].min(initial=Shape.WORDS)
        self.like_an_id &= ~(_among(pool.keys(rating_key, ids), labels) & (self.shapes >= Shape.WORDS))
        self.like_an_id &= pool.ask(_is_share, ids) <= pool.ask(_is_share, sure_ids[:_TYPICAL_ROWS]).max(initial=0)

    def in_data_runs(self) -> Flags:
        """The rows with an ordinary id, or none, that belong to the table."""
        body, run, plain = self.body, self.body.run[self.rows], self.body.plain[self.rows]

        def in_run(rows: Flags) -> Index:
            return np.bincount(run[rows & plain], minlength=run[-1] + 1)[run]

        is_new = ~self.known_id & self.like_an_id & (body.numbered | self.fits | self.with_standard)
        may_repeat = self.has_keys | self.ids_repeat | (np.cumsum(body.repeats_header)[self.rows] > 0)
        is_again = self.known_id & (may_repeat | (self.fits & self.full & (self.count > 1)))
        is_alike = self.fits & self.full if body.part is None else self.fits | self.full | self.with_standard
        could_be_part = (is_new | is_again) & is_alike & self.rated & ~self.scored & ~self.lacks_key
        with_ids = in_run(self.rated & self.has_id)
        is_data = body.first[self.rows] | (in_run(could_be_part) * 2 > with_ids)
        # A run may hold only parts that nobody rated, or only rows that share the id above the gap.
        goes_on = in_run(self.rated) == in_run(self.fits & self.known_key)
        is_data |= (with_ids == 0) & goes_on & (self.known_key | is_new)
        # A row without an id shares the one above, or has lost its own, or holds totals.
        needs_no_id = (self.known_key | self.ids_are_shared) & ~self.scored | (self.fits & self.full)
        kept: Flags = plain & is_data & (self.has_id | needs_no_id)
        return kept

    def named_parts(self, is_inside: Flags) -> Flags:
        """ "Red rabbit" or "Wrong label" among numbered parts is one more part if its cells are like theirs."""
        body, rows = self.body, self.rows
        could_be_id = self.like_an_id & (self.shapes <= (Shape.STARTS_LIKE_FOOTER if self.in_words else Shape.WORDS))
        # Where the appraiser comes first, "Total" stands in the appraiser's place and a count in the part's.
        is_total = body.led[rows] & (self.shapes <= Shape.WORDS) & self.has_keys & ~self.known_key
        is_whole = self.full & ~self.scored & ~self.lacks_key & ~body.repeats_header[rows]
        belongs = (self.fits & (self.known_key | is_inside)) | (self.with_standard & (self.fits | is_inside))
        named: Flags = body.odd[rows] & self.has_id & could_be_id & ~is_total & is_whole & belongs
        return named
