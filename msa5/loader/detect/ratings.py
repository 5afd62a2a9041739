"""Which columns hold ratings. The ledger asks about any other column of labels."""

from __future__ import annotations

from collections import Counter

from msa5.loader.content import is_no_label, rating_key, says_good_or_bad
from msa5.loader.detect.assignment import Assignment
from msa5.loader.detect.sample import MOSTLY, Sample
from msa5.loader.extract import ROLE_NAMES
from msa5.loader.headings import Heading, read_heading
from msa5.loader.questions import Question
from msa5.loader.vocabulary import Sense, field_name
from msa5.settings.layout import Role
from msa5.text.messages import msg
from msa5.text.values import name_key

_WORDS_IN_A_NAME = 4
_ROWS_OF_COUNTS = 5  # Fewer rows may have the same sum by chance.
_DIGITS_OF_A_COUNT = 5


def rating_columns(roles: Assignment) -> list[int]:
    """Columns are numbered or titled beyond doubt, or headed "Rating", or have a bare name above labels."""
    sample, headings = roles.sample, roles.headings
    loose = [column for column in roles.headed(None) if not field_name(headings[column].text)]
    series = Counter(name_key(headings[column].appraiser) for column in loose if headings[column].trial is not None)
    sure = [column for column in loose if _is_sure(headings[column], series)]
    others = [column for column in loose if column not in sure]
    numbered = _without_figures(roles, sure)
    if any(map(sample.filled, numbered)):
        return _numbered(roles, numbered, _fitting(roles, others, numbered))

    bare = _fitting(roles, others, [])
    plain, weak = roles.filled(Sense.RATING), roles.filled(Sense.WEAK_RATING, Sense.RATING_OR_STANDARD)
    headed = _without_figures(roles, plain) or _without_figures(roles, weak)
    # Measurements stay, to be refused for what they are, and so do the empty columns of a blank form.
    unusable = sure or (roles.headed(Sense.RATING) + weak)[:1]
    if Role.APPRAISER in roles.single:
        if len(bare) > 1 and not headed:
            raise _which_is_the_rating(sample, bare)
        labelled = [c for c in roles.filled(Sense.DEFECT) + others if headings[c].text and sample.holds_labels(c)]
        return (headed or bare or labelled)[:1] or unusable
    if len(headed) > 1 and len({headings[column].text for column in headed}) == 1:
        return headed
    if len(bare) > 1 or (bare and not headed):
        return _named(sample, bare, others)
    empty = [column for column in others if headings[column].appraiser and not sample.filled(column)]
    return headed[:1] or unusable or (empty if len(empty) > 1 else [])


def _is_sure(heading: Heading, series: Counter[str]) -> bool:
    if read_heading(heading.appraiser).sense is Sense.DEFECT or field_name(heading.appraiser) == "date":
        return False
    in_series = heading.trial is not None and series[name_key(heading.appraiser)] > 1
    return heading.names_appraiser or heading.names_trial or in_series


def _without_figures(roles: Assignment, columns: list[int]) -> list[int]:
    if roles.settings.ordered or roles.settings.categories:
        return columns
    return [c for c in columns if roles.sample.holds_labels(c) or roles.sample.share(c, is_no_label) < MOSTLY]


def _fitting(roles: Assignment, columns: list[int], certain: list[int]) -> list[int]:
    """The columns whose labels are mostly those of the certain columns or, if there are none, of each other."""
    sample, settings, pool = roles.sample, roles.settings, roles.block.sheet.pool
    columns = [c for c in columns if sample.holds_labels(c) or (settings.ordered and sample.filled(c))]
    labels = sample.labels(*certain, *(column for role, column in roles.single.items() if role is Role.STANDARD))
    labels |= set(pool.keys(rating_key, pool.add([*settings.categories, *settings.order, "OK", "NOK"])).tolist())
    if not certain:
        uses = Counter(label for column in columns for label in sample.labels(column))
        labels |= {label for label, count in uses.items() if count > 1}
    # A legend or a summary beside the table fills few of its rows. An appraiser who stopped early has a name on top.
    return [
        column
        for column in columns
        if sample.share_among(column, labels) >= MOSTLY
        if sample.filled(column) > MOSTLY or (roles.headings[column].appraiser and sample.adjoins(column))
    ]


