"""An agreement study as the file that a report carries, and the way back. docs/verify.md describes it."""

from __future__ import annotations

import csv
import io
import math

import numpy as np

from msa5.document.model import Branding
from msa5.kinds.agreement.study import MAX_CATEGORIES, Study
from msa5.kinds.protocol import Packed
from msa5.kinds.provenance import Source
from msa5.results_table import csv_bytes, csv_rows, spreadsheet_text
from msa5.settings.rules import RuleSet
from msa5.stats.counting import BLANK
from msa5.text.values import unguarded

RATINGS = "ratings.csv"
_MAX_CELLS = 20_000_000
"""Ten times the largest study. A few rows with a huge trial number must not claim all memory."""


def pack(study: Study) -> Packed:
    labels = (
        tuple(map(spreadsheet_text, each)) for each in (study.categories, study.parts, study.appraisers, study.defects)
    )
    ratings = io.StringIO()
    csv.writer(ratings, lineterminator="\n").writerows([study.rating_columns, *study.rating_rows(*labels)])
    settings = study.settings.model_copy(update={"accept": study.accept, "categories": study.categories})
    return Packed({RATINGS: csv_bytes(ratings.getvalue())}, settings)


def unpack(packed: Packed, rules: RuleSet, source: Source, branding: Branding) -> Study:
    """The file is ours, so nothing is guessed: it is a series of runs, each with every part in the same order."""
    settings, rows = packed.settings, csv_rows(packed.files[RATINGS])
    part, appraiser, trial, rating, standard, value, *defects = zip(*rows, strict=True)
    count = len(set(part))
    runs = list(zip(appraiser[::count], trial[::count], strict=True))
    same_parts = all(column == column[:count] * len(runs) for column in (part, standard, value, *defects))
    whole_runs = list(zip(appraiser, trial, strict=True)) == [run for run in runs for _ in range(count)]
    if not (same_parts and whole_runs):
        raise ValueError("the rows are not one per part, appraiser and trial, with one standard per part")

    trials: dict[str, list[int]] = {}
    for name, number in runs:
        trials.setdefault(name, []).append(int(number) - 1)
    shape = len(trials), max(map(max, trials.values())) + 1, count
    if math.prod(shape) > _MAX_CELLS:
        raise ValueError("a trial number is too high")
    codes = {spreadsheet_text(label): code for code, label in enumerate(settings.categories[:MAX_CATEGORIES])}
    codes[""] = BLANK
    places = {name: place for place, name in enumerate(trials)}
    ratings = np.full(shape, BLANK, np.int8)
    rated = np.array([codes[each] for each in rating], np.int8).reshape(len(runs), count)
    for (name, number), run in zip(runs, rated, strict=True):
        ratings[places[name], int(number) - 1] = run

    return Study(
        parts=tuple(map(unguarded, part[:count])),
        appraisers=tuple(map(unguarded, trials)),
        categories=settings.categories,
        trials=tuple(tuple(sorted(numbers)) for numbers in trials.values()),
        ratings=ratings,
        standard=np.array([codes[each] for each in standard[:count]], np.int8),
        reference_values=np.array([float(each or "nan") for each in value[:count]]),
        accept=settings.accept,
        settings=settings,
        rules=rules,
        source=source,
        branding=branding,
        defects=tuple(map(unguarded, defects[0][:count])) if defects else (),
    )
