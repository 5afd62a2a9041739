"""Text, numbers and dates as people type them."""

from __future__ import annotations

import datetime as dt
import math
import re
import unicodedata
from collections.abc import Sequence
from functools import cache

from msa5.text.errors import InputError
from msa5.text.messages import msg

AND = r" & | / | and | und "
"""What people put between two ids, besides commas. The spaces keep an id such as GR&R-12 whole."""
_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff]")
_NUMBER = re.compile(r"[+-]?(\d+([.,]\d*)?|[.,]\d+)(e[+-]?\d{1,2})?", re.IGNORECASE | re.ASCII)
_GROUPED = re.compile(r"[+-]?\d{1,3}(?P<mark>[.,' ])\d{3}((?P=mark)\d{3})*((?!(?P=mark))[.,]\d+)?", re.ASCII)
_UNIT = re.compile(r"^[Øø⌀]\s*|(?<=\d)\s*(?:[^\W\d]{1,4}|[°%\"])$")
_FORMULA_GUARD = re.compile(r"^'(?='*[=+\-@])")
_TIME = re.compile(r"[T ,]+\d{1,2}:\d\d.*")
_EXCEL_EPOCH, _MAC_EPOCH = dt.date(1899, 12, 30), dt.date(1904, 1, 1)
_EXACT_BELOW = 1e18  # A serial number keeps all the digits that the file has of it.
_MONTH_LOCALES = ("en", "de", "de_AT", "es", "fr", "pt")


def as_text(value: object) -> str:
    """A typed value as a person would write it: 1.0 is "1", and a missing value is empty."""
    if isinstance(value, bool):
        return "TRUE" if value else "FALSE"
    if isinstance(value, float):
        if value.is_integer() and abs(value) < _EXACT_BELOW:
            return str(int(value))
        return "" if math.isnan(value) else f"{value:.15g}"
    if isinstance(value, dt.datetime) and value.time() == dt.time():
        return value.date().isoformat()
    return "" if value is None else str(value)


def tidy(text: str) -> str:
    """Text without invisible characters or surplus white space."""
    if not (text.isascii() and text.isprintable()):
        text = unicodedata.normalize("NFC", _INVISIBLE.sub("", text))
    return " ".join(text.split())


def unguarded(text: str) -> str:
    """Without the apostrophe that keeps a spreadsheet from running the text as a formula."""
    return _FORMULA_GUARD.sub("", text) if text.startswith("'") else text


def list_text(labels: Sequence[str]) -> str:
    """Labels as one text that a setting reads back. A last semicolon keeps a comma from dividing a lone label."""
    return "; ".join(labels) + ";" * ("," in "".join(labels))


def name_key(text: str) -> str:
    """Equal for two spellings of one name."""
    return unicodedata.normalize("NFKC", tidy(text)).casefold()


def label_key(text: str) -> str:
    """Equal for two spellings of one rating, such as 1 and 1.0, or i.O. and i.o"""
    number = parse_number(text)
    return (name_key(text).rstrip(".") or text) if number is None else as_text(number)


def parse_number(text: str) -> float | None:
    """A lone comma or point is the decimal mark."""
    text = name_key(text).replace("\N{MINUS SIGN}", "-")
    if _NUMBER.fullmatch(text):
        number = float(text.replace(",", "."))
        return number if math.isfinite(number) else None
    grouped = _GROUPED.fullmatch(text)
    return parse_number(text.replace(grouped["mark"], "")) if grouped else None


def without_unit(text: str) -> str:
    """Ø10,02 mm is 10,02."""
    return _UNIT.sub("", text)


def parse_measurement(text: str) -> float | None:
    return parse_number(without_unit(text))


def parse_date(text: str, counts_from_1904: bool = False) -> dt.date:
    """Dotted dates are day first. A slashed date that can be read two ways is an error."""
    plain = _TIME.sub("", name_key(text))
    if re.fullmatch(r"[3-6]\d{4}", plain):  # A date cell that lost its format
        return (_MAC_EPOCH if counts_from_1904 else _EXCEL_EPOCH) + dt.timedelta(int(plain))
    readings = set()
    for year, month, day in _readings(plain):
        try:
            readings.add(dt.date(year + 2000 if year < 70 else year + 1900 if year < 100 else year, month, day))
        except (ValueError, OverflowError):
            continue
    readings = {date for date in readings if 1900 <= date.year <= 2200}
    if len(readings) == 1:
        return readings.pop()
    if readings:
        problem = msg(
            "The date {text:q} can be read two ways: {dates}. Write it year first.",
            text=text,
            dates=[date.isoformat() for date in sorted(readings)],
        )
        raise InputError(problem, "date")
    raise InputError(msg("{text:q} is not a date. Write it like 2026-11-03.", text=text), "date")


def _readings(text: str) -> list[tuple[int, int, int]]:
    if re.fullmatch(r"\d{8}", text):
        text = f"{text[:4]}-{text[4:6]}-{text[6:]}"
    digits = re.findall(r"\d+", text)
    numbers = [int(each[:9]) for each in digits]
    if len(numbers) == 2:
        months = [_months()[word] for word in re.findall(r"[^\W\d]+", text) if word in _months()]
        year, day = numbers if numbers[0] > 31 else numbers[::-1]
        return [(year, month, day) for month in months[-1:] if len(digits[0]) == 4 or len(digits[1]) > 1]
    if len(numbers) != 3:
        return []
    first, second, last = numbers
    if len(digits[0]) == 4 or "年" in text:
        return [(first, second, last)]
    return [(last, second, first)] if "." in text else [(last, second, first), (last, first, second)]


@cache
def _months() -> dict[str, int]:
    from babel.dates import get_month_names

    return {
        name.casefold().rstrip(".")[:length]: number
        for locale in _MONTH_LOCALES
        for names in (get_month_names("wide", locale=locale), get_month_names("abbreviated", locale=locale))
        for number, name in names.items()
        for length in ((None, 3, 4) if locale in ("en", "de") else (None,))
    } | {"mrz": 3}
