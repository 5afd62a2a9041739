"""Before and after: one page that shows a customer what an action did to a gauge."""

from __future__ import annotations

import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from msa5.archive.recording import verifiable_pdf
from msa5.archive.signing import SigningKey
from msa5.document.model import (
    LONGEST_NAME,
    NOT_APPLICABLE,
    Banner,
    Document,
    Medium,
    Table,
    shortened,
    verdict_cell,
)
from msa5.document.output import check_format, document_bytes, save
from msa5.kinds import kind_of
from msa5.kinds.change import AFTER, BEFORE, Change, Outcome, change_between, conclusion, named_alike
from msa5.kinds.grading import name_of
from msa5.kinds.header import running_header, scope_caveat, stated_fields
from msa5.kinds.protocol import AnyResult
from msa5.plant.answers import may_agree, why_easier
from msa5.plant.identity import parts_in, person_key
from msa5.plant.summary import Summary, summarise
from msa5.results_table import frame_of
from msa5.settings import HEADER_FIELDS
from msa5.text.errors import InputError
from msa5.text.messages import Language, Message, msg
from msa5.text.speaking import errors_in
from msa5.text.values import tidy
from msa5.verdict import VERDICTS, Verdict

if TYPE_CHECKING:
    import pandas as pd

TITLE = msg("Before and after")
LONGEST_ACTION = 1000
"""In characters. The page has room for about eight lines."""
_OF_EACH_STUDY = ("date", "report_number")
"""These header fields stand in the table of the two studies."""


@dataclass(frozen=True, repr=False)
class BeforeAfter:
    """Two studies of one gauge, compared.

    Attributes
    ----------
    before, after : Result
        The two studies.
    action : str
        What was done between them.
    outcome : str
        "improved", "worsened", "within_chance", "too_few" or "untested".
    conclusion : Message
        The outcome in words, with its counts and test. `str` gives it in English.
    caveats : tuple of Message
        Why the later study may show less than it seems to.
    """

    before: AnyResult
    after: AnyResult
    action: str
    change: Change
    caveats: tuple[Message, ...]

    @property
    def outcome(self) -> Outcome:
        return self.change.outcome

    @property
    def conclusion(self) -> Message:
        return conclusion(self.change)

    @property
    def banner(self) -> Banner:
        """It has the later study's verdict: a gauge that improved may still fail."""
        verdict = self.after.verdict
        word = msg("{now} (before: {then})", now=VERDICTS[verdict], then=VERDICTS[self.before.verdict])
        caveat = None
        for each in self.caveats:
            caveat = msg("{problem} {action}", problem=caveat, action=each) if caveat else each
        return Banner(verdict, word, self.conclusion, caveat)

    def to_frame(self) -> pd.DataFrame:
        """The counts, the test and its p-value, as rows of the results table."""
        return frame_of(self.change.rows())

    def document(self, medium: Medium = Medium.PAGES) -> Document:
        study = self.after.study
        settings, elsewhere = study.settings, [HEADER_FIELDS[key] for key in _OF_EACH_STUDY]
        action = Table(msg("Action taken"), [], [[self.action or msg("not stated")]], style="plain")
        digests = (kind_of(each).summarise(each, Language()) for each in (self.before, self.after))
        names = list(dict.fromkeys(each.name for digest in digests for each in digest.appraisers))
        return Document(
            TITLE,
            kind_of(self.after).title,
            settings,
            fields=[field for field in stated_fields(settings) if field[0] not in elsewhere],
            banner=self.banner,
            opening=[self._studies(), action, *self.change.blocks(medium)],
            sections=self.change.sections(medium),
            branding=study.branding,
            running=running_header(settings, study.source.name),
            short_names={name: name for name in names} | shortened(names, LONGEST_NAME),
            is_study_report=True,
            about=(self.after, self.before),
        )

    def _studies(self) -> Table:
        both = self.before, self.after
        rows: list[list[object]] = [
            [HEADER_FIELDS[key], *(value or NOT_APPLICABLE for value in values)]
            for key in _OF_EACH_STUDY
            if any(values := [getattr(each.study.settings, key) for each in both]) or key == "date"
        ]
        rows += [
            [msg("Design"), *(each.study.design for each in both)],
            [msg("Rule set"), *(name_of(each.study.rules) for each in both)],
            [msg("Verdict"), *(verdict_cell(each.verdict) for each in both)],
            [msg("Reason"), *(each.reason for each in both)],
        ]
        return Table(msg("The two studies"), [["", BEFORE, AFTER]], rows, text_columns=(0, 1, 2))

    def __repr__(self) -> str:
        return f"<BeforeAfter {self.before.verdict} to {self.after.verdict}: {self.conclusion}>"


