"""Which columns hold ratings, and whose ratings of which trial each holds."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import replace

import numpy as np

from msa5.loader.content import is_no_label, rating_key, says_good_or_bad
from msa5.loader.detect.sample import Sample
from msa5.loader.extract import ROLE_NAMES, UNTICKED
from msa5.loader.headings import RATINGS, Heading, read_as_name, read_heading, unknown_words
from msa5.loader.vocabulary import Sense, field_name, word_key, words
from msa5.settings import Settings
from msa5.settings.layout import Line, Role
from msa5.text.messages import msg
from msa5.text.values import name_key

_TRIAL_LETTERS = ({"t"}, {"r"}, {"v"}, {"d"})  # Trial, round, Versuch and Durchgang, where no other letter occurs
_WORDS_IN_A_NAME = 3
_ROWS_OF_COUNTS = 5  # Fewer rows may have the same sum by chance.


def rating_columns(sample: Sample, free: list[int], single: dict[Role, int], settings: Settings) -> list[int]:
    """Columns are numbered or titled beyond doubt, or headed "Rating", or have a bare name above labels."""
    headings = sample.block.headings
    _recover_names(headings, free)
    loose = [c for c in free if headings[c].sense is None and not field_name(headings[c].text)]
    series = Counter(name_key(headings[c].appraiser) for c in loose if headings[c].trial is not None)
    sure = [c for c in loose if _is_sure(headings[c], series)]
    plain = [c for c in free if headings[c].sense is Sense.RATING]
    weak = [c for c in free if headings[c].sense in RATINGS and c not in plain and sample.filled(c)]
    graded = settings.ordered or bool(settings.categories)

    def unless_figures(columns: list[int]) -> list[int]:
        return [c for c in columns if graded or sample.holds_labels(c) or sample.share(c, is_no_label) < 0.5]

    def with_cells(columns: list[int]) -> list[int]:
        return columns if any(map(sample.filled, columns)) else []

    if numbered := with_cells(unless_figures(sure)):
        fitting = _fitting(sample, [c for c in loose if c not in sure], numbered, single, settings)
        return _one_per_appraiser_and_trial(sample, numbered, fitting, single)
    bare = _fitting(sample, [c for c in loose if c not in sure], [], single, settings)
    named = [c for c in unless_figures(plain) if sample.filled(c)]
    if Role.APPRAISER in single:
        if len(bare) > 1 and not named and not weak:
            raise _which_is_the_rating(sample, bare)
        # The ledger asks about any other column of labels.
        classes = [c for c in free if headings[c].sense is Sense.DEFECT and sample.holds_labels(c)][:1]
        unknown = [c for c in loose if headings[c].text and sample.holds_labels(c)]
        return named[:1] or unless_figures(weak)[:1] or bare or classes or unknown[:1] or (plain + weak)[:1] or sure
    if len(named) > 1 and len({headings[c].text for c in named}) == 1:
        return named
    if len(bare) > 1 or (bare and not named and not unless_figures(weak)):
        return _bare_names(sample, bare, loose)
    empty = [c for c in loose if headings[c].appraiser and not sample.filled(c)]
    # Measurements stay, to be refused for what they are, and so do the columns of a blank form.
    return named[:1] or unless_figures(weak)[:1] or sure or (plain + weak)[:1] or empty[: len(empty) * (len(empty) > 1)]


def _recover_names(headings: dict[int, Heading], free: list[int]) -> None:
    """ "Miss Lee-1" holds a helper's word, but also a word of its own, and is numbered like the others."""
    others = {word for c in free if headings[c].sense is None for word in unknown_words(headings[c].appraiser)}
    for column in (column for column in free if headings[column].sense is Sense.HELPER):
        named = read_as_name(headings[column].text)
        own = unknown_words(named.appraiser)
        is_name = len(named.appraiser.split()) == 2 and len(own) == 1 and len(own[0]) > 2 and own[0] not in others
        if others and is_name and named.trial is not None and word_key(named.appraiser).startswith("miss"):
            headings[column] = named


