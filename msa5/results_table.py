"""The results table: one row per figure, unrounded and not localised. docs/python.md lists the names."""

from __future__ import annotations

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, NamedTuple

from msa5.stats.figures import Interval, Undefined
from msa5.text.messages import msg

if TYPE_CHECKING:
    import pandas as pd

Value = float | int | str
REASONS = {
    Undefined.NO_RATINGS: msg("there are no ratings to compare"),
    Undefined.ONE_CATEGORY: msg("only one category occurs"),
    Undefined.CATEGORY_UNUSED: msg("none or all of the ratings concerned use this category"),
    Undefined.NO_VARIATION: msg("the ratings do not vary"),
    Undefined.ZERO_ERROR: msg("the standard error is zero"),
    Undefined.NO_GOOD_PARTS: msg("no good part was rated"),
    Undefined.NO_BAD_PARTS: msg("no bad part was rated"),
    Undefined.GOOD_LABEL_UNKNOWN: msg("nothing says which label means a good part"),
    Undefined.NO_TRANSITION: msg("the limit does not lie between a part always accepted and one always rejected"),
    Undefined.NO_TOLERANCE: msg("there is neither a tolerance nor a standard deviation of the process"),
    Undefined.NO_LIMIT: msg("this limit is not stated"),
    Undefined.NO_SLOPE: msg("the acceptances do not turn with the reference value as they should"),
    Undefined.FEW_MIXED_PARTS: msg("too few parts were accepted in some trials and rejected in others"),
}
# Text that a spreadsheet would run, or that has apostrophes in front of such text.
_FORMULA = re.compile(r"'+[=+\-@]|[=@\t\r]|[+-](?!$|\d*[.,]?\d+(?:[eE][+-]?\d+)?$)")


class Row(NamedTuple):
    section: str
    appraiser: str
    versus: str
    category: str
    versus_category: str
    statistic: str
    value: Value | None
    note: str


def rows_of(
    section: str,
    figures: Mapping[str, Value | Undefined | None],
    appraiser: str = "",
    versus: str = "",
    category: str = "",
    versus_category: str = "",
) -> Iterator[Row]:
    """A figure of None does not apply, and has no row."""
    key = section, appraiser, versus, category, versus_category
    for statistic, figure in figures.items():
        if isinstance(figure, Undefined):
            yield Row(*key, statistic, None, str(REASONS[figure]))
        elif figure is not None:
            yield Row(*key, statistic, figure, "")


def interval_ends(name: str, interval: Interval) -> dict[str, Value | Undefined]:
    return {f"{name}_low": interval.low, f"{name}_high": interval.high}


def spreadsheet_text(text: str) -> str:
    """An apostrophe keeps a spreadsheet from running text as a formula. -2 and a lone + or - need none."""
    return f"'{text}" if _FORMULA.match(text) else text


def as_csv(header: Iterable[str], rows: Iterable[Iterable[object]]) -> str:
    out = io.StringIO()
    writer = csv.writer(out, lineterminator="\n")
    writer.writerow(header)
    writer.writerows([spreadsheet_text(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    return out.getvalue()


def csv_bytes(text: str) -> bytes:
    """UTF-8, with the mark that Excel needs wherever there is more than ASCII."""
    return text.encode("utf-8" if text.isascii() else "utf-8-sig")


def as_json(rows: Iterable[Row]) -> str:
    return "[\n" + ",\n".join(json.dumps(row._asdict(), ensure_ascii=False, allow_nan=False) for row in rows) + "\n]\n"


def frame_of(rows: Iterable[Row]) -> pd.DataFrame:
    import pandas as pd

    listed = list(rows)
    frame = pd.DataFrame(listed, columns=list(Row._fields))
    return frame.assign(value=pd.Series([row.value for row in listed], dtype=object))


def as_data(rows: Iterable[Row], style: str) -> str:
    """The table as "csv" or "json"."""
    return as_csv(Row._fields, rows) if style == "csv" else as_json(rows)


def csv_rows(content: bytes) -> list[list[str]]:
    """The rows below the header of a file that `as_csv` and `csv_bytes` made."""
    return list(csv.reader(io.StringIO(content.decode("utf-8-sig"), newline="")))[1:]
