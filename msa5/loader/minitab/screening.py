"""Whether a worksheet on which no agreement analysis was run may hold a study all the same.

A project keeps all the data of an improvement together: control charts, capability, a gauge R&R. Those are passed over
without a question. What has the shape of an attribute study is not.
"""

from __future__ import annotations

from collections.abc import Sequence, Set

import numpy as np

from msa5.loader.cells.minitab import Worksheet
from msa5.loader.content import MAX_GRADES, is_mark, is_no_label, is_number, rating_key
from msa5.loader.headings import APPRAISERS, PARTS, RATINGS, Heading, read_heading
from msa5.loader.minitab.commands import cells_of, column_names
from msa5.loader.vocabulary import Sense, word_key, word_keys, words
from msa5.text.pool import EMPTY, Codes, distinct

_MOST_LABELS = 50  # The limit of a study's categories
_FEWEST_PARTS = 5  # A column with fewer values names shifts or machines.
_MOST_TRIALS = 10  # More rows for each pair of values are a log of production.
_NEARLY_ALL = 0.8  # A study may lack some rows, and a column of ratings may hold some mistakes.
_COMPARED_COLUMNS, _COMPARED_ROWS = 12, 20_000  # Ids and names stand near the left, and repeat early.


def may_hold_study(sheet: Worksheet, labels: Set[str]) -> bool:
    """`labels` are the `rating_key` of each rating in the project's known studies."""
    headings, cells = list(map(read_heading, column_names(sheet))), cells_of(sheet)
    if _counts_acceptances(headings):
        return True
    marked = [
        column
        for column, heading in enumerate(headings)
        if _holds_ratings(sheet, column, heading, labels, sheet.columns[column] in sheet.analysed)
    ]
    if all(headings[column].sense is Sense.STANDARD for column in marked):
        return False
    others = [column for column in range(len(headings)) if column not in marked][:_COMPARED_COLUMNS]
    rated = cells[cells[:, marked].any(axis=1)][:_COMPARED_ROWS]
    return len(marked) > 1 or any(
        _repeats_parts(rated[:, column], headings[column], [rated[:, other] for other in others if other != column])
        for column in others
    )


def has_known_headings(sheet: Worksheet) -> bool:
    headings = map(read_heading, column_names(sheet))
    return any(each.sense in (*PARTS, *APPRAISERS, Sense.REFERENCE) or each.trial is not None for each in headings)


def _counts_acceptances(headings: Sequence[Heading]) -> bool:
    """The table of the analytic method."""
    keys = {key for heading in headings for key in (word_key(heading.text), *word_keys(heading.text))}
    has_reference = any(heading.sense in (Sense.REFERENCE, Sense.STANDARD) for heading in headings)
    return has_reference and not words().acceptances.isdisjoint(keys)


def _holds_ratings(sheet: Worksheet, column: int, heading: Heading, labels: Set[str], is_analysed: bool) -> bool:
    cells = cells_of(sheet)[:, column]
    codes, counts = np.unique(cells[cells != EMPTY], return_counts=True)
    if not 0 < len(codes) <= _MOST_LABELS:
        return False
    texts = sheet.pool.texts(codes)

    def mostly(flags: list[bool]) -> bool:
        return bool(counts[flags].sum() >= _NEARLY_ALL * counts.sum())

    if heading.sense in RATINGS or heading.trial is not None:
        is_measured = sum(map(is_number, texts)) > MAX_GRADES
        return not is_measured and mostly([not is_no_label(text) for text in texts])
    if all(map(is_number, texts)):
        # Small numbers are also the codes of machines and shifts, and the levels of an experiment.
        if is_analysed or len(texts) < 2 or heading.sense not in (None, Sense.STANDARD, Sense.REFERENCE):
            return False
        return mostly([rating_key(text) in (labels or {"0", "1"}) for text in texts])
    return mostly([is_mark(text) or rating_key(text) in labels for text in texts])


def _repeats_parts(ids: Codes, heading: Heading, others: Sequence[Codes]) -> bool:
    """Whether the column can be the parts of a table with one rating to a row."""
    parts = len(distinct(ids))
    if parts < _FEWEST_PARTS or len(ids) < 2 * parts * _NEARLY_ALL:
        return False
    if heading.sense in PARTS:
        return True
    # Under any name, every part meets every appraiser, and only a few times.
    for names in others:
        pairs, possible = len(np.unique(np.c_[ids, names], axis=0)), parts * len(distinct(names))
        if possible > parts and pairs >= _NEARLY_ALL * possible and len(ids) <= _MOST_TRIALS * pairs:
            return True
    return False
