"""Every rating made at the bench reaches the study in its place, whatever was undone and however the files ended."""

import random

import pytest
from helpers import analysed

from msa5.kinds.agreement.bench import Bench, parts_named
from msa5.kinds.agreement.planning.design import Design
from msa5.settings import Settings
from msa5.text.errors import InputError


def set_up(folder, standards, appraisers=("Ann", "Master"), labels=("OK", "NOK")):
    settings = Settings(categories=labels, accept=labels[0])
    return Bench.set_up(folder, Design.of(parts_named(standards), appraisers, 2, settings), standards, settings)


def result_of(bench):
    (bench.folder / "s.csv").write_bytes(bench.study_file())
    return analysed(bench.folder / "s.csv", **bench.study_settings())


@pytest.mark.parametrize("seed", range(6))
def test_each_rating_reaches_its_part_appraiser_and_trial(tmp_path, seed):
    chance = random.Random(seed)
    labels = chance.choice([("OK", "NOK"), ("+", "-"), ("=A", "NA", "b, c"), ("1", "0")])
    parts = ["007", "7", "=x", "a;b", "Ø 1"]
    bench = set_up(tmp_path, "".join(f"{part}\t{chance.choice(labels)}\r\n" for part in parts), labels=labels)
    given = {}
    while left := [number for number, turn in enumerate(bench.turns) if turn.part]:
        turn, category = bench.turn(number := chance.choice(left)), chance.randrange(len(labels))
        if turn.done and chance.random() < 0.25:
            assert bench.undo(number, turn.done)
        else:
            assert bench.rate(number, turn.done, category)
            assert not bench.rate(number, turn.done, category), "a request that comes twice counts once"
            given[turn.appraiser, turn.trial, turn.part] = labels[category]
    study = result_of(bench).study
    assert given == {
        (name, trial + 1, part): study.categories[study.ratings[number, trial, place]]
        for number, name in enumerate(study.appraisers)
        for trial in range(2)
        for place, part in enumerate(study.parts)
    }


def test_an_appraiser_who_has_not_begun_keeps_the_study_from_passing(tmp_path):
    truth = {f"P{number}": int(number < 10) for number in range(30)}
    bench = set_up(tmp_path, "\n".join(f"{part};{('OK', 'NOK')[bad]}" for part, bad in truth.items()), ("A", "B", "C"))
    for number in range(3):
        assert number < 1 or result_of(bench).verdict == "incomplete"
        while (turn := bench.turn(number)).part:
            bench.rate(number, turn.done, truth[turn.part])
    assert result_of(bench).verdict == "acceptable"


def test_a_file_that_a_crash_padded_goes_on_after_its_last_rating(tmp_path):
    bench = set_up(tmp_path, "1;OK\n2;NOK\n3;OK")
    bench.rate(0, 0, 1)
    with (tmp_path / "0.ratings").open("ab") as file:
        file.write(b"\0\0")
    assert bench.rate(0, 1, 0)
    assert (bench.turn(0).done, bench.turn(0).last[1]) == (2, "OK")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1;0K", "not among the categories"),
        ("9;OK", "not one of the parts"),
        ("1;OK\n1;NOK", "twice"),
        ("1;OK;x", "number"),
    ],
)
def test_a_faulty_list_of_standards_changes_nothing(tmp_path, text, message):
    bench = set_up(tmp_path, "Teil\tReferenz\tWert\n1\tok\t9,98\n2\tNOK\n")
    with pytest.raises(InputError, match=message):
        bench.state_standards(text)
    assert bench.standards_text == "1;OK;9,98\n2;NOK\n"
