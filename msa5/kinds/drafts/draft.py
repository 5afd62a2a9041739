"""The state of a draft, and the changes that need no look at its file."""

from __future__ import annotations

import hashlib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import PurePosixPath, PureWindowsPath
from typing import Any, Self

from pydantic import ConfigDict, Field

from msa5.loader.blind import is_key_content
from msa5.loader.cells.workbook import is_workbook
from msa5.settings import Settings
from msa5.settings.model import LABELS
from msa5.settings.parsing import Strict, parse_toml, validated
from msa5.settings.rules import BUILT_IN, RuleSet
from msa5.settings.sources import clean_picture, parse_rules
from msa5.text.errors import InputError
from msa5.text.messages import msg
from msa5.text.values import tidy

PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".bmp")
OWN_RULES = "own"
"""The value of `rules` that stands for the rule set which was handed in."""
NAME_FILES = ("logo", "templates", "key")
"""Settings that name a file. A draft opens none by name: its rules, logo and key are handed in."""
_BY_ADDRESS = ("corrections", "ignore_ranges", "extra_ranges")  # In another file they could hit other cells.


class Draft(Strict):
    """Everything but the file's content. Values are kept as typed, right or wrong, so that none is lost.

    Attributes
    ----------
    name, sha256
        Of the study's file.
    bench_sha256
        Of the file that the bench gave last, if the study was rated there.
    language
        That of its page, and of its report unless a setting gives another.
    stated
        Settings. An empty one clears what the file or the folder gives.
    rules, rules_file, logo, key
        What was handed in. The rule set counts only while `stated` chooses it.
    missing
        Files that its settings file named, and that have not been handed in.
    place
        The subfolder that it is meant for, whose msa5.toml files give its defaults.
    save_as, saved
        The name to save it under, and the SHA-256 of each file that it was saved as, by path.
    """

    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    format: int = 1
    name: str = ""
    sha256: str = ""
    bench_sha256: str = ""
    language: str = "en"
    stated: dict[str, Any] = Field(default_factory=dict)
    rules: bytes = b""
    rules_file: str = ""
    logo: bytes = b""
    key: bytes = b""
    missing: dict[str, str] = Field(default_factory=dict)
    place: str = ""
    save_as: str = ""
    saved: dict[str, str] = Field(default_factory=dict)

    @property
    def stem(self) -> str:
        return PurePosixPath(self.name).stem

    @property
    def is_from_bench(self) -> bool:
        """No longer so once another file has been handed in."""
        return bool(self.sha256) and self.sha256 == self.bench_sha256

    @property
    def rule_set(self) -> RuleSet | None:
        return parse_rules(self.rules, PurePosixPath(self.rules_file).stem) if self.rules else None

    @property
    def wants_own_rules(self) -> bool:
        return "rules" in self.stated and str(self.stated["rules"]).lower() not in BUILT_IN

    def changed(self, **fields: Any) -> Self:
        return self.model_copy(update=fields)

    def stating(self, values: Mapping[str, Any]) -> Self:
        """An empty value clears a setting that can be empty, and gives any other back to its default."""
        stated = dict(self.stated)
        for key, value in values.items():
            if key in (*LABELS, "layout", "corrections") and key not in NAME_FILES:
                stated[key] = value
                if is_empty(value) and not _can_be_empty(key, value):
                    del stated[key]
        return self.changed(stated=stated)

    def forgetting(self, *keys: str) -> Self:
        return self.changed(stated={key: value for key, value in self.stated.items() if key not in keys})

    def without_logo(self) -> Self:
        """The folder's logo does not take its place."""
        return self.changed(logo=b"", stated=self.stated | {"logo": ""})

    def begun_with(self, files: Sequence[tuple[str, bytes]]) -> tuple[Self, bytes]:
        draft, content = self.taking(files)
        if content is None:
            raise InputError(msg("Choose one study file, with its settings file if it has one, or paste cells."))
        return draft, content

    def taking(self, files: Sequence[tuple[str, bytes]]) -> tuple[Self, bytes | None]:
        """With a study, its settings, rule set, logo and key, or any of them. Also gives the study's content."""
        found: dict[str, tuple[str, bytes]] = {}
        for path, content in files:
            name = tidy(PureWindowsPath(path).name)
            if (sort := _sort_of(name, content, bool(self.sha256 or files[1:]))) in found:
                problem = msg(
                    "{names:q} cannot be taken together. Hand in one study, with its settings, rule set and logo.",
                    names=[found[sort][0], name],
                )
                raise InputError(problem)
            found[sort] = name, content
        draft = self
        if "study" in found:
            name, content = found["study"]
            draft = draft.forgetting(*_BY_ADDRESS).changed(name=name, sha256=hashlib.sha256(content).hexdigest())
        for sort in (sort for sort in ("settings", "rules", "logo", "key") if sort in found):
            name, content = found[sort]
            try:
                draft = draft._with_settings(content) if sort == "settings" else draft._with_file(sort, name, content)
            except InputError as error:
                error.name_file(name)
                raise
        return draft, found["study"][1] if "study" in found else None

    def _with_settings(self, content: bytes) -> Self:
        settings = validated(Settings, parse_toml(content))
        values = settings.model_dump(mode="json", exclude_unset=True)
        if settings.layout:
            values["layout"] = settings.layout.as_setting()
        missing = {key: PureWindowsPath(values[key]).name for key in NAME_FILES if values.get(key)}
        draft = self.without_logo() if values.get("logo") == "" else self
        if "rules" in values and settings.rules.lower() not in BUILT_IN:
            values["rules"] = OWN_RULES
            if (named := PureWindowsPath(settings.rules).name) != self.rules_file:
                draft = draft.changed(rules=b"", rules_file=named)
        return draft.stating(values).changed(missing=missing)

    def _with_file(self, sort: str, name: str, content: bytes) -> Self:
        if sort == "rules":
            parse_rules(content, name)
            return self.stating({"rules": OWN_RULES}).changed(rules=content, rules_file=name)
        missing = {key: file for key, file in self.missing.items() if key != sort}
        return self.changed(**{sort: clean_picture(content) if sort == "logo" else content}, missing=missing)


def is_empty(value: object) -> bool:
    return all(map(is_empty, value)) if isinstance(value, list | tuple) else value is None or not str(value).strip()


def _can_be_empty(key: str, value: object) -> bool:
    with suppress(InputError):
        return is_empty(Settings.model_fields[key].default) and is_empty(
            getattr(validated(Settings, {key: value}), key)
        )
    return False


def _sort_of(name: str, content: bytes, may_be_key: bool) -> str:
    """A TOML file is a rule set if it has a setting that only those have."""
    suffix = PurePosixPath(name).suffix.lower()
    if suffix in PICTURES:
        return "logo"
    if suffix != ".toml":
        with suppress(InputError):
            return "key" if may_be_key and is_workbook(content) and is_key_content(content) else "study"
        return "study"
    try:
        keys = parse_toml(content).keys()
    except InputError as error:
        error.name_file(name)
        raise
    return "rules" if keys & (RuleSet.model_fields.keys() - Settings.model_fields.keys()) else "settings"
