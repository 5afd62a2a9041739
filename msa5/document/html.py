"""Filling the templates. The same HTML becomes the PDF, the stand-alone file and the browser's tables."""

from __future__ import annotations

import base64
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, lru_cache, partial

import jinja2
from jinja2.sandbox import ImmutableSandboxedEnvironment
from markupsafe import Markup

from msa5.document import model
from msa5.document.model import Branding
from msa5.document.transcript import OWN_END, OWN_START, MarkingLanguage, Part, said, transcribe, unmarked
from msa5.document.typeset import Laid, fits, lay_out
from msa5.files import shipped_folder
from msa5.settings import Settings
from msa5.text.errors import InputError
from msa5.text.messages import Language, Message, Number, Text, msg
from msa5.verdict import VERDICTS
from msa5.version import __version__

TEMPLATES = shipped_folder("templates")
BLOCKS = tuple(sorted(path.name for path in (TEMPLATES / "blocks").glob("*.html")))
# The characters that fit beside the title at the top of a page, in all and for any one item.
_RUNNING_LINE, _RUNNING_ITEM = 70, 40
# The last letter of a run of Hebrew or Arabic
_RIGHT_TO_LEFT = re.compile(
    r"[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc](?!\s*[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\u200e])"
)


@dataclass(frozen=True)
class Writer:
    """What templates use to turn the table model into text. `spelled` are characters that no font has."""

    language: Language
    for_pdf: bool = False
    spelled: str = ""

    def __call__(self, template: str, /, **parameters: object) -> str:
        return self.say(Message(template, tuple(parameters.items())))

    def say(self, item: object) -> str:
        return said(spell_out(model.cell_text(item, self.language), self.spelled))

    def lay(self, table: model.Table, across: int = 1) -> Laid:
        return lay_out(table, self.say, across, self.for_pdf)

    def across(self, grid: model.Grid) -> int:
        """How many of the tables fit side by side."""
        counts = range(grid.across, 1, -1)
        return next((count for count in counts if all(fits(table, self.say, count) for table in grid.tables)), 1)

    def in_full(self, text: Text) -> str:
        """With no appraiser's name shortened."""
        return said(spell_out(replace(self.language, short_names={}).say(text), self.spelled))

    def picture(self, chart: model.Chart) -> str:
        svg = chart.draw(Language(self.language.code, self.language.short_names))
        return data_url("image/svg+xml", spell_out(svg, self.spelled).encode())


@dataclass(frozen=True)
class Frame:
    """What surrounds the content of a document or of one study in it: letterhead, running lines, own blocks."""

    settings: Settings
    branding: Branding
    title: Message
    subtitle: object
    running: object
    write: Writer

    @property
    def footer(self) -> str:
        settings = self.settings
        form = settings.form_number and msg("Form {number}", number=model.clipped(settings.form_number, 30))
        return " · ".join(
            self.write.say(each)
            for each in (model.clipped(settings.organization, 50), form, f"msa5 {__version__}")
            if each
        )

    def block(self, name: str, **context: object) -> Markup:
        """One of the blocks that a user's template folder may replace."""
        if unknown := sorted(set(self.branding.templates) - set(BLOCKS)):
            raise InputError(
                msg("The template {name:q} is no block. The blocks are {names}.", name=unknown[0], names=list(BLOCKS)),
                "templates",
            )
        logo = self.branding.logo
        context |= {
            "_": self.write,
            "say": self.write.say,
            "title": self.write.say(self.title),
            "subtitle": self.write.say(self.subtitle),
            "settings": {
                key: spell_out(value, self.write.spelled) if isinstance(value, str) else value
                for key, value in self.settings
                if key not in ("rules", "logo", "templates")
            },
            "logo": logo and data_url("image/png", logo),
        }
        if (own := self.branding.templates.get(name)) is None:
            return Markup(environment().get_template(f"blocks/{name}").render(context))
        try:
            return Markup(OWN_START + spell_out(_own_template(own).render(context), self.write.spelled) + OWN_END)
        except (jinja2.TemplateError, TypeError, ArithmeticError, LookupError) as error:
            line = getattr(error, "lineno", None)
            cause = msg("line {row}: {cause}", row=line, cause=str(error)) if line else str(error)
            raise InputError(
                msg("The template {name:q} has a fault: {cause}", name=name, cause=cause), "templates"
            ) from None


def spell_out(text: str, characters: str) -> str:
    """Users' text made printable. A mark ends each right-to-left run, or the figures after it would turn with it."""
    text = text if text.isascii() else _RIGHT_TO_LEFT.sub("\\g<0>\u200e", text)
    return re.sub(f"[{re.escape(characters)}]", lambda match: f"[U+{ord(match[0]):04X}]", text) if characters else text


def data_url(kind: str, content: bytes) -> str:
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"


@cache
def environment() -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    kinds: dict[str, type] = {
        "table": model.Table,
        "grid": model.Grid,
        "chart": model.Chart,
        "findings": model.Findings,
    }
    templates.tests |= {name: _is(kind) for name, kind in kinds.items()}
    templates.globals |= {"SYMBOLS": model.SYMBOLS, "VERDICTS": VERDICTS}
    return templates


def _is(kind: type) -> Callable[[object], bool]:
    return lambda item: isinstance(item, kind)


@lru_cache(maxsize=32)
def _own_template(source: str) -> jinja2.Template:
    return ImmutableSandboxedEnvironment(autoescape=True, undefined=jinja2.StrictUndefined).from_string(source)


def document_html(document: model.Document, for_pdf: bool = False, spelled: str = "") -> str:
    """A whole page. For a PDF the style sheet is left out, since the renderer keeps it parsed."""
    return _render(document, for_pdf, spelled, Language)


def transcribed_html(document: model.Document, spelled: str) -> tuple[str, list[Part]]:
    """The HTML for a PDF, and its text: one part for the document, and one for each that it encloses."""
    figures: list[Number | float] = []
    marked = _render(document, True, spelled, partial(MarkingLanguage, figures=figures))
    return unmarked(marked), transcribe(marked, figures)


def _render(document: model.Document, for_pdf: bool, spelled: str, language: Callable[..., Language]) -> str:
    frame = _frame(document, for_pdf, spelled, language)
    enclosed = [
        (model.enclosed_anchor(number), bookmark, each, _frame(each, for_pdf, spelled, language))
        for number, (bookmark, each) in enumerate(document.enclosed)
    ]
    template = environment().get_template("document.html")
    return template.render(frame=frame, _=frame.write, document=document, enclosed=enclosed, page_count=_page_count)


def _page_count(pdf: bytes) -> int:
    from msa5.document.foreign import foreign_pages  # pypdf takes a while to load.

    return len(foreign_pages(pdf))


def _frame(document: model.Document, for_pdf: bool, spelled: str, language: Callable[..., Language]) -> Frame:
    names = {name: spell_out(short, spelled) for name, short in document.short_names.items()}
    write = Writer(language(document.settings.language, names), for_pdf, spelled)
    running = _running_line([write.say(each) for each in document.running]) or document.subtitle
    return Frame(document.settings, document.branding, document.title, document.subtitle, running, write)


def _running_line(texts: list[str]) -> str:
    """The texts on one line. The longest are clipped first."""
    longest = _RUNNING_ITEM
    while sum(min(len(text), longest) for text in texts) > _RUNNING_LINE:
        longest -= 1
    return " · ".join(model.clipped(text, longest) for text in texts)
