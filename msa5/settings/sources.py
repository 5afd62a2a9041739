"""Where settings come from, and which source wins.

Strongest first: options; NAME.toml beside the study; the study's own header block; each msa5.toml, the nearest first.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, TypeVar

from msa5.files import read_bytes
from msa5.settings.header import HEADER_FIELDS
from msa5.settings.model import Settings
from msa5.settings.parsing import parse_toml, validated
from msa5.settings.plant import OUTSIDE_KEYS, Ignored
from msa5.settings.rules import BUILT_IN, RuleSet, built_in_rules
from msa5.text.decoding import open_text
from msa5.text.errors import InputError
from msa5.text.messages import Message, msg

FOLDER_FILE = "msa5.toml"
KEY_ENDINGS = (".key.xlsx", ".key.ods", ".key.xls")
"""The key of the blind worksheet NAME.xlsx lies beside it, with one of these after NAME."""
_ONE_STUDY_ONLY = (
    "accept",
    "limits",
    "date",
    "purpose",
    "studied_limit",
    "kind",
    "trials",
    "select",
    "key",
    "ignore_ranges",
    "extra_ranges",
)
Parsed = TypeVar("Parsed")


@dataclass(frozen=True)
class Sources:
    """The settings around one study. `root`, if given, is the folder that no path may leave."""

    stated: Mapping[str, Any] = field(default_factory=dict)
    defaults: Mapping[str, Any] = field(default_factory=dict)
    files: tuple[Path, ...] = ()
    root: Path | None = None
    uploaded_rules: RuleSet | None = None
    uploaded_logo: bytes | None = None
    uploaded_key: bytes | None = None
    key_beside: Path | None = None

    @classmethod
    def around(cls, path: Path, options: Mapping[str, Any], root: Path | None = None) -> Sources:
        """The sources for a study file or, if `path` is a folder, for the folder as a whole."""
        path = path.absolute()
        own = [] if path.is_dir() else [file for file in [path.with_suffix(".toml")] if _exists(file, root)]
        folder = (path if path.is_dir() else path.parent).resolve()
        shared = [file for each in (folder, *folder.parents) if _exists(file := each / FOLDER_FILE, root)]
        defaults: dict[str, Any] = {}
        for file in reversed(shared):
            defaults |= _folder_settings(file, root)
        stated = _own_settings(own[0], root, is_outside=path.suffix.lower() == ".pdf") if own else {}
        keys = (path.parent / (path.stem + ending) for ending in KEY_ENDINGS)
        key = next(filter(Path.is_file, keys), None)
        return cls({**stated, **options}, defaults, (*own, *shared), root, key_beside=key)

    @classmethod
    def salvaged(cls, path: Path, root: Path | None) -> Sources:
        """For a study whose settings are at fault: those header fields of its own TOML file that are valid."""
        stated = {}
        with suppress(InputError):
            for key, value in _read(path.with_suffix(".toml"), root, parse_toml).items():
                with suppress(InputError):
                    validated(Settings, {key: value})
                    stated[key] = value
        return cls({key: stated[key] for key in stated.keys() & {*HEADER_FIELDS, "interval_months"}})

    def for_upload(self, language: str, rules: RuleSet | None, logo: bytes | None) -> Sources:
        """Uploaded rules and logo win over any that a setting names. The page's language is the weakest default."""
        return replace(self, defaults={"language": language, **self.defaults}, uploaded_rules=rules, uploaded_logo=logo)

    def settings(self, header_block: Mapping[str, Any] | None = None) -> Settings:
        return validated(Settings, {**self.defaults, **(header_block or {}), **self.stated})

    def overridden(self, header_block: Mapping[str, Any]) -> list[Message]:
        """The header fields in which the stated settings differ from the study's own header block."""
        both = [key for key in HEADER_FIELDS if key in header_block and key in self.stated]
        own, stated = (validated(Settings, {key: each[key] for key in both}) for each in (header_block, self.stated))
        return [HEADER_FIELDS[key] for key in both if getattr(own, key) != getattr(stated, key)]

    def rules(self) -> RuleSet:
        if self.uploaded_rules:
            return self.uploaded_rules
        name = self.settings().rules
        if name.lower() in BUILT_IN:
            return built_in_rules(name.lower())
        if not name.lower().endswith(".toml"):
            problem = msg("The rules are {names} or a TOML file, not {value:q}.", names=", ".join(BUILT_IN), value=name)
            raise InputError(problem, "rules")
        return _read(Path(name), self.root, lambda content: parse_rules(content, Path(name).stem))

    def logo(self) -> bytes | None:
        if self.uploaded_logo:
            return self.uploaded_logo
        logo = self.settings().logo
        return _read(Path(logo), self.root, clean_picture) if logo else None

    def key_file(self) -> Path | None:
        named = self.settings().key
        return Path(named).absolute() if named else self.key_beside

    def key(self, parse: Callable[[bytes], Parsed]) -> Parsed | None:
        """The key of a blind worksheet, if there is one."""
        if self.uploaded_key:
            return parse(self.uploaded_key)
        file = self.key_file()
        return _read(file, self.root, parse) if file else None

    def templates(self) -> Mapping[str, str]:
        """The user's templates, by name."""
        if not (folder := self.settings().templates):
            return {}
        check_inside(Path(folder), self.root)
        if not (found := self._template_files()):
            raise InputError(msg("The folder {folder} holds no .html template.", folder=folder), "templates")
        return {file.name: _read(file, self.root, _template_text) for file in found}

    def inputs(self) -> tuple[Path, ...]:
        """Every file that the settings depend on."""
        settings = self.settings()
        named = [name for name in (settings.rules, settings.logo) if name and name.lower() not in BUILT_IN]
        named += [settings.master] if settings.master else []
        named += [str(key)] if (key := self.key_file()) else []
        return (*self.files, *(Path(name).absolute() for name in named), *self._template_files())

    def _template_files(self) -> list[Path]:
        folder = self.settings().templates
        return sorted(Path(folder).absolute().glob("*.html")) if folder else []


