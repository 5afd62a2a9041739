"""The study page's controls, made from the one model of settings, so that a new setting needs nothing here."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal, get_args, get_origin

from msa5.kinds.drafts.draft import NAME_FILES, OWN_RULES, is_empty
from msa5.kinds.drafts.layouts import SHORT_FORMS
from msa5.kinds.drafts.opened import Opened
from msa5.settings import HEADER_FIELDS, Settings
from msa5.settings.judging import STUDY_FIELDS
from msa5.settings.model import LABELS
from msa5.settings.reading import READING_FIELDS
from msa5.settings.rules import BUILT_IN, built_in_rules
from msa5.text.messages import LANGUAGES, Language, Message, Text, msg
from msa5.text.values import label_key, list_text
from msa5.web.wording import CHOICES, for_a_page

_FIRST = ("select", "sheet", "accept")
_USUAL = ("rules", "language", "gauge_id", "part_number", "characteristic", "date", "organization", "prepared_by")
_OWN_LABELS = {
    "language": msg("Language of the report"),
    "purpose": msg("Purpose"),
    "kind": msg("Kind of study"),
    "studied_limit": msg("The only limit studied"),
}


@dataclass(frozen=True)
class Control:
    """`inherited` is what the file or the folder gives, where something else was typed in its place."""

    name: str
    label: Text
    type: Literal["text", "area", "flag", "choice", "ticks", "limits"] = "text"
    value: object = ""
    options: Sequence[tuple[str, Text]] = ()
    placeholder: str = ""
    inherited: str = ""
    is_stated: bool = False
    is_asked: bool = False
    is_fixed: bool = False
    error: Message | None = None


def controls(opened: Opened, language: Language) -> dict[str, list[Control]]:
    """In four groups: the usual and the further ones, for reading the file and for the report."""
    found = {control.name: control for control in _controls(opened, language)}
    about_reading = [key for key in (*READING_FIELDS, *STUDY_FIELDS, *SHORT_FORMS) if key not in _FIRST]
    groups = {
        "reading": _FIRST,
        "more_reading": about_reading,
        "report": _USUAL,
        "more_report": [*HEADER_FIELDS, *LABELS],
    }
    return {group: [found.pop(key) for key in keys if key in found] for group, keys in groups.items()}


def _controls(opened: Opened, language: Language) -> Iterator[Control]:
    stated, problem = opened.draft.stated, opened.problem
    asked = "" if getattr(problem, "answers", ()) else getattr(problem, "setting", "")  # Answers have their buttons.
    for key, label in LABELS.items():
        if key in NAME_FILES or (key in SHORT_FORMS and is_empty(stated.get(key))):  # The grid does these.
            continue
        default, inherited = Settings.model_fields[key].default, opened.inherited.get(key)
        value = stated.get(key, inherited)
        is_replaced = key in stated and _text(value, language) != _text(inherited, language)
        control = Control(
            key,
            _OWN_LABELS.get(key, label),
            value=_text(value, language),
            placeholder=_text(default, language),
            inherited=_text(inherited, language) if is_replaced else "",
            is_stated=not is_empty(stated.get(key)),
            is_asked=key == asked or key in opened.refused,
            is_fixed=key in opened.fixed,
            error=for_a_page(opened.refused[key]) if key in opened.refused else None,
        )
        if shaped := _shaped(control, default if value is None else value, opened, language):
            yield shaped


def _shaped(control: Control, value: object, opened: Opened, language: Language) -> Control | None:
    """The kind of control that suits the setting. There is none for a choice that the file does not offer."""

    def choice(options: Sequence[tuple[str, Text]], chosen: object = value) -> Control:
        return replace(control, type="choice", options=options, value=str(chosen).lower(), inherited="")

    annotation = Settings.model_fields[control.name].annotation
    match control.name:
        case "notes":
            return replace(control, type="area")
        case "limits":
            limits = value if isinstance(value, list | tuple) else (None, None)
            return replace(control, type="limits", value=[_text(limit, language) for limit in limits])
        case "language":
            return choice(list(LANGUAGES.items()))
        case "rules":
            return choice(*_rule_sets(opened, str(value)))
        case "select":
            names = [(name, name) for name in dict.fromkeys(filter(None, [*opened.studies, str(value)]))]
            return replace(choice([("", "–"), *names]), value=value) if names else None
        case "sheet":
            sheets = [sheet.name for sheet in opened.sheets if sheet.name and sheet.codes.size]
            return _ticks(control, sheets, value) if sheets[1:] or value else None
        case "accept" if categories := getattr(opened.result and opened.result.study, "categories", ()):
            assert opened.result
            return _ticks(control, categories, value or getattr(opened.result.study, "accept", ()))
    if annotation in (bool, bool | None):
        return replace(control, type="flag", value=bool(value), inherited="")
    if get_origin(annotation) is Literal:
        return choice([(each, CHOICES.get(each, each) or "–") for each in get_args(annotation)])
    return control


def _rule_sets(opened: Opened, value: str) -> tuple[list[tuple[str, Text]], str]:
    """The options and the chosen one. The empty option is the folder's own rule set."""
    draft = opened.draft
    options: list[tuple[str, Text]] = [(name, built_in_rules(name).name) for name in BUILT_IN]
    if opened.inherited.get("rules", "aiag").lower() not in BUILT_IN:
        options.insert(0, ("", msg("The folder's own")))
    if draft.rules_file or draft.wants_own_rules:
        options.append((OWN_RULES, rules.name if (rules := draft.rule_set) else draft.rules_file))
    return options, OWN_RULES if draft.wants_own_rules else value if value.lower() in BUILT_IN else ""


def _ticks(control: Control, labels: Sequence[str], value: object) -> Control:
    if isinstance(value, str):
        value = getattr(Settings.model_validate({control.name: value}), control.name)
    assert isinstance(value, list | tuple)
    by_key = {label_key(label): label for label in (*value, *labels)}
    options = [(label, label) for label in dict.fromkeys([*labels, *by_key.values()])]
    return replace(control, type="ticks", options=options, value=[by_key[label_key(label)] for label in value])


def _text(value: object, language: Language) -> str:
    if isinstance(value, list | tuple):
        return list_text([_text(each, language) for each in value])
    return "" if value is None else language.say(value)
