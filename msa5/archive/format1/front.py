"""What release 1.0 printed above the scorecard of a study, in the running lines, and on the cover of a package."""

from __future__ import annotations

import datetime as dt
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from msa5.archive.comparison import Line
from msa5.archive.format1.study import BLANK, NOT_APPLICABLE, StoredStudy, Words, clipped

STUDY_TITLE, COVER_TITLE = "Attribute Agreement Analysis", "Measurement system analysis studies"
_FIELDS = {
    "organization": "Organisation",
    "site": "Site",
    "customer": "Customer",
    "part_number": "Part number",
    "part_name": "Part name",
    "revision": "Revision",
    "gauge_id": "Gauge ID",
    "gauge_name": "Gauge name",
    "gauge_type": "Gauge type",
    "covers": "Also covers",
    "characteristic": "Characteristic",
    "specification": "Specification",
    "date": "Study date",
    "report_number": "Report number",
}
_ALWAYS_SHOWN = ("organization", "part_number", "gauge_id", "characteristic", "date")
_ON_THE_COVER = ("part_number", "part_name", "revision", "customer", "organization", "site")
_SHORT_NOTES = 240
_RUNNING_LENGTH = 70


def study_header(study: StoredStudy) -> list[Line]:
    say, settings = study.say, study.settings
    fields = [
        (say(label), _setting(say, settings.get(key, "")))
        for key, label in _FIELDS.items()
        if settings.get(key) or key in _ALWAYS_SHOWN
    ]
    design = say(
        "{parts} {parts:part|parts} × {count} {count:appraiser|appraisers} × {trials} {trials:trial|trials}",
        parts=len(study.parts),
        count=len(study.appraisers),
        trials=study.trial_count,
    )
    good = say.listed(study.accept) or say("not stated" if study.judges_good_and_bad else "none")
    fields += [(say("Design"), design), (say("Part mix"), _part_mix(study)), (say("Good label"), good)]
    if 0 < len(settings.get("notes", "")) <= _SHORT_NOTES:
        fields.append((say("Notes"), settings["notes"]))
    return [Line([label, say.spell(value)]) for label, value in fields]


def study_running(study: StoredStudy) -> str:
    say, settings = study.say, study.settings
    gauge = settings.get("gauge_id") or settings.get("gauge_name") or study.manifest["source"]["name"]
    about = (gauge, *(settings.get(key) for key in ("characteristic", "date", "report_number")))
    texts = [say.spell(_setting(say, each)) for each in about if each]
    room = next(n for n in range(40, 0, -1) if sum(min(len(text), n) for text in texts) <= _RUNNING_LENGTH)
    return " · ".join(clipped(text, room) for text in texts)


def footer(say: Words, settings: Mapping[str, Any], release: str) -> str:
    form = settings.get("form_number") and say("Form {number}", number=clipped(settings["form_number"], 30))
    texts = (clipped(settings.get("organization", ""), 50), form, f"msa5 {release}")
    return say.spell(" · ".join(text for text in texts if text))


def sign_off(say: Words, settings: Mapping[str, Any]) -> list[Line]:
    roles = [say("Prepared by"), settings.get("prepared_by", ""), say("Approved by"), settings.get("approved_by", "")]
    return [Line([*map(say.spell, roles), say("Customer approval")]), Line([say("Date, signature")] * 3)]


def _setting(say: Words, value: Any) -> str:
    if isinstance(value, dt.date):
        return say.date(value)
    return ", ".join(value) if isinstance(value, list) else str(value)


def _part_mix(study: StoredStudy) -> str:
    if not study.has_standard:
        return study.say("no standard")
    counts = np.bincount(study.standard[study.standard != BLANK], minlength=len(study.categories))
    if study.accept:
        return study.say("{good} good, {bad} bad", good=counts[study.good].sum(), bad=counts[~study.good].sum())
    labelled = zip(counts, study.categories, strict=True)
    return study.say.listed(
        [study.say("{count} × {label:q}", count=n, label=clipped(name, 20)) for n, name in labelled]
    )


def cover_subtitle(say: Words, cover: Mapping[str, Any]) -> str:
    return say.spell(say("PPAP element 8 · part {number}", number=clipped(cover["part_number"], 40)))


def cover_header(say: Words, cover: Mapping[str, Any]) -> list[Line]:
    return [Line([say(_FIELDS[key]), say.spell(cover[key])]) for key in _ON_THE_COVER]


def cover_status(say: Words, entries: Sequence[Mapping[str, Any]], verdicts: Sequence[str]) -> list[Line]:
    enclosed = [(entry["status"], verdicts[entry["study"]]) for entry in entries if entry["study"] is not None]
    good = enclosed.count((None, "acceptable"))
    if good == len(entries) and set(verdicts) <= {"acceptable"}:
        banner = f"✓ {say('All studies acceptable')}"
    else:
        banner = f"{'✗' if 'unacceptable' in verdicts else '▲'} {say('Open points')}"
    sentence = say("Entries with a current, acceptable study: {good} of {count}.", good=good, count=len(entries))
    return [Line([banner]), Line([sentence])]


def cover_index(
    say: Words, entries: Sequence[Mapping[str, Any]], studies: Sequence[tuple[StoredStudy, str, int]]
) -> list[Line]:
    """`studies` holds each with its verdict and its first page."""
    head = [say(each) for each in ("Characteristic", "Gauge", "Date", "Verdict", "Page")]
    lines = [Line([say("Index")]), Line(head)]
    for entry in entries:
        status = (entry["status"] or "unreadable").replace("_", " ").capitalize()
        if entry["study"] is not None:
            study, verdict, page = studies[entry["study"]]
            date = _setting(say, study.settings.get("date", ""))
            if entry["status"]:
                state = say("In the future" if date and status == "Undated" else status)
                date = f"? {state} ({date})" if date else f"? {state}"
            cells = [date, say.verdict(verdict), str(page)]
        else:
            date = say.date(dt.date.fromisoformat(entry["date"])) if entry["date"] else NOT_APPLICABLE
            if entry.get("elsewhere"):
                cells = [date, say.verdict(entry["elsewhere"]), say("Not enclosed")]
            else:
                cells = [date, f"? {say(status)}", NOT_APPLICABLE]
        lines.append(Line([say.spell(entry["characteristic"]), say.spell(entry["gauge"]), *cells], "".join(head)))
    if any(entry.get("elsewhere") for entry in entries):
        note = "Not enclosed: a later, worse study of the gauge, or a failed one, that does not name this part."
        lines.append(Line([say(note)]))
    return lines
