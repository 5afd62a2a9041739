"""The attribute agreement study, as the rest of msa5 sees it."""

from __future__ import annotations

from msa5.kinds.agreement import analysis, certificate, digest, packing
from msa5.kinds.agreement.analysis import rows
from msa5.kinds.agreement.analysis.result import Result
from msa5.kinds.agreement.build import assemble
from msa5.kinds.agreement.report import page_one
from msa5.kinds.agreement.study import Study
from msa5.kinds.protocol import Kind


class _Agreement:
    title = page_one.TITLE
    claims = staticmethod(assemble.claims)
    build = staticmethod(assemble.build)
    analyse = staticmethod(analysis.analyse)
    figure_rows = staticmethod(rows.figure_rows)
    document = staticmethod(certificate.document)
    summarise = staticmethod(digest.summarise)
    pack = staticmethod(packing.pack)
    unpack = staticmethod(packing.unpack)


KIND: Kind[Study, Result] = _Agreement()
