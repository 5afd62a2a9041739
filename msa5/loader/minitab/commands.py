"""The tables that a Minitab project's stored commands state, and what else a command says of its study."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from msa5.loader.cells.minitab import Command, Worksheet
from msa5.loader.cells.minitab_results import Printed
from msa5.loader.cells.sheet import Sheet
from msa5.loader.content import is_number
from msa5.loader.detect.block import named_columns
from msa5.loader.header_block import Entry, Rank
from msa5.loader.headings import TRIALS, read_heading
from msa5.loader.tables import Placed
from msa5.loader.vocabulary import Sense, field_name
from msa5.settings import HEADER_FIELDS, Settings
from msa5.settings.layout import Line, Role
from msa5.text.pool import EMPTY, Codes, distinct
from msa5.text.values import name_key

Columns = Mapping[Role, int]
"""The position in a worksheet of each role's column."""
_COMMAND_ROLES = (Role.RATING, Role.STANDARD, Role.APPRAISER, Role.PART)
_MOST_LISTED = 3  # Column names in the name of a study
_SAMPLED_TEXTS = 100  # Enough of a column's texts to tell what kind they are


def column_names(sheet: Sheet) -> list[str]:
    return sheet.texts(0) if sheet.rows[0] == 0 else [""] * len(sheet.columns)


def columns_named(sheet: Sheet, name: str) -> list[int]:
    """The columns that a setting means by a name, or by an address such as D:D."""
    return [
        column
        for column, own in enumerate(column_names(sheet))
        if name_key(name) in (name_key(own), sheet.column_address(column).lower())
    ]


def cells_of(sheet: Sheet) -> Codes:
    """The grid below the column names."""
    return sheet.codes[int(sheet.rows[0] == 0) :]


def analyses(sheet: Worksheet) -> list[Columns]:
    """The different sets of columns that were analysed. A run that only lacks another's standard is the same study."""
    found = {tuple(command.columns.items()): command.columns for command in sheet.commands if command.columns}
    with_standard = [each for each in found.values() if Role.STANDARD in each]
    return [
        each
        for each in found.values()
        if Role.STANDARD in each or not any(each.items() <= other.items() for other in with_standard)
    ]


def wide_analyses(sheet: Worksheet) -> list[Command]:
    """The commands with ratings in multiple columns. A run on a share of another's columns is the same study."""
    wide = {(each.responses, each.standard): each for each in sheet.commands if len(each.responses) > 1}

    def is_within(command: Command, other: Command) -> bool:
        return command.responses <= other.responses and command.standard in (None, other.standard)

    return [
        command
        for command in wide.values()
        if not any(is_within(command, other) for other in wide.values() if other is not command)
    ]


def borrowed_analyses(sheet: Worksheet, others: Sequence[Worksheet]) -> list[Columns]:
    """A worksheet with the column names of one that was analysed is a repeat of that study."""
    for other in others:
        own = _namesakes(other, sheet)
        if fitting := [each for each in analyses(other) if own.keys() >= set(each.values())]:
            return [{role: own[position] for role, position in each.items()} for each in fitting]
    return []


def own_or_borrowed_wide(sheet: Worksheet, others: Sequence[Worksheet]) -> list[Command]:
    """Its commands on multiple columns or, for lack of any command, those of a worksheet with its column names."""
    for other in () if sheet.commands else filter(wide_analyses, others):
        own = _namesakes(other, sheet)
        if fitting := [each for each in wide_analyses(other) if own.keys() >= each.used]:
            return [each.moved(own) for each in fitting]
    return wide_analyses(sheet)


def _namesakes(sheet: Worksheet, other: Worksheet) -> dict[int, int]:
    """For the position of a column, that of the column with the same name in the other worksheet."""
    there = dict(zip(map(name_key, column_names(other)), other.columns.tolist(), strict=True))
    here = zip(map(name_key, column_names(sheet)), sheet.columns.tolist(), strict=True)
    return {position: there[name] for name, position in here if name and name in there}


