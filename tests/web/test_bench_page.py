"""Rating at the bench, in a real browser and through the death of its server."""

from browsing import Server, button, download, drop, enter, field, go, settled, verdict
from helpers import analysed
from playwright.sync_api import expect

TRUTH = {"P1": "OK", "P2": "NOK", "P3": "OK", "P4": "NOK"}


def set_up(page, appraisers):
    field(page, "Appraisers: how many, or their names").fill(appraisers)
    field(page, "Trials").fill("2")
    field(page, "Gauge ID").fill("B-1")
    page.get_by_label("Or the parts from Excel").fill(
        "Part\tStandard\r\n" + "".join(f"{p}\t{s}\r\n" for p, s in TRUTH.items())
    )
    page.reload()
    go(page, button(page, "Set up"))


def rate(page, count, wrong=""):
    """By key, and rightly but for one part. Gives the parts in the order shown."""
    shown = []
    for _ in range(count):
        shown.append(part := page.locator("#part").inner_text())
        page.keyboard.press("1" if (TRUTH[part] == "OK") != (part == wrong) else "2")
        settled(page)
    return shown


def test_a_study_outlasts_a_killed_server_and_ends_in_its_report(page, tmp_path):
    with Server(tmp_path) as first:
        page.goto(first.start)
        go(page, button(page, "Plug gauge"))
        field(page, "Prepared by").fill("before the end")
        study = page.url
        page.goto(f"{first.home}bench")
        set_up(page, "Ann, Bob")
        go(page, page.get_by_role("link", name="Ann"))
        shown = rate(page, 3)
        waiting = page.locator("#part").inner_text()
    page.keyboard.press("1")
    expect(page.locator("#status")).to_contain_text("does not answer")
    expect(page.locator("#part")).to_have_text(waiting)

    with Server(tmp_path, port=first.port) as second:
        assert page.reload().status == 403, "the old secret has died with its server"
        other = page.context.new_page()
        other.goto(second.start)
        other.goto(study)
        expect(field(other, "Prepared by")).to_have_value("before the end")
        page.reload()
        assert sorted(shown + rate(page, 1)) == list(TRUTH)
        go(page, page.get_by_role("link", name="Start trial 2"))
        slip = page.locator("#part").inner_text()
        rate(page, 1, wrong=slip)
        page.keyboard.press("Backspace")
        expect(page.locator("#part")).to_have_text(slip)
        rate(page, 4)
        go(page, page.get_by_role("link", name="To the overview"))
        go(page, page.get_by_role("link", name="Bob"))
        rate(page, 4, wrong="P2")
        go(page, page.get_by_role("link", name="Start trial 2"))
        rate(page, 4)
        go(page, page.get_by_role("link", name="To the overview"))
        go(page, button(page, "Open the report"))
        verdict(page).to_have_text("✗ Unacceptable")
        expect(field(page, "Gauge ID")).to_have_value("B-1")
        data = download(page, "Download the data")
    wrong = [line for line in data.read_text().splitlines()[1:] if line.split(",")[3] != TRUTH[line[:2]]]
    assert (wrong, analysed(data).study.ratings.shape) == (["P2,Bob,1,OK,NOK"], (2, 2, 4))


def test_neither_a_held_key_nor_a_second_tab_rates_an_unseen_part(page):
    page.goto("/bench")
    set_up(page, "Ann")
    go(page, page.get_by_role("link", name="Ann"))
    other = page.context.new_page()
    other.goto(page.url)
    for _ in range(3):
        page.keyboard.down("1")
        settled(page)
    page.keyboard.up("1")
    button(other, "NOK").click()
    expect(other.locator("#status")).to_contain_text("not recorded")
    expect(other.locator("#now")).to_contain_text("2 of 4")
    expect(other.locator("#undo")).to_contain_text("Undo “OK”")


def test_a_report_opened_early_follows_the_later_ratings(page):
    page.goto("/bench")
    set_up(page, "Ann")
    overview = page.url
    go(page, page.get_by_role("link", name="Ann"))
    rate(page, 4)
    report = page.context.new_page()
    report.on("dialog", lambda question: question.accept())
    report.goto(overview)
    go(report, button(report, "Open the report"))
    verdict(report).to_have_text("? Incomplete")
    enter(report, "Study date", "2026-03-02")
    field(report, "Cell").fill("D2")
    enter(report, "New content", "ok")

    go(page, page.get_by_role("link", name="Start trial 2"))
    rate(page, 4, wrong="P2")
    button(report, "Download the PDF").click()
    expect(report.locator("#status")).to_contain_text("changed elsewhere")
    verdict(report).to_have_text("✗ Unacceptable")
    expect(field(report, "Study date")).to_have_value("2026-03-02")
    expect(report.locator("#corrections")).to_contain_text("D2")


def test_a_file_handed_in_takes_the_place_of_the_bench(page):
    page.goto("/bench")
    set_up(page, "Ann")
    overview = page.url
    go(page, page.get_by_role("link", name="Ann"))
    rate(page, 4)
    page.on("dialog", lambda question: question.accept())
    page.goto(overview)
    go(page, button(page, "Open the report"))
    data = download(page, "Download the data")
    mended = data.with_name("mended.csv")
    mended.write_bytes(data.read_bytes().replace(b"P2,Ann,1,NOK", b"P2,Ann,1,OK"))
    drop(page, mended)
    verdict(page).to_have_text("✗ Unacceptable")
    page.reload()
    expect(page.locator("h1")).to_have_text("mended.csv")
