"""All that the archive, the plant and the interfaces know of a kind of study."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol, TypeVar

from msa5.document.model import Branding, Document, Medium
from msa5.kinds.grading import limit_text
from msa5.kinds.provenance import CrossCheck, Source
from msa5.observations import Observed
from msa5.results_table import Row
from msa5.settings import Settings
from msa5.settings.parsing import Strict
from msa5.settings.rules import CRITERIA, Limits, RuleSet
from msa5.text.messages import Language, Message, msg
from msa5.verdict import Finding, Verdict


class AnyStudy(Protocol):
    """A study of any kind. `kind` is the name of its kind's folder."""

    @property
    def kind(self) -> str: ...
    @property
    def design(self) -> Message: ...
    @property
    def settings(self) -> Settings: ...
    @property
    def rules(self) -> RuleSet: ...
    @property
    def source(self) -> Source: ...
    @property
    def branding(self) -> Branding: ...


class AnyResult(Protocol):
    """An analysed study of any kind."""

    @property
    def study(self) -> AnyStudy: ...
    @property
    def verdict(self) -> Verdict: ...
    @property
    def reason(self) -> Message: ...
    @property
    def findings(self) -> Sequence[Finding]: ...
    @property
    def cross_check(self) -> CrossCheck: ...


class Appraiser(Strict):
    """One person's own figures in a study. `short_on` names the criteria that they do not meet."""

    name: str
    grade: Verdict
    short_on: tuple[str, ...] = ()
    trials: int = 0


class Digest(Strict):
    """What the plant keeps of a result, in one language. A kind leaves out the figures that it does not have."""

    verdict: Verdict | None = None
    rules: str = ""
    reason: str = ""
    deciding: str = ""
    """The figure that gave the verdict, in a few words. It may say whose it is."""
    key_figure: str = ""
    """The same for the customer, with nobody's name."""
    limits: str = ""
    """What the rule set asks of this study, for the customer."""
    method: str = ""
    """Set only where one kind has several methods, each with a history of its own."""
    kappa: float | None = None
    kappa_limit: float | None = None
    miss_rate: float | None = None
    miss_limit: float | None = None
    appraisers: tuple[Appraiser, ...] = ()
    causes_are_personal: bool = False
    """It fails by some appraisers' own figures alone, so that a retest of those people can answer it."""
    trials: int = 0
    """The fewest that any appraiser made. With the next four, it says how hard the study was."""
    bad_parts: int = 0
    defect_classes: tuple[str, ...] = ()
    missed_classes: tuple[str, ...] = ()
    has_reference_values: bool = False
    fingerprint: str = ""
    """Equal for two copies of one study. It is empty where two real studies could well have the same data."""


def limits_in_words(criteria: Mapping[str, Limits], language: Language) -> str:
    """For `Digest.limits`."""
    named = (
        msg("{criterion} {value}", criterion=CRITERIA[name], value=limit_text(name, each))
        for name, each in criteria.items()
    )
    return "; ".join(map(language.say, named))


@dataclass(frozen=True)
class Packed:
    """A study's data as files, and the settings under which those files mean the same study."""

    files: Mapping[str, bytes]
    settings: Settings


StudyT = TypeVar("StudyT", bound=AnyStudy)
ResultT = TypeVar("ResultT", bound=AnyResult)


class Kind(Protocol[StudyT, ResultT]):
    """A kind of study. `msa5/kinds/NAME/kind.py` holds one, as `KIND`."""

    title: Message

    def claims(self, observed: Observed) -> bool:
        """Whether a file's data are of this kind, where no setting says which."""

    def build(self, observed: Observed, rules: RuleSet, source: Source, branding: Branding) -> StudyT:
        """The study. Raises `InputError`, or a `Question`, if the data make none."""

    def analyse(self, study: StudyT) -> ResultT:
        """Compute, cross-check and judge."""

    def figure_rows(self, result: ResultT) -> Iterable[Row]:
        """The rows of the results table that follow from the data and settings alone, so that they can be verified."""

    def document(self, result: ResultT, medium: Medium) -> Document:
        """The report, with as much detail as the medium has room for."""

    def summarise(self, result: ResultT, language: Language) -> Digest:
        """What the monthly review and the PPAP cover say of the study."""

    def pack(self, study: StudyT) -> Packed:
        """The data that a report carries. Nothing else of the original file may be in it."""

    def unpack(self, packed: Packed, rules: RuleSet, source: Source, branding: Branding) -> StudyT:
        """The way back. Raises ValueError, LookupError or TypeError if the files are not as `pack` writes them."""
