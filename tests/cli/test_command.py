"""The command, run as users run it."""

import csv
import gc
import io
import json
import os
import signal
import subprocess
import sys
import time

import pytest
from helpers import COMMAND, SAMPLES, analysed, frame, pages, rows, run, write

import msa5

MARGINAL = rows(changes={(1, "A", 1): "OK", (2, "A", 1): "OK"})


def test_report_lands_beside_the_study_and_verifies(tmp_path):
    study = write(tmp_path / "Prüfung 1.v2.csv", MARGINAL)
    done = run("report", study, "--gauge-id", "G-1", "--limits", "-", "-2,5")
    assert done.stdout.splitlines()[-2].startswith("Marginal. Decided by the miss rate of A")
    assert done.stdout.splitlines()[-1] == str(pdf := tmp_path / "Prüfung 1.v2.pdf")
    assert "G-1" in pages(pdf)[0]
    assert run("verify", pdf, "--extract", tmp_path / "data").returncode == 0
    assert (tmp_path / "data" / "ratings.csv").read_text().startswith("part,appraiser,trial,rating,standard")


def test_csv_and_json_hold_the_same_table(tmp_path):
    study = write(tmp_path / "s.csv", rows(appraisers=["Müller", "=B"]))
    table = list(
        csv.DictReader(io.StringIO(run("analyze", study, "--format", "csv", PYTHONIOENCODING="cp1252").stdout))
    )
    records = json.loads(run("analyze", study, "--format", "json").stdout)
    assert [row["statistic"] for row in table] == [row["statistic"] for row in records]
    assert {(row["appraiser"], row["versus"]) for row in table if row["section"] == "cohen"} == {("Müller", "'=B")}
    assert next(row["value"] for row in records if row["statistic"] == "parts") == 50


def test_text_in_german():
    done = run("analyze", SAMPLES / "sichtpruefung.csv")
    assert all(text in done.stdout for text in ("So wurde die Datei gelesen", "Fleiss-Kappa", "0,97", "✓\xa0Fähig"))


@pytest.mark.parametrize(
    ("lines", "level", "status"),
    [(MARGINAL, "marginal", 1), (MARGINAL, "unacceptable", 0), (rows(trials=1), "unacceptable", 1)],
)
def test_fail_on(tmp_path, lines, level, status):
    assert run("analyze", write(tmp_path / "s.csv", lines), "--format", "csv", "--fail-on", level).returncode == status


def test_kappa_shows_its_working():
    done = run("kappa", "45,5", "10,40")
    assert all(
        text in done.stdout
        for text in ("(45 + 40) / 100 = 0.8500", "= 0.7000", "= 0.0714", "0.560 to 0.840", "9.802", "substantial")
    )
    for arguments in (["1,2,3", "4,5,6"], ["1,-2", "3,4"], ["0,0", "0,0"]):
        assert run("kappa", *arguments).returncode == 2


def test_validate_writes_its_record(tmp_path):
    assert run("validate", "-o", tmp_path / "v.pdf").returncode == 0
    text = " ".join(pages(tmp_path / "v.pdf"))
    assert all(each in text for each in ("✓ Passed", f"msa5 {msa5.__version__}", "statsmodels", "Cohen (1960)"))


@pytest.mark.parametrize(
    ("content", "message"), [(None, "does not exist"), (b"", "empty"), (bytes(range(256)), "neither text")]
)
def test_bad_input_gives_one_message_and_keeps_the_earlier_report(tmp_path, content, message):
    (tmp_path / "s.pdf").write_text("earlier")
    if content is not None:
        (tmp_path / "s.csv").write_bytes(content)
    done = run("report", tmp_path / "s.csv")
    assert (done.returncode, done.stdout, done.stderr.count("\n"), message in done.stderr) == (2, "", 1, True)
    assert (tmp_path / "s.pdf").read_text() == "earlier"


@pytest.mark.parametrize(("name", "message"), [("no/folder.pdf", "cannot be written"), ("s.csv", "must end in")])
def test_an_output_that_cannot_be(tmp_path, name, message):
    done = run("report", write(tmp_path / "s.csv"), "-o", tmp_path / name)
    assert (done.returncode, message in done.stderr, [path.name for path in tmp_path.iterdir()]) == (2, True, ["s.csv"])


