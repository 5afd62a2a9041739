"""An interval for Cohen's kappa that takes the part, not the rating, as the unit.

Repeated ratings of one part are not independent, and the textbook interval has no width at perfect
agreement. This is Rubin's Bayesian bootstrap over parts with a few pseudo-parts added, solved in closed
form: the delta method gives the variance under Dirichlet weights, and a beta distribution on (-1, 1)
with that mean and variance gives the quantiles. No random numbers are drawn, so the interval is the
same on every machine. tests/benchmarks/interval_coverage.py measures how often it holds the true kappa.
"""

from __future__ import annotations

import numpy as np

from msa5.stats.cohen import simple_kappa
from msa5.stats.counting import Counts, Ratings, cell_numbers
from msa5.stats.distributions import beta_quantile
from msa5.stats.figures import Interval, Undefined

# The prior is two pseudo-parts, each with all its trials in one cell. ANY_CELL of them are spread evenly over all
# cells and DIAGONAL over the diagonal. The weights were chosen by simulation, as docs/methods.md describes.
ANY_CELL = 1.25
DIAGONAL = 0.75


def part_interval(first: Ratings, second: Ratings, table: Counts, confidence: float) -> Interval:
    """`first` and `second` broadcast to (trials, parts), and `table` is their cross-tab."""
    estimate = simple_kappa(table)
    if isinstance(estimate, Undefined):
        return Interval(estimate, estimate)
    k = len(table)
    parts = np.count_nonzero((np.minimum(first, second) >= 0).any(axis=0))
    trials = table.sum() / parts
    pseudo_parts = ANY_CELL / k**2 + np.eye(k) * DIAGONAL / k
    weight = parts + ANY_CELL + DIAGONAL

    shares = (table / trials + pseudo_parts) / weight
    rows, columns = shares.sum(axis=1), shares.sum(axis=0)
    observed, chance = shares.trace(), rows @ columns
    kappa = (observed - chance) / (1 - chance)
    influence = (np.eye(k) - observed - (1 - kappa) * (columns[:, None] + rows - 2 * chance)) / (1 - chance)

    with_blanks = np.zeros((k + 1, k + 1))
    with_blanks[1:, 1:] = influence / trials
    per_part = with_blanks.take(cell_numbers(first, second, k)).sum(axis=0)
    variance = (np.square(per_part).sum() + (pseudo_parts * influence**2).sum()) / (weight * (weight + 1))

    mean = (1 + kappa) / 2
    size = max(4 * mean * (1 - mean) / variance - 1, 1.0)
    tail = (1 - confidence) / 2
    low, high = (2 * beta_quantile(mean * size, (1 - mean) * size, q) - 1 for q in (tail, 1 - tail))
    return Interval(min(low, estimate), max(high, estimate))
