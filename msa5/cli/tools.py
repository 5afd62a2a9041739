"""The smaller commands: kappa, verify and validate."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Any

import click

from msa5.cli.options import PATH, given, setting_options
from msa5.files import read_bytes
from msa5.settings import Settings
from msa5.settings.parsing import validated
from msa5.text.errors import InputError
from msa5.text.messages import Language
from msa5.verdict import Verdict


@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("rows", nargs=-1, required=True)
@click.option("--format", "style", type=click.Choice(["text", "csv", "json"]), default="text", show_default=True)
@setting_options(["ordinal", "confidence", "language"])
def kappa(rows: tuple[str, ...], style: str, **options: Any) -> None:
    """Kappa from a square table of counts, one argument per row: msa5 kappa 45,5 10,40"""
    from msa5.document.terminal import show_sections
    from msa5.kinds.agreement.analysis.comparisons import comparison_rows
    from msa5.kinds.agreement.analysis.two_raters import kappa_from_counts
    from msa5.kinds.agreement.report.kappa_steps import working
    from msa5.results_table import as_data

    settings = validated(Settings, given(options))
    comparison = kappa_from_counts([re.split(r"\s*[,;]\s*|\s+", row.strip()) for row in rows], settings)
    if style == "text":
        show_sections([working(comparison)], Language(settings.language))
    else:
        click.echo(as_data(comparison_rows(comparison), style), nl=False)


@click.command()
@click.argument("report", type=PATH, metavar="REPORT.pdf")
@click.option("--extract", type=PATH, metavar="FOLDER", help="Also write the attached data there.")
@setting_options(["language"])
def verify(report: Path, extract: Path | None, **options: Any) -> int:
    """Recompute a report or PPAP package from its attachments, and compare. Exits with 1 unless it passes."""
    from msa5.cli.verifying import verified

    language = Language(validated(Settings, given(options)).language)
    try:
        outcome = verified(read_bytes(report))
    except InputError as error:
        error.name_file(report.name)
        raise
    for title, items in outcome.lists:
        click.echo("\n".join([f"{language.say(title)}:", *(f"  - {language.say(item)}" for item in items), ""]))
    click.echo(language.say(outcome.banner.reason))
    if extract:
        from msa5.archive import extraction

        for path in extraction.extract(outcome.files, extract):
            click.echo(path)
    return int(not outcome.passed)


@click.command()
@click.option("-o", "--output", type=PATH, help="A .pdf, .html or .txt file. Default: print the record.")
@setting_options(["organization", "prepared_by", "approved_by", "language", "paper"])
def validate(output: Path | None, **options: Any) -> int:
    """Run the known-answer checks and write the software validation record. Exits with 1 if one fails."""
    from msa5 import known_answers
    from msa5.document.output import check_format, document_bytes, save
    from msa5.document.terminal import show

    if output:
        check_format(output, [".pdf", ".html", ".txt"])
    settings = validated(Settings, given(options))
    record = known_answers.record(list(known_answers.run_checks()), settings)
    assert record.banner
    if output:
        save(output, document_bytes(record, output.suffix.lower()))
        click.echo(f"{Language(settings.language).say(record.banner.line)}\n{output}")
    else:
        show(record)
    return int(record.banner.grade is not Verdict.ACCEPTABLE)
