"""Giving each column of a block its role: from the settings, then its heading, then the kind of its content."""

from __future__ import annotations

import numpy as np

from msa5.loader.content import MAX_GRADES, Shape, is_grade, is_no_label, is_number, says_good_or_bad, shape
from msa5.loader.detect.bands import numbers_a_part
from msa5.loader.detect.block import SETTING_OF, Block, named_columns
from msa5.loader.detect.ratings import attributed, rating_columns, tick_lines
from msa5.loader.detect.rows import data_rows
from msa5.loader.detect.sample import Sample
from msa5.loader.headings import RATINGS, TRIALS, read_heading
from msa5.loader.questions import Proposal
from msa5.loader.tables import Placed
from msa5.loader.vocabulary import Sense, field_name, word_keys, words
from msa5.settings import HEADER_FIELDS, Settings
from msa5.settings.layout import FACTS, Line, Role
from msa5.text.messages import msg
from msa5.text.pool import distinct

_CODES = {"+", "-", "−", "–", "x", "X", "×", "*"}
_FEWEST_PARTS = 3
_SHORTEST_STEM = 6  # Letters. A shorter word may start another by chance.


def table_of(block: Block, settings: Settings) -> Placed | None:
    """None if the block holds neither ratings nor facts about parts."""
    return _Roles(block, settings).table() if len(block.body) else None


