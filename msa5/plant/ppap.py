"""The PPAP package (element 8): a cover and the studies that each gauge of one part rests on, in one PDF."""

from __future__ import annotations

import datetime as dt
import os
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from msa5.archive.recording import verifiable_pdf
from msa5.archive.signing import SigningKey
from msa5.document.model import Banner, Document, clipped
from msa5.document.output import check_format, save
from msa5.kinds.protocol import AnyResult
from msa5.plant import table
from msa5.plant.answers import Failure
from msa5.plant.comparison import LONGEST_ACTION, compare
from msa5.plant.pages import cover, overview
from msa5.plant.points import CONCERNS, Concern, Point
from msa5.plant.selection import Selection, select
from msa5.plant.state import PlantState, Standing
from msa5.plant.summary import Summary
from msa5.plant.survey import Survey, Work, survey
from msa5.settings import HEADER_FIELDS, Settings
from msa5.text.errors import InputError, Msa5Error
from msa5.text.messages import Language, Text, msg

if TYPE_CHECKING:
    import pandas as pd

_ABOUT_THE_PART = ("part_name", "revision", "customer", "organization", "site")
_COVER_SETTINGS = (*_ABOUT_THE_PART, "prepared_by", "approved_by", "language", "paper", "form_number")
_LONGEST_FIELD = 300


@dataclass(frozen=True, repr=False)
class Package:
    """PPAP element 8 for one part, as `ppap` returns it.

    Attributes
    ----------
    part_number : str
        As the studies spell it.
    as_of : datetime.date
        The day that it was made.
    standings : tuple of Standing
        The part's gauges, exactly as the review of that day has them.
    is_open : bool
        Whether the cover says "Open points".
    enclosed : list of Summary
        The studies behind the cover, in order.
    notes : list
        Each open point with what would close it. They name files and other parts, so they are not for the customer.
    problems : list of str
        The unreadable files that may be this part's, each with its cause.
    """

    state: PlantState
    selection: Selection
    survey: Survey
    with_answered: bool = False

    @property
    def part_number(self) -> str:
        return self.selection.part_number

    @property
    def as_of(self) -> dt.date:
        return self.state.day

    @property
    def standings(self) -> tuple[Standing, ...]:
        return self.selection.own

    @property
    def is_open(self) -> bool:
        return self.selection.is_open

    @property
    def language(self) -> Language:
        return Language(self.survey.settings.language)

    @property
    def banner(self) -> Banner:
        return cover.banner(self.selection)

    @property
    def enclosed(self) -> list[Summary]:
        answered = {study.name for each in self._answered for study in (each.study, *each.answers)}
        return list(
            {
                study.name: study
                for each in self.standings
                for study in each.history
                if study in each.evidence or study.name in answered
            }.values()
        )

    @property
    def _answered(self) -> list[Failure]:
        """The failures to show on request. One that another part's study answered would give that study away."""
        found = {
            failure.study.name: failure
            for each in self.standings
            for failure in each.failures
            if self.with_answered and not failure.stands and failure.answers[-1] in each.history
        }
        return list(found.values())

    @property
    def _is_anonymous(self) -> bool:
        """One study that withholds names is enough: another study or an action would give them away."""
        studies = (study for each in self.standings for study in each.history)
        return self.survey.settings.anonymize or any(study.anonymize for study in studies)

    @property
    def _points(self) -> list[tuple[Standing, Point]]:
        own = [(each, point) for each in self.standings for point in each.points if point.concern.is_open]
        return [*own, *self.selection.doubts]

    @property
    def problems(self) -> list[str]:
        unread = [point.study for _, point in self._points if point.concern is Concern.UNREADABLE]
        return list(dict.fromkeys(study.problem for study in unread if study))

    @property
    def notes(self) -> list[Text]:
        found: list[Text] = [
            msg("{gauge}: {state}. {remedy}", gauge=each.label, state=CONCERNS[point.concern], remedy=point.remedy)
            for each, point in self._points
            if point.concern is not Concern.UNREADABLE
        ]
        if doubted := list(dict.fromkeys(point.study.name for _, point in self.selection.doubts if point.study)):
            note = msg(
                "On the cover, but not enclosed, since they do not name this part: {files}. Check their part_number.",
                files=doubted,
            )
            found.append(note)
        if unnamed := [study.name for study in self.enclosed if study.customer and not study.part_number]:
            note = msg(
                "Enclosed with a customer's name, but no part number: {files}. Check that it is this customer's.",
                files=unnamed,
            )
            found.append(note)
        found += overview.hidden_files(self.survey.ignored)
        if self.selection.alike:
            found.append(msg("Their passes do not count for this part: {numbers:q}.", numbers=self.selection.alike))
        if self._is_anonymous and (outside := [study.name for study in self.enclosed if study.method]):
            found.append(msg("msa5 cannot take names out of {files}. Check their pages.", files=outside))
        return found

    def to_frame(self) -> pd.DataFrame:
        """The part's rows of review.csv, and those of the doubtful records, which `belongs` tells apart."""
        doubted = list({id(each): each for each, _ in self.selection.doubts}.values())
        frame = table.frame(table.rows([*self.standings, *doubted], self.state, self.language))
        return frame.assign(belongs=[True] * len(self.standings) + [False] * len(doubted))

    def document(self) -> Document:
        studies, options = self.enclosed, {"anonymize": True} if self._is_anonymous else {}
        standing = {point.study.name for _, point in self._points if point.study}
        reports = {
            study.name: replace(
                self.survey.document(study, **options), answered=study.fails and study.name not in standing
            )
            for study in studies
        }
        compared = list(self._comparisons(reports))
        enclosed = [(self._bookmark(study), reports[study.name]) for study in studies]
        enclosed += [(self._bookmark(failure.study, page.title), page) for failure, page in compared]
        values = self.survey.settings.model_dump(include=set(_COVER_SETTINGS))
        # A study that names no part may have been made for another customer's.
        speaking = [study for study in studies if study.part_number] or studies
        for key in _ABOUT_THE_PART:
            stated = sorted({getattr(reports[study.name].settings, key) for study in speaking} - {""})
            values[key] = values[key] or ", ".join(stated)[:_LONGEST_FIELD]
        settings = Settings.model_validate(values | {"part_number": self.part_number})
        fields = [(HEADER_FIELDS[key], getattr(settings, key)) for key in ("part_number", *_ABOUT_THE_PART)]
        return Document(
            msg("Measurement system analysis studies"),
            msg("PPAP element 8 · part {number}", number=clipped(self.part_number, 40)),
            settings,
            [*fields, (msg("State as of"), self.as_of)],
            self.banner,
            [
                *cover.blocks(self.selection, studies, self._is_anonymous),
                cover.comparisons([failure for failure, _ in compared], first=len(studies)),
            ],
            enclosed=enclosed,
            branding=self.survey.branding,
        )

    def _comparisons(self, reports: Mapping[str, Document]) -> Iterator[tuple[Failure, Document]]:
        """The before-and-after pages. Outside studies have none, nor have two that `compare` refuses."""
        for failure in self._answered:
            results = [*reports[failure.study.name].about, *reports[failure.answers[-1].name].about]
            taken = "" if self._is_anonymous else "; ".join(each.action for each in failure.actions)
            if results:
                before, after = cast("list[AnyResult]", results)
                with suppress(InputError):
                    yield failure, compare(before, after, clipped(taken, LONGEST_ACTION)).document()

    def _bookmark(self, study: Summary, more: Text = "") -> str:
        about = (study.gauge_id or study.gauge_name, study.characteristic, study.date, more)
        return " ".join(self.language.say(each) for each in about if each) or study.title

    def pdf(self) -> bytes:
        return verifiable_pdf(self.document())

    def write(
        self, path: str | os.PathLike[str], *, sign: str | os.PathLike[str] | None = None, password: str = ""
    ) -> Path:
        """Write the PDF, whole or not at all. `sign` and `password` are as in `write_report`."""
        self.save(Path(path), SigningKey.from_file(Path(sign), password) if sign else None)
        return Path(path)

    def save(self, path: Path, key: SigningKey | None) -> None:
        try:
            check_format(path, [".pdf"])
            pdf = self.pdf()
            save(path, key.sign(pdf) if key else pdf, self.survey.inputs)
        except Msa5Error as error:
            error.language = self.language.code
            raise

    def __repr__(self) -> str:
        return f"<Package for {self.part_number}: {self.banner.line}>"

    def _repr_html_(self) -> str:
        shown = ["gauge_id", "characteristic", "date", "verdict", "due", "state", "belongs", "remedy"]
        return str(self.to_frame()[shown].to_html(na_rep="", index=False))