def _numbered(roles: Assignment, sure: list[int], fitting: list[int]) -> list[int]:
    """Beside A-1 and A-2, a column without a number could be the standard, a summary or one more appraiser."""
    headings = roles.headings
    has_names = any(headings[column].appraiser for column in sure)
    if roles.block.sheet.turned or all(headings[column].trial is None for column in sure):
        if Role.APPRAISER in roles.single or not has_names:
            return sure
        spanned = [column for column in fitting if roles.block.sheet.turned or not headings[column].text]
        return _named(roles.sample, sorted(sure + spanned), [])
    has_names = any(headings[column].appraiser and headings[column].trial is not None for column in sure)
    texts = {headings[column].text for column in sure + fitting}
    chosen: dict[tuple[str, int | None], int] = {}
    for column in sorted(sure + fitting):
        heading = headings[column]
        is_renamed = f"{heading.text}.1" in texts  # pandas makes A, A.1 of A, A.
        if (heading.trial is not None or is_renamed) and (heading.appraiser or not has_names):
            chosen.setdefault((name_key(heading.appraiser), heading.trial), column)
    return sorted(chosen.values())


def _named(sample: Sample, fitting: list[int], others: list[int]) -> list[int]:
    """Of columns with bare names, those with ratings, and the empty ones next to them."""
    block, headings = sample.block, sample.block.headings
    _check_not_counts(sample, sorted({*fitting, *(c for c in others if all(map(str.isdecimal, sample.texts(c))))}))
    if all(says_good_or_bad(headings[column].text) for column in fitting):
        raise block.question(fitting[:1], msg("The table starts with ratings. Add a row of headings above it."))
    chosen: list[int] = []
    for column in sorted({*fitting, *others}):
        follows = column - 1 in chosen and sample.adjoins(column)
        if column in fitting and follows and not headings[column].text:  # One name may be merged over its trials.
            headings[column] = headings[column - 1]
        if not 0 < len(headings[column].appraiser.split()) <= _WORDS_IN_A_NAME:
            continue
        if column in fitting or (follows and not sample.filled(column)):
            chosen.append(column)
        elif _is_in_other_words(sample, column):
            name, names = block.column_name(column), list(map(block.column_name, sorted([*fitting, column])))
            problem = msg("The column {name:q} may hold one more appraiser's ratings, in other words.", name=name)
            raise block.question([column], problem, [{"rating_columns": names}, {"ignore_columns": [name]}])
    return chosen


def _is_in_other_words(sample: Sample, column: int) -> bool:
    """The ledger knows the usual marks for good and bad, but not an appraiser's own."""
    is_key = sample.part is not None and sample.tells_apart(column, sample.part)
    is_labels = sample.holds_labels(column) and sample.filled(column) > MOSTLY and len(sample.labels(column)) > 1
    return is_labels and not is_key


def _check_not_counts(sample: Sample, columns: list[int]) -> None:
    columns = [column for column in columns if sample.filled(column)]
    texts = [text for column in columns for text in sample.texts(column)]
    if len(columns) < 2 or not all(text.isdecimal() and len(text) <= _DIGITS_OF_A_COUNT for text in texts):
        return
    counts = sample.block.sheet.pool.ask(_count, sample.block.sheet.pick(sample.first, columns))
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


def _which_is_the_rating(sample: Sample, columns: list[int]) -> Question:
    names = list(map(sample.block.column_name, columns))
    pairs = [{"rating_columns": [one], "standard_column": other} for one in names for other in names if one != other]
    problem = msg("The columns {names:q} could each be the {role}.", names=names, role=ROLE_NAMES[Role.RATING])
    return sample.block.question(columns, problem, [*pairs, {"rating_columns": names}])
