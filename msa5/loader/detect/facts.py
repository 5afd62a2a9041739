"""The columns that say something about a part: its standard, reference value, code, defect class or acceptances."""

from __future__ import annotations

import numpy as np

from msa5.loader.content import is_grade, is_number, says_good_or_bad
from msa5.loader.detect.assignment import Assignment
from msa5.loader.detect.sample import MOSTLY, NEARLY_ALL
from msa5.loader.headings import RATINGS, TRIALS
from msa5.loader.vocabulary import Sense, word_key, word_keys, words
from msa5.settings.layout import Role
from msa5.text.messages import msg

_CODES = {"+", "-", "−", "–", "x", "X", "×", "*"}
_SHORTEST_STEM = 6  # Letters. A shorter word may start another by chance.


def find_standard(roles: Assignment, is_ticked: bool) -> None:
    """A column headed "Reference" may hold decisions or measurements, and so may "Reference value"."""
    sample = roles.sample
    standards = roles.filled(Sense.STANDARD) or _named_like_a_standard(roles)
    references = roles.filled(Sense.REFERENCE)
    rated = [c for c in roles.filled(None, Sense.RATING, Sense.WEAK_RATING) if sample.holds_labels(c)]
    rated = [column for column in rated if column not in standards] + roles.listed[Role.RATING]
    both = [column for column in standards + references if sample.holds_labels(column)]
    if len(both) == 2 and not rated:
        # Of "Actual" and "Expected", the one that changes within a part is the rating.
        rated = roles.listed[Role.RATING] = [column for column in both if not sample.is_one_per_part(column)][:1]
        roles.free -= set(rated)
    labels = sample.labels(*rated)

    def holds_decisions(column: int) -> bool:
        if sample.share_among(column, labels) > NEARLY_ALL or sample.share(column, says_good_or_bad) > MOSTLY:
            return True
        is_figures = sample.share(column, is_number) > MOSTLY > sample.share(column, is_grade)
        return column in standards and (roles.settings.ordered or not (is_figures or sample.is_measured(column)))

    standards, references = ([c for c in each if c in roles.free] for each in (standards, references))
    decisions = list(filter(holds_decisions, standards)) or list(filter(holds_decisions, references))
    # "Attribute" is the standard in the usual spreadsheet, but the rating in Minitab's dialog.
    either = roles.filled(Sense.RATING_OR_STANDARD)
    is_headed = any(roles.headings[c].sense in RATINGS or roles.headings[c].trial is not None for c in rated)
    if is_headed or labels & sample.labels(*either):
        decisions = decisions or either
    if not is_ticked:
        roles.take(Role.STANDARD, decisions)
        # A form may repeat the standard beside each appraiser.
        copies = [c for c in decisions[1:] if np.array_equal(sample.cells(c), sample.cells(decisions[0]))]
        roles.listed[Role.STANDARD] = [column for column in copies if column not in roles.free]
    measured = [column for column in references + standards if column in roles.free and column not in decisions]
    roles.take(Role.REFERENCE, [column for column in measured if sample.values(column) > 1] or measured[:1])


def _named_like_a_standard(roles: Assignment) -> list[int]:
    """The one column with a heading such as "True state", "Ref. 1", "Sollentscheid" or "Referenznote"."""
    found = [c for c in roles.filled(None) if any(map(_starts_with_standard, word_keys(roles.headings[c].text)))]
    return found if len(found) == 1 and not roles.filled(Sense.RATING_OR_STANDARD) else []


def _starts_with_standard(key: str) -> bool:
    columns = words().columns
    stems = [length for length in range(1, len(key) + 1) if columns.get(key[:length]) is Sense.STANDARD]
    return any(length >= _SHORTEST_STEM or length == len(key) or key[length:] in columns for length in stems)


def find_counts(roles: Assignment) -> None:
    """The analytic method's table has a reference value and a count of acceptances for each part."""
    if roles.filled(Sense.APPRAISER):
        return
    sample = roles.sample
    measured = [
        column for column in roles.filled(None) if sample.is_measured(column) and not sample.holds_counts(column)
    ]
    if accepted := counted(roles, words().acceptances):
        roles.take(Role.REFERENCE, measured)
    if accepted and Role.REFERENCE in roles.single:
        totals = {"m", "n", *words().helper, *(word for word, sense in words().columns.items() if sense in TRIALS)}
        roles.take(Role.ACCEPTED, accepted[:1])
        roles.take(Role.REJECTED, counted(roles, words().rejections)[:1])
        roles.take(Role.TRIED, counted(roles, totals)[:1])


def counted(roles: Assignment, known: set[str]) -> list[int]:
    """The free columns of counts under one of these words. A letter, like AIAG's a, must be the whole heading."""
    texts = {column: roles.headings[column].text for column in sorted(roles.free)}
    headed = [c for c, text in texts.items() if known & {word_key(text), *(k for k in word_keys(text) if len(k) > 1)}]
    return list(filter(roles.sample.holds_counts, headed))


def find_code(roles: Assignment) -> None:
    roles.take(Role.CODE, [c for c in roles.filled(Sense.CODE) if set(roles.sample.texts(c)) <= _CODES][:1])


def find_defect_class(roles: Assignment) -> None:
    roles.take(Role.DEFECT, [c for c in roles.filled(Sense.DEFECT) if roles.sample.is_one_per_part(c)][:1])


def check_split_decimals(roles: Assignment) -> None:
    """10,02 typed into a comma-separated file gives each row one cell too many."""
    last, values = max(roles.headings), roles.single.get(Role.REFERENCE)
    if roles.block.sheet.kind != "text" or values is None or roles.headings[last].text:
        return
    if roles.sample.filled(last) > MOSTLY and all(text.lstrip("-").isdigit() for text in roles.sample.texts(values)):
        problem = msg("The rows have more cells than the header. A decimal comma needs quotes or another separator.")
        raise roles.block.question([last], problem)
