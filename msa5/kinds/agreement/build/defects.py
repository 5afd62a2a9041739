"""Each part's defect class, from a column of them."""

from __future__ import annotations

import numpy as np

from msa5.kinds.agreement.build.design import Names
from msa5.kinds.agreement.build.standards import per_part
from msa5.kinds.agreement.study import MAX_CATEGORIES
from msa5.observations import Observations
from msa5.settings import Settings
from msa5.text.errors import InputError
from msa5.text.messages import Message, msg


def defects(entries: Observations, parts: Names, settings: Settings) -> tuple[tuple[str, ...], list[Message]]:
    """The classes, and a note if the column holds none.

    A column that only its heading suggests may hold what each appraiser saw, or free text. One that the setting
    `defect_column` names must hold classes.
    """
    is_named = entries.pool.ask(_has_words, entries.value).astype(bool)
    entries = entries.where(is_named & (parts.index(entries.part) >= 0))
    if not len(entries):
        return (), []
    classes = Names.among(entries.pool, entries.value, sort=True)
    try:
        if len(classes.names) > MAX_CATEGORIES:
            raise InputError(msg("The defect column has more than the limit of 50 classes."), "defect_column")
        nothing = np.full(len(parts.names), -1)
        found = per_part(entries, classes.index(entries.value), parts, nothing, msg("defect classes"))
    except InputError:
        if settings.defect_column:
            raise
        return (), [msg("The defect column does not give each part one class of a few, so it was not used.")]
    return tuple(np.array([*classes.names, ""], object)[found].tolist()), []


def _has_words(text: str) -> bool:
    """A dash stands for no defect."""
    return any(map(str.isalnum, text))
