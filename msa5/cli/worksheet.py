"""The command that makes a blind worksheet."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import click

from msa5.cli.options import PATH, given, setting_options
from msa5.kinds.worksheet import IN_THE_WORKBOOKS, write_worksheet
from msa5.text.messages import Language


@click.command()
@click.option(
    "-o", "--output", type=PATH, required=True, metavar="FILE.xlsx", help="The workbook to make. It must not exist yet."
)
@click.option("--parts", multiple=True, help="How many, or their ids: P1,P2,P3 or P01-P30.  [default: 50]")
@click.option("--appraisers", multiple=True, help="How many, or their names: Ana,Ben,Cem.  [default: 3]")
@click.option("--trials", type=int, help="How often each part is rated.  [default: 3; analytic: 20]")
@click.option("--seed", type=int, help="Makes the random order repeatable.")
@setting_options(["key", "master", "rules", "process_sigma", *IN_THE_WORKBOOKS])
def worksheet(
    output: Path,
    parts: tuple[str, ...],
    appraisers: tuple[str, ...],
    trials: int | None,
    seed: int | None,
    **options: Any,
) -> None:
    """Make a blind, randomised workbook to collect a study in, and its key, FILE.key.xlsx.

    The key tells which part each code is, and takes the standard. The categories default to OK and NOK.
    """
    # A repeated option adds to its list, as the settings' options do.
    design = ",".join(parts) if parts else None, ",".join(appraisers) if appraisers else None, trials
    made = write_worksheet(output, *design, seed=seed, **given(options))
    click.echo(str(made))
    for warning in made.warnings:
        click.secho(Language(made.settings.language).say(warning), err=True, fg="yellow")
