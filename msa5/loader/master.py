"""A master set of parts: one file with their standards, which many studies share."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from msa5.files import read_bytes
from msa5.loader.cells import read_cells
from msa5.loader.cells.sheet import Sheet
from msa5.loader.headings import read_heading
from msa5.loader.vocabulary import Sense
from msa5.observations import Observations, Observed, Origin
from msa5.settings import Settings
from msa5.settings.layout import Role
from msa5.settings.sources import check_inside
from msa5.text.addresses import Place, refusal
from msa5.text.errors import InputError
from msa5.text.messages import msg
from msa5.text.pool import EMPTY, id_text
from msa5.text.values import name_key

_SENSES = {
    Role.PART: (Sense.PART, Sense.WEAK_PART),
    Role.STANDARD: (Sense.STANDARD, Sense.RATING_OR_STANDARD),
    Role.REFERENCE: (Sense.REFERENCE,),
    Role.DEFECT: (Sense.DEFECT,),
}
"""The headings of each column, clearest first."""
_HEADER_ROWS, _COLUMNS = 30, 60  # A header lies within so many rows and columns of a sheet's corner.


@dataclass(frozen=True)
class MasterPart:
    """A row of the master file, as texts. `place` is the cell of its id."""

    part: str
    standard: str
    reference_value: str
    defect: str
    place: Place


def read_master(path: Path, root: Path | None = None) -> list[MasterPart]:
    """Raises InputError, naming the file, unless it has exactly one list of parts, each of them once."""
    check_inside(path, root)
    try:
        tables = [(sheet, *found) for sheet in read_cells(read_bytes(path), Settings())[0] if (found := _header(sheet))]
        if len(tables) != 1:
            problem = msg('A master file needs one sheet with the columns "Part" and "Standard" or "Reference value".')
            raise InputError(problem)
        return _parts(*tables[0])
    except InputError as error:
        # Its cells are not the study's, so the error must not point into the study's sheets.
        raise InputError(msg("{file}: {problem}", file=path.name, problem=error.message), "master") from None


def _header(sheet: Sheet) -> tuple[int, dict[Role, int]] | None:
    for row in range(min(len(sheet.codes), _HEADER_ROWS)):
        senses = [
            None if text.endswith(":") else read_heading(text).sense for text in sheet.texts(row, slice(_COLUMNS))
        ]
        columns = {}
        for role, wanted in _SENSES.items():
            if sense := next((each for each in wanted if each in senses), None):
                columns[role] = senses.index(sense)
        if Role.PART in columns and columns.keys() & {Role.STANDARD, Role.REFERENCE}:
            for column in (column for column in columns.values() if senses.count(senses[column]) > 1):
                problem = msg("Two columns have a heading like {text:q}. Rename one.", text=sheet.text(row, column))
                raise refusal(problem, [sheet.place(row, column)])
            return row, columns
    return None


def _parts(sheet: Sheet, header: int, columns: dict[Role, int]) -> list[MasterPart]:
    parts: dict[str, MasterPart] = {}
    for row in range(header + 1, len(sheet.codes)):
        part, standard, value, defect = (sheet.text(row, columns[role]) if role in columns else "" for role in _SENSES)
        if part and (standard or value):
            found = MasterPart(id_text(part), standard, value, defect, sheet.place(row, columns[Role.PART]))
            first = parts.setdefault(name_key(found.part), found)
            if first is not found:
                raise refusal(msg("Part {part} is listed twice.", part=found.part), [found.place, first.place])
    return list(parts.values())


def with_master(observed: Observed, root: Path | None) -> Observed:
    """The study with the master's facts about those parts that it rated. Its own must agree with them."""
    if not observed.settings.master:
        return observed
    path, ratings = Path(observed.settings.master), observed.ratings
    parts, pool = read_master(path, root), ratings.pool
    rated = pool.names(ratings.part[ratings.value != EMPTY])
    is_rated = np.isin(pool.names(pool.add(each.part for each in parts)), rated)
    used = [part for part, is_used in zip(parts, is_rated.tolist(), strict=True) if is_used]
    if not used:
        raise InputError(msg("No part of the study is in the master file {file}.", file=path.name), "master")
    columns = {
        Role.STANDARD: [each.standard for each in used],
        Role.REFERENCE: [each.reference_value for each in used],
        Role.DEFECT: [each.defect for each in used],
    }
    facts = {role: _joined(observed.facts[role], used, texts, path.name) for role, texts in columns.items()}
    note = msg(
        "The standards are those of a master set; {used} of its {count} parts were rated.",
        used=len(used),
        count=len(parts),
    )
    return replace(observed, facts={**observed.facts, **facts}, notes=[*observed.notes, note])


def _joined(own: Observations, parts: Sequence[MasterPart], texts: Sequence[str], file: str) -> Observations:
    pool, first = own.pool, parts[0].place
    origins = [*own.origins, Origin(file, "workbook", first.column, is_row=False, table=0)]
    nobody = np.full(len(parts), EMPTY, np.int32)
    added = Observations(
        pool,
        origins,
        part=pool.add(each.part for each in parts),
        appraiser=nobody,
        trial=nobody,
        value=pool.add(texts),
        origin=np.full(len(parts), len(own.origins), np.int32),
        position=np.array([each.place.row for each in parts], np.int32),
    )
    return Observations.joined(pool, origins, [own, added.where(added.value != EMPTY)])
