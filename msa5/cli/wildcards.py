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
    return list(dict.fromkeys(path for name in names for path in _matches(name) or [name]))


def _matches(name: Path) -> list[Path]:
    if os.path.lexists(name) or not {"*", "?"} & set(str(name)):
        return []
    found = sorted(map(Path, glob.glob(str(name).replace("[", "[[]"))))  # noqa: PTH207
    return [path for path in found if not is_hidden(path)]
