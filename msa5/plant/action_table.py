"""The user's table of actions, and the one that a review offers to start with."""

from __future__ import annotations

import io
from collections.abc import Iterator, Sequence
from pathlib import Path

from msa5.document.excel import HEAD_STYLE, RESULTS_MARK, new_workbook
from msa5.loader.cells.sheet import Sheet
from msa5.loader.vocabulary import word_key
from msa5.plant.identity import ids_in, stated
from msa5.plant.points import CONCERNS
from msa5.plant.records import Action
from msa5.plant.state import Standing
from msa5.plant.user_tables import (
    GAUGE_ID,
    OWNER,
    Columns,
    Read,
    columns_note,
    date_at,
    headings,
    named_columns,
    tables_in,
)
from msa5.text.addresses import refusal
from msa5.text.errors import InputError
from msa5.text.messages import Language, msg
from msa5.text.pool import id_text

# As word keys, in which "due" has lost its e.
_DONE = "closed|done|complet|erledig|abgeschlossen|abschluss|geschlossen"
_PLANNED = "target|plan|expect|estimat|forecast|schedul|du(date)?$|deadline|soll|ziel|termin|bis"
_ON_A_DAY = "(until|till|to|thru|through|bis|expir\\w*|end|ends|ende|ablauf)(date|datum)?$"
_CONCESSION = "(customer|kunden)?(concession|deviation|waiver|sonderfreigabe|abweicherlaubnis)"
_HEADINGS = {
    "gauge_id": [*GAUGE_ID, "(gauge|gage|prufmittel|messmittel|lehre)$"],
    "owner": [f"(action|person)?({OWNER})", "personincharge|assign"],
    "appraiser": [
        "(appraiser|inspector|operator|prufer|person|mitarbeiter|werker)",
        "(employee|staff|trainee|worker|associate|checker|assessor|rater|tester|bewerter|bediener|kontrolleur)",
        "name$",
    ],
    # A "Deviation" is as often what went wrong, and a concession's number or date of issue is not its end.
    "concession_until": [f"{_CONCESSION}.*{_ON_A_DAY}", f"(?!deviation$){_CONCESSION}$"],
    "due": [
        "(action|date)?(du(date|on|by)?$|deadline|targetdate|bywhen|termin|fallig|frist|zieltermin|biswann)",
        f"(?=.*({_DONE})).*({_PLANNED})|complete(by|before)$",
    ],
    # Only the day that it was done closes an action: not the day that it is planned for, nor who did it.
    "closed": [f"(?!.*({_PLANNED}|(by|von|durch|before)$))(action|date|actual)?({_DONE})"],
    "action": [
        "(corrective|abstell|korrektur)?(action|massnahme)[sn]?(taken|description)?$",
        "(task|what|was|description|beschreibung)$",
    ],
    "characteristic": [""],
    "part_number": ["", "(part|teil)$"],
}
_DATES = ("due", "closed", "concession_until")
_TEXTS = ("action", "owner", "characteristic", "part_number")
_EVERYONE = ("all", "alle", "everyone")
_OFFERED = (
    (msg("Gauge ID"), 14),
    (msg("Appraiser"), 14),
    (msg("Action"), 40),
    (msg("Owner"), 16),
    (msg("Due"), 12),
    (msg("Closed"), 12),
    (msg("Concession until"), 16),
    (msg("Characteristic"), 18),
    (msg("Part number"), 14),
    (msg("Open point"), 36),
    (msg("What would close it"), 60),
)
"""Each heading with the width of its column."""
_DATE_COLUMNS = range(4, 7)


def read_actions(path: Path, root: Path | None = None) -> Read[Action]:
    """Raises InputError if nothing of it can be read."""
    found: Read[Action] = Read()
    for sheet, header, columns in action_tables(path, root):
        found.entries.extend(_actions(sheet, header, columns, found.faults))
        found.notes.append(columns_note(path.name, sheet, header, columns))
    return found


def action_tables(path: Path, root: Path | None) -> list[tuple[Sheet, int, Columns]]:
    """Each sheet that has one, with its header's row and the column of each of `Action`'s fields."""
    tables = [table for table in tables_in(path, root, _columns) if "action" in table[2]]
    if not tables:
        raise InputError(msg('The actions table needs the columns "Gauge ID" and "Action".'))
    return tables


def _columns(sheet: Sheet, row: int) -> Columns:
    return named_columns(headings(sheet, row), _HEADINGS)


def _actions(sheet: Sheet, header: int, columns: Columns, faults: list[InputError]) -> Iterator[Action]:
    """A row must name its gauge itself: taking the one above could close another gauge's failure."""
    for row in range(header + 1, len(sheet.codes)):
        if sheet.text(row, columns["gauge_id"]) == sheet.text(header, columns["gauge_id"]):
            continue
        texts = {name: id_text(sheet.text(row, column)) for name, column in columns.items()}
        due, closed, concession = (date_at(sheet, row, columns.get(name), faults) for name in _DATES)
        action, owner, about, part = (stated(texts.get(name, "")) for name in _TEXTS)
        if not (action or owner or due or closed or concession):
            continue
        if not stated(texts["gauge_id"]):
            faults.append(refusal(msg("The action names no gauge."), [sheet.place(row, columns["gauge_id"])]))
            continue
        if closed and not action:
            faults.append(
                refusal(msg("A closed action must say what was done."), [sheet.place(row, columns["action"])])
            )
            closed = None
        # Only a dash or "all" is no person. Any word may be one, and an action on a person closes less.
        appraiser = texts.get("appraiser", "")
        appraiser = "" if word_key(appraiser) in ("", "na", *_EVERYONE) else appraiser
        part = part if any(map(str.isdigit, part)) else ""  # "all" or a name, such as "Housing", is no number.
        for gauge in ids_in(texts["gauge_id"]):
            yield Action(gauge, appraiser, action, owner, due, closed, concession, about, part)


def offered_table(standings: Sequence[Standing], language: Language) -> bytes:
    """A workbook with a row for each open point, and for each person in it. Action, owner and dates are the user's."""
    out = io.BytesIO()
    with new_workbook(out, RESULTS_MARK) as book:
        sheet = book.add_worksheet(language.say(msg("Actions")))
        head = book.add_format(HEAD_STYLE)
        text = book.add_format({"text_wrap": True, "valign": "top", "num_format": "@"})
        date = book.add_format({"num_format": 14, "valign": "top"})  # 14 is the reader's own date format.
        for column, (heading, width) in enumerate(_OFFERED):
            sheet.set_column(column, column, width, date if column in _DATE_COLUMNS else text)
            sheet.write_string(0, column, language.say(heading), head)
        for row, cells in enumerate(_offered_rows(standings), 1):
            for column, cell in enumerate(cells):
                if cell:
                    sheet.write_string(row, column, language.say(cell), text)
        sheet.freeze_panes(1, 1)
    return out.getvalue()


def _offered_rows(standings: Sequence[Standing]) -> Iterator[list[object]]:
    for each in sorted(standings, key=lambda each: each.urgency):
        for point in (point for point in each.points if point.concern.is_open):
            found = msg("{concern}: {why}", concern=CONCERNS[point.concern], why=point.why)
            for person in point.appraisers or [""]:
                yield [
                    each.label,
                    person,
                    "",
                    "",
                    "",
                    "",
                    "",
                    each.characteristic,
                    each.part_number,
                    found,
                    point.remedy,
                ]
