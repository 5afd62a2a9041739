"""Any change to a text is found, and no way of breaking it into lines and pages is one."""

from itertools import pairwise

from hypothesis import assume, given
from hypothesis import strategies as st

from msa5.archive.comparison import Line, Printed, differences
from msa5.archive.figures import figure_text
from msa5.archive.pages.geometry import Outline

LETTERS = "ab19.,-%"
TEXTS = st.lists(st.text(LETTERS, min_size=1, max_size=12), min_size=1, max_size=12)


def printed(text, cuts):
    ends = sorted({0, len(text), *(cut % len(text) for cut in cuts)})
    return [Printed(text[start:end].upper() + " ", number) for number, (start, end) in enumerate(pairwise(ends), 1)]


@given(TEXTS, st.lists(st.integers(0, 200)))
def test_breaks_spaces_and_capitals_are_no_difference(texts, cuts):
    assert list(differences([Line([text]) for text in texts], printed("".join(texts), cuts))) == []


@given(TEXTS, st.lists(st.integers(0, 200)), st.integers(0, 200), st.integers(0, 3), st.text(LETTERS, max_size=3))
def test_any_edit_is_a_difference(texts, cuts, place, length, new):
    whole = "".join(texts)
    place %= len(whole) + 1
    edited = whole[:place] + new + whole[place + length :]
    assume(edited and edited != whole)
    assert list(differences([Line([text]) for text in texts], printed(edited, cuts)))


def test_a_head_may_repeat_only_at_the_top_of_a_page():
    lines = [Line(["Part", "Code"]), Line(["1", "+"], "PartCode"), Line(["2", "×"], "PartCode")]

    def found(page):
        runs = [Printed("Part Code", 1), Printed("1 +", 1), Printed("Part Code", page), Printed("2 ×", page)]
        return list(map(str, differences(lines, runs)))

    assert found(page=2) == []
    assert found(page=1) == ["Page 1 has text that was added: “Part Code”."]


def test_figures_round_half_up_and_zero_has_no_sign():
    shown = [figure_text("6.25", 1, ",", percent=True), figure_text("-1e-17", 2, "."), figure_text("", 2, ".")]
    assert shown == ["6,3\xa0%", "0.00", "*"]


def test_a_frame_does_not_cover_its_inside():
    outer, inner = ([(a, a), (b, a), (b, b), (a, b)] for a, b in ((0, 10), (1, 9)))
    assert [Outline([outer, inner], even_odd=True).holds(point) for point in ((5, 5), (0.5, 5))] == [False, True]
    assert Outline([outer, inner], even_odd=False).holds((5, 5))
