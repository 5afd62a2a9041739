"""Minitab's worksheets and projects: what is read, what is passed over, and what is refused."""

import random
import re
import zipfile

import pytest
from fuzz_minitab import fault_of
from helpers import HEAD, analysed, figures, frame, report_html, rows
from hypothesis import given, settings
from hypothesis import strategies as st
from minitab_files import MISSING, columns, command, packed, project_members, section, table, worksheet_members

import msa5
from msa5.kinds import all_rows
from msa5.kinds.loading import Reader
from msa5.loader.questions import Question
from msa5.settings.sources import Sources

MISSES = {(part, "B", trial): "OK" for part in range(1, 9) for trial in (1, 2, 3)}
GOOD, BAD = columns(rows(), HEAD), columns(rows(changes=MISSES), HEAD)
CZECH = ["Kus", "Kdo", "Pokus", "X", "Y"]
CZECH_ROLES = {"RESPONSE": "X", "SAMPLES": "Kus", "APPRAISERS": "Kdo", "ATTRIBUTE": "Y"}


@pytest.fixture
def saved(tmp_path):
    def save(members, name="s.mpx"):
        (tmp_path / name).write_bytes(members if isinstance(members, bytes) else packed(members))
        return tmp_path / name

    return save


def verdicts(path, **options):
    studies = Reader(Sources(options)).read_all(path)
    return {study.settings.select: str(msa5.analyze(study).verdict) for study in studies}


def notes(path, **options):
    return " ".join(map(str, msa5.load_study(path, **options).source.notes(name_sheets=True)))


def computed(result):
    return {key: value for key, value in figures(result).items() if key[0] not in ("reading", "finding")}


@pytest.mark.parametrize("blobs", [False, True])
def test_a_worksheet_gives_the_figures_of_its_table(saved, blobs):
    path = saved(worksheet_members(BAD, blobs=blobs), "s.MWX")
    assert computed(analysed(path)) == computed(analysed(frame(changes=MISSES)))


@settings(max_examples=20)
@given(st.randoms(note_method_calls=False, use_true_random=True), st.booleans(), st.sampled_from([("G", "V"), (1, 0)]))
def test_a_command_gives_the_roles_whatever_the_names_and_order(rng, blobs, labels):
    lines = [
        [*line[:3], rng.choice([*labels, *labels, None]), line[4]] for line in rows(6, 6, ["Iva", "Jan"], 2, labels)
    ]
    rng.shuffle(lines)
    data = list(columns(lines, CZECH).items())
    rng.shuffle(data)
    content = packed(project_members({"Study": dict(data)}, command(**CZECH_ROLES), blobs=blobs))
    study = Reader(Sources()).read_bytes(content, "s.mpx")
    for part, name, trial, rating, standard in lines:
        at, who = study.parts.index(str(part)), study.appraisers.index(name)
        code = study.columns(who)[trial - 1, at]
        assert (study.categories[code] if code >= 0 else "None") == str(rating)
        assert study.categories[study.standard[at]] == str(standard)


def test_the_command_wins_over_headings_and_a_setting_over_the_command(saved):
    data = BAD | {"Rating": BAD["Standard"], "Standard": BAD["Rating"]}
    assert verdicts(saved(project_members({"Study": data}, command(RESPONSE="Standard", ATTRIBUTE="Rating")))) == {
        "": "unacceptable"
    }
    path = saved(project_members({"Study": GOOD | {"Y": GOOD["Standard"]}}, command(ATTRIBUTE=None)))
    assert verdicts(path, standard_column="Y", ignore_columns="Standard") == {"": "acceptable"}
    with pytest.raises(msa5.InputError, match="part_column names the column “Teil”"):
        msa5.load_study(path, part_column="Teil")


def test_header_fields_come_from_the_latest_command_and_nothing_else_from_the_project(saved):
    first = command(DATE="2026-01-05", USER="QA", PRODUCT="Lid", ATTRIBUTE=None)
    again = command(DATE="13/mar/2026", MISCELLANEOUS="Line 4", USER=" ")
    result = analysed(saved(project_members({"Study": GOOD, "Salaries": {"EUR": [3.5, 4.25]}}, first, again)))
    found = result.study.settings
    assert (str(found.date), found.prepared_by, found.part_name, found.notes) == ("2026-03-13", "QA", "Lid", "Line 4")
    shown = report_html(result) + str(list(all_rows(result)))
    assert [secret for secret in ("jdoe", "Layoffs", "Salaries", "EUR") if secret in shown] == []


