"""The settings that say how to read a study's file."""

from __future__ import annotations

import codecs
import math
from collections.abc import Mapping
from typing import Any, Literal, Self

from pydantic import field_validator, model_validator

from msa5.settings.corrections import Corrections
from msa5.settings.fields import FilePath, Labels, Line
from msa5.settings.layout import Layout, Ranges
from msa5.settings.parsing import Strict
from msa5.text.errors import InputError
from msa5.text.messages import Message, msg
from msa5.text.values import as_text, label_key, parse_number

OPEN_LIMITS = {"none", "open", "offen", "inf", "-inf", "+inf", "infinity", "-infinity"}


class ReadingSettings(Strict):
    accept: Labels = ()
    categories: Labels = ()
    ordinal: bool = False
    order: Labels = ()
    limits: tuple[float | None, float | None] | None = None
    pass_fail: bool = True
    blank: Labels = ()
    encoding: Line = ""
    sheet: Labels = ()
    key: FilePath = ""
    part_column: Line = ""
    appraiser_column: Line = ""
    trial_column: Line = ""
    rating_columns: Labels = ()
    standard_column: Line = ""
    reference_column: Line = ""
    defect_column: Line = ""
    study_column: Line = ""
    ignore_columns: Labels = ()
    rating_headings: Literal["", "appraiser", "trial", "appraiser trial", "trial appraiser"] = ""
    transposed: bool | None = None
    extra_ranges: Ranges = ()
    ignore_ranges: Ranges = ()
    layout: Layout | None = None
    corrections: Corrections = ()
    select: Line = ""
    standard_is_vote: bool = False

    @property
    def ordered(self) -> bool:
        return self.ordinal or bool(self.order)

    @property
    def bounds(self) -> tuple[float, float]:
        """The limits, with infinity for an open one."""
        low, high = self.limits or (None, None)
        return -math.inf if low is None else low, math.inf if high is None else high

    @field_validator("limits", mode="before")
    @classmethod
    def _read_limits(cls, value: Any) -> tuple[float | None, ...] | None:
        if value is None:
            return None
        texts = [as_text(limit).strip().lower() for limit in value] if isinstance(value, list | tuple) else []
        numbers = tuple(parse_number(text) for text in texts)
        unread = [text for text, number in zip(texts, numbers, strict=True) if number is None]
        given = [number for number in numbers if number is not None]
        if len(texts) != 2 or not {"", "-", *OPEN_LIMITS}.issuperset(unread) or given != sorted(set(given)):
            raise InputError(msg('The limits are two numbers, low then high. Either may be "open".'))
        return numbers if given else None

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


READING_FIELDS: Mapping[str, Message] = {
    "accept": msg("Labels that mean a good part"),
    "categories": msg("All allowed ratings"),
    "ordinal": msg("Numeric grades are ordered"),
    "order": msg("Word grades, low to high"),
    "limits": msg("Limits for the reference values"),
    "pass_fail": msg("Some category means a good part"),
    "blank": msg("Marks that mean not rated"),
    "encoding": msg("Encoding of a text file"),
    "sheet": msg("Sheets to read"),
    "key": msg("Key file of a blind worksheet"),
    "select": msg("Which of the file's studies"),
    "standard_is_vote": msg("The standard is the appraisers' majority"),
    "rating_headings": msg("What the rating columns' headings name"),
    "transposed": msg("Each part has a column"),
    "extra_ranges": msg("Further rows of the table"),
    "ignore_ranges": msg("Cells to ignore"),
}
COLUMN_FIELDS: Mapping[str, Message] = {
    "part_column": msg("Part column"),
    "appraiser_column": msg("Appraiser column"),
    "trial_column": msg("Trial column"),
    "rating_columns": msg("Rating columns"),
    "standard_column": msg("Standard column"),
    "reference_column": msg("Reference value column"),
    "defect_column": msg("Defect class column"),
    "study_column": msg("Column that tells studies apart"),
    "ignore_columns": msg("Columns to ignore"),
}
ABOUT_THE_FILE = (
    *COLUMN_FIELDS,
    *(
        "sheet",
        "key",
        "encoding",
        "blank",
        "layout",
        "corrections",
        "select",
        "rating_headings",
        "transposed",
        "extra_ranges",
        "ignore_ranges",
    ),
)
"""The settings that say how to read the original file. They mean nothing for the data inside a report."""
