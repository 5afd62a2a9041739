"""The command that starts the browser interface."""

from __future__ import annotations

import gc
import os
import webbrowser
from pathlib import Path

import click

HOME_VARIABLE = "MSA5_HOME"


@click.command()
@click.argument("folder", type=click.Path(path_type=Path, exists=True, file_okay=False), required=False)
@click.option("--port", type=click.IntRange(0, 65535), help="Default: 8555, or any free port if that is taken.")
@click.option("--no-browser", is_flag=True, help="Only print the address.")
def serve(folder: Path | None, port: int | None, no_browser: bool) -> None:
    """Open msa5 in the browser, on this computer only. With FOLDER, the monthly review and PPAP are pages too.

    Work in progress is kept in your own application folder, or in the one that MSA5_HOME names.
    """
    from msa5.web.server import serve

    def announce(address: str, opener: Path) -> None:
        click.echo(f"msa5 is at {address}  (Ctrl-C stops it)")
        if not no_browser:
            webbrowser.open(opener.as_uri())

    # A server lives long, so the collector runs again, but rarely.
    gc.set_threshold(200_000, 10, 10)
    gc.enable()
    home = os.environ.get(HOME_VARIABLE) or click.get_app_dir("msa5", roaming=False)
    serve(folder, port, Path(home).absolute(), announce)
