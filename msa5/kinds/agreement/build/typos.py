"""Telling a slip of the finger from a rare class."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator

from msa5.loader.vocabulary import meaning
from msa5.text.values import parse_number

_RARE = 2  # Cells
_FREQUENT = 5
_CODE = re.compile(r"(?<=\W)\w$|(?<=\D)\d+$|[+-]+$")


def mistyped(uses: Counter[str]) -> Iterator[tuple[str, str]]:
    """Each rare label that nearly spells a frequent one, with that one. "Class D" beside "Class C" is no slip."""
    words = {label: count for label, count in uses.items() if parse_number(label) is None}
    for rare in (label for label, count in words.items() if count <= _RARE and meaning(label) is None):
        for frequent in (label for label, count in words.items() if count >= _FREQUENT and len(label) > 1):
            are_codes = (
                _CODE.search(rare) and _CODE.sub("", rare) == _CODE.sub("", frequent) and meaning(frequent) is None
            )
            if (
                _one_slip_apart(rare, frequent)
                and not are_codes
                and (len(frequent) > 2 or meaning(frequent) is not None)
            ):
                yield rare, frequent


def _one_slip_apart(one: str, other: str) -> bool:
    """Whether one letter is added, left out, replaced, or swapped with the next."""
    start = next((n for n, (a, b) in enumerate(zip(one, other, strict=False)) if a != b), min(len(one), len(other)))
    one, other = one[start:], other[start:]
    return one[1:] in (other, other[1:]) or one == other[1:] or one[1::-1] + one[2:] == other
