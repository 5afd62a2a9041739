"""Turning a sheet on its side, so that a table with a column per part reads like any other."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

import numpy as np

from msa5.loader.cells import Sheet
from msa5.loader.locate import MAX_COLUMNS
from msa5.loader.rows import names_score

_MOST_BANDS = 10
_MOST_GAPS = 60


def turned(sheet: Sheet) -> Iterator[Sheet]:
    """A view for each band of parts. It lacks the header block and any summary, which would become columns."""
    if len(sheet.codes) > MAX_COLUMNS:
        return
    filled = np.count_nonzero(sheet.codes, axis=1)
    top = int((filled >= 0.7 * filled.max()).argmax())
    after_gaps = top + 1 + np.flatnonzero(np.diff(sheet.rows[top:]) > 1)
    for start, end in pairwise([top, *_further_bands(sheet, top), len(filled)]):
        gaps = after_gaps[(after_gaps > start) & (after_gaps < end)][-_MOST_GAPS:].tolist()
        stop = next((row for row in gaps if _is_summary(sheet, range(start, row), range(row, end))), end)
        codes = np.zeros_like(sheet.codes)
        codes[start:stop] = sheet.codes[start:stop]
        yield replace(sheet, codes=codes).transposed()


def _further_bands(sheet: Sheet, top: int) -> list[int]:
    """The rows that start like the header, and go on with other parts."""
    header, corner = sheet.codes[top], sheet.codes[top].nonzero()[0][0]
    alike = (top + 1 + np.flatnonzero(sheet.codes[top + 1 :, corner] == header[corner])).tolist()
    bands = []
    for row in alike if len(alike) < _MOST_BANDS else []:
        ids = sheet.pool.texts(np.setdiff1d(sheet.codes[row], header)[:50])
        if len(np.intersect1d(sheet.codes[row], header)) < 6 and sum(map(names_score, ids)) * 2 <= len(ids) > 0:
            bands.append(row)
    return bands


def _is_summary(sheet: Sheet, table: range, rest: range) -> bool:
    """Narrow, with words such as "Total", and not made of the table's labels."""
    above, below = sheet.codes[table], sheet.codes[rest]
    if len(above) < 2 or np.count_nonzero(below, axis=1).max() * 2 >= np.count_nonzero(above[0]):
        return False
    alike = np.isin(below[below != 0], above[1:, above.shape[1] // 2 :]).mean()
    return bool(alike < 0.5) and any(map(names_score, sheet.pool.texts(below[:2, :20].ravel())))
