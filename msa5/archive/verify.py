"""Checking a report or package against the data inside it. docs/verify.md says what that shows."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Mapping, Sequence
from concurrent.futures import Executor, Future
from dataclasses import dataclass, field
from typing import Any

from msa5.archive import attachments, format2, signing
from msa5.archive.additions import Allowed, additions, missing_pages
from msa5.archive.comparison import plain
from msa5.archive.format1 import pages as format1
from msa5.archive.pages.page import Page
from msa5.archive.parts import page_count, read_parts
from msa5.archive.pdf_file import PdfFile, read_pdf
from msa5.archive.recomputing import Recomputed, recompute
from msa5.document.model import Banner
from msa5.files import is_signed
from msa5.kinds.change import conclusion
from msa5.text.messages import Message, msg
from msa5.verdict import Verdict

_LISTED_ITEMS = 20  # About a screen
# What attachments that msa5 did not write may raise when they are read. A broken picture gives an OSError.
_MALFORMED = (ValueError, LookupError, TypeError, AttributeError, ArithmeticError, OSError, RecursionError)


@dataclass
class Verification:
    """What a check found.

    Attributes:
        files: The attachments.
        studies: Each study's verdict, as recomputed. It is empty if the file carries no data.
        failures: The differences.
        rewordings: Text that this release would print otherwise. An earlier release may have, or else a forger.
        checked: What was checked and held.
        not_checked: What no check could show.
    """

    files: Mapping[str, bytes]
    studies: list[Message] = field(default_factory=list)
    failures: list[Message] = field(default_factory=list)
    rewordings: list[Message] = field(default_factory=list)
    checked: list[Message] = field(default_factory=list)
    not_checked: list[Message] = field(default_factory=list)

    @property
    def passed(self) -> bool:
        return bool(self.studies) and not self.failures

    @property
    def banner(self) -> Banner:
        if self.failures:
            return Banner(Verdict.UNACCEPTABLE, msg("Not consistent"), msg("The report does NOT pass verification."))
        if self.passed and self.rewordings:
            reason = msg(
                "The report agrees with the data inside it, but some of its text is not as this release prints it. "
                "Another release may have made it; read those lines."
            )
            return Banner(Verdict.ACCEPTABLE, msg("Consistent"), reason)
        if self.passed:
            return Banner(Verdict.ACCEPTABLE, msg("Consistent"), msg("The report agrees with the data inside it."))
        reason = msg(
            "The PDF carries no ratings, so there is nothing to verify. Reviews and validation records never do. "
            "If it is a study's report, ask for the original file: printing to PDF drops the data."
        )
        return Banner(Verdict.INCOMPLETE, msg("No data"), reason)

    @property
    def lists(self) -> list[tuple[Message, list[Message]]]:
        found = (
            (msg("Recomputed"), self.studies),
            (msg("Failed"), _first(self.failures)),
            (msg("Not as this release prints it"), _first(self.rewordings)),
            (msg("Checked"), self.checked),
            (msg("Not checked"), self.not_checked),
        )
        return [(title, items) for title, items in found if items]


def _first(messages: list[Message]) -> list[Message]:
    more = len(messages) - _LISTED_ITEMS
    return [*messages[:_LISTED_ITEMS], msg("And {count} more.", count=more)] if more > 0 else messages


def verify(content: bytes, pool: Executor | None = None) -> Verification:
    """With a `pool`, the studies are recomputed there while the pages are read here.

    Raises:
        InputError: If this is no PDF, or not one of ours.
    """
    pdf = read_pdf(content)
    recomputing = pool.submit(recompute, pdf.attachments) if pool else None
    outcome = Verification(pdf.attachments)
    pages = pdf.pages
    try:
        if pdf.attachments:
            _check_content(pdf, pages, recomputing, outcome)
    except attachments.LaterFormat:
        raise
    except _MALFORMED as error:
        outcome.failures.append(msg("The attachments are not as msa5 writes them: {cause}", cause=str(error)[:200]))
    _check_signatures(content, outcome)
    return outcome


def _check_content(
    pdf: PdfFile, pages: Sequence[Page], recomputing: Future[list[Recomputed]] | None, outcome: Verification
) -> None:
    files = pdf.attachments
    manifest = attachments.read_manifest(files[attachments.MANIFEST]) if attachments.MANIFEST in files else None
    missing = [name for name in (manifest["sha256"] if manifest else [attachments.MANIFEST]) if name not in files]
    if missing or not manifest:
        outcome.failures += [msg("The attachment {name} is missing.", name=name) for name in missing]
        outcome.not_checked.append(msg("The results and the pages, since the data is not whole."))
        return
    _check_attachments(manifest, files, outcome)
    studies = recomputing.result() if recomputing else recompute(files)
    outcome.studies += [each.headline for each in studies]
    if differences := [failure for each in studies for failure in each.failures()]:
        outcome.failures += differences
    elif studies:
        count = sum(len(each.stored) for each in studies)
        outcome.checked.append(msg("The ratings reproduce all {count} stored results.", count=count))

    before = len(outcome.failures)
    if manifest["format"] == 1:
        _check_format_1(manifest, studies, pages, outcome)
    else:
        _check_format_2(files, studies, pages, outcome)
    if pdf.is_dynamic:
        outcome.failures.append(msg("The file holds a script or form that can change what the pages show."))
    if len(outcome.failures) == before:
        outcome.checked.append(msg("The verdict, the header and the figures on the pages equal the results."))
        text = msg("All {count} pages are there, their text can be read, and nothing was added.", count=len(pages))
        outcome.checked.append(text)
    outcome.not_checked += [
        msg("Colours, the lines and points of charts, and letters of scripts that join or run right to left."),
        msg(
            "Whether the ratings are those given on the shop floor. "
            "The original file is not attached, only its SHA-256."
        ),
    ]


def _check_attachments(manifest: Mapping[str, Any], files: Mapping[str, bytes], outcome: Verification) -> None:
    others = (name for name in files if name != attachments.MANIFEST)
    changed = [name for name in others if hashlib.sha256(files[name]).hexdigest() != manifest["sha256"].get(name)]
    if changed:
        outcome.failures.append(msg("Changed or added since the report was made: {names}.", names=changed))
    else:
        outcome.checked.append(msg("The {count} attachments are whole.", count=len(files)))


def _check_format_1(
    manifest: Mapping[str, Any], studies: Sequence[Recomputed], pages: Sequence[Page], outcome: Verification
) -> None:
    stored = [each.first_release for each in studies]
    outcome.failures += list(missing_pages(pages)) or format1.page_differences(manifest, stored, pages)
    own_blocks = {name for each in (manifest, *(study.entry for study in studies)) for name in each["own_blocks"]}
    logos = [each.files[attachments.LOGO] for each in studies if attachments.LOGO in each.files]
    # Release 1.0 did not attach the cover's logo. Studies without one of their own had it too.
    unknown = [None] if "cover" in manifest and (logos or not studies) else []
    signable = plain("".join(sorted(format1.signable(manifest, stored))))
    for page in pages:
        allowed = Allowed([*logos, *unknown * (page.position == 1)], bool(own_blocks), signable.__contains__)
        outcome.failures += additions(page, allowed)
    outcome.not_checked.append(msg("The wording of most sentences, which a report of format 1 does not attach."))
    _say_limits(own_blocks, "cover" in manifest, outcome)


def _check_format_2(
    files: Mapping[str, bytes], studies: Sequence[Recomputed], pages: Sequence[Page], outcome: Verification
) -> None:
    document = json.loads(files[attachments.DOCUMENT])
    if missing := list(missing_pages(pages, page_count(document))):
        outcome.failures += missing
        outcome.not_checked.append(msg("The text, since the pages are not those that were made."))
        return
    parts = read_parts(document, studies, pages)
    outcome.failures += format2.page_differences(parts)
    logos = [content for name, content in files.items() if name.endswith(attachments.LOGO)]
    for part in parts:
        allowed = Allowed(logos, bool(part.entry["own_blocks"]), part.is_signable, enclosures=True)
        outcome.failures += [failure for page in part.pages for failure in additions(page, allowed)]
        name, page = part.entry["name"], part.pages[0].position
        if part is not parts[0] and not part.subject:
            text = msg("{name}, from page {page}: stated by its author, and not recomputed.", name=name, page=page)
            outcome.not_checked.append(text)
        if part.change:
            outcome.studies.append(
                msg("Before and after, page {page}: {text}", page=page, text=conclusion(part.change))
            )
        if part.entry["answered"]:
            text = msg("{name}, from page {page}: whether a later study answers this one.", name=name, page=page)
            outcome.not_checked.append(text)
        if part.subject and not format2.is_rebuilt(part):
            text = msg(
                "{name}, from page {page}: its sentences and labels, which were only compared with the attached text.",
                name=name,
                page=page,
            )
            outcome.not_checked.append(text)
    # After a failure, these would mostly say the same again.
    if not outcome.failures and (reports := list(filter(format2.is_rebuilt, parts))):
        outcome.rewordings += [each for part in reports for each in format2.rewordings(part)]
        if not outcome.rewordings and len({part.entry["studies"][0] for part in reports}) == len(studies):
            outcome.checked.append(msg("Each study's sentences, labels and data sheet are those that its data gives."))
    _say_limits({name for part in parts for name in part.entry["own_blocks"]}, not parts[0].subject, outcome)


def _say_limits(own_blocks: set[str], is_package: bool, outcome: Verification) -> None:
    if own_blocks:
        text = msg("Text and pictures from the author's own templates: {names}.", names=sorted(own_blocks))
        outcome.not_checked.append(text)
    if is_package:
        outcome.not_checked.append(
            msg("Whether the package holds every study of the part, and the cover's entries that have no study.")
        )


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
