"""From the labels in the cells to the study's categories, and which of them means a good part."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from msa5.kinds.agreement.build.typos import mistyped
from msa5.kinds.agreement.study import MAX_CATEGORIES
from msa5.loader.content import MAX_GRADES
from msa5.loader.questions import Proposal, Question
from msa5.loader.vocabulary import meaning, word_key, word_keys, words
from msa5.observations import Observations
from msa5.settings import Settings
from msa5.stats.counting import BLANK, Flags, Ratings
from msa5.text.addresses import refusal
from msa5.text.errors import InputError
from msa5.text.messages import Message, msg
from msa5.text.pool import EMPTY, distinct, is_error
from msa5.text.values import label_key, name_key, parse_measurement, parse_number

_NOT_RATED = ("*", ".", "nan")  # As Minitab, SAS and pandas write a missing value. R's NA may also be a class.
_MOST_TEXTS, _SAMPLED_TEXTS = 100_000, 1000  # With so many different texts, a sample tells which limit they pass.
_SHOWN_CELLS, _NAMED_CELLS = 50, 4

Spellings = dict[str, Counter[str]]
"""For each label's key, how often each of its spellings occurs."""
_FINEST_GRADE = 0.25
"""Grades come in whole, half or quarter steps."""


@dataclass
class Categories:
    names: list[str]
    position: dict[str, int]
    """Each spelling's key, and the index of its category or BLANK."""
    notes: list[Message] = field(default_factory=list)

    def of(self, entries: Observations) -> Ratings:
        used = distinct(entries.value)
        positions = np.zeros(used.max(initial=0) + 1, np.int8)
        positions[used] = [self.position[label_key(text)] for text in entries.pool.texts(used)]
        return positions.take(entries.value)

    def find(self, label: str) -> str | None:
        index = self.position.get(label_key(label), BLANK)
        return None if index == BLANK else self.names[index]


def natural_order(text: str) -> tuple[float, list[str], str]:
    """Numbers by value, then text with its digits by value: 2 before 10, P2 before P10."""
    number = float(text) if text.isdecimal() and len(text) < 16 else parse_number(text)
    if number is not None:
        return number, [], text
    return np.inf, [piece.zfill(20) if piece.isdigit() else piece for piece in re.split(r"(\d+)", name_key(text))], text


def find_categories(ratings: Observations, standards: Observations, settings: Settings) -> Categories:
    blank = {"", *map(label_key, settings.blank)}
    declared = settings.order or settings.categories
    in_standard, in_ratings = _spellings(standards, blank), _spellings(ratings, blank)
    if missing := _marks_for_missing(ratings, standards, in_ratings, in_standard, declared):
        blank |= missing.keys()
        in_standard, in_ratings = _spellings(standards, blank), _spellings(ratings, blank)
    if not in_ratings:
        raise InputError(msg("The file holds no ratings."))
    _check_not_measured(ratings, in_ratings, bool(in_standard), settings)
    spellings = {
        key: in_standard.get(key, Counter()) + in_ratings.get(key, Counter()) for key in in_standard | in_ratings
    }
    for entries, found in ((ratings, in_ratings), (standards, in_standard)):
        if errors := [key for key, texts in found.items() if is_error(min(texts))]:
            raise _foreign(entries, errors, msg("This cell shows an error. Repair its formula."))

    leader = {key: key for key in spellings}
    if not (declared or settings.ordinal):
        leader |= _synonyms({key: min(texts) for key, texts in spellings.items()}, in_standard, in_ratings)
    if declared:
        names = list(declared)
        allowed = {label_key(name) for name in names}
        key = "order" if settings.order else "categories"
        for entries, found in ((ratings, in_ratings), (standards, in_standard)):
            if foreign := [each for each in found if each not in allowed]:
                raise _not_allowed(entries, foreign, found, names, key)
    else:
        names = sorted(
            (_usual(in_standard.get(key) or spellings[key]) for key in set(leader.values())), key=natural_order
        )
        _check_spelling(ratings, standards, in_ratings, in_standard, names)
        _check_against_standard(ratings, in_standard, in_ratings)
    if len(names) > MAX_CATEGORIES:
        raise InputError(msg("The study has {count} categories; the limit is 50.", count=len(names)), "rating_columns")
    if settings.ordinal and not settings.order:
        if any(parse_number(name) is None for name in names):
            problem = msg(
                "The grades {labels:q} are words. List them from low to high in the setting order.", labels=names
            )
            raise InputError(problem, "order")
        names.sort(key=natural_order)

    index = {label_key(name): position for position, name in enumerate(names)}
    position = index | {key: index[leader[key]] for key in spellings} | dict.fromkeys(blank, BLANK)
    variants: dict[int, set[str]] = defaultdict(set)
    for key, texts in spellings.items():
        variants[position[key]] |= set(texts) - {names[position[key]]}
    merged = [merged_note(sorted(texts), names[number]) for number, texts in sorted(variants.items()) if texts]
    if missing:
        merged.append(msg("{marks:q} read as not rated.", marks=list(missing.values())))
    return Categories(names, position, merged)


