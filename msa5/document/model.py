"""The document and table model that every output format draws from. Plain strings are text, never markup."""

from __future__ import annotations

import re
from collections.abc import Callable, Container, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from msa5.results_table import REASONS
from msa5.settings import Settings
from msa5.stats.figures import Figure, Interval, Undefined
from msa5.stats.proportion import Proportion
from msa5.text.messages import Language, Message, Number, Text, msg
from msa5.verdict import VERDICTS, Finding, Verdict

SYMBOLS = {Verdict.ACCEPTABLE: "✓", Verdict.MARGINAL: "▲", Verdict.UNACCEPTABLE: "✗", Verdict.INCOMPLETE: "?"}
"""Status must survive a black-and-white copier."""
SHAPED = re.compile("[\u0590-\u109f\u1780-\u17ff\ufb1d-\ufdff\ufe70-\ufefc]")
"""Scripts whose letters join or run right to left. WeasyPrint garbles them in a chart, letter by letter."""
LONGEST_NAME = 18
"""In characters. A longer name would crowd the figures out of the widest tables."""
VALIDATION_TITLE = msg("Software validation record")
UNDEFINED = "*"
NOT_APPLICABLE = "–"


@dataclass(frozen=True)
class Keyed(Number):
    """A figure of the results table, with the first six columns of its row. `Place` makes these."""

    key: tuple[str, ...] = field(default=(), compare=False)


@dataclass(frozen=True)
class Compound:
    """Several figures in one cell. A spreadsheet gives each a column of its own, headed by its label."""

    text: Message
    figures: tuple[tuple[Text, Number], ...]


@dataclass(frozen=True)
class Cell:
    """Content with a grade, a link, or a span over several columns."""

    content: object
    grade: Verdict | None = None
    link: str = ""
    span: int = 1


@dataclass(frozen=True)
class Table:
    """A cell is text, a Number, a Compound, an Undefined, a date, a count or a Cell."""

    title: Text
    head: Sequence[Sequence[object]]
    rows: Sequence[Sequence[object]]
    notes: Sequence[Text] = ()
    text_columns: Sequence[int] = (0,)
    style: str = ""
    marked: Container[int] = ()
    """The rows to highlight."""
    as_lines: bool = False
    """For a long data sheet only: a PDF may set each row as one line of text instead of cells."""


@dataclass(frozen=True)
class Grid:
    """Small tables, up to `across` to a line."""

    tables: Sequence[Table]
    across: int


@dataclass(frozen=True)
class Chart:
    """`draw` gives the SVG. Those who cannot see it get its title or, if it has none, its description."""

    title: Text
    draw: Callable[[Language], str]
    description: Text = ""


@dataclass(frozen=True)
class Findings:
    """A numbered list of findings, each with its action."""

    items: Sequence[Finding]


Block = Table | Grid | Chart | Findings | Text


@dataclass(frozen=True)
class Section:
    title: Text
    blocks: Sequence[Block]
    new_page: bool = False


class Medium(Enum):
    """Where a document will be read, which decides how much detail it has room for."""

    PAGES = auto()
    """A PDF or its HTML twin, which may go to a customer."""
    WORKBOOK = auto()
    TERMINAL = auto()
    BROWSER = auto()


class Banner(NamedTuple):
    """The verdict as a document shows it."""

    grade: Verdict
    word: Text
    reason: Text
    caveat: Text | None = None

    @property
    def line(self) -> Message:
        return msg("{verdict}. {reason}", verdict=self.word, reason=self.reason)


@dataclass(frozen=True)
class Branding:
    """The content of the files that the `logo` and `templates` settings name."""

    logo: bytes | None = None
    templates: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Document:
    """All that a writer needs: a study's report, a review, a PPAP cover or a validation record."""

    title: Message
    subtitle: Text
    settings: Settings
    fields: Sequence[tuple[Text, object]]
    """The header: labels and their values."""
    banner: Banner | None = None
    opening: Sequence[Block] = ()
    """What follows the banner on page one."""
    sections: Sequence[Section] = ()
    enclosed: Sequence[tuple[str, Document]] = ()
    """Reports that follow this document, each under its bookmark."""
    branding: Branding = field(default_factory=Branding)
    notes: str = ""
    """The user's own words, below the header."""
    running: Sequence[object] = ()
    """What names the document at the top of each page. The default is the subtitle."""
    short_names: Mapping[str, str] = field(default_factory=dict)
    """Stand-ins for appraisers' names that a page has no room for."""
    is_study_report: bool = False
    """Page one of such a report stands alone: it ends with the sign-off, and the sections start on page two."""
    roomy: bool = False
    """Page one holds so little that it is set more generously."""
    about: Sequence[object] = ()
    """The results that it reports. A PDF attaches the data of each, and the banner has the first one's verdict."""
    foreign: bytes = b""
    """A PDF made elsewhere. Its pages follow the sections, and `verify` calls such a study stated, not recomputed."""
    answered: bool = False
    """For an enclosed study that does not pass: a later one answers it, so the cover may still be acceptable."""


