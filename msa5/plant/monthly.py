"""The monthly review of a folder: running it, and writing its files."""

from __future__ import annotations

import datetime as dt
import hashlib
import os
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msa5.document.excel import is_untouched_result, workbook
from msa5.document.model import Block, Document, Section
from msa5.document.output import document_bytes, save
from msa5.files import make_folder, remove_drafts, write_whole
from msa5.plant import table
from msa5.plant.action_table import offered_table
from msa5.plant.batch import product_digest
from msa5.plant.pages import actions, gauges, overview, people, trends
from msa5.plant.people import Qualification
from msa5.plant.state import PlantState, Standing, Status
from msa5.plant.survey import CACHE, Survey, Work, survey
from msa5.results_table import as_csv
from msa5.settings.plant import end_of_month
from msa5.text.errors import InputError, Msa5Error, OutputError
from msa5.text.messages import Language, Message, Text, msg

if TYPE_CHECKING:
    import pandas as pd

TITLE = msg("Monthly MSA review")
OFFERED_ACTIONS = "actions.xlsx"


@dataclass(frozen=True, repr=False)
class Review:
    """Where every gauge of a plant stands, as `review` returns it.

    Attributes
    ----------
    as_of : datetime.date
        The last day of the month or, in the present month, today.
    standings : tuple of Standing
        One for each gauge, method, characteristic and part, with its verdict, due date and open points.
    qualifications : tuple of Qualification
        One for each person and gauge.
    problems : list of str
        The files that could not be read, each with its cause, and the reports that could not be written.
    """

    now: PlantState
    before: PlantState
    survey: Survey = field(compare=False)

    @property
    def as_of(self) -> dt.date:
        return self.now.day

    @property
    def standings(self) -> tuple[Standing, ...]:
        return self.now.standings

    @property
    def qualifications(self) -> tuple[Qualification, ...]:
        return self.now.qualifications

    @property
    def problems(self) -> list[str]:
        unread = [each.study.problem for each in self.standings if each.study and each.status is Status.UNREADABLE]
        return list(dict.fromkeys([*self.survey.lost_reports, *unread]))

    @property
    def language(self) -> Language:
        return Language(self.survey.settings.language)

    @property
    def notes(self) -> list[Text]:
        """What was left out or doubted, and is no open point."""
        return overview.notes(self.now, self.survey.ignored)

    def to_frame(self) -> pd.DataFrame:
        """The table of review.csv: one row for each standing."""
        return table.frame(table.rows(self.standings, self.now, self.language))

    def document(self, abridged: bool = True) -> Document:
        """`abridged` is for pages. The workbook has every row."""
        settings, now = self.survey.settings, self.now
        fields: list[tuple[Text, object]] = [
            (msg("Organisation"), settings.organization),
            (msg("Site"), settings.site),
            (msg("State as of"), now.day),
            (msg("Studies read"), len({study.name for each in now.standings for study in each.history})),
        ]
        opening: list[Block] = [
            overview.counts(now),
            *overview.open_points(now),
            *self.notes,
            overview.changes(now, self.before, abridged),
        ]
        sections = [
            actions.section(now, abridged, self.offers_actions),
            gauges.section(now.standings, self.survey.reading),
            people.section(now, abridged),
            trends.section(now.standings, now.day)
            if abridged
            else Section(msg("All studies"), [gauges.history_table(now.standings)]),
        ]
        month = f"{now.day:%Y-%m}"
        return Document(TITLE, month, settings, fields, None, opening, sections, branding=self.survey.branding)

    def csv(self) -> bytes:
        return as_csv(table.COLUMNS, table.rows(self.standings, self.now, self.language)).encode()

    def workbook(self) -> bytes:
        return workbook(self.document(abridged=False))

    def pdf(self) -> bytes:
        return document_bytes(self.document(), ".pdf")

    @property
    def offers_actions(self) -> bool:
        return not self.survey.action_tables and any(each.is_open for each in self.standings)

    def actions_workbook(self) -> bytes:
        """An actions table to start with, which has a row for each open point."""
        return offered_table(self.standings, self.language)

    def write(self, folder: str | os.PathLike[str]) -> list[Path]:
        """Write review.pdf, review.xlsx and review.csv, and actions.xlsx if the plant has no actions table yet.

        Returns
        -------
        list of pathlib.Path
            The files. One that would come out the same is left as it is.

        Raises
        ------
        OutputError
            If a file cannot be written, or holds somebody's own work. The others are written first.
        """
        out = Path(folder)
        makers = {"review.csv": self.csv, "review.xlsx": self.workbook, "review.pdf": self.pdf}
        if self.offers_actions and not self.has_unread_actions(out):
            makers[OFFERED_ACTIONS] = self.actions_workbook
        try:
            make_folder(out / CACHE)
            self._write_changed(out, makers)
        except Msa5Error as error:
            error.language = self.language.code
            raise
        return [out / name for name in makers]

    def has_unread_actions(self, out: Path) -> bool:
        """Whether the table that was offered has been filled in, but lies where no review looks."""
        path = out / OFFERED_ACTIONS
        with suppress(OSError):
            return not self.survey.action_tables and not is_untouched_result(path.read_bytes())
        return False

    def advice(self, out: Path) -> Message | None:
        """What to do with the actions table in `out`."""
        paths = {"file": out / OFFERED_ACTIONS, "folder": self.survey.folder}
        if self.has_unread_actions(out):
            return msg("{file} was not read. Move it to {folder}.", **paths)
        return msg("Fill in {file}, and keep it in {folder}.", **paths) if self.offers_actions else None

    def _write_changed(self, out: Path, makers: Mapping[str, Callable[[], bytes]]) -> None:
        found = self.survey
        shown = found.studies, found.listed, found.actions, found.reading, found.ignored, found.action_tables
        content = ascii((shown, found.settings, found.branding, self.as_of, dt.date.today(), product_digest())).encode()
        errors = []
        for name, make in makers.items():
            path, stamp = out / name, out / CACHE / f"{name}.sha256"
            with suppress(OSError):
                if stamp.read_bytes() == hashlib.sha256(content + path.read_bytes()).digest():
                    continue
            try:
                save(path, made := make(), found.inputs)
                write_whole(stamp, hashlib.sha256(content + made).digest())
            except OutputError as error:  # A workbook that is open in Excel must not hold back the PDF.
                errors.append(error)
        if errors:
            raise errors[0]

    def __repr__(self) -> str:
        count = sum(each.is_open for each in self.standings)
        return f"<Review as of {self.as_of}: {count} of {len(self.standings)} lines open>"

    def _repr_html_(self) -> str:
        shown = ["gauge_id", "characteristic", "part_number", "date", "verdict", "due", "state", "remedy"]
        return str(self.to_frame()[shown].to_html(na_rep="", index=False))


