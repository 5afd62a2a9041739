"""The two workbooks of a blind study: the appraisers' worksheet, and the organiser's key."""

from __future__ import annotations

import io
import math
import re
import textwrap
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any, NamedTuple

from msa5.document.excel import HEAD_STYLE, WORKSHEET_MARK, new_workbook
from msa5.document.widths import text_width
from msa5.kinds.agreement.planning.design import Design
from msa5.kinds.agreement.planning.order import Presentation, blind_order
from msa5.loader import blind
from msa5.loader.vocabulary import word_keys, words
from msa5.settings import HEADER_FIELDS, Settings
from msa5.settings.sources import KEY_ENDINGS
from msa5.text.messages import Language, Message, msg
from msa5.text.values import list_text

_ON_EVERY_SHEET = ("gauge_id", "part_number", "characteristic", "date")
_ALWAYS_ASKED = (*_ON_EVERY_SHEET, "gauge_name", "unit", "prepared_by")
_SIDES = {"lower": msg("lower"), "upper": msg("upper")}
_DIGITS_PER_EM = 1.75
"""A column's width counts digits. Our typeface is wider than a spreadsheet's, so this errs on the roomy side."""
_NARROWEST, _WIDEST = 10, 44
"""In digits. Text that is wider wraps."""
_PAGE_WIDTH = 72
"""The digits that fit between the margins of A4, even where a wide font stands in for Excel's."""
_LARGEST_SCALE = 80
"""In percent. At this size a trial of 50 parts fits on one page."""
_LINE_HEIGHT, _TALLEST_ROW = 15, 409  # In points. The second is Excel's limit.
_PAGE_HEIGHT = 660
"""The points between the margins of Letter, the shorter paper, less a reserve for programs that round rows up."""
_HANDWRITING_HEIGHT = 22  # In points on paper, which is about that of ruled paper
_LONGEST_PAGE_HEADER = 100  # In characters. More would not fit on one line.
_LONGEST_SHEET_NAME = 27  # Excel allows 31 characters, which leaves room for a number.
_HANDWRITING = "0" * 18  # The room that a column leaves for a few written words
_PAPERS = {"a4": 9, "letter": 1}  # Excel's numbers for them

Fields = Sequence[tuple[Message, object]]


class Workbooks(NamedTuple):
    """The content of two xlsx files. Only `worksheet` is for the appraisers."""

    worksheet: bytes
    key: bytes

    def zipped(self, name: str) -> bytes:
        """Both as one download, named so that they are read together."""
        out = io.BytesIO()
        with zipfile.ZipFile(out, "w") as archive:
            archive.writestr(f"{name}.xlsx", self.worksheet)
            archive.writestr(name + KEY_ENDINGS[0], self.key)
        return out.getvalue()


def workbooks(design: Design, settings: Settings, seed: int | None = None) -> Workbooks:
    """The worksheet has a sheet per appraiser, with codes for parts. The key has the parts and the standard."""
    presentations = blind_order(design, seed)
    identity = blind.identity([(each.code, each.part) for each in presentations])
    worksheet, key = io.BytesIO(), io.BytesIO()
    with new_workbook(worksheet, WORKSHEET_MARK) as book:
        form = _Form(book, design, settings)
        for appraiser, own in groupby(presentations, lambda each: each.appraiser):
            form.appraiser_sheet(appraiser, list(own), blind.WORKSHEET + identity)
        form.lists_sheet()
    with new_workbook(key, blind.KEY.strip()) as book:
        form = _Form(book, design, settings)
        form.standard_sheet()
        form.key_sheet(presentations, blind.KEY + identity)
        form.lists_sheet()
    return Workbooks(worksheet.getvalue(), key.getvalue())


@dataclass(frozen=True)
class _Column:
    """`cells` is empty for a column that people fill in. It is at least as wide as `room_for`."""

    head: Message
    cells: Sequence[str | int] = ()
    room_for: Sequence[str] = ()
    is_number: bool = False


def _width(text: str, bold: bool = False) -> int:
    return math.ceil(text_width(text, bold) * _DIGITS_PER_EM) + 1


def _lines(text: str, width: int) -> int:
    """How many lines a text takes when it wraps, with letters of its own average width."""
    letters = len(text) * width // _width(text)
    return len(textwrap.wrap(text, max(letters, 1)))


