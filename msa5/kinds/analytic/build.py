"""From a file's observations to an analytic study: from counts of acceptances, or from single ratings."""

from __future__ import annotations

import math
from collections.abc import Hashable
from dataclasses import replace

import numpy as np

from msa5.document.model import Branding
from msa5.kinds.agreement.build import assemble
from msa5.kinds.agreement.build.standards import measured_values
from msa5.kinds.analytic.study import MAX_PARTS, MAX_TRIALS, AnalyticStudy, too_many_parts
from msa5.kinds.provenance import Source
from msa5.observations import Observations, Observed
from msa5.settings import Settings
from msa5.settings.layout import Role
from msa5.settings.rules import RuleSet
from msa5.stats.analytic import AIAG_TRIALS
from msa5.stats.counting import Floats
from msa5.text.addresses import refusal
from msa5.text.errors import InputError
from msa5.text.messages import Message, msg
from msa5.text.pool import EMPTY, distinct, id_text
from msa5.text.values import parse_number

_MOST_PARTS, _LEAST_TRIALS = 20, 15
"""One appraiser who rates so few parts so often is following the analytic method. No agreement study looks like it."""
_NO_VALUE = msg("Its reference value is missing. Enter it, or delete the part.")
_NO_COUNT = msg("Its acceptances are missing. Enter them, even if there were none, or delete the part.")


def claims(observed: Observed) -> bool:
    ratings, facts, settings = observed.ratings, observed.facts, observed.settings
    if not len(ratings):
        return len(facts[Role.ACCEPTED]) > 0
    if len(facts[Role.STANDARD]) or not len(facts[Role.REFERENCE]) or settings.ordered or not settings.pass_fail:
        return False
    rated, pool = ratings.where(ratings.value != EMPTY), ratings.pool
    if len(set(pool.names(distinct(rated.appraiser)).tolist())) != 1:
        return False
    _, trials = np.unique(pool.names(rated.part), return_counts=True)
    return len(trials) <= _MOST_PARTS and int(trials.max()) >= _LEAST_TRIALS


def build(observed: Observed, rules: RuleSet, source: Source, branding: Branding) -> AnalyticStudy:
    if not len(observed.facts[Role.REFERENCE]):
        problem = msg("The analytic method needs each part's reference value. Add a column headed Reference value.")
        raise InputError(problem, "reference_column")
    is_counted = len(observed.facts[Role.ACCEPTED]) and not len(observed.ratings)
    study = (_from_counts if is_counted else _from_ratings)(observed, rules, source, branding)
    if "limits" in observed.stated or not _are_deviations(study.settings, study.reference_values):
        return study
    note = msg("The header block's limits lie far from every reference value, so they were not used.")
    return replace(
        study,
        settings=study.settings.model_copy(update={"limits": None}),
        source=replace(study.source, reading=(*study.source.reading, note)),
    )


def _are_deviations(settings: Settings, values: Floats) -> bool:
    """A form may give its limits as deviations from a nominal size. No part then lies within a tolerance of them."""
    low, high = settings.bounds
    return math.isfinite(high - low) and not ((values >= 2 * low - high) & (values <= 2 * high - low)).any()


def _from_ratings(observed: Observed, rules: RuleSet, source: Source, branding: Branding) -> AnalyticStudy:
    rated = assemble.build(observed, rules, source, branding)
    if not rated.accept:
        problem = msg(
            "The analytic method counts acceptances. Say with the setting accept which of {labels:q} means one.",
            labels=list(rated.categories),
        )
        raise InputError(problem, "accept")
    for lacking, problem in (
        (np.isnan(rated.reference_values), _NO_VALUE),
        (rated.ratings_per_part == 0, _NO_COUNT),
    ):
        if lacking.any():
            raise InputError(msg("{part}: {problem}", part=_part(rated.parts[lacking.argmax()]), problem=problem))
    notes = [msg("Each part's ratings were counted as its trials and acceptances.")]
    if len(rated.appraisers) > 1:
        notes.append(msg("The ratings of {count} appraisers were pooled.", count=len(rated.appraisers)))
    return AnalyticStudy(
        parts=rated.parts,
        reference_values=rated.reference_values,
        accepted=rated.is_good(rated.all_columns).sum(axis=0),
        tried=rated.ratings_per_part,
        settings=rated.settings.model_copy(update={"limits": observed.settings.limits}),
        rules=rules,
        source=replace(rated.source, reading=(*rated.source.reading, *notes)),
        branding=branding,
    )


