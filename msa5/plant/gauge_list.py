"""The plant's list of gauges, from the control plan. It shows which gauges were never studied."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from msa5.files import read_bytes
from msa5.loader.cells import read_cells
from msa5.loader.cells.sheet import Sheet
from msa5.loader.header_block import entries_on, header_block
from msa5.loader.vocabulary import field_name, word_key
from msa5.plant.folder import is_gauge_list, shown
from msa5.plant.summary import Summary
from msa5.settings import Settings
from msa5.settings.sources import check_inside
from msa5.text.addresses import refusal
from msa5.text.errors import InputError
from msa5.text.messages import Language, Message, msg
from msa5.text.pool import id_text
from msa5.text.values import AND, parse_number

_NUMBER = "(id|no|nr|number|nummer)"
# Control plans word their headings freely. For each field, the patterns of their word keys, best first;
# "" stands for the labels that a study's header block knows.
_HEADINGS = {
    "gauge_id": [
        f"(gauge|gage|prufmittel|messmittel|lehren){_NUMBER}",
        f"(ident|inventar|asset){_NUMBER}$",
        "",
    ],
    "gauge_name": ["", ".*measurementtechnique"],
    "characteristic": ["", f"(?!.*(class|klasse|special|besonder|{_NUMBER}$)).*(characteristic|merkmal)"],
    "part_number": ["", f"(?!.*pro[cz]ess)(part|teil|sach|artikel).*{_NUMBER}$"],
    "interval_months": ["msa.*(interval|turnus)", "", "(?!.*([ck]al|sampl|stich)).*(interval|turnus)"],
}
_TEXTS = ("gauge_id", "gauge_name", "characteristic", "part_number")
_NONE = ("-", "–", "n/a")
_YEARLY = ("annual", "annually", "yearly", "jährlich")
_MONTHS_PER = {"day|tag": 1 / 30, "week|woch": 12 / 52, r"year|jahr|^[yj]r?\b": 12, "": 1}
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
    """Of the first rows that name a gauge column, the one that names most of the others."""
    found = [
        (row, columns) for row in range(min(len(sheet.codes), 30)) if "gauge_id" in (columns := _columns(sheet, row))
    ]
    return max(found, key=lambda each: len(each[1]), default=None)


def _columns(sheet: Sheet, row: int) -> dict[str, int]:
    texts = ["" if text.endswith(":") else text for text in sheet.pool.texts(sheet.codes[row, :200])]
    keys = [word_key(text.replace("#", "no")) for text in texts]
    columns: dict[str, int] = {}
    for name, patterns in _HEADINGS.items():
        for pattern in patterns:
            for column, key in enumerate(keys):
                if re.match(pattern, key) if pattern else field_name(texts[column]) == name:
                    columns.setdefault(name, column)
    # AIAG's control plan has "Characteristics" above "No., Product, Process".
    if "product" in keys and "process" in keys:
        columns.setdefault("characteristic", keys.index("product"))
    if "id" in keys and (columns or len(list(filter(None, keys))) == 1):
        first = sheet.pool.texts(sheet.codes[row + 1 : row + 3, keys.index("id")])
        if first != ["1", "2"] or "gauge_name" not in columns:  # Else it only counts the rows.
            columns.setdefault("gauge_id", keys.index("id"))
    if "gauge_id" not in columns and "gauge_name" in columns:
        columns["gauge_id"] = columns.pop("gauge_name")
    return columns


def _gauges(sheet: Sheet, header: int, columns: dict[str, int], errors: list[InputError]) -> Iterator[ListedGauge]:
    """A gauge or part number holds until the next, as it does in merged cells. One above the table holds for all."""
    above = header_block(entries_on(sheet, range(header))).settings
    last = ListedGauge("", part_number=above.get("part_number", ""))
    for row in range(header + 1, len(sheet.codes)):
        cells = {name: id_text(sheet.text(row, column)) for name, column in columns.items()}
        values = {name: text for name, text in cells.items() if text and text.lower() not in _NONE}
        if ":" in cells["gauge_id"] or cells["gauge_id"] == sheet.text(header, columns["gauge_id"]):
            continue  # A signature, or the header again
        if gauge := values.get("gauge_id") or values.get("gauge_name"):
            last = ListedGauge(gauge, part_number=last.part_number)
        elif cells["gauge_id"] or not (last.gauge_id and values.keys() & {"characteristic", "part_number"}):
            continue
        if interval := values.get("interval_months"):
            column = columns["interval_months"]
            last = replace(last, interval_months=_months(interval, sheet.text(header, column)))
            if not last.interval_months:
                problem = msg('The interval {text:q} is unclear. Write it like "12 months".', text=interval)
                errors.append(refusal(problem, [sheet.place(row, column)]))
        last = ListedGauge(
            **{name: values.get(name, getattr(last, name)) for name in _TEXTS}, interval_months=last.interval_months
        )
        # Only ids are divided: "Plug gauge, large" is one name.
        ids = re.split(f"[,;] ?|{AND}", last.gauge_id)
        for gauge in ids if all(re.fullmatch(r"\S*\d\S*", each) for each in ids) else [last.gauge_id]:
            yield replace(last, gauge_id=gauge)


def _months(text: str, heading: str) -> int | None:
    """The unit may stand in the cell or in the heading."""
    text = "1 year" if text.lower() in _YEARLY else text.lower()
    written = re.fullmatch(r"([\d.,]+) ?((?:mo|m\b|day|tag|week|woch|y|j)\w*\.?)?", text)
    if not written:
        return None
    unit = written[2] or heading.lower()
    factor = next(factor for words, factor in _MONTHS_PER.items() if re.search(words, unit))
    months = int((parse_number(written[1]) or 0) * factor + 0.1)
    return months if 0 < months <= (600 if factor != 1 or "mon" in unit else _MOST_MONTHS) else None
