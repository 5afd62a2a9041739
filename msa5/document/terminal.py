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

from msa5.document.model import (
    Block,
    Cell,
    Document,
    Findings,
    Grid,
    Section,
    Table,
    all_notes,
    as_cell,
    cell_text,
)
from msa5.text.messages import Language, Message, msg
from msa5.verdict import Verdict

_FILE_WIDTH = 150  # In characters: redirected output has room for the widest table.
_COLOURS = {
    Verdict.ACCEPTABLE: "green",
    Verdict.MARGINAL: "yellow",
    Verdict.UNACCEPTABLE: "red",
    Verdict.INCOMPLETE: "blue",
    None: "",
}


def show(document: Document, file: TextIO | None = None) -> None:
    """The details come first, so that the verdict is what stays on the screen."""
    header = Section(document.title, [Table("", [], document.fields, text_columns=(0, 1))])
    closing = list(document.opening)
    if banner := document.banner:
        lines = (Cell(banner.word, banner.grade), banner.reason, banner.caveat)
        closing.append(Table(msg("Verdict"), [], [[line] for line in lines if line]))
    sections = [header, *document.sections, Section(msg("Summary"), closing)]
    show_sections(sections, Language(document.settings.language), file)


def as_text(document: Document) -> str:
    out = io.StringIO()
    show(document, out)
    return out.getvalue()


def show_sections(sections: Iterable[Section], language: Language, file: TextIO | None = None) -> None:
    width = None if (file or sys.stdout).isatty() else _FILE_WIDTH
    console = Console(file=file, highlight=False, markup=False, emoji=False, width=width)
    for section in sections:
        console.print(RichText(f"\n== {language.say(section.title)} ==", "bold"))
        for block in section.blocks:
            _show_block(console, block, language)


def _show_block(console: Console, block: Block, language: Language) -> None:
    if isinstance(block, Grid):
        for each in block.tables:
            _show_block(console, each, language)
    elif isinstance(block, Findings):
        rows = [[f"{number}.", each.sentence] for number, each in enumerate(block.items, 1)]
        _show_block(console, Table(msg("Findings"), [], rows, text_columns=(0, 1)), language)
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
