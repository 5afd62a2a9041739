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
from msa5.files import make_folder, read_bytes, shipped_folder, write_whole
from msa5.kinds import analyze
from msa5.kinds.loading import Reader
from msa5.plant.summary import Summary, summarise, unreadable
from msa5.processes import core_count, worker_pool
from msa5.settings import Settings
from msa5.settings.sources import Sources, check_inside
from msa5.text.errors import Msa5Error
from msa5.text.messages import Language, msg
from msa5.version import __version__

Progress = Callable[[int, int], None]
"""Called with the number of studies done and the number in all."""


@dataclass(frozen=True)
class Job:
    """One study to analyse. `output` gets its report, unless the study is dated after `until`."""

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

    def wants_report(self, summary: Summary) -> bool:
        in_time = (summary.date or self.until) <= self.until
        return bool(self.output and not self.summary_only and summary.verdict and in_time)


@dataclass(frozen=True)
class Outcome:
    """`error` is why the study could not be read or, if the summary has a verdict, why its report is missing."""

    summary: Summary
    error: str = ""
    exit_status: int = 0


def run_jobs(jobs: Sequence[Job], progress: Progress) -> list[Outcome]:
    """One outcome per job, in order. Nothing that goes wrong with one study stops the others."""
    done = {index: outcome for index, job in enumerate(jobs) if (outcome := _remembered(job))}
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
                done[todo[0]] = Outcome(Summary(file=job.name, reason=cause), cause, 2)
            alone = 0 if alone else workers
    return [done[index] for index in range(len(jobs))]


def _in_pool(jobs: Mapping[int, Job], workers: int) -> Iterator[tuple[int, Outcome]]:
    with worker_pool(min(workers, len(jobs))) as pool:
        futures = {pool.submit(_work, job): index for index, job in jobs.items()}
        for future in as_completed(futures):
            yield futures[future], future.result()


def _work(job: Job) -> Outcome:
    fingerprint = _fingerprint(job)
    outcome = _outcome(job)
    if not job.wants_report(outcome.summary):
        _remove_stale_report(job)
    if job.cache and fingerprint and not outcome.error:
        entry = {
            "fingerprint": fingerprint,
            "summary": outcome.summary.model_dump(mode="json"),
            "report": _digest(job.output) if job.wants_report(outcome.summary) else None,
        }
        with suppress(Msa5Error):  # The cache only saves time.
            write_whole(_cache_file(job), json.dumps(entry).encode())
    gc.collect(0)  # With the collector off, that is all that this job made, and nothing older.
    return outcome


def _outcome(job: Job) -> Outcome:
    language = Language(job.language)
    reader = summary = None
    try:
        check_inside(job.path, job.root)
        reader = Reader(Sources.around(job.path, job.options, job.root))
        result = analyze(reader.read_file(job.path))
        summary = summarise(job.name, result, language)
        if job.output and job.wants_report(summary):
            make_folder(job.output.parent)
            save_report(result, job.output, job.key)
        return Outcome(summary)
    except Exception as error:
        fault = msg("{file}: An unexpected fault occurred: {cause}", file=job.path.name, cause=repr(error))
        cause = language.say(error.message if isinstance(error, Msa5Error) else fault)
        summary = summary or unreadable(job.name, _salvaged_settings(job, reader), cause)
        return Outcome(summary, cause, getattr(error, "exit_status", 2))


def _salvaged_settings(job: Job, reader: Reader | None) -> Settings:
    """What can still be told of a refused study: which gauge, part and day it is about."""
    with suppress(Exception):
        if reader is None:  # A settings file is at fault, so the study itself was never opened.
            check_inside(job.path, job.root)
            reader = Reader(Sources.salvaged(job.path, job.root))
            with suppress(Msa5Error):
                reader.read_file(job.path)
        return reader.settings_so_far()[0]
    return Settings()


def _remove_stale_report(job: Job) -> None:
    """An earlier run's report, perhaps a pass, of a study that changed and gets no new one. Only our own bytes go."""
    if job.cache and job.output:
        with suppress(OSError, ValueError, LookupError, TypeError):
            if json.loads(_cache_file(job).read_bytes())["report"] == _digest(job.output):
                job.output.unlink()


def _remembered(job: Job) -> Outcome | None:
    if job.cache:
        with suppress(OSError, ValueError, LookupError, TypeError):
            entry = json.loads(_cache_file(job).read_bytes())
            summary = Summary.model_validate(entry["summary"])
            if entry["fingerprint"] == _fingerprint(job) and (
                not job.wants_report(summary) or (entry["report"] or "") == _digest(job.output)
            ):
                return Outcome(summary)
    return None


def _cache_file(job: Job) -> Path:
    assert job.cache
    return job.cache / f"{hashlib.sha256(os.fsencode(job.name)).hexdigest()[:32]}.json"


def _digest(path: Path | None) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest() if path and path.is_file() else "absent"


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
