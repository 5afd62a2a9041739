"""The settings that say how to judge a study, and how its report looks."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field, field_validator

from msa5.settings.fields import FilePath, Line, number
from msa5.settings.parsing import Strict
from msa5.text.errors import InputError
from msa5.text.messages import LANGUAGES, Message, msg

_GERMAN_SIDES = {"unten": "lower", "untere": "lower", "oben": "upper", "obere": "upper"}


def _choice(value: object) -> str:
    return str(value or "").strip().lower()


def _level(value: object) -> object:
    return number(value.strip().removesuffix("%") if isinstance(value, str) else value)


def _side(value: object) -> str:
    return _GERMAN_SIDES.get(_choice(value), _choice(value))


class JudgingSettings(Strict):
    kind: Annotated[Literal["", "agreement", "analytic"], BeforeValidator(_choice)] = ""
    studied_limit: Annotated[Literal["", "lower", "upper"], BeforeValidator(_side)] = ""
    trials: Annotated[int, Field(ge=1, le=1_000_000)] | None = None
    anonymize: bool = False
    process_sigma: Annotated[Annotated[float, Field(gt=0, allow_inf_nan=False)] | None, BeforeValidator(number)] = None
    rules: FilePath = "aiag"
    confidence: Annotated[float, BeforeValidator(_level)] = 0.95
    interval_months: Annotated[int, Field(ge=1, le=600)] = 12
    language: Line = "en"
    paper: Annotated[Literal["a4", "letter"], BeforeValidator(_choice)] = "a4"
    logo: FilePath = ""
    form_number: Line = ""
    templates: FilePath = ""

    @field_validator("confidence")
    @classmethod
    def _read_confidence(cls, value: float) -> float:
        share = value / 100 if value > 1 else value
        if not 0.5 <= share < 1:
            raise InputError(msg("The confidence is a level such as 0.95 or 95, not {value}.", value=value))
        return share

    @field_validator("language")
    @classmethod
    def _read_language(cls, value: str) -> str:
        code = re.split("[-_]", value.lower())[0]
        if code not in LANGUAGES:
            raise InputError(msg("The languages are {codes}, not {value:q}.", codes=list(LANGUAGES), value=value))
        return code


STUDY_FIELDS: Mapping[str, Message] = {
    "process_sigma": msg("Process standard deviation"),
    "studied_limit": msg("The only limit studied: lower or upper"),
    "kind": msg("Kind of study: agreement or analytic"),
    "trials": msg("Trials behind each count of acceptances"),
}
"""How one study is judged. The others hold for a whole folder too."""
OUTPUT_FIELDS: Mapping[str, Message] = {
    "rules": msg("Rule set"),
    "confidence": msg("Confidence level"),
    "interval_months": msg("Months until the next study"),
    "language": msg("Language"),
    "paper": msg("Paper size"),
    "anonymize": msg("Call the appraisers A, B, C"),
    "logo": msg("Logo"),
    "form_number": msg("Form number"),
    "templates": msg("Folder of own templates"),
}
