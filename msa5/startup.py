"""A shorter start for the processes that msa5 owns: the command and its workers, never a caller's."""

from __future__ import annotations

import importlib.util
import sys


def defer_scipy_stats() -> None:
    """It then loads on first use. It is half of statsmodels' start, for tests that the cross-check does not read."""
    name = "scipy.stats"
    if name not in sys.modules and (spec := importlib.util.find_spec(name)) and spec.loader:
        spec.loader = importlib.util.LazyLoader(spec.loader)
        sys.modules[name] = module = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(module)
        vars(sys.modules["scipy"])["stats"] = module