def _marks_for_missing(
    ratings: Observations,
    standards: Observations,
    in_ratings: Spellings,
    in_standard: Spellings,
    declared: Sequence[str],
) -> dict[str, str]:
    """By their keys. Such a mark is a label only if it is declared, or is a part's standard and its rating too."""
    found = {key: min(texts) for key, texts in (in_standard | in_ratings).items()}
    marks = {key for key in found if key in _NOT_RATED}
    if "na" in found and all(parse_number(key) is not None for key in found.keys() - marks - {"na"}):
        marks.add("na")

    def parts_with(entries: Observations, key: str) -> set[int]:
        return set(entries.pool.names(entries.part[_cells_with(entries, [key])]).tolist())

    marks -= set(map(label_key, declared))
    return {
        key: found[key]
        for key in sorted(marks)
        if key not in in_standard or not parts_with(standards, key) & parts_with(ratings, key)
    }


def _check_spelling(
    ratings: Observations, standards: Observations, in_ratings: Spellings, in_standard: Spellings, names: list[str]
) -> None:
    uses = Counter({key: texts.total() for key, texts in in_ratings.items()})
    for key in in_standard:  # A table with a row per rating repeats a part's standard, and a mistake in it.
        uses[key] += len(distinct(standards.part[_cells_with(standards, [key])]))
    for key, meant in mistyped(uses):
        entries, found = (ratings, in_ratings) if key in in_ratings else (standards, in_standard)
        label, frequent = _usual(found[key]), _usual(in_ratings.get(meant) or in_standard[meant])
        problem = msg("{label:q} looks like a mistyped {meant:q}. Correct the cell.", label=label, meant=frequent)
        raise _foreign(entries, [key], problem, [{"blank": [label]}, {"categories": names}])


def merged_note(spellings: list[str], name: str) -> Message:
    return msg("{spellings:q} read as {name:q}.", spellings=spellings, name=name)


def good_by_words(names: list[str], ordered: bool) -> list[str]:
    """The categories whose names leave no doubt that they mean a good part."""
    graded = any(word_key(name) in words().grades for name in names) or (ordered and len(names) > 2)
    return [] if graded else [name for name in names if meaning(name)]


def good_by_custom(names: list[str]) -> list[str]:
    """Of two marks such as P and F, the one that means good unless the file says otherwise."""
    for first, second in (names, names[::-1]):
        pair = name_key(first), name_key(second)
        if pair in words().pairs or (meaning(second) is False and word_key(first) in ("g", "o", "a", "p", "c")):
            return [first]
    return []


def _spellings(entries: Observations, blank: set[str]) -> Spellings:
    counts = np.bincount(entries.value)
    used = np.flatnonzero(counts).astype(np.int32)
    if len(used) > _MOST_TEXTS:
        used = used[:_SAMPLED_TEXTS]
    found: Spellings = defaultdict(Counter)
    for text, count in zip(entries.pool.texts(used), counts[used].tolist(), strict=True):
        if (key := label_key(text)) not in blank:
            found[key][text] += count
    return dict(found)


def _usual(texts: Counter[str]) -> str:
    """The most frequent spelling; for a number, its plain form."""
    text = min(texts, key=lambda each: (-texts[each], each))
    return text if parse_number(text) is None else label_key(text)


def _sense(key: str, text: str) -> str | bool:
    sense = meaning(text)
    return key if sense is None else sense


def _synonyms(texts: dict[str, str], *sources: Spellings) -> dict[str, str]:
    """Words for good, and for bad, merge only if that leaves exactly two categories."""
    groups: dict[str | bool, list[str]] = defaultdict(list)
    for key, text in texts.items():
        groups[_sense(key, text)].append(key)
    if len(groups) != 2:
        return {}

    def weight(key: str) -> tuple[list[int], str]:
        return [-source.get(key, Counter()).total() for source in sources], key

    return {key: min(keys, key=weight) for keys in groups.values() for key in keys}


