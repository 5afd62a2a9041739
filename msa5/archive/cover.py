"""Holding a package's cover to the studies that it encloses."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from msa5.archive.comparison import plain, quoted, says
from msa5.archive.contradictions import has_other_results
from msa5.archive.figures import SYMBOLS, is_better
from msa5.archive.parts import Part
from msa5.archive.rebuilding import Wording
from msa5.archive.recomputing import Recomputed
from msa5.text.messages import LANGUAGES, Language, Message, msg
from msa5.verdict import VERDICTS, Verdict


def cover_differences(parts: Sequence[Part]) -> Iterator[Message]:
    cover, *enclosed = parts
    if enclosed and cover.is_acceptable and (found := list(_banner(parts))):
        yield from found
    elif enclosed and not cover.subject:
        rows = [line for line in cover.wording if line.role == "row" and line.cells]
        # A page that compares two enclosed studies has no row of its own.
        reported = {part.entry["studies"][0] for part in enclosed if part.subject and not part.further}
        listed = [part for part in enclosed if not (part.further and part.entry["studies"][0] in reported)]
        yield from (failure for part in listed for failure in _entry(rows, part))


def _entry(rows: Sequence[Wording], part: Part) -> Iterator[Message]:
    """A study's rows in the index are those that end with its page."""
    study, page = part.subject, part.pages[0].position
    own = [row for row in rows if row.cells[-1] == str(page)]
    if not (own or _passes(part) or part.entry["answered"]) and part.pages[0].banner:
        yield msg("The cover leaves out the study on page {page}, which does not pass.", page=page)
    if not study:
        return
    for row in own:
        claims = [claim for cell in row.cells if (claim := _claim(cell))]
        if claims and all(is_better(claim, study.verdict) for claim in claims):
            yield msg(
                "Page {cover} says {found:q}, but the study on page {page} is {verdict}.",
                cover=row.page,
                found=quoted(row.cells[:-1]),
                page=page,
                verdict=VERDICTS[study.verdict],
            )
        if claims and study.rebuilt and study.verdict is study.today:
            figure = study.rebuilt.key_figure
            yield from (says(row.page, cell, figure) for cell in row.cells if has_other_results(cell, figure))


def _claim(cell: str) -> str | None:
    """The verdict that a cell states, by its sign or by its word alone."""
    for verdict, sign in SYMBOLS.items():
        words = (plain(Language(code).say(VERDICTS[Verdict(verdict)])) for code in LANGUAGES)
        if cell.startswith(sign) or plain(cell) in words:
            return verdict
    return None


def _banner(parts: Sequence[Part]) -> Iterator[Message]:
    """A cover may be acceptable only if each enclosed study is, or was answered by one of the same gauge that is."""
    cover = parts[0]
    passed = [part.subject for part in parts if _passes(part) and (part.subject or part is not cover)]
    for part in parts:
        # The further studies of a comparison are earlier ones, which its first is meant to answer.
        excused: list[Recomputed | None] = [each for each in part.further if each.verdict is not Verdict.ACCEPTABLE]
        fails = not _passes(part) and bool(part.subject or part.pages[0].banner)
        excused += [part.subject] if fails else []
        answered = all(any(_may_be_one_gauge(study, other) for other in passed) for study in excused)
        if not answered or (fails and not part.entry["answered"]):
            yield msg(
                "Page 1 says {found:q}, but the study on page {page} does not pass.",
                found=cover.pages[0].verdict,
                page=part.pages[0].position,
            )


def _passes(part: Part) -> bool:
    return part.subject.verdict is Verdict.ACCEPTABLE if part.subject else part.is_acceptable


def _may_be_one_gauge(one: Recomputed | None, other: Recomputed | None) -> bool:
    """None is an outside study. Ids differ in spelling, so only their digits tell two gauges apart for sure."""
    if not (one and other):
        return one is other
    digits = [re.sub(r"\D", "", plain(each.settings.gauge_id)) for each in (one, other)]
    return digits[0] == digits[1] or not all(digits)
