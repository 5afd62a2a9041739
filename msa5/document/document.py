"""Documents other than a study's report: a letterhead, some fields, tables and a sign-off."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from msa5.document.html import Frame, Writer, render, study_context
from msa5.document.model import Block, Section, Table
from msa5.document.pdf import Attachments, make_pdf
from msa5.kinds.agreement.analysis.model import Verdict
from msa5.kinds.agreement.analysis.result import Result
from msa5.kinds.agreement.study import Branding
from msa5.settings import Settings
from msa5.text.messages import Language, Message, Text


@dataclass(frozen=True)
class Document:
    """`status` is a grade, its word and a sentence. `studies` follow the document, each under a bookmark."""

    title: Message
    subtitle: Text
    settings: Settings
    fields: Sequence[tuple[Text, object]]
    status: tuple[Verdict, Text, Text] | None = None
    opening: Sequence[Block] = ()
    sections: Sequence[Section] = ()
    studies: Sequence[tuple[str, Result]] = ()
    branding: Branding = field(default_factory=Branding)

    def html(self, for_pdf: bool = False, spelled: str = "") -> str:
        frame = Frame(
            self.settings,
            self.branding,
            self.title,
            self.subtitle,
            self.subtitle,
            Writer(Language(self.settings.language), for_pdf, spelled),
        )
        studies = [
            (study_anchor(number), bookmark, study_context(result, for_pdf, spelled))
            for number, (bookmark, result) in enumerate(self.studies)
        ]
        return render("document.html", frame, document=self, studies=studies)

    def pdf(self, attachments: Callable[[str], Attachments] = lambda _: {}) -> bytes:
        """`attachments` is given the characters that are spelled out."""
        return make_pdf(lambda spelled: (self.html(True, spelled), attachments(spelled)))

    def all_sections(self) -> list[Section]:
        """The whole content, for formats that have no first page."""
        facts = Table(
            self.subtitle, [], [*self.fields, *([self.status[1:]] if self.status else [])], text_columns=(0, 1)
        )
        return [Section(self.title, [facts, *self.opening]), *self.sections]


def study_anchor(number: int) -> str:
    return f"study-{number + 1}"
