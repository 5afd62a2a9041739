"""What one heading says: a sense ("Part No."), or whose ratings of which trial lie below ("Rater B - Try 2")."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import lru_cache

from msa5.loader.vocabulary import Sense, tokens, word_key, word_keys, words

PARTS = (Sense.PART, Sense.WEAK_PART)
APPRAISERS = (Sense.APPRAISER, Sense.WEAK_APPRAISER)
TRIALS = (Sense.TRIAL, Sense.WEAK_TRIAL)
RATINGS = (Sense.RATING, Sense.WEAK_RATING, Sense.RATING_OR_STANDARD)
_LONGEST_HEADING = 200  # Characters. A longer text is a note.
_TRIAL_DIGITS = 3  # A longer number is a year or a staff number.
_BRACKETS = re.compile(r"[(\[（].*?[)\]）]")
_ORDINAL = re.compile(r"(?<=\d)(?:\.?[ºª°]|st|nd|rd|th|er|ère|ème)(?![^\W\d])")
# "Expert rating" is the standard, "Appraiser's rating" the rating, and "Teil / Part" the part.
_PRECEDENCE = (Sense.REFERENCE, Sense.STANDARD, Sense.DEFECT, Sense.RATING, Sense.PART, Sense.APPRAISER, Sense.TRIAL)
_UNITS = {"mm", "um", "μm", "cm", "in", "inch", "g", "kg", "nm", "s"}


@dataclass(frozen=True)
class Heading:
    """`names_appraiser` and `names_trial` say that it holds a word such as "Appraiser" or "Trial"."""

    text: str
    sense: Sense | None = None
    appraiser: str = ""
    trial: int | None = None
    names_appraiser: bool = False
    names_trial: bool = False


@lru_cache(maxsize=4096)
def read_heading(text: str) -> Heading:
    if not text or len(text) > _LONGEST_HEADING:
        return Heading(text, Sense.OTHER if text else None)
    if text.startswith("= ") or word_key(text) in ("yn", "jn"):  # "= Ref" and "Y/N" flag a match.
        return Heading(text, Sense.HELPER)
    plain = _ORDINAL.sub("", _BRACKETS.sub(" ", text).strip())
    if re.search(r"[(（]\d+[)）]", text) or not plain:
        plain = text
    sense = words().columns.get(word_key(text)) or _sense(plain)
    return Heading(text, sense) if sense else _rating_heading(text, plain)


def read_as_name(text: str) -> Heading:
    """The heading as an appraiser and trial, brackets included, though it holds a word that we know."""
    return _rating_heading(text, re.sub(r"[()\[\]（）]", " ", text))


def is_generic(name: str) -> bool:
    """C and "Appraiser 3" name nobody."""
    title = re.sub(r"[\W_]*(\d+|\b[A-Za-z])$", "", name)
    return not title or read_heading(title).sense in APPRAISERS


def unknown_words(text: str) -> list[str]:
    """The keys of the words that could be a name."""
    known = words()
    lists = (
        known.columns,
        known.helper,
        known.fillers,
        known.affixes,
        known.good,
        known.bad,
        known.ordinals,
        known.footer,
    )
    return [key for key in word_keys(text) if not key.isdecimal() and not any(key in each for each in lists)]


def _sense(text: str) -> Sense | None:
    known, keys = words(), word_keys(text)
    if text in ("#", "№"):
        return Sense.WEAK_PART
    if sense := known.columns.get(word_key(text)):
        return sense
    if known.remarks.intersection(keys):
        return Sense.OTHER
    if known.votes.intersection(keys) and any(known.columns.get(key) is Sense.STANDARD for key in keys):
        return Sense.STANDARD
    # "VS" compares two things. At the start of a heading, it is someone's initials.
    if known.helper.intersection(keys[keys[:1] == ["vs"] :]) or "%" in text or text.endswith("?") or "=" in text:
        return Sense.HELPER
    if _is_titled_initial(keys):
        return None
    core = [key for key in keys if key not in known.affixes and key not in _UNITS]
    if not core:
        return next(filter(None, map(known.columns.get, reversed(keys))), None)
    if sense := known.columns.get("".join(core)):
        return None if sense in RATINGS and len(keys[-1]) == 1 else sense  # "Result N" is N's.
    senses = [known.columns.get(key) for key in core]
    if None not in senses:
        return next((sense for sense in (*_PRECEDENCE, Sense.OTHER) if sense in senses), senses[0])
    # One language of a heading in two may be unknown to us.
    halves = {known.columns.get(word_key(half)) for half in text.split("/")} - {None}
    return halves.pop() if len(halves) == 1 and not any(key.isdigit() or len(key) == 1 for key in keys) else None


def _is_titled_initial(keys: list[str]) -> bool:
    """A letter or two after "Appraiser" are a name, whatever else they may abbreviate."""
    titled = len(keys) > 1 and words().columns.get(keys[0]) is Sense.APPRAISER
    return titled and len(keys[-1]) <= 2 and keys[-1] not in ("id", "no", "nr")


def _rating_heading(text: str, plain: str) -> Heading:
    found = tokens(plain)
    keys = [word_key(token[0]) for token in found]
    senses = [words().columns.get(key) for key in keys]
    numbers = {position: number for position, key in enumerate(keys) if (number := _number(key)) is not None}

    def is_affix(position: int) -> bool:
        """An affix counts only next to a number: in "Trial no. 2", but not in "Anna de Wit"."""
        key = keys[position]
        beside_number = position - 1 in numbers or position + 1 in numbers or senses[position - 1] in TRIALS
        return len(keys) > 2 and key in words().affixes and (len(key) > 1 or not key.isascii()) and beside_number

    rest = [position for position in range(len(keys)) if not is_affix(position)]
    trial_at, trial_word = _trial(rest, keys, senses, numbers)
    no_names = (*RATINGS, Sense.TRIAL) if trial_word is not None else RATINGS
    name = [
        position for position in rest if position not in (trial_at, trial_word) and senses[position] not in no_names
    ]
    titles = [position for position in name if senses[position] in APPRAISERS]
    if any(position not in titles and position not in numbers for position in name):
        name = [position for position in name if position not in titles]
    appraiser = ""
    for position in name:
        if position - 1 not in name:
            appraiser += " " + found[position][0]
        elif keys[position - 1] != keys[position]:  # "Appraiser A" above "A1" has the A twice.
            appraiser += plain[found[position - 1].end() : found[position].end()]
    trial = None if trial_at is None else numbers[trial_at]
    return Heading(text, None, appraiser.strip(), trial, bool(titles), trial_word is not None)


def _number(key: str) -> int | None:
    return int(key) if key.isdecimal() and len(key) <= _TRIAL_DIGITS else words().ordinals.get(key)


def _trial(
    rest: list[int], keys: list[str], senses: list[Sense | None], numbers: dict[int, int]
) -> tuple[int | None, int | None]:
    """The positions of the trial's number and of the word that announces it."""
    for index, position in enumerate(rest):
        before, after = rest[max(index - 1, 0) : index], rest[index + 1 : index + 2]
        # T is short for "Trial" in "Ana T1" and "T1 Ana", but not in "T1" alone or in "Appraiser T1".
        follows_name = bool(before) and senses[before[0]] is not Sense.APPRAISER
        leads_name = not before and len(rest) > 2 and rest[2] not in numbers and senses[rest[2]] not in TRIALS
        is_short = keys[position] == "t" and (follows_name or leads_name)
        beside = after + before if senses[position] in TRIALS else after if is_short else []
        if (number := next((each for each in beside if each in numbers), None)) is not None:
            return number, position
    # Without such a word, a number at either end is the trial, unless it is part of a name such as "Appraiser 1".
    for index, position in reversed(list(enumerate(rest))):
        if position in numbers and not (index and senses[rest[index - 1]] in APPRAISERS):
            return (position, None) if index in (0, len(rest) - 1) and keys[position].isdecimal() else (None, None)
    return None, None
