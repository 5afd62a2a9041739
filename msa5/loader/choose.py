"""Which of a file's tables make up the study."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from msa5.loader.cells import BAD, EMPTY, GOOD, Sheet, distinct, refusal
from msa5.loader.column_names import SETTING_OF, columns_named, named_columns
from msa5.loader.rows import ENOUGH_ROWS, is_score, names_score, usual_labels
from msa5.loader.table import Table
from msa5.loader.tables import find_tables
from msa5.loader.vocabulary import Role
from msa5.settings import Settings
from msa5.text.errors import InputError
from msa5.text.messages import msg
from msa5.text.values import name_key


def choose_tables(sheets: Sequence[Sheet], settings: Settings) -> list[Table]:
    """The tables of ratings first, then those that hold only the standard."""
    wanted = _wanted(sheets, settings)
    found: dict[Sheet, list[Table]] = {}
    questions: dict[Sheet, InputError] = {}
    for sheet in sheets:
        try:
            found[sheet] = find_tables(sheet, settings)
        except InputError as question:
            found[sheet], questions[sheet] = [], question
    if any(table.ratings and not table.lacks_parts for tables in found.values() for table in tables):
        # Beside a study, a table without parts is a summary.
        found = {sheet: [] if all(table.lacks_parts for table in tables) else tables for sheet, tables in found.items()}
    rated = [sheet for sheet in wanted if sheet in questions or any(_has_ratings(table) for table in found[sheet])]
    if len(rated) > 1 and not settings.sheet:
        rated = _without_workings(rated, found)
    pieces = [sheet for sheet in rated if _is_piece(found[sheet])]
    if not settings.sheet and not _belong_together([found[sheet] for sheet in rated]):
        visible = [sheet for sheet in rated if not sheet.hidden] or rated
        if len(visible) > 1 and not _belong_together([found[sheet] for sheet in visible]):
            problem = msg(
                'The sheets {names:q} each hold a study. Say which to read, as in sheet = "{first}", '
                "or list all that make up one.",
                names=[sheet.name for sheet in visible],
                first=visible[0].name,
            )
            raise InputError(problem, "sheet")
        rated = visible
    for sheet in rated:
        if sheet in questions:
            raise questions[sheet]
    if not rated:
        raise _no_ratings(wanted, found)
    if set(rated) <= set(pieces):
        # An appraiser's sheet that is still blank is missing data, not a sheet to ignore.
        rated = [sheet for sheet in wanted if sheet in rated or _is_blank_piece(found[sheet])]
    tables = [table for sheet in rated for table in found[sheet] if table.ratings]
    _check_unread([sheet for sheet in wanted if not found[sheet] and not sheet.hidden], tables[0], len(rated) > 1)
    has_standard = any(Role.STANDARD in table.single for table in tables)
    facts = [
        sheet for sheet in sheets if sheet in rated or sheet in (wanted if settings.sheet else ()) or not has_standard
    ]
    tables += [table for sheet in facts for table in found[sheet] if not table.ratings]
    _check_columns(tables, settings)
    return tables


def _wanted(sheets: Sequence[Sheet], settings: Settings) -> list[Sheet]:
    names = {name_key(name) for name in settings.sheet}
    if not names or sheets[0].kind != "workbook":
        return list(sheets)
    if unknown := names - {name_key(sheet.name) for sheet in sheets}:
        problem = msg(
            "There is no sheet {name:q}. The sheets are {names:q}.",
            name=next(name for name in settings.sheet if name_key(name) in unknown),
            names=[sheet.name for sheet in sheets],
        )
        raise InputError(problem, "sheet")
    return [sheet for sheet in sheets if name_key(sheet.name) in names]


def _without_workings(sheets: list[Sheet], found: dict[Sheet, list[Table]]) -> list[Sheet]:
    """Beside a study, a sheet of scores and cross-tabs is no second one, even if it has a table with headings."""
    studies = [sheet for sheet in sheets if _has_line_of_labels(sheet)]

    def headings(sheet: Sheet) -> set[str]:
        return {table.block.headings[column].text for table in found[sheet] for column in table.ratings}

    forms = [own for study in studies if (own := headings(study))]

    def is_workings(sheet: Sheet) -> bool:
        if sheet in studies or headings(sheet) in forms:
            return False
        return any(map(names_score, [sheet.name, *sheet.pool.texts(distinct(sheet.codes[:100, :50]))]))

    return [sheet for sheet in sheets if not (studies and is_workings(sheet))]


def _has_line_of_labels(sheet: Sheet) -> bool:
    """Whether some column or row has eight cells in a line that could be ratings: no scores, and some recur."""
    codes = sheet.codes[:500, :200]
    labels = (codes != EMPTY) & (sheet.pool.ask(is_score, codes) == 0)
    for cells, flags in ((codes, labels), (codes.T, labels.T)):
        if len(cells) >= ENOUGH_ROWS:
            lines = np.sort(sliding_window_view(cells, ENOUGH_ROWS, axis=0), axis=-1)
            recurring = np.count_nonzero(np.diff(lines, axis=-1), axis=-1) < 5
            if (recurring & sliding_window_view(flags, ENOUGH_ROWS, axis=0).all(axis=-1)).any():
                return True
    return False


def _has_ratings(table: Table) -> bool:
    return bool(table.sheet.pick(table.rows, table.ratings).any())


def _owners(tables: list[Table]) -> set[tuple[str, int | None]]:
    """The appraisers, or the trials, that a sheet's tables belong to."""
    owners = set()
    for table in filter(lambda table: table.ratings, tables):
        names = {heading.appraiser or table.appraiser for heading in table.ratings.values()}
        if Role.APPRAISER in table.single:
            cells = table.sheet.codes[table.rows, table.single[Role.APPRAISER]]
            names = set(table.sheet.pool.texts(distinct(cells))) - {""}
        owners |= {(name_key(name), table.trial) for name in names}
    return owners


