"""The data inside a PDF report, and the way back from it to a Study. docs/ppap.md describes the format."""

from __future__ import annotations

import csv
import hashlib
import io
import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from msa5.kinds.agreement.analysis.model import CrossCheck
from msa5.kinds.agreement.analysis.result import Result
from msa5.kinds.agreement.analysis.results_table import Row, as_csv, csv_bytes, figure_rows, spreadsheet_text
from msa5.kinds.agreement.study import RATING_COLUMNS, Branding, Source, Study
from msa5.settings import Settings
from msa5.settings.model import COLUMN_FIELDS
from msa5.settings.parsing import parse_toml, validated
from msa5.settings.rules import RuleSet
from msa5.settings.sources import parse_rules
from msa5.stats.counting import BLANK
from msa5.text.errors import InputError
from msa5.text.messages import Language, msg
from msa5.text.values import unguarded
from msa5.version import __version__

FORMAT = 1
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
_MAX_CELLS = 20_000_000


class LaterFormat(InputError):
    """The report is not at fault; this msa5 is too old for it."""


@dataclass(frozen=True)
class Stored:
    """A study as a report holds it, with what the report said about its making."""

    study: Study
    results: list[list[str]]
    cross_check: CrossCheck
    version: str
    own_blocks: tuple[str, ...]
    spelled: str


def pack(result: Result, spelled: str) -> dict[str, bytes]:
    """Only the ratings leave the original file: no other sheet, remark, property or path."""
    import tomli_w

    study, source, logo = result.study, result.study.source, result.study.branding.logo
    language = Language(study.settings.language)
    labels = (tuple(map(spreadsheet_text, each)) for each in (study.categories, study.parts, study.appraisers))
    ratings = io.StringIO()
    csv.writer(ratings, lineterminator="\n").writerows([RATING_COLUMNS, *study.rating_rows(*labels)])
    defaults = {key: Settings.model_fields[key].default for key in _ABOUT_THE_ORIGINAL}
    resolved = {"accept": study.accept, "categories": study.categories, "rules": RULES, "logo": LOGO if logo else ""}
    files = {
        RATINGS: csv_bytes(ratings.getvalue()),
        SETTINGS: study.settings.model_copy(update=defaults | resolved).as_toml(complete=True).encode(),
        RULES: tomli_w.dumps(study.rules.model_dump(exclude_none=True)).encode(),
        RESULTS: csv_bytes(as_csv(Row._fields, figure_rows(result))),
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
    study = _study(_table(files[RATINGS]), settings, parse_rules(files[RULES], ""), source, Branding(files.get(LOGO)))
    checked = manifest["cross_check"]
    cross_check = CrossCheck(
        int(checked["figures"]), float(checked["largest_difference"]), str(checked["statsmodels_version"])
    )
    return Stored(
        study,
        _table(files[RESULTS]),
        cross_check,
        str(manifest["msa5"]),
        tuple(map(str, manifest["own_blocks"])),
        str(manifest["spelled_out"]),
    )


def _table(content: bytes) -> list[list[str]]:
    return list(csv.reader(io.StringIO(content.decode("utf-8-sig"), newline="")))[1:]


def _study(rows: list[list[str]], settings: Settings, rules: RuleSet, source: Source, branding: Branding) -> Study:
    """The file is ours, so nothing is guessed: each appraiser's trials list every part, in one order."""
    part, appraiser, trial, rating, standard, value = zip(*rows, strict=True)
    parts, appraisers = list(dict.fromkeys(part)), {name: index for index, name in enumerate(dict.fromkeys(appraiser))}
    count, repeats = len(parts), len(rows) // len(parts)
    columns = [
        (appraisers[name], int(number) - 1) for name, number in zip(appraiser[::count], trial[::count], strict=True)
    ]
    shape = len(appraisers), max(number for _, number in columns) + 1, count
    regular = all(each == each[:count] * repeats for each in (part, standard, value)) and len(
        set(zip(part, appraiser, trial, strict=True))
    ) == len(rows)
    if (
        not regular
        or len(set(zip(appraiser, trial, strict=True))) != repeats
        or np.prod(shape, dtype=float) > _MAX_CELLS
        or min(columns, key=lambda each: each[1])[1] < 0
    ):
        raise ValueError("the rows are not one per part, appraiser and trial, with one standard per part")
    codes = {spreadsheet_text(label): index for index, label in enumerate(settings.categories[:50])} | {"": BLANK}
    ratings = np.full(shape, BLANK, np.int8)
    ratings[tuple(zip(*columns, strict=True))] = np.array([codes[each] for each in rating], np.int8).reshape(
        repeats, count
    )

    return Study(
        parts=tuple(map(unguarded, parts)),
        appraisers=tuple(map(unguarded, appraisers)),
        categories=settings.categories,
        trials=tuple(
            tuple(sorted(number for who, number in columns if who == index)) for index in range(len(appraisers))
        ),
        ratings=ratings,
        standard=np.array([codes[each] for each in standard[:count]], np.int8),
        reference_values=np.array([float(each or "nan") for each in value[:count]]),
        accept=settings.accept,
        settings=settings,
        rules=rules,
        source=source,
        branding=branding,
    )
