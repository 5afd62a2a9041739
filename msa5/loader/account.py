"""Saying how the tables were read: their shape, the role of each column, and what was ignored."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from msa5.loader.cells import column_letters
from msa5.loader.column_names import ROLE_NAMES
from msa5.loader.table import Table
from msa5.loader.vocabulary import Role
from msa5.text.messages import Message, msg

_DESCRIBED_TABLES = 6


def describe_tables(tables: Sequence[Table]) -> Iterator[Message]:
    for table in tables[:_DESCRIBED_TABLES]:
        yield msg(
            "Table at {place}: {shape}; {roles}.",
            place=table.sheet.place(table.block.top, min(table.block.headings)).address,
            shape=_shape(table),
            roles=_roles(table),
        )
    if len(tables) > _DESCRIBED_TABLES:
        yield msg("{count} more {count:table|tables} read.", count=len(tables) - _DESCRIBED_TABLES)
    columns = [
        _name(table, column)
        for table in tables
        for column in table.block.headings
        if table.role_of(column) is Role.OTHER
        and (table.block.headings[column].text or table.sheet.codes[table.rows, column].any())
    ]
    if columns:
        yield msg("Ignored {names:column|columns}: {names:q}.", names=list(dict.fromkeys(columns)))
    for table in tables:
        sheet, body = table.sheet, np.arange(table.block.body.start, table.block.body.stop)
        skipped = np.delete(body, table.rows - table.block.body.start)
        skipped = skipped[sheet.pick(skipped, [*table.ratings, *table.single.values()]).any(axis=1)]
        if len(skipped):
            numbers = [column_letters(row) if sheet.turned else str(row + 1) for row in sheet.rows[skipped].tolist()]
            where = sheet.place(skipped[0], min(table.block.headings)).address
            yield msg("Not ratings, from {place} on: {numbers}.", place=where, numbers=numbers)


def _name(table: Table, column: int) -> str:
    return table.block.headings[column].text[:60] or table.sheet.column_address(column)


def _shape(table: Table) -> Message:
    if not table.ratings:
        shape = msg("one part per row")
    elif len(table.ratings) == 1:
        shape = msg("one rating per row")
    elif Role.APPRAISER in table.single or not table.names_appraisers:
        shape = msg("one column per trial")
    elif any(heading.trial is not None for heading in table.ratings.values()):
        shape = msg("one column per appraiser and trial")
    else:
        shape = msg("one column per appraiser")
    return msg("{shape}, transposed", shape=shape) if table.sheet.turned else shape


def _roles(table: Table) -> list[Message]:
    names = {role: [_name(table, column)] for role, column in table.single.items()}
    names[Role.RATING] = [_name(table, column) for column in table.ratings]
    if table.appraiser:
        names[Role.APPRAISER] = [table.appraiser]
    roles = [
        msg("{role} {names:q}", role=word, names=found)
        if len(found) < 4
        else msg("{role} {first:q} to {last:q}", role=word, first=found[0], last=found[-1])
        for role, word in ROLE_NAMES.items()
        if (found := names.get(role))
    ]
    if Role.PART not in table.single:
        roles.append(msg("parts numbered by row"))
    if table.ratings and not table.names_trials and table.trial is None:
        roles.append(msg("trials in row order"))
    return roles
