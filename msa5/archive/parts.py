"""Reading document.json: the cover and the reports of a format 2 file, filled with recomputed results."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import Any

from msa5.archive.attachments import change_results
from msa5.archive.comparison import Line, plain
from msa5.archive.figures import SYMBOLS, figure_text
from msa5.archive.pages.page import Page
from msa5.archive.rebuilding import Wording, unspelled
from msa5.archive.recomputing import Recomputed
from msa5.kinds.change import SECTION as CHANGE_SECTION
from msa5.kinds.change import Change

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

    @property
    def change(self) -> Change | None:
        """What changed, as the data gives it, if this part compares its subject with one earlier study."""
        return self.subject.changes[self.entry["studies"][1]] if self.subject and len(self.further) == 1 else None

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

    @cached_property
    def wording(self) -> list[Wording]:
        """The lines that msa5 printed, each with its page. A character that no font had stands as itself."""
        texts = ["".join(plain(run.text) for run in page.body) for page in self.pages]
        printed, starts = "".join(texts), [0, *accumulate(map(len, texts[:-1]))]
        found, position = [], 0
        for line in (each for each in self.entry["lines"] if each.get("role") != "own"):
            cells = [self._text(cell) for cell in line["cells"]]
            text = plain("".join(cells))
            start = printed.find(text, position)
            page = self.pages[bisect_right(starts, max(start, position)) - 1]
            position = start + len(text) if start >= 0 else position
            found.append(Wording(line.get("role", ""), list(map(unspelled, cells)), page.position))
        return found

    def _text(self, cell: Any) -> str:
        return "".join(piece if isinstance(piece, str) else self._figure(piece) for piece in pieces_of(cell))

    def _figure(self, piece: Mapping[str, Any]) -> str:
        key, digits = tuple(piece["key"]), piece["digits"]
        of_change = self.change if key[0] == CHANGE_SECTION else None
        value = (change_results(of_change) if of_change else self.studies[piece["study"]].results)[key]
        if self.entry["decimal_mark"] not in (".", ",") or not 0 <= (digits or 0) <= _MOST_DIGITS:
            raise ValueError("a figure has an impossible format")
        if self.subject and piece["study"] not in self.entry["studies"]:
            raise ValueError("a figure is taken from another study")
        return figure_text(value, digits, self.entry["decimal_mark"], piece["percent"])


def pieces_of(cell: Any) -> Sequence[Any]:
    return [cell] if isinstance(cell, str) else list(cell)


def page_count(document: Mapping[str, Any]) -> int:
    return int(document["parts"][-1]["pages"][1])


def read_parts(document: Mapping[str, Any], studies: Sequence[Recomputed], pages: Sequence[Page]) -> list[Part]:
    """Every page must belong to one part, and every study to at least one."""
    parts = [Part(each, pages[each["pages"][0] - 1 : each["pages"][1]], studies) for each in document["parts"]]
    shared_out = [page for part in parts for page in part.pages] == list(pages) and all(part.pages for part in parts)
    if not shared_out or {number for part in parts for number in part.entry["studies"]} != set(range(len(studies))):
        raise ValueError("the document does not account for every page and study")
    if any(line.get("role") == "own" for part in parts if not part.entry["own_blocks"] for line in part.entry["lines"]):
        raise ValueError("the document has a block of the author's own, but names no template")
    return parts
