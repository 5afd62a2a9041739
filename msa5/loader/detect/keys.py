"""The columns that tell which rating a cell is: part, appraiser and trial."""

from __future__ import annotations

import numpy as np

from msa5.loader.content import MAX_GRADES, Shape, is_no_label, is_number, shape
from msa5.loader.detect.assignment import Assignment
from msa5.loader.detect.block import SETTING_OF
from msa5.loader.detect.facts import counted
from msa5.loader.detect.sample import MOSTLY, NEARLY_ALL, Sample
from msa5.loader.headings import read_heading
from msa5.loader.questions import Proposal
from msa5.loader.vocabulary import Sense, field_name, words
from msa5.settings.layout import Line, Role
from msa5.text.messages import msg
from msa5.text.pool import distinct

_FEWEST_IDS = 3
_MOST_NAMES = 6  # A column with no more values than this is taken to hold names, trials or labels, and not parts.
_UNEVEN = 1.5  # One part may have this many times the usual number of rows.


def find_part(roles: Assignment) -> None:
    """A constant "Part no." is the drawing's number, and "No." beside "Part" only counts the rows."""
    strong, weak = roles.headed(Sense.PART), roles.headed(Sense.WEAK_PART)
    roles.take(Role.PART, [column for column in strong if roles.sample.values(column) > 1])
    if Role.PART not in roles.single:
        sample = roles.sample = Sample(roles.block, weak[0] if weak else None) if strong else roles.sample
        is_stacked = (
            bool(roles.filled(Sense.APPRAISER, Sense.TRIAL, Sense.WEAK_APPRAISER)) or Role.APPRAISER in roles.single
        )
        counters = [column for column in weak if sample.values(column) > 1]
        roles.take(Role.PART, [column for column in counters if not is_stacked or sample.groups(column).max() > 1][-1:])
        roles.take(Role.PART, _only_ids(roles, is_stacked) or counters[-1:] or strong[:1])
    if (part := roles.single.get(Role.PART)) != roles.sample.part:
        roles.sample = Sample(roles.block, part)


def _only_ids(roles: Assignment, is_stacked: bool) -> list[int]:
    """Of the columns with unknown headings, the one that can be the parts."""
    sample = roles.sample
    unknown = [
        column
        for column in roles.filled(None, Sense.WEAK_TRIAL)
        if roles.headings[column].trial is None
        and column not in counted(roles, words().acceptances)
        and sample.values(column) >= _FEWEST_IDS
        and sample.share(column, _is_decimal_or_date) <= MOSTLY
    ]
    cells = {column: sample.cells(column) for column in unknown if sample.filled(column) > MOSTLY}
    unique = [column for column, each in cells.items() if len(distinct(each)) > NEARLY_ALL * len(each)]
    if unique and not is_stacked:
        return unique[:1]
    # Each part has about as many rows as the next, and there are more parts than names, trials or labels.
    recurring = sorted((column for column in unknown if column not in unique), key=sample.values, reverse=True)
    if not recurring or sample.values(recurring[0]) <= max([_MOST_NAMES, *map(sample.values, recurring[1:])]):
        return []
    rows = sample.groups(recurring[0])
    has_digits = sample.share(recurring[0], _has_digits) > MOSTLY
    is_even = 1 < rows.max() <= _UNEVEN * np.median(rows)
    return recurring[:1] if is_even and (is_stacked or has_digits or len(rows) > MAX_GRADES) else []


def _has_digits(text: str) -> bool:
    return shape(text) < Shape.WORDS


def _is_decimal_or_date(text: str) -> bool:
    return is_no_label(text) and not text.isalnum() and _has_digits(text)


def find_appraiser_and_trial(roles: Assignment) -> None:
    """ "Name" and "Day" are keys only where they tell a part's rows apart, and so are plain numbers."""
    # With one rating to a row, an empty column of appraisers is lost data: it would pool them all into one.
    is_needed = bool(roles.filled(Sense.RATING))
    roles.take(Role.APPRAISER, roles.filled(Sense.APPRAISER) or roles.headed(Sense.APPRAISER)[:is_needed])
    roles.take(Role.TRIAL, roles.filled(Sense.TRIAL))
    if (part := roles.single.get(Role.PART)) is None:
        return
    sample = roles.sample
    roles.take(Role.APPRAISER, [c for c in roles.filled(Sense.WEAK_APPRAISER) if sample.tells_apart(c, part)][:1])
    who = roles.single.get(Role.APPRAISER)
    unknown = [] if who is None else [c for c in roles.filled(None) if roles.headings[c].trial is None]
    for column in roles.filled(Sense.WEAK_TRIAL) + [c for c in unknown if all(map(str.isdigit, sample.texts(c)))]:
        # A day may be written once above its rows.
        is_whole = sample.groups(part, who, column).max() == 1 or sample.filled(column) <= MOSTLY
        if is_whole and sample.tells_apart(column, part, who) and sample.values(column) <= sample.groups(part).max():
            roles.take(Role.TRIAL, [column])


def check_no_key_is_left(roles: Assignment, lines: dict[int, Line]) -> None:
    """Passing over a column that tells a part's rows apart would make appraisers or studies into trials."""
    sample = roles.sample
    keys = [roles.single.get(role) for role in (Role.PART, Role.APPRAISER, Role.TRIAL)]
    keys += [column for column, line in lines.items() if line.role is Role.FIELD and line.field != "date"]
    is_named = Role.APPRAISER in roles.single or any(line.appraiser for line in lines.values())
    # Where nothing else names the appraisers, "Shift" may.
    for column in roles.filled(None, Sense.DEFECT, *([Sense.PART] if is_named else [Sense.OTHER, Sense.WEAK_PART])):
        is_key = sample.share(column, is_no_label) < MOSTLY or sample.share(column, is_number) > MOSTLY
        if is_key and not field_name(roles.headings[column].text) and sample.tells_apart(column, *keys):
            name = roles.block.column_name(column)
            open_roles = [role for role in (Role.APPRAISER, Role.FIELD, Role.TRIAL) if role not in roles.single]
            proposals: list[Proposal] = [{SETTING_OF[role]: name} for role in open_roles]
            problem = msg("The column {name:q} tells a part's rows apart. Say what it holds.", name=name)
            raise roles.block.question([column], problem, [*proposals, {"ignore_columns": [name]}])


def check_names_hold_no_trials(roles: Assignment) -> None:
    """A-1, A-2, B-1 and B-2, each rating every part once, are two appraisers and not four."""
    who, sample, sheet = roles.single.get(Role.APPRAISER), roles.sample, roles.block.sheet
    if who is None or Role.TRIAL in roles.single or roles.settings.appraiser_column:
        return
    names = list(map(read_heading, sheet.pool.texts(distinct(sheet.codes[sample.rows, who]))))
    people, trials = {name.appraiser for name in names}, {name.trial for name in names}
    if None not in trials and min(len(people), len(trials)) > 1 and sample.groups(sample.part, who).max() == 1:
        name = roles.block.column_name(who)
        problem = msg("The column {name:q} seems to name appraiser and trial together. Give each a column.", name=name)
        raise roles.block.question([who], problem, [{"appraiser_column": name}])
