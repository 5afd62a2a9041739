"""The grey zone: its figures for page one, and its section."""

from __future__ import annotations

from collections.abc import Iterator

from msa5.document.model import NOT_APPLICABLE, Chart, Place, Section, Table
from msa5.kinds.agreement.analysis.accuracy import acceptance
from msa5.kinds.agreement.analysis.result import Result
from msa5.kinds.measures import LIMIT_NAMES, REFERENCE_VALUE, grr_divisor
from msa5.kinds.sections import absent
from msa5.stats.grey_zone import Zone
from msa5.text.messages import Language, Message, Text, msg

_AT = Place("grey_zone")
_CHART_HEIGHT = 113


def summary(result: Result) -> Iterator[Table]:
    """For page one: where the gauge is unreliable at each limit, and both figures for %GRR."""
    study, grey = result.study, result.grey_zone
    if not (grey and grey.judged):
        return
    notation, bounds = study.notation, study.rules.grr_limits.bounds
    rows = []
    for side, zone in grey.judged.items():
        at_least = "" if zone.is_closed else "≥\N{NO-BREAK SPACE}"
        width = _AT.number(f"judged_width_{side}", zone.width, notation.digits)
        rows.append(
            [
                LIMIT_NAMES[side],
                notation.exact(study.specification.limit(side)),
                msg("{low} to {high}", low=notation.value(zone.low), high=notation.value(zone.high)),
                msg("{sign}{value}", sign=at_least, value=width),
                _AT.number(f"offset_{side}", zone.offset, notation.digits),
            ]
        )
    labels = (msg("Limit"), msg("Zone with its limit"), msg("Width"), msg("Offset from the limit"))
    judged, published = grey.percent_grr_judged, grey.percent_grr
    title: Text = msg("Grey zone")
    notes = []
    if isinstance(judged, float):
        title = msg("Grey zone: %GRR = {grr}", grr=_AT.number("percent_grr_judged", judged, 1, *bounds, percent=True))
    if isinstance(published, float):
        note = msg(
            "%GRR is that of the wider zone, extended to include its limit. AIAG's mean width, which is blind to "
            "bias, gives {grr}.",
            grr=_AT.number("percent_grr", published, 1, *bounds, percent=True),
        )
        notes.append(note)
    notes.append(msg("A negative offset puts the zone's middle below the limit."))
    yield Table(title, [["", *map(notation.heading, labels)]], rows, notes)


def chart(result: Result) -> Chart:
    study, grey = result.study, result.grey_zone
    assert grey
    specification, notation = study.specification, study.notation

    def draw(language: Language) -> str:
        from msa5.document.gauge_charts import Panel, acceptance_chart

        known, accepted = acceptance(study)
        panel = Panel(
            list(zip(study.reference_values[known].tolist(), accepted.tolist(), strict=True)),
            [notation.labelled(side, specification.limit(side)) for side in specification.sides],
            [(zone.low, zone.high) for zone in grey.judged.values()],
        )
        return acceptance_chart([panel], notation.heading(REFERENCE_VALUE), _CHART_HEIGHT, language)

    return Chart(msg("Acceptance against reference value; the grey zones are shaded"), draw)


def section(result: Result, with_chart: bool) -> Section:
    """AIAG's signal detection method, as published."""
    title, study, grey = msg("Signal detection"), result.study, result.grey_zone
    if grey is None:
        return Section(title, [absent(msg("Signal detection needs reference values, limits and a good label."))])
    specification, notation = study.specification, study.notation
    zones = {side: grey.zone(side) for side in specification.sides}
    rows: list[list[object]] = []
    for side, zone in zones.items():
        figures: list[object] = [zone] * 3
        if isinstance(zone, Zone):
            width = _AT.number(f"width_{side}", zone.width, notation.digits)
            figures = [notation.value(zone.accepted), notation.value(zone.rejected), width]
        rows.append([LIMIT_NAMES[side], notation.exact(specification.limit(side)), *figures, NOT_APPLICABLE])
    grr = _AT.number("percent_grr", grey.percent_grr, 1, *study.rules.grr_limits.bounds, percent=True)
    rows.append([msg("Mean width d"), "", "", "", _AT.number("width", grey.width, notation.digits + 1), grr])

    found = [zone for zone in zones.values() if isinstance(zone, Zone)]
    notes: list[Message] = grr_divisor("d", specification, notation)
    if len(found) == 1:
        notes.append(msg("Only one limit has a zone, so d is its width."))
    if any(zone.interleaved for zone in found):
        notes.append(msg("Decisions interleave, so the zone spans every part that is out of order."))
    labels = (msg("Limit"), msg("Last always accepted"), msg("First always rejected"), msg("Width"))
    table = Table("", [["", *map(notation.heading, labels), "%GRR"]], rows, notes)
    return Section(title, [chart(result), table] if with_chart else [table])
