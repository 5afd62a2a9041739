"""Saying how the tables were read: their shape, the role of each column, and what was passed over."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from msa5.loader.extract import ROLE_NAMES
from msa5.loader.tables import Placed
from msa5.settings.layout import Role
from msa5.text.messages import Message, msg

_DESCRIBED_TABLES = 6
_NAMED_COLUMNS = 3  # More columns with one role are given as the first and the last.
_LONGEST_NAME = 60
_SAMPLED_ROWS = 1000  # A column that is empty in all of these is not worth a mention.


def describe_tables(tables: Sequence[Placed]) -> Iterator[Message]:
    for table in tables[:_DESCRIBED_TABLES]:
        yield msg(
            "Table at {place}: {shape}; {roles}.", place=table.corner.address, shape=_shape(table), roles=_roles(table)
        )
    if len(tables) > _DESCRIBED_TABLES:
        yield msg("{count} more {count:table|tables} read.", count=len(tables) - _DESCRIBED_TABLES)
    ignored = []
    for table in tables[:_DESCRIBED_TABLES]:
        read = {
            c
            for other in tables
            if other.sheet.name == table.sheet.name
            for c, line in other.lines.items()
            if line.role is not Role.IGNORED
        }
        headed = np.flatnonzero(
            table.sheet.codes[table.headings].any(axis=0) & table.sheet.codes[table.rows[:_SAMPLED_ROWS]].any(axis=0)
        )
        ignored += [_name(table, column) for column in headed.tolist() if column not in read and not table.sheet.turned]
    if ignored:
        yield msg("Ignored {names:column|columns}: {names:q}.", names=list(dict.fromkeys(ignored)))


def _name(table: Placed, column: int) -> str:
    line = table.lines.get(column)
    if line and line.appraiser and line.trial is not None and len(table.headings) > 1:
        return f"{line.appraiser} {line.trial}"
    return table.heading(column)[:_LONGEST_NAME] or table.sheet.column_address(column)


def _shape(table: Placed) -> Message:
    lines = [table.lines[column] for column in table.columns(Role.RATING)]
    if not lines:
        shape = msg("one part per row")
    elif any(line.label for line in lines):
        shape = msg("a tick under the chosen label")
    elif len(lines) == 1:
        shape = msg("one rating per row")
    elif len({line.appraiser for line in lines}) == 1:
        shape = msg("one column per trial")
    elif any(line.trial is not None for line in lines):
        shape = msg("one column per appraiser and trial")
    else:
        shape = msg("one column per appraiser")
    return msg("{shape}, transposed", shape=shape) if table.sheet.turned else shape


def _roles(table: Placed) -> list[Message]:
    names = {
        role: [_name(table, column) for column in table.columns(role)] for role in Role if role is not Role.IGNORED
    }
    appraisers = {table.lines[column].appraiser for column in table.columns(Role.RATING)}
    if len(appraisers) == 1:
        names[Role.APPRAISER] += filter(None, appraisers)
    names[Role.STANDARD] += table.experts
    roles = [
        msg("{role} {names:q}", role=ROLE_NAMES[role], names=found)
        if len(found) <= _NAMED_COLUMNS
        else msg("{role} {first:q} to {last:q}", role=ROLE_NAMES[role], first=found[0], last=found[-1])
        for role, found in names.items()
        if found
    ]
    if not names[Role.PART]:
        roles.append(msg("parts numbered by row"))
    if names[Role.RATING] and not table.names_trials:
        roles.append(msg("trials in row order"))
    return roles
