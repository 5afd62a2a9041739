"""How often `compare` claims a change where there is none: python tests/benchmarks/false_changes.py

Each part has a true size, and each appraiser a view of it that they keep through the trials, so errors repeat. Both
studies use the same gauge. For contrast, it also counts the claims of Fisher's test on the single ratings.
"""

import sys
from dataclasses import replace
from itertools import product
from types import SimpleNamespace

import numpy as np
import pandas as pd
from scipy import stats

import msa5
from msa5.kinds.agreement.change import between

LIMIT = 0.45  # A third of standard normal parts lie above it.


def template(parts):
    labels = ["OK", "NOK"] * (parts // 2)
    columns = {f"{name}-{trial}": labels for name in "ABC" for trial in (1, 2, 3)}
    return msa5.load_study(pd.DataFrame({"Part": range(parts), **columns, "Standard": labels}))


def studied(blank, sizes, noise, chance):
    """The test of change needs only the study of a result, which spares the simulation the other figures."""
    seen = sizes + noise * (chance.normal(size=(3, 1, len(sizes))) + 0.3 * chance.normal(size=blank.ratings.shape))
    ratings, standard = ((each > LIMIT).astype(np.int8) for each in (seen, sizes))
    return SimpleNamespace(study=replace(blank, ratings=ratings, standard=standard))


def claims(parts, noise, same_parts, count):
    """The percentages of pairs of studies with a claim: by msa5, and by a test on the ratings."""
    blank, chance = template(parts), np.random.default_rng([parts, int(100 * noise), same_parts])
    ours = by_ratings = 0
    for _ in range(count):
        sizes = chance.normal(size=parts)
        before = studied(blank, sizes, noise, chance)
        after = studied(blank, sizes if same_parts else chance.normal(size=parts), noise, chance)
        ours += between(before, after).outcome in ("improved", "worsened")
        wrong = [int(each.study.is_wrong(each.study.ratings).sum()) for each in (before, after)]
        by_ratings += stats.fisher_exact([[each, blank.ratings.size - each] for each in wrong]).pvalue <= 0.05
    return 100 * ours / count, 100 * by_ratings / count


if __name__ == "__main__":
    count = int(sys.argv[1]) if sys.argv[1:] else 2000
    for parts, noise, same_parts in product((50, 200), (0.1, 0.5), (True, False)):
        ours, by_ratings = claims(parts, noise, same_parts, count)
        which = "the same" if same_parts else "new"
        print(f"{parts} parts, {which}, noise {noise}: {ours:.1f} % (by ratings: {by_ratings:.1f} %)", flush=True)
