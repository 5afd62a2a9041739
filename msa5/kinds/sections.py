"""The sections that the reports of all kinds have alike."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from msa5.document.model import Medium, Section, Table
from msa5.kinds import all_rows
from msa5.kinds.protocol import AnyResult
from msa5.kinds.provenance import Source, reading_table
from msa5.results_table import Row
from msa5.text.messages import Language, Message, msg
from msa5.verdict import Finding

PRIVATE_MEDIA = (Medium.TERMINAL, Medium.BROWSER)
"""Only the user sees these, so only they give hints about settings."""
FINDINGS_ON_PAGE_ONE = 5
"""Page one must stay one page. The others follow in the details."""


def further_findings(findings: Sequence[Finding]) -> list[Section]:
    rows = [[each.message, each.action] for each in findings[FINDINGS_ON_PAGE_ONE:]]
    return [Section(msg("Further findings"), [Table("", [], rows, text_columns=(0, 1))])] if rows else []


def reading_section(source: Source) -> Section:
    """For the user's own screen, which may name the sheets that were ignored."""
    reading = reading_table(source, name_sheets=True)
    return Section(reading.title, [replace(reading, title="")])


def results_section(result: AnyResult) -> Section:
    rows = list(all_rows(result, Language(result.study.settings.language)))
    text_columns = [column for column, name in enumerate(Row._fields) if name != "value"]
    return Section(msg("Results table"), [Table("", [Row._fields], rows, text_columns=text_columns)])


class _Absent(Message):
    """Says why a table does not apply to a study."""


def absent(reason: Message) -> Message:
    return _Absent(reason.template, reason.parameters)


def applicable(sections: Sequence[Section], medium: Medium) -> list[Section]:
    """The user learns why a table is absent. A customer's copy leaves it out, with any section that is then empty."""
    if medium not in PRIVATE_MEDIA:
        sections = [
            replace(section, blocks=[block for block in section.blocks if not isinstance(block, _Absent)])
            for section in sections
        ]
    return [section for section in sections if section.blocks]
