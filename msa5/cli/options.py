"""Options that several commands share. Every setting is an option, made from the one model."""

from __future__ import annotations

import functools
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import click

from msa5.archive.signing import SigningKey
from msa5.settings import Settings
from msa5.settings.model import LABELS
from msa5.settings.parsing import validated
from msa5.settings.rules import BUILT_IN
from msa5.text.errors import InputError, Msa5Error
from msa5.text.messages import LANGUAGES

Command = Callable[..., Any]
PATH = click.Path(path_type=Path, readable=False)
PASSWORD_VARIABLE = "MSA5_SIGN_PASSWORD"
_VALUES = {
    "rules": "|".join([*BUILT_IN, "FILE"]),
    "language": "|".join(LANGUAGES),
    "paper": "a4|letter",
    "logo": "FILE",
    "master": "FILE",
    "key": "FILE",
    "purpose": "gauge|appraiser",
    "templates": "FOLDER",
    "date": "YYYY-MM-DD",
    "calibration_date": "YYYY-MM-DD",
    "studied_limit": "lower|upper",
    "kind": "agreement|analytic",
}

sign_option = click.option(
    "--sign",
    type=PATH,
    metavar="FILE.p12",
    help=f"Sign the PDF. The password is asked for, or read from {PASSWORD_VARIABLE}.",
)


def setting_options(keys: Iterable[str] = LABELS) -> Callable[[Command], Command]:
    def decorate(function: Command) -> Command:
        function = _in_chosen_language(function)
        for key in reversed(list(keys)):
            flag, kind = "--" + key.replace("_", "-"), Settings.model_fields[key].annotation
            described: dict[str, Any] = {"help": f"{LABELS[key]}.", "default": None}
            if kind in (bool, bool | None):
                flag = f"{flag}/--no-{flag[2:]}"
            elif key == "limits":
                described |= {"nargs": 2, "metavar": "LOW HIGH", "help": f"{LABELS[key]}; either may be 'open'."}
            elif kind == tuple[str, ...]:
                described |= {"multiple": True, "metavar": "A,B,…"}
            else:
                described["metavar"] = _VALUES.get(key, "TEXT" if kind is str else "NUMBER")
            function = click.option(flag, key, **described)(function)
        return function

    return decorate


def _in_chosen_language(command: Command) -> Command:
    """--language holds for errors too, even for one that is found before the settings are whole."""

    @functools.wraps(command)
    def run(**arguments: Any) -> Any:
        try:
            return command(**arguments)
        except Msa5Error as error:
            if chosen := arguments.get("language"):
                with suppress(InputError):
                    error.language = validated(Settings, {"language": chosen}).language
            raise

    return run


def given(options: Mapping[str, Any]) -> dict[str, Any]:
    """The settings that were really given. A list option may be repeated, or hold commas."""
    return {
        key: value[0] if isinstance(value, tuple) and len(value) == 1 else value
        for key, value in options.items()
        if value not in (None, ())
    }


def signing_key(path: Path | None) -> SigningKey | None:
    """The password never stands on the command line, where other users and the shell's history see it."""
    if path is None:
        return None
    password = os.environ.get(PASSWORD_VARIABLE)
    if password is None and sys.stdin.isatty():
        password = click.prompt(f"Password of {path.name}", hide_input=True, default="", show_default=False, err=True)
    elif password is None:
        password = sys.stdin.readline().rstrip("\r\n")
    return SigningKey.from_file(path, password)


@contextmanager
def progress_bar() -> Iterator[Callable[[int, int], None]]:
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

    console = Console(stderr=True)
    with Progress(
        BarColumn(),
        MofNCompleteColumn(),
        TimeRemainingColumn(),
        console=console,
        transient=True,
        disable=not console.is_terminal,
    ) as bar:
        task = bar.add_task("", total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
