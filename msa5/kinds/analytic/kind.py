"""The analytic study, as the rest of msa5 sees it."""

from __future__ import annotations

from msa5.kinds.analytic import build, digest, packing, report, result
from msa5.kinds.analytic.study import AnalyticStudy
from msa5.kinds.protocol import Kind


class _Analytic:
    title = report.TITLE
    claims = staticmethod(build.claims)
    build = staticmethod(build.build)
    analyse = staticmethod(result.analyse)
    figure_rows = staticmethod(result.figure_rows)
    document = staticmethod(report.document)
    summarise = staticmethod(digest.summarise)
    pack = staticmethod(packing.pack)
    unpack = staticmethod(packing.unpack)


KIND: Kind[AnalyticStudy, result.AnalyticResult] = _Analytic()
