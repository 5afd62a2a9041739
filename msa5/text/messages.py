"""Text that becomes words only when it is shown, in the reader's language."""

from __future__ import annotations

import datetime as dt
import string
from collections.abc import Mapping
from dataclasses import dataclass, field
from decimal import ROUND_HALF_UP, Decimal
from functools import cache
from pathlib import Path
from typing import Any

LANGUAGES = {"en": "English", "de": "Deutsch"}
LOCALE_FOLDER = Path(__file__).with_name("locale")
LISTED_ITEMS = 8
_NAME_FIELDS = {"appraiser", "appraisers", "versus"}


@dataclass(frozen=True)
class Message:
    """An English template and its parameters.

    Besides `str.format` fields, a template may hold `{parts:part|parts}`, which picks the form that
    fits a count or a list, and `{labels:q}`, which quotes. Lists are joined and, if long, cut short.
    """

    template: str
    parameters: tuple[tuple[str, object], ...] = ()

    def __str__(self) -> str:
        return ENGLISH.say(self)


Text = str | Message
"""A user's own text, shown as typed, or one of our messages."""


def msg(template: str, /, **parameters: object) -> Message:
    """Mark text for translation."""
    frozen = {name: tuple(value) if isinstance(value, list) else value for name, value in parameters.items()}
    return Message(template, tuple(frozen.items()))


def round_half_up(value: float, digits: int) -> Decimal:
    """Round as the standards print: 6.25 gives 6.3. Twelve digits first absorb floating-point noise."""
    rounded = Decimal(f"{value:.12g}").quantize(Decimal(1).scaleb(-digits), ROUND_HALF_UP)
    return rounded if rounded else abs(rounded)


@dataclass(frozen=True)
class Number:
    """A figure and how to display it. The value itself is never rounded."""

    value: float
    digits: int = 0
    percent: bool = False

    @classmethod
    def beside(cls, value: float, digits: int, *limits: float, percent: bool = False) -> Number:
        """Add digits until rounding no longer hides which side of a limit the value is on."""

        def side(number: float) -> list[int]:
            return [(number > limit) - (number < limit) for limit in limits]

        while digits < 10 and side(float(round_half_up(value, digits))) != side(value):
            digits += 1
        return cls(value, digits, percent)


@dataclass(frozen=True)
class Language(string.Formatter):
    """Turns messages, numbers and dates into the text of one language."""

    code: str = "en"
    short_names: Mapping[str, str] = field(default_factory=dict)
    """Stand-ins for appraisers' names that are too long for running text."""

    def say(self, item: object) -> str:
        if isinstance(item, str):
            return item
        if isinstance(item, Message):
            parameters = {name: self._shortened(name, value) for name, value in item.parameters}
            return self.vformat(_catalogue(self.code).get(item.template, item.template), (), parameters)
        if isinstance(item, Number):
            text = f"{round_half_up(item.value, item.digits):f}".replace(".", _decimal_mark(self.code))
            return f"{text}\N{NO-BREAK SPACE}%" if item.percent else text
        if isinstance(item, float):
            return f"{item:.10g}".replace(".", _decimal_mark(self.code))
        if isinstance(item, dt.date):
            return self.say(msg("{year}-{month:02d}-{day:02d}", year=item.year, month=item.month, day=item.day))
        if isinstance(item, tuple):
            return self._join([self.say(each) for each in item[: LISTED_ITEMS + 1]], len(item))
        return str(item)

    def format_field(self, value: Any, format_spec: str) -> str:
        if "|" in format_spec:
            singular, plural = format_spec.split("|")
            return singular if (len(value) if isinstance(value, tuple) else value) == 1 else plural
        if format_spec == "q":
            labels = value if isinstance(value, tuple) else (value,)
            return self.say(tuple(msg("“{text}”", text=label) for label in labels))
        return format(value, format_spec) if format_spec else self.say(value)

    def _join(self, items: list[str], count: int) -> str:
        if count > LISTED_ITEMS + 1:
            shown = ", ".join(items[:LISTED_ITEMS])
            return self.say(msg("{items} and {count} more", items=shown, count=count - LISTED_ITEMS))
        if count > 1:
            return self.say(msg("{items} and {last}", items=", ".join(items[:-1]), last=items[-1]))
        return "".join(items)

    def _shortened(self, name: str, value: object) -> object:
        if name in _NAME_FIELDS and isinstance(value, tuple):
            return tuple(self._shortened(name, each) for each in value)
        return self.short_names.get(value, value) if name in _NAME_FIELDS and isinstance(value, str) else value


ENGLISH = Language()


@cache
def _catalogue(code: str) -> dict[str, str]:
    if code == "en":
        return {}
    from babel.messages.pofile import read_po

    translations: dict[str, str] = {}
    for path in sorted((LOCALE_FOLDER / code).glob("*.po")):
        with path.open("rb") as file:
            translations |= {str(entry.id): str(entry.string) for entry in read_po(file) if entry.id and entry.string}
    return translations


@cache
def _decimal_mark(code: str) -> str:
    if code == "en":
        return "."
    from babel.numbers import get_decimal_symbol

    return get_decimal_symbol(code)
