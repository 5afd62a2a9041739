"""One real server and one real browser for all the flows."""

import shutil

import pytest
from browsing import QUIET, Server
from helpers import SAMPLES
from playwright.sync_api import expect, sync_playwright


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """It serves a copy of the sample plant."""
    scratch = tmp_path_factory.mktemp("served")
    with Server(scratch / "home", shutil.copytree(SAMPLES / "plant", scratch / "plant")) as running:
        yield running


@pytest.fixture(scope="module")
def browser(chromium):
    with sync_playwright() as playwright:
        expect.set_options(timeout=15_000)
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture
def page(browser, server):
    """No script may fail, and nothing may be asked of another computer."""
    context, faults = browser.new_context(locale="en-GB", base_url=server.home), []
    context.on("weberror", lambda fault: faults.append(fault.error))
    context.on(
        "request", lambda sent: sent.url.startswith(("http://127.0.0.1:", "data:", "blob:")) or faults.append(sent)
    )
    page = context.new_page()
    page.goto(server.start)
    yield page
    context.close()
    assert faults == []


@pytest.fixture
def folder(server):
    """The served folder, which is put back as it was."""
    yield server.folder
    shutil.rmtree(server.folder)
    shutil.copytree(SAMPLES / "plant", server.folder)
