"""What the plant keeps of one study: small, worded, and the same whether it is fresh or from the cache."""

from __future__ import annotations

import datetime as dt
import hashlib
from collections.abc import Sequence
from pathlib import PurePosixPath

from msa5.kinds import kind_of
from msa5.kinds.outside.study import KIND as OUTSIDE
from msa5.kinds.outside.study import OutsideStudy
from msa5.kinds.protocol import AnyResult, Digest
from msa5.plant.identity import id_key, stated
from msa5.settings import Settings
from msa5.settings.plant import Purpose
from msa5.settings.rules import MISS_RATE_ALARM, RuleSet
from msa5.text.messages import Language, Text, msg
from msa5.text.values import name_key
from msa5.verdict import Verdict


class Summary(Digest):
    """`verdict` is None for a file that could not be analysed; `reason` then gives the cause."""

    file: str
    select: str = ""
    """Which of the file's studies it is, if there are several."""
    kind: str = ""
    title: str = ""
    """The method, as a reader knows it."""
    gauge_id: str = ""
    gauge_name: str = ""
    covers: tuple[str, ...] = ()
    characteristic: str = ""
    part_number: str = ""
    customer: str = ""
    studied_limit: str = ""
    purpose: Purpose = ""
    anonymize: bool = False
    date: dt.date | None = None
    """The day that it counts for."""
    dates: tuple[dt.date, ...] = ()
    """Every day that the file or its settings give, earliest first."""
    interval_months: int | None = None
    rule_set: RuleSet | None = None
    passes_under: tuple[str, ...] = ()
    """The `rules_key` of each other rule set that it was tried under, and met."""
    report: str = ""
    """The study's PDF, relative to the review."""

    @property
    def name(self) -> str:
        return f"{self.file} ({self.select})" if self.select else self.file

    @property
    def gauge(self) -> str:
        """The key of the gauge that was studied. A study with neither id nor name has a gauge to itself."""
        return id_key(self.gauge_id) or id_key(self.gauge_name) or id_key(self.name) or self.name

    @property
    def is_known_without_id(self) -> bool:
        """Two gauges may share a name, but hardly their part and characteristic too."""
        return bool((self.gauge_id or self.gauge_name) and self.part_number and self.characteristic)

    @property
    def method_key(self) -> tuple[str, str]:
        """Only studies that share this can answer each other."""
        return self.kind, name_key(self.method)

    @property
    def is_test(self) -> bool:
        """Of a person. A study without appraisers is of the gauge, whatever its purpose says."""
        return self.purpose == "appraiser" and bool(self.appraisers)

    @property
    def passes(self) -> bool:
        return self.verdict is Verdict.ACCEPTABLE

    @property
    def fails(self) -> bool:
        return self.verdict not in (None, Verdict.ACCEPTABLE)

    @property
    def has_unjudged_misses(self) -> bool:
        """Under rules that ignore the miss rate."""
        return self.miss_limit is None and (self.miss_rate or 0) > MISS_RATE_ALARM

    @property
    def limit_studied(self) -> Text:
        return {"lower": msg("lower limit only"), "upper": msg("upper limit only")}.get(self.studied_limit, "")

    @property
    def problem(self) -> str:
        """The cause of an unreadable file, led by its path."""
        return f"{self.name}: {self.reason.removeprefix(PurePosixPath(self.file).name + ': ')}"

    def meets_rules_of(self, other: Summary) -> bool:
        """Whether it was judged by the same limits as the other, or has met those as well."""
        return rules_key(other.rule_set) in (rules_key(self.rule_set), *self.passes_under)


def rules_key(rules: RuleSet | None) -> str:
    """Equal for two rule sets with the same limits, whatever they are called."""
    limits = rules.model_dump_json(exclude={"name", "source"}) if rules else ""
    return hashlib.sha256(limits.encode()).hexdigest()[:16]


def header_of(file: str, settings: Settings) -> dict[str, object]:
    """A digest has `limits`, `rules` and `trials` too, but they are not the settings of those names."""
    keys = set(Summary.model_fields) - {*Digest.model_fields, "kind"}
    header = settings.model_dump(include=keys, exclude_unset=True)
    for key in header.keys() & {"gauge_id", "gauge_name", "characteristic", "part_number"}:
        header[key] = stated(header[key])
    return {"file": file, **header}


def unreadable(file: str, settings: Settings, cause: str) -> Summary:
    return Summary.model_validate({**header_of(file, settings), "reason": cause})


def summarise_outside(file: str, study: OutsideStudy) -> Summary:
    dates = [study.settings.date] if study.settings.date else []
    more = {"kind": OUTSIDE, "title": study.statement.method, "dates": dates}
    return Summary.model_validate(header_of(file, study.settings) | study.digest().model_dump() | more)


def summarise(
    file: str, result: AnyResult, language: Language, date_is_set: bool = False, other_rules: Sequence[RuleSet] = ()
) -> Summary:
    """`date_is_set` says that the date comes from an option or the study's settings file, not from its header."""
    study, kind = result.study, kind_of(result)
    digest = kind.summarise(result, language)
    dates = sorted({*study.source.dates, *filter(None, [study.settings.date])})
    passes = digest.verdict is Verdict.ACCEPTABLE
    # Doubt counts against the gauge: a failure is as late as it can be, and a pass as early.
    earliest = study.settings.date if date_is_set else min(dates, default=None)
    date = earliest if passes else max(dates, default=None)
    # Two files that agree in every byte, their own date too, are one study, however few errors it has.
    same_file = study.source.sha256 + study.settings.select if study.source.dates else ""
    more = {
        "kind": study.kind,
        "title": language.say(kind.title),
        "date": date,
        "dates": dates,
        "rule_set": study.rules.model_dump(),  # Read anew, its defaults are the floats that the cache gives.
        "passes_under": [rules_key(rules) for rules in other_rules if passes and _passes_under(result, rules)],
        "fingerprint": digest.fingerprint or same_file,
    }
    return Summary.model_validate(header_of(file, study.settings) | digest.model_dump() | more)


def _passes_under(result: AnyResult, rules: RuleSet) -> bool:
    kind, study = kind_of(result), result.study
    again = kind.unpack(kind.pack(study), rules, study.source, study.branding)
    return kind.analyse(again).verdict is Verdict.ACCEPTABLE
