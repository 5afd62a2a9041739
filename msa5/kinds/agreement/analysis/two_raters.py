"""Cohen's kappa without a study around it: from two lists of ratings, or from a table of counts."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from msa5.kinds.agreement.analysis.comparisons import Comparison, compare
from msa5.kinds.agreement.analysis.crosscheck import cross_check
from msa5.kinds.agreement.analysis.model import Statistics
from msa5.kinds.agreement.build.categories import natural_order
from msa5.kinds.agreement.study import MAX_CATEGORIES, Study
from msa5.observations import MAX_RATINGS
from msa5.settings import Settings
from msa5.settings.parsing import validated
from msa5.settings.rules import built_in_rules
from msa5.stats.counting import BLANK, Ratings
from msa5.text.errors import InputError
from msa5.text.messages import msg
from msa5.text.values import as_text, label_key, tidy


def cohen_kappa(
    a: Iterable[Any], b: Iterable[Any], *, order: Sequence[Any] = (), confidence: float = 0.95
) -> Comparison:
    """Cohen's kappa (1960) of two appraisers who rated the same parts once, checked against statsmodels.

    Parameters
    ----------
    a, b : iterable
        The two appraisers' ratings, part by part. A pair with None, NaN or an empty text is left out.
        Two pandas Series are joined by their index.
    order : sequence, optional
        The grades from low to high. It adds the weighted kappas.
    confidence : float, default 0.95
        The level of the intervals.

    Returns
    -------
    Comparison
        Kappa with its cross-tab, intervals and tests.

    Raises
    ------
    InputError
        If the ratings cannot be paired, have no label in common, or use one that `order` lacks.
    CrossCheckError
        If statsmodels does not confirm a figure.

    References
    ----------
    .. [1] Cohen, J. (1960). A coefficient of agreement for nominal scales. Educational and Psychological
       Measurement, 20, 37-46.

    Examples
    --------
    >>> kappa = cohen_kappa(["OK", "OK", "NOK", "NOK"], ["OK", "OK", "NOK", "OK"])
    >>> kappa.kappa, kappa.landis_koch
    (0.5, 'moderate')
    """
    import pandas as pd

    if isinstance(a, pd.Series) and isinstance(b, pd.Series) and not a.index.equals(b.index):
        if not (a.index.is_unique and b.index.is_unique and set(a.index) == set(b.index)):
            raise InputError(msg("The two Series have different indexes. To pair them by position, pass lists."))
        b = b.reindex(a.index)
    first, second = (["" if pd.isna(value) else tidy(as_text(value)) for value in each] for each in (a, b))
    if len(first) != len(second):
        raise InputError(
            msg("The two lists must be equally long, not {first} and {second}.", first=len(first), second=len(second))
        )
    settings = validated(Settings, {"order": list(order), "confidence": confidence})
    keys = {text: label_key(text) for text in dict.fromkeys(first + second) if text}
    labels = {key: text for text, key in reversed(keys.items())}
    categories = settings.order or tuple(sorted(labels.values(), key=natural_order))
    position = {label_key(category): index for index, category in enumerate(categories)}
    if foreign := [labels[key] for key in labels if key not in position]:
        raise InputError(msg("order does not list {labels:q}.", labels=foreign))
    if not keys:
        raise InputError(msg("There are no ratings."))
    used = [{keys[text] for text in each if text} for each in (first, second)]
    if min(map(len, used)) > 1 and not used[0] & used[1]:
        raise InputError(msg("The two lists have no label in common. Write the ratings the same way in both."))
    if len(categories) > MAX_CATEGORIES:
        raise InputError(msg("The study has {count} categories; the limit is 50.", count=len(categories)))
    codes = [[position[keys[text]] if text else BLANK for text in each] for each in (first, second)]
    return _checked(np.array(codes, np.int8), categories, settings)


def kappa_from_counts(rows: Sequence[Sequence[str]], settings: Settings) -> Comparison:
    """From a square table of counts as typed: rows are appraiser A's categories, columns B's."""
    cells = [[cell.strip() for cell in row] for row in rows]
    k = len(cells)
    if not 2 <= k <= MAX_CATEGORIES or any(len(row) != k for row in cells):
        raise InputError(msg("The table must be square, with 2 to 50 rows, as in 45,5 10,40."))
    if wrong := [cell for row in cells for cell in row if not re.fullmatch("[0-9]{1,9}", cell)]:
        raise InputError(msg("{text:q} is not a count. Counts are whole numbers from 0.", text=wrong[0]))
    counts = np.array([[int(cell) for cell in row] for row in cells])
    if not 0 < 2 * counts.sum() <= MAX_RATINGS:
        raise InputError(msg("The counts must add up to between 1 and 1,000,000."))
    categories = tuple(str(number) for number in range(1, k + 1))
    ratings = np.array(np.divmod(np.repeat(np.arange(k * k), counts.ravel()), k), np.int8)
    return _checked(ratings, categories, settings)


def _checked(ratings: Ratings, categories: tuple[str, ...], settings: Settings) -> Comparison:
    parts = ratings.shape[1]
    study = Study(
        parts=tuple(map(str, range(parts))),
        appraisers=("A", "B"),
        categories=categories,
        trials=((0,), (0,)),
        ratings=ratings[:, None],
        standard=np.full(parts, BLANK, np.int8),
        reference_values=np.full(parts, np.nan),
        accept=(),
        settings=settings,
        rules=built_in_rules("aiag"),
    )
    comparison = compare(study.ratings[0], study.ratings[1], ("A", "B"), categories, settings.confidence, study.scores)
    cross_check(Statistics(study, cohen=(comparison,)))
    return comparison
