"""Whether a worksheet on which no agreement analysis was run may hold a study all the same.

A project keeps all the data of an improvement together: control charts, capability, a gauge R&R. Those are passed over
without a question. What has the shape of an attribute study is not.
"""

from __future__ import annotations

import re
from collections.abc import Sequence, Set
from itertools import combinations

import numpy as np

from msa5.loader.cells.minitab import Worksheet
from msa5.loader.content import MAX_GRADES, is_mark, is_no_label, is_number, rating_key
from msa5.loader.headings import APPRAISERS, PARTS, RATINGS, Heading, read_heading
from msa5.loader.minitab.commands import cells_of, column_names
from msa5.loader.vocabulary import Sense, word_key, word_keys, words
from msa5.text.pool import EMPTY, Codes, distinct

_PLAIN_NUMBER = re.compile(r"-?[0-9]{1,15}(\.[0-9]+)?")
_MOST_LABELS = 50  # The limit of a study's categories
_FEWEST_PARTS = 5  # A column with fewer values names shifts or machines.
_MOST_TRIALS = 10  # More rows for each pair of values are a log of production.
_NEARLY_ALL = 0.8  # A study may lack some rows, and a column of ratings may hold some mistakes.
_ANALYTIC_TRIALS, _MOST_ANALYTIC_PARTS = 20, 30  # AIAG's method checks about eight parts 20 times each.
_COMPARED_COLUMNS, _COMPARED_ROWS = 12, 20_000  # Ids and names stand near the left, and repeat early.


def may_hold_study(sheet: Worksheet, labels: Set[str]) -> bool:
    """`labels` are the `rating_key` of each rating in the project's known studies."""
    headings, cells = list(map(read_heading, column_names(sheet))), cells_of(sheet)
    if counts_acceptances(headings) or _runs_from_never_to_always(sheet) or _repeats_ratings(sheet, headings):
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


def counts_acceptances(headings: Sequence[Heading]) -> bool:
    """The table of the analytic method."""
    keys = {key for heading in headings for key in (word_key(heading.text), *word_keys(heading.text))}
    has_reference = any(heading.sense in (Sense.REFERENCE, Sense.STANDARD) for heading in headings)
    return has_reference and not words().acceptances.isdisjoint(keys)


def _runs_from_never_to_always(sheet: Worksheet) -> bool:
    """The table of the analytic method under any names: counts from 0 to 20 that follow a measured value."""
    cells = cells_of(sheet)[:, :_COMPARED_COLUMNS]
    if not _FEWEST_PARTS <= len(cells) <= _MOST_ANALYTIC_PARTS:
        return False
    texts = [sheet.pool.texts(column) for column in cells.T]
    numbers = [np.array(each, float) for each in texts if all(map(_PLAIN_NUMBER.fullmatch, each))]
    counts = [each for each in numbers if not (each % 1).any() and (each.min(), each.max()) == (0, _ANALYTIC_TRIALS)]
    values = [each for each in numbers if (each % 1).any() and np.ptp(each)]
    return any(abs(np.corrcoef(count, value)[0, 1]) >= _NEARLY_ALL for count in counts for value in values)


def _repeats_ratings(sheet: Worksheet, headings: Sequence[Heading]) -> bool:
    """One rating to a row, under any names and labels.

    Ratings nearly agree within each part, or nearly agree with a standard. A batch or a factor agrees wholly or not
    at all.
    """
    cells = cells_of(sheet)[:_COMPARED_ROWS, :_COMPARED_COLUMNS].T
    graded = [
        column
        for position, column in zip(sheet.columns, cells, strict=False)
        if position not in sheet.analysed and _holds_grades(sheet, column)
    ]
    has_standard = any(_NEARLY_ALL <= np.mean(one == other) < 1 for one, other in combinations(graded, 2))
    return any(
        (has_standard or any(_NEARLY_ALL <= _share_of_majority(ids, column) < 1 for column in graded))
        and _repeats_parts(ids, headings[index], [*cells[:index], *cells[index + 1 :]])
        for index, ids in enumerate(cells)
    )


def _holds_grades(sheet: Worksheet, cells: Codes) -> bool:
    codes = distinct(cells[cells != EMPTY])
    if not 1 < len(codes) <= MAX_GRADES or np.mean(cells != EMPTY) < _NEARLY_ALL:
        return False
    # A nearly constant column agrees with everything.
    is_varied = np.unique(cells, return_counts=True)[1].max() < _NEARLY_ALL * len(cells)
    return bool(is_varied) and all(text.isdecimal() or not is_number(text) for text in sheet.pool.texts(codes))


def _share_of_majority(ids: Codes, cells: Codes) -> float:
    """The share of the cells that hold the commonest value of their id."""
    owners, values = (np.unique(each, return_inverse=True)[1] for each in (ids, cells))
    counts = np.zeros((owners.max() + 1, values.max() + 1), int)
    np.add.at(counts, (owners, values), 1)
    return float(counts.max(axis=1).sum() / len(cells))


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
