"""Which empty rating cells are missing data, and which are only a part of the form that was not used."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from msa5.loader.header_block import HeaderBlock
from msa5.loader.headings import is_generic, read_heading
from msa5.loader.questions import Question
from msa5.loader.tables import Placed
from msa5.observations import Observations
from msa5.settings.layout import MAX_TRIALS, Role
from msa5.text.errors import InputError
from msa5.text.messages import Message, msg
from msa5.text.pool import EMPTY, Flags, distinct
from msa5.text.values import name_key

_MOST_SLOTS = 200_000  # Appraisers times trials. A study with more is refused later.


def numbered(ratings: Observations, tables: Sequence[Placed]) -> Observations:
    """Where nothing names the trial, the nth rating of a part by an appraiser is trial n."""
    unnamed = np.flatnonzero(ratings.trial == EMPTY)
    if not len(unnamed):
        return ratings
    pool = ratings.pool
    group = (pool.names(ratings.appraiser).astype(np.int64) << 32 | pool.names(ratings.part))[unnamed]
    by_group = np.argsort(group, kind="stable")
    order, starts = unnamed[by_group], np.flatnonzero(np.diff(group[by_group], prepend=-1))
    start_of = np.repeat(starts, np.diff(starts, append=len(order)))
    table = np.array([origin.table for origin in ratings.origins])[ratings.origin[order]]
    for position in np.flatnonzero(table != table[start_of])[:1]:
        one, other = tables[table[position]], tables[table[start_of[position]]]
        problem = msg(
            "This table and the one at {other} rate the same parts, so they could be two trials or two studies. "
            "Number the trials, or name each table's gauge or characteristic above it.",
            other=other.corner.address,
        )
        places = [ratings.place(order[position]), ratings.place(order[start_of[position]])]
        raise Question(problem, places, [{"ignore_ranges": [str(each.area)]} for each in (one, other)])
    nth = np.minimum(np.arange(len(order)) - start_of, MAX_TRIALS)
    trials = ratings.trial.copy()
    trials[order] = pool.add(map(str, range(1, int(nth.max()) + 2)))[nth]
    return replace(ratings, trial=trials)


def without_unused(
    ratings: Observations, tables: Sequence[Placed], header: HeaderBlock
) -> tuple[Observations, list[Message], list[Message]]:
    """The ratings without the appraisers and trials that were never meant to be used, with notes and doubts."""
    pool, rated = ratings.pool, ratings.value != EMPTY
    if rated.all() or len(distinct(ratings.appraiser)) * len(distinct(ratings.trial)) > _MOST_SLOTS:
        _check_count(header, pool.texts(distinct(ratings.appraiser)[:_MOST_SLOTS]))
        return ratings, [], []
    _, first, who = np.unique(pool.names(ratings.appraiser), return_index=True, return_inverse=True)
    labels, when = np.unique(ratings.trial, return_inverse=True)
    names = pool.texts(ratings.appraiser[first])

    def slots(cells: Flags) -> Flags:
        grid = np.zeros((len(names), len(labels)), bool)
        grid[who[cells], when[cells]] = True
        return grid

    def of_origins(flags: list[bool]) -> Flags:
        return np.array(flags)[ratings.origin]

    held = slots(rated)
    # With one rating to a row, every row was planned.
    planned = slots(of_origins([_is_stacked(tables[origin.table]) for origin in ratings.origins]))
    is_person = np.array([not is_generic(name) or name_key(name) in header.names for name in names])
    is_counted = first.argsort().argsort() < header.counts.get("appraisers", 0)
    is_counted &= held.any(axis=1).sum() < header.counts.get("appraisers", 0)
    # An appraiser misses only the trials that someone else took part in, unless the form counts more.
    wanted = (planned | (is_person | is_counted)[:, None]) & held.any(axis=0)
    wanted |= planned & ~(held | wanted).any(axis=1, keepdims=True)
    numbers = np.array([read_heading(text).trial or MAX_TRIALS for text in pool.texts(labels)])
    wanted |= (held | wanted).any(axis=1, keepdims=True) & (numbers <= header.counts.get("trials", 0))
    uncomputed = _uncomputed(ratings, tables)
    keep = (held | wanted | slots(uncomputed))[who, when]

    is_kept, has_rated = (np.count_nonzero(grid, axis=1) > 0 for grid in (slots(keep), held))
    absent = [names[index] for index in np.flatnonzero(is_kept & ~has_rated)]
    unused = [names[index] for index in np.flatnonzero(~is_kept)]
    notes = []
    if unused:
        notes.append(msg("The empty columns of {names:q} are taken as unused.", names=unused))
    if slots(~keep)[is_kept].any():
        notes.append(msg("Trials in which nothing was rated are taken as unused."))
    if absent:
        notes.append(msg("{appraisers} rated nothing, which counts as missing data.", appraisers=absent))
    _check_count(header, [name for name in names if name not in unused])
    doubts = []
    if uncomputed.any():
        problem = msg(
            "The formulas from {place} on have no stored values, and count as missing. Open the workbook and save it.",
            place=ratings.place(uncomputed.argmax()).address,
        )
        doubts.append(problem)
    return ratings.where(keep), notes, doubts


def _is_stacked(table: Placed) -> bool:
    return len(table.columns(Role.RATING)) == 1


def _check_count(header: HeaderBlock, names: list[str]) -> None:
    """ "Prüfer: 3" is no count if there is an appraiser called 3."""
    stated = header.counts.get("appraisers", 0)
    if len(set(map(name_key, names))) < stated and str(stated) not in names:
        problem = msg(
            "The header block counts {stated} appraisers, but the table names only {names:q}. "
            "Head each column with its appraiser and trial, add the missing ratings, or correct the count.",
            stated=stated,
            names=names,
        )
        raise InputError(problem)


def _uncomputed(ratings: Observations, tables: Sequence[Placed]) -> Flags:
    found = np.zeros(len(ratings), bool)
    for number, origin in enumerate(ratings.origins):
        cells = np.array(tables[origin.table].sheet.uncomputed, np.int32).reshape(-1, 2)[
            :, :: -1 if origin.is_row else 1
        ]
        if len(positions := cells[cells[:, 1] == origin.at, 0]):
            found |= (ratings.origin == number) & np.isin(ratings.position, positions)
    return found
