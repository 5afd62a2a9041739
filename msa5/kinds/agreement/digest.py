"""What the plant keeps of an agreement study."""

from __future__ import annotations

import hashlib

from msa5.document.model import name
from msa5.kinds.agreement.analysis.defect_classes import defect_classes
from msa5.kinds.agreement.analysis.model import Judgement, Score
from msa5.kinds.agreement.analysis.result import Result
from msa5.kinds.agreement.analysis.wording import ALL_APPRAISERS, pair_name, score_number
from msa5.kinds.agreement.study import Study
from msa5.kinds.grading import name_of
from msa5.kinds.protocol import Appraiser, Digest, limits_in_words
from msa5.settings.rules import CRITERIA, KAPPAS
from msa5.stats.counting import BLANK
from msa5.text.messages import Language, Message, msg
from msa5.verdict import Verdict

_TELLING_ERRORS = 3
"""Two real studies of one set of parts may both be perfect, or share a slip or two. Only a copy repeats more."""


def summarise(result: Result, language: Language) -> Digest:
    study, judgement = result.study, result.judgement
    kappa_limits = study.rules.kappa_limits
    criterion = "cohen_kappa" if study.rules.cohen_kappa else "fleiss_kappa"
    kappas = [score.value for score in judgement.scores if score.criterion == criterion] or [
        each.kappa for each in result.comparisons
    ]
    kappa = min((kappa for kappa in kappas if isinstance(kappa, float)), default=None)
    deciding, key_figure = _deciding(judgement)
    people = appraisers(result)
    # Even under `anonymize`, the plant follows people by their names. Only `key_figure` reaches a customer.
    names = dict(zip(study.appraisers, study.people, strict=True))
    language = Language(language.code, names)
    figures = {
        "verdict": judgement.verdict,
        "rules": language.say(name_of(study.rules)),
        "reason": language.say(judgement.reason),
        "deciding": language.say(deciding),
        "key_figure": language.say(key_figure),
        "limits": limits_in_words({score.criterion: score.limits for score in judgement.scores}, language),
        "kappa": kappa,
        "kappa_limit": kappa_limits and kappa_limits.acceptable,
        "miss_rate": max(
            (each.misses.percent for each in result.accuracy if each.misses and each.misses.total),
            default=None,
            key=float,
        ),
        "miss_limit": study.rules.miss_rate and study.rules.miss_rate.acceptable,
        "appraisers": [each.model_copy(update={"name": names[each.name]}) for each in people],
        # Where the rule set asks for several appraisers, a retest of one could never pass.
        "causes_are_personal": study.rules.evidence.appraisers == 1
        and _causes_are_personal(judgement, {each.name for each in people if each.short_on}),
        "trials": min(map(len, study.trials)),
        "bad_parts": int(study.is_bad(study.standard).sum()) if study.accept else 0,
        "defect_classes": list(defect_classes(study, study.good_categories)),
        "missed_classes": list(dict.fromkeys(each.defect for each in result.class_misses if each.misses.count)),
        "has_reference_values": study.has_values,
        "fingerprint": _fingerprint(study),
    }
    return Digest.model_validate(figures)


def appraisers(result: Result) -> list[Appraiser]:
    """A low kappa between two does not say which of them is wrong, so only an appraiser's own figures count."""
    found = []
    for person, trials in zip(result.study.appraisers, result.study.trials, strict=True):
        own = [
            score
            for score in result.judgement.scores
            if score.appraiser == person and not score.versus and score.grade is not Verdict.INCOMPLETE
        ]
        grades = [score.grade for score in own]
        if result.judgement.gaps or not own:
            grades.append(Verdict.INCOMPLETE)
        short = dict.fromkeys(score.criterion for score in own if score.grade is not Verdict.ACCEPTABLE)
        grade = max(grades, key=lambda grade: grade.severity)
        found.append(Appraiser(name=person, grade=grade, short_on=tuple(short), trials=len(trials)))
    return found


def _deciding(judgement: Judgement) -> tuple[object, object]:
    """What gave the verdict, with and without whose figure it is."""
    if judgement.verdict is Verdict.ACCEPTABLE:
        # Where every limit is met, the criterion shown is the one that would decide first.
        closest = max(judgement.scores, key=_use_of_limit)
        kappas = [score for score in judgement.scores if score.criterion in KAPPAS]
        lowest = min(kappas, key=lambda score: float(score.value), default=closest)
        both = msg("{first}; {second}", first=_figure(lowest), second=_figure(closest))
        return _with_name(closest), _figure(lowest) if lowest.criterion == closest.criterion else both
    if judgement.deciding:
        return _with_name(judgement.deciding), _figure(judgement.deciding)
    return judgement.gaps[0].message if judgement.gaps else judgement.reason, ""


def _figure(score: Score) -> Message:
    value = score_number(score, float(score.value))
    return msg("{criterion} {value}", criterion=CRITERIA[score.criterion], value=value)


def _with_name(score: Score) -> Message:
    who = pair_name(score) if score.versus else name(score.appraiser) if score.appraiser else ALL_APPRAISERS
    return msg("{figure}, {who}", figure=_figure(score), who=who)


def _use_of_limit(score: Score) -> float:
    """How much of the way from a perfect figure to the acceptable limit is used up."""
    perfect = 0 if score.lower_is_better else 100 if score.counts else 1
    return abs(float(score.value) - perfect) / (abs(score.limits.acceptable - perfect) or 1)


def _causes_are_personal(judgement: Judgement, short: set[str]) -> bool:
    """Whoever falls short also pulls down each kappa that they are part of, be it a pair's or everyone's."""

    def is_explained(score: Score) -> bool:
        if score.appraiser:
            return bool({score.appraiser, score.versus} & short)
        return score.criterion in KAPPAS

    causes = [score for score in judgement.scores if score.grade is not Verdict.ACCEPTABLE]
    return bool(short) and not judgement.gaps and all(map(is_explained, causes))


def _fingerprint(study: Study) -> str:
    """Of the ratings alone, since whoever copies a study changes its header."""
    if study.is_wrong(study.all_columns).sum() + (study.all_columns == BLANK).sum() < _TELLING_ERRORS:
        return ""
    data = ascii(study.parts).encode() + study.ratings.tobytes() + study.standard.tobytes()
    return hashlib.sha256(data).hexdigest()
