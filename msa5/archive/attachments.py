"""The data inside a PDF report, and the way back from it to a Study. docs/ppap.md describes the format."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from msa5.document.model import Branding
from msa5.kinds import kind_named, kind_of
from msa5.kinds.protocol import AnyResult, AnyStudy, Packed
from msa5.kinds.provenance import CrossCheck, Source
from msa5.results_table import Row, as_csv, csv_bytes, csv_rows
from msa5.settings import Settings
from msa5.settings.parsing import parse_toml, validated
from msa5.settings.reading import COLUMN_FIELDS
from msa5.settings.sources import parse_rules
from msa5.text.errors import InputError
from msa5.text.messages import Language, msg
from msa5.version import __version__

FORMAT = 1
_ONLY_KIND = "agreement"  # Format 1 names no kind.
MANIFEST, RATINGS, SETTINGS, RULES, RESULTS, LOGO = (
    "manifest.json",
    "ratings.csv",
    "ratings.toml",
    "rules.toml",
    "results.csv",
    "logo.png",
)
# These told msa5 how to read the original file, and do not apply to the clean copy.
_ABOUT_THE_ORIGINAL = (*COLUMN_FIELDS, "sheet", "encoding", "blank", "templates")


class LaterFormat(InputError):
    """The report is not at fault; this msa5 is too old for it."""


@dataclass(frozen=True)
class Stored:
    """A study as a report holds it, with what the report said about its making."""

    study: AnyStudy
    results: list[list[str]]
    cross_check: CrossCheck
    version: str
    own_blocks: tuple[str, ...]
    spelled: str


def pack(result: AnyResult, spelled: str) -> dict[str, bytes]:
    """Only the ratings leave the original file: no other sheet, remark, property or path."""
    import tomli_w

    study, source, logo = result.study, result.study.source, result.study.branding.logo
    language = Language(study.settings.language)
    kind = kind_of(result)
    packed = kind.pack(study)
    defaults = {key: Settings.model_fields[key].default for key in _ABOUT_THE_ORIGINAL}
    resolved = {"rules": RULES, "logo": LOGO if logo else ""}
    files = {
        **packed.files,
        SETTINGS: packed.settings.model_copy(update=defaults | resolved).as_toml(complete=True).encode(),
        RULES: tomli_w.dumps(study.rules.model_dump(exclude_none=True)).encode(),
        RESULTS: csv_bytes(as_csv(Row._fields, kind.figure_rows(result))),
        **({LOGO: logo} if logo else {}),
    }
    manifest = {
        "source": {"name": source.name, "sha256": source.sha256, "ignored_sheets": len(source.ignored_sheets)},
        "reading": [language.say(note) for note in source.reading],
        "doubts": [language.say(doubt) for doubt in source.doubts],
        "cross_check": vars(result.cross_check),
        "own_blocks": sorted(study.branding.templates),
        "spelled_out": spelled,
    }
    return files | {MANIFEST: manifest_bytes(manifest, files)}


def manifest_bytes(content: Mapping[str, object], files: Mapping[str, bytes]) -> bytes:
    sums = {name: hashlib.sha256(data).hexdigest() for name, data in files.items()}
    return json.dumps(
        {"format": FORMAT, "msa5": __version__, **content, "sha256": sums}, indent=1, default=str
    ).encode()


def read_manifest(content: bytes) -> dict[str, Any]:
    manifest: dict[str, Any] = json.loads(content)
    if manifest["format"] > FORMAT:
        raise LaterFormat(
            msg("The report has data format {found}, which needs a later msa5.", found=manifest["format"])
        )
    return manifest


def unpack(files: Mapping[str, bytes]) -> Stored:
    """Raises ValueError, LookupError or TypeError where the files are not as `pack` writes them."""
    manifest = read_manifest(files[MANIFEST])
    settings = validated(Settings, parse_toml(files[SETTINGS]))
    about = manifest["source"]
    reading, doubts = (tuple(map(str, manifest[key])) for key in ("reading", "doubts"))
    source = Source(
        str(about["name"]), str(about["sha256"]), reading, doubts, ("",) * min(about["ignored_sheets"], 10_000)
    )
    rules, branding = parse_rules(files[RULES], ""), Branding(files.get(LOGO))
    study = kind_named(_ONLY_KIND).unpack(Packed(files, settings), rules, source, branding)
    checked = manifest["cross_check"]
    cross_check = CrossCheck(
        int(checked["figures"]), float(checked["largest_difference"]), str(checked["statsmodels_version"])
    )
    return Stored(
        study,
        csv_rows(files[RESULTS]),
        cross_check,
        str(manifest["msa5"]),
        tuple(map(str, manifest["own_blocks"])),
        str(manifest["spelled_out"]),
    )
