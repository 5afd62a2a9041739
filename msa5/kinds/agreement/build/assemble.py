"""From a file's tables to a Study."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from msa5.document.model import Branding
from msa5.kinds.agreement.build import standards
from msa5.kinds.agreement.build.categories import find_categories
from msa5.kinds.agreement.build.design import join
from msa5.kinds.agreement.study import Study
from msa5.kinds.provenance import Source
from msa5.loader.account import describe_tables
from msa5.loader.cells import Sheet, distinct
from msa5.loader.entries import collect
from msa5.loader.header_block import read_header_block
from msa5.loader.table import Table
from msa5.loader.vocabulary import Role
from msa5.settings import HEADER_FIELDS
from msa5.settings.sources import Sources
from msa5.stats.counting import BLANK
from msa5.text.messages import Text, msg
from msa5.text.values import name_key


def assemble(sheets: Sequence[Sheet], tables: Sequence[Table], sources: Sources, source: Source) -> Study:
    header = read_header_block(sheets, tables)
    settings = sources.settings(header.settings)
    entries = collect(tables)
    stated, measured = entries[Role.STANDARD], entries[Role.REFERENCE]
    categories = find_categories(entries[Role.RATING], stated, settings)
    described = np.concatenate([distinct(stated.part[categories.of(stated) != BLANK]), distinct(measured.part)])
    design = join(entries[Role.RATING], categories.of(entries[Role.RATING]), described)
    standard = standards.stated_standard(stated, categories, design)
    values = standards.reference_values(measured, design)
    if "limits" not in sources.stated and not standards.within_limits(values, settings).any():
        settings = settings.model_copy(update={"limits": None})  # A form's tolerances may be deviations.
    good, because = standards.good_labels(
        categories, settings, header.legend, entries[Role.CODE], design, standard, values
    )
    derived = standards.standard_from_limits(standard, values, categories.names, good, settings)

    reading: list[Text] = [*source.reading, *describe_tables(tables), *categories.merged, *design.notes]
    if taken := [label for key, label in HEADER_FIELDS.items() if key in header.settings and key not in sources.stated]:
        reading.append(msg("Taken from the file's header block: {fields}.", fields=taken))
    if replaced := sources.overridden(header.settings):
        reading.append(msg("The settings replace what the header block says: {fields}.", fields=replaced))
    if good:
        reading.append(msg("A good part is {labels:q}, according to {source}.", labels=good, source=because))
    elif settings.pass_fail and not settings.ordered:
        reading.append(msg("Nothing says which label means a good part."))
    if derived:
        reading.append(
            msg("The standard of {count} {count:part|parts} follows from reference value and limits.", count=derived)
        )
    named = [header.names.get(name_key(name), name) for name in design.appraisers.names]
    used = {table.sheet.name for table in tables}
    return Study(
        parts=tuple(design.parts.names),
        appraisers=tuple(named if len(set(map(name_key, named))) == len(named) else design.appraisers.names),
        categories=tuple(categories.names),
        trials=tuple(design.trials),
        ratings=design.ratings,
        standard=standard,
        reference_values=values,
        accept=tuple(good),
        settings=settings,
        rules=sources.rules(),
        source=replace(
            source,
            reading=tuple(reading),
            doubts=tuple(doubt for key, doubt in header.doubts.items() if key not in sources.stated),
            ignored_sheets=tuple(sheet.name for sheet in sheets if sheet.name not in used and sheet.codes.size),
            inputs=(*source.inputs, *sources.inputs()),
        ),
        branding=Branding(sources.logo(), sources.templates()),
    )
