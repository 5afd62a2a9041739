"""Failures that lie in a study's file, but that its settings `sheet` or `select` pass over."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from msa5.kinds import analyze
from msa5.kinds.loading import Reader
from msa5.kinds.protocol import AnyResult
from msa5.plant.summary import Summary, summarise, unreadable
from msa5.settings import HEADER_FIELDS
from msa5.settings.sources import Sources
from msa5.text.errors import InputError
from msa5.text.messages import Language, msg
from msa5.verdict import Verdict

_FAILED = (Verdict.MARGINAL, Verdict.UNACCEPTABLE)
"""An incomplete study that was left out is likely to be a form that is still being filled in."""


def failures_left_out(
    path: Path, sources: Sources, read: Sequence[AnyResult], counted: Sequence[Summary], language: Language
) -> Iterator[Summary]:
    """Each as an unreadable study, since the file's settings were not written for it. `counted` sums up `read`."""
    settings, file = sources.settings(), counted[0].file
    known = {(each.gauge_id, each.reason, each.fingerprint) for each in counted}
    chosen = {each.select for each in counted}
    for result in _others(path, sources, {}) if settings.select else ():
        other = summarise(file, result, language)
        if other.verdict in _FAILED and other.select and other.select not in chosen:
            cause = msg("The setting select leaves out this study, which did not pass. Remove the setting.")
            yield unreadable(file, result.study.settings, language.say(cause))
    for sheet in read[0].study.source.ignored_sheets if settings.sheet else ():
        for result in _others(path, sources, {"sheet": [sheet]}):
            other = summarise(file, result, language)
            if other.verdict in _FAILED and (other.gauge_id, other.reason, other.fingerprint) not in known:
                cause = msg(
                    "The setting sheet leaves out this study, which did not pass. Move it to a file of its own or, "
                    'if it is no study, set ignore_ranges = ["{sheet}!"].',
                    sheet=sheet,
                )
                named = result.study.settings.model_copy(update={"select": f"{sheet} {other.select}".strip()})
                yield unreadable(file, named, language.say(cause))


def _others(path: Path, sources: Sources, choice: Mapping[str, object]) -> list[AnyResult]:
    """The stated header is the chosen study's, so another's own header wins over it."""
    header = {key: value for key, value in sources.stated.items() if key in HEADER_FIELDS}
    stated = {key: value for key, value in sources.stated.items() if key not in (*header, "select")}
    header.pop("date", None)
    wider = replace(sources, stated={**stated, **choice}, defaults={**sources.defaults, **header})
    with suppress(InputError):
        return [analyze(study) for study in Reader(wider).read_all(path)]
    return []
