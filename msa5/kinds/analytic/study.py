"""An analytic study: parts of known value, and how often the gauge accepted each."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, ClassVar

import numpy as np

from msa5.document.model import Branding
from msa5.kinds.measures import Notation, check_studied_limit, specification_of
from msa5.kinds.provenance import Source
from msa5.settings import Settings
from msa5.settings.rules import RuleSet
from msa5.stats.analytic import Acceptances
from msa5.stats.counting import Counts, Floats
from msa5.stats.specification import Specification
from msa5.text.errors import InputError
from msa5.text.messages import Message, msg

if TYPE_CHECKING:
    import pandas as pd

COLUMNS = ("part", "reference_value", "acceptances", "trials")
MAX_TRIALS = 1_000_000
"""More trials of one part than a machine could run for a study."""
MAX_PARTS = 2000
"""The method needs eight parts a limit, and the report lists every one."""


def too_many_parts(count: int) -> InputError:
    return InputError(msg("The study has {count} parts; the analytic method takes 2,000.", count=count))


@dataclass(frozen=True, eq=False)
class AnalyticStudy:
    """A study by the analytic method, as `load_study` returns it. It cannot be changed.

    Attributes
    ----------
    parts : tuple of str
        The names, each once.
    reference_values : numpy.ndarray
        Each part's measured value.
    accepted, tried : numpy.ndarray
        How often the gauge accepted each part, and how often it checked it.
    settings, rules
        The settings of docs/settings.md from all their sources, and the rule set that they name.
    source, branding
        The file and how it was read; the logo and templates for the report.

    Raises
    ------
    InputError
        If the fields do not fit together.
    """

    kind: ClassVar[str] = "analytic"
    parts: tuple[str, ...]
    reference_values: Floats = field(repr=False)
    accepted: Counts = field(repr=False)
    tried: Counts = field(repr=False)
    settings: Settings = field(repr=False)
    rules: RuleSet = field(repr=False)
    source: Source = field(default=Source(), repr=False)
    branding: Branding = field(default=Branding(), repr=False)

    def __post_init__(self) -> None:
        if len(self.parts) > MAX_PARTS:
            raise too_many_parts(len(self.parts))
        if name := self._faulty_field():
            raise InputError(msg("The study's field {name:q} does not fit the rest of the study.", name=name))
        check_studied_limit(self.settings)
        for array in (self.reference_values, self.accepted, self.tried):
            array.flags.writeable = False

    def _faulty_field(self) -> str | None:
        shape = (len(self.parts),)
        if not self.parts or len(set(self.parts)) < len(self.parts):
            return "parts"
        if self.reference_values.shape != shape or not np.isfinite(self.reference_values).all():
            return "reference_values"
        for name, counts, least, most in (
            ("tried", self.tried, 1, MAX_TRIALS),
            ("accepted", self.accepted, 0, self.tried),
        ):
            if counts.shape != shape or counts.dtype.kind != "i" or not ((counts >= least) & (counts <= most)).all():
                return name
        return None

    @property
    def design(self) -> Message:
        least, most = int(self.tried.min()), int(self.tried.max())
        trials = most if least == most else msg("{low} to {high}", low=least, high=most)
        return msg("{parts} {parts:part|parts} × {trials} {trials:trial|trials}", parts=len(self.parts), trials=trials)

    @property
    def acceptances(self) -> Acceptances:
        return Acceptances(self.reference_values, self.accepted, self.tried)

    @property
    def specification(self) -> Specification:
        return specification_of(self.settings)

    @cached_property
    def notation(self) -> Notation:
        return Notation.of(self.settings, self.reference_values)

    def rows(self) -> list[tuple[str, float, int, int]]:
        """One row of `COLUMNS` per part."""
        columns = self.reference_values.tolist(), self.accepted.tolist(), self.tried.tolist()
        return list(zip(self.parts, *columns, strict=True))

    def to_frame(self) -> pd.DataFrame:
        """The parts, one per row."""
        import pandas as pd

        return pd.DataFrame(self.rows(), columns=COLUMNS)
