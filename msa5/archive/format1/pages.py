"""Comparing the pages of a format 1 report or package with its data."""

from __future__ import annotations

import difflib
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from msa5.archive.comparison import (
    Line,
    Printed,
    body_of,
    difference,
    differences,
    moved_cells,
    plain,
    quoted,
    running_differences,
    says,
)
from msa5.archive.format1 import data_sheet, front, sentences, tables
from msa5.archive.format1.study import StoredStudy, Words
from msa5.archive.format1.verdict import verdict
from msa5.archive.pages.page import Page
from msa5.text.messages import Message, msg

_SENTENCE_LINES = 3  # The sentence under the verdict gives its figure within so many lines.
_MOST_NAMED = 8
_SIMILAR = 0.6  # The share of characters that a printed row must have of a missing one, to be named as its place


class _Match(NamedTuple):
    """The runs from `start` up to `end` spell the row `text`."""

    text: str
    start: int
    end: int


def page_differences(
    manifest: Mapping[str, Any], studies: Sequence[StoredStudy], pages: Sequence[Page]
) -> Iterator[Message]:
    """`manifest` is the package's, or the one study's."""
    is_package = "lines" in manifest
    starts = _first_pages(studies, pages) if is_package else [0]
    if len(starts) != len(studies) or (is_package and 0 in starts):
        yield msg("The pages do not hold the {count} attached {count:study|studies}.", count=len(studies))
        return
    if is_package:
        enclosed = [(study, verdict(study), start + 1) for study, start in zip(studies, starts, strict=True)]
        yield from _cover(manifest, enclosed, pages[: min(starts, default=len(pages))])
    for study, start, end in zip(studies, starts, [*starts[1:], len(pages)], strict=False):
        yield from _study(study, pages[start:end])


def signable(manifest: Mapping[str, Any], studies: Sequence[StoredStudy]) -> set[str]:
    """The texts in the sign-off boxes."""
    settings = [*(study.settings for study in studies), *([manifest["cover"]] if "cover" in manifest else [])]
    lines = [line for each in settings for line in front.sign_off(Words(each["language"], ""), each)]
    return {cell for line in lines for cell in line.cells}


def _first_pages(studies: Sequence[StoredStudy], pages: Sequence[Page]) -> list[int]:
    """A study starts on a page that has its title in the header, and a verdict in large type."""
    titles = {plain(study.say(front.STUDY_TITLE)) for study in studies}
    return [
        index
        for index, page in enumerate(pages)
        if page.running and plain(page.running[0].text) in titles and page.banner
    ]


def _top(
    letterhead: Sequence[str], header: Sequence[Line], own_blocks: Sequence[str], printed: Sequence[Printed]
) -> Iterator[Message]:
    """All above the verdict, as far as it did not come from the author's own templates."""
    if "header.html" in own_blocks or not printed:
        return
    if "letterhead.html" in own_blocks:
        label = plain(header[0].cells[0])
        starts = [index for index, run in enumerate(printed) if plain(run.text) == label]
        yield from differences(header, printed[max(starts, default=0) :])
    else:
        yield from differences([Line(letterhead), *header], printed)


def _cover(
    manifest: Mapping[str, Any], studies: Sequence[tuple[StoredStudy, str, int]], pages: Sequence[Page]
) -> Iterator[Message]:
    cover, entries, own_blocks = manifest["cover"], manifest["lines"], manifest["own_blocks"]
    say = Words(cover["language"], manifest["spelled_out"])
    letterhead = [say(front.COVER_TITLE), front.cover_subtitle(say, cover)]
    yield from running_differences([*letterhead, front.footer(say, cover, manifest["msa5"])], pages)
    printed = body_of(pages)
    banner = pages[0].banner.start
    yield from _top(letterhead, front.cover_header(say, cover), own_blocks, printed[:banner])
    lines = front.cover_status(say, entries, [each for _, each, _ in studies])
    lines += front.cover_index(say, entries, studies)
    lines += [] if "signoff.html" in own_blocks else front.sign_off(say, cover)
    printed = printed[banner:] or [Printed("", pages[0].position)]
    if "signoff.html" in own_blocks or manifest["spelled_out"]:
        # Text follows that this reader does not know, so the lines are only looked for.
        found = _matches([plain("".join(line.cells)) for line in lines], printed)
        yield from _missing([line.cells for line in lines], found, printed)
    else:
        yield from differences(lines, printed)


def _study(study: StoredStudy, pages: Sequence[Page]) -> Iterator[Message]:
    say, first = study.say, pages[0]
    running = [
        say(front.STUDY_TITLE),
        front.study_running(study),
        front.footer(say, study.settings, study.manifest["msa5"]),
    ]
    yield from running_differences(running, pages)
    texts, banner, wanted = [run.text for run in first.body], first.banner, say.verdict(verdict(study))
    if not banner:
        yield difference([wanted], [], first.position)
        return
    letterhead = [say(front.STUDY_TITLE), say("MSA Type 5 · AIAG-style report")]
    above = [Printed(text, first.position) for text in texts[: banner.start]]
    yield from _top(letterhead, front.study_header(study), study.manifest["own_blocks"], above)
    if plain(first.verdict) != plain(wanted):
        yield difference([wanted], [first.verdict], first.position)
    figure = sentences.deciding_figure(study) if verdict(study) in ("marginal", "unacceptable") else None
    lines = [list(runs) for _, runs in groupby(first.body[banner.stop :], lambda run: round(run.baseline))]
    sentence = [run.text for line in lines[:_SENTENCE_LINES] for run in line]
    if figure and plain(figure) not in plain("".join(sentence)):
        yield says(first.position, quoted(sentence[:1]), figure)
    yield from _texts(study, pages)
    yield from _kappa_chart(study, pages)
    yield from _figures(study, pages)


