"""Every layout ends here: one list of ratings and one of facts about parts, each remembering its cell."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from msa5.loader.cells import EMPTY, Codes, Place, Pool
from msa5.loader.column_names import ROLE_NAMES
from msa5.loader.rows import filled_down
from msa5.loader.table import Table
from msa5.loader.vocabulary import Role
from msa5.stats.counting import Flags
from msa5.text.errors import InputError
from msa5.text.messages import msg

MAX_RATINGS = 2_000_000
LONE_APPRAISER = "A"
_FACTS = (Role.STANDARD, Role.REFERENCE, Role.CODE)
_FIELDS = ("part", "appraiser", "trial", "value", "table", "row", "column")


@dataclass(frozen=True, eq=False)
class Entries:
    """Parallel arrays. The first four hold texts of the pool, and the others say where `value` stands."""

    tables: Sequence[Table]
    part: Codes
    appraiser: Codes
    trial: Codes
    value: Codes
    table: Codes
    row: Codes
    column: Codes

    @property
    def pool(self) -> Pool:
        return self.tables[0].sheet.pool

    def place(self, entry: int | np.integer) -> Place:
        return self.tables[int(self.table[entry])].sheet.place(self.row[entry], self.column[entry])

    def where(self, keep: Flags) -> Entries:
        return self if keep.all() else Entries(self.tables, *(getattr(self, name)[keep] for name in _FIELDS))


def collect(tables: Sequence[Table]) -> dict[Role, Entries]:
    """The ratings, blank ones too, and the standards, reference values and codes that are given."""
    cells = [(table, column) for table in tables for column in table.ratings]
    filled = sum(np.count_nonzero(table.sheet.codes[table.rows, column]) for table, column in cells)
    if filled > MAX_RATINGS or sum(len(table.rows) for table, _ in cells) > 3 * MAX_RATINGS:
        raise InputError(msg("The study has more than the limit of 2 million ratings."))
    found: dict[Role, list[Entries]] = {role: [] for role in (Role.RATING, *_FACTS)}
    for number in range(len(tables)):
        for role, entries in _columns(tables, number):
            found[role].append(entries)
    return {role: _joined(tables, columns) for role, columns in found.items()}


def _columns(tables: Sequence[Table], number: int) -> Iterator[tuple[Role, Entries]]:
    table = tables[number]
    sheet, rows, keys = table.sheet, table.rows.astype(np.int32), _keys(table)

    def entries(column: int, appraiser: Codes | int, trial: Codes | int) -> Entries:
        fields = (keys[Role.PART], appraiser, trial, sheet.codes[table.rows, column], number, rows, column)
        return Entries(tables, *(np.broadcast_to(np.asarray(each, np.int32), rows.shape) for each in fields))

    identified = np.all([key != EMPTY for key in keys.values()], axis=0)
    for column, heading in table.ratings.items():
        trial = table.trial if heading.trial is None else heading.trial
        names = heading.appraiser or table.appraiser or LONE_APPRAISER, "" if trial is None else str(trial)
        who, when = sheet.pool.add(names).tolist()
        yield Role.RATING, entries(column, keys.get(Role.APPRAISER, who), keys.get(Role.TRIAL, when)).where(identified)
    for role in _FACTS:
        if role in table.single:
            facts = entries(table.single[role], EMPTY, EMPTY)
            yield role, facts.where((facts.value != EMPTY) & (facts.part != EMPTY))


def _joined(tables: Sequence[Table], columns: list[Entries]) -> Entries:
    if len(columns) == 1:
        return columns[0]
    nothing = np.empty(0, np.int32)
    return Entries(tables, *(np.concatenate([nothing, *(getattr(each, name) for each in columns)]) for name in _FIELDS))


def _keys(table: Table) -> dict[Role, Codes]:
    sheet, rows = table.sheet, table.rows
    rated = np.count_nonzero(sheet.pick(rows, table.ratings), axis=1) > 0
    keys: dict[Role, Codes] = {
        role: filled_down(sheet, rows, table.single[role], rated, ROLE_NAMES[role])
        for role in (Role.PART, Role.APPRAISER, Role.TRIAL)
        if role in table.single
    }
    if Role.PART not in keys:
        keys[Role.PART] = sheet.pool.add(map(str, range(1, len(rows) + 1)))
    return keys
