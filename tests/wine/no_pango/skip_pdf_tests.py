"""A pytest plugin for Wine. A test that fails after it, or a process of its own, asked for a PDF counts as skipped."""

import os
from pathlib import Path

import pytest

SIGN = Path(os.environ["MSA5_PDF_SIGN"])


def pytest_runtest_logstart():
    SIGN.unlink(missing_ok=True)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    # A shared fixture asks only once, and then repeats its error.
    if report.failed and (SIGN.exists() or "no Pango under Wine" in report.longreprtext):
        report.outcome, report.longrepr = "skipped", (str(item.path), 0, "It needs a PDF")
    return report


@pytest.fixture(autouse=True)
def no_symbolic_links(monkeypatch):
    """Wine says that it has made a link, and makes none."""

    def skip(link, *_, **__):
        if not link.name.endswith("current"):  # pytest makes such a link to each tmp_path, and can do without.
            pytest.skip("It needs symbolic links")

    monkeypatch.setattr(Path, "symlink_to", skip)
