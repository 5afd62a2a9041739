"""The planner's chances against simulated studies that go through `analyze`: python tests/benchmarks/plan_chances.py"""

import sys
from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd
from scipy import stats

import msa5

DESIGNS = [(50, 16, 3, 3), (30, 10, 2, 2), (100, 55, 2, 3)]
"""Parts, bad parts, appraisers and trials."""


def passes(design, rules, criterion, rate, repeated, count):
    """How many of `count` studies with this true error rate are acceptable."""
    parts, bad, appraisers, trials = design
    truth = ["NOK"] * bad + ["OK"] * (parts - bad)
    columns = {f"{name}-{trial + 1}": truth for name in "ABCDE"[:appraisers] for trial in range(trials)}
    study = msa5.load_study(pd.DataFrame({"Part": range(parts), **columns, "Standard": truth}), rules=rules)
    erring = study.is_bad(study.standard) if criterion == "miss_rate" else study.is_good(study.standard)
    chance = np.random.default_rng([*design, int(10 * rate), repeated, len(criterion), len(rules)])
    passed = 0
    for _ in range(count):
        wrong = (chance.random(parts if repeated else study.ratings.shape) < rate / 100) & erring
        passed += msa5.analyze(replace(study, ratings=study.ratings ^ wrong)).verdict == "acceptable"
    return passed


def main(count):
    tests = []
    for design, rules in product(DESIGNS, ("aiag", "bosch")):
        plan = msa5.plan(*design, rules=rules)
        for criterion, repeated in product(("miss_rate", "false_alarm_rate"), (False, True)):
            # A chance near a half tests the most.
            chances = {rate: plan.chance(**{criterion: rate}, repeated=repeated) for rate in (0.5, 1, 2, 5, 10)}
            rate = min(chances, key=lambda rate: abs(chances[rate] - 50))
            passed = passes(design, rules, criterion, rate, repeated, count)
            tests.append(stats.binomtest(passed, count, chances[rate] / 100).pvalue)
            model = "repeated" if repeated else "independent"
            print(design, rules, criterion, model, rate, end=": ")
            print(
                f"plan {chances[rate]:.1f} %, simulated {100 * passed / count:.1f} %, p = {tests[-1]:.2f}", flush=True
            )
    print(f"{sum(p < 0.05 for p in tests)} of {len(tests)} differ at 5 %; the smallest p is {min(tests):.3f}.")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 400)
