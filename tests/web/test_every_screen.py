"""Every screen passes axe-core, and fits a phone. To look at them all: MSA5_SCREENSHOTS=folder pytest <this file>"""

import os
from pathlib import Path

import pytest
from browsing import MISSES, choose, go, settled
from helpers import ROOT, SAMPLES, rows, write

AXE = ROOT / ".tools" / "node_modules" / "axe-core" / "axe.min.js"
SCREENSHOTS = os.environ.get("MSA5_SCREENSHOTS")
WIDTHS = {"laptop": 1366, "tablet": 768, "phone": 375}
FAULTS = """async () => (await axe.run({resultTypes: ["violations"]})).violations
    .filter(each => ["serious", "critical"].includes(each.impact))
    .map(each => `${each.id}: ${each.nodes[0].html.slice(0, 200)}`)"""


def screens(page, tmp_path):
    """Each screen's name, once the page shows it."""

    def visit(address):
        page.goto(address)
        page.locator("main:not([data-poll])").wait_for()

    for name, address in {
        "plan": "/plan?bad=16",
        "worksheet": "/worksheet?parts=10",
        "calculator": "/kappa?cell-0-0=45&cell-0-1=5&cell-1-0=10&cell-1-1=40",
        "review": "/review/2026-12",
        "qualifications": "/review/2026-12/people",
        "actions": "/review/2026-12/actions",
        "ppap": "/ppap?part=4711-02",
        "message": "/nowhere",
        "gauge": "/review/2026-12/gauge?id=V-204",
    }.items():
        visit(address)
        yield name
    go(page, page.locator("a[href^='/compare?']"))
    yield "compare"
    for name, paths in {
        "question": [write(tmp_path / "slip.csv", rows(changes={**MISSES, (9, "A", 1): "N0K"}))],
        "analytic": sorted(SAMPLES.glob("leak_tester.*")),
        "study": sorted(SAMPLES.glob("plug_gauge.*")),
    }.items():
        visit("/")
        choose(page, *paths)
        yield name
    (tmp_path / "broken.pdf").write_bytes(b"%PDF-1.7")
    visit("/")
    yield "start"
    choose(page, next((ROOT / "tests" / "stored").rglob("*.pdf")), tmp_path / "broken.pdf")
    yield "verify"
    visit("/bench?appraisers=Ann,Bob&gauge_id=G-7")
    yield "bench-setup"
    go(page, page.locator("#design button"))
    yield "bench"
    overview = page.url
    visit(f"{overview}/standards")
    yield "bench-standards"
    visit(f"{overview}/0")
    page.keyboard.press("1")
    settled(page)
    yield "bench-rating"


@pytest.mark.parametrize("language", ["de", "en"] if SCREENSHOTS else ["de"])
def test_every_screen(page, server, tmp_path, language):
    """German has the longer words."""
    if not AXE.is_file():
        (pytest.fail if os.environ.get("MSA5_ALL_TESTS") else pytest.skip)("npm install --prefix .tools axe-core")
    page.context.add_cookies([{"name": "language", "value": language, "url": server.home}])
    faults = []
    for name in screens(page, tmp_path):
        for device in WIDTHS if SCREENSHOTS else ["phone"]:
            page.set_viewport_size({"width": WIDTHS[device], "height": 800})
            page.evaluate("new Promise(resolve => requestAnimationFrame(() => setTimeout(resolve)))")
            if page.evaluate("document.documentElement.scrollWidth > innerWidth"):
                faults.append(f"{name} is wider than a {device}")
            if SCREENSHOTS:
                page.screenshot(path=Path(SCREENSHOTS, f"{name}-{language}-{device}.png"), full_page=True)
        page.evaluate(AXE.read_text(encoding="utf-8"))
        faults += [f"{name}: {fault}" for fault in page.evaluate(FAULTS)]
    assert faults == []
