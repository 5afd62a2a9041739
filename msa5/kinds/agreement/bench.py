"""Rating at the bench: each appraiser is led through the parts in blind random order, and each rating is kept at once.

A bench is a folder. `plan.json` holds the design with every order, and each appraiser has a file with one byte for
each rating. A byte is written whole or not at all, so a study survives the loss of the process or of power.
"""

from __future__ import annotations

import csv
import datetime as dt
import io
import os
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from msa5.files import make_folder, unwritable, write_whole
from msa5.kinds.agreement.planning.design import Design
from msa5.kinds.agreement.planning.flawless import design_warnings
from msa5.kinds.agreement.planning.order import blind_order
from msa5.loader.headings import read_heading
from msa5.loader.vocabulary import Sense
from msa5.results_table import as_csv, csv_bytes
from msa5.settings import Settings
from msa5.settings.layout import Role
from msa5.settings.parsing import Strict, validated
from msa5.settings.rules import RuleSet
from msa5.text.addresses import column_letters
from msa5.text.errors import InputError
from msa5.text.messages import Language, Message, msg
from msa5.text.values import label_key, name_key, parse_measurement, tidy

PLAN = "plan.json"
_COLUMNS = {
    Role.PART: msg("Part"),
    Role.APPRAISER: msg("Appraiser"),
    Role.TRIAL: msg("Trial"),
    Role.RATING: msg("Rating"),
    Role.STANDARD: msg("Standard"),
    Role.REFERENCE: msg("Reference value"),
}
_FIRST_CODE = ord("A")  # Any byte but 0, which a file system may pad a file with after a crash


class Known(Strict):
    """What is known of a part, and hidden from the appraisers."""

    standard: str = ""
    value: str = ""


class Schedule(Strict):
    """`orders` has, for each appraiser, the parts' numbers in the order of rating, one trial after the other."""

    format: int = 1
    parts: tuple[str, ...]
    known: tuple[Known, ...]
    appraisers: tuple[str, ...]
    categories: tuple[str, ...]
    orders: tuple[tuple[int, ...], ...]
    settings: dict[str, Any]


@dataclass(frozen=True)
class Turn:
    """Where an appraiser stands. `part` is empty once they have rated all, and `trial` and `place` count from 1."""

    appraiser: str
    done: int
    total: int
    part: str
    trial: int
    trials: int
    place: int
    parts: int
    last: tuple[str, str] | None
    """The part and the rating that an undo would take back."""

    @property
    def is_between_trials(self) -> bool:
        return bool(self.part) and self.done > 0 and self.place == 1


