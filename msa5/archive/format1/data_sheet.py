"""The data sheet of release 1.0. Its labels and breaks depended on the width of type, so they are read off the page."""

from __future__ import annotations

import math
from collections.abc import Iterator
from string import ascii_uppercase

import numpy as np

from msa5.archive.comparison import plain
from msa5.archive.format1.study import BLANK, StoredStudy
from msa5.archive.format1.tables import Row

_MOST_PARTS, _MOST_LINES, _DISPUTED_LINES = 1000, 1200, 300
_NO_RATING = "·"


def rows(study: StoredStudy, printed: str) -> Iterator[Row]:
    """`printed` is the plain text of the study's pages."""
    width, marks = _width(study, printed), np.array([*_labels(study, printed), _NO_RATING], object)
    starts = range(0, len(study.columns), width)
    shown = np.arange(len(study.parts))
    if len(shown) > _MOST_PARTS or len(shown) * len(starts) > _MOST_LINES:
        counts = study.deviations.sum(axis=0)
        most = min(_DISPUTED_LINES // len(starts), np.count_nonzero(counts))
        shown = np.sort(np.argsort(-counts, kind="stable")[:most])
    wrong = study.deviations & (study.standard != BLANK)
    for start in starts:
        for part in shown:
            ratings, value = study.ratings[:, part], study.values[part]
            cells = [mark + "*" * bool(is_wrong) for mark, is_wrong in zip(marks[ratings], wrong[:, part], strict=True)]
            yield [
                study.parts[part],
                *cells[start : start + width],
                marks[study.standard[part]] if study.has_standard else "",
                "" if value is None else study.say.measure(value),
                _code(study, ratings[ratings != BLANK].tolist()),
            ]


def _width(study: StoredStudy, printed: str) -> int:
    """How many columns of ratings the first table has. Without one, as no part is disputed, any number will do."""
    names = study.appraisers
    if max(map(len, names)) <= 3:
        tags = names
    else:
        tags = list(ascii_uppercase) if len(names) <= 26 else [str(number + 1) for number in range(len(names))]
    head, width = study.say("Part"), 0
    for name, trial in study.columns:
        tag = tags[names.index(name)]
        head += f"{tag}{trial}" if tag.isalpha() else f"{tag}-{trial}"
        if plain(study.say.spell(head)) not in printed:
            break
        width += 1
    return width or math.prod(study.ratings.shape)


def _labels(study: StoredStudy, printed: str) -> list[str]:
    """The categories' own names, unless a legend gives numbers for them."""
    if len(study.categories) == 2 and len(study.accept) == 1:
        numbers = ["1" if good else "0" for good in study.good]
    else:
        numbers = [str(number + 1) for number in range(len(study.categories))]
    legend = "; ".join(f"{number} = {name}" for number, name in zip(numbers, study.categories, strict=True))
    return numbers if plain(study.say.spell(legend)) in printed else study.categories


def _code(study: StoredStudy, ratings: list[int]) -> str:
    if not ratings:
        return _NO_RATING
    if not study.accept:
        return "=" if len(set(ratings)) == 1 else "×"
    accepted = study.good[ratings]
    return "+" if accepted.all() else "×" if accepted.any() else "−"
