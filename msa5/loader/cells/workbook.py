"""xlsx, xlsm, xltx, xlsb, xls and ods workbooks as cells."""

from __future__ import annotations

import io
import zipfile
import zlib
from collections.abc import Sequence
from dataclasses import replace
from xml.etree.ElementTree import ParseError
from xml.parsers.expat import ExpatError

import numpy as np
from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from msa5.loader.cells.extent import Extent, Merge, measure
from msa5.loader.cells.sheet import TODAY, Sheet
from msa5.text.errors import InputError
from msa5.text.messages import msg
from msa5.text.pool import Codes, Pool
from msa5.text.values import as_text, name_key

_ZIP, _COMPOUND = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_LARGE_AREA = 1_000_000  # Cells. A larger sheet is opened only if it is wanted; a smaller may hold the standard.
_ENCRYPTED = ("EncryptedPackage".encode("utf-16-le"), b"encrypted-package")
_DAMAGE = (
    CalamineError,
    zipfile.BadZipFile,
    zlib.error,
    ParseError,
    ExpatError,
    LookupError,
    ValueError,
    EOFError,
    RuntimeError,
    OSError,
)


def is_workbook(content: bytes) -> bool:
    return content.startswith((_ZIP, _COMPOUND))


def read_workbook(content: bytes, wanted: Sequence[str] = ()) -> list[Sheet]:
    """Every worksheet. One that is too large is refused, unless `wanted` names other sheets only."""
    try:
        return _read(content, {name_key(name) for name in wanted})
    except InputError:
        raise
    except BaseException as error:
        # A panic in calamine's Rust arrives as a BaseException that cannot be imported.
        if not isinstance(error, _DAMAGE) and type(error).__name__ != "PanicException":
            raise
        if isinstance(error, PasswordError) or any(mark in content for mark in _ENCRYPTED) or _is_locked_ods(content):
            raise InputError(msg("The workbook has a password. Save a copy without one.")) from None
        raise InputError(msg("The file is damaged or is not a workbook. Save it again as xlsx or CSV.")) from None


def _is_locked_ods(content: bytes) -> bool:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive, archive.open("META-INF/manifest.xml") as manifest:
            return b"encryption-data" in manifest.read(100_000)
    except _DAMAGE:
        return False


def _read(content: bytes, wanted: set[str]) -> list[Sheet]:
    extents, all_count = measure(content) if content.startswith(_ZIP) else ({}, False)
    area = 0
    for name, extent in extents.items():
        if all_count or not wanted or name_key(name) in wanted:
            extent.check(name, area)
            area += extent.area
    # calamine knows the merged cells of xlsx and xls only.
    has_merges = not all_count
    counts_from_1904 = any(extent.counts_from_1904 for extent in extents.values())
    pool, sheets = Pool(), []
    with CalamineWorkbook.from_filelike(io.BytesIO(content)) as workbook:
        for about in workbook.sheets_metadata:
            extent = extents.get(about.name, Extent())
            unwanted = wanted and name_key(about.name) not in wanted
            if about.typ != SheetTypeEnum.WorkSheet or (unwanted and extent.area > _LARGE_AREA):
                continue
            sheet = workbook.get_sheet_by_name(about.name, load_merged_cells=has_merges)
            codes = _codes(sheet, pool, sheet.merged_cell_ranges if has_merges else extent.merges)
            for row, column in extent.clocks:
                codes[row : row + 1, column : column + 1] = pool.add([TODAY])
            cells = replace(
                Sheet.of(about.name, "workbook", pool, codes), hidden=about.visible != SheetVisibleEnum.Visible
            )
            sheets.append(replace(cells, uncomputed=tuple(extent.uncomputed), counts_from_1904=counts_from_1904))
    return sheets


def _codes(sheet: CalamineSheet, pool: Pool, merges: list[Merge]) -> Codes:
    if sheet.end is None:
        return np.zeros((0, 0), np.int32)
    Extent(sheet.end, sheet.end).check(sheet.name)
    rows = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    texts = (cell if type(cell) is str else _text(cell) for row in rows for cell in row)
    codes = pool.add(texts).reshape(len(rows), -1)
    # Cells merged sideways are left as CSV leaves them: some forms draw every column two cells wide.
    for (top, left), (bottom, _) in merges:
        if top < len(codes) and left < codes.shape[1]:
            codes[top : bottom + 1, left] = codes[top, left]
    return codes


def _text(cell: object) -> str:
    return cell.value if isinstance(cell, CellError) else as_text(cell)
