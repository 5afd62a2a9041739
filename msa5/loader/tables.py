"""From a sheet to its tables, upright or transposed."""

from __future__ import annotations

from collections.abc import Callable
from itertools import islice, product

import numpy as np

from msa5.loader.captions import captioned
from msa5.loader.cells import Sheet
from msa5.loader.columns import assign_roles
from msa5.loader.headings import read_heading
from msa5.loader.locate import Block, blocks_at, header_rows, unheaded_blocks
from msa5.loader.runs import data_rows
from msa5.loader.table import Table
from msa5.loader.turn import turned
from msa5.loader.vocabulary import Role, field_name, word_key, words
from msa5.settings import Settings
from msa5.text.errors import InputError


def find_tables(sheet: Sheet, settings: Settings) -> list[Table]:
    """Upright tables if there are any, and else transposed ones."""
    if min(sheet.codes.shape) < 2 or (not settings.rating_columns and _holds_only_flags(sheet)):
        return []
    second_best: list[Table] = []
    questions: list[InputError] = []
    for finder, upright in product((_headed_tables, _unheaded_table), (True, False)):
        try:
            tables = finder(sheet, settings) if upright else _in_bands(finder, sheet, settings)
        except InputError as question:
            if upright and sheet.codes.shape[0] > sheet.codes.shape[1]:
                raise
            questions.append(question)
            continue
        if any(table.ratings and not table.lacks_parts for table in tables):
            if questions and (upright or len(tables[0].rows) < 5):
                break
            return [piece for table in tables for piece in captioned(table, len(tables) > 1)]
        if tables and not any(table.ratings for table in tables) and upright and not questions:
            return tables
        second_best = second_best or (tables if upright else [])
    if questions:
        raise questions[0]
    return second_best


def _holds_only_flags(sheet: Sheet) -> bool:
    """A sheet of workings headed "Part, A agrees, B agrees". Its cells would pass for ratings."""
    filled = np.count_nonzero(sheet.codes[:60], axis=1)
    texts = filter(None, sheet.pool.texts(sheet.codes[filled.argmax(), :200]))
    first, *others = [read_heading(text) for text in texts] or [read_heading("")]
    is_helper = [heading.role is Role.OTHER and not heading.text.endswith("?") for heading in others]
    return first.role in (Role.PART, Role.WEAK_PART) and len(others) > 1 and all(is_helper)


def _in_bands(finder: Callable[[Sheet, Settings], list[Table]], sheet: Sheet, settings: Settings) -> list[Table]:
    """The transposed tables of every band, or none: one band alone would be part of a study."""
    found = [finder(view, settings) for view in turned(sheet)]
    return [table for tables in found for table in tables] if all(found) else []


def _headed_tables(sheet: Sheet, settings: Settings) -> list[Table]:
    """From the bottom up, so that a row which only looked like a header does not cut the table above it short."""
    tables: list[Table] = []
    for row, anchors in reversed(header_rows(sheet, settings).items()):
        end = tables[0].block.top if tables else len(sheet.codes)
        blocks = [block for block in blocks_at(sheet, row, anchors, end) if not _is_header_block(block, bool(tables))]
        tables[:0] = [table for block in blocks if (table := _table(block, settings))]
    return tables


def _unheaded_table(sheet: Sheet, settings: Settings) -> list[Table]:
    tables = (_table(block, settings) for block in unheaded_blocks(sheet, settings))
    return list(islice((table for table in tables if table and len(table.rows) > 2), 1))


def _table(block: Block, settings: Settings) -> Table | None:
    roles = assign_roles(block, settings)
    if roles is None:
        return None
    single = roles.single
    if len(roles.ratings) == 1 and set(single) - {Role.REFERENCE} == {Role.PART} and _is_for_standard(block.sheet):
        single[Role.STANDARD] = roles.ratings.popitem()[0]
    table = Table(block, data_rows(roles.body, list(roles.ratings), single), single, roles.ratings)
    return table if len(table.rows) and not _is_turned(table) else None


def _is_for_standard(sheet: Sheet) -> bool:
    return read_heading(sheet.name).role is Role.STANDARD or word_key(sheet.name) in words().standard_sheets


def _is_header_block(block: Block, above_table: bool) -> bool:
    """ "Part no. | 4711 | Appraiser | Ana" above the table is a form's header, not a table."""
    part = next(
        (column for column, each in block.headings.items() if each.role in (Role.PART, Role.WEAK_PART)),
        min(block.headings),
    )
    below = block.sheet.pool.texts(block.sheet.codes[block.body.start : block.body.stop, part][:30])
    labels = sum(text.endswith(":") or bool(field_name(text)) for text in below)
    if above_table and len(below) < 3 and sum(bool(field_name(each.text)) for each in block.headings.values()) > 2:
        return True
    if above_table and (
        labels * 2 >= len(below) or (len(below) < 5 and not any(text[-1:].isdigit() for text in below))
    ):
        return True
    widest = np.count_nonzero(block.sheet.codes[block.body.start : block.body.stop][:30], axis=1).max(initial=0)
    return bool(
        field_name(block.headings[part].text) and sum(bool(each.text) for each in block.headings.values()) * 2 < widest
    )


def _is_turned(table: Table) -> bool:
    """Whether the "parts" are really appraisers and their trials."""
    if Role.PART not in table.single or len(table.block.body) > 1500 or len(table.ratings) < 2:
        return False
    sheet, body = table.sheet, np.array(table.block.body, np.intp)
    rated = np.count_nonzero(sheet.pick(body, table.ratings), axis=1) * 2 > len(table.ratings)
    ids = [read_heading(text) for text in sheet.pool.texts(sheet.codes[body[rated], table.single[Role.PART]])]
    ids = [heading for heading in ids if heading.role is not Role.PART]  # The header, printed again
    if any(heading.names_trial or heading.names_appraiser for heading in table.ratings.values()):
        return False
    if ids and all(heading.names_trial or heading.role for heading in ids):
        return True
    if any(heading.role is Role.STANDARD for heading in ids) and Role.STANDARD not in table.single:
        return True
    one_series = len({heading.appraiser for heading in table.ratings.values()}) == 1
    if (
        not one_series
        or not all(heading.appraiser for heading in ids)
        or {Role.STANDARD, Role.APPRAISER} & table.single.keys()
    ):
        return False
    several_names = len({heading.appraiser for heading in ids}) > 1 and all(heading.trial for heading in ids)
    return len(table.ratings) >= (min(len(ids), 8) if several_names else max(len(ids), 5))
