"""A report whose pages and attached document were rewritten together. The attached data stays genuine."""

import pytest
from forging import answer, failures, rewritten_whole
from helpers import analysed, frame
from packages import MISSES, OPEN, package, page_one, passed

from msa5.archive.contradictions import contradictions, has_other_results
from msa5.archive.rebuilding import Wording, departures
from msa5.archive.recording import verifiable_pdf
from msa5.archive.report import report_bytes
from msa5.archive.verify import verify

SCORES = """
Scorecard
# Appraiser|Effectiveness|Miss rate
# Limits|≥ 90 / 80 %|≤ 2 / 5 %
Ann|✓ 100.0 % (50/50)|✓ 0.0 % (0/60)
Cy|✓ 92.0 % (46/50)|✗ 6.7 % (4/60)
Decided by the miss rate of Cy, at 6.7 % (4/60).
Data sheet
# Part|A1|C1|Standard
1|NOK|OK*|NOK
2|OK|OK|OK
"""


def wording(text):
    lines = []
    for line in text.strip().splitlines():
        role = "head" if line.startswith("#") else "row" if "|" in line else ""
        lines.append(Wording(role, line.removeprefix("# ").split("|"), 1))
    return lines


def contradicted(*edits):
    text = SCORES
    for old, new in edits:
        assert old in text
        text = text.replace(old, new)
    assert list(departures(wording(text), wording(SCORES)))
    found = contradictions(wording(text), wording(SCORES), {"ann", "cy", "ok", "nok", "1", "2"}, True)
    return " ".join(map(str, found))


@pytest.mark.parametrize(
    ("edits", "said"),
    [
        ([("✗ 6.7 % (4/60)", "✓ 0.0 % (0/60)")], "at “Cy”, says “✓ 0.0 % (0/60)”; the data gives “✗ 6.7 % (4/60)”"),
        ([("✗ 6.7 % (4/60)", "1 %")], "says “1 %”"),
        ([("✗ 6.7", "✓ 6.7")], "says “✓ 6.7 % (4/60)”"),
        ([("✗ 6.7", "▲ 6.7")], "says “▲ 6.7 % (4/60)”"),
        ([("≤ 2 / 5", "≤ 7 / 9")], "at “Limits”"),
        ([("Ann|", "X|"), ("Cy|", "Ann|"), ("X|", "Cy|")], "at “Ann”, says “✓ 92.0 % (46/50)”"),
        ([("Cy|", "Dan|")], "says “Dan ✓ 92.0"),
        ([("Effectiveness|Miss rate", "Miss rate|Effectiveness")], "at “Cy”, says “✓ 92.0 % (46/50)”"),
        ([("Cy|✓ 92.0 % (46/50)|✗ 6.7 % (4/60)\n", "")], "lacks “Cy ✓ 92.0"),
        ([("Scorecard", "Scores"), ("(46/50)", "(48/50)")], "(48/50)"),
        ([("Miss rate", "Misses"), ("92.0", "96.0")], "96.0"),
        ([("at 6.7 % (4/60)", "at 1.7 % (1/60)")], "at 1.7 % (1/60)"),
        ([("OK*", "NOK")], "at “1”, says “NOK”; the data gives “OK*”"),
    ],
)
def test_what_no_wording_explains_fails(edits, said):
    assert said in contradicted(*edits)


@pytest.mark.parametrize(
    "edits",
    [
        [("6.7", "6.67"), ("92.0", "92")],
        [(" (4/60)", ""), (" (0/60)", "")],
        [("Miss rate", "Miss rate by part"), ("6.7 % (4/60)\nD", "20.0 % (4/20)\nD")],
        [("✓ 92.0", "▲ 92.0")],
        [("Cy|", "C…|")],
        [("Ann|✓ 100.0 % (50/50)|✓ 0.0 % (0/60)\n", "")],
        [("1|NOK|OK*|NOK", "1|0|1*|0")],
        [("Decided by", "Decisive is")],
    ],
)
def test_what_another_release_may_print_is_only_shown(edits):
    assert contradicted(*edits) == ""


def test_versions_dates_and_whole_numbers_in_a_sentence_are_no_results():
    assert not has_other_results("msa5 2.0.0 of 02.11.2026, 12 shown", "msa5 2.1.0 of 03.11.2026, 12 shown")
    assert not has_other_results("At most 5 % blanks.", "At most 10 % blanks.")
    assert has_other_results("Kappa ist −0,20.", "Kappa ist 0,20.")


def test_a_genuine_report_is_recomputed_to_the_last_line(report):
    assert verify(report).rewordings == []
    assert "Each study's sentences, labels and data sheet are those that its data gives." in answer(report)


@pytest.mark.parametrize("good", [30, 100], ids=["cells", "lines"])
def test_a_rating_in_the_data_sheet(monkeypatch, good):
    result = analysed(frame(good=good, changes=MISSES))
    pdf = rewritten_whole(lambda: report_bytes(result, ".pdf"), monkeypatch, (r"(?<!N)OK\*", "NOK"))
    assert "at “1”, says “NOK”; the data gives “OK*”." in failures(pdf)
    assert not failures(pdf).startswith("Page 1,")


def test_swapped_labels_and_a_rewritten_sentence(result, monkeypatch):
    def forged(*edits):
        return rewritten_whole(lambda: verifiable_pdf(page_one(result)), monkeypatch, *edits)

    assert "Page 1, at “A”, says “✓ 92.0 % (46/50)”" in failures(forged((">C</td>", ">A</td>")))
    assert "says “90 parts × 3" in failures(forged(("50 parts ×", "90 parts ×")))
    softened = verify(forged(("C accepted bad", "C doubted bad")))
    assert "C doubted bad parts" in str(softened.rewordings[0])
    assert "read those lines" in str(softened.banner.reason)


def test_the_index_of_a_package(result, monkeypatch):
    def forged(*edits):
        reports = page_one(result), page_one(passed(gauge_id="G-18"))
        return failures(rewritten_whole(lambda: package(OPEN, *reports), monkeypatch, *edits))

    wanted = "Page 1 says “G-17 ✓ Acceptable”, but the study on page 2 is Unacceptable."
    assert forged(("✗\xa0Unacceptable</td>", "✓ Acceptable</td>")) == wanted
    assert "leaves out the study on page 2" in forged((r"<tr[^>]*><td[^>]*>G-17.*?</tr>", ""))
