"""What differs on Windows and macOS, as far as it can be shown on any system."""

import codecs
import configparser
import json
import os
import re
import shlex
import subprocess
import sys
import urllib.request

import pytest
from helpers import pages, rows, run, write

from msa5.cli.shortcut import launcher
from msa5.cli.wildcards import expanded
from msa5.document.pango import offer_dll_folders

FAILING = rows(changes={(part, "B", trial): "OK" for part in range(1, 9) for trial in (1, 2, 3)})
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="Only Linux has this")


def test_arguments_are_taken_as_typed(tmp_path):
    write(tmp_path / "Gauge 2.csv")
    write(tmp_path / "Gauge [2].csv", FAILING)
    # Click asks os.name whether to expand, and only after all that msa5 imports at the start has seen the real one.
    as_windows = "import click.core, types, os; from msa5.cli import run; "
    as_windows += "click.core.os = types.SimpleNamespace(**vars(os) | {'name': 'nt'}); run()"
    arguments = ["analyze", "Gauge [2].csv", "--format", "json", "--specification", "~", "--notes", "$PATH *"]
    output = subprocess.check_output([sys.executable, "-c", as_windows, *arguments], cwd=tmp_path, timeout=200)
    found = {row["statistic"]: row["value"] for row in json.loads(output) if row["section"] == "study"}
    assert (found["verdict"], found["specification"], found["notes"]) == ("unacceptable", "~", "$PATH *")


def test_only_stars_and_question_marks_are_wildcards(tmp_path):
    write(tmp_path / "Gauge 2.csv")
    done = run("report", "Gauge [2].csv", "-o", "r.html", cwd=tmp_path)
    assert (done.returncode, "does not exist" in done.stderr) == (2, True)
    write(tmp_path / "[new]" / "a.csv", FAILING)
    (tmp_path / "[new]" / "~$a.csv").write_bytes(b"lock")
    done = run("report", "[new]/*.csv", "-o", "r.html", cwd=tmp_path)
    assert (done.returncode, "\nUnacceptable." in done.stdout) == (0, True)


def test_a_pattern_passes_over_the_key_of_a_blind_worksheet(tmp_path):
    assert run("worksheet", "-o", "s.xlsx", cwd=tmp_path).returncode == 0
    assert (tmp_path / "s.key.xlsx").is_file()
    assert expanded([tmp_path / "*.xlsx"]) == [tmp_path / "s.xlsx"]
    assert expanded([tmp_path / "~$s.xlsx", tmp_path / "s.xlsx"]) == [tmp_path / "s.xlsx"]


def test_a_worker_that_does_not_end_is_not_waited_for():
    script = "import time; from msa5 import processes; processes._PATIENCE = 1\n"
    script += "with processes.worker_pool(1) as pool: pool.submit(int).result(); pool.submit(time.sleep, 1000); "
    script += "time.sleep(0.5)\nprocesses.end_pools(kill=False)"
    assert subprocess.run([sys.executable, "-c", script], timeout=100).returncode == 0


def test_analyze_writes_a_file_that_excel_reads_and_spares_other_files(tmp_path):
    study, other = write(tmp_path / "s.csv", rows(appraisers=["Müller", "B"])), write(tmp_path / "other.csv")
    for name in ("r.csv", "r.json", "r.txt") * 2:
        assert run("analyze", study, "-o", tmp_path / name).returncode == 0
        content = (tmp_path / name).read_bytes()
        assert ("Müller" in content.decode(), content.startswith(codecs.BOM_UTF8)) == (True, name != "r.json")
    before = other.read_bytes()
    assert "is not overwritten" in run("analyze", study, "-o", other).stderr
    assert other.read_bytes() == before


@on_linux
def test_a_file_name_that_is_not_utf8(tmp_path):
    study = write(tmp_path / os.fsdecode(b"Pr\xfcfung.csv"), settings='gauge_id = "G-1"\ndate = 2026-05-04')
    assert run("report", study).returncode == 0
    assert "Pr\ufffdfung.csv" in " ".join(pages(study.with_suffix(".pdf")))
    done = run("review", tmp_path, "--month", "2026-05")
    assert (done.returncode, "Current: 1" in done.stdout) == (0, True)


