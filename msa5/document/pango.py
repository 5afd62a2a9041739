"""Loading WeasyPrint, which needs the Pango library of the system or of a conda environment."""

from __future__ import annotations

import contextlib
import io
import os
import sys
import warnings
from pathlib import Path
from typing import Any

from msa5.text.errors import OutputError
from msa5.text.messages import msg

_FOLDERS_VARIABLE = "WEASYPRINT_DLL_DIRECTORIES"
_LONGEST_CAUSE = 400  # Characters


def load_weasyprint() -> Any:
    """Raises `OutputError` with the system's own reason if a library cannot be loaded."""
    if sys.platform == "win32":
        offer_dll_folders(Path(sys.base_prefix))
    try:
        with contextlib.redirect_stdout(io.StringIO()), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "HarfBuzz-Subset")
            import weasyprint
    except (OSError, AttributeError) as error:  # A library that is too old lacks a function.
        problem = msg(
            "A PDF needs the Pango library, which could not be loaded: {cause}\n"
            "  Any system, without admin rights: in msa5's conda environment, conda install -c conda-forge pango\n"
            "  Debian, Ubuntu: sudo apt install libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0\n"
            "See docs/install.md. Without Pango, msa5 report can write HTML or Excel: -o report.html",
            cause=str(error)[:_LONGEST_CAUSE],
        )
        raise OutputError(problem) from error
    return weasyprint


def offer_dll_folders(prefix: Path) -> None:
    """Let WeasyPrint find Pango in a conda environment that was not activated, as after a double click.

    Naming the folder also keeps WeasyPrint from mixing in the libraries of MSYS2 or GTK. It finds a DLL with a name
    such as conda's, pango-1.0-0.dll, only on the PATH.
    """
    own = prefix / "Library" / "bin"
    if any(own.glob("pango-*.dll")):
        os.environ.setdefault(_FOLDERS_VARIABLE, str(own))
    folders, path = os.environ.get(_FOLDERS_VARIABLE), os.environ.get("PATH", "")
    if folders and not path.startswith(folders + os.pathsep):
        os.environ["PATH"] = folders + os.pathsep + path
