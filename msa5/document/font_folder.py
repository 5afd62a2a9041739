"""The temporary folder into which WeasyPrint copies the report's fonts.

WeasyPrint removes its copies only if it is garbage collected. A process that is killed removes nothing, and Windows
removes no font that is in use. So each process holds a lock in its folder, and any other removes the unlocked ones.
"""

from __future__ import annotations

import atexit
import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

_PREFIX, _LOCK = "msa5-fonts-", "msa5.lock"
# Folders in which every user of Windows may write, and whose paths hold no user's name
_SHARED_ON_WINDOWS = ("PROGRAMDATA", "PUBLIC")


def _parent() -> str:
    """On Windows, WeasyPrint and Fontconfig disagree on the encoding of a path, so they need one in ASCII."""
    usual = tempfile.gettempdir()
    shared = [os.environ.get(name, "") for name in _SHARED_ON_WINDOWS if sys.platform == "win32"]
    return next((each for each in (usual, *shared) if each.isascii() and Path(each).is_absolute()), usual)


@contextmanager
def as_temporary_folder() -> Iterator[None]:
    """Temporary files that are made inside this block last as long as the process."""
    remove_abandoned()
    folder = tempfile.mkdtemp(prefix=_PREFIX, dir=_parent())
    lock = os.open(Path(folder, _LOCK), os.O_CREAT | os.O_WRONLY)  # It stays open until the process ends.
    if sys.platform != "win32":
        import fcntl

        with suppress(OSError):  # Some network drives have no locks.
            fcntl.flock(lock, fcntl.LOCK_EX)
    os.write(lock, b"locked")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    usual, tempfile.tempdir = tempfile.tempdir, folder
    try:
        yield
    finally:
        tempfile.tempdir = usual


def remove_abandoned() -> None:
    """Remove the font folders of processes that have ended."""
    with suppress(OSError):
        for folder in Path(_parent()).glob(f"{_PREFIX}*"):
            with suppress(OSError):
                if (folder / _LOCK).stat().st_size:  # An empty lock is about to be taken.
                    _check_unlocked(folder / _LOCK)
                    shutil.rmtree(folder)


def _check_unlocked(lock: Path) -> None:
    """Raises OSError while the lock's process lives."""
    if sys.platform == "win32":
        lock.unlink()  # Windows removes no file that is open.
    else:
        import fcntl

        with lock.open("rb") as file:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