def test_no_fonts_are_left_in_the_temporary_folder(tmp_path):
    temporary = tmp_path / "Łukasz"
    temporary.mkdir()
    variables = dict.fromkeys(("TMPDIR", "TEMP"), str(temporary))
    waiting = "from msa5.document.pdf import engine; engine(); print(flush=True); input()"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    studies = [write(tmp_path / f"{name}.csv") for name in "ab"]
    with subprocess.Popen([sys.executable, "-c", waiting], env=os.environ | variables, **pipes) as server:
        server.stdout.readline()
        in_use = list(temporary.rglob("*"))
        assert run("report", *studies, **variables).returncode == 0
        assert list(temporary.rglob("*")) == in_use
        assert in_use or sys.platform == "win32"  # There, the fonts lie in a folder whose path is ASCII.
        server.kill()
    assert run("report", studies[0], **variables).returncode == 0
    assert list(temporary.iterdir()) == []


def test_a_pango_failure_names_its_cause(tmp_path):
    (tmp_path / "weasyprint.py").write_text("raise OSError('error 0xc1: not a valid Win32 application')")
    path = os.pathsep.join([str(tmp_path), *sys.path])
    done = run("report", write(tmp_path / "s.csv"), PYTHONPATH=path)
    assert (done.returncode, "could not be loaded: error 0xc1" in done.stderr) == (2, True)


def test_the_pango_of_a_conda_environment_is_found_without_activation(tmp_path, monkeypatch):
    monkeypatch.setattr(os, "environ", {"PATH": "usual"})
    offer_dll_folders(tmp_path)
    assert os.environ == {"PATH": "usual"}
    libraries = tmp_path / "Library" / "bin"
    libraries.mkdir(parents=True)
    (libraries / "pango-1.0-0.dll").touch()
    for _ in range(2):
        offer_dll_folders(tmp_path)
        assert os.environ == {"PATH": f"{libraries}{os.pathsep}usual", "WEASYPRINT_DLL_DIRECTORIES": str(libraries)}


def test_each_launcher_keeps_odd_paths_whole():
    command = ["/opt/my env/python", '100% "A&B" $x\'s']
    assert shlex.split(launcher(command, "darwin")[1].splitlines()[-1]) == ["exec", *command]
    entry = configparser.RawConfigParser()
    entry.read_string(launcher(command, "linux")[1])
    assert entry["Desktop Entry"]["Exec"] == r""""/opt/my env/python" "100%% \\"A&B\\" \\$x's" """.strip()
    lines = launcher([r"C:\Łukasz & Co\python.exe", "100%", "D:\\"], "win32")[1].split("\r\n")
    assert r'"C:\Łukasz & Co\python.exe" "100%%" "D:\."' in lines


def test_the_shortcut_starts_the_server_and_replaces_no_other_file(tmp_path):
    (plant := tmp_path / "Hall 2").mkdir()
    path = tmp_path / run("shortcut", plant, "-o", tmp_path).stdout.strip()
    assert path.stem == "msa5_Hall_2"
    line = next(line for line in path.read_text(encoding="utf-8").splitlines() if "serve" in line)
    command = shlex.split(re.sub("^(Exec=|exec )", "", line))
    environment = os.environ | {"MSA5_HOME": str(tmp_path / "home")}
    with subprocess.Popen([*command, "--no-browser", "--port", "0"], stdout=subprocess.PIPE, env=environment) as server:
        try:
            address = re.search(r"http\S+", server.stdout.readline().decode())[0]
            with urllib.request.build_opener(urllib.request.HTTPCookieProcessor()).open(address, timeout=60) as page:
                assert b"msa5" in page.read()
        finally:
            server.kill()
    path.write_text("my own script")
    assert run("shortcut", plant, "-o", tmp_path).returncode == 2
    assert path.read_text() == "my own script"
