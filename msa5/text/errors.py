"""The errors that msa5 raises on purpose. Each names the cause and the fix."""

from __future__ import annotations

from msa5.text.messages import Message, msg


class Msa5Error(Exception):
    """Base of all msa5 errors. `message` can be shown in any language; `str()` gives English."""

    exit_status = 2

    def __init__(self, message: Message) -> None:
        super().__init__(message)
        self.message = message
        self.language = "en"
        """The language of the settings that were in force."""

    def __str__(self) -> str:
        return str(self.message)

    def name_file(self, name: str) -> None:
        """Put the file's name in front of the message."""
        self.message = msg("{file}: {problem}", file=name, problem=self.message)


class InputError(Msa5Error, ValueError):
    """A study, a setting or a report cannot be used as it is."""

    def __init__(self, message: Message, setting: str = "", cells: tuple[tuple[str, int, int], ...] = ()) -> None:
        super().__init__(message)
        self.setting = setting
        """The setting that answers the error, if one does."""
        self.cells = cells
        """The cells at fault, as (sheet, row, column), counted from 0."""


class OutputError(Msa5Error):
    """A document cannot be made or written."""


class CrossCheckError(Msa5Error):
    """A figure of ours differs from statsmodels', so no result is given."""

    exit_status = 1
