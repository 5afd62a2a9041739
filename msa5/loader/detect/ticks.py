"""Columns headed with a label, such as OK and NOK under each name, in which one tick gives the rating."""

from __future__ import annotations

import numpy as np

from msa5.loader.content import says_good_or_bad
from msa5.loader.detect.sample import NEARLY_ALL, Sample
from msa5.loader.extract import UNTICKED
from msa5.loader.headings import RATINGS, read_heading
from msa5.loader.vocabulary import Sense, words
from msa5.settings.layout import Line, Role
from msa5.text.values import name_key


def tick_lines(sample: Sample, free: list[int]) -> dict[int, Line]:
    block, marks = sample.block, words().ticks | set(map(name_key, UNTICKED))
    groups: dict[str, list[int]] = {}
    for column in free:
        stack = block.stacks[column]
        if stack and not read_heading(stack[-1]).sense and marks.issuperset(map(name_key, sample.texts(column))):
            groups.setdefault(" ".join(stack[:-1]), []).append(column)
    lines: dict[int, Line] = {}
    for above, columns in groups.items():
        heading = read_heading(above)
        role = Role.STANDARD if heading.sense in (Sense.STANDARD, Sense.RATING_OR_STANDARD) else Role.RATING
        if (role is Role.STANDARD or heading.sense in (None, *RATINGS)) and _are_boxes(sample, columns):
            for column in columns:
                label = block.stacks[column][-1]
                lines[column] = Line(at="", role=role, appraiser=heading.appraiser, trial=heading.trial, label=label)
    return lines if any(line.role is Role.RATING for line in lines.values()) else {}


def _are_boxes(sample: Sample, columns: list[int]) -> bool:
    cells = sample.block.sheet.pick(sample.first, columns)
    if len(columns) < 2 or not cells.any():
        return False
    # Under headings such as 1 to 5, only the pattern tells ticks from the ratings of five trials.
    has_one_each = len(np.unique(cells)) == 2 and (np.count_nonzero(cells, axis=1) == 1).mean() > NEARLY_ALL
    return has_one_each or any(says_good_or_bad(sample.block.stacks[column][-1]) for column in columns)
