"""Detection proposes a layout from headings, geometry and the kind of content. The ledger then checks it.

How well columns agree with each other is never evidence, since the worst appraiser agrees least.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from msa5.loader.cells.sheet import Sheet
from msa5.loader.content import is_example
from msa5.loader.detect.block import SETTING_OF, named_columns
from msa5.loader.detect.captions import of_sheet
from msa5.loader.detect.headers import TOP_ROWS, headed_blocks
from msa5.loader.detect.sheet import tables_on
from msa5.loader.extract import rated_rows
from msa5.loader.headings import read_heading
from msa5.loader.questions import Question
from msa5.loader.tables import Placed, unknown_sheet
from msa5.loader.vocabulary import Sense, word_key, word_keys, words
from msa5.settings import Settings
from msa5.settings.layout import Layout, Role
from msa5.text.addresses import Range, refusal
from msa5.text.errors import InputError
from msa5.text.messages import msg
from msa5.text.pool import distinct
from msa5.text.values import name_key

_SHOWN_HEADINGS, _SHOWN_LETTERS = 50, 40
_HEADER_ROWS = 2  # A file with no more than these is a blank form.
_ADDRESS = re.compile(r"(\w+):\1")
# Rating columns: at least two appraisers' two trials, and fewer than an analytic study has
_COULD_BE_SEVERAL = range(4, 15)


def propose(sheets: Sequence[Sheet], settings: Settings) -> Layout:
    """Raises `Question` where the file can be read in more than one way."""
    sheets = [sheet for sheet in sheets if sheet.codes.any()]
    for name in settings.sheet:
        if not any(sheet.is_named(name) for sheet in sheets):
            raise unknown_sheet(name, sheets)
    chosen = [sheet for sheet in sheets if not settings.sheet or any(map(sheet.is_named, settings.sheet))]
    examples = [] if settings.sheet else [sheet for sheet in sheets if _is_example(sheet)]
    others = [sheet for sheet in chosen if sheet not in examples]
    tables = _tables(others, settings)
    if examples and not any(map(_is_study, tables)) and not any(map(_has_form, others)):
        tables, examples = _tables(chosen, settings), []
    if not any(_is_study(table) and _is_filled(table) for table in tables):
        raise _no_ratings(others or chosen, tables)
    ignored = []
    for sheet in (sheet for sheet in sheets if sheet in examples or sheet not in chosen):
        # A sheet that was not asked for may still hold the standard, but only if no other does.
        facts = [] if any(table.columns(Role.STANDARD) for table in tables) else _facts_on(sheet, settings)
        tables += facts
        ignored += [Range(sheet.name)] * (not facts)
    tables = _with_experts(_without_strangers(tables))
    _check_named_columns(tables, settings)
    _check_numbers_are_trials(tables, settings)
    ignored += [area for table in tables for area in _example_rows(table)]
    return Layout(tables=tuple(table.as_table() for table in tables), ignore=tuple(map(str, ignored)))


def _is_example(sheet: Sheet) -> bool:
    return not words().example_sheets.isdisjoint(word_keys(sheet.name))


def _is_study(table: Placed) -> bool:
    return bool(table.columns(Role.RATING, Role.ACCEPTED))


def _is_filled(table: Placed) -> bool:
    return bool(table.columns(Role.ACCEPTED)) or bool(rated_rows(table).any())


def _has_form(sheet: Sheet) -> bool:
    """Whether it has a study's header, even with nothing below."""
    headings = [heading for block in headed_blocks(sheet, "") for heading in block.headings.values()]
    return any(heading.sense is Sense.RATING or heading.trial is not None for heading in headings)


def _tables(sheets: Sequence[Sheet], settings: Settings) -> list[Placed]:
    """A short table, or one with no heading that we know, is the study only where no sheet has a better one."""
    names = [sheet.name for sheet in sheets]
    for last_resort in (False, True):
        tables = [
            table for sheet in sheets for table in tables_on(sheet, settings, of_sheet(sheet.name, names), last_resort)
        ]
        if any(map(_is_study, tables)):
            break
    return tables