def stated_tables(sheet: Worksheet, stated: Sequence[Columns], settings: Settings) -> list[Placed]:
    """A table for each analysis. A setting that names a column wins over the command."""
    names = column_names(sheet)
    named = {column: role for role, name in named_columns(settings) for column in columns_named(sheet, name)}
    column_at = {position: column for column, position in enumerate(sheet.columns.tolist())}
    used = {column_at[position] for columns in stated for position in columns.values()} | set(named)
    # Of tables side by side, each with parts of its own, nothing says to which a gauge or a date belongs.
    is_one_table = len({columns[Role.PART] for columns in stated}) == 1
    first = len(sheet.codes) - len(cells_of(sheet))
    tables: dict[frozenset[tuple[int, Role]], Placed] = {}
    for columns in stated:
        roles = {column_at[position]: role for role, position in columns.items() if role not in named.values()} | named
        lines = {column: _line(role, names[column]) for column, role in roles.items()}
        rated = [column for column, role in roles.items() if role is Role.RATING]
        if cells_of(sheet)[:, rated].any():
            own_columns = [column for column, role in roles.items() if role is not Role.IGNORED]
            last = np.flatnonzero(sheet.codes[:, own_columns].any(axis=1))[-1]
            table = Placed(sheet, np.arange(first), np.arange(first, last + 1), lines)
            for column in sorted(set(column_at.values()) - used):
                line = _further_line(table, column, names[column])
                if line and (is_one_table or line.role is Role.TRIAL):
                    lines[column] = line
            tables[frozenset(roles.items())] = table
    return list(tables.values())


def _line(role: Role, name: str) -> Line:
    if role is not Role.FIELD:
        return Line(at="", role=role)
    field = field_name(name) or ""
    return Line(at="", role=role, field=field if field in ("gauge_id", "gauge_name") else "characteristic")


def _further_line(table: Placed, column: int, name: str) -> Line | None:
    """Minitab asks for no trial, reference value, defect class or gauge, but a worksheet may hold them."""
    pool, cells = table.sheet.pool, table.sheet.codes[table.rows, column]
    texts, sense = pool.texts(distinct(cells[cells != EMPTY])[:_SAMPLED_TEXTS]), read_heading(name).sense
    if not texts or table.sheet.codes[table.rows[-1] + 1 :, column].any():
        return None  # A column that is longer than the table holds other data.
    if not table.columns(Role.TRIAL) and _numbers_the_trials(table, cells, texts, sense in TRIALS):
        return Line(at="", role=Role.TRIAL)
    role = {Sense.REFERENCE: Role.REFERENCE, Sense.DEFECT: Role.DEFECT}.get(sense) if sense else None
    if role and not table.columns(role) and _is_one_per_part(table, cells):
        return Line(at="", role=role) if role is Role.DEFECT or all(map(is_number, texts)) else None
    field = "date" if field_name(name) == "study_date" else field_name(name) or ""
    if field in HEADER_FIELDS and field != "notes" and (cells.all() or len(texts) == 1):
        return Line(at="", role=Role.FIELD, field=field)
    return None


def _numbers_the_trials(table: Placed, cells: Codes, texts: list[str], is_so_named: bool) -> bool:
    """Whether the column tells apart the ratings of each part by each appraiser, and has no value to spare."""
    is_counter = len(texts) > 1 and set(texts) == {str(number) for number in range(1, len(texts) + 1)}
    if not (is_so_named or is_counter) or not cells.all() or len(table.columns(Role.RATING)) > 1:
        return False
    keys = table.sheet.pick(table.rows, table.columns(Role.PART, Role.APPRAISER))
    repeats = np.unique(keys, axis=0, return_counts=True)[1]
    return bool(repeats.max() == len(texts)) and len(np.unique(np.c_[keys, cells], axis=0)) == len(cells)


