"""Who may use the server: its own pages, in a browser that has been to the start address."""

from __future__ import annotations

import re
import secrets
from urllib.parse import urlencode

import flask
from flask.typing import ResponseReturnValue

from msa5.text.messages import msg
from msa5.web.page import message_page, site

TOKEN = "token"
_OWN_HOST = re.compile(r"(?:127\.0\.0\.1|localhost)(?::(\d+))?")
_PUBLIC = ("static", "style", "font")  # What the page that asks for the secret is made of
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; "
    "form-action 'self'; frame-ancestors 'none'; base-uri 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
}


def refuse_strangers() -> ResponseReturnValue | None:
    """Another site can make a browser call a local port, or point its own name at 127.0.0.1. It may only link here."""
    request = flask.request
    host = request.headers.get("Host", "")
    is_link = request.method == "GET" and request.headers.get("Sec-Fetch-Dest") == "document"
    is_foreign = request.headers.get("Sec-Fetch-Site") in ("cross-site", "same-site") and not is_link
    if (
        not _OWN_HOST.fullmatch(host)
        or request.headers.get("Origin", f"http://{host}") != f"http://{host}"
        or is_foreign
    ):
        return flask.Response("Forbidden: msa5 answers only its own pages.\n", 403, mimetype="text/plain")
    return None


def require_secret() -> ResponseReturnValue | None:
    """Other users of this computer can reach the port too. The secret moves from the address into a cookie."""
    request = flask.request
    cookie = f"msa5-{request.host.partition(':')[2]}"  # A browser keeps one set of cookies for all ports.
    if request.method == "GET" and _is_secret(request.args.get(TOKEN, "")):
        query = urlencode([item for item in request.args.items(multi=True) if item[0] != TOKEN])
        response = flask.redirect(f"{request.base_url}?{query}".removesuffix("?"), 303)
        response.set_cookie(cookie, site().secret, httponly=True, samesite="Lax")
        return response
    if request.endpoint in _PUBLIC or _is_secret(request.cookies.get(cookie, "")):
        return None
    advice = msg(
        "Open the address that msa5 printed when it started, then reload this page. "
        "That address holds a secret, which keeps other users of this computer out."
    )
    return message_page(advice, 403)


def _is_secret(text: str) -> bool:
    return secrets.compare_digest(text.encode(), site().secret.encode())


def harden(response: flask.Response) -> flask.Response:
    """No page is stored, so that Back shows the state as it is now."""
    response.headers.update(_HEADERS)
    if flask.request.endpoint not in _PUBLIC:
        response.headers["Cache-Control"] = "no-store"
    return response