def _facts_on(sheet: Sheet, settings: Settings) -> list[Placed]:
    try:
        tables = _with_experts(tables_on(sheet, settings, of_sheet(sheet.name, []), last_resort=False))
    except InputError:
        return []
    return [] if any(map(_is_study, tables)) else tables


def _without_strangers(tables: list[Placed]) -> list[Placed]:
    """Beside the study's tables, one that names no appraiser or no part is a checklist or a summary.

    A blank copy of the form is unused, but a blank table of one appraiser's is missing data.
    """
    studies = [table for table in tables if _is_study(table) and _is_filled(table)]
    for has_it in (lambda table: bool(table.columns(Role.PART)), lambda table: table.names_appraisers):
        if any(map(has_it, studies)):
            studies = list(filter(has_it, studies))
            tables = [table for table in tables if has_it(table) or not _is_study(table)]
    used = {table.sheet.name for table in studies}
    one_each = all(len(_owners([table])) == 1 for table in studies)
    return [
        table
        for table in tables
        if not _is_study(table) or table.sheet.name in used or (one_each and len(_owners([table])) == 1)
    ]


def _check_numbers_are_trials(tables: Sequence[Placed], settings: Settings) -> None:
    """ "Result 1" to "Result 6", with no name anywhere, may be three appraisers' two trials."""
    for table in tables:
        headings = [read_heading(table.heading(column)) for column in table.columns(Role.RATING)]
        is_plain = all(each.trial is not None and not (each.names_trial or each.appraiser) for each in headings)
        if is_plain and len(headings) in _COULD_BE_SEVERAL and not (table.names_appraisers or settings.rating_headings):
            problem = msg('The rating columns are only numbered. If several appraisers rated, head them like "A-1".')
            raise Question(problem, [table.corner], [{"rating_headings": each} for each in ("trial", "appraiser")])


def _is_expert(name: str) -> bool:
    return read_heading(name).sense is Sense.STANDARD or word_key(name) in words().standard_sheets


def _with_experts(tables: list[Placed]) -> list[Placed]:
    """Without a standard of its own, a study has it in the rows, table or sheet of an "Expert" or "Master"."""
    has_standard = any(table.columns(Role.STANDARD) for table in tables)
    found = []
    for table in tables:
        ratings, who, pool = table.columns(Role.RATING), table.column(Role.APPRAISER), table.sheet.pool
        if who is not None and not has_standard:
            names = pool.texts(distinct(table.sheet.codes[table.rows, who])[: TOP_ROWS * 2])
            table = replace(table, experts=tuple(name for name in names if len(names) > 1 and _is_expert(name)))
        elif len(ratings) == 1 and who is None and not table.columns(Role.STANDARD, Role.TRIAL):
            line = table.lines[ratings[0]]
            if _is_expert(line.appraiser) or _is_expert(table.sheet.name):
                standard = line.model_copy(update={"role": Role.STANDARD, "appraiser": "", "trial": None})
                table = replace(table, lines=table.lines | {ratings[0]: standard})
        found.append(table)
    return found


def _example_rows(table: Placed) -> list[Range]:
    """A row such as "e.g.", just above or below the parts, shows how to fill in the form."""
    if (part := table.column(Role.PART)) is None:
        return []
    near = {*range(table.rows[0] - 2, table.rows[0]), table.rows[-1] + 1}
    rows = [row for row in sorted(near) if is_example(table.sheet.text(row, part))]
    return [table.sheet.area(np.array([row]), np.array(list(table.lines))) for row in rows]