def enclosed_anchor(number: int) -> str:
    """The link target of an enclosed report, counted from 0."""
    return f"study-{number + 1}"


def number(figure: Figure | None, digits: int, *limits: float, percent: bool = False) -> object:
    if figure is None:
        return NOT_APPLICABLE
    return figure if isinstance(figure, Undefined) else Number.beside(figure, digits, *limits, percent=percent)


def interval(ends: Interval, digits: int) -> object:
    if isinstance(ends.low, Undefined):
        return ends.low
    return _interval(Number(ends.low, digits), Number(float(ends.high), digits))


def _interval(low: Number, high: Number) -> Compound:
    return Compound(msg("({low}, {high})", low=low, high=high), ((msg("low"), low), (msg("high"), high)))


def rate(share: Proportion | None, *limits: float) -> object:
    """A percentage with the counts behind it."""
    if share is None or isinstance(share.percent, Undefined):
        return NOT_APPLICABLE if share is None else share.percent
    return _rate(Number.beside(share.percent, 1, *limits, percent=True), Number(share.count), Number(share.total))


def _rate(value: Number, count: Number, total: Number) -> Compound:
    text = msg("{value} ({count}/{total})", value=value, count=count, total=total)
    return Compound(text, (("", value), (msg("count"), count), (msg("of"), total)))


class Place(NamedTuple):
    """The rows of the results table that share their first five columns. It prints a figure with its key.

    `verify` recomputes a figure by its key, so print each figure of a table this way:

        at = Place("cohen", each.appraiser, each.versus)
        row = [at.whole("n", each.n), at.number("cohen_kappa", each.kappa, 4), at.interval("ci", each.ci, 3)]

    No PDF is written if a key names no row, or one of another value. A Number without a key gets one if it equals a
    result and is graded or had to be rounded; any other stays plain text.
    """

    section: str
    appraiser: str = ""
    versus: str = ""
    category: str = ""
    versus_category: str = ""

    def keyed(self, statistic: str, figure: Number) -> Keyed:
        return Keyed(figure.value, figure.digits, figure.percent, (*self, statistic))

    def whole(self, statistic: str, count: int) -> Keyed:
        return self.keyed(statistic, Number(count))

    def number(
        self, statistic: str, figure: Figure | None, digits: int, *limits: float, percent: bool = False
    ) -> object:
        shown = number(figure, digits, *limits, percent=percent)
        return self.keyed(statistic, shown) if isinstance(shown, Number) else shown

    def interval(self, name: str, ends: Interval, digits: int) -> object:
        """Its rows are NAME_low and NAME_high."""
        if isinstance(ends.low, Undefined):
            return ends.low
        low, high = Number(ends.low, digits), Number(float(ends.high), digits)
        return _interval(self.keyed(f"{name}_low", low), self.keyed(f"{name}_high", high))

    def rate(self, name: str, share: Proportion | None, *limits: float, counts: Sequence[str] = ()) -> object:
        """Its rows are NAME, and the two `counts`, by default NAME_count and NAME_total."""
        if share is None or isinstance(share.percent, Undefined):
            return rate(share)
        count, total = counts or (f"{name}_count", f"{name}_total")
        value = self.keyed(name, Number.beside(share.percent, 1, *limits, percent=True))
        return _rate(value, self.whole(count, share.count), self.whole(total, share.total))


def verdict_cell(verdict: Verdict) -> Cell:
    return Cell(VERDICTS[verdict], verdict)


def as_cell(item: object) -> Cell:
    return item if isinstance(item, Cell) else Cell(item)


def cell_text(item: object, language: Language) -> str:
    if isinstance(item, Cell):
        text = cell_text(item.content, language)
        return f"{SYMBOLS[item.grade]}\N{NO-BREAK SPACE}{text}" if item.grade else text
    if isinstance(item, Compound):
        return language.say(item.text)
    return UNDEFINED if isinstance(item, Undefined) else language.say(item)


def name(appraiser: str) -> Message:
    """An appraiser's name, which a narrow page may shorten."""
    return Message("{appraiser}", (("appraiser", appraiser),))


def clipped(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1].rstrip() + "…"


def shortened(names: Sequence[str], length: int) -> dict[str, str]:
    """Stand-ins for the names that are too long, or that a chart cannot show. They stay distinct."""
    short = {name: clipped(name, length) for name in names}
    clash = len(set(short.values())) < len(short)
    for number, each in enumerate(names, 1):
        if (clash and short[each] != each) or SHAPED.search(each):
            short[each] = f"#{number} {clipped(each, length - 4)}"
    return {full: stand_in for full, stand_in in short.items() if full != stand_in}


def all_notes(table: Table) -> list[Text]:
    """The table's own notes, and the reasons for its undefined figures."""
    contents = (as_cell(item).content for row in table.rows for item in row)
    reasons = dict.fromkeys(REASONS[content] for content in contents if isinstance(content, Undefined))
    return [*table.notes, *(msg("* Undefined: {reason}.", reason=reason) for reason in reasons)]
