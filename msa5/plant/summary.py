"""What the review keeps of one study: small, worded, and the same whether it is fresh or from the cache."""

from __future__ import annotations

import datetime as dt
from pathlib import PurePosixPath

from msa5.kinds.agreement.analysis.findings import MISS_RATE_ALARM
from msa5.kinds.agreement.analysis.model import Score, Verdict
from msa5.kinds.agreement.analysis.result import Result
from msa5.kinds.agreement.analysis.wording import ALL_APPRAISERS, CRITERIA, pair_name, score_number
from msa5.settings import Settings
from msa5.settings.parsing import Strict
from msa5.text.messages import Language, msg


class Summary(Strict):
    """`verdict` is None for a file that could not be analysed; `reason` then gives the cause."""

    file: str
    gauge_id: str = ""
    gauge_name: str = ""
    covers: tuple[str, ...] = ()
    characteristic: str = ""
    part_number: str = ""
    date: dt.date | None = None
    interval_months: int | None = None
    verdict: Verdict | None = None
    rules: str = ""
    reason: str = ""
    deciding: str = ""
    kappa: float | None = None
    kappa_limit: float | None = None
    miss_rate: float | None = None
    miss_limit: float | None = None
    appraisers: tuple[tuple[str, Verdict, tuple[str, ...]], ...] = ()
    """Each appraiser's own grade, and the criteria on which they fall short."""
    report: str = ""
    """The study's PDF, relative to the review."""

    @property
    def is_future(self) -> bool:
        return bool(self.date and self.date > dt.date.today())

    @property
    def has_unjudged_misses(self) -> bool:
        """Under rules that ignore the miss rate."""
        return self.miss_limit is None and (self.miss_rate or 0) > MISS_RATE_ALARM

    @property
    def problem(self) -> str:
        """The cause of an unreadable file, led by its path."""
        return f"{self.file}: {self.reason.removeprefix(PurePosixPath(self.file).name + ': ')}"


def _header(file: str, settings: Settings) -> dict[str, object]:
    return {"file": file, **settings.model_dump(include=set(Summary.model_fields) - {"rules"}, exclude_unset=True)}


def unreadable(file: str, settings: Settings, cause: str) -> Summary:
    return Summary.model_validate({**_header(file, settings), "reason": cause})


def summarise(file: str, result: Result, language: Language) -> Summary:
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
    return Summary.model_validate(_header(file, study.settings) | figures)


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
    grades = [score.grade for score in own] + [Verdict.INCOMPLETE] * (lacks_evidence or not own)
    short = dict.fromkeys(score.criterion for score in own if score.grade is not Verdict.ACCEPTABLE)
    return name, max(grades, key=lambda grade: grade.severity), list(short)
