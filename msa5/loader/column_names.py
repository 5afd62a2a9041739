"""How settings and messages refer to columns."""

from __future__ import annotations

from msa5.loader.cells import refusal
from msa5.loader.locate import Block
from msa5.loader.vocabulary import Role
from msa5.settings import Settings
from msa5.text.errors import InputError
from msa5.text.messages import Message, msg
from msa5.text.values import name_key

SETTING_OF = {
    Role.PART: "part_column",
    Role.APPRAISER: "appraiser_column",
    Role.TRIAL: "trial_column",
    Role.RATING: "rating_columns",
    Role.STANDARD: "standard_column",
    Role.REFERENCE: "reference_column",
    Role.OTHER: "ignore_columns",
}
ROLE_NAMES = {
    Role.PART: msg("part"),
    Role.APPRAISER: msg("appraiser"),
    Role.TRIAL: msg("trial"),
    Role.RATING: msg("rating"),
    Role.STANDARD: msg("standard"),
    Role.REFERENCE: msg("reference value"),
    Role.CODE: msg("AIAG code"),
    Role.OTHER: msg("ignored"),
}


def named_columns(settings: Settings) -> list[tuple[Role, str]]:
    values = [(role, getattr(settings, key)) for role, key in SETTING_OF.items()]
    return [(role, name) for role, value in values for name in ([value] if isinstance(value, str) else value) if name]


def columns_named(block: Block, name: str) -> list[int]:
    """The columns with this heading, or at this address."""
    key = name_key(name)
    return [
        column
        for column, heading in block.headings.items()
        if key in (name_key(heading.text), block.sheet.column_address(column).lower())
    ]


def column_name(block: Block, column: int) -> str:
    """What a setting can call the column: its heading or, if that is not its alone, its address."""
    text = block.headings[column].text
    return text if text and len(columns_named(block, text)) == 1 else block.sheet.column_address(column)


def question(block: Block, columns: list[int], problem: Message, setting: str = "") -> InputError:
    """An error that points at the headings of these columns."""
    return refusal(problem, [block.sheet.place(block.body.start - 1, column) for column in columns], setting)


def which_of(block: Block, columns: list[int], role: Role) -> InputError:
    names = [column_name(block, column) for column in columns]
    problem = msg(
        "The columns {names:q} could each be the {role}. Say which, as in {key} = {value}.",
        names=names,
        role=ROLE_NAMES[role],
        key=SETTING_OF[role],
        value=f'["{names[0]}"]' if role is Role.RATING else f'"{names[0]}"',
    )
    return question(block, columns, problem, SETTING_OF[role])
