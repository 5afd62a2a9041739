"""A blind, randomised workbook to collect a study in. Filled in, it reads back like any study."""

from __future__ import annotations

import io
import random
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from msa5.document.excel import HEAD_STYLE, WORKSHEET_MARK, new_workbook
from msa5.kinds.agreement.build.design import MAX_APPRAISERS
from msa5.kinds.agreement.study import MAX_CATEGORIES
from msa5.settings import HEADER_FIELDS, Settings
from msa5.text.errors import InputError
from msa5.text.messages import Language, Message, msg
from msa5.text.values import label_key, list_text, name_key, tidy

MAX_RATINGS = 100_000
_ON_EVERY_SHEET = ("gauge_id", "part_number", "characteristic", "date")
_ALWAYS_ASKED = (*_ON_EVERY_SHEET, "gauge_name", "prepared_by")
_LISTS = "Lists"


@dataclass(frozen=True)
class Plan:
    parts: Sequence[str]
    appraisers: Sequence[str]
    trials: int
    categories: Sequence[str]

    @classmethod
    def from_text(cls, parts: str, appraisers: str, trials: int, settings: Settings) -> Plan:
        """Parts and appraisers are a count, or names divided by commas or semicolons."""
        usual = Language(settings.language).say(msg("OK;NOK")).split(";")
        names = _names(appraisers, MAX_APPRAISERS, lettered=True)
        plan = cls(_names(parts, MAX_RATINGS), names, trials, settings.order or settings.categories or usual)
        if trials < 1 or len(plan.parts) < 2 or not plan.appraisers or not 2 <= len(plan.categories) <= MAX_CATEGORIES:
            raise InputError(msg("A worksheet needs two parts or more, an appraiser, a trial, and 2 to 50 categories."))
        if len(plan.parts) * len(names) * trials > MAX_RATINGS or len(names) > MAX_APPRAISERS or trials > 100:
            raise InputError(msg("A worksheet holds at most 100,000 ratings, 100 appraisers and 100 trials."))
        if foreign := [label for label in settings.accept if label_key(label) not in map(label_key, plan.categories)]:
            raise InputError(
                msg(
                    "accept names {label:q}, but the categories are {names:q}.",
                    label=foreign[0],
                    names=list(plan.categories),
                ),
                "accept",
            )
        return plan


def _names(text: str, most: int, lettered: bool = False) -> list[str]:
    if re.fullmatch("[0-9]{1,9}", text.strip()):
        count = min(int(text), most + 1)
        return [chr(ord("A") + n) if lettered and count <= 26 else str(n + 1) for n in range(count)]
    names = [name for name in map(tidy, re.split(r"[;\n]" if ";" in text else r"[,\n]", text)) if name]
    if len(set(map(name_key, names))) < len(names):
        raise InputError(msg("The list {text:q} holds a name twice.", text=text[:80]))
    return names


def worksheet(plan: Plan, settings: Settings, seed: int | None = None) -> bytes:
    """A sheet per appraiser with a page per trial, each in a fresh order; the standard has a sheet of its own."""
    out = io.BytesIO()
    with new_workbook(out, WORKSHEET_MARK) as book:
        form = _Form(book, plan, settings)
        shuffler = random.Random(seed)
        for appraiser in plan.appraisers:
            form.appraiser_sheet(appraiser, [shuffler.sample(plan.parts, len(plan.parts)) for _ in range(plan.trials)])
        form.standard_sheet()
        lists = book.add_worksheet(_LISTS)
        lists.write_column(0, 0, plan.categories, form.text)
        lists.hide()
    return out.getvalue()


