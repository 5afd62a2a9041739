"""Errors as a page says them. Someone at a form knows its labels and buttons, and no settings file."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from msa5.loader.questions import Question
from msa5.settings.model import LABELS
from msa5.text.errors import Msa5Error
from msa5.text.messages import Message, Text, msg

REWORDED: Mapping[str, Message] = {
    "The file holds the studies {names:q}. Choose one with the setting select.": msg(
        "The file holds the studies {names:q}. Choose one."
    ),
    "The ratings are more than 20 different numbers, so they look like continuous measurements, which need a variable "
    "gauge R&R study. If they are grades, set ordinal = true.": msg(
        "The ratings are more than 20 different numbers, so they look like continuous measurements, which need a "
        "variable gauge R&R study. If they are grades, tick “Numeric grades are ordered”."
    ),
    "The grades {labels:q} are words. List them from low to high in the setting order.": msg(
        "The grades {labels:q} are words. List them under “Word grades, low to high”."
    ),
    "To take the standard from the limits, the study needs two categories and the setting accept, naming the good one. "
    "The categories are {names:q}.": msg(
        "To take the standard from the limits, the study needs two categories, and you must say which is the good one. "
        "The categories are {names:q}."
    ),
    "accept names {label:q}, but the labels in the file are {names:q}.": msg(
        "{label:q} cannot mean a good part: the labels are {names:q}."
    ),
    "accept names {label:q}, but the categories are {names:q}.": msg(
        "{label:q} cannot mean a good part: the labels are {names:q}."
    ),
    "accept names a good label, but pass_fail = false says there is none.": msg(
        "A good label is given. Take it away, or tick “Some category means a good part”."
    ),
    "accept names every category, so that no part could be bad.": msg(
        "If every label means a good part, no part could be bad."
    ),
    "This blind worksheet ({identity}) cannot be read without the key that was made with it. "
    "Put that beside it as {file}, or name it in the setting key.": msg(
        "This blind worksheet ({identity}) cannot be read without the key that was made with it. Drop {file} here."
    ),
    "The analytic method counts acceptances. Say with the setting accept which of {labels:q} means one.": msg(
        "The analytic method counts acceptances. Enter which of {labels:q} means a good part."
    ),
    "It has {accepted} acceptances, but only {tried} trials. Correct the count, or give the number of trials in a "
    "column Trials or in the setting trials.": msg(
        "It has {accepted} acceptances, but only {tried} trials. Correct the count, or enter the number of trials."
    ),
    'Counts of acceptances hold no single ratings, so they need kind = "analytic".': msg(
        "Counts of acceptances hold no single ratings, so they need the analytic method."
    ),
    "These decimals look like measurements, which need a variable gauge R&R study, and msa5 analyses ratings. If they "
    "are grades, set ordinal = true; if they are codes, list them in categories.": msg(
        "These decimals look like measurements, which need a variable gauge R&R study. If they are grades, tick "
        "“Numeric grades are ordered”; if they are codes, list them as the allowed ratings."
    ),
    "The settings order and categories must hold the same labels.": msg(
        "The grades and the allowed ratings must be the same labels."
    ),
    "The setting {key} names a label twice.": msg("{key:q} names a label twice."),
    "{key} cannot be {value:q}: {cause}.": msg("{key:q} cannot be {value:q}: {cause}."),
    'The limits are two numbers, low then high. Either may be "open".': msg(
        "The limits are two numbers, low then high. Either may stay empty."
    ),
    'A table of a layout has rows = "2:51" and lines at = "A" or, transposed, columns = "B:AY" and '
    'lines at = "1".': msg("Write a table's rows like 2:51 and its columns like B:AY. With 2: it runs to the end."),
    "A table of a layout names each line once, and only ratings and the standard may have several lines.": msg(
        "Give the table's columns their roles. Only ratings and the standard may have several."
    ),
    'A line with the role "field" names one, as in field = "gauge_id".': msg("Choose which header field it is."),
    "Found no ratings under the headings {headings:q}. A study needs a column of parts and at least one of ratings, "
    "each with a heading. If the letters look wrong, name the code page in the setting encoding.": msg(
        "Found no ratings under the headings {headings:q}. Give the columns their roles below. "
        "If the letters look wrong, name the file's encoding."
    ),
    'The file is not text in {encoding}. Name its code page, as in encoding = "cp1250".': msg(
        "The file is not text in {encoding}. Name its encoding, such as cp1250."
    ),
    'This is not valid TOML: {cause}. Text needs quotes, as in accept = "OK"; '
    "numbers need a decimal point, and paths forward slashes.": msg(
        "This settings file cannot be read. Text needs quotes, numbers a decimal point, and paths forward slashes."
    ),
}
"""By the template that the command line uses. Each takes that one's parameters."""
_KEYS = {
    **LABELS,
    "layout.tables.lines.trial": msg("Trial"),
    "corrections": msg("Corrections"),
    "corrections.now": msg("New content"),
}
CHOICES: Mapping[object, Text] = {
    "a4": "A4",
    "letter": "Letter",
    "lower": msg("Lower limit"),
    "upper": msg("Upper limit"),
    "agreement": msg("Agreement of appraisers"),
    "analytic": msg("Analytic method"),
    "gauge": msg("Gauge"),
    "appraiser": msg("Appraiser"),
    "trial": msg("Trial"),
    "appraiser trial": msg("Appraiser, then trial"),
    "trial appraiser": msg("Trial, then appraiser"),
    True: msg("yes"),
    False: msg("no"),
}
"""The words for settings' fixed values."""
_CHOSEN = ("rating_headings", "kind", "studied_limit")


def for_a_page(error: Msa5Error) -> Message:
    """A question's answers are left out, since they become buttons."""
    return _reworded(error.problem if isinstance(error, Question) else error.message)


def _reworded(message: Message) -> Message:
    def inner(name: str, value: object) -> object:
        if name == "key":
            return _KEYS.get(str(value), value)
        return _reworded(value) if isinstance(value, Message) else value

    template = REWORDED.get(message.template, message).template
    return Message(template, tuple((name, inner(name, value)) for name, value in message.parameters))


def in_words(settings: Mapping[str, Any]) -> list[Message]:
    """An answer's settings, by the labels of the form."""

    def said(key: str, value: Any) -> object:
        if isinstance(value, bool) or key in _CHOSEN:
            return CHOICES.get(value, value)
        return msg("{text:q}", text=value)

    return [
        msg("{label}: {value}", label=_KEYS.get(key, key), value=said(key, value)) for key, value in settings.items()
    ]
