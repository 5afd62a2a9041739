"""Finding the tables on a sheet: where each header is, and what stands above each column."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from msa5.loader.cells import BAD, GOOD, Sheet, distinct
from msa5.loader.headings import Heading, read_as_name, read_heading
from msa5.loader.vocabulary import Role, field_name, word_key, words
from msa5.settings import Settings
from msa5.stats.counting import Flags

MAX_COLUMNS = 3000
_SEARCHED_ROWS = 60
_PARTS = (Role.PART, Role.WEAK_PART)
_CORNERS = (Role.APPRAISER, Role.TRIAL, Role.WEAK_TRIAL)
_ROMAN = {"I": "1", "II": "2", "III": "3", "IV": "4", "V": "5"}


@dataclass(frozen=True)
class Block:
    """A header and the rows down to the next one. `corner` is a part column that has no heading of its own."""

    sheet: Sheet
    top: int
    body: range
    headings: dict[int, Heading]
    corner: int | None = None


def header_rows(sheet: Sheet, settings: Settings) -> dict[int, list[int]]:
    """Each row that may be a header, and the columns in which it names the part."""
    anchors = _anchors(sheet, settings)
    rows: list[int] = []
    certain: list[int] = []  # The last header that says "Part", and not just "N", which may be a rating
    for row, columns in anchors.items():
        earlier = {*rows[-1:], *certain}
        if rows and (
            row < _band_end(sheet, rows[-1], anchors[rows[-1]][0])
            or any(_repeats(sheet, each, row) for each in earlier)
        ):
            continue
        rows.append(row)
        certain = [row] if read_heading(sheet.text(row, columns[0])).role is Role.PART else certain
    return {row: anchors[row] for row in rows}


def blocks_at(sheet: Sheet, row: int, anchors: list[int], end: int) -> list[Block]:
    """The block under a header row, or several side by side."""
    return [_block(sheet, row, end, anchor, columns) for anchor, columns in _side_by_side(sheet, row, anchors)]


def unheaded_blocks(sheet: Sheet, settings: Settings) -> Iterator[Block]:
    """Candidates for a table whose part column has an unknown heading, or none."""
    names = (*settings.rating_columns, settings.part_column, settings.appraiser_column, settings.standard_column)
    named = set(map(word_key, names))
    # An address names no heading, so the header is taken to be the first row that is nearly full.
    filled = np.count_nonzero(sheet.codes[:_SEARCHED_ROWS], axis=1)
    addressed = (
        int((filled >= 0.8 * filled.max()).argmax()) if any(":" in name for name in names) and not sheet.turned else -1
    )
    columns = range(min(sheet.codes.shape[1], MAX_COLUMNS))
    for row in range(min(len(sheet.codes) - 1, _SEARCHED_ROWS)):
        headings = [read_heading(sheet.text(row, column)) for column in columns]
        if any(heading.text.endswith(":") for heading in headings) or _recurs(sheet, row).sum() > 2:
            continue
        numbered = Counter(
            heading.appraiser for heading in headings if heading.trial is not None and not heading.text.isdigit()
        )
        roles = {heading.role for heading in headings} - {None, Role.OTHER}
        given = row == addressed or any(word_key(heading.text) in named - {""} for heading in headings)
        beside_name = bool(roles) and sum(bool(heading.text) for heading in headings) > 2
        if given or beside_name or max(numbered.values(), default=0) > 1 or (len(roles) > 1):
            first = next(column for column in columns if headings[column].text)
            corner = next((column for column in columns if headings[column].role in _CORNERS), first)
            below = read_heading(sheet.text(row + 1, corner)).role
            # "Appraiser, Trial, 1, 2, 3 ... 50" is the top of a transposed table.
            if (
                not sheet.turned
                and roles == {Role.APPRAISER, Role.TRIAL}
                and sum(bool(each.text) for each in headings) > 9
            ):
                return
            is_corner = headings[corner].role in _CORNERS and (sheet.turned or below in _CORNERS)
            yield _block(sheet, row, len(sheet.codes), corner if is_corner else 0, columns, is_corner)


def _names_part(text: str) -> int:
    return not text[-1:].isdigit() and 0 < len(text) < 40 and read_heading(text).role in _PARTS


def _anchors(sheet: Sheet, settings: Settings) -> dict[int, list[int]]:
    """For each row that names a part column, the columns where it does."""
    codes = sheet.codes[:, :MAX_COLUMNS]
    wanted = "" if ":" in settings.part_column else word_key(settings.part_column)
    # A long table has one header, or repeats it: only the texts of its first rows need to be read.
    texts = distinct(codes[: max(200_000 // max(codes.shape[1], 1), 200)])
    hits = texts[sheet.pool.ask(_names_part, texts) == 1].tolist()
    if wanted:
        hits += [code for code in np.unique(codes[:_SEARCHED_ROWS]).tolist() if word_key(sheet.pool[code]) == wanted]
    found = np.isin(codes, hits)
    found[1:] &= codes[1:] != codes[:-1]
    # The rating "No" is not the heading "No.": a heading's neighbours are ids, not words that keep recurring.
    weak = [code for code in hits if read_heading(sheet.pool[code]).role is Role.WEAK_PART]
    for column in np.flatnonzero((found & np.isin(codes, weak)).any(axis=0)):
        cells = codes[:, column]
        texts, inverse, counts = np.unique(cells, return_inverse=True, return_counts=True)
        recurring = ((counts > 2) & (sheet.pool.ask(_is_wordy, texts) == 1))[inverse]
        beside = np.convolve(recurring, [1, 1, 0, 1, 1])[2:-2] > 0
        is_weak = np.isin(cells, weak)
        rows = np.flatnonzero(is_weak)
        beside[rows[1:]] |= np.isin(np.diff(rows), (2, 3, 4)).any()  # No two headers stand so close.
        found[:, column] &= ~(is_weak & beside)
    for row in np.flatnonzero((found & np.isin(codes, weak)).any(axis=1))[:_SEARCHED_ROWS]:
        rated = ~found[row] & (_recurs(sheet, row)[:MAX_COLUMNS] | np.isin(sheet.pool.labels(codes[row]), (GOOD, BAD)))
        found[row] &= ~np.isin(codes[row], weak) | (rated.sum() < 3)
    anchors: dict[int, list[int]] = {}
    for row, column in zip(*np.nonzero(found), strict=True):
        anchors.setdefault(int(row), []).append(int(column))
    return {
        row: columns
        for row, columns in anchors.items()
        if row + 1 < len(codes) and np.count_nonzero(codes[max(row - 1, 0) : row + 2]) > 3
    }


def _recurs(sheet: Sheet, row: int) -> Flags:
    """The row's words that stand in the rows around it too, as ratings and flags do, and headings do not."""
    cells, around = sheet.codes[row], sheet.codes[max(row - 3, 0) : row + 4]
    recurring: Flags = ((around == cells).sum(axis=0) > 3) & (sheet.pool.ask(_is_wordy, cells) == 1)
    return recurring


