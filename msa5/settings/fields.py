"""The types of settings' values, each read as people type it."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from typing import Annotated

from pydantic import BeforeValidator, Field

from msa5.text.errors import InputError
from msa5.text.messages import msg
from msa5.text.values import as_text, parse_number, tidy


def text(value: object) -> object:
    return value if isinstance(value, list | dict) else tidy(as_text(value))


def _labels(value: object) -> object:
    """A list, or text divided by semicolons or, if it has none, by commas."""
    if isinstance(value, str):
        value = value.split(";" if ";" in value else ",")
    items = value if isinstance(value, Iterable) else [value]
    return tuple(label for label in map(text, items) if label)


def number(value: object) -> object:
    return (parse_number(value) if isinstance(value, str) else None) or value


def _path(value: object) -> object:
    if isinstance(value, str) and re.search(r"[\b\t\n\f\r]", value):  # TOML made \f of "logos\firm.png" a control code.
        raise InputError(msg("The path {path} holds a control code. In TOML, write it with /.", path=ascii(value)))
    return os.fspath(value) if isinstance(value, os.PathLike) else value or ""


Line = Annotated[str, BeforeValidator(text), Field(max_length=300)]
Labels = Annotated[tuple[str, ...], BeforeValidator(_labels)]
FilePath = Annotated[str, BeforeValidator(_path)]
