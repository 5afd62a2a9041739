"""The words for codes: verdicts, criteria, bands, and the reasons why a figure is undefined."""

from __future__ import annotations

from msa5.kinds.agreement.analysis.comparisons import Comparison
from msa5.kinds.agreement.analysis.model import Score
from msa5.settings.rules import KAPPAS
from msa5.stats.figures import Undefined
from msa5.text.messages import Message, Number, Text, msg

SECTIONS = {
    "within": msg("Within Appraisers"),
    "each_vs_standard": msg("Each Appraiser vs Standard"),
    "between": msg("Between Appraisers"),
    "all_vs_standard": msg("All Appraisers vs Standard"),
}
BANDS = {
    "none": msg("none"),
    "slight": msg("slight"),
    "fair": msg("fair"),
    "moderate": msg("moderate"),
    "substantial": msg("substantial"),
    "almost_perfect": msg("almost perfect"),
}
ALL_APPRAISERS = msg("All appraisers")


def pair_name(comparison: Comparison | Score) -> Message:
    if comparison.versus:
        return msg("{appraiser} – {versus}", appraiser=comparison.appraiser, versus=comparison.versus)
    return msg("{appraiser} – standard", appraiser=comparison.appraiser)


def score_name(score: Score) -> Message:
    """ "the miss rate of C", for use inside a sentence."""
    who = score.appraiser
    return {
        ("cohen_kappa", "cohen"): msg("the kappa between {appraiser} and {versus}", appraiser=who, versus=score.versus),
        ("cohen_kappa", "cohen_standard"): msg("the kappa of {appraiser} against the standard", appraiser=who),
        ("fleiss_kappa", "within"): msg("Fleiss' kappa within {appraiser}", appraiser=who),
        ("fleiss_kappa", "each_vs_standard"): msg("Fleiss' kappa of {appraiser} against the standard", appraiser=who),
        ("fleiss_kappa", "between"): msg("Fleiss' kappa between the appraisers"),
        ("fleiss_kappa", "all_vs_standard"): msg("Fleiss' kappa of all appraisers against the standard"),
        ("within_agreement", "within"): msg("the agreement within {appraiser}", appraiser=who),
        ("effectiveness", "each_vs_standard"): msg("the effectiveness of {appraiser}", appraiser=who),
        ("miss_rate", "each_vs_standard"): msg("the miss rate of {appraiser}", appraiser=who),
        ("false_alarm_rate", "each_vs_standard"): msg("the false alarm rate of {appraiser}", appraiser=who),
        ("class_miss_rate", "defect_class"): msg(
            "the miss rate of {appraiser} on {defect:q}", appraiser=who, defect=score.category
        ),
        ("percent_grr", "grey_zone"): msg("the %GRR of the grey zone"),
        ("grey_zone", "grey_zone"): msg("the share of the tolerance over which decisions vary"),
    }[score.criterion, score.section]


def score_number(score: Score, value: float) -> Number:
    is_kappa = score.criterion in KAPPAS
    return Number.beside(value, 2 if is_kappa else 1, *score.limits.bounds, percent=not is_kappa)


def score_value(score: Score) -> Text | Number:
    """The figure, with the counts behind it if it is a rate."""
    if isinstance(score.value, Undefined):
        return "*"
    number = score_number(score, score.value)
    if score.counts is None:
        return number
    return msg("{value} ({count}/{total})", value=number, count=score.counts.count, total=score.counts.total)
