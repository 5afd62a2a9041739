"""The PPAP package (element 8): a cover index and each gauge's latest study of one part, in one PDF."""

from __future__ import annotations

import datetime as dt
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from msa5.analysis import analyze
from msa5.analysis.model import Verdict
from msa5.analysis.result import Result
from msa5.errors import InputError
from msa5.i18n import Language, Text, msg
from msa5.loader import Reader
from msa5.report import attachments
from msa5.report.document import Document, study_anchor
from msa5.report.model import NOT_APPLICABLE, Cell, Table, clipped, verdict_cell
from msa5.review.batch import Job, Progress, run_jobs
from msa5.review.folder import shown, studies_among, table_files
from msa5.review.gauge_list import read_gauge_lists
from msa5.review.pages import STATUSES
from msa5.review.standing import Standing, Status, standings
from msa5.review.summary import Summary
from msa5.settings import HEADER_FIELDS, Settings
from msa5.settings.sources import Sources
from msa5.settings.validation import Strict
from msa5.settings.values import name_key
from msa5.study import Branding

_ABOUT_THE_PART = ("part_name", "revision", "customer", "organization", "site")
_COVER_SETTINGS = ("part_number", *_ABOUT_THE_PART, "prepared_by", "approved_by", "language", "paper", "form_number")


class Line(Strict):
    """A line of the cover. It points to one of the package's studies, if any. A `status` makes it an open point."""

    gauge: str
    characteristic: str
    study: int | None = None
    status: Status | None = None
    date: dt.date | None = None


@dataclass(frozen=True)
class Package:
    settings: Settings
    lines: Sequence[Line]
    results: Sequence[Result]
    branding: Branding
    problems: Sequence[str] = ()
    inputs: Sequence[Path] = ()

    @property
    def status(self) -> tuple[Verdict, Text, Text]:
        studies = [self.results[line.study] for line in self.lines if line.study is not None]
        good = sum(
            line.study is not None and not line.status and self.results[line.study].verdict is Verdict.ACCEPTABLE
            for line in self.lines
        )
        sentence = msg("Entries with a current, acceptable study: {good} of {count}.", good=good, count=len(self.lines))
        if good == len(self.lines):
            return Verdict.ACCEPTABLE, msg("All studies acceptable"), sentence
        failed = any(result.verdict is Verdict.UNACCEPTABLE for result in studies)
        return Verdict.UNACCEPTABLE if failed else Verdict.MARGINAL, msg("Open points"), sentence

    def document(self) -> Document:
        rows = [self._row(line) for line in self.lines]
        head = [msg("Characteristic"), msg("Gauge"), msg("Date"), msg("Verdict"), msg("Page")]
        fields = [(HEADER_FIELDS[key], getattr(self.settings, key)) for key in ("part_number", *_ABOUT_THE_PART)]
        first = {line.study: line for line in reversed(self.lines)}
        studies = [
            (f"{first[number].gauge} {first[number].characteristic}".strip(), result)
            for number, result in enumerate(self.results)
        ]
        index = Table(msg("Index"), [head], rows, text_columns=(0, 1, 2, 3))
        subtitle = msg("PPAP element 8 · part {number}", number=clipped(self.settings.part_number, 40))
        return Document(
            msg("Measurement system analysis studies"),
            subtitle,
            self.settings,
            fields,
            self.status,
            [index],
            studies=studies,
            branding=self.branding,
        )

    def _row(self, line: Line) -> list[object]:
        if line.study is None:
            return [
                line.characteristic,
                line.gauge,
                line.date or NOT_APPLICABLE,
                Cell(STATUSES[line.status or Status.UNREADABLE], Verdict.INCOMPLETE),
                NOT_APPLICABLE,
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
            Cell("", link=f"#{study_anchor(line.study)}"),
        ]

    def pdf(self) -> bytes:
        return self.document().pdf(self._attachments)

    def _attachments(self, spelled: str) -> dict[str, bytes]:
        files = {
            prefix(number) + name: content
            for number, result in enumerate(self.results)
            for name, content in attachments.pack(result, spelled).items()
        }
        cover = {
            "cover": self.settings.model_dump(include=set(_COVER_SETTINGS)),
            "lines": [line.model_dump(mode="json") for line in self.lines],
            "studies": len(self.results),
            "own_blocks": sorted(self.branding.templates),
            "spelled_out": spelled,
        }
        return files | {attachments.MANIFEST: attachments.manifest_bytes(cover, files)}


