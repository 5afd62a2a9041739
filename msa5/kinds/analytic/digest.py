"""What the plant keeps of an analytic study."""

from __future__ import annotations

import hashlib

from msa5.kinds.analytic.result import AnalyticResult
from msa5.kinds.grading import name_of
from msa5.kinds.measures import LIMIT_NAMES
from msa5.kinds.protocol import Digest, limits_in_words
from msa5.settings.rules import CRITERIA
from msa5.text.messages import Language, msg
from msa5.verdict import Verdict


def summarise(result: AnalyticResult, language: Language) -> Digest:
    study, judgement = result.study, result.judgement
    worst_first = sorted(judgement.scores, key=lambda score: score.badness, reverse=True)
    worst = {score.criterion: score for score in reversed(worst_first)}
    key_figures = [
        msg("{label} {value}", label=CRITERIA[criterion], value=worst[criterion].number)
        for criterion in ("percent_grr", "bias")
        if criterion in worst
    ]
    if judgement.verdict is Verdict.INCOMPLETE:
        deciding = judgement.gaps[0].message
    else:
        score = worst_first[0]
        deciding = msg(
            "{criterion} {value}, {who}",
            criterion=CRITERIA[score.criterion],
            value=score.number,
            who=LIMIT_NAMES[score.side],
        )
    return Digest(
        verdict=judgement.verdict,
        rules=language.say(name_of(study.rules)),
        limits=limits_in_words({name: score.limits for name, score in worst.items()}, language),
        reason=language.say(judgement.reason),
        deciding=language.say(deciding),
        key_figure=", ".join(map(language.say, key_figures)),
        trials=int(study.tried.min()),
        has_reference_values=True,
        fingerprint=hashlib.sha256(repr(sorted(row[1:] for row in study.rows())).encode()).hexdigest(),
    )
