"""Adding an action to the plant's actions table, and closing one.

Only tables in text files are changed, since rewriting a workbook would lose its formats and formulas. Each change is
made to the file as it is at that moment, and is read back before it replaces the file.
"""

from __future__ import annotations

import csv
import datetime as dt
import hashlib
import io
import tempfile
import threading
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from msa5.files import read_bytes, unwritable, write_whole
from msa5.loader.cells.text_file import read_text_file
from msa5.loader.cells.workbook import is_workbook
from msa5.plant.action_table import action_tables, read_actions
from msa5.plant.folder import sort_files
from msa5.plant.identity import ids_in, stated
from msa5.plant.records import Action
from msa5.results_table import spreadsheet_text
from msa5.settings.sources import check_inside
from msa5.text.errors import InputError, OutputError
from msa5.text.messages import Language, msg
from msa5.text.pool import id_text
from msa5.text.values import parse_date, tidy

OWN_TABLE = "actions.csv"
HEADINGS = {
    "gauge_id": msg("Gauge ID"),
    "appraiser": msg("Appraiser"),
    "action": msg("Action"),
    "owner": msg("Owner"),
    "due": msg("Due"),
    "closed": msg("Closed"),
    "concession_until": msg("Concession until"),
    "characteristic": msg("Characteristic"),
}
_DATES = ("due", "closed", "concession_until")
_ONE_AT_A_TIME = threading.Lock()


def key_of(action: Action) -> str:
    """Names an action by all that it says, so that one which somebody has changed is no longer found."""
    return hashlib.sha256(repr(action).encode()).hexdigest()[:16]


def typed_action(typed: Mapping[str, str]) -> Action:
    texts = {name: id_text(tidy(typed.get(name, ""))) for name in HEADINGS}
    if len(ids_in(texts["gauge_id"])) != 1 or not stated(texts["gauge_id"]):
        raise InputError(msg("Name one gauge."), "gauge_id")
    if not stated(texts["action"]):
        raise InputError(msg("Say what is to be done, or what was done."), "action")
    due, closed, concession = (_date(texts[name], name) for name in _DATES)
    owner, about = stated(texts["owner"]), stated(texts["characteristic"])
    return Action(texts["gauge_id"], stated(texts["appraiser"]), texts["action"], owner, due, closed, concession, about)


def _date(text: str, name: str) -> dt.date | None:
    try:
        date = parse_date(text) if text else None
    except InputError as error:
        raise InputError(error.message, name) from None
    if name == "closed" and date and date > dt.date.today():
        raise InputError(msg("An action cannot be closed on a day that is yet to come."), name)
    return date


def add_action(folder: Path, root: Path | None, action: Action, language: Language) -> Path:
    """Into the folder's own actions.csv, which is begun if need be. An action that is there already is not doubled."""
    path = folder / OWN_TABLE
    with _ONE_AT_A_TIME:
        content = read_bytes(path) if path.exists() else None
        table = _Table.of(path, content or _empty_table(language))
        if action not in table.actions:
            values = {name: str(value) for name in HEADINGS if (value := getattr(action, name))}
            changed = table.with_cells(None, values, language)
            if not table.reads_as(changed, [*table.actions, action]):
                raise OutputError(
                    msg("The action would not be read back as typed. Enter it in {file}.", file=path.name)
                )
            _replace(path, content, changed, root)
    return path


def close_action(folder: Path, root: Path | None, key: str, day: str, language: Language) -> Path:
    closed = _date(tidy(day), "closed") or dt.date.today()
    with _ONE_AT_A_TIME:
        for path in sort_files(folder, root).action_tables:
            content = read_bytes(path)
            for action in (each for each in _entries(path, root) if key_of(each) == key):
                if not is_workbook(content) and (
                    changed := _closing(_Table.of(path, content), action, closed, language)
                ):
                    _replace(path, content, changed, root)
                    return path
                problem = msg("msa5 does not change this row of {file}. Enter the date there.", file=path.name)
                raise OutputError(problem)
    raise OutputError(msg("Somebody has changed this action in the meantime. Nothing was written."))


