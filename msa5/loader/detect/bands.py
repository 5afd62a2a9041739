"""Finding transposed tables: a row of part ids, and under it a row for each appraiser and trial."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

import numpy as np

from msa5.loader.cells.sheet import Sheet
from msa5.loader.content import Shape, is_no_label, names_score, shape
from msa5.loader.detect.block import Block
from msa5.loader.detect.headers import MAX_LINES, TOP_ROWS
from msa5.loader.detect.sample import NEARLY_ALL
from msa5.loader.detect.stacks import read_stacks
from msa5.loader.headings import APPRAISERS, PARTS, RATINGS, TRIALS, Heading, read_heading
from msa5.loader.vocabulary import Sense, field_name, word_keys, words

_FEWEST_PARTS = 3
_MOST_LABEL_COLUMNS = 12  # An online form's export has this many before its first question.
_FACTS = (Sense.STANDARD, Sense.REFERENCE, Sense.CODE, Sense.DEFECT)


def band_candidates(sheet: Sheet) -> Iterator[list[Block]]:
    """For each row that could list the parts, its band and the further bands that start like it."""
    if len(sheet.codes) > MAX_LINES:
        return
    for row in range(min(len(sheet.codes) - 1, TOP_ROWS)):
        if (start := _first_id(sheet, row)) is None:
            continue
        labels = sheet.codes[:, :start]
        alike = (labels == labels[row]).all(axis=1)
        tops = [
            row,
            *(each for each in np.flatnonzero(alike).tolist() if each > row and _lists_ids(sheet, each, start)),
        ]
        yield [_band(sheet, top, end, start) for top, end in pairwise([*tops, len(sheet.codes)])]


def numbers_a_part(text: str) -> bool:
    """As "Part 7" does, or an online form's question "Rate each sample [Sample 7]"."""
    keys = word_keys(text)
    return any(words().columns.get(word) is Sense.PART and number.isdigit() for word, number in pairwise(keys))


def _is_id(text: str) -> bool:
    return numbers_a_part(text) or shape(text) in (Shape.NUMBER, Shape.WITH_DIGITS)


def _first_id(sheet: Sheet, row: int) -> int | None:
    texts = sheet.texts(row, slice(_MOST_LABEL_COLUMNS + 1))
    senses = [read_heading(text).sense for text in texts]
    start = next((column for column, text in enumerate(texts) if column and _is_id(text)), None)
    # Parts with names follow the last heading such as "Part" or "Trial".
    corners = [column for column, sense in enumerate(senses[:start]) if sense in (*PARTS, *APPRAISERS, *TRIALS)]
    if corners and (start is None or not any(senses[corners[-1] + 1 : start])):
        start = corners[-1] + 1 + next((n for n, text in enumerate(texts[corners[-1] + 1 :]) if text), 0)
    if (
        start is None
        or any(sense in _FACTS for sense in senses[:start])
        or names_score(next(filter(None, texts[:start]), ""))
    ):
        return None
    filled = np.count_nonzero(sheet.codes[row : row + _MOST_LABEL_COLUMNS, start:], axis=1)
    if any(text.endswith(":") for text in texts[start:]) or filled[0] < max(_FEWEST_PARTS, filled.max() / 2):
        return None
    return start if _lists_ids(sheet, row, start) else None


def _lists_ids(sheet: Sheet, row: int, start: int) -> bool:
    cells = sheet.codes[row, start:]
    ids = cells[cells != 0]
    are_scores = sum(names_score(text) and not _is_id(text) for text in sheet.pool.texts(ids[:TOP_ROWS])) * 2 > len(
        ids[:TOP_ROWS]
    )
    return (
        len(ids) > 0 and len(np.unique(ids)) >= NEARLY_ALL * len(ids) and not are_scores
    )  # One in ten may be mistyped.


def _band(sheet: Sheet, top: int, end: int, start: int) -> Block:
    cells = sheet.codes[top + 1 : end, start:][:, sheet.codes[top, start:] != 0]
    cells = cells[:, cells.any(axis=0)]
    labels = np.count_nonzero((cells != 0) & (sheet.pool.ask(is_no_label, cells) == 0), axis=1)
    figures = np.count_nonzero(cells, axis=1) - labels
    rows = [top + 1 + row for row in np.flatnonzero(labels * 2 > cells.shape[1]).tolist()]
    last = max(rows, default=top)
    # Rows with few ratings, or with reference values, still belong to the band if no gap or summary comes first.
    while last + 1 < end and sheet.rows[last + 1] == sheet.rows[last] + 1:
        is_fact = any(read_heading(text).sense in _FACTS for text in sheet.texts(last + 1, slice(start)))
        if figures[last - top] and not is_fact:
            break
        last += 1
    stacks = {top: list(filter(None, sheet.texts(top, slice(start))))}
    above: list[str] = [""] * start
    for row in range(top + 1, last + 1):
        texts = sheet.texts(row, slice(start))
        if row == top + 1 and read_heading(sheet.text(row, start)).sense in RATINGS:  # A second row of headings
            continue
        # A name may stand once for all its trials.
        first = next((column for column, text in enumerate(texts) if text), start)
        above = stacks[row] = [*above[:first], *texts[first:]]
    headings = _row_headings(stacks, [read_heading(text).sense for text in sheet.texts(top, slice(start))], top)
    stacks = {row: list(filter(None, stack)) for row, stack in stacks.items()}
    return Block(sheet.transposed(), range(start), range(start, sheet.codes.shape[1]), stacks, headings, part=top)


def _row_headings(stacks: dict[int, list[str]], senses: list[Sense | None], top: int) -> dict[int, Heading]:
    """Where the label columns have headings such as "Appraiser", those say what a row holds."""
    headings = read_stacks({row: list(filter(None, stack)) for row, stack in stacks.items()}, top)
    who = next((senses.index(sense) for sense in APPRAISERS if sense in senses), None)
    when = next((senses.index(sense) for sense in TRIALS if sense in senses), None)
    if who is None and len(senses) > 2:  # An export also has ids and time stamps. The names are the only words.
        wordy = [
            n
            for n in range(len(senses))
            if all(shape(stack[n]) == Shape.WORDS for row, stack in stacks.items() if row != top)
        ]
        who = wordy[-1] if wordy else None
    for row, stack in stacks.items():
        if row == top:
            continue
        facts = [sense for text in stack if (sense := read_heading(text).sense) in _FACTS]
        lacks_trial = (
            when is not None
            and not stack[when]
            and any(other[when].isdigit() for other in stacks.values() if other is not stacks[top])
        )
        if not facts and (
            lacks_trial or Sense.HELPER in (read_heading(text).sense for text in stack[(who or 0) + 1 :])
        ):
            headings[row] = Heading(headings[row].text, Sense.HELPER)
        elif facts or any(text.endswith(":") or field_name(text.partition(":")[0]) for text in stack):
            headings[row] = Heading(headings[row].text, facts[-1] if facts else Sense.OTHER)
        elif who is not None and len(senses) > 1 and shape(stack[who]) < Shape.FOOTER:
            trial = read_heading(" ".join(stack[who + 1 :]) if when is None else stack[when]).trial
            named = Heading(
                headings[row].text, None, stack[who], trial if when is not None or len(senses) == 2 else None
            )
            headings[row] = replace(named, names_appraiser=bool(stack[who]), names_trial=named.trial is not None)
    return headings