def test_columns_without_names_and_further_columns(saved):
    unnamed = {f"_{name}": cells for name, cells in BAD.items()}
    roles = {"RESPONSE": "_Rating", "SAMPLES": "_Part", "APPRAISERS": "_Appraiser", "ATTRIBUTE": "_Standard"}
    path = saved(project_members({"Study": unnamed}, command(**roles)))
    assert computed(analysed(path)) == computed(analysed(frame(changes=MISSES)))
    further = {"RunOrder": list(range(1, 451)), "Gauge ID": ["G-7"] * 450, "Reference value": GOOD["Part"]}
    study = msa5.load_study(saved(project_members({"Study": GOOD | further | {"Mean": [0.5] * 900}}, command())))
    assert (study.settings.gauge_id, study.reference_values[-1], study.source.doubts) == ("G-7", 50, ())


def test_a_trial_column_among_grades_is_no_question(saved):
    lines = [[part, name, trial, part % 4 + 1, part % 4 + 1] for part in range(12) for name in "AB" for trial in (1, 2)]
    study = msa5.load_study(saved(project_members({"Study": columns(lines, CZECH)}, command(**CZECH_ROLES, ORDINAL=0))))
    assert (study.trial_count, study.settings.ordinal) == (2, True)


def test_each_analysis_and_each_worksheet_is_a_study(saved):
    sheets = {"Study": GOOD | {"After": BAD["Rating"]}, "Second": BAD}
    path = saved(project_members(sheets, command(), command(), command(RESPONSE="After"), command("Second")))
    expected = {"Study / Rating": "acceptable", "Study / After": "unacceptable", "Second": "unacceptable"}
    assert verdicts(path) == expected
    with pytest.raises(Question) as asked:
        msa5.load_study(path)
    assert [answer.settings["select"] for answer in asked.value.answers] == list(expected)
    reader = Reader(Sources())
    reader.read_all(path)
    assert verdicts(path, layout=reader.layout.as_setting()) == expected


@pytest.mark.parametrize("head", [HEAD, CZECH], ids=["known headings", "the same headings"])
def test_a_failed_study_that_was_never_analysed_is_not_lost(saved, head):
    sheets = {"Study": columns(rows(), CZECH), "Retest": columns(rows(changes=MISSES), head)}
    assert verdicts(saved(project_members(sheets, command(**CZECH_ROLES)))) == {
        "Study": "acceptable",
        "Retest": "unacceptable",
    }
    assert verdicts(saved(project_members({"Study": GOOD, "Retest": BAD}))) == {
        "Study": "acceptable",
        "Retest": "unacceptable",
    }


@pytest.mark.parametrize(
    "sheets",
    [
        {"Study": GOOD | {"Später": BAD["Rating"]}},
        {"Study": GOOD, "Retest": columns(rows(changes=MISSES), CZECH)},
        {"Study": GOOD, "Retest": {"Iva": BAD["Rating"][:50], "Jan": BAD["Rating"][150:200]}},
    ],
    ids=["column", "stacked", "wide"],
)
def test_other_ratings_are_a_question_whose_answers_work(saved, sheets):
    path = saved(project_members(sheets, command()))
    with pytest.raises(Question, match="may hold ratings") as asked:
        verdicts(path)
    assert any("leaving out" in str(answer.outcome) for answer in asked.value.answers)
    assert all(verdicts(path, **answer.settings) for answer in asked.value.answers)


@pytest.mark.parametrize("has_command", [True, False])
@pytest.mark.parametrize("labels", [("OK", "NOK"), (1, 0)])
def test_the_other_data_of_a_project_are_passed_over(saved, labels, has_command):
    rng = random.Random(1)
    others = {
        "Gage RR": {
            "Part": GOOD["Part"],
            "Operator": GOOD["Appraiser"],
            "Response": [rng.random() for _ in range(450)],
        },
        "Log": {"Serial": list(range(300)), "Operator": ["Ann", "Bo"] * 150, "Result": rng.choices(labels, k=300)},
        "DOE": {"Blocks": [1] * 16, "Heat": [0, 1] * 8, "Flux": [0, 0, 1, 1] * 4, "Yield": [1.5] * 16},
        "Blank form": GOOD | {"Rating": []},
        "Empty": {},
    }
    sheets = others | {"Study": columns(rows(labels=labels), HEAD)}
    commands = [command()] * has_command
    path = saved(project_members(sheets, *commands, others=[("DOE", ["Heat", "Flux", "Yield"])]))
    assert verdicts(path, accept=str(labels[0])) == {"": "acceptable"}
    assert "“Gage RR”, “Log”, “DOE” and “Blank form”" in notes(path)


