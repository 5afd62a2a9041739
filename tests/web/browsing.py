"""What a user does in the browser, and the server that they do it on."""

import os
import subprocess

from helpers import COMMAND
from playwright.sync_api import expect

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
MISSES = {(part, "C", 1): "OK" for part in (1, 2, 3, 4)}
"""Four of 60 bad parts accepted: 6.7 %, which AIAG's rules refuse, while Fleiss' kappa stays above Bosch's 0.7."""


class Server:
    """`start` is the address that it prints, and `home` the same without the secret."""

    def __init__(self, state, folder=None, port=0):
        self.folder, command = folder, [*COMMAND, "serve", *filter(None, [folder]), "--no-browser", "--port", str(port)]
        self.process = subprocess.Popen(
            command, stdout=subprocess.PIPE, text=True, env=os.environ | {"MSA5_HOME": state}
        )
        self.start = self.process.stdout.readline().split()[3]
        self.home = self.start.partition("?")[0]
        self.port = int(self.home.rstrip("/").rpartition(":")[2])

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.communicate()


def settled(page):
    """Every request has been answered, and the page shows the answer."""
    expect(page.locator("main")).not_to_have_attribute("aria-busy", "true")


def choose(page, *paths):
    with page.expect_navigation():
        page.locator(".drop input").set_input_files(paths)


def drop(page, *paths):
    files = [(path.name, list(path.read_bytes())) for path in paths]
    script = """files => {
        const transfer = new DataTransfer();
        for (const [name, bytes] of files) transfer.items.add(new File([new Uint8Array(bytes)], name));
        return transfer;
    }"""
    page.dispatch_event("main", "drop", {"dataTransfer": page.evaluate_handle(script, files)})


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def field(page, label):
    return page.get_by_label(label, exact=True)


def enter(page, label, text):
    field(page, label).fill(text)
    page.keyboard.press("Enter")
    settled(page)


def go(page, control):
    with page.expect_navigation():
        control.click()


def download(page, name, role="button"):
    """The file, under the name that it was given."""
    with page.expect_download() as started:
        page.get_by_role(role, name=name, exact=role == "button").click()
    path = started.value.path()
    path.with_suffix(".d").mkdir()
    return path.rename(path.with_suffix(".d") / started.value.suggested_filename)


def verdict(page):
    return expect(page.locator(".verdict .word"))
