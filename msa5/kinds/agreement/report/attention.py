"""Parts that need attention, the map of wrong ratings, Bowker's test and the grey zone."""

from __future__ import annotations

import math
from collections.abc import Iterator

import numpy as np

from msa5.document.model import NOT_APPLICABLE, Block, Chart, Place, Section, Table, name, shortened
from msa5.kinds.agreement.analysis.accuracy import acceptance
from msa5.kinds.agreement.analysis.result import Result
from msa5.kinds.agreement.report.page_one import FINDINGS_ON_PAGE_ONE
from msa5.kinds.agreement.study import Study
from msa5.stats.counting import BLANK, Flags, Ratings, votes
from msa5.stats.grey_zone import GRR_LIMITS, Zone
from msa5.text.messages import Language, Text, msg

_LISTED_PARTS = 12
"""So many fit on a page together with the map."""
_MAPPED_PARTS = 55
"""With more columns, the map's labels would overlap."""
_MAPPED_APPRAISERS = 25
"""With more rows, the map would take more than half a page."""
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
    if abridged and (more := result.findings[FINDINGS_ON_PAGE_ONE:]):
        blocks.append(
            Table(msg("Further findings"), [], [[each.message, each.action] for each in more], text_columns=(0, 1))
        )
    if worst:
        blocks += [_parts(study, wrong, worst, _LISTED_PARTS if abridged else len(worst)), *_map(study, wrong, worst)]
    else:
        blocks.append(msg("No part was rated wrongly or in two ways."))
    return Section(msg("Parts that need attention"), [*blocks, _symmetry(result, abridged)])


def _parts(study: Study, wrong: Flags, worst: list[int], most: int) -> Table:
    has_values = not np.isnan(study.reference_values).all()
    rows = []
    for part in worst[:most]:
        ratings, standard, value = study.ratings[:, :, part], study.standard[part], float(study.reference_values[part])
        by = wrong[:, :, part].sum(axis=1)
        rows.append(
            [
                study.parts[part],
                NOT_APPLICABLE if standard == BLANK else study.categories[standard],
                *([NOT_APPLICABLE if math.isnan(value) else value] if has_values else []),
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
        *([msg("Reference value")] if has_values else []),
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
        return msg("Bowker's test needs two appraisers with repeated trials, and good and bad parts.")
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


def grey_zone_section(result: Result) -> Section:
    title, study, grey = msg("Grey zone"), result.study, result.grey_zone
    if grey is None:
        return Section(title, [msg("Signal detection needs reference values, limits and a good label.")])
    sides = [
        (label, limit, zone)
        for label, limit, zone in zip(
            (msg("Lower limit"), msg("Upper limit")), study.settings.bounds, (grey.lower, grey.upper), strict=True
        )
        if zone
    ]
    zones = [zone for _, _, zone in sides if isinstance(zone, Zone)]

    def draw(language: Language) -> str:
        from msa5.document import charts

        known, accepted = acceptance(study)
        points = list(zip(study.reference_values[known].tolist(), accepted.tolist(), strict=True))
        return charts.acceptance_chart(
            points, [limit for _, limit, _ in sides], [(zone.accepted, zone.rejected) for zone in zones], language
        )

    rows: list[list[object]] = [
        [label, limit, *((zone.accepted, zone.rejected, zone.width) if isinstance(zone, Zone) else [zone] * 3), ""]
        for label, limit, zone in sides
    ]
    grr = Place("grey_zone").number("percent_grr", grey.percent_grr, 1, *GRR_LIMITS, percent=True)
    rows.append([msg("Mean width d"), "", "", "", grey.width, grr])
    notes = []
    if isinstance(grey.divisor, float):
        by_sigma = grey.divisor < study.settings.bounds[1] - study.settings.bounds[0]
        notes.append(
            msg(
                "%GRR = d / {divisor} ({what}).",
                divisor=grey.divisor,
                what=msg("six process standard deviations") if by_sigma else msg("the tolerance"),
            )
        )
    if len(zones) == 1:
        notes.append(msg("Only one limit has a zone, so d is its width."))
    if any(zone.interleaved for zone in zones):
        notes.append(msg("Decisions interleave, so the zone spans every part that is out of order."))
    head = ["", msg("Limit"), msg("Last always accepted"), msg("First always rejected"), msg("Width"), "%GRR"]
    return Section(
        title,
        [
            Chart(msg("Acceptance against reference value; the grey zones are shaded"), draw),
            Table("", [head], rows, notes),
        ],
    )
