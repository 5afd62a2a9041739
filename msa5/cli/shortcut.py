"""The command that puts msa5 on the desktop, to be started by a double click."""

from __future__ import annotations

import os
import re
import shlex
import shutil
import stat
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

import click

from msa5.cli.options import PATH
from msa5.files import make_folder, read_bytes, with_name_parts, write_whole
from msa5.text.errors import OutputError
from msa5.text.messages import msg

_MARK = "Made by msa5 shortcut"
_DESKTOP_FOLDER_ID = 0x10  # CSIDL_DESKTOPDIRECTORY
_LONGEST_WINDOWS_PATH = 260


@click.command()
@click.argument("folder", type=click.Path(path_type=Path, exists=True, file_okay=False), required=False)
@click.option("-o", "--output", type=PATH, help="The folder to put it in. Default: the desktop.")
def shortcut(folder: Path | None, output: Path | None) -> None:
    """Put a file on the desktop that runs `msa5 serve` on a double click. With FOLDER, it serves that folder."""
    # With -P, a folder named msa5 on the desktop is not taken for the program.
    command = [sys.executable, "-P", "-m", "msa5", "serve", *([str(folder.absolute())] if folder else [])]
    suffix, text = launcher(command, sys.platform)
    (path,) = with_name_parts((output or _desktop()) / f"msa5{suffix}", [folder.resolve().name if folder else ""])
    if path.exists() and _MARK.encode() not in read_bytes(path):
        raise OutputError(msg("{file} was not made by msa5 and is not overwritten. Move it first.", file=path))
    make_folder(path.parent)
    write_whole(path, text.encode(errors="surrogateescape"))
    path.chmod(path.stat().st_mode | stat.S_IXUSR)
    click.echo(path)


def launcher(command: Sequence[str], platform: str) -> tuple[str, str]:
    """The ending and the text of a file that runs the command in a window of its own. Closing that stops msa5."""
    if platform == "win32":
        # A backslash before the closing quote, as in "D:\", would make the quote part of the path.
        line = " ".join('"' + re.sub(r"\\$", r"\\.", each.replace("%", "%%")) + '"' for each in command)
        lines = ["@echo off", f"rem {_MARK}", "chcp 65001 >nul", "title msa5", line, "if errorlevel 1 pause", ""]
        return ".cmd", "\r\n".join(lines)
    if platform == "darwin":
        return ".command", f"#!/bin/sh\n# {_MARK}\nexec {shlex.join(command)}\n"
    line = " ".join(map(_desktop_argument, command))
    return ".desktop", f"[Desktop Entry]\n# {_MARK}\nType=Application\nName=msa5\nTerminal=true\nExec={line}\n"


def _desktop_argument(text: str) -> str:
    """Quoted as the Desktop Entry Specification says: once as an argument, and again as a value."""
    quoted = '"' + re.sub(r'["`$\\]', r"\\\g<0>", text) + '"'
    return quoted.replace("\\", "\\\\").replace("\n", "\\n").replace("%", "%%")


def _desktop() -> Path:
    """OneDrive moves the desktop's folder, and Linux translates its name."""
    found = ""
    if sys.platform == "win32":
        import ctypes

        buffer = ctypes.create_unicode_buffer(_LONGEST_WINDOWS_PATH)
        ctypes.windll.shell32.SHGetFolderPathW(None, _DESKTOP_FOLDER_ID, None, 0, buffer)
        found = buffer.value
    elif program := shutil.which("xdg-user-dir"):
        found = os.fsdecode(subprocess.run([program, "DESKTOP"], capture_output=True, check=False).stdout.strip())
    return Path(found) if found else Path.home() / "Desktop"
