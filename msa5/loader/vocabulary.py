"""The header and rating words of all languages, from the files in words/."""

from __future__ import annotations

import re
import tomllib
import unicodedata
from dataclasses import dataclass, field
from enum import StrEnum, auto
from functools import cache, lru_cache
from pathlib import Path

from msa5.text.values import name_key

_LONGEST_LABEL = 70  # Characters. A longer text is a sentence.


class Sense(StrEnum):
    """What a heading's word means. A weak sense applies only where no clearer heading claims the role."""

    PART = auto()
    APPRAISER = auto()
    TRIAL = auto()
    RATING = auto()
    STANDARD = auto()
    REFERENCE = auto()
    CODE = auto()
    DEFECT = auto()
    HELPER = auto()
    OTHER = auto()
    WEAK_PART = auto()
    WEAK_APPRAISER = auto()
    WEAK_TRIAL = auto()
    WEAK_RATING = auto()
    RATING_OR_STANDARD = auto()


@dataclass
class Vocabulary:
    """Every word is stored as its `word_key`, and marks as their `name_key`. words/en.toml explains each list."""

    columns: dict[str, Sense] = field(default_factory=dict)
    fields: dict[str, str] = field(default_factory=dict)
    ordinals: dict[str, int] = field(default_factory=dict)
    pairs: list[tuple[str, str]] = field(default_factory=list)
    marks: set[str] = field(default_factory=set)
    ticks: set[str] = field(default_factory=set)
    affixes: set[str] = field(default_factory=set)
    helper: set[str] = field(default_factory=set)
    remarks: set[str] = field(default_factory=set)
    fillers: set[str] = field(default_factory=set)
    votes: set[str] = field(default_factory=set)
    occasions: set[str] = field(default_factory=set)
    acceptances: set[str] = field(default_factory=set)
    measurements: set[str] = field(default_factory=set)
    rejections: set[str] = field(default_factory=set)
    example_sheets: set[str] = field(default_factory=set)
    page_sheets: set[str] = field(default_factory=set)
    form_words: set[str] = field(default_factory=set)
    footer: set[str] = field(default_factory=set)
    flags: set[str] = field(default_factory=set)
    examples: set[str] = field(default_factory=set)
    standard_sheets: set[str] = field(default_factory=set)
    cover_sheets: set[str] = field(default_factory=set)
    default_sheets: set[str] = field(default_factory=set)
    gauge_lists: set[str] = field(default_factory=set)
    good: set[str] = field(default_factory=set)
    bad: set[str] = field(default_factory=set)
    grades: set[str] = field(default_factory=set)


@lru_cache(maxsize=4096)
def word_key(text: str) -> str:
    """Letters and digits only, without case or accents; Prüfer, Pruefer and PRUFER are one word."""
    letters = "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text.casefold())))
    return letters.replace("ue", "u").replace("oe", "o").replace("ae", "a")


@cache
def words() -> Vocabulary:
    known = Vocabulary()
    for path in sorted(Path(__file__).with_name("words").glob("*.toml")):
        data = tomllib.loads(path.read_text(encoding="utf-8"))
        data |= data.pop("ratings")
        known.columns |= {word_key(word): Sense(role) for role, each in data.pop("columns").items() for word in each}
        known.fields |= {word_key(word): name for name, each in data.pop("fields").items() for word in each}
        known.ordinals |= {word_key(word): number for word, number in data.pop("ordinals", {}).items()}
        known.pairs += [(name_key(good), name_key(bad)) for good, bad in data.pop("pairs", [])]
        known.marks.update(map(name_key, data.pop("marks", [])))
        known.ticks.update(map(name_key, data.pop("ticks", [])))
        for name, each in data.items():
            getattr(known, name).update(map(word_key, each))
    return known


def meaning(label: str) -> bool | None:
    """True for a word that means good beyond doubt, False for one that means bad. "OK?" is neither."""
    if not re.fullmatch(r"[\w .\-]{1,30}", label) or label.endswith("-") or label.startswith("-"):
        return None
    key = word_key(label)
    return True if key in words().good else False if key in words().bad else None


def word_keys(text: str) -> list[str]:
    return [word_key(token[0]) for token in tokens(text)]


def field_name(label: str) -> str | None:
    """The setting that a label of a header block stands for. It may be in two languages: "Datum / Date"."""
    if len(label) > _LONGEST_LABEL:
        return None
    whole, *halves = (words().fields.get(word_key(each.replace("#", "no"))) for each in (label, *label.split("/")))
    # Any word for a gauge, with "ID" or "No." after it, stands for the gauge's id.
    numbered = re.fullmatch(r"(.+?)(id|no|nr|number|nummer|code)", word_key(label.replace("#", "no")))
    if not whole and numbered and (name := words().fields.get(numbered[1])) in ("gauge_name", "characteristic"):
        return "gauge_id" if name == "gauge_name" else name
    return whole or (halves[0] if len(set(halves)) == 1 else None)


def tokens(text: str) -> list[re.Match[str]]:
    """Words and numbers. "RaterA2" has three; Chinese and Japanese are cut at the words we know."""
    return list(_token_pattern(text.isascii()).finditer(text))


@cache
def _token_pattern(ascii_only: bool) -> re.Pattern[str]:
    lower, upper = "a-zß-öø-ÿ", "A-ZÀ-ÖØ-Þ"
    letter = r"[^\W\d_]"
    run = rf"{letter}(?:(?!(?<=[{lower}])[{upper}]){letter})*"
    if ascii_only:
        return re.compile(rf"\d+|{run}")
    known = words()
    unspaced = (
        unicodedata.normalize("NFC", word)
        for word in (*known.columns, *known.affixes, *known.helper, *known.remarks, *known.footer, *known.ordinals)
        if word[:1] > "\u2e7f"
    )
    alternatives = "|".join(map(_with_voicing, sorted(unspaced, key=len, reverse=True)))
    return re.compile(rf"\d+|{alternatives}|{letter}(?:(?!(?<=[{lower}])[{upper}]|{alternatives}){letter})*")


def _with_voicing(word: str) -> str:
    """A word key has lost the voicing marks of its kana; the text it is looked for in has not."""
    voiced = ({unicodedata.normalize("NFC", letter + mark)[0] for mark in ("", "\u3099", "\u309a")} for letter in word)
    return "".join(f"[{''.join(sorted(each))}]" if len(each) > 1 else each.pop() for each in voiced)
