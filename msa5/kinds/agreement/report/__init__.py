"""What the report of an agreement study says, as one Document for each medium."""

from __future__ import annotations

from dataclasses import replace

from msa5.document.model import LONGEST_NAME, Banner, Block, Document, Findings, Medium, Section, Table, shortened
from msa5.kinds import all_rows
from msa5.kinds.agreement.analysis.result import Result
from msa5.kinds.agreement.report import attention, cohen, data_sheet, method, minitab, page_one
from msa5.kinds.provenance import reading_table, traceability
from msa5.results_table import Row
from msa5.text.messages import Language, msg
from msa5.verdict import VERDICTS

# Beyond these, the full tables would scroll out of a terminal's memory.
_TERMINAL_APPRAISERS, _TERMINAL_PARTS = 6, 200


def document(result: Result, medium: Medium) -> Document:
    study, settings = result.study, result.study.settings
    about = (
        settings.gauge_id or settings.gauge_name or study.source.name,
        settings.characteristic,
        settings.date,
        settings.report_number,
    )
    return Document(
        page_one.TITLE,
        page_one.SUBTITLE,
        settings,
        # The browser has the header in its form.
        fields=page_one.design_fields(study) if medium is Medium.BROWSER else page_one.header_fields(study),
        banner=Banner(result.verdict, VERDICTS[result.verdict], result.reason, result.judgement.fragile),
        opening=_opening(result, medium),
        sections=_sections(result, medium),
        branding=study.branding,
        notes=page_one.notes_on_page_one(study),
        running=[each for each in about if each],
        short_names={name: name for name in study.appraisers} | shortened(study.appraisers, LONGEST_NAME),
        is_study_report=True,
        roomy=page_one.is_roomy(result),
        about=[result],
    )


def _opening(result: Result, medium: Medium) -> list[Block]:
    on_pages = medium is Medium.PAGES
    blocks: list[Block] = []
    if medium is Medium.TERMINAL:
        blocks.append(traceability(result.study.source, result.cross_check))
    if result.judgement.scores:
        blocks.append(page_one.scorecard(result, abridged=on_pages))
    if chart := page_one.kappa_chart(result):
        blocks.append(chart)
    return [*blocks, Findings(result.findings[: page_one.FINDINGS_ON_PAGE_ONE] if on_pages else result.findings)]


def _sections(result: Result, medium: Medium) -> list[Section]:
    study = result.study
    match medium:
        case Medium.PAGES:
            return [*_details(result, abridged=True), data_sheet.section(study), method.section(result)]
        case Medium.WORKBOOK:
            details = _details(result, abridged=False)
            return [*details, data_sheet.in_full(study), method.section(result), _results_table(result)]
        case Medium.TERMINAL:
            reading = reading_table(study.source, name_sheets=True)
            is_large = len(study.appraisers) > _TERMINAL_APPRAISERS or len(study.parts) > _TERMINAL_PARTS
            return [Section(reading.title, [replace(reading, title="")]), *_details(result, abridged=is_large)]
        case Medium.BROWSER:
            return _details(result, abridged=True)


def _details(result: Result, abridged: bool) -> list[Section]:
    """`abridged` leaves out what no reader of a page could use."""
    return [
        cohen.section(result, abridged),
        minitab.section(result, abridged),
        minitab.accuracy_section(result, abridged),
        attention.section(result, abridged),
        attention.grey_zone_section(result),
    ]


def _results_table(result: Result) -> Section:
    rows = list(all_rows(result, Language(result.study.settings.language)))
    text_columns = [column for column, name in enumerate(Row._fields) if name != "value"]
    return Section(msg("Results table"), [Table("", [Row._fields], rows, text_columns=text_columns)])
