"""The page that introduces an outside study, with the study's own pages behind it."""

from __future__ import annotations

from msa5.document.model import Banner, Document
from msa5.kinds.outside.study import OutsideStudy
from msa5.settings import HEADER_FIELDS
from msa5.text.messages import Text, msg
from msa5.verdict import VERDICTS

_IN_THE_SIGN_OFF = ("prepared_by", "approved_by")


def document(study: OutsideStudy) -> Document:
    settings, stated = study.settings, study.statement
    fields: list[tuple[Text, object]] = [
        (label, value)
        for key, label in HEADER_FIELDS.items()
        if (value := getattr(settings, key)) and key not in (*_IN_THE_SIGN_OFF, "notes")
    ]
    caveat = msg("Verdict and figures are as stated by the supplier. msa5 has not recomputed them.")
    about = (settings.gauge_id or settings.gauge_name, settings.characteristic, settings.date)
    return Document(
        msg("Outside study"),
        stated.method,
        settings,
        [*fields, (msg("Method"), stated.method)],
        Banner(stated.verdict, VERDICTS[stated.verdict], stated.result, caveat),
        branding=study.branding,
        notes=settings.notes,
        running=[each for each in about if each],
        is_study_report=True,
        roomy=True,
        foreign=study.pdf,
    )
