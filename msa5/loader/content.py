"""The kinds of text in a cell: ids, labels, scores and captions."""

from __future__ import annotations

import re
from enum import IntEnum

from msa5.loader.headings import read_heading
from msa5.loader.vocabulary import Sense, meaning, word_key, word_keys, words
from msa5.text.values import label_key, name_key, parse_number

MAX_GRADES = 20
"""More different numbers than this are measurements."""
_LONGEST_ID = 60  # Characters of an id that are looked at
_WORDS_IN_AN_ID = 5  # More words make a sentence.
_WORDS_IN_A_LABEL = 4
_HIGHEST_GRADE = 10
_SERIAL = re.compile(r"[^\W\d]+[-/]?\d[\w/-]*")  # Such as P17 or SN-0042-B


class Shape(IntEnum):
    """What a text looks like in the place of a part's id. The later ones are ever less likely to be one."""

    EMPTY = 0
    NUMBER = 1
    WITH_DIGITS = 2
    WORDS = 3
    STARTS_LIKE_FOOTER = 4  # "Wrong label" may be a part, and "Wrong decisions" a count.
    FOOTER = 5
    CAPTION = 6


def shape(text: str) -> int:
    if not text or text.isdigit():
        return Shape.NUMBER if text else Shape.EMPTY
    if _SERIAL.fullmatch(text):  # Most ids end here.
        return Shape.WITH_DIGITS
    if text.endswith(":") or text.startswith("%") or is_example(text):
        return Shape.CAPTION
    if parse_number(text) is not None:
        return Shape.NUMBER
    keys = word_keys(re.sub(r"(?<=\w) ?\(.*\)", "", text[:_LONGEST_ID]))  # Brackets add a limit or a remark.
    if keys and keys[0] in words().page_sheets and keys[0] in words().footer:
        return Shape.CAPTION
    numbered = keys and (keys[0].isdigit() or keys[-1].isdigit() or re.search(r" \d+[a-z]$", text))
    if numbered and len(keys) <= _WORDS_IN_AN_ID and not re.match(r"[\d\s]*%", text):  # "Miss weld 21" is a part.
        return Shape.WITH_DIGITS
    if "%" in text or text.startswith("# ") or words().footer.intersection(keys[:2]):
        all_known = all(key in words().footer or key in words().helper for key in keys)
        return Shape.FOOTER if all_known else Shape.STARTS_LIKE_FOOTER
    has_digits = any(map(str.isdigit, text)) and len(text.split()) < _WORDS_IN_A_LABEL
    return Shape.WITH_DIGITS if has_digits else Shape.WORDS


def is_example(text: str) -> bool:
    return word_key(text) in words().examples


def names_score(text: str) -> bool:
    """Effectiveness, Miss rate, Total and their like."""
    return read_heading(text).sense is Sense.HELPER or shape(text) in (Shape.STARTS_LIKE_FOOTER, Shape.FOOTER)


def is_number(text: str) -> bool:
    """With or without a percent sign."""
    return text.isdigit() or parse_number(text.rstrip("% ")) is not None


def is_grade(text: str) -> bool:
    number = parse_number(text)
    return number is not None and abs(number) <= _HIGHEST_GRADE and number.is_integer()


def is_no_label(text: str) -> bool:
    """A count, a share, a date, a sentence or words such as "Miss rate". One word, like "Average", may be a label."""
    if parse_number(text) is not None:
        return not is_grade(text)
    is_figure = re.search(r"%|\d[./:-]\d+[./:-]\d|\d ?/ ?\d|\d:\d\d", text) is not None
    return is_figure or len(text.split()) > _WORDS_IN_A_LABEL or shape(text) >= Shape.FOOTER + (" " not in text)


def rating_key(text: str) -> str:
    """Equal for the spellings of one rating, for all words for good, and for all words for bad."""
    sense = meaning(text)
    return label_key(text) if sense is None else f"<{sense}>"


def says_good_or_bad(text: str) -> bool:
    return meaning(text) is not None


def is_mark(text: str) -> bool:
    """A word for good or bad, or a way to write yes or no."""
    return says_good_or_bad(text) or name_key(text) in words().marks
