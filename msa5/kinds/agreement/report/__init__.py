"""What the report says, section by section, as tables and charts."""

from __future__ import annotations

from msa5.document.model import Section
from msa5.kinds.agreement.analysis.result import Result
from msa5.kinds.agreement.report import attention, cohen, data_sheet, method, minitab


def detail_sections(result: Result, abridged: bool) -> list[Section]:
    """The sections after the summary. `abridged` leaves out what no reader of a page could use."""
    return [
        cohen.section(result, abridged),
        minitab.section(result, abridged),
        minitab.accuracy_section(result, abridged),
        attention.section(result, abridged),
        attention.grey_zone_section(result),
    ]


def document_sections(result: Result) -> list[Section]:
    return [*detail_sections(result, abridged=True), data_sheet.section(result.study), method.section(result)]
