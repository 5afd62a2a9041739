"""Rows, columns and sheets that hold the worst ratings are read or asked about, however odd they look."""

import random

import pytest
from layouts import as_workbook
from test_layouts import ratings_of, read

import msa5

NAMES = ("Ana", "Ben")
WIDE = ["Part", "Ana-1", "Ana-2", "Ben-1", "Ben-2", "Standard"]
STACKED = ["Part", "Appraiser", "Trial", "Rating", "Standard"]
LABELS = [("OK", "NOK"), ("1", "0"), ("G", "N"), ("OK", "Scratch", "Dent"), ("1", "2", "3", "4")]


def wide(standards, ids=None):
    return [[part, *[standard] * 5] for part, standard in zip(ids or range(1, 99), standards, strict=False)]


def stacked(standards):
    return [
        [part, name, trial, standard, standard]
        for name in NAMES
        for trial in (1, 2)
        for part, standard in enumerate(standards, 1)
    ]


def truth(standards):
    return {(str(part), name, trial): rating for part, name, trial, rating, _ in stacked(standards)}


def text(head, lines):
    return "".join(",".join(map(str, line)) + "\n" for line in (head, *lines))


@pytest.mark.parametrize("seed", range(60))
def test_parts_sorted_by_defect_are_read_across_any_break(seed):
    rng = random.Random(seed)
    standards = [label for label in rng.choice(LABELS) for _ in range(rng.randint(4, 14))]
    head, lines = rng.choice([(WIDE, wide(standards)), (STACKED, stacked(standards))])
    starts = [index for index in range(1, len(standards)) if standards[index] != standards[index - 1]]
    for at in reversed(starts):
        lines[at:at] = rng.choice([[[]], [head], [["Bad parts"]], [["Total", "", "", at + 10]], [[], ["Page 2"], head]])
    assert ratings_of(read(text(head, lines))) == truth(standards)


@pytest.mark.parametrize("labels", LABELS)
@pytest.mark.parametrize("layout", ["wide", "stacked", "transposed", "in two bands"])
def test_a_summary_below_the_table_is_no_ratings(layout, labels):
    standards = [labels[part % len(labels)] for part in range(20)]
    turned = [list(line) for line in zip(WIDE, *wide(standards), strict=True)]
    lines = {
        "wide": [WIDE, *wide(standards)],
        "stacked": [STACKED, *stacked(standards)],
        "transposed": turned,
        "in two bands": [*(line[:11] for line in turned), [], *(line[:1] + line[11:] for line in turned)],
    }[layout]
    summary = [[], ["Appraiser", "Effectiveness", "Miss rate", "Result"], *([name, 0.93, 0.02, "OK"] for name in NAMES)]
    assert ratings_of(read(as_workbook({"Data": lines + summary}))) == truth(standards)


def test_parts_added_below_a_summary():
    lines = wide(["OK", "NOK"] * 6)
    lines[10:10] = [[], ["Appraiser", "Effectiveness", "Miss rate"], ["Ana", 0.9, 0.02], ["Ben", 1, 0]]
    assert len(read(text(WIDE, lines)).parts) == 12


@pytest.mark.parametrize(("note", "more"), [([], ["Remarks"]), ([["Note: borderline parts"]], [])])
def test_a_short_last_band_is_no_summary(note, more):
    head, *lines = (list(line) for line in zip(WIDE, *wide(["OK", "NOK"] * 12), strict=True))
    last = [[*head[:1], *head[21:], *more], *(line[:1] + line[21:] for line in lines)]
    assert len(read(as_workbook({"Data": [*(line[:21] for line in (head, *lines)), [], *note, *last]})).parts) == 24


def test_an_appraiser_with_an_odd_name_who_accepts_everything():
    lines = [[*line[:3], "OK", "OK", line[-1]] for line in wide(["OK", "NOK"] * 5)]
    content = text([heading.replace("Ben", "Miss Lee") for heading in WIDE], lines)
    with pytest.raises(msa5.Question, match="“Miss Lee-1” and “Miss Lee-2” may hold ratings") as asked:
        read(content)
    assert read(content, **asked.value.answers[0].settings).appraisers == ("Ana", "Miss Lee")


