"""A layout while it is being typed: plain values that need not make a layout yet."""

from __future__ import annotations

import copy
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from msa5.loader.cells.sheet import Sheet
from msa5.loader.tables import place
from msa5.settings.layout import Layout, Role
from msa5.settings.parsing import validated
from msa5.settings.reading import COLUMN_FIELDS
from msa5.text.addresses import line_name
from msa5.text.errors import InputError

Typed = dict[str, Any]
SHORT_FORMS = (*COLUMN_FIELDS, "rating_headings", "transposed", "extra_ranges")
"""The settings that a layout takes the place of."""
DETAILS: dict[str, tuple[str, ...]] = {
    Role.RATING: ("appraiser", "trial", "label"),
    Role.STANDARD: ("label",),
    Role.FIELD: ("field",),
}
"""What a line of each role may say besides. What was typed for another role is kept, but does not count."""


def new_table(sheet: Sheet, turned: bool = False) -> Typed:
    """Headings in the first line, and data in all that follow."""
    first = int((sheet.columns if turned else sheet.rows)[0])
    headings, rest = (line_name(position, is_row=not turned) for position in (first, first + 1))
    return {"sheet": sheet.name, "headings": headings, "columns" if turned else "rows": f"{rest}:", "lines": []}


def sheet_of(table: Typed, sheets: Sequence[Sheet]) -> Sheet | None:
    return next((sheet for sheet in sheets if sheet.is_named(table.get("sheet", "")) and sheet.codes.size), None)


def edited(layout: Typed, sheets: Sequence[Sheet], path: Sequence[str], value: str) -> Typed:
    """`path` is ("add",), (table, key), (table, "turn"), (table, "remove") or (table, line, key)."""
    layout = _without_headings(layout)
    tables = layout["tables"]
    if path[0] == "add":
        tables += [new_table(sheet) for sheet in sheets if sheet.name == value and sheet.codes.size]
        return layout
    number = int(path[0])
    if number >= len(tables):  # Another tab has removed it.
        return layout
    table = tables[number]
    match path[1:]:
        case ["remove"]:
            del tables[number]
        case ["turn"] if sheet := sheet_of(table, sheets):
            tables[number] = new_table(sheet, turned="columns" not in table)
        case ["headings" | "rows" | "columns" | "experts" as key]:
            table[key] = value.strip()
        case [at, "role" | "appraiser" | "trial" | "label" | "field" as key]:
            if not any(line["at"] == at for line in table["lines"]):
                table["lines"].append({"at": at})
            next(line for line in table["lines"] if line["at"] == at)[key] = value.strip()
    return layout


def as_setting(layout: Typed) -> Typed:
    """Without the lines that have no role, and without empty or unused values."""

    def line_of(line: Typed) -> Typed:
        keys = ("at", "role", "heading", *DETAILS.get(line["role"], ()))
        return {key: line[key] for key in keys if line.get(key) not in (None, "")}

    tables = [
        table | {"lines": [line_of(line) for line in table["lines"] if line.get("role")]} for table in layout["tables"]
    ]
    return layout | {"tables": tables}


def with_headings(layout: Typed, sheets: Sequence[Sheet]) -> Typed:
    """With the headings that the file has now, so that a later file whose columns have moved is refused."""
    with suppress(InputError):
        checked = validated(Layout, as_setting(layout))
        layout = checked.as_setting()
        for table, placed in zip(layout["tables"], place(checked, sheets), strict=True):
            headings = {line.at: placed.heading(column) for column, line in placed.lines.items()}
            for line in (line for line in table["lines"] if headings[line["at"]]):
                line["heading"] = headings[line["at"]]
    return layout


def _without_headings(layout: Typed) -> Typed:
    layout = copy.deepcopy(layout)
    for line in (line for table in layout["tables"] for line in table["lines"]):
        line.pop("heading", None)
        line["at"] = line["at"].upper()
    return layout
