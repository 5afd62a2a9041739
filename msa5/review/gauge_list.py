"""The plant's list of gauges, from the control plan. It shows which gauges were never studied."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from msa5.errors import InputError
from msa5.files import read_bytes
from msa5.i18n import Language, msg
from msa5.loader import read_cells
from msa5.loader.cells import Sheet, id_text, refusal
from msa5.loader.vocabulary import field_name, word_key
from msa5.review.folder import is_gauge_list, shown
from msa5.review.summary import Summary
from msa5.settings import Settings
from msa5.settings.sources import check_inside

_COLUMNS = ("gauge_id", "gauge_name", "characteristic", "part_number", "interval_months")


@dataclass(frozen=True)
class ListedGauge:
    gauge_id: str
    gauge_name: str = ""
    characteristic: str = ""
    part_number: str = ""
    interval_months: int | None = None


@dataclass(frozen=True)
class GaugeLists:
    paths: list[Path]
    gauges: list[ListedGauge]
    unreadable: list[Summary]


def read_gauge_lists(
    folder: Path, files: Sequence[Path], named: Path | None, language: Language, root: Path | None = None
) -> GaugeLists:
    """The list that the user names, or else those of the folder's files that are named like one."""
    if named:
        return GaugeLists([named], _read(named, root), [])
    found = GaugeLists([path for path in files if is_gauge_list(path)], [], [])
    for path in found.paths:
        try:
            found.gauges.extend(_read(path, root))
        except InputError as error:
            found.unreadable.append(Summary(file=shown(path.relative_to(folder)), reason=language.say(error.message)))
    return found


def _read(path: Path, root: Path | None) -> list[ListedGauge]:
    check_inside(path, root)
    try:
        sheets, _ = read_cells(read_bytes(path), Settings())
        tables = [gauges for sheet in sheets if not sheet.hidden and (gauges := _gauges(sheet)) is not None]
        if not tables:
            raise InputError(msg('The gauge list needs a column headed "Gauge ID".'))
    except InputError as error:
        error.name_file(path.name)
        raise
    return [gauge for table in tables for gauge in table]


def _gauges(sheet: Sheet) -> list[ListedGauge] | None:
    for header in range(min(len(sheet.codes), 30)):
        texts = sheet.pool.texts(sheet.codes[header, :200])
        names = ["gauge_id" if word_key(text) == "id" else field_name(text) for text in texts]
        columns = {name: names.index(name) for name in _COLUMNS if name in names}
        if "gauge_id" not in columns and "gauge_name" in columns:
            columns["gauge_id"] = columns.pop("gauge_name")
        if "gauge_id" in columns and not texts[columns["gauge_id"]].endswith(":"):
            return [
                _gauge(sheet, row, columns)
                for row in range(header + 1, len(sheet.codes))
                if sheet.text(row, columns["gauge_id"])
            ]
    return None


def _gauge(sheet: Sheet, row: int, columns: dict[str, int]) -> ListedGauge:
    values = {name: id_text(sheet.text(row, column)) for name, column in columns.items()}
    months = values.pop("interval_months", "")
    if months and not (months.isdecimal() and len(months) <= 3 and int(months)):
        raise refusal(
            msg("The interval {text:q} is not a number of months.", text=months),
            [sheet.place(row, columns["interval_months"])],
        )
    return ListedGauge(**values, interval_months=int(months) if months else None)
