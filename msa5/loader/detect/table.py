"""From a block to a table. Each column gets its role from the settings, its heading, or the kind of its content."""

from __future__ import annotations

import numpy as np

from msa5.loader.detect import facts, keys
from msa5.loader.detect.assignment import Assignment
from msa5.loader.detect.attribution import attributed
from msa5.loader.detect.bands import numbers_a_part
from msa5.loader.detect.block import Block
from msa5.loader.detect.ratings import rating_columns
from msa5.loader.detect.rows import data_rows
from msa5.loader.detect.ticks import tick_lines
from msa5.loader.headings import read_heading
from msa5.loader.tables import Placed
from msa5.loader.vocabulary import Sense, field_name
from msa5.settings import HEADER_FIELDS, Settings
from msa5.settings.layout import FACTS, Line, Role

_FIRST_IDS = 10
_ROW_LABELS = (Sense.APPRAISER, Sense.TRIAL, Sense.RATING, Sense.STANDARD)


def table_of(block: Block, settings: Settings) -> Placed | None:
    """None if the block holds neither ratings nor facts about parts."""
    if not len(block.body):
        return None
    roles = Assignment(block, settings)
    keys.find_part(roles)
    lines = _rating_lines(roles)
    if not _is_table(roles, lines):
        return None
    rated = [column for column, line in lines.items() if line.role is Role.RATING]
    lines |= _fields(roles)
    if rated and Role.PART in roles.single:
        keys.check_no_key_is_left(roles, lines)
        facts.check_split_decimals(roles)
    if len(rated) == 1:
        keys.check_names_hold_no_trials(roles)
    facts.find_defect_class(roles)

    single = roles.single
    values = rated or [column for role, column in single.items() if role in FACTS]
    key_columns = [single[role] for role in (Role.APPRAISER, Role.TRIAL) if role in single]
    rows = data_rows(roles.sample.body, values, single.get(Role.STANDARD) if rated else None, key_columns)
    others = [*single.items(), *((role, c) for role in (Role.IGNORED, Role.STANDARD) for c in roles.listed[role])]
    lines = {column: Line(at="", role=role) for role, column in others} | lines
    return Placed(block.sheet, np.array(block.header, np.intp), rows, lines) if len(rows) else None


def _rating_lines(roles: Assignment) -> dict[int, Line]:
    """The other columns of labels get their roles first, so that what remains can be ratings."""
    ticks = {} if roles.listed[Role.RATING] else tick_lines(roles.sample, sorted(roles.free))
    roles.free -= set(ticks)
    facts.find_standard(roles, is_ticked=any(line.role is Role.STANDARD for line in ticks.values()))
    facts.find_counts(roles)
    facts.find_code(roles)
    keys.find_appraiser_and_trial(roles)
    if ticks or Role.ACCEPTED in roles.single:
        return ticks
    columns = sorted(set(roles.listed[Role.RATING])) or rating_columns(roles)
    roles.free -= set(columns)
    return attributed(roles, columns)


def _is_table(roles: Assignment, lines: dict[int, Line]) -> bool:
    single, sample = roles.single, roles.sample
    if not lines:
        about_parts = Role.PART in single and (Role.STANDARD in single or Role.REFERENCE in single)
        return about_parts or Role.ACCEPTED in single
    # Headings such as "Part 1" are the ids of a transposed table.
    if not roles.block.sheet.turned and sum(numbers_a_part(roles.headings[c].text) for c in lines) * 2 > len(lines):
        return False
    if Role.PART not in single:  # Only a wide table can do without ids, since each of its rows is a part.
        return len(lines) > 1 and Role.APPRAISER not in single and Role.TRIAL not in single
    # Words such as "Rating" and "Reference" in the place of ids label the rows of a transposed table.
    ids = sample.texts(single[Role.PART])[:_FIRST_IDS]
    if sum(read_heading(text).sense in _ROW_LABELS for text in ids) * 2 > len(ids):
        return False
    # A summary has one row for each appraiser.
    who = single.get(Role.APPRAISER)
    return who is None or not sample.filled(who) or not 1 < sample.values(who) == len(sample.rows)


def _fields(roles: Assignment) -> dict[int, Line]:
    """Columns such as "Gauge ID" or "Date". One that the setting study_column names may have any heading."""
    names = {column: field_name(roles.headings[column].text) for column in sorted(roles.free)}
    names |= {column: "date" for column, name in names.items() if name == "study_date"}
    if (column := roles.single.get(Role.FIELD)) is not None:
        name = field_name(roles.headings[column].text)
        names[column] = name if name in ("gauge_id", "gauge_name") else "characteristic"
    return {
        column: Line(at="", role=Role.FIELD, field=name)
        for column, name in names.items()
        if name and name in HEADER_FIELDS.keys() - {"notes"}
        if roles.sample.filled(column) and not roles.sample.stands_apart(column)
    }
