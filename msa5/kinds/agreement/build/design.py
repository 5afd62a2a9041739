"""Joining the ratings by part, appraiser and trial into the study's design."""

from __future__ import annotations

from collections import Counter, defaultdict
from dataclasses import dataclass, field

import numpy as np

from msa5.kinds.agreement.build.categories import merged_note, natural_order
from msa5.loader.headings import read_heading
from msa5.observations import MAX_RATINGS, Observations
from msa5.settings.layout import MAX_TRIALS
from msa5.stats.counting import BLANK, Ratings
from msa5.text.addresses import refusal
from msa5.text.errors import InputError
from msa5.text.messages import Message, msg
from msa5.text.pool import Codes, Index, Pool, distinct, id_text

MAX_APPRAISERS = 100
_MOST_CELLS = 10 * MAX_RATINGS  # Ratings and the gaps between them
_MERGES_SHOWN = 5


@dataclass
class Names:
    """Parts or appraisers in their order, each in its most frequent spelling."""

    pool: Pool
    names: list[str]
    _keys: Codes
    merged: list[Message] = field(default_factory=list)

    @classmethod
    def among(cls, pool: Pool, codes: Codes, sort: bool) -> Names:
        used, first, counts = _occurrences(codes)
        order = np.argsort(first)
        keys, texts = pool.names(used[order]).tolist(), [id_text(text) for text in pool.texts(used[order])]
        names = dict(zip(keys, texts, strict=True))
        merged = []
        if len(names) < len(keys):
            spellings: dict[int, Counter[str]] = defaultdict(Counter)
            for key, text, count in zip(keys, texts, counts[order].tolist(), strict=True):
                spellings[key][text] += count
            names = {key: min(each, key=lambda text: (-each[text], text)) for key, each in spellings.items()}
            merged = [
                merged_note(sorted(set(each) - {names[key]}), names[key])
                for key, each in spellings.items()
                if len(each) > 1
            ]
        ordered = sorted(names, key=lambda key: natural_order(names[key])) if sort else list(names)
        return cls(pool, [names[key] for key in ordered], np.array(ordered, np.int32), merged[:_MERGES_SHOWN])

    def index(self, codes: Codes) -> Index:
        """-1 for a name that is not among them."""
        keys = self.pool.names(codes)
        positions = np.full(max(keys.max(initial=0), self._keys.max(initial=0)) + 1, -1, np.intp)
        positions[self._keys] = np.arange(len(self._keys))
        return positions[keys]


def _occurrences(codes: Codes) -> tuple[Codes, Index, Index]:
    """The distinct codes, where each first stands, and how often. Unlike np.unique, it takes linear time."""
    counts = np.bincount(codes)
    first = np.zeros(len(counts), np.intp)
    first[codes[::-1]] = np.arange(len(codes))[::-1]
    used = np.flatnonzero(counts)
    return used.astype(np.int32), first[used], counts[used]


@dataclass
class Design:
    parts: Names
    appraisers: Names
    trials: list[tuple[int, ...]]
    ratings: Ratings
    notes: list[Message]


def join(entries: Observations, values: Ratings, described_parts: Codes) -> Design:
    """`described_parts` have a standard or a reference value, so they count even if nobody rated them."""
    pool, rated = entries.pool, values != BLANK
    parts = Names.among(pool, np.concatenate([entries.part[rated], described_parts]), sort=True)
    part = parts.index(entries.part)
    unused = len(distinct(entries.part[part < 0]))
    notes = [msg("{count} unused {count:part number|part numbers} ignored.", count=unused)] if unused else []
    entries, values, part = entries.where(part >= 0), values[part >= 0], part[part >= 0]

    appraisers = Names.among(pool, entries.appraiser, sort=False)
    if len(appraisers.names) > MAX_APPRAISERS:
        problem = msg("The study has {count} appraisers; the limit is 100.", count=len(appraisers.names))
        raise InputError(problem, "appraiser_column")
    appraiser = appraisers.index(entries.appraiser)
    trial = _trial_ranks(entries)
    slots = _slots(appraiser, trial, len(appraisers.names))
    if slots.max() >= MAX_TRIALS:
        raise _too_many_trials()

    shape = (len(appraisers.names), int(slots.max()) + 1, len(parts.names))
    if np.prod(shape, dtype=float) > _MOST_CELLS:
        problem = msg(
            "{appraisers} appraisers, {trials} trials and {parts} parts make more than the limit of 2 million ratings.",
            **dict(zip(("appraisers", "trials", "parts"), shape, strict=True)),
        )
        raise InputError(problem, "part_column")
    cell = np.ravel_multi_index((appraiser, slots[appraiser, trial], part), shape)
    given = values != BLANK
    _check_rated_once(entries.where(given), cell[given])
    ratings = np.full(shape, BLANK, np.int8)
    ratings.flat[cell[given]] = values[given]
    trials = [tuple(sorted(row[row >= 0].tolist())) for row in slots]
    return Design(parts, appraisers, trials, ratings, [*appraisers.merged, *parts.merged, *notes])


def _too_many_trials() -> InputError:
    problem = msg("The study has more than the limit of 1,000 trials. Check the part and trial columns.")
    return InputError(problem, "trial_column")


def _trial_ranks(entries: Observations) -> Index:
    """Each rating's trial, as a rank among all trial labels."""
    pool, labels = entries.pool, entries.trial
    used, first, _ = _occurrences(labels)
    if len(used) > MAX_TRIALS * MAX_APPRAISERS:
        raise _too_many_trials()
    texts = [id_text(text) for text in pool.texts(used)]
    numbers = [read_heading(text).trial for text in texts]
    by_number = (
        all(number is not None for number in numbers) and len({read_heading(text).appraiser for text in texts}) == 1
    )
    if by_number:
        ranks = np.unique(np.array(numbers), return_inverse=True)[1]
    else:
        ranks = Names.among(pool, used[np.argsort(first)], sort=any(map(str.isdigit, "".join(texts)))).index(used)
    return ranks.take(np.searchsorted(used, labels))


def _slots(appraiser: Index, trial: Index, appraisers: int) -> Index:
    """For each appraiser and trial label, the trial's number from 0, or -1 if it was not held."""
    held = np.zeros((appraisers, trial.max() + 1), bool)
    held[appraiser, trial] = True
    shared = held.any(axis=0)
    # If one appraiser has every label, the labels mean the same for all. If not, each counts their own.
    numbers = shared.cumsum() if (held == shared).all(axis=1).any() else held.cumsum(axis=1)
    return np.where(held, numbers - 1, -1)


def _check_rated_once(entries: Observations, cell: Index) -> None:
    if np.bincount(cell).max() > 1:
        order = np.argsort(cell, kind="stable")
        repeats = np.flatnonzero(np.diff(cell[order]) == 0)
        at = repeats[order[repeats + 1].argmin()]
        first, second = order[at], order[at + 1]
        problem = msg(
            "Part {part} was already rated by {appraiser} in this trial, at {other}. Delete one, or correct its trial.",
            part=entries.pool[entries.part[second]],
            appraiser=entries.pool[entries.appraiser[second]],
            other=entries.place(first).address,
        )
        raise refusal(problem, [entries.place(second), entries.place(first)])
