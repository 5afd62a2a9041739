import re

import pandas as pd
import pytest
from benchmarks.false_changes import claims
from helpers import HEAD, analysed, pages, reader, rows, run, write

import msa5
from msa5.archive.recording import verifiable_pdf
from msa5.archive.verify import verify
from msa5.kinds.agreement.change import wrong_parts
from msa5.plant.comparison import comparison_bytes
from msa5.stats.change import ChangeTest

PEOPLE = ("Ana", "Ben", "Cem")


def lines(missed=(), by="Ben", appraisers=PEOPLE, **design):
    """One appraiser misses some of the bad parts 1 to 20, twice each."""
    return rows(appraisers=appraisers, changes={(part, by, t): "OK" for part in missed for t in (1, 2)}, **design)


def result(missed=(), settings=None, **design):
    return analysed(pd.DataFrame(lines(missed, **design), columns=HEAD), **{"gauge_id": "G-17", **(settings or {})})


def figures(compared):
    return {row.statistic: row.value for row in compared.to_frame().itertuples()}


@pytest.mark.parametrize(
    ("before", "after", "outcome", "p"),
    [
        (range(1, 7), (), "improved", 2 / 2**6),
        (range(1, 6), (), "too_few", 2 / 2**5),
        ((1,), range(1, 9), "worsened", 2 / 2**7),
        (range(1, 8), (1, 9), "within_chance", 2 * 8 / 2**7),
    ],
)
def test_the_same_parts_are_tested_by_those_that_changed(before, after, outcome, p):
    found = figures(msa5.compare(result(before), result(after)))
    assert (found["test"], found["outcome"], found["p"]) == ("mcnemar", outcome, pytest.approx(p))
    assert (found["wrong_before"], found["wrong_after"]) == (len(before), len(after))


def test_other_parts_or_standards_are_tested_by_their_shares():
    # No wrong part in the second 50, where the first 50 have 7: each end has the chance (50 ... 44) / (100 ... 94).
    one_end = 50 * 49 * 48 * 47 * 46 * 45 * 44 / (100 * 99 * 98 * 97 * 96 * 95 * 94)
    found = figures(msa5.compare(result(range(1, 8)), result(good=29, bad=21)))
    assert (found["test"], found["outcome"], found["p"]) == ("fisher", "improved", pytest.approx(2 * one_end))


def test_other_words_for_good_and_bad_are_the_same_standard():
    assert figures(msa5.compare(result(range(1, 8)), result(labels=("Pass", "Fail"))))["test"] == "mcnemar"


def test_an_easier_study_is_no_improvement():
    failed = result(range(1, 10))
    without_ben = msa5.compare(failed, result(appraisers=("Ana", "Cem")))
    assert (without_ben.outcome, figures(without_ben)["wrong_before"]) == ("too_few", 0)
    assert "2 appraisers, not 3" in str(without_ben.banner.caveat)
    assert "Not everyone who fell short" in str(without_ben.banner.caveat)
    assert msa5.compare(failed, result(appraisers=("Ben",))).outcome == "improved"
    shorter = msa5.compare(failed, result(trials=2))
    assert shorter.outcome == "untested"
    assert "9 ratings before and 6 after" in str(shorter.conclusion)
    assert "6 bad parts, not 15" in str(msa5.compare(failed, result(bad=6)).banner.caveat)
    milder = msa5.compare(failed, result((1,), {"rules": "bosch"}, bad=12))
    assert "does not pass under the rule set AIAG" in str(milder.banner.caveat)


def test_without_a_standard_nothing_is_tested():
    bare = analysed(pd.DataFrame(lines((1,)), columns=HEAD).drop(columns="Standard"), gauge_id="G-17")
    compared = msa5.compare(bare, result())
    assert compared.outcome == "untested"
    assert b"Agreement within appraiser" in comparison_bytes(compared, ".html")


@pytest.mark.parametrize(
    ("before", "after", "reason"),
    [
        ({}, {"gauge_id": "G-18"}, "different gauges, “G-17” and “G-18”"),
        ({"gauge_id": "n/a", "gauge_name": "Plug"}, {"gauge_name": "Ring"}, "different gauges"),
        ({"characteristic": "Bore"}, {"characteristic": "Length"}, "different characteristics"),
        ({"part_number": "4711"}, {"part_number": "4712"}, "different part numbers"),
        ({"date": "2026-05-01"}, {"date": "2026-04-01"}, "Name the earlier one first"),
    ],
)
def test_what_is_no_before_and_after_is_refused(before, after, reason):
    with pytest.raises(msa5.InputError, match=reason):
        msa5.compare(result((1,), before), result((), after))


