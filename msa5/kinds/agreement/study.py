"""A study: who rated which part how, in which trial, and what the part really is."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations
from typing import TYPE_CHECKING, ClassVar

import numpy as np

from msa5.document.model import Branding
from msa5.kinds.measures import Notation, check_studied_limit, specification_of
from msa5.kinds.provenance import Source
from msa5.settings import Settings
from msa5.settings.rules import RuleSet
from msa5.stats.counting import BLANK, Counts, Flags, Floats, Ratings
from msa5.stats.specification import Specification
from msa5.text.errors import InputError
from msa5.text.messages import Message, msg
from msa5.text.values import parse_number

if TYPE_CHECKING:
    from collections.abc import Iterator

    import pandas as pd

MAX_CATEGORIES = 50
"""More labels than this are measurements or remarks, not ratings."""
RATING_COLUMNS = ("part", "appraiser", "trial", "rating", "standard", "reference_value")


@dataclass(frozen=True, eq=False)
class Study:
    """An attribute agreement study, as `load_study` returns it. It cannot be changed.

    Every study passes through this constructor, whether it comes from a file, a report's attachments or the browser.

    Attributes
    ----------
    parts, appraisers, categories : tuple of str
        The names, each once.
    trials : tuple of tuple of int
        The trials that each appraiser took part in, counted from 0.
    ratings : numpy.ndarray
        Indices into `categories`, with -1 for a blank. The shape is (appraisers, trials, parts).
    standard : numpy.ndarray
        Each part's true category, in the same way.
    reference_values : numpy.ndarray
        Each part's measured value, or NaN.
    accept : tuple of str
        The categories that mean a good part; empty if nothing says which.
    settings, rules
        The settings of docs/settings.md from all their sources, and the rule set that they name.
    source, branding
        The file and how it was read; the logo and templates for the report.
    defects : tuple of str
        Each part's defect class, or "". Empty if the file has no column of them.
    real_names : tuple of str
        Under `anonymize`, whom `appraisers` stand for. No report and no attachment holds them. `people` gives
        the real names in either case.

    Raises
    ------
    InputError
        If the fields do not fit together.
    """

    kind: ClassVar[str] = "agreement"
    parts: tuple[str, ...]
    appraisers: tuple[str, ...]
    categories: tuple[str, ...]
    trials: tuple[tuple[int, ...], ...]
    ratings: Ratings = field(repr=False)
    standard: Ratings = field(repr=False)
    reference_values: Floats = field(repr=False)
    accept: tuple[str, ...]
    settings: Settings = field(repr=False)
    rules: RuleSet = field(repr=False)
    source: Source = field(default=Source(), repr=False)
    branding: Branding = field(default=Branding(), repr=False)
    defects: tuple[str, ...] = field(default=(), repr=False)
    real_names: tuple[str, ...] = field(default=(), repr=False)

    def __post_init__(self) -> None:
        if name := self._faulty_field():
            raise InputError(msg("The study's field {name:q} does not fit the rest of the study.", name=name))
        check_studied_limit(self.settings)
        for array in (self.ratings, self.standard, self.reference_values):
            array.flags.writeable = False

    def _faulty_field(self) -> str | None:
        for name, labels in (("parts", self.parts), ("appraisers", self.appraisers), ("categories", self.categories)):
            if not labels or len(set(labels)) < len(labels):
                return name
        # An empty name stands for the standard or for all appraisers, and an empty label for a blank.
        if "" in self.appraisers:
            return "appraisers"
        if "" in self.categories or len(self.categories) > MAX_CATEGORIES:
            return "categories"
        if not set(self.accept) <= set(self.categories):
            return "accept"
        parts = len(self.parts)
        if self.ratings.ndim != 3 or not self._are_codes(
            self.ratings, len(self.appraisers), self.ratings.shape[1], parts
        ):
            return "ratings"
        if not self._are_codes(self.standard, parts):
            return "standard"
        if self.reference_values.shape != (parts,) or np.isinf(self.reference_values).any():
            return "reference_values"
        if len(self.trials) != len(self.appraisers) or not all(map(_trials_cover, self.trials, self.ratings)):
            return "trials"
        if len(self.defects) not in (0, parts) or len(set(self.defects)) > MAX_CATEGORIES + 1:
            return "defects"
        if len(self.real_names) not in (0, len(self.appraisers)):
            return "real_names"
        return None

    def _are_codes(self, codes: Ratings, *shape: int) -> bool:
        if codes.shape != shape or codes.dtype.kind != "i":
            return False
        return bool(((codes >= BLANK) & (codes < len(self.categories))).all())

    def columns(self, appraiser: int) -> Ratings:
        """One appraiser's ratings, with the shape (trials, parts)."""
        return self.ratings[appraiser, list(self.trials[appraiser])]

    @cached_property
    def all_columns(self) -> Ratings:
        columns = np.concatenate([self.columns(appraiser) for appraiser in range(len(self.appraisers))])
        columns.flags.writeable = False
        return columns

    @cached_property
    def ratings_per_part(self) -> Counts:
        counts: Counts = (self.all_columns != BLANK).sum(axis=0)
        counts.flags.writeable = False
        return counts

    def part_names(self, which: Flags) -> list[str]:
        return [self.parts[part] for part in np.flatnonzero(which)]

    @property
    def people(self) -> tuple[str, ...]:
        return self.real_names or self.appraisers

    @cached_property
    def has_values(self) -> bool:
        return not np.isnan(self.reference_values).all()

    @property
    def specification(self) -> Specification:
        return specification_of(self.settings)

    @cached_property
    def notation(self) -> Notation:
        return Notation.of(self.settings, self.reference_values)

    @property
    def conflicts_with_limits(self) -> Flags:
        """The parts whose stated standard is not what their reference value and the limits give."""
        known = ~np.isnan(self.reference_values) & bool(self.settings.limits and self.accept)
        inside = self.specification.holds(self.reference_values)
        return known & np.where(inside, self.is_bad(self.standard), self.is_good(self.standard))

    @property
    def pairs(self) -> list[tuple[int, int]]:
        """Each pair of appraisers once, in the file's order."""
        return list(combinations(range(len(self.appraisers)), 2))

    @property
    def trial_count(self) -> int:
        return max(map(len, self.trials))

    @property
    def design(self) -> Message:
        """In a few words, so that a user can tell whether the file was read as meant."""
        return msg(
            "{people} {people:appraiser|appraisers} × {trials} {trials:trial|trials} × {parts} {parts:part|parts}"
            "{standard}",
            people=len(self.appraisers),
            trials=self.trial_count,
            parts=len(self.parts),
            standard="" if self.has_standard else msg(", no standard"),
        )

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

    @property
    def rating_columns(self) -> tuple[str, ...]:
        return (*RATING_COLUMNS, "defect") if self.defects else RATING_COLUMNS

    def rating_rows(
        self, categories: tuple[str, ...], parts: tuple[str, ...], appraisers: tuple[str, ...], defects: tuple[str, ...]
    ) -> Iterator[tuple[str, ...]]:
        """One row of `rating_columns` per rating, blanks too, with the labels given."""
        labels = np.array([*categories, ""], object)
        standards = labels[self.standard].tolist()
        values = ["" if np.isnan(value) else repr(value) for value in self.reference_values.tolist()]
        for appraiser, name in enumerate(appraisers):
            for trial in self.trials[appraiser]:
                who, when = [name] * len(parts), [str(trial + 1)] * len(parts)
                ratings = labels[self.ratings[appraiser, trial]].tolist()
                yield from zip(parts, who, when, ratings, standards, values, *filter(None, [defects]), strict=True)

    def to_frame(self) -> pd.DataFrame:
        """The ratings, one per row."""
        import pandas as pd

        rows = self.rating_rows(self.categories, self.parts, self.appraisers, self.defects)
        frame = pd.DataFrame(rows, columns=self.rating_columns)
        return frame.mask(frame == "").astype({"trial": int, "reference_value": float})


def _trials_cover(trials: tuple[int, ...], ratings: Ratings) -> bool:
    """An appraiser's trials must rise and hold all their ratings, or some tables would leave ratings out."""
    rated = set(np.flatnonzero((ratings != BLANK).any(axis=1)).tolist())
    return bool(trials) and list(trials) == sorted(set(trials)) and rated <= set(trials) <= set(range(len(ratings)))