def ppap(
    folder: str | os.PathLike[str],
    /,
    part_number: str,
    *,
    gauges: str | os.PathLike[str] | None = None,
    with_answered: bool = False,
    **settings: Any,
) -> Package:
    """Gather PPAP element 8 for one part, as of today. Nothing is written, and no process is started.

    Parameters
    ----------
    folder : str or path-like
        The plant's folder, as for `review`.
    part_number : str
        The part whose studies are wanted.
    gauges : str or path-like, optional
        A gauge list to use in place of the folder's own.
    with_answered : bool, optional
        Also enclose each failure that was answered, and show it before and after.
    **settings
        Those of docs/settings.md that hold for a whole folder, such as `customer` or `language`.

    Returns
    -------
    Package
        With `is_open`, `to_frame()` and `write(path)`.

    Raises
    ------
    InputError
        If no gauge in use has that part, or as `review` does.
    """
    named = Path(gauges) if gauges else None
    return gather(Path(folder), str(part_number), settings, Work(in_parallel=False), named, with_answered)


def gather(
    folder: Path,
    part_number: str,
    options: Mapping[str, Any],
    work: Work,
    gauges: Path | None = None,
    with_answered: bool = False,
) -> Package:
    return package_of(survey(folder, options, work, gauges), part_number, with_answered)


def package_of(found: Survey, part_number: str, with_answered: bool = False) -> Package:
    """From a folder that has been read already, such as a review's `survey`."""
    state = found.state_on(dt.date.today())
    return Package(state, select(state, part_number), found, with_answered)