def test_a_study_is_not_compared_with_itself_but_an_id_may_be_spelt_otherwise():
    with pytest.raises(msa5.InputError, match="one and the same"):
        msa5.compare(result(), result())
    assert not msa5.compare(result((1,)), result((), {"gauge_id": "g 17"})).caveats


def test_analytic_studies_are_compared_only_with_each_other():
    def analytic(accepted):
        frame = pd.DataFrame({"Reference value": [9.97 + 0.01 * step for step in range(8)], "Acceptances": accepted})
        return analysed(frame.assign(Part=range(8)), limits=(10, 12), studied_limit="lower", gauge_id="G-17")

    before, after = analytic([0, 3, 7, 11, 15, 18, 19, 20]), analytic([0, 1, 4, 10, 16, 18, 19, 20])
    with pytest.raises(msa5.InputError, match="different kinds"):
        msa5.compare(result(), after)
    pdf = comparison_bytes(msa5.compare(before, after), ".pdf")
    assert verify(pdf).passed
    assert len(pages(pdf)) == 1


def test_names_withheld_by_one_study_are_withheld_from_all():
    retest = result((), {"anonymize": True}, appraisers=("Ben",))
    compared = msa5.compare(result(range(1, 10)), retest, "Ben was trained by Cem.")
    assert (compared.outcome, compared.action) == ("improved", "B was trained by C.")
    pdf = comparison_bytes(compared, ".pdf")
    attached = b" ".join(content for (content,) in reader(pdf).attachments.values()).decode()
    assert not set(PEOPLE) & set(re.findall(r"\w+", attached + pages(pdf)[0]))
    assert verify(pdf).passed


def test_the_command_writes_one_page_that_verify_recomputes(tmp_path):
    before = write(tmp_path / "march.csv", lines(range(1, 9)), settings='gauge_id = "G-17"\ndate = 2026-03-02')
    after = write(tmp_path / "may.csv", lines((8,)), settings='gauge_id = "G-17"\ndate = 2026-05-04')
    done = run("compare", before, after, "-o", tmp_path / "c.pdf", "--action", "New <b>lamp</b>")
    assert "Marginal (before: Unacceptable). Improved by more than chance" in done.stdout
    (page,) = pages(tmp_path / "c.pdf")
    for words in ("New <b>lamp</b>", "26.7 % (16/60)", "3.3 % (2/60)", "1, 2, 3, 4, 5, 6, 7", "p = 0.016"):
        assert words in page
    outcome = verify((tmp_path / "c.pdf").read_bytes())
    assert outcome.passed
    assert {"001-ratings.csv", "002-ratings.csv"} <= outcome.files.keys()
    assert "Improved by more than chance" in str(outcome.studies[-1])
    assert not any("name no row" in str(each) for each in outcome.not_checked)
    refused = run("compare", after, before, "--language", "de")
    assert (refused.returncode, "nicht vergleichbar" in refused.stderr) == (2, True)


def test_a_page_made_with_a_false_test_fails_verification(monkeypatch):
    with monkeypatch.context() as forger:
        forger.setattr(wrong_parts, "mcnemar", lambda *counts: ChangeTest(0.02, 0.02))
        with_p = verifiable_pdf(msa5.compare(result((1, 2)), result()).document())
        # A p-value this small is printed as a bound, and not as a figure.
        forger.setattr(wrong_parts, "mcnemar", lambda *counts: ChangeTest(1e-9, 1e-9))
        with_words = verifiable_pdf(msa5.compare(result((1, 2)), result()).document())
    assert "0.500" in str(verify(with_p).failures[0])
    assert "Too few to tell" in str(verify(with_words).failures[0])


@pytest.mark.parametrize("same_parts", [True, False])
def test_with_no_real_change_few_are_claimed(same_parts):
    assert claims(parts=50, noise=0.5, same_parts=same_parts, count=200)[0] <= 5
