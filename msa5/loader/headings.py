"""What one heading says: a role ("Part No."), or whose ratings of which trial lie below ("Rater B - Try 2")."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import lru_cache

from msa5.loader.vocabulary import Role, tokens, word_key, words

MAX_TRIALS = 1000
_BRACKETS = re.compile(r"[(\[（].*?[)\]）]")
_ORDINAL = re.compile(r"(?<=\d)(?:\.?[ºª°]|st|nd|rd|th|er|ère|ème)(?![^\W\d])")
_TITLES = (Role.APPRAISER, Role.WEAK_APPRAISER)
_TRIAL_WORDS = (Role.TRIAL, Role.WEAK_TRIAL)
_RATING_WORDS = (Role.RATING, Role.WEAK_RATING, Role.RATING_OR_STANDARD)
# "Expert rating" is the standard, "Appraiser's rating" the rating, "Teil / Part" the part.
_PRECEDENCE = (Role.REFERENCE, Role.STANDARD, Role.RATING, Role.PART, Role.APPRAISER, Role.TRIAL)
_UNITS = {"mm", "um", "μm", "cm", "in", "inch", "g", "kg", "nm", "s"}


@dataclass(frozen=True)
class Heading:
    text: str
    role: Role | None = None
    appraiser: str = ""
    trial: int | None = None
    names_appraiser: bool = False
    """It holds a word such as "Appraiser", so the name is certainly one."""
    names_trial: bool = False


@lru_cache(maxsize=4096)
def read_heading(text: str) -> Heading:
    if not text or len(text) > 200:
        return Heading(text, Role.OTHER if text else None)
    if text.startswith("= "):  # "= Ref" flags a match.
        return Heading(text, Role.OTHER)
    plain = _BRACKETS.sub(" ", text).strip()
    plain = _ORDINAL.sub("", plain)
    if re.search(r"[(（]\d+[)）]", text) or not plain:
        plain = text
    role = words().columns.get(word_key(text)) or _role(plain)
    return Heading(text, role) if role else _rating_heading(text, plain)


def read_as_name(text: str) -> Heading:
    """The heading as an appraiser and trial, brackets included, though it holds a word that we know."""
    return _rating_heading(text, re.sub(r"[()\[\]（）]", " ", text))


def _role(text: str) -> Role | None:
    known = words()
    if text in ("#", "№"):
        return Role.WEAK_PART
    if role := known.columns.get(word_key(text)):
        return role
    keys = [word_key(token[0]) for token in tokens(text)]
    if "%" in text or known.helper.intersection(keys) or text.endswith("?") or "=" in text:
        return Role.OTHER
    # A lone letter after "Appraiser" is a name, whatever else it may abbreviate.
    named = (
        len(keys) > 1
        and known.columns.get(keys[0]) is Role.APPRAISER
        and len(keys[-1]) <= 2
        and keys[-1] not in ("id", "no", "nr")
    )
    core = [key for key in keys if key not in known.affixes and key not in _UNITS]
    if named or not core:
        return Role.WEAK_PART if not named and any(known.columns.get(key) is Role.WEAK_PART for key in keys) else None
    if role := known.columns.get("".join(core)):
        return role if len(keys[-1]) > 1 or role not in _RATING_WORDS else None
    roles = {known.columns.get(key) for key in core}
    if None in roles:
        halves = {known.columns.get(word_key(half)) for half in text.split("/")} - {None}
        return halves.pop() if len(halves) == 1 and not any(key.isdigit() or len(key) == 1 for key in keys) else None
    return next(
        (role for role in _PRECEDENCE if role in roles), Role.OTHER if Role.OTHER in roles else min(filter(None, roles))
    )


def _rating_heading(text: str, plain: str) -> Heading:
    known = words()
    found = tokens(plain)
    keys = [word_key(token[0]) for token in found]
    roles = [known.columns.get(key) for key in keys]
    numbers = {
        position: number
        for position, key in enumerate(keys)
        if (number := int(key) if key.isdecimal() and len(key) < 4 else known.ordinals.get(key)) is not None
    }
    # Affixes count only next to a number: in "1st" and "Trial no. 2", but not in "Anna de Wit".
    affixes = {
        position
        for position, key in enumerate(keys)
        if key in known.affixes
        and (len(key) > 1 or not key.isascii())
        and ({position - 1, position + 1} & numbers.keys() or (position and roles[position - 1] in _TRIAL_WORDS))
        and len(keys) > 2
    }
    rest = [position for position in range(len(keys)) if position not in affixes]
    trial_at, trial_word = _trial(rest, keys, roles, numbers)
    dropped = {trial_at, trial_word} | {position for position in rest if roles[position] in _RATING_WORDS}
    name = [position for position in rest if position not in dropped]
    titles = [position for position in name if roles[position] in _TITLES]
    if any(position not in titles and position not in numbers for position in name):
        name = [position for position in name if position not in titles]
    pieces = [
        (plain[found[position - 1].end() : found[position].start()] if position - 1 in name else " ")
        + found[position][0]
        for position in name
        if not (position - 1 in name and keys[position - 1] == keys[position])  # "Appraiser A" above "A1"
    ]
    trial = None if trial_at is None else numbers[trial_at]
    return Heading(text, None, "".join(pieces).strip(), trial, bool(titles), trial_word is not None)


def _trial(
    rest: list[int], keys: list[str], roles: list[Role | None], numbers: dict[int, int]
) -> tuple[int | None, int | None]:
    """The positions of the trial's number and of the word that announces it."""
    for index, position in enumerate(rest):
        # "Ana T1" and "T1 Ana", but not "T1" alone or "Appraiser T1"
        abbreviated = keys[position] == "t" and (
            roles[rest[index - 1]] is not Role.APPRAISER
            if index
            else len(rest) > 2 and rest[2] not in numbers and roles[rest[2]] not in _TRIAL_WORDS
        )
        if roles[position] in _TRIAL_WORDS or abbreviated:
            beside = rest[index + 1 : index + 2] + ([] if abbreviated else rest[max(index - 1, 0) : index])
            if (number := next((each for each in beside if each in numbers), None)) is not None:
                return number, position
    for index, position in reversed(list(enumerate(rest))):
        if position in numbers and not (index and roles[rest[index - 1]] in _TITLES):
            return (position, None) if index in (0, len(rest) - 1) and keys[position].isdecimal() else (None, None)
    return None, None
