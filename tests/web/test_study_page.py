"""The study's page in a real browser: nothing typed is lost, and what is downloaded is what is shown."""

import tomllib
import zipfile

import openpyxl
from browsing import MISSES, button, choose, download, drop, enter, field, go, settled, verdict
from helpers import HEAD, analysed, pages, rows, write
from layouts import as_workbook
from PIL import Image
from playwright.sync_api import expect

ACCEPTABLE, MARGINAL, UNACCEPTABLE, INCOMPLETE = "✓ Acceptable", "▲ Marginal", "✗ Unacceptable", "? Incomplete"


def test_the_header_outlasts_a_download_a_reload_and_back(page, tmp_path):
    with page.expect_navigation():
        drop(page, write(tmp_path / "s.csv", rows(changes=MISSES)))
    verdict(page).to_have_text(UNACCEPTABLE)
    field(page, "Gauge ID").fill("G-99")
    pdf = download(page, "Download the PDF")
    assert all(text in pages(pdf)[0] for text in ("G-99", "✗ 6.7 % (4/60)"))
    field(page, "Prepared by").press_sequentially("QA 3")
    page.reload()
    go(page, page.get_by_role("link", name="Verify"))
    page.go_back()
    expect(field(page, "Gauge ID")).to_have_value("G-99")
    expect(field(page, "Prepared by")).to_have_value("QA 3")
    assert openpyxl.load_workbook(download(page, "Workbook")).sheetnames[0] == "Summary"
    assert tomllib.loads(download(page, "Settings file").read_text()) == {"gauge_id": "G-99", "prepared_by": "QA 3"}

    page.goto("/")
    expect(page.locator(".listing li").first).to_contain_text("G-99")
    (tmp_path / "cut.pdf").write_bytes(pdf.read_bytes()[:2000])
    choose(page, pdf, tmp_path / "cut.pdf")
    page.reload()
    expect(page.get_by_text("Consistent: 1 of 2 files. Not verified: “cut.pdf”.")).to_be_visible()
    expect(page.get_by_role("heading", level=2)).to_have_text(["s.pdf", "cut.pdf"])


def test_a_red_cell_is_corrected_in_place_or_by_another_file(page, tmp_path):
    choose(page, write(tmp_path / "s.csv", rows(changes={(40, "C", 2): "0K"})))
    field(page, "Gauge ID").fill("G-1")
    expect(field(page, "Correct cell D391")).to_have_value("0K")
    enter(page, "Correct cell D391", "OK")
    verdict(page).to_have_text(ACCEPTABLE)
    assert "Corrected line 391, column D: “0K” became “OK”." in " ".join(pages(download(page, "Download the PDF")))
    assert download(page, "Download the corrected data").read_text() == write(tmp_path / "clean.csv").read_text()

    page.locator("td.is-rating").first.click()
    page.keyboard.type("OK")
    page.keyboard.press("Enter")
    expect(page.locator("#corrections b")).to_have_text(["D391", "D2"])
    button(page, "Undo").first.click()
    expect(page.get_by_role("alert")).to_contain_text("0K")
    drop(page, write(tmp_path / "mended.csv", rows(changes=MISSES)))
    verdict(page).to_have_text(UNACCEPTABLE)
    expect(page.locator("#corrections")).to_have_count(0)
    expect(field(page, "Gauge ID")).to_have_value("G-1")


def test_a_download_is_what_the_page_shows(page, tmp_path):
    def workbook_says():
        sheet = openpyxl.load_workbook(download(page, "Workbook")).worksheets[0]
        return " ".join(str(value) for row in sheet.values for value in row)

    choose(page, write(tmp_path / "s.csv", rows(changes=MISSES)))
    field(page, "Rule set").focus()
    page.keyboard.press("ArrowDown")
    verdict(page).to_have_text(MARGINAL)
    expect(field(page, "Rule set")).to_be_focused()
    page.go_back()
    page.go_forward()
    verdict(page).to_have_text(MARGINAL)

    other = page.context.new_page()
    other.goto("/kappa")
    go(other, button(other, "Deutsch"))
    assert "rule set Bosch" in workbook_says(), "another tab's language is not this study's"

    other.goto(page.url)
    field(other, "Rule set").select_option("aiag")
    verdict(other).to_have_text(UNACCEPTABLE)
    button(page, "Workbook").click()
    expect(page.locator("#status")).to_contain_text("changed elsewhere")
    verdict(page).to_have_text(UNACCEPTABLE)
    enter(page, "Part number", "first tab")
    enter(other, "Gauge ID", "second tab")
    page.reload()
    says = workbook_says()
    assert [text for text in ("first tab", "second tab", "Unacceptable") if text not in says] == []

    go(page, button(page, "Deutsch"))
    expect(field(page, "Sprache des Berichts")).to_have_value("de")
    assert tomllib.loads(download(page, "Einstellungsdatei").read_text())["language"] == "de"


