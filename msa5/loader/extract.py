"""Applying a layout. Extraction knows no words: it takes every cell that the layout points at."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from msa5.loader.tables import Placed
from msa5.observations import MAX_RATINGS, Observations, Origin
from msa5.settings.layout import FACTS, KEYS, Role
from msa5.text.addresses import refusal
from msa5.text.errors import InputError
from msa5.text.messages import Message, msg
from msa5.text.pool import EMPTY, Codes, Flags, is_error

LONE_APPRAISER = "A"
ROLE_NAMES: Mapping[Role, Message] = {
    Role.PART: msg("part"),
    Role.APPRAISER: msg("appraiser"),
    Role.TRIAL: msg("trial"),
    Role.RATING: msg("rating"),
    Role.STANDARD: msg("standard"),
    Role.REFERENCE: msg("reference value"),
    Role.CODE: msg("AIAG code"),
    Role.DEFECT: msg("defect class"),
    Role.ACCEPTED: msg("acceptances"),
    Role.REJECTED: msg("rejections"),
    Role.TRIED: msg("number of trials"),
    Role.FIELD: msg("header field"),
    Role.IGNORED: msg("ignored"),
}
_MOST_CELLS = 3 * MAX_RATINGS  # Rating cells, blank ones included
# A line with one value for each group has at least so many gaps for each value, and for each value that it repeats.
_GAPS_PER_VALUE, _GAPS_PER_REPEAT = 0.5, 4
UNTICKED = ("0", "FALSE", "-", "☐")


def extract(tables: Sequence[Placed]) -> dict[Role, Observations]:
    """The ratings, blank ones too, and for each role in `FACTS` the cells that are filled."""
    check_size(tables)
    origins: list[Origin] = []
    pieces: dict[Role, list[Observations]] = {role: [] for role in (Role.RATING, *FACTS)}
    for number, table in enumerate(tables):
        for role, piece in _observations(table, number, origins):
            pieces[role].append(piece)
    return {role: Observations.joined(tables[0].sheet.pool, origins, each) for role, each in pieces.items()}


def check_size(tables: Sequence[Placed]) -> None:
    lines = [(table, column) for table in tables for column in table.columns(Role.RATING)]
    if sum(len(table.rows) for table, _ in lines) > _MOST_CELLS or (
        sum(np.count_nonzero(table.sheet.codes[table.rows, column]) for table, column in lines) > MAX_RATINGS
    ):
        raise InputError(msg("The study has more than the limit of 2 million ratings."))


def _observations(table: Placed, number: int, origins: list[Origin]) -> Iterator[tuple[Role, Observations]]:
    sheet, pool, keys = table.sheet, table.sheet.pool, row_keys(table)
    positions = sheet.rows[table.rows] - (0 if sheet.turned else sheet.label_rows)
    # A row that lacks a key has no rating either, or row_keys would have refused it.
    identified = np.all([key != EMPTY for key in keys.values()], axis=0)
    by_expert = np.zeros(len(table.rows), bool)
    if table.experts and Role.APPRAISER in keys:
        by_expert = np.isin(pool.names(keys[Role.APPRAISER]), pool.names(pool.add(table.experts)))

    for column, values in _values(table):
        line = table.lines[column]
        at, heading = int(sheet.columns[column]), table.heading(column)
        origins.append(Origin(sheet.name, sheet.kind, at, sheet.turned, number, heading=heading))
        who, when = pool.add([line.appraiser or LONE_APPRAISER, "" if line.trial is None else str(line.trial)])
        appraiser = who if line.appraiser else keys.get(Role.APPRAISER, who)
        trial = when if line.trial is not None else keys.get(Role.TRIAL, when)
        arrays = (keys[Role.PART], appraiser, trial, values, len(origins) - 1, positions)
        cells = Observations(pool, origins, *(np.broadcast_to(np.asarray(a, np.int32), values.shape) for a in arrays))
        is_filled = values != EMPTY
        if line.role is Role.RATING:
            ratings, standards = cells.where(identified & ~by_expert), cells.where(by_expert & is_filled)
            assert np.count_nonzero(ratings.value) + len(standards) == np.count_nonzero(is_filled)
            yield Role.RATING, ratings
            yield Role.STANDARD, standards
        else:
            yield line.role, cells.where(is_filled & (cells.part != EMPTY))


def _values(table: Placed) -> Iterator[tuple[int, Codes]]:
    """Each line's cells. The lines in which one rating is ticked count as one, under the first of them."""
    sheet, pool = table.sheet, table.sheet.pool
    ticks: dict[object, list[int]] = defaultdict(list)
    for column in table.columns(Role.RATING, *FACTS):
        line = table.lines[column]
        if line.label:
            ticks[line.role, line.appraiser, line.trial].append(column)
        else:
            yield column, sheet.codes[table.rows, column]
    for columns in ticks.values():
        cells = sheet.pick(table.rows, columns)
        ticked = (cells != EMPTY) & ~np.isin(cells, pool.add(UNTICKED))
        for row in np.flatnonzero(ticked.sum(axis=1) > 1)[:1]:
            places = [sheet.place(table.rows[row], column) for column in np.array(columns)[ticked[row]]]
            raise refusal(msg("Two labels are ticked for one rating. Leave one."), places)
        labels = pool.add([table.lines[column].label for column in columns])
        yield columns[0], np.where(ticked.any(axis=1), labels[ticked.argmax(axis=1)], EMPTY).astype(np.int32)


