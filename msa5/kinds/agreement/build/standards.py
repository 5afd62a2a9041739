"""What each part really is: its standard, its reference value, and which label means good."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from msa5.kinds.agreement.build.categories import Categories, good_by_custom, good_by_words
from msa5.kinds.agreement.build.design import Design, Names
from msa5.kinds.measures import specification_of
from msa5.loader.legend import explains, good_by_legend
from msa5.loader.vocabulary import meaning
from msa5.observations import Observations, Remark
from msa5.settings import Settings
from msa5.stats.counting import BLANK, Floats, Ratings
from msa5.text.addresses import refusal
from msa5.text.errors import InputError
from msa5.text.messages import Message, msg
from msa5.text.values import parse_number, without_unit

UNRATED_BAD = "not OK"
_FIT_TO_LIMITS = 0.75  # The share of the parts inside, and of those outside, whose standard must fit the limits


def stated_standard(entries: Observations, categories: Categories, design: Design) -> Ratings:
    values = categories.of(entries)
    given = values != BLANK
    problem = msg("standards")
    return per_part(
        entries.where(given), values[given], design.parts, np.full(len(design.parts.names), BLANK, np.int8), problem
    )


def reference_values(entries: Observations, design: Design) -> Floats:
    values = measured_values(entries)
    given = ~np.isnan(values)
    empty = np.full(len(design.parts.names), np.nan)
    return per_part(entries.where(given), values[given], design.parts, empty, msg("reference values"))


def measured_values(entries: Observations) -> Floats:
    """Each cell's number, or NaN for a mark such as "-"."""
    codes, first, inverse = np.unique(entries.value, return_index=True, return_inverse=True)
    texts = [without_unit(text) for text in entries.pool.texts(codes)]
    numbers = [parse_number(text) for text in texts]
    lone_marks = {mark for text in texts for mark, other in (".,", ",.") if mark in text and other not in text}
    for text, number, entry in zip(texts, numbers, first, strict=True):
        if number is None and any(map(str.isdigit, text)):
            raise refusal(msg("The reference value {text:q} is not a number.", text=text), [entries.place(entry)])
        if len(lone_marks) > 1 and re.fullmatch(r"-?[1-9]\d{0,2},\d{3}", text):
            problem = msg(
                "{text:q} can be read two ways, since other reference values have a decimal point.", text=text
            )
            raise refusal(problem, [entries.place(entry)])
    return np.array(numbers, float)[inverse]


def per_part(
    entries: Observations, values: NDArray[Any], parts: Names, result: NDArray[Any], what: Message
) -> NDArray[Any]:
    """`result`, with each part's one value put in. Two values for a part are refused."""
    part = parts.index(entries.part)
    result[part[::-1]] = values[::-1]
    if (conflicts := np.flatnonzero(result[part] != values)).size:
        second = conflicts[0]
        first = (part == part[second]).argmax()
        problem = msg(
            "Part {part} has two {what}: {second:q} here and {first:q} at {other}. Correct one of them.",
            part=parts.names[part[second]],
            what=what,
            second=entries.pool[entries.value[second]],
            first=entries.pool[entries.value[first]],
            other=entries.place(first).address,
        )
        raise refusal(problem, [entries.place(second), entries.place(first)])
    return result


def good_labels(
    categories: Categories,
    settings: Settings,
    legend: Sequence[Remark],
    codes: Observations,
    design: Design,
    standard: Ratings,
    values: Floats,
) -> tuple[list[str], Message]:
    """The labels that mean a good part, and what says so. The ratings alone never do."""
    names = categories.names
    if settings.accept:
        return _accepted(categories, settings), msg("the setting accept")
    if not settings.pass_fail:
        return [], msg("pass_fail = false")
    if good := good_by_words(names, settings.ordered):
        return good, msg("the words themselves")
    if len(names) == 2:
        by_limits = _by_limits(standard, values, settings)
        evidence = {
            msg("the legend"): good_by_legend(legend, names),
            msg("the code column"): set(_by_codes(codes, design)),
            msg("the reference values and limits"): by_limits,
        }
        if len(agreed := set[int]().union(*evidence.values())) == 1:
            return [names[agreed.pop()]], next(source for source, found in evidence.items() if found)
        if not agreed and not explains(legend, names) and (good := good_by_custom(names)):
            return good, msg("the words themselves")
    return [], msg("nothing")


def _accepted(categories: Categories, settings: Settings) -> list[str]:
    found = []
    for label in settings.accept:
        synonyms = [name for name in categories.names if meaning(label) and meaning(name)]
        name = categories.find(label) or (synonyms[0] if len(synonyms) == 1 and len(categories.names) <= 2 else None)
        if name is None:
            problem = msg(
                "accept names {label:q}, but the labels in the file are {names:q}.", label=label, names=categories.names
            )
            raise InputError(problem, "accept")
        found.append(name)
    return [name for name in categories.names if name in found]


def _by_codes(codes: Observations, design: Design) -> Iterator[int]:
    """AIAG marks a part that everyone accepted with +, and one that everyone rejected with -."""
    parts = design.parts.index(codes.part)
    ratings = design.ratings.reshape(-1, design.ratings.shape[-1])
    highest = ratings.max(axis=0)
    unanimous = ((ratings == highest) | (ratings == BLANK)).all(axis=0) & (highest != BLANK)
    seen = {}
    for code in np.unique(codes.value).tolist():
        marked = parts[(codes.value == code) & (parts >= 0)] if codes.pool[code] in "+-−–" else parts[:0]
        if len(marked):
            seen[codes.pool[code] == "+"] = np.unique(highest[marked[unanimous[marked]]]).tolist()
    # A column of + alone may only mark agreement.
    if len(seen) == 2 and all(seen.values()):
        yield from (*seen[True], *(1 - index for index in seen[False]))


def _by_limits(standard: Ratings, values: Floats, settings: Settings) -> set[int]:
    known = (standard != BLANK) & ~np.isnan(values)
    inside = specification_of(settings).holds(values)[known]
    if not settings.limits or inside.all() or not inside.any():
        return set()
    fits = [(standard[known] == index) == inside for index in (0, 1)]
    return {index for index, fit in enumerate(fits) if min(fit[inside].mean(), fit[~inside].mean()) >= _FIT_TO_LIMITS}


def standard_from_limits(
    standard: Ratings, values: Floats, names: list[str], good: list[str], settings: Settings
) -> int:
    """Fill in the standard of parts that have none; a stated one is never changed. Returns how many."""
    open_parts = (standard == BLANK) & ~np.isnan(values)
    if not settings.limits or not open_parts.any():
        return 0
    if names == good and len(good) == 1:
        names.append(UNRATED_BAD)  # Nobody rejected anything, which must not hide the bad parts.
    if len(good) != 1 or len(names) != 2:
        if (standard != BLANK).any():
            return 0
        problem = msg(
            "To take the standard from the limits, the study needs two categories and the setting accept, "
            "naming the good one. The categories are {names:q}.",
            names=names,
        )
        raise InputError(problem, "accept")
    index = names.index(good[0])
    standard[open_parts] = np.where(specification_of(settings).holds(values), index, 1 - index)[open_parts]
    return int(open_parts.sum())
