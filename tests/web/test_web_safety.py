"""The guards of the browser interface and of its writes, tried on the application itself."""

import datetime as dt
import html
import io
import json
import mimetypes
import os
import re
import stat
import threading
import tomllib
from concurrent.futures import ThreadPoolExecutor

import pytest
from helpers import HEAD, analysed, rows, write
from layouts import as_workbook
from messages import marked

from msa5.plant import saving
from msa5.plant.survey import survey
from msa5.text.errors import OutputError
from msa5.text.messages import Message
from msa5.web import readings
from msa5.web.server import create_app
from msa5.web.wording import REWORDED

SECRET = "open-sesame"


def admitted(folder, home):
    client = create_app(folder, home, SECRET).test_client()
    assert client.get(f"/?token={SECRET}").location == "http://localhost/"
    return client


@pytest.fixture
def served(tmp_path):
    return write(tmp_path / "served" / "old.csv", settings='gauge_id = "G1"\ndate = 2026-01-01').parent


@pytest.fixture
def client(served, tmp_path):
    return admitted(served, tmp_path / "home")


def as_file(lines=None, name="s.csv", head=HEAD):
    return io.BytesIO("\n".join(",".join(map(str, line)) for line in [head, *(lines or rows())]).encode()), name


def upload(client, *files):
    return client.post("/", data={"file": list(files or [as_file()])}).location


def change(client, address, *files, **changes):
    return client.post(address, data={"changes": json.dumps(changes), "file": list(files)}).text


def save(client, address, **changes):
    return change(client, address, save=re.search(r'data-stamp="(\w+)"', change(client, address, **changes))[1])


def read(client, address):
    """The page, once the folder has been read."""
    while poll := re.search(r'data-poll="(.*?)"', text := client.get(address).text):
        address = html.unescape(poll[1])
    return text


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "evil.example"},
        {"Host": "localhost.evil.example:80"},
        {"Origin": "http://evil.example"},
        {"Origin": "http://localhost:9"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"},
    ],
)
def test_foreign_hosts_and_origins_are_refused(client, headers):
    assert "only its own pages" in client.post("/verify", headers=headers).text
    assert client.post("/verify", headers={"Origin": "http://localhost"}).status_code == 303


def test_every_page_needs_the_secret(client, tmp_path):
    app, token = client.application, upload(client).rpartition("/")[2]
    values = {"token": token, "month": "2026-12", "appraiser": 0, "kind": "csv", "wanted": "data", "side": "after"}
    stranger, tried = app.test_client(), []
    for rule in (rule for rule in app.url_map.iter_rules() if rule.endpoint not in ("static", "style", "font")):
        address = rule.build({name: values[name] for name in rule.arguments})[1]
        tried += [stranger.open(f"{address}?token=wrong", method=method).status_code for method in rule.methods]
    assert (set(tried), len(tried) > 50) == ({403}, True)
    assert os.name == "nt" or stat.S_IMODE((tmp_path / "home").stat().st_mode) == 0o700


def test_scripts_have_their_type_whatever_the_registry_says(client, monkeypatch):
    monkeypatch.setattr(mimetypes, "guess_type", lambda *_, **__: ("text/plain", None))
    named = re.findall(r'(?:src|href)="(/[^"]*\.(js|css))\?', client.get("/").text)
    for address, ending in named:
        with client.get(address) as answer:
            assert answer.mimetype == {"js": "text/javascript", "css": "text/css"}[ending]
    assert len(named) > 2


def test_neither_an_upload_nor_a_form_can_name_a_file(client, served):
    (served / "lax.toml").write_text('name = "PRIVATE"\nmiss_rate = { acceptable = 100 }')
    paths = dict.fromkeys(("rules", "logo", "key", "templates"), (served / "lax.toml").as_posix())
    settings = "\n".join(f'{key} = "{path}"' for key, path in paths.items())
    address = upload(client, as_file(name="../../x.csv"), (io.BytesIO(settings.encode()), "x.toml"))
    for text in (client.get(address).text, change(client, address, **paths)):
        assert "Hand in the rule set “lax.toml”" in text, "other rules never stand in silently"
    assert client.get(f"{address}/report.pdf").status_code == 409
    change(client, address, rules="aiag")
    assert client.get(f"{address}/results.xlsx").headers["Content-Disposition"] == "attachment; filename=x-results.xlsx"


