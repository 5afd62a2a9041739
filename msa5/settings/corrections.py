"""Corrections to single cells, which leave the study's file as it is and are listed in the report."""

from __future__ import annotations

from typing import Annotated

from pydantic import AfterValidator, Field

from msa5.settings.fields import Line
from msa5.settings.layout import Text
from msa5.settings.parsing import Strict
from msa5.text.addresses import Range
from msa5.text.errors import InputError
from msa5.text.messages import msg

MAX_CORRECTIONS = 200
"""The report lists each. A file that needs more should be mended itself."""


def one_cell(text: str) -> Range:
    area = Range.parse(text)
    if (area.top, area.left) != (area.bottom, area.right):
        raise InputError(msg("{text:q} is not one cell. Write it like D17.", text=text))
    return area


def _checked(text: str) -> str:
    one_cell(text)
    return text


class Correction(Strict):
    """`was` is what the file holds, so that a correction never lands on a cell that has changed since."""

    cell: Annotated[Line, AfterValidator(_checked)]
    was: Text
    now: Line


Corrections = Annotated[tuple[Correction, ...], Field(max_length=MAX_CORRECTIONS)]
