"""A kind of study is one folder: nothing outside it has to know its figures."""

import io
import subprocess
import sys

import openpyxl
import pytest
from helpers import pages, reader

import msa5
from msa5 import kinds
from msa5.archive.report import report_bytes
from msa5.document.model import Medium
from msa5.document.terminal import as_text
from msa5.plant.summary import summarise
from msa5.text.messages import ENGLISH

WEIGHING = """
from types import SimpleNamespace

from msa5.document.model import Banner, Branding, Document, Findings, Section, Table
from msa5.kinds.protocol import Digest, Packed
from msa5.kinds.provenance import CrossCheck, Source
from msa5.results_table import rows_of
from msa5.settings import Settings
from msa5.settings.rules import built_in_rules
from msa5.text.messages import msg
from msa5.verdict import VERDICTS, Finding, Verdict

STUDY = SimpleNamespace(
    kind="weighing", grams=[400, 317], settings=Settings(gauge_id="W-1"), rules=built_in_rules("aiag"),
    source=Source("w.csv"), branding=Branding(),
)


class Weighing:
    title = msg("Weighing")

    def analyse(self, study):
        findings = [Finding("heavy", "It is heavy.", msg("Lighten it."))]
        return SimpleNamespace(
            study=study, total=sum(study.grams), verdict=Verdict.MARGINAL, reason=msg("Near the limit."),
            findings=findings, cross_check=CrossCheck(0, 0.0, ""),
        )

    def figure_rows(self, result):
        return rows_of("weighing", {"total": result.total})

    def document(self, result, medium):
        banner = Banner(result.verdict, VERDICTS[result.verdict], result.reason)
        sections = [Section("Weights", [Table("", [["Figure", "Grams"]], [["Total", result.total]])])]
        return Document(
            self.title, "", result.study.settings, [("Gauge", "W-1")], banner, [Findings(result.findings)], sections,
            is_study_report=True,
        )

    def summarise(self, result, language):
        return Digest(verdict=result.verdict, deciding=f"{result.total} g")

    def pack(self, study):
        return Packed({"grams.csv": bytes(str(study.grams), "ascii")}, study.settings)


KIND = Weighing()
"""


@pytest.fixture
def result(tmp_path, monkeypatch):
    (tmp_path / "weighing").mkdir()
    (tmp_path / "weighing" / "kind.py").write_text(WEIGHING)
    monkeypatch.setattr(kinds, "__path__", [*kinds.__path__, str(tmp_path)])
    kinds.kind_names.cache_clear()
    yield msa5.analyze(sys.modules[type(kinds.kind_named("weighing")).__module__].STUDY)
    kinds.kind_names.cache_clear()


def test_every_writer_shows_a_new_kind(result):
    pdf = report_bytes(result, ".pdf")
    book = openpyxl.load_workbook(io.BytesIO(report_bytes(result, ".xlsx")))
    texts = [
        " ".join(pages(pdf)),
        report_bytes(result, ".html").decode(),
        str([list(sheet.values) for sheet in book]),
        as_text(kinds.document_of(result, Medium.TERMINAL)),
    ]
    for text in texts:
        assert [word for word in ("Weighing", "W-1", "Marginal", "It is heavy.", "717") if word not in text] == []
    attached = reader(pdf).attachments
    assert attached["grams.csv"] == [b"[400, 317]"]
    assert b"weighing,,,,,total,717," in attached["results.csv"][0]


def test_the_plant_summarises_a_new_kind(result):
    summary = summarise("w.csv", result, ENGLISH)
    assert (summary.gauge_id, summary.verdict, summary.deciding) == ("W-1", "marginal", "717 g")


def test_a_name_that_is_no_kind_is_not_imported():
    with pytest.raises(LookupError, match="agreement"):
        kinds.kind_named("protocol")


def test_a_kind_loads_on_first_use():
    script = "import sys, msa5.kinds; msa5.kinds.kind_names(); print('msa5.kinds.agreement' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "False\n"