def _is_sure(heading: Heading, series: Counter[str]) -> bool:
    if read_heading(heading.appraiser).sense is Sense.DEFECT or field_name(heading.appraiser) == "date":
        return False
    in_series = heading.trial is not None and series[name_key(heading.appraiser)] > 1
    return heading.names_appraiser or heading.names_trial or in_series


def _fitting(
    sample: Sample, columns: list[int], certain: list[int], single: dict[Role, int], settings: Settings
) -> list[int]:
    """The columns whose labels are mostly those of the certain columns or, if there are none, of each other."""
    pool = sample.block.sheet.pool
    columns = [c for c in columns if sample.holds_labels(c) or (settings.ordered and sample.filled(c))]
    labels = sample.labels(*certain, *([single[Role.STANDARD]] if Role.STANDARD in single else []))
    labels |= set(pool.keys(rating_key, pool.add([*settings.categories, *settings.order, "ok", "nok"])).tolist())
    if not certain:
        uses = Counter(label for column in columns for label in sample.labels(column))
        labels |= {label for label, count in uses.items() if count > 1}
    # A legend or a summary beside the table fills few of its rows. An appraiser who stopped early has a name on top.
    return [
        column
        for column in columns
        if sample.share_among(column, labels) >= 0.5
        and (sample.filled(column) > 0.5 or (sample.block.headings[column].appraiser and sample.adjoins(column)))
    ]


def _one_per_appraiser_and_trial(
    sample: Sample, sure: list[int], fitting: list[int], single: dict[Role, int]
) -> list[int]:
    headings = sample.block.headings
    if any(headings[c].trial is not None for c in sure) and not sample.block.sheet.turned:
        # Beside, a column without a number could be the standard, a summary or one more appraiser.
        named = any(headings[c].appraiser and headings[c].trial is not None for c in sure)
        chosen: dict[tuple[str, int | None], int] = {}
        for column in sorted(sure + fitting):
            heading = headings[column]
            is_first = column in fitting and any(headings[c].text == f"{heading.text}.1" for c in sure + fitting)
            is_renamed = re.fullmatch(r".+\.1", heading.text) and any(
                headings[c].text == heading.text[:-2] for c in fitting
            )
            if (heading.trial is not None or is_first or is_renamed) and (heading.appraiser or not named):
                chosen.setdefault((name_key(heading.appraiser), heading.trial), column)
        return sorted(chosen.values())
    if Role.APPRAISER in single or not any(headings[column].appraiser for column in sure):
        return sure
    return _bare_names(
        sample, sorted(sure + [c for c in fitting if not headings[c].text or sample.block.sheet.turned]), []
    )


def _bare_names(sample: Sample, chosen: list[int], loose: list[int]) -> list[int]:
    block, headings = sample.block, sample.block.headings
    if all(says_good_or_bad(headings[column].text) for column in chosen):
        _check_not_counts(sample, chosen)
        raise block.question(chosen[:1], msg("The table starts with ratings. Add a row of headings above it."))
    _check_not_counts(sample, sorted({*chosen, *(c for c in loose if all(map(str.isdecimal, sample.texts(c))))}))
    named: list[int] = []
    for column in sorted({*chosen, *loose}):
        heading, follows = headings[column], column - 1 in named and sample.adjoins(column)
        if column in chosen and not heading.text and follows:  # One name may be merged over its trials.
            headings[column] = headings[column - 1]
        elif not heading.appraiser or len(heading.appraiser.split()) > _WORDS_IN_A_NAME + (column in chosen):
            continue
        elif column not in chosen and sample.holds_labels(column) and sample.filled(column) > 0.5:
            if len(sample.labels(column)) > 1 and not (
                sample.part is not None and sample.tells_apart(column, sample.part)
            ):
                name = block.column_name(column)
                problem = msg("The column {name:q} may hold one more appraiser's ratings, in other words.", name=name)
                names = [block.column_name(each) for each in sorted([*chosen, column])]
                raise block.question([column], problem, [{"rating_columns": names}, {"ignore_columns": [name]}])
            continue
        elif column not in chosen and (sample.filled(column) or not follows):
            continue
        named.append(column)
    return named


