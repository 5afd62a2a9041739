"""Dividing a file into its studies, by the gauge or characteristic in a column or above each table."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from msa5.loader.cells.sheet import Sheet
from msa5.loader.extract import filled_down, rated_rows
from msa5.loader.header_block import SEPARATING, Entry, Rank, entries_above, entries_elsewhere, entries_on
from msa5.loader.minitab.commands import command_entries, study_names
from msa5.loader.tables import Placed
from msa5.loader.vocabulary import word_key, words
from msa5.settings.layout import Role
from msa5.text.errors import InputError
from msa5.text.messages import msg
from msa5.text.pool import EMPTY, distinct, id_text
from msa5.text.values import name_key

_MOST_STUDIES = 1000
_MOST_DATES = 100  # More different texts in a date column are time stamps, of which the first and last will do.


@dataclass
class FoundStudy:
    """`names` tell it from the file's other studies, if there are any. `entries` are its header fields."""

    names: tuple[str, ...]
    tables: list[Placed] = field(default_factory=list)
    entries: list[Entry] = field(default_factory=list)

    @property
    def name(self) -> str:
        return " / ".join(self.names)

    def answers_to(self, wish: str) -> bool:
        return name_key(wish) in map(name_key, (self.name, *self.names))


def split(sheets: Sequence[Sheet], tables: Sequence[Placed]) -> list[FoundStudy]:
    pieces: list[tuple[Placed, list[Entry]]] = []
    in_project: dict[Placed, tuple[str, ...]] = {}
    last: dict[str, list[Entry]] = {}
    at_the_top: dict[str, list[Entry]] = {}
    for table in tables:
        above = entries_above(table, tables)
        # A table goes on with the gauge and characteristic of the one before it, unless it names its own.
        own = {entry.key for entry in above}
        above += [entry for entry in last.get(table.sheet.name, []) if entry.key in SEPARATING and entry.key not in own]
        last[table.sheet.name] = above
        at_the_top.setdefault(table.sheet.name, above)
        divided = _divided(table)
        pieces += [(piece, [*command_entries(table), *_column_entries(piece), *above]) for piece in divided]
        in_project |= dict.fromkeys(divided, study_names(table, tables))
    values = [{e.key: e.value for e in reversed(entries) if e.key in SEPARATING} for _, entries in pieces]
    rated = [each for each, (table, _) in zip(values, pieces, strict=True) if table.columns(Role.RATING, Role.ACCEPTED)]
    varying = [key for key in SEPARATING if len({name_key(each[key]) for each in rated if key in each}) > 1]
    if any("gauge_id" in each for each in rated):  # A gauge's name may be spelt in several ways.
        varying = [key for key in varying if key != "gauge_name"]

    studies: dict[tuple[str, ...], FoundStudy] = {}
    for (table, entries), own_values in zip(pieces, values, strict=True):
        if table.columns(Role.RATING, Role.ACCEPTED):
            names = tuple(own_values.get(key, table.sheet.name or "–") for key in varying)
            names += tuple(name for name in in_project[table] if name not in names)
            study = studies.setdefault(tuple(map(name_key, names)), FoundStudy(names))
            study.tables.append(table)
            study.entries += entries
    on_cover = cover_entries(sheets)
    for key, study in studies.items():
        for (table, entries), own_values in zip(pieces, values, strict=True):
            fits = all(
                name_key(own_values.get(name, wanted)) == wanted for name, wanted in zip(varying, key, strict=False)
            )
            fits &= not in_project[study.tables[0]] or table.sheet.name == study.tables[0].sheet.name
            if fits and not table.columns(Role.RATING, Role.ACCEPTED):
                study.tables.append(table)
                study.entries += entries
        # What stands on a cover sheet, or above the first study's own name, holds for every study.
        top = at_the_top[study.tables[0].sheet.name]
        first_name = min((entry.row for entry in top if entry.key in varying), default=np.inf)
        study.entries += [entry for entry in top if entry.row < first_name]
        study.entries += [entry for entry in on_cover if entry.key not in varying]
        study.entries += () if varying else entries_elsewhere(study.tables[-1], tables)
    return list(studies.values())


def cover_entries(sheets: Sequence[Sheet]) -> list[Entry]:
    return [entry for sheet in sheets if word_key(sheet.name) in words().cover_sheets for entry in entries_on(sheet)]


def _divided(table: Placed) -> list[Placed]:
    """The table's rows, by the values of its gauge and characteristic columns."""
    pool, key = table.sheet.pool, np.zeros(len(table.rows), np.int64)
    for column in table.columns(Role.FIELD):
        codes = distinct(table.sheet.codes[table.rows, column])
        if table.lines[column].field in SEPARATING and len(distinct(pool.names(codes[codes != EMPTY]))) > 1:
            names = pool.names(filled_down(table, column, rated_rows(table)))
            key = np.unique(key << 32 | names, return_inverse=True)[1]
    if not key.any():
        return [table]
    if key.max() >= _MOST_STUDIES:
        raise InputError(msg("The file holds more than the limit of 1,000 studies."), "ignore_columns")
    order = np.argsort(key, kind="stable")
    groups = sorted(np.split(table.rows[order], np.flatnonzero(np.diff(key[order])) + 1), key=lambda rows: rows[0])
    pieces = [replace(table, rows=rows) for rows in groups]
    return [
        piece for piece in pieces if rated_rows(piece).any() or not piece.columns(Role.RATING) or len(piece.rows) > 1
    ]


def _column_entries(table: Placed) -> Iterator[Entry]:
    """A column gives its field where it holds one value throughout. A study may take several days."""
    pool = table.sheet.pool
    for column in table.columns(Role.FIELD):
        name, codes = table.lines[column].field, distinct(table.sheet.codes[table.rows, column])
        codes = codes[codes != EMPTY]
        if name == "date":
            days = codes if len(codes) <= _MOST_DATES else codes[[0, -1]]
            yield from (Entry(name, text, Rank.VAGUE) for text in pool.texts(days))
        elif len(codes) <= _MOST_DATES and len(distinct(pool.names(codes))) == 1:
            yield Entry(name, id_text(pool[codes[0]]), Rank.VAGUE if name not in SEPARATING else Rank.SPECIFIC)