@pytest.mark.parametrize(
    "name", ["Porosity 5%", "7.1", "Wrong label", "Fehler A", "Fehler 1a", "5% void", "Red rabbit"]
)
def test_a_part_named_after_its_defect(name):
    lines = wide(["OK", "NOK"] * 5, [*range(1, 10), name])
    lines[-1][1] = ""
    assert name in read(text(WIDE, lines)).parts


def test_among_digits_such_a_part_could_be_a_count():
    with pytest.raises(msa5.InputError, match=r'extra_ranges = ."A11:F11".\n.* 10 parts'):
        read(text(WIDE, wide("10" * 5, [*range(1, 10), "Wrong label"])))


@pytest.mark.parametrize("name", ["e.g.", "Bsp."])
def test_an_example_is_no_part(name):
    assert len(read(text(WIDE, [*wide(["OK", "NOK"] * 5), [name, *["OK"] * 4]])).parts) == 10


def test_an_appraiser_who_uses_other_marks_after_a_new_header():
    lines = [line[:4] for line in stacked(["OK", "NOK"] * 5)]
    lines[20:] = [STACKED[:4], *([*line[:3], "P" if line[3] == "OK" else "F"] for line in lines[20:])]
    assert read(text(STACKED[:4], lines)).appraisers == NAMES


@pytest.mark.parametrize("labels", LABELS[:2])
def test_initials_that_are_also_a_word(labels):
    head = [heading.replace("Ben", "VS") for heading in WIDE]
    assert read(text(head, wide(labels * 5))).appraisers == ("Ana", "VS")


@pytest.mark.parametrize(
    ("head", "misses"),
    [
        (["Part", "Ana", "Ben", "Cem", "Miss Lee", "Standard"], 5),
        (["Part", "Ana", "Ben", "Cem", "Kode", "Standard"], 1),
        (["Part", "Trial 1", "Trial 2", "Trial 3", "Trial 4?", "Standard"], 1),
    ],
)
def test_a_column_with_an_odd_heading_and_its_own_misses(head, misses):
    lines = wide(["NOK"] * 5 + ["OK"] * 5)
    for line in lines[:misses]:
        line[4] = "OK"
    with pytest.raises(msa5.InputError, match="may hold ratings"):
        read(text(head, lines))


@pytest.mark.parametrize("labels", LABELS[:2])
def test_flags_and_summaries_in_the_same_marks_are_passed_over(labels):
    good, bad = labels
    lines = [[*line, good, line[-1]] for line in wide([bad] * 5 + [good] * 5)]
    for line in lines[:2]:
        line[1], line[-2] = good, bad
    assert read(text([*WIDE, "Agree", "Majority"], lines)).appraisers == NAMES


def test_a_result_that_only_flags_a_match_is_not_taken_for_the_rating():
    lines = [[*line, 1] for line in stacked("10" * 5)]
    with pytest.raises(msa5.InputError, match="“Ist” may hold ratings"):
        read(text(["Teil", "Prüfer", "Durchgang", "Ist", "Soll", "Ergebnis"], lines))


@pytest.mark.parametrize("head", [("Actual", "Expected"), ("Istwert", "Sollwert")])
def test_of_two_words_for_the_standard_the_one_that_changes_is_the_rating(head):
    lines = stacked(["NOK", "OK"] * 5)
    lines[0][3] = "OK"
    frame = read(text([*STACKED[:3], *head], lines)).to_frame()
    assert frame[frame["rating"] != frame["standard"]].iloc[:, :4].to_numpy().tolist() == [["1", "Ana", 1, "OK"]]


@pytest.mark.parametrize("labels", LABELS[:3])
def test_a_second_page_with_a_title_and_no_header(labels):
    lines = wide(labels * 10)
    with pytest.raises(msa5.InputError, match=r'extra_ranges = ."Page 2!A2:F11".\n.* 20 parts'):
        read(as_workbook({"Page 1": [WIDE, *lines[:10]], "Page 2": [["Attribute study"], *lines[10:]]}))


