"""The AIAG data sheet: every rating, with standard, reference value and code."""

from __future__ import annotations

import math
from collections.abc import Sequence
from string import ascii_uppercase

import numpy as np

from msa5.document.model import LONGEST_NAME, Block, Section, Table, shortened
from msa5.document.typeset import PADDING, PAGE_EMS
from msa5.document.widths import is_measurable, text_width
from msa5.kinds.agreement.report.attention import deviations
from msa5.kinds.agreement.study import Study
from msa5.kinds.measures import REFERENCE_VALUE
from msa5.stats.counting import BLANK
from msa5.text.messages import Language, Text, msg

# A sheet of more parts or lines (about 20 pages) shows only the disputed parts, in about five pages.
_MOST_PARTS = 1000
_MOST_LINES = 1200
_DISPUTED_LINES = 300
_LINES_WITH_CELLS = 100  # A longer sheet is set as lines of text, which is several times faster.
_SHEET_COLUMNS = 16_000  # Excel has 16,384.
_WRONG, _BLANK = "*", "·"


def section(study: Study) -> Section:
    language = Language(study.settings.language)
    columns, wrong = study.all_columns, study.is_wrong(study.all_columns)
    notes: list[Text] = [
        msg("* marks a wrong rating, · a blank.") if study.has_standard else msg("· marks a blank."),
        _code_note(study),
    ]
    tags = _tags(study.appraisers)
    heads = [
        f"{tag}{trial + 1}" if tag.isalpha() else f"{tag}-{trial + 1}"
        for tag, trials in zip(tags, study.trials, strict=True)
        for trial in trials
    ]
    sides: list[tuple[Text, Sequence[str]]] = [(msg("Part"), study.parts), (msg("Code"), _codes(study))]
    if study.has_values:
        notation = study.notation
        values = [
            "" if math.isnan(value) else language.say(notation.value(value))
            for value in study.reference_values.tolist()
        ]
        sides.insert(1, (notation.heading(REFERENCE_VALUE), values))
        notes.append(msg("Sorted by reference value."))
    if study.defects:
        sides.insert(1, (msg("Defect class"), study.defects))
    room = PAGE_EMS - 6 - sum(min(max(5, *map(text_width, texts[:_MOST_PARTS])), 16) + PADDING for _, texts in sides)
    labels = _labels(study, room / (len(columns) + 1))
    marks = np.array([*labels, _BLANK], object)
    if study.has_standard:
        sides.insert(1, (msg("Standard"), marks[study.standard].tolist()))
    names = shortened(study.appraisers, LONGEST_NAME)
    for short, full in ((tags, study.appraisers), (labels, study.categories)):
        if tuple(short) != full:
            keys = (f"{tag}\xa0=\xa0{names.get(name, name)}" for tag, name in zip(short, full, strict=True))
            notes.append("; ".join(keys) + ".")

    width = (
        max(*(text_width(label + _WRONG) for label in labels), *(text_width(head, True) for head in heads)) + PADDING
    )
    per_table = max(int(room / width), 1)
    if per_table > study.trial_count and len(set(map(len, study.trials))) == 1:
        per_table -= per_table % study.trial_count
    tables = math.ceil(len(columns) / per_table)
    per_table = min(per_table, math.ceil(len(columns) / tables / study.trial_count) * study.trial_count)

    deviating = deviations(study, columns)
    disputed = deviating.any(axis=0)
    shown = np.arange(len(study.parts))
    if len(shown) > _MOST_PARTS or len(shown) * tables > _MOST_LINES:
        shown = np.sort(
            np.argsort(-deviating.sum(axis=0), kind="stable")[: min(_DISPUTED_LINES // tables, disputed.sum())]
        )
        notes.append(
            msg(
                "Of {count} parts, {disputed} are disputed, and {shown} of these are printed. "
                "The attached ratings hold all.",
                count=len(study.parts),
                disputed=int(disputed.sum()),
                shown=len(shown),
            )
        )
    shown = shown[np.argsort(study.reference_values[shown], kind="stable")]
    cells = marks[columns[:, shown]] + np.where(wrong[:, shown], _WRONG, "").astype(object)
    first, *last = ([texts[part] for part in shown.tolist()] for _, texts in sides)
    blocks: list[Block] = [" ".join(map(language.say, notes))]
    is_long = len(shown) * tables > _LINES_WITH_CELLS
    for start in range(0, len(columns) if len(shown) else 0, per_table):
        head = [sides[0][0], *heads[start : start + per_table], *(title for title, _ in sides[1:])]
        rows = list(zip(first, *cells[start : start + per_table].tolist(), *last, strict=True))
        marked = set(np.flatnonzero(deviating[start : start + per_table, shown].any(axis=0)).tolist())
        blocks.append(
            Table("", [head], rows, text_columns=range(len(head)), style="data", marked=marked, as_lines=is_long)
        )
    return Section(msg("Data sheet"), blocks)


def in_full(study: Study) -> Section:
    """For a workbook, which has room for every part and every name."""
    marks = np.array([*study.categories, ""], object)
    values = [None if math.isnan(value) else value for value in study.reference_values.tolist()]
    sides = [study.parts, marks[study.standard].tolist(), values, _codes(study), *filter(None, [study.defects])]
    titles = [msg("Part"), msg("Standard"), msg("Reference value"), msg("Code"), msg("Defect class")][: len(sides)]
    order = np.argsort(study.reference_values, kind="stable").tolist()
    names = [
        f"{name}-{trial + 1}" for name, trials in zip(study.appraisers, study.trials, strict=True) for trial in trials
    ]
    blocks: list[Block] = [_code_note(study)]
    for start in range(0, len(names), _SHEET_COLUMNS):
        span = slice(start, start + _SHEET_COLUMNS)
        head = [*titles, *names[span]]
        rows = list(zip(*sides, *marks[study.all_columns[span]].tolist(), strict=True))
        blocks.append(Table("", [head], [rows[part] for part in order], text_columns=range(len(head))))
    return Section(msg("Data sheet"), blocks)


def _code_note(study: Study) -> Text:
    return msg("Code: + all accept, − all reject, × mixed.") if study.accept else msg("Code: = all agree, × mixed.")


def _tags(names: Sequence[str]) -> Sequence[str]:
    """Short names as they are; others as A, B, C."""
    if max(map(len, names)) <= 3:
        return names
    return ascii_uppercase[: len(names)] if len(names) <= 26 else [str(number + 1) for number in range(len(names))]


def _labels(study: Study, room: float) -> Sequence[str]:
    """The categories' own names if they fit, and else 1 for good and 0 for bad, or numbers."""
    names = study.categories
    if max(map(len, names)) == 1 or (
        max(text_width(name + _WRONG) for name in names) + PADDING <= room and is_measurable("".join(names))
    ):
        return names
    if len(names) == 2 and len(study.accept) == 1:
        return ["1" if good else "0" for good in study.good_categories]
    return [str(number + 1) for number in range(len(names))]


def _codes(study: Study) -> list[str]:
    columns = study.all_columns
    blank = columns == BLANK
    sides = (
        {"+": study.is_good(columns), "−": study.is_bad(columns)}
        if study.accept
        else {"=": columns == columns.max(axis=0)}
    )
    unanimous = [(side | blank).all(axis=0) for side in sides.values()]
    return list(np.select([blank.all(axis=0), *unanimous], [_BLANK, *sides], "×").tolist())
