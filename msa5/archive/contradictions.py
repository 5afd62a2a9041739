"""Where a report says the same thing as today's would, but with another figure or rating.

The attached document may have been rewritten along with the pages. So a figure is known here by what a reader knows it
by: its table's title, its column's heading and its row's label, or the sentence around it. Other digits, other words
and more or fewer tables contradict nothing, so this holds for a report of any release.
"""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, field
from decimal import Decimal

from msa5.archive.comparison import plain, quoted, says, says_at
from msa5.archive.figures import SYMBOLS
from msa5.archive.rebuilding import Wording
from msa5.text.messages import Message, msg

_NUMBER = re.compile(r"-?\d+(?:[.,]\d+)?")
# In a sentence, only a decimal or a count such as 9/60 is taken for a result. A whole number may be the length of a
# list or a constant of that release, and so may what is part of a version, a date or a power of ten.
_RESULT = re.compile(r"(?<![\w.,-])(?:-?\d+[.,]\d+|\d+/\d+)(?![.,]?\w)")
_LIMITS = re.compile(r"([≥≤])(\d+(?:[.,]\d+)?)(?:/(\d+(?:[.,]\d+)?))?%?")
_GRADES = (SYMBOLS["acceptable"], SYMBOLS["marginal"], SYMBOLS["unacceptable"])
_WRONG_RATING = "*"

Cells = Sequence[str]


@dataclass
class _Table:
    """`title` is the line before it. In a table that is set as lines of text, each word counts as a cell."""

    title: tuple[str, ...]
    head: list[Wording] = field(default_factory=list)
    rows: list[Wording] = field(default_factory=list)

    @property
    def heading(self) -> tuple[str, ...]:
        return tuple(word for line in self.head for word in line.words)

    @property
    def names(self) -> list[object]:
        """What it can be known by, the surest first."""
        return [(self.title, self.heading), ("title", self.title), ("head", self.heading)]

    @property
    def columns(self) -> list[str]:
        """The headings, or none if some span several columns, since those below them do not say all."""
        is_simple = all(len(line.cells) == len(self.rows[0].cells) > 1 for line in self.head)
        return [plain(cell) for cell in self.head[0].cells] if is_simple else []


def contradictions(
    shown: Sequence[Wording], today: Sequence[Wording], typed: Container[str], same_verdict: bool
) -> Iterator[Message]:
    """`typed` holds the plain names and ratings of the study. Under another verdict, sentences may well differ."""
    for table, other in _paired(_tables(shown), _tables(today)):
        yield from _in_table(table, other, typed)
    yield from _in_fields(shown, today)
    if same_verdict:
        yield from _in_sentences(shown, today)


def has_other_results(sentence: str, other: str) -> bool:
    """Whether two sentences have the same words around different results."""
    results = [" ".join(_RESULT.findall(each.replace("\N{MINUS SIGN}", "-"))) for each in (sentence, other)]
    return _frame(sentence) == _frame(other) and _differ(*results)


def _tables(lines: Sequence[Wording]) -> list[_Table]:
    tables: list[_Table] = []
    title: tuple[str, ...] = ()
    last_role = ""
    for line in lines:
        if line.role == "head":
            tables += [] if last_role == "head" else [_Table(title)]
            tables[-1].head.append(line)
        elif line.role == "row" and tables:
            tables[-1].rows.append(line)
        else:
            title = line.words
        last_role = line.role
    return [table for table in tables if table.rows]


def _paired(shown: Sequence[_Table], today: Sequence[_Table]) -> Iterator[tuple[_Table, _Table]]:
    """Two tables are the same if they share a name that no other has on either side."""
    counts = [Counter(name for table in tables for name in table.names) for tables in (shown, today)]
    by_name = {name: table for table in today for name in table.names}
    for table in shown:
        if name := next((name for name in table.names if counts[0][name] == counts[1][name] == 1), None):
            yield table, by_name[name]


def _in_table(table: _Table, today: _Table, typed: Container[str]) -> Iterator[Message]:
    wanted = [_cells(line) for line in (*today.head[1:], *today.rows)]
    # A row is labelled by its first cell or, where that repeats, as with an appraiser's categories, by the first two.
    width = 1 if len({plain(row[0]) for row in wanted}) == len(wanted) else 2
    by_label = defaultdict(list)
    for row in wanted:
        by_label[tuple(map(plain, row[:width]))].append(row)
    labels = {tuple(map(plain, _cells(line)[:width])) for line in table.rows}
    lost = [row for label, rows in by_label.items() if label not in labels and label[0] in typed for row in rows]
    lost_by_content = {tuple(map(plain, row[1:])): row for row in lost}
    for line in (*table.head[1:], *table.rows):
        cells = _cells(line)
        if rows := by_label.get(tuple(map(plain, cells[:width]))):
            found = [list(_in_row(cells, table, row, today, typed)) for row in rows]
            for cell, right in found[0] if all(found) else ():
                yield says_at(line.page, quoted(cells[:width]), quoted([cell]), quoted([right]))
        elif (same := lost_by_content.get(tuple(map(plain, cells[1:])))) and _is_renamed(cells, same):
            yield says(line.page, quoted(cells), quoted(same))
    # A release may show fewer rows than another, but none leaves out every one that fails.
    failing = next(filter(_fails, lost), None)
    if failing and table.heading == today.heading and not any(_fails(line.cells) for line in table.rows):
        yield msg("Page {page} lacks {wanted:q}.", page=table.rows[0].page, wanted=quoted(failing))