def row_keys(table: Placed) -> dict[Role, Codes]:
    """Each row's part and, where lines give them, its appraiser and trial. Without a part line, rows are numbered."""
    needed = {role: rated_rows(table) for role in KEYS}
    if (standards := table.columns(Role.STANDARD, Role.ACCEPTED)) and not table.columns(Role.RATING):
        needed[Role.PART] = np.count_nonzero(table.sheet.pick(table.rows, standards), axis=1) > 0
    if table.experts and (names := table.column(Role.APPRAISER)) is not None:  # An expert may have no trial.
        experts = table.sheet.pool.names(table.sheet.pool.add(table.experts))
        needed[Role.TRIAL] = needed[Role.TRIAL] & ~np.isin(
            table.sheet.pool.names(table.sheet.codes[table.rows, names]), experts
        )
    keys = {role: filled_down(table, column, needed[role]) for role in KEYS for column in table.columns(role)}
    if Role.PART not in keys:
        keys[Role.PART] = table.sheet.pool.add(map(str, range(1, len(table.rows) + 1)))
    return keys


def rated_rows(table: Placed) -> Flags:
    rated: Flags = np.count_nonzero(table.sheet.pick(table.rows, table.columns(Role.RATING)), axis=1) > 0
    return rated


def filled_down(table: Placed, column: int, needed: Flags) -> Codes:
    """A key line, in which a value may stand once for a group of rows, as merged cells leave it.

    A gap in a line that is otherwise written out is a lost value, and is refused if the row is `needed`.
    """
    sheet, rows = table.sheet, table.rows
    codes: Codes = sheet.codes[rows, column]
    if (errors := (sheet.pool.ask(is_error, codes) == 1) & needed).any():
        where = sheet.place(rows[errors.argmax()], column)
        raise refusal(msg("This cell shows an error. Repair its formula."), [where])
    gaps = (codes == EMPTY) & needed
    if not gaps.any():
        return codes
    filled = codes.take(np.maximum.accumulate(np.where(codes != EMPTY, np.arange(len(codes)), 0)))
    repeats = np.count_nonzero((codes[1:] == codes[:-1]) & (codes[1:] != EMPTY))
    is_grouped = gaps.sum() >= max(_GAPS_PER_VALUE * np.count_nonzero(codes[needed]), _GAPS_PER_REPEAT * repeats)
    if (lost := gaps & (filled == EMPTY) if is_grouped else gaps).any():
        problem = msg(
            "This row has a rating but no {what}. Fill in the cell.", what=ROLE_NAMES[table.lines[column].role]
        )
        raise refusal(problem, [sheet.place(rows[lost.argmax()], column)])
    return filled
