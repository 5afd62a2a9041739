"""Whether a verdict could easily have come out otherwise."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import permutations

import numpy as np

from msa5.kinds.agreement.analysis.judge import badness
from msa5.kinds.agreement.analysis.model import Judgement, Score, Statistics
from msa5.kinds.agreement.analysis.wording import score_name, score_number
from msa5.settings.rules import KAPPAS
from msa5.stats.cohen import simple_kappa
from msa5.stats.counting import Ratings, complete_parts, cross_tab
from msa5.stats.figures import Figure
from msa5.stats.fleiss import fleiss, fleiss_against
from msa5.text.messages import Message, msg
from msa5.verdict import Verdict

# Trying every possible change would take longer than the analysis. So only the kappas nearest to failing are tried,
# with changes among the most frequent categories. Fleiss' kappa costs more to compute, and gets fewer.
_KAPPAS_TRIED = 3
_CATEGORIES_TRIED = 6
_FLEISS_CATEGORIES_TRIED = 3


def fragility(figures: Statistics, judgement: Judgement) -> Message | None:
    """A verdict is fragile if one rating would change it, or else if an interval reaches another verdict."""
    verdict = judgement.verdict
    if verdict is Verdict.INCOMPLETE:
        return None
    scores = sorted(
        (score for score in judgement.scores if score.grade is not Verdict.INCOMPLETE), key=badness, reverse=True
    )
    deciding = [score for score in scores if score.grade is verdict]

    def changes(score: Score, value: Figure) -> bool:
        grade = score.grade_of(value)
        if grade is Verdict.INCOMPLETE:
            return False
        return grade.severity > verdict.severity or (deciding == [score] and grade is not verdict)

    kappas = [score for score in scores if score.criterion in KAPPAS][:_KAPPAS_TRIED]
    for score in (each for each in scores if each.counts or each in kappas):
        if any(changes(score, value) for value in _one_rating_away(figures, score)):
            return msg(
                "Fragile: one rating could move {figure} across a limit and change the verdict.",
                figure=score_name(score),
            )

    def grades(score: Score) -> list[int]:
        ends = (score.interval.low, score.interval.high) if score.interval else (score.value,)
        return [score.grade_of(end).severity for end in ends]

    worse = [score for score in scores if max(grades(score)) > verdict.severity]
    could_improve = all(min(grades(score)) < verdict.severity for score in deciding)
    for score in worse or (deciding if could_improve else []):
        if score.interval:
            low, high = (score_number(score, float(end)) for end in (score.interval.low, score.interval.high))
            return msg(
                "Fragile: the interval of {figure}, {low} to {high}, straddles a limit.",
                figure=score_name(score),
                low=low,
                high=high,
            )
    return None


def _one_rating_away(figures: Statistics, score: Score) -> Iterator[Figure]:
    if score.counts:
        count, total = score.counts.count, score.counts.total
        yield from (100 * other / total for other in (count - 1, count + 1) if 0 <= other <= total)
    elif score.criterion == "cohen_kappa":
        table = next(
            np.array(c.counts)
            for c in figures.comparisons
            if (c.appraiser, c.versus) == (score.appraiser, score.versus)
        )
        frequent = np.argsort(-table.sum(axis=0))[:_CATEGORIES_TRIED]
        for side in (table, table.T) if score.versus else (table,):  # The standard itself is not a rating.
            for old, new in permutations(frequent, 2):
                for other in (old, new):
                    if side[old, other]:
                        changed = side.copy()
                        changed[[old, new], other] += (-1, 1)
                        yield simple_kappa(changed)
    else:
        study, k = figures.study, len(figures.study.categories)
        columns = study.columns(study.appraisers.index(score.appraiser)) if score.appraiser else study.all_columns
        if score.section in ("within", "between"):
            yield from (fleiss(changed, k).overall.kappa for changed in _changed(complete_parts(columns), None))
        else:
            for changed in _changed(columns, study.standard):
                yield fleiss_against([cross_tab(column, study.standard, k) for column in changed]).overall.kappa


def _changed(columns: Ratings, standard: Ratings | None) -> Iterator[Ratings]:
    """Copies with one rating changed: a slip on a part that had none, or a lone slip put right."""
    if len(columns) < 2:
        return
    usual = np.sort(columns, axis=0)[len(columns) // 2] if standard is None else standard
    slips = ((columns != usual) & (columns >= 0)).sum(axis=0)
    frequent = np.argsort(-np.bincount(usual[usual >= 0]))[:_FLEISS_CATEGORIES_TRIED]
    edits = [
        (0, part, new)
        for old, new in permutations(frequent, 2)
        for part in np.flatnonzero((slips == 0) & (usual == old))[:1]
    ]
    for category in frequent:
        for part in np.flatnonzero((slips == 1) & (usual == category))[:1]:
            edits.append((int((columns[:, part] != category).argmax()), part, category))
    for column, part, rating in edits:
        changed = columns.copy()
        changed[column, part] = rating
        yield changed
