"""Comparing the pages of a format 2 file with the document that it carries, filled with recomputed results.

Nothing here depends on the release that made the file, or on a template.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any

from msa5.archive.attachments import change_results
from msa5.archive.comparison import (
    Line,
    Printed,
    body_of,
    difference,
    differences,
    plain,
    quoted,
    running_differences,
    says,
)
from msa5.archive.figures import SYMBOLS, figure_text, is_graded_figure
from msa5.archive.format1.study import Words
from msa5.archive.pages.page import Page
from msa5.archive.recomputing import Recomputed
from msa5.kinds.change import OUTCOMES, Change, change_between
from msa5.kinds.change import SECTION as CHANGE_SECTION
from msa5.settings import HEADER_FIELDS
from msa5.text.messages import LANGUAGES, Language, Message, msg
from msa5.verdict import VERDICTS, Verdict

# The header fields that say what was studied. Names of people are left out, since a report may withhold them.
_IDENTITY = (
    "part_number",
    "part_name",
    "revision",
    "gauge_id",
    "gauge_name",
    "characteristic",
    "specification",
    "date",
)
_ONLY_A_FIGURE = re.compile(r"[\s(]*-?\d+(?:[.,]\d+\s?%?|\s?%)[\s\d.,;/()%-]*")
_SPELLED = re.compile(r"\[U\+([0-9A-F]{4,6})\]")
_MOST_DIGITS = 15


@dataclass(frozen=True)
class Part:
    """A cover, or one study's report: its entry in document.json, and its pages."""

    entry: Mapping[str, Any]
    pages: Sequence[Page]
    studies: Sequence[Recomputed]
    """All that the file carries."""

    @property
    def subject(self) -> Recomputed | None:
        """The study that the banner judges."""
        return self.studies[self.entry["studies"][0]] if self.entry["studies"] else None

    @property
    def further(self) -> list[Recomputed]:
        return [self.studies[number] for number in self.entry["studies"][1:]]

    @cached_property
    def change(self) -> Change | None:
        """What changed, as the data gives it, if this part compares its subject with one earlier study."""
        if self.subject and len(self.further) == 1:
            return change_between(self.further[0].result, self.subject.result)
        return None

    @property
    def is_acceptable(self) -> bool:
        return self.pages[0].verdict.startswith(SYMBOLS["acceptable"])

    def cells(self, role: str) -> list[str]:
        """The texts of the lines that have a role: "fields", "signoff", "head", "row", "own", or none."""
        lines = (line for line in self.entry["lines"] if line.get("role", "") == role)
        return [self._text(cell) for line in lines for cell in line["cells"]]

    def is_signable(self, text: str) -> bool:
        """Whether a plain text belongs to the sign-off, be that msa5's or the author's own."""
        if "signoff.html" in self.entry["own_blocks"]:
            return text not in plain("".join(cell for line in self.lines() for cell in line.cells))
        return text in plain("".join(self.cells("signoff")))

    def lines(self) -> list[Line]:
        lines, head, last_role = [], "", ""
        for line in self.entry["lines"]:
            cells, role = [self._text(cell) for cell in line["cells"]], line.get("role", "")
            if role == "head":
                head = (head if last_role == "head" else "") + "".join(cells)
            lines.append(Line(cells, head if role == "row" else "", role == "own", role in ("row", "fields")))
            last_role = role
        return lines

    def _text(self, cell: Any) -> str:
        return "".join(piece if isinstance(piece, str) else self._figure(piece) for piece in _pieces(cell))

    def _figure(self, piece: Mapping[str, Any]) -> str:
        key, digits = tuple(piece["key"]), piece["digits"]
        of_change = self.change if key[0] == CHANGE_SECTION else None
        value = (change_results(of_change) if of_change else self.studies[piece["study"]].results)[key]
        if self.entry["decimal_mark"] not in (".", ",") or not 0 <= (digits or 0) <= _MOST_DIGITS:
            raise ValueError("a figure has an impossible format")
        if self.subject and piece["study"] not in self.entry["studies"]:
            raise ValueError("a figure is taken from another study")
        return figure_text(value, digits, self.entry["decimal_mark"], piece["percent"])


def _pieces(cell: Any) -> Sequence[Any]:
    return [cell] if isinstance(cell, str) else list(cell)


def page_count(document: Mapping[str, Any]) -> int:
    return int(document["parts"][-1]["pages"][1])


def read_parts(document: Mapping[str, Any], studies: Sequence[Recomputed], pages: Sequence[Page]) -> list[Part]:
    """Every page must belong to one part, and every study to at least one."""
    parts = [Part(each, pages[each["pages"][0] - 1 : each["pages"][1]], studies) for each in document["parts"]]
    shared_out = [page for part in parts for page in part.pages] == list(pages) and all(part.pages for part in parts)
    if not shared_out or {number for part in parts for number in part.entry["studies"]} != set(range(len(studies))):
        raise ValueError("the document does not account for every page and study")
    return parts