def _texts(study: StoredStudy, pages: Sequence[Page]) -> Iterator[Message]:
    required = list(map(study.say.spell, sentences.required_texts(study)))
    if "signoff.html" not in study.manifest["own_blocks"]:
        required.append(" ".join(front.sign_off(study.say, study.settings)[0].cells))
    printed = body_of(pages)
    whole = "".join(plain(run.text) for run in printed)
    for text in (each for each in required if plain(each) not in whole):
        page = (_most_alike([text], printed) or printed)[0].page
        yield difference([text], [], page)


def _kappa_chart(study: StoredStudy, pages: Sequence[Page]) -> Iterator[Message]:
    kappas = sentences.charted_kappas(study)
    runs = ((run.in_figure, Printed(run.text, page.position)) for page in pages for run in page.body)
    charts = ([run for _, run in group] for in_figure, group in groupby(runs, lambda each: each[0]) if in_figure)
    chart = next(charts, None)
    if kappas and chart and not plain("".join(run.text for run in chart)).endswith(plain("".join(kappas))):
        yield difference(kappas, [run.text for run in chart[-len(kappas) :]], chart[0].page)


def _figures(study: StoredStudy, pages: Sequence[Page]) -> Iterator[Message]:
    """Every row of figures must be there, in order, and any other figure must be one that the study gives."""
    printed = [Printed(run.text, page.position, run.box) for page in pages for run in page.body if not run.in_figure]
    printed = [run for run in printed if plain(run.text)]
    text = "".join(plain(run.text) for run in printed)
    rows = [[study.say.spell(cell) for cell in row] for row in (*tables.rows(study), *data_sheet.rows(study, text))]
    rows = [row for row in rows if plain("".join(row))]
    found = _matches([plain("".join(row)) for row in rows], printed)
    if problems := list(_missing(rows, found, printed)):
        yield from problems
        return
    cells = {plain("".join(row)): row for row in rows}
    for match in found:
        yield from moved_cells(cells[match.text], printed[match.start : match.end])
    own_blocks = set(study.manifest["own_blocks"]) - {"style.html"}
    in_rows = {index for match in found for index in range(match.start, match.end)}
    possible, typed = sentences.possible_figures(study), sentences.own_text(study)
    for index, run in enumerate(printed):
        if index in in_rows or _may_be_own(run, pages, own_blocks):
            continue
        for figure in sentences.FIGURE.findall(run.text):
            bare = "".join(figure.split())
            if bare not in possible and f"{bare}%" not in possible and bare not in typed:
                yield msg(
                    "Page {page} says {found:q}, but the data gives no {figure}.",
                    page=run.page,
                    found=quoted([run.text]),
                    figure=figure,
                )


def _may_be_own(run: Printed, pages: Sequence[Page], blocks: set[str]) -> bool:
    """The author's own blocks stand on the first page, and the closing one on the last."""
    on_first, on_last = run.page == pages[0].position, run.page >= pages[-1].position - 1
    return (on_first and bool(blocks - {"closing.html"})) or (on_last and "closing.html" in blocks)


def _matches(rows: Sequence[str], printed: Sequence[Printed]) -> list[_Match]:
    """The rows among the runs. A row starts and ends with a run; of two that start alike, the longer counts."""
    known, matches, start = sorted(set(rows)), [], 0
    while start < len(printed):
        text, longest = "", None
        for end in range(start, len(printed)):
            text += plain(printed[end].text)
            at = bisect_left(known, text)
            if at == len(known) or not known[at].startswith(text):
                break
            longest = _Match(text, start, end + 1) if known[at] == text else longest
        matches += [longest] if longest else []
        start = longest.end if longest else start + 1
    return matches


def _missing(rows: Sequence[Sequence[str]], found: Sequence[_Match], printed: Sequence[Printed]) -> Iterator[Message]:
    """The rows that are not printed in their place, each with the text that is there instead."""
    wanted, texts = [plain("".join(row)) for row in rows], [match.text for match in found]
    remaining = iter(texts)
    if all(row in remaining for row in wanted):
        return
    lacking = Counter(wanted) - Counter(texts)
    steps = difflib.SequenceMatcher(None, wanted, texts, autojunk=False).get_opcodes()
    gaps = [(row, first, last) for step, low, high, first, last in steps if step != "equal" for row in range(low, high)]
    gaps = [gap for gap in gaps if lacking[wanted[gap[0]]]] or gaps
    for row, first, last in gaps[:_MOST_NAMED]:
        start = found[first - 1].end if first else 0
        end = found[last].start if last < len(found) else len(printed)
        instead = _most_alike(rows[row], printed[start:end])
        page = (instead or printed[min(start, len(printed) - 1) :] or [Printed("", 1)])[0].page
        yield difference(rows[row], [run.text for run in instead], page)


def _most_alike(row: Sequence[str], printed: Sequence[Printed]) -> Sequence[Printed]:
    """A row was set as one run, or as one for each cell."""
    wanted, cells = plain("".join(row)), sum(map(bool, row))
    spans = [printed[start : start + length] for start in range(min(len(printed), 500)) for length in (1, cells)]

    def likeness(span: Sequence[Printed]) -> float:
        return difflib.SequenceMatcher(None, wanted, plain("".join(run.text for run in span))).ratio()

    best = max(spans, key=likeness, default=())
    return best if likeness(best) >= _SIMILAR else ()
