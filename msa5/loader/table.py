"""A table: a block whose rows and columns all have a role."""

from __future__ import annotations

from dataclasses import dataclass

from msa5.loader.cells import Index, Sheet
from msa5.loader.headings import Heading
from msa5.loader.locate import Block
from msa5.loader.vocabulary import Role


@dataclass(frozen=True, eq=False)
class Table:
    """`appraiser` and `trial` hold for the whole table; they come from a caption or the sheet's name."""

    block: Block
    rows: Index
    single: dict[Role, int]
    ratings: dict[int, Heading]
    appraiser: str = ""
    trial: int | None = None

    @property
    def sheet(self) -> Sheet:
        return self.block.sheet

    @property
    def names_appraisers(self) -> bool:
        return Role.APPRAISER in self.single or any(heading.appraiser for heading in self.ratings.values())

    @property
    def names_trials(self) -> bool:
        return Role.TRIAL in self.single or any(heading.trial is not None for heading in self.ratings.values())

    @property
    def lacks_parts(self) -> bool:
        """A wide table may go without part ids, since each row is a part. No other can."""
        return Role.PART not in self.single and (
            len(self.ratings) < 2 or bool({Role.APPRAISER, Role.TRIAL} & self.single.keys())
        )

    def role_of(self, column: int) -> Role:
        roles = {position: role for role, position in self.single.items()}
        return Role.RATING if column in self.ratings else roles.get(column, Role.OTHER)
