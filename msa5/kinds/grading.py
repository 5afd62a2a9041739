"""Holding a figure against the limits of a rule set, in the same way and the same words for every kind."""

from __future__ import annotations

import math
from dataclasses import replace

from msa5.document.model import SYMBOLS
from msa5.settings.rules import KAPPAS, LOWER_IS_BETTER, Limits, RuleSet
from msa5.stats.figures import Figure, Undefined
from msa5.text.messages import Message, Number, Text, msg
from msa5.verdict import Verdict

LEGEND = msg(
    "{ok}acceptable, {marginal}marginal, {bad}unacceptable. Limits: acceptable / marginal.",
    ok=f"{SYMBOLS[Verdict.ACCEPTABLE]}\N{NO-BREAK SPACE}",
    marginal=f"{SYMBOLS[Verdict.MARGINAL]}\N{NO-BREAK SPACE}",
    bad=f"{SYMBOLS[Verdict.UNACCEPTABLE]}\N{NO-BREAK SPACE}",
)
OWN_SOURCE = msg("msa5's own")
_BUILT_IN_WORDS = {
    str(text): text
    for text in (
        msg("AIAG Measurement Systems Analysis, 4th edition, chapter III-C"),
        msg("Bosch Booklet 10, procedure 7"),
        msg("Signal detection"),
        msg("AIAG's general limits for %GRR"),
        msg(
            "Design: Ford's PPAP specifics, second-hand from an excerpt and a summary. Limits: AIAG's, and "
            "unconfirmed for Ford."
        ),
    )
}
"""The names and sources of the rule sets that ship with msa5 are translated. A customer's stay as written."""


def name_of(rules: RuleSet) -> Text:
    return _BUILT_IN_WORDS.get(rules.name, rules.name)


def source_of(rules: RuleSet) -> Text:
    return _BUILT_IN_WORDS.get(rules.source, rules.source) or name_of(rules)


def confidence_level(confidence: float) -> Number:
    percent = round(100 * confidence, 6)
    return Number.beside(percent, 0, percent, percent=True)


def grade(criterion: str, limits: Limits, value: Figure) -> Verdict:
    """A value on a limit meets it, and one that is undefined shows nothing."""
    if isinstance(value, Undefined):
        return Verdict.INCOMPLETE
    acceptable, marginal = (
        value <= limit if criterion in LOWER_IS_BETTER else value >= limit for limit in limits.bounds
    )
    return Verdict.ACCEPTABLE if acceptable else Verdict.MARGINAL if marginal else Verdict.UNACCEPTABLE


def at_best_marginal_above(limit: float) -> Limits:
    return Limits(acceptable=limit, marginal=math.inf)


def limit_number(criterion: str, limit: float) -> Number:
    is_kappa = criterion in KAPPAS
    return Number.beside(limit, 2 if is_kappa else 0, limit, percent=not is_kappa)


def limit_text(criterion: str, limits: Limits) -> Message:
    sign = "≤" if criterion in LOWER_IS_BETTER else "≥"
    acceptable = limit_number(criterion, limits.acceptable)
    if limits.marginal is None or math.isinf(limits.marginal):
        return msg("{sign} {limit}", sign=sign, limit=acceptable)
    return msg(
        "{sign} {acceptable} / {marginal}",
        sign=sign,
        acceptable=replace(acceptable, percent=False),
        marginal=limit_number(criterion, limits.marginal),
    )


def decided_by(figure: Message, shown: object, criterion: str, limits: Limits, verdict: Verdict) -> Message:
    """The sentence that names the figure which gave a verdict, with the limits that it missed."""
    acceptable, marginal = limits.bounds
    bound = msg("at most") if criterion in LOWER_IS_BETTER else msg("at least")
    needs = msg("acceptable needs {bound} {limit}", bound=bound, limit=limit_number(criterion, acceptable))
    if verdict is Verdict.UNACCEPTABLE and marginal != acceptable:
        needs = msg(
            "{needs}, marginal {bound} {limit}", needs=needs, bound=bound, limit=limit_number(criterion, marginal)
        )
    return msg("Decided by {figure}, at {value}: {needs}.", figure=figure, value=shown, needs=needs)
