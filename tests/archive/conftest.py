import pytest
from packages import failed, page_one

from msa5.archive.recording import verifiable_pdf
from msa5.archive.report import report_bytes


@pytest.fixture(scope="session")
def result():
    return failed()


@pytest.fixture(scope="session")
def report(result):
    return report_bytes(result, ".pdf")


@pytest.fixture(scope="session")
def sheet(result):
    """A report of one page."""
    return verifiable_pdf(page_one(result))
