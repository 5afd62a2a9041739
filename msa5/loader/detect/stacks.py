"""Headers of several rows: which rows belong to one, and what stands above each column."""

from __future__ import annotations

import re
from collections import defaultdict
from dataclasses import replace

import numpy as np

from msa5.loader.cells.sheet import Sheet
from msa5.loader.content import Shape, shape
from msa5.loader.detect.block import Block
from msa5.loader.headings import PARTS, RATINGS, TRIALS, Heading, is_generic, read_as_name, read_heading
from msa5.loader.vocabulary import Sense, field_name, word_key, words

CORNERS = (Sense.APPRAISER, *TRIALS)
"""Above the parts, these words label the header's rows."""
_MOST_ROWS = 3  # Above, and below, the row that says "Part"
_COMPARED_ROWS = 60  # A row of ratings is known by its cells coming again in this many rows below.
_SHARED = 1 / 3  # Of a row's cells. With two trials, every other one stands under a name's second column.
_ROMAN = {"I": "1", "II": "2", "III": "3", "IV": "4", "V": "5"}
_DATE = re.compile(r"\d+[./-]\d+[./-]\d\d")
_SPANNED = (None, Sense.RATING, Sense.WEAK_RATING)


def stacked_block(sheet: Sheet, row: int, anchor: int, columns: range) -> Block:
    """The block whose header holds this row. `anchor` is the column of the parts."""
    top, end = row, row + 1
    while end <= min(row + _MOST_ROWS, len(sheet.codes) - 1) and _goes_on(sheet, row, end, anchor, columns):
        end += 1
    stacks = _stacks(sheet, range(top, end), columns, anchor)
    while top > max(row - _MOST_ROWS, 0) and _needs_row_above(sheet, top - 1, anchor, stacks):
        top -= 1
        stacks = _stacks(sheet, range(top, end), columns, anchor)
    for column, stack in stacks.items():  # A heading that is merged over two rows has its text in the upper one.
        if not stack and read_heading(above := sheet.text(top - 1, column)).sense and ":" not in above:
            stack.append(above)
    return Block(sheet, range(top, end), range(end, len(sheet.codes)), stacks, read_stacks(stacks, anchor))


def _goes_on(sheet: Sheet, first: int, row: int, anchor: int, columns: range) -> bool:
    """Whether the row still belongs to the header, with trials, names or units."""
    top, corner = sheet.text(first, anchor), sheet.text(row, anchor)
    is_unknown_heading = not top and shape(corner) == Shape.WORDS
    if corner and not corner.startswith(("(", "[")) and not is_unknown_heading:
        sense, key = read_heading(corner).sense, word_key(corner)
        if sense is Sense.PART and corner != top:
            return read_heading(top).sense in CORNERS
        return corner == top or (len(key) != 1 and (sense in (Sense.WEAK_PART, *CORNERS) or key in words().affixes))
    codes = sheet.codes[:, columns.start : columns.stop]
    cells, above = codes[row], codes[row - 1]
    filled = cells != 0
    if not filled[anchor - columns.start + 1 :].any():  # A caption such as "Bad parts", left of the parts
        return False
    recurs = (codes[row + 1 : row + _COMPARED_ROWS] == cells).any(axis=0) & filled
    under_shared = ((above == 0) | (above == np.roll(above, 1))) & filled
    # Trial numbers may recur below as grades, but they stand under a name that several columns share.
    return bool(
        (recurs.sum() * 2 <= filled.sum() and not is_unknown_heading) or under_shared.sum() >= _SHARED * filled.sum()
    )


def _needs_row_above(sheet: Sheet, above: int, anchor: int, stacks: dict[int, list[str]]) -> bool:
    """Whether the headings repeat or are missing, and the row above tells them apart."""
    headings = {column: read_heading(" ".join(stack)) for column, stack in stacks.items() if column != anchor}
    loose = {column: each for column, each in headings.items() if each.sense in (*_SPANNED, Sense.HELPER)}
    upper = {sheet.text(above, column) for column in loose} - {""}
    texts = [each.text for each in loose.values() if each.text and each.sense is not Sense.HELPER]
    repeat = len(set(texts)) < len(texts)
    # "Appraiser: | Ana | Date: | 3.11.2026" is a caption, and names no three appraisers.
    is_caption = any(text.endswith(":") or field_name(text.partition(":")[0]) for text in upper)
    if len(upper) < 2 or (is_caption and not repeat):
        return False
    if read_heading(sheet.text(above, anchor)).sense in CORNERS:
        return True
    repeat |= bool(texts) and all(map(_DATE.match, upper))
    return repeat or not texts