def test_a_command_of_another_form_leaves_the_table_to_detection(saved):
    wide = {"Part": GOOD["Part"][:50], "Standard": GOOD["Standard"][:50]}
    wide |= {f"{name}-{trial}": GOOD["Standard"][:50] for name in "AB" for trial in (1, 2)}
    path = saved(project_members({"Study": wide}, command(RESPONSE="A-1+A-2+B-1+B-2", APPRAISERS=None, PRODUCT="Lid")))
    study = msa5.load_study(path)
    assert (study.appraisers, study.trial_count, study.settings.part_name) == (("A", "B"), 2, "Lid")


def printed(matched=9, kappa=0.8, level=95.0):
    """Ann rates 5 good and 5 bad parts once, and passes one bad part. The figures are worked out by hand.

    Fleiss: p = 11/20, so kappa = (0.9 - 0.505) / 0.495. Cohen: (0.9 - 0.5) / 0.5. The interval of 9 in 10 is tabulated.
    """
    fleiss, error = 0.395 / 0.495, 0.1**0.5
    agreement = table(["Ann"], [10], [matched], [90], [55.498388], [99.747142], level=level)
    wrong = table(["Ann"], (["OK", "NOK"], [1]), [20], (["NOK", "OK"], [0]), [0], [0], [0])
    kappas = table(["Ann"], ["NOK", "OK", "Gesamt"], [fleiss] * 3, [error] * 3, [fleiss / error] * 3, [0.0058107] * 3)
    cohen = table(["Ann"], ["OK"], [kappa], [0.096**0.5], [0.8 / 0.096**0.5], [0.0049116])
    return [table(["Datum:"], ["heute"]), section(agreement, wrong, kappas, cohen)]


@pytest.mark.parametrize(
    ("output", "expected"),
    [
        (printed(), "msa5 reproduces 27 of 27 figures that Minitab stored. A good"),
        (printed(level=90.0), "reproduces 25 of 25 figures that Minitab stored. 2 more are not compared"),
        (printed(kappa=0.8001), "26 of 27 .* cohen_kappa in Each .* / Ann / OK \\(Minitab 0.8001, msa5 0.8\\)"),
        (printed(kappa=MISSING), "26 of 27 .*Minitab \\*, msa5 0.8"),
        (printed(matched=10), "not compared. The worksheet may have been changed .*matched .*Minitab 10, msa5 9"),
        ([{"Outputs": 7}], "^(?!.*Minitab)"),
    ],
)
def test_minitabs_own_results_are_compared(saved, output, expected):
    data = columns(rows(5, 5, ["Ann"], 1, changes={(1, "Ann", 1): "OK"}), HEAD)
    assert re.search(expected, notes(saved(project_members({"Study": data}, command(output=output)))))


def test_graphs_are_not_unpacked(saved, monkeypatch):
    monkeypatch.setattr("msa5.files.MAX_BYTES", 200_000)
    members = project_members({"Study": GOOD}, command(), blobs=True)
    assert verdicts(saved(members | {"/commands/0/graphs/3/graph.json": bytes(300_000)})) == {"": "acceptable"}
    for name in ("/blobs/blob0", "/sheets/0/sheet.json", "/project_metadata_20.json"):
        with pytest.raises(msa5.InputError, match="larger than the limit"):
            verdicts(saved(members | {name: bytes(300_000)}))


def locked(content):
    flags = content.index(zipfile.stringCentralDir) + 8
    return content[:flags] + b"\1" + content[flags + 1 :]


WHOLE = project_members({"Study": GOOD}, command(), blobs=True)
RAGGED = {str(number): [1] * (1 if number else 20_000) for number in range(3000)}


@pytest.mark.parametrize(
    ("name", "content", "problem"),
    [
        ("s.MTW", b"MTB12   WIN     \0\1\2", "Save the file in Minitab as mwx or mpx"),
        ("s.mpj", b"\xd0\xcf\x11\xe0" + bytes(600), "Save the file in Minitab as mwx or mpx"),
        ("s.mpx", b"\1\2\3" * 50, "damaged, or is not in a Minitab format"),
        ("s.mpx", packed(WHOLE)[:-30], "damaged, or is not in a Minitab format"),
        ("s.mpx", WHOLE | {"/blobs/blob3": WHOLE["/blobs/blob3"][:-8]}, "damaged"),
        ("s.mpx", WHOLE | {"/sheets/0/sheet.json": b"[" * 100_000}, "damaged"),
        ("s.mpx", locked(packed(WHOLE)), "has a password"),
        ("s.mwx", worksheet_members(RAGGED), "more cells than"),
        ("s.mpx", WHOLE | {"/sheets/0/sheet.json": b"[" + b"0," * 13_000_000 + b"0]"}, "more cells than"),
        ("s.mwx", worksheet_members({}), "holds no ratings"),
    ],
    ids=range(10),
)
def test_refusals(saved, name, content, problem):
    with pytest.raises(msa5.InputError, match=problem):
        msa5.load_study(saved(content, name))


