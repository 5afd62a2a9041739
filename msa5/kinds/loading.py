"""Reading a study: file -> cells -> tables -> entries -> Study.

There is no parser per layout. `locate` finds each header, `columns` and `rows` give every column and
row a role, and `entries` lists the ratings with the cells they came from.
"""

from __future__ import annotations

import hashlib
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msa5.files import check_size, read_bytes
from msa5.kinds.agreement.build.assemble import assemble
from msa5.kinds.agreement.study import Study
from msa5.kinds.provenance import Source
from msa5.loader.cells import Sheet
from msa5.loader.choose import choose_tables
from msa5.loader.frame import read_frame
from msa5.loader.header_block import read_header_block
from msa5.loader.table import Table
from msa5.loader.text_file import read_text_file
from msa5.loader.workbook import is_workbook, read_workbook
from msa5.settings import Settings
from msa5.settings.sources import Sources
from msa5.text.errors import InputError
from msa5.text.messages import msg
from msa5.text.values import tidy

if TYPE_CHECKING:
    import pandas as pd

SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods", ".csv", ".tsv", ".txt")


def load_study(source: str | os.PathLike[str] | pd.DataFrame, /, **settings: Any) -> Study:
    """Read a study from a workbook, a text file or a DataFrame.

    Keywords are the settings of docs/settings.md. They win over a TOML file beside the study.
    Raises `InputError`, naming the cell and the fix, if the study cannot be read one way only.

    >>> import pandas as pd
    >>> frame = pd.DataFrame({"Part": [1, 2], "A-1": ["OK", "NOK"], "A-2": ["OK", "OK"]})
    >>> study = load_study(frame, gauge_id="G-17")
    >>> study.appraisers, study.accept
    (('A',), ('OK',))
    """
    if isinstance(source, str | os.PathLike):
        path = Path(source)
        return Reader(Sources.around(path, settings)).read_file(path)
    if not hasattr(source, "columns"):
        raise TypeError(f"load_study takes a path or a pandas DataFrame, not {type(source).__name__}")
    return Reader(Sources(settings)).read_frame(source)


@dataclass
class Reader:
    """Reads one study, and keeps what it found on the way, which is of use even after an error."""

    sources: Sources
    sheets: list[Sheet] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)

    def read_file(self, path: Path) -> Study:
        with self._naming(path.name):
            if path.name.startswith("~$"):
                raise InputError(msg("This is Excel's lock file, not a study. Name the workbook itself."))
            content = read_bytes(path)
        return self.read_bytes(content, path.name, path.absolute())

    def read_bytes(self, content: bytes, name: str, *inputs: Path) -> Study:
        settings = self.sources.settings()
        source = Source(tidy(name), hashlib.sha256(content).hexdigest(), inputs=inputs)
        with self._naming(name):
            self.sheets, how = read_cells(content, settings)
            return self._study(replace(source, reading=how))

    def read_frame(self, frame: pd.DataFrame) -> Study:
        sheet, digest = read_frame(frame)
        self.sheets = [sheet]
        return self._study(Source("DataFrame", digest))

    def settings_so_far(self) -> Settings:
        """After an error: the settings, with as much of the header block as can be read."""
        with suppress(InputError):
            return self.sources.settings(read_header_block(self.sheets, self.tables).settings)
        return self.sources.settings()

    def _study(self, source: Source) -> Study:
        self.tables = choose_tables(self.sheets, self.sources.settings())
        return assemble(self.sheets, self.tables, self.sources, source)

    @contextmanager
    def _naming(self, name: str) -> Iterator[None]:
        language = self.sources.settings().language
        try:
            yield
        except InputError as error:
            error.name_file(name)
            error.language = language
            raise


def read_cells(content: bytes, settings: Settings) -> tuple[list[Sheet], tuple[Any, ...]]:
    """A file's sheets, and a note on how a text file was decoded. The content decides, not the file's name."""
    check_size(len(content))
    if len(content) < 100 and not content.strip(b" \t\r\n\0\xef\xbb\xbf\xff\xfe"):
        raise InputError(msg("The file is empty."))
    if is_workbook(content):
        return read_workbook(content, settings.sheet), ()
    sheet, encoding, separator = read_text_file(content, settings.encoding)
    mark = msg("tabs") if separator == "\t" else msg("“{text}”", text=separator)
    return [sheet], (
        msg("Text in {encoding}, separated by {mark}.", encoding=encoding.upper().removesuffix("-SIG"), mark=mark),
    )
