"""Reading and analysing a study in a second process while this one loads the typesetter.

Importing statsmodels and the readers takes as long as importing WeasyPrint and matplotlib, and each takes longer
than the report itself.
"""

from __future__ import annotations

import ctypes.util
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msa5.processes import worker_pool

if TYPE_CHECKING:
    from msa5.kinds.protocol import AnyResult


def analyze_for(output: Path, path: Path, settings: Mapping[str, Any], signing: bool) -> list[AnyResult]:
    """The result of each study in the file at `path`, with everything loaded that writing `output` needs."""
    on_linux = sys.platform == "linux"
    # A fork is safe here, because Pango and the libraries that start threads are not loaded yet.
    with worker_pool(1, "fork" if on_linux else "spawn") as pool:
        result = pool.submit(_analysed, path, settings)
        from msa5.document.output import check_format, prepare

        suffix = check_format(output, signing=signing)
        find_library = ctypes.util.find_library
        if on_linux:
            # WeasyPrint tries its libraries' Windows names first, and each search runs ldconfig, gcc and ld.
            # The Linux names that follow need no search.
            ctypes.util.find_library = lambda name: None
        try:
            prepare(suffix)
        finally:
            ctypes.util.find_library = find_library
        return result.result()


def _analysed(path: Path, settings: Mapping[str, Any]) -> list[AnyResult]:
    from msa5.kinds import analyze
    from msa5.kinds.loading import Reader
    from msa5.settings.sources import Sources

    return [analyze(study) for study in Reader(Sources.around(path, settings)).read_all(path)]