def _stacks(sheet: Sheet, rows: range, columns: range, anchor: int) -> dict[int, list[str]]:
    """Each column's heading cells. An upper cell spans the columns to its right, as merged cells do."""
    stacks: dict[int, list[str]] = {column: [] for column in columns}
    for row in reversed(rows):
        line = dict(zip(columns, sheet.texts(row, slice(columns.start, columns.stop)), strict=True))
        if "II" in line.values():
            line = {column: _ROMAN.get(text, text) for column, text in line.items()}
        # Dates tell nobody's ratings apart, and nor does one instruction such as "enter result" under every heading.
        texts = [text for text in line.values() if text and not text.startswith("(")]
        is_instruction = (
            row > rows.start and len(texts) > 1 and len(set(texts)) == 1 and not read_heading(texts[0]).trial
        )
        line = {
            c: "" if _DATE.match(text) or (is_instruction and text == texts[0]) else text for c, text in line.items()
        }
        spanned = [
            c for c in columns if stacks[c] and c != anchor and read_heading(" ".join(stacks[c])).sense in _SPANNED
        ]
        for column, text in (line | _spread(line, spanned, stacks, anchor)).items():
            if text and text not in stacks[column][:1]:
                stacks[column].insert(0, text)
    return stacks


def _spread(line: dict[int, str], spanned: list[int], stacks: dict[int, list[str]], anchor: int) -> dict[int, str]:
    groups: list[list[int]] = []
    for column in spanned:
        if not groups or any(stacks[column] == stacks[other] for other in groups[-1]):
            groups.append([])
        groups[-1].append(column)
    captions = [list(dict.fromkeys(line[column] for column in group if line[column])) for group in groups]
    if len(groups) > 1 and len({len(group) for group in groups}) == 1 and all(captions):
        # Over 1 2 3 1 2 3, a name belongs to its group, over whichever of the three it was typed.
        return {column: " ".join(texts) for group, texts in zip(groups, captions, strict=True) for column in group}
    spread, last = {}, ""
    for column, text in line.items():
        last = "" if column == anchor else text or last
        spread[column] = last
    return {column: spread[column] for column in spanned}


def read_stacks(stacks: dict[int, list[str]], anchor: int) -> dict[int, Heading]:
    headings = {column: _joined(stack, column == anchor) for column, stack in stacks.items()}
    # "Trial 1 (Ana)" and "Trial 1 (Ben)" differ only in their brackets, which then hold names and not units.
    alike: dict[Heading, set[str]] = defaultdict(set)
    for heading in headings.values():
        if heading.text.endswith((")", "]", "）")) and heading.sense in (None, Sense.RATING, Sense.APPRAISER):
            alike[replace(heading, text="")].add(heading.text)
    named = {text for texts in alike.values() if len(texts) > 1 for text in texts}
    headings |= {column: read_as_name(each.text) for column, each in headings.items() if each.text in named}
    return headings | _named_codes(stacks)


def _joined(stack: list[str], is_anchor: bool) -> Heading:
    whole = read_heading(" ".join(stack))
    # Under "Inspector 1", "Mia Kent" is the name.
    cells = list(map(read_heading, stack))
    if any(each.appraiser and not (each.names_appraiser or each.trial) for each in cells):
        named = [each.text for each in cells if not (each.names_appraiser and is_generic(each.appraiser))]
        whole = replace(read_heading(" ".join(named)), text=whole.text)
    senses = [read_heading(text).sense for text in stack]
    if is_anchor and (part := next((sense for sense in PARTS if sense in senses), None)):
        return Heading(whole.text, part)
    if whole.sense or len(stack) < 2:
        return whole
    if senses[-1] and senses[-1] not in RATINGS:
        return Heading(whole.text, senses[-1])
    if senses[0] and whole.trial is None and senses[0] not in (*CORNERS, *RATINGS):
        return Heading(whole.text, senses[0])
    return whole


def _named_codes(stacks: dict[int, list[str]]) -> dict[int, Heading]:
    """Where "Ines" stands above or below any of A-1, A-2 and A-3, they are her trials."""
    codes: dict[int, Heading] = {}
    names: dict[str, str] = {}
    for column, stack in stacks.items():
        headings = list(map(read_heading, stack))
        for code in (each for each in headings if len(each.appraiser) == 1 and each.trial is not None):
            codes[column] = replace(code, text=" ".join(stack))
            for other in (each for each in headings if each.appraiser and each.trial is None):
                names.setdefault(code.appraiser, other.appraiser)
    if len(set(names.values())) < max(len(names), 2):  # One title may span them all.
        return {}
    return {
        column: replace(code, appraiser=names.get(code.appraiser, code.appraiser)) for column, code in codes.items()
    }
