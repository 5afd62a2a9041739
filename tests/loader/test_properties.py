"""What holds for every file. The seeds are fixed; FIRST_SEED=5000 pytest ... tries others."""

import os
import random
import tomllib

import pytest
from forms import cluttered_form
from fuzz_loader import damaged, lost_ratings
from layouts import as_workbook, random_file
from test_layouts import ratings_of, read

import msa5
from msa5.kinds.loading import Reader
from msa5.loader.extract import extract
from msa5.settings.layout import Role
from msa5.settings.sources import Sources

FIRST = int(os.environ.get("FIRST_SEED", "0"))


def seeds(count):
    return range(FIRST, FIRST + count * int(os.environ.get("SEED_FACTOR", "1")))


def fixture(seed):
    """The study, its sheets, and a reader that has read them; None if they get a question."""
    truth, sheets = cluttered_form(seed) if seed % 2 else random_file(seed // 2)[:2]
    reader = Reader(Sources())
    try:
        reader.read_bytes(as_workbook(sheets), "study")
    except msa5.Question:
        return None
    return truth, sheets, reader


def rating_cells(reader):
    """Whose rating of which part each cell was read as."""
    found = extract(reader.tables)[Role.RATING]
    keys = zip(*map(found.pool.texts, (found.part, found.appraiser, found.trial)), strict=True)
    return {found.place(index): key for index, key in enumerate(keys) if found.value[index]}


def test_cluttered_forms_are_read_without_a_question_and_never_misread():
    asked = alarms = 0
    for seed in seeds(150):
        truth, sheets = cluttered_form(seed)
        try:
            study = read(as_workbook(sheets))
        except msa5.Question:
            asked += 1
            continue
        assert (ratings_of(study), study.parts) == (truth.rows(), tuple(truth.parts)), seed
        alarms += bool(study.source.doubts)
    print(f"{len(seeds(150))} forms, {asked} questions, {alarms} findings")
    assert asked + alarms <= len(seeds(150)) // 10


def test_other_valid_labels_never_change_which_cells_are_read_or_whose_they_are():
    compared = 0
    for seed, (truth, sheets, reader) in ((seed, found) for seed in seeds(90) if (found := fixture(seed))):
        rng, cells, labels = random.Random(seed), rating_cells(reader), sorted(set(truth.rows().values()))
        victim = rng.choice(truth.appraisers)
        change = rng.choice([lambda: labels[0], lambda: labels[-1], lambda rng=rng, labels=labels: rng.choice(labels)])  # noqa: B023
        everyone = rng.random() < 0.3
        for place, (_, name, _) in cells.items():
            if everyone or name == victim:
                sheets[place.sheet][place.row][place.column] = change()
        again = Reader(Sources())
        try:
            again.read_bytes(as_workbook(sheets), "study")
        except msa5.Question:
            continue
        compared += 1
        assert rating_cells(again) == cells, seed
    assert compared > len(seeds(90)) // 2


def with_added_ratings(sheets, labels, rng):
    """Three or more ratings in a line, in empty cells of any sheet or of a new one. Gives their places."""
    name = rng.choice([*sheets, *sheets, "Added"])
    lines = sheets.setdefault(name, [])
    count, is_row = rng.choice([3, 4, 6, 9, 20]), rng.random() < 0.5
    while True:
        row, column = rng.randrange(len(lines) + 3), rng.randrange(max(map(len, lines), default=0) + 3)
        cells = [(row, column + step) if is_row else (row + step, column) for step in range(count)]
        if not any(r < len(lines) and c < len(lines[r]) and lines[r][c] != "" for r, c in cells):
            break
    # Each label once would be a list of the labels, so one comes twice.
    values = [*[rng.choice(labels)] * 2, *rng.choices(labels, k=count - 2)]
    for (row, column), value in zip(cells, values, strict=True):
        lines += [[] for _ in range(row + 1 - len(lines))]
        lines[row] = [*lines[row], *[""] * (column + 1 - len(lines[row]))]
        lines[row][column] = value
    return {(name, *cell) for cell in cells}


def test_ratings_added_anywhere_are_read_or_asked_about():
    unnoticed = []
    for seed, (truth, sheets, _) in ((seed, found) for seed in seeds(200) if (found := fixture(seed))):
        added = with_added_ratings(sheets, sorted(set(truth.rows().values())), random.Random(seed))
        reader = Reader(Sources())
        try:
            reader.read_bytes(as_workbook(sheets), "study")
        except msa5.InputError:
            continue
        places = [
            table.sheet.place(row, column) for table in reader.tables for row in table.rows for column in table.lines
        ]
        # A line that starts left of the table and runs into its ids is read as ids, so only those cells are checked.
        if any(cell[:2] == (place.sheet, place.row) and cell[2] == place.column for cell in added for place in places):
            added = {cell for cell in added if cell[2] >= min(place.column for place in places)}
        if not added <= {(place.sheet, place.row, place.column) for place in places}:
            unnoticed.append(seed)
    assert unnoticed == []


def test_every_offered_answer_reads_the_file_and_gives_the_design_it_shows():
    answers = 0
    for seed in seeds(150):
        content, _ = damaged(random.Random(seed))
        try:
            read(content)
        except msa5.InputError as error:
            for answer in getattr(error, "answers", ()):
                study = read(content, **tomllib.loads(answer.line))
                shown = f"{len(study.appraisers)} appraiser", f"{study.trial_count} trial", f"{len(study.parts)} part"
                assert all(text in str(answer.outcome) for text in shown), seed
                assert answer.line.splitlines()[0] in str(error)
                answers += 1
    assert answers > 30


@pytest.mark.parametrize("seed", seeds(44))
def test_the_printed_layout_gives_the_same_study(seed, monkeypatch):
    truth, sheets, reader = fixture(seed) or fixture(0)
    settings = tomllib.loads(reader.layout.as_toml())
    monkeypatch.delattr("msa5.loader.detect.propose")
    study = read(as_workbook(sheets), **settings)
    assert (ratings_of(study), study.appraisers) == (truth.rows(), truth.appraisers)
    assert dict(study.to_frame().dropna(subset="standard")[["part", "standard"]].to_numpy()) == truth.standard


def test_damaged_files_lose_no_line_of_ratings_and_give_only_our_own_error():
    were_read = 0
    for seed in seeds(250):
        content, labels = damaged(random.Random(seed))
        reader = Reader(Sources())
        try:
            msa5.analyze(reader.read_bytes(content, "study"))
        except msa5.InputError:
            continue
        were_read += 1
        assert lost_ratings(reader, labels) == [], seed
    assert were_read > 25
