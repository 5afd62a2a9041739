"""`python -m msa5` is the `msa5` command."""

from msa5.cli import run

if __name__ == "__main__":
    run()
