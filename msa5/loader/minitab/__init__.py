"""The layout of a Minitab file.

A stored command states its table, so nothing is detected there. Every other worksheet is a repeat of an analysed one,
or is detected if it has the shape of a study, or holds other data. The ledger then checks the layout like any other.
"""

from __future__ import annotations

from collections.abc import Sequence

from msa5.loader import detect
from msa5.loader.cells.minitab import Command, Worksheet
from msa5.loader.cells.sheet import Sheet
from msa5.loader.content import rating_key
from msa5.loader.detect.block import SETTING_OF, named_columns
from msa5.loader.minitab.commands import (
    analyses,
    borrowed_analyses,
    column_names,
    columns_named,
    own_or_borrowed_wide,
    stated_tables,
)
from msa5.loader.minitab.screening import has_known_headings, may_hold_study
from msa5.loader.minitab.unstated import detected_layout, holds_further_study
from msa5.loader.questions import Question
from msa5.loader.tables import Placed, unknown_sheet
from msa5.settings import Settings
from msa5.settings.layout import Layout, Role
from msa5.text.addresses import Range
from msa5.text.errors import InputError
from msa5.text.messages import msg
from msa5.text.pool import EMPTY, distinct

_MOST_LABELS = 1000  # A study with more is refused later.


def project_layout(sheets: Sequence[Sheet], settings: Settings) -> Layout | None:
    """None if detection can treat the file like any workbook."""
    filled = [sheet for sheet in sheets if isinstance(sheet, Worksheet) and sheet.codes.any()]
    if not any(sheet.commands for sheet in filled) and len(filled) < 2:
        return None
    for name in settings.sheet:
        if not any(sheet.is_named(name) for sheet in filled):
            raise unknown_sheet(name, filled)
    chosen = [sheet for sheet in filled if not settings.sheet or any(map(sheet.is_named, settings.sheet))]
    analysed = [sheet for sheet in filled if analyses(sheet)]
    columns = {sheet: analyses(sheet) or borrowed_analyses(sheet, analysed) for sheet in chosen}
    stated = [table for sheet in chosen if columns[sheet] for table in stated_tables(sheet, columns[sheet], settings)]
    wide = {sheet: own_or_borrowed_wide(sheet, filled) for sheet in chosen}
    labels = _labels(stated)
    unstated = [sheet for sheet in chosen if not columns[sheet]]
    suspects = [sheet for sheet in unstated if settings.sheet or sheet.commands or may_hold_study(sheet, labels)]
    if not stated and (settings.sheet or len(suspects) < 2):
        # Another worksheet may hold the standard. Without any study, detection says what is missing.
        only = settings.model_copy(update={"sheet": tuple(sheet.name for sheet in suspects) or settings.sheet})
        if len(suspects) == 1:
            return detected_layout(
                suspects[0], wide[suspects[0]], only, others=[each for each in filled if each not in suspects]
            )
        return detect.propose(filled, only)
    suspects += [sheet for sheet in chosen if columns[sheet] and holds_further_study(sheet, stated)]
    if not suspects:
        _check_named_columns(stated, settings)
    wanted = list(dict.fromkeys([*(table.sheet.name for table in stated), *(sheet.name for sheet in suspects)]))
    detected = [_detected(sheet, wide[sheet], settings, wanted, stated) for sheet in suspects]
    tables = [*(table.as_table() for table in stated), *(table for layout in detected for table in layout.tables)]
    # The ledger still checks an analysed worksheet whose ratings were taken out.
    ignored = [str(Range(sheet.name)) for sheet in filled if sheet.name not in wanted and not _was_run(sheet, chosen)]
    return Layout(tables=tuple(tables), ignore=(*ignored, *(area for layout in detected for area in layout.ignore)))


def _was_run(sheet: Worksheet, chosen: Sequence[Worksheet]) -> bool:
    return bool(sheet.commands) and sheet in chosen


def _labels(tables: Sequence[Placed]) -> set[str]:
    labels: set[str] = set()
    for table in tables:
        codes = distinct(table.sheet.pick(table.rows, table.columns(Role.RATING)).ravel())
        labels.update(map(rating_key, table.sheet.pool.texts(codes[codes != EMPTY][:_MOST_LABELS])))
    return labels


def _detected(
    sheet: Worksheet, wide: Sequence[Command], settings: Settings, wanted: list[str], stated: Sequence[Placed]
) -> Layout:
    """A worksheet that is not understood never gives way in silence to one that is."""
    leave_out = {"ignore_ranges": [str(Range(sheet.name))]}
    if not (settings.sheet or sheet.commands or wide or has_known_headings(sheet)):
        problem = msg("The worksheet {name:q} may hold ratings, but no analysis of it is stored.", name=sheet.name)
        raise Question(problem, proposals=[leave_out, {"sheet": wanted}])
    try:
        return detected_layout(sheet, wide, settings.model_copy(update={"sheet": ()}), stated)
    except Question as question:
        question.proposals = [*question.proposals, leave_out]
        raise
    except InputError as error:
        problem = msg("The worksheet {name:q} may hold a study. {problem}", name=sheet.name, problem=error.message)
        raise Question(problem, proposals=[leave_out]) from None


def _check_named_columns(tables: Sequence[Placed], settings: Settings) -> None:
    for role, name in named_columns(settings):
        if role is not Role.IGNORED and not any(columns_named(table.sheet, name) for table in tables):
            problem = msg(
                "{key} names the column {name:q}, but the headings are {headings:q}.",
                key=SETTING_OF[role],
                name=name,
                headings=list(filter(None, column_names(tables[0].sheet))),
            )
            raise InputError(problem, SETTING_OF[role])
