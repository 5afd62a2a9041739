"""A workbook to collect an analytic study in. Filled in, it reads back like any study."""

from __future__ import annotations

import io
import random
from collections.abc import Sequence
from typing import Any

from msa5.document.excel import HEAD_STYLE, WORKSHEET_MARK, new_workbook
from msa5.kinds.analytic.report import TITLE
from msa5.kinds.analytic.study import MAX_PARTS
from msa5.kinds.measures import LIMIT_NAMES, REFERENCE_VALUE, check_studied_limit, specification_of
from msa5.settings import HEADER_FIELDS, Settings
from msa5.stats.specification import Side
from msa5.text.errors import InputError
from msa5.text.messages import Language, Message, msg
from msa5.text.values import list_text

PARTS_PER_LIMIT = 8
"""One that is never accepted, one that always is, and six with mixed results."""
_SPARE_ROWS = 8
"""The first eight parts seldom give six with mixed results, so more are added as the study goes."""
_MOST_TRIALS = 1000
_ALWAYS_ASKED = ("gauge_id", "gauge_name", "part_number", "characteristic", "unit", "date", "prepared_by")
_PAPERS = {"a4": 9, "letter": 1}  # Excel's numbers for them
_SIDE_WORDS = {Side.LOWER: msg("lower"), Side.UPPER: msg("upper")}
_STEPS = (
    msg("Pick parts in even steps across each limit, and measure them with a finer gauge."),
    msg("Check the parts in the order below, and count how often each is accepted."),
    msg("Each limit needs a part never accepted, a part always accepted, and six with mixed results."),
    msg("If any are lacking, add parts in the spare rows. The report says which values to look for."),
)


def default_parts(settings: Settings) -> list[str]:
    limits = len(specification_of(settings).sides) or 1
    return [str(number + 1) for number in range(PARTS_PER_LIMIT * limits)]


def worksheet(parts: Sequence[str], trials: int, settings: Settings, seed: int | None = None) -> bytes:
    """One sheet for the values and counts, and one with a fresh order for each trial, which shows no value."""
    check_studied_limit(settings)
    if not (parts and len(parts) <= MAX_PARTS and 1 <= trials <= _MOST_TRIALS):
        raise InputError(msg("A worksheet for the analytic method has 1 to 2,000 parts and 1 to 1,000 trials."))
    out, language = io.BytesIO(), Language(settings.language)
    with new_workbook(out, WORKSHEET_MARK) as book:
        _counts_sheet(book, parts, trials, settings, language)
        _order_sheet(book, parts, trials, random.Random(seed), language)
        for sheet in book.worksheets():
            sheet.set_paper(_PAPERS[settings.paper])
            sheet.fit_to_pages(1, 0)
            sheet.hide_gridlines(2)
    return out.getvalue()


def _fields(settings: Settings, language: Language) -> list[tuple[Message, str]]:
    fields = [
        (label, list_text(value) if isinstance(value, tuple) else str(value or ""))
        for key, label in HEADER_FIELDS.items()
        if (value := getattr(settings, key)) or key in _ALWAYS_ASKED
    ]
    fields += zip(LIMIT_NAMES.values(), map(str, settings.written_limits or ("", "")), strict=True)
    studied = specification_of(settings).studied
    return [*fields, (msg("Studied limit"), language.say(_SIDE_WORDS[studied]) if studied else "")]


def _counts_sheet(book: Any, parts: Sequence[str], trials: int, settings: Settings, language: Language) -> None:
    sheet, fields = book.add_worksheet(language.say(msg("Acceptances"))), _fields(settings, language)
    box = {"border": 1, "border_color": "#9aa6b2", "align": "center"}
    # The text format keeps Excel from turning 007 into 7.
    name, number = book.add_format({**box, "num_format": "@"}), book.add_format(box)
    label, entry = book.add_format({"font_color": "#5a6673"}), book.add_format({"bottom": 4, "num_format": "@"})
    sheet.set_column(0, 3, 24)
    sheet.write_string(
        0, 0, language.say(TITLE), book.add_format({"bold": True, "font_size": 14, "font_color": "#24486b"})
    )
    for row, (field, text) in enumerate(fields, 2):
        sheet.write_string(row, 0, f"{language.say(field)}:", label)
        sheet.merge_range(row, 1, row, 3, "", entry)
        if text:
            sheet.write_string(row, 1, text, entry)

    top = len(fields) + 4
    heads = (msg("Part"), REFERENCE_VALUE, msg("Acceptances"), msg("Trials"))
    sheet.write_row(top - 1, 0, list(map(language.say, heads)), book.add_format({**HEAD_STYLE, **box}))
    rows = range(top, top + len(parts) + _SPARE_ROWS)
    for row in rows:
        sheet.write_blank(row, 0, None, name)
        sheet.write_row(row, 1, [None] * 3, number)
    for row, part in zip(rows, parts, strict=False):
        sheet.write_string(row, 0, part, name)
        sheet.write_number(row, 3, trials, number)
    sheet.data_validation(top, 2, rows[-1], 3, {"validate": "integer", "criteria": ">=", "value": 0})


def _order_sheet(book: Any, parts: Sequence[str], trials: int, shuffler: random.Random, language: Language) -> None:
    sheet, wrapped = book.add_worksheet(language.say(msg("Instructions"))), book.add_format({"text_wrap": True})
    sheet.set_column(0, 0, 110)
    lines = [f"{number}. {language.say(step)}" for number, step in enumerate(_STEPS, 1)]
    orders = (", ".join(shuffler.sample(list(parts), len(parts))) for _ in range(trials))
    lines += [
        "",
        *(language.say(msg("Order {number}: {order}", number=n, order=order)) for n, order in enumerate(orders, 1)),
    ]
    for row, line in enumerate(lines):
        sheet.write_string(row, 0, line, wrapped)
