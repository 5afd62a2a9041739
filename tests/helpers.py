"""Ways to make studies and to look at what msa5 makes of them."""

import csv
import io
import os
import subprocess
import sys
from pathlib import Path

import pandas as pd
from pypdf import PdfReader

import msa5
from msa5.document.html import document_html
from msa5.kinds import all_rows, document_of

ROOT = Path(__file__).parent.parent
SAMPLES = ROOT / "sample_studies"
SAMPLE_STUDIES = sorted(path for path in SAMPLES.iterdir() if path.suffix in (".csv", ".xlsx"))
HEAD = ["Part", "Appraiser", "Trial", "Rating", "Standard"]
COMMAND = [sys.executable, "-m", "msa5"]


def rows(good=30, bad=20, appraisers="ABC", trials=3, labels=("OK", "NOK"), changes=None):
    """A perfect study, bad parts first, with `changes` of {(part, appraiser, trial): rating}."""
    truth = [labels[1]] * bad + [labels[0]] * good
    return [
        [part, name, trial, (changes or {}).get((part, name, trial), standard), standard]
        for name in appraisers
        for trial in range(1, trials + 1)
        for part, standard in enumerate(truth, 1)
    ]


def frame(**design):
    return pd.DataFrame(rows(**design), columns=HEAD)


def analysed(data, **settings):
    return msa5.analyze(msa5.load_study(data, **settings))


def write(path, lines=None, head=HEAD, settings=None):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([*([head] if head else []), *(rows() if lines is None else lines)])
    if settings is not None:
        path.with_suffix(".toml").write_text(settings, encoding="utf-8")
    return path


def figures(result):
    """The results table by key: ("cohen", "A", "B", "cohen_kappa"), with the empty columns left out."""
    return {tuple(filter(None, row[:6])): row.value for row in all_rows(result)}


def run(*arguments, cwd=None, stdin="", **environment):
    command = [*COMMAND, *map(str, arguments)]
    done = subprocess.run(
        command, input=stdin, capture_output=True, encoding="utf-8", cwd=cwd, env=os.environ | environment, timeout=200
    )
    assert "Traceback" not in done.stderr
    assert "unexpected fault" not in done.stderr
    return done


def reader(pdf):
    return PdfReader(io.BytesIO(pdf) if isinstance(pdf, bytes) else pdf)


def pages(pdf):
    return [" ".join(page.extract_text().split()) for page in reader(pdf).pages]


def report_html(result, for_pdf=False):
    return document_html(document_of(result), for_pdf)