def test_the_review_reads_nothing_outside_its_folder_and_changes_nothing_inside(client, served, tmp_path):
    (served / "link.csv").symlink_to(write(tmp_path / "outside.csv", rows(appraisers=["PRIVATE", "B"])))
    (served / "elsewhere").symlink_to(write(tmp_path / "other" / "PRIVATE.csv").parent)
    before = contents(served)
    text = read(client, "/review/2026-12")
    assert ("lies outside the folder" in text, "PRIVATE" in text) == (True, False)
    assert {client.get(f"/review/report.pdf?study={name}").status_code for name in ("link.csv", "../outside.csv")} == {
        422
    }
    assert contents(served) == before


def test_a_department_is_served_under_its_plants_rules_and_in_one_language(served, tmp_path):
    (tmp_path / "msa5.toml").write_text('rules = "acme.toml"\nlanguage = "de"')
    (tmp_path / "acme.toml").write_text("miss_rate = { acceptable = 0 }")
    write(served / "empty.csv", [], None)
    client = admitted(served, tmp_path / "home")
    english, german = (read(client, f"/review/2026-12?lang={code}") for code in ("en", "de"))
    assert ("Rule set: acme." in english, "The file is empty" in english, "Datei" in english) == (True, True, False)
    assert ("Die Datei ist leer" in german, "The file" in german) == (True, False)


def test_a_long_reading_shows_its_progress_and_then_the_page(client, monkeypatch):
    def slow(folder, options, work, root):
        work.progress(3, 10)
        released.wait(60)
        return survey(folder, options, work, root=root)

    released = threading.Event()
    monkeypatch.setattr(readings, "survey", slow)
    text = client.get("/review/2026-12/gauge?id=G1").text
    released.set()
    assert 'max="10" value="3"' in text
    assert "old.csv" in read(client, html.unescape(re.search(r'data-poll="(.*?)"', text)[1]))


def test_the_upload_limit(client):
    length = {"CONTENT_LENGTH": str(102 * 2**20)}
    answer = client.post("/", content_type="multipart/form-data; boundary=x", environ_overrides=length)
    assert (answer.status_code, "100 MB" in answer.text) == (413, True)


def test_users_text_stays_text(client):
    address = upload(client, as_file(rows(appraisers=["<img src=x>", "B"], labels=("<u>", "{{7*7}}")), "<u>.csv"))
    text = change(client, address, gauge_id='"><u>', **{"cell:G1": "=1+<u>", "layout:0:F:role": "<u>"})
    assert not re.search("<u>|<img src=x", text + client.get("/").text)
    assert "{{7*7}}" in text
    assert client.get(f"{address}/data").text.splitlines()[0].endswith(",'=1+<u>")


def test_twenty_uploads_at_once_each_get_their_own_answer(client):
    def parts_shown(parts):
        own = client.application.test_client()
        own.get(f"/?token={SECRET}")
        return int(re.search(r"Design: (\d+) parts", own.get(upload(own, as_file(rows(good=parts - 20)))).text)[1])

    with ThreadPoolExecutor(20) as pool:
        assert list(pool.map(parts_shown, range(30, 50))) == list(range(30, 50))
    assert client.get("/study/guess").status_code == 404


def test_only_a_file_that_nobody_typed_for_is_ever_forgotten(client, served, tmp_path):
    looked_at, typed_for = upload(client), upload(client)
    change(client, typed_for, site="North")
    for file in (tmp_path / "home").rglob("draft.json"):
        os.utime(file, (0, (dt.datetime.now() - dt.timedelta(31)).timestamp()))
    later = admitted(served, tmp_path / "home")
    assert [later.get(each).status_code for each in (looked_at, typed_for)] == [404, 200]


