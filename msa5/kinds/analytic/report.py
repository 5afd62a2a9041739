"""What the report of an analytic study says, as one Document for each medium."""

from __future__ import annotations

from msa5.document.model import Banner, Block, Document, Findings, Medium, Section
from msa5.kinds.analytic import details, page_one
from msa5.kinds.analytic.result import AnalyticResult
from msa5.kinds.header import notes_on_page_one, running_header, scope_caveat, stated_fields
from msa5.kinds.provenance import traceability
from msa5.kinds.sections import FINDINGS_ON_PAGE_ONE, PRIVATE_MEDIA, further_findings, reading_section, results_section
from msa5.text.messages import msg
from msa5.verdict import VERDICTS

TITLE = msg("Attribute Gauge Study (Analytic Method)")
_ROOMY_FINDINGS = 3
"""With more findings, page one has no room for larger type."""


def document(result: AnalyticResult, medium: Medium) -> Document:
    study, settings = result.study, result.study.settings
    # The browser has the header in its form.
    stated = [] if medium is Medium.BROWSER else stated_fields(settings)
    return Document(
        TITLE,
        msg("Bias and repeatability at the limits · AIAG-style report"),
        settings,
        fields=[*stated, *page_one.design_fields(study)],
        banner=Banner(result.verdict, VERDICTS[result.verdict], result.reason, scope_caveat(settings)),
        opening=_opening(result, medium),
        sections=_sections(result, medium),
        branding=study.branding,
        notes=notes_on_page_one(settings),
        running=running_header(settings, study.source.name),
        is_study_report=True,
        roomy=len(result.findings) <= _ROOMY_FINDINGS and not settings.notes,
        about=[result],
    )


def _opening(result: AnalyticResult, medium: Medium) -> list[Block]:
    blocks: list[Block] = [traceability(result.study.source, result.cross_check)] if medium is Medium.TERMINAL else []
    blocks += [page_one.scorecard(result), *page_one.what_it_shows(result)]
    blocks += [*page_one.deciding_chart(result), page_one.performance_curve(result)]
    blocks.append(Findings(result.findings[:FINDINGS_ON_PAGE_ONE] if medium is Medium.PAGES else result.findings))
    return [*blocks, *(result.hints if medium in PRIVATE_MEDIA else ())]


def _sections(result: AnalyticResult, medium: Medium) -> list[Section]:
    figures = [details.line_section(result), details.data_section(result)]
    match medium:
        case Medium.PAGES:
            return [*further_findings(result.findings), *figures, details.method_section(result)]
        case Medium.WORKBOOK:
            return [*figures, details.method_section(result), results_section(result)]
        case Medium.TERMINAL:
            return [reading_section(result.study.source), *figures]
        case Medium.BROWSER:
            return figures