def _check_not_measured(ratings: Observations, found: Spellings, has_standard: bool, settings: Settings) -> None:
    numbers = sum(parse_number(key) is not None for key in found)
    if numbers > MAX_GRADES and not (settings.ordered or settings.categories):
        problem = msg(
            "The ratings are more than 20 different numbers, so they look like continuous measurements, which need a "
            "variable gauge R&R study. If they are grades, set ordinal = true."
        )
        raise refusal(problem, [ratings.place((ratings.value != EMPTY).argmax())], "ordinal")
    if not (settings.ordered or settings.categories) and _are_decimal_readings(ratings, found, has_standard):
        problem = msg(
            "These decimals look like measurements, which need a variable gauge R&R study, and msa5 analyses "
            "ratings. If they are grades, set ordinal = true; if they are codes, list them in categories."
        )
        raise refusal(problem, [ratings.place((ratings.value != EMPTY).argmax())], "ordinal")
    pieces = {key: re.split(r"\s*[/,;|]\s*", key) for key in list(found)[:MAX_CATEGORIES]}
    # "OK/OK/NOK" repeats a label, which no class's name does.
    if joined := [
        key for key, each in pieces.items() if len(set(each)) < len(each) and parse_number(key) is None and all(each)
    ]:
        raise _foreign(ratings, joined, msg("This cell holds several ratings. Give each trial a column."))
    if len(found) > MAX_CATEGORIES:
        raise InputError(msg("The ratings have more than the limit of 50 categories."), "rating_columns")


def _are_decimal_readings(ratings: Observations, found: Spellings, has_standard: bool) -> bool:
    """Decimals under a heading such as "Measurement" are. So are decimals finer than grades, with no standard."""
    numbers = [parse_measurement(key) for key in found]
    decimals = [number for number in numbers if number is not None and number % 1]
    if not decimals or None in numbers:
        return False
    headings = {ratings.origins[origin].heading for origin in distinct(ratings.origin).tolist()}
    if any(not words().measurements.isdisjoint(word_keys(heading)) for heading in headings):
        return True
    return not has_standard and len(numbers) > 2 and any(number % _FINEST_GRADE for number in decimals)


def _check_against_standard(ratings: Observations, in_standard: Spellings, in_ratings: Spellings) -> None:
    senses = {_sense(key, min(texts)) for key, texts in in_standard.items()}
    if len(senses) != 2 and len(in_standard) != 2:
        return
    foreign = [key for key, texts in in_ratings.items() if key not in in_standard]
    if len(senses) == 2:
        foreign = [key for key in foreign if _sense(key, min(in_ratings[key])) not in senses]
    elif len(senses | {_sense(key, min(texts)) for key, texts in in_ratings.items()}) == 2:
        foreign = []  # Two spellings of good in a standard that has no bad part
    if foreign:
        raise _not_allowed(
            ratings, foreign, in_ratings, [_usual(texts) for texts in in_standard.values()], "categories"
        )


def _not_allowed(entries: Observations, foreign: list[str], found: Spellings, names: list[str], key: str) -> InputError:
    labels = [_usual(found[each]) for each in foreign]
    problem = msg(
        "{labels:q} {labels:is|are} not among the categories {names:q}. Correct the {count:cell|cells}.",
        labels=labels,
        names=names,
        count=sum(found[each].total() for each in foreign),
    )
    return _foreign(entries, foreign, problem, [{"blank": labels}, {key: [*names, *labels]}])


def _cells_with(entries: Observations, keys: list[str]) -> Flags:
    codes = [code for code in distinct(entries.value)[:_MOST_TEXTS].tolist() if label_key(entries.pool[code]) in keys]
    return np.isin(entries.value, codes)


def _foreign(
    entries: Observations, keys: list[str], problem: Message, proposals: Sequence[Proposal] = ()
) -> InputError:
    """The cells are likely to be mistakes, so the settings that would let them stand are a last resort."""
    places = [entries.place(entry) for entry in np.flatnonzero(_cells_with(entries, keys))[:_SHOWN_CELLS]]
    if others := [each.address for each in places[1:_NAMED_CELLS]]:
        problem = msg("{problem} Also at: {places}.", problem=problem, places=others)
    return Question(problem, places, proposals, last_resort=True)
