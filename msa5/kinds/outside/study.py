"""An outside study: NAME.pdf, and the NAME.toml that says what it found."""

from __future__ import annotations

import hashlib
import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated

from pydantic import BeforeValidator, Field

from msa5.document.model import Branding
from msa5.files import read_bytes
from msa5.kinds.protocol import Digest
from msa5.settings import Settings
from msa5.settings.fields import Line
from msa5.settings.parsing import Strict, parse_toml, validated
from msa5.settings.plant import OUTSIDE_KEYS
from msa5.settings.sources import Sources
from msa5.text.errors import InputError
from msa5.text.messages import LANGUAGES, Language, msg
from msa5.text.values import name_key
from msa5.verdict import VERDICTS, Verdict

KIND = "outside"


def _verdict(value: object) -> Verdict:
    """Its name, or its word in any of msa5's languages."""
    for verdict, word in VERDICTS.items():
        if name_key(str(value)) in (name_key(Language(code).say(word)) for code in LANGUAGES):
            return verdict
    raise InputError(msg("The verdict is one of {names}, not {value:q}.", names=", ".join(Verdict), value=str(value)))


class Statement(Strict):
    """`result` holds the key figures, as text."""

    method: Annotated[Line, Field(min_length=1)]
    verdict: Annotated[Verdict, BeforeValidator(_verdict)]
    result: Annotated[Line, Field(min_length=1)]


@dataclass(frozen=True)
class OutsideStudy:
    statement: Statement
    settings: Settings
    branding: Branding
    name: str
    pages: int
    pdf: bytes = field(repr=False)

    def digest(self) -> Digest:
        stated = self.statement
        return Digest(
            verdict=stated.verdict,
            method=stated.method,
            reason=stated.result,
            deciding=stated.result,
            key_figure=stated.result,
            fingerprint=hashlib.sha256(self.pdf + stated.method.casefold().encode()).hexdigest(),
        )


def read_outside(path: Path, sources: Sources) -> OutsideStudy:
    """`sources` are those around the PDF. Raises InputError, naming the file at fault."""
    from msa5.document.foreign import foreign_pages  # pypdf takes a while to load.

    at_fault = path.with_suffix(".toml")
    try:
        values = parse_toml(read_bytes(at_fault))
        statement = validated(Statement, {key: values[key] for key in OUTSIDE_KEYS if key in values})
        at_fault = path
        pages = len(foreign_pages(pdf := read_bytes(path)))
    except InputError as error:
        error.name_file(at_fault.name)
        raise
    branding = Branding(sources.logo(), sources.templates())
    name = os.fsencode(path.name).decode(errors="backslashreplace")
    return OutsideStudy(statement, sources.settings(), branding, name, pages, pdf)
