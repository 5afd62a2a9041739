"""The review passes over what the user does not see in the folder."""

import ctypes
import sys

import pytest
from helpers import write

import msa5


def gauges_in(folder, *hidden):
    for number, name in enumerate([".", *hidden]):
        write(folder / name / "s.csv", settings=f'gauge_id = "G-{number}"\ndate = 2026-05-04')
    return lambda: len(msa5.review(folder, month="2026-05").standings)


def test_the_folders_of_the_system(tmp_path):
    assert gauges_in(tmp_path, "$RECYCLE.BIN/S-1-5-21", "System Volume Information", ".snapshot", "Hall 2")() == 2


@pytest.mark.skipif(sys.platform != "win32", reason="Only Windows has this attribute")
def test_a_folder_with_the_hidden_attribute(tmp_path):
    count = gauges_in(tmp_path, "Backup")
    assert count() == 2
    assert ctypes.windll.kernel32.SetFileAttributesW(str(tmp_path / "Backup"), 2)
    assert count() == 1
