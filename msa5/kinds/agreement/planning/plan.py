"""What a design can show, before any part is picked."""

from __future__ import annotations

import os
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msa5.document.model import Branding, Document
from msa5.kinds.agreement.planning import page
from msa5.kinds.agreement.planning.chances import NEVER, Curve, curve
from msa5.kinds.agreement.planning.design import Design, Names
from msa5.kinds.agreement.planning.flawless import BAD, GOOD, design_gaps, flawless_study
from msa5.kinds.agreement.planning.model import PlanFigures
from msa5.kinds.agreement.planning.values import wanted_values
from msa5.kinds.agreement.study import Study
from msa5.results_table import frame_of
from msa5.settings.sources import Sources
from msa5.text.errors import InputError
from msa5.text.messages import msg
from msa5.text.speaking import errors_in

if TYPE_CHECKING:
    import pandas as pd

_USUAL_BAD_SHARE = 1 / 3
"""As in AIAG's example, which has 16 bad parts among 50."""


@dataclass(frozen=True, repr=False)
class Plan(PlanFigures):
    """What a design can show. Rates and chances are in percent.

    Attributes
    ----------
    design : Design
        The parts, appraisers and trials. `bad` and `good` count the parts.
    gaps : tuple of Finding
        The evidence that the study would lack. If there is any, it cannot pass.
    wanted : tuple of Wanted
        With `limits`: how many parts are needed in which ranges of reference values.
    """

    def chance(
        self, miss_rate: float | None = None, false_alarm_rate: float | None = None, *, repeated: bool = False
    ) -> float:
        """The chance to pass at one true error rate, with no errors of the other kind.

        With `repeated`, a part is misjudged by everyone in every trial, or never. If the rule set also
        judges %GRR, this is the chance to meet its other limits, and a pass may be less likely.
        """
        rates = {"miss_rate": miss_rate, "false_alarm_rate": false_alarm_rate}
        given = [(criterion, rate) for criterion, rate in rates.items() if rate is not None]
        if len(given) != 1:
            raise ValueError("Give either miss_rate or false_alarm_rate.")
        if not self.curves:
            raise ValueError(f"The rule set {self.rules.name} judges only %GRR, which no error rate determines.")
        criterion, rate = given[0]
        return self.curves[criterion, repeated].chance(rate)

    def document(self) -> Document:
        return page.document(self)

    def to_frame(self) -> pd.DataFrame:
        """One row per figure, in the columns of the results table."""
        return frame_of(self.rows())

    def __repr__(self) -> str:
        from msa5.document.terminal import as_text

        return as_text(self.document())


def plan(parts: Names = 50, bad: int | None = None, appraisers: Names = 3, trials: int = 3, **settings: Any) -> Plan:
    """Say what a study of this size can show, and how likely it is to pass.

    Parameters
    ----------
    parts, appraisers, trials : int
        The design.
    bad : int, optional
        How many of the parts are bad. The default is a third, rounded down.
    **settings
        Those of docs/settings.md. `rules`, `confidence` and `limits` matter most.

    Returns
    -------
    Plan
        The figures. `write_plan` makes their page.

    Raises
    ------
    InputError
        If the numbers make no study.

    Examples
    --------
    >>> round(plan(parts=50, bad=16).chance(miss_rate=1), 1)
    23.5
    """
    return plan_for(parts, bad, appraisers, trials, Sources(settings))


def plan_for(parts: Names, bad: int | None, appraisers: Names, trials: int, sources: Sources) -> Plan:
    settings = sources.settings()
    with errors_in(settings.language):
        design, rules = Design.of(parts, appraisers, trials, settings), sources.rules()
        count = len(design.parts)
        bad = max(int(count * _USUAL_BAD_SHARE), 1) if bad is None else bad
        if not 0 < bad < count:
            raise InputError(msg("Of {count} parts, 1 to {most} can be bad.", count=count, most=count - 1), "bad")
        study = flawless_study(design, bad, settings, rules)
        gaps = design_gaps(study)
        branding = Branding(sources.logo(), sources.templates())
        return Plan(
            design, bad, settings, rules, branding, gaps, _curves(study, bool(gaps)), tuple(wanted_values(study))
        )


def _curves(flawless: Study, has_gaps: bool) -> dict[tuple[str, bool], Curve]:
    """Error rates say nothing of %GRR, so the chances are those of meeting the other limits."""
    study = replace(flawless, rules=flawless.rules.model_copy(update={"percent_grr": None}))
    return {
        (criterion, repeated): NEVER if has_gaps else curve(study, kind, repeated)
        for criterion, kind in (("miss_rate", BAD), ("false_alarm_rate", GOOD))
        for repeated in (False, True)
        if study.rules.criteria
    }


def write_plan(planned: Plan, path: str | os.PathLike[str]) -> Path:
    """Write a plan as one page with its curves.

    Parameters
    ----------
    planned : Plan
        As `plan` returns it.
    path : str or path-like
        Its ending chooses the format: ``.pdf`` or ``.html``.

    Returns
    -------
    pathlib.Path
        The file that was written.
    """
    from msa5.document.output import check_format, document_bytes, save  # The writers take a while to load.

    path = Path(path)
    with errors_in(planned.settings.language):
        save(path, document_bytes(planned.document(), check_format(path, (".pdf", ".html"))))
    return path
