"""Damage study files at random; no rating may be lost, and only msa5's own error may come out.

Run it as: python tests/fuzz_loader.py SECONDS [SEED]"""

import itertools
import random
import sys
import time
import traceback
import warnings
from collections import Counter

from layouts import LABELS, WORDS, as_text, as_workbook, random_file

CELLS = [
    *itertools.chain(*WORDS, *LABELS),
    "",
    "",
    " ",
    "Total",
    "Date:",
    "1e999",
    "²",
    "٣",
    "#N/A",
    "No.",
    "(",
    "-",
    "=",
    "A-1",
    "1,5",
    "Code",
    "Ref Value",
    "Attribute",
    "1 = OK",
    "9" * 30,
    "Trial 0",
    "Lower limit:",
    "\x00",
    '"',
]


def damaged(rng):
    """The content of a file, and the labels of the study that it was."""
    truth, sheets, content = random_file(rng.randrange(10**6))
    labels = set(truth.rows().values())
    if rng.random() < 0.1:
        at = rng.randrange(len(content))
        return content[:at] + rng.randbytes(rng.randrange(4)) + content[
            at + rng.choice([0, 1, 50, len(content)]) :
        ], labels
    for _ in range(rng.randint(1, 6)):
        rows = rng.choice(list(sheets.values()))
        row = min(int(rng.expovariate(0.15)), len(rows) - 1) if rng.random() < 0.7 else rng.randrange(len(rows))
        column, kind = rng.randrange(8), rng.randrange(8)
        if kind == 0:
            rows[row:] = [rows[row]]
        elif kind == 1:
            rows[row : row + 1] = rng.choice([[[]], [rows[row]] * 2])
        elif kind == 2:
            rows[:] = (
                [
                    [*line[:column], *line[column : column + 1] * rng.choice([0, 2]), *line[column + 1 :]]
                    for line in rows
                ]
                if rng.random() < 0.1
                else [line[:column] + line[column + 1 :] for line in rows]
            )
        elif kind == 3:
            rows[:] = [list(line) for line in itertools.zip_longest(*rows, fillvalue="")] or [[]]
        else:
            rows[row] = [*rows[row][:column], rng.choice(CELLS), *rows[row][column + rng.randrange(2) :]]
    return as_workbook(sheets) if len(sheets) > 1 else as_text([*sheets["Study"], [""]], rng), labels


def lost_ratings(reader, labels):
    """The rows and columns with three or more of the labels that were not read. Digits and signs may be anything."""
    from msa5.loader.extract import extract

    found = extract(reader.tables).values()
    read = {each.place(index) for each in found for index in range(len(each))}
    words = {label for label in labels if label[0].isalpha() and len(label) > 1}
    lines = Counter()
    for sheet in reader.sheets:
        for row, column in zip(*sheet.codes.nonzero(), strict=True):
            if sheet.text(row, column) in words and (place := sheet.place(row, column)) not in read:
                lines.update([(sheet.name, "row", place.row), (sheet.name, "column", place.column)])
    # Under "Total", a column that the others give is passed over by right.
    totals = [
        s.place(*cell)
        for s in reader.sheets
        for cell in zip(*s.codes.nonzero(), strict=True)
        if s.text(*cell) == "Total"
    ]
    headed = {(place.sheet, "column", place.column) for place in totals}
    return [line for line, count in lines.items() if count >= 3 and line not in headed]


def main(seconds, first_seed=0):
    import msa5
    from msa5.kinds.loading import Reader
    from msa5.settings.sources import Sources

    warnings.simplefilter("error")
    end, faults = time.monotonic() + seconds, {}
    for seed in itertools.count(first_seed):
        content, labels = damaged(random.Random(seed))
        try:
            reader = Reader(Sources())
            msa5.analyze(reader.read_bytes(content, "fuzz"))
            if lost := lost_ratings(reader, labels):
                faults[f"lost ratings in {lost}"] = seed
        except msa5.InputError as error:
            str(error)
        except Exception:
            faults.setdefault("".join(traceback.format_exc().splitlines(True)[-5:]), seed)
        if time.monotonic() > end:
            break
    print(
        *(f"seed {seed}:\n{fault}" for fault, seed in faults.items()),
        f"{seed - first_seed} files, {len(faults)} faults",
        sep="\n",
    )
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
