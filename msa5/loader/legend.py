"""A form's legend: which of its two labels means a good part."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from msa5.loader.vocabulary import meaning
from msa5.settings.values import label_key, name_key

_WORD = r"[^\W\d][^\s=:,;/|()\d]*"
_QUOTES = str.maketrans("", "", "\"'“”„«»")


@dataclass(frozen=True)
class Line:
    """The filled cells of a row outside the table. Below the table, "Accepted: 1" is more likely a count."""

    cells: tuple[str, ...]
    is_above: bool


def good_by_legend(lines: Sequence[Line], labels: Sequence[str]) -> set[int]:
    """The indices of the labels that the legend makes good; both, if it contradicts itself."""
    entries = [
        (index if sense else 1 - index, sense, equated)
        for line in lines
        for index, label in enumerate(labels)
        for sense, equated in _senses(line, label)
        if equated or line.is_above
    ]
    # Without an equals sign, an entry counts only together with its opposite.
    has_both = len({sense for _, sense, _ in entries}) == 2
    return {good for good, _, equated in entries if equated or has_both}


def _senses(line: Line, label: str) -> Iterator[tuple[bool, bool]]:
    """What the line says that the label means, and whether it says so with an equals sign."""
    for left, right in pairwise(line.cells):
        for cell, word in ((left, right), *([(right, left[:-1])] if left.endswith(":") else [])):
            if label_key(cell) == label_key(label) and (sense := meaning(word)) is not None:
                yield sense, False
    text = name_key("|".join(cell for cell in line.cells if len(cell) < 200)).translate(_QUOTES)
    text = re.sub(r"\|?\s*=\s*\|?", "=", text.replace("表示", "="))
    token = rf"(?<![\w.+-]){re.escape(name_key(label))}(?!\w|[.,]\d)"
    # "0 = not OK": the words run to the next label.
    for sign, phrase in re.findall(rf"{token}(=|\s*[:–-]\s*)({_WORD}(?: {_WORD}(?![^\s=]*=))*)", text):
        if (sense := meaning(phrase)) is not None:
            yield sense, sign == "="
    # "Non conforme = 0": all the words count, since the first may turn the sense.
    for phrase, sign in re.findall(rf"(?:^|(?<=[:,;/|(\d]))\s*({_WORD}(?: {_WORD})*)(=|\s*[:(]\s*){token}", text):
        if (sense := meaning(phrase)) is not None:
            yield sense, sign == "="