def compare(before: AnyResult, after: AnyResult, action: str = "") -> BeforeAfter:
    """Compare two studies of one gauge, and test whether the change exceeds chance.

    Parameters
    ----------
    before, after : Result
        As `analyze` returns them. The later study's settings give the language, paper and house style.
    action : str, optional
        What was done between them, in up to 1,000 characters.

    Returns
    -------
    BeforeAfter
        The outcome. `write_comparison` makes its page.

    Raises
    ------
    InputError
        If the studies are of different gauges, tasks or kinds, in the wrong order, or one and the same.

    Examples
    --------
    >>> import msa5, pandas as pd
    >>> parts = ["NOK"] * 10 + ["OK"] * 15
    >>> def result(ratings):
    ...     frame = pd.DataFrame({"Part": range(25), "A-1": ratings, "A-2": parts, "Standard": parts})
    ...     return msa5.analyze(msa5.load_study(frame, gauge_id="G-17"))
    >>> print(msa5.compare(result(["OK"] * 7 + parts[7:]), result(parts)).outcome)
    improved
    """
    language = Language(after.study.settings.language)
    with errors_in(language.code):
        if len(action := tidy(action)) > LONGEST_ACTION:
            raise InputError(msg("The action may have up to 1,000 characters, so that it fits the page."), "action")
        first = summarise("", before, language)
        second = summarise("", after, language, other_rules=[before.study.rules])
        if reason := next(_objections(before, after, first, second), None):
            raise InputError(msg("The studies cannot be compared: {reason}.", reason=reason))
    caveats = (*_caveats(first, second), *filter(None, [scope_caveat(after.study.settings)]))
    before, after, action = named_alike(before, after, action)
    return BeforeAfter(before, after, action, change_between(before, after), caveats)


def _objections(before: AnyResult, after: AnyResult, first: Summary, second: Summary) -> Iterator[Message]:
    def differ(what: Message, one: object, other: object) -> Message:
        return msg("they are of {what}, {one:q} and {other:q}", what=what, one=one, other=other)

    if first.method_key != second.method_key:
        yield differ(msg("different kinds"), kind_of(before).title, kind_of(after).title)
    # A gauge's name may be spelt in several ways, so it counts only where an id is lacking.
    key = "gauge_id" if first.gauge_id and second.gauge_id else "gauge_name"
    if not may_agree(getattr(first, key), getattr(second, key)):
        yield differ(msg("different gauges"), getattr(first, key), getattr(second, key))
    if not may_agree(first.characteristic, second.characteristic):
        yield differ(msg("different characteristics"), first.characteristic, second.characteristic)
    parts, others = parts_in(first.part_number), parts_in(second.part_number)
    if parts and others and not parts.keys() & others.keys():
        yield differ(msg("different part numbers"), first.part_number, second.part_number)
    one, other = before.study, after.study
    if one.settings.date and other.settings.date and one.settings.date > other.settings.date:
        yield msg(
            "the first is dated {one}, after the second ({other}). Name the earlier one first",
            one=one.settings.date,
            other=other.settings.date,
        )
    if (one.source.sha256, one.settings) == (other.source.sha256, other.settings):
        yield msg("they are one and the same")


def _caveats(first: Summary, second: Summary) -> Iterator[Message]:
    if not ((first.gauge_id and second.gauge_id) or (first.gauge_name and second.gauge_name)):
        yield msg("The studies do not both name their gauge.")
    present = {person_key(each.name) or each.name for each in second.appraisers}
    if any(each.short_on and (person_key(each.name) or each.name) not in present for each in first.appraisers):
        yield msg("Not everyone who fell short before took part again.")
    # `why_easier` gives one reason only, and milder rules must be named whatever else there is.
    under_the_same_rules = second.model_copy(update={"verdict": Verdict.ACCEPTABLE, "rule_set": first.rule_set})
    reasons = [why_easier(first, under_the_same_rules)]
    if second.passes and not second.meets_rules_of(first):
        reasons.append(msg("it does not pass under the rule set {rules}", rules=first.rules))
    if (count := len(second.appraisers)) < len(first.appraisers):
        needed = len(first.appraisers)
        reasons.append(msg("it has {count} {count:appraiser|appraisers}, not {needed}", count=count, needed=needed))
    if found := list(filter(None, reasons)):
        yield msg("The later study asks less: {reason}.", reason=found)


def comparison_bytes(compared: BeforeAfter, suffix: str) -> bytes:
    document = compared.document(Medium.WORKBOOK if suffix == ".xlsx" else Medium.PAGES)
    return verifiable_pdf(document) if suffix == ".pdf" else document_bytes(document, suffix)


def write_comparison(
    compared: BeforeAfter,
    path: str | os.PathLike[str],
    *,
    sign: str | os.PathLike[str] | None = None,
    password: str = "",
) -> Path:
    """Write the before-and-after page. A PDF carries the data of both studies, and `verify` checks it.

    Parameters
    ----------
    compared : BeforeAfter
        As `compare` returns it.
    path, sign, password
        As for `write_report`, which also raises the same errors.

    Returns
    -------
    pathlib.Path
        The file that was written.
    """
    save_comparison(compared, Path(path), SigningKey.from_file(Path(sign), password) if sign else None)
    return Path(path)


def save_comparison(compared: BeforeAfter, path: Path, key: SigningKey | None = None) -> None:
    before, after = compared.before.study, compared.after.study
    with errors_in(after.settings.language):
        content = comparison_bytes(compared, check_format(path, signing=key is not None))
        save(path, key.sign(content) if key else content, (*before.source.inputs, *after.source.inputs))
