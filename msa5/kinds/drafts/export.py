"""A draft's cells as a file again, with its corrections in place."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterable, Sequence

import numpy as np

from msa5.document.excel import new_workbook
from msa5.loader.cells.sheet import Sheet
from msa5.results_table import csv_bytes, spreadsheet_text
from msa5.text.values import as_text, parse_number

_LONGEST_SHEET_NAME = 31
_EXACT_DIGITS = 15  # Excel rounds a longer number, so a serial number stays text.


def cells_file(sheets: Sequence[Sheet]) -> tuple[bytes, str]:
    """The content and its ending. Each value keeps its address; formats and formulas are not kept."""
    return (_text_file(sheets[0]), ".csv") if sheets[0].kind == "text" else (_workbook(sheets), ".xlsx")


def _text_file(sheet: Sheet) -> bytes:
    out, written = io.StringIO(), 0
    writer = csv.writer(out, lineterminator="\n")
    line = np.full(int(sheet.columns.max(initial=0)) + 1, "", object)
    for row, position in enumerate(sheet.rows.tolist()):
        out.write("\n" * (position - written))
        line[sheet.columns] = [spreadsheet_text(text) for text in sheet.texts(row)]
        writer.writerow(line)
        written = position + 1
    return csv_bytes(out.getvalue())


def _workbook(sheets: Sequence[Sheet]) -> bytes:
    out = io.BytesIO()
    with new_workbook(out, "") as book:
        for sheet in sheets:
            page = book.add_worksheet(_sheet_name(sheet.name, book.sheetnames))
            for row, column in np.argwhere(sheet.codes).tolist():
                text, at = sheet.text(row, column), (int(sheet.rows[row]), int(sheet.columns[column]))
                number = parse_number(text)
                if number is not None and as_text(number) == text and len(text) <= _EXACT_DIGITS:
                    page.write_number(*at, number)
                else:
                    page.write_string(*at, text)
            if sheet.hidden:
                page.hide()
    return out.getvalue()


def _sheet_name(wish: str, taken: Iterable[str]) -> str | None:
    """Other formats allow names that Excel does not. None lets the writer number the sheet."""
    name = re.sub(r"[\[\]:*?/\\]", " ", wish)[:_LONGEST_SHEET_NAME].strip("' ")
    return name if name and name.lower() not in map(str.lower, taken) else None
