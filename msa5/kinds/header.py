"""A study's header, as every kind prints it on page one and lists it in the results table."""

from __future__ import annotations

from collections.abc import Iterator

from msa5.document.model import Table
from msa5.kinds.measures import LIMITS_IN_TEXT, Notation, specification_of
from msa5.results_table import Row, rows_of
from msa5.settings import HEADER_FIELDS, Settings
from msa5.text.messages import Message, msg

Field = tuple[Message, object]
_ALWAYS_SHOWN = ("organization", "part_number", "gauge_id", "characteristic", "date")
"""An auditor looks for these even if they are blank."""
_SHOWN_ELSEWHERE = ("prepared_by", "approved_by", "notes", "unit")
_SHORT_NOTES = 240
"""In characters. Longer notes would crowd page one, and follow in the last section."""


def stated_fields(settings: Settings) -> list[Field]:
    return [
        (label, (", ".join(value) if isinstance(value, tuple) else value) or "")
        for key, label in HEADER_FIELDS.items()
        if ((value := getattr(settings, key)) or key in _ALWAYS_SHOWN) and key not in _SHOWN_ELSEWHERE
    ]


def limit_fields(settings: Settings, notation: Notation) -> list[Field]:
    """The limits, and the one that the study is confined to."""
    specification = specification_of(settings)
    fields: list[Field] = [(msg("Limits"), notation.limits(specification))] if settings.limits else []
    if specification.studied:
        fields.append((msg("Scope"), msg("only {limit}", limit=LIMITS_IN_TEXT[specification.studied])))
    return fields


def scope_caveat(settings: Settings) -> Message | None:
    """What stands in the verdict's box if the verdict does not cover the whole gauge."""
    studied = specification_of(settings).studied
    return msg("This study covers only {limit}.", limit=LIMITS_IN_TEXT[studied]) if studied else None


def running_header(settings: Settings, file_name: str) -> list[object]:
    about = (
        settings.gauge_id or settings.gauge_name or file_name,
        settings.characteristic,
        settings.date,
        settings.report_number,
    )
    return [each for each in about if each]


def notes_on_page_one(settings: Settings) -> str:
    return settings.notes if len(settings.notes) <= _SHORT_NOTES else ""


def long_notes(settings: Settings) -> list[Table]:
    is_long = settings.notes != notes_on_page_one(settings)
    return [Table(msg("Notes"), [], [[settings.notes]], style="plain")] if is_long else []


def header_rows(settings: Settings) -> Iterator[Row]:
    given = {key: value for key in (*HEADER_FIELDS, "studied_limit") if (value := getattr(settings, key))}
    texts = {key: ", ".join(value) if isinstance(value, tuple) else str(value) for key, value in given.items()}
    return rows_of("study", texts)
