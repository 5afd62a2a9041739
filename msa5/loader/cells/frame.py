"""A pandas DataFrame as cells."""

from __future__ import annotations

import hashlib
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from msa5.loader.cells.sheet import MAX_CELLS, Sheet
from msa5.text.pool import Pool, too_many_cells
from msa5.text.values import as_text

if TYPE_CHECKING:
    import pandas as pd


def read_frame(frame: pd.DataFrame) -> tuple[Sheet, str]:
    """The cells, with the column labels as header rows, and a SHA-256 of them. A named index is a column."""
    if frame.size > MAX_CELLS:
        raise too_many_cells()
    names = [name for name in frame.index.names if name is not None and name not in frame.columns]
    if frame.index.names == [None] and frame.index.inferred_type == "string":  # As frame.T leaves it
        frame = frame.reset_index(names=frame.columns.name or "Unnamed: index")
    elif names:
        frame = frame.reset_index(names)
    pool, levels = Pool(), frame.columns.nlevels
    codes = np.zeros((levels + len(frame), frame.shape[1]), np.int32)
    for position, (label, column) in enumerate(frame.items()):
        headings = map(as_text, label if isinstance(label, tuple) and levels > 1 else [label])
        codes[:levels, position] = pool.add("" if text.startswith("Unnamed: ") else text for text in headings)
        # True and 1 are equal as keys, so a column of mixed types is turned into text first.
        values = column.map(as_text, na_action="ignore") if column.dtype == object else column
        numbers, distinct = values.factorize()
        codes[levels:, position] = pool.add([*map(as_text, distinct.tolist()), ""])[numbers]
    digest = hashlib.sha256(codes.tobytes() + "\n".join(pool.texts(np.unique(codes))).encode(errors="replace"))
    return replace(Sheet.of("", "frame", pool, codes), label_rows=levels), digest.hexdigest()