class _Form:
    def __init__(self, book: Any, plan: Plan, settings: Settings) -> None:
        self.book, self.plan, self.settings = book, plan, settings
        self.say = Language(settings.language).say
        self.taken = {_LISTS.casefold(), "history"}
        self.standard_name = self._sheet_name(self.say(msg("Standard")))
        # The text format keeps Excel from turning 007 into 7, or a chosen "+" into a formula.
        self.text = book.add_format({"num_format": "@"})
        self.box = book.add_format({"border": 1, "border_color": "#9aa6b2", "num_format": "@", "align": "center"})
        self.number = book.add_format({"border": 1, "border_color": "#9aa6b2", "align": "center"})
        self.head = book.add_format({**HEAD_STYLE, "border": 1, "align": "center"})
        self.label = book.add_format({"font_color": "#5a6673"})
        self.entry = book.add_format({"bottom": 4, "num_format": "@"})
        self.title = book.add_format({"bold": True, "font_size": 14, "font_color": "#24486b"})

    def appraiser_sheet(self, appraiser: str, orders: list[list[str]]) -> None:
        fields = [(HEADER_FIELDS[key], getattr(self.settings, key)) for key in _ON_EVERY_SHEET]
        heads = (msg("Order"), msg("Appraiser"), msg("Trial"), msg("Part"), msg("Rating"), msg("Remark"))
        sheet, top = self._sheet(self._sheet_name(appraiser), fields, heads, (13, 17, 11, 11, 12, 15))
        runs = [(run, trial, part) for trial, order in enumerate(orders, 1) for run, part in enumerate(order, 1)]
        for row, (run, trial, part) in enumerate(runs, top):
            sheet.write_row(row, 0, (run, "", trial), self.number)
            for column, text in ((1, appraiser), (3, part), (4, ""), (5, "")):
                sheet.write_string(row, column, text, self.box) if text else sheet.write_blank(
                    row, column, None, self.box
                )
        self._drop_down(sheet, top, len(runs), 4)
        # Each trial starts a new page, so that an appraiser does not see their earlier ratings.
        sheet.set_h_pagebreaks([top + trial * len(self.plan.parts) for trial in range(1, len(orders))])

    def standard_sheet(self) -> None:
        settings = self.settings
        low, high = settings.written_limits or ("", "")
        fields: list[tuple[Message, object]] = [
            (label, value)
            for key, label in HEADER_FIELDS.items()
            if (value := getattr(settings, key)) or key in _ALWAYS_ASKED
        ]
        grades = msg("Grades, low to high") if settings.ordered else msg("Allowed ratings")
        fields += [
            (grades, tuple(self.plan.categories)),
            (msg("Good label"), settings.accept),
            (msg("Lower limit"), low),
            (msg("Upper limit"), high),
        ]
        sheet, top = self._sheet(
            self.standard_name, fields, (msg("Part"), msg("Standard"), msg("Reference value")), (24, 24, 24)
        )
        for row, part in enumerate(self.plan.parts, top):
            sheet.write_string(row, 0, part, self.box)
            sheet.write_blank(row, 1, None, self.box)
            sheet.write_blank(row, 2, None, self.number)
        self._drop_down(sheet, top, len(self.plan.parts), 1)
        sheet.set_tab_color("#9c2a20")
        sheet.set_header("&C" + self.say(msg("Keep this sheet from the appraisers.")))

    def _sheet(
        self, name: str, fields: Sequence[tuple[Message, object]], heads: Sequence[Message], widths: Sequence[int]
    ) -> tuple[Any, int]:
        """A sheet with its header block and headings, and the first row below them."""
        sheet = self.book.add_worksheet(name)
        sheet.write_string(0, 0, self.say(msg("Attribute agreement study")), self.title)
        for row, (label, value) in enumerate(fields, 1):
            sheet.write_string(row, 0, f"{self.say(label)}:", self.label)
            text = list_text(value) if isinstance(value, tuple) else "" if value is None else str(value)
            sheet.write_string(row, 1, text, self.entry) if text else sheet.write_blank(row, 1, None, self.entry)
        top = len(fields) + 2
        sheet.write_row(top, 0, list(map(self.say, heads)), self.head)
        for column, width in enumerate(widths):
            sheet.set_column(column, column, width)
        sheet.set_paper(9 if self.settings.paper == "a4" else 1)
        sheet.set_margins(0.6, 0.6, 0.7, 0.7)
        sheet.set_print_scale(80)
        sheet.center_horizontally()
        sheet.set_footer("&L&A&R&P / &N")
        sheet.hide_gridlines(2)
        if len(fields) <= len(_ON_EVERY_SHEET):
            sheet.freeze_panes(top + 1, 0)
        sheet.repeat_rows(0 if len(fields) <= len(_ON_EVERY_SHEET) else top, top)
        return sheet, top + 1

    def _drop_down(self, sheet: Any, top: int, count: int, column: int) -> None:
        choices = {"validate": "list", "source": f"={_LISTS}!$A$1:$A${len(self.plan.categories)}"}
        sheet.data_validation(top, column, top + count - 1, column, choices)

    def _sheet_name(self, wish: str) -> str:
        name = base = re.sub(r"[\[\]:*?/\\']", " ", wish)[:27].strip() or "_"
        number = 1
        while name.casefold() in self.taken:
            number += 1
            name = f"{base} {number}"
        self.taken.add(name.casefold())
        return name
