"""Folders of studies, for the tests of the review and the PPAP package."""

import datetime as dt

from helpers import analysed, rows, write

import msa5

FAILING = rows(changes={(part, "B", 1): "OK" for part in range(1, 9)})


END = dt.date(2026, 12, 31)


def about(gauge, date=None, part="4711", more=""):
    return f'gauge_id = "{gauge}"\ncharacteristic = "Bore"\npart_number = "{part}"\n{more}\n' + (
        f"date = {date}" if date else ""
    )


def write_plant(folder):
    write(folder / "2025" / "g1.csv", settings=about("G1", "2025-06-01"))
    write(folder / "2026" / "g1.csv", FAILING, settings=about("G1", "2026-12-05"))
    write(folder / "2027" / "g1.csv", settings=about("G1", "2027-01-02", part="other"))
    write(folder / "g2.csv", settings=about("G2", "2026-01-31", more='covers = ["G3"]'))
    write(folder / "g4 ü#.csv", settings=about("G4"))
    write(folder / "g5_old.csv", settings=about("G5", "2025-01-01"))
    write(folder / "g5_new.csv", [[1, "A", 1, "OK", "OK"], [1, "A", 1, "OK", "OK"]], settings=about("G5", "2026-02-01"))
    (folder / "~$g1.xlsx").write_bytes(b"lock")
    (folder / "Gauge list.csv").write_text("Gauge no.;Characteristic;Part number\nG1;Bore;4711\nG6;Thread;4711\n")
    msa5.write_report(analysed(folder / "g2.csv"), folder / "results.xlsx")
    return folder
