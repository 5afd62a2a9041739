"""The words for codes: verdicts, criteria, bands, and the reasons why a figure is undefined."""

from __future__ import annotations

from msa5.kinds.agreement.analysis.model import Comparison, Score, Verdict
from msa5.settings.rules import KAPPAS
from msa5.stats.figures import Undefined
from msa5.text.messages import Message, Number, Text, msg

VERDICTS = {
    Verdict.ACCEPTABLE: msg("Acceptable"),
    Verdict.MARGINAL: msg("Marginal"),
    Verdict.INCOMPLETE: msg("Incomplete"),
    Verdict.UNACCEPTABLE: msg("Unacceptable"),
}
CRITERIA = {
    "miss_rate": msg("Miss rate"),
    "effectiveness": msg("Effectiveness"),
    "cohen_kappa": msg("Cohen's kappa"),
    "fleiss_kappa": msg("Fleiss' kappa"),
    "within_agreement": msg("Agreement within appraiser"),
    "false_alarm_rate": msg("False alarm rate"),
}
"""In the order in which they are named when several fail alike: a missed bad part matters most."""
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
REASONS = {
    Undefined.NO_RATINGS: msg("there are no ratings to compare"),
    Undefined.ONE_CATEGORY: msg("only one category occurs"),
    Undefined.CATEGORY_UNUSED: msg("none or all of the ratings concerned use this category"),
    Undefined.NO_VARIATION: msg("the ratings do not vary"),
    Undefined.ZERO_ERROR: msg("the standard error is zero"),
    Undefined.NO_GOOD_PARTS: msg("no good part was rated"),
    Undefined.NO_BAD_PARTS: msg("no bad part was rated"),
    Undefined.GOOD_LABEL_UNKNOWN: msg("nothing says which label means a good part"),
    Undefined.NO_TRANSITION: msg("the limit does not lie between a part always accepted and one always rejected"),
    Undefined.NO_TOLERANCE: msg("a one-sided limit has no tolerance, and process_sigma is not set"),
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
    }[score.criterion, score.section]


def score_number(score: Score, value: float) -> Number:
    is_kappa = score.criterion in KAPPAS
    return Number.beside(value, 2 if is_kappa else 1, *score.limits.bounds, percent=not is_kappa)


def limit_number(criterion: str, limit: float) -> Number:
    is_kappa = criterion in KAPPAS
    return Number.beside(limit, 2 if is_kappa else 0, limit, percent=not is_kappa)


def score_value(score: Score) -> Text | Number:
    """The figure, with the counts behind it if it is a rate."""
    if isinstance(score.value, Undefined):
        return "*"
    number = score_number(score, score.value)
    if score.counts is None:
        return number
    return msg("{value} ({count}/{total})", value=number, count=score.counts.count, total=score.counts.total)
