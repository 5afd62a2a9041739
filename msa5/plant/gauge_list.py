"""The plant's list of gauges, from the control plan. It shows which were never studied, and which are retired."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from msa5.loader.cells.sheet import Sheet
from msa5.loader.header_block import entries_on, header_block
from msa5.loader.vocabulary import word_key
from msa5.plant.identity import ids_in, stated
from msa5.plant.records import ListedGauge
from msa5.plant.user_tables import (
    GAUGE_ID,
    NUMBER,
    OWNER,
    Columns,
    Read,
    columns_note,
    date_at,
    headings,
    named_columns,
    tables_in,
)
from msa5.text.addresses import refusal
from msa5.text.errors import InputError
from msa5.text.messages import msg
from msa5.text.pool import id_text
from msa5.text.values import parse_number

_HEADINGS = {
    "gauge_id": GAUGE_ID,
    "gauge_name": ["", ".*measurementtechniq"],
    "characteristic": [
        "(characteristics?|merkmale?|feature)$",
        f"(?!.*(class|klasse|special|besonder|{NUMBER}$)).*(characteristic|merkmal)",
        "",
    ],
    "part_number": ["", f"(?!.*pro[cz]ess)(part|teil|sach|artikel).*{NUMBER}$"],
    "interval_months": ["msa.*(interval|turnus)", "", "(?!.*([ck]al|sampl|stich)).*(interval|turnus)"],
    "retired": [
        "(?!.*(by|von|durch)$)"
        "(date)?(retired|scrapped|withdrawn|ausgemustert|stillgelegt|verschrottet|ausserbetrieb|gesperrtseit)"
    ],
    # A control plan's own "Method" is how parts are checked, not how the gauge is studied.
    "method": ["(msa|study|studien)(method|kind|type|art|typ|verfahren)", "(kind|kindofstudy|studie)$"],
    "owner": [OWNER],
    "special_class": ["(specialchar|besonder|ccsc|sccc)", "(characteristic|merkmals?)?(class|klass)"],
}
_CARRIED_DOWN = ("gauge_id", "gauge_name", "characteristic", "part_number", "owner")
_YEARLY = ("annual", "annually", "yearly", "jährlich")
_MONTHS_PER = {"day|tag": 1 / 30, "week|woch": 12 / 52, r"year|jahr|^[yj]r?\b": 12, "": 1}
_MOST_MONTHS = 60  # More, without a unit, are likely to be days.


def read_gauge_list(path: Path, root: Path | None = None) -> Read[ListedGauge]:
    """Raises InputError if nothing of it can be read."""
    if not (tables := tables_in(path, root, _columns)):
        raise InputError(msg('The gauge list needs a column headed "Gauge ID".'))
    found: Read[ListedGauge] = Read()
    for sheet, header, columns in tables:
        found.entries.extend(_gauges(sheet, header, columns, found.faults))
        found.notes.append(columns_note(path.name, sheet, header, columns))
    return found


def _columns(sheet: Sheet, row: int) -> Columns:
    texts = headings(sheet, row)
    columns, keys = named_columns(texts, _HEADINGS), list(map(word_key, texts))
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


def _gauges(sheet: Sheet, header: int, columns: Columns, faults: list[InputError]) -> Iterator[ListedGauge]:
    """A gauge or part number holds until the next, as it does in merged cells. One above the table holds for all."""
    above = header_block(entries_on(sheet, range(header))).settings
    last = ListedGauge("", part_number=above.get("part_number", ""))
    for row in range(header + 1, len(sheet.codes)):
        cells = {name: id_text(sheet.text(row, column)) for name, column in columns.items()}
        values = {name: text for name, text in cells.items() if stated(text)}
        if ":" in cells["gauge_id"] or cells["gauge_id"] == sheet.text(header, columns["gauge_id"]):
            continue  # A signature, or the header again
        if gauge := values.get("gauge_id") or values.get("gauge_name"):
            last = ListedGauge(gauge, part_number=last.part_number)
        elif cells["gauge_id"] or not (last.gauge_id and values.keys() & {"characteristic", "part_number", "method"}):
            continue
        if interval := values.get("interval_months"):
            column = columns["interval_months"]
            last = replace(last, interval_months=_months(interval, sheet.text(header, column)))
            if not last.interval_months:
                problem = msg('The interval {text:q} is unclear. Write it like "12 months".', text=interval)
                faults.append(refusal(problem, [sheet.place(row, column)]))
        last = ListedGauge(
            **{name: values.get(name, getattr(last, name)) for name in _CARRIED_DOWN},
            interval_months=last.interval_months,
            method=values.get("method", ""),
            special_class=values.get("special_class", ""),
            retired=date_at(sheet, row, columns.get("retired"), faults),
        )
        yield from (replace(last, gauge_id=gauge) for gauge in ids_in(last.gauge_id))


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
