"""Reading all that a plant's folder holds. The review and the PPAP package both start here."""

from __future__ import annotations

import datetime as dt
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, TypeVar

from msa5.document.model import Branding, Document
from msa5.files import make_folder
from msa5.kinds import analyze, document_of
from msa5.kinds.loading import Reader
from msa5.kinds.outside import report as outside_report
from msa5.kinds.outside.study import KIND as OUTSIDE
from msa5.kinds.outside.study import read_outside
from msa5.plant.action_table import read_actions
from msa5.plant.batch import Job, Progress, run_jobs
from msa5.plant.folder import Files, is_outside, report_names, shown, sort_files
from msa5.plant.gauge_list import read_gauge_list
from msa5.plant.identity import id_key
from msa5.plant.records import Action, ListedGauge
from msa5.plant.standing import assess
from msa5.plant.state import PlantState
from msa5.plant.summary import Summary, rules_key, unreadable
from msa5.plant.user_tables import Read
from msa5.settings import Settings
from msa5.settings.rules import RuleSet
from msa5.settings.sources import Sources, check_inside
from msa5.text.errors import InputError
from msa5.text.messages import Language, Message, msg

CACHE = ".msa5-cache"
Entry = TypeVar("Entry")


@dataclass(frozen=True)
class Work:
    """How to go about it. `out` gets the cache and, with `reports`, a PDF of each study dated up to `until`."""

    progress: Progress = lambda done, total: None
    in_parallel: bool = True
    out: Path | None = None
    reports: bool = False
    until: dt.date = dt.date.max


@dataclass
class Survey:
    """A folder's studies, gauge list and actions. A table that is at fault is among the `studies`, as unreadable."""

    folder: Path
    options: Mapping[str, Any]
    root: Path | None
    settings: Settings
    branding: Branding
    studies: list[Summary] = field(default_factory=list)
    listed: list[ListedGauge] = field(default_factory=list)
    actions: list[Action] = field(default_factory=list)
    action_tables: list[Path] = field(default_factory=list)
    ignored: Mapping[str, int] = field(default_factory=dict)
    reading: list[Message] = field(default_factory=list)
    """Which columns of the gauge list and the actions table were used."""
    lost_reports: list[str] = field(default_factory=list)
    paths: dict[str, Path] = field(default_factory=dict)
    """Of each study's file, by the name that it is shown under."""
    inputs: list[Path] = field(default_factory=list)

    def state_on(self, day: dt.date) -> PlantState:
        return assess(self.studies, self.listed, self.actions, day, dt.date.today())

    def document(self, study: Summary, **options: Any) -> Document:
        """The report of one study, read afresh from its file."""
        path = self.paths[study.file]
        check_inside(path, self.root)
        chosen = {"select": study.select} if study.select else {}
        sources = Sources.around(path, {**self.options, **options, **chosen}, self.root)
        if study.kind == OUTSIDE:
            document = outside_report.document(read_outside(path, sources))
        else:
            result = analyze(Reader(sources).read_file(path))
            document = replace(document_of(result), about=(result,))
        if not document.banner or document.banner.grade is not study.verdict:
            raise InputError(msg("{file} has changed in the meantime. Start again.", file=study.file))
        return document


def survey(
    folder: Path, options: Mapping[str, Any], work: Work, gauges: Path | None = None, root: Path | None = None
) -> Survey:
    """`gauges` replaces the folder's own gauge lists. No path may leave `root`, if that is given."""
    files = sort_files(folder, root)
    sources = Sources.around(folder, options, root)
    found = Survey(folder, options, root, sources.settings(), Branding(sources.logo(), sources.templates()))
    found.ignored, found.action_tables = dict(files.ignored), files.action_tables
    if gauges:
        found.listed = _named_list(gauges, found)
        files.studies = [path for path in files.studies if path.resolve() != gauges.resolve()]
    else:
        found.listed = _read_tables(files.gauge_lists, read_gauge_list, found)
    found.actions = _read_tables(files.action_tables, read_actions, found)
    if not (files.studies or files.foreign or found.listed or found.studies):
        raise InputError(msg("The folder {file} holds no study.", file=folder))
    sources.rules()
    found.studies += [_foreign(path, found) for path in files.foreign]
    _analyse(files, work, found)
    tables = (*files.gauge_lists, *files.action_tables, *files.masters, *filter(None, [gauges]))
    found.inputs = [*files.studies, *files.foreign, *tables, *sources.inputs()]
    return found


