"""An installed msa5 finds its templates, words and samples without the checkout."""

import os
import subprocess
import sys

import pytest
from helpers import ROOT, pages, write

PIP = [sys.executable, "-m", "pip", "--quiet"]
OFFLINE = ["--no-deps", "--no-build-isolation", "--no-index"]


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_install_makes_the_pdf_from_another_folder(tmp_path, source):
    if source == "wheel":
        subprocess.run([*PIP, "wheel", *OFFLINE, "--wheel-dir", tmp_path, ROOT], check=True)
    elif not (ROOT / ".git").exists():
        pytest.skip("This is not a git clone")
    package = next(tmp_path.glob("*.whl")) if source == "wheel" else f"git+{ROOT.as_uri()}"
    subprocess.run([*PIP, "install", *OFFLINE, "--target", tmp_path / "site", package], check=True)

    def python(*arguments):
        environment = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
        return subprocess.check_output([sys.executable, *arguments], cwd=tmp_path, env=environment, text=True)

    where = python(
        "-c", "from msa5.web import server, start; print(server.TEMPLATES, *start.samples().values(), sep='\\n')"
    )
    assert [line.startswith(str(tmp_path)) for line in where.splitlines()] == [True] * 7
    python("-m", "msa5", "report", write(tmp_path / "s.csv").name, "--language", "de")
    assert "✓ Fähig" in pages(tmp_path / "s.pdf")[0]
