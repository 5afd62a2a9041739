"""The setting `anonymize`. The study itself gets other names, so that no page and no attachment can hold a real one."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from msa5.kinds.agreement.study import Study
from msa5.text.addresses import column_letters
from msa5.text.messages import Message, msg

_SHORTEST_WORD = 3
"""A shorter piece of a name, such as "de" or "2", also stands in texts that have nothing to do with it."""
_LETTER = r"[^\W\d_]"
_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ß": "ss"})
_FREE_TEXTS = ("notes", "report_number", "reference_source")
"""The header fields that may mention an appraiser."""


def anonymized(study: Study) -> Study:
    """The appraisers become A, B, C in the file's order, also where the notes or the file's name mention them."""
    letters = tuple(map(column_letters, range(len(study.appraisers))))
    if sorted(study.appraisers) == sorted(letters):
        return study
    redactor, source = _Redactor(_stand_ins(study.appraisers, letters)), study.source
    reading = (
        *redactor.redact(source.reading),
        msg("The appraisers are called {letters} in place of their names.", letters=letters),
    )
    texts = {key: redactor.redact(getattr(study.settings, key)) for key in _FREE_TEXTS}
    return replace(
        study,
        appraisers=letters,
        real_names=study.appraisers,
        settings=study.settings.model_copy(update={key: text for key, text in texts.items() if text}),
        source=replace(
            source, name=redactor.redact(source.name), reading=reading, doubts=redactor.redact(source.doubts)
        ),
    )


def redacted(text: str, names: Sequence[str], letters: Sequence[str]) -> str:
    """A text with each name, or part of one, replaced by its letter."""
    return str(_Redactor(_stand_ins(names, letters)).redact(text))


def _stand_ins(names: Sequence[str], letters: Sequence[str]) -> dict[str, str]:
    """Each whole name, and each first name, surname or badge number in it, with what replaces it."""
    words = [set(re.findall(rf"{_LETTER}+|\d+", name.lower())) for name in names]
    uses = Counter(word for each in words for word in each)
    stand_ins = {
        word: letter if uses[word] == 1 else "…"
        for each, letter in zip(words, letters, strict=True)
        for word in each
        # A word that all names share is a title, as in "Operator 1" and "Operator 2".
        if len(word) >= _SHORTEST_WORD and (uses[word] < len(names) or len(names) == 1)
    }
    whole = {name.lower(): letter for name, letter in zip(names, letters, strict=True)}
    stand_ins |= {
        name: letter for name, letter in whole.items() if len(name) >= (_SHORTEST_WORD if name.isdigit() else 2)
    }
    return {other: letter for name, letter in stand_ins.items() for other in _spellings(name)} | stand_ins


def _spellings(name: str) -> tuple[str, ...]:
    """How file names spell "müller": with the dots as a mark of their own, as "muller" and as "mueller"."""
    decomposed = unicodedata.normalize("NFD", name)
    bare = "".join(letter for letter in decomposed if not unicodedata.combining(letter))
    return decomposed, bare, name.translate(_UMLAUTS)


class _Redactor:
    def __init__(self, stand_ins: Mapping[str, str]) -> None:
        self._stand_ins = sorted(stand_ins.items(), key=lambda item: -len(item[0]))
        names = "|".join(f"({re.escape(name)})" for name, _ in self._stand_ins)
        self._pattern = re.compile(rf"(?<!{_LETTER})(?:{names})(?!{_LETTER})", re.IGNORECASE)

    def redact(self, item: Any) -> Any:
        """A text, a message or a tuple of them. A message's own words are ours, and stay."""
        if isinstance(item, Message):
            return Message(item.template, tuple((key, self.redact(value)) for key, value in item.parameters))
        if isinstance(item, tuple):
            return tuple(map(self.redact, item))
        if isinstance(item, str) and self._stand_ins:
            return self._pattern.sub(lambda match: self._stand_ins[(match.lastindex or 1) - 1][1], item)
        return item
