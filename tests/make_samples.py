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
    sizes = [round(rng.choice([low - 0.0035 * s, high + 0.0035 * s]), 4) for s in severities(rng)]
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
                for slack in (abs(rng.gauss(0, 0.0004)) for _ in range(9))
            ]
            sheet.write_row(6 + part, 0, [part, *ratings, "OK" if low <= size <= high else "NOK", size])
    settings = {
        **SIMULATED,
        "part_name": "Valve body",
        "characteristic": "Bore 10H7",
        "specification": "10.000 to 10.015 mm",
        "limits": [low, high],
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
PLANT = [
    (
        "machining",
        "G-017",
        "Plug gauge 10H7",
        "Bore 10H7",
        "4711-02",
        (1, 2, 3),
        {"2025-01-14": 0.02, "2025-11-05": 0.01, "2026-11-03": 0.01},
    ),
    (
        "machining",
        "G-021",
        "Thread gauge M8",
        "Thread M8-6H",
        "4711-02",
        (1, 2, 4),
        {"2025-02-11": 0.01, "2026-01-20": 0.02},
    ),
    (
        "machining",
        "G-033",
        "Snap gauge 24h6",
        "Shaft 24h6",
        "6102-00",
        (2, 3, 4),
        {"2025-03-04": 0.02, "2025-10-21": 0.01},
    ),
    (
        "machining",
        "G-040",
        "Depth gauge",
        "Groove depth",
        "6102-00",
        (1, 3, 4),
        {"2025-06-17": 0.3, "2025-07-15": 0.1, "2026-07-07": 0.01},
    ),
    ("assembly", "T-102", "Leak tester", "Leak rate", "4711-02", (5, 6, 7), {"2025-04-08": 0.01, "2026-04-14": 0.01}),
    (
        "assembly",
        "F-115",
        "Checking fixture",
        "Clip position",
        "5820-01",
        (5, 6, 7),
        {"2025-01-28": 0.01, "2025-12-09": 0.02, "2026-12-08": 0.12},
    ),
    (
        "assembly",
        "F-120",
        "Torque mark check",
        "Screw seated",
        "5820-01",
        (5, 6, 7),
        {"2025-09-02": 0.02, "2026-08-25": 0.01},
    ),
    (
        "final",
        "V-204",
        "Visual check",
        "Porosity",
        "4711-02",
        (8, 9, 10),
        {"2025-05-13": 0.02, "2026-05-12": 0.1, "2026-12-15": 0.45},
    ),
    (
        "final",
        "V-310",
        "Visual check",
        "Scratches",
        "5820-01",
        (8, 9, 10),
        {"2025-10-07": 0.1, "2026-10-08": 0.4, "2026-12-02": 0.01},
    ),
    ("final", "V-412", "Light booth", "Paint finish", "5820-01", (8, 9, 10), {"2025-09-23": 0.02, "2026-09-22": 0.11}),
]


def plant():
    rng = random.Random(1)
    for area, gauge, name, characteristic, part_number, inspectors, studies in PLANT:
        for date, weakest in studies.items():
            noises = [0.01, 0.02, weakest]
            head = [
                "Part",
                *(f"Inspector {number} - {trial}" for number in inspectors for trial in (1, 2, 3)),
                "Standard",
            ]
            rows = [
                [
                    part,
                    *(inspect(rng, severity, noise, -min(2 * noise, 0.16)) for noise in noises for _ in range(3)),
                    "NOK" if severity > 0 else "OK",
                ]
                for part, severity in enumerate(severities(rng, 40), 1)
            ]
            fields = [
                ["Gauge ID:", gauge],
                ["Gauge name:", name],
                ["Characteristic:", characteristic],
                ["Part number:", part_number],
                ["Date:", date],
            ]
            fields += [["Covers:", "G-018"]] if gauge == "G-017" else []
            save(f"plant/{area}/{gauge}_{date}.csv", [*fields, [], head, *rows])
    gauges = [row[1:5] for row in PLANT] + [
        ("G-018", "Plug gauge 10H7, spare", "Bore 10H7", "4711-02"),
        ("G-052", "Ring gauge 32f7", "Spigot 32f7", "6102-00"),
    ]
    save("plant/gauges.csv", [["Gauge ID", "Gauge name", "Characteristic", "Part number"], *sorted(gauges)])
    (FOLDER / "plant" / "msa5.toml").write_text(
        tomli_w.dumps({**SIMULATED, "site": "Plant 1", "interval_months": 12}), encoding="utf-8"
    )


if __name__ == "__main__":
    for write in (plug_gauge, visual_check, defect_classes, surface_grades, sichtpruefung, plant):
        write()