def _is_piece(tables: list[Table]) -> bool:
    """One appraiser's sheet, or one trial's."""
    owners = _owners(tables)
    trials = {trial for _, trial in owners}
    return len({name for name, _ in owners}) == 1 or (len(trials) == 1 and None not in trials)


def _is_blank_piece(tables: list[Table]) -> bool:
    return _is_piece(tables) and any(table.ratings and not table.lacks_parts for table in tables)


def _belong_together(sheets: list[list[Table]]) -> bool:
    if len(sheets) < 2:
        return True
    owners = [owner for tables in sheets for owner in _owners(tables)]
    named = all(name for name, _ in owners) or all(trial is not None for _, trial in owners)
    return all(map(_is_piece, sheets)) and named and len(set(owners)) == len(owners)


def _check_unread(sheets: list[Sheet], table: Table, per_appraiser: bool) -> None:
    """A sheet of ratings without a readable header may be a further page, or one more appraiser."""
    if not sheets:
        return
    own = usual_labels(table.sheet, table.rows, list(table.ratings))
    for sheet in sheets:
        labels = sheet.pool.labels(sheet.codes[:2000, :50])
        rated = np.isin(labels, own)
        top = sheet.pool.texts(sheet.codes[:10, :50].ravel())
        # A sheet of workings has flags that look like ratings too, under headings such as "Agree".
        plain = not any(names_score(text) and not text.endswith("?") for text in top)
        dense = rated.sum() >= 10 and rated.sum() > 0.4 * np.count_nonzero(labels)
        only_ratings = dense and (plain or (rated[0].sum() > 1 and _has_line_of_labels(sheet)))
        if only_ratings or (per_appraiser and np.isin(labels, (GOOD, BAD)).sum() >= max(len(table.rows), 10)):
            problem = msg(
                "This sheet holds ratings, but no header such as the other sheets have. "
                "Add one, or name the sheets to read in the setting sheet."
            )
            raise refusal(problem, [sheet.place(*np.argwhere(rated)[0])], "sheet")


def _no_ratings(sheets: list[Sheet], found: dict[Sheet, list[Table]]) -> InputError:
    largest = max(sheets, key=lambda sheet: int(np.count_nonzero(sheet.codes)), default=None)
    if largest is None or len(largest.codes) < 2 or any(table.ratings for each in found.values() for table in each):
        return InputError(msg("The file holds no ratings."))
    fullest = int(np.count_nonzero(largest.codes[:30], axis=1).argmax())
    column = largest.codes[fullest:, largest.codes[fullest].nonzero()[0][0]]
    if fullest >= len(largest.codes) - 2 and np.isin(column, (EMPTY, column[0])).all():  # A form with only its header
        return InputError(msg("The file holds no ratings."))
    problem = msg(
        "Found no ratings under the headings {headings:q}. Name the columns in the settings, as in "
        'part_column = "{first}", appraiser_column = "…" and rating_columns = ["…"]. '
        'If the letters look wrong, name the code page, as in encoding = "cp1250".',
        headings=(headings := [text[:40] for text in largest.pool.texts(largest.codes[fullest, :50]) if text]),
        first=headings[0] if headings else "…",
    )
    return refusal(problem, [largest.place(fullest, 0)], "rating_columns")


def _check_columns(tables: list[Table], settings: Settings) -> None:
    for role, name in named_columns(settings):
        if role is not Role.OTHER and not any(columns_named(table.block, name) for table in tables):
            problem = msg(
                "{key} names the column {name:q}, but the headings are {headings:q}.",
                key=SETTING_OF[role],
                name=name,
                headings=[each.text for each in tables[0].block.headings.values() if each.text],
            )
            raise InputError(problem, SETTING_OF[role])
    for table in tables:
        if table.ratings and table.lacks_parts:
            unknown = [
                each.text for column, each in table.block.headings.items() if table.role_of(column) is Role.OTHER
            ]
            problem = msg(
                'No column is headed "Part". Name it in the settings, as in part_column = "{name}". '
                'If the letters look wrong, name the code page, as in encoding = "cp1250".',
                name=next(filter(None, unknown), "…"),
            )
            raise refusal(problem, [table.sheet.place(table.block.top, min(table.block.headings))], "part_column")