def _is_wordy(text: str) -> int:
    return text.isalpha()


def _repeats(sheet: Sheet, header: int, row: int) -> bool:
    """A header printed again on a new page, as opposed to that of a new appraiser or trial."""
    if (sheet.codes[header] != sheet.codes[row]).any():
        return False
    above = [read_heading(text) for text in sheet.pool.texts(sheet.codes[row - 1, :MAX_COLUMNS]) if text]
    same_above = header > 0 and (sheet.codes[header - 1] == sheet.codes[row - 1]).all()
    headings = map(read_heading, sheet.pool.texts(sheet.codes[row, :MAX_COLUMNS]))
    names_several = len({each.appraiser for each in headings if each.trial is not None}) > 1
    # A lone text may be an appraiser's name, unless it is "Page 2" or the header has the names already.
    is_name = len(above) == 1 and word_key(above[0].appraiser.partition(" ")[0]) not in words().footer
    captioned = (is_name and not names_several) or any(
        each.names_appraiser or each.names_trial or each.role in _CORNERS for each in above
    )
    return bool(same_above or not captioned)


def _side_by_side(sheet: Sheet, row: int, anchors: list[int]) -> Iterator[tuple[int, range]]:
    keys = [word_key(sheet.text(row, column)) for column in range(min(sheet.codes.shape[1], MAX_COLUMNS))]
    first = min(anchors, key=lambda column: read_heading(sheet.text(row, column)).role is Role.WEAK_PART)

    def following(column: int) -> list[str] | int:
        return keys[column + 1 : column + 3] if any(keys[column + 1 : column + 3]) else column

    repeated = [column for column in anchors if keys[column] == keys[first] or following(column) == following(first)]
    lead = next(n for n in range(first, -1, -1) if all(keys[c - n : c] == keys[first - n : first] for c in repeated))
    starts = [0, *(column - lead for column in repeated[1:]), len(keys)]
    for anchor, (start, end) in zip(repeated, pairwise(starts), strict=True):
        if start <= anchor < end:
            yield anchor, range(start, end)


def _band_end(sheet: Sheet, row: int, anchor: int) -> int:
    """The first row after the header, which may go on for trials, names or units."""
    end = row + 1
    while end < min(row + 4, len(sheet.codes)):
        corner = sheet.text(end, anchor)
        if corner and _continues(sheet.text(row, anchor), corner):
            end += 1
            continue
        cells, above, below = sheet.codes[end], sheet.codes[row:end], sheet.codes[end + 1 : end + 60]
        filled = cells != 0
        recurs = (below == cells).any(axis=0) & filled
        shared = (above[-1] == 0) | (above[-1] == np.roll(above[-1], 1))
        is_data = recurs.sum() * 2 > filled.sum() and (shared & filled).sum() * 3 < filled.sum()
        is_caption = filled.sum() == 1 and filled[:anchor].any()  # "Bad parts", left of the part column
        if (corner and not corner.startswith(("(", "["))) or is_data or is_caption:
            break
        end += 1
    return end