def _named_list(path: Path, found: Survey) -> list[ListedGauge]:
    """The user has asked for this one, so any fault in it stops the run."""
    try:
        read = read_gauge_list(path, found.root)
        for fault in read.faults:
            raise fault
    except InputError as error:
        error.name_file(path.name)
        raise
    found.reading += read.notes
    return read.entries


def _read_tables(paths: Sequence[Path], read: Callable[[Path, Path | None], Read[Entry]], found: Survey) -> list[Entry]:
    entries: list[Entry] = []
    for path in paths:
        try:
            table = read(path, found.root)
        except InputError as error:
            table = Read(faults=[error])
        entries += table.entries
        found.reading += table.notes
        if causes := [Language(found.settings.language).say(fault.message) for fault in table.faults]:
            found.studies.append(Summary(file=shown(path.relative_to(found.folder)), reason=_first_of(causes, found)))
    return entries


def _first_of(causes: Sequence[str], found: Survey) -> str:
    more = msg("{problem} Faults after this one: {count}.", problem=causes[0], count=len(causes) - 1)
    return Language(found.settings.language).say(more) if causes[1:] else causes[0]


def _foreign(path: Path, found: Survey) -> Summary:
    cause = msg("msa5 cannot read this format. Save the data as a workbook or CSV file of the same name.")
    settings = Sources.salvaged(path, found.root).settings()
    return unreadable(shown(path.relative_to(found.folder)), settings, Language(found.settings.language).say(cause))


def _analyse(files: Files, work: Work, found: Survey) -> None:
    paths = files.studies
    names = [path.relative_to(found.folder) for path in paths]
    jobs = [
        Job(
            path,
            shown(name),
            found.options,
            found.settings.language,
            output=work.out and work.out / "studies" / report,
            until=work.until,
            cache=work.out and work.out / CACHE,
            root=found.root,
            summary_only=not work.reports,
            is_outside=is_outside(path),
            finds_left_out=True,
        )
        for path, name, report in zip(paths, names, report_names([Path(shown(name)) for name in names]), strict=True)
    ]
    if work.out:
        make_folder(work.out / CACHE)
    found.paths = {job.name: job.path for job in jobs}
    studies = []
    for job, outcome in zip(jobs, run_jobs(jobs, work.progress, work.in_parallel), strict=True):
        if job.path in files.optional and not outcome.summaries[0].verdict:
            continue
        for number, study in enumerate(outcome.summaries):
            if work.out and number in outcome.reports:
                study = study.model_copy(update={"report": outcome.reports[number].relative_to(work.out).as_posix()})
            studies.append(study)
        found.lost_reports += [outcome.error] if outcome.error and outcome.summaries[0].verdict else []

    wanted = _rules_to_try(studies)
    again = [replace(job, output=None, other_rules=wanted[job.name]) for job in jobs if job.name in wanted]
    tried = {
        (study.file, study.select): study.passes_under
        for outcome in (run_jobs(again, work.progress, work.in_parallel) if again else ())
        for study in outcome.summaries
    }
    for study in studies:
        passes_under = tried.get((study.file, study.select))
        found.studies.append(study.model_copy(update={"passes_under": passes_under}) if passes_under else study)


def _rules_to_try(studies: Sequence[Summary]) -> dict[str, tuple[RuleSet, ...]]:
    """By file, the other rule sets under which its gauge failed earlier. A pass answers only if it meets those too."""

    def gauges(study: Summary) -> Iterator[tuple[str, str]]:
        return ((gauge, study.kind) for gauge in (study.gauge, *map(id_key, study.covers)))

    failed: dict[tuple[str, str], list[Summary]] = defaultdict(list)
    for study in (each for each in studies if each.fails):
        for key in gauges(study):
            failed[key].append(study)
    wanted: dict[str, dict[str, RuleSet]] = defaultdict(dict)
    for study in (each for each in studies if each.passes):
        for failure in failed.get((study.gauge, study.kind), ()):
            is_earlier = failure.date and study.date and failure.date < study.date
            if is_earlier and failure.rule_set and not study.meets_rules_of(failure):
                wanted[study.file][rules_key(failure.rule_set)] = failure.rule_set
    return {file: tuple(rules[key] for key in sorted(rules)) for file, rules in wanted.items()}
