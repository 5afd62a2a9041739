"""Random company forms with all their clutter. Their helpers and summaries are computed, but not by msa5."""

import random
from collections import Counter
from itertools import combinations

from layouts import Truth

LABELS = [("OK", "NOK"), ("1", "0"), ("G", "N"), ("Pass", "Fail"), ("OK", "Scratch", "Dent"), ("1", "2", "3", "4")]
NAMES = [("A", "B", "C"), ("Ana", "Ben", "Cem"), ("Ana", "Ben")]
FLAGS = [("Y", "N"), ("1", "0"), ("TRUE", "FALSE"), ("ja", "nein"), ("OK", "NOK")]


def varied_study(rng):
    """No two rating columns are alike, so that a swapped or lost one shows."""
    labels, names, trials = rng.choice(LABELS), rng.choice(NAMES), range(1, rng.randint(2, 3) + 1)
    parts = [rng.choice(["{}", "P{}"]).format(1)]
    parts = [parts[0].replace("1", str(number)) for number in range(1, rng.choice([12, 30, 50]) + 1)]
    standard = dict(zip(parts, rng.sample((labels * 50)[: len(parts)], len(parts)), strict=True))
    ratings, slips = {}, rng.choice([0, 0.05, 0.2])
    for own, column in enumerate((name, trial) for name in names for trial in trials):
        for index, part in enumerate(parts):
            is_wrong = index == own or rng.random() < slips
            others = [label for label in labels if label != standard[part]]
            ratings[part, *column] = rng.choice(others) if is_wrong else standard[part]
    return Truth(parts, names, trials, ratings, standard, ()), labels


def helper_columns(study, labels, rng):
    yes, no = rng.choice(FLAGS)

    def given(part, names=study.appraisers):
        return [study.ratings[part, name, trial] for name in names for trial in study.trials]

    def flag(test):
        return [yes if test(part) else no for part in study.parts]

    helpers = {
        "All agree": flag(lambda part: len(set(given(part))) == 1),
        "All correct": flag(lambda part: set(given(part)) == {study.standard[part]}),
        "Errors": [sum(rating != study.standard[part] for rating in given(part)) for part in study.parts],
        f"Count {labels[0]}": [given(part).count(labels[0]) for part in study.parts],
        "Majority": [Counter(given(part)).most_common(1)[0][0] for part in study.parts],
        "Remarks": [rng.choice(["", "", "-", "see photo"]) for _ in study.parts],
        "Cavity": [index % 4 + 1 for index in range(len(study.parts))],
    }
    for name in study.appraisers:
        helpers[f"{name} within"] = flag(lambda part, name=name: len(set(given(part, [name]))) == 1)
    return dict(rng.sample(sorted(helpers.items()), rng.randint(0, 4)))


def summaries(study, labels, rng):
    def wrong(name, trials=study.trials):
        return [
            part for part in study.parts for trial in trials if study.ratings[part, name, trial] != study.standard[part]
        ]

    def cross_tab(one, other):
        pairs = Counter(
            (study.ratings[p, one, t], study.ratings[p, other, t]) for p in study.parts for t in study.trials
        )
        rows = [[row, *(pairs[row, column] for column in labels)] for row in labels]
        return [[f"{one} * {other}", *labels, "Total"], *([*row, sum(row[1:])] for row in rows)]

    names = study.appraisers
    shares = [round(1 - len(set(wrong(name))) / len(study.parts), 3) for name in names]
    decisions = ["OK" if share > 0.8 else "NOK" for share in shares]
    return [
        [["Legend:"], [labels[0], "good part"], [labels[1], "bad part"]],
        [["Notes"], ["(1)", "Operator agrees on both trials"], ["(2)", "All operators agreed within themselves"]],
        [["Measurement system:", rng.choice(["OK", "NOK"])]],
        [["Errors", *(len(wrong(name, [trial])) for name, trial in study.columns)]],
        [["Date", *["03.11.2026"] * len(study.columns)], ["Initials", *["JM"] * len(study.columns)]],
        [
            ["Rev", "Date", "Change", "Name"],
            [1, "01.02.2020", "First issue", "QA"],
            [2, "01.02.2022", "Kappa added", "QA"],
        ],
        [["", *names], ["Effectiveness", *shares], ["Decision", *decisions]],
        [
            ["Appraiser", "Effectiveness", "Errors", "Result"],
            *zip(names, shares, map(len, map(wrong, names)), decisions, strict=True),
        ],
        *(cross_tab(*pair) for pair in combinations(names, 2)),
    ]


def cluttered_form(seed):
    """The study, and the sheets of its form."""
    rng = random.Random(seed)
    study, labels = varied_study(rng)
    helpers, blocks = helper_columns(study, labels, rng), summaries(study, labels, rng)
    head = [["Part", *(f"{name}-{trial}" for name, trial in study.columns), "Standard", *helpers]]
    if rng.random() < 0.5:
        upper = [name * (trial == 1) for name, trial in study.columns]
        head = [["Part", *upper, "Standard", *helpers], ["", *(trial for _, trial in study.columns)]]
    body = [
        [part, *(study.ratings[part, *column] for column in study.columns), study.standard[part]]
        + [values[index] for values in helpers.values()]
        for index, part in enumerate(study.parts)
    ]
    for line, beside in zip(body, rng.choice([[], *blocks[-3:]]), strict=False):
        line += ["", *beside]
    unused = [[number] for number in range(51, 61)] * (rng.random() < 0.3 and study.parts[0] == "1")
    top = [["Attribute study"], ["Gauge no.:", "G-17", "", "Date:", "03.11.2026"], ["Trials:", len(study.trials)], []]
    lines = [*top * rng.randint(0, 1), *head, *body, *unused]
    for block in rng.sample(blocks, 4):
        lines += [[], *map(list, block)]
    sheets = {"Data": lines}
    if rng.random() < 0.5:
        sheets["Report"] = [list(line) for block in blocks[-4:] for line in (*block, [])]
    if rng.random() < 0.5 and (workings := helper_columns(study, labels, rng)):
        workings.pop("Cavity", None)
        sheets["Calculations"] = [["Part", *workings], *map(list, zip(study.parts, *workings.values(), strict=True))]
    return study, sheets
