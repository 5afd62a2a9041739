"""Giving each column of a block its role: from the settings, then its heading, then its content."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from msa5.loader.cells import refusal
from msa5.loader.column_names import column_name, columns_named, named_columns, question, which_of
from msa5.loader.content import MAX_GRADES, Content
from msa5.loader.headings import Heading
from msa5.loader.locate import Block
from msa5.loader.rating_columns import RatingColumns
from msa5.loader.rows import Body
from msa5.loader.vocabulary import Role, field_name
from msa5.settings import Settings
from msa5.text.messages import msg

_MOST_GAPS = 30
_SEPARATES_STUDIES = ("gauge_id", "gauge_name", "characteristic")


@dataclass(frozen=True)
class Roles:
    """The single-column roles, and the rating columns with whose ratings of which trial each holds."""

    body: Body
    single: dict[Role, int]
    ratings: dict[int, Heading]


def assign_roles(block: Block, settings: Settings) -> Roles | None:
    """None if the block is not a table of ratings or standards."""
    return _Assignment(block, settings).roles() if len(block.body) else None


class _Assignment:
    """`free` are the columns that have no role yet; those that remain so are ignored."""

    def __init__(self, block: Block, settings: Settings) -> None:
        self.block, self.settings, self.headings = block, settings, block.headings
        self.single: dict[Role, int] = {} if block.corner is None else {Role.PART: block.corner}
        self.free = set(self.headings) - set(self.single.values())
        self.named_ratings: list[int] = []
        for role, name in named_columns(settings):
            for column in columns_named(block, name):
                self.free.discard(column)
                if role is Role.RATING:
                    self.named_ratings.append(column)
                elif role is not Role.OTHER:
                    self.single[role] = column
        self.content = self._find_part()

    def roles(self) -> Roles | None:
        if not len(self.content.rows):
            return None
        self._drop_empty_and_distant()
        self._find_standard()
        for role in (Role.APPRAISER, Role.TRIAL):
            self._take(role, self._with(role))
        self._take(Role.CODE, [c for c in self._with(Role.CODE) if self.content.says_good_or_bad(c) < 0.5][:1])
        finder = RatingColumns(self.block, self.content, self.single, self.settings, sorted(set(self.named_ratings)))
        ratings = finder.find(sorted(self.free))
        self.free -= set(ratings)
        if not ratings:
            has_facts = Role.PART in self.single and {Role.STANDARD, Role.REFERENCE} & self.single.keys()
            return Roles(self.content.body, self.single, {}) if has_facts else None
        if Role.PART in self.single:
            self._find_unnamed_appraiser(ratings)
            self._find_unnamed_trial(ratings)
            self._check_one_study()
            self._check_split_decimals()
        return Roles(self.content.body, self.single, finder.attribute(ratings))

    def _with(self, *roles: Role | None) -> list[int]:
        return [column for column in sorted(self.free) if self.headings[column].role in roles]

    def _take(self, role: Role, columns: list[int]) -> None:
        """Several candidates are a question, unless they say the same, like a name beside an id."""
        if role in self.single or not columns:
            return
        for other in columns[1:]:
            sizes = {len(self.content.combinations(*each)) for each in ((columns[0],), (other,), (columns[0], other))}
            if len(sizes) > 1 or (role is Role.STANDARD and self.content.agreement(columns[0], other) < 1):
                raise which_of(self.block, columns, role)
        self.single[role] = columns[0]
        self.free -= set(columns)

    def _find_part(self) -> Content:
        """A constant "Part no." is the drawing's number, and "No." beside "Part" only counts the rows."""
        strong, weak = self._with(Role.PART), self._with(Role.WEAK_PART)
        first = self.single.get(Role.PART, min([*strong, *weak] or self.free, default=min(self.headings)))
        self.content = content = Content(self.block, first)
        varying = [[column for column in each if content.distinct(column) > 1] for each in (strong, weak)]
        self._take(Role.PART, varying[0] or varying[1][-1:] or [*strong, *weak][:1])
        if first in self._with(None) and len(content.rows) > 2 and content.combinations(first).max() == 1:
            self._take(Role.PART, [first])
        part = self.single.get(Role.PART)
        return content if part == first else Content(self.block, part)

    def _drop_empty_and_distant(self) -> None:
        """Unused columns of a form, and a legend or summary that stands apart on the right."""
        content = self.content
        # With one rating per row, an empty column of appraisers is lost data: it would pool them all into one.
        kept = self._with(Role.RATING, Role.APPRAISER) if self._with(Role.RATING) else []
        self.free = {column for column in self.free if len(content.cells(column)) or column in kept}
        positions = self.block.sheet.columns
        gaps = [column for column in self.headings if column and positions[column] - positions[column - 1] > 1]
        for gap in gaps[:_MOST_GAPS]:
            self.free -= set(self._beside(gap))

    def _beside(self, gap: int) -> Iterator[int]:
        """The columns beyond an empty one that belong to a legend, cross-tab or summary."""
        content = self.content
        loose = self._with(None, Role.RATING, Role.WEAK_RATING, Role.APPRAISER, Role.WEAK_APPRAISER)
        rated = [c for c in loose if c < gap and content.filled(c) > 0.5 and content.distinct(c) <= MAX_GRADES]
        if not rated:
            return
        labels, series = content.labels(rated), Counter(self.headings[column].appraiser for column in loose)
        has_scores = any(
            content.scores(column, labels) > 0.15 or ":" in self.headings[column].text
            for column in (*loose, *self._with(Role.OTHER))
            if column >= gap
        )
        for column in (column for column in loose if column >= gap):
            heading, filled, fit = self.headings[column], content.filled(column), content.fit(column, labels)
            numbered = bool(heading.appraiser) and heading.trial is not None and series[heading.appraiser] > 1
            is_named = heading.names_trial or heading.names_appraiser or (numbered and (filled > 0.2 or not has_scores))
            is_clean = content.scores(column, labels) < 0.04 and filled > (0.5 if fit > 0.9 else 0.8)
            if not (is_named and (fit > 0.7 or not has_scores)) and (not is_clean if has_scores else filled < 0.2):
                yield column

    def _find_standard(self) -> None:
        """A column headed "Reference" may hold decisions or measurements, and so may "Reference value"."""
        content = self.content
        standards, references, either = map(self._with, (Role.STANDARD, Role.REFERENCE, Role.RATING_OR_STANDARD))
        others = [
            c for c in self._with(None, Role.RATING, Role.WEAK_RATING) if self.headings[c].text
        ] + self.named_ratings
        if not others and Role.PART in self.single:
            self._take_misnamed_rating(standards, references)
        rated = content.labels([column for column in others if content.distinct(column) <= MAX_GRADES])
        graded = self.settings.ordered and not references
        measured = [c for c in standards if content.is_measured(c) and not graded and content.fit(c, rated) <= 0.5]
        decisions = [c for c in standards if c not in measured] or [
            c for c in references if content.fit(c, rated) > 0.9
        ]
        # "Attribute" is the standard in the usual spreadsheet, but the rating in Minitab's dialog.
        if either and any(
            self.headings[c].role is Role.RATING or content.fit(c, content.labels(either)) > 0.5 for c in others
        ):
            decisions = decisions or either
        self._take(Role.STANDARD, decisions)
        self._take(Role.REFERENCE, [column for column in (*measured, *references) if column in self.free])

    def _take_misnamed_rating(self, standards: list[int], references: list[int]) -> None:
        """Of "Actual" and "Expected", the one that changes within a part is the rating."""
        content, part = self.content, self.single[Role.PART]
        both = [column for column in standards + references if not content.is_measured(column)]
        changing = [c for c in both if len(content.combinations(part, c)) > len(content.combinations(part))]
        if len(both) == 2 and len(changing) == 1 and all(content.filled(column) > 0.9 for column in both):
            (standards if changing[0] in standards else references).remove(changing[0])
            self.named_ratings += changing
            self.free -= set(changing)

    def _find_unnamed_appraiser(self, ratings: list[int]) -> None:
        """Ignoring a column that names the appraisers would turn them into one appraiser's trials."""
        if len(ratings) > 1 and any(self.headings[c].appraiser and not self.headings[c].names_trial for c in ratings):
            return
        self._take(Role.APPRAISER, self._with(Role.WEAK_APPRAISER))
        for column in [] if Role.APPRAISER in self.single else self._with(None, Role.OTHER, Role.WEAK_PART):
            # A column that we would ignore by its heading, such as "Shift", counts only if every part has each value.
            crossed = self.headings[column].role is None or self.content.crosses_parts(column)
            if crossed and 1 < self.content.distinct(column) <= 100 and self.content.varies_within_parts(column):
                problem = msg(
                    'No column is headed "Appraiser". If {name:q} names them, set appraiser_column = "{name}"; '
                    'if there is only one, set ignore_columns = ["{name}"].',
                    name=column_name(self.block, column),
                )
                raise question(self.block, [column], problem, "appraiser_column")

    def _find_unnamed_trial(self, ratings: list[int]) -> None:
        if Role.TRIAL in self.single or (len(ratings) == 1 and self.headings[ratings[0]].trial is not None):
            return
        content, weak = self.content, self._with(Role.WEAK_TRIAL)
        numbers = [column for column in self._with(None) if all(text.isdigit() for text in content.texts(column))]
        found = [c for c in weak + numbers if content.numbers_repeats(c, self.single.get(Role.APPRAISER))]
        # A "Day" may be written once above its rows.
        found += [
            c for c in weak if content.filled(c) <= 0.5 and content.starts_filled(c) and 1 < content.distinct(c) <= 10
        ]
        self._take(Role.TRIAL, found[:1])

    def _check_one_study(self) -> None:
        for column in sorted(self.free):
            if field_name(self.headings[column].text) in _SEPARATES_STUDIES and self.content.varies_within_parts(
                column
            ):
                problem = msg(
                    "The column {name:q} shows that the table holds several studies. Put each in a file of its own.",
                    name=column_name(self.block, column),
                )
                raise question(self.block, [column], problem, "ignore_columns")

    def _check_split_decimals(self) -> None:
        """10,02 typed into a comma-separated file gives each row one cell too many."""
        sheet, last = self.block.sheet, max(self.headings)
        if sheet.kind != "text" or Role.REFERENCE not in self.single or self.headings[last].text:
            return
        values = self.content.texts(self.single[Role.REFERENCE])
        if self.content.filled(last) > 0.5 and all(value.lstrip("-").isdigit() for value in values):
            problem = msg("This row has more cells than the header. A decimal comma needs quotes or another separator.")
            raise refusal(problem, [sheet.place(self.content.rows[0], last)])
