"""A form's legend: which of its two labels means a good part."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from msa5.loader.vocabulary import meaning, word_key, words
from msa5.observations import Remark
from msa5.text.values import label_key, name_key

_WORD = r"[^\W\d][^\s=:,;/|()\d]*"
_LONGEST_LEGEND = 200  # Characters in one cell
_QUOTES = str.maketrans("", "", "\"'“”„«»")


def good_by_legend(lines: Sequence[Remark], labels: Sequence[str]) -> set[int]:
    """The indices of the labels that the legend makes good; both, if it contradicts itself."""
    found = [
        (index, line, *each) for line in lines for index, label in enumerate(labels) for each in _senses(line, label)
    ]
    # Below the table, "Accepted: 1" is more likely a count.
    entries = [
        (index, sense, equated)
        for index, line, sense, equated in found
        if sense is not None and (equated or line.is_above)
    ]
    # Without an equals sign, an entry counts only together with its opposite.
    has_both = len({sense for _, sense, _ in entries}) == 2
    entries = [(index, sense, equated) for index, sense, equated in entries if equated or has_both]
    # In "1 = crack" beside "1 = pass", the words that we know may explain another column.
    otherwise = {index for index, _, sense, equated in found if sense is None and equated}
    if any(index in otherwise for index, _, _ in entries):
        return set()
    return {index if sense else 1 - index for index, sense, _ in entries}


def explains(lines: Sequence[Remark], labels: Sequence[str]) -> bool:
    """Whether the legend gives one of the labels a meaning of its own, as in "+ = crack"."""
    if any(equated for line in lines for label in labels for _, equated in _senses(line, label)):
        return True
    # Without an equals sign, it takes an entry for each label: "+ crack, - no crack" or "crack: +, no crack: -".
    entries = [
        rf"(?<![^\s|(]){mark}(?::? |\|)[^\W\d]{{2}}|\w:[ |]?{mark}(?![^\s|,;)])" for mark in map(re.escape, labels)
    ]
    above = "|".join(cell[:_LONGEST_LEGEND] for line in lines if line.is_above for cell in line.cells)
    return all(re.search(entry, above) for entry in entries)


def _senses(line: Remark, label: str) -> Iterator[tuple[bool | None, bool]]:
    """Whether the line makes the label good, bad or something else, and whether it says so with an equals sign."""
    for left, right in pairwise(line.cells):
        for cell, word in ((left, right), *([(right, left[:-1])] if left.endswith(":") else [])):
            if label_key(cell) == label_key(label) and (sense := meaning(word)) is not None:
                yield sense, False
    text = name_key("|".join(cell for cell in line.cells if len(cell) < _LONGEST_LEGEND)).translate(_QUOTES)
    text = re.sub(r"\|?\s*=\s*\|?", "=", text.replace("表示", "="))
    # What follows "Agree:" explains a column of flags.
    captions = (caption for caption in re.finditer(r"([^\W\d]+) ?:", text) if word_key(caption[1]) in words().flags)
    text = text[: next((caption.start() for caption in captions), len(text))]
    token = rf"(?<![\w.+-]){re.escape(name_key(label))}(?!\w|[.,]\d)"
    # "0 = not OK": the words run to the next label.
    for sign, phrase in re.findall(rf"{token}(=|\s*[:–-]\s*)({_WORD}(?: {_WORD}(?![^\s=]*=))*)", text):
        yield meaning(phrase), sign == "="
    # "Non conforme = 0": all the words count, since the first may turn the sense.
    for phrase, sign in re.findall(rf"(?:^|(?<=[:,;/|(\d]))\s*({_WORD}(?: {_WORD})*)(=|\s*[:(]\s*){token}", text):
        if (sense := meaning(phrase)) is not None:
            yield sense, sign == "="
