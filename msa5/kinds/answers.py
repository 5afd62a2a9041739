"""Trying out the answers to a question about a file, so that only those which work are offered."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from typing import Any

from msa5.loader.questions import Answer, Proposal, Question
from msa5.text.errors import InputError
from msa5.text.messages import Message, msg

Trial = Callable[[Proposal], tuple[Message, int]]
"""Reads the file with more settings. It gives the design, and the number of ratings that are left out."""
_MOST_TRIES = 24
_TRIED_CELLS = 12_000_000  # A large file gets fewer tries, so that its question still comes within seconds.
_FEWEST_TRIES = 2
_MOST_ANSWERS = 6
_ADDED_TO = ("ignore_columns", "ignore_ranges", "extra_ranges", "blank")


def answer(question: Question, attempt: Trial, stated: Mapping[str, Any], cells: int) -> None:
    """Give the question its answers, and put them into its message. `stated` are the settings so far."""
    import tomli_w

    tries = iter(range(max(min(_MOST_TRIES, _TRIED_CELLS // max(cells, 1)), _FEWEST_TRIES)))

    def working(asked: Question, so_far: Proposal) -> Iterator[Answer]:
        for proposal, _ in zip(asked.proposals, tries, strict=False):
            known = {**stated, **so_far}
            settings = {**so_far, **proposal}
            settings |= {key: [*known[key], *proposal[key]] for key in _ADDED_TO if key in proposal and key in known}
            try:
                design, left_out = attempt(settings)
            except Question as further:
                # An answer may lead to the next question, but must not end in allowing a mistake.
                if not further.last_resort and further.problem != asked.problem:
                    yield from working(further, settings)
            except InputError:
                continue
            else:
                if left_out:
                    design = msg(
                        "{design}, leaving out {count} {count:cell|cells} with ratings", design=design, count=left_out
                    )
                lines = (f"{key} = {_inline(tomli_w.dumps({'key': value}))}" for key, value in settings.items())
                yield Answer(settings, "\n".join(lines), design)

    found = {each.line: each for each in working(question, {})}
    question.answers = tuple(found.values())[:_MOST_ANSWERS]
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


def _inline(toml: str) -> str:
    """The value of "key = ...", with a list on one line."""
    lines = [line.strip() for line in toml.removeprefix("key = ").splitlines()]
    return lines[0] if len(lines) == 1 else "[" + " ".join(lines[1:-1]).removesuffix(",") + "]"