def _entries(path: Path, root: Path | None) -> list[Action]:
    try:
        return read_actions(path, root).entries
    except InputError:
        return []


def _closing(table: _Table, action: Action, day: dt.date, language: Language) -> bytes | None:
    """None if no row holds this action alone: one that names several gauges would close them all."""
    wanted = list(table.actions)
    wanted[wanted.index(action)] = replace(action, closed=day)
    lines = (line for line, text in table.action_texts.items() if text == action.action)
    tried = (table.with_cells(line, {"closed": str(day)}, language) for line in lines)
    return next((content for content in tried if table.reads_as(content, wanted)), None)


def _empty_table(language: Language) -> bytes:
    """Excel opens it in columns only with the separator of its own language."""
    separator = ";" if "," in language.say(0.5) else ","
    return (separator.join(map(language.say, HEADINGS.values())) + "\r\n").encode("utf-8-sig")


def _replace(path: Path, was: bytes | None, content: bytes, root: Path | None) -> None:
    check_inside(path, root)
    try:
        if was is None:
            path.touch(exist_ok=False)
        elif path.read_bytes() != was:
            raise OutputError(msg("Somebody has changed {file} just now. Try again.", file=path.name))
    except OSError as error:
        raise unwritable(path, error) from None
    try:
        write_whole(path, content)
    except OutputError:
        if was is None:
            path.unlink(missing_ok=True)
        raise


@dataclass(frozen=True)
class _Table:
    """A text file as its lines. `header`, `columns` and the keys of `action_texts` are positions in the file."""

    name: str
    lines: Sequence[str]
    encoding: str
    separator: str
    header: int
    columns: Mapping[str, int]
    width: int
    action_texts: Mapping[int, str]
    actions: Sequence[Action]

    @classmethod
    def of(cls, path: Path, content: bytes) -> _Table:
        with tempfile.TemporaryDirectory() as scratch:
            (copy := Path(scratch, path.name)).write_bytes(content)
            try:
                (sheet, header, columns), actions = action_tables(copy, None)[0], read_actions(copy).entries
            except InputError as error:
                error.name_file(path.name)
                raise
        _, encoding, separator = read_text_file(content, "")
        return cls(
            path.name,
            io.StringIO(content.decode(encoding), newline="").readlines(),
            encoding,
            separator,
            int(sheet.rows[header]),
            {name: int(sheet.columns[column]) for name, column in columns.items()},
            int(sheet.columns[-1]) + 1,
            {int(line): id_text(sheet.text(row, columns["action"])) for row, line in enumerate(sheet.rows)},
            actions,
        )

    def with_cells(self, line: int | None, values: Mapping[str, str], language: Language) -> bytes:
        """With the values in the row that starts on this line, or else in a new one. Missing columns are added."""
        lines, end = list(self.lines), "\r\n" if self.lines[0].endswith("\r\n") else "\n"
        if not lines[-1].endswith(("\n", "\r")):
            lines[-1] += end
        added = {name: self.width + more for more, name in enumerate(n for n in values if n not in self.columns)}
        columns = {**self.columns, **added}
        self._set(lines, len(lines) if line is None else line, {columns[n]: text for n, text in values.items()}, end)
        if added:
            self._set(lines, self.header, {at: language.say(HEADINGS[name]) for name, at in added.items()}, end)
        try:
            return "".join(lines).encode(self.encoding)
        except UnicodeEncodeError:
            return "".join(lines).encode("utf-8-sig")

    def _set(self, lines: list[str], line: int, cells: Mapping[int, str], end: str) -> None:
        reader, out = csv.reader(lines[line:], delimiter=self.separator, skipinitialspace=True), io.StringIO()
        row = next(reader, [])
        row += [""] * (max(self.width, max(cells) + 1) - len(row))
        for column, text in cells.items():
            row[column] = spreadsheet_text(text)
        csv.writer(out, delimiter=self.separator, lineterminator=end).writerow(row)
        lines[line : line + reader.line_num] = [out.getvalue()]

    def reads_as(self, content: bytes, actions: Sequence[Action]) -> bool:
        return Counter(_Table.of(Path(self.name), content).actions) == Counter(actions)
