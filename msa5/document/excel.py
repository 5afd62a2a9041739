"""The table model as an Excel workbook: real numbers, formatted, and text that never becomes a formula."""

from __future__ import annotations

import datetime as dt
import io
import re
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from msa5.document.model import (
    SYMBOLS,
    Block,
    Cell,
    Compound,
    Document,
    Findings,
    Grid,
    Section,
    Table,
    all_notes,
    as_cell,
    cell_text,
)
from msa5.stats.figures import Undefined
from msa5.text.messages import Language, Message, Number, Text, msg
from msa5.verdict import Verdict

RESULTS_MARK, WORKSHEET_MARK = "msa5 results", "msa5 worksheet"
"""Kept as the workbook's category, so that msa5 knows its own files."""
HEAD_STYLE = {"bold": True, "bg_color": "#e9edf1", "bottom": 1, "valign": "top", "text_wrap": True}
_MAX_ROWS = 1_048_000  # A sheet has 1,048,576; the rest is room for the notes below a table.
_GRADE_COLOURS = {
    Verdict.ACCEPTABLE: "#e3f1e6",
    Verdict.MARGINAL: "#fbf1d5",
    Verdict.UNACCEPTABLE: "#f8e3e0",
    Verdict.INCOMPLETE: "#e9edf1",
}


def new_workbook(out: io.BytesIO, mark: str) -> Any:
    import xlsxwriter

    book = xlsxwriter.Workbook(out, {"in_memory": True, "strings_to_formulas": False, "strings_to_urls": False})
    book.set_properties({"category": mark, "created": dt.datetime(2000, 1, 1)})
    return book


def mark_of(content: bytes) -> str:
    """Which kind of our workbooks this is, if any."""
    found = re.search(rb"category>(msa5 \w+)<", _properties(content))
    return found[1].decode() if found else ""


def is_untouched_result(content: bytes) -> bool:
    """Saving it in a spreadsheet program sets the time of change."""
    return mark_of(content) == RESULTS_MARK and b">2000-01-01T00:00:00Z</dcterms:modified>" in _properties(content)


def _properties(content: bytes) -> bytes:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive, archive.open("docProps/core.xml") as properties:
            return properties.read(100_000)
    except Exception:  # Whatever is wrong with the file, it is not one of ours.
        return b""


def workbook(document: Document) -> bytes:
    """One sheet for page one, then one per section. Charts are left to the PDF."""
    language = Language(document.settings.language)
    out = io.BytesIO()
    with new_workbook(out, RESULTS_MARK) as book:
        styles: dict[str, Any] = {}
        for section in (_first_sheet(document), *document.sections):
            sheet = _Sheet(book, language.say(section.title), language, styles)
            for block in _flat(section.blocks):
                sheet.add(block)
            sheet.finish()
    return out.getvalue()


def _first_sheet(document: Document) -> Section:
    facts: list[Sequence[object]] = list(document.fields)
    if banner := document.banner:
        facts += [(msg("Verdict"), Cell(banner.word, banner.grade)), ("", banner.reason), ("", banner.caveat or "")]
    name, heading = (
        (msg("Summary"), document.title) if document.is_study_report else (document.title, document.subtitle)
    )
    return Section(name, [Table(heading, [], facts, text_columns=(0, 1)), *document.opening])


def _flat(blocks: Iterable[Block]) -> Iterator[Table | Text]:
    for block in blocks:
        if isinstance(block, Grid):
            yield from block.tables
        elif isinstance(block, Findings):
            yield Table(msg("Findings"), [], [[each.sentence] for each in block.items])
        elif isinstance(block, Table | Message | str):
            yield block


