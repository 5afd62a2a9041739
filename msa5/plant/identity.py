"""When two spellings mean one gauge, part or person, and when they only may."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache

from msa5.loader.vocabulary import word_key, words
from msa5.text.values import AND, name_key

_PLACEHOLDERS = re.compile(
    "na|nn|none|null|nil|no|noid|tbd|tba|unknown|notapplicable|notavailable|notassigned|various|x+|0+"
    "|kein|keine|keiner|ka|ohne|entfallt|unbekannt|nv|diverse"
)
"""What people type into a field that they cannot fill, as word keys."""
_DASHES = r"\-‐-―−"
_SEPARATORS = re.compile(rf"[\s._{_DASHES}]+")
_ONLY_MARKS = re.compile(rf"[\s._?/*#{_DASHES}]*")  # Other signs mean something, as ⊥ and ∇ do.
_REVISION = re.compile(r"\W*(?<![^\W\d])(rev|revision|index|idx|issue|stand|version)\b.*|\W+rev\w{1,2}$")
_FAMILY = re.compile(r"(.*?\d\W?)(?:x+(?![^\W_])|[*?#…]|\.\.)")
_COUNTER = re.compile(r"\W*(?:(?:no|nr)\W*)?(?:[a-z]|\d{1,2}|[a-z]\W?\d|i{2,3}|iv)?\W*")
"""A letter or a small number, as it follows "Appraiser". A longer number is somebody's staff number."""


@lru_cache(maxsize=4096)
def stated(text: str) -> str:
    """The text, or nothing if it only says that there is none, as "n/a" and "-" do."""
    return "" if _ONLY_MARKS.fullmatch(text) or _PLACEHOLDERS.fullmatch(word_key(text)) else text


@lru_cache(maxsize=4096)
def id_key(text: str) -> str:
    """Equal for G-17, "g 17" and G17. Between digits a mark counts, since G-1-12 is not G-11-2."""
    text = name_key(stated(text))

    def kept(mark: re.Match[str]) -> str:
        return "-" if text[: mark.start()][-1:].isdigit() and text[mark.end() :][:1].isdigit() else ""

    return _SEPARATORS.sub(kept, text)


def ids_in(text: str) -> list[str]:
    """The gauges that one cell names. Only ids are divided: "Plug gauge, large" is one name."""
    ids = re.split(f"[,;] ?|{AND}", text)
    return ids if all(re.fullmatch(r"\S*\d\S*", each) for each in ids) else [text]


def natural_order(text: str) -> str:
    """Sorts G-9 before G-10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(12), id_key(text) or text)


@lru_cache(maxsize=4096)
def parts_in(text: str) -> dict[str, str]:
    """The part numbers in a field such as "4711, 4712", by their keys."""
    return {id_key(each): each.strip() for each in re.split(f"[,;]|{AND}", stated(text)) if id_key(each)}


def may_be_part(text: str, wanted: str) -> bool:
    """False only where a field clearly names other parts than the one wanted."""
    named = list(parts_in(text).values())
    if not named or (_has_digit(wanted) and not _has_digit(text)):  # It holds the part's name, or nothing.
        return True
    if any(_is_family(each, part) for each in named for part in parts_in(wanted).values()):
        return True
    return any(_are_near(_tokens(each), _tokens(part)) for each in named for part in parts_in(wanted).values())


def _is_family(text: str, part: str) -> bool:
    """Whether it has the part's start and then a wildcard, as 47xx, 47* and 4711-0X have for 4711-02."""
    family = _FAMILY.match(name_key(text))
    return bool(family and word_key(part).startswith(word_key(family[1])))


def _has_digit(text: str) -> bool:
    return any(map(str.isdigit, text))


def _tokens(part_number: str) -> list[str]:
    """Its runs of digits and of letters, without leading zeros and without a revision."""
    text = _REVISION.sub("", name_key(part_number)) or name_key(part_number)
    return [token.lstrip("0") or "0" for token in re.findall(r"\d+|[^\W\d_]+", text)]


def _are_near(one: Sequence[str], other: Sequence[str]) -> bool:
    """One is the other with something added, as 4711/4712 and 4711-02 are to 4711, or with other marks."""
    shorter, longer = sorted((one, other), key=len)
    rest = iter(longer)
    digits = ("".join(each).replace("0", "") for each in (one, other))
    return all(token in rest for token in shorter) or (len(one) != len(other) and len(set(digits)) == 1)


@lru_cache(maxsize=4096)
def person_key(name: str) -> str:
    """Equal for two spellings of one person. It is empty for A or "Appraiser 2", who are nobody in another study."""
    text = name_key(stated(name))
    for end in range(len(text) + 1):
        if _COUNTER.fullmatch(text, end) and (not end or _is_role(text[:end])):
            return ""
    return " ".join(sorted(map(word_key, re.findall(r"[^\W_]+", text))))


def _is_role(word: str) -> bool:
    return str(words().columns.get(word_key(word))).endswith("appraiser")
