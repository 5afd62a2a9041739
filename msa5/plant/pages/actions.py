"""The review's table of actions."""

from __future__ import annotations

import datetime as dt

from msa5.document.model import NOT_APPLICABLE, Cell, Section, Table
from msa5.plant.pages.cells import joined
from msa5.plant.state import PlantState, Progress, Tracked
from msa5.settings.plant import end_of_month
from msa5.text.messages import msg
from msa5.verdict import Verdict

_MONTHS_SHOWN = 3
"""Pages show an action for so many months after it has ended. The workbook shows all."""


def section(state: PlantState, abridged: bool, is_offered: bool) -> Section:
    title, since = msg("Actions"), end_of_month(state.day, -_MONTHS_SHOWN)
    in_force = {action for each in state.standings for action in each.actions}
    shown = [
        each for each in state.actions if not abridged or (each.ended or state.day) > since or each.action in in_force
    ]
    shown.sort(key=lambda each: (list(Progress).index(each.progress), each.action.due or dt.date.max))
    if not shown:
        offer = msg("The folder has no actions table yet. actions.xlsx, beside this review, has the open points.")
        return Section(title, [offer if is_offered else msg("No action is open.")])
    rows = [
        [
            each.action.gauge_id,
            each.action.appraiser,
            each.action.action,
            each.action.owner,
            each.action.due or NOT_APPLICABLE,
            _progress(each),
            each.action.concession_until or NOT_APPLICABLE,
        ]
        for each in shown
    ]
    head = [
        msg("Gauge"),
        msg("Appraiser"),
        msg("Action"),
        msg("Owner"),
        msg("Due"),
        msg("Status"),
        msg("Concession until"),
    ]
    return Section(title, [Table("", [head], rows, text_columns=range(7))])


def _progress(tracked: Tracked) -> Cell:
    word, grade = {
        Progress.OVERDUE: (msg("Overdue"), Verdict.MARGINAL),
        Progress.OPEN: (msg("Open"), None),
        Progress.DONE: (msg("Done: passed {date}", date=tracked.ended), Verdict.ACCEPTABLE),
        Progress.CLOSED: (msg("Closed {date}", date=tracked.ended), Verdict.ACCEPTABLE),
    }[tracked.progress]
    if tracked.is_stray:
        return Cell(joined([word, msg("No gauge has this id.")]), Verdict.INCOMPLETE)
    return Cell(word, grade)
