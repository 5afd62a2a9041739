"""The first check: an attached study's ratings must reproduce its stored results."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from msa5.archive import attachments
from msa5.archive.comparison import plain
from msa5.archive.figures import JUDGED, VERDICT, Key, Results, are_equal, is_better, read_results, read_table
from msa5.archive.format1.study import StoredStudy
from msa5.archive.format1.verdict import verdict as first_verdict
from msa5.archive.rebuilding import Rebuilt, spelled_in
from msa5.kinds import analyze
from msa5.kinds.change import Change, change_between
from msa5.settings import Settings
from msa5.text.messages import Message, msg
from msa5.verdict import VERDICTS, Verdict

_LISTED_DIFFERENCES = 3


@dataclass(frozen=True)
class Recomputed:
    """An attached study, with its results as they are stored and as this release computes them."""

    entry: Mapping[str, Any]
    files: attachments.Files
    format: int
    settings: Settings
    stored: Results
    computed: Results
    rebuilt: Rebuilt | None
    """None for format 1, whose frozen reader knows what was printed."""
    changes: Mapping[int, Change]
    """What changed since each earlier study that the document compares it with, by that study's number."""

    @cached_property
    def typed(self) -> set[str]:
        """The names, ratings and values in the study's data, as they are compared."""
        tables = (read_table(data) for name, data in self.files.items() if name.endswith(attachments.RATINGS))
        return set(map(plain, {cell for table in tables for row in table for cell in row})) - {""}

    @property
    def name(self) -> Message:
        settings = self.settings
        gauge = settings.gauge_id or settings.gauge_name or self.entry["source"]["name"]
        part = settings.part_number and msg("part {number}", number=settings.part_number)
        name = msg("{name}", name=gauge)
        for each in filter(None, (settings.characteristic, part, settings.date)):
            name = msg("{first} · {second}", first=name, second=each)
        return name

    @cached_property
    def results(self) -> Results:
        """What the data gives. A stored value that agrees stays as it is, so that it rounds as it did."""
        differing = {key: self.computed.get(key, "") for key in self._differing}
        return self.stored | differing

    @cached_property
    def first_release(self) -> StoredStudy:
        return StoredStudy(self.entry, self.files, self.results)

    @property
    def today(self) -> Verdict:
        return Verdict(self.computed[VERDICT])

    @cached_property
    def verdict(self) -> Verdict:
        """The verdict that the report must show.

        That is today's, unless the rules have changed since. A forger could claim as much, so a verdict that is better
        than today's stands only if release 1.0 gives it too: anyone can get that from that release anyway. A kind of
        study that came later has no such floor, and whoever makes its rules stricter must keep the old ones here.
        """
        stored = Verdict(self.stored[VERDICT])
        if self.format == 1:
            return Verdict(first_verdict(self.first_release))
        if not is_better(stored, self.today):
            return stored
        has_floor = self.entry["kind"] == attachments.FIRST_KIND
        return stored if has_floor and not is_better(stored, first_verdict(self.first_release)) else self.today

    @property
    def headline(self) -> Message:
        if self.verdict is self.today:
            return msg("{name}: the data gives the verdict {verdict}.", name=self.name, verdict=VERDICTS[self.today])
        return msg(
            "{name}: today's rules give the verdict {today}. The report, by the rules of its release, says {verdict}.",
            name=self.name,
            today=VERDICTS[self.today],
            verdict=VERDICTS[self.verdict],
        )

    def failures(self) -> Iterator[Message]:
        changed = [(key, self.results[key]) for key in self._differing]
        changed += [(VERDICT, str(self.verdict))] if self.stored[VERDICT] != self.verdict else []
        if changed:
            yield msg(
                "{name}: the stored results differ from those recomputed from the ratings in {count} "
                "{count:place|places}.",
                name=self.name,
                count=len(changed),
            )
        for key, value in changed[:_LISTED_DIFFERENCES]:
            yield msg(
                "{key}: stored {stored:q}, recomputed {computed:q}.",
                key=" / ".join(filter(None, key)),
                stored=self.stored[key],
                computed=value,
            )

    @cached_property
    def _differing(self) -> list[Key]:
        """A later release may compute more figures than were stored, but must agree on all that were."""
        return [
            key
            for key, value in self.stored.items()
            if key[-1] not in JUDGED and not (key in self.computed and are_equal(value, self.computed[key]))
        ]


def recompute(files: attachments.Files) -> list[Recomputed]:
    """Every study among a PDF's attachments. It keeps no result, which would make the caller load SciPy."""
    manifest = attachments.read_manifest(files[attachments.MANIFEST])
    format, entries = manifest["format"], attachments.entries(manifest, files)
    document = files[attachments.DOCUMENT] if format > 1 else b'{"parts": []}'
    pairs = [part["studies"] for part in json.loads(document)["parts"] if len(part["studies"]) == 2]
    spelled = spelled_in(document)
    own_files = [attachments.files_under(entry["prefix"], files) for entry in entries]
    results = [analyze(study) for study in map(attachments.unpack, entries, own_files)]
    return [
        Recomputed(
            entry,
            own,
            format,
            result.study.settings,
            stored=read_results(own[attachments.RESULTS]),
            computed=attachments.results_of(result),
            rebuilt=Rebuilt.of(result, entry["cross_check"], spelled) if format > 1 else None,
            changes={earlier: change_between(results[earlier], result) for later, earlier in pairs if later == number},
        )
        for number, (entry, own, result) in enumerate(zip(entries, own_files, results, strict=True))
    ]
