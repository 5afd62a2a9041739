"""What the plant keeps of an agreement study."""

from __future__ import annotations

from msa5.kinds.agreement.analysis.model import Score
from msa5.kinds.agreement.analysis.result import Result
from msa5.kinds.agreement.analysis.wording import ALL_APPRAISERS, pair_name, score_number
from msa5.kinds.protocol import Digest
from msa5.settings.rules import CRITERIA
from msa5.text.messages import Language, msg
from msa5.verdict import Verdict


def summarise(result: Result, language: Language) -> Digest:
    study, judgement = result.study, result.judgement
    kappa_limits = study.rules.kappa_limits
    criterion = "cohen_kappa" if study.rules.cohen_kappa else "fleiss_kappa"
    kappas = [score.value for score in judgement.scores if score.criterion == criterion] or [
        each.kappa for each in result.comparisons
    ]
    deciding: object = judgement.gaps[0].message if judgement.verdict is Verdict.INCOMPLETE else ""
    # Where every limit is met, the criterion shown is the one that would decide first.
    closest = max(judgement.scores, key=_use_of_limit) if judgement.verdict is Verdict.ACCEPTABLE else None
    if score := judgement.deciding or closest:
        who = pair_name(score) if score.versus else score.appraiser or ALL_APPRAISERS
        deciding = msg(
            "{criterion} {value}, {who}",
            criterion=CRITERIA[score.criterion],
            value=score_number(score, float(score.value)),
            who=who,
        )
    figures = {
        "verdict": judgement.verdict,
        "rules": study.rules.name,
        "reason": language.say(judgement.reason),
        "deciding": language.say(deciding),
        "kappa": min((kappa for kappa in kappas if isinstance(kappa, float)), default=None),
        "kappa_limit": kappa_limits and kappa_limits.acceptable,
        "miss_rate": max(
            (each.misses.percent for each in result.accuracy if each.misses and each.misses.total),
            default=None,
            key=float,
        ),
        "miss_limit": study.rules.miss_rate and study.rules.miss_rate.acceptable,
        "appraisers": [_qualification(name, judgement.scores, bool(judgement.gaps)) for name in study.appraisers],
    }
    return Digest.model_validate(figures)


def _use_of_limit(score: Score) -> float:
    """How much of the way from a perfect figure to the acceptable limit is used up."""
    perfect = 0 if score.lower_is_better else 100 if score.counts else 1
    return abs(float(score.value) - perfect) / (abs(score.limits.acceptable - perfect) or 1)


def _qualification(name: str, scores: tuple[Score, ...], lacks_evidence: bool) -> tuple[str, Verdict, list[str]]:
    """A low kappa between two does not say which of them is wrong, so only an appraiser's own figures count."""
    own = [
        score
        for score in scores
        if score.appraiser == name and not score.versus and score.grade is not Verdict.INCOMPLETE
    ]
    grades = [score.grade for score in own]
    if lacks_evidence or not own:
        grades.append(Verdict.INCOMPLETE)
    short = dict.fromkeys(score.criterion for score in own if score.grade is not Verdict.ACCEPTABLE)
    return name, max(grades, key=lambda grade: grade.severity), list(short)
