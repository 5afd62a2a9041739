"""Summaries of studies, made without files, for the tests of where a gauge stands."""

import datetime as dt

from msa5.kinds.protocol import Appraiser
from msa5.plant.records import Action
from msa5.plant.standing import assess
from msa5.plant.summary import Summary

DAY = dt.date(2026, 12, 31)
TEAM = ("Ines", "Olek", "Wen")


def day(text):
    """A day of 2026 may be written without its year."""
    return text and dt.date.fromisoformat(text if len(text) > 5 else f"2026-{text}")


def study(date, people=TEAM, short=(), verdict=None, **more):
    """It passes, unless somebody is `short` or it has another verdict."""
    verdict = verdict or ("unacceptable" if short else "acceptable")
    trials = more.setdefault("trials", 3)
    appraisers = [
        Appraiser(name=name, grade=verdict, short_on=["miss_rate"], trials=trials)
        if name in short
        else Appraiser(name=name, grade="acceptable", trials=trials)
        for name in people
    ]
    usual = {"file": f"{date}-{verdict}.csv", "kind": "agreement", "gauge_id": "G-17", "characteristic": "Bore"}
    usual |= {"part_number": "4711", "bad_parts": 16, "causes_are_personal": bool(short)}
    return Summary(**usual | more, date=day(date), verdict=verdict, appraisers=appraisers)


def action(closed=None, appraiser="", due=None, concession=None, gauge="G-17"):
    return Action(gauge, appraiser, "Something", "Quality", day(due), day(closed), day(concession))


def standings(*studies, listed=(), actions=()):
    return assess(studies, listed, actions, DAY).standings


def states(*studies, **more):
    return [each.state for each in standings(*studies, **more)]
