"""The software validation record: known-answer checks, run through the whole of msa5 on this machine."""

from __future__ import annotations

import datetime as dt
import platform
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path

from msa5.document.model import VALIDATION_TITLE, Banner, Block, Cell, Document, Section, Table
from msa5.kinds import analyze, kind_of
from msa5.kinds.loading import Reader
from msa5.results_table import Value, as_csv
from msa5.settings import Settings
from msa5.settings.sources import Sources
from msa5.text.errors import Msa5Error
from msa5.text.messages import Message, Number, Text, msg
from msa5.verdict import Verdict
from msa5.version import __version__

KNOWN_ANSWERS = Path(__file__).with_name("known_answers.toml")
_LIBRARIES = ("numpy", "scipy", "statsmodels", "pandas", "python-calamine", "matplotlib", "weasyprint")


@dataclass(frozen=True)
class Answer:
    key: str
    published: str
    computed: Value | None

    @property
    def digits(self) -> int:
        return len(self.published.partition(".")[2])

    @property
    def agrees(self) -> bool:
        """To the last digit that was printed."""
        if isinstance(self.computed, int | float):
            return abs(self.computed - float(self.published)) <= 0.5 * 10.0**-self.digits + 1e-12
        return self.computed == self.published


@dataclass(frozen=True)
class Check:
    title: str
    source: str
    answers: tuple[Answer, ...]


def run_checks() -> Iterator[Check]:
    """Each table is written out as a study file, then read and analysed like any other."""
    for check in tomllib.loads(KNOWN_ANSWERS.read_text(encoding="utf-8"))["check"]:
        parts = [ratings for count, *ratings in check["parts"] for _ in range(count)]
        content = as_csv(["Part", *check["columns"]], ([number, *ratings] for number, ratings in enumerate(parts, 1)))
        try:
            result = analyze(Reader(Sources(check.get("settings", {}))).read_bytes(content.encode(), "check.csv"))
            computed = {"/".join(row[:6]): row.value for row in kind_of(result).figure_rows(result)}
        except Msa5Error as error:
            computed = dict.fromkeys(check["expected"], str(error))
        yield Check(
            check["title"],
            check["source"],
            tuple(Answer(key, value, computed.get(key)) for key, value in check["expected"].items()),
        )


def record(checks: list[Check], settings: Settings) -> Document:
    answers = [answer for check in checks for answer in check.answers]
    agreeing = sum(answer.agrees for answer in answers)
    sentence = msg(
        "{agreeing} of {count} figures agree with their source, to the digit printed there.",
        agreeing=agreeing,
        count=len(answers),
    )
    status = (Verdict.ACCEPTABLE, msg("Passed")) if agreeing == len(answers) else (Verdict.UNACCEPTABLE, msg("Failed"))
    fields: list[tuple[Text, object]] = [
        (msg("Software"), f"msa5 {__version__}"),
        (msg("Date"), dt.date.today()),
        (msg("Platform"), platform.platform()),
        ("Python", f"{platform.python_implementation()} {platform.python_version()}"),
        *((library, metadata.version(library)) for library in _LIBRARIES),
    ]
    note = msg(
        "This record covers the figures below, on this installation. "
        "Every analysis also checks its own kappas and fits against statsmodels."
    )
    blocks: list[Block] = [note, *map(_table, checks)]
    return Document(
        VALIDATION_TITLE,
        f"msa5 {__version__}",
        settings,
        fields,
        Banner(*status, sentence),
        sections=[Section(msg("Known-answer checks"), blocks)],
    )


def _table(check: Check) -> Table:
    def row(answer: Answer) -> list[object]:
        outcome = (
            Cell(msg("agrees"), Verdict.ACCEPTABLE) if answer.agrees else Cell(msg("differs"), Verdict.UNACCEPTABLE)
        )
        name = ", ".join(filter(None, answer.key.split("/")))
        if isinstance(answer.computed, int | float):
            return [
                name,
                Number(float(answer.published), answer.digits),
                Number(answer.computed, answer.digits + 2),
                outcome,
            ]
        return [name, answer.published, answer.computed or "", outcome]

    head = [msg("Figure"), msg("Expected"), msg("Computed"), msg("Outcome")]
    return Table(
        Message(check.title), [head], [row(answer) for answer in check.answers], [check.source], style="checks"
    )