def _is_one_per_part(table: Placed, cells: Codes) -> bool:
    parts = table.sheet.pick(table.rows, table.columns(Role.PART))[cells != EMPTY]
    return len(np.unique(np.c_[parts, cells[cells != EMPTY]], axis=0)) == len(np.unique(parts, axis=0))


def _columns_of(table: Placed) -> dict[Role, list[int]]:
    return {role: table.sheet.columns[table.columns(role)].tolist() for role in _COMMAND_ROLES}


def _commands_of(table: Placed) -> list[Command]:
    """Those that were run on the table's ratings, the latest first. One of unknown form is taken to be among them."""
    if not isinstance(table.sheet, Worksheet):
        return []
    own = _columns_of(table)
    fitting = [
        command
        for command in reversed(table.sheet.commands)
        if all(position in own[role] for role, position in command.columns.items())
        and command.responses <= set(own[Role.RATING])
    ]
    return [command for command in fitting if command.columns] or fitting


def command_entries(table: Placed) -> Iterator[Entry]:
    """The header fields of the table's commands."""
    commands = _commands_of(table)
    fields = {key: text for command in reversed(commands) for key, text in command.fields.items()}
    yield from (Entry(key, text.strip(), Rank.SPECIFIC) for key, text in fields.items())
    if commands and commands[0].is_ordinal:
        ratings = distinct(table.sheet.pick(table.rows, table.columns(Role.RATING)).ravel())
        texts = table.sheet.pool.texts(ratings[ratings != EMPTY][:_SAMPLED_TEXTS])
        if all(map(is_number, texts)):  # Minitab orders words by the alphabet, which is no order of grades.
            yield Entry("ordinal", "true")


def printed_for(tables: Sequence[Placed]) -> tuple[Printed, ...]:
    """What Minitab last printed for the study in these tables, unless the study is only a share of their rows."""
    table = tables[0]
    if not (commands := [command for command in _commands_of(table) if command.printed]):
        return ()
    rated = table.columns(Role.RATING)
    if np.count_nonzero(table.sheet.pick(table.rows, rated)) < np.count_nonzero(cells_of(table.sheet)[:, rated]):
        return ()
    return max(commands, key=lambda command: len(command.columns)).printed


def study_names(table: Placed, tables: Sequence[Placed]) -> tuple[str, ...]:
    """What tells a table from a project's others. Each worksheet is a study, and so is each analysis of it."""
    if not isinstance(table.sheet, Worksheet):
        return ()
    rated = [each for each in tables if each.columns(Role.RATING, Role.ACCEPTED)]
    beside = [each for each in rated if each.sheet.name == table.sheet.name]
    names = [table.sheet.name] if len(beside) < len(rated) else []
    has_both_kinds = len({bool(each.columns(Role.ACCEPTED)) for each in beside}) > 1
    if not (analyses(table.sheet) or len(wide_analyses(table.sheet)) > 1 or has_both_kinds or _overlap(beside)):
        return tuple(names)
    own, rivals = _columns_of(table), list(map(_columns_of, beside))
    for role in _COMMAND_ROLES:
        if any(each[role] != own[role] for each in rivals):
            names.append(
                _listed([_column_name(table, column) for column in table.columns(role) or table.columns(Role.ACCEPTED)])
            )
            rivals = [each for each in rivals if each[role] == own[role]]
    return tuple(names)


def _listed(names: Sequence[str]) -> str:
    return f"{names[0]} … {names[-1]}" if len(names) > _MOST_LISTED else ", ".join(names) or "–"


def _overlap(tables: Sequence[Placed]) -> bool:
    """Whether tables share a column, as those of several commands do."""
    columns = [column for table in tables for column in table.lines]
    return len(set(columns)) < len(columns)


def _column_name(table: Placed, column: int) -> str:
    name = table.column_name(column)
    return name if name == table.heading(column) else f"C{table.sheet.columns[column] + 1}"
