"""Write sample_studies/plant/ again. Every rating, badge number and action is simulated: python tests/make_plant.py"""

import random
import shutil

import tomli_w
from make_samples import FOLDER, SIMULATED, inspect, save, severities

PLANT = FOLDER / "plant"
MACHINING, ASSEMBLY, FINAL = ("QC-11", "QC-12", "QC-14"), ("QC-21", "QC-23", "QC-24"), ("QC-31", "QC-32", "QC-35")
TEAMS = {"machining": MACHINING, "assembly": ASSEMBLY, "final": FINAL}
# Id: area, name, characteristic, class, part, and each study's date with the noise of its weakest inspector.
GAUGES = {
    "G-017": ("machining", "Plug gauge 10H7", "Bore 10H7", "SC", "4711-02", {"2025-11-05": 0.01, "2026-11-03": 0.01}),
    "G-021": ("machining", "Thread gauge M8", "Thread M8-6H", "", "4711-02", {"2025-02-11": 0.01, "2026-01-20": 0.02}),
    "G-033": ("machining", "Snap gauge 24h6", "Shaft 24h6", "", "6102-00", {"2025-03-04": 0.02, "2025-10-21": 0.01}),
    "G-039": ("machining", "Depth gauge, old", "Groove depth", "", "6102-00", {"2025-06-17": 0.4}),
    "G-040": ("machining", "Depth gauge", "Groove depth", "", "6102-00", {"2025-07-15": 0.02, "2026-07-07": 0.01}),
    "T-102": ("assembly", "Leak tester", "Leak rate", "CC", "4711-02", {"2025-04-08": 0.01, "2026-10-14": 0.4}),
    "F-115": ("assembly", "Checking fixture", "Clip position", "", "5820-01", {"2025-12-09": 0.02, "2026-12-08": 0.14}),
    "F-120": ("assembly", "Mark check", "Screw seated", "CC", "5820-01", {"2025-09-02": 0.02, "2026-08-25": 0.01}),
    "V-204": ("final", "Visual check", "Porosity", "SC", "4711-02", {"2026-05-12": 0.02, "2026-11-17": 0.45}),
    "V-310": ("final", "Visual check", "Scratches", "", "5820-01", {"2026-10-08": 0.4, "2026-12-02": 0.01}),
    "V-412": ("final", "Light booth", "Paint finish", "", "5820-01", {"2025-09-23": 0.02, "2026-09-22": 0.02}),
}
OWNERS = {"machining": "Machining", "assembly": "Assembly", "final": "Final inspection"}
ACTIONS = [
    ["Gauge ID", "Appraiser", "Action", "Owner", "Due", "Closed", "Concession until"],
    ["T-102", "QC-24", "Retrain on the leak master, then retest", "Training", "2026-11-13", "", ""],
    ["V-310", "", "Replace the lamp above the bench", "Maintenance", "2026-10-30", "2026-10-22", ""],
    ["V-204", "QC-35", "Retrain with the new limit samples", "Training", "2026-12-11", "", ""],
    ["V-204", "", "Second check of every part", "Final inspection", "2027-02-26", "", "2027-02-26"],
]


def rate(rng, parts, noises):
    return [
        [part, *(inspect(rng, severity, noise, -min(2 * noise, 0.16)) for noise in noises for _ in range(3))]
        for part, severity in enumerate(parts, 1)
    ]


def standard(severity):
    return "NOK" if severity > 0 else "OK"


def write_study(rng, gauge, date, noises, name="", parts=None, settings=None):
    """`noises` has each inspector's. Given `parts` are a master set, so the study does not repeat their standards."""
    area, gauge_name, characteristic, _, part_number, _ = GAUGES[gauge]
    head = ["Part", *(f"Inspector {badge} - Trial {trial}" for badge in noises for trial in (1, 2, 3))]
    own = parts or severities(rng, 40)
    rows = rate(rng, own, noises.values())
    if not parts:
        head, rows = [*head, "Standard"], [[*row, standard(each)] for row, each in zip(rows, own, strict=True)]
    fields = {"Gauge ID:": gauge, "Gauge name:": gauge_name, "Characteristic:": characteristic}
    fields |= {"Part number:": part_number, "Date:": date} | ({"Covers:": "G-018"} if gauge == "G-017" else {})
    save(f"plant/{area}/{gauge}_{date}{name}.csv", [*fields.items(), [], head, *rows], settings)


