"""Finding the headers of upright tables."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

import numpy as np

from msa5.loader.cells.sheet import Sheet
from msa5.loader.content import Shape, is_mark, is_no_label, is_number, shape
from msa5.loader.detect.block import Block, named_columns
from msa5.loader.detect.stacks import CORNERS, stacked_block
from msa5.loader.headings import PARTS, RATINGS, Heading, read_heading
from msa5.loader.vocabulary import Sense, field_name, word_key
from msa5.settings import Settings
from msa5.text.errors import InputError
from msa5.text.messages import msg
from msa5.text.pool import distinct

MAX_LINES = 3000
"""A table has at most this many columns or, transposed, rows."""
TOP_ROWS = 60
"""A header block, instructions and a legend take fewer rows than this."""
_SEARCHED_CELLS = 200_000  # A long table has one header or repeats it, so its first cells have every heading.
_DIGIT = re.compile(r"\d")
_MOST_BLOCKS = 2000
_NEAR_ROWS = 3  # On either side of a row
_COMPARED_HEADINGS = 2  # Blocks side by side go on alike after their part columns.
_LONGEST_PART_HEADING = 40


def headed_blocks(sheet: Sheet, part_heading: str) -> list[Block]:
    """A block for each heading such as "Part". A header that is printed again does not start a new one."""
    rows: list[tuple[int, list[Block]]] = []
    for row, anchors in _anchors(sheet, word_key(part_heading)).items():
        if rows and (row < rows[-1][1][0].body.start or _repeats(rows[-1][1][0], row - rows[-1][0])):
            continue
        if not _is_form_field(sheet, row, anchors[0]):
            blocks = [stacked_block(sheet, row, anchor, columns) for anchor, columns in _abreast(sheet, row, anchors)]
            rows.append((row, blocks))
        if len(rows) > _MOST_BLOCKS:
            raise InputError(msg("The sheet {name:q} holds more than 2,000 tables.", name=sheet.name))
    ends = [blocks[0].header.start for _, blocks in rows[1:]] + [len(sheet.codes)]
    return [
        replace(block, body=range(block.body.start, max(end, block.body.start)))
        for (_, blocks), end in zip(rows, ends, strict=False)
        for block in blocks
    ]


def unheaded_blocks(sheet: Sheet, settings: Settings, last_resort: bool) -> Iterator[Block]:
    """Candidates for a table without a heading such as "Part". With `last_resort`, it needs no word that we know."""
    columns = range(min(sheet.codes.shape[1], MAX_LINES))
    named = {word_key(name) for _, name in named_columns(settings)}
    filled = np.count_nonzero(sheet.codes[: TOP_ROWS + 1], axis=1)
    for row in range(len(filled) - 1):
        texts = list(filter(None, sheet.texts(row, slice(MAX_LINES))))
        if (
            len(texts) < 2
            or is_number(texts[0])
            or any(text.endswith(":") for text in texts)
            or _holds_ratings(sheet, row)
        ):
            continue
        headings = list(map(read_heading, texts))
        senses = {heading.sense for heading in headings} - {None, Sense.OTHER, Sense.HELPER}
        is_known = (
            len(senses) + (len(texts) > 2) > 1
            or _has_series(headings)
            or sum(heading.names_appraiser or heading.names_trial for heading in headings) > 1
            or not named.isdisjoint(map(word_key, texts))
        )
        is_wide = np.count_nonzero(
            sheet.codes[row : row + 1 + (filled[row + 1] < filled[-1])].any(axis=0)
        ) >= np.median(filled[row + 1 :])
        if is_known or (last_resort and is_wide and not any(map(is_number, texts))):
            first = int(sheet.codes[row : row + 2].any(axis=0).argmax())
            # "Appraiser" above "Trial" labels the two rows of a header, and the parts stand below.
            labels_rows = all(read_heading(sheet.text(each, first)).sense in CORNERS for each in (row, row + 1))
            yield replace(stacked_block(sheet, row, first, columns), part=first if labels_rows else None)


def _has_series(headings: list[Heading]) -> bool:
    """Whether one name comes with several numbers, as in A-1 and A-2."""
    series = Counter(each.appraiser for each in headings if each.trial is not None and not is_number(each.text))
    return max(series.values(), default=0) > 1


def _holds_ratings(sheet: Sheet, row: int) -> bool:
    """Whether most of the row's words stand in the rows around it too, as ratings do and headings do not."""
    cells, around = sheet.codes[row], sheet.codes[max(row - _NEAR_ROWS, 0) : row + _NEAR_ROWS + 1]
    is_word = sheet.pool.ask(shape, cells) >= Shape.WORDS
    recurs = ((around == cells).sum(axis=0) > 2) | (sheet.pool.ask(is_mark, cells) == 1)
    return bool(np.count_nonzero(recurs & is_word) * 2 > np.count_nonzero(is_word))