def _part(name: str) -> Message:
    return msg("Part {name}", name=name)


class _Column:
    """One fact of each part. Where two tables number their parts alike, as for two limits, each has its own."""

    def __init__(self, entries: Observations, by_table: bool) -> None:
        if len(entries) > MAX_PARTS:
            raise too_many_parts(len(entries))
        self.entries, self.at = entries, dict[Hashable, int]()
        tables = [entries.origins[origin].table if by_table else 0 for origin in entries.origin.tolist()]
        for index, key in enumerate(zip(entries.pool.names(entries.part).tolist(), tables, strict=True)):
            if key in self.at:
                problem = msg(
                    "It is also listed at {other}. Give each part one row.", other=entries.place(self.at[key]).address
                )
                raise self.refusal(index, problem)
            self.at[key] = index

    def name(self, index: int) -> str:
        return id_text(self.entries.pool[self.entries.part[index]])

    def refusal(self, index: int, problem: Message) -> InputError:
        about = msg("{part}: {problem}", part=_part(self.name(index)), problem=problem)
        return refusal(about, [self.entries.place(index)])

    def count(self, key: Hashable) -> int | None:
        if key not in self.at:
            return None
        text = self.entries.pool[self.entries.value[self.at[key]]]
        number = parse_number(text)
        if number is None or number % 1 or not 0 <= number <= MAX_TRIALS:
            raise self.refusal(self.at[key], msg("{text:q} is not a count from 0 to 1,000,000.", text=text))
        return int(number)


def _from_counts(observed: Observed, rules: RuleSet, source: Source, branding: Branding) -> AnalyticStudy:
    facts, settings = observed.facts, observed.settings
    counted = facts[Role.ACCEPTED]
    by_table = len(set(counted.pool.names(counted.part).tolist())) < len(counted)
    measured, accepted, rejected, tried = (
        _Column(facts[role], by_table) for role in (Role.REFERENCE, Role.ACCEPTED, Role.REJECTED, Role.TRIED)
    )
    values = measured_values(measured.entries)
    for key in sorted(measured.at.keys() - accepted.at.keys(), key=measured.at.__getitem__)[:1]:
        raise measured.refusal(measured.at[key], _NO_COUNT)

    rows: dict[str, tuple[float, int, int]] = {}
    usual = settings.trials or AIAG_TRIALS
    for key, index in accepted.at.items():
        if key not in measured.at or math.isnan(values[measured.at[key]]):
            raise accepted.refusal(index, _NO_VALUE)
        name = own_name = accepted.name(index)
        copy = 1
        while name in rows:
            copy += 1
            name = f"{own_name} ({copy})"
        rows[name] = values[measured.at[key]], *_counts(key, accepted, rejected, tried, usual)

    notes = []
    if not (tried.at or rejected.at):
        notes.append(msg("The acceptances were taken as out of {count} trials.", count=usual))
    references, acceptances, trials = zip(*rows.values(), strict=True)
    return AnalyticStudy(
        parts=tuple(rows),
        reference_values=np.array(references, float),
        accepted=np.array(acceptances, np.int64),
        tried=np.array(trials, np.int64),
        settings=settings,
        rules=rules,
        source=replace(source, reading=(*source.reading, *notes)),
        branding=branding,
    )


def _counts(key: Hashable, accepted: _Column, rejected: _Column, tried: _Column, usual: int) -> tuple[int, int]:
    """A part's acceptances and trials. Its own cells win over the usual number of trials."""
    index, accepts, rejects, trials = accepted.at[key], accepted.count(key) or 0, rejected.count(key), tried.count(key)
    if trials is None and rejects is None and (tried.at or rejected.at):
        raise accepted.refusal(index, msg("Its number of trials, or of rejections, is missing. Enter it."))
    if trials is None:
        trials = usual if rejects is None else accepts + rejects
    if rejects is not None and accepts + rejects != trials:
        problem = msg(
            "{accepted} acceptances and {rejected} rejections do not make {tried} trials. Correct one of them.",
            accepted=accepts,
            rejected=rejects,
            tried=trials,
        )
        raise accepted.refusal(index, problem)
    if not trials:
        raise accepted.refusal(index, msg("It was never tried. Check it, or delete the part."))
    if accepts > trials:
        problem = msg(
            "It has {accepted} acceptances, but only {tried} trials. Correct the count, or give the number of trials "
            "in a column Trials or in the setting trials.",
            accepted=accepts,
            tried=trials,
        )
        raise accepted.refusal(index, problem)
    return accepts, trials
