"""From cells to observations, with every cell accounted for.

A layout says where the tables are. It is stated in the settings, or `detect` proposes it. `extract` applies it, and the
`ledger` checks that nothing which looks like ratings is left over.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from msa5.loader import detect
from msa5.loader.account import describe_tables
from msa5.loader.blanks import numbered, without_unused
from msa5.loader.cells.sheet import Sheet
from msa5.loader.extract import extract
from msa5.loader.header_block import HeaderBlock, header_block, remarks_around
from msa5.loader.ledger import audit, count_marks
from msa5.loader.minitab import project_layout
from msa5.loader.short_forms import with_short_forms
from msa5.loader.studies import FoundStudy, split
from msa5.loader.tables import Placed, place
from msa5.loader.vocabulary import word_key, word_keys, words
from msa5.observations import Observations, Observed
from msa5.settings import HEADER_FIELDS, Settings
from msa5.settings.layout import Layout, Role
from msa5.settings.sources import Sources
from msa5.text.addresses import Range
from msa5.text.errors import InputError
from msa5.text.messages import Message, msg
from msa5.text.values import label_key


def layout_of(sheets: Sequence[Sheet], sources: Sources) -> tuple[Layout, bool]:
    """The file's layout, and whether it was detected. A folder's layout serves only the files whose headings fit it."""
    settings = sources.settings()
    sheets = _without(sheets, settings.ignore_ranges)
    if layout := settings.layout:
        if "layout" in sources.stated:
            return with_short_forms(layout, sheets, settings), False
        if not any(line.heading for table in layout.tables for line in table.lines):
            raise InputError(msg("A layout in msa5.toml needs headings, to tell which files it is for."), "layout")
        with suppress(InputError):
            return with_short_forms(layout, sheets, settings), False
    proposed = project_layout(sheets, settings) or detect.propose(sheets, settings)
    return with_short_forms(proposed, sheets, settings), True


def _without(sheets: Sequence[Sheet], ranges: Sequence[str]) -> list[Sheet]:
    return [sheet.without(map(Range.parse, ranges)) for sheet in sheets]


@dataclass
class Contents:
    """A file with its layout applied. `sheets` lack the cells that the layout ignores."""

    sheets: list[Sheet]
    tables: list[Placed]
    studies: list[FoundStudy]
    sources: Sources
    is_detected: bool

    @classmethod
    def of(cls, sheets: Sequence[Sheet], layout: Layout, sources: Sources, is_detected: bool) -> Contents:
        sheets = _without(sheets, layout.ignore)
        tables = place(layout, sheets)
        return cls(sheets, tables, split(sheets, tables), sources, is_detected)

    def header(self, study: FoundStudy) -> HeaderBlock:
        return header_block(study.entries, self.sheets[0].counts_from_1904)

    def observe(self, studies: Sequence[FoundStudy]) -> list[Observed]:
        """Whichever studies are wanted, the ledger checks the whole file."""
        settings = self.sources.settings()
        if not self.studies:
            raise InputError(msg("The file holds no ratings."))
        for study in self.studies if self.is_detected and not settings.sheet else ():
            detect.check_one_study(study.tables)
        is_whole = len(self.studies) == 1
        whole = extract(self.studies[0].tables if is_whole else self.tables)
        strays = audit(self.sheets, self.tables, whole, settings)
        return [self._observed(study, whole if is_whole else extract(study.tables), strays) for study in studies]

    def left_out(self, original: Sequence[Sheet]) -> int:
        """How many of the cells that the settings leave out look like ratings."""
        cleared = []
        for before, after in zip(original, self.sheets, strict=True):
            codes = before.codes * (after.codes != before.codes)
            for table in (table for table in self.tables if table.sheet.name == before.name):
                for column in table.columns(Role.IGNORED):
                    (codes.T if table.sheet.turned else codes)[table.rows, column] = table.sheet.codes[
                        table.rows, column
                    ]
            cleared.append(replace(before, codes=codes))
        found = extract(self.tables)
        pool = found[Role.RATING].pool
        blank = pool.keys(label_key, pool.add(self.sources.settings().blank))
        marked = sum(
            np.isin(pool.keys(label_key, found[role].value), blank).sum() for role in (Role.RATING, Role.STANDARD)
        )
        # Even a single ignored cell may hold whole rows.
        return max(count_marks(cleared, found) + int(marked), bool(self.sources.settings().ignore_ranges))

    def _observed(self, study: FoundStudy, found: Mapping[Role, Observations], strays: list[Message]) -> Observed:
        sources, header, tables = self.sources, self.header(study), study.tables
        own = {"select": study.name, "standard_is_vote": _is_vote(tables) or sources.settings().standard_is_vote}
        if len(found[Role.ACCEPTED]):
            own["trials"] = sources.settings().trials or header.counts.get("trials")
        settings = sources.settings(header.settings).model_copy(
            update={key: value for key, value in own.items() if value}
        )
        ratings, notes, doubts = without_unused(numbered(found[Role.RATING], tables), tables, header)
        used = dict.fromkeys(table.sheet.name for table in tables)
        read = {table.sheet.name for each in self.studies for table in each.tables}
        covers = [sheet for sheet in self.sheets if word_key(sheet.name) in words().cover_sheets and sheet.codes.size]
        remarks = [
            remark
            for sheet in self.sheets
            if sheet.name in used or sheet in covers
            for remark in remarks_around(sheet, [table for table in self.tables if table.sheet.name == sheet.name])
        ]
        return Observed(
            name=study.name,
            ratings=ratings,
            facts={role: each for role, each in found.items() if role is not Role.RATING},
            settings=settings,
            stated=frozenset(sources.stated),
            names=header.names,
            remarks=remarks,
            notes=[*describe_tables(tables), *notes, *_header_notes(header, sources), *_cleared_notes(settings)],
            doubts=[*(doubt for key, doubt in header.doubts.items() if key not in sources.stated), *doubts, *strays],
            dates=header.dates,
            ignored_sheets=[sheet.name for sheet in self.sheets if sheet.name not in read and sheet.codes.size],
        )


def _is_vote(tables: Sequence[Placed]) -> bool:
    headings = [table.heading(column) for table in tables for column in table.columns(Role.STANDARD)]
    return any(not words().votes.isdisjoint(word_keys(heading)) for heading in headings)


def _header_notes(header: HeaderBlock, sources: Sources) -> list[Message]:
    notes = []
    if taken := [label for key, label in HEADER_FIELDS.items() if key in header.settings and key not in sources.stated]:
        notes.append(msg("Taken from the file's header block: {fields}.", fields=taken))
    if replaced := sources.overridden(header.settings):
        notes.append(msg("The settings replace what the header block says: {fields}.", fields=replaced))
    return notes


def _cleared_notes(settings: Settings) -> list[Message]:
    ranges = [
        each.rpartition("!")[2]
        for each in (*settings.ignore_ranges, *(settings.layout.ignore if settings.layout else ()))
    ]
    return [msg("Left out by the settings: {ranges}.", ranges=list(filter(None, ranges)))] * any(ranges)
