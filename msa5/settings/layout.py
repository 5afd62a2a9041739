"""A layout: where a file's tables lie, and what each of their rows and columns holds."""

from __future__ import annotations

import re
from enum import StrEnum, auto
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from msa5.settings.fields import Labels, text
from msa5.settings.header import HEADER_FIELDS
from msa5.settings.parsing import Strict
from msa5.text.addresses import END, Range, line_position
from msa5.text.errors import InputError
from msa5.text.messages import msg

MAX_TRIALS = 1000
_COLUMN, _ROW = r"[A-Za-z]{1,4}", r"[1-9]\d{0,7}"


class Role(StrEnum):
    """What a line of a table holds."""

    PART = auto()
    APPRAISER = auto()
    TRIAL = auto()
    RATING = auto()
    STANDARD = auto()
    REFERENCE = auto()
    CODE = auto()
    DEFECT = auto()
    ACCEPTED = auto()
    REJECTED = auto()
    TRIED = auto()
    FIELD = auto()
    IGNORED = auto()


KEYS = (Role.PART, Role.APPRAISER, Role.TRIAL)
"""The roles that tell which rating a cell is."""
FACTS = (Role.STANDARD, Role.REFERENCE, Role.CODE, Role.DEFECT, Role.ACCEPTED, Role.REJECTED, Role.TRIED)
"""The roles that tell something about a part."""


def _checked_ranges(texts: tuple[str, ...]) -> tuple[str, ...]:
    for each in texts:
        Range.parse(each)
    return texts


Text = Annotated[str, BeforeValidator(text)]
Ranges = Annotated[Labels, AfterValidator(_checked_ranges)]


class Line(Strict):
    """A column of a table or, in a transposed table, a row.

    Attributes
    ----------
    at
        The column's letters or the row's number.
    heading
        The text that must stand in the line's heading cells, if any is given.
    appraiser, trial
        Whose ratings of which trial the line holds, unless other lines say so.
    label
        The rating that a tick in this line stands for.
    field
        The header field that a line with the role "field" gives.
    """

    at: Text
    role: Role
    heading: Text = ""
    appraiser: Text = ""
    trial: Annotated[int, Field(ge=0, le=MAX_TRIALS)] | None = None
    label: Text = ""
    field: str = ""


class Table(Strict):
    """One table. It has `rows` or, if it is transposed, `columns`.

    Attributes
    ----------
    headings
        The rows, or columns, that hold the headings: "6:7".
    rows, columns
        Those that hold the ratings: "8:57, 60:". The last range may be open.
    captions
        Cells outside the table that name its appraiser or trial, with the text that must stand in each.
    experts
        Names in the appraiser line whose ratings are the standard.
    """

    sheet: Text = ""
    headings: Text = ""
    rows: Text = ""
    columns: Text = ""
    lines: tuple[Line, ...]
    captions: tuple[tuple[Text, Text], ...] = ()
    experts: Labels = ()

    @model_validator(mode="after")
    def _complete(self) -> Self:
        along, across = (_COLUMN, _ROW) if self.columns else (_ROW, _COLUMN)
        span = rf" ?{along}(:({along})?)? ?"
        spans = [*(self.rows or self.columns).split(","), *filter(None, [self.headings])]
        addresses = [line.at.upper() for line in self.lines]
        if (
            bool(self.rows) == bool(self.columns)
            or not all(re.fullmatch(span, each) for each in spans)
            or not all(re.fullmatch(across, each) for each in addresses)
        ):
            problem = msg(
                'A table of a layout has rows = "2:51" and lines at = "A" or, transposed, columns = "B:AY" and '
                'lines at = "1".'
            )
            raise InputError(problem, "layout")
        single = [line.role for line in self.lines if line.role in (*KEYS, *FACTS) and line.role is not Role.STANDARD]
        if not addresses or len(set(addresses)) < len(addresses) or len(set(single)) < len(single):
            problem = msg(
                "A table of a layout names each line once, and only ratings and the standard may have several lines."
            )
            raise InputError(problem, "layout")
        if any(line.field not in HEADER_FIELDS for line in self.lines if line.role is Role.FIELD):
            raise InputError(msg('A line with the role "field" names one, as in field = "gauge_id".'), "layout")
        _checked_ranges(tuple(cell for cell, _ in self.captions))
        return self


class Layout(Strict):
    """The tables of a file, and the ranges that hold nothing of the study."""

    tables: Annotated[tuple[Table, ...], Field(min_length=1)]
    ignore: Ranges = ()

    def as_setting(self) -> dict[str, Any]:
        """What TOML writes under the key `layout`."""
        return self.model_dump(mode="json", exclude_defaults=True)

    def as_toml(self) -> str:
        import tomli_w

        return tomli_w.dumps({"layout": self.as_setting()})


def spans_of(text: str) -> list[tuple[int, int]]:
    """The first and last position of each range in "8:57, 60:" or "B:K"."""
    spans = []
    for span in filter(None, map(str.strip, text.split(","))):
        first, colon, last = span.partition(":")
        spans.append((line_position(first), line_position(last or first) if last or not colon else END))
    return spans
