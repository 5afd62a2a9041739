"""Every layout ends here: one list of ratings and one of facts about parts, each remembering its cell."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from msa5.errors import InputError
from msa5.i18n import msg
from msa5.loader.cells import EMPTY, Codes, Place, Pool
from msa5.loader.column_names import ROLE_NAMES
from msa5.loader.rows import filled_down
from msa5.loader.tables import Table
from msa5.loader.vocabulary import Role

MAX_RATINGS = 2_000_000
LONE_APPRAISER = "A"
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

    def where(self, keep: np.typing.NDArray[np.bool_]) -> Entries:
        return self if keep.all() else Entries(self.tables, *(getattr(self, name)[keep] for name in _FIELDS))


def collect(tables: Sequence[Table]) -> dict[Role, Entries]:
    """The ratings, blank ones too, and the standards, reference values and codes that are given."""
    filled = sum(
        np.count_nonzero(table.sheet.codes[table.rows, column]) for table in tables for column in table.ratings
    )
    if filled > MAX_RATINGS or sum(len(table.rows) * len(table.ratings) for table in tables) > 3 * MAX_RATINGS:
        raise InputError(msg("The study has more than the limit of 2 million ratings."))
    facts = (Role.STANDARD, Role.REFERENCE, Role.CODE)
    found: dict[Role, list[Codes]] = {role: [np.empty((len(_FIELDS), 0), np.int32)] for role in (Role.RATING, *facts)}
    for number, table in enumerate(tables):
        sheet, rows = table.sheet, table.rows
        keys = _keys(table)

        def add(role: Role, keep: np.typing.NDArray[np.bool_], *fields: object) -> None:
            stacked = np.array(np.broadcast_arrays(*map(np.asarray, fields)), np.int32)
            found[role].append(stacked if keep.all() else stacked[:, keep])

        for column, heading in table.ratings.items():
            trial = table.trial if heading.trial is None else heading.trial
            names = [heading.appraiser or table.appraiser or LONE_APPRAISER, "" if trial is None else str(trial)]
            appraiser, when = (
                keys.get(role, code)
                for role, code in zip((Role.APPRAISER, Role.TRIAL), sheet.pool.add(names), strict=True)
            )
            used = np.all([key != EMPTY for key in keys.values()], axis=0)
            add(Role.RATING, used, keys[Role.PART], appraiser, when, sheet.codes[rows, column], number, rows, column)
        for role in facts:
            if role in table.single:
                values = sheet.codes[rows, table.single[role]]
                used = (values != EMPTY) & (keys[Role.PART] != EMPTY)
                add(role, used, keys[Role.PART], EMPTY, EMPTY, values, number, rows, table.single[role])
    return {role: Entries(tables, *np.concatenate(arrays, axis=1)) for role, arrays in found.items()}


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
