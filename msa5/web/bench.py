"""Rating at the bench: the set-up, the overview, and each appraiser's page."""

from __future__ import annotations

import string
from collections.abc import Sequence
from contextlib import suppress

import flask
from flask.typing import ResponseReturnValue

from msa5.kinds.agreement.bench import Bench, parts_named
from msa5.kinds.agreement.planning.design import Design
from msa5.kinds.drafts.draft import Draft
from msa5.settings import Settings
from msa5.settings.model import LABELS
from msa5.settings.parsing import validated
from msa5.text.errors import InputError
from msa5.text.messages import Language, msg
from msa5.web.page import language, page, safe_name, site, status_of, whole_number
from msa5.web.plan import USUAL_DESIGN
from msa5.web.worksheet import planned_settings

routes = flask.Blueprint("bench", __name__, url_prefix="/bench")
_KEYS = "1234567890" + string.ascii_lowercase


def _bench(token: str) -> Bench:
    return Bench(site().benches.folder(token))


@routes.route("", methods=["GET", "POST"])
def set_up() -> ResponseReturnValue:
    benches, form, error = site().benches, flask.request.form, None
    if "remove" in form:
        benches.remove(form["remove"])
        return flask.redirect("/bench", 303)
    if form:
        try:
            standards = form.get("standards", "")
            settings = validated(Settings, planned_settings(form))
            parts, trials = parts_named(standards) or form["parts"], whole_number("trials", form["trials"])
            design = Design.of(parts, form["appraisers"], trials or 0, settings)
            Bench.set_up(benches.place(token := benches.new()), design, standards, settings)
            return flask.redirect(f"/bench/{token}", 303)
        except InputError as problem:
            error = problem
    earlier = []
    for token, begun in benches.newest_first():
        with suppress(ValueError, OSError):  # One that is damaged must not hide the others.
            earlier.append((token, begun, _bench(token).schedule, _bench(token).turns))
    shown = form or USUAL_DESIGN | flask.request.args.to_dict()
    return page("bench_setup.html", error, form=shown, earlier=earlier, LABELS=LABELS), status_of(error)


@routes.get("/<token>")
def overview(token: str) -> ResponseReturnValue:
    bench = _bench(token)
    warnings = bench.warnings(site().sources({}).rules())
    return page("bench.html", token=token, schedule=bench.schedule, turns=bench.turns, warnings=warnings)


@routes.route("/<token>/standards", methods=["GET", "POST"])
def standards(token: str) -> ResponseReturnValue:
    bench, form, error = _bench(token), flask.request.form, None
    if form:
        try:
            with site().benches.lock(token):
                bench.state_standards(form["standards"])
            return flask.redirect(f"/bench/{token}", 303)
        except InputError as problem:
            error = problem
    shown = form or {"standards": bench.standards_text}
    return page("bench_standards.html", error, token=token, form=shown), status_of(error)


@routes.route("/<token>/<int:appraiser>", methods=["GET", "POST"])
def rate(token: str, appraiser: int) -> ResponseReturnValue:
    """The answer, which shows the next part, leaves only once the rating is on disk."""
    bench, form, notice = _bench(token), flask.request.form, None
    with site().benches.lock(token):
        schedule = bench.schedule
        if appraiser >= len(schedule.appraisers):
            flask.abort(404)
        if form:
            done, category = form.get("done", -1, int), form.get("category", -1, int)
            if not (bench.undo(appraiser, done) if "undo" in form else bench.rate(appraiser, done, category)):
                notice = msg("That was not recorded, since this page was out of date. Go on with the part below.")
        turn = bench.turn(appraiser)
    return page(
        "bench_rate.html",
        notice=notice,
        token=token,
        turn=turn,
        is_paused=turn.is_between_trials and flask.request.args.get("trial", 0, int) != turn.trial,
        choices=list(zip(schedule.categories, _keys(schedule.categories), strict=False)),
    )


def _keys(categories: Sequence[str]) -> list[str]:
    """Grades such as 0 to 5 are their own keys, since pressing 1 for the grade 0 would invite slips."""
    own = [label.lower() for label in categories]
    if all(len(label) == 1 for label in own):
        return own
    free = [key for key in _KEYS if not (key.isdigit() and any(label.isdigit() for label in own))]
    return [label if len(label) == 1 and label.isdigit() else free.pop(0) if free else "" for label in own]


@routes.post("/<token>/report")
def report(token: str) -> ResponseReturnValue:
    """The study's page has the same token. Going there again keeps what was typed."""
    drafts = site().drafts
    with drafts.lock(token):
        _bring_ratings(token, drafts.draft(token) if drafts.holds(token) else Draft(language=language().code))
    return flask.redirect(f"/study/{token}", 303)


def current_study(token: str) -> tuple[Draft, bytes]:
    """A draft and its file. One from the bench has every rating made so far, so an early verdict never lingers."""
    drafts = site().drafts
    with drafts.lock(token):
        if (draft := drafts.draft(token)).is_from_bench and site().benches.holds(token):
            _bring_ratings(token, draft)
        return drafts.with_content(token)


def _bring_ratings(token: str, known: Draft) -> None:
    with site().benches.lock(token):
        bench = _bench(token)
        settings, content = bench.study_settings(), bench.study_file()
    stem = f"{settings.get('gauge_id') or Language(known.language).say(msg('Study'))}_{settings.get('date', '')}"
    draft, _ = known.taking([(safe_name(f"{stem.strip('_')}.csv"), content)])
    if draft.sha256 == known.sha256:
        return
    if known.is_from_bench:
        draft = draft.changed(stated=known.stated)  # Each rating keeps its cell, so corrections still hold.
    settings.pop("language", None)
    if draft.name == known.name:  # The name holds the day of the last rating. On the same day, a typed date stays.
        settings.pop("date", None)
    later = {key: value for key, value in settings.items() if key in ("date", "layout") or not known.sha256}
    site().drafts.put(token, draft.stating(later).changed(bench_sha256=draft.sha256), content)
