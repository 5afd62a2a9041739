"""The sections that follow page one of an analytic study: both fits, the data, and the method."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from msa5.document.model import NOT_APPLICABLE, Block, Chart, Place, Section, Table
from msa5.kinds.analytic.fits import LimitFit
from msa5.kinds.analytic.page_one import digits_of, panel
from msa5.kinds.analytic.result import AnalyticResult
from msa5.kinds.analytic.study import AnalyticStudy
from msa5.kinds.grading import OWN_SOURCE, confidence_level, limit_text, source_of
from msa5.kinds.header import long_notes
from msa5.kinds.measures import LIMIT_NAMES, REFERENCE_VALUE, digits_for, grr_divisor
from msa5.kinds.provenance import reading_table, traceability
from msa5.settings.rules import CRITERIA, AnalyticRules
from msa5.stats.analytic import Line
from msa5.stats.figures import Undefined
from msa5.text.messages import Language, Message, Text, msg

_SIGNIFICANT = 5
"""Minitab prints repeatability to about this many significant digits."""
_LINES_WITH_CELLS = 100
"""A longer data sheet is set as lines of text, which is several times faster."""
_METHODS = (
    (
        msg("Probability"),
        msg(
            "With a of m accepted: (a + 0.5) / m below one half, (a − 0.5) / m above. Of the parts never accepted, "
            "and of those always accepted, only the innermost is fitted."
        ),
    ),
    (
        msg("Fitted line"),
        msg(
            "Least squares of the normal quantile on the reference value, after AIAG's Measurement Systems Analysis, "
            "4th edition, chapter III-C. Bias = limit + intercept / slope."
        ),
    ),
    (
        msg("Repeatability"),
        msg("The range from 0.5 to 99.5 % acceptance, over 1.08. Sigma is that over 5.15."),
    ),
    (
        msg("Probit fit"),
        msg("Maximum likelihood on all parts. Intervals after Fieller, and for sigma from that of the slope."),
    ),
    (
        msg("Verdict"),
        msg(
            "The worse of %GRR and bias decides, at the worse limit, on unrounded values. A value on a limit meets it."
        ),
    ),
)


def line_section(result: AnalyticResult) -> Section:
    study, fits = result.study, result.fits
    heading, digits = study.notation.heading, digits_of(study, fits, _SIGNIFICANT)

    def row(label: Text, name: str, digits_for_value: Callable[[float], int]) -> list[object]:
        def cell(fit: LimitFit) -> object:
            value = fit.line if isinstance(fit.line, Undefined) else getattr(fit.line, name)
            if isinstance(value, Undefined):
                return value
            return Place("analytic", category=str(fit.side)).number(name, value, digits_for_value(value))

        return [label, *map(cell, fits)]

    rows = [
        row(heading(CRITERIA["bias"]), "bias", lambda _: digits),
        row(heading(msg("Pre-adjusted repeatability")), "repeatability_unadjusted", lambda _: digits),
        row(heading(msg("Repeatability")), "repeatability", lambda _: digits),
        row(heading(msg("Sigma")), "sigma", lambda _: digits),
        row(msg("Fitted line: intercept"), "intercept", lambda value: digits_for(max(abs(value), 1), 7)),
        row(msg("Fitted line: slope"), "slope", lambda value: digits_for(value, 7)),
        row(msg("R² of the fitted line"), "r_squared", lambda _: 6),
        row(msg("Test of bias = 0: t"), "t", lambda _: 3),
        row(msg("Test of bias = 0: degrees of freedom"), "df", lambda _: 0),
        row(msg("Test of bias = 0: p, two-sided"), "p", lambda _: 4),
    ]
    notes: list[Text] = []
    tests = {fit.line.is_aiag_test for fit in fits if isinstance(fit.line, Line)}
    if True in tests:
        notes.append(msg("With 20 trials the test is AIAG's: t = 31.3 × |bias| / repeatability."))
    if False in tests:
        notes.append(msg("With other than 20 trials, t tests the line's height at the limit against zero."))
    notes += grr_divisor(msg("6 sigma"), study.specification, study.notation)

    def draw(language: Language) -> str:
        from msa5.document.gauge_charts import probability_plot

        panels = [panel(study, fit, study.acceptances.probabilities) for fit in fits]
        return probability_plot(panels, heading(REFERENCE_VALUE), 160, language)

    return Section(
        msg("Bias and repeatability"),
        [
            Chart(msg("Normal probability plot of the acceptances"), draw),
            Table("", [[msg("Figure"), *(LIMIT_NAMES[fit.side] for fit in fits)]], rows, notes),
            _probit(result),
        ],
    )


def _probit(result: AnalyticResult) -> Table:
    study = result.study
    heading, digits = study.notation.heading, digits_of(study, result.fits, 3)
    labels = {
        "switch_point": heading(msg("Switch point")),
        "bias": heading(CRITERIA["bias"]),
        "sigma": heading(msg("Sigma")),
        "percent_grr": CRITERIA["percent_grr"],
        "escape_point": heading(msg("Under 1\N{NO-BREAK SPACE}% get through beyond")),
    }
    span = msg("{level} interval", level=confidence_level(study.settings.confidence))
    head: list[object] = [msg("Figure")]
    rows: dict[str, list[object]] = {name: [label] for name, label in labels.items()}
    for fit in result.fits:
        head += [LIMIT_NAMES[fit.side], span]
        at = Place("probit", category=str(fit.side))
        for name, (value, interval) in fit.probit_figures().items():
            shown = 1 if name == "percent_grr" else digits
            rows[name] += [at.number(name, value, shown), at.interval(name, interval, shown)]
    note = msg("A second estimate, which weighs each part by what it shows. It does not enter the verdict.")
    return Table(msg("Probit fit to all parts"), [head], list(rows.values()), [note])


def data_section(result: AnalyticResult) -> Section:
    study = result.study
    parts, probabilities = study.rows(), study.acceptances.probabilities.tolist()
    notation, is_good = study.notation, study.specification.holds(study.reference_values)
    rows = []
    for index in np.argsort(study.reference_values, kind="stable").tolist():
        (part, value, accepted, tried), at = parts[index], Place("parts", category=parts[index][0])
        lines = tuple(LIMIT_NAMES[fit.side] for fit in result.fits if fit.fitted[index])
        truth = (msg("good") if is_good[index] else msg("bad")) if study.settings.limits else NOT_APPLICABLE
        rows.append(
            [
                part,
                notation.value(value),
                at.whole("acceptances", accepted),
                at.whole("trials", tried),
                at.number("probability", probabilities[index], 3) if lines else NOT_APPLICABLE,
                truth,
                lines or NOT_APPLICABLE,
            ]
        )
    head = [
        msg("Part"),
        notation.heading(REFERENCE_VALUE),
        msg("Acceptances"),
        msg("Trials"),
        msg("Probability"),
        msg("By the limits"),
        msg("Fitted for"),
    ]
    table = Table("", [head], rows, as_lines=len(rows) > _LINES_WITH_CELLS)
    return Section(msg("Data sheet"), [table])


def method_section(result: AnalyticResult) -> Section:
    study = result.study
    note = msg("The report is not certified by, or connected with, AIAG or Minitab.")
    blocks: list[Block] = [
        reading_table(study.source),
        *long_notes(study.settings),
        Table(msg("Methods"), [], _METHODS, [note], text_columns=(0, 1), style="facts"),
        _limits(study),
        traceability(study.source, result.cross_check),
    ]
    return Section(msg("Method and traceability"), blocks)


def _limits(study: AnalyticStudy) -> Table:
    rules, own, usual = study.rules, study.rules.analytic, AnalyticRules.model_validate({})

    def credit(*names: str, default: Message = OWN_SOURCE) -> Text:
        return default if all(getattr(own, name) == getattr(usual, name) for name in names) else source_of(rules)

    needed = msg(
        "At each limit: {trials} trials a part, {mixed} parts with mixed results, one never and one always accepted.",
        trials=own.trials,
        mixed=own.mixed_parts,
    )
    rows = [
        [
            CRITERIA["percent_grr"],
            limit_text("percent_grr", rules.grr_limits),
            source_of(rules) if rules.percent_grr else msg("AIAG's general limits for %GRR"),
        ],
        [msg("Bias that lets bad parts through"), limit_text("bias", own.lenient_bias), credit("lenient_bias")],
        [msg("Bias that rejects good parts"), limit_text("bias", own.strict_bias), credit("strict_bias")],
        [msg("Evidence needed"), needed, credit("trials", "mixed_parts", default=msg("Minitab's data requirements"))],
    ]
    head = [msg("Criterion"), msg("Acceptable / marginal"), msg("Source")]
    note = msg(
        "A bias counts only if it is significant: by the test of bias = 0, or because a part was decided wrongly in "
        "significantly more than half its trials."
    )
    return Table(msg("Limits of the verdict"), [head], rows, [note], text_columns=(0, 1, 2))
