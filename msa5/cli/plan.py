"""The command that plans a study."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import click

from msa5.cli.options import PATH, given, setting_options
from msa5.document.terminal import show
from msa5.kinds.agreement.planning.plan import plan_for, write_plan
from msa5.results_table import as_data
from msa5.settings import HEADER_FIELDS
from msa5.settings.sources import Sources

_JUDGING = ("rules", "confidence", "limits", "process_sigma", "studied_limit")
_LOOK = ("language", "paper", "logo", "form_number", "templates")


@click.command()
@click.option("--parts", default="50", show_default=True, metavar="INTEGER")
@click.option("--bad", type=int, help="How many of the parts are bad.  [default: a third]")
@click.option("--appraisers", default="3", show_default=True, metavar="INTEGER")
@click.option("--trials", type=int, default=3, show_default=True)
@click.option("-o", "--output", type=PATH, help="Also write the plan, with its curves, as a .pdf or .html file.")
@click.option("--format", "style", type=click.Choice(["text", "csv", "json"]), default="text", show_default=True)
@setting_options([*_JUDGING, *HEADER_FIELDS, *_LOOK])
def plan(
    parts: str, bad: int | None, appraisers: str, trials: int, output: Path | None, style: str, **options: Any
) -> None:
    """The chance that a study of this design passes, what it would show, and the parts that it needs."""
    folder = output.absolute().parent if output else Path.cwd()
    planned = plan_for(parts, bad, appraisers, trials, Sources.around(folder, given(options)))
    if output:
        write_plan(planned, output)
    if style != "text":
        click.echo(as_data(planned.rows(), style), nl=False)
        return
    show(planned.document())
    if output:
        click.echo(f"\n{output}")
