"""Time the browser interface in Chromium, beside the plain script: python tests/benchmarks/browser.py"""

import os
import shutil
import statistics
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright
from speed import BASELINE, medians, plain, plant, show, study, timed

sys.path.append(str(Path(__file__).parent.parent))
sys.path.append(str(Path(__file__).parent.parent / "web"))

from browsing import QUIET, Server, button, go

# Each gives milliseconds by the browser's own clock, so that driving the browser does not count.
PAINTED = "performance.getEntriesByName('first-contentful-paint')[0]"
RATING = """() => new Promise(resolve => {
    const start = performance.now();
    addEventListener("updated", () => requestAnimationFrame(() => resolve(performance.now() - start)), {once: true});
    dispatchEvent(new KeyboardEvent("keydown", {key: "1"}));
})"""


def verdict_on_screen(page, path):
    page.goto("/")
    page.evaluate("addEventListener('change', () => sessionStorage.start = Date.now(), true)")
    page.set_input_files("input[type=file]", path)
    page.wait_for_function(f"document.querySelector('.verdict') && {PAINTED}")
    return page.evaluate(f"performance.timeOrigin + {PAINTED}.startTime - sessionStorage.start") / 1000


def list_on_screen(page):
    """Until the last row is there, and the search can be used."""
    page.goto("about:blank")
    page.goto("/review/2026-12")
    page.wait_for_function("document.querySelector('#filters output')?.value", timeout=600_000, polling="raf")
    return page.evaluate("new Promise(resolve => requestAnimationFrame(() => resolve(performance.now())))") / 1000


def measure(page):
    def fetched(address):
        assert page.request.get(address).ok

    small = study("small.csv", 50)
    theirs = medians([plain(small)], 3)[0][0]
    for name, path, other in (("50 x 3 x 3", small, theirs), ("5,000 x 10 x 3", study("large.csv", 5000, 10), None)):
        against = "plain script" if other else ""
        seconds = statistics.median(verdict_on_screen(page, path) for _ in range(5))
        show(f"File chosen to verdict painted, {name}", seconds, other, against)
        show(f"The PDF, {name}", timed(lambda: fetched(f"{page.url}/report.pdf"), 5), other, against)
    page.goto("/bench")
    go(page, button(page, "Set up"))
    page.goto(f"{page.url}/0")
    seconds = statistics.median(page.evaluate(RATING) for _ in range(41)) / 1000
    show("A rating at the bench, key to next part", seconds, theirs, "plain script")
    show("The review page of 1,000 gauges, first time", list_on_screen(page))
    show("The same, warm", statistics.median(list_on_screen(page) for _ in range(5)), theirs, "plain script")
    show("The calculator", timed(lambda: fetched("/kappa?cell-0-0=45&cell-0-1=5&cell-1-0=10&cell-1-1=40")))
    show("A worksheet, 50 x 3 x 3", timed(lambda: fetched("/worksheet/worksheet.zip")))
    show("A plan, 50 x 3 x 3", timed(lambda: fetched("/plan")))


if __name__ == "__main__":
    if not BASELINE.is_dir():
        sys.exit("The plain script is not in ../shared/baseline.")
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        os.chdir(scratch)
        plant("plant", 1000, 1000)
        with Server(Path(scratch, "home"), Path(scratch, "plant")) as server:
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
            page = browser.new_page(base_url=server.home, bypass_csp=True, locale="en-GB")
            page.goto(server.start)
            measure(page)