class _Roles:
    """`free` are the columns that have no role yet. Those that remain so are left to the ledger."""

    def __init__(self, block: Block, settings: Settings) -> None:
        self.block, self.settings, self.headings = block, settings, block.headings
        self.single: dict[Role, int] = {} if block.part is None else {Role.PART: block.part}
        self.listed: dict[Role, list[int]] = {Role.RATING: [], Role.IGNORED: []}
        for role, name in named_columns(settings):
            for column in block.columns_named(name):
                if role in self.listed:
                    self.listed[role].append(column)
                else:
                    self.single[role] = column
        self.free = set(self.headings).difference(self.single.values(), *self.listed.values())
        self.copies: list[int] = []  # Of the standard, which a form may repeat beside each appraiser
        self.sample = self._find_part()

    def table(self) -> Placed | None:
        sample, single = self.sample, self.single
        lines = {} if self.listed[Role.RATING] else tick_lines(sample, sorted(self.free))
        self.free -= set(lines)
        self._find_standard(any(line.role is Role.STANDARD for line in lines.values()))
        self._find_counts()
        self._take(Role.APPRAISER, self._with(Sense.APPRAISER, even_empty=bool(self._with(Sense.RATING))))
        self._take(Role.TRIAL, self._with(Sense.TRIAL))
        self._take(Role.CODE, [column for column in self._with(Sense.CODE) if set(sample.texts(column)) <= _CODES][:1])
        self._find_weak_keys()
        ratings = sorted(set(self.listed[Role.RATING]))
        if not (ratings or lines or Role.ACCEPTED in single):
            ratings = rating_columns(sample, sorted(self.free), single, self.settings)
        self.free -= set(ratings)
        lines |= attributed(sample, ratings, single, self.settings)
        if not self._is_table(lines):
            return None
        if lines and Role.PART in single:
            self._check_rows_differ_by_trial_alone(lines)
            self._check_split_decimals()
        if len(lines) == 1:
            self._check_names_hold_no_trials()
        self._take(Role.DEFECT, [column for column in self._with(Sense.DEFECT) if self._is_one_per_part(column)][:1])
        rated = [column for column, line in lines.items() if line.role is Role.RATING]
        facts = [column for role, column in single.items() if role in FACTS]
        keys = [single[role] for role in (Role.APPRAISER, Role.TRIAL) if role in single]
        rows = data_rows(sample.body, rated or facts, single.get(Role.STANDARD) if rated else None, keys)
        lines |= {column: Line(at="", role=Role.IGNORED) for column in self.listed[Role.IGNORED]}
        lines |= {column: Line(at="", role=role) for role, column in single.items()} | self._fields()
        lines |= {column: Line(at="", role=Role.STANDARD) for column in self.copies}
        header = np.array(self.block.header, np.intp)
        return Placed(self.block.sheet, header, rows, lines) if len(rows) else None

    def _with(self, *senses: Sense | None, even_empty: bool = False) -> list[int]:
        columns = [column for column in sorted(self.free) if self.headings[column].sense in senses]
        return [
            column
            for column in columns
            if (even_empty or self.sample.filled(column)) and not self.sample.stands_apart(column)
        ]

    def _take(self, role: Role, columns: list[int]) -> None:
        """Several candidates are a question, unless they say the same, like a name beside a staff number."""
        if role in self.single or not columns:
            return
        groups = self.sample.groups
        if any(len({len(groups(columns[0])), len(groups(c)), len(groups(columns[0], c))}) > 1 for c in columns[1:]):
            raise self.block.which_of(columns, role)
        self.single[role] = columns[0]
        self.free -= set(columns)

    def _find_part(self) -> Sample:
        """A constant "Part no." is the drawing's number, and "No." beside "Part" only counts the rows."""
        strong, weak = (
            [c for c in sorted(self.free) if self.headings[c].sense is each] for each in (Sense.PART, Sense.WEAK_PART)
        )
        likely = self.single.get(Role.PART, next(iter(strong + weak), None))
        sample = self.sample = Sample(self.block, likely)
        self._take(Role.PART, [column for column in strong if sample.values(column) > 1])
        is_stacked = bool(self._with(Sense.APPRAISER, Sense.TRIAL)) or Role.APPRAISER in self.single
        if Role.PART not in self.single:
            sample = self.sample = Sample(self.block, likely) if weak else Sample(self.block, None)
            counters = [column for column in weak if sample.values(column) > 1]
            self._take(Role.PART, [c for c in counters if not is_stacked or sample.groups(c).max() > 1][-1:])
            self._take(Role.PART, self._only_ids(is_stacked) or counters[-1:] or strong[:1])
        part = self.single.get(Role.PART)
        return sample if part == sample.part else Sample(self.block, part)

    def _only_ids(self, is_stacked: bool) -> list[int]:
        """Of the columns with unknown headings, the one that can be the parts."""
        sample = self.sample
        unknown = [column for column in self._with(None) if self.headings[column].trial is None]
        counts = {column: sample.groups(column) for column in unknown if not _holds_measurements(sample, column)}
        counts = {column: each for column, each in counts.items() if len(each) >= _FEWEST_PARTS}
        unique = [
            column
            for column, each in counts.items()
            if len(each) * 10 > each.sum() * 9 or (sample.values(column) > 2 and self._first_are_unique(column))
        ]
        if unique and not is_stacked:
            return unique[:1]
        # Each part has about as many rows as the next, and there are more parts than names, trials or labels.
        recurring = sorted((column for column in counts if column not in unique), key=lambda c: -len(counts[c]))
        if not recurring:
            return []
        most = counts[recurring[0]]
        stands_out = all(len(counts[other]) < len(most) for other in recurring[1:]) and len(most) > 2 * _FEWEST_PARTS
        is_even = np.median(most) * 1.5 >= most.max() > 1
        is_id = len(most) > MAX_GRADES or sample.share(recurring[0], lambda text: shape(text) < Shape.WORDS) > 0.5
        return recurring[:1] if stands_out and is_even and (is_id or is_stacked) else []

    def _first_are_unique(self, column: int) -> bool:
        cells = self.sample.cells(column)
        return len(cells) > MAX_GRADES // 2 and len(np.unique(cells)) == len(cells) and self.sample.filled(column) > 0.5

    def _find_standard(self, is_ticked: bool) -> None:
        """A column headed "Reference" may hold decisions or measurements, and so may "Reference value"."""
        sample = self.sample
        standards, references = self._with(Sense.STANDARD) or self._named_like_a_standard(), self._with(Sense.REFERENCE)
        others = [c for c in self._with(None, Sense.RATING, Sense.WEAK_RATING) if sample.holds_labels(c)]
        others = [column for column in others if column not in standards] + self.listed[Role.RATING]
        both = [column for column in standards + references if sample.holds_labels(column)]
        if len(both) == 2 and not others and Role.PART in self.single:
            # Of "Actual" and "Expected", the one that changes within a part is the rating.
            others = [column for column in both if not self._is_one_per_part(column)][:1]
            self.listed[Role.RATING] += others
            standards, references = ([c for c in each if c not in others] for each in (standards, references))
            self.free -= set(others)
        labels = sample.labels(*others)

        def holds_decisions(column: int, by_default: bool) -> bool:
            if sample.share_among(column, labels) > 0.9 or sample.share(column, says_good_or_bad) > 0.5:
                return True
            is_figures = sample.share(column, is_number) > 0.5 and sample.share(column, is_grade) < 0.5
            return by_default and (self.settings.ordered or not (is_figures or sample.is_measured(column)))

        decisions = [column for column in standards if holds_decisions(column, by_default=True)]
        decisions = decisions or [column for column in references if holds_decisions(column, by_default=False)]
        # "Attribute" is the standard in the usual spreadsheet, but the rating in Minitab's dialog.
        either = self._with(Sense.RATING_OR_STANDARD)
        if any(
            self.headings[c].sense in RATINGS
            or self.headings[c].trial is not None
            or sample.labels(c) & sample.labels(*either)
            for c in others
        ):
            decisions = decisions or either
        if not is_ticked:
            self._take(Role.STANDARD, decisions)
            self.copies = [c for c in decisions[1:] if np.array_equal(sample.cells(c), sample.cells(decisions[0]))]
        measured = [column for column in references + standards if column in self.free and column not in decisions]
        self._take(Role.REFERENCE, [column for column in measured if sample.values(column) > 1] or measured[:1])

    def _named_like_a_standard(self) -> list[int]:
        """The one column with a heading such as "True state", "Ref. 1" or "Referenznote"."""
        known = [word for word, sense in words().columns.items() if sense is Sense.STANDARD]
        stems = tuple(word for word in known if len(word) >= _SHORTEST_STEM)
        found = [
            column
            for column in self._with(None)
            if any(key in known or key.startswith(stems) for key in word_keys(self.headings[column].text))
        ]
        return found if len(found) == 1 and not self._with(Sense.RATING_OR_STANDARD) else []

    def _check_names_hold_no_trials(self) -> None:
        """A-1, A-2, B-1 and B-2, each rating every part once, are two appraisers and not four."""
        who, sample = self.single.get(Role.APPRAISER), self.sample
        if who is None or Role.TRIAL in self.single or self.settings.appraiser_column:
            return
        names = [
            read_heading(text)
            for text in self.block.sheet.pool.texts(distinct(self.block.sheet.codes[sample.rows, who]))
        ]
        people, trials = {name.appraiser for name in names}, {name.trial for name in names}
        if None not in trials and min(len(people), len(trials)) > 1 and sample.groups(sample.part, who).max() == 1:
            name = self.block.column_name(who)
            problem = msg(
                "The column {name:q} seems to name appraiser and trial together. Give each a column.", name=name
            )
            raise self.block.question([who], problem, [{"appraiser_column": name}])

    def _find_counts(self) -> None:
        """The analytic method's table has a reference value and a count of acceptances for each part."""
        if Role.REFERENCE not in self.single or self._with(Sense.APPRAISER):
            return
        sample = self.sample
        counts = [c for c in sorted(self.free) if sample.texts(c) and all(map(str.isdecimal, sample.texts(c)))]
        for role, known in ((Role.ACCEPTED, words().acceptances), (Role.REJECTED, words().rejections)):
            for column in counts:
                text = self.headings[column].text
                keys = {"".join(word_keys(text)), *(key for key in word_keys(text) if len(key) > 2)}
                if column in self.free and known & keys and max(map(int, sample.texts(column))) > 1:
                    self._take(role, [column])
        if Role.ACCEPTED in self.single:
            tried = [
                c
                for c in counts
                if self.headings[c].sense in (*TRIALS, Sense.WEAK_PART, Sense.HELPER)
                or self.headings[c].text == "m"
                or any(words().columns.get(key) in TRIALS for key in word_keys(self.headings[c].text))
            ]
            self._take(Role.TRIED, [column for column in tried if column in self.free][:1])

    def _find_weak_keys(self) -> None:
        """ "Name" and "Day" are keys only where they tell a part's rows apart, and so are plain numbers from 1."""
        if (part := self.single.get(Role.PART)) is None:
            return
        sample = self.sample
        self._take(Role.APPRAISER, [c for c in self._with(Sense.WEAK_APPRAISER) if sample.tells_apart(c, part)][:1])
        who = self.single.get(Role.APPRAISER)
        numbered = [c for c in self._with(None) if who is not None and all(map(str.isdigit, sample.texts(c)))]
        for column in self._with(Sense.WEAK_TRIAL) + [c for c in numbered if self.headings[c].trial is None]:
            is_whole = sample.groups(part, who, column).max() == 1 or sample.filled(column) <= 0.5
            if (
                is_whole
                and sample.tells_apart(column, part, who)
                and sample.values(column) <= sample.groups(part).max()
            ):
                self._take(Role.TRIAL, [column])

    def _is_table(self, lines: dict[int, Line]) -> bool:
        single, sample = self.single, self.sample
        if Role.ACCEPTED in single:
            return True
        if not lines:
            return Role.PART in single and any(role in single for role in (Role.STANDARD, Role.REFERENCE))
        if not self.block.sheet.turned and sum(numbers_a_part(self.headings[c].text) for c in lines) * 2 > len(lines):
            return False
        if Role.PART not in single:  # Only a wide table can do without ids, since each of its rows is a part.
            return len(lines) > 1 and not {Role.APPRAISER, Role.TRIAL} & single.keys()
        # A summary has a row for each appraiser.
        who = single.get(Role.APPRAISER)
        return who is None or len(sample.rows) < 2 or sample.values(who) < len(sample.rows) or not sample.filled(who)

    def _is_one_per_part(self, column: int) -> bool:
        sample, part = self.sample, self.single.get(Role.PART)
        if part is None:
            return True
        cells = self.block.sheet.pick(sample.rows, [part, column])
        pairs = np.unique(self.block.sheet.pool.names(cells[cells.all(axis=1)]), axis=0)
        return len(np.unique(pairs[:, 0])) == len(pairs)

    def _check_rows_differ_by_trial_alone(self, lines: dict[int, Line]) -> None:
        """Passing over a column that tells a part's rows apart would make appraisers or studies into trials."""
        keys = [self.single.get(role) for role in (Role.PART, Role.APPRAISER, Role.TRIAL, Role.FIELD)]
        keys += [column for column, line in self._fields().items() if line.field != "date"]
        is_named = Role.APPRAISER in self.single or any(line.appraiser for line in lines.values())
        senses = (None, Sense.DEFECT, Sense.PART) if is_named else (None, Sense.DEFECT, Sense.OTHER, Sense.WEAK_PART)
        for column in self._with(*senses):
            is_text = self.sample.share(column, is_no_label) < 0.5 or self.sample.share(column, is_number) > 0.5
            if is_text and not field_name(self.headings[column].text) and self.sample.tells_apart(column, *keys):
                name = self.block.column_name(column)
                roles = [
                    *[Role.APPRAISER] * (Role.APPRAISER not in self.single),
                    Role.FIELD,
                    *[Role.TRIAL] * (Role.TRIAL not in self.single),
                ]
                problem = msg("The column {name:q} tells a part's rows apart. Say what it holds.", name=name)
                proposals: list[Proposal] = [*({SETTING_OF[role]: name} for role in roles), {"ignore_columns": [name]}]
                raise self.block.question([column], problem, proposals)

    def _check_split_decimals(self) -> None:
        """10,02 typed into a comma-separated file gives each row one cell too many."""
        sheet, last = self.block.sheet, max(self.headings)
        if sheet.kind != "text" or Role.REFERENCE not in self.single or self.headings[last].text:
            return
        values = self.sample.texts(self.single[Role.REFERENCE])
        if self.sample.filled(last) > 0.5 and all(value.lstrip("-").isdigit() for value in values):
            problem = msg(
                "The rows have more cells than the header. A decimal comma needs quotes or another separator."
            )
            raise self.block.question([last], problem)

    def _fields(self) -> dict[int, Line]:
        """Columns such as "Gauge ID" or "Date". One that the setting study_column names may have any heading."""
        named = {column: field_name(self.headings[column].text) for column in sorted(self.free)}
        fields = {column: "date" if name == "study_date" else name for column, name in named.items()}
        if (column := self.single.get(Role.FIELD)) is not None:
            name = field_name(self.headings[column].text)
            fields[column] = name if name in ("gauge_id", "gauge_name") else "characteristic"
        return {
            column: Line(at="", role=Role.FIELD, field=str(name))
            for column, name in fields.items()
            if name in HEADER_FIELDS
            and name != "notes"
            and self.sample.filled(column)
            and not self.sample.stands_apart(column)
        }


def _holds_measurements(sample: Sample, column: int) -> bool:
    """Decimal numbers and dates are no ids. Long whole numbers may be."""
    return sample.share(column, _is_decimal_or_date) > 0.5


def _is_decimal_or_date(text: str) -> bool:
    return is_no_label(text) and not text.isalnum() and shape(text) < Shape.WORDS
