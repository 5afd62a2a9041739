"""Many studies at once, on worker processes."""

import os
import sys

import pytest
from helpers import pages, run, write
from plants import FAILING

from msa5.plant import batch


class Lethal(dict):
    """Ends the worker that receives it, as a crash in a library would."""

    def __reduce__(self):
        return os._exit, (1,)


def test_a_file_that_kills_its_worker_does_not_stop_the_others(tmp_path):
    jobs = [batch.Job(write(tmp_path / f"{name}.csv"), name, Lethal() if name == "b" else {}) for name in "abc"]
    outcomes = batch.run_jobs(jobs, lambda *_: None)
    assert [outcome.summaries[0].verdict for outcome in outcomes] == ["acceptable", None, "acceptable"]
    assert "ended the process" in outcomes[1].error


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such file names")
def test_several_reports_keep_same_named_files_apart(tmp_path):
    paths = [
        write(tmp_path / "a" / "s.csv"),
        write(tmp_path / "b" / "s.csv", FAILING),
        write(tmp_path / os.fsdecode(b"\xfc.csv")),
        tmp_path / "none.csv",
    ]
    done = run("report", *paths, "-o", tmp_path / "out")
    assert (done.returncode, "none.csv: The file does not exist" in done.stderr) == (2, True)
    assert sorted("Unacceptable Decided" in pages(path)[0] for path in (tmp_path / "out").iterdir()) == [
        False,
        False,
        True,
    ]