def page_differences(parts: Sequence[Part]) -> Iterator[Message]:
    for part in parts:
        first = part.pages[0].position
        found = [
            *running_differences(part.entry["running"], part.pages),
            *differences(part.lines(), body_of(part.pages) or [Printed("", first)]),
        ]
        # The attached document may have been rewritten along with the pages, so it is held against the data too.
        if not found and part.subject:
            found = [
                *_verdict(part, part.subject),
                *_header(part, part.subject),
                *_unkeyed_grades(part),
                *_outcome(part),
            ]
        yield from (*found, *_foreign_pages(part))
    yield from _cover(parts)


def stated_figures(parts: Sequence[Part]) -> list[Message]:
    """The figures in the studies' tables that name no result, and that the author did not type either."""
    found = []
    for part in (each for each in parts if each.subject):
        studies = [part.studies[number] for number in part.entry["studies"]]
        typed = b",".join(data for each in studies for name, data in each.files.items() if name.startswith("ratings."))
        numbers = {float(each) for each in re.findall(rb"\d+(?:\.\d+)?", typed)}
        cells = (cell for line in part.entry["lines"] if line.get("role") == "row" for cell in line["cells"])
        for cell in (each for each in cells if isinstance(each, str) and _ONLY_A_FIGURE.fullmatch(each)):
            values = {float(each.replace(",", ".")) for each in re.findall(r"\d+(?:[.,]\d+)?", cell)}
            found += [msg("{text:q}", text=cell.strip())] if "%" in cell or not values <= numbers else []
    return found


def _verdict(part: Part, study: Recomputed) -> Iterator[Message]:
    """The sign must be the verdict's. The word may be any release's, but no other verdict's."""
    page, shown = part.pages[0], plain(part.pages[0].verdict)
    others = [each for each in Verdict if each is not study.verdict]
    words = {plain(Language(code).say(VERDICTS[each])) for code in LANGUAGES for each in others}
    words |= {plain(Words(code, "")(each.title())) for code in LANGUAGES for each in others}
    if not shown.startswith(SYMBOLS[study.verdict]) or shown[1:] in words:
        wanted = f"{SYMBOLS[study.verdict]} {Language(study.settings.language).say(VERDICTS[study.verdict])}"
        yield difference([wanted], [page.verdict], page.position)


def _outcome(part: Part) -> Iterator[Message]:
    """A comparison must not use the words of another outcome than its own."""
    if part.change and part.subject:
        say = Language(part.subject.settings.language).say
        starts = [plain(text) for text in part.cells("")]
        for outcome, words in OUTCOMES.items():
            if outcome is not part.change.outcome and any(text.startswith(plain(say(words))) for text in starts):
                yield difference([say(OUTCOMES[part.change.outcome])], [say(words)], part.pages[0].position)


def _header(part: Part, study: Recomputed) -> Iterator[Message]:
    """The value beside a label that this release knows must hold the study's own."""
    language = Language(study.settings.language)
    labels = {language.say(HEADER_FIELDS[key]): getattr(study.settings, key) for key in _IDENTITY}
    for label, text in pairwise(part.cells("fields")):
        if value := labels.get(label):
            shown = _SPELLED.sub(lambda match: chr(int(match[1], 16)), text)
            if not _words(language.say(value)) <= _words(shown):
                yield says(part.pages[0].position, quoted([label, text]), quoted([label, language.say(value)]))


def _words(text: str) -> set[str]:
    return set(map(plain, re.findall(r"[^\W_]+", text)))


def _unkeyed_grades(part: Part) -> Iterator[Message]:
    for line in part.entry["lines"]:
        for pieces in filter(is_graded_figure, map(_pieces, line["cells"])):
            text = plain(pieces[0])
            page = next((run.page for run in body_of(part.pages) if text in plain(run.text)), part.pages[0].position)
            yield msg(
                "Page {page} says {found:q}, which is no result of the study.", page=page, found=quoted(pieces[:1])
            )


def _foreign_pages(part: Part) -> Iterator[Message]:
    for page in part.pages:
        wanted = part.entry["foreign_pages"].get(str(page.position))
        shown = [(each.digest, each.veiled, each.opacity) for each in page.enclosed]
        if shown != ([(wanted, False, 1)] if wanted else []):
            yield msg("Page {page} does not show the page that was enclosed there.", page=page.position)


def _cover(parts: Sequence[Part]) -> Iterator[Message]:
    """A cover may be acceptable only if each enclosed study is, or was answered by one of the same gauge that is."""
    cover, *enclosed = parts
    if not (enclosed and cover.is_acceptable):
        return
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
