"""What every source of data yields: values, each with its part, appraiser and trial, and the cell that it came from."""

from __future__ import annotations

import datetime as dt
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from msa5.settings import Settings
from msa5.settings.layout import Role
from msa5.text.addresses import FileKind, Place
from msa5.text.messages import Message
from msa5.text.pool import Codes, Flags, Pool

MAX_RATINGS = 2_000_000
_ARRAYS = ("part", "appraiser", "trial", "value", "origin", "position")


@dataclass(frozen=True)
class Origin:
    """A column or row of a file that observations were taken from. `table` counts the layout's tables."""

    sheet: str
    kind: FileKind
    at: int
    is_row: bool
    table: int
    heading: str = ""


@dataclass(frozen=True, eq=False)
class Observations:
    """Parallel arrays. Part, appraiser, trial and value are texts of the pool; an empty value is a blank.

    `origin` is an index into `origins`, and `position` says where the value stands along that line.
    """

    pool: Pool
    origins: Sequence[Origin]
    part: Codes
    appraiser: Codes
    trial: Codes
    value: Codes
    origin: Codes
    position: Codes

    @classmethod
    def joined(cls, pool: Pool, origins: Sequence[Origin], pieces: Sequence[Observations]) -> Observations:
        if len(pieces) == 1:
            return cls(pool, origins, *(getattr(pieces[0], name) for name in _ARRAYS))
        nothing = np.empty(0, np.int32)
        arrays = (np.concatenate([nothing, *(getattr(piece, name) for piece in pieces)]) for name in _ARRAYS)
        return cls(pool, origins, *arrays)

    def __len__(self) -> int:
        return len(self.value)

    def where(self, keep: Flags) -> Observations:
        if keep.all():
            return self
        return Observations(self.pool, self.origins, *(getattr(self, name)[keep] for name in _ARRAYS))

    def place(self, index: int | np.integer) -> Place:
        origin, position = self.origins[int(self.origin[index])], int(self.position[index])
        row, column = (origin.at, position) if origin.is_row else (position, origin.at)
        return Place(origin.sheet, row, column, origin.kind)


@dataclass(frozen=True)
class Remark:
    """The filled cells of a row outside the tables, where a legend may stand. `is_above` also holds beside a table."""

    cells: tuple[str, ...]
    is_above: bool


@dataclass(frozen=True)
class Observed:
    """All that a file says of one study.

    Attributes
    ----------
    name
        Which of the file's studies it is. It is empty if the file holds only one.
    ratings
        Every rating cell, blank ones too.
    facts
        For each of the roles in `layout.FACTS`, the cells that are filled.
    settings
        The settings, with those of the file's header block.
    stated
        The keys that an option or the study's own settings file gives.
    names
        The names that the header block gives to appraisers such as A, by their `name_key`.
    notes, doubts
        How the file was read, and what was left unread. Each doubt becomes a finding.
    dates
        Every day that the header block gives as the study's, even where the settings give another.
    """

    name: str
    ratings: Observations
    facts: Mapping[Role, Observations]
    settings: Settings
    stated: frozenset[str]
    names: Mapping[str, str]
    remarks: Sequence[Remark]
    notes: Sequence[Message]
    doubts: Sequence[Message]
    dates: Sequence[dt.date]
    ignored_sheets: Sequence[str]
