"""The report of a study that qualifies people: a certificate on page one, and the usual details behind it."""

from __future__ import annotations

import datetime as dt
from dataclasses import replace

from msa5.document.model import NOT_APPLICABLE, Banner, Cell, Chart, Document, Medium, Table, name
from msa5.kinds.agreement import report
from msa5.kinds.agreement.analysis.result import Result
from msa5.kinds.agreement.digest import appraisers
from msa5.settings.plant import add_months
from msa5.text.messages import msg
from msa5.verdict import VERDICTS, Verdict

_MOST_ON_PAGE_ONE = 12
"""With more people, page one has no room for a line each besides the scorecard."""


def document(result: Result, medium: Medium) -> Document:
    usual, settings = report.document(result, medium), result.study.settings
    if settings.purpose != "appraiser":
        return usual
    expires = add_months(settings.date, settings.interval_months) if settings.date else None
    grades = dict(zip(result.study.appraisers, (each.grade for each in appraisers(result)), strict=True))
    people = _people(grades, expires)
    opening = [block for block in usual.opening if not isinstance(block, Chart)]
    is_crowded = medium is Medium.PAGES and len(grades) > _MOST_ON_PAGE_ONE
    first, *others = usual.sections
    return replace(
        usual,
        title=msg("Certificate of qualification"),
        subtitle=msg("Attribute inspection · {people}", people=tuple(map(name, grades))),
        banner=_banner(result, grades, expires),
        opening=opening if is_crowded else [people, *opening],
        sections=[replace(first, blocks=[people, *first.blocks]), *others] if is_crowded else usual.sections,
    )


def _banner(result: Result, grades: dict[str, Verdict], expires: dt.date | None) -> Banner:
    qualified = sum(grade is Verdict.ACCEPTABLE for grade in grades.values())
    if not qualified:
        return Banner(result.verdict, msg("Not qualified"), result.reason)
    term = msg("Valid until {date}.", date=expires) if expires else msg("Not valid until the study is given a date.")
    if result.verdict is Verdict.ACCEPTABLE:
        return Banner(result.verdict, msg("Qualified"), result.reason, term)
    # All may meet their own limits and yet disagree with each other.
    word = msg("Not all qualified") if qualified < len(grades) else VERDICTS[result.verdict]
    return Banner(result.verdict, word, result.reason, term)


def _people(grades: dict[str, Verdict], expires: dt.date | None) -> Table:
    rows = [
        [person, Cell(msg("Qualified"), grade), expires or NOT_APPLICABLE]
        if grade is Verdict.ACCEPTABLE
        else [person, Cell(msg("Not qualified"), grade), NOT_APPLICABLE]
        for person, grade in grades.items()
    ]
    head = [msg("Appraiser"), msg("Verdict"), msg("Valid until")]
    return Table(msg("By each person's own figures"), [head], rows, text_columns=range(3), style="scorecard")
