"""A study as format 1 stores it, with the words and numbers in which release 1.0 printed it."""

from __future__ import annotations

import datetime as dt
import re
import string
import tomllib
from collections.abc import Mapping, Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np

from msa5.archive.figures import SYMBOLS, UNDEFINED, Results, figure_text, read_table, rounded

BLANK = -1
NOT_APPLICABLE = "–"
SHAPED = re.compile("[\u0590-\u109f\u1780-\u17ff\ufb1d-\ufdff\ufe70-\ufefc]")
_LONGEST_NAME = 18
_LISTED_ITEMS = 8


class Words(string.Formatter):
    """The language of a report. `spelled` are the characters that no font had."""

    def __init__(self, language: str, spelled: str) -> None:
        self._translations = _german() if language == "de" else {}
        self.mark = "," if language == "de" else "."
        self._spelled = {ord(each): f"[U+{ord(each):04X}]" for each in spelled}

    def __call__(self, template: str, /, **parameters: object) -> str:
        return self.vformat(self._translations.get(template, template), (), parameters)

    def format_field(self, value: Any, format_spec: str) -> str:
        if "|" in format_spec:
            return format_spec.split("|")[0 if (len(value) if isinstance(value, list) else value) == 1 else 1]
        if isinstance(value, list):
            return self.listed(value)
        return self("“{text}”", text=value) if format_spec == "q" else format(value, format_spec)

    def spell(self, text: str) -> str:
        return text.translate(self._spelled)

    def verdict(self, verdict: str) -> str:
        return f"{SYMBOLS[verdict]} {self(verdict.title())}"

    def date(self, date: dt.date) -> str:
        return self("{year}-{month:02d}-{day:02d}", year=date.year, month=date.month, day=date.day)

    def listed(self, items: Sequence[str]) -> str:
        if len(items) > _LISTED_ITEMS + 1:
            shown = ", ".join(items[:_LISTED_ITEMS])
            return self("{items} and {count} more", items=shown, count=len(items) - _LISTED_ITEMS)
        return self("{items} and {last}", items=", ".join(items[:-1]), last=items[-1]) if items[1:] else "".join(items)

    def measure(self, value: float) -> str:
        return figure_text(value, None, self.mark)

    def number(self, value: str | float | None, digits: int, *limits: float, percent: bool = False) -> str:
        """Digits are added until rounding no longer hides which side of a limit the value is on."""
        if value is None or value == "":
            return NOT_APPLICABLE if value is None else UNDEFINED

        def sides(number: float) -> list[int]:
            return [(number > limit) - (number < limit) for limit in limits]

        while digits < 10 and sides(float(rounded(float(value), digits))) != sides(float(value)):
            digits += 1
        return figure_text(value, digits, self.mark, percent)

    def interval(self, low: str | None, high: str | None, digits: int) -> str:
        if not low:
            return UNDEFINED
        return self("({low}, {high})", low=self.number(low, digits), high=self.number(high, digits))

    def rate(self, count: int, total: int, *limits: float) -> str:
        if not total:
            return UNDEFINED
        return f"{self.number(100 * count / total, 1, *limits, percent=True)} ({count}/{total})"


@cache
def _german() -> dict[str, str]:
    return tomllib.loads(Path(__file__).with_name("german.toml").read_text(encoding="utf-8"))


def clipped(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1].rstrip() + "…"


class StoredStudy:
    """The attachments of one study. `columns` names the appraiser and trial of each row of `ratings`."""

    def __init__(self, manifest: Mapping[str, Any], files: Mapping[str, bytes], results: Results) -> None:
        self.results = results
        self.manifest = manifest
        self.settings: dict[str, Any] = tomllib.loads(files["ratings.toml"].decode())
        self.rules: dict[str, Any] = tomllib.loads(files["rules.toml"].decode())
        self.say = Words(self.settings["language"], self.manifest.get("spelled_out", ""))
        self.categories: list[str] = self.settings["categories"]
        self.accept: list[str] = self.settings.get("accept", [])

        part, appraiser, trial, rating, standard, value, *_ = zip(*read_table(files["ratings.csv"]), strict=True)
        codes = {label: index for index, label in enumerate(self.categories)} | {"": BLANK}
        self.parts = list(dict.fromkeys(part))
        self.appraisers = list(dict.fromkeys(appraiser))
        count = len(self.parts)
        self.columns = list(zip(appraiser[::count], map(int, trial[::count]), strict=True))
        self.ratings = np.array([codes[each] for each in rating]).reshape(-1, count)
        self.standard = np.array([codes[each] for each in standard[:count]])
        self.values: list[float | None] = [float(each) if each else None for each in value[:count]]
        self.good = np.array([label in self.accept for label in self.categories])
        self.has_standard = bool((self.standard != BLANK).any())
        is_ordered = self.settings.get("ordinal") or self.settings.get("order")
        self.judges_good_and_bad = self.settings["pass_fail"] and bool(self.accept or not is_ordered)

    def result(self, section: str, statistic: str, *names: str) -> str | None:
        """`names` are the appraiser, versus, category and versus_category, as far as they apply."""
        return self.results.get((section, *names, *[""] * (4 - len(names)), statistic))

    def count(self, section: str, statistic: str, *names: str) -> int:
        return int(self.result(section, statistic, *names) or 0)

    def having(self, section: str, statistic: str) -> list[tuple[str, str]]:
        """The appraiser and versus of each line that has this figure, in the report's order."""
        return list(dict.fromkeys((key[1], key[2]) for key in self.results if key[::5] == (section, statistic)))

    def bounds(self, criterion: str) -> tuple[float, ...]:
        """The acceptable and the marginal limit, or nothing if the rule set does not judge this."""
        limits = self.rules.get(criterion)
        return (limits["acceptable"], limits.get("marginal", limits["acceptable"])) if limits else ()

    def ratings_of(self, appraiser: str) -> Any:
        return self.ratings[[name == appraiser for name, _ in self.columns]]

    @property
    def trial_count(self) -> int:
        return max(len(self.ratings_of(each)) for each in self.appraisers)

    @cached_property
    def deviations(self) -> Any:
        """The ratings that differ from the standard or, for a part without one, from its most frequent rating."""
        votes = np.array([(self.ratings == code).sum(axis=0) for code in range(len(self.categories))])
        expected = np.where(self.standard == BLANK, votes.argmax(axis=0), self.standard)
        return (self.ratings != expected) & (self.ratings != BLANK)

    @cached_property
    def short_names(self) -> dict[str, str]:
        short = {name: clipped(name, _LONGEST_NAME) for name in self.appraisers}
        clash = len(set(short.values())) < len(short)
        for number, name in enumerate(self.appraisers, 1):
            if (clash and short[name] != name) or SHAPED.search(name):
                short[name] = f"#{number} {clipped(name, _LONGEST_NAME - 4)}"
        return short

    def name(self, appraiser: str) -> str:
        return self.short_names[appraiser] if appraiser else self.say("All")

    def pair(self, appraiser: str, versus: str) -> str:
        if versus:
            return f"{self.name(appraiser)} – {self.name(versus)}"
        return self.say("{appraiser} – standard", appraiser=self.name(appraiser))
