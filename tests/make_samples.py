"""Write sample_studies/ again. Every rating is simulated: python tests/make_samples.py"""

import csv
import datetime as dt
import random
from pathlib import Path

import tomli_w
import xlsxwriter

FOLDER = Path(__file__).parent.parent / "sample_studies"
SIMULATED = {"organization": "Sample plant (simulated data)"}


def save(name, rows, settings=None, **dialect):
    path = FOLDER / name
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", newline="", encoding=dialect.pop("encoding", "utf-8")) as file:
        csv.writer(file, lineterminator="\n", **dialect).writerows(rows)
    if settings:
        path.with_suffix(".toml").write_text(tomli_w.dumps(settings), encoding="utf-8")


def severities(rng, parts=50):
    """How far each part lies past the limit. A fifth are close to it, as a good study has them."""
    values = [rng.uniform(0.3, 2) for _ in range(parts * 3 // 10)] + [rng.uniform(-0.3, 0.3) for _ in range(parts // 5)]
    values += [rng.uniform(-2, -0.3) for _ in range(parts - len(values))]
    return rng.sample(values, parts)


def inspect(rng, severity, noise, lenience=0.0, labels=("OK", "NOK")):
    return labels[severity + rng.gauss(0, noise) - lenience > 0]


def plug_gauge():
    rng, low, high = random.Random(5), 10.000, 10.015
    # Each limit has four parts close by on either side. The others are clearly good or clearly bad.
    offsets = [sign * rng.uniform(near, near + 0.0003) for near in (0.0002, 0.0005, 0.0008, 0.0011) for sign in (1, -1)]
    offsets += [rng.uniform(0.002, 0.006) for _ in range(5)] + [-rng.uniform(0.0016, 0.0075) for _ in range(12)]
    sizes = [round(limit + outward * offset, 4) for limit, outward in ((low, -1), (high, 1)) for offset in offsets]
    rng.shuffle(sizes)
    with xlsxwriter.Workbook(FOLDER / "plug_gauge.xlsx") as book:
        book.set_properties({"created": dt.datetime(2026, 11, 3)})
        sheet, bold = book.add_worksheet("Study"), book.add_format({"bold": True, "align": "center", "border": 1})
        sheet.write(0, 0, "Attribute gauge study (simulated data)", book.add_format({"bold": True, "font_size": 14}))
        sheet.write_row(2, 0, ["Gauge no.:", "G-017", "", "", "Gauge name:", "", "Plug gauge 10H7"])
        sheet.write_row(3, 0, ["Part number:", "4711-02", "", "", "Date:", "", "2026-11-03"])
        for column, title in ((0, "Part"), (10, "Reference"), (11, "Ref. value")):
            sheet.merge_range(5, column, 6, column, title, bold)
            sheet.set_column(column, column, 13)
        for index, name in enumerate("ABC"):
            sheet.merge_range(5, 1 + 3 * index, 5, 3 + 3 * index, f"Appraiser {name}", bold)
            sheet.write_row(6, 1 + 3 * index, [1, 2, 3], bold)
        for part, size in enumerate(sizes, 1):
            # A plug that is a little tight rejects a good bore now and then, and passes no bad one.
            ratings = [
                "OK" if low + slack <= size <= high - slack else "NOK"
                for slack in (abs(rng.gauss(0, 0.0003)) for _ in range(9))
            ]
            sheet.write_row(6 + part, 0, [part, *ratings, "OK" if low <= size <= high else "NOK", size])
    settings = {
        **SIMULATED,
        "part_name": "Valve body",
        "characteristic": "Bore 10H7",
        "limits": [low, high],
        "unit": "mm",
        "reference_source": "Air gauge",
        "reference_uncertainty": "0.0002 mm",
    }
    (FOLDER / "plug_gauge.toml").write_text(tomli_w.dumps(settings), encoding="utf-8")


def visual_check():
    rng = random.Random(2)
    parts = severities(rng)
    rows = [
        [
            part + 1,
            name,
            trial,
            inspect(rng, parts[part], noise, lenience, ("Pass", "Fail")),
            "Fail" if parts[part] > 0 else "Pass",
        ]
        for trial in (1, 2, 3)
        for name, noise, lenience in (("A", 0.06, -0.03), ("B", 0.1, 0), ("C", 0.15, 0.16))
        for part in rng.sample(range(50), 50)
    ]
    header = {
        "gauge_id": "V-204",
        "gauge_name": "Visual check at final inspection",
        "part_number": "4711-02",
        "part_name": "Valve body",
    }
    settings = {**SIMULATED, **header, "characteristic": "Porosity on the sealing face", "date": dt.date(2026, 11, 17)}
    save("visual_check.csv", [["Part", "Appraiser", "Trial", "Rating", "Standard"], *rows], settings)


def defect_classes():
    rng = random.Random(8)
    parts = rng.sample(["OK"] * 24 + ["Scratch"] * 10 + ["Dent"] * 9 + ["Crack"] * 7, 50)
    mistaken = {
        "OK": ("Scratch", 0.02),
        "Scratch": ("Crack", 0.08),
        "Dent": ("Scratch", 0.06),
        "Crack": ("Scratch", 0.08),
    }
    rows = [
        [part, *(mistaken[truth][0] if rng.random() < mistaken[truth][1] else truth for _ in range(9)), truth]
        for part, truth in enumerate(parts, 1)
    ]
    settings = {
        **SIMULATED,
        "gauge_id": "V-310",
        "part_number": "5820-01",
        "part_name": "Cover",
        "characteristic": "Surface defect class",
        "date": dt.date(2026, 10, 8),
    }
    save(
        "defect_classes.csv",
        [["Part", *(f"{name}-{trial}" for name in "ABC" for trial in (1, 2, 3)), "Standard"], *rows],
        settings,
    )


def surface_grades():
    rng = random.Random(4)
    gloss = [1 + part % 5 + rng.uniform(-0.4, 0.4) for part in rng.sample(range(50), 50)]
    rows = [
        [trial, part, *(min(max(round(value + rng.gauss(0, noise)), 1), 5) for noise in (0.1, 0.13, 0.2)), round(value)]
        for trial in (1, 2, 3)
        for part, value in enumerate(gloss, 1)
    ]
    settings = {
        **SIMULATED,
        "gauge_id": "V-412",
        "part_number": "5820-01",
        "characteristic": "Paint finish, grades 1 to 5",
        "date": dt.date(2026, 9, 22),
        "ordinal": True,
    }
    save(
        "surface_grades.csv",
        [["Round", "Part", "Appraiser A", "Appraiser B", "Appraiser C", "Expert"], *rows],
        settings,
    )


def sichtpruefung():
    rng, labels = random.Random(11), ("i.O.", "n.i.O.")
    parts = severities(rng)
    rows = [
        [name, part, *(inspect(rng, severity, noise, -0.08, labels) for _ in range(3)), labels[severity > 0]]
        for name, noise in (("Frühschicht", 0.06), ("Spätschicht", 0.09), ("Nachtschicht", 0.12))
        for part, severity in enumerate(parts, 1)
    ]
    top = [
        ["Sichtprüfung Gehäuse (simulierte Daten)"],
        ["Prüfmittel-Nr.:", "S-051"],
        ["Merkmal:", "Grat an der Dichtfläche"],
        ["Datum:", "12.11.2026"],
        [],
    ]
    settings = {
        "organization": "Musterwerk (simulierte Daten)",
        "part_number": "7734-10",
        "part_name": "Gehäuse",
        "language": "de",
        "rules": "bosch",
    }
    head = ["Prüfer", "Teil", "Durchgang 1", "Durchgang 2", "Durchgang 3", "Referenz"]
    save("sichtpruefung.csv", [*top, head, *rows], settings, delimiter=";", encoding="utf-8-sig")


# Area, id, name, characteristic, part, inspectors, and each study's date with the noise of its weakest inspector.
def leak_tester():
    """Eight leak masters around the limit, each run 20 times on a tester that switches a little early."""
    rng, limit = random.Random(3), 2.0
    leaks = [1.93, 1.965, 1.975, 1.985, 1.995, 2.005, 2.015, 2.05]
    rows = [
        [f"LM-{part}", f"{leak:.3f}", sum(leak + rng.gauss(0.012, 0.022) <= limit for _ in range(20)), 20]
        for part, leak in enumerate(leaks, 1)
    ]
    settings = {
        **SIMULATED,
        "gauge_id": "L-550",
        "gauge_name": "Leak tester, line 2",
        "part_number": "4711-02",
        "part_name": "Valve body",
        "characteristic": "Leak rate at 3 bar",
        "date": dt.date(2026, 11, 10),
        "limits": [0, limit],
        "studied_limit": "upper",
        "unit": "ml/min",
        "reference_source": "Calibrated leak masters",
        "reference_uncertainty": "0.004 ml/min",
        "calibration_date": dt.date(2026, 9, 1),
    }
    save("leak_tester.csv", [["Part", "Reference value", "Acceptances", "Trials"], *rows], settings)


if __name__ == "__main__":
    for make in (plug_gauge, visual_check, defect_classes, surface_grades, sichtpruefung, leak_tester):
        make()
