"""What the review keeps of one study: small, worded, and the same whether it is fresh or from the cache."""

from __future__ import annotations

import datetime as dt
from pathlib import PurePosixPath

from msa5.kinds import kind_of
from msa5.kinds.protocol import AnyResult, Digest
from msa5.settings import Settings
from msa5.settings.rules import MISS_RATE_ALARM
from msa5.text.messages import Language


class Summary(Digest):
    """`verdict` is None for a file that could not be analysed; `reason` then gives the cause."""

    file: str
    gauge_id: str = ""
    gauge_name: str = ""
    covers: tuple[str, ...] = ()
    characteristic: str = ""
    part_number: str = ""
    date: dt.date | None = None
    interval_months: int | None = None
    report: str = ""
    """The study's PDF, relative to the review."""

    @property
    def is_future(self) -> bool:
        return bool(self.date and self.date > dt.date.today())

    @property
    def has_unjudged_misses(self) -> bool:
        """Under rules that ignore the miss rate."""
        return self.miss_limit is None and (self.miss_rate or 0) > MISS_RATE_ALARM

    @property
    def problem(self) -> str:
        """The cause of an unreadable file, led by its path."""
        return f"{self.file}: {self.reason.removeprefix(PurePosixPath(self.file).name + ': ')}"


def _header(file: str, settings: Settings) -> dict[str, object]:
    return {"file": file, **settings.model_dump(include=set(Summary.model_fields) - {"rules"}, exclude_unset=True)}


def unreadable(file: str, settings: Settings, cause: str) -> Summary:
    return Summary.model_validate({**_header(file, settings), "reason": cause})


def summarise(file: str, result: AnyResult, language: Language) -> Summary:
    digest = kind_of(result).summarise(result, language)
    return Summary.model_validate(_header(file, result.study.settings) | digest.model_dump())
