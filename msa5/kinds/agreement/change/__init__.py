"""Two agreement studies of one gauge: what changed, and whether by more than chance."""

from __future__ import annotations

from dataclasses import dataclass, replace

from msa5.document.model import Block, Medium, Section
from msa5.kinds.agreement.analysis import analyse
from msa5.kinds.agreement.analysis.result import Result
from msa5.kinds.agreement.anonymity import anonymized, redacted
from msa5.kinds.agreement.change import tables
from msa5.kinds.agreement.change.wrong_parts import PartChange
from msa5.text.addresses import column_letters
from msa5.text.values import name_key


@dataclass(frozen=True)
class AgreementChange(PartChange):
    def blocks(self, medium: Medium) -> list[Block]:
        return tables.page_one(self, abridged=medium is Medium.PAGES)

    def sections(self, medium: Medium) -> list[Section]:
        return tables.overflow(self) if medium is Medium.PAGES else []


between = AgreementChange


def named_alike(before: Result, after: Result, text: str) -> tuple[Result, Result, str]:
    studies = before.study, after.study
    if not any(study.settings.anonymize for study in studies):
        return before, after, text
    people = {name_key(name): name for study in studies for name in study.people}
    letters = {key: column_letters(number) for number, key in enumerate(people)}
    results = []
    for study in studies:
        hidden = study if study.settings.anonymize else anonymized(study)
        names = tuple(letters[name_key(name)] for name in study.people)
        results.append(analyse(replace(hidden, appraisers=names)))
    return results[0], results[1], redacted(text, list(people.values()), list(letters.values()))
