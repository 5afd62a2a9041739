"""The text that this release would print for an attached study, and where a report's own text departs from it.

A departure is no fault, since every release may word its reports anew. It is shown, so that nothing can be rewritten
out of sight. `contradictions` finds the departures that no change of wording explains.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from functools import cached_property
from typing import Any, cast

from msa5.archive.comparison import common_start, plain, quoted
from msa5.kinds import document_of, kind_of
from msa5.kinds.protocol import AnyResult
from msa5.kinds.provenance import CrossCheck
from msa5.text.messages import Language, Message, msg

_RELEASE = re.compile(r"\bmsa5 \d[\w.+]*")
_SPELLED = re.compile(r"\[U\+((?:10|[0-9A-F])?[0-9A-F]{4})\]")
_WORDS_AROUND = 6


@dataclass(frozen=True)
class Wording:
    """A paragraph or a table's row, with its role as in document.json. `page` is 0 for one that was not printed."""

    role: str
    cells: Sequence[str]
    page: int = 0

    @cached_property
    def words(self) -> tuple[str, ...]:
        """What two lines are compared by. The release's number is left out."""
        return tuple(filter(None, map(plain, _RELEASE.sub("msa5", " ".join(self.cells)).split())))


@dataclass(frozen=True)
class Rebuilt:
    """A study's report as this release would print it, and the figure that a package's cover would give for it."""

    title: str
    lines: Sequence[Wording]
    key_figure: str

    @classmethod
    def of(cls, result: AnyResult, cross_check: Mapping[str, Any], spelled: str) -> Rebuilt:
        """`cross_check` and `spelled` are as stored: they tell of the author's computer, not of this one."""
        from msa5.document.html import transcribed_html  # A file of format 1 needs neither templates nor charts.

        result = replace(cast(Any, result), cross_check=CrossCheck(**cross_check))
        _, (part,) = transcribed_html(document_of(result), spelled)
        digest = kind_of(result).summarise(result, Language(result.study.settings.language))
        lines = [Wording(line.role, list(map(unspelled, line.texts))) for line in part.lines]
        return cls(part.running[0], lines, digest.key_figure)

    def lines_without(self, own_blocks: Sequence[str]) -> list[Wording]:
        """What is left where the author's own templates replace some blocks. The letterhead is the first line."""
        roles = {
            role for block, role in (("header.html", "fields"), ("signoff.html", "signoff")) if block in own_blocks
        }
        return [line for line in self.lines["letterhead.html" in own_blocks :] if line.role not in roles]


def unspelled(text: str) -> str:
    """[U+4E2D] becomes the character again."""
    return _SPELLED.sub(lambda match: chr(int(match[1], 16)), text)


def spelled_in(document: bytes) -> str:
    """The characters that no font of the author's had, and that the attached document gives by their numbers."""
    return "".join(sorted({chr(int(number, 16)) for number in _SPELLED.findall(document.decode())}))


def departures(shown: Sequence[Wording], today: Sequence[Wording]) -> Iterator[Message]:
    """Each line, or run of lines, that the report has and today's has not, or the other way round."""
    matcher = SequenceMatcher(None, [line.words for line in shown], [line.words for line in today], autojunk=False)
    for change, start, end, today_start, today_end in matcher.get_opcodes():
        found, wanted = shown[start:end], today[today_start:today_end]
        if change == "delete":
            yield msg("Page {page} says {found:q}, which this release does not print.", **_about(found, wanted))
        elif change == "insert":
            page = shown[max(start - 1, 0)].page if shown else 1
            yield msg("Page {page} leaves out {wanted:q}.", page=page, wanted=quoted(_texts(wanted)))
        elif change == "replace":
            pairs = [([one], [other]) for one, other in zip(found, wanted, strict=False)]
            for pair in pairs if len(found) == len(wanted) else [(found, wanted)]:
                yield msg("Page {page} says {found:q}; this release prints {wanted:q}.", **_about(*pair))


def _texts(lines: Sequence[Wording]) -> list[str]:
    return [word for line in lines for cell in line.cells for word in cell.split()]


def _about(found: Sequence[Wording], wanted: Sequence[Wording]) -> dict[str, object]:
    """The page and both texts, from shortly before the first word that differs."""
    one, other = _texts(found), _texts(wanted)
    start = max(common_start(one, other) - _WORDS_AROUND, 0)
    cut = ["…"] if start else []
    return {"page": found[0].page, "found": quoted(cut + one[start:]), "wanted": quoted(cut + other[start:])}
