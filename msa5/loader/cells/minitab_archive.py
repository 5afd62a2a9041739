"""The zip file of a Minitab worksheet or project, and the few parts of its JSON that msa5 reads.

Minitab publishes no schema. docs/minitab.md says which of these names were seen in real files.
"""

from __future__ import annotations

import codecs
import io
import lzma
import re
import zipfile
import zlib
from typing import Annotated, Any, TypeVar

from pydantic import AliasPath, BaseModel, ConfigDict, Field
from pydantic.alias_generators import to_pascal

from msa5.files import check_size
from msa5.text.pool import too_many_cells

DAMAGE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, LookupError, ValueError, EOFError, RuntimeError, OSError)
"""What zipfile and pydantic raise for a damaged file."""
MISSING_FROM = 1e29
"""Minitab stores a missing number as one of this size or more."""
_INDEX = r"(?:sheet|project)_metadata(?:_\d+)?\.json"
# Parsed JSON takes many times the room of its text. These allow six columns for 2 million ratings, and hundreds of
# commands with their results.
_MOST_VALUES, _MOST_CONTAINERS = 12_000_000, 500_000
_IS_ENCRYPTED = 0x1  # A flag of a zip member


Item = TypeVar("Item")
Items = Annotated[list[Item], Field(fail_fast=True)]
"""A list whose first fault ends the check, since an account of millions of faults would take minutes."""


class Stored(BaseModel):
    """A JSON object. Keys that are not declared, such as a project's history, are dropped as it is parsed."""

    model_config = ConfigDict(frozen=True, alias_generator=to_pascal, defer_build=True, hide_input_in_errors=True)


def at(*path: str | int, **options: Any) -> Any:
    """A field that lies deeper in the JSON."""
    return Field(validation_alias=AliasPath(str(path[0]), *path[1:]), **options)


class WorksheetItem(Stored):
    id: str = ""
    name: str = ""
    uri: str


class OutputGroup(Stored):
    uri: str = ""


class CommandItem(Stored):
    input_worksheet: str | None = None
    dependent_columns: Items[str] | None = None
    output_groups: Items[OutputGroup] | None = None
    agreement: dict[str, Any] | None = at("ParsedCommand", "ATGAGE", default=None)


class Index(Stored):
    """A worksheet file names its one worksheet, and a project lists its worksheets and commands."""

    worksheet: WorksheetItem | None = None
    worksheets: Items[WorksheetItem] = at("Worksheets", "Items", default=[])
    commands: Items[CommandItem] = at("Commands", "Items", default=[])


class ColumnData(Stored):
    """In place of a list, either kind of data may be the name of a blob."""

    cell_ct: int | None = Field(default=None, ge=0)
    numeric_data: str | Items[float | None] | None = Field(default=None, union_mode="left_to_right")
    text_data: str | Items[str | None] | None = Field(default=None, union_mode="left_to_right")


class ColumnBody(Stored):
    name: str = ""
    data: ColumnData | None = at("VarData", "VarDataBody", default=None)


class Column(Stored):
    id: str = ""
    number: int = at("VarId", "VarId", default=0)
    worksheet_var_body: ColumnBody | None = None


class WorksheetData(Stored):
    columns: Items[Column] = at("Data", "Columns")


Model = TypeVar("Model", bound=Stored)


def is_minitab(content: bytes) -> bool:
    """Also true of a file whose end, and with it the list of its members, is cut off."""
    if not content.startswith(b"PK"):
        return False
    try:
        return bool(Archive(content).index_name)
    except DAMAGE:
        return re.search(_INDEX.encode(), content) is not None


class Archive:
    """Unpacks members as they are asked for. Most of a project is graphs, which count against no limit."""

    def __init__(self, content: bytes) -> None:
        self._zip = zipfile.ZipFile(io.BytesIO(content))
        self._members = {member.filename.lstrip("/"): member for member in self._zip.infolist()}
        self._unpacked = self._values = self._containers = 0

    @property
    def index_name(self) -> str:
        return max((name for name in self._members if re.fullmatch(_INDEX, name)), default="")

    @property
    def has_password(self) -> bool:
        return any(member.flag_bits & _IS_ENCRYPTED for member in self._members.values())

    def size(self, name: str) -> int:
        return self._members[name.lstrip("/")].file_size

    def read(self, name: str) -> bytes:
        """Each reading counts against the size limit, since many columns could name the same member."""
        size = self.size(name)
        check_size(self._unpacked + size)
        self._unpacked += size
        with self._zip.open(self._members[name.lstrip("/")]) as stream:
            return stream.read(size + 1)  # zipfile stops at the stated size, and then checks the CRC.

    def parsed(self, name: str, model: type[Model]) -> Model:
        content = self.read(name)
        self._values += content.count(b",")
        self._containers += content.count(b"{") + content.count(b"[")
        if self._values > _MOST_VALUES or self._containers > _MOST_CONTAINERS:
            raise too_many_cells()
        return model.model_validate_json(content.removeprefix(codecs.BOM_UTF8))