@dataclass(frozen=True)
class Bench:
    folder: Path

    @classmethod
    def set_up(cls, folder: Path, design: Design, standards: str, settings: Settings) -> Bench:
        numbers = {part: number for number, part in enumerate(design.parts)}
        orders: dict[str, list[int]] = {name: [] for name in design.appraisers}
        for each in blind_order(design):
            orders[each.appraiser].append(numbers[each.part])
        schedule = Schedule(
            parts=tuple(design.parts),
            known=(Known(),) * len(numbers),
            appraisers=tuple(design.appraisers),
            categories=tuple(design.categories),
            orders=tuple(map(tuple, orders.values())),
            settings=settings.model_dump(mode="json", exclude_unset=True) | {"categories": list(design.categories)},
        )
        schedule = _with_standards(schedule, standards)
        make_folder(folder)
        write_whole(folder / PLAN, schedule.model_dump_json().encode())
        _flush(folder / PLAN)
        return cls(folder)

    @property
    def schedule(self) -> Schedule:
        return _parsed((self.folder / PLAN).read_bytes())

    @property
    def turns(self) -> list[Turn]:
        return [self.turn(number) for number in range(len(self.schedule.appraisers))]

    @property
    def standards_text(self) -> str:
        """As `state_standards` reads it."""
        schedule, out = self.schedule, io.StringIO()
        writer = csv.writer(out, delimiter=";", lineterminator="\n")
        for part, each in zip(schedule.parts, schedule.known, strict=True):
            writer.writerow([part, each.standard, *filter(None, [each.value])])
        return out.getvalue()

    def warnings(self, rules: RuleSet) -> tuple[Message, ...]:
        """Why the study can only end as incomplete, if it does."""
        schedule = self.schedule
        settings = validated(Settings, schedule.settings)
        trials = len(schedule.orders[0]) // len(schedule.parts)
        return design_warnings(Design.of(schedule.parts, schedule.appraisers, trials, settings), settings, rules)

    def state_standards(self, text: str) -> None:
        write_whole(self.folder / PLAN, _with_standards(self.schedule, text).model_dump_json().encode())
        _flush(self.folder / PLAN)

    def turn(self, appraiser: int) -> Turn:
        schedule, ratings = self.schedule, self._ratings(appraiser)
        order, count, done = schedule.orders[appraiser], len(schedule.parts), len(ratings)
        last = (schedule.parts[order[done - 1]], schedule.categories[ratings[-1] - _FIRST_CODE]) if done else None
        part = schedule.parts[order[done]] if done < len(order) else ""
        trial, place = divmod(done, count)
        name, trials = schedule.appraisers[appraiser], len(order) // count
        return Turn(name, done, len(order), part, trial + 1, trials, place + 1, count, last)

    def rate(self, appraiser: int, done: int, category: int) -> bool:
        """`done` is how many ratings the appraiser's page knew of. If it is out of date, it showed another part."""
        turn = self.turn(appraiser)
        if done != turn.done or not turn.part or category not in range(len(self.schedule.categories)):
            return False
        self._write(appraiser, done, bytes([_FIRST_CODE + category]))
        return True

    def undo(self, appraiser: int, done: int) -> bool:
        if done != self.turn(appraiser).done or not done:
            return False
        self._write(appraiser, done - 1, b"")
        return True

    def study_file(self) -> bytes:
        """A CSV file with a row for every planned rating, so that those not made count as missing."""
        schedule = self.schedule
        say, count = Language(schedule.settings.get("language", "en")).say, len(schedule.parts)
        rows: list[list[object]] = []
        for number, (name, order) in enumerate(zip(schedule.appraisers, schedule.orders, strict=True)):
            labels = [schedule.categories[code - _FIRST_CODE] for code in self._ratings(number)]
            labels += [""] * (len(order) - len(labels))
            for trial, part, label in sorted((step // count, part, labels[step]) for step, part in enumerate(order)):
                known = schedule.known[part]
                rows.append([schedule.parts[part], name, trial + 1, label, known.standard, known.value])
        columns = self._columns()
        head = [say(_COLUMNS[role]) for role in columns.values()]
        return csv_bytes(as_csv(head, ([row[column] for column in columns] for row in rows)))

    def study_settings(self) -> dict[str, Any]:
        """The date is the day of the last rating. With a layout, no appraiser is taken for the standard by name."""
        moments = [file.stat().st_mtime for file in self.folder.glob("*.ratings")]
        date = {"date": dt.date.fromtimestamp(max(moments)).isoformat()} if moments else {}
        lines = [{"at": column_letters(at), "role": str(role)} for at, role in enumerate(self._columns().values())]
        return date | self.schedule.settings | {"layout": {"tables": [{"headings": "1", "rows": "2:", "lines": lines}]}}

    def _columns(self) -> dict[int, Role]:
        """By their place among all. One that would be empty is left out."""
        known = self.schedule.known
        has = {Role.STANDARD: any(each.standard for each in known), Role.REFERENCE: any(each.value for each in known)}
        return {place: role for place, role in enumerate(_COLUMNS) if has.get(role, True)}

    def _file(self, appraiser: int) -> Path:
        return self.folder / f"{appraiser}.ratings"

    def _ratings(self, appraiser: int) -> bytes:
        file = self._file(appraiser)
        return file.read_bytes().rstrip(b"\0") if file.exists() else b""

    def _write(self, appraiser: int, position: int, code: bytes) -> None:
        path = self._file(appraiser)
        try:
            with path.open("ab", buffering=0) as file:
                file.truncate(position)
                file.write(code)
                os.fsync(file.fileno())
        except OSError as error:
            raise unwritable(path, error) from None


def parts_named(standards: str) -> list[str]:
    """The parts of a list of standards."""
    return [row[0] for row in _rows(standards)]


def _rows(text: str) -> list[list[str]]:
    """Cells as Excel copies them, or typed with semicolons. A first line of headings is passed over."""
    separator = "\t" if "\t" in text else ";"
    try:
        rows = [[tidy(cell) for cell in row] for row in csv.reader(io.StringIO(text), delimiter=separator, strict=True)]
    except csv.Error:
        raise InputError(msg("A quotation mark in the list of parts is not closed."), "standards") from None
    rows = [row for row in rows if any(row)]
    senses = [read_heading(cell).sense for row in rows[:1] for cell in row]
    return rows[1:] if senses[:1] == [Sense.PART] or senses[1:2] == [Sense.STANDARD] else rows


def _with_standards(schedule: Schedule, text: str) -> Schedule:
    places = {name_key(part): place for place, part in enumerate(schedule.parts)}
    labels = {label_key(label): label for label in schedule.categories} | {"": ""}
    known: dict[int, Known] = {}
    for part, standard, value, *more in ([*row, "", ""] for row in _rows(text)):
        place = places.get(name_key(part))
        if place is None or place in known:
            problem = msg("{part:q} is not one of the parts, or is listed twice.", part=part)
        elif label_key(standard) not in labels:
            problem = msg(
                "The standard {label:q} of part {part} is not among the categories {names:q}.",
                label=standard,
                part=part,
                names=schedule.categories,
            )
        elif any(more) or (value and parse_measurement(value) is None):
            problem = msg("After its standard, part {part} can have only a number: its reference value.", part=part)
        else:
            known[place] = Known(standard=labels[label_key(standard)], value=value)
            continue
        raise InputError(problem, "standards")
    return schedule.model_copy(update={"known": tuple(known.get(place, Known()) for place in range(len(places)))})


@lru_cache(maxsize=8)
def _parsed(content: bytes) -> Schedule:
    return Schedule.model_validate_json(content)


def _flush(path: Path) -> None:
    with path.open("ab") as file:
        os.fsync(file.fileno())
