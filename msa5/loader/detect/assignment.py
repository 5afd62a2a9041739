"""The roles that a block's columns have so far."""

from __future__ import annotations

from msa5.loader.detect.block import Block, named_columns
from msa5.loader.detect.sample import Sample
from msa5.loader.vocabulary import Sense
from msa5.settings import Settings
from msa5.settings.layout import Role
from msa5.text.errors import InputError
from msa5.text.messages import msg
from msa5.text.pool import distinct

_NO_NAMES = 20_000  # So many different texts are far past the limit, whatever else stands in the column.


class Assignment:
    """It starts with the columns that the settings name.

    Attributes
    ----------
    single
        The column of each role that has only one.
    listed
        The columns of the other roles: ratings, ignored ones, and copies of the standard.
    free
        The columns that have no role yet. Those that remain so are left to the ledger.
    """

    def __init__(self, block: Block, settings: Settings) -> None:
        self.block, self.settings, self.headings = block, settings, block.headings
        self.single: dict[Role, int] = {} if block.part is None else {Role.PART: block.part}
        self.listed: dict[Role, list[int]] = {Role.RATING: [], Role.IGNORED: [], Role.STANDARD: []}
        for role, name in named_columns(settings):
            for column in (column for column in block.columns_named(name) if column != block.part):
                if role in (Role.RATING, Role.IGNORED):
                    self.listed[role].append(column)
                else:
                    self.single[role] = column
        self.free = set(self.headings).difference(self.single.values(), *self.listed.values())
        for column in self.headed(Sense.APPRAISER):
            if (count := len(distinct(block.sheet.codes[block.body.start : block.body.stop, column]))) > _NO_NAMES:
                raise InputError(msg("The study has {count} appraisers; the limit is 100.", count=count))
        likely = [*self.headed(Sense.PART), *self.headed(Sense.WEAK_PART), None]
        self.sample = Sample(block, self.single.get(Role.PART, likely[0]))

    def headed(self, *senses: Sense | None) -> list[int]:
        return [column for column in sorted(self.free) if self.headings[column].sense in senses]

    def filled(self, *senses: Sense | None) -> list[int]:
        """The free columns with such a heading that have cells and are part of the table."""
        sample = self.sample
        return [column for column in self.headed(*senses) if sample.filled(column) and not sample.stands_apart(column)]

    def take(self, role: Role, columns: list[int]) -> None:
        """Several candidates are a question, unless they say the same, like a name beside a staff number."""
        if role in self.single or not columns:
            return
        first, groups = columns[0], self.sample.groups
        for other in columns[1:]:
            if not len(groups(first)) == len(groups(other)) == len(groups(first, other)):
                raise self.block.which_of(columns, role)
        self.single[role] = first
        self.free -= set(columns)
