"""The parts of a result. All are immutable, and no figure in them is rounded."""

from __future__ import annotations

from dataclasses import dataclass

from msa5.kinds.agreement.analysis.comparisons import Comparison, Symmetry
from msa5.kinds.agreement.analysis.defect_classes import ClassMisses
from msa5.kinds.agreement.study import Study
from msa5.kinds.grading import grade
from msa5.settings.rules import LOWER_IS_BETTER, Limits
from msa5.stats.figures import Figure, Interval, KappaTable, Undefined, ratio
from msa5.stats.grey_zone import GreyZone
from msa5.stats.kendall import Concordance, Correlation
from msa5.stats.proportion import Proportion
from msa5.stats.reliability import Reliability
from msa5.text.messages import Message
from msa5.verdict import Finding, Verdict


@dataclass(frozen=True)
class Agreement:
    """One line of Minitab's four tables. `appraiser` is empty in those that cover all appraisers."""

    appraiser: str
    matched: Proportion
    fleiss: KappaTable
    cohen: KappaTable | None
    concordance: Concordance | None = None
    correlation: Correlation | None = None


@dataclass(frozen=True)
class Accuracy:
    """How the ratings of one appraiser or, where `appraiser` is empty, of all differ from the standard."""

    appraiser: str
    accuracy: Proportion
    by_standard: tuple[Proportion, ...]
    by_trial: tuple[Proportion, ...]
    misses: Proportion | None
    false_alarms: Proportion | None
    effectiveness: Proportion
    """Parts right in every trial. Unlike in Minitab's table, a wrong rating counts though another is blank."""
    mixed: Proportion
    always_wrong: tuple[tuple[int, ...], ...]
    """Parts given the row's category in every trial, by their standard. The diagonal holds the right ones."""
    complete_by_standard: tuple[int, ...]
    """The parts rated in every trial, by their standard."""
    misses_by_part: Interval | None = None
    false_alarms_by_part: Interval | None = None
    """The intervals that reports print for one appraiser. Those in `misses` and `false_alarms` count each rating."""

    def always_rated(self, rated: int, standard: int) -> tuple[int, Figure]:
        """Minitab's "# a / b": the parts of one standard that got one category in every trial, and their percentage."""
        count = self.always_wrong[rated][standard]
        return count, ratio(100 * count, self.complete_by_standard[standard], Undefined.NO_RATINGS)

    @property
    def always_mistaken(self) -> tuple[int, Figure]:
        """The parts that got the same wrong category in every trial, and their percentage."""
        right = sum(row[category] for category, row in enumerate(self.always_wrong))
        count = sum(map(sum, self.always_wrong)) - right
        return count, ratio(100 * count, self.mixed.total, Undefined.NO_RATINGS)


@dataclass(frozen=True)
class Statistics:
    """Every statistic of a study. The fields are named after the sections of the results table."""

    study: Study
    cohen: tuple[Comparison, ...] = ()
    cohen_standard: tuple[Comparison, ...] = ()
    within: tuple[Agreement, ...] = ()
    each_vs_standard: tuple[Agreement, ...] = ()
    between: Agreement | None = None
    all_vs_standard: Agreement | None = None
    accuracy: tuple[Accuracy, ...] = ()
    overall_accuracy: Accuracy | None = None
    class_misses: tuple[ClassMisses, ...] = ()
    reliability: Reliability | None = None
    symmetry: tuple[Symmetry, ...] = ()
    grey_zone: GreyZone | None = None

    @property
    def comparisons(self) -> tuple[Comparison, ...]:
        return self.cohen + self.cohen_standard

    @property
    def agreements(self) -> dict[str, tuple[Agreement, ...]]:
        """Minitab's four tables, in its order."""
        return {
            "within": self.within,
            "each_vs_standard": self.each_vs_standard,
            "between": (self.between,) if self.between else (),
            "all_vs_standard": (self.all_vs_standard,) if self.all_vs_standard else (),
        }


@dataclass(frozen=True)
class Score:
    """One figure held against the limits of one criterion. `section` is where the results table has it."""

    criterion: str
    section: str
    appraiser: str
    value: Figure
    limits: Limits
    versus: str = ""
    counts: Proportion | None = None
    interval: Interval | None = None
    category: str = ""
    """The defect class, for the criterion class_miss_rate."""

    @property
    def lower_is_better(self) -> bool:
        return self.criterion in LOWER_IS_BETTER

    @property
    def grade(self) -> Verdict:
        return self.grade_of(self.value)

    def grade_of(self, value: Figure) -> Verdict:
        return grade(self.criterion, self.limits, value)


@dataclass(frozen=True)
class Judgement:
    verdict: Verdict
    reason: Message
    scores: tuple[Score, ...]
    deciding: Score | None
    """The worst appraiser on the worst criterion, where that gave the verdict."""
    gaps: tuple[Finding, ...]
    """What evidence is lacking."""
    fragile: Message | None = None
