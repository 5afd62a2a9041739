"""Coefficients over any number of columns: Krippendorff's alpha, Gwet's AC1 and the intraclass correlation."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from msa5.stats.counting import Floats, Ratings, complete_parts, votes
from msa5.stats.figures import Figure, Undefined, ratio


@dataclass(frozen=True)
class Reliability:
    """The last three apply to ordered grades only. Alpha and AC1 use parts with blanks; the ICC does not."""

    alpha_nominal: Figure
    gwet_ac1: Figure
    alpha_ordinal: Figure | None = None
    alpha_interval: Figure | None = None
    icc: Figure | None = None


def reliability(columns: Ratings, k: int, scores: Floats | None) -> Reliability:
    counts = votes(columns, k)
    ratings = counts.sum(axis=0)
    per_pair = np.divide(1, ratings - 1, out=np.zeros(len(ratings)), where=ratings > 1)
    # Krippendorff's coincidence matrix. Its diagonal also counts each rating with itself, which does no harm:
    # the diagonal is multiplied by a distance of zero.
    coincidences = (counts * per_pair) @ counts.T
    totals = counts @ (ratings > 1).astype(float)

    def alpha(distance: Floats) -> Figure:
        expected = float(totals @ distance @ totals)
        observed = float((totals.sum() - 1) * (coincidences * distance).sum())
        return ratio(expected - observed, expected, Undefined.ONE_CATEGORY if totals.any() else Undefined.NO_RATINGS)

    ac1: Figure = Undefined.ONE_CATEGORY if totals.any() else Undefined.NO_RATINGS
    if totals.any() and k > 1:
        per_rating = 1 / np.maximum(ratings, 1)
        alike = (counts * (counts - 1)).sum(axis=0) * per_pair * per_rating
        observed = float(alike.sum() / np.count_nonzero(ratings > 1))
        shares = counts @ per_rating / np.count_nonzero(ratings)
        chance = float(shares @ (1 - shares)) / (k - 1)
        ac1 = (observed - chance) / (1 - chance)
    if scores is None:
        return Reliability(alpha(1 - np.eye(k)), ac1)
    ranks = totals.cumsum() - totals / 2
    return Reliability(
        alpha(1 - np.eye(k)),
        ac1,
        alpha((ranks[:, None] - ranks) ** 2),
        alpha((scores[:, None] - scores) ** 2),
        _icc(scores[complete_parts(columns)]),
    )


def _icc(values: Floats) -> Figure:
    """Two-way, absolute agreement, single rating: ICC(2,1) of Shrout and Fleiss (1979)."""
    raters, parts = values.shape
    if parts < 2 or values.min() == values.max():
        return Undefined.NO_VARIATION if parts else Undefined.NO_RATINGS
    centred = values - values.mean()
    part_means, rater_means = centred.mean(axis=0), centred.mean(axis=1)
    between_parts = raters * np.square(part_means).sum() / (parts - 1)
    between_raters = parts * np.square(rater_means).sum() / (raters - 1)
    error = np.square(centred - part_means - rater_means[:, None]).sum() / ((parts - 1) * (raters - 1))
    total = float(between_parts + (raters - 1) * error + raters * (between_raters - error) / parts)
    return float(between_parts - error) / total if total > 1e-12 * centred.var() else Undefined.NO_VARIATION
