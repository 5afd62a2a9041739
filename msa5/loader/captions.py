"""The appraiser or trial that a table does not name itself: from a caption, a section row or the sheet's name."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

import numpy as np

from msa5.loader.headings import Heading, read_heading
from msa5.loader.table import Table
from msa5.loader.vocabulary import Role, word_key, words

_MOST_SECTIONS = 5000


def captioned(table: Table, shares_sheet: bool) -> list[Table]:
    """The table with its appraiser and trial, cut into several where rows such as "Appraiser: B" divide it."""
    if not table.ratings or (table.names_appraisers and table.names_trials):
        return [table]
    block, sheet_name = table.block, read_heading(table.sheet.name)
    rated = table.rows[table.sheet.pick(table.rows, table.ratings).any(axis=1)]
    between = np.setdiff1d(np.arange(block.body.start, rated.max(initial=0)), rated)[:_MOST_SECTIONS].tolist()
    sections = {row: found for row in between if (found := list(_in_row(table, row, several=True)))}

    is_default = word_key(sheet_name.appraiser) in words().default_sheets or bool(sheet_name.role)
    by_sheet = sheet_name.appraiser if sheet_name.names_appraiser or sheet_name.names_trial else table.sheet.name
    current = _with(table, [replace(sheet_name, appraiser="" if is_default else by_sheet, names_appraiser=True)])
    for row in range(max(block.top - (3 if shares_sheet else 15), 0), block.top):
        several = shares_sheet or bool(sections) or (is_default and bool(table.sheet.name))
        current = _with(current, list(_in_row(table, row, several, lone_name=shares_sheet and row == block.top - 1)))
    pieces = []
    for start, end in pairwise([-1, *sections, block.body.stop]):
        current = _with(current, sections.get(start, []))
        pieces.append(replace(current, rows=table.rows[(table.rows > start) & (table.rows < end)]))
    return [piece for piece in pieces if len(piece.rows)]


def _with(table: Table, captions: list[Heading]) -> Table:
    for caption in reversed(captions):
        if caption.names_appraiser and not table.names_appraisers:
            table = replace(table, appraiser=caption.appraiser)
        if caption.names_trial and not table.names_trials:
            table = replace(table, trial=caption.trial)
    return table


def _in_row(table: Table, row: int, several: bool, lone_name: bool = False) -> Iterator[Heading]:
    """Where a sheet may hold `several` appraisers, "Name:" is one of them; elsewhere it may be the part's."""
    texts = [text for column in table.block.headings if (text := table.sheet.text(row, column))]
    for text, following in pairwise([*texts, ""]):
        label, _, value = (part.strip() for part in text.partition(":"))
        heading, value = read_heading(label), value or ("" if following.endswith(":") else following)
        is_heading = bool(read_heading(value).role)  # A header that is printed again
        if value and not is_heading and heading.role in (Role.APPRAISER, *[Role.WEAK_APPRAISER] * several):
            yield Heading(text, appraiser=value, names_appraiser=True)
        elif heading.role is Role.TRIAL and value.isdecimal() and len(value) < 4 and word_key(label)[-1] != "s":
            yield Heading(text, trial=int(value), names_trial=True)
        elif heading.names_appraiser or (heading.names_trial and len(texts) < 3):
            yield heading
        elif lone_name and len(texts) == 1:
            yield Heading(text, appraiser=text, names_appraiser=True)