def test_damage_gives_only_msa5s_own_error(tmp_path):
    assert [(seed, fault) for seed in range(100) if (fault := fault_of(seed, tmp_path))] == []


def test_a_cell_has_the_address_that_minitab_shows(saved):
    path = saved(worksheet_members(columns(rows(changes={(7, "A", 1): "N0K"}), HEAD)))
    with pytest.raises(msa5.InputError, match="worksheet “Study”, C4, row 7: “N0K”"):
        msa5.load_study(path)


def test_the_review_counts_each_study_of_a_project_and_lists_an_old_file(saved, tmp_path):
    sheets = {"Study": GOOD | {"Gauge ID": ["G-1"] * 450}, "Second": BAD | {"Gauge ID": ["G-2"] * 450}}
    saved(project_members(sheets, command(DATE="2026-05-04"), command("Second", DATE="2026-05-05")))
    saved(b"MTB12   WIN     \0", "old.MTW")
    review = msa5.review(tmp_path, month="2026-05")
    assert {"acceptable", "unacceptable"} <= {str(each.verdict) for each in review.standings}
    assert ["mwx or mpx" in problem for problem in review.problems] == [True]


def test_an_analytic_study_beside_an_agreement_study(saved):
    accepted = [0, 1, 3, 5, 8, 16, 18, 20]
    bolts = {"Part": list(range(8)), "Reference": [9.9 + step / 100 for step in range(8)], "Acceptances": accepted}
    path = saved(project_members({"Study": GOOD, "Bolts": bolts}, command()))
    assert msa5.load_study(path, select="Bolts", limits=(9.94, None)).kind == "analytic"
    assert msa5.load_study(path, select="Study").kind == "agreement"


def test_tables_side_by_side_do_not_share_a_gauge(saved):
    data = GOOD | {"Gauge ID": ["G-1"] * 450} | columns(rows(changes=MISSES), CZECH)
    studies = Reader(Sources()).read_all(saved(project_members({"Study": data}, command(), command(**CZECH_ROLES))))
    assert [(each.settings.select, each.settings.gauge_id) for each in studies] == [("Rating", ""), ("X", "")]


def test_the_worksheet_of_another_study_is_not_called_ignored(saved):
    path = saved(project_members({"Study": GOOD, "Second": BAD, "Costs": {"EUR": [1.5]}}, command(), command("Second")))
    assert msa5.load_study(path, select="Study").source.ignored_sheets == ("Costs",)


def wide(data, mark=""):
    """The ratings with a column for each appraiser and trial, and the command's list of them."""
    found = {}
    for name, trial, rating in zip(data["Appraiser"], data["Trial"], data["Rating"], strict=True):
        found.setdefault(f"{name}{mark}-{trial}", []).append(rating)
    return found, {"RESPONSE": "+".join(found), "SAMPLES": None, "APPRAISERS": None}


@pytest.mark.parametrize("parts", [{}, {"Part": GOOD["Part"][:50]}])
@pytest.mark.parametrize("standard", ["Y", "Wahr", "_unnamed"])
def test_the_standard_of_ratings_in_multiple_columns_is_no_appraiser(saved, parts, standard):
    ratings, form = wide(BAD)
    data = parts | {standard: BAD["Standard"][:50]} | ratings
    path = saved(project_members({"Study": data}, command(**form, ATTRIBUTE=standard)))
    assert computed(analysed(path)) == computed(analysed(frame(changes=MISSES)))


