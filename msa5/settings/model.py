"""Every setting, with its type, default and label."""

from __future__ import annotations

import codecs
import datetime as dt
import math
import os
import re
from collections.abc import Iterable, Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, field_validator, model_validator

from msa5.errors import InputError
from msa5.i18n import LANGUAGES, Message, msg
from msa5.settings.validation import Strict
from msa5.settings.values import AND, as_text, label_key, parse_date, parse_number, tidy

_OPEN = {"", "-", "none", "open", "offen", "inf", "-inf", "+inf", "infinity", "-infinity"}


def _text(value: object) -> object:
    return value if isinstance(value, list | dict) else tidy(as_text(value))


def _labels(value: object) -> object:
    """A list, or text divided by semicolons or, if it has none, by commas."""
    if isinstance(value, str):
        value = value.split(";" if ";" in value else ",")
    items = value if isinstance(value, Iterable) else [value]
    return tuple(label for label in map(_text, items) if label)


def _number(value: object) -> object:
    return (parse_number(value) if isinstance(value, str) else None) or value


def _path(value: object) -> object:
    if isinstance(value, str) and re.search(r"[\b\t\n\f\r]", value):  # TOML made \f of "logos\firm.png" a control code.
        raise InputError(msg("The path {path} holds a control code. In TOML, write it with /.", path=ascii(value)))
    return os.fspath(value) if isinstance(value, os.PathLike) else value or ""


Line = Annotated[str, BeforeValidator(_text), Field(max_length=300)]
Labels = Annotated[tuple[str, ...], BeforeValidator(_labels)]
FilePath = Annotated[str, BeforeValidator(_path)]


