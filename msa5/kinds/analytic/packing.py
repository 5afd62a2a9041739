"""An analytic study as the file that a report carries, and the way back."""

from __future__ import annotations

import numpy as np

from msa5.document.model import Branding
from msa5.kinds.analytic.study import COLUMNS, MAX_TRIALS, AnalyticStudy
from msa5.kinds.protocol import Packed
from msa5.kinds.provenance import Source
from msa5.results_table import as_csv, csv_bytes, csv_rows
from msa5.settings.rules import RuleSet
from msa5.text.values import unguarded

ACCEPTANCES = "acceptances.csv"


def pack(study: AnalyticStudy) -> Packed:
    settings = study.settings.model_copy(update={"kind": study.kind})
    return Packed({ACCEPTANCES: csv_bytes(as_csv(COLUMNS, study.rows()))}, settings)


def unpack(packed: Packed, rules: RuleSet, source: Source, branding: Branding) -> AnalyticStudy:
    parts, values, *counts = zip(*csv_rows(packed.files[ACCEPTANCES]), strict=True)
    accepted, tried = ([int(each) for each in column] for column in counts)
    if max(map(abs, accepted + tried)) > MAX_TRIALS:
        raise ValueError("a count is too high")
    return AnalyticStudy(
        parts=tuple(map(unguarded, parts)),
        reference_values=np.array([float(each) for each in values]),
        accepted=np.array(accepted, np.int64),
        tried=np.array(tried, np.int64),
        settings=packed.settings,
        rules=rules,
        source=source,
        branding=branding,
    )
