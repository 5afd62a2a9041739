"""Bowker's test of symmetry, as ISO 22514-7 applies it to two appraisers."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import combinations

from msa5.stats.counting import Counts
from msa5.stats.distributions import chi2_tail
from msa5.stats.figures import Figure, Undefined


@dataclass(frozen=True)
class Bowker:
    n: int
    chi2: Figure
    df: int
    p: Figure


def bowker(table: Counts) -> Bowker:
    """An empty pair of cells adds nothing and keeps its degree of freedom."""
    cells = table.tolist()
    mirrored = [(cells[i][j], cells[j][i]) for i, j in combinations(range(len(cells)), 2)]
    if not table.any():
        return Bowker(0, Undefined.NO_RATINGS, len(mirrored), Undefined.NO_RATINGS)
    chi2 = float(sum((above - below) ** 2 / (above + below) for above, below in mirrored if above + below))
    return Bowker(int(table.sum()), chi2, len(mirrored), chi2_tail(chi2, len(mirrored)))
