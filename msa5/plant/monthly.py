"""Running the monthly review of a folder, and writing its files."""

from __future__ import annotations

import datetime as dt
import hashlib
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from msa5.document.excel import workbook
from msa5.document.model import Block, Branding, Document, Section
from msa5.document.output import document_bytes, save
from msa5.files import make_folder, remove_drafts, write_whole
from msa5.plant import pages
from msa5.plant.batch import Job, Progress, product_digest, run_jobs
from msa5.plant.folder import REVIEW_COLUMNS, report_names, shown, studies_among, table_files
from msa5.plant.gauge_list import read_gauge_lists
from msa5.plant.standing import Standing, end_of_month, standings
from msa5.results_table import as_csv
from msa5.settings import Settings
from msa5.settings.sources import Sources
from msa5.text.errors import InputError, OutputError
from msa5.text.messages import Language, Message, Text, msg

TITLE = msg("Monthly MSA review")
_CACHE = ".msa5-cache"


@dataclass(frozen=True)
class Review:
    """`problems` are the files that could not be read, and the reports that could not be written."""

    end: dt.date
    now: list[Standing]
    before: list[Standing]
    studies: int
    future: list[str]
    problems: list[str]
    settings: Settings
    branding: Branding
    inputs: tuple[Path, ...]
    list_reading: list[Message]

    @property
    def notes(self) -> list[Text]:
        """A date after today is a slip of the pen, which would keep the study out of every review."""
        return [msg("Left out, since dated in the future: {files}.", files=self.future)] if self.future else []

    @property
    def language(self) -> Language:
        return Language(self.settings.language)


def run_review(
    folder: Path,
    end: dt.date,
    out: Path,
    options: Mapping[str, Any],
    progress: Progress,
    *,
    gauges: Path | None = None,
    summary_only: bool = False,
    root: Path | None = None,
) -> Review:
    """Analyse what has changed since the last run into `out`, with a report per study unless `summary_only`."""
    sources = Sources.around(folder, options, root)
    settings, branding = sources.settings(), Branding(sources.logo(), sources.templates())
    files = table_files(folder, root)
    lists = read_gauge_lists(folder, files, gauges, Language(settings.language), root)
    paths = studies_among(files, lists.paths, root)
    if not (paths or lists.gauges or lists.unreadable):
        raise InputError(msg("The folder {file} holds no study.", file=folder))
    sources.rules()
    make_folder(out / _CACHE)
    remove_drafts(out)
    names = [path.relative_to(folder) for path in paths]
    reports = [Path("studies") / name for name in report_names(names)]
    jobs = [
        Job(
            path,
            shown(name),
            options,
            settings.language,
            out / report,
            end,
            out / _CACHE,
            root,
            summary_only=summary_only,
        )
        for path, name, report in zip(paths, names, reports, strict=True)
    ]
    summaries, future, problems = [], [], []
    for job, report, outcome in zip(jobs, reports, run_jobs(jobs, progress), strict=True):
        summary = outcome.summary
        if (summary.date or end) <= end:
            linked = job.wants_report(summary) and not outcome.error
            summaries.append(summary.model_copy(update={"report": report.as_posix()}) if linked else summary)
            problems += [outcome.error] if outcome.error and summary.verdict else []
        elif summary.is_future:
            future.append(summary.file)
    count = len(summaries)
    summaries += lists.unreadable
    problems += [each.problem for each in summaries if not each.verdict]
    now, before = (standings(summaries, lists.gauges, day) for day in (end, end_of_month(end, -1)))
    inputs = (*paths, *lists.paths, *sources.inputs())
    return Review(end, now, before, count, future, problems, settings, branding, inputs, lists.reading)


def review_document(review: Review, abridged: bool = True) -> Document:
    settings, now = review.settings, review.now
    fields: list[tuple[Text, object]] = [
        (msg("Organisation"), settings.organization),
        (msg("Site"), settings.site),
        (msg("State as of"), review.end),
        (msg("Studies read"), review.studies),
    ]
    opening: list[Block] = [
        pages.counts_table(now),
        *review.notes,
        *pages.changes(now, review.before, abridged),
        pages.actions(now),
    ]
    sections = [
        Section(msg("Gauges"), [pages.gauges_table(now), *review.list_reading]),
        pages.qualification(now, review.language, abridged),
    ]
    sections += (
        [pages.trends(now, review.end), pages.decisions()]
        if abridged
        else [Section(msg("All studies"), [pages.history_table(now)])]
    )
    return Document(TITLE, f"{review.end:%Y-%m}", settings, fields, None, opening, sections, branding=review.branding)


def review_csv(review: Review) -> bytes:
    def row(each: Standing) -> list[object]:
        date, file, part, reason = (
            getattr(each.latest, key, None) for key in ("date", "file", "part_number", "reason")
        )
        return [
            each.gauge_id,
            each.characteristic,
            date,
            each.verdict,
            each.previous_verdict,
            each.due,
            each.status,
            file,
            each.gauge_name,
            part,
            reason,
        ]

    return as_csv(REVIEW_COLUMNS, map(row, review.now)).encode()


def review_workbook(review: Review) -> bytes:
    return workbook(review_document(review, abridged=False))


def review_pdf(review: Review) -> bytes:
    return document_bytes(review_document(review), ".pdf")


def write_review(review: Review, out: Path) -> None:
    """review.csv, review.xlsx and review.pdf. One that would come out the same is left as it is."""
    content = ascii((replace(review, inputs=(), problems=[]), product_digest())).encode()
    errors = []
    for name, make in (("review.csv", review_csv), ("review.xlsx", review_workbook), ("review.pdf", review_pdf)):
        path, stamp = out / name, out / _CACHE / f"{name}.sha256"
        with suppress(OSError):
            if stamp.read_bytes() == hashlib.sha256(content + path.read_bytes()).digest():
                continue
        try:
            save(path, made := make(review), review.inputs)
            write_whole(stamp, hashlib.sha256(content + made).digest())
        except OutputError as error:  # A workbook that is open in Excel must not hold back the PDF.
            errors.append(error)
    if errors:
        raise errors[0]