def test_excels_clipboard_after_a_chosen_file_and_back(page, tmp_path):
    choose(page, write(tmp_path / "s.csv"))
    page.go_back()
    # Excel quotes a cell with a line break or a quotation mark, doubles that mark, and ends every row in CR LF.
    lines = rows(appraisers=['"Jo ""Red"" Lee"', "B"], labels=("1", "0"), changes={(1, "B", 1): "1", (2, "B", 1): "1"})
    head = ['"Part\nnumber"', *HEAD[1:]]
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    text = "".join("\t".join(map(str, line)) + "\r\n" for line in [head, *lines])
    page.evaluate("text => navigator.clipboard.writeText(text)", text)
    page.get_by_label("Or paste cells").press("ControlOrMeta+v")
    page.reload()
    go(page, button(page, "Analyse"))
    verdict(page).to_have_text(INCOMPLETE)
    expect(page.locator("#opening")).to_contain_text('Jo "Red" Lee')
    page.get_by_role("checkbox", name="1", exact=True).click()
    verdict(page).to_have_text(MARGINAL)


def test_questions_are_buttons_and_errors_speak_of_the_form(page, tmp_path):
    (tmp_path / "s.xlsx").write_bytes(as_workbook({"May": [HEAD, *rows()], "June": [HEAD, *rows(changes=MISSES)]}))
    choose(page, tmp_path / "s.xlsx")
    expect(page.get_by_role("alert")).to_have_text("The sheets “May” and “June” each hold a study.")
    page.get_by_role("button", name="Sheets to read: “June” → 3 appraisers × 3 trials × 50 parts").click()
    verdict(page).to_have_text(UNACCEPTABLE)
    page.get_by_text("More fields").click()
    enter(page, "Months until the next study", "six")
    expect(page.locator("#error")).to_have_text(
        "“Months until the next study” cannot be “six”: it must be a whole number."
    )
    page.reload()
    expect(field(page, "Months until the next study")).to_have_value("six")
    enter(page, "Months until the next study", "")
    enter(page, "Confidence level", "90 %")
    expect(page.locator("#sections")).to_contain_text("90 % interval")
    enter(page, "Study date", "03/04/2026")
    expect(page.get_by_role("alert")).to_contain_text("two ways")
    expect(button(page, "Download the PDF")).to_be_disabled()


def test_the_grid_states_a_layout_that_detection_cannot_find_and_holds_its_place(page, tmp_path):
    truth = ["NOK"] * 20 + ["OK"] * 30
    lines = [[f"n{part}", each, each, "OK" if part < 3 else each, each, each] for part, each in enumerate(truth)]
    path = write(tmp_path / "s.csv", lines, ["foo", "xa", "xa", "xa", "xa", "xa"])
    page.set_viewport_size({"width": 1280, "height": 500})
    choose(page, path)
    wanted = {"B": ("Ann", "1"), "C": ("Ann", "2"), "D": ("Bob", "1"), "E": ("Bob", "2")}
    for column, role in {"A": "part", **dict.fromkeys(wanted, "rating")}.items():
        field(page, f"Role of {column}").select_option(role)
    for column, (name, trial) in wanted.items():
        field(page, f"Appraiser of {column}").fill(name)
        field(page, f"Trial of {column}").fill(trial)
    last = field(page, "Role of F")
    last.focus()
    settled(page)
    last.evaluate("control => control.scrollIntoView({block: 'center'})")
    before = last.bounding_box()["y"]
    last.select_option("standard")
    verdict(page).to_have_text(UNACCEPTABLE)
    page.wait_for_function("() => [...document.images].every(image => image.complete)")
    assert abs(last.bounding_box()["y"] - before) < 2
    download(page, "Settings file").rename(path.with_suffix(".toml"))
    study = analysed(path).study
    assert (study.appraisers, study.ratings.shape) == (("Ann", "Bob"), (2, 2, 50))


def test_a_study_comes_with_its_settings_rules_and_logo_and_each_can_be_cleared(page, tmp_path):
    path = write(tmp_path / "s.csv", [HEAD, *rows(changes=MISSES)], ["Gauge no.:", "G-7"], 'rules = "rules/acme.toml"')
    (tmp_path / "acme.toml").write_text("miss_rate = { acceptable = 10 }")
    Image.new("RGB", (40, 20), "red").save(tmp_path / "logo.png")
    choose(page, path, path.with_suffix(".toml"), tmp_path / "acme.toml", tmp_path / "logo.png")
    verdict(page).to_have_text(ACCEPTABLE)
    expect(page.get_by_alt_text("The logo of the report")).to_be_visible()
    button(page, "Remove the logo").click()
    expect(page.get_by_alt_text("The logo of the report")).to_have_count(0)
    expect(field(page, "Gauge ID")).to_have_value("G-7")
    enter(page, "Gauge ID", "")
    assert tomllib.loads(download(page, "Settings file").read_text()) == {"rules": "acme.toml", "gauge_id": ""}
    button(page, "Back to “G-7”").click()
    expect(field(page, "Gauge ID")).to_have_value("G-7")


