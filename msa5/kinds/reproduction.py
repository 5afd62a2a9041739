"""Comparing msa5's figures with those that Minitab stored in a project."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence

from msa5.loader.cells.minitab_results import Printed
from msa5.results_table import Row, Value
from msa5.text.messages import Message, msg
from msa5.text.values import label_key

_TOLERANCE = 1e-6  # Finer than any digit that Minitab prints, and coarser than the error of its interval search
_COUNTS = ("inspected", "matched")
_SECTIONS = {
    "within": msg("Within Appraisers"),
    "each_vs_standard": msg("Each Appraiser vs Standard"),
    "between": msg("Between Appraisers"),
    "all_vs_standard": msg("All Appraisers vs Standard"),
}
Key = tuple[str, ...]


def reproduction_notes(printed: Sequence[Printed], rows: Iterable[Row], confidence: float) -> list[Message]:
    """How many of Minitab's figures are among `rows`, and which differ."""
    own = {
        _key(row.section, row.appraiser, row.category, row.versus_category, row.statistic): row.value for row in rows
    }
    pairs = [
        (figure, own[key])
        for figure in printed
        if (key := _key_among(figure, own)) and math.isclose(figure.confidence or confidence, confidence)
    ]
    differing = [(figure, value) for figure, value in pairs if not _agree(figure.value, value)]
    # Counting leaves no room for another method, so other counts come from other ratings.
    has_lost_appraisers = any(
        figure.statistic == "inspected" and not _key_among(figure, own) for figure in printed if figure.appraiser
    )
    recounted = [pair for pair in differing if pair[0].statistic in _COUNTS]
    if recounted or has_lost_appraisers or not pairs:
        note = msg(
            "The results that Minitab stored count other ratings than were read, so they are not compared. "
            "The worksheet may have been changed after the analysis."
        )
        return [note, *_differences(recounted)]
    count, total = len(pairs) - len(differing), len(pairs)
    notes = [msg("msa5 reproduces {count} of {total} figures that Minitab stored.", count=count, total=total)]
    if others := len(printed) - total:
        note = msg(
            "{count} more {count:is|are} not compared, for lack of the same confidence level, order or labels.",
            count=others,
        )
        notes.append(note)
    return notes + _differences(differing)


def _key(section: str, appraiser: str, category: str, versus_category: str, statistic: str) -> Key:
    return section, *map(label_key, (appraiser, category, versus_category)), statistic


def _key_among(figure: Printed, own: dict[Key, Value | None]) -> Key | None:
    """The overall row has a name in the user's language. It is an appraiser's last, and is no category."""
    categories = [figure.category, *[""] * figure.ends_block]
    keys = (
        _key(figure.section, figure.appraiser, each, figure.versus_category, figure.statistic) for each in categories
    )
    return next((key for key in keys if key in own), None)


def _agree(theirs: float | None, ours: Value | None) -> bool:
    if theirs is None or ours is None:
        return theirs is ours
    return math.isclose(theirs, float(ours), rel_tol=_TOLERANCE, abs_tol=_TOLERANCE)


def _differences(pairs: Sequence[tuple[Printed, Value | None]]) -> list[Message]:
    named = [
        msg(
            "{statistic} in {table}{row} (Minitab {theirs}, msa5 {ours})",
            statistic=figure.statistic,
            table=_SECTIONS[figure.section],
            row="".join(
                f" / {label}" for label in (figure.appraiser, figure.category, figure.versus_category) if label
            ),
            theirs=_shown(figure.value),
            ours=_shown(ours),
        )
        for figure, ours in pairs
    ]
    return [msg("Different from Minitab: {figures}.", figures=named)] if named else []


def _shown(value: Value | None) -> float | str:
    """To the last digit that is compared, or as Minitab shows an undefined figure."""
    return "*" if value is None else round(float(value), 6)
