"""A blind worksheet as files."""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from msa5.files import write_whole
from msa5.kinds.agreement.planning.design import Design, Names
from msa5.kinds.agreement.planning.workbooks import workbooks
from msa5.settings import HEADER_FIELDS, Settings
from msa5.settings.parsing import validated
from msa5.settings.rules import BUILT_IN
from msa5.settings.sources import KEY_ENDINGS, Sources
from msa5.text.errors import InputError, OutputError
from msa5.text.messages import Language, Message, msg
from msa5.text.speaking import errors_in

IN_THE_WORKBOOKS = ("categories", "accept", "ordinal", "order", "limits", *HEADER_FIELDS, "language", "paper")
"""The settings that the two workbooks hold or show. Any other is kept in a settings file beside them."""


@dataclass(frozen=True)
class Worksheet:
    """What `write_worksheet` made.

    Attributes
    ----------
    path, key : pathlib.Path
        The appraisers' workbook, and the organiser's.
    settings_file : pathlib.Path or None
        The file with the settings that a workbook does not hold, such as `rules`, if there are any.
    design : Design
        The `parts`, `appraisers`, `trials` and `categories`, as they were understood.
    warnings : tuple of Message
        Why a study of this design can only end as incomplete, if it does.
    """

    path: Path
    key: Path
    settings_file: Path | None
    design: Design
    warnings: tuple[Message, ...]
    settings: Settings

    def __str__(self) -> str:
        files = [
            (msg("For the appraisers"), self.path),
            (msg("For you alone, with the standard to fill in"), self.key),
            *([(msg("Settings"), self.settings_file)] if self.settings_file else []),
        ]
        say = Language(self.settings.language).say
        return "\n".join(f"{say(label)}: {say(value)}" for label, value in (*self.design.fields, *files))


def write_worksheet(
    path: str | os.PathLike[str],
    /,
    parts: Names = 50,
    appraisers: Names = 3,
    trials: int = 3,
    *,
    seed: int | None = None,
    **settings: Any,
) -> Worksheet:
    """Make a blind, randomised workbook to collect a study in, and its key. No file is ever replaced.

    Parameters
    ----------
    path : str or path-like
        The appraisers' workbook, NAME.xlsx. The key becomes NAME.key.xlsx, unless the setting `key` names another.
    parts, appraisers : int, str or sequence
        A count, the names, or a text such as "P01-P30" or "Ana, Ben and Cem".
    trials : int
        How often each appraiser rates each part.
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
        key = Path(resolved.key) if resolved.key else path.with_name(path.stem + KEY_ENDINGS[0])
        _check_ending(key, KEY_ENDINGS[0])
        design = Design.of(parts, appraisers, trials, resolved)
        sources.rules()
        books = workbooks(design, resolved, seed)
        files = [(path, books.worksheet), (key, books.key)]
        further = _settings_text(settings, path.absolute().parent)
        settings_file = path.with_suffix(".toml") if further else None
        _write_all([*files, (settings_file, further.encode())] if settings_file else files)
    return Worksheet(path, key, settings_file, design, (), resolved)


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
