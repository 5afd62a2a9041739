"""Page one's charts: the criterion that decided, and the kappas, each against its limits."""

from __future__ import annotations

import math

from msa5.document.model import Chart, name
from msa5.kinds.agreement.analysis.judge import badness
from msa5.kinds.agreement.analysis.model import Score
from msa5.kinds.agreement.analysis.result import Result
from msa5.kinds.agreement.analysis.wording import SECTIONS, pair_name
from msa5.kinds.criterion_chart import ChartRow, criterion_chart
from msa5.kinds.grading import confidence_level
from msa5.kinds.measures import LIMIT_NAMES
from msa5.settings.rules import CRITERIA, ERROR_RATES, KAPPAS
from msa5.stats.figures import undefined_first
from msa5.text.messages import Text, msg
from msa5.verdict import Verdict

CHART_ROWS = 10
"""So many fit page one beside the scorecard."""
_CROWDED, _CROWDED_CHART_ROWS = 6, 6  # With more appraisers, the scorecard leaves the chart only so many rows.
FEW_APPRAISERS = 4
"""With more, long names are shortened, charts are set tighter, and page one holds only one chart."""


def deciding_chart(result: Result) -> Chart | None:
    """The criterion that gave the verdict, unless it is a kappa. A pass shows %GRR if that is judged."""
    scores = result.judgement.scores
    leading = result.judgement.deciding
    if result.verdict is Verdict.ACCEPTABLE:
        leading = next((score for score in scores if score.criterion == "percent_grr"), None)
    if leading is None or leading.criterion in KAPPAS:
        return None
    title: Text = CRITERIA[leading.criterion]
    alike = sorted((score for score in scores if score.criterion == leading.criterion), key=badness, reverse=True)
    shown = set(alike[: _most_rows(result)])
    rows = [_row(score) for score in scores if score in shown]
    level = confidence_level(result.study.settings.confidence)
    if leading.section == "grey_zone":
        title, rows = _zones(result, leading)
    elif leading.criterion in ERROR_RATES:
        title = msg("{title} with {level} intervals by part", title=title, level=level)
    elif leading.interval:
        title = msg("{title} with {level} intervals", title=title, level=level)
    if len(shown) < len(alike):
        title = msg("{title}: the worst {shown} of {count}", title=title, shown=len(shown), count=len(alike))
    return criterion_chart(title, leading.criterion, leading.limits, rows, _row_height(result, rows))


def _row(score: Score) -> ChartRow:
    label = name(score.appraiser)
    if score.category:
        label = msg("{appraiser}, {table}", appraiser=score.appraiser, table=score.category[:20])
    low, high = (score.interval.low, score.interval.high) if score.interval else (math.nan, math.nan)
    return label, float(score.value), float(low), float(high)


def _zones(result: Result, score: Score) -> tuple[Text, list[ChartRow]]:
    assert result.grey_zone
    specification, is_grr = result.study.specification, score.criterion == "percent_grr"
    share = specification.percent_grr if is_grr else specification.percent_of_tolerance
    zones = result.grey_zone.judged.items()
    rows: list[ChartRow] = [(LIMIT_NAMES[side], float(share(zone.width)), math.nan, math.nan) for side, zone in zones]
    return CRITERIA["percent_grr"] if is_grr else msg("Grey zone, in percent of the tolerance"), rows


def kappa_chart(result: Result) -> Chart | None:
    """The kappas that decided, or else those that the rule set judges: Cohen's, unless it has only Fleiss'."""
    rules, deciding = result.study.rules, result.judgement.deciding
    criterion = "fleiss_kappa" if rules.fleiss_kappa and not rules.cohen_kappa else "cohen_kappa"
    if deciding and deciding.criterion in KAPPAS:
        criterion = deciding.criterion
    rows: list[ChartRow]
    if criterion == "fleiss_kappa":
        title = CRITERIA[criterion]
        labels = {"within": msg("within"), "each_vs_standard": msg("vs standard")}
        rows = [
            (
                msg("{appraiser}, {table}", appraiser=line.appraiser, table=labels[key])
                if line.appraiser
                else SECTIONS[key],
                float(line.fleiss.overall.kappa),
                math.nan,
                math.nan,
            )
            for key, table in result.agreements.items()
            for line in table
        ]
    else:
        level = confidence_level(result.study.settings.confidence)
        title = msg("{title} with {level} intervals by part", title=CRITERIA[criterion], level=level)
        rows = [
            (pair_name(each), float(each.kappa), float(each.ci.low), float(each.ci.high)) for each in result.comparisons
        ]
    if not rows:
        return None
    most = _most_rows(result)
    if len(rows) > most:
        title = msg("{title}: the lowest {shown} of {count}", title=title, shown=most, count=len(rows))
        rows = sorted(rows, key=lambda row: undefined_first(row[1]))[:most]
    # Green bands would suggest a pass that an incomplete study has not earned.
    limits = None if result.verdict is Verdict.INCOMPLETE else rules.criteria.get(criterion)
    return criterion_chart(title, criterion, limits, rows, _row_height(result, rows))


def _most_rows(result: Result) -> int:
    return CHART_ROWS if len(result.study.appraisers) <= _CROWDED else _CROWDED_CHART_ROWS


def _row_height(result: Result, rows: list[ChartRow]) -> float:
    return 13 if len(rows) <= _CROWDED_CHART_ROWS and len(result.study.appraisers) <= FEW_APPRAISERS else 10.5
