"""The command that compares two studies of one gauge."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import click

from msa5.cli.options import PATH, given, setting_options, sign_option, signing_key
from msa5.text.messages import Language


@click.command()
@click.argument("before", type=PATH)
@click.argument("after", type=PATH)
@click.option("-o", "--output", type=PATH, help="A .pdf, .html or .xlsx file. Default: print the comparison.")
@click.option("--action", default="", metavar="TEXT", help="What was done between the two studies.")
@sign_option
@setting_options()
def compare(before: Path, after: Path, output: Path | None, action: str, sign: Path | None, **options: Any) -> None:
    """One page that compares the study BEFORE with the study AFTER. Options apply to both."""
    if sign and not output:
        raise click.UsageError("--sign needs -o FILE.pdf.")
    key, settings = signing_key(sign), given(options)
    from msa5.document.model import Medium
    from msa5.kinds import analyze
    from msa5.kinds.loading import load_study
    from msa5.plant import comparison

    earlier, later = (analyze(load_study(each, **settings)) for each in (before, after))
    compared = comparison.compare(earlier, later, action)
    if output is None:
        from msa5.document.terminal import show

        show(compared.document(Medium.TERMINAL))
        return
    comparison.save_comparison(compared, output, key)
    language, banner = Language(compared.after.study.settings.language), compared.banner
    click.echo("\n".join(language.say(line) for line in (banner.line, banner.caveat, output) if line))
