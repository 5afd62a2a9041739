"""Parts and appraisers as people type them: a count, a list, or ranges. What can be read two ways is refused."""

from __future__ import annotations

import re
from string import ascii_uppercase

from msa5.text.errors import InputError
from msa5.text.messages import msg
from msa5.text.pool import id_text
from msa5.text.values import name_key, parse_number, tidy

_CONJUNCTION = re.compile(r"(?:^|\s)(?:and|und|&|\+)\s")
_QUOTED = re.compile(r'["„“”]([^"„“”]*)["„“”]')
_QUOTED_MARK = "\0"
"""Stands for a quoted name while the text is divided."""
_COUNT = re.compile(r"[0-9]+")
_GROUPED_COUNT = re.compile(r"[1-9][0-9]{0,2}[,.' ][0-9]00")
"""1,000 is a count. 101,102 is two parts."""
_NUMBERED = re.compile(r"(.*?)([0-9]{1,18})([^0-9]*)")
_RANGE_SIGN = re.compile(r"\s*(?:\.{2,3}|…)\s*|\s+(?:to|bis)\s+|\s*(?P<dash>[-‐‑–—−])\s*")
_INITIAL = re.compile(r"(?:[^\W\d_]\.\s?)+")
_LONGEST = 200
"""In characters. Three lines of a printed column hold that much."""


def read_names(text: str, most: int, lettered: bool = False) -> tuple[str, ...]:
    """The names that a text stands for, or `most` + 1 of them if there are more.

    A count gives 1, 2, 3 or, if `lettered`, A, B, C. A name in double quotes is taken as it is.
    """
    text = text.replace(_QUOTED_MARK, "").strip()
    if _COUNT.fullmatch(text) or _GROUPED_COUNT.fullmatch(text):
        digits = re.sub(r"\D", "", text).lstrip("0")
        return counted(min(int(digits[:12] or 0), most + 1), lettered)
    quoted = iter(_QUOTED.findall(text))
    items = _items(_QUOTED.sub(_QUOTED_MARK, text))
    is_alone = len(items) == 1
    has_numeric_ids = _dashes_join_ids(items)
    names: list[str] = []
    for item in items:
        if item == _QUOTED_MARK:
            names.append(tidy(next(quoted)))
        elif _QUOTED_MARK in item:
            names.append(tidy(re.sub(_QUOTED_MARK, lambda _: f'"{next(quoted)}"', item)))
        else:
            _check_length(item)
            run = None if has_numeric_ids and _numeric_ends(item) else _range(item, most, is_alone)
            if is_alone and not run:
                _check_lone_name(item)
            names += run or [item]
        if len(names) > most:
            return tuple(names[: most + 1])
    return checked(names)


def counted(count: int, lettered: bool = False) -> tuple[str, ...]:
    if lettered and count <= len(ascii_uppercase):
        return tuple(ascii_uppercase[:count])
    return tuple(str(number + 1) for number in range(count))


def checked(names: list[str]) -> tuple[str, ...]:
    """Names that the loader would take for one are refused."""
    seen = set()
    for name in names:
        _check_length(name)
        if not name:
            raise InputError(msg("The list holds an empty name."))
        if (key := name_key(id_text(name))) in seen:
            raise InputError(msg("The list holds {name:q} twice.", name=name))
        seen.add(key)
    return tuple(names)


def _check_length(name: str) -> None:
    if len(name) > _LONGEST:
        raise InputError(msg("{name:q} is longer than 200 characters.", name=name[:40] + "…"))


def _items(text: str) -> list[str]:
    """Semicolons, tabs and line ends divide a list. Commas do in a single line, or if one ends a line."""
    pieces = [piece for piece in re.split(r"[;\t\r\n]", text) if piece.strip()]
    if ";" not in text and (len(pieces) == 1 or any(piece.rstrip().endswith(",") for piece in pieces)):
        pieces = [item for piece in pieces for item in piece.split(",")]
    elif len({"," in piece for piece in pieces if piece.strip() != _QUOTED_MARK}) > 1:
        raise InputError(
            msg("The list is divided in two ways. Use only commas, or put each name with a comma in double quotes.")
        )
    split = (item for piece in pieces for item in _CONJUNCTION.split(piece.strip(", ")))
    items = [item for item in (" ".join(each.split()) for each in split) if item]
    items = [item if _QUOTED_MARK in item else tidy(item) for item in items]
    for item in items:
        if not item.strip(".…") or item.casefold() in ("etc.", "etc", "usw."):
            raise InputError(msg("The list has a gap, {text:q}. Write a range instead, like P01-P30.", text=item))
        if len(items) > 1 and _INITIAL.fullmatch(item):
            problem = msg("{text:q} looks like part of a name. Divide the names by semicolons.", text=item)
            raise InputError(problem)
    return items


def _numeric_ends(item: str) -> tuple[int, int] | None:
    found = re.fullmatch(r"([0-9]{1,18})-([0-9]{1,18})", item)
    return (int(found[1]), int(found[2])) if found else None


def _dashes_join_ids(items: list[str]) -> bool:
    """Whether items such as 4711-02 are ids: read as ranges, they would run backwards or overlap."""
    ends = sorted(filter(None, map(_numeric_ends, items)))
    flat = [end for pair in ends for end in pair]
    return len(items) > 1 and flat != sorted(set(flat))


def _range(item: str, most: int, is_alone: bool) -> list[str] | None:
    """The ids of a range such as P01-P30, 4711-01 to 4711-30 or A-D, if the item is one."""
    for sign in _RANGE_SIGN.finditer(item):
        first, last = item[: sign.start()], item[sign.end() :]
        if len(first) == len(last) == 1 and first < last and {first, last} <= set(ascii_uppercase):
            if is_alone or not sign["dash"]:
                return list(map(chr, range(ord(first), ord(last) + 1)))
            raise _id_or_range(item, first, last)
        start, end = _NUMBERED.fullmatch(first), _NUMBERED.fullmatch(last)
        if not (start and end):
            continue
        (prefix, low, suffix), (end_prefix, high, end_suffix) = start.groups(), end.groups()
        # P01-30 leaves out the second prefix. In a list, it is an id like any other.
        is_short = not end_prefix and (is_alone or not sign["dash"])
        if suffix != end_suffix or not (prefix == end_prefix or is_short):
            continue
        if int(low) >= int(high):
            problem = msg(
                "The range {text:q} does not run upward. If it is one id, put it in double quotes.", text=item
            )
            raise InputError(problem)
        if sign["dash"] and not (is_alone or prefix):
            raise _id_or_range(item, first, last)
        numbers = range(int(low), min(int(high), int(low) + most) + 1)
        return [f"{prefix}{number:0{len(low)}}{suffix}" for number in numbers]
    return None


def _id_or_range(item: str, first: str, last: str) -> InputError:
    return InputError(
        msg(
            "{text:q} can be one id or a range. Write {first}..{last} for the range, or put the id in double quotes.",
            text=item,
            first=first,
            last=last,
        )
    )


def _check_lone_name(item: str) -> None:
    """ "Ana Ben Cem", "Ana/Ben", "3 people" and 2.5 were hardly meant as one name."""
    if re.search(r"[\s/|+&]", item) or parse_number(item) is not None:
        problem = msg(
            "{text:q} is no count and no list. Divide names by commas or, if it is one name, put it in double quotes.",
            text=item,
        )
        raise InputError(problem)
