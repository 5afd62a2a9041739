"""The stored results table, and how its values are printed. Stored reports rely on both, so neither may change."""

from __future__ import annotations

import csv
import io
import math
import re
from collections.abc import Sequence
from decimal import ROUND_HALF_UP, Decimal

Key = tuple[str, ...]
"""Section, appraiser, versus, category, versus_category and statistic."""
Results = dict[Key, str]
"""Each value as the results table has it. An undefined one is empty."""

VERDICT: Key = ("study", "", "", "", "", "verdict")
JUDGED = ("verdict", "fragile")
"""The statistics that a rule decides. A later release may decide them otherwise; all others it must reproduce."""
SYMBOLS = {"acceptable": "✓", "marginal": "▲", "incomplete": "?", "unacceptable": "✗"}
"""The verdicts from best to worst, each with the sign that is printed before its word."""
UNDEFINED = "*"
_TOLERANCE = 1e-9  # Far above the rounding noise between machines, and far below any digit that is printed
_GRADED = re.compile(r"\s*[✓▲✗]\s*[-−]?\d+(?:[.,]\d|\s?%)")
_FORMULA_GUARD = re.compile(r"^'(?='*[=+\-@\t\r])")


def read_table(content: bytes) -> list[list[str]]:
    """The rows of an attached CSV file, without its head and the apostrophes that guard a spreadsheet."""
    rows = list(csv.reader(io.StringIO(content.decode("utf-8-sig"), newline="")))[1:]
    return [[_FORMULA_GUARD.sub("", cell) if cell.startswith("'") else cell for cell in row] for row in rows]


def read_results(content: bytes) -> Results:
    rows = read_table(content)
    results = {tuple(row[:6]): row[6] for row in rows}
    if len(results) < len(rows) or VERDICT not in results:
        raise ValueError("the results list a figure twice, or no verdict")
    return results


def are_equal(one: str, other: str) -> bool:
    try:
        return one == other or math.isclose(float(one), float(other), rel_tol=_TOLERANCE, abs_tol=_TOLERANCE)
    except ValueError:
        return False


def rounded(value: float, digits: int) -> Decimal:
    """Half up. Twelve digits first absorb floating-point noise, and zero has no sign."""
    result = Decimal(f"{value:.12g}").quantize(Decimal(1).scaleb(-digits), ROUND_HALF_UP)
    return result if result else abs(result)


def figure_text(value: str | float, digits: int | None, mark: str, percent: bool = False) -> str:
    """With `digits` after the decimal mark or, for None, with up to ten digits in all."""
    if value == "":
        return UNDEFINED
    text = f"{float(value):.10g}" if digits is None else f"{rounded(float(value), digits):f}"
    text = text.replace(".", mark)
    return f"{text}\N{NO-BREAK SPACE}%" if percent else text


def is_better(verdict: str, other: str) -> bool:
    order = list(SYMBOLS)
    return order.index(verdict) < order.index(other)


def is_graded_figure(pieces: Sequence[object]) -> bool:
    """Whether a cell of format 2 starts with a verdict's sign and a number, both as plain text."""
    return bool(pieces) and isinstance(pieces[0], str) and _GRADED.match(pieces[0]) is not None
