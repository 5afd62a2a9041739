"""What the user keeps beside the studies: the entries of the gauge list and of the actions table."""

from __future__ import annotations

import datetime as dt
from dataclasses import dataclass


@dataclass(frozen=True)
class ListedGauge:
    """A row of the gauge list. A blank characteristic, part or method stands for any."""

    gauge_id: str
    gauge_name: str = ""
    characteristic: str = ""
    part_number: str = ""
    interval_months: int | None = None
    method: str = ""
    owner: str = ""
    special_class: str = ""
    """The class of a special characteristic, such as CC or SC."""
    retired: dt.date | None = None


@dataclass(frozen=True)
class Action:
    """A row of the actions table. Without an appraiser it is an action on the gauge."""

    gauge_id: str
    appraiser: str = ""
    action: str = ""
    owner: str = ""
    due: dt.date | None = None
    closed: dt.date | None = None
    concession_until: dt.date | None = None
    characteristic: str = ""
    """Confines it to one of the gauge's characteristics."""
    part_number: str = ""
    """Confines it to some of the gauge's parts."""

    @property
    def is_task(self) -> bool:
        """A row may also record no more than a concession."""
        return bool(self.action)
