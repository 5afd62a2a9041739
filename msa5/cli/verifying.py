"""Verifying in two processes: one loads the statistics and recomputes, while the other reads the pages."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING

from msa5.processes import worker_pool

if TYPE_CHECKING:
    from msa5.archive.verify import Verification


def verified(content: bytes) -> Verification:
    # A fork is safe here, because no library that starts threads is loaded yet.
    with worker_pool(1, "fork" if sys.platform == "linux" else "spawn") as pool:
        pool.submit(_load_statistics)
        from msa5.archive.verify import verify

        return verify(content, pool)


def _load_statistics() -> None:
    from msa5.kinds import DEFAULT_KIND, kind_named

    kind_named(DEFAULT_KIND)
