"""Where a study came from and how its figures were checked, which every kind reports alike."""

from __future__ import annotations

import datetime as dt
from dataclasses import dataclass
from pathlib import Path

from msa5.document.model import Table
from msa5.text.messages import Text, msg
from msa5.version import __version__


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
