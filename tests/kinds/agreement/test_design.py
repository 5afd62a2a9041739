import pytest
from hypothesis import given
from hypothesis import strategies as st

import msa5
from msa5.kinds.agreement.planning.design import Design
from msa5.settings import Settings


def design(parts=20, appraisers=2, trials=2, **settings):
    return Design.of(parts, appraisers, trials, Settings(**settings))


@pytest.mark.parametrize(
    ("text", "ids"),
    [
        ("3", "1|2|3"),
        ("P08-P11", "P08|P09|P10|P11"),
        ("P8 – P11", "P8|P9|P10|P11"),
        ("P08-10", "P08|P09|P10"),
        ("9-11", "9|10|11"),
        ("T1 bis T2, T7 und X", "T1|T2|T7|X"),
        ("1..2, 8 to 9", "1|2|8|9"),
        ("4711-01-4711-03", "4711-01|4711-02|4711-03"),
        ("P-1-P-2, Q1a-Q2a", "P-1|P-2|Q1a|Q2a"),
        ("4711-01, 4711-02", "4711-01|4711-02"),
        ("1-2, 1-3, 2-3", "1-2|1-3|2-3"),
        ("K1-2, K1-3", "K1-2|K1-3"),
        ('"P1-P3", "a, b", 5"', 'P1-P3|a, b|5"'),
        ("101,102", "101|102"),
        ("P1\r\nP2\nP3\n", "P1|P2|P3"),
        ("P1, P2,\nP3, P4", "P1|P2|P3|P4"),
    ],
)
def test_parts_as_people_type_them(text, ids):
    assert design(parts=text).parts == tuple(ids.split("|"))


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Ana, Ben and Cem", "Ana|Ben|Cem"),
        ("Ana, Ben, and Cem", "Ana|Ben|Cem"),
        ("Ana & Ben und Sandy", "Ana|Ben|Sandy"),
        ("Müller, Anna; Roth, B.", "Müller, Anna|Roth, B."),
        ("A-C", "A|B|C"),
        ("Anne-Marie", "Anne-Marie"),
        ('"Ana Lopez"', "Ana Lopez"),
        ("2", "A|B"),
    ],
)
def test_appraisers_as_people_type_them(text, names):
    assert design(appraisers=text).appraisers == tuple(names.split("|"))


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"parts": "P30-P01"}, "does not run upward"),
        ({"parts": "1-10, 21-30"}, r"Write 1\.\.10"),
        ({"parts": "P1, P2, ..., P30"}, "has a gap"),
        ({"parts": "P1-P5, p3"}, "twice"),
        ({"parts": "7, 7.0"}, "twice"),
        ({"parts": "50 parts"}, "no count and no list"),
        ({"parts": "P1-P999999999999"}, "at most 100,000"),
        ({"parts": "9" * 5000}, "at most 100,000"),
        ({"parts": ""}, "two parts"),
        ({"appraisers": "Ana Ben Cem"}, "no count and no list"),
        ({"appraisers": "Ana/Ben"}, "no count and no list"),
        ({"appraisers": "-3"}, "no count and no list"),
        ({"appraisers": "Ana; Ben, Cem"}, "divided in two ways"),
        ({"appraisers": "Roth, B., Kaya, C."}, "part of a name"),
        ({"appraisers": 0}, "an appraiser"),
        ({"trials": 0}, "a trial"),
        ({"categories": "OK, Rework and Scrap"}, "one category or two"),
        ({"categories": "1-5"}, "2 to 50 categories"),
        ({"categories": "A,B,C", "accept": "A and B"}, "but the categories are"),
        ({"accept": "OK, Rework"}, "but the categories are"),
        ({"accept": "OK, NOK"}, "every category"),
        ({"ordinal": True}, "needs numbers"),
    ],
)
def test_what_could_be_another_design_is_refused(values, message):
    with pytest.raises(msa5.InputError, match=message):
        design(**values)


def test_a_count_may_have_a_thousands_mark():
    assert len(design(parts="1,000").parts) == len(design(parts="1.000").parts) == 1000


@given(st.sampled_from(["", "P", "4711-", "No. ", "K2/"]), st.integers(0, 120), st.integers(1, 40), st.integers(1, 4))
def test_a_range_holds_every_number_between_its_ends(prefix, first, more, digits):
    ids = [prefix + str(number).zfill(digits) for number in range(first, first + more + 1)]
    for sign in ("-", " - ", "..", " to "):
        assert list(design(parts=ids[0] + sign + ids[-1]).parts) == ids
