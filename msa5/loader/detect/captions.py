"""The appraiser or trial that a table does not name itself: from a caption, a section row or the sheet's name."""

from __future__ import annotations

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from msa5.loader.content import Shape, shape
from msa5.loader.header_block import SEPARATING
from msa5.loader.headings import read_heading
from msa5.loader.tables import Placed
from msa5.loader.vocabulary import Sense, field_name, word_key, words
from msa5.settings.layout import Role
from msa5.text.pool import distinct

_ROWS_ABOVE = 15  # A form's header block may stand between a caption and its table.
_MOST_SECTIONS = 5000
_TRIAL_DIGITS = 3
_CELLS_OF_A_CAPTION = 2  # A row with more cells that names a trial is a header.


@dataclass(frozen=True)
class Caption:
    """`cells` are the addresses and texts that say so."""

    appraiser: str = ""
    trial: int | None = None
    cells: tuple[tuple[str, str], ...] = ()

    def then(self, later: Caption) -> Caption:
        trial = self.trial if later.trial is None else later.trial
        return Caption(later.appraiser or self.appraiser, trial, (*self.cells, *later.cells)[-4:])


def of_sheet(name: str, all_names: list[str]) -> Caption:
    """ "Ana 1" is a trial of Ana's only beside a sheet such as "Ben 1"."""
    heading = read_heading(name)
    others = {each.appraiser for each in map(read_heading, all_names) if each.trial is not None}
    if heading.sense or word_key(heading.appraiser) in words().default_sheets | words().page_sheets:
        return Caption()
    if heading.names_appraiser or heading.names_trial or (heading.trial is not None and len(others) > 1):
        return Caption(heading.appraiser, heading.trial)
    return Caption(name)


def captioned(table: Placed, start: int, sheet_caption: Caption, shares_sheet: bool) -> list[Placed]:
    """The table with its appraiser and trial, cut into several where rows such as "Appraiser: B" divide it.

    `start` is the first row of the upright sheet that lies below the table before this one.
    """
    if not table.columns(Role.RATING):
        return [table]
    top = min(table.lines) if table.sheet.turned else int(table.headings[0])
    after_gap = [] if table.sheet.turned else np.flatnonzero(np.diff(table.rows) > 1)[:_MOST_SECTIONS].tolist()
    between = [row for gap in after_gap for row in range(table.rows[gap] + 1, table.rows[gap + 1])[-_ROWS_ABOVE:]]
    below_header = [] if table.sheet.turned else list(range(table.headings[-1] + 1, table.rows[0]))
    part = table.column(Role.PART)
    ids = table.sheet.codes[table.rows, part] if part is not None else np.empty(0, np.int32)
    several = shares_sheet or (bool(between) and len(distinct(ids)) < len(ids))
    reader = _Reader(table, several)
    current = sheet_caption
    for row in [*range(max(top - _ROWS_ABOVE, start), top), *below_header]:
        current = current.then(reader.caption(row, adjoins=row >= top - 1) or Caption())
    sections = {row: found for row in between if (found := reader.caption(row, adjoins=True))}
    pieces = []
    for first, end in pairwise([-1, *sections, len(table.sheet.codes)]):
        current = current.then(sections.get(first, Caption()))
        if len(rows := table.rows[slice(*np.searchsorted(table.rows, [first, end]))]):
            pieces.append(_with(replace(table, rows=rows), current))
    return pieces


def _with(table: Placed, caption: Caption) -> Placed:
    given: dict[str, object] = {}
    if caption.appraiser and not table.names_appraisers:
        given["appraiser"] = caption.appraiser
    if caption.trial is not None and not table.names_trials:
        given["trial"] = caption.trial
    lines = {column: table.lines[column].model_copy(update=given) for column in table.columns(Role.RATING)}
    return replace(table, lines=table.lines | lines, captions=caption.cells if given else ())


class _Reader:
    """Where a sheet holds `several` appraisers' tables, "Name:" or a lone text above one names its appraiser."""

    def __init__(self, table: Placed, several: bool) -> None:
        self.sheet, self.several, self.table = table.sheet.upright(), several, table
        self.needs_name, self.needs_trial = not table.names_appraisers, not table.names_trials
        self.columns = (
            slice(None)
            if table.sheet.turned
            else slice(max(min(table.lines) - 1, 0) * several, max(table.lines) + 1 if several else None)
        )
        self.header = set(map(bytes, table.sheet.codes[table.headings])) if not table.sheet.turned else set()
        self.titles: set[str] = set()

    def caption(self, row: int, adjoins: bool) -> Caption | None:
        """An empty caption starts a section without naming it, as the next gauge's id or another title does."""
        sheet, found = self.sheet, None
        if bytes(sheet.codes[row]) in self.header:
            return None
        columns = (np.flatnonzero(sheet.codes[row, self.columns]) + (self.columns.start or 0)).tolist()
        texts = [sheet.text(row, column) for column in columns]
        for position, text in enumerate(texts):
            following = texts[position + 1] if position + 1 < len(texts) else ""
            named = self._labelled(text, following, len(texts))
            if named is None and len(texts) == 1 and adjoins:
                named = self._lone(text, row, columns[0])
            if named is not None:
                used = columns[position : position + 1 + (following == named.appraiser or following.isdecimal())]
                cells = tuple((sheet.place(row, column).cell, sheet.text(row, column)) for column in used)
                found = (found or Caption()).then(replace(named, cells=cells if named != Caption() else ()))
        return found

    def _labelled(self, text: str, following: str, cells_in_row: int) -> Caption | None:
        label, _, value = (part.strip() for part in text.partition(":"))
        heading, value = read_heading(label), value or ("" if following.endswith(":") else following)
        titles = (Sense.APPRAISER, Sense.WEAK_APPRAISER) if self.several or self.sheet.name else (Sense.APPRAISER,)
        if field_name(label) in SEPARATING and value:
            return Caption()
        if (
            self.needs_name
            and value
            and heading.sense in titles
            and read_heading(value).sense not in (Sense.PART, Sense.TRIAL, Sense.HELPER, Sense.RATING)
        ):
            return None if value.isdecimal() and word_key(label).endswith("s") else Caption(value)
        is_number = value.isdecimal() and len(value) <= _TRIAL_DIGITS
        if self.needs_trial and heading.sense is Sense.TRIAL and is_number and field_name(label) != "trials":
            return Caption(trial=int(value))
        if (self.needs_name and heading.names_appraiser) or (
            self.needs_trial and heading.names_trial and cells_in_row <= _CELLS_OF_A_CAPTION
        ):
            name = value if ":" in text and value else heading.appraiser
            return Caption(name if heading.names_appraiser or self.several else "", heading.trial)
        return None

    def _lone(self, text: str, row: int, column: int) -> Caption | None:
        if shape(text) > Shape.STARTS_LIKE_FOOTER or read_heading(text).sense not in (None, Sense.STANDARD):
            return None
        if self.needs_name and (self.several or column in self.table.columns(Role.RATING)):
            return Caption(text)
        # A title that is printed on every page starts nothing new.
        is_new = (
            text not in self.titles and bytes(self.sheet.codes[min(row + 1, len(self.sheet.codes) - 1)]) in self.header
        )
        self.titles.add(text)
        return Caption() if is_new and self.several else None
