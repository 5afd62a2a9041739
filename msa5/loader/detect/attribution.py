"""Whose ratings of which trial each rating column holds, given what the rows already say."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import replace

from msa5.loader.detect.assignment import Assignment
from msa5.loader.extract import ROLE_NAMES
from msa5.loader.headings import RATINGS, Heading, read_as_name
from msa5.loader.questions import Question
from msa5.loader.vocabulary import word_key, words
from msa5.settings.layout import Line, Role
from msa5.text.messages import msg
from msa5.text.values import name_key

Headings = dict[int, Heading]
_TRIAL_LETTERS = ({"t"}, {"r"}, {"v"}, {"d"})  # Trial, round, Versuch and Durchgang, where no other letter occurs


def attributed(roles: Assignment, columns: list[int]) -> dict[int, Line]:
    headings = {column: roles.headings[column] for column in columns}
    if order := roles.settings.rating_headings or _order_of_words(roles, headings):
        headings = _in_order(headings, order)
    elif len(columns) == 1:
        headings = {columns[0]: _only_column(roles, headings[columns[0]])}
    elif columns:
        headings = _several_columns(roles, headings)
    return {
        column: Line(at="", role=Role.RATING, appraiser=each.appraiser, trial=each.trial)
        for column, each in _number_repeats(headings).items()
    }


def _only_column(roles: Assignment, heading: Heading) -> Heading:
    is_bare_name = heading.sense is None and not roles.settings.rating_columns
    is_name = Role.APPRAISER not in roles.single and (heading.names_appraiser or is_bare_name)
    trial = heading.trial if heading.names_trial and Role.TRIAL not in roles.single else None
    return replace(heading, appraiser=heading.appraiser if is_name else "", trial=trial)


def _several_columns(roles: Assignment, headings: Headings) -> Headings:
    # The settings may name a column whose heading is a word that we know, such as "Sum Trial 1".
    headings = {c: each if each.sense in (None, *RATINGS) else read_as_name(each.text) for c, each in headings.items()}
    numbered = [heading for heading in headings.values() if heading.trial is not None]
    names = {name_key(heading.appraiser) for heading in headings.values()}
    if numbered and Role.TRIAL in roles.single and roles.sample.values(roles.single[Role.TRIAL]) <= 1:
        del roles.single[Role.TRIAL]
    if Role.TRIAL in roles.single:
        if Role.APPRAISER in roles.single or any(heading.names_trial for heading in numbered):
            raise _named_twice(roles, Role.TRIAL)
        # The trials run down the rows, so "A1" is a name.
        whole = {c: Heading(each.text, appraiser=each.text) for c, each in headings.items()}
        return whole | {c: each for c, each in headings.items() if each.appraiser and each.trial is None}
    if Role.APPRAISER in roles.single:
        if numbered and len(names) > 1 and not roles.settings.rating_columns:
            raise _named_twice(roles, Role.APPRAISER)
        return {column: replace(each, appraiser="") for column, each in headings.items()}
    if numbered and {name.rpartition(" ")[2] for name in names} in _TRIAL_LETTERS:
        return {column: replace(each, appraiser=each.appraiser.rpartition(" ")[0]) for column, each in headings.items()}
    return headings


def _halves(heading: Heading, order: str) -> tuple[str, str]:
    """The name and the trial, by the setting rating_headings. The trial is the heading's first or last word."""
    if order == "trial":
        return "", heading.text
    if order == "trial appraiser" and (found := re.fullmatch(r"([^\s_/-]+)[\s_/-]+(.*)", heading.text)):
        return found[2], found[1]
    if order == "appraiser trial" and (found := re.fullmatch(r"(.*?)[\s_/(-]+([^\s_/()-]+)\)?", heading.text)):
        return found[1], found[2]
    return heading.text, ""


def _order_of_words(roles: Assignment, headings: Headings) -> str:
    """ "Ines AM" and "Ines PM" are two trials of hers. Other words that every name comes with are a question."""
    if len(headings) < 2 or any(heading.trial is not None for heading in headings.values()):
        return ""
    orders = []
    for order in ("appraiser trial", "trial appraiser"):
        names, trials = map(set, zip(*(_halves(heading, order) for heading in headings.values()), strict=True))
        if len(trials) > 1 and "" not in names | trials and len(names) * len(trials) == len(headings):
            if words().occasions.issuperset(map(word_key, trials)):
                return order
            if len(names) > 1:
                orders.append(order)
    if not orders:
        return ""
    example = headings[min(headings)].text
    problem = msg("Headings such as {text:q} could name an appraiser and a trial, or an appraiser alone.", text=example)
    raise roles.block.question(list(headings), problem, [{"rating_headings": each} for each in (*orders, "appraiser")])


def _in_order(headings: Headings, order: str) -> Headings:
    halves = {column: _halves(heading, order) for column, heading in headings.items()}
    trials = list(dict.fromkeys(trial for _, trial in halves.values()))
    return {
        column: Heading(headings[column].text, None, name, trials.index(trial) + 1 if trial else None)
        for column, (name, trial) in halves.items()
    }


def _named_twice(roles: Assignment, role: Role) -> Question:
    column = roles.single[role]
    name, other = roles.block.column_name(column), "trial" if role is Role.APPRAISER else "appraiser"
    problem = msg(
        "Both the column {name:q} and the ratings' headings name the {role}.", name=name, role=ROLE_NAMES[role]
    )
    return roles.block.question([column], problem, [{"ignore_columns": [name]}, {"rating_headings": other}])


def _number_repeats(headings: Headings) -> Headings:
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
