"""Reading TOML into a model, with errors in our words."""

from __future__ import annotations

import difflib
import re
import tomllib
from collections.abc import Iterable, Mapping
from decimal import Decimal
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError

from msa5.text.decoding import open_text
from msa5.text.errors import InputError
from msa5.text.messages import Message, msg


class Strict(BaseModel):
    """An immutable model that refuses unknown keys."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)


_QUOTED = 80  # Characters of a refused value that its message repeats
Model = TypeVar("Model", bound=Strict)


def parse_toml(content: bytes) -> dict[str, Any]:
    try:
        # As a float, the part number 4711.10 would become 4711.1.
        return tomllib.loads(open_text(content, newline=None).read(), parse_float=Decimal)
    except (tomllib.TOMLDecodeError, UnicodeError) as error:
        problem = msg(
            'This is not valid TOML: {cause}. Text needs quotes, as in accept = "OK"; '
            "numbers need a decimal point, and paths forward slashes.",
            cause=str(error),
        )
        raise InputError(problem) from None


def validated(model: type[Model], values: Mapping[str, object]) -> Model:
    try:
        return model.model_validate(values)
    except ValidationError as errors:
        error = min(errors.errors(), key=lambda each: each["type"] != "extra_forbidden")
    path = [step for step in error["loc"] if isinstance(step, str)]
    key, cause = ".".join(path), error.get("ctx", {}).get("error")
    if error["type"] == "extra_forbidden":
        owner: Any = model
        for step in path[:-1]:
            annotation = owner.model_fields[step].annotation
            owner = getattr(annotation, "__args__", [annotation])[0]
        raise InputError(_unknown_key(path[-1], owner.model_fields))
    if error["type"] == "missing":
        raise InputError(msg("The key {key} is missing.", key=key))
    if isinstance(cause, InputError):
        raise InputError(cause.message, cause.setting or key)
    wanted = _wanted(error["type"], error.get("ctx", {}))
    problem = msg("{key} cannot be {value:q}: {cause}.", key=key, value=str(error["input"])[:_QUOTED], cause=wanted)
    raise InputError(problem, key)


def _wanted(kind: str, limits: Mapping[str, Any]) -> Message:
    """What a value should be, by the kind of pydantic's error. Its own text is English and speaks of Python's types."""
    limit = next(iter(limits.values()), "")
    choices = ", ".join(re.findall(r"'(\w[\w ]*)'", str(limit)))
    wishes: dict[str | tuple[str, ...], Message] = {
        "greater_than_equal": msg("it must be at least {limit}", limit=limit),
        "greater_than": msg("it must be above {limit}", limit=limit),
        "less_than_equal": msg("it must be at most {limit}", limit=limit),
        "less_than": msg("it must be below {limit}", limit=limit),
        "string_too_long": msg("it may have {limit} characters at most", limit=limit),
        "too_long": msg("it may have {limit} entries at most", limit=limits.get("max_length")),
        "too_short": msg("it must not be empty"),
        ("literal_error", "enum"): msg("it must be one of {choices}", choices=choices),
        "int_": msg("it must be a whole number"),
        ("float_", "finite_number"): msg("it must be a number"),
        "bool_": msg("it must be true or false"),
        "string_": msg("it must be one text"),
    }
    return next((wish for start, wish in wishes.items() if kind.startswith(start)), msg("it has another form"))


def _unknown_key(key: str, known: Iterable[str]) -> Message:
    near = difflib.get_close_matches(key.lower(), known, n=1, cutoff=0.5)
    if near:
        return msg("The key {key:q} is unknown. Did you mean {near:q}?", key=key, near=near[0])
    return msg("The key {key:q} is unknown. The keys are: {keys}.", key=key, keys=", ".join(known))
