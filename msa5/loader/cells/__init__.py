"""From a file's bytes to its sheets of cells."""

from __future__ import annotations

from msa5.files import check_size
from msa5.loader.cells import minitab
from msa5.loader.cells.minitab_archive import is_minitab
from msa5.loader.cells.sheet import Sheet
from msa5.loader.cells.text_file import read_text_file
from msa5.loader.cells.workbook import is_workbook, read_workbook
from msa5.settings import Settings
from msa5.text.errors import InputError
from msa5.text.messages import Message, msg

_WORKBOOKS = (".xlsx", ".xlsm", ".xltx", ".xltm", ".xlsb", ".xls", ".ods")
SUFFIXES = (*_WORKBOOKS, ".csv", ".tsv", ".txt", *minitab.SUFFIXES, *minitab.OLD_SUFFIXES)
"""The endings of study files. Minitab's old ones are among them, so that such a study is refused and not overlooked."""
_SPACE_AND_BYTE_ORDER_MARKS = b" \t\r\n\0\xef\xbb\xbf\xff\xfe"


def read_cells(content: bytes, settings: Settings, name: str = "") -> tuple[list[Sheet], tuple[Message, ...]]:
    """A file's sheets, and a note on how a text file was decoded.

    The content decides. The name only chooses the words for a Minitab file that cannot be read.
    """
    check_size(len(content))
    if not content.strip(_SPACE_AND_BYTE_ORDER_MARKS):
        raise InputError(msg("The file is empty."))
    if is_minitab(content) or name.lower().endswith(minitab.SUFFIXES):
        return minitab.read_minitab(content), ()
    if name.lower().endswith(minitab.OLD_SUFFIXES):
        raise minitab.old_format()
    if is_workbook(content):
        return read_workbook(content, settings.sheet), ()
    sheet, encoding, separator = read_text_file(content, settings.encoding)
    mark = msg("tabs") if separator == "\t" else msg("“{text}”", text=separator)
    encoding = encoding.upper().removesuffix("-SIG")
    return [sheet], (msg("Text in {encoding}, separated by {mark}.", encoding=encoding, mark=mark),)
