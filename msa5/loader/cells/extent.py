"""Sizing up a packed workbook before it is opened, and finding the formulas that calamine does not show.

calamine builds each sheet as a full rectangle, so one stray cell far from the table would make it ask
for gigabytes, which ends the process instead of raising an error.
"""

from __future__ import annotations

import io
import posixpath
import re
import struct
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from xml.etree import ElementTree
from xml.parsers import expat

from msa5.files import check_size
from msa5.text.addresses import Place, column_number, refusal
from msa5.text.messages import msg

MAX_AREA = 10_000_000
Merge = tuple[tuple[int, int], tuple[int, int]]
_FILLED_CELL = re.compile(rb"""<(?:\w+:)?c\s(?:[^>]*?\s)?r=["']([A-Za-z]+)(\d+)["'][^>]*(?<!/)>(?!</)""")
_FORMULA = re.compile(rb"""<c\s(?P<attributes>[^>]*)><f(?:\s[^>]*)?(?:/>|>(?P<formula>[^<]*)</f>)(?P<value><v>[^<])?""")
_ADDRESS = re.compile(rb"""\br=["']([A-Za-z]+)(\d+)""")
_CLOCK = re.compile(r"\b(TODAY|NOW)\(")
Cell = tuple[int, int]


@dataclass
class Extent:
    """The filled cells that lie furthest down and furthest right, as (row, column).

    `uncomputed` are formulas without a stored value, and `clocks` those that give the day of saving.
    """

    lowest: tuple[int, int] = (0, 0)
    rightmost: tuple[int, int] = (0, 0)
    merges: list[Merge] = field(default_factory=list)
    uncomputed: list[Cell] = field(default_factory=list)
    clocks: list[Cell] = field(default_factory=list)
    counts_from_1904: bool = False

    @property
    def area(self) -> int:
        return (self.lowest[0] + 1) * (self.rightmost[1] + 1)

    def include(self, row: int, column: int) -> None:
        self.lowest = max(self.lowest, (row, column))
        self.rightmost = max(self.rightmost, (row, column), key=lambda cell: cell[::-1])

    def check(self, sheet: str, area_before: int = 0) -> None:
        if area_before + self.area > MAX_AREA:
            far = list(dict.fromkeys(Place(sheet, *cell) for cell in (self.lowest, self.rightmost)))
            problem = msg(
                "The sheet reaches to this cell and to {other}, past the limit of 10 million cells. "
                "Delete stray cells far from the table.",
                other=far[-1].address,
            )
            raise refusal(problem if len(far) > 1 else _STRAY, far)


_STRAY = msg("This cell makes the sheet larger than the limit of 10 million cells. If it is a stray one, delete it.")


def measure(content: bytes) -> tuple[dict[str, Extent], bool]:
    """Each sheet's extent, and whether all count even if only some are wanted, as in ods and xlsb."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        check_size(sum(member.file_size for member in archive.infolist()))
        if "content.xml" in archive.namelist():
            return _OpenDocument(archive.read("content.xml")).extents, True
        for member in archive.infolist():
            with archive.open(member) as stream:  # zipfile stops at the stated size, and then checks the CRC.
                while stream.read(2**20):
                    pass
        if "xl/workbook.bin" in archive.namelist():
            parts = [name for name in archive.namelist() if re.fullmatch(r"xl/worksheets/[^/]+\.bin", name)]
            return {posixpath.basename(name): _xlsb_extent(archive.read(name)) for name in parts}, True
        from_1904 = re.search(rb"date1904=.(1|true)", archive.read("xl/workbook.xml")) is not None
        return {name: _xlsx_extent(archive.read(part), from_1904) for name, part in _xlsx_sheets(archive)}, False


def _xlsx_sheets(archive: zipfile.ZipFile) -> Iterator[tuple[str, str]]:
    relations = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    targets = {relation.get("Id"): relation.get("Target", "") for relation in relations}
    for sheet in ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet"):
        relation = next((value for key, value in sheet.attrib.items() if key.endswith("}id")), None)
        if target := targets.get(relation):
            yield sheet.attrib["name"], posixpath.normpath(posixpath.join("/xl", target)).lstrip("/")


def _xlsx_extent(xml: bytes, counts_from_1904: bool) -> Extent:
    last_rows: dict[bytes, int] = {}
    for cell in _FILLED_CELL.finditer(xml):
        letters, row = cell.groups()
        last_rows[letters] = max(last_rows.get(letters, 0), int(row))
    extent = Extent(counts_from_1904=counts_from_1904)
    for letters, last_row in last_rows.items():
        extent.include(last_row - 1, column_number(letters[:5].decode()))
    for cell in _FORMULA.finditer(xml) if b"<f" in xml else ():
        if address := _ADDRESS.search(cell["attributes"]):
            position = int(address[2]) - 1, column_number(address[1].decode())
            if _CLOCK.search((cell["formula"] or b"").decode(errors="replace")):
                extent.clocks.append(position)
            elif not cell["value"] and b't="str"' not in cell["attributes"]:  # A formula may give an empty text.
                extent.uncomputed.append(position)
    return extent


def _xlsb_extent(records: bytes) -> Extent:
    """A binary sheet states its first and last row and column in a record near its start ([MS-XLSB] BrtWsDim)."""
    extent = Extent()
    if found := re.search(rb"(?s)\x94\x01\x10(.{16})", records):
        _, last_row, _, last_column = struct.unpack("<4I", found[1])
        extent.include(last_row, last_column)
    return extent


class _OpenDocument:
    """Walks content.xml, where rows and cells have repeat counts instead of addresses."""

    def __init__(self, xml: bytes) -> None:
        self.extents: dict[str, Extent] = {}
        self._extent = Extent()
        self._row = self._next_row = self._column = 0
        parser = expat.ParserCreate()
        parser.StartElementHandler = self._start
        parser.Parse(xml, True)

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        if tag in ("table:table-cell", "table:covered-table-cell"):
            first = self._column
            self._column += int(attributes.get("table:number-columns-repeated", 1))
            if _CLOCK.search(attributes.get("table:formula", "")):
                self._extent.clocks.append((self._row, first))
            if "office:value-type" in attributes:
                self._extent.include(self._next_row - 1, self._column - 1)
                if (rows := int(attributes.get("table:number-rows-spanned", 1))) > 1:
                    self._extent.merges.append(((self._row, first), (self._row + rows - 1, first)))
        elif tag == "table:table-row":
            self._row, self._column = self._next_row, 0
            self._next_row += int(attributes.get("table:number-rows-repeated", 1))
        elif tag == "table:table":
            self._extent = self.extents[attributes.get("table:name", "")] = Extent()
            self._next_row = 0
