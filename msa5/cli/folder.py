"""The commands for a folder of studies: review and ppap."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from msa5.cli.options import PATH, given, progress_bar, setting_options, sign_option, signing_key
from msa5.settings.judging import OUTPUT_FIELDS

_SHARED = ("organization", "site", "customer", "prepared_by", "approved_by", *OUTPUT_FIELDS)
gauges_option = click.option(
    "--gauges", type=PATH, help="The gauge list. Default: a file in FOLDER named like gauges.xlsx."
)


def _report_problems(problems: Sequence[str]) -> int:
    for problem in dict.fromkeys(problems):
        click.echo(problem, err=True)
    return int(bool(problems))


@click.command()
@click.argument("folder", type=PATH)
@click.option("--month", metavar="YYYY-MM", help="Later studies are left out. Default: this month.")
@click.option("-o", "--output", type=PATH, help="The folder to write to. Default: FOLDER/review-YYYY-MM.")
@gauges_option
@click.option("--summary-only", is_flag=True, help="Skip each study's own PDF.")
@setting_options(_SHARED)
def review(
    folder: Path, month: str | None, output: Path | None, gauges: Path | None, summary_only: bool, **options: Any
) -> int:
    """Review every study in FOLDER and below. Exits with 1 if a file cannot be read."""
    from msa5.plant.monthly import review_day, run_review
    from msa5.plant.pages.overview import tally
    from msa5.plant.survey import Work

    day = review_day(month)
    out = output or folder / f"review-{day:%Y-%m}"
    with progress_bar() as progress:
        work = Work(progress, out=out, reports=not summary_only, until=day)
        found = run_review(folder, day, given(options), work, gauges)
    found.write(out)
    say = found.language.say
    click.echo(", ".join(f"{say(label)}: {count}" for label, count in tally(found.now)))
    for note in filter(None, [*found.notes, found.advice(out)]):
        click.echo(say(note), err=True)
    click.echo(out / "review.pdf")
    return _report_problems(found.problems)


@click.command()
@click.argument("folder", type=PATH)
@click.option("--part-number", required=True, metavar="NO", help="The part whose studies are wanted.")
@click.option("-o", "--output", type=PATH, help="Default: ppap-NO.pdf in the current folder.")
@gauges_option
@click.option("--with-answered", is_flag=True, help="Also enclose the failures that a later study has answered.")
@sign_option
@setting_options(_SHARED)
def ppap(
    folder: Path,
    part_number: str,
    output: Path | None,
    gauges: Path | None,
    with_answered: bool,
    sign: Path | None,
    **options: Any,
) -> int:
    """Make one PDF with a cover and the studies that each gauge of a part rests on."""
    from msa5.document.output import check_format
    from msa5.plant.ppap import gather
    from msa5.plant.survey import Work

    target = output or Path(f"ppap-{re.sub(r'[^0-9A-Za-z.-]+', '_', part_number)[:80]}.pdf")
    check_format(target, [".pdf"])
    key = signing_key(sign)
    with progress_bar() as progress:
        package = gather(folder, part_number, given(options), Work(progress), gauges, with_answered)
    package.save(target, key)
    click.echo("\n".join(map(package.language.say, [*package.notes, package.banner.line, str(target)])))
    return _report_problems(package.problems)
