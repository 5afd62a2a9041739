"""Comparing the text that pages should hold with the text that they do hold, and naming the differences.

Spaces and capitals are ignored, so neither a house style nor the place where a line breaks makes a difference.
"""

from __future__ import annotations

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate, pairwise, takewhile
from typing import NamedTuple

from msa5.archive.pages.geometry import Box
from msa5.archive.pages.page import Page
from msa5.text.messages import Message, msg

# Letters that join or run right to left leave a PDF in another form and order, so only these scripts are compared:
# Latin, Greek, Cyrillic, symbols, Chinese, Japanese and Korean. Loose accents and marks of direction are not.
_IGNORED = re.compile(
    r"[^!-\u052f\u1e00-\u27ff\u3000-\u9fff\uac00-\ud7af]|[\s\u00ad\u0300-\u036f\u200b-\u200f\u202a-\u202e\u2060-\u2069]"
)
_ANCHOR = 24  # Characters that must agree before a comparison is taken to be in step again
_LINES_AHEAD = 150  # More than a page's worth
_MOST_DIFFERENCES = 12
_LONGEST_QUOTE = 160
_WORDS_AROUND = 3


class Printed(NamedTuple):
    """A run of text, the place of its page in the file, and its place on the page."""

    text: str
    page: int
    box: Box = Box(0, 0, 0, 0)


@dataclass(frozen=True)
class Line:
    """A paragraph, or a table's row.

    Attributes:
        cells: Its texts.
        head: What its table repeats at the top of a page.
        is_open: It is a block from the author's own templates, which holds the `cells` among any other text.
        is_row: Its cells stand side by side.
    """

    cells: Sequence[str]
    head: str = ""
    is_open: bool = False
    is_row: bool = False


@lru_cache(maxsize=4096)
def plain(text: str) -> str:
    """What is compared of a text."""
    return _IGNORED.sub("", unicodedata.normalize("NFKC", text).upper().casefold()).replace("\N{MINUS SIGN}", "-")


def quoted(texts: Sequence[str]) -> str:
    """Texts as one short line for a message."""
    words = " ".join(" ".join(texts).split())
    return words if len(words) <= _LONGEST_QUOTE else words[: _LONGEST_QUOTE - 1] + "…"


def body_of(pages: Sequence[Page]) -> list[Printed]:
    return [Printed(run.text, page.position, run.box) for page in pages for run in page.body]


def says(page: int, found: str, wanted: str) -> Message:
    return msg("Page {page} says {found:q}; the data gives {wanted:q}.", page=page, found=found, wanted=wanted)


def says_at(page: int, label: str, found: str, wanted: str) -> Message:
    return msg(
        "Page {page}, at {label:q}, says {found:q}; the data gives {wanted:q}.",
        page=page,
        label=label,
        found=found,
        wanted=wanted,
    )


def running_differences(lines: Sequence[str], pages: Sequence[Page], own_style: bool = False) -> Iterator[Message]:
    """The first page whose header or footer differs. The others would mostly repeat the message.

    An own style may fill the free middle of either, as with "Confidential".
    """
    wanted = re.compile((".*" if own_style else "").join(re.escape(plain(line)) for line in lines) + ".*" * own_style)
    for page in pages:
        texts = [run.text for run in page.running]
        if not wanted.fullmatch(plain("".join(texts))):
            yield difference([" · ".join(lines)], [" · ".join(texts)], page.position)
            return


def differences(lines: Sequence[Line], printed: Sequence[Printed]) -> Iterator[Message]:
    """Every character counts, in order. `printed` must not be empty."""
    wanted = ["" if line.is_open else plain("".join(line.cells)) for line in lines]
    starts = [0, *accumulate(len(plain(run.text)) for run in printed)]
    text = "".join(plain(run.text) for run in printed)
    page_starts = {starts[n] for n in range(1, len(printed)) if printed[n].page != printed[n - 1].page}
    index = position = found = 0
    while (index < len(lines) or position < len(text)) and found < _MOST_DIFFERENCES:
        first = min(bisect_right(starts, position) - 1, len(printed) - 1)
        if index < len(lines) and lines[index].is_open:
            end = _end_of_open_block(lines[index + 1 :], text, position)
            lacking = [cell for cell in lines[index].cells if plain(cell) not in text[position:]]
            yield from (difference([cell], [], printed[first].page) for cell in lacking)
            index, position = index + 1, end
            continue
        if index < len(lines):
            head = plain(lines[index].head)
            position += len(head) if position in page_starts and text.startswith(head, position) else 0
            if text.startswith(wanted[index], position):
                end = position + len(wanted[index])
                if lines[index].is_row:
                    yield from moved_cells(
                        lines[index].cells, printed[bisect_left(starts, position) : bisect_left(starts, end)]
                    )
                index, position = index + 1, end
                continue
        next_index, next_position = _back_in_step(wanted, index, text, position)
        first = min(bisect_right(starts, position) - 1, len(printed) - 1)
        runs = printed[first : bisect_left(starts, next_position)] if next_position > position else []
        cells = [cell for line in lines[index:next_index] for cell in line.cells]
        yield difference(cells, [run.text for run in runs], printed[first].page)
        index, position, found = next_index, next_position, found + 1