def outside_study():
    from weasyprint import HTML

    sources = {"Repeatability": 0.00061, "Reproducibility": 0.00025}
    sources["Gauge R&amp;R"] = grr = sum(each**2 for each in sources.values()) ** 0.5
    sources["Part to part"] = parts = 0.0081
    sources["Total"] = total = (grr**2 + parts**2) ** 0.5
    rows = "".join(f"<tr><th>{name}<td>{sd:.5f}<td>{100 * sd / total:.1f}" for name, sd in sources.items())
    ndc, rng = int(1.41 * parts / grr), random.Random(2)
    values = "".join(
        f"<tr><th>{part}" + "".join(f"<td>{size + rng.gauss(0, grr):.4f}" for _ in range(9))
        for part, size in enumerate((rng.gauss(0.03, parts) for _ in range(10)), 1)
    )
    runs = "".join(f"<th>{name}{trial}" for name in "ABC" for trial in (1, 2, 3))
    style = (
        "body{font:11pt/2 DejaVu Sans}table{width:100%;border-spacing:0}td,th{text-align:right;border-top:1px solid}"
    )
    page = (
        f"<style>{style}</style><h1>Gauge R&amp;R, CMM-1</h1><p>Flatness, part 4711-02. Simulated, for illustration."
        f"<table><tr><th>Source<th>Standard deviation, mm<th>% of study variation{rows}</table>"
        f"<p>Distinct categories: {ndc}<h2>Measurements, mm</h2><table><tr><th>Part{runs}{values}</table>"
    )
    (PLANT / "lab").mkdir()
    HTML(string=page).write_pdf(path := PLANT / "lab" / "CMM-1_2026-09-14.pdf")
    stated = {"method": "Gauge R&R", "verdict": "acceptable", "result": f"%GRR {100 * grr / total:.1f}, ndc {ndc}"}
    stated |= {"gauge_id": "CMM-1", "characteristic": "Flatness", "part_number": "4711-02", "date": "2026-09-14"}
    path.with_suffix(".toml").write_text(tomli_w.dumps(stated), encoding="utf-8")


def plant():
    shutil.rmtree(PLANT, ignore_errors=True)
    rng = random.Random(1)
    for gauge, (area, *_, studies) in GAUGES.items():
        for date, weakest in studies.items():
            write_study(rng, gauge, date, dict(zip(TEAMS[area], (0.01, 0.01, weakest), strict=True)))
    write_study(rng, "T-102", "2026-11-10", {"QC-24": 0.01}, "_retest")

    parts = severities(rng, 40)
    save("plant/final/paint_master.csv", [["Part", "Standard"], *enumerate(map(standard, parts), 1)])
    settings = {"purpose": "appraiser", "master": "paint_master.csv"}
    write_study(rng, "V-412", "2026-12-10", {"QC-38": 0.01}, "_QC-38", parts, settings)
    outside_study()

    listed = [
        [gauge, name, characteristic, mark, part, OWNERS[area], "2025-07-01" if gauge == "G-039" else ""]
        for gauge, (area, name, characteristic, mark, part, _) in GAUGES.items()
    ]
    listed += [
        ["CMM-1", "Coordinate measuring machine", "Flatness", "SC", "4711-02", "Laboratory", ""],
        ["G-018", "Plug gauge 10H7, spare", "Bore 10H7", "SC", "4711-02", "Machining", ""],
        ["G-052", "Ring gauge 32f7", "Spigot 32f7", "", "6102-00", "Machining", ""],
    ]
    head = ["Gauge ID", "Gauge name", "Characteristic", "Class", "Part number", "Owner", "Retired"]
    save("plant/gauges.csv", [head, *sorted(listed)])
    save("plant/actions.csv", ACTIONS)
    settings = {**SIMULATED, "site": "Plant 1", "interval_months": 12}
    (PLANT / "msa5.toml").write_text(tomli_w.dumps(settings), encoding="utf-8")


if __name__ == "__main__":
    plant()
