"""A block: a header and the rows under it, before they have roles. Also how settings and questions name its columns."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from msa5.loader.cells.sheet import Sheet
from msa5.loader.extract import ROLE_NAMES
from msa5.loader.headings import Heading
from msa5.loader.questions import Proposal, Question
from msa5.settings import Settings
from msa5.settings.layout import Role
from msa5.text.messages import Message, msg
from msa5.text.values import name_key

SETTING_OF = {
    Role.PART: "part_column",
    Role.APPRAISER: "appraiser_column",
    Role.TRIAL: "trial_column",
    Role.RATING: "rating_columns",
    Role.STANDARD: "standard_column",
    Role.REFERENCE: "reference_column",
    Role.DEFECT: "defect_column",
    Role.FIELD: "study_column",
    Role.IGNORED: "ignore_columns",
}


@dataclass(frozen=True)
class Block:
    """For a transposed table, `sheet` is the turned view.

    `stacks` are each column's heading cells from the top, with a merged cell repeated, and `headings` say what they
    mean. `part` is the parts' column, where its place tells that and its heading does not.
    """

    sheet: Sheet
    header: range
    body: range
    stacks: dict[int, list[str]]
    headings: dict[int, Heading]
    part: int | None = None

    def columns_named(self, name: str) -> list[int]:
        """The columns with this heading, or at this address."""
        key = name_key(name)
        return [
            column
            for column, heading in self.headings.items()
            if key in (name_key(heading.text), self.sheet.column_address(column).lower())
        ]

    def column_name(self, column: int) -> str:
        """What a setting can call the column: its heading or, if that is not its alone, its address."""
        text = self.headings[column].text
        return text if text and len(self.columns_named(text)) == 1 else self.sheet.column_address(column)

    def question(self, columns: Sequence[int], problem: Message, proposals: Sequence[Proposal] = ()) -> Question:
        return Question(problem, [self.sheet.place(self.header[-1], column) for column in columns], proposals)

    def which_of(self, columns: Sequence[int], role: Role) -> Question:
        names = [self.column_name(column) for column in columns]
        problem = msg("The columns {names:q} could each be the {role}.", names=names, role=ROLE_NAMES[role])
        others = {name: [other for other in names if other != name] for name in names}
        proposals = [{SETTING_OF[role]: name, "ignore_columns": others[name]} for name in names]
        return self.question(columns, problem, proposals)


def named_columns(settings: Settings) -> Iterator[tuple[Role, str]]:
    for role, key in SETTING_OF.items():
        value = getattr(settings, key)
        yield from ((role, name) for name in ([value] if isinstance(value, str) else value) if name)