def _check_not_counts(sample: Sample, columns: list[int]) -> None:
    sheet = sample.block.sheet
    columns = [column for column in columns if sample.filled(column)]
    if len(columns) < 2 or not all(text.isdecimal() and len(text) < 6 for c in columns for text in sample.texts(c)):
        return
    counts = sheet.pool.ask(_count, sheet.pick(sample.first, columns))
    sums = counts.sum(axis=1)
    if len(sums) >= _ROWS_OF_COUNTS and (sums == sums[0]).all() and (counts != counts[0]).any():
        problem = msg(
            "Every row adds up to {sum}, so the table holds counts per category, not ratings. "
            "msa5 needs each appraiser's rating of each part.",
            sum=int(sums[0]),
        )
        raise sample.block.question(columns, problem)


def _count(text: str) -> int:
    return int(text or 0)


def _which_is_the_rating(sample: Sample, columns: list[int]) -> Exception:
    names = [sample.block.column_name(column) for column in columns]
    pairs = [{"rating_columns": [one], "standard_column": other} for one in names for other in names if one != other]
    problem = msg("The columns {names:q} could each be the {role}.", names=names, role=ROLE_NAMES[Role.RATING])
    return sample.block.question(columns, problem, [*pairs, {"rating_columns": names}])


def tick_lines(sample: Sample, free: list[int]) -> dict[int, Line]:
    """Columns headed with a label, such as OK and NOK under each name, in which one tick gives the rating."""
    block, marks = sample.block, words().ticks | {name_key(mark) for mark in UNTICKED}
    groups: dict[str, list[int]] = {}
    for column in free:
        stack = block.stacks[column]
        if stack and not read_heading(stack[-1]).sense and {name_key(text) for text in sample.texts(column)} <= marks:
            groups.setdefault(" ".join(stack[:-1]), []).append(column)
    lines: dict[int, Line] = {}
    for above, columns in groups.items():
        labels, heading = [block.stacks[column][-1] for column in columns], read_heading(above)
        cells = block.sheet.pick(sample.first, columns)
        are_labels = any(map(says_good_or_bad, labels))
        # Under headings such as 1 to 5, only the pattern tells ticks from the ratings of five trials.
        one_each = len(cells) > 0 and len(np.unique(cells)) == 2 and (np.count_nonzero(cells, axis=1) == 1).mean() > 0.9
        if len(columns) > 1 and cells.any() and (are_labels or one_each):
            role = Role.STANDARD if heading.sense in (Sense.STANDARD, Sense.RATING_OR_STANDARD) else Role.RATING
            if heading.sense in (None, *RATINGS) or role is Role.STANDARD:
                line = Line(at="", role=role, appraiser=heading.appraiser, trial=heading.trial)
                lines |= {c: line.model_copy(update={"label": label}) for c, label in zip(columns, labels, strict=True)}
    return lines if any(line.role is Role.RATING for line in lines.values()) else {}


def attributed(sample: Sample, ratings: list[int], single: dict[Role, int], settings: Settings) -> dict[int, Line]:
    """Settle what each heading names, given what the rows already say."""
    block = sample.block
    headings = {c: block.headings[c] for c in ratings}
    if len(ratings) > 1 or settings.rating_headings:
        headings |= {c: read_as_name(each.text) for c, each in headings.items() if each.sense not in (None, *RATINGS)}
    by_row, order = Role.APPRAISER in single, settings.rating_headings or _order_of_words(sample, headings)
    numbered = [heading for heading in headings.values() if heading.trial is not None]
    names = {name_key(heading.appraiser) for heading in headings.values()}
    if Role.TRIAL in single and numbered and sample.values(single[Role.TRIAL]) <= 1:
        del single[Role.TRIAL]
    if order:
        headings = _in_order(headings, order)
    elif len(ratings) == 1:
        only = headings[ratings[0]]
        is_name = not by_row and (only.names_appraiser or (not settings.rating_columns and only.sense is None))
        trial = only.trial if only.names_trial and Role.TRIAL not in single else None
        headings[ratings[0]] = replace(only, appraiser=only.appraiser if is_name else "", trial=trial)
    elif Role.TRIAL in single and ratings:
        if by_row or any(heading.names_trial for heading in numbered):
            raise _named_twice(sample, single, Role.TRIAL)
        # The trials run down the rows, so "A1" is a name.
        headings = {
            c: replace(h, appraiser=h.appraiser if h.trial is None and h.appraiser else h.text, trial=None)
            for c, h in headings.items()
        }
    elif by_row and len(names) > 1 and numbered and not settings.rating_columns:
        raise _named_twice(sample, single, Role.APPRAISER)
    elif numbered and {name.rpartition(" ")[2] for name in names} in _TRIAL_LETTERS and not by_row:
        headings = {c: replace(each, appraiser=each.appraiser.rpartition(" ")[0]) for c, each in headings.items()}
    elif by_row:
        headings = {column: replace(each, appraiser="") for column, each in headings.items()}
    return {
        column: Line(at="", role=Role.RATING, appraiser=each.appraiser, trial=each.trial)
        for column, each in _number_repeats(headings).items()
    }


