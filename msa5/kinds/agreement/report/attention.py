"""Parts that need attention, the map of wrong ratings, misses by defect class, and Bowker's test."""

from __future__ import annotations

import math
from collections.abc import Iterator

import numpy as np

from msa5.document.model import NOT_APPLICABLE, Block, Chart, Place, Section, Table, name, shortened
from msa5.kinds.agreement.analysis.result import Result
from msa5.kinds.agreement.study import Study
from msa5.kinds.measures import REFERENCE_VALUE
from msa5.kinds.sections import absent
from msa5.stats.counting import BLANK, Flags, Ratings, votes
from msa5.stats.figures import undefined_first
from msa5.text.messages import Language, Text, msg

_LISTED_PARTS = 12
"""So many fit on a page together with the map."""
_MAPPED_PARTS = 55
"""With more columns, the map's labels would overlap."""
_MAPPED_APPRAISERS = 25
"""With more rows, the map would take more than half a page."""
_CLASS_COLUMNS = 5
"""So many rates, with their counts, fit the page's width."""
_LISTED_PAIRS = 6
"""All the pairs of four appraisers."""


def deviations(study: Study, ratings: Ratings) -> Flags:
    """The ratings that differ from the standard or, for a part without one, from its most frequent rating."""
    expected = study.standard
    if (expected == BLANK).any():
        expected = np.where(expected == BLANK, votes(study.all_columns, len(study.categories)).argmax(axis=0), expected)
    differing: Flags = (ratings != expected) & (ratings != BLANK)
    return differing


def section(result: Result, abridged: bool) -> Section:
    study = result.study
    wrong = deviations(study, study.ratings)
    counts = wrong.sum(axis=(0, 1))
    missed = (study.is_good(study.all_columns) & study.is_bad(study.standard)).sum(axis=0)
    worst = [int(part) for part in np.lexsort((-counts, missed == 0)) if counts[part]]
    blocks: list[Block] = []
    if worst:
        blocks += [_parts(study, wrong, worst, _LISTED_PARTS if abridged else len(worst)), *_map(study, wrong, worst)]
    else:
        blocks.append(msg("No part was rated wrongly or in two ways."))
    return Section(
        msg("Parts that need attention"), [*blocks, *_classes(result, abridged), _symmetry(result, abridged)]
    )


def _classes(result: Result, abridged: bool) -> Iterator[Table]:
    """Defect classes by appraisers. Pages show the appraisers who missed most."""
    study = result.study
    found = {(each.defect, each.appraiser): each for each in result.class_misses}
    parts = {each.defect: each.parts for each in result.class_misses}
    if not found:
        return
    names, most = list(study.appraisers), study.rules.evidence.class_miss_percent
    notes: list[Text] = [msg("Accepts over ratings of the bad parts of each class.")]

    def worst(appraiser: str) -> float:
        return max(undefined_first(found[defect, appraiser].misses.percent) for defect in parts)

    if abridged and len(names) > _CLASS_COLUMNS:
        notes.append(
            msg("These are the {shown} weakest of {count} appraisers.", shown=_CLASS_COLUMNS, count=len(names))
        )
        names = sorted(names, key=worst, reverse=True)[:_CLASS_COLUMNS]
    rows = [
        [
            defect,
            count,
            *(
                Place("defect_class", who, category=defect).rate("miss_rate", found[defect, who].misses, most)
                for who in names
            ),
        ]
        for defect, count in parts.items()
    ]
    marked = {
        row for row, defect in enumerate(parts) if any(float(found[defect, who].misses.percent) > most for who in names)
    }
    head = [msg("Defect class"), msg("Parts"), *map(name, names)]
    yield Table(msg("Misses by defect class"), [head], rows, notes, marked=marked)


def _parts(study: Study, wrong: Flags, worst: list[int], most: int) -> Table:
    has_values, notation = study.has_values, study.notation
    rows = []
    for part in worst[:most]:
        ratings, standard, value = study.ratings[:, :, part], study.standard[part], float(study.reference_values[part])
        by = wrong[:, :, part].sum(axis=1)
        rows.append(
            [
                study.parts[part],
                NOT_APPLICABLE if standard == BLANK else study.categories[standard],
                *([NOT_APPLICABLE if math.isnan(value) else notation.value(value)] if has_values else []),
                f"{by.sum()}/{(ratings != BLANK).sum()}",
                tuple(study.categories[each] for each in np.unique(ratings[wrong[:, :, part]])),
                tuple(
                    msg("{appraiser} ({count})", appraiser=who, count=int(count))
                    for who, count in zip(study.appraisers, by, strict=True)
                    if count
                ),
            ]
        )
    differing = msg("Wrong ratings") if study.has_standard else msg("Differing ratings")
    head = [
        msg("Part"),
        msg("Standard"),
        *([notation.heading(REFERENCE_VALUE)] if has_values else []),
        differing,
        msg("Rated as"),
        msg("By"),
    ]
    notes: list[Text] = [
        msg("Worst first; missed bad parts lead.") if study.accept and study.has_standard else msg("Worst first.")
    ]
    if (study.standard == BLANK).any():
        notes.append(msg("Without a standard, a part's most frequent rating stands in for it."))
    if len(worst) > most:
        notes.append(msg("These are {shown} of {count} disputed parts.", shown=most, count=len(worst)))
    return Table("", [head], rows, notes, text_columns=range(len(head)))


def _map(study: Study, wrong: Flags, worst: list[int]) -> Iterator[Chart]:
    every_part = len(study.parts) <= _MAPPED_PARTS
    parts = list(range(len(study.parts))) if every_part else sorted(worst[:_MAPPED_PARTS])
    title = (
        msg("Wrong ratings by part and appraiser")
        if study.has_standard
        else msg("Differing ratings by part and appraiser")
    )
    if not every_part:
        title = msg("{title}: the {count} most disputed parts", title=title, count=len(parts))

    def draw(language: Language) -> str:
        from msa5.document import charts

        labels = [study.parts[part] for part in parts]
        short = shortened(labels, 14)
        counts = wrong[:, :, parts].sum(axis=1).tolist()
        rows = [
            (name(who), row, len(trials))
            for who, row, trials in zip(study.appraisers, counts, study.trials, strict=True)
        ]
        return charts.error_map([short.get(label, label) for label in labels], rows, language)

    if len(study.appraisers) <= _MAPPED_APPRAISERS:
        yield Chart(title, draw)


def _symmetry(result: Result, abridged: bool) -> Block:
    tests = list(result.symmetry)
    if not tests:
        return absent(msg("Bowker's test needs two appraisers with repeated trials, and good and bad parts."))
    notes = [
        msg(
            "Parts are classed as always good, mixed or always bad. A small p means that the two differ systematically."
        )
    ]
    if abridged and len(tests) > _LISTED_PAIRS:
        notes.append(msg("These are the {shown} smallest p of {count} pairs.", shown=_LISTED_PAIRS, count=len(tests)))
        tests = sorted(tests, key=lambda test: -np.nan_to_num(float(test.chi2)))[:_LISTED_PAIRS]
    rows = [
        [
            msg("{appraiser} – {versus}", appraiser=test.appraiser, versus=test.versus),
            at.whole("n", test.n),
            at.number("bowker_chi2", test.chi2, 3),
            at.whole("bowker_df", test.df),
            at.number("bowker_p", test.p, 4),
        ]
        for test, at in ((each, Place("symmetry", each.appraiser, each.versus)) for each in tests)
    ]
    return Table(
        msg("Bowker's test of symmetry (ISO 22514-7)"), [[msg("Comparison"), "n", "χ²", msg("DF"), "p"]], rows, notes
    )
