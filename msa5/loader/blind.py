"""Reading a blind worksheet together with its key.

The worksheet names each presentation of a part by a code. The key tells the part of each code, and holds the standard.
Here the two become the sheets of an ordinary study. Both carry one id, by which they are known to belong together.
"""

from __future__ import annotations

import hashlib
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from msa5.files import read_bytes
from msa5.loader.cells import read_cells
from msa5.loader.cells.sheet import Sheet
from msa5.settings import Settings
from msa5.settings.sources import KEY_ENDINGS, Sources
from msa5.text.addresses import Place, refusal
from msa5.text.errors import InputError
from msa5.text.messages import LANGUAGES, Language, Message, msg
from msa5.text.pool import EMPTY, Pool, distinct
from msa5.text.values import name_key

# Stored worksheets rely on these marks and headings, so none of them may change.
WORKSHEET, KEY = "msa5 worksheet ", "msa5 key "
"""One of these stands above each table of codes, followed by the id."""
CODE, PART = msg("Code"), msg("Part")
LISTS = "Lists"
"""The hidden sheet that feeds the drop-down lists."""
_MARK = re.compile(f"({WORKSHEET}|{KEY})([0-9A-F]{{4}}-[0-9A-F]{{4}})")
_CODE = re.compile(r"[A-Z]{2}[0-9]{2,4}")
_CORNER = 60
"""The mark is looked for in so many filled rows and columns, which leaves room for a letterhead."""


def identity(pairs: Sequence[tuple[str, str]]) -> str:
    """The id of a worksheet with these codes and parts. It tells nothing about them."""
    digest = hashlib.sha256(ascii(pairs).encode()).hexdigest().upper()
    return f"{digest[:4]}-{digest[4:8]}"


@dataclass(frozen=True)
class _Mark:
    role: str
    identity: str
    row: int
    column: int


def _mark(sheet: Sheet) -> _Mark | None:
    for row in range(min(len(sheet.codes), _CORNER)):
        for column, text in enumerate(sheet.texts(row, slice(_CORNER))):
            if found := _MARK.fullmatch(text):
                return _Mark(found[1], found[2], row, column)
    return None


def _marked(sheets: Sequence[Sheet], role: str) -> list[tuple[Sheet, _Mark]]:
    return [(sheet, mark) for sheet in sheets if (mark := _mark(sheet)) and mark.role == role]


def _heading(sheet: Sheet, heading: Message, mark: _Mark | None) -> tuple[int, int] | None:
    """The row and column of a heading below the mark, in any language."""
    wanted = {name_key(Language(code).say(heading)) for code in LANGUAGES}
    start = mark.row if mark else 0
    for row in range(start, min(len(sheet.codes), start + _CORNER)):
        for column, text in enumerate(sheet.texts(row, slice(_CORNER))):
            if name_key(text) in wanted:
                return row, column
    return None


def _codes_below(sheet: Sheet, row: int, column: int) -> list[tuple[int, str]]:
    texts = (text.upper() for text in sheet.pool.texts(sheet.codes[row + 1 :, column]))
    return [(at, text) for at, text in enumerate(texts, row + 1) if _CODE.fullmatch(text)]


@dataclass(frozen=True)
class _Key:
    """`rows` has the row of each code in `table`. `others` are the further sheets of the key's file."""

    identity: str
    table: Sheet
    rows: dict[str, int]
    part_column: int
    others: Sequence[Sheet]
    sha256: str = ""

    @classmethod
    def from_file(cls, content: bytes) -> _Key:
        sheets, _ = read_cells(content, Settings())
        if not (found := _marked(sheets, KEY)):
            raise InputError(msg("This is not the key of a blind worksheet."), "key")
        table, mark = found[0]
        others = [sheet for sheet in sheets if sheet is not table and not _is_lists(sheet)]
        return replace(cls.from_sheet(table, mark), others=others, sha256=hashlib.sha256(content).hexdigest())

    @classmethod
    def from_sheet(cls, table: Sheet, mark: _Mark) -> _Key:
        codes, parts = _heading(table, CODE, mark), _heading(table, PART, mark)
        if not (codes and parts):
            raise InputError(msg("The key has lost its heading {names:q}.", names=PART if codes else CODE), "key")
        rows: dict[str, int] = {}
        for row, code in _codes_below(table, *codes):
            if rows.setdefault(code, row) != row:
                raise _twice(code, table.place(row, codes[1]), table.place(rows[code], codes[1]))
            if table.codes[row, parts[1]] == EMPTY:
                raise refusal(
                    msg("The key names no part for the code {code}.", code=code), [table.place(row, parts[1])]
                )
        return cls(mark.identity, table, rows, parts[1], ())

    def part(self, code: str) -> str:
        return self.table.text(self.rows[code], self.part_column)


def _is_lists(sheet: Sheet) -> bool:
    return sheet.hidden and sheet.name == LISTS and sheet.codes.shape[1] == 1


