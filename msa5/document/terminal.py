"""The table model on a terminal."""

from __future__ import annotations

import io
import sys
from collections.abc import Iterable
from typing import TextIO

from rich import box
from rich.console import Console
from rich.table import Table as RichTable
from rich.text import Text as RichText

from msa5.document.model import Block, Grid, Section, Table, all_notes, as_cell, cell_text, verdict_cell
from msa5.kinds.agreement.analysis.model import Verdict
from msa5.kinds.agreement.analysis.result import Result
from msa5.kinds.agreement.report import detail_sections, method, summary
from msa5.text.messages import Language, Message, msg

_COLOURS = {
    Verdict.ACCEPTABLE: "green",
    Verdict.MARGINAL: "yellow",
    Verdict.UNACCEPTABLE: "red",
    Verdict.INCOMPLETE: "blue",
    None: "",
}


def show_result(result: Result) -> None:
    """The details first, so that the verdict is what stays on the screen."""
    study, judgement = result.study, result.judgement
    about = Section(
        summary.TITLE,
        [
            Table("", [], summary.header_fields(study), text_columns=(0, 1)),
            method.reading_table(study, name_sheets=True),
        ],
    )
    findings = [[f"{number}.", each.sentence] for number, each in enumerate(result.findings, 1)]
    verdict = [[item] for item in (verdict_cell(result.verdict), judgement.reason, judgement.fragile) if item]
    closing = [
        method.traceability(result),
        summary.scorecard(result, abridged=False),
        Table(msg("Findings"), [], findings, text_columns=(0, 1)),
        Table(msg("Verdict"), [], verdict),
    ]
    show(
        [
            about,
            *detail_sections(result, abridged=len(study.appraisers) > 6 or len(study.parts) > 200),
            Section(msg("Summary"), closing),
        ],
        Language(study.settings.language),
    )


def as_text(sections: Iterable[Section], language: Language) -> str:
    out = io.StringIO()
    show(sections, language, out)
    return out.getvalue()


def show(sections: Iterable[Section], language: Language, file: TextIO | None = None) -> None:
    width = None if (file or sys.stdout).isatty() else 150
    console = Console(file=file, highlight=False, markup=False, emoji=False, width=width)
    for section in sections:
        console.print(RichText(f"\n== {language.say(section.title)} ==", "bold"))
        for block in section.blocks:
            _show_block(console, block, language)


def _show_block(console: Console, block: Block, language: Language) -> None:
    if isinstance(block, Grid):
        for each in block.tables:
            _show_block(console, each, language)
    elif isinstance(block, Message | str):
        console.print(RichText(f"\n{language.say(block)}"))
    elif isinstance(block, Table) and block.rows:
        console.print(RichText(f"\n{language.say(block.title)}".rstrip(), "bold"))
        table = RichTable(
            box=box.SIMPLE_HEAD if block.head else None, show_header=bool(block.head), show_edge=False, pad_edge=False
        )
        heads = [
            [text for cell in map(as_cell, line) for text in [cell_text(cell, language), *[""] * (cell.span - 1)]]
            for line in block.head
        ]
        for column in range(len(block.rows[0])):
            title = RichText("\n".join(line[column] for line in heads))
            table.add_column(title, justify="left" if column in block.text_columns else "right", overflow="fold")
        for row in block.rows:
            table.add_row(*(RichText(cell_text(item, language), _COLOURS[as_cell(item).grade]) for item in row))
        console.print(table)
        if notes := all_notes(block):
            console.print(RichText(" ".join(map(language.say, notes)), "dim"))
