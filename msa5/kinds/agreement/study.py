"""A study: who rated which part how, in which trial, and what the part really is."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from msa5.settings import Settings
from msa5.settings.rules import RuleSet
from msa5.stats.counting import BLANK, Flags, Floats, Ratings
from msa5.text.messages import Text
from msa5.text.values import parse_number

if TYPE_CHECKING:
    from collections.abc import Iterator

    import pandas as pd

RATING_COLUMNS = ("part", "appraiser", "trial", "rating", "standard", "reference_value")


@dataclass(frozen=True)
class Source:
    """Where a study came from and how it was read."""

    name: str = ""
    sha256: str = ""
    reading: tuple[Text, ...] = ()
    doubts: tuple[Text, ...] = ()
    """What was left unread because it is ambiguous. Each becomes a finding."""
    ignored_sheets: tuple[str, ...] = ()
    """For the user's eyes: documents, which go to customers, give only their number."""
    inputs: tuple[Path, ...] = ()
    """The files that no output may replace."""


@dataclass(frozen=True)
class Branding:
    """The content of the files that the `logo` and `templates` settings name."""

    logo: bytes | None = None
    templates: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Study:
    """Ratings as indices into `categories`, with -1 for a blank. The arrays are read-only."""

    parts: tuple[str, ...]
    appraisers: tuple[str, ...]
    categories: tuple[str, ...]
    trials: tuple[tuple[int, ...], ...]
    """The trials that each appraiser took part in, counted from 0."""
    ratings: Ratings = field(repr=False)
    """The shape is (appraisers, trials, parts)."""
    standard: Ratings = field(repr=False)
    reference_values: Floats = field(repr=False)
    """NaN where a part has none."""
    accept: tuple[str, ...]
    """The categories that mean a good part; empty if nothing says which."""
    settings: Settings = field(repr=False)
    rules: RuleSet = field(repr=False)
    source: Source = field(default=Source(), repr=False)
    branding: Branding = field(default=Branding(), repr=False)

    def __post_init__(self) -> None:
        for array in (self.ratings, self.standard, self.reference_values):
            array.flags.writeable = False

    def columns(self, appraiser: int) -> Ratings:
        """One appraiser's ratings, with the shape (trials, parts)."""
        return self.ratings[appraiser, list(self.trials[appraiser])]

    @cached_property
    def all_columns(self) -> Ratings:
        columns = np.concatenate([self.columns(appraiser) for appraiser in range(len(self.appraisers))])
        columns.flags.writeable = False
        return columns

    @property
    def pairs(self) -> list[tuple[int, int]]:
        """Each pair of appraisers once, in the file's order."""
        return list(combinations(range(len(self.appraisers)), 2))

    @property
    def trial_count(self) -> int:
        return max(map(len, self.trials))

    @property
    def missing(self) -> int:
        return int((self.all_columns == BLANK).sum())

    @cached_property
    def has_standard(self) -> bool:
        return bool((self.standard != BLANK).any())

    @property
    def judges_good_and_bad(self) -> bool:
        """Whether misses and false alarms apply, even if nothing says which label is good."""
        return self.settings.pass_fail and (bool(self.accept) or not self.settings.ordered)

    @property
    def good_categories(self) -> Flags:
        return np.array([category in self.accept for category in self.categories])

    def is_good(self, ratings: Ratings) -> Flags:
        return np.append(self.good_categories, False)[ratings]

    def is_bad(self, ratings: Ratings) -> Flags:
        return np.append(~self.good_categories, False)[ratings]

    def is_wrong(self, ratings: Ratings) -> Flags:
        wrong: Flags = (ratings != self.standard) & (ratings != BLANK) & (self.standard != BLANK)
        return wrong

    @property
    def scores(self) -> Floats | None:
        """Where ordered grades lie: numeric ones at their value, those named by `order` a step apart."""
        if self.settings.order:
            return np.arange(len(self.categories), dtype=float)
        return np.array([parse_number(grade) for grade in self.categories]) if self.settings.ordinal else None

    def rating_rows(
        self, categories: tuple[str, ...], parts: tuple[str, ...], appraisers: tuple[str, ...]
    ) -> Iterator[tuple[str, ...]]:
        """One row of `RATING_COLUMNS` per rating, blanks too, with the labels given."""
        labels = np.array([*categories, ""], object)
        standards = labels[self.standard].tolist()
        values = ["" if np.isnan(value) else repr(value) for value in self.reference_values.tolist()]
        for appraiser, name in enumerate(appraisers):
            for trial in self.trials[appraiser]:
                who, when = [name] * len(parts), [str(trial + 1)] * len(parts)
                ratings = labels[self.ratings[appraiser, trial]].tolist()
                yield from zip(parts, who, when, ratings, standards, values, strict=True)

    def to_frame(self) -> pd.DataFrame:
        """The ratings, one per row."""
        import pandas as pd

        rows = self.rating_rows(self.categories, self.parts, self.appraisers)
        frame = pd.DataFrame(rows, columns=RATING_COLUMNS)
        return frame.mask(frame == "").astype({"trial": int, "reference_value": float})