@pytest.mark.parametrize("standard", ["Y", "Z"], ids=["shared standard", "own standard"])
def test_two_analyses_of_multiple_columns_are_two_studies(saved, standard):
    (before, first), (after, second) = wide(BAD), wide(GOOD, "x")
    data = {"Y": GOOD["Standard"][:50]} | before | {standard: GOOD["Standard"][:50]} | after
    commands = [
        command(**first, ATTRIBUTE="Y", PRODUCT="Old"),
        command(**first | {"RESPONSE": "A-1+A-2"}, ATTRIBUTE=None),
        command(**second, ATTRIBUTE=standard, PRODUCT="New"),
    ]
    studies = Reader(Sources()).read_all(saved(project_members({"Study": data}, *commands)))
    assert [(each.settings.part_name, str(msa5.analyze(each).verdict)) for each in studies] == [
        ("Old", "unacceptable"),
        ("New", "acceptable"),
    ]


def test_multiple_columns_beside_a_stacked_table(saved):
    ratings, form = wide(BAD)
    data = GOOD | {"Y": BAD["Standard"][:50]} | ratings
    path = saved(project_members({"Study": data}, command(), command(**form, ATTRIBUTE="Y")))
    reader = Reader(Sources())
    reader.read_all(path)
    expected = {"Rating": "acceptable", "A-1 … C-3": "unacceptable"}
    assert verdicts(path) == verdicts(path, layout=reader.layout.as_setting()) == expected
    assert "unused" not in notes(path, select="A-1 … C-3")


def test_multiple_columns_need_names(saved):
    data = {"_1": GOOD["Standard"][:50], "_2": GOOD["Standard"][:50]}
    path = saved(project_members({"Study": data}, command(RESPONSE="_1+_2", **dict.fromkeys(list(CZECH_ROLES)[1:]))))
    with pytest.raises(msa5.InputError, match="columns without names"):
        msa5.load_study(path)


BOLTS = {
    "Piece": list(range(8)),
    "Reference": [9.9 + step / 100 for step in range(8)],
    "Acceptances": [0, 1, 3, 5, 8, 16, 18, 20],
}


def test_an_analytic_table_on_an_analysed_worksheet_is_a_study(saved):
    path = saved(project_members({"Study": GOOD | BOLTS}, command()))
    assert msa5.load_study(path, select="Acceptances", limits=(9.94, None)).kind == "analytic"
    assert analysed(path, select="Rating").verdict == "acceptable"


def relabelled(labels, trials):
    missed = {(part, "B", trial): labels[0] for part in range(1, 9) for trial in trials}
    return columns(rows(labels=labels, changes=missed), CZECH)


@pytest.mark.parametrize(
    "other",
    [
        relabelled((1, 0), [1, 2, 3]),
        {name: cells for name, cells in relabelled(("dobrý", "vadný"), [1]).items() if name != "Y"},
        dict(zip(["Kus", "Hodnota", "Přijato"], BOLTS.values(), strict=True)),
    ],
    ids=["numbers", "words", "analytic"],
)
def test_a_study_with_other_names_and_labels_is_not_passed_over(saved, other):
    with pytest.raises(Question, match="“Retest” may hold"):
        verdicts(saved(project_members({"Study": GOOD, "Retest": other}, command())))


def test_a_header_field_that_is_typed_once(saved):
    path = saved(project_members({"Study": GOOD | {"Gauge ID": ["G-7"]}}, command()))
    assert msa5.load_study(path).settings.gauge_id == "G-7"


def test_a_repeat_of_multiple_columns_has_the_same_standard(saved):
    (good, form), (bad, _) = wide(GOOD), wide(BAD)
    facts = {"Part": GOOD["Part"][:50], "Y": GOOD["Standard"][:50]}
    path = saved(project_members({"Study": facts | good, "Retest": bad | facts}, command(**form, ATTRIBUTE="Y")))
    assert verdicts(path) == verdicts(path, standard_column="Y") == {"Study": "acceptable", "Retest": "unacceptable"}


def test_an_analytic_table_beside_multiple_columns(saved):
    ratings, form = wide(BAD)
    data = {"Y": BAD["Standard"][:50]} | ratings | BOLTS
    path = saved(project_members({"Study": data}, command(**form, ATTRIBUTE="Y")))
    assert verdicts(path) == {"Acceptances": "incomplete", "A-1 … C-3": "unacceptable"}


def test_columns_that_no_analysis_on_a_shared_worksheet_used_are_a_question(saved):
    ratings, form = wide(BAD)
    commands = [command(**form | {"RESPONSE": f"{name}-1+{name}-2+{name}-3"}, ATTRIBUTE="Y") for name in "AC"]
    with pytest.raises(Question, match="“B-1”, “B-2” and “B-3” may hold ratings"):
        verdicts(saved(project_members({"Study": {"Y": BAD["Standard"][:50]} | ratings}, *commands)))