class _Sheet:
    def __init__(self, book: Any, name: str, language: Language, styles: dict[str, Any]) -> None:
        self.book, self.language, self.styles = book, language, styles
        self.name, self.sheets = re.sub(r"[\[\]:*?/\\]", "", name)[:31].strip("' "), 1
        self.sheet = book.add_worksheet(self.name)
        self.row = 0
        self.widths: dict[int, int] = {}

    def style(self, **properties: object) -> Any:
        key = repr(properties)
        if key not in self.styles:
            self.styles[key] = self.book.add_format(properties)
        return self.styles[key]

    def add(self, block: Table | Text) -> None:
        if not isinstance(block, Table):
            self._line(block, font_color="#5a6673")
        elif block.rows:
            self._table(block)
        self.row += 1

    def finish(self) -> None:
        self.sheet.set_landscape()
        self.sheet.fit_to_pages(1, 0)
        for column, width in self.widths.items():
            self.sheet.set_column(column, column, min(max(width + 2, 9), 45))

    def _line(self, text: Text, **style: object) -> None:
        if text:
            self.sheet.write_string(self.row, 0, self.language.say(text), self.style(**style))
            self.row += 1

    def _table(self, table: Table) -> None:
        self._line(table.title, bold=True, font_size=12)
        # A cell with several figures takes a column for each.
        labels: list[list[Text]] = [[""] for _ in table.rows[0]]
        for row in table.rows:
            for column, item in enumerate(row):
                if isinstance(content := item.content if isinstance(item, Cell) else item, Compound):
                    labels[column] = [label for label, _ in content.figures]
        starts = [sum(map(len, labels[:column])) for column in range(len(labels) + 1)]
        for line in table.head:
            column = 0
            for cell in map(as_cell, line):
                subheads = labels[column] if cell.span == 1 and line is table.head[-1] else [""]
                for offset in range(starts[column + cell.span] - starts[column]):
                    parts = (cell.content if not offset or subheads[0] else "", *subheads[offset : offset + 1])
                    text = " ".join(filter(None, map(self.language.say, parts)))
                    self._write(
                        starts[column] + offset,
                        text,
                        {**HEAD_STYLE, "align": "left" if column in table.text_columns or cell.span > 1 else "right"},
                        min(len(text), 18),
                    )
                column += cell.span
            self.row += 1
        for row in table.rows:
            if self.row > _MAX_ROWS:
                self.finish()
                self.sheets += 1
                self.sheet, self.row = self.book.add_worksheet(f"{self.name[:27]} {self.sheets}"), 0
            for column, item in enumerate(row):
                self._cell(
                    starts[column],
                    as_cell(item),
                    column in table.text_columns,
                    measured=bool(table.head) or column < len(row) - 1,
                )
            self.row += 1
        for note in all_notes(table):
            self._line(note, font_color="#5a6673", font_size=9)

    def _cell(self, column: int, cell: Cell, is_text: bool, measured: bool) -> None:
        style: dict[str, object] = {"align": "left" if is_text else "right"}
        if cell.grade:
            style["bg_color"] = _GRADE_COLOURS[cell.grade]
        content = cell.content
        figures = [figure for _, figure in content.figures] if isinstance(content, Compound) else [content]
        for offset, figure in enumerate(figures):
            if isinstance(figure, Number):
                symbol = f'"{SYMBOLS[cell.grade]} "' if cell.grade and not offset else ""
                pattern = symbol + f"{0:.{figure.digits}f}" + ('" %"' if figure.percent else "")
                self._write(column + offset, figure.value, {**style, "num_format": pattern}, figure.digits + 7)
            elif isinstance(figure, dt.date):
                self._write(column, figure, {**style, "num_format": 14}, 10)  # 14 is the reader's own date format.
            elif isinstance(figure, int | float):
                self._write(column, figure, style, 10)
            elif figure is not None and figure != "":
                text = cell_text(figure if isinstance(figure, Undefined) else cell, self.language)
                self._write(column, text, style, len(text) if measured else 0)

    def _write(self, column: int, value: object, style: dict[str, object], width: int) -> None:
        write = self.sheet.write_string if isinstance(value, str) else self.sheet.write
        write(self.row, column, value, self.style(**style))
        self.widths[column] = max(self.widths.get(column, 0), width)
