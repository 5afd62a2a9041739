"""Attribute agreement analysis (MSA Type 5): from a study file to an audit report.

The names below load on first use, so that the command starts at once.
"""

from __future__ import annotations

import importlib
from typing import TYPE_CHECKING, Any, overload

from msa5.text.errors import CrossCheckError, InputError, Msa5Error, OutputError
from msa5.version import __version__

if TYPE_CHECKING:
    from msa5.archive.report import write_report
    from msa5.kinds.agreement.analysis.comparisons import Comparison
    from msa5.kinds.agreement.analysis.result import Result
    from msa5.kinds.agreement.analysis.two_raters import cohen_kappa
    from msa5.kinds.agreement.planning.plan import Plan, plan, write_plan
    from msa5.kinds.agreement.study import Study
    from msa5.kinds.analytic.result import AnalyticResult
    from msa5.kinds.analytic.study import AnalyticStudy
    from msa5.kinds.loading import load_study
    from msa5.kinds.worksheet import Worksheet, write_worksheet
    from msa5.loader.questions import Question
    from msa5.plant.comparison import BeforeAfter, compare, write_comparison
    from msa5.plant.monthly import Review, review
    from msa5.plant.ppap import Package, ppap
    from msa5.stats.figures import Undefined
    from msa5.verdict import Verdict

    # For type checkers: each kind of study gives its own kind of result.
    @overload
    def analyze(study: Study) -> Result: ...
    @overload
    def analyze(study: AnalyticStudy) -> AnalyticResult: ...
    def analyze(study: Any) -> Any: ...


_HOMES = {
    "AnalyticResult": "kinds.analytic.result",
    "AnalyticStudy": "kinds.analytic.study",
    "BeforeAfter": "plant.comparison",
    "Comparison": "kinds.agreement.analysis.comparisons",
    "Question": "loader.questions",
    "Package": "plant.ppap",
    "Plan": "kinds.agreement.planning.plan",
    "Result": "kinds.agreement.analysis.result",
    "Review": "plant.monthly",
    "Study": "kinds.agreement.study",
    "Undefined": "stats.figures",
    "Verdict": "verdict",
    "Worksheet": "kinds.worksheet",
    "analyze": "kinds",
    "cohen_kappa": "kinds.agreement.analysis.two_raters",
    "compare": "plant.comparison",
    "load_study": "kinds.loading",
    "plan": "kinds.agreement.planning.plan",
    "ppap": "plant.ppap",
    "review": "plant.monthly",
    "write_comparison": "plant.comparison",
    "write_plan": "kinds.agreement.planning.plan",
    "write_report": "archive.report",
    "write_worksheet": "kinds.worksheet",
}
__all__ = [
    "AnalyticResult",
    "AnalyticStudy",
    "BeforeAfter",
    "Comparison",
    "CrossCheckError",
    "InputError",
    "Msa5Error",
    "OutputError",
    "Package",
    "Plan",
    "Question",
    "Result",
    "Review",
    "Study",
    "Undefined",
    "Verdict",
    "Worksheet",
    "__version__",
    "analyze",
    "cohen_kappa",
    "compare",
    "load_study",
    "plan",
    "ppap",
    "review",
    "write_comparison",
    "write_plan",
    "write_report",
    "write_worksheet",
]  # fmt: skip


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'msa5' has no attribute {name!r}")
    return getattr(importlib.import_module(f"msa5.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