def review(
    folder: str | os.PathLike[str],
    /,
    month: str | None = None,
    *,
    gauges: str | os.PathLike[str] | None = None,
    **settings: Any,
) -> Review:
    """Find where every gauge of a plant stands. Nothing is written, and no process is started.

    Parameters
    ----------
    folder : str or path-like
        The studies, in it and below, with the gauge list and the actions table.
    month : str, optional
        Written like ``"2026-12"``. Later studies are left out. The default is the present month.
    gauges : str or path-like, optional
        A gauge list to use in place of the folder's own.
    **settings
        Those of docs/settings.md that hold for a whole folder, such as `language` or `rules`.

    Returns
    -------
    Review
        With `to_frame()` and `write(folder)`. A file that cannot be read is among its `problems`.

    Raises
    ------
    InputError
        If the folder holds no study, or its msa5.toml, a setting or the named gauge list is at fault.
    """
    named = Path(gauges) if gauges else None
    return run_review(Path(folder), review_day(month), settings, Work(in_parallel=False), named)


def review_day(month: str | None) -> dt.date:
    """The last day of a month written 2026-12. The present month is reviewed as of today, as a PPAP package is."""
    today = dt.date.today()
    written = re.fullmatch(r"((?:19|2[01])\d\d)-(0?[1-9]|1[0-2])", month or f"{today:%Y-%m}")
    if not written:
        raise InputError(msg("Write the month like 2026-12, not {text:q}.", text=month), "month")
    end = end_of_month(dt.date(int(written[1]), int(written[2]), 1))
    return today if end == end_of_month(today) else end


def run_review(
    folder: Path,
    day: dt.date,
    options: Mapping[str, Any],
    work: Work,
    gauges: Path | None = None,
    root: Path | None = None,
) -> Review:
    """With `work.out`, only what has changed since the last run into that folder is analysed."""
    if work.out:
        remove_drafts(work.out)
    found = survey(folder, options, work, gauges, root)
    return Review(found.state_on(day), found.state_on(end_of_month(day, -1)), found)