def _cells(line: Wording) -> Cells:
    return line.cells if len(line.cells) > 1 else "".join(line.cells).split() or [""]


def _fails(row: Cells) -> bool:
    return any(cell.startswith(SYMBOLS["unacceptable"]) for cell in row)


def _is_renamed(cells: Cells, row: Cells) -> bool:
    """A row of figures under a label that is no longer or shorter form of its own. Rows of ratings may be alike."""
    label, own = plain(cells[0]), plain(row[0])
    return any(_RESULT.search(cell) and "%" in cell for cell in row[1:]) and own not in label and "..." not in label


def _in_row(cells: Cells, table: _Table, row: Cells, today: _Table, typed: Container[str]) -> Iterator[tuple[str, str]]:
    """The cells that contradict today's row, each with today's text."""
    if table.heading == today.heading and len(cells) == len(row):
        places = list(enumerate(range(len(row))))
    else:
        ours, theirs = table.columns[: len(cells)], today.columns[: len(row)]
        places = [
            (at, theirs.index(name)) for at, name in enumerate(ours) if ours.count(name) == theirs.count(name) == 1
        ]
    for at, other in places:
        limits = "".join(line.cells[other] for line in today.head[1:] if today.columns)
        if _contradicts(cells[at], row[other], typed) or _is_flattered(cells[at], row[other], limits):
            yield cells[at], row[other]


def _contradicts(cell: str, other: str, typed: Container[str]) -> bool:
    """Two ratings, or two figures of one form. One may leave out the counts, and a number may stand for a rating."""
    one, two = (plain(each).strip(_WRONG_RATING + "".join(_GRADES)) for each in (cell, other))
    if one in typed and two in typed and not (_NUMBER.fullmatch(one) or _NUMBER.fullmatch(two)):
        return one != two
    forms = {_NUMBER.sub("0", each).removesuffix("(0/0)") for each in (one, two)}
    return len(forms) == 1 and _differ(cell, other)


def _differ(text: str, other: str) -> bool:
    """Whether any two numbers, taken in turn, cannot be one value that was rounded to their digits."""
    for one, two in zip(_numbers(text), _numbers(other), strict=False):
        units = {Decimal(1).scaleb(int(each.as_tuple().exponent)) for each in (one, two)}
        if abs(one - two) > (sum(units) / 2 if len(units) > 1 else 0):
            return True
    return False


def _numbers(text: str) -> list[Decimal]:
    return [Decimal(each.replace(",", ".")) for each in _NUMBER.findall(text.replace("\N{MINUS SIGN}", "-"))]


def _is_flattered(cell: str, other: str, limits: str) -> bool:
    """A sign better than today's may come from earlier rules, but not if the figure is beyond its column's limit."""
    match, numbers = _LIMITS.fullmatch(plain(limits)), _numbers(other)
    if not (match and numbers and cell[:1] in _GRADES and other[:1] in _GRADES):
        return False
    grade = _GRADES.index(cell[0])
    if grade >= _GRADES.index(other[0]):
        return False
    limit = _numbers(match[2 + grade] or match[2])[0]
    return numbers[0] < limit if match[1] == "≥" else numbers[0] > limit


def _in_fields(shown: Sequence[Wording], today: Sequence[Wording]) -> Iterator[Message]:
    wanted = {plain(label): value for label, value, _ in _fields(today)}
    for label, value, page in _fields(shown):
        if _contradicts(value, right := wanted.get(plain(label), value), ()):
            yield says_at(page, quoted([label]), quoted([value]), quoted([right]))


def _fields(lines: Sequence[Wording]) -> Iterator[tuple[str, str, int]]:
    for line in (each for each in lines if each.role == "fields"):
        yield from ((label, value, line.page) for label, value in zip(line.cells[::2], line.cells[1::2], strict=False))


def _in_sentences(shown: Sequence[Wording], today: Sequence[Wording]) -> Iterator[Message]:
    """A line of several cells outside a table is a chart's labels, whose scale any release may change."""
    wanted = defaultdict(list)
    for line in today:
        wanted[_frame(" ".join(line.cells))].append(" ".join(line.cells))
    for line in (each for each in shown if not each.role and len(each.cells) == 1):
        others = wanted[_frame(line.cells[0])]
        if others and all(has_other_results(line.cells[0], other) for other in others):
            yield says(line.page, quoted(line.cells), quoted(others[:1]))


def _frame(sentence: str) -> str:
    return plain(_RESULT.sub("#", sentence.replace("\N{MINUS SIGN}", "-")))
