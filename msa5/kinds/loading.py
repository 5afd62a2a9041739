"""Reading a study: file -> cells -> layout -> observations -> the study of its kind."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msa5.document.model import Branding
from msa5.files import printable, read_bytes
from msa5.kinds import kind_for
from msa5.kinds.answers import answer
from msa5.kinds.protocol import AnyStudy
from msa5.kinds.provenance import Source
from msa5.kinds.reproduction import reproduction_notes
from msa5.loader import Contents, layout_of
from msa5.loader.blind import unblinded
from msa5.loader.cells import read_cells
from msa5.loader.cells.frame import read_frame
from msa5.loader.cells.minitab_results import Printed
from msa5.loader.cells.sheet import Sheet
from msa5.loader.corrections import corrected
from msa5.loader.header_block import entries_on, header_block
from msa5.loader.master import with_master
from msa5.loader.minitab.commands import printed_for
from msa5.loader.questions import Proposal, Question
from msa5.loader.studies import FoundStudy, cover_entries
from msa5.loader.tables import Placed
from msa5.observations import Observed
from msa5.settings import Settings
from msa5.settings.layout import Layout
from msa5.settings.sources import Sources
from msa5.text.errors import InputError
from msa5.text.messages import Message, msg
from msa5.text.values import tidy

if TYPE_CHECKING:
    import pandas as pd


def load_study(source: str | os.PathLike[str] | pd.DataFrame, /, **settings: Any) -> Any:
    """Read a study from a workbook, a text file, a Minitab file or a DataFrame.

    Parameters
    ----------
    source : path or pandas.DataFrame
        The ratings, in any layout of docs/layouts.md.
    **settings
        Those of docs/settings.md. They win over a TOML file beside the study.

    Returns
    -------
    Study
        The study of the kind that the file holds.

    Raises
    ------
    InputError
        If the file is at fault. The message names the cell and the fix.
    Question
        An `InputError` for a file that can be read in several ways, or holds several studies. Each of its `answers`
        has `settings` with which the file is read.

    Examples
    --------
    >>> import pandas as pd
    >>> frame = pd.DataFrame({"Part": [1, 2], "A-1": ["OK", "NOK"], "A-2": ["OK", "OK"]})
    >>> study = load_study(frame, gauge_id="G-17")
    >>> study.appraisers, study.accept
    (('A',), ('OK',))
    """
    if isinstance(source, str | os.PathLike):
        path = Path(source)
        return Reader(Sources.around(path, settings)).read_file(path)
    if not hasattr(source, "columns"):
        raise TypeError(f"load_study takes a path or a pandas DataFrame, not {type(source).__name__}")
    return Reader(Sources(settings)).read_frame(source)


@dataclass
class Reader:
    """Reads one file, and keeps what it found on the way, which is of use even after an error."""

    sources: Sources
    sheets: list[Sheet] = field(default_factory=list)
    layout: Layout | None = None
    contents: Contents | None = None

    @property
    def tables(self) -> list[Placed]:
        return self.contents.tables if self.contents else []

    def read_file(self, path: Path) -> AnyStudy:
        """The file's one study, or the one that the setting `select` names."""
        return self.read_bytes(self._content(path), path.name, path.absolute())

    def read_all(self, path: Path) -> list[AnyStudy]:
        """Each study of the file. If there are several, `settings.select` names each."""
        return self._read_bytes(self._content(path), path.name, (path.absolute(),), only_one=False)

    def read_bytes(self, content: bytes, name: str, *inputs: Path) -> AnyStudy:
        return self._read_bytes(content, name, inputs, only_one=True)[0]

    def read_frame(self, frame: pd.DataFrame) -> AnyStudy:
        sheet, digest = read_frame(frame)
        if self.sources.settings().corrections:
            raise InputError(msg("Corrections are for files. Correct the DataFrame itself."), "corrections")
        self.sheets = [sheet]
        return self._answered(Source("DataFrame", digest), only_one=True)[0]

    def settings_so_far(self) -> list[Settings]:
        """After an error: for each study that was found, the settings with as much of its header as can be read."""
        if self.contents and self.contents.studies:
            headers = [
                self.contents.header(study) for study in self._selected(self.contents.studies) or self.contents.studies
            ]
        else:
            entries = [entry for sheet in self.sheets[:1] for entry in entries_on(sheet)]
            headers = [header_block([*cover_entries(self.sheets), *entries])]
        with suppress(InputError):
            return [self.sources.settings(header.settings) for header in headers]
        return [self.sources.settings()]

    def _content(self, path: Path) -> bytes:
        with self._naming(path.name):
            if path.name.startswith("~$"):
                raise InputError(msg("This is Excel's lock file, not a study. Name the workbook itself."))
            return read_bytes(path)

    def _read_bytes(self, content: bytes, name: str, inputs: tuple[Path, ...], only_one: bool) -> list[AnyStudy]:
        settings, name = self.sources.settings(), printable(name)
        with self._naming(name):
            self.sheets, how = read_cells(content, settings, name)
            self.sheets, changes = corrected(self.sheets, settings.corrections)
            self.sheets, keyed = unblinded(self.sheets, name, self.sources)
            source = Source(tidy(name), hashlib.sha256(content).hexdigest(), (*how, *changes, *keyed), inputs=inputs)
            return self._answered(source, only_one)

    def _answered(self, source: Source, only_one: bool) -> list[AnyStudy]:
        def attempt(proposal: Proposal) -> tuple[Message, int]:
            reader = Reader(replace(self.sources, stated={**self.sources.stated, **proposal}), self.sheets)
            first, *others = reader._studies(source, only_one)
            assert reader.contents
            design = (
                first.design
                if not others
                else msg("{count} studies, the first with {design}", count=len(others) + 1, design=first.design)
            )
            return design, reader.contents.left_out(self.sheets)

        try:
            return self._studies(source, only_one)
        except Question as question:
            stated = self.sources.settings().model_dump(exclude_unset=True)
            answer(question, attempt, stated, sum(sheet.codes.size for sheet in self.sheets))
            raise

    def _studies(self, source: Source, only_one: bool) -> list[AnyStudy]:
        self.layout, is_detected = layout_of(self.sheets, self.sources)
        self.contents = contents = Contents.of(self.sheets, self.layout, self.sources, is_detected)
        chosen, wish = self._selected(contents.studies), self.sources.settings().select
        if len(contents.studies) > 1 and (not chosen or (only_one and len(chosen) > 1)):
            names = [study.name for study in chosen or contents.studies]
            problem = msg("The file holds the studies {names:q}. Choose one with the setting select.", names=names)
            raise Question(problem, proposals=[{"select": name} for name in names])
        found = chosen or contents.studies
        studies = [
            self._built(observed, source, printed_for(each.tables))
            for each, observed in zip(found, contents.observe(found), strict=True)
        ]
        if wish and not chosen and not _goes_by(studies[0].settings, wish):
            raise InputError(msg("The file holds one study, and it is not {name:q}.", name=wish), "select")
        return studies

    def _selected(self, studies: list[FoundStudy]) -> list[FoundStudy]:
        wish = self.sources.settings().select
        exact = [study for study in studies if study.name == wish]
        return exact or [study for study in studies if not wish or study.answers_to(wish)]

    def _built(self, observed: Observed, source: Source, printed: Sequence[Printed]) -> AnyStudy:
        sources = self.sources
        observed = with_master(observed, sources.root)
        source = replace(
            source,
            reading=(*source.reading, *observed.notes),
            doubts=tuple(observed.doubts),
            dates=tuple(observed.dates),
            ignored_sheets=tuple(observed.ignored_sheets),
            inputs=(*source.inputs, *sources.inputs()),
        )
        kind, rules, branding = kind_for(observed), sources.rules(), Branding(sources.logo(), sources.templates())
        study: AnyStudy = kind.build(observed, rules, source, branding)
        if printed:
            notes = reproduction_notes(printed, kind.figure_rows(kind.analyse(study)), study.settings.confidence)
            study = kind.build(observed, rules, replace(source, reading=(*source.reading, *notes)), branding)
        return study

    @contextmanager
    def _naming(self, name: str) -> Iterator[None]:
        language = self.sources.settings().language
        try:
            yield
        except InputError as error:
            error.name_file(name)
            error.language = language
            raise


def _goes_by(settings: Settings, wish: str) -> bool:
    return FoundStudy((settings.gauge_id, settings.gauge_name, settings.characteristic)).answers_to(wish)
