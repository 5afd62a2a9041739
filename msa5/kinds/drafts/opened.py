"""A draft read with its file and its folder: all that a page shows, and all that can be taken away from it."""

from __future__ import annotations

import hashlib
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import Any

from msa5.kinds import analyze
from msa5.kinds.drafts import layouts
from msa5.kinds.drafts.draft import Draft, is_empty
from msa5.kinds.loading import Reader
from msa5.kinds.protocol import AnyResult
from msa5.loader.cells import read_cells
from msa5.loader.cells.sheet import Sheet
from msa5.loader.corrections import corrected, find_cell
from msa5.loader.header_block import SEPARATING
from msa5.settings import HEADER_FIELDS, Settings
from msa5.settings.parsing import validated
from msa5.settings.sources import KEY_ENDINGS, Sources
from msa5.text.addresses import Range
from msa5.text.errors import InputError, Msa5Error
from msa5.text.messages import msg
from msa5.text.values import tidy


@dataclass
class Opened:
    """`folder` is the one that the draft is meant for, if any, and `root` the folder that no path may leave.

    Attributes
    ----------
    refused
        The settings that cannot be used as they were typed, each with its error.
    problem
        Why the file gives no study.
    result
        None if there is a problem, or if a refused setting could change a figure.
    """

    draft: Draft
    content: bytes
    folder: Path | None = None
    root: Path | None = None
    refused: dict[str, InputError] = field(init=False, default_factory=dict)
    problem: Msa5Error | None = field(init=False, default=None)
    result: AnyResult | None = field(init=False, default=None)
    reader: Reader = field(init=False, default_factory=lambda: Reader(Sources()))

    def __post_init__(self) -> None:
        try:
            self.reader = Reader(self._sources())
            result = analyze(self.reader.read_bytes(self.content, self.draft.name))
            self.result = result if self.refused.keys() <= HEADER_FIELDS.keys() else None
        except Msa5Error as error:
            self.problem = error

    def _sources(self) -> Sources:
        draft, usable = self.draft, {}
        for key, typed in draft.stated.items():
            value = layouts.as_setting(typed) if key == "layout" else typed
            try:
                validated(Settings, {key: value})
                usable[key] = self._master(str(value)) if key == "master" and value else value
            except InputError as error:
                self.refused[key] = error
        own_rules = draft.rule_set if draft.wants_own_rules else None
        if draft.wants_own_rules:
            usable.pop("rules", None)
            if not own_rules:
                name = draft.rules_file
                problem = msg("Hand in the rule set {name:q}, or choose another.", name=name)
                self.refused["rules"] = InputError(problem, "rules")
        sources = Sources.around(self.folder, usable, self.root) if self.folder else Sources(usable)
        sources = replace(sources, uploaded_key=draft.key or None)
        return sources.for_upload(draft.language, own_rules, draft.logo or None)

    def _master(self, name: str) -> str:
        if not self.folder:
            raise InputError(msg("Master parts are read from the plant's folder. Start msa5 with that folder."))
        return str(self.folder / name)

    @property
    def is_finished(self) -> bool:
        return self.result is not None and not self.refused

    @cached_property
    def stamp(self) -> str:
        return stamp_of(self.result) if self.result and self.is_finished else ""

    @cached_property
    def original(self) -> list[Sheet]:
        """The cells before any correction. There are none if the file cannot be opened."""
        with suppress(InputError):
            return read_cells(self.content, self.reader.sources.settings(), self.draft.name)[0]
        return []

    @property
    def corrected(self) -> list[Sheet]:
        """The file's own cells with the corrections. A blind worksheet keeps its codes."""
        return corrected(self.original, self.reader.sources.settings().corrections)[0]

    @property
    def sheets(self) -> list[Sheet]:
        return self.reader.sheets or self.original

    @property
    def studies(self) -> list[str]:
        """The names of the file's studies, if it has several."""
        found = self.reader.contents.studies if self.reader.contents else []
        return [study.name for study in found] if len(found) > 1 else []

    @property
    def fixed(self) -> Sequence[str]:
        """The fields that tell a file's studies apart. One typed value would make them all the same study."""
        return [key for key in SEPARATING if key not in self.draft.stated] if self.studies else []

    @cached_property
    def inherited(self) -> dict[str, Any]:
        """The settings that hold where the draft states none: those of the file's header block and of the folder."""
        sources = self.reader.sources
        select = {key: sources.stated[key] for key in ("select",) if key in sources.stated}
        reader = replace(self.reader, sources=replace(sources, stated=select), sheets=self.sheets)
        with suppress(InputError):
            first, *others = (each.model_dump(exclude_unset=True) for each in reader.settings_so_far())
            return {key: value for key, value in first.items() if all(each.get(key) == value for each in others)}
        return {}

    @property
    def layout(self) -> layouts.Typed:
        """As typed, or else as it was found, or else a table without roles to start from."""
        stated, found = self.draft.stated, self.reader.layout
        has_short_forms = any(not is_empty(stated.get(key)) for key in layouts.SHORT_FORMS)
        if "layout" in stated and not (found and has_short_forms and "layout" not in self.refused):
            return dict(stated["layout"])
        if found:
            own = self.reader.sources.settings().ignore_ranges
            return found.as_setting() | {"ignore": [each for each in found.ignore if each not in own]}
        faulty = {sheet for sheet, _, _ in getattr(self.problem, "cells", ())}
        filled = sorted((sheet for sheet in self.sheets if sheet.codes.size), key=lambda each: each.name not in faulty)
        return {"tables": [layouts.new_table(sheet) for sheet in filled[:1]]}

    def with_layout_edit(self, path: Sequence[str], value: str) -> Draft:
        layout = layouts.edited(self.layout, self.sheets, path, value)
        draft = self.draft.forgetting("layout", *layouts.SHORT_FORMS)
        return draft.stating({"layout": layout}) if layout["tables"] else draft

    def with_correction(self, cell: str, text: str) -> Draft:
        """Typing what the file has takes a correction back."""
        number, place, _ = find_cell(self.sheets, cell)
        if self.sheets[number].name not in (sheet.name for sheet in self.original):
            raise InputError(msg("This cell is in the key. Correct it there, and drop the key here again."))
        _, _, was = find_cell(self.original, cell)
        address = str(Range(place.sheet, place.row, place.column, place.row, place.column))
        others = [each for each in self.draft.stated.get("corrections", []) if each["cell"] != address]
        corrections = others + [{"cell": address, "was": was, "now": tidy(text)}] * (tidy(text) != was)
        validated(Settings, {"corrections": corrections})
        return self.draft.stating({"corrections": corrections})

    def for_another_file(self) -> Draft:
        """A layout of its own holds for the next file only if that has the same headings."""
        if "layout" not in self.draft.stated:
            return self.draft
        return self.draft.stating({"layout": layouts.with_headings(self.draft.stated["layout"], self.sheets)})

    def settings_file(self, **paths: str) -> bytes:
        """What makes the original file give this result, with `paths` for rules and logo.

        It repeats nothing from the header block or the folder, since a copy would hide later changes there. It has no
        `select`, which would hide the file's other studies.
        """
        import tomli_w

        stated = self.for_another_file().forgetting("select").stated
        values = validated(Settings, stated).model_dump(exclude_unset=True)
        if values.get("layout"):
            values["layout"] = stated["layout"]
        if "limits" in values:
            values["limits"] = ["open" if limit is None else limit for limit in values["limits"] or (None, None)]
        written = {
            key: "" if value is None else value
            for key, value in values.items()
            if not is_empty(stated[key]) or not is_empty(self.inherited.get(key))
        }
        if self.result and self.result.study.settings.language != self._folder_language:
            written["language"] = self.result.study.settings.language
        return tomli_w.dumps(written | paths).encode()

    @property
    def _folder_language(self) -> str:
        return (Sources.around(self.folder, {}, self.root) if self.folder else Sources()).settings().language

    def companions(self, stem: str) -> dict[str, bytes]:
        """By name: the rule set, logo and key, if they were handed in, and last the settings file."""
        import tomli_w

        files, paths = {}, {}
        if self.draft.wants_own_rules and (rules := self.draft.rule_set):
            paths["rules"] = f"{stem}.rules.toml"
            files[paths["rules"]] = tomli_w.dumps(rules.model_dump(exclude_unset=True, exclude_none=True)).encode()
        if self.draft.logo:
            paths["logo"] = f"{stem}.logo.png"
            files[paths["logo"]] = self.draft.logo
        if self.draft.key:
            files[stem + KEY_ENDINGS[0]] = self.draft.key
        return files | {f"{stem}.toml": self.settings_file(**paths)}

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.draft.name).suffix.lower()


def stamp_of(result: AnyResult) -> str:
    """Equal only while everything that goes into the report is unchanged, the folder's defaults included."""
    study = result.study
    parts = study.settings, study.rules, study.branding, study.source, result.verdict, result.reason
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:20]
