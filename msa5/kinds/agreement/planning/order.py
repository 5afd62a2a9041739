"""The blind random order in which parts are put before the appraisers."""

from __future__ import annotations

import random
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from msa5.kinds.agreement.planning.design import Design

CODE_LETTERS = "BCDFGHJKLMNPRSTVWXZ"
"""No vowels, so that a code spells no word, and nothing that is mistaken for a digit."""
_SPARE_CODES = 4
"""There are so many times more codes than needed, so that a mistyped one is seldom another's."""


class Presentation(NamedTuple):
    """One part, put before one appraiser once. `trial` and `order` count from 1, and no two share a `code`."""

    appraiser: str
    trial: int
    order: int
    code: str
    part: str


def blind_order(design: Design, seed: int | None = None) -> list[Presentation]:
    """Every presentation, by appraiser and trial, with the parts of each trial in a fresh random order.

    Nobody gets the same part twice in a row. A seed makes the order and the codes repeatable.
    """
    chance = random.Random(seed)
    codes = _codes(len(design.parts) * len(design.appraisers) * design.trials, chance)
    presentations: list[Presentation] = []
    for appraiser, trial in product(design.appraisers, range(1, design.trials + 1)):
        parts = chance.sample(design.parts, len(design.parts))
        while trial > 1 and parts[0] == presentations[-1].part:
            chance.shuffle(parts)
        presentations += [Presentation(appraiser, trial, at, next(codes), part) for at, part in enumerate(parts, 1)]
    return presentations


def _codes(count: int, chance: random.Random) -> Iterator[str]:
    """Two letters and two or more digits, such as KX47. No spreadsheet takes that for a number or a date."""
    pairs = ["".join(pair) for pair in product(CODE_LETTERS, repeat=2)]
    digits = max(2, len(str(count * _SPARE_CODES // len(pairs))))
    for number in chance.sample(range(len(pairs) * 10**digits), count):
        yield f"{pairs[number % len(pairs)]}{number // len(pairs):0{digits}}"
