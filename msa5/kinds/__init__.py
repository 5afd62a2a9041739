"""The kinds of study. Each is a folder here, loaded on first use and reached through `protocol.Kind`."""

from __future__ import annotations

import importlib
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from msa5.document.model import Document, Medium
from msa5.kinds.protocol import AnyResult, AnyStudy, Kind
from msa5.observations import Observed
from msa5.results_table import Row, rows_of
from msa5.text.messages import ENGLISH, Language

DEFAULT_KIND = "agreement"


@cache
def kind_names() -> tuple[str, ...]:
    return tuple(sorted(path.parent.name for folder in __path__ for path in Path(folder).glob("*/kind.py")))


def kind_named(name: str) -> Kind[Any, Any]:
    """Raises LookupError for a name that is no kind's, since names also come from stored files."""
    if name not in kind_names():
        raise LookupError(f"There is no kind of study named {name!r}, only {', '.join(kind_names())}.")
    kind: Kind[Any, Any] = importlib.import_module(f"{__name__}.{name}.kind").KIND
    return kind


def kind_for(observed: Observed) -> Kind[Any, Any]:
    """The kind that the setting `kind` names, or else the one that claims the data. The default is agreement."""
    if named := observed.settings.kind:
        return kind_named(named)
    others = (kind_named(name) for name in kind_names() if name != DEFAULT_KIND)
    return next((kind for kind in others if kind.claims(observed)), None) or kind_named(DEFAULT_KIND)


def kind_of(result: AnyResult) -> Kind[Any, Any]:
    return kind_named(result.study.kind)


def analyze(study: AnyStudy) -> AnyResult:
    """Compute every figure of a study, check them against statsmodels, and judge it.

    Parameters
    ----------
    study : Study
        As `load_study` returns it. Its settings hold the rule set and the confidence level.

    Returns
    -------
    Result
        The figures, unrounded, with the verdict and the findings.

    Raises
    ------
    CrossCheckError
        If statsmodels does not confirm a figure. No result is given then.

    Examples
    --------
    >>> import msa5, pandas as pd
    >>> parts = ["OK"] * 15 + ["NOK"] * 10
    >>> frame = pd.DataFrame({"Part": range(25), "A-1": parts, "A-2": parts, "Standard": parts})
    >>> result = msa5.analyze(msa5.load_study(frame))
    >>> print(result.verdict, result.cohen_standard[0].kappa)
    acceptable 1.0
    """
    result: AnyResult = kind_named(study.kind).analyse(study)
    return result


def document_of(result: AnyResult, medium: Medium = Medium.PAGES) -> Document:
    return kind_of(result).document(result, medium)


def all_rows(result: AnyResult, language: Language = ENGLISH) -> Iterator[Row]:
    """The whole results table: the figures, then the findings, how the file was read, and the cross-check."""
    yield from kind_of(result).figure_rows(result)
    for finding in result.findings:
        yield Row("finding", "", "", "", "", finding.code, language.say(finding.message), language.say(finding.action))
    notes = enumerate(result.study.source.notes(), 1)
    yield from rows_of("reading", {f"note_{number}": language.say(note) for number, note in notes})
    yield from rows_of("cross_check", vars(result.cross_check))
