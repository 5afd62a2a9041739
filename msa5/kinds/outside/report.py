"""The page that introduces an outside study, with the study's own pages behind it."""

from __future__ import annotations

import hashlib

from msa5.document.model import Banner, Document, Table
from msa5.kinds.header import running_header, stated_fields
from msa5.kinds.outside.study import OutsideStudy
from msa5.text.messages import msg
from msa5.verdict import VERDICTS


def document(study: OutsideStudy) -> Document:
    settings, stated = study.settings, study.statement
    caveat = msg("Verdict and figures are as stated by the supplier. msa5 has not recomputed them.")
    return Document(
        msg("Outside study"),
        stated.method,
        settings,
        [*stated_fields(settings), (msg("Method"), stated.method)],
        Banner(stated.verdict, VERDICTS[stated.verdict], stated.result, caveat),
        [_origin(study)],
        branding=study.branding,
        notes=settings.notes,
        running=running_header(settings, study.name),
        is_study_report=True,
        roomy=True,
        foreign=study.pdf,
    )


def _origin(study: OutsideStudy) -> Table:
    """Enough for the customer to match the pages with an original that they are sent."""
    shown = msg(
        "{count} {count:page follows|pages follow}, scaled to fit. Comments and filled fields are shown; "
        "nothing else is taken.",
        count=study.pages,
    )
    rows: list[list[object]] = [
        [msg("Pages"), shown],
        [msg("Input"), study.name],
        ["SHA-256", hashlib.sha256(study.pdf).hexdigest()],
    ]
    return Table(msg("What is enclosed"), [], rows, text_columns=(0, 1), style="facts")