def test_a_blind_worksheet_from_its_design_to_its_verdict(page, tmp_path):
    go(page, page.get_by_role("link", name="Worksheet"))
    field(page, "Appraisers: how many, or their names").fill("Early, Late")
    enter(page, "Trials", "two")
    expect(page.get_by_role("alert")).to_contain_text("not a whole number")
    page.reload()
    field(page, "Trials").fill("2")
    with zipfile.ZipFile(download(page, "Download the worksheet")) as both:
        both.extractall(tmp_path)
    book = openpyxl.load_workbook(tmp_path / "worksheet.xlsx")
    for sheet in (book["Early"], book["Late"]):
        head = next(cell for row in sheet.iter_rows() for cell in row if cell.value == "Rating")
        for row in range(head.row + 1, head.row + 101):
            sheet.cell(row, head.column, "OK" if row % 2 else "NOK")
    book.save(tmp_path / "worksheet.xlsx")
    page.goto("/")
    choose(page, tmp_path / "worksheet.xlsx")
    expect(page.get_by_role("alert")).to_contain_text("Drop worksheet.key.xlsx here.")
    drop(page, tmp_path / "worksheet.key.xlsx")
    expect(page.locator("#judged")).to_contain_text("50 parts × 2 appraisers × 2 trials")


def test_the_calculator_by_keyboard(page):
    go(page, page.get_by_role("link", name="Kappa calculator"))
    field(page, "A: 1, B: 1").focus()
    for count in ("45", "5", "1O", "40"):
        page.keyboard.type(count)
        page.keyboard.press("Tab")
    expect(page.locator("[aria-invalid]")).to_have_accessible_name("A: 2, B: 1")
    enter(page, "A: 2, B: 1", "10")
    for text in ("= 0.7000", "0.560 to 0.840", "substantial", "Why the intervals and the z values differ"):
        expect(page.locator("#steps")).to_contain_text(text)
    field(page, "Categories").press("ArrowDown")
    field(page, "A: 3, B: 3").fill("7")
    field(page, "Categories").press("ArrowUp")
    expect(field(page, "A: 3, B: 3")).to_have_count(0)
    page.reload()
    field(page, "Categories").press("ArrowDown")
    expect(field(page, "A: 3, B: 3")).to_have_value("7")
    expect(field(page, "A: 2, B: 1")).to_have_value("10")


def test_an_analytic_study_has_the_same_page(page):
    go(page, button(page, "Analytic method"))
    expect(page.locator("#opening img").first).to_be_visible()
    expect(page.locator("#details")).to_contain_text("Repeatability")
    enter(page, "Prepared by", "Lab 2")
    assert "Lab 2" in pages(download(page, "Download the PDF"))[0]


def test_the_planner_leads_to_the_bench(page):
    go(page, page.get_by_role("link", name="Plan"))
    field(page, "Parts").fill("60")
    enter(page, "Bad parts", "70")
    expect(field(page, "Bad parts")).to_have_attribute("aria-invalid", "true")
    field(page, "Bad parts").fill("16")
    page.reload()
    expect(page.locator("#plan")).to_contain_text("23.5")  # 0.99 to the power of 16 x 3 x 3
    go(page, page.locator("#plan").get_by_role("link", name="Rate at the bench"))
    expect(field(page, "Parts: how many, or their ids")).to_have_value("60")


def test_two_dropped_studies_are_compared(page, tmp_path):
    go(page, page.get_by_role("link", name="Compare"))
    field(page, "Action taken").fill("New lamp")
    wrong = {(part, "C", 1): "OK" for part in range(1, 9)}
    for side, changes in enumerate([wrong, {}]):
        with page.expect_navigation():
            page.locator(".drop input").nth(side).set_input_files(
                write(tmp_path / f"{side}.csv", rows(changes=changes))
            )
    verdict(page).to_have_text("✓ Acceptable (before: Unacceptable)")
    text = pages(download(page, "Download the PDF"))[0]
    assert all(each in text for each in ("New lamp", "0.008"))  # McNemar: 8 parts mended and none spoilt, 2 / 2^8


def test_the_menu_follows_a_language_that_another_tab_chose(page):
    go(page, button(page, "Plug gauge"))
    other = page.context.new_page()
    other.goto(page.url)
    go(other, button(other, "Deutsch"))
    enter(page, "Prepared by", "Eve")
    expect(page.locator("html")).to_have_attribute("lang", "de")
    expect(page.locator("header nav")).to_contain_text("Prüfplatz")
    go(page, button(page, "English"))
    expect(field(page, "Prepared by")).to_have_value("Eve")
