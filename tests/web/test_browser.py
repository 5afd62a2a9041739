"""Each flow of the browser interface, in a real browser against the real server."""

import subprocess
import tomllib

import openpyxl
import pytest
from helpers import COMMAND, HEAD, SAMPLES, pages, rows, write
from layouts import as_workbook
from playwright.sync_api import expect, sync_playwright

MISSES = {(part, "C", 1): "OK" for part in (1, 2, 3, 4)}
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


@pytest.fixture(scope="module")
def address():
    with subprocess.Popen(
        [*COMMAND, "serve", SAMPLES / "plant", "--no-browser"], stdout=subprocess.PIPE, text=True
    ) as server:
        yield server.stdout.readline().split()[3]
        server.terminate()


@pytest.fixture(scope="module")
def browser(chromium):
    with sync_playwright() as playwright:
        expect.set_options(timeout=60_000)
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture
def page(browser, address):
    context = browser.new_context(locale="en-GB")
    page, faults = context.new_page(), []
    page.on("pageerror", faults.append)
    page.on("request", lambda request: request.url.startswith((address, "data:")) or faults.append(request.url))
    page.goto(address)
    yield page
    controls = "[...document.querySelectorAll('input:not([type=hidden]), select, textarea')]"
    unlabelled = f"{controls}.filter(each => !each.labels.length && !each.ariaLabel).map(each => each.name)"
    assert page.evaluate(unlabelled) + faults == []
    context.close()


def choose(page, path):
    with page.expect_navigation():
        page.locator(".drop input").set_input_files(path)


def download(page, name, role="button"):
    with page.expect_download() as started:
        page.get_by_role(role, name=name).click()
    return started.value.path()


def submitted(page, action):
    with page.expect_navigation():
        action()


def test_from_a_dropped_file_to_a_verified_pdf(page, tmp_path):
    text = write(tmp_path / "s.csv", rows(changes=MISSES)).read_text()
    files = page.evaluate_handle(
        "text => { const t = new DataTransfer(); t.items.add(new File([text], 's.csv')); return t }", text
    )
    page.dispatch_event(".drop", "drop", {"dataTransfer": files})
    expect(page.locator(".verdict")).to_contain_text("Unacceptable")
    expect(page.locator(".is-rating").first).to_have_text("NOK")
    page.get_by_label("Gauge ID").fill("G-99")
    pdf = download(page, "Download the PDF")
    assert all(text in pages(pdf)[0] for text in ("G-99", "✗ 6.7 % (4/60)"))
    assert openpyxl.load_workbook(download(page, "Workbook").rename(tmp_path / "r.xlsx")).sheetnames[0] == "Summary"
    assert tomllib.loads(download(page, "Settings file").read_text())["gauge_id"] == "G-99"
    page.get_by_role("link", name="Verify").click()
    choose(page, pdf)
    expect(page.locator(".verdict")).to_contain_text("Consistent")
    choose(page, tmp_path / "s.csv")
    expect(page.get_by_role("alert")).to_contain_text("not a PDF")


def test_pasted_cells_and_the_good_label(page):
    lines = [HEAD, *rows(labels=("1", "0"), changes={(part, "A", 1): "1" for part in (1, 2)})]
    page.get_by_label("Or paste cells").fill("\n".join("\t".join(map(str, line)) for line in lines))
    page.get_by_role("button", name="Analyse").click()
    expect(page.locator(".verdict")).to_contain_text("Incomplete")
    page.get_by_role("checkbox", name="1", exact=True).click()
    expect(page.locator(".verdict")).to_contain_text("Marginal")


def test_a_sample_with_other_rules_and_language(page, tmp_path):
    submitted(page, page.get_by_role("button", name="Visual check").click)
    page.get_by_label("Rule set", exact=True).select_option("bosch")
    expect(page.get_by_role("heading", name="Scorecard, rule set Bosch")).to_be_visible()
    page.get_by_label("Prepared by").fill("QA 3")
    page.get_by_role("button", name="Deutsch").click()
    expect(page.get_by_label("Erstellt")).to_have_value("QA 3")
    assert "Regelwerk Bosch" in pages(download(page, "PDF herunterladen"))[0]
    (tmp_path / "acme.toml").write_text("miss_rate = { acceptable = 10 }")
    page.locator("[name=rules_file]").set_input_files(tmp_path / "acme.toml")
    expect(page.locator(".verdict")).to_contain_text("Regelwerks acme")


