"""Analysing many studies on all cores, and remembering what is done."""

from __future__ import annotations

import datetime as dt
import gc
import hashlib
import json
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import as_completed
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from msa5.archive.report import save_report
from msa5.archive.signing import SigningKey
from msa5.files import make_folder, read_bytes, shipped_folder, with_name_parts, write_whole
from msa5.kinds import analyze
from msa5.kinds.loading import Reader
from msa5.kinds.outside.study import KIND as OUTSIDE
from msa5.kinds.outside.study import read_outside
from msa5.plant.left_out import failures_left_out
from msa5.plant.summary import Summary, summarise, summarise_outside, unreadable
from msa5.processes import core_count, worker_pool
from msa5.settings import Settings
from msa5.settings.rules import RuleSet
from msa5.settings.sources import Sources, check_inside
from msa5.text.errors import Msa5Error
from msa5.text.messages import Language, msg
from msa5.version import __version__

Progress = Callable[[int, int], None]
"""Called with the number of studies done and the number in all."""


@dataclass(frozen=True)
class Job:
    """One file to analyse. `output` gets its report, unless the study is dated after `until`.

    Each pass is also tried under `other_rules`. `finds_left_out` adds the failures that its settings pass over.
    """

    path: Path
    name: str
    options: Mapping[str, Any] = field(default_factory=dict)
    language: str = "en"
    output: Path | None = None
    until: dt.date = dt.date.max
    cache: Path | None = None
    root: Path | None = None
    key: SigningKey | None = None
    summary_only: bool = False
    other_rules: tuple[RuleSet, ...] = ()
    is_outside: bool = False
    finds_left_out: bool = False

    def wants_report(self, summary: Summary) -> bool:
        """A study dated in the future counts as undated, so every review shows it."""
        in_time = not summary.date or summary.date <= self.until or summary.date > dt.date.today()
        return bool(self.output and not self.summary_only and summary.verdict and summary.kind != OUTSIDE and in_time)

    def report_paths(self, summaries: Sequence[Summary]) -> dict[int, Path]:
        """By the number of each of the file's studies that gets a report."""
        names = [each.select for each in summaries if each.verdict]
        paths = with_name_parts(self.output, names) if self.output else []
        return {number: path for number, path in enumerate(paths) if self.wants_report(summaries[number])}


@dataclass(frozen=True)
class Outcome:
    """A summary for each study of the file, and the path of its report if it has one.

    `error` is why the file could not be read or, if the summaries have verdicts, why a report is missing.
    """

    summaries: Sequence[Summary]
    reports: Mapping[int, Path] = field(default_factory=dict)
    error: str = ""
    exit_status: int = 0


def run_jobs(jobs: Sequence[Job], progress: Progress, in_parallel: bool = True) -> list[Outcome]:
    """One outcome per job, in order. Nothing that goes wrong with one study stops the others."""
    done = {index: outcome for index, job in enumerate(jobs) if (outcome := _remembered(job))}
    progress(len(done), len(jobs))
    for index in (index for index in range(len(jobs)) if index not in done and not in_parallel):
        done[index] = _work(jobs[index])
        progress(len(done), len(jobs))
    workers = core_count()
    alone = 0
    while todo := [index for index in range(len(jobs)) if index not in done]:
        try:
            for index, outcome in _in_pool({index: jobs[index] for index in (todo[:1] if alone else todo)}, workers):
                done[index] = outcome
                progress(len(done), len(jobs))
            alone = max(alone - 1, 0)
        except BrokenProcessPool:
            # A worker died, perhaps on a file that crashes a library. The suspects now run one at a time.
            if alone:
                job = jobs[todo[0]]
                cause = Language(job.language).say(msg("{file}: Reading it ended the process.", file=job.path.name))
                done[todo[0]] = Outcome([Summary(file=job.name, reason=cause)], {}, cause, 2)
            alone = 0 if alone else workers
    return [done[index] for index in range(len(jobs))]


def _in_pool(jobs: Mapping[int, Job], workers: int) -> Iterator[tuple[int, Outcome]]:
    with worker_pool(min(workers, len(jobs))) as pool:
        futures = {pool.submit(_work_and_tidy, job): index for index, job in jobs.items()}
        for future in as_completed(futures):
            yield futures[future], future.result()


def _work_and_tidy(job: Job) -> Outcome:
    outcome = _work(job)
    gc.collect(0)  # With the collector off, that is all that this job made, and nothing older.
    return outcome


