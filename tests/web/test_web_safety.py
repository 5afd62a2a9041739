"""The guards of the browser interface, tried on the application itself."""

import io
import re
import tomllib
from concurrent.futures import ThreadPoolExecutor

import pytest
from helpers import HEAD, pages, rows, write

from msa5.web.server import create_app


@pytest.fixture
def client(tmp_path):
    write(tmp_path / "served" / "s.csv", settings='gauge_id = "G1"\ndate = 2026-01-01')
    return create_app(tmp_path / "served", tmp_path / "scratch").test_client()


def upload(client, lines=None, name="s.csv", settings=None):
    files = [(io.BytesIO("\n".join(",".join(map(str, line)) for line in [HEAD, *(lines or rows())]).encode()), name)]
    return client.post(
        "/", data={"file": files + ([(io.BytesIO(settings.encode()), "s.toml")] if settings else [])}
    ).location


def reviewed(client):
    address = client.get("/review/?month=2026-12").location.split("?")[0]
    client.application.config["REVIEWS"].get(address.rpartition("/")[2]).review.exception()
    return address


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "evil.example"},
        {"Host": "localhost.evil.example:80"},
        {"Origin": "http://evil.example"},
        {"Origin": "http://localhost:9"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
    ],
)
def test_foreign_hosts_and_origins_are_refused(client, headers):
    assert client.post("/kappa", headers=headers).status_code == 403
    assert client.post("/kappa", headers={"Origin": "http://localhost"}).status_code == 200


def test_neither_an_upload_nor_a_form_can_name_a_file(client, tmp_path):
    (tmp_path / "lax.toml").write_text('name = "PRIVATE"\nmiss_rate = { acceptable = 100 }')
    (tmp_path / "closing.html").write_text("PRIVATE")
    paths = {
        "rules": (tmp_path / "lax.toml").as_posix(),
        "templates": tmp_path.as_posix(),
        "logo": (tmp_path / "lax.toml").as_posix(),
    }
    address = upload(client, name="../../x.csv", settings="\n".join(f'{key} = "{path}"' for key, path in paths.items()))
    assert "Add the customer" in client.get(address).text, "other rules never stand in silently"
    answer = client.post(address, data={**paths, "download": "pdf"})
    assert "PRIVATE" not in " ".join(pages(answer.data))
    assert answer.headers["Content-Disposition"] == "attachment; filename=x.pdf"


def test_the_review_reads_nothing_outside_its_folder_and_changes_nothing_inside(client, tmp_path):
    served = tmp_path / "served"
    (served / "link.csv").symlink_to(write(tmp_path / "outside.csv", rows(appraisers=["PRIVATE", "B"])))
    (served / "elsewhere").symlink_to(write(tmp_path / "other" / "PRIVATE.csv").parent)
    (tmp_path / "lax.toml").write_text("miss_rate = { acceptable = 100 }")
    write(served / "t.csv", settings='rules = "../lax.toml"')
    before = {path: path.read_bytes() for path in served.iterdir() if path.is_file()}
    address = reviewed(client)
    text = client.get(address).text
    assert (text.count("lies outside the folder"), "PRIVATE" in text) == (3, False)
    assert {client.get(f"{address}/gauge/{number}/0.pdf").status_code for number in (1, 2, 3)} == {422}
    assert client.get("/static/../../../pyproject.toml").status_code == 404
    assert {path: path.read_bytes() for path in served.iterdir() if path.is_file()} == before


def test_the_upload_limit(client):
    answer = client.post(
        "/", content_type="multipart/form-data; boundary=x", environ_overrides={"CONTENT_LENGTH": str(102 * 2**20)}
    )
    assert (answer.status_code, "100 MB" in answer.text) == (413, True)


def test_users_text_stays_text(client):
    address = upload(client, rows(appraisers=["<img src=x>", "B"], labels=("<u>", "{{7*7}}")), name="<u>.csv")
    text = client.post(address, data={"gauge_id": '"><u>', "role:<u>": "other"}).text
    assert not re.search("<u>|<img src=x", text)
    assert "{{7*7}}" in text


def test_twenty_uploads_at_once_each_get_their_own_answer(client):
    def parts_shown(parts):
        own = client.application.test_client()
        return int(re.search(r"Design: (\d+) parts", own.get(upload(own, rows(good=parts - 20))).text)[1])

    with ThreadPoolExecutor(20) as pool:
        assert list(pool.map(parts_shown, range(30, 50))) == list(range(30, 50))
    assert client.get("/study/guess").status_code == 404


def test_the_settings_file_holds_only_what_the_form_states(tmp_path):
    (tmp_path / "msa5.toml").write_text("interval_months = 6")
    client = create_app(tmp_path, tmp_path / "scratch").test_client()
    study = write(tmp_path / "s.csv", [HEAD, *rows()], ["Gauge no.:", "G-7"]).read_bytes()
    address = client.post("/", data={"file": (io.BytesIO(study), "s.csv")}).location
    rules = io.BytesIO(b'name = "ACME Rev. 3"\nmiss_rate = { acceptable = 0 }'), "acme.toml"
    answer = client.post(address, data={"site": "North", "rules_file": rules, "download": "toml"})
    assert tomllib.loads(answer.text) == {"site": "North", "rules": "acme.toml"}
