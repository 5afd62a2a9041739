"""Turning a sheet on its side, so that a table with a column per part reads like any other."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

import numpy as np

from msa5.loader.cells import Index, Sheet
from msa5.loader.locate import MAX_COLUMNS
from msa5.loader.rows import names_score

_MOST_BANDS = 10


def turned(sheet: Sheet) -> Iterator[Sheet]:
    """A view for each band of parts. It lacks the header block and any summary, which would become columns."""
    if len(sheet.codes) > MAX_COLUMNS:
        return
    filled = np.count_nonzero(sheet.codes, axis=1)
    top = int((filled >= 0.7 * filled.max()).argmax())
    after_gaps = top + 1 + np.flatnonzero(np.diff(sheet.rows[top:]) > 1)
    for start, end in pairwise([top, *_further_bands(sheet, top, after_gaps), len(filled)]):
        for row in after_gaps[(after_gaps > start) & (after_gaps < end)]:
            if filled[row:end].max() * 2 < filled[start] and _starts_summary(sheet, row, 2):
                end = row
                break
        codes = np.zeros_like(sheet.codes)
        codes[start:end] = sheet.codes[start:end]
        yield replace(sheet, codes=codes).transposed()


def _further_bands(sheet: Sheet, top: int, rows: Index) -> list[int]:
    """The rows that start like the header, and go on with other parts."""
    header, corner = sheet.codes[top], sheet.codes[top].nonzero()[0][0]
    alike = rows[sheet.codes[rows, corner] == header[corner]].tolist()
    return [
        row
        for row in (alike if len(alike) < _MOST_BANDS else [])
        if len(np.intersect1d(sheet.codes[row], header)) < 5 and not _starts_summary(sheet, row, 1)
    ]


def _starts_summary(sheet: Sheet, row: int, height: int) -> bool:
    return any(map(names_score, sheet.pool.texts(sheet.codes[row : row + height, :20].ravel())))