def _continues(top: str, corner: str) -> bool:
    """Whether a cell under the part column's heading still belongs to the header: "Part" above "No."."""
    role, key = read_heading(corner).role, word_key(corner)
    if role is Role.PART and corner != top:
        return read_heading(top).role in _CORNERS
    return corner == top or (
        (role in (Role.WEAK_PART, *_CORNERS) or key in words().affixes) and len(key) != 1 and not top.endswith(":")
    )


def _block(sheet: Sheet, row: int, end: int, anchor: int, columns: range, is_corner: bool = False) -> Block:
    top, body = row, min(_band_end(sheet, row, anchor), end)
    headings = _headings(sheet, range(top, body), columns, anchor)
    while top > max(row - 3, 0) and _needs_row_above(sheet, top - 1, anchor, headings):
        top -= 1
        headings = _headings(sheet, range(top, body), columns, anchor)
    for column, heading in headings.items():
        if not heading.text and (above := read_heading(sheet.text(top - 1, column))).role and ":" not in above.text:
            headings[column] = above
    return Block(sheet, top, range(body, end), headings, anchor if is_corner else None)


def _needs_row_above(sheet: Sheet, above: int, anchor: int, headings: dict[int, Heading]) -> bool:
    """True if the headings repeat or are missing, and the row above can tell them apart."""
    loose = {column: each for column, each in headings.items() if each.role in (None, Role.RATING)}
    upper = {sheet.text(above, column) for column in loose} - {""}
    texts = [each.text for each in loose.values() if each.text]
    # "Appraiser: | Ana | Date: | 3.11.2026" is a caption, and names no three appraisers.
    is_caption = any(text.endswith(":") or field_name(text.partition(":")[0]) for text in upper)
    if len(upper) < 2 or (is_caption and texts and len(set(texts)) == len(texts)):
        return False
    if read_heading(sheet.text(above, anchor)).role in _CORNERS:
        return True
    if not texts:
        return len(loose) == len(headings) - 1 and not any(text.endswith(":") for text in upper)
    nameless = not any(each.appraiser for each in loose.values())
    return len(set(texts)) < len(texts) and (nameless or all(read_heading(text).trial is not None for text in upper))


def _headings(sheet: Sheet, rows: range, columns: range, anchor: int) -> dict[int, Heading]:
    """Each column's header cells, joined. An upper cell spans the columns to its right, as merged cells do."""
    lines = [{column: sheet.text(row, column) for column in columns} for row in rows]
    for line in lines:
        if "II" in line.values():
            line.update({column: _ROMAN.get(text, text) for column, text in line.items()})
    stacks: dict[int, list[str]] = {column: [] for column in columns}
    for line in reversed(lines):
        loose = [
            column
            for column, stack in stacks.items()
            if stack
            and column != anchor
            and read_heading(" ".join(stack)).role in (None, Role.RATING, Role.WEAK_RATING)
        ]
        for column, text in (line | _spread(line, loose, stacks, anchor)).items():
            if text and text not in stacks[column][:1]:
                stacks[column].insert(0, text)
    headings = {column: _joined(stack, column == anchor) for column, stack in stacks.items()}
    # "Trial 1 (Ana)" and "Trial 1 (Ben)" differ only in their brackets, which then hold names and not units.
    texts: dict[Heading, set[str]] = defaultdict(set)
    for heading in headings.values():
        if heading.text.endswith((")", "]", "）")) and heading.role in (None, Role.RATING, Role.APPRAISER):
            texts[replace(heading, text="")].add(heading.text)
    named = {text for alike in texts.values() if len(alike) > 1 for text in alike}
    return {column: read_as_name(each.text) if each.text in named else each for column, each in headings.items()}


def _spread(line: dict[int, str], loose: list[int], stacks: dict[int, list[str]], anchor: int) -> dict[int, str]:
    groups: list[list[int]] = []
    for column in loose:
        if not groups or any(stacks[column] == stacks[other] for other in groups[-1]):
            groups.append([])
        groups[-1].append(column)
    captions = [list(dict.fromkeys(line[column] for column in group if line[column])) for group in groups]
    if len(groups) > 1 and len({len(group) for group in groups}) == 1 and all(captions):
        # 1 2 3 1 2 3: a name belongs to its group, over whichever of the three it was typed.
        return {column: " ".join(texts) for group, texts in zip(groups, captions, strict=True) for column in group}
    spread, last, takers = {}, "", set(loose)
    for column, text in line.items():
        last = "" if column == anchor else text or last
        if column in takers:
            spread[column] = last
    return spread


def _joined(stack: list[str], is_anchor: bool) -> Heading:
    whole = read_heading(" ".join(stack))
    roles = [role for text in reversed(stack) if (role := read_heading(text).role)]
    if is_anchor and (part := next((role for role in roles if role in _PARTS), None)):
        return Heading(whole.text, Role.PART if Role.PART in roles else part)
    if whole.role or len(stack) < 2:
        return whole
    lowest, highest = read_heading(stack[-1]).role, read_heading(stack[0]).role
    if lowest and lowest not in (Role.RATING, Role.WEAK_RATING):
        return Heading(whole.text, lowest)
    if highest and whole.trial is None and highest not in (*_CORNERS, Role.RATING, Role.WEAK_RATING):
        return Heading(whole.text, highest)
    return whole