def _twice(code: str, place: Place, other: Place) -> InputError:
    problem = msg("The code {code} also stands at {other}. Each occurs only once.", code=code, other=other.address)
    return refusal(problem, [place, other])


def is_key(path: Path) -> bool:
    """Whether a file is named like a key and is nothing but one. A study of a part called "key" is none."""
    if path.name.lower().endswith(KEY_ENDINGS):
        with suppress(InputError):
            return is_key_content(read_bytes(path))
    return False


def is_key_content(content: bytes) -> bool:
    """The same for a file of any name. Raises InputError if it cannot be read."""
    sheets, _ = read_cells(content, Settings())
    return bool(_marked(sheets, KEY)) and not _marked(sheets, WORKSHEET)


def unblinded(sheets: list[Sheet], name: str, sources: Sources) -> tuple[list[Sheet], tuple[Message, ...]]:
    """The sheets of a blind worksheet with parts for codes and with the standard, and a note that says so.

    Any other file's sheets come back as they are. `name` is the file's.
    """
    marked, keys = _marked(sheets, WORKSHEET), _marked(sheets, KEY)
    if not marked:
        if keys:
            raise InputError(msg("This is the key of a blind worksheet. Name the worksheet with the ratings."))
        return sheets, ()
    key = _Key.from_sheet(*keys[0]) if keys else sources.key(_Key.from_file)
    if key is None:
        problem = msg(
            "This blind worksheet ({identity}) cannot be read without the key that was made with it. "
            "Put that beside it as {file}, or name it in the setting key.",
            identity=marked[0][1].identity,
            file=Path(name).stem + KEY_ENDINGS[0],
        )
        raise InputError(problem, "key")
    for sheet, mark in marked:
        if mark.identity != key.identity:
            problem = msg(
                "This is the worksheet {identity}, but the key is that of {other}. Use the key that was made with it.",
                identity=mark.identity,
                other=key.identity,
            )
            raise refusal(problem, [sheet.place(mark.row, mark.column)], "key")

    seen: dict[str, tuple[Sheet, int, int]] = {}
    own = [_decoded(sheet, key, seen) for sheet in sheets if sheet is not key.table and not _is_lists(sheet)]
    _check_complete(key, seen)
    note = msg("Blind worksheet {identity}, read with its key.", identity=key.identity)
    digest = [msg("SHA-256 of the key: {digest}", digest=key.sha256)] if key.sha256 else []
    adopted = [_adopted(sheet, sheets[0].pool) for sheet in key.others]
    return [_as_cover(sheet) for sheet in (*own, *adopted)], (note, *digest)


def _decoded(sheet: Sheet, key: _Key, seen: dict[str, tuple[Sheet, int, int]]) -> Sheet:
    """The sheet with parts in its column of codes. Each code's cell is entered in `seen`."""
    mark = _mark(sheet)
    head = _heading(sheet, CODE, mark)
    found = _codes_below(sheet, *head) if head else []
    if not (head and found):
        return sheet
    top, column = head
    for row, code in found:
        if code not in key.rows:
            problem = msg("The key has no code {code}. Restore the code that stood here.", code=code)
            raise refusal(problem, [sheet.place(row, column)])
        if code in seen:
            first, *cell = seen[code]
            raise _twice(code, sheet.place(row, column), first.place(*cell))
        seen[code] = sheet, row, column
    codes = sheet.codes.copy()
    codes[[top, *(row for row, _ in found)], column] = sheet.pool.add(
        [str(PART), *(key.part(code) for _, code in found)]
    )
    if mark:
        codes[mark.row, mark.column] = EMPTY
    return replace(sheet, codes=codes)


def _check_complete(key: _Key, seen: dict[str, tuple[Sheet, int, int]]) -> None:
    """A deleted row, trial or sheet must not take its wrong ratings with it unnoticed."""
    if absent := [code for code in key.rows if code not in seen]:
        problem = msg(
            "The worksheet lacks the {codes:code|codes} {codes}, from row {row} of the key on. Restore the rows or "
            "their sheet. If an appraiser or a trial was left out on purpose, delete those rows of the key too.",
            codes=absent,
            row=int(key.table.rows[key.rows[absent[0]]]) + 1,
        )
        raise InputError(problem)


def _adopted(sheet: Sheet, pool: Pool) -> Sheet:
    """A sheet of the key as one of the worksheet. No sheet's own name can hold brackets, so this one is new."""
    used = distinct(sheet.codes)
    renumbered = np.zeros(used.max(initial=0) + 1, np.int32)
    renumbered[used] = pool.add(sheet.pool.texts(used))
    return replace(sheet, name=f"[key] {sheet.name}", pool=pool, codes=renumbered[sheet.codes])


def _as_cover(sheet: Sheet) -> Sheet:
    """A list of parts with no standard filled in is no table, but the header block above it still holds."""
    head = _heading(sheet, PART, None)
    if not head or head[1] or sheet.codes[head[0] + 1 :, 1:].any():
        return sheet
    return replace(sheet, name="[Cover]", codes=sheet.codes[: head[0]], rows=sheet.rows[: head[0]])