def prefix(number: int) -> str:
    return f"{number + 1:03d}-"


def gather(
    folder: Path, part_number: str, options: Mapping[str, Any], progress: Progress, gauges: Path | None = None
) -> Package:
    """An unreadable file that names no part may be this part's, so it shows on the cover too."""
    sources = Sources.around(folder, options)
    language, part = sources.settings().language, name_key(part_number)
    in_folder = table_files(folder)
    lists = read_gauge_lists(folder, in_folder, gauges, Language(language))
    paths = {shown(path.relative_to(folder)): path for path in studies_among(in_folder, lists.paths)}
    outcomes = run_jobs([Job(path, name, options, language) for name, path in paths.items()], progress)
    # A date in the future is wrong, so it cannot make a study the latest.
    summaries = [each.summary.model_copy(update={"date": None} if each.summary.is_future else {}) for each in outcomes]
    listed = [gauge for gauge in lists.gauges if part in _parts(gauge.part_number)]
    own = [study for study in summaries if part in _parts(study.part_number)]
    if not own or not part:
        known = sorted({study.part_number for study in summaries} - {""})
        raise InputError(
            msg(
                "No study has the part number {number:q}. The part numbers are: {known:q}.",
                number=part_number,
                known=known or ["–"],
            )
        )
    spelled = _parts(own[0].part_number)[part]
    used = {key for study in own for key in _inspections(study)}
    used |= {(name_key(gauge.gauge_id), name_key(gauge.characteristic)) for gauge in listed}
    own += [
        study
        for study in summaries + lists.unreadable
        if not study.part_number and (not study.verdict or _may_be_one_of(study, used))
    ]
    of_part = [study.model_copy(update={"part_number": spelled}) for study in own]
    chosen = _without_older_passes(standings(of_part, listed, dt.date.today()))

    files = list(dict.fromkeys(each.latest.file for each in chosen if each.latest and each.verdict))
    results = [analyze(Reader(Sources.around(paths[file], options)).read_file(paths[file])) for file in files]
    lines = [
        Line(
            gauge=each.gauge_id or each.gauge_name or Path(each.label).name,
            characteristic=each.characteristic,
            study=files.index(each.latest.file) if each.latest and each.verdict else None,
            status=None if each.status in (Status.CURRENT, Status.DUE) else each.status,
            date=each.latest.date if each.latest else None,
        )
        for each in chosen
    ]
    cover = sources.settings().model_dump(include=set(_COVER_SETTINGS)) | {"part_number": spelled}
    for key in _ABOUT_THE_PART:
        stated = {getattr(result.study.settings, key) for result in results} - {""}
        cover[key] = cover[key] or ", ".join(sorted(stated))[:300]
    problems = [study.problem for study in own if not study.verdict]
    return Package(
        Settings.model_validate(cover),
        lines,
        results,
        Branding(sources.logo(), sources.templates()),
        problems,
        (*paths.values(), *lists.paths),
    )


def _parts(text: str) -> dict[str, str]:
    """The part numbers in a field such as "4711, 4712", by their keys."""
    return {name_key(each): each.strip() for each in (text, *re.split(r"[,;&]| / | and | und ", text))}


def _inspections(study: Summary) -> set[tuple[str, str]]:
    gauges = [gauge for gauge in (study.gauge_id or study.gauge_name, *study.covers) if gauge]
    return {(name_key(gauge), name_key(study.characteristic)) for gauge in gauges}


def _may_be_one_of(study: Summary, inspections: set[tuple[str, str]]) -> bool:
    """A characteristic that is not stated may be any."""
    return any(
        gauge == other and (characteristic == wanted or not (characteristic and wanted))
        for gauge, characteristic in _inspections(study)
        for other, wanted in inspections
    )


def _without_older_passes(found: list[Standing]) -> list[Standing]:
    """Where a gauge's latest study cannot be read, no earlier one stands in for it."""
    broken = [
        (name_key(each.label), name_key(each.characteristic), each.latest.date)
        for each in found
        if each.latest and not each.verdict
    ]

    def superseded(each: Standing) -> bool:
        date = each.latest.date if each.latest and each.verdict else None
        return date is not None and any(
            (gauge, characteristic) == (name_key(each.label), name_key(each.characteristic)) and (day or date) >= date
            for gauge, characteristic, day in broken
        )

    return [each for each in found if not (superseded(each) and each.verdict is Verdict.ACCEPTABLE)]
