"""A plan as one page."""

from __future__ import annotations

import math

import numpy as np

from msa5.document.model import NOT_APPLICABLE, Banner, Block, Chart, Document, Table, number
from msa5.kinds.agreement.planning.model import RATES, PlanFigures
from msa5.kinds.grading import confidence_level, limit_number, limit_text, name_of
from msa5.kinds.header import limit_fields, running_header, stated_fields
from msa5.kinds.measures import REFERENCE_VALUE, Notation
from msa5.settings.rules import CRITERIA, ERROR_RATES
from msa5.text.messages import Language, Message, Number, Text, msg
from msa5.verdict import Verdict

TITLE = msg("Study plan")
_MODELS = {False: msg("independent"), True: msg("repeated")}
_ERRORS = {"miss_rate": msg("Misses"), "false_alarm_rate": msg("False alarms")}
_TRUE_RATES = {"miss_rate": msg("True miss rate"), "false_alarm_rate": msg("True false alarm rate")}
_CURVE_POINTS = 100
_LONGEST_AXIS = 20
"""In percent. It holds the table's rates, and what a usual study leaves open."""


def document(plan: PlanFigures) -> Document:
    settings, notation = plan.settings, _notation(plan)
    fields = [
        *(field for field in stated_fields(settings) if field[1]),
        (msg("Design"), plan.design.summary),
        (msg("Part mix"), msg("{good} good, {bad} bad", good=plan.good, bad=plan.bad)),
        (msg("Rule set"), name_of(plan.rules)),
        *limit_fields(settings, notation),
    ]
    return Document(
        TITLE,
        msg("Attribute Agreement Analysis"),
        settings,
        fields,
        banner=_banner(plan),
        opening=[*_design(plan), *_chances(plan), _shown(plan), *_values(plan, notation)],
        branding=plan.branding,
        running=running_header(settings, ""),
        is_study_report=True,
    )


def _notation(plan: PlanFigures) -> Notation:
    ends = [end for each in plan.wanted for end in (each.low, each.high) if math.isfinite(end)]
    return Notation.of(plan.settings, np.array(ends, float))


def _banner(plan: PlanFigures) -> Banner | None:
    """A design that will do gets none, so that no plan can be taken for a verdict."""
    if not plan.gaps:
        return None
    reason = msg("Even without a wrong rating, a study of this design would end as incomplete.")
    return Banner(Verdict.INCOMPLETE, msg("Cannot pass"), reason)


def _design(plan: PlanFigures) -> list[Block]:
    if plan.gaps:
        return [Table(msg("What its report would say"), [], [[gap.message] for gap in plan.gaps], style="plain")]
    limits = [
        msg("{label} {value}", label=CRITERIA[criterion], value=limit_text(criterion, limits))
        for criterion, limits in plan.rules.criteria.items()
    ]
    meets = msg(
        "The design meets the rule set {rules}. Its limits: {limits}.", rules=name_of(plan.rules), limits=limits
    )
    blocks: list[Block] = [meets]
    if plan.rules.percent_grr:
        blocks.append(msg("%GRR depends on the reference values, not on error rates, so no chance is given for it."))
        if plan.curves:
            blocks.append(msg("The chances below are those of meeting the other limits. A pass may be less likely."))
    needed = plan.rules.evidence
    if not plan.settings.limits and (plan.rules.percent_grr or needed.near_share or needed.beyond_share):
        blocks.append(msg("The rule set also asks for parts close to the limits. Give the limits to see which."))
    return blocks


def _chances(plan: PlanFigures) -> list[Block]:
    if plan.gaps or not plan.curves:
        return []
    head = [[msg("Errors"), "", *(limit_number("miss_rate", rate) for rate in RATES)]]
    rows = [
        [_ERRORS[criterion], _MODELS[repeated], *(Number(curve.chance(rate), 1, percent=True) for rate in RATES)]
        for (criterion, repeated), curve in plan.curves.items()
    ]
    notes: list[Text] = [
        msg(
            "Independent: each rating is wrong by its own chance. Repeated: a part is misjudged by everyone in every "
            "trial, or never. Real studies have both. Each line has no errors of the other kind."
        )
    ]
    if plan.settings.limits:
        notes.append(msg("The errors are taken to lie close to the limits; a wide grey zone lowers the verdict."))
    if error := max(curve.standard_error for curve in plan.curves.values()):
        notes.append(msg("Simulated chances have a standard error of at most {error} points.", error=Number(error, 1)))
    table = Table(msg("The chance to pass, by the true error rate"), head, rows, notes, text_columns=(0, 1))
    return [table, _chart(plan)]


def _chart(plan: PlanFigures) -> Chart:
    def draw(language: Language) -> str:
        from msa5.document.chance_chart import Panel, chance_chart

        rates = np.linspace(0, _LONGEST_AXIS, _CURVE_POINTS + 1).tolist()
        panels = [
            Panel(
                _TRUE_RATES[criterion],
                {
                    label: [(rate, plan.curves[criterion, repeated].chance(rate)) for rate in rates]
                    for repeated, label in _MODELS.items()
                },
                limits.acceptable if (limits := plan.rules.criteria.get(criterion)) else None,
            )
            for criterion in ERROR_RATES
        ]
        return chance_chart(panels, language)

    return Chart(msg("The chance to pass"), draw)


def _shown(plan: PlanFigures) -> Table:
    def under(percent: float | None) -> object:
        return NOT_APPLICABLE if percent is None else msg("under {value}", value=number(percent, 1, percent=True))

    def needed(criterion: str) -> tuple[Message, ...] | str:
        counts = plan.parts_needed(criterion).items()
        texts = (
            msg("{count} for {limit}", count=count, limit=limit_number(criterion, limit)) for limit, count in counts
        )
        return tuple(texts) or NOT_APPLICABLE

    head = [["", msg("Miss rate, from bad parts"), msg("False alarm rate, from good parts")]]
    rows: list[list[object]] = [
        [msg("Parts planned"), *map(plan.parts_for, ERROR_RATES)],
        [msg("With no error, the true rate is"), *(under(plan.shown_without_error(each)) for each in ERROR_RATES)],
        [msg("With any pass, the true rate is"), *(under(plan.shown_by_a_pass(each)) for each in ERROR_RATES)],
        [msg("Parts without an error needed to show a limit"), *map(needed, ERROR_RATES)],
    ]
    note = msg(
        "At {level} confidence. A part counts once, however often it is rated, since errors tend to repeat.",
        level=confidence_level(plan.settings.confidence),
    )
    rows = [row for row in rows if row[1:] != [NOT_APPLICABLE] * 2]
    return Table(msg("What the study would show"), head, rows, [note])


def _values(plan: PlanFigures, notation: Notation) -> list[Table]:
    def values(low: float, high: float) -> object:
        if math.isinf(low):
            return msg("under {value}", value=notation.in_unit(notation.exact(high)))
        if math.isinf(high):
            return msg("over {value}", value=notation.in_unit(notation.exact(low)))
        return notation.between(low, high)

    rows = [[each.where, values(each.low, each.high), each.count] for each in plan.wanted]
    head = [[msg("Parts"), REFERENCE_VALUE, msg("At least")]]
    note = msg("A part on a limit is good. A part counts in every line that it fits.")
    return [Table(msg("The reference values to look for"), head, rows, [note], text_columns=(0, 1))] if rows else []
