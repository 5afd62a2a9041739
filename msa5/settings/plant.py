"""The settings that say what a study means for the plant, and the calendar that its intervals count by."""

from __future__ import annotations

import calendar
import datetime as dt
from collections.abc import Mapping
from typing import Annotated, Literal

from pydantic import BeforeValidator

from msa5.settings.fields import FilePath, Labels
from msa5.settings.parsing import Strict
from msa5.text.messages import Message, msg

Purpose = Literal["", "gauge", "appraiser"]
OUTSIDE_KEYS = ("method", "verdict", "result")
"""What the settings file of a study made elsewhere states besides the usual header."""


class PlantSettings(Strict):
    purpose: Annotated[Purpose, BeforeValidator(lambda purpose: str(purpose).strip().lower())] = ""
    master: FilePath = ""


class Ignored(Strict):
    """The one key of msa5.toml that is about the folder, and so reaches no study's settings."""

    ignore: Labels = ()


PLANT_FIELDS: Mapping[str, Message] = {
    "purpose": msg("Purpose: gauge or appraiser"),
    "master": msg("File of master parts"),
}


def end_of_month(date: dt.date, months_later: int = 0) -> dt.date:
    year, month = divmod(date.year * 12 + date.month - 1 + months_later, 12)
    return dt.date(year, month + 1, calendar.monthrange(year, month + 1)[1])


def add_months(date: dt.date, months: int) -> dt.date:
    end = end_of_month(date, months)
    return end.replace(day=min(date.day, end.day))