def _names_part(text: str) -> bool:
    """ "No" and "N" may also be ratings, so they start no table by themselves."""
    is_short = 0 < len(text) < _LONGEST_PART_HEADING and not _DIGIT.search(text) and not text.endswith(":")
    return is_short and not is_mark(text) and read_heading(text).sense in PARTS


def _anchors(sheet: Sheet, wanted: str) -> dict[int, list[int]]:
    """For each row that may name a part column, the columns where it does."""
    codes, pool = sheet.codes[:, :MAX_LINES], sheet.pool
    texts = distinct(codes[: max(_SEARCHED_CELLS // codes.shape[1], TOP_ROWS)])
    hits = texts[pool.ask(_names_part, texts) == 1].tolist()
    hits += [code for code in distinct(codes[:TOP_ROWS]).tolist() if wanted and word_key(pool[code]) == wanted]
    found = np.isin(codes, hits)
    found[1:] &= codes[1:] != codes[:-1]
    rows, columns = np.nonzero(found)
    anchors: dict[int, list[int]] = {}
    for row, column in zip(rows.tolist(), columns.tolist(), strict=True):
        anchors.setdefault(row, []).append(column)
    return anchors


def _repeats(block: Block, distance: int) -> bool:
    header = block.sheet.codes[block.header.start : block.header.stop]
    return np.array_equal(header, block.sheet.codes[block.header.start + distance : block.header.stop + distance])


def _is_form_field(sheet: Sheet, row: int, anchor: int) -> bool:
    """Whether the row is part of a form's header block, like "Part no. | 4711 | Date | 3.11.2026", or a caption."""
    texts = list(filter(None, sheet.texts(row, slice(MAX_LINES))))
    headings = list(map(read_heading, texts))
    if any(each.sense in (*RATINGS, Sense.STANDARD) or each.names_trial for each in headings):
        return False
    filled = np.count_nonzero(sheet.codes[row : row + TOP_ROWS], axis=1)
    has_second_row = len(filled) > 1 and filled[1] > 1 and not sheet.codes[row + 1, anchor]
    if len(texts) == 1:
        return not has_second_row and not (row and np.count_nonzero(sheet.codes[row - 1]) > 1)
    right = next(filter(None, sheet.texts(row, slice(anchor + 1, MAX_LINES))), "")
    if (is_no_label(right) and shape(right) < Shape.WORDS) or (_holds_ratings(sheet, row) and is_number(texts[0])):
        return True
    labels = sum(bool(field_name(text)) or text.endswith(":") for text in texts)
    is_narrow = len(texts) * 2 <= filled.max() and not has_second_row
    return bool(field_name(sheet.text(row, anchor))) and not _has_series(headings) and (labels > 1 or is_narrow)


def _abreast(sheet: Sheet, row: int, anchors: list[int]) -> Iterator[tuple[int, range]]:
    """The part column and the columns of each block, where the same headings stand side by side."""
    keys = [word_key(text) for text in sheet.texts(row, slice(MAX_LINES))]
    first = min(anchors, key=lambda column: read_heading(sheet.text(row, column)).sense is Sense.WEAK_PART)

    def following(column: int) -> list[str] | int:
        after = keys[column + 1 :][:_COMPARED_HEADINGS]
        return after if any(after) else column

    repeated = [column for column in anchors if keys[column] == keys[first] or following(column) == following(first)]
    # The headings that all blocks have to the left of their part column belong to them.
    lead = next(n for n in range(first, -1, -1) if all(keys[c - n : c] == keys[first - n : first] for c in repeated))
    starts = [0, *(column - lead for column in repeated[1:]), len(keys)]
    for anchor, (start, end) in zip(repeated, pairwise(starts), strict=True):
        if start <= anchor < end:
            yield anchor, range(start, end)
