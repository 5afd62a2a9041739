"""Which columns hold ratings, and whose ratings of which trial each holds."""

from __future__ import annotations

from collections import Counter
from dataclasses import replace

import numpy as np

from msa5.loader.cells import Codes
from msa5.loader.column_names import ROLE_NAMES, column_name, question, which_of
from msa5.loader.content import Content
from msa5.loader.headings import Heading, read_as_name, read_heading
from msa5.loader.locate import Block
from msa5.loader.vocabulary import Role, is_mark, meaning
from msa5.settings import Settings
from msa5.text.errors import InputError
from msa5.text.messages import msg
from msa5.text.values import name_key

_TRIAL_LETTERS = ({"t"}, {"r"}, {"v"}, {"d"})  # Trial, round, Versuch, Durchgang, where no other letter occurs


class RatingColumns:
    """`single` is shared with the caller, which goes on adding to it; `named` come from the settings."""

    def __init__(
        self, block: Block, content: Content, single: dict[Role, int], settings: Settings, named: list[int]
    ) -> None:
        self.block, self.content, self.single, self.named = block, content, single, named
        self.headings = dict(block.headings)
        pool = block.sheet.pool
        self._declared = pool.labels(pool.add([*settings.categories, *settings.order, *settings.blank]))
        self._graded = settings.ordered or bool(settings.categories)

    def find(self, free: list[int]) -> list[int]:
        """Three kinds of candidate: headed "Rating"; numbered or named beyond doubt; or merely full of ratings."""
        if self.named:
            return self.named
        content = self.content
        self._recover_names(free)
        roles = {column: self.headings[column].role for column in free}
        loose = [
            c for c in free if roles[c] is None and (self.headings[c].trial is not None or not self._counts_trials(c))
        ]
        weak = [c for c in free if roles[c] in (Role.WEAK_RATING, Role.RATING_OR_STANDARD)]
        plain = self._unless_measured([c for c in free if roles[c] is Role.RATING])
        series = Counter(name_key(self.headings[c].appraiser) for c in loose if self.headings[c].trial is not None)
        sure = self._unless_measured([c for c in loose if self._is_sure(self.headings[c], series)], beside=plain)

        others = [column for column in loose + weak if column not in sure]
        labels = self._labels(plain + sure, others)
        fitting = [c for c in others if content.fit(c, labels) >= 0.5 or self._often_good_or_bad(c)]
        if not (plain or sure or fitting):
            last_unknown = [c for c in loose if self.headings[c].text] if Role.APPRAISER in self.single else []
            fitting = weak or (last_unknown if len(last_unknown) == 1 else [])
        if Role.APPRAISER in self.single or (plain and not sure):
            chosen = self._beside_appraisers(plain, sure, fitting)
        else:
            chosen = self._one_per_appraiser(plain, sure, fitting)
        self._check_none_left_out([column for column in free if column not in chosen], chosen)
        if chosen and all(meaning(self.headings[column].text) is not None for column in chosen):
            raise question(
                self.block, chosen[:1], msg("The table starts with ratings. Add a row of headings above it.")
            )
        return chosen

    def _recover_names(self, free: list[int]) -> None:
        """Miss Lee-1 and VS-1 hold a helper's word, but stand over ratings that follow the others."""
        others = [c for c in free if self.headings[c].role is None and self.headings[c].trial is not None]
        for column in free:
            if others and self.headings[column].role is Role.OTHER:
                named = read_as_name(self.headings[column].text)
                is_name = named.trial is not None and named.appraiser and not self._is_about_another(named, others)
                if is_name and (self._follows(column, others)[0] or self._accepts_all(column, named, others)):
                    self.headings[column] = named

    def _accepts_all(self, column: int, named: Heading, others: list[int]) -> bool:
        """So does a flag in a perfect study, but its heading has no word that could be a name."""
        unknown = any(len(word) > 2 and not read_heading(word).role for word in named.appraiser.split())
        return (
            unknown
            and self.content.distinct(column) == 1
            and self.content.fit(column, self.content.labels(others)) == 1
        )

    def _is_about_another(self, named: Heading, others: list[int]) -> bool:
        """As "Ana correct 1" is about Ana."""
        names = {name_key(self.headings[column].appraiser) for column in others}
        return not names.isdisjoint(name_key(named.appraiser).split())

    def _follows(self, column: int, ratings: list[int]) -> tuple[bool, bool]:
        """Whether the column goes with the ratings, and whether it also strays from them, as no summary does."""
        content = self.content
        if content.filled(column) <= 0.8 or content.fit(column, content.labels(ratings)) <= 0.9:
            return False, False
        standard = self.single.get(Role.STANDARD)
        if standard is not None and content.filled(standard) == 1:
            ratings = [*ratings, standard]
        agreement, kappa = content.on_clear_parts(column, ratings)
        # Cavities and shifts are numbered like grades, and may follow them a little by chance.
        follows = kappa > 0.3 or (agreement > 0 and not all(map(str.isdigit, content.texts(column))))
        return follows, follows and agreement < 1

    def _check_none_left_out(self, ignored: list[int], chosen: list[int]) -> None:
        """A column that would be ignored may be an appraiser or trial with an odd name, or with other marks."""
        bare_names = Role.APPRAISER not in self.single and not any(
            self.headings[column].role or self.headings[column].trial is not None for column in chosen
        )
        if len(chosen) < (1 if bare_names else 2):
            return
        for column in ignored:
            heading, texts = self.headings[column], self.content.texts(column)
            if not (heading.text and texts):
                continue
            marks = heading.role is None and all(map(is_mark, texts)) and not self._counts_trials(column)
            follows, strays = self._follows(column, chosen)
            accepts_all = all(map(meaning, texts)) and self.content.filled(column) > 0.8
            if strays or (bare_names and (marks or ((follows or accepts_all) and len(heading.text.split()) < 3))):
                problem = msg(
                    "The column {name:q} may hold the ratings of one more appraiser or trial. If so, list all rating "
                    'columns in rating_columns; if not, set ignore_columns = ["{name}"].',
                    name=column_name(self.block, column),
                )
                raise question(self.block, [column], problem, "rating_columns")

    def _counts_trials(self, column: int) -> bool:
        return Role.TRIAL not in self.single and self.content.numbers_repeats(column, self.single.get(Role.APPRAISER))

    @staticmethod
    def _is_sure(heading: Heading, series: Counter[str]) -> bool:
        return (
            heading.names_appraiser
            or heading.names_trial
            or (heading.trial is not None and series[name_key(heading.appraiser)] > 1)
        )

    def _unless_measured(self, columns: list[int], beside: list[int] | None = None) -> list[int]:
        """Empty or measured columns give way to others. Alone they stay, to be refused for what they are."""
        rated = [c for c in columns if len(self.content.cells(c)) and (self._graded or not self.content.is_measured(c))]
        return rated if rated or beside else columns

    def _labels(self, certain: list[int], others: list[int]) -> Codes:
        """The labels of the columns beyond doubt or, if there are none, those that two columns share."""
        content = self.content
        certain = certain + ([self.single[Role.STANDARD]] if Role.STANDARD in self.single else [])
        repetitive = [] if certain else [c for c in others if content.distinct(c) * 2 <= len(content.rows)]
        uses = Counter(label for column in repetitive for label in content.own_labels(column).tolist())
        shared = [label for label, columns in uses.items() if columns > 1]
        return np.concatenate([content.labels(certain), self._declared, shared]).astype(np.int32)

    def _often_good_or_bad(self, column: int) -> bool:
        """An appraiser who mostly names classes that the standard never has."""
        content = self.content
        return content.says_good_or_bad(column) > 0.1 and content.distinct(column) < 10 and content.filled(column) > 0.9

    def _resembles(self, column: int, ratings: int) -> bool:
        """Beside a "Result" that only flags a match, the true ratings resemble the standard instead."""
        like = (ratings, self.single.get(Role.STANDARD, ratings))
        content = self.content
        return content.says_good_or_bad(column) > 0.5 or any(content.agreement(column, each) > 0.65 for each in like)

    def _beside_appraisers(self, plain: list[int], sure: list[int], fitting: list[int]) -> list[int]:
        """Where the rows name the appraiser, there is one rating column, or one per trial."""
        chosen = plain[:1] or sure or fitting[:1]
        rivals = fitting[1:]
        if plain or sure:
            filled = [column for column in fitting if self.content.filled(column) > 0.2]
            rivals = [*plain[1:], *(sure if plain else []), *(c for c in filled if self._resembles(c, chosen[0]))]
        if rivals:
            raise which_of(self.block, sorted([chosen[0], *rivals]), Role.RATING)
        return chosen

    def _one_per_appraiser(self, plain: list[int], sure: list[int], fitting: list[int]) -> list[int]:
        if plain and self._resembles(plain[0], sure[0]):
            raise which_of(self.block, sorted([plain[0], sure[0]]), Role.RATING)
        numbered = {name_key(self.headings[c].appraiser) for c in sure if self.headings[c].trial is not None}
        summing = [
            c for c in sure if self.headings[c].trial is None and name_key(self.headings[c].appraiser) in numbered
        ]
        chosen = [column for column in sure if column not in summing]
        for column in sorted(fitting):
            heading, left = self.headings[column], self.headings.get(column - 1, Heading(""))
            if name_key(heading.appraiser) in numbered and heading.trial is None and heading.appraiser != heading.text:
                continue  # "Score" or "Result" after an appraiser's numbered trials sums them up.
            if not heading.text and column - 1 in chosen and left.trial is None and self.content.filled(column) > 0.5:
                self.headings[column] = left  # One name merged over its trials, which have no numbers
            elif len(sure + fitting) > 1 and not self._names_someone(heading, numbered):
                if self.content.filled(column) < (0.2 if heading.text else 0.5):
                    continue  # Remarks, or a legend beside the table
                problem = msg(
                    "The column {name:q} holds ratings, but its heading does not say whose. "
                    'Set standard_column = "{name}" or ignore_columns = ["{name}"], or head it like "D-1".',
                    name=column_name(self.block, column),
                )
                raise question(self.block, [column], problem, "standard_column")
            chosen.append(column)
        return sorted(chosen)

    @staticmethod
    def _names_someone(heading: Heading, numbered: set[str]) -> bool:
        """Beside A-1 and A-2, a bare word could be the standard or a helper as well as one more appraiser."""
        return bool(heading.appraiser) and (
            not numbered or heading.trial is not None or name_key(heading.appraiser) in numbered
        )

    def attribute(self, ratings: list[int]) -> dict[int, Heading]:
        """Settle what each heading names, given what the rows already say."""
        headings = {column: self.headings[column] for column in ratings}
        by_row = Role.APPRAISER in self.single
        if len(ratings) == 1:
            only = headings[ratings[0]]
            is_name = not by_row and (only.names_appraiser or (not self.named and only.role is None))
            trial = only.trial if only.names_trial and Role.TRIAL not in self.single else None
            return {ratings[0]: replace(only, appraiser=only.appraiser if is_name else "", trial=trial)}

        numbered = [heading for heading in headings.values() if heading.trial is not None]
        names = {name_key(heading.appraiser) for heading in headings.values()}
        if Role.TRIAL in self.single and numbered and self.content.distinct(self.single[Role.TRIAL]) <= 1:
            del self.single[Role.TRIAL]
        if Role.TRIAL in self.single and (by_row or any(heading.names_trial for heading in numbered)):
            raise self._two_ways(Role.TRIAL)
        if Role.TRIAL in self.single:  # The trials run down the rows, so "A1" is a name.
            return {
                c: replace(
                    each, appraiser=each.text if each.trial is not None else each.appraiser or each.text, trial=None
                )
                for c, each in headings.items()
            }
        if by_row and len(names) > 1 and numbered and not self.named:
            raise self._two_ways(Role.APPRAISER)
        if by_row or (numbered and names in _TRIAL_LETTERS):
            headings = {column: replace(each, appraiser="") for column, each in headings.items()}
        return _number_repeats(headings)

    def _two_ways(self, role: Role) -> InputError:
        problem = msg(
            "The table can be read two ways: both the column {name:q} and the rating columns' headings name the "
            '{role}. Set ignore_columns = ["{name}"], or name one column in rating_columns.',
            name=column_name(self.block, self.single[role]),
            role=ROLE_NAMES[role],
        )
        return question(self.block, [self.single[role]], problem, "rating_columns")


def _number_repeats(headings: dict[int, Heading]) -> dict[int, Heading]:
    """A, A, A are three trials of A; so are A, A.1, A.2, as pandas renames them."""
    repeats = Counter(name_key(heading.appraiser) for heading in headings.values())
    numbered = {name_key(heading.appraiser) for heading in headings.values() if heading.trial is not None}
    seen: Counter[str] = Counter()
    for column, heading in headings.items():
        name = name_key(heading.appraiser)
        if heading.trial is None and repeats[name] > 1:
            headings[column] = replace(heading, trial=seen[name] + (name not in numbered))
            seen[name] += 1
    return headings
