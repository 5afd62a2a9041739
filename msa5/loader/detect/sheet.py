"""From a sheet to its tables, upright or transposed."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import islice

import numpy as np

from msa5.loader.cells.sheet import Sheet
from msa5.loader.detect.bands import band_candidates, numbers_a_part
from msa5.loader.detect.block import Block
from msa5.loader.detect.captions import Caption, captioned
from msa5.loader.detect.headers import TOP_ROWS, headed_blocks, unheaded_blocks
from msa5.loader.detect.table import table_of
from msa5.loader.headings import RATINGS, read_heading
from msa5.loader.questions import Question
from msa5.loader.tables import Placed
from msa5.loader.vocabulary import word_key
from msa5.settings import Settings
from msa5.settings.layout import Role
from msa5.text.messages import msg
from msa5.text.pool import distinct

_FEWEST_UNHEADED_ROWS = 3
_LONG = 8  # Parts
_MOST_CANDIDATES = 8  # Rows that are tried as the header; a form has no more that look like one above it.


def tables_on(sheet: Sheet, settings: Settings, caption: Caption, last_resort: bool) -> list[Placed]:
    """Without a heading such as "Part" above its ids, a table must be long or the `last_resort`."""
    if min(sheet.codes.shape) < 2:
        return []
    upright, question = _attempt(lambda: [] if settings.transposed else _upright(sheet, settings, last_resort))
    is_clear = _evidence(upright) and sum(len(table.rows) for table in upright) >= _rating_lines(upright)
    if not is_clear and settings.transposed is not False:
        last_resort |= bool(upright or question)
        turned, other_question = _attempt(lambda: _transposed(sheet, settings, last_resort))
        if _prefers_turned(upright, turned, question, settings):
            upright, question = turned, None
        elif other_question and not _evidence(upright) and sheet.codes.shape[1] > sheet.codes.shape[0]:
            question = other_question
    if question:
        raise question
    tables = []
    rated = [table for table in upright if table.columns(Role.RATING)]
    for table in upright:
        ends = [_span(other)[1] + 1 for other in upright if _span(other)[1] < _span(table)[0]]
        tables += captioned(table, max(ends, default=0), caption, shares_sheet=len(rated) > 1)
    return tables


def _attempt(find: Callable[[], list[Placed]]) -> tuple[list[Placed], Question | None]:
    try:
        return find(), None
    except Question as question:
        return [], question


def _span(table: Placed) -> tuple[int, int]:
    """The table's first and last row on the upright sheet."""
    return (min(table.lines), max(table.lines)) if table.sheet.turned else (int(table.headings[0]), int(table.rows[-1]))


def _rating_lines(tables: list[Placed]) -> int:
    return max((len(table.columns(Role.RATING)) for table in tables), default=0)


def _evidence(tables: list[Placed]) -> int:
    """How many things speak for this orientation. Headings such as 1 to 50, or P1 to P50, could as well be parts."""
    points = 0
    for table in [table for table in tables if table.columns(Role.RATING, Role.ACCEPTED)][:1]:
        lines = [table.lines[column] for column in table.columns(Role.RATING)]
        headings = [read_heading(table.heading(column)) for column in table.columns(Role.RATING)]
        points += len(table.columns(Role.APPRAISER, Role.TRIAL, Role.STANDARD, Role.REFERENCE))
        points += table.sheet.turned and numbers_a_part(table.sheet.text(table.rows[0], min(table.lines)))
        points += len({line.appraiser for line in lines}) > 1
        points += any(each.names_trial or each.names_appraiser or each.sense in RATINGS for each in headings)
    return points


def _prefers_turned(upright: list[Placed], turned: list[Placed], question: Question | None, settings: Settings) -> bool:
    if not _rating_lines(turned):
        return False
    if not upright:
        # Any row of numbers could list parts, so a transposed table must say more, or have more parts than lines.
        is_long = len(turned[0].rows) > _rating_lines(turned)
        return bool(settings.transposed or (_evidence(turned) and (is_long or not question or _evidence(turned) > 1)))
    if _evidence(upright) != _evidence(turned):
        return _evidence(turned) > _evidence(upright)
    if not _evidence(upright) and len(turned[0].rows) > len(upright[0].rows):
        problem = msg("The table could have a row for each part, or a column for each part.")
        raise Question(problem, [upright[0].corner], [{"transposed": True}, {"transposed": False}])
    return len(turned[0].rows) > len(upright[0].rows)


def _upright(sheet: Sheet, settings: Settings, last_resort: bool) -> list[Placed]:
    tables = _tables_of(headed_blocks(sheet, "" if ":" in settings.part_column else settings.part_column), settings)
    if any(table.columns(Role.RATING, Role.ACCEPTED) for table in tables):
        return tables
    for block in islice(unheaded_blocks(sheet, settings, last_resort), _MOST_CANDIDATES):
        table = table_of(block, settings) if last_resort or _is_long(block) else None
        if (
            table
            and len(table.rows) >= _FEWEST_UNHEADED_ROWS
            and (table.columns(Role.RATING, Role.ACCEPTED) or not tables)
        ):
            # The heading over these parts may start further tables.
            heading = "" if (part := table.column(Role.PART)) is None else block.headings[part].text
            ratings = sheet.pool.texts(distinct(sheet.pick(table.rows[:TOP_ROWS], table.columns(Role.RATING))))
            is_own = heading and word_key(heading) not in map(word_key, ratings)
            again = _tables_of(headed_blocks(sheet, heading), settings) if is_own else []
            return again if len(again) > 1 else [table]
    return tables


def _is_long(block: Block) -> bool:
    """Whether more rows follow the header without a gap than a summary or a cross-tab has."""
    first = block.sheet.rows[block.body.start :][:_LONG]
    filled = block.sheet.codes[block.body.start :][:_LONG, list(block.headings)].any(axis=1)
    return len(first) == _LONG and bool(filled.all()) and (block.sheet.turned or first[-1] - first[0] < _LONG)


def _transposed(sheet: Sheet, settings: Settings, last_resort: bool) -> list[Placed]:
    candidates = (blocks for blocks in band_candidates(sheet) if last_resort or _is_long(blocks[0]))
    for blocks in islice(candidates, _MOST_CANDIDATES):
        tables = [table for block in blocks if (table := table_of(block, settings))]
        if _rating_lines(tables) and len(tables[0].rows) >= _FEWEST_UNHEADED_ROWS:
            return [_without_echoes(table) for table in tables]
    return []


def _without_echoes(table: Placed) -> Placed:
    """A quiz's export has "Points - Part 1" beside "Part 1". That column is left to the ledger."""
    ids = table.sheet.pool.texts(table.sheet.codes[table.rows, min(table.lines)])
    known = set(ids)
    is_own = [known.isdisjoint(re.split(r" - |: ", text)) or text in re.split(r" - |: ", text) for text in ids]
    return replace(table, rows=table.rows[is_own])


def _tables_of(blocks: Iterable[Block], settings: Settings) -> list[Placed]:
    """A table that goes on under the same header, after a page's title or fields, is one table."""
    tables: list[Placed] = []
    for table in filter(None, (table_of(block, settings) for block in blocks)):
        last, codes = tables[-1] if tables else None, table.sheet.codes
        if last and last.lines == table.lines and np.array_equal(codes[last.headings], codes[table.headings]):
            tables[-1] = replace(last, rows=np.concatenate([last.rows, table.rows]))
        else:
            tables.append(table)
    return tables
