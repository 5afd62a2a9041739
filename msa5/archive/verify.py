"""Checking a report against the data inside it: recompute, then compare with what is stored and printed."""

from __future__ import annotations

import hashlib
import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, cast

from msa5.archive import attachments, signing
from msa5.archive.pdf_file import PdfFile, read_pdf
from msa5.archive.printed import OWN_BLOCK, compare_figures, compare_text, compare_verdicts
from msa5.document.html import document_html
from msa5.document.model import Branding
from msa5.files import is_signed
from msa5.kinds import analyze, document_of, kind_of
from msa5.kinds.protocol import AnyResult
from msa5.plant.ppap import Line, Package, prefix
from msa5.results_table import spreadsheet_text
from msa5.settings import Settings
from msa5.settings.parsing import validated
from msa5.text.messages import Message, msg
from msa5.verdict import VERDICTS
from msa5.version import __version__

_TOLERANCE = 1e-9
_LISTED_DIFFERENCES = 3


@dataclass
class Verification:
    """What was checked and held, what failed, and what was not checked at all."""

    files: Mapping[str, bytes]
    checked: list[Message] = field(default_factory=list)
    failures: list[Message] = field(default_factory=list)
    not_checked: list[Message] = field(default_factory=list)

    @property
    def passed(self) -> bool:
        return not self.failures

    @property
    def conclusion(self) -> Message:
        return (
            msg("The report agrees with the data inside it.")
            if self.passed
            else msg("The report does NOT pass verification.")
        )

    @property
    def lists(self) -> list[tuple[Message, list[Message]]]:
        found = ((msg("Failed"), self.failures), (msg("Checked"), self.checked), (msg("Not checked"), self.not_checked))
        return [(title, items) for title, items in found if items]


def verify(content: bytes) -> Verification:
    """Raises InputError if this is no PDF, or not one of ours."""
    pdf = read_pdf(content)
    outcome = Verification(pdf.attachments)
    try:
        _check_content(pdf, outcome)
    except _Unusable as problem:
        outcome.failures.append(problem.args[0])
        outcome.not_checked.append(msg("The results and the pages, since the data is not whole."))
    if pdf.annotated_pages:
        outcome.failures.append(
            msg(
                "Comments or stamps were added to {pages:page|pages} {pages}, and may cover text.",
                pages=pdf.annotated_pages,
            )
        )
    outcome.not_checked += [
        msg("Lines, colours and pictures: only text is compared, not how it is drawn or whether something covers it."),
        msg(
            "Whether the ratings are those given on the shop floor. "
            "The original file is not attached, only its SHA-256."
        ),
    ]
    _check_signatures(content, outcome)
    return outcome


class _Unusable(Exception):
    """The attachments are missing or cannot be read."""


def _check_content(pdf: PdfFile, outcome: Verification) -> None:
    if not (files := pdf.attachments):
        raise _Unusable(
            msg(
                "The PDF holds no data. Its attachments were removed, or it is a review or a validation record, "
                "which have none."
            )
        )
    try:
        manifest = attachments.read_manifest(_needed(files, attachments.MANIFEST))
        changed = [
            name
            for name, digest in manifest["sha256"].items()
            if hashlib.sha256(_needed(files, name)).hexdigest() != digest
        ]
        changed += sorted(files.keys() - manifest["sha256"].keys() - {attachments.MANIFEST})
        prefixes = [prefix(number) for number in range(min(manifest["studies"], 1000))] if "lines" in manifest else [""]
        stored = [
            attachments.unpack(
                {name.removeprefix(start): content for name, content in files.items() if name.startswith(start)}
            )
            for start in prefixes
        ]
        results = [_recomputed(each) for each in stored]
        package = _package(manifest, results) if "lines" in manifest else None
        spelled, version = str(manifest["spelled_out"]), str(manifest["msa5"])
        html = document_html(package.document() if package else document_of(results[0]), True, spelled)
    except attachments.LaterFormat:
        raise
    except (ValueError, LookupError, TypeError, AttributeError, ArithmeticError) as error:
        raise _Unusable(msg("The attachments are not as msa5 writes them: {cause}", cause=str(error)[:200])) from None

    if changed:
        outcome.failures.append(msg("Changed or added since the report was made: {names}.", names=changed))
    else:
        outcome.checked.append(msg("The {count} attachments are whole.", count=len(files)))
    same_release = version == __version__
    for each, result in zip(stored, results, strict=True):
        _check_results(each, result, same_release, outcome)

    starts = pdf.bookmarked_pages[1:] if package else [0]
    differences = compare_verdicts(pdf.pages, starts, results) + (compare_text if same_release else compare_figures)(
        html, pdf.pages, starts
    )
    outcome.failures += differences
    if not differences:
        what = msg(
            "Every word and figure on the {count} pages is as recomputed, the verdict included.", count=len(pdf.pages)
        )
        outcome.checked.append(
            what if same_release else msg("The verdict and every table of figures on the pages are as recomputed.")
        )
    if not same_release:
        outcome.not_checked.append(
            msg(
                "Sentences and chart labels, since msa5 {version} made the report and wording differs between "
                "releases.",
                version=version,
            )
        )
    if own := sorted({*map(str, manifest["own_blocks"]), *(name for each in stored for name in each.own_blocks)}):
        outcome.not_checked.append(
            msg("The text of the blocks that came from the author's own templates: {names}.", names=own)
        )
    if package:
        outcome.not_checked.append(
            msg("Whether the package holds every study of the part, and the cover's entries that have no study.")
        )


