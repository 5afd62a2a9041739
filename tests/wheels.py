"""Check that msa5 installs without a compiler everywhere: python tests/wheels.py. It needs uv and the package index."""

import itertools
import subprocess
import sys
from pathlib import Path

PYTHONS = ("3.11", "3.12", "3.13", "3.14", "3.15")
PLATFORMS = ("x86_64-pc-windows-msvc", "aarch64-apple-darwin", "x86_64-apple-darwin", "x86_64-manylinux_2_28")
PROJECT = Path(__file__).parent.parent / "pyproject.toml"


def main():
    failures = 0
    for python, platform in itertools.product(PYTHONS, PLATFORMS):
        target = ["--python-version", python, "--python-platform", platform]
        command = ["uv", "pip", "compile", "--quiet", "--extra", "sign", "--only-binary", ":all:", *target, PROJECT]
        done = subprocess.run(command, capture_output=True, text=True, timeout=600)
        print(python, platform, done.stderr if done.returncode else "has all wheels", flush=True)
        failures += bool(done.returncode)
    return failures


if __name__ == "__main__":
    sys.exit(main())
