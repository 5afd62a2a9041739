"""The standings as one table for other programs: review.csv, and `to_frame`."""

from __future__ import annotations

import datetime as dt
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from msa5.plant.state import PlantState, Standing
from msa5.text.messages import Language

if TYPE_CHECKING:
    import pandas as pd

COLUMNS = (
    "gauge_id", "characteristic", "date", "verdict", "previous_verdict", "due", "status", "file", "gauge_name",
    "part_number", "reason", "state", "as_of", "method", "select", "open_points", "open_since", "remedy", "action",
    "action_owner", "action_due", "action_status", "concession_until", "gauge_owner", "class", "retired",
)  # fmt: skip
"""Programs rely on this order, so a new column goes at the end."""
_DATES = ("date", "due", "as_of", "open_since", "action_due", "concession_until", "retired")


def rows(standings: Iterable[Standing], state: PlantState, language: Language) -> Iterator[list[object]]:
    progress = {each.action: each.progress for each in state.actions}
    for each in standings:
        study = each.study
        actions = [action for action in each.actions if action.is_task]
        values: dict[str, object] = {
            "gauge_id": each.gauge_id,
            "characteristic": each.characteristic,
            "verdict": each.verdict,
            "previous_verdict": each.previous_verdict,
            "due": each.due,
            "status": each.status,
            "gauge_name": each.gauge_name,
            "part_number": each.part_number,
            "state": each.state,
            "as_of": state.day,
            "open_points": _joined(point.concern for point in each.points),
            "open_since": min((point.since for point in each.points if point.since), default=None),
            "remedy": " ".join(language.say(point.remedy) for point in each.points),
            "action": _joined(action.action for action in actions),
            "action_owner": _joined(action.owner for action in actions),
            "action_due": min((action.due for action in actions if action.due and not action.closed), default=None),
            "action_status": _joined(progress[action] for action in actions),
            "concession_until": each.concession_until,
            "gauge_owner": each.owner,
            "class": each.special_class,
            "retired": each.retired,
        }
        if study:
            values |= study.model_dump(include={"date", "file", "reason", "select"})
            values["method"] = study.method or study.kind
        yield [values.get(column) for column in COLUMNS]


def _joined(texts: Iterable[str]) -> str:
    return "; ".join(dict.fromkeys(filter(None, texts)))


def frame(lines: Iterable[Sequence[object]], columns: Sequence[str] = COLUMNS) -> pd.DataFrame:
    """Dates become timestamps, and all else is plain text."""
    import pandas as pd

    plain = [[cell if isinstance(cell, dt.date) else str(cell) if cell else None for cell in line] for line in lines]
    table = pd.DataFrame(plain, columns=list(columns))
    return table.assign(**{name: pd.to_datetime(table[name]) for name in _DATES if name in columns})
