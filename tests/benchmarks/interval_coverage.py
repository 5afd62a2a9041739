"""How often each 95 % interval holds the true kappa: python tests/benchmarks/interval_coverage.py [STUDIES]

A part is good or in one of the bad classes. Each rating is wrong with some probability, and for a share of
the parts an appraiser repeats the same rating, right or wrong, in every trial. The true kappa follows from
these probabilities exactly. Studies whose kappa is undefined get no interval, and are left out.
"""

import itertools
import sys

import numpy as np

from msa5.stats.cohen import cohen
from msa5.stats.counting import cross_tab
from msa5.stats.figures import Undefined
from msa5.stats.part_interval import part_interval

DESIGNS = {
    "parts": (30, 50),
    "trials": (1, 2, 3),
    "bad": (0.1, 0.3, 0.5),
    "k": (2, 4),
    "error": (0.02, 0.05, 0.12),
    "repeated": (0, 0.8),
    "against_standard": (False, True),
}


def true_kappa(bad, k, error, against_standard, **_):
    classes = np.array([1 - bad, *[bad / (k - 1)] * (k - 1)])
    rater = np.where(np.eye(k), 1 - error, error / (k - 1))
    joint = rater.T @ np.diag(classes) @ (np.eye(k) if against_standard else rater)
    chance = joint.sum(axis=0) @ joint.sum(axis=1)
    return (joint.trace() - chance) / (1 - chance)


def simulate(rng, parts, trials, bad, k, error, repeated, against_standard):
    standard = np.where(rng.random(parts) < bad, rng.integers(1, k, parts), 0)

    def appraiser():
        ratings = np.where(
            rng.random((trials, parts)) < error, (standard + rng.integers(1, k, (trials, parts))) % k, standard
        )
        return np.where(rng.random(parts) < repeated, ratings[0], ratings).astype(np.int8)

    return appraiser(), np.tile(standard, (trials, 1)).astype(np.int8) if against_standard else appraiser()


def bootstrap(rng, first, second, k, estimate, draws=1000):
    """The Bayesian bootstrap by simulation, with one pseudo-part spread over all cells."""
    tables = np.eye(k * k)[first * k + second].sum(axis=0)
    drawn = rng.standard_exponential((draws, len(tables))) @ tables + rng.gamma(1 / k**2, size=(draws, k * k)) * len(
        first
    )
    shares = (drawn / drawn.sum(axis=1, keepdims=True)).reshape(draws, k, k)
    chance = (shares.sum(axis=1) * shares.sum(axis=2)).sum(axis=1)
    low, high = np.quantile((shares.trace(axis1=1, axis2=2) - chance) / (1 - chance), [0.025, 0.975])
    return min(low, estimate), max(high, estimate)


def measure(rng, design, studies):
    truth, found = true_kappa(**design), []
    for _ in range(studies):
        first, second = simulate(rng, **design)
        textbook = cohen(table := cross_tab(first, second, design["k"]))
        if not isinstance(textbook.kappa, Undefined):
            ours = part_interval(first, second, table, 0.95)
            intervals = (
                (ours.low, ours.high),
                bootstrap(rng, first, second, design["k"], textbook.kappa),
                (textbook.wald.low, textbook.wald.high),
            )
            found.append([(low <= truth <= high, low > truth, high - low) for low, high in intervals])
    return np.mean(found, axis=0)


def main(studies=1000):
    rng = np.random.default_rng(2027)
    designs = [dict(zip(DESIGNS, values, strict=True)) for values in itertools.product(*DESIGNS.values())]
    designs = [design for design in designs if design["trials"] > 1 or not design["repeated"]]
    covers, too_high, width = np.array([measure(rng, design, studies) for design in designs]).T
    print(f"{len(designs)} designs, {studies} studies each\n")
    print(
        "| Interval | Mean coverage | Worst design | Wholly above the true kappa, worst design | Mean width |\n| --- "
        "| --- | --- | --- | --- |"
    )
    for row, name in enumerate(
        ("msa5 (`ci_low`, `ci_high`)", "Simulated Bayesian bootstrap", "Textbook (`wald_low`, `wald_high`)")
    ):
        print(
            f"| {name} | {covers[row].mean():.1%} | {covers[row].min():.1%} | {too_high[row].max():.1%} | "
            f"{width[row].mean():.2f} |"
        )
    print("\nWorst for msa5:", designs[covers[0].argmin()])
    return not (covers[0].min() >= 0.90 and 0.93 <= covers[0].mean() <= 0.97)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