class Settings(Strict):
    """What a study is about, how to read it and how to judge it. docs/settings.md explains each."""

    gauge_id: Line = ""
    gauge_name: Line = ""
    gauge_type: Line = ""
    covers: Labels = ()
    part_number: Line = ""
    part_name: Line = ""
    revision: Line = ""
    characteristic: Line = ""
    specification: Line = ""
    customer: Line = ""
    organization: Line = ""
    site: Line = ""
    date: dt.date | None = None
    report_number: Line = ""
    prepared_by: Line = ""
    approved_by: Line = ""
    notes: Annotated[str, BeforeValidator(_text), Field(max_length=5000)] = ""

    accept: Labels = ()
    categories: Labels = ()
    ordinal: bool = False
    order: Labels = ()
    limits: tuple[float | None, float | None] | None = None
    process_sigma: Annotated[Annotated[float, Field(gt=0, allow_inf_nan=False)] | None, BeforeValidator(_number)] = None
    pass_fail: bool = True
    blank: Labels = ()
    encoding: Line = ""
    sheet: Labels = ()
    part_column: Line = ""
    appraiser_column: Line = ""
    trial_column: Line = ""
    rating_columns: Labels = ()
    standard_column: Line = ""
    reference_column: Line = ""
    ignore_columns: Labels = ()

    rules: FilePath = "aiag"
    confidence: Annotated[float, BeforeValidator(_number)] = 0.95
    interval_months: Annotated[int, Field(ge=1, le=600)] = 12
    language: Line = "en"
    paper: Annotated[Literal["a4", "letter"], BeforeValidator(lambda paper: str(paper).lower())] = "a4"
    logo: FilePath = ""
    form_number: Line = ""
    templates: FilePath = ""

    @property
    def ordered(self) -> bool:
        return self.ordinal or bool(self.order)

    @property
    def bounds(self) -> tuple[float, float]:
        """The limits, with infinity for an open one."""
        low, high = self.limits or (None, None)
        return -math.inf if low is None else low, math.inf if high is None else high

    def as_toml(self, complete: bool = False) -> str:
        """A settings file with all that was stated or, if `complete`, with the defaults too."""
        import tomli_w

        values = {
            key: value
            for key, value in self.model_dump(exclude_unset=not complete).items()
            if value not in (None, "", ())
        }
        if self.limits:
            values["limits"] = ["open" if limit is None else limit for limit in self.limits]
        return tomli_w.dumps(values)

    @field_validator("covers")
    @classmethod
    def _split_covers(cls, value: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(gauge for each in value for gauge in re.split(AND, each) if gauge)

    @field_validator("date", mode="before")
    @classmethod
    def _read_date(cls, value: object) -> dt.date | None:
        return parse_date(as_text(value)) if value else None

    @field_validator("limits", mode="before")
    @classmethod
    def _read_limits(cls, value: Any) -> tuple[float | None, ...] | None:
        if value is None:
            return None
        texts = [as_text(limit).strip().lower() for limit in value] if isinstance(value, list | tuple) else []
        numbers = tuple(parse_number(text) for text in texts)
        unread = [text for text, number in zip(texts, numbers, strict=True) if number is None]
        given = [number for number in numbers if number is not None]
        if len(texts) != 2 or not _OPEN.issuperset(unread) or given != sorted(set(given)):
            raise InputError(msg('The limits are two numbers, low then high. Either may be "open".'))
        return numbers if given else None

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

    @field_validator("encoding")
    @classmethod
    def _read_encoding(cls, value: str) -> str:
        try:
            "".encode(value or "ascii")
            return value and codecs.lookup(value).name
        except (LookupError, UnicodeError):
            raise InputError(msg("The encoding {value:q} is unknown. An example is cp1250.", value=value)) from None

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        order, categories = ([label_key(label) for label in each] for each in (self.order, self.categories))
        for key, labels in (("order", order), ("categories", categories)):
            if len(set(labels)) < len(labels):
                raise InputError(msg("The setting {key} names a label twice.", key=key), key)
        if order and categories and set(order) != set(categories):
            raise InputError(msg("The settings order and categories must hold the same labels."), "order")
        if self.accept and not self.pass_fail:
            raise InputError(msg("accept names a good label, but pass_fail = false says there is none."), "accept")
        return self


HEADER_FIELDS: Mapping[str, Message] = {
    "organization": msg("Organisation"),
    "site": msg("Site"),
    "customer": msg("Customer"),
    "part_number": msg("Part number"),
    "part_name": msg("Part name"),
    "revision": msg("Revision"),
    "gauge_id": msg("Gauge ID"),
    "gauge_name": msg("Gauge name"),
    "gauge_type": msg("Gauge type"),
    "covers": msg("Also covers"),
    "characteristic": msg("Characteristic"),
    "specification": msg("Specification"),
    "date": msg("Study date"),
    "report_number": msg("Report number"),
    "prepared_by": msg("Prepared by"),
    "approved_by": msg("Approved by"),
    "notes": msg("Notes"),
}
READING_FIELDS: Mapping[str, Message] = {
    "accept": msg("Labels that mean a good part"),
    "categories": msg("All allowed ratings"),
    "ordinal": msg("Numeric grades are ordered"),
    "order": msg("Word grades, low to high"),
    "limits": msg("Limits for the reference values"),
    "process_sigma": msg("Process standard deviation"),
    "pass_fail": msg("Some category means a good part"),
    "blank": msg("Marks that mean not rated"),
    "encoding": msg("Encoding of a text file"),
    "sheet": msg("Sheets to read"),
}
COLUMN_FIELDS: Mapping[str, Message] = {
    "part_column": msg("Part column"),
    "appraiser_column": msg("Appraiser column"),
    "trial_column": msg("Trial column"),
    "rating_columns": msg("Rating columns"),
    "standard_column": msg("Standard column"),
    "reference_column": msg("Reference value column"),
    "ignore_columns": msg("Columns to ignore"),
}
OUTPUT_FIELDS: Mapping[str, Message] = {
    "rules": msg("Rule set"),
    "confidence": msg("Confidence level"),
    "interval_months": msg("Months until the next study"),
    "language": msg("Language"),
    "paper": msg("Paper size"),
    "logo": msg("Logo"),
    "form_number": msg("Form number"),
    "templates": msg("Folder of own templates"),
}
LABELS = {**HEADER_FIELDS, **READING_FIELDS, **COLUMN_FIELDS, **OUTPUT_FIELDS}