@pytest.mark.parametrize("name", ["Key", "Master list", "Referenzteile"])
def test_the_standards_sheet_is_no_appraiser(name):
    sheet = [["Part", "Trial 1", "Trial 2"], *(line[:3] for line in wide(["OK", "NOK"] * 5))]
    study = read(
        as_workbook({"Ana": sheet, "Ben": sheet, name: [["Part", "Result"], *(line[:2] for line in sheet[1:])]})
    )
    assert (study.appraisers, study.has_standard) == (NAMES, True)


@pytest.mark.parametrize(
    ("legend", "labels", "accept"),
    [
        ("", "XO", ("O",)),
        ("X = i.O.; O = n.i.O.", "XO", ("X",)),
        ("- = pass; + = fail", "+-", ("-",)),
        ("+ = crack; - = no crack", "+-", ()),
        ("+ defect found, - no defect", "+-", ()),
        ("Riss vorhanden: +   kein Riss: -", "+-", ()),
        ("+ = within tolerance, - = out of tolerance", "+-", ("+",)),
        ("1 = pass; agree: 1 = yes", "10", ("1",)),
        ("0 = no crack; 1 = crack; score: 1 = pass", "10", ()),
    ],
)
def test_a_legend_wins_over_custom(legend, labels, accept):
    assert read(as_workbook({"Data": [[legend], [], WIDE, *wide(labels * 5)]})).accept == accept


def test_labels_in_two_languages_and_the_forms_own_revision():
    top = [["Rev.", "C"], ["Datum / Date:", "03.11.2026"], ["Revision:", "F"], []]
    settings = read(as_workbook({"Data": [*top, WIDE, *wide(["OK", "NOK"] * 5)]})).settings
    assert (str(settings.date), settings.revision) == ("2026-11-03", "F")


def broken_up(rng):
    """A study with blanks and typos, cut by gaps, captions and totals at any row. Gives the file and its ratings."""
    labels, parts = rng.choice(LABELS), rng.randint(8, 30)
    standards = sorted(rng.choices(labels, k=parts), key=lambda label: rng.random() * rng.choice([0, 1]))
    prefix = rng.choice(["", "P"])
    ids = [f"{prefix}{part}" for part in range(1, parts + 1)]
    blank = rng.choice([0, 0.1, 0.5])

    def rating(standard):
        return "" if rng.random() < blank else "Xy" if rng.random() < 0.003 else rng.choice([standard] * 9 + [*labels])

    given = {
        (part, name, trial): rating(standard)
        for name in NAMES
        for trial in (1, 2)
        for part, standard in zip(ids, standards, strict=True)
    }
    true = dict(zip(ids, standards, strict=True))
    head, lines = rng.choice(
        [
            (WIDE, [[p, *(given[p, name, trial] for name in NAMES for trial in (1, 2)), true[p]] for p in ids]),
            (STACKED, [[*key, value, true[key[0]]] for key, value in given.items()]),
            (
                ["Appraiser", "Part", "Trial 1", "Trial 2", "Standard"],
                [[name, p, given[p, name, 1], given[p, name, 2], true[p]] for name in NAMES for p in ids],
            ),
        ]
    )
    width = len(head) - rng.choice([0, 0, 1])
    head, lines = head[:width], [line[:width] for line in lines]
    for _ in range(rng.randint(1, 3)):
        at = rng.choice([rng.randint(4, len(lines)), len(lines) - rng.randint(1, 3)])
        lines[at:at] = rng.choice([[[]], [head], [["Bad parts"]], [["Total", "", "", 25]], [[], ["Page 2"], head]])
    return text(head, lines), {key for key, value in given.items() if value}


def test_no_rating_vanishes_however_the_table_is_cut():
    lost, were_read = [], 0
    for seed in range(400):
        content, given = broken_up(random.Random(seed))
        try:
            found = ratings_of(read(content)).keys()
        except msa5.InputError:
            continue
        were_read += 1
        lost += [(seed, sorted(given - found))] if given - found else []
    assert (lost, were_read > 250) == ([], True)
