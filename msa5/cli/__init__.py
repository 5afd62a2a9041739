"""The `msa5` command. Each subcommand's module, and all that it needs, loads only when it is called."""

from __future__ import annotations

import gc
import importlib
import io
import os
import sys

import click

from msa5.text.errors import Msa5Error
from msa5.text.messages import Language
from msa5.version import __version__

_COMMANDS = {
    "report": ("study", "Write the audit report of a study as PDF, HTML or Excel."),
    "analyze": ("study", "Print a study's results as text, CSV or JSON."),
    "layout": ("study", "Print where msa5 finds a study's tables, as a setting."),
    "kappa": ("tools", "Kappa and its relatives from a table of counts."),
    "plan": ("plan", "The chance that a design passes, and what it would show."),
    "worksheet": ("worksheet", "Make a blind, randomised workbook to collect a study in."),
    "compare": ("compare", "Before and after: one page on two studies of a gauge."),
    "review": ("folder", "The monthly review of a folder of studies."),
    "ppap": ("folder", "One PDF of a part's current studies."),
    "verify": ("tools", "Recompute a report from the data inside it."),
    "validate": ("tools", "Run the known-answer checks; write the validation record."),
    "serve": ("serve", "Open msa5 in the browser."),
    "shortcut": ("shortcut", "Put msa5 on the desktop, to start it by a double click."),
}
_INTERRUPTED = 130
_LONGEST_FAULT = 300  # Characters. An error may carry a whole document.


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        command: click.Command = getattr(importlib.import_module(f"msa5.cli.{_COMMANDS[cmd_name][0]}"), cmd_name)
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, summary) for name, (_, summary) in _COMMANDS.items()])


@click.group(cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(__version__, prog_name="msa5")
def msa5() -> None:
    """Attribute agreement analysis (MSA Type 5): from a study file to an audit report."""


def run() -> None:
    """The entry point. It owns the process, so it may tune what a library must leave alone."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # Threads cost more to start than they save on tiny matrices.
    gc.disable()  # Collecting garbage would take nearly half of a report's time, and the process ends soon anyway.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    status = _exit_status()
    sys.stderr.flush()
    if workers := sys.modules.get("msa5.processes"):
        # After a failure, nobody waits for what the workers are still doing.
        have_ended = workers.end_pools(kill=bool(status))
        importlib.import_module("msa5.document.font_folder").remove_abandoned()
        if not have_ended:  # A pool may wait for ever for the rest of a killed worker's message.
            os._exit(status)
    gc.freeze()  # Spares the last collection at exit.
    sys.exit(status)


def _exit_status() -> int:
    try:
        # On Windows, Click would take every argument for a pattern, and read "Gauge [2].csv" as "Gauge 2.csv".
        status = msa5.main(prog_name="msa5", standalone_mode=False, windows_expand_args=False)
        sys.stdout.flush()
        return int(status or 0)
    except click.ClickException as error:
        error.show()
        return 2
    except Msa5Error as error:
        click.echo(Language(error.language).say(error.message), err=True)
        return error.exit_status
    except (click.Abort, KeyboardInterrupt):
        click.echo("Interrupted. No file was left half written.", err=True)
        return _INTERRUPTED
    except Exception as error:
        if os.environ.get("MSA5_DEBUG"):
            raise
        click.echo(_unexpected(error), err=True)
        return 2


def _unexpected(error: Exception) -> str:
    if isinstance(error, MemoryError):
        return "Not enough memory."
    if isinstance(error, OSError) and error.strerror:
        return f"{error.strerror}."
    return f"An unexpected fault occurred: {repr(error)[:_LONGEST_FAULT]}. MSA5_DEBUG=1 shows where."
