"""The settings that say what a study is about."""

from __future__ import annotations

import datetime as dt
import re
from collections.abc import Mapping
from typing import Annotated

from pydantic import BeforeValidator, Field, ValidationInfo, field_validator

from msa5.settings.fields import Labels, Line, text
from msa5.settings.parsing import Strict
from msa5.text.errors import InputError
from msa5.text.messages import Message, msg
from msa5.text.values import AND, as_text, parse_date


class HeaderSettings(Strict):
    gauge_id: Line = ""
    gauge_name: Line = ""
    gauge_type: Line = ""
    covers: Labels = ()
    part_number: Line = ""
    part_name: Line = ""
    revision: Line = ""
    characteristic: Line = ""
    specification: Line = ""
    unit: Line = ""
    reference_source: Line = ""
    reference_uncertainty: Line = ""
    calibration_date: dt.date | None = None
    customer: Line = ""
    organization: Line = ""
    site: Line = ""
    date: dt.date | None = None
    report_number: Line = ""
    prepared_by: Line = ""
    approved_by: Line = ""
    notes: Annotated[str, BeforeValidator(text), Field(max_length=5000)] = ""

    @field_validator("covers")
    @classmethod
    def _split_covers(cls, value: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(gauge for each in value for gauge in re.split(AND, each) if gauge)

    @field_validator("date", "calibration_date", mode="before")
    @classmethod
    def _read_date(cls, value: object, info: ValidationInfo) -> dt.date | None:
        try:
            return parse_date(as_text(value)) if value else None
        except InputError as error:
            raise InputError(error.message, info.field_name or "") from None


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
    "unit": msg("Unit of measure"),
    "reference_source": msg("Reference source"),
    "reference_uncertainty": msg("Reference uncertainty"),
    "calibration_date": msg("Calibration date"),
    "date": msg("Study date"),
    "report_number": msg("Report number"),
    "prepared_by": msg("Prepared by"),
    "approved_by": msg("Approved by"),
    "notes": msg("Notes"),
}