def parse_rules(content: bytes, name: str) -> RuleSet:
    return validated(RuleSet, {"name": name, **parse_toml(content)})


def lies_outside(path: Path, root: Path | None) -> bool:
    return root is not None and not path.resolve().is_relative_to(root.resolve())


def check_inside(path: Path, root: Path | None) -> None:
    if lies_outside(path, root):
        raise InputError(
            msg("{file} lies outside the folder being served. Serve a folder that holds it.", file=path.name)
        )


def shown_name(path: Path, root: Path | None) -> str:
    return path.name if root else str(path)


def _exists(file: Path, root: Path | None) -> bool:
    """Notepad adds .txt to a name and Windows hides it. Passing over such a file could drop a customer's rules."""
    if file.is_file():
        return True
    if (misnamed := file.with_name(f"{file.name}.txt")).is_file():
        raise InputError(msg("Rename {file} to {name}.", file=shown_name(misnamed, root), name=file.name))
    return False


def _read(path: Path, root: Path | None, parse: Callable[[bytes], Parsed]) -> Parsed:
    check_inside(path, root)
    try:
        return parse(read_bytes(path))
    except InputError as error:
        error.name_file(shown_name(path, root))
        raise


def _folder_settings(path: Path, root: Path | None) -> dict[str, Any]:
    def parse(content: bytes) -> dict[str, Any]:
        values = parse_toml(content)
        validated(Ignored, {"ignore": values.pop("ignore", ())})
        for key in (key for key in _ONE_STUDY_ONLY if key in values):
            raise InputError(
                msg("{key} belongs to one study. Move it to the TOML file named after that study.", key=key)
            )
        return _checked(values, path)

    return _read(path, root, parse)


def _own_settings(path: Path, root: Path | None, is_outside: bool) -> dict[str, Any]:
    def parse(content: bytes) -> dict[str, Any]:
        values = parse_toml(content)
        if "ignore" in values:
            raise InputError(msg("ignore belongs in msa5.toml. To skip columns, set ignore_columns."))
        if not is_outside and values.keys() >= {"method", "verdict"}:
            problem = msg(
                "This describes a study made elsewhere, {name}. Give the table another name, or list it under ignore.",
                name=path.with_suffix(".pdf").name,
            )
            raise InputError(problem)
        return _checked({key: value for key, value in values.items() if not (is_outside and key in OUTSIDE_KEYS)}, path)

    return _read(path, root, parse)


def _checked(values: dict[str, Any], path: Path) -> dict[str, Any]:
    """The values of a settings file, with each path made to start from that file's folder."""
    settings = validated(Settings, values)
    for key in ("rules", "logo", "templates", "master", "key"):
        name = getattr(settings, key)
        if name and (key != "rules" or name.lower().endswith(".toml")):
            values[key] = str(path.parent / name)
    return values


def _template_text(content: bytes) -> str:
    return open_text(content, newline=None).read()


def clean_picture(content: bytes) -> bytes:
    """The logo as a small PNG of pixels only: a picture's metadata can hold user names and paths."""
    import io

    from PIL import Image, ImageOps

    try:
        with Image.open(io.BytesIO(content), formats=["PNG", "JPEG", "GIF", "BMP"]) as picture:
            picture.thumbnail((900, 900))
            pixels = ImageOps.exif_transpose(picture).convert("RGBA")
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        raise InputError(msg("The logo is not a PNG, JPEG, GIF or BMP picture."), "logo") from None
    clean = io.BytesIO()
    Image.frombytes("RGBA", pixels.size, pixels.tobytes()).save(clean, "PNG")
    return clean.getvalue()
