"""How often simulated gauges pass, and how often the probit intervals hold the truth.

    python tests/benchmarks/gauge_verdicts.py [STUDIES]

It prints the tables of docs/gauges.md, and exits with 1 if a promise made there is broken. A gauge sees each part's
value with normal noise. The tolerance runs from 0 to 100, so 6 sigma is the gauge's %GRR.
"""

import sys
from collections import Counter
from dataclasses import replace
from itertools import product
from statistics import NormalDist

import numpy as np

from msa5.kinds.agreement.analysis.figures import statistics
from msa5.kinds.agreement.analysis.judge import judge
from msa5.kinds.agreement.study import Study
from msa5.kinds.analytic.fits import fit_limits
from msa5.kinds.analytic.judge import judge as judge_analytic
from msa5.kinds.analytic.study import AnalyticStudy
from msa5.settings import Settings
from msa5.settings.rules import BUILT_IN, built_in_rules
from msa5.stats.analytic import Acceptances
from msa5.stats.probit import Probit, fit_probit

GRRS = (5, 20, 50)
BIASES = (0, 5, -5)
"""A positive bias moves both switch points outwards, and so lets bad parts through."""
DESIGNS = {"2 × 2": (2, 2), "3 × 3": (3, 3), "3 × 6": (3, 6)}
MIXES = {
    "easy": [(8, 30, 90), (17, -50, -30)],
    "borderline": [(3, 9.9, 10), (3, -10, -9.9), (1, 19, 20), (4, 40, 90), (14, -50, -35)],
    "half-hard": [(3, 5, 10), (3, -10, -5), (5, 30, 90), (14, -50, -30)],
    "honest": [(7, 0, 10), (7, -10, 0), (3, 10, 40), (8, -50, -10)],
}
"""The 25 parts at each limit, as (count, from, to). The distances are outwards from the limit.

The borderline mix is the easiest that the evidence rules allow, with one part placed to end the grey zone early.
"""
SETTINGS = Settings(limits=(0, 100))
PARTS = tuple(map(str, range(50)))


def accepts(rng, values, grr, bias, *shape):
    seen = values + rng.normal(0, grr / 6, (*shape, len(values)))
    return (seen >= -bias) & (seen <= 100 + bias)


def spread(rng, count, start, end):
    """One part in each of `count` even steps, as someone picks them who means to cover the range."""
    return start + (end - start) * (np.arange(count) + rng.random(count)) / count


def agreement_verdicts(rng, mix, design, grr, bias):
    lower, upper = (np.concatenate([spread(rng, *group) for group in MIXES[mix]]) for _ in range(2))
    values, (appraisers, trials) = np.concatenate([-lower, 100 + upper]), DESIGNS[design]
    study = Study(
        parts=PARTS,
        appraisers=tuple("ABC"[:appraisers]),
        categories=("NOK", "OK"),
        trials=(tuple(range(trials)),) * appraisers,
        ratings=accepts(rng, values, grr, bias, appraisers, trials).astype(np.int8),
        standard=((values >= 0) & (values <= 100)).astype(np.int8),
        reference_values=values,
        accept=("OK",),
        settings=SETTINGS,
        rules=built_in_rules("aiag"),
    )
    figures = statistics(study)
    return {
        name: judge(replace(figures, study=replace(study, rules=built_in_rules(name)))).verdict for name in BUILT_IN
    }


def analytic_parts(rng, grr, bias, trials):
    """AIAG's procedure at the upper limit: eight parts, and more until the design is complete or 16 are used."""
    values = 100 + bias + spread(rng, 8, -2.8, 2.8) * grr / 6
    accepted = accepts(rng, values, grr, bias, trials).sum(axis=0)
    while len(values) < 16:
        mixed = values[(accepted > 0) & (accepted < trials)]
        if not (accepted == 0).any():
            more = values.max() + 0.7 * grr / 6
        elif not (accepted == trials).any():
            more = values.min() - 0.7 * grr / 6
        elif len(mixed) < 6:
            more = rng.uniform(*sorted((values[accepted == trials].max(), values[accepted == 0].min())))
        else:
            break
        values = np.append(values, more)
        accepted = np.append(accepted, accepts(rng, values[-1:], grr, bias, trials).sum())
    return Acceptances(values, accepted, np.full(len(values), trials))


def analytic_verdict(parts):
    settings = Settings(limits=(0, 100), studied_limit="upper")
    study = AnalyticStudy(
        PARTS[: len(parts.values)], parts.values, parts.accepted, parts.tried, settings, built_in_rules("aiag")
    )
    return judge_analytic(study, fit_limits(study)).verdict


def covered(parts, grr):
    fit, sigma = fit_probit(parts, 0.95), grr / 6
    if not isinstance(fit, Probit):
        return [False] * 3
    truths = (100, sigma, 100 + NormalDist().inv_cdf(0.99) * sigma)
    estimates = (fit.switch_point, fit.sigma, fit.escape_point)
    return [
        float(each.interval.low) <= truth <= float(each.interval.high)
        for each, truth in zip(estimates, truths, strict=True)
    ]


def table(head, rows):
    print(*(f"| {' | '.join(map(str, row))} |" for row in [head, ["---"] * len(head), *rows]), "", sep="\n")


def main(studies):
    rng, counts = np.random.default_rng(13), Counter()
    for case in product(MIXES, DESIGNS, GRRS, BIASES):
        for _ in range(studies):
            counts.update((*case, *each) for each in agreement_verdicts(rng, *case).items())
    for case in product(["analytic"], [15, 20, 50], GRRS, BIASES):
        _, trials, grr, bias = case
        counts.update((*case, "", analytic_verdict(analytic_parts(rng, grr, bias, trials))) for _ in range(studies))

    def shares(mix, design, bias, rules):
        return " / ".join(f"{100 * counts[mix, design, grr, bias, rules, 'acceptable'] / studies:.0f}" for grr in GRRS)

    print(f"Acceptable, in percent of {studies} studies, for gauges of 5 / 20 / 50 % GRR\n")
    for bias in BIASES:
        rows = [
            [mix, design, *(shares(mix, design, bias, name) for name in BUILT_IN)]
            for mix, design in product(MIXES, DESIGNS)
        ]
        table([f"Parts, bias {bias}", "Appraisers × trials", *BUILT_IN], rows)
    table(
        ["Analytic, trials", *(f"Bias {bias}" for bias in BIASES)],
        [[trials, *(shares("analytic", trials, bias, "") for bias in BIASES)] for trials in (15, 20, 50)],
    )
    poor = [count for key, count in counts.items() if key[2] == 50 and key[-1] == "acceptable"]
    worst = max(poor, default=0) / studies
    print(f"A gauge of 50 % GRR was acceptable {sum(poor)} times, and in at most {100 * worst:.1f} % of any case.")

    coverage = {
        trials: 100 * np.mean([covered(analytic_parts(rng, 10, 0, trials), 10) for _ in range(20 * studies)], axis=0)
        for trials in (15, 20, 50)
    }
    print(f"\nCoverage of the 95 % probit intervals, in {20 * studies} studies each\n")
    table(
        ["Trials", "Switch point", "Sigma", "Escape point"],
        [[n, *(f"{each:.1f} %" for each in row)] for n, row in coverage.items()],
    )
    fine = counts["honest", "3 × 3", 5, 0, "signal_detection", "acceptable"] / studies
    return worst < 0.01 and fine > 0.5 and all(93 <= each <= 97 for row in coverage.values() for each in row)


if __name__ == "__main__":
    sys.exit(not main(int(sys.argv[1]) if sys.argv[1:] else 400))
