"""The PPAP package (element 8): a cover index and each gauge's latest study of one part, in one PDF."""

from __future__ import annotations

import datetime as dt
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from msa5.archive.recording import verifiable_pdf
from msa5.document.model import (
    NOT_APPLICABLE,
    Banner,
    Branding,
    Cell,
    Document,
    Table,
    clipped,
    enclosed_anchor,
    verdict_cell,
)
from msa5.kinds import analyze, document_of
from msa5.kinds.loading import Reader
from msa5.kinds.protocol import AnyResult
from msa5.plant.batch import Job, Progress, run_jobs
from msa5.plant.folder import shown, studies_among, table_files
from msa5.plant.gauge_list import read_gauge_lists
from msa5.plant.pages import STATUSES
from msa5.plant.selection import select
from msa5.plant.standing import Standing, Status
from msa5.settings import HEADER_FIELDS, Settings
from msa5.settings.parsing import Strict
from msa5.settings.sources import Sources
from msa5.text.messages import Language, Text, msg
from msa5.verdict import Verdict

_ABOUT_THE_PART = ("part_name", "revision", "customer", "organization", "site")
_COVER_SETTINGS = ("part_number", *_ABOUT_THE_PART, "prepared_by", "approved_by", "language", "paper", "form_number")


class Line(Strict):
    """A line of the cover. It points to one of the package's studies, if any. A `status` makes it an open point.

    `elsewhere` is the verdict of a study that bears on the part, but is not known to be its own and so is not shown.
    """

    gauge: str
    characteristic: str
    study: int | None = None
    status: Status | None = None
    date: dt.date | None = None
    elsewhere: Verdict | None = None


@dataclass(frozen=True)
class Package:
    settings: Settings
    lines: Sequence[Line]
    results: Sequence[AnyResult]
    branding: Branding
    problems: Sequence[str] = ()
    inputs: Sequence[Path] = ()
    notes: Sequence[Text] = ()
    """For the user's eyes, since they name the files and parts of other customers."""

    @property
    def status(self) -> Banner:
        studies = [self.results[line.study] for line in self.lines if line.study is not None]
        good = sum(
            line.study is not None and not line.status and self.results[line.study].verdict is Verdict.ACCEPTABLE
            for line in self.lines
        )
        sentence = msg("Entries with a current, acceptable study: {good} of {count}.", good=good, count=len(self.lines))
        if good == len(self.lines):
            return Banner(Verdict.ACCEPTABLE, msg("All studies acceptable"), sentence)
        failed = any(result.verdict is Verdict.UNACCEPTABLE for result in studies)
        return Banner(Verdict.UNACCEPTABLE if failed else Verdict.MARGINAL, msg("Open points"), sentence)

    def document(self) -> Document:
        rows = [self._row(line) for line in self.lines]
        head = [msg("Characteristic"), msg("Gauge"), msg("Date"), msg("Verdict"), msg("Page")]
        fields = [(HEADER_FIELDS[key], getattr(self.settings, key)) for key in ("part_number", *_ABOUT_THE_PART)]
        first = {line.study: line for line in reversed(self.lines)}
        studies = [
            (f"{first[number].gauge} {first[number].characteristic}".strip(), document_of(result))
            for number, result in enumerate(self.results)
        ]
        note = msg("Not enclosed: a later, worse study of the gauge, or a failed one, that does not name this part.")
        notes = [note] if any(line.elsewhere for line in self.lines) else []
        index = Table(msg("Index"), [head], rows, notes, text_columns=(0, 1, 2, 3))
        subtitle = msg("PPAP element 8 · part {number}", number=clipped(self.settings.part_number, 40))
        return Document(
            msg("Measurement system analysis studies"),
            subtitle,
            self.settings,
            fields,
            self.status,
            [index],
            enclosed=studies,
            branding=self.branding,
        )

    def _row(self, line: Line) -> list[object]:
        if line.study is None:
            return [
                line.characteristic,
                line.gauge,
                line.date or NOT_APPLICABLE,
                verdict_cell(line.elsewhere)
                if line.elsewhere
                else Cell(STATUSES[line.status or Status.UNREADABLE], Verdict.INCOMPLETE),
                msg("Not enclosed") if line.elsewhere else NOT_APPLICABLE,
            ]
        result = self.results[line.study]
        date: object = result.study.settings.date
        if line.status:
            state = msg("In the future") if date and line.status is Status.UNDATED else STATUSES[line.status]
            date = Cell(msg("{status} ({date})", status=state, date=date) if date else state, Verdict.INCOMPLETE)
        return [
            line.characteristic,
            line.gauge,
            date,
            verdict_cell(result.verdict),
            Cell("", link=f"#{enclosed_anchor(line.study)}"),
        ]

    def pdf(self) -> bytes:
        return verifiable_pdf(self.document())


def gather(
    folder: Path, part_number: str, options: Mapping[str, Any], progress: Progress, gauges: Path | None = None
) -> Package:
    sources = Sources.around(folder, options)
    language = sources.settings().language
    in_folder = table_files(folder)
    lists = read_gauge_lists(folder, in_folder, gauges, Language(language))
    paths = {shown(path.relative_to(folder)): path for path in studies_among(in_folder, lists.paths)}
    outcomes = run_jobs([Job(path, name, options, language) for name, path in paths.items()], progress)
    found = select([each.summary for each in outcomes], lists, part_number)

    files = list(dict.fromkeys(each.latest.file for each in found.chosen if each.latest and each.verdict))
    results = [analyze(Reader(Sources.around(paths[file], options)).read_file(paths[file])) for file in files]
    lines = [
        Line(
            gauge=_name(each),
            characteristic=each.characteristic,
            study=files.index(each.latest.file) if each.latest and each.verdict else None,
            status=None if each.status in (Status.CURRENT, Status.DUE) else each.status,
            date=each.latest.date if each.latest else None,
        )
        for each in found.chosen
    ]
    lines += [
        Line(gauge=_name(each), characteristic=each.characteristic, date=each.history[-1].date, elsewhere=each.verdict)
        for each in found.doubts
    ]
    order = {line.gauge: rank for rank, line in reversed(list(enumerate(lines)))}
    lines.sort(key=lambda line: order[line.gauge])
    cover = sources.settings().model_dump(include=set(_COVER_SETTINGS)) | {"part_number": found.part_number}
    for key in _ABOUT_THE_PART:
        stated = {getattr(result.study.settings, key) for result in results} - {""}
        cover[key] = cover[key] or ", ".join(sorted(stated))[:300]
    return Package(
        Settings.model_validate(cover),
        lines,
        results,
        Branding(sources.logo(), sources.templates()),
        found.problems,
        (*paths.values(), *lists.paths),
        found.notes,
    )


def _name(each: Standing) -> str:
    return each.gauge_id or each.gauge_name or Path(each.label).name
