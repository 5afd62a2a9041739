"""The data inside a PDF, and the way back from it to a study. docs/verify.md describes the formats."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterable, Mapping
from typing import Any

from msa5.archive.figures import VERDICT, Results, read_results
from msa5.document.model import Branding
from msa5.kinds import kind_named, kind_of
from msa5.kinds.change import Change
from msa5.kinds.protocol import AnyResult, AnyStudy, Packed
from msa5.kinds.provenance import Source
from msa5.results_table import Row, as_csv, csv_bytes
from msa5.settings import Settings
from msa5.settings.parsing import parse_toml, validated
from msa5.settings.reading import ABOUT_THE_FILE
from msa5.settings.sources import parse_rules
from msa5.text.errors import InputError
from msa5.text.messages import Language, msg
from msa5.version import __version__

FORMAT = 2
FIRST_KIND = "agreement"
"""The only kind of study in format 1, which names none."""
MANIFEST = "manifest.json"
DOCUMENT = "document.json"
SETTINGS = "ratings.toml"
RATINGS = "ratings.csv"
RULES = "rules.toml"
RESULTS = "results.csv"
LOGO = "logo.png"
# These told msa5 how to read the original file, and do not apply to the clean copy.
_ABOUT_THE_ORIGINAL = (*ABOUT_THE_FILE, "templates", "master")
_MOST_SHEETS = 10_000  # A count from a foreign file must not claim all memory.

Files = Mapping[str, bytes]


class LaterFormat(InputError):
    """The report is not at fault; this msa5 is too old for it."""


def prefix(number: int) -> str:
    """What the names of a study's files start with, in a PDF that is more than its report. It counts from 0."""
    return f"{number + 1:03d}-"


def files_under(start: str, files: Files) -> Files:
    return {name.removeprefix(start): content for name, content in files.items() if name.startswith(start)}


def pack(result: AnyResult) -> dict[str, bytes]:
    """Only the ratings leave the original file: no other sheet, remark, property or path."""
    import tomli_w

    study, logo = result.study, result.study.branding.logo
    packed = kind_of(result).pack(study)
    defaults = {key: Settings.model_fields[key].default for key in _ABOUT_THE_ORIGINAL}
    resolved = {"rules": RULES, "logo": LOGO if logo else ""}
    return {
        **packed.files,
        SETTINGS: packed.settings.model_copy(update=defaults | resolved).as_toml(complete=True).encode(),
        RULES: tomli_w.dumps(study.rules.model_dump(exclude_none=True)).encode(),
        RESULTS: _results_file(result),
        **({LOGO: logo} if logo else {}),
    }


def described(result: AnyResult, start: str) -> dict[str, object]:
    """A study's entry in the manifest. `start` is what the names of its files start with."""
    source, language = result.study.source, Language(result.study.settings.language)
    return {
        "kind": result.study.kind,
        "prefix": start,
        "source": {"name": source.name, "sha256": source.sha256, "ignored_sheets": len(source.ignored_sheets)},
        "reading": [language.say(note) for note in source.reading],
        "doubts": [language.say(doubt) for doubt in source.doubts],
        "cross_check": vars(result.cross_check),
    }


def with_manifest(studies: Iterable[Mapping[str, object]], files: Files) -> dict[str, bytes]:
    sums = {name: hashlib.sha256(data).hexdigest() for name, data in files.items()}
    manifest = {"format": FORMAT, "msa5": __version__, "studies": list(studies), "sha256": sums}
    return {**files, MANIFEST: json.dumps(manifest, indent=1).encode()}


def read_manifest(content: bytes) -> dict[str, Any]:
    manifest: dict[str, Any] = json.loads(content)
    if manifest["format"] > FORMAT:
        raise LaterFormat(
            msg("The report has data format {found}, which needs a later msa5.", found=manifest["format"])
        )
    return manifest


def entries(manifest: Mapping[str, Any], files: Files) -> list[dict[str, Any]]:
    """Each study's entry. Format 1 has a manifest for each study instead."""
    if manifest["format"] != 1:
        return list(manifest["studies"])
    starts = map(prefix, range(manifest["studies"])) if "lines" in manifest else [""]
    return [json.loads(files[start + MANIFEST]) | {"kind": FIRST_KIND, "prefix": start} for start in starts]


def unpack(entry: Mapping[str, Any], files: Files) -> AnyStudy:
    """Raises ValueError, LookupError or TypeError where the study's files are not as `pack` writes them."""
    settings, about = validated(Settings, parse_toml(files[SETTINGS])), entry["source"]
    reading, doubts = (tuple(map(str, entry[key])) for key in ("reading", "doubts"))
    sheets = ("",) * min(about["ignored_sheets"], _MOST_SHEETS)
    source = Source(str(about["name"]), str(about["sha256"]), reading, doubts, sheets)
    rules, branding = parse_rules(files[RULES], ""), Branding(files.get(LOGO))
    study: AnyStudy = kind_named(entry["kind"]).unpack(Packed(files, settings), rules, source, branding)
    return study


def results_of(result: AnyResult) -> Results:
    """The results as they would be stored, so that they compare with those that are."""
    return read_results(_results_file(result))


def change_results(change: Change) -> Results:
    """The figures of a comparison. They are not stored, since the two studies' data gives them."""
    return {tuple(row[:6]): str(row.value) for row in change.rows()}


def _results_file(result: AnyResult) -> bytes:
    rows = list(kind_of(result).figure_rows(result))
    if all(row[:6] != VERDICT for row in rows):
        rows.append(Row("study", "", "", "", "", "verdict", str(result.verdict), str(result.reason)))
    return csv_bytes(as_csv(Row._fields, rows))
