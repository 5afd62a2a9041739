"""The cells that several tables share."""

from __future__ import annotations

from collections.abc import Iterable
from functools import reduce
from urllib.parse import quote

from msa5.document.model import Cell, verdict_cell
from msa5.plant.points import CONCERNS, Concern
from msa5.plant.state import Standing
from msa5.text.messages import Text, msg
from msa5.verdict import VERDICTS, Verdict

_GRADES = {
    Concern.UNACCEPTABLE: Verdict.UNACCEPTABLE,
    Concern.APPRAISER_FAILED: Verdict.UNACCEPTABLE,
    Concern.MISSES: Verdict.MARGINAL,
    Concern.MARGINAL: Verdict.MARGINAL,
    Concern.DUE: None,
}
"""Any other concern is a lack of evidence."""


def joined(items: Iterable[object]) -> Text:
    """The items that are not empty, in one line."""
    given = [item if isinstance(item, str) else msg("{text}", text=item) for item in items if item]
    return reduce(lambda first, second: msg("{first} · {second}", first=first, second=second), given) if given else ""


def concern_cell(concern: Concern, standing: Standing | None = None) -> Cell:
    word = with_concession(CONCERNS[concern], standing) if standing else CONCERNS[concern]
    return Cell(word, _GRADES.get(concern, Verdict.INCOMPLETE))


def standing_verdict(standing: Standing) -> Cell:
    assert standing.verdict
    if standing.retired:
        return Cell(VERDICTS[standing.verdict])
    if standing.verdict is Verdict.ACCEPTABLE:
        return verdict_cell(standing.verdict)
    return Cell(with_concession(VERDICTS[standing.verdict], standing), standing.verdict)


def with_concession(word: Text, standing: Standing) -> Text:
    if standing.concession_until:
        return msg("{verdict}, concession until {date}", verdict=word, date=standing.concession_until)
    return word


def gauge_cell(standing: Standing) -> Cell:
    """It leads to the report of the study that gives the verdict."""
    return Cell(standing.label, link=quote(standing.study.report) if standing.study else "")


def use_of(standing: Standing) -> Text:
    """What the gauge checks there: the characteristic with its class, and the part."""
    characteristic = standing.characteristic
    if standing.special_class:
        characteristic = f"{characteristic} ({standing.special_class})".strip()
    return joined([characteristic, standing.part_number])
