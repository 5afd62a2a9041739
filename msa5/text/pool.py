"""The distinct texts of one file.

Each text is stored once, and a grid of cells holds its number. Words are then looked up once per text, not once per
cell, and everything after that is array work.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from itertools import count, islice

import numpy as np
from numpy.typing import NDArray

from msa5.text.errors import InputError
from msa5.text.messages import msg
from msa5.text.values import name_key, tidy, unguarded

Codes = NDArray[np.int32]
Index = NDArray[np.intp]
Flags = NDArray[np.bool_]
EMPTY = 0
_MAX_TEXTS = 5_000_000  # An id and a time stamp for each of 2 million ratings, with room to spare
_SORT_BELOW = 5000  # For fewer cells than this, sorting is faster than counting.
_WHOLE = re.compile(r"(?<=\d)\.0$")
_ERROR = re.compile(r"#[A-ZÄÖÜ¡¿_/0]+[!?]|#N/[AD]|#NV|Err:\d+")


def distinct(codes: Codes) -> Codes:
    """Like np.unique, in linear time."""
    if codes.size < _SORT_BELOW:
        return np.unique(codes)
    return np.flatnonzero(np.bincount(codes.ravel())).astype(np.int32)


def is_error(text: str) -> bool:
    """#N/A, #DIV/0!, #BEZUG! and their like."""
    return text[:1] in "#E" and _ERROR.fullmatch(text) is not None


def id_text(text: str) -> str:
    """Ids are text, so 007 is not 7 and 1.10 is not 1.1. Only the ".0" that exports add is dropped."""
    return _WHOLE.sub("", text) if text[:-2].isdigit() else text


def too_many_cells() -> InputError:
    return InputError(msg("The file holds more cells than a study within the limit of 2 million ratings needs."))


def _id_key(text: str) -> str:
    return text if text.isascii() and text.isdigit() else name_key(id_text(text))


class Pool:
    """Number 0 is the empty text."""

    def __init__(self) -> None:
        self._codes: dict[str, int] = defaultdict(count(1).__next__, {"": EMPTY})
        self._raw: list[str] = [""]
        self._keys: dict[Hashable, int] = defaultdict(count(1).__next__, {"": EMPTY})
        self._answers: dict[Callable[[str], Hashable], Codes] = {}

    def add(self, texts: Iterable[str]) -> Codes:
        before = len(self._codes)
        codes = np.fromiter(map(self._codes.__getitem__, texts), np.int32)
        self._raw += list(islice(reversed(self._codes), len(self._codes) - before))[::-1]
        if len(self._raw) > _MAX_TEXTS:
            raise too_many_cells()
        return codes

    def __getitem__(self, code: int | np.integer) -> str:
        if (text := self._raw[code]).isascii() and text.isalnum():
            return text
        return unguarded(tidy(text)).replace("：", ":")  # Labels end in a colon, in Chinese forms a wide one.

    def texts(self, codes: Codes) -> list[str]:
        return [self[code] for code in codes.tolist()]

    def with_pieces(self, separators: re.Pattern[str]) -> Iterator[tuple[int, str]]:
        """The number and the untidied text of each that the separators cut into more than two pieces."""
        mixed = ((code, raw) for code, raw in enumerate(self._raw) if not raw.isalnum())
        return ((code, raw) for code, raw in mixed if len(separators.split(raw, 2)) > 2)

    def without_spaces(self, codes: Codes) -> Codes:
        """Cells that hold only white space become empty."""
        blank = [code for code, raw in enumerate(self._raw) if not raw[:1].isalnum() and not tidy(raw)]
        return codes if len(blank) == 1 else np.where(np.isin(codes, blank), EMPTY, codes).astype(np.int32)

    def ask(self, question: Callable[[str], int], codes: Codes) -> Codes:
        """The answer for each cell's text, worked out once per text."""
        return self._remembered(question, question, codes)

    def keys(self, key: Callable[[str], Hashable], codes: Codes) -> Codes:
        """Equal numbers for texts with equal keys. The key "" has the number 0."""
        return self._remembered(key, lambda text: self._keys[key(text)], codes)

    def names(self, codes: Codes) -> Codes:
        """Equal numbers for the spellings of one name or id."""
        return self.keys(_id_key, codes)

    def _remembered(self, topic: Callable[[str], Hashable], answer: Callable[[str], int], codes: Codes) -> Codes:
        answers = self._answers.get(topic, np.empty(0, np.int32))
        if len(answers) < len(self._raw):
            unknown = np.full(len(self._raw) + len(self._raw) // 8 - len(answers), -1, np.int32)
            answers = self._answers[topic] = np.concatenate([answers, unknown])
        if (known := answers.take(codes)).min(initial=0) >= 0:
            return known
        new = distinct(codes[known < 0])
        answers[new] = [answer(self[code]) for code in new.tolist()]
        return answers.take(codes)