def _halves(heading: Heading, order: str) -> tuple[str, str]:
    """The name and the trial, where the trial is the heading's first or last word."""
    if order == "trial appraiser":
        trial, name = [*re.split(r"[\s_/-]+", heading.text, maxsplit=1), ""][:2]
        return name, trial
    found = re.fullmatch(r"(.*?)[\s_/(-]+([^\s_/()-]+)\)?", heading.text)
    return (found[1], found[2]) if found else (heading.text, "")


def _order_of_words(sample: Sample, headings: dict[int, Heading]) -> str:
    """ "Ines AM" and "Ines PM" are two trials of hers. Other words that every name comes with are a question."""
    if len(headings) < 2 or any(heading.trial is not None for heading in headings.values()):
        return ""
    orders = []
    for order in ("appraiser trial", "trial appraiser"):
        names, trials = map(set, zip(*(_halves(heading, order) for heading in headings.values()), strict=True))
        if len(trials) > 1 and "" not in names | trials and len(names) * len(trials) == len(headings):
            if {word_key(trial) for trial in trials} <= words().occasions:
                return order
            orders += [order] * (len(names) > 1)
    if orders:
        problem = msg(
            "Headings such as {text:q} could name an appraiser and a trial, or an appraiser alone.",
            text=headings[min(headings)].text,
        )
        raise sample.block.question(
            list(headings), problem, [{"rating_headings": each} for each in (*orders, "appraiser")]
        )
    return ""


def _in_order(headings: dict[int, Heading], order: str) -> dict[int, Heading]:
    halves = {
        column: (each.text, "")
        if order == "appraiser"
        else ("", each.text)
        if order == "trial"
        else _halves(each, order)
        for column, each in headings.items()
    }
    trials = list(dict.fromkeys(trial for _, trial in halves.values()))
    return {
        column: Heading(headings[column].text, None, name, trials.index(trial) + 1 if trial else None)
        for column, (name, trial) in halves.items()
    }


def _named_twice(sample: Sample, single: dict[Role, int], role: Role) -> Exception:
    name = sample.block.column_name(single[role])
    problem = msg(
        "Both the column {name:q} and the ratings' headings name the {role}.", name=name, role=ROLE_NAMES[role]
    )
    other = "trial" if role is Role.APPRAISER else "appraiser"
    return sample.block.question([single[role]], problem, [{"ignore_columns": [name]}, {"rating_headings": other}])


def _number_repeats(headings: dict[int, Heading]) -> dict[int, Heading]:
    """A, A, A are three trials of A. So are A, A.1, A.2, as pandas renames them."""
    repeats = Counter(name_key(heading.appraiser) for heading in headings.values())
    numbered = {name_key(heading.appraiser) for heading in headings.values() if heading.trial is not None}
    seen: Counter[str] = Counter()
    for column, heading in headings.items():
        name = name_key(heading.appraiser)
        if heading.trial is None and repeats[name] > 1:
            headings[column] = replace(heading, trial=seen[name] + (name not in numbered))
            seen[name] += 1
    return headings
