"""The figures that Minitab printed for an attribute agreement analysis, under the names of msa5's results table.

The headings are in the user's language, so a table is known by its place and its shape.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import Any, NamedTuple

from msa5.loader.cells.minitab_archive import MISSING_FROM, Items, Stored, at

_AGREEMENT = ("inspected", "matched", "percent", "percent_low", "percent_high")
_DISAGREEMENT = (*("always_wrong_count", "always_wrong_percent") * 2, "mixed_count", "mixed_percent")
_KAPPA = ("kappa", "se", "z", "p")
_CONCORDANCE = ("kendall_w", "kendall_chi2", "kendall_df", "kendall_p")
_CORRELATION = ("kendall_tau", "kendall_tau_se", "kendall_tau_z", "kendall_tau_p")


class Printed(NamedTuple):
    """One figure. A `value` of None is Minitab's asterisk.

    `ends_block` marks an appraiser's last row, which may be the overall one. `confidence` is that of an interval's end.
    """

    section: str
    appraiser: str
    category: str
    versus_category: str
    statistic: str
    value: float | None
    ends_block: bool
    confidence: float | None


class _Text(Stored):
    text: str = at("Value", "Base", default="")


class _Value(Stored):
    value: Any = at("Value", "Value", default=None)


class _Column(Stored):
    texts: Items[_Text] | None = at("Value", "StringValues", default=None)
    numbers: Items[float | None] | None = at("Value", "Values", default=None)
    in_heading: Items[_Value] = at("Value", "UnformattedLabels", 0, "String", "Value", "SentenceValues", default=[])
    level: float | None = at(
        "Value", "SpanningLabel", "String", "Value", "SentenceValues", 0, "Value", "Value", default=None
    )


class _Table(Stored):
    title: str = at("Data", "Titles", 0, "Value", "Base", default="")
    columns: Items[_Column] = at("Data", "TableCol", default=[])

    @property
    def labels(self) -> list[list[str]]:
        return [[each.text for each in column.texts] for column in self.columns if column.texts is not None]

    @property
    def numeric(self) -> list[_Column]:
        return [column for column in self.columns if column.texts is None and column.numbers is not None]


class _Section(Stored):
    outputs: Items[_Table] | None = None

    @property
    def tables(self) -> list[_Table]:
        return [table for table in self.outputs or () if table.numeric]


class Output(Stored):
    """All that one command printed."""

    outputs: Items[_Section] = at("Outputs", default=[])


def printed_figures(output: Output, has_standard: bool) -> Iterator[Printed]:
    """Minitab prints the tables within and between appraisers before those against the standard."""
    sections = [each.tables for each in output.outputs if each.tables]
    sections = [tables for tables in sections if len(tables[0].numeric) == len(_AGREEMENT)]
    for has_names, among, against in ((True, "within", "each_vs_standard"), (False, "between", "all_vs_standard")):
        found = [tables for tables in sections if bool(tables[0].labels) == has_names]
        names = [among, against][-len(found) :] if has_standard else [among]
        for name, tables in zip(names, found, strict=False):
            for table, statistics in _with_statistics(tables, has_names, name == against):
                yield from _figures(name, table, statistics, has_names)


def _with_statistics(
    tables: Sequence[_Table], has_names: bool, is_against_standard: bool
) -> Iterator[tuple[_Table, Sequence[str]]]:
    """The tables whose shape is known, each with the statistic of each of its columns."""
    kappa = "fleiss"
    for table in tables:
        shape = len(table.labels) - has_names, len(table.numeric)
        if shape == (0, len(_AGREEMENT)) and table is tables[0]:
            yield table, _AGREEMENT
        elif shape == (0, len(_DISAGREEMENT)) and is_against_standard:
            yield table, _DISAGREEMENT
        elif shape == (0, len(_CONCORDANCE)):
            yield table, _CORRELATION if is_against_standard else _CONCORDANCE
        elif shape == (1, len(_KAPPA)):
            kappa = "cohen" if "cohen" in table.title.casefold() else kappa
            yield table, [f"{kappa}_{name}" for name in _KAPPA]
            kappa = "cohen"  # Cohen's table is optional, and follows Fleiss'.


def _figures(section: str, table: _Table, statistics: Sequence[str], has_names: bool) -> Iterator[Printed]:
    count = max(len(column.numbers or ()) for column in table.numeric)
    labels = [(column + [""] * count)[:count] for column in table.labels]
    names = _filled_down(labels.pop(0)) if has_names else [""] * count
    ends = [name != below for name, below in zip_longest(names, names[1:])]
    level = next((column.level / 100 for column in table.numeric if column.level), None)
    rated = true = ""
    for column, statistic in zip(table.numeric, statistics, strict=True):
        if statistic == "always_wrong_count":  # Its heading is "# 1 / 0", and holds for the percentage too.
            rated, true, *_ = (*(str(each.value) for each in column.in_heading), "", "")
        elif statistic == "mixed_count":
            rated = true = ""
        confidence = level if statistic in ("percent_low", "percent_high") else None
        for row, number in enumerate(column.numbers or ()):
            value = number if number is not None and abs(number) < MISSING_FROM else None
            category = labels[0][row] if labels else rated
            yield Printed(section, names[row], category, true, statistic, value, ends[row] and bool(labels), confidence)


def _filled_down(names: list[str]) -> list[str]:
    """An appraiser's name stands only in the first of their rows."""
    filled: list[str] = []
    for name in names:
        filled.append(name or (filled[-1] if filled else ""))
    return filled
