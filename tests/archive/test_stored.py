"""Reports that users keep go on verifying as the code changes. The stored files must never be made again."""

import hashlib
import json
from dataclasses import replace

import pytest
from forging import (
    answer,
    failures,
    rewritten,
)
from helpers import ROOT, pages, reader
from packages import failed

import msa5
from msa5.archive.report import report_bytes
from msa5.archive.verify import verify
from msa5.document.model import Place, Section, Table
from msa5.kinds import kind_named
from msa5.results_table import Row
from msa5.text import messages
from msa5.verdict import VERDICTS, Verdict

STORED = {path.stem: path.read_bytes() for path in sorted((ROOT / "tests" / "stored").glob("*.pdf"))}
OF_BOTH_FORMATS = [STORED[f"format-{number}-{name}"] for number in (1, 2) for name in ("report", "ppap")]
AGREEMENT = kind_named("agreement")


@pytest.mark.parametrize("name", STORED)
def test_what_was_stored_still_verifies(name):
    assert failures(STORED[name]) == ""
    assert verify(STORED[name]).passed
    assert json.loads(reader(STORED[name]).attachments["manifest.json"][0])["format"] == int(name.split("-")[1])


def test_the_files_of_release_1_0_are_untouched():
    content = b"".join(pdf for name, pdf in STORED.items() if name.startswith("format-1"))
    assert hashlib.sha256(content).hexdigest()[:16] == "da4cd51974620d36"


def still_verify(fresh):
    assert [failures(pdf) for pdf in (*OF_BOTH_FORMATS, fresh)] == [""] * 5


def test_a_new_table_with_a_new_result(monkeypatch):
    document, figure_rows = AGREEMENT.document, AGREEMENT.figure_rows
    table = Section("News", [Table("", [["Luck"]], [[Place("news").number("luck", 0.4321, 2)]])])
    monkeypatch.setattr(AGREEMENT, "document", lambda *given: replace(document(*given), sections=[table]))
    luck = Row("news", "", "", "", "", "luck", 0.4321, "")
    monkeypatch.setattr(AGREEMENT, "figure_rows", lambda result: [*figure_rows(result), luck])
    fresh = report_bytes(failed(), ".pdf")
    assert "Luck 0.43" in pages(fresh)[1]
    still_verify(fresh)


def test_other_digits_and_other_words(monkeypatch):
    beside = messages.Number.beside
    more = classmethod(lambda _, value, digits, *limits, percent=False: beside(value, digits + 1, percent=percent))
    monkeypatch.setattr(messages.Number, "beside", more)
    monkeypatch.setitem(VERDICTS, Verdict.UNACCEPTABLE, messages.msg("Not capable"))
    fresh = report_bytes(failed(), ".pdf")
    assert "92.00 % (46/50)" in pages(fresh)[0]
    assert "✗ Not capable" in pages(fresh)[0]
    still_verify(fresh)


@pytest.mark.parametrize("verdict", [Verdict.ACCEPTABLE, Verdict.UNACCEPTABLE])
def test_another_verdict_rule(monkeypatch, verdict):
    """The most lenient and the strictest rule there can be. Where it disagrees, the answer gives both verdicts."""
    analyse = AGREEMENT.analyse

    def judged_anew(study):
        result = analyse(study)
        return replace(result, judgement=replace(result.judgement, verdict=verdict))

    monkeypatch.setattr(AGREEMENT, "analyse", judged_anew)
    still_verify(report_bytes(failed(), ".pdf"))
    both = f"today's rules give the verdict {verdict.title()}. The report, by the rules of its release, says"
    for number in (1, 2):
        assert any(both in answer(STORED[f"format-{number}-{name}"])[0] for name in ("report", "ppap"))


def test_a_later_format_is_not_called_a_forgery(sheet):
    def bump(writer):
        manifest = next(each for each in writer.attachment_list if each.name == "manifest.json")
        manifest.content = manifest.content.replace(b'"format": 2', b'"format": 3')

    with pytest.raises(msa5.InputError, match="needs a later msa5"):
        verify(rewritten(sheet, bump))
