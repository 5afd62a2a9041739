"""The pages of a served folder in a real browser: review, gauge, PPAP, qualifications, actions and saving."""

import datetime as dt

from browsing import MISSES, button, choose, download, enter, field, go, verdict
from helpers import pages, rows, write
from playwright.sync_api import expect

import msa5


def listed(page):
    return page.locator("#gauges tbody tr:visible td:first-child")


def test_the_review_is_found_again_by_its_address(page):
    page.goto("/review/?month=2026-12")
    expect(listed(page)).to_have_count(14)
    expect(page.locator(".intro")).to_contain_text(f"State as of 2026-12-31. The folder was read on {dt.date.today()}")
    field(page, "Show only").select_option("overdue")
    expect(listed(page)).to_have_text(["G-033"])
    expect(page.locator("#gauges tr:visible .acceptable")).to_have_count(0)
    field(page, "Show only").select_option("")
    field(page, "Search").fill("visual 4711")
    expect(listed(page)).to_have_text(["V-204"])
    go(page, listed(page).get_by_role("link"))
    assert page.url.endswith("/review/2026-12/gauge?id=V-204")
    assert "2026-05-12" in pages(download(page, "V-204_2026-05-12", "link"))[0]
    page.go_back()
    expect(listed(page)).to_have_text(["V-204"])

    field(page, "Month").fill("2026-10")
    go(page, button(page, "Review"))
    expect(page.get_by_role("heading", level=1)).to_contain_text("2026-10")
    page.go_back()
    expect(field(page, "Month")).to_have_value("2026-12")
    go(page, page.get_by_role("link", name="Qualifications"))
    expect(page.get_by_role("heading", level=1)).to_have_text("Appraiser qualification 2026-12")


def test_a_reload_and_a_download_follow_the_folder(page, folder):
    settings = 'gauge_id = "N-1"\ndate = 2026-11-02'
    write(folder / "new.csv", rows(changes={(40, "C", 2): "0K"}), settings=settings)
    page.goto("/review/2026-12?search=N-1")
    expect(page.locator("#gauges tbody tr:visible")).to_contain_text("Unreadable")
    write(folder / "new.csv", rows(changes=MISSES))
    page.reload()
    expect(page.locator("#gauges tbody tr:visible")).to_contain_text("Unacceptable")
    write(folder / "new.csv")
    button(page, "CSV").click()
    expect(page.locator("#status")).to_contain_text("The folder has changed")
    expect(page.locator("#gauges tbody tr:visible")).to_contain_text("✓ Acceptable")
    assert "N-1,,2026-11-02,acceptable" in download(page, "CSV").read_text()


def test_a_saved_study_opens_a_point_in_the_package_and_gets_an_action(page, folder, tmp_path):
    choose(page, write(tmp_path / "new.csv", rows(changes={**MISSES, (40, "A", 1): "0K"})))
    enter(page, "Correct cell D41", "OK")
    for label, text in {"Gauge ID": "N-1", "Part number": "777", "Study date": "2.11.2026"}.items():
        field(page, label).fill(text)
    page.get_by_text("Save in the plant's folder").click()
    field(page, "Subfolder").select_option("final")
    assert not list(folder.rglob("new.*")), "nothing is written before the button"
    button(page, "Save").click()
    expect(page.locator("#saving")).to_contain_text("Saved as")
    assert (folder / "final" / "new.csv").read_bytes() == (tmp_path / "new.csv").read_bytes()

    go(page, page.get_by_role("link", name="PPAP"))
    field(page, "Part number").select_option("777")
    verdict(page).to_have_text("✗ Open points")
    page.reload()
    expect(page.get_by_role("listitem")).to_contain_text(["N-1: Unacceptable."])
    text = " ".join(pages(download(page, "Download the package")))
    assert all(each in text for each in ("Open points", "N-1", "“0K” became “OK”"))

    page.goto("/review/2026-12/gauge?id=n1")
    go(page, page.get_by_role("link", name="Record an action"))
    field(page, "Action").fill("Retrain C")
    enter(page, "Due", "soon")
    expect(page.locator("#status")).to_contain_text("“soon” is not a date")
    page.reload()
    field(page, "Due").fill("2026-12-01")
    go(page, button(page, "Record"))
    row = page.locator("#actions tr", has_text="Retrain C")
    expect(row).to_contain_text("Overdue")
    field(page, "Open action").select_option(label="N-1 · Retrain C")
    field(page, "Closed on").fill("2026-12-02")
    go(page, button(page, "Close it"))
    expect(row).to_contain_text("Closed 2026-12-02")
    actions = [each.action for each in msa5.review(folder, "2026-12").now.actions if each.action.gauge_id == "N-1"]
    assert [(each.action, each.closed) for each in actions] == [("Retrain C", dt.date(2026, 12, 2))]


def test_a_month_is_typed_either_way_round_and_a_wrong_one_stays_to_be_mended(page):
    page.goto("/review/2026-12")
    enter(page, "Month", "13.2026")
    expect(page.locator("#status")).to_contain_text("not “13.2026”")
    expect(field(page, "Month")).to_have_value("13.2026")
    for typed, month in [("10.2026", "2026-10"), ("9/2026", "2026-09"), ("2026-11", "2026-11")]:
        field(page, "Month").fill(typed)
        go(page, button(page, "Review"))
        expect(page.locator("h1")).to_contain_text(month)
