"""Where a study came from and how its figures were checked, which every kind reports alike."""

from __future__ import annotations

import datetime as dt
import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from msa5.document.model import Table
from msa5.stats.figures import Figure
from msa5.text.errors import CrossCheckError
from msa5.text.messages import Message, Text, msg
from msa5.verdict import Finding
from msa5.version import __version__

TOLERANCE = 1e-9
"""Far above the rounding of doubles, and far below any digit that is printed."""
Pair = tuple[Figure, float]
"""Our figure, and statsmodels'. Theirs is NaN where it is undefined."""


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
    dates: tuple[dt.date, ...] = ()
    """Every day that the file itself gives as the study's, even where the settings give another."""

    def notes(self, name_sheets: bool = False) -> list[Text]:
        """How the file was read. Only the user's own screen may name the sheets that were ignored."""
        sheets = list(self.ignored_sheets)
        if not sheets:
            return list(self.reading)
        if name_sheets:
            return [*self.reading, msg("Ignored {names:sheet|sheets}: {names:q}.", names=sheets)]
        return [*self.reading, msg("{count} other {count:sheet|sheets} ignored.", count=len(sheets))]


@dataclass(frozen=True)
class CrossCheck:
    """How many figures were compared with statsmodels, and the largest difference among them."""

    figures: int
    largest_difference: float
    statsmodels_version: str


def compared(subjects: Iterable[tuple[Message, Iterable[Pair]]]) -> CrossCheck:
    """Raises CrossCheckError, naming the subject, at the first pair that differs."""
    import statsmodels

    count, largest = 0, 0.0
    with np.errstate(all="ignore"):  # statsmodels divides by zero in degenerate tables.
        for subject, pairs in subjects:
            for ours, theirs in pairs:
                if math.isnan(ours) and math.isnan(theirs):
                    continue
                difference = abs(float(ours) - theirs)
                if not difference <= TOLERANCE:
                    raise mismatch(subject, float(ours), theirs)
                count, largest = count + 1, max(largest, difference)
    return CrossCheck(count, largest, statsmodels.__version__)


def mismatch(subject: Message, ours: float, theirs: float) -> CrossCheckError:
    problem = msg(
        "The cross-check failed for {subject}: msa5 has {ours} and statsmodels {theirs}. "
        "No result is given. Please report this fault.",
        subject=subject,
        ours=repr(ours),
        theirs=repr(theirs),
    )
    return CrossCheckError(problem)


def doubts_as_findings(source: Source) -> Iterator[Finding]:
    for doubt in source.doubts:
        yield Finding("unread", doubt, msg("It was left out of this report."), msg("Give it in the settings."))


def reading_table(source: Source, name_sheets: bool = False) -> Table:
    return Table(msg("How the file was read"), [], [[note] for note in source.notes(name_sheets)], style="plain")


def traceability(source: Source, check: CrossCheck) -> Table:
    checked = msg(
        "{count} figures compared with statsmodels {version}; the largest difference is {difference} (limit 1e-09).",
        count=check.figures,
        version=check.statsmodels_version,
        difference=float(f"{check.largest_difference:.1e}"),
    )
    rows: list[list[object]] = [
        [msg("Cross-check"), checked],
        [msg("Software"), f"msa5 {__version__}"],
        [msg("Input"), source.name],
        ["SHA-256", source.sha256],
    ]
    return Table(msg("Traceability"), [], rows, text_columns=(0, 1), style="facts")
