"""Who is to rate which parts, how often, and with which labels."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass

from msa5.kinds.agreement.build.design import MAX_APPRAISERS
from msa5.kinds.agreement.planning.names import checked, read_names
from msa5.kinds.agreement.study import MAX_CATEGORIES
from msa5.settings import Settings
from msa5.text.errors import InputError
from msa5.text.messages import Language, Message, Text, msg
from msa5.text.values import as_text, label_key, parse_number, tidy

MAX_RATINGS = 100_000
MAX_TRIALS = 100
_LISTED_NAMES = 12
"""Of a longer list, only the start and the end are shown."""

Names = int | str | Sequence[object]
"""A count; a text with a count, a list or ranges; or the names themselves."""


@dataclass(frozen=True)
class Design:
    """The parts, appraisers, trials and categories of a study that is yet to be run."""

    parts: tuple[str, ...]
    appraisers: tuple[str, ...]
    trials: int
    categories: tuple[str, ...]
    accept: tuple[str, ...] = ()

    @classmethod
    def of(cls, parts: Names, appraisers: Names, trials: int, settings: Settings) -> Design:
        """Raises InputError for whatever cannot be read in exactly one way."""
        part_ids = _names(parts, "parts", MAX_RATINGS)
        people = _names(appraisers, "appraisers", MAX_APPRAISERS)
        if trials < 1 or len(part_ids) < 2 or not people:
            raise InputError(msg("A study needs two parts or more, an appraiser and a trial."))
        if len(part_ids) * len(people) * trials > MAX_RATINGS or len(people) > MAX_APPRAISERS or trials > MAX_TRIALS:
            raise InputError(msg("A planned study holds at most 100,000 ratings, 100 appraisers and 100 trials."))
        return cls(part_ids, people, trials, *_labels(settings))

    @property
    def summary(self) -> Message:
        return msg(
            "{parts} {parts:part|parts} × {count} {count:appraiser|appraisers} × {trials} {trials:trial|trials}",
            parts=len(self.parts),
            count=len(self.appraisers),
            trials=self.trials,
        )

    @property
    def fields(self) -> list[tuple[Message, Text]]:
        """The design as it was understood, for the user to check."""
        fields: list[tuple[Message, Text]] = [
            (msg("Design"), self.summary),
            (msg("Parts"), _listed(self.parts)),
            (msg("Appraisers"), _listed(self.appraisers)),
            (msg("Allowed ratings"), _listed(self.categories)),
        ]
        return [*fields, (msg("Good label"), _listed(self.accept))] if self.accept else fields


def _names(given: Names, setting: str, most: int) -> tuple[str, ...]:
    try:
        if isinstance(given, int | str):
            return read_names(str(given), most, lettered=setting == "appraisers")
        return checked([tidy(as_text(name)) for name in given])
    except InputError as error:
        label = msg("Parts") if setting == "parts" else msg("Appraisers")
        raise InputError(msg("{place}: {problem}", place=label, problem=error.message), setting) from None


def _labels(settings: Settings) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The categories, and those of them that mean a good part."""
    usual = tuple(Language(settings.language).say(msg("OK;NOK")).split(";"))
    categories = settings.order or settings.categories or usual
    if not 2 <= len(categories) <= MAX_CATEGORIES:
        problem = msg("A study needs 2 to 50 categories, divided by commas. These are: {names:q}.", names=categories)
        raise InputError(problem, "categories")
    if re.search(r" (and|und|or|oder) |^(and|und|or|oder) ", categories[-1]):
        problem = msg(
            "{label:q} can be one category or two. Divide categories by commas, and write & inside a name.",
            label=categories[-1],
        )
        raise InputError(problem, "categories")
    if settings.ordinal and not settings.order and None in map(parse_number, categories):
        raise InputError(msg("ordinal needs numbers as categories. Give word grades as order."), "ordinal")
    known = {label_key(label): label for label in categories}
    for label in (label for label in settings.accept if label_key(label) not in known):
        problem = msg("accept names {label:q}, but the categories are {names:q}.", label=label, names=categories)
        raise InputError(problem, "accept")
    accept = tuple(dict.fromkeys(known[label_key(label)] for label in settings.accept))
    if len(accept) == len(categories):
        raise InputError(msg("accept names every category, so that no part could be bad."), "accept")
    return categories, accept


def _listed(names: Sequence[str]) -> str:
    shown = names if len(names) <= _LISTED_NAMES else (*names[:3], "…", names[-1])
    return ("; " if "," in "".join(shown) else ", ").join(shown)
