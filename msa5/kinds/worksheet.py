"""A worksheet as files: blind, with its key, for an agreement study, or one workbook for the analytic method."""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from msa5.files import write_whole
from msa5.kinds.agreement.planning.design import Design, Names
from msa5.kinds.agreement.planning.flawless import design_warnings
from msa5.kinds.agreement.planning.workbooks import workbooks
from msa5.loader.master import read_master
from msa5.settings import HEADER_FIELDS, Settings
from msa5.settings.parsing import validated
from msa5.settings.rules import BUILT_IN, RuleSet
from msa5.settings.sources import KEY_ENDINGS, Sources
from msa5.text.errors import InputError, OutputError
from msa5.text.messages import Language, Message, msg
from msa5.text.speaking import errors_in
from msa5.text.values import label_key

IN_THE_WORKBOOKS = (
    *("kind", "categories", "accept", "ordinal", "order", "limits", "studied_limit"),
    *(*HEADER_FIELDS, "language", "paper"),
)
"""The settings that the workbooks hold or show. Any other is kept in a settings file beside them."""
_PARTS, _APPRAISERS, _TRIALS, _ANALYTIC_TRIALS = 50, 3, 3, 20  # AIAG's designs


@dataclass(frozen=True)
class Worksheet:
    """What `write_worksheet` made.

    Attributes
    ----------
    path, key : pathlib.Path
        The appraisers' workbook, and the organiser's. An analytic study has no key.
    settings_file : pathlib.Path or None
        The file with the settings that a workbook does not hold, such as `rules`, if there are any.
    design : Design
        The `parts`, `appraisers`, `trials` and `categories`, as they were understood.
    warnings : tuple of Message
        Why a study of this design can only end as incomplete, if it does.
    """

    path: Path
    key: Path | None
    settings_file: Path | None
    design: Design
    warnings: tuple[Message, ...]
    settings: Settings

    def __str__(self) -> str:
        files = [
            (msg("For the appraisers") if self.key else msg("Worksheet"), self.path),
            (msg("For you alone, with the standard"), self.key),
            (msg("Settings"), self.settings_file),
        ]
        fields = self.design.fields if self.key else self.design.fields[:2]
        say = Language(self.settings.language).say
        return "\n".join(f"{say(label)}: {say(value)}" for label, value in (*fields, *files) if value)


def write_worksheet(
    path: str | os.PathLike[str],
    /,
    parts: Names | None = None,
    appraisers: Names | None = None,
    trials: int | None = None,
    *,
    seed: int | None = None,
    **settings: Any,
) -> Worksheet:
    """Make a blind, randomised workbook to collect a study in, and its key. No file is ever replaced.

    Parameters
    ----------
    path : str or path-like
        The appraisers' workbook, NAME.xlsx. The key becomes NAME.key.xlsx, unless the setting `key` names another.
    parts, appraisers : int, str or sequence, optional
        A count, the names, or a text such as "P01-P30" or "Ana, Ben and Cem". The defaults are 50, or the
        parts of the `master` file, and 3. With ``kind="analytic"`` they are 8 for each limit, and 1.
    trials : int, optional
        How often each appraiser rates each part: 3 by default, or 20 for the analytic method.
    seed : int, optional
        Makes the order and the codes repeatable.
    **settings
        Those of docs/settings.md. The categories default to OK and NOK.

    Returns
    -------
    Worksheet
        The files, the design, and any warnings about it.

    Raises
    ------
    InputError
        If the design cannot be read in exactly one way.
    OutputError
        If one of the files exists, or cannot be written.
    """
    path = Path(path)
    sources = Sources.around(path, settings)
    resolved = sources.settings()
    with errors_in(resolved.language):
        _check_ending(path, ".xlsx")
        rules, key = sources.rules(), None
        if resolved.kind == "analytic":
            design, warnings, content = _analytic(parts, appraisers, trials, seed, resolved, rules)
            files = [(path, content)]
        else:
            key = Path(resolved.key) if resolved.key else path.with_name(path.stem + KEY_ENDINGS[0])
            _check_ending(key, KEY_ENDINGS[0])
            design = _design(parts, appraisers, trials, resolved)
            warnings, books = design_warnings(design, resolved, rules), workbooks(design, resolved, seed)
            files = [(path, books.worksheet), (key, books.key)]
        further = _settings_text(settings, path.absolute().parent)
        settings_file = path.with_suffix(".toml") if further else None
        _write_all([*files, (settings_file, further.encode())] if settings_file else files)
    return Worksheet(path, key, settings_file, design, warnings, resolved)


def _design(parts: Names | None, appraisers: Names | None, trials: int | None, settings: Settings) -> Design:
    """A master set gives the parts and the categories, unless they are stated."""
    master = read_master(Path(settings.master)) if settings.master else []
    labels = {label_key(each.standard): each.standard for each in master if each.standard}
    if len(labels) > 1 and not (settings.categories or settings.order):
        settings = settings.model_copy(update={"categories": tuple(labels.values())})
    return Design.of(
        ([each.part for each in master] or _PARTS) if parts is None else parts,
        _APPRAISERS if appraisers is None else appraisers,
        _TRIALS if trials is None else trials,
        settings,
    )


def _analytic(
    parts: Names | None,
    appraisers: Names | None,
    trials: int | None,
    seed: int | None,
    settings: Settings,
    rules: RuleSet,
) -> tuple[Design, tuple[Message, ...], bytes]:
    from msa5.kinds.analytic.worksheet import default_parts, worksheet  # Other worksheets need not wait for it.

    parts = default_parts(settings) if parts is None else parts
    design = Design.of(parts, appraisers or 1, _ANALYTIC_TRIALS if trials is None else trials, settings)
    if len(design.appraisers) > 1 or settings.key:
        raise InputError(msg("An analytic study has one appraiser, and no key."), "appraisers")
    least = rules.analytic.trials
    warning = msg("Warning: with fewer than {least} trials, this study will end as incomplete.", least=least)
    content = worksheet(design.parts, design.trials, settings, seed)
    return design, (warning,) if design.trials < least else (), content


def _check_ending(path: Path, ending: str) -> None:
    if not path.name.lower().endswith(ending):
        raise InputError(msg("The name {file} must end in {endings}.", file=path, endings=ending))


def _settings_text(given: Mapping[str, Any], folder: Path) -> str:
    """The settings that the report will need and the workbooks do not hold. A path starts from the study's folder."""
    further = {key: value for key, value in given.items() if key not in IN_THE_WORKBOOKS}
    for key in further.keys() & {"key", "rules", "logo", "templates", "master"}:
        if further[key] and str(further[key]).lower() not in BUILT_IN:
            file = Path(further[key]).absolute()
            further[key] = (file.relative_to(folder) if file.is_relative_to(folder) else file).as_posix()
    return validated(Settings, further).as_toml()


def _write_all(files: list[tuple[Path, bytes]]) -> None:
    """All or none: a worksheet without its key is of no use."""
    written: list[Path] = []
    try:
        for path, content in files:
            if path.exists():
                problem = msg(
                    "{file} exists and may be needed, so it is not overwritten. Choose another name.", file=path
                )
                raise OutputError(problem)
            write_whole(path, content)
            written.append(path)
    except BaseException:
        for path in written:
            path.unlink()
        raise
