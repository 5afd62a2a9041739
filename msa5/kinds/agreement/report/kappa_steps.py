"""Cohen's kappa step by step, as an auditor with a calculator would follow it."""

from __future__ import annotations

from msa5.document.model import Block, Section, Table
from msa5.kinds.agreement.analysis.comparisons import Comparison
from msa5.kinds.agreement.analysis.wording import BANDS
from msa5.kinds.agreement.report.cohen import cross_tab, further_table, kappa_table
from msa5.kinds.grading import confidence_level
from msa5.results_table import REASONS
from msa5.stats.distributions import normal_critical
from msa5.stats.figures import Undefined
from msa5.text.messages import Number, Text, msg


def working(each: Comparison) -> Section:
    level = confidence_level(each.confidence)
    steps = Table(msg("The working"), [], _steps(each, level), text_columns=(0, 1), style="facts")
    blocks: list[Block] = [
        cross_tab(each),
        steps,
        kappa_table([each], level),
        *further_table([each], level),
    ]
    return Section(msg("Cohen's kappa"), blocks)


def _steps(each: Comparison, level: Number) -> list[tuple[Text, Text]]:
    def shown(figure: float | Undefined, digits: int = 4) -> Number:
        return Number(float(figure), digits)

    diagonal = " + ".join(str(row[index]) for index, row in enumerate(each.counts))
    products = " + ".join(f"{row}×{column}" for row, column in zip(each.row_totals, each.column_totals, strict=True))
    po, pe = shown(each.p_observed), shown(each.p_expected)
    steps: list[tuple[Text, Text]] = [
        (msg("Observed agreement"), msg("pₒ = ({diagonal}) / {n} = {po}", diagonal=diagonal, n=each.n, po=po)),
        (msg("Chance agreement"), msg("pₑ = ({products}) / {n}² = {pe}", products=products, n=each.n, pe=pe)),
    ]
    if isinstance(band := each.landis_koch, Undefined):
        return [*steps, (msg("Kappa"), msg("Undefined, since {reason}.", reason=REASONS[band]))]
    kappa, se = shown(each.kappa), shown(each.se_cohen)
    ends = {"low": shown(each.wald.low, 3), "high": shown(each.wald.high, 3)}
    steps += [
        (
            msg("Kappa"),
            msg("κ = (pₒ − pₑ) / (1 − pₑ) = ({po} − {pe}) / (1 − {pe}) = {kappa}", po=po, pe=pe, kappa=kappa),
        ),
        (msg("Standard error"), msg("SE = √(pₒ (1 − pₒ) / (N (1 − pₑ)²)) = {se}", se=se)),
        (
            msg("{level} interval", level=level),
            msg(
                "{kappa} ± {z} × {se} = {low} to {high}",
                kappa=kappa,
                z=shown(normal_critical(each.confidence), 3),
                se=se,
                **ends,
            ),
        ),
    ]
    if not isinstance(each.wald_z, Undefined):
        steps.append(
            (
                msg("Test of kappa = 0"),
                msg("z = κ / SE = {z}; two-sided p = {p}", z=shown(each.wald_z, 3), p=shown(each.wald_p)),
            )
        )
    return [
        *steps,
        (msg("Interpretation"), msg("Agreement beyond chance, after Landis and Koch: {band}.", band=BANDS[band])),
    ]
