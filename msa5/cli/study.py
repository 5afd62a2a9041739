"""The commands for single studies: report, analyze and layout."""

from __future__ import annotations

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import click

from msa5.archive.signing import SigningKey
from msa5.cli.options import PATH, given, progress_bar, setting_options, sign_option, signing_key
from msa5.cli.overlap import analyze_for
from msa5.cli.wildcards import expanded
from msa5.files import make_folder, read_bytes, with_name_parts, write_whole
from msa5.settings.reading import COLUMN_FIELDS, READING_FIELDS
from msa5.text.errors import InputError, OutputError
from msa5.text.messages import Language, msg
from msa5.verdict import VERDICTS, Verdict

_STYLES = {".txt": "text", ".csv": "csv", ".json": "json"}
_OWN_RESULTS = re.compile(rb'(\xef\xbb\xbf)?\s*(section,appraiser,versus,|\[\s*{"section": |== )')
fail_on_option = click.option(
    "--fail-on",
    type=click.Choice([str(verdict) for verdict in Verdict if verdict is not Verdict.ACCEPTABLE]),
    help="Exit with 1 at this verdict or a worse one. Incomplete always fails.",
)


def _gate(verdict: Verdict | None, fail_on: str | None) -> int:
    """The exit status that --fail-on asks for."""
    return int(bool(verdict and fail_on and verdict.fails_at(Verdict(fail_on))))


@click.command()
@click.argument("studies", nargs=-1, required=True, type=PATH, metavar="STUDY...")
@click.option(
    "-o", "--output", type=PATH, help="A .pdf, .html or .xlsx file, or a folder. Default: a PDF beside the study."
)
@fail_on_option
@sign_option
@setting_options()
def report(
    studies: tuple[Path, ...], output: Path | None, fail_on: str | None, sign: Path | None, **options: Any
) -> int:
    """Write the audit report of each STUDY, and print its verdict and path."""
    key, settings = signing_key(sign), given(options)
    study, *others = expanded(studies)
    if others:
        return _report_many([study, *others], output, fail_on, key, settings)
    beside = study.parent / f"{study.stem}.pdf"
    is_folder = output is not None and (output.is_dir() or not output.suffix)
    target = beside if output is None else output / beside.name if is_folder else output

    results = analyze_for(target, study, settings, signing=key is not None)
    from msa5.archive.report import save_report
    from msa5.document.model import Banner
    from msa5.kinds.header import scope_caveat

    if is_folder:
        make_folder(target.parent)
    # Each study of a file with several gets its own name, unless -o names the file for the one that was selected.
    names = [result.study.settings.select for result in results]
    is_named = len(results) == 1 and output is not None and not is_folder
    for result, path in zip(results, [target] if is_named else with_name_parts(target, names), strict=True):
        save_report(result, path, key)
        language = Language(result.study.settings.language)
        for note in result.study.source.notes(name_sheets=True):
            click.secho(language.say(note), dim=True)
        banner = Banner(result.verdict, VERDICTS[result.verdict], result.reason)
        advice = filter(None, [scope_caveat(result.study.settings), *getattr(result, "hints", ())])
        click.echo("\n".join(["", *map(language.say, [banner.line, *advice]), str(path)]))
    return max(_gate(result.verdict, fail_on) for result in results)


def _report_many(
    studies: list[Path], folder: Path | None, fail_on: str | None, key: SigningKey | None, settings: dict[str, Any]
) -> int:
    from msa5.document.output import FORMATS
    from msa5.plant.batch import Job, run_jobs
    from msa5.plant.folder import report_names
    from msa5.settings.sources import Sources

    if folder and folder.suffix.lower() in FORMATS and not folder.is_dir():
        raise InputError(msg("With several studies, -o names a folder, not {file}.", file=folder))
    language = Language(Sources(settings).settings().language)
    targets = report_names([(folder or study.absolute().parent) / (study.name or "_") for study in studies])
    jobs = [
        Job(study, str(study), settings, language.code, target, key=key)
        for study, target in zip(studies, targets, strict=True)
    ]
    with progress_bar() as progress:
        outcomes = run_jobs(jobs, progress)
    for outcome in outcomes:
        for number, path in outcome.reports.items():
            verdict = outcome.summaries[number].verdict
            click.echo(f"{language.say(verdict and VERDICTS[verdict])}: {path}")
        if outcome.error:
            click.echo(outcome.error, err=True)
    return max(each.exit_status or _gate(study.verdict, fail_on) for each in outcomes for study in each.summaries)


@click.command()
@click.argument("study", type=PATH)
@click.option(
    "--format",
    "style",
    type=click.Choice(["text", "csv", "json"]),
    help="Readable tables, or the results table. Default: text, or as the name after -o ends.",
)
@click.option("-o", "--output", type=PATH, help="Write to this file. Older Windows shells garble what > redirects.")
@fail_on_option
@setting_options()
def analyze(study: Path, style: str | None, output: Path | None, fail_on: str | None, **options: Any) -> int:
    """Print the results of STUDY."""
    from msa5 import kinds
    from msa5.document.model import Medium
    from msa5.kinds.loading import load_study
    from msa5.results_table import as_data, csv_bytes

    result = kinds.analyze(load_study(study, **given(options)))
    if output and not style:
        from msa5.document.output import check_format

        style = _STYLES[check_format(output, _STYLES)]
    if style in ("csv", "json"):
        text = as_data(kinds.all_rows(result), style)
    else:
        from msa5.document.terminal import as_text, show

        document = kinds.document_of(result, Medium.TERMINAL)
        if not output:
            show(document)  # With colours, and as wide as the terminal
            return _gate(result.verdict, fail_on)
        text = as_text(document)
    if output:
        # Excel and Notepad need the byte order mark, and JSON forbids it.
        _save_results(output, text.encode() if style == "json" else csv_bytes(text), result.study.source.inputs)
        click.echo(output)
    else:
        click.echo(text, nl=False)
    return _gate(result.verdict, fail_on)


def _save_results(path: Path, content: bytes, inputs: Iterable[Path]) -> None:
    """A CSV file of that name may be another study, so only earlier results are replaced."""
    if path.is_file() and (old := read_bytes(path)) and not _OWN_RESULTS.match(old):
        raise OutputError(msg("{file} was not made by msa5 and is not overwritten. Move it first.", file=path))
    write_whole(path, content, inputs)


@click.command()
@click.argument("study", type=PATH)
@setting_options([*READING_FIELDS, *COLUMN_FIELDS, "language"])
def layout(study: Path, **options: Any) -> int:
    """Print the layout of STUDY as TOML. In a settings file, it takes the place of detection.

    If msa5 has a question about the file, the layout is printed as far as it was found, for you to complete.
    """
    from msa5.kinds.loading import Reader
    from msa5.settings.sources import Sources

    reader = Reader(Sources.around(study, given(options)))
    try:
        reader.read_all(study)
    finally:
        if reader.layout:
            click.echo(reader.layout.as_toml(), nl=False)
    return 0
