"""Comparing the pages of a format 2 file with the document that it carries, filled with recomputed results.

Nothing here depends on the release that made the file.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from msa5.archive.comparison import (
    Printed,
    body_of,
    difference,
    differences,
    plain,
    quoted,
    running_differences,
    says,
)
from msa5.archive.contradictions import contradictions
from msa5.archive.cover import cover_differences
from msa5.archive.figures import SYMBOLS, is_graded_figure
from msa5.archive.format1.study import Words
from msa5.archive.parts import Part, pieces_of
from msa5.archive.rebuilding import Wording, departures, unspelled
from msa5.archive.recomputing import Recomputed
from msa5.kinds.change import OUTCOMES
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


def page_differences(parts: Sequence[Part]) -> Iterator[Message]:
    for part in parts:
        first = part.pages[0].position
        found = [
            *running_differences(part.entry["running"], part.pages, "style.html" in part.entry["own_blocks"]),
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
            found = found or list(_contradictions(part, part.subject))
        yield from (*found, *_foreign_pages(part))
    yield from cover_differences(parts)


def is_rebuilt(part: Part) -> bool:
    """Whether it is one study's own report, which this release can print again. A comparison of two is not."""
    rebuilt = part.subject and part.subject.rebuilt
    return bool(rebuilt and part.entry["running"][0] == rebuilt.title)


def rewordings(part: Part) -> Iterator[Message]:
    """Where the report departs from the one that this release would print."""
    return departures(part.wording, _today(part))


def _today(part: Part) -> list[Wording]:
    rebuilt = part.subject and part.subject.rebuilt
    return rebuilt.lines_without(part.entry["own_blocks"]) if rebuilt else []


def _contradictions(part: Part, study: Recomputed) -> Iterator[Message]:
    """In a comparison, a table may be about either study."""
    if is_rebuilt(part) or not part.further:
        yield from contradictions(part.wording, _today(part), study.typed, study.verdict is study.today)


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
            shown = unspelled(text)
            if not _words(language.say(value)) <= _words(shown):
                yield says(part.pages[0].position, quoted([label, text]), quoted([label, language.say(value)]))


def _words(text: str) -> set[str]:
    return set(map(plain, re.findall(r"[^\W_]+", text)))


def _unkeyed_grades(part: Part) -> Iterator[Message]:
    for line in part.entry["lines"]:
        for pieces in filter(is_graded_figure, map(pieces_of, line["cells"])):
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