def moved_cells(cells: Sequence[str], runs: Sequence[Printed]) -> Iterator[Message]:
    """A figure that was dragged to another row or column keeps its turn in the text, but not its place."""
    runs = [run for run in runs if plain(run.text)]
    texts = [cell for cell in cells if plain(cell)]
    starts = [0, *accumulate(len(plain(run.text)) for run in runs)]
    ends = list(accumulate(len(plain(cell)) for cell in texts))
    # A row that is set as one line has no cells to move, and one that runs over two pages no single height.
    if not texts or not set(ends) <= set(starts) or runs[0].page != runs[-1].page:
        return
    boxes = [
        Box.around(corner for run in runs[first:last] for corner in (run.box[:2], run.box[2:]))
        for first, last in pairwise([0, *map(starts.index, ends)])
    ]
    for text, (before, box) in zip(texts[1:], pairwise(boxes), strict=True):
        if box.centre[0] < before.centre[0] or not box.within(boxes[0]).height:
            yield msg("On page {page}, {text:q} is out of its place.", page=runs[0].page, text=quoted([text]))
            return


def _end_of_open_block(following: Sequence[Line], text: str, position: int) -> int:
    """Where the next lines stand whole or, if they were changed, where the first that is found does."""
    known = [plain("".join(line.cells)) for line in takewhile(lambda line: not line.is_open, following)]
    if not any(known):
        return position if following else len(text)
    anchors = ("".join(known[:_ANCHOR]), *filter(None, known))
    return next((at for anchor in anchors if (at := text.find(anchor, position)) >= 0), position)


def _back_in_step(wanted: Sequence[str], index: int, text: str, position: int) -> tuple[int, int]:
    """The nearest line, and place in the text, from which the two agree again."""
    best, least = (len(wanted), len(text)), len(text) - position + sum(map(len, wanted[index:]))
    skipped = 0
    for start in range(index, min(index + _LINES_AHEAD, len(wanted))):
        anchor = ""
        for line in wanted[start : start + _ANCHOR]:
            anchor += line if len(anchor) < _ANCHOR else ""
        at = text.find(anchor, position + (start == index), position + least + len(anchor))
        if at >= 0 and skipped + at - position < least:
            best, least = (start, at), skipped + at - position
        skipped += len(wanted[start])
    return best


def difference(cells: Sequence[str], texts: Sequence[str], page: int) -> Message:
    """Names the cells that differ, or the words if they are part of a sentence."""
    wanted = [(number, word) for number, cell in enumerate(cells) for word in cell.split() if plain(word)]
    found = [word for text in texts for word in text.split() if plain(word)]
    before = common_start([word for _, word in wanted], found)
    after = common_start([word for _, word in wanted[before:]][::-1], found[before:][::-1])
    if not found:
        return msg("Page {page} lacks {wanted:q}.", page=page, wanted=quoted(cells))
    if before + after == len(wanted):
        return msg(
            "Page {page} has text that was added: {found:q}.",
            page=page,
            found=quoted(found[before : len(found) - after]),
        )
    # Some words on each side keep a figure with its counts, and a word with its sentence.
    first_cell, last_cell = wanted[before][0], wanted[-1 - after][0]
    before -= sum(number == first_cell for number, _ in wanted[max(before - _WORDS_AROUND, 0) : before])
    after -= sum(number == last_cell for number, _ in wanted[len(wanted) - after :][:_WORDS_AROUND])
    shown = quoted(found[before : len(found) - after])
    gives = quoted([word for _, word in wanted[before : len(wanted) - after]])
    if not shown:
        return msg("Page {page} lacks {wanted:q}.", page=page, wanted=gives)
    if label := _label(cells[:first_cell]):
        return says_at(page, label, shown, gives)
    return says(page, shown, gives)


def common_start(one: Sequence[str], other: Sequence[str]) -> int:
    """How many words the two start with alike."""
    pairs = zip(map(plain, one), map(plain, other), strict=False)
    return next((count for count, (a, b) in enumerate(pairs) if a != b), min(len(one), len(other)))


def _label(cells: Sequence[str]) -> str:
    """What names a cell, among those before it: a header field's label, or else the first of the row."""
    if len(cells) == 3 and re.fullmatch(r"[^\W\d]\D*", cells[-1]):
        return quoted(cells[-1:])
    return quoted(cells[:1])