def test_a_file_that_another_program_has_locked(tmp_path, monkeypatch):
    def locked(*_):
        raise PermissionError(13, "Permission denied")

    study, result = write(tmp_path / "s.csv"), analysed(frame())
    monkeypatch.setattr("pathlib.Path.replace", locked)
    with pytest.raises(msa5.OutputError, match="close the file"):
        msa5.write_report(result, tmp_path / "r.html")
    assert [path.name for path in tmp_path.iterdir()] == ["s.csv"]
    monkeypatch.setattr("pathlib.Path.read_bytes", locked)
    with pytest.raises(msa5.InputError, match="has it locked"):
        msa5.load_study(study)


@pytest.mark.skipif(sys.platform != "linux", reason="It watches /proc for the helper process")
def test_ctrl_c(tmp_path):
    (tmp_path / "s.pdf").write_text("earlier")
    command = [*COMMAND, "report", write(tmp_path / "s.csv", rows(good=900))]
    with subprocess.Popen(
        command,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        while (
            subprocess.run(["grep", "-qs", "numpy", f"/proc/{process.pid}/maps"]).returncode and process.poll() is None
        ):
            time.sleep(0.01)
        os.killpg(process.pid, signal.SIGINT)
        assert process.communicate()[1].strip() == "Interrupted. No file was left half written."
    assert (process.returncode, (tmp_path / "s.pdf").read_text(), len(list(tmp_path.iterdir()))) == (130, "earlier", 2)


def test_without_pango_a_pdf_says_how_to_get_it_and_all_else_works(tmp_path):
    (tmp_path / "weasyprint.py").write_text("print('banner')\nraise OSError('cannot load library libgobject')")
    study = write(tmp_path / "s.csv")
    done = run("report", study, PYTHONPATH=str(tmp_path))
    assert (done.returncode, done.stdout, "apt install libpango" in done.stderr) == (2, "", True)
    for name in ("r.html", "r.xlsx"):
        assert run("report", study, "-o", tmp_path / name, PYTHONPATH=str(tmp_path)).returncode == 0
    pdf = msa5.write_report(analysed(study), tmp_path / "made.pdf")
    assert run("verify", pdf, PYTHONPATH=str(tmp_path)).returncode == 0


def test_the_password_comes_from_the_environment_or_standard_input(tmp_path, signing_key):
    study = write(tmp_path / "s.csv")
    assert "password is wrong" in run("report", study, "--sign", signing_key[0], stdin="wrong\n").stderr
    assert run("report", study, "--sign", signing_key[0], MSA5_SIGN_PASSWORD=signing_key[1]).returncode == 0
    done = run("verify", tmp_path / "s.pdf")
    assert ("Test signer" in done.stdout, done.stderr) == (True, "")


def test_help_loads_nothing_heavy():
    imported = run("--help", PYTHONPROFILEIMPORTTIME="1").stderr
    assert "msa5.cli" in imported
    assert not [name for name in ("numpy", "pydantic", "pandas", "weasyprint", "jinja2") if name in imported]


def test_the_library_leaves_its_callers_process_alone(tmp_path):
    before = gc.isenabled(), gc.get_threshold(), dict(os.environ)
    msa5.write_report(analysed(frame()), tmp_path / "r.pdf")
    assert (gc.isenabled(), gc.get_threshold(), dict(os.environ)) == before


def test_the_chosen_language_holds_for_an_error_before_the_study_is_read(tmp_path):
    assert "kein Ordner" in run("review", tmp_path / "none", "--language", "de").stderr
    assert "existiert nicht" in run("verify", tmp_path / "none.pdf", "--language", "DE").stderr


@pytest.mark.parametrize("kill", [False, True])
def test_no_pool_is_still_closing_when_the_process_exits(kill):
    script = (
        "import threading, time; from msa5.processes import end_pools, worker_pool\n"
        f"with worker_pool(1) as pool: pool.submit(int).result(); pool.submit(time.sleep, {100 if kill else 0.3})\n"
        f"end_pools({kill}); print(sum(not thread.daemon for thread in threading.enumerate()))"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=60)
    assert (done.stdout.strip(), done.stderr) == ("1", "")