def test_each_reworded_message_is_one_that_msa5_has():
    assert REWORDED.keys() - set(marked()) == set()


def test_the_settings_file_repeats_neither_the_folder_nor_the_header_block(served, client):
    (served / "msa5.toml").write_text("interval_months = 6")
    address = upload(client, as_file([HEAD, *rows()], head=["Gauge no.:", "G-7"]))
    rules = io.BytesIO(b'name = "ACME Rev. 3"\nmiss_rate = { acceptable = 0 }'), "acme.toml"
    change(client, address, rules, site="North", customer="", limits=["", ""])
    assert tomllib.loads(client.get(f"{address}/settings.toml").text) == {"site": "North", "rules": "acme.toml"}


def test_a_corrected_workbook_keeps_its_addresses_and_ids(client, tmp_path):
    lines = [[f"{part:03}", *others] for part, *others in rows(changes={(1, "A", 1): "N0K"})]
    address = upload(client, (io.BytesIO(as_workbook({"Notes": [["x"]], "Data": [[], HEAD, *lines]})), "s.xlsx"))
    change(client, address, **{"cell:Data!D3": "NOK"})
    (tmp_path / "s.xlsx").write_bytes(client.get(f"{address}/data").data)
    result = analysed(tmp_path / "s.xlsx")
    assert (result.verdict, result.study.parts[0]) == ("acceptable", "001")


def test_a_saved_study_has_the_pages_rules_and_hides_none_of_its_files_studies(client, served):
    lines = [
        [gauge, *line] for gauge in ("K1", "K2") for line in rows(changes={(1, "A", 1): "OK"} if gauge == "K2" else {})
    ]
    address = upload(client, as_file(lines, head=["Gauge ID", *HEAD]))
    change(client, address, (io.BytesIO(b"miss_rate = { acceptable = 0 }"), "strict.toml"), select="K1")
    assert "Saved as" in save(client, address, date="2026-02-02")
    assert analysed(served / "s.csv", select="K2").verdict == "unacceptable"
    assert "select" not in tomllib.loads((served / "s.toml").read_text())


def test_saving_replaces_only_its_own_settings(client, served):
    address = upload(client, as_file(rows(good=31)))
    before = contents(served)
    for name in ("old", "OLD", "../up", "gauges", "msa5", ".hidden", "actions"):
        assert "Choose another" in save(client, address, save_as=name), name
    assert "changed elsewhere" in change(client, address, save_as="new", save="an old stamp")
    assert contents(served.parent).keys() - contents(served.parent / "home").keys() == before.keys()

    assert "Saved as" in save(client, address, site="North")
    assert "Saved as" in save(client, address, site="South")
    assert (served / "new.toml").read_text() == 'site = "South"\n'
    (served / "new.toml").write_text('site = "A colleague"')
    assert "new.toml is there already" in save(client, address, site="West")
    change(client, address, as_file(rows(good=32)))
    assert "new.csv is there already" in save(client, address), "saved ratings may be a failure, and stay"
    assert analysed(served / "new.csv").study.settings.site == "A colleague"


def test_a_save_that_fails_half_way_leaves_nothing(client, served, monkeypatch):
    def full_disk(path, content):
        if path.suffix == ".csv":
            raise OutputError(Message("The disk is full."))
        path.write_bytes(content)

    before = contents(served)
    monkeypatch.setattr(saving, "write_whole", full_disk)
    assert "The disk is full." in save(client, upload(client), site="North")
    assert contents(served) == before


def test_master_parts_come_from_the_served_folder_only(client, served, tmp_path):
    standards = [[part, standard] for part, *_, standard in rows()[:50]]
    for folder in (served, tmp_path):
        write(folder / "set.csv", standards, ["Part", "Standard"])
    address = upload(client, as_file([line[:4] for line in rows()], head=HEAD[:4]))
    assert "✓ Acceptable" in change(client, address, master="set.csv")
    assert "lies outside the folder" in change(client, address, master="../set.csv")
