"""The checks that guard the figures must be able to fail."""

import dataclasses

import pytest
from helpers import analysed, frame
from statsmodels.stats import inter_rater

import msa5
from msa5 import known_answers
from msa5.kinds.agreement.analysis import comparisons, minitab_tables
from msa5.stats import cohen, counting, fleiss

CHANGES = {(1, "A", 1): "OK", (2, "B", 2): "OK", (30, "C", 1): "NOK", (31, "C", 3): "NOK"}


def test_it_runs_in_every_analysis():
    check = analysed(frame(changes=CHANGES)).cross_check
    # Six comparisons with three figures each, and the Fleiss kappas of eight lines.
    assert check.figures >= 6 * 3 + 8
    assert check.largest_difference < 1e-12


@pytest.mark.parametrize("module", [comparisons, minitab_tables])
def test_it_catches_an_error_in_the_counting(monkeypatch, module):
    def loses_a_part(first, second, k):
        return counting.cross_tab(first[..., 1:], second[..., 1:], k)

    monkeypatch.setattr(module, "cross_tab", loses_a_part)
    with pytest.raises(msa5.CrossCheckError):
        analysed(frame(changes=CHANGES))


def test_it_catches_a_transposed_table_though_kappa_is_the_same(monkeypatch):
    monkeypatch.setattr(comparisons, "cross_tab", lambda first, second, k: counting.cross_tab(first, second, k).T)
    with pytest.raises(msa5.CrossCheckError):
        analysed(frame(changes=CHANGES))


@pytest.mark.parametrize("figure", ["kappa", "variance", "null_variance"])
def test_it_catches_an_error_in_the_formula(monkeypatch, figure):
    def slightly_off(*arguments):
        right = cohen.cohen(*arguments)
        return dataclasses.replace(right, **{figure: getattr(right, figure) + 1e-8})

    monkeypatch.setattr(comparisons, "cohen", slightly_off)
    with pytest.raises(msa5.CrossCheckError, match="A – B"):
        analysed(frame(changes=CHANGES))


def test_it_catches_an_error_in_fleiss_kappa(monkeypatch):
    right = fleiss._table
    monkeypatch.setattr(fleiss, "_table", lambda totals, unlike, raters: right(totals, unlike, raters + 1))
    with pytest.raises(msa5.CrossCheckError, match="Within"):
        analysed(frame(changes=CHANGES))


@pytest.mark.parametrize("check", list(known_answers.run_checks()), ids=lambda check: check.title)
def test_known_answers(check):
    assert check.source
    assert [answer for answer in check.answers if not answer.agrees] == []


def test_the_validation_record_fails_with_a_wrong_formula(monkeypatch):
    from msa5.settings import Settings
    from msa5.stats import proportion

    monkeypatch.setattr(proportion, "beta_quantile", lambda a, b, probability: a / (a + b))
    assert str(known_answers.record(list(known_answers.run_checks()), Settings()).banner.word) == "Failed"


@pytest.mark.parametrize("name", ["kappa", "var_kappa", "var_kappa0"])
def test_the_reference_is_the_public_statsmodels_function(monkeypatch, name):
    public = inter_rater.cohens_kappa

    def slightly_off(table, **options):
        found = public(table, **options)
        found[name] += 1e-8
        return found

    monkeypatch.setattr(inter_rater, "cohens_kappa", slightly_off)
    with pytest.raises(msa5.CrossCheckError):
        analysed(frame(changes=CHANGES))