def test_sheet_column_role_and_grade_order_are_put_right_in_place(page, tmp_path):
    lines = [[*HEAD, "Result"], *([*line, "dull"] for line in rows(labels=("shiny", "dull")))]
    (tmp_path / "s.xlsx").write_bytes(as_workbook({"May": [HEAD, *rows()], "June": lines}))
    choose(page, tmp_path / "s.xlsx")
    expect(page.get_by_role("alert")).to_contain_text("each hold a study")
    submitted(page, page.get_by_role("checkbox", name="June").click)
    expect(page.locator(".is-problem")).to_have_text(["✗ Rating", "✗ Result"])
    submitted(page, lambda: page.get_by_label("Role of D:D").select_option("rating"))
    expect(page.locator(".verdict")).to_contain_text("Acceptable")
    page.get_by_text("Grades, limits and blanks").click()
    submitted(page, page.get_by_label("Numeric grades are ordered").click)
    expect(page.get_by_label("Word grades, low to high")).to_be_focused()
    page.keyboard.type("dull; shiny")
    page.keyboard.press("Enter")
    expect(
        page.get_by_role("columnheader", name="Linear kappa").or_(page.get_by_text("Linear kappa")).first
    ).to_be_visible()


def test_an_error_marks_the_cell_and_keeps_what_was_typed(page, tmp_path):
    choose(page, write(tmp_path / "s.csv", rows(changes={(40, "C", 2): "?"})))
    expect(page.locator(".is-problem")).to_have_text("✗ ?")
    page.get_by_label("Marks that mean not rated").fill("?")
    page.get_by_label("Study date").fill("03/04/2026")
    page.get_by_role("button", name="Apply").click()
    expect(page.get_by_role("alert")).to_contain_text("two ways")
    page.get_by_label("Study date").fill("2026-04-03")
    page.keyboard.press("Enter")
    expect(page.locator(".verdict")).to_contain_text("Acceptable")


def test_two_tabs_keep_their_own_study(page, address):
    other = page.context.new_page()
    other.goto(address)
    submitted(page, page.get_by_role("button", name="Plug gauge").click)
    submitted(other, other.get_by_role("button", name="Visual check").click)
    assert "G-017" in pages(download(page, "Download the PDF"))[0]
    assert "V-204" in pages(download(other, "Download the PDF"))[0]


def test_worksheet(page, tmp_path):
    page.get_by_role("link", name="Worksheet").click()
    page.get_by_label("Appraisers: how many").fill("Early, Late")
    page.get_by_label("Trials").fill("two")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("not a whole number")
    page.get_by_label("Trials").fill("2")
    assert openpyxl.load_workbook(download(page, "Download the worksheet").rename(tmp_path / "w.xlsx")).sheetnames[
        :3
    ] == ["Early", "Late", "Standard"]


def test_the_calculator_by_keyboard(page):
    page.get_by_role("link", name="Kappa calculator").click()
    page.get_by_label("A: 1, B: 1").focus()
    for count in ("45", "5", "10", "40"):
        page.keyboard.type(count)
        page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    for text in ("= 0.7000", "0.560 to 0.840", "substantial"):
        expect(page.locator(".facts")).to_contain_text(text)
    submitted(page, lambda: (page.mouse.click(5, 300), page.get_by_label("Categories", exact=True).select_option("3")))
    expect(page.get_by_label("A: 2, B: 1")).to_have_value("10")
    expect(page.get_by_label("A: 3, B: 3")).to_be_visible()


def test_the_monthly_review(page, address):
    page.goto(f"{address}review/?month=2026-12")
    expect(page.get_by_role("progressbar")).to_be_visible()
    gauges = page.locator("#gauges tbody tr:visible td:first-child")
    expect(gauges).to_have_count(12)
    page.locator("#gauges").get_by_role("button", name="Verdict").click()
    expect(gauges.nth(1)).to_have_text("V-204")  # after the one gauge that has no verdict
    page.get_by_label("Show only").select_option("Overdue")
    expect(gauges).to_have_text(["G-033"])
    page.get_by_label("Show only").select_option("All")
    page.get_by_label("Search").fill("porosity")
    assert "Monthly MSA review" in pages(download(page, "PDF", "link"))[0]
    gauges.get_by_role("link").click()
    expect(page.locator("tbody tr")).to_have_count(3)
    assert "2026-05-12" in pages(download(page, "V-204_2026-05-12", "link"))[0]