def _work(job: Job) -> Outcome:
    fingerprint = _fingerprint(job)
    outcome = _outcome(job)
    _remove_stale_reports(job, outcome)
    if job.cache and fingerprint and not outcome.error:
        entry = {
            "fingerprint": fingerprint,
            "summaries": [summary.model_dump() for summary in outcome.summaries],
            "reports": {path.name: _digest(path) for path in outcome.reports.values()},
        }
        with suppress(Msa5Error):  # The cache only saves time.
            write_whole(_cache_file(job), json.dumps(entry, default=str).encode())
    return outcome


def _outcome(job: Job) -> Outcome:
    language = Language(job.language)
    reader = None
    summaries: list[Summary] = []
    reports: dict[int, Path] = {}
    try:
        check_inside(job.path, job.root)
        sources = Sources.around(job.path, job.options, job.root)
        if job.is_outside:
            return Outcome([summarise_outside(job.name, read_outside(job.path, sources))])
        reader = Reader(sources)
        results = [analyze(study) for study in reader.read_all(job.path)]
        summaries = [summarise(job.name, each, language, "date" in sources.stated, job.other_rules) for each in results]
        if job.finds_left_out:
            summaries += list(failures_left_out(job.path, sources, results, summaries, language))
        for number, path in job.report_paths(summaries).items():
            make_folder(path.parent)
            save_report(results[number], path, job.key)
            reports[number] = path
        return Outcome(summaries, reports)
    except Exception as error:
        fault = msg("{file}: An unexpected fault occurred: {cause}", file=job.path.name, cause=repr(error))
        cause = language.say(error.message if isinstance(error, Msa5Error) else fault)
        summaries = summaries or [unreadable(job.name, each, cause) for each in _salvaged_settings(job, reader)]
        return Outcome(summaries, reports, cause, getattr(error, "exit_status", 2))


def _salvaged_settings(job: Job, reader: Reader | None) -> list[Settings]:
    """What can still be told of a refused file: which gauges, parts and days it is about."""
    with suppress(Exception):
        if reader is None:  # A settings file is at fault, so the study itself was never opened.
            check_inside(job.path, job.root)
            reader = Reader(Sources.salvaged(job.path, job.root))
            with suppress(Msa5Error):
                reader.read_all(job.path)
        return reader.settings_so_far()
    return [Settings()]


def _remove_stale_reports(job: Job, outcome: Outcome) -> None:
    """An earlier run's report, perhaps a pass, of a study that changed and gets no new one. Only our own bytes go."""
    if job.cache and job.output:
        with suppress(OSError, ValueError, LookupError, TypeError, AttributeError):
            for name, digest in json.loads(_cache_file(job).read_bytes())["reports"].items():
                path = job.output.with_name(name)
                if path not in outcome.reports.values() and _digest(path) == digest:
                    path.unlink()


def _remembered(job: Job) -> Outcome | None:
    if job.cache:
        with suppress(OSError, ValueError, LookupError, TypeError):
            entry = json.loads(_cache_file(job).read_bytes())
            summaries = [Summary.model_validate(each) for each in entry["summaries"]]
            reports = job.report_paths(summaries)
            are_intact = all(entry["reports"][path.name] == _digest(path) for path in reports.values())
            if entry["fingerprint"] == _fingerprint(job) and are_intact:
                return Outcome(summaries, reports)
    return None


def _cache_file(job: Job) -> Path:
    assert job.cache
    # Two names that are no text may be shown alike, so the path's own bytes count too.
    name = ascii((job.name, os.fsencode(job.path.name), job.other_rules))
    return job.cache / f"{hashlib.sha256(name.encode()).hexdigest()[:32]}.json"


def _digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest() if path.is_file() else "absent"


def _fingerprint(job: Job) -> str:
    """Of all that a study's outcome depends on: data, settings, rules, logo, templates and msa5 itself."""
    if job.cache:
        with suppress(Msa5Error, OSError):
            check_inside(job.path, job.root)
            sources = Sources.around(job.path, job.options, job.root)
            for path in (inputs := sources.inputs()):
                check_inside(path, job.root)
            contents = [(path.name, hashlib.sha256(read_bytes(path)).hexdigest()) for path in (job.path, *inputs)]
            return hashlib.sha256(
                ascii((contents, sorted(job.options.items()), job.language, product_digest())).encode()
            ).hexdigest()
    return ""


@cache
def product_digest() -> str:
    """Changes with msa5's version, code, rule sets, words and templates."""
    package = Path(__file__).parent.parent
    files = [path for pattern in ("*.py", "*.toml", "*.po") for path in package.rglob(pattern)]
    digest = hashlib.sha256(__version__.encode())
    for path in sorted([*files, *shipped_folder("templates").rglob("*.*")]):
        digest.update(path.read_bytes())
    return digest.hexdigest()
