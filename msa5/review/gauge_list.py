"""The plant's list of gauges, from the control plan. It shows which gauges were never studied."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from msa5.errors import InputError
from msa5.files import read_bytes
from msa5.i18n import Language, Message, msg
from msa5.loader import read_cells
from msa5.loader.cells import Sheet, id_text, refusal
from msa5.loader.header_block import read_header_block
from msa5.loader.vocabulary import field_name, word_key
from msa5.review.folder import is_gauge_list, shown
from msa5.review.summary import Summary
from msa5.settings import Settings
from msa5.settings.sources import check_inside
from msa5.settings.values import parse_number

_COLUMNS = ("gauge_id", "gauge_name", "characteristic", "part_number", "interval_months")
# Control plans word these headings freely, as in "MSA interval (months)" or "Product characteristic".
_LOOSE_HEADINGS = {
    "characteristic": r"(?!.*(class|klasse|special|besonder)).*(characteristic|merkmal)",
    "part_number": r"(part|teil|sach|artikel).*(number|nummer|no|nr)$",
    "interval_months": r"(?!.*[ck]alib).*(interval|turnus)",
}
_MONTHS_PER = {"day|tag": 12 / 365, "week|woch": 12 / 52, "year|jahr": 12, "": 1}
_MOST_MONTHS = 60  # More, without a unit, are likely to be days.


@dataclass(frozen=True)
class ListedGauge:
    gauge_id: str
    gauge_name: str = ""
    characteristic: str = ""
    part_number: str = ""
    interval_months: int | None = None


@dataclass(frozen=True)
class GaugeLists:
    """`reading` says which columns were used."""

    paths: list[Path]
    gauges: list[ListedGauge] = field(default_factory=list)
    unreadable: list[Summary] = field(default_factory=list)
    reading: list[Message] = field(default_factory=list)


def read_gauge_lists(
    folder: Path, files: Sequence[Path], named: Path | None, language: Language, root: Path | None = None
) -> GaugeLists:
    """The list that the user names, or else those of the folder's files that are named like one."""
    found = GaugeLists([named] if named else [path for path in files if is_gauge_list(path)])
    for path in found.paths:
        try:
            _read(path, root, found)
        except InputError as error:
            error.name_file(path.name)
            if named:
                raise
            found.unreadable.append(Summary(file=shown(path.relative_to(folder)), reason=language.say(error.message)))
    return found


def _read(path: Path, root: Path | None, found: GaugeLists) -> None:
    """An interval that cannot be read is an error, but only after every gauge has been listed."""
    check_inside(path, root)
    sheets, _ = read_cells(read_bytes(path), Settings())
    tables = [(sheet, *top) for sheet in sheets if not sheet.hidden and (top := _header(sheet))]
    if not tables:
        raise InputError(msg('The gauge list needs a column headed "Gauge ID".'))
    errors: list[InputError] = []
    for sheet, header, columns in tables:
        found.gauges.extend(_gauges(sheet, header, columns, errors))
        used = [sheet.text(header, column) for column in sorted(columns.values())]
        others = [text[:40] for text in sheet.pool.texts(sheet.codes[header, :200]) if text and text not in used]
        found.reading.append(
            msg("Gauge list {file}: read {used:q}; ignored {others:q}.", file=path.name, used=used, others=others)
            if others
            else msg("Gauge list {file}: read {used:q}.", file=path.name, used=used)
        )
    if errors:
        raise errors[0]


def _header(sheet: Sheet) -> tuple[int, dict[str, int]] | None:
    for row in range(min(len(sheet.codes), 30)):
        texts = sheet.pool.texts(sheet.codes[row, :200])
        names, keys = list(map(field_name, texts)), list(map(word_key, texts))
        columns = {name: names.index(name) for name in _COLUMNS if name in names}
        for name, pattern in _LOOSE_HEADINGS.items():
            for column in (column for column, key in enumerate(keys) if re.match(pattern, key)):
                columns.setdefault(name, column)
        if "gauge_id" not in columns and "id" in keys:
            columns["gauge_id"] = keys.index("id")
        if "gauge_id" not in columns and "gauge_name" in columns:
            columns["gauge_id"] = columns.pop("gauge_name")
        if "gauge_id" in columns and not texts[columns["gauge_id"]].endswith(":"):
            return row, columns
    return None


def _gauges(sheet: Sheet, header: int, columns: dict[str, int], errors: list[InputError]) -> Iterator[ListedGauge]:
    """A gauge or part number holds until the next, as it does in merged cells. One above the table holds for all."""
    above = read_header_block([replace(sheet, codes=sheet.codes[:header])], []).settings
    last = ListedGauge("", part_number=above.get("part_number", ""))
    for row in range(header + 1, len(sheet.codes)):
        values = {name: id_text(text) for name, column in columns.items() if (text := sheet.text(row, column))}
        if not ("gauge_id" in values or (last.gauge_id and "characteristic" in values)):
            continue
        if "gauge_id" in values:
            last = ListedGauge("", part_number=last.part_number)
        if interval := values.pop("interval_months", ""):
            column = columns["interval_months"]
            last = replace(last, interval_months=_months(interval, sheet.text(header, column)))
            if not last.interval_months:
                problem = msg('The interval {text:q} is unclear. Write it like "12 months".', text=interval)
                errors.append(refusal(problem, [sheet.place(row, column)]))
        texts = {name: values.get(name, getattr(last, name)) for name in _COLUMNS[:-1]}
        yield (last := ListedGauge(**texts, interval_months=last.interval_months))


def _months(text: str, heading: str) -> int | None:
    """The unit may stand in the cell or in the heading."""
    written = re.fullmatch(r"([\d.,]+) ?((?:mo|m\b|day|tag|week|woch|year|jahr)\w*\.?)?", text.lower())
    if not written:
        return None
    unit = written[2] or heading.lower()
    factor = next(factor for words, factor in _MONTHS_PER.items() if re.search(words, unit))
    months = int((parse_number(written[1]) or 0) * factor + 0.1)
    return months if 0 < months <= (600 if re.search("mon|year|jahr", unit) else _MOST_MONTHS) else None
