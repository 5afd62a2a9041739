"""The test of change. Its unit is the part, since an appraiser who misjudges a part tends to do so again."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from msa5.document.model import Place
from msa5.kinds.agreement.analysis.result import Result
from msa5.kinds.agreement.study import Study
from msa5.kinds.change import SECTION, Outcome
from msa5.results_table import Row, Value, rows_of
from msa5.stats.change import SIGNIFICANCE, ChangeTest, fisher, mcnemar
from msa5.stats.counting import BLANK
from msa5.text.messages import Message, Number, msg
from msa5.text.values import label_key, name_key

AT = Place(SECTION)
_ALIKE = 0.95
"""Two studies give their parts about as many ratings if one has this share of the other's. A few blanks may differ."""
_SMALLEST_SHOWN_P = 0.001


@dataclass(frozen=True)
class Tally:
    """The parts of one study that have a standard and a rating, by the keys of their ids."""

    names: dict[str, str]
    standards: dict[str, str]
    wrong: frozenset[str]
    ratings_per_part: float

    @classmethod
    def of(cls, study: Study, appraisers: Sequence[int], only_good_and_bad: bool) -> Tally:
        columns = np.concatenate([study.columns(each) for each in appraisers])
        rated = (columns != BLANK) & (study.standard != BLANK)
        labels = [str(good) for good in study.good_categories] if only_good_and_bad else study.categories
        meanings = np.array([*map(label_key, labels), ""])
        kinds = np.unique(meanings, return_inverse=True)[1].astype(np.int8)
        is_wrong = (rated & (kinds[columns] != kinds[study.standard])).any(axis=0)
        judged = np.flatnonzero(rated.any(axis=0))
        names = [study.parts[part] for part in judged.tolist()]
        keys = list(map(name_key, names))
        return cls(
            dict(zip(keys, names, strict=True)),
            dict(zip(keys, meanings[study.standard[judged]].tolist(), strict=True)),
            frozenset(key for key, wrong in zip(keys, is_wrong[judged].tolist(), strict=True) if wrong),
            int(rated.sum()) / max(len(keys), 1),
        )

    def named(self, keys: frozenset[str]) -> list[str]:
        return [name for key, name in self.names.items() if key in keys]


@dataclass(frozen=True)
class PartChange:
    before: Result
    after: Result

    @cached_property
    def retested(self) -> list[int]:
        """If the later study has only some of the earlier appraisers: their places in the earlier one.

        Only their ratings are compared then, or leaving out the weakest would look like an improvement.
        """
        earlier, later = ([name_key(name) for name in each.study.appraisers] for each in (self.before, self.after))
        return [earlier.index(name) for name in later] if set(later) < set(earlier) else []

    @cached_property
    def tallies(self) -> tuple[Tally, Tally]:
        """Where the studies use different labels, only the decision between good and bad is compared."""
        first, second = self.before.study, self.after.study
        differ = set(map(label_key, first.categories)) != set(map(label_key, second.categories))
        coarse = differ and bool(first.accept and second.accept)
        return (
            Tally.of(first, self.retested or range(len(first.appraisers)), coarse),
            Tally.of(second, range(len(second.appraisers)), coarse),
        )

    @cached_property
    def is_paired(self) -> bool:
        first, second = self.tallies
        return first.standards == second.standards

    @cached_property
    def test(self) -> ChangeTest | None:
        first, second = self.tallies
        if not (first.names and second.names):
            return None
        if self.is_paired:
            return mcnemar(len(first.wrong - second.wrong), len(second.wrong - first.wrong))
        return fisher(len(first.wrong), len(first.names), len(second.wrong), len(second.names))

    @property
    def outcome(self) -> Outcome:
        if self.test is None:
            return Outcome.UNTESTED
        if not self.test.is_significant:
            return Outcome.WITHIN_CHANCE if self.test.can_tell else Outcome.TOO_FEW
        first, second = self.tallies
        improved = len(second.wrong) * len(first.names) < len(first.wrong) * len(second.names)
        better, worse = (second, first) if improved else (first, second)
        # A part that is rated less often has fewer chances to be rated wrongly.
        if better.ratings_per_part < _ALIKE * worse.ratings_per_part:
            return Outcome.UNTESTED
        return Outcome.IMPROVED if improved else Outcome.WORSENED

    @cached_property
    def counts(self) -> dict[str, int]:
        first, second = self.tallies
        counts = {
            "parts_before": len(first.names),
            "parts_after": len(second.names),
            "wrong_before": len(first.wrong),
            "wrong_after": len(second.wrong),
        }
        paired = {
            "wrong_only_before": len(first.wrong - second.wrong),
            "wrong_only_after": len(second.wrong - first.wrong),
            "wrong_in_both": len(first.wrong & second.wrong),
        }
        return counts | paired if self.is_paired else counts

    def count(self, name: str) -> Number:
        return AT.whole(name, self.counts[name])

    def rows(self) -> Iterator[Row]:
        figures: dict[str, Value] = {"outcome": str(self.outcome)}
        if self.test:
            figures |= {**self.counts, "test": "mcnemar" if self.is_paired else "fisher", "p": self.test.p}
        return rows_of(SECTION, figures)

    @property
    def evidence(self) -> Message:
        if self.test is None:
            return msg("Wrong ratings can be counted only where both studies have a standard.")
        counts = msg(
            "Parts with a wrong rating{whose}: {wrong_before} of {parts_before} before, "
            "{wrong_after} of {parts_after} after",
            whose=msg(" by {appraisers}", appraisers=self.after.study.appraisers) if self.retested else "",
            **{name: self.count(name) for name in ("wrong_before", "parts_before", "wrong_after", "parts_after")},
        )
        if self.outcome is Outcome.UNTESTED:
            first, second = (round(each.ratings_per_part, 1) for each in self.tallies)
            return msg(
                "{counts}. But a part had {first} ratings before and {second} after, which alone may explain that.",
                counts=counts,
                first=first,
                second=second,
            )
        test = msg("McNemar's exact test") if self.is_paired else msg("Fisher's exact test")
        return msg("{counts} ({test}, {p}).", counts=counts, test=test, p=_p_text(self.test.p))


def _p_text(p: float) -> Message:
    if p < _SMALLEST_SHOWN_P:
        return msg("p\N{NO-BREAK SPACE}<\N{NO-BREAK SPACE}{value}", value=Number(_SMALLEST_SHOWN_P, 3))
    return msg("p\N{NO-BREAK SPACE}=\N{NO-BREAK SPACE}{value}", value=AT.number("p", p, 3, SIGNIFICANCE))
