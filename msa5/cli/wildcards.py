"""Wildcards in the names of studies. The shells of Windows leave them to the program."""

from __future__ import annotations

import glob
import os
from collections.abc import Iterable
from pathlib import Path

from msa5.files import is_hidden


def expanded(names: Iterable[Path]) -> list[Path]:
    """Only * and ? are wildcards, as on Windows: "Gauge [2].csv" never means "Gauge 2.csv".

    A name that exists as typed, or that matches nothing, stays as it is.
    """
    paths = list(dict.fromkeys(path for name in names for path in _matches(name) or [name]))
    return paths if len(paths) < 2 else [path for path in paths if not _belongs_to_another(path)] or paths


def _belongs_to_another(path: Path) -> bool:
    """Whichever shell expands it, *.xlsx also matches Excel's lock files and the keys of blind worksheets."""
    if path.stem.lower().endswith(".key"):
        from msa5.loader.blind import is_key  # The loader takes a while to load.

        return is_key(path)
    return path.name.startswith("~$")


def _matches(name: Path) -> list[Path]:
    if os.path.lexists(name) or not {"*", "?"} & set(str(name)):
        return []
    found = sorted(map(Path, glob.glob(str(name).replace("[", "[[]"))))  # noqa: PTH207
    return [path for path in found if not is_hidden(path)]
