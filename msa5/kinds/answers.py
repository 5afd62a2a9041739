"""Trying out the answers to a question about a file, so that only those which work are offered."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Mapping
from typing import Any

from msa5.loader.questions import Answer, Proposal, Question
from msa5.text.errors import InputError
from msa5.text.messages import Message, msg

Trial = Callable[[Proposal], tuple[Message, int]]
"""Reads the file with more settings. It gives the design, and the number of ratings that are left out."""
_MOST_TRIES = 40
_TRIED_CELLS = 12_000_000  # A large file gets fewer tries, so that its question still comes within seconds.
_FEWEST_TRIES = 2
_MOST_ANSWERS = 6
_ADDED_TO = ("ignore_columns", "ignore_ranges", "extra_ranges", "blank")


def answer(question: Question, attempt: Trial, stated: Mapping[str, Any], cells: int) -> None:
    """Give the question its answers, and put them into its message. `stated` are the settings so far."""
    tries = max(min(_MOST_TRIES, _TRIED_CELLS // max(cells, 1)), _FEWEST_TRIES)
    # The shortest answers are tried first. One that leads to a further question waits for that one's answers.
    waiting = deque((question, _joined(stated, {}, proposal)) for proposal in question.proposals)
    found: dict[str, Answer] = {}
    for _ in range(tries):
        if not waiting or len(found) == _MOST_ANSWERS:
            break
        asked, settings = waiting.popleft()
        try:
            design, left_out = attempt(settings)
        except Question as further:
            if not further.last_resort and further.problem != asked.problem:
                waiting += ((further, _joined(stated, settings, proposal)) for proposal in further.proposals)
            continue
        except InputError:
            continue
        if left_out:
            design = msg("{design}, leaving out {count} {count:cell|cells} with ratings", design=design, count=left_out)
        line = "\n".join(f"{key} = {_toml(value)}" for key, value in settings.items())
        found[line] = Answer(settings, line, design)
    question.answers = tuple(found.values())
    if question.answers:
        question.setting = next(iter(question.answers[0].settings))
        question.message = msg(
            "{problem}\nTo answer, put one of these in the study's settings:", problem=question.problem
        )
    for each in question.answers:
        line = each.line.replace("\n", "\n  ")
        question.message = msg(
            "{message}\n  {line}\n    gives {outcome}", message=question.message, line=line, outcome=each.outcome
        )


def _joined(stated: Mapping[str, Any], so_far: Proposal, proposal: Proposal) -> Proposal:
    """A list that an answer adds to keeps what it had."""
    known = {**stated, **so_far}
    longer = {key: [*known[key], *proposal[key]] for key in _ADDED_TO if key in proposal and key in known}
    return {**so_far, **proposal, **longer}


def _toml(value: object) -> str:
    """As TOML writes it, but with a list on one line."""
    import tomli_w

    if isinstance(value, list):
        return f"[{', '.join(map(_toml, value))}]"
    return tomli_w.dumps({"key": value}).removeprefix("key = ").strip()
