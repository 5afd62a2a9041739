"""Applying the setting `corrections` to a file's cells."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from msa5.loader.cells.sheet import Sheet
from msa5.loader.tables import unknown_sheet
from msa5.settings.corrections import Correction, one_cell
from msa5.text.addresses import Place, refusal
from msa5.text.messages import Message, msg


def find_cell(sheets: Sequence[Sheet], cell: str) -> tuple[int, Place, str]:
    """The number of the cell's sheet, its place and its text. Without a sheet's name, it is on the first."""
    area = one_cell(cell)
    number = next((number for number, sheet in enumerate(sheets) if sheet.is_named(area.sheet)), None)
    if number is None:
        raise unknown_sheet(area.sheet, sheets)
    sheet = sheets[number]
    text = "".join(sheet.pool.texts(sheet.codes[sheet.within(area)].ravel()))
    return number, Place(sheet.name, area.top, area.left, sheet.kind), text


def corrected(sheets: Sequence[Sheet], corrections: Sequence[Correction]) -> tuple[list[Sheet], list[Message]]:
    """The sheets as corrected, and a note on each change. A cell that was since mended in the file needs none."""
    sheets, notes = list(sheets), []
    for each in corrections:
        number, place, text = find_cell(sheets, each.cell)
        if text == each.now:
            continue
        if text != each.was:
            problem = msg("A correction expects {expected:q} here, not {found:q}.", expected=each.was, found=text)
            raise refusal(problem, [place], "corrections")
        sheets[number] = _with_text(sheets[number], place, each.now)
        notes.append(msg("Corrected {place}: {was:q} became {now:q}.", place=place.address, was=text, now=each.now))
    return sheets, notes


def _with_text(sheet: Sheet, place: Place, text: str) -> Sheet:
    """A sheet has no empty rows or columns, so a correction may add one or take one away."""
    rows, columns = np.union1d(sheet.rows, [place.row]), np.union1d(sheet.columns, [place.column])
    codes = np.zeros((len(rows), len(columns)), np.int32)
    codes[np.ix_(np.isin(rows, sheet.rows), np.isin(columns, sheet.columns))] = sheet.codes
    codes[rows == place.row, columns == place.column] = sheet.pool.add([text])
    filled_rows, filled_columns = codes.any(axis=1), codes.any(axis=0)
    return replace(
        sheet,
        codes=codes[np.ix_(filled_rows, filled_columns)],
        rows=rows[filled_rows],
        columns=columns[filled_columns],
        uncomputed=tuple(cell for cell in sheet.uncomputed if cell != (place.row, place.column)),
    )