def _needed(files: Mapping[str, bytes], name: str) -> bytes:
    if name not in files:
        raise _Unusable(msg("The attachment {name} is missing.", name=name))
    return files[name]


def _stand_ins(blocks: Any) -> Branding:
    """A template from a foreign file is never run; its place on the page is left open instead."""
    return Branding(templates={str(name): OWN_BLOCK for name in blocks if name != "style.html"})


def _recomputed(stored: attachments.Stored) -> AnyResult:
    study: Any = stored.study
    result: Any = analyze(replace(study, branding=_stand_ins(stored.own_blocks)))
    # The rounding noise of the cross-check differs between machines.
    return cast(AnyResult, replace(result, cross_check=stored.cross_check))


def _package(manifest: Mapping[str, Any], results: list[AnyResult]) -> Package:
    lines = [validated(Line, line) for line in manifest["lines"]]
    return Package(validated(Settings, manifest["cover"]), lines, results, _stand_ins(manifest["own_blocks"]))


def _check_results(stored: attachments.Stored, result: AnyResult, same_release: bool, outcome: Verification) -> None:
    differences = list(_differences(stored.results, result, same_release))
    name = result.study.settings.gauge_id or result.study.source.name
    if differences:
        problem = msg(
            "{name}: the stored results differ from those recomputed from the ratings in {count} {count:place|places}.",
            name=name,
            count=len(differences),
        )
        outcome.failures += [problem, *differences[:_LISTED_DIFFERENCES]]
    else:
        text = msg(
            "{name}: {count} stored results equal those recomputed from the ratings. Verdict: {verdict}.",
            name=name,
            count=len(stored.results),
            verdict=VERDICTS[result.verdict],
        )
        outcome.checked.append(text)


def _differences(rows: list[list[str]], result: AnyResult, same_release: bool) -> Iterator[Message]:
    """A later release may compute more figures than were stored, but must agree on those that were."""
    stored = {tuple(row[:6]): "".join(row[6:7]) for row in rows}
    computed = {tuple(map(spreadsheet_text, row[:6])): row.value for row in kind_of(result).figure_rows(result)}
    for key in stored | (computed if same_release else {}):
        was, now = stored.get(key), computed.get(key)
        if was is None or key not in computed or not _equal(was, now):
            yield msg(
                "{key}: stored {stored:q}, recomputed {computed:q}.",
                key=" / ".join(filter(None, key)),
                stored=was or "",
                computed="" if now is None else str(now),
            )
    if len(stored) < len(rows) or not stored:
        yield msg("The stored results are empty or list a figure twice.")


def _equal(stored: str, computed: float | str | None) -> bool:
    if computed is None or isinstance(computed, str):
        return stored == spreadsheet_text(computed or "")
    try:
        return math.isclose(float(stored), computed, rel_tol=_TOLERANCE, abs_tol=_TOLERANCE)
    except ValueError:
        return False


def _check_signatures(content: bytes, outcome: Verification) -> None:
    if not is_signed(content):
        outcome.not_checked.append(
            msg("Who made it: the report is not signed, so this shows consistency, not authorship.")
        )
    elif not signing.is_installed():
        outcome.not_checked.append(msg("The signature. {problem}", problem=signing.NOT_INSTALLED))
    else:
        try:
            signatures = signing.read_signatures(content)
        except Exception:  # pyHanko and its ASN.1 parser raise many kinds of error for a damaged signature.
            signatures = []
        if not signatures:
            outcome.failures.append(msg("The signature is damaged."))
        for each in signatures:
            if each.intact:
                outcome.checked.append(
                    msg("The signature of {signer:q} is intact and covers the report.", signer=each.signer)
                )
                outcome.not_checked.append(
                    msg(
                        "Whether the certificate is that signer's. Compare its SHA-256 with the one they gave you: "
                        "{fingerprint}",
                        fingerprint=each.fingerprint,
                    )
                )
            else:
                outcome.failures.append(
                    msg(
                        "The signature of {signer:q} is broken: the file changed after it was signed.",
                        signer=each.signer,
                    )
                )