class _Form:
    def __init__(self, book: Any, design: Design, settings: Settings) -> None:
        self.book, self.design, self.settings = book, design, settings
        self.say = Language(settings.language).say
        self.taken = {blind.LISTS.casefold(), "history"}  # Excel keeps the second name for itself.
        box = {"border": 1, "border_color": "#9aa6b2", "align": "center", "valign": "vcenter", "text_wrap": True}
        # The text format keeps Excel from turning 007 into 7, or a chosen "+" into a formula.
        self.text = book.add_format({"num_format": "@"})
        self.box = book.add_format({**box, "num_format": "@"})
        self.number = book.add_format(box)
        self.head = book.add_format({**HEAD_STYLE, "border": 1, "align": "center"})
        self.label = book.add_format({"font_color": "#5a6673", "valign": "top"})
        self.mark = book.add_format({"font_color": "#5a6673", "font_size": 9})
        self.entry = book.add_format({"bottom": 4, "num_format": "@", "text_wrap": True, "valign": "top"})
        self.title = book.add_format({"bold": True, "font_size": 14, "font_color": "#24486b"})

    def appraiser_sheet(self, appraiser: str, own: Sequence[Presentation], mark: str) -> None:
        fields = [(HEADER_FIELDS[key], getattr(self.settings, key)) for key in _ON_EVERY_SHEET]
        columns = [
            _Column(msg("Order"), [each.order for each in own], is_number=True),
            _Column(msg("Appraiser"), [appraiser] * len(own)),
            _Column(msg("Trial"), [each.trial for each in own], is_number=True),
            _Column(blind.CODE, [each.code for each in own]),
            _Column(msg("Rating"), room_for=self.design.categories),
            _Column(msg("Remark"), room_for=[_HANDWRITING]),
        ]
        sheet, top = self._sheet(self._sheet_name(appraiser), mark, fields, columns)
        self._drop_down(sheet, top, len(own), 4)
        self._page_per_trial(sheet, top, len(own))
        # Paper has no drop-down list. In a page header, & starts a code unless it is doubled.
        allowed = f"{self.say(msg('Allowed ratings'))}: {list_text(self.design.categories)}".replace("&", "&&")
        if len(allowed) <= _LONGEST_PAGE_HEADER:
            sheet.set_header("&C" + allowed)

    def key_sheet(self, presentations: Sequence[Presentation], mark: str) -> None:
        appraisers, trials, orders, codes, parts = zip(*presentations, strict=True)
        columns = [
            _Column(msg("Appraiser"), appraisers),
            _Column(msg("Trial"), trials, is_number=True),
            _Column(msg("Order"), orders, is_number=True),
            _Column(blind.CODE, codes),
            _Column(blind.PART, parts),
        ]
        sheet, top = self._sheet(self.say(msg("Key")), mark, [], columns)
        self._page_per_trial(sheet, top, len(presentations))
        self._secret(sheet)

    def standard_sheet(self) -> None:
        settings, design = self.settings, self.design
        low, high = settings.written_limits or ("", "")
        fields: list[tuple[Message, object]] = [
            (label, value)
            for key, label in HEADER_FIELDS.items()
            if (value := getattr(settings, key)) or key in _ALWAYS_ASKED
        ]
        fields += [
            (msg("Grades, low to high") if settings.ordered else msg("Allowed ratings"), design.categories),
            (msg("Good label"), design.accept),
            (msg("Lower limit"), low),
            (msg("Upper limit"), high),
        ]
        if settings.studied_limit:
            fields.append((msg("Studied limit"), self.say(_SIDES[settings.studied_limit])))
        columns = [
            _Column(blind.PART, design.parts),
            _Column(msg("Standard"), room_for=[*design.categories, _HANDWRITING]),
            _Column(msg("Reference value"), room_for=[_HANDWRITING], is_number=True),
        ]
        sheet, top = self._sheet(self.say(msg("Standard")), "", fields, columns)
        self._drop_down(sheet, top, len(design.parts), 1)
        sheet.repeat_rows(top - 1)
        self._secret(sheet)

    def lists_sheet(self) -> None:
        lists = self.book.add_worksheet(blind.LISTS)
        for row, label in enumerate(self.design.categories):
            lists.write_string(row, 0, label, self.text)
        lists.hide()

    def _sheet(self, name: str, mark: str, fields: Fields, columns: Sequence[_Column]) -> tuple[Any, int]:
        """A sheet with its header block and table, and the table's first row below the headings."""
        sheet = self.book.add_worksheet(name)
        widths = [self._column_width(column) for column in columns]
        labels = [f"{self.say(label)}:" for label, _ in fields]
        widths[0] = max([widths[0], *map(_width, labels)])
        for column, width in enumerate(widths):
            sheet.set_column(column, column, width)
        sheet.write_string(0, 0, self.say(msg("Attribute agreement study")), self.title)
        if mark:
            sheet.write_string(1, 0, mark, self.mark)
        header_lines = 4 + len(fields)  # With the title, the mark, a gap and the headings
        for row, (label, (_, value)) in enumerate(zip(labels, fields, strict=True), 2):
            text = list_text(value) if isinstance(value, tuple) else "" if value is None else str(value)
            sheet.write_string(row, 0, label, self.label)
            sheet.merge_range(row, 1, row, len(columns) - 1, "", self.entry)
            if text:
                sheet.write_string(row, 1, text, self.entry)
                lines = _lines(text, sum(widths[1:]))
                self._fit(sheet, row, lines)
                header_lines += lines - 1
        top = len(fields) + 4
        sheet.write_row(top - 1, 0, [self.say(column.head) for column in columns], self.head)
        scale = min(_LARGEST_SCALE, 100 * _PAGE_WIDTH // (sum(widths) + len(widths)))
        self._fill(sheet, top, columns, widths, self._row_height(scale, header_lines))
        sheet.set_paper(_PAPERS[self.settings.paper])
        sheet.set_margins(0.6, 0.6, 0.7, 0.7)
        # "Fit to one page wide" would make Excel drop the page breaks between trials.
        sheet.set_print_scale(scale)
        sheet.center_horizontally()
        sheet.set_footer("&L&A&R&P / &N")
        sheet.hide_gridlines(2)
        return sheet, top

    def _row_height(self, scale: int, header_lines: int) -> int:
        """Rows are high enough to write in, as far as all parts still fit on one page."""
        room = 100 * _PAGE_HEIGHT // scale - _LINE_HEIGHT * header_lines
        return min(room // len(self.design.parts), 100 * _HANDWRITING_HEIGHT // scale)

    def _column_width(self, column: _Column) -> int:
        texts = {*map(str, column.cells), *column.room_for}
        return min(_WIDEST, max(_NARROWEST, _width(self.say(column.head), bold=True), *map(_width, texts)))

    def _fill(self, sheet: Any, top: int, columns: Sequence[_Column], widths: Sequence[int], height: int) -> None:
        lines = [1] * len(columns[0].cells)
        for at, (column, width) in enumerate(zip(columns, widths, strict=True)):
            style = self.number if column.is_number else self.box
            for row, cell in enumerate(column.cells or [""] * len(lines)):
                if isinstance(cell, int):
                    sheet.write_number(top + row, at, cell, style)
                elif cell:
                    sheet.write_string(top + row, at, cell, style)
                else:
                    sheet.write_blank(top + row, at, None, style)
                if width == _WIDEST:
                    lines[row] = max(lines[row], _lines(str(cell) or max(column.room_for, key=len, default=""), width))
        for row, count in enumerate(lines, top):
            self._fit(sheet, row, count, height)

    @staticmethod
    def _fit(sheet: Any, row: int, lines: int, least: int = 0) -> None:
        if (height := max(_LINE_HEIGHT * lines, least)) > _LINE_HEIGHT:
            sheet.set_row(row, min(height, _TALLEST_ROW))

    def _page_per_trial(self, sheet: Any, top: int, count: int) -> None:
        """So that nobody sees their earlier ratings, and the organiser has each run on a page of its own."""
        parts = len(self.design.parts)
        sheet.set_h_pagebreaks(list(range(top + parts, top + count, parts)))
        sheet.repeat_rows(0, top - 1)
        sheet.freeze_panes(top, 0)

    def _secret(self, sheet: Any) -> None:
        sheet.set_tab_color("#9c2a20")
        sheet.set_header("&C" + self.say(msg("Keep this sheet from the appraisers.")))

    def _drop_down(self, sheet: Any, top: int, count: int, column: int) -> None:
        choices = {"validate": "list", "source": f"={blind.LISTS}!$A$1:$A${len(self.design.categories)}"}
        sheet.data_validation(top, column, top + count - 1, column, choices)

    def _sheet_name(self, appraiser: str) -> str:
        name = re.sub(r"[\[\]:*?/\\']", " ", appraiser)[:_LONGEST_SHEET_NAME].strip()
        # A sheet named like "Sample lab" would be passed over as a form's example.
        if not name or not words().example_sheets.isdisjoint(word_keys(name)):
            name = self.say(msg("Appraiser"))
        base, number = name, 1
        while name.casefold() in self.taken:
            number += 1
            name = f"{base} {number}"
        self.taken.add(name.casefold())
        return name
