"""What the report of an agreement study says, as one Document for each medium."""

from __future__ import annotations

from dataclasses import replace

from msa5.document.model import LONGEST_NAME, Banner, Block, Chart, Document, Findings, Medium, Section, shortened
from msa5.kinds.agreement.analysis.result import Result
from msa5.kinds.agreement.report import (
    attention,
    cohen,
    criteria,
    data_sheet,
    grey_zone,
    method,
    minitab,
    page_one,
    strength,
)
from msa5.kinds.header import notes_on_page_one, running_header, scope_caveat, stated_fields
from msa5.kinds.provenance import traceability
from msa5.kinds.sections import (
    FINDINGS_ON_PAGE_ONE,
    PRIVATE_MEDIA,
    applicable,
    further_findings,
    reading_section,
    results_section,
)
from msa5.verdict import VERDICTS, Verdict

# Beyond these, the full tables would scroll out of a terminal's memory.
_TERMINAL_APPRAISERS, _TERMINAL_PARTS = 6, 200


def document(result: Result, medium: Medium) -> Document:
    study, settings = result.study, result.study.settings
    # The browser has the header in its form.
    stated = [] if medium is Medium.BROWSER else stated_fields(settings)
    return Document(
        page_one.TITLE,
        page_one.subtitle(study),
        settings,
        fields=[*stated, *page_one.design_fields(study)],
        banner=Banner(result.verdict, VERDICTS[result.verdict], result.reason, scope_caveat(settings)),
        opening=_opening(result, medium),
        sections=applicable(_sections(result, medium), medium),
        branding=study.branding,
        notes=notes_on_page_one(settings),
        running=running_header(settings, study.source.name),
        short_names={name: name for name in study.appraisers} | shortened(study.appraisers, LONGEST_NAME),
        is_study_report=True,
        roomy=page_one.is_roomy(result, has_two_charts=len(_charts(result)[0]) > 1),
        about=[result],
    )


def _leads_with_the_parts(result: Result) -> bool:
    """An incomplete study with reference values shows on page one where its parts lie."""
    return result.verdict is Verdict.INCOMPLETE and result.grey_zone is not None


def _charts(result: Result) -> tuple[list[Chart], list[Chart]]:
    """The charts of page one, and those that it has no room for."""
    leading = grey_zone.chart(result) if _leads_with_the_parts(result) else criteria.deciding_chart(result)
    charts = [chart for chart in (leading, criteria.kappa_chart(result)) if chart]
    room = 1 if result.grey_zone or len(result.study.appraisers) > criteria.FEW_APPRAISERS else 2
    return charts[:room], charts[room:]


def _opening(result: Result, medium: Medium) -> list[Block]:
    on_pages = medium is Medium.PAGES
    blocks: list[Block] = []
    if medium is Medium.TERMINAL:
        blocks.append(traceability(result.study.source, result.cross_check))
    if result.judgement.scores:
        blocks.append(page_one.scorecard(result, abridged=on_pages))
    blocks += [*strength.what_it_shows(result), *grey_zone.summary(result), *_charts(result)[0]]
    findings = page_one.findings(result)
    blocks.append(Findings(findings[:FINDINGS_ON_PAGE_ONE] if on_pages else findings))
    return [*blocks, *(result.hints if medium in PRIVATE_MEDIA else ())]


def _sections(result: Result, medium: Medium) -> list[Section]:
    study = result.study
    match medium:
        case Medium.PAGES:
            further = further_findings(page_one.findings(result))
            # The data sheet stays on one page if it can. At the end, it leaves no gap in the other sections.
            return [*further, *_details(result, abridged=True), method.section(result), data_sheet.section(study)]
        case Medium.WORKBOOK:
            details = _details(result, abridged=False)
            return [*details, data_sheet.in_full(study), method.section(result), results_section(result)]
        case Medium.TERMINAL:
            is_large = len(study.appraisers) > _TERMINAL_APPRAISERS or len(study.parts) > _TERMINAL_PARTS
            return [reading_section(study.source), *_details(result, abridged=is_large)]
        case Medium.BROWSER:
            return _details(result, abridged=True)


def _details(result: Result, abridged: bool) -> list[Section]:
    """`abridged` leaves out what no reader of a page could use."""
    kappas = cohen.section(result, abridged)
    return [
        replace(kappas, blocks=[*kappas.blocks, *_charts(result)[1]]),
        minitab.section(result, abridged),
        minitab.accuracy_section(result, abridged),
        attention.section(result, abridged),
        grey_zone.section(result, with_chart=not _leads_with_the_parts(result)),
        cohen.appendix(result, abridged),
    ]
