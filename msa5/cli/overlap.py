"""Analysing a study in a second process while this one loads the typesetter.

Importing statsmodels takes as long as importing WeasyPrint and matplotlib, and the two together take
longer than the report itself.
"""

from __future__ import annotations

import multiprocessing
import signal
import sys
from collections.abc import Callable, Mapping
from multiprocessing.connection import Connection
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msa5.errors import InputError
from msa5.i18n import msg

if TYPE_CHECKING:
    from msa5.analysis.result import Result


def analyze_while(path: Path, settings: Mapping[str, Any], meanwhile: Callable[[], object]) -> Result:
    # Nothing that minds a fork has been loaded yet.
    context: Any = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    receiver, sender = context.Pipe(duplex=False)
    helper = context.Process(target=_analyze, args=(path, settings, sender), daemon=True)
    helper.start()
    sender.close()
    try:
        meanwhile()
        answer: Result | Exception = receiver.recv()
    except EOFError:
        raise InputError(msg("{file}: Reading it ended the process.", file=path.name)) from None
    finally:
        helper.kill()
    if isinstance(answer, Exception):
        raise answer
    return answer


def _analyze(path: Path, settings: Mapping[str, Any], sender: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        from msa5.analysis import analyze
        from msa5.loader import load_study

        sender.send(analyze(load_study(path, **settings)))
    except BrokenPipeError:
        return
    except Exception as error:
        sender.send(error)