def _owners(tables: Sequence[Placed]) -> set[tuple[str, int | None]]:
    """The appraisers, or the one trial, that the tables belong to."""
    owners: set[tuple[str, int | None]] = set()
    for table in filter(_is_study, tables):
        lines = [table.lines[column] for column in table.columns(Role.RATING)]
        names, trials = {line.appraiser for line in lines}, {line.trial for line in lines}
        for role in (Role.APPRAISER, Role.TRIAL):
            if (column := table.column(role)) is not None:
                texts = set(table.sheet.pool.texts(distinct(table.sheet.codes[table.rows, column]))) - {""}
                names = texts if role is Role.APPRAISER else names
                trials = {read_heading(text).trial for text in texts} if role is Role.TRIAL else trials
        owners |= {(name_key(name), trials.copy().pop() if len(trials) == 1 else None) for name in names}
    return owners


def check_one_study(tables: Sequence[Placed]) -> None:
    """Several sheets make one study only if each is one appraiser's, or one trial's, or a page of it."""
    sheets: dict[str, list[Placed]] = {}
    for table in filter(_is_study, tables):
        sheets.setdefault(table.sheet.name, []).append(table)
    owners = [_owners(each) for each in sheets.values()]
    everyone = [owner for each in owners for owner in each]
    by_name = all(len({name for name, _ in each}) == 1 for each in owners) and all(name for name, _ in everyone)
    by_trial = all(len({trial for _, trial in each}) == 1 for each in owners) and all(trial for _, trial in everyone)
    # A sheet's name stands for an appraiser only where the sheets have the same form.
    forms = {
        tuple(name_key(table.heading(c)) for c in table.columns(Role.PART))
        for each in sheets.values()
        for table in each
    }
    are_pieces = (by_name or by_trial) and len(set(everyone)) == len(everyone) and len(forms) == 1
    are_pages = all(words().page_sheets.intersection(word_keys(name)) for name in sheets)
    if len(sheets) > 1 and not (are_pieces or are_pages):
        facts = list(dict.fromkeys(table.sheet.name for table in tables if table.sheet.name not in sheets))
        proposals = [{"sheet": [name]} for name in sheets] + [{"sheet": [*sheets, *facts]}]
        raise Question(msg("The sheets {names:q} each hold a study.", names=list(sheets)), proposals=proposals)


def _no_ratings(sheets: Sequence[Sheet], tables: Sequence[Placed]) -> InputError:
    largest = max(sheets, key=lambda sheet: int(np.count_nonzero(sheet.codes)), default=None)
    if largest is None or len(largest.codes) <= _HEADER_ROWS or any(map(_is_study, tables)):
        return InputError(msg("The file holds no ratings."))
    fullest = int(np.count_nonzero(largest.codes[:TOP_ROWS], axis=1).argmax())
    if fullest >= len(largest.codes) - _HEADER_ROWS:  # A form with only its header
        return InputError(msg("The file holds no ratings."))
    problem = msg(
        "Found no ratings under the headings {headings:q}. A study needs a column of parts and at least one of "
        "ratings, each with a heading. If the letters look wrong, name the code page in the setting encoding.",
        headings=[text[:_SHOWN_LETTERS] for text in largest.texts(fullest, slice(_SHOWN_HEADINGS)) if text],
    )
    return refusal(problem, [largest.place(fullest, 0)], "rating_columns")


def _check_named_columns(tables: Sequence[Placed], settings: Settings) -> None:
    known = {
        key for table in tables for row in table.headings for text in table.sheet.texts(row) for key in word_keys(text)
    }
    addresses = {table.sheet.column_address(column).lower() for table in tables for column in table.lines}
    for role, name in named_columns(settings):
        is_found = name.lower() in addresses or (known.issuperset(word_keys(name)) and not _ADDRESS.fullmatch(name))
        if role is not Role.IGNORED and not (is_found and any(table.columns(role) for table in tables)):
            shown = range(min(tables[0].sheet.codes.shape[1], _SHOWN_HEADINGS))
            problem = msg(
                "{key} names the column {name:q}, but the headings are {headings:q}.",
                key=SETTING_OF[role],
                name=name,
                headings=list(filter(None, map(tables[0].heading, shown))),
            )
            raise InputError(problem, SETTING_OF[role])
