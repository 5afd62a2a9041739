"""Between the settings and the form that edits them. An empty control states nothing."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from werkzeug.datastructures import MultiDict

from msa5.loader.detect.block import SETTING_OF, named_columns
from msa5.settings import Settings
from msa5.settings.layout import Role
from msa5.settings.model import LABELS
from msa5.settings.parsing import validated
from msa5.settings.reading import COLUMN_FIELDS
from msa5.settings.rules import BUILT_IN
from msa5.text.errors import InputError
from msa5.text.messages import msg
from msa5.text.values import list_text

Form = MultiDict[str, str]
ROLE = "role:"
# These settings name files. A form or an upload must not make the server open a file.
_PATHS = ("logo", "templates")
_TICKED = ("accept", "sheet")


def stated_settings(form: Form) -> dict[str, Any]:
    stated: dict[str, Any] = {
        key: form[key].strip() for key in LABELS if form.get(key, "").strip() and key not in (*_PATHS, *COLUMN_FIELDS)
    }
    stated |= {key: form.getlist(key) for key in _TICKED if key in stated}
    if stated.get("rules") not in BUILT_IN:
        stated.pop("rules", None)
    if (limits := [form.get("low", "").strip(), form.get("high", "").strip()]) != ["", ""]:
        stated["limits"] = limits
    chosen = {key.removeprefix(ROLE): role for key, role in form.items() if key.startswith(ROLE) and role}
    if Role.RATING in chosen.values():  # Naming one more rating column must not drop those that were found.
        chosen = dict.fromkeys(form.getlist("rated"), Role.RATING) | chosen
    for role, key in SETTING_OF.items():
        names = [name for name, each in chosen.items() if each == role]
        if len(names) > 1 and not key.endswith("s"):
            raise InputError(msg("Only one column can be the {what}.", what=COLUMN_FIELDS[key]), key)
        if names:
            stated[key] = names if key.endswith("s") else names[0]
    return stated


def form_of(values: Mapping[str, Any]) -> Form:
    """The form as a settings file fills it in."""
    settings = validated(Settings, values)
    form: Form = MultiDict()
    for key in values.keys() - {*_PATHS, *COLUMN_FIELDS, "limits", "layout"}:
        value = getattr(settings, key)
        if key in _TICKED:
            form.setlist(key, value)
        else:
            form[key] = (
                list_text(value)
                if isinstance(value, tuple)
                else str(value).lower()
                if isinstance(value, bool) or key == "rules"
                else str(value)
            )
    for key, limit in zip(("low", "high"), settings.limits or (), strict=False):
        form[key] = "" if limit is None else str(limit)
    form.update({ROLE + name: str(role) for role, name in named_columns(settings)})
    return form
