"""Errors in the language of the settings that are in force."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from msa5.text.errors import Msa5Error


@contextmanager
def errors_in(language: str) -> Iterator[None]:
    try:
        yield
    except Msa5Error as error:
        error.language = language
        raise
