"""Time msa5 beside the plain script, in one run and on fresh seeds (Linux and macOS).

python tests/benchmarks/speed.py [report] [python] [review] [commands]

The plain script and its simulator are ../shared/baseline/. pccpy is timed too if it is installed.
"""

import itertools
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

BASELINE = Path(__file__).resolve().parents[3] / "shared" / "baseline"
MSA5 = [sys.executable, "-m", "msa5"]


def study(name, parts, appraisers=3, trials=3):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    arguments = map(str, (parts, appraisers, trials, random.randrange(10**9)))
    path.write_bytes(subprocess.check_output([sys.executable, "-S", BASELINE / "make_study.py", *arguments]))
    return path


def process(*command):
    """Seconds, and the peak memory of its largest process in MB."""
    start = time.perf_counter()
    child = subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    child.returncode = os.waitstatus_to_exitcode(status)
    assert child.returncode == 0, command
    return time.perf_counter() - start, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def plain(*paths):
    return [sys.executable, BASELINE / "plain_report.py", "plain", *paths]


def medians(commands, runs):
    """The commands take turns, so that a busy moment does not favour one."""
    rounds = [[process(*command) for command in commands] for _ in range(runs)]
    return [tuple(map(statistics.median, zip(*each, strict=True))) for each in zip(*rounds, strict=True)]


def timed(work, runs=7):
    def once():
        start = time.perf_counter()
        work()
        return time.perf_counter() - start

    work()
    return statistics.median(once() for _ in range(runs))


def show(work, ours, other=None, against=""):
    def text(figure):
        return f"{figure[0]:.2f} s, {figure[1]:.0f} MB" if isinstance(figure, tuple) else f"{figure:.3f} s"

    ratio = f"{other[0] / ours[0] if isinstance(ours, tuple) else other / ours:.1f}x" if other else ""
    print(f"| {work} | {text(ours)} | {against} {text(other) if other else ''} | {ratio} |", flush=True)


def report():
    small = study("small.csv", 50)
    ours, theirs, usage = medians([[*MSA5, "report", small], plain(small), [*MSA5, "--help"]], 7)
    show("`report`, 50 x 3 x 3", ours, theirs, "plain script")
    show("`--help`", usage, theirs, "plain script")
    middle, large = study("middle.csv", 500, 10), study("large.csv", 5000, 10)
    ours, theirs, largest = medians([[*MSA5, "report", middle], plain(middle), [*MSA5, "report", large]], 3)
    show("`report`, 500 x 10 x 3", ours, theirs, "plain script")
    show("`report`, 5,000 x 10 x 3", largest)


def python():
    import pandas as pd
    from statsmodels.stats.inter_rater import cohens_kappa

    import msa5

    def read_and_pivot(path):
        return pd.read_csv(path).pivot(index=["part", "trial"], columns="appraiser", values="rating")

    for parts in (5000, 50_000):
        path = study(f"{parts}.csv", parts, 10)
        ours, theirs = (timed(lambda work=work, path=path: work(path), 5) for work in (msa5.load_study, read_and_pivot))
        show(f"`load_study`, {parts * 30:,} ratings", ours, theirs, "`read_csv` and a pivot")

    loaded, table = msa5.load_study("5000.csv"), read_and_pivot("5000.csv")
    standard = pd.read_csv("5000.csv").groupby("part")["standard"].first()
    columns = table.assign(standard=standard.reindex(table.index.get_level_values("part")).to_numpy())

    def loop():
        return [
            cohens_kappa(pd.crosstab(columns[a], columns[b]).to_numpy()) for a, b in itertools.combinations(columns, 2)
        ]

    ours = timed(lambda: msa5.analyze(loaded))
    show("`analyze`, 5,000 x 10 x 3", ours, timed(loop), "`crosstab` and statsmodels")
    try:
        import pccpy
    except ImportError:
        print("| the same | | pccpy is not installed | |")
    else:
        show(
            "the same",
            ours,
            timed(lambda: pccpy.attribute_agreement(table, reference=columns["standard"], replicates=3)),
            "pccpy",
        )
    larger = msa5.load_study("50000.csv")
    show("`analyze`, 50,000 x 10 x 3", timed(lambda: msa5.analyze(larger), 3))
    result = msa5.analyze(msa5.load_study(study("small.csv", 50)))
    show("`write_report`, 50 x 3 x 3, warm", timed(lambda: msa5.write_report(result, "small.pdf")))


def plant(folder, studies, gauges):
    def one(number):
        path = study(f"{folder}/{number}.csv", 50)
        date = f"{2026 - number // gauges}-{number % 12 + 1:02d}-15"
        path.with_suffix(".toml").write_text(
            f'gauge_id = "G-{number % gauges}"\npart_number = "P{number % gauges // 10}"\ndate = {date}'
        )
        return path

    with ThreadPoolExecutor(2) as pool:
        return list(pool.map(one, range(studies)))


def review():
    paths = plant("hundred", 100, 100)
    command = [*MSA5, "review", "hundred", "--month", "2026-12", "-o", "hundred-out"]
    first = process(*command)
    show("`review`, 100 studies with their PDFs", first, process(*plain(*paths)), "plain script")
    show("the same again, nothing changed", process(*command), first, "the first run")
    show("`ppap`, 10 of these studies", process(*MSA5, "ppap", "hundred", "--part-number", "P0", "-o", "p.pdf"))
    show("`verify` of that package", process(*MSA5, "verify", "p.pdf"))
    thirty = process(*plain(*paths[:30]))
    for gauges in (100, 1000):
        plant(f"of-{gauges}", 1000, gauges)
        ours = process(*MSA5, "review", f"of-{gauges}", "--month", "2026-12", "-o", f"out-{gauges}", "--summary-only")
        show(f"`review --summary-only`, 1,000 studies of {gauges:,} gauges", ours, thirty, "plain script, 30 studies")


def commands():
    for name, path, size in (
        ("50 x 3 x 3", study("small.csv", 50), (50, 3)),
        ("5,000 x 10 x 3", study("large.csv", 5000, 10), (1000, 10)),
    ):
        process(*MSA5, "report", path)
        for label, arguments in {
            "analyze": ["analyze", path],
            "analyze --format csv": ["analyze", path, "--format", "csv"],
            "report -o x.html": ["report", path, "-o", "x.html"],
            "report -o x.xlsx": ["report", path, "-o", "x.xlsx"],
            "verify": ["verify", path.with_suffix(".pdf")],
        }.items():
            show(f"`{label}`, {name}", medians([[*MSA5, *arguments]], 3)[0])
        show(
            f"`worksheet`, {size[0]:,} x {size[1]} x 3",
            process(*MSA5, "worksheet", "-o", f"{size[0]}.xlsx", "--parts", size[0], "--appraisers", size[1]),
        )
    show("`kappa`", medians([[*MSA5, "kappa", "45,5", "10,40"]], 3)[0])
    show("`validate`", medians([[*MSA5, "validate"]], 3)[0])


if __name__ == "__main__":
    if not BASELINE.is_dir():
        sys.exit("The plain script is not in ../shared/baseline.")
    parts = {part.__name__: part for part in (report, python, review, commands)}
    if len(sys.argv) == 2:
        with tempfile.TemporaryDirectory() as scratch:
            os.chdir(scratch)
            parts[sys.argv[1]]()
    else:
        # A process each: a child's peak memory starts at its parent's.
        for name in sys.argv[1:] or parts:
            subprocess.run([sys.executable, __file__, name], check=True)
