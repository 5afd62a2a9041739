"""From a file's observations to a Study."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from msa5.document.model import Branding
from msa5.kinds.agreement.anonymity import anonymized
from msa5.kinds.agreement.build import standards
from msa5.kinds.agreement.build.categories import find_categories
from msa5.kinds.agreement.build.defects import defects
from msa5.kinds.agreement.build.design import join
from msa5.kinds.agreement.study import Study
from msa5.kinds.measures import specification_of
from msa5.kinds.provenance import Source
from msa5.observations import Observed
from msa5.settings.layout import Role
from msa5.settings.rules import RuleSet
from msa5.stats.counting import BLANK
from msa5.text.errors import InputError
from msa5.text.messages import Text, msg
from msa5.text.pool import distinct
from msa5.text.values import name_key


def claims(observed: Observed) -> bool:
    return len(observed.ratings) > 0


def build(observed: Observed, rules: RuleSet, source: Source, branding: Branding) -> Study:
    settings, ratings = observed.settings, observed.ratings
    if len(observed.facts[Role.ACCEPTED]) and not len(ratings):
        raise InputError(msg('Counts of acceptances hold no single ratings, so they need kind = "analytic".'), "kind")
    stated, measured = observed.facts[Role.STANDARD], observed.facts[Role.REFERENCE]
    categories = find_categories(ratings, stated, settings)
    described = np.concatenate([distinct(stated.part[categories.of(stated) != BLANK]), distinct(measured.part)])
    design = join(ratings, categories.of(ratings), described)
    standard = standards.stated_standard(stated, categories, design)
    values = standards.reference_values(measured, design)
    if "limits" not in observed.stated and not specification_of(settings).holds(values).any():
        settings = settings.model_copy(update={"limits": None})  # A form's tolerances may be deviations.
    codes = observed.facts[Role.CODE]
    good, because = standards.good_labels(categories, settings, observed.remarks, codes, design, standard, values)
    derived = standards.standard_from_limits(standard, values, categories.names, good, settings)

    classes, unused = defects(observed.facts[Role.DEFECT], design.parts, settings)

    reading: list[Text] = [*source.reading, *categories.notes, *design.notes, *unused]
    if good:
        reading.append(msg("A good part is {labels:q}, according to {source}.", labels=good, source=because))
    elif settings.pass_fail and not settings.ordered:
        reading.append(msg("Nothing says which label means a good part."))
    if derived:
        reading.append(
            msg("The standard of {count} {count:part|parts} follows from reference value and limits.", count=derived)
        )
    named = [observed.names.get(name_key(name), name) for name in design.appraisers.names]
    study = Study(
        parts=tuple(design.parts.names),
        appraisers=tuple(named if len(set(map(name_key, named))) == len(named) else design.appraisers.names),
        categories=tuple(categories.names),
        trials=tuple(design.trials),
        ratings=design.ratings,
        standard=standard,
        reference_values=values,
        accept=tuple(good),
        settings=settings,
        rules=rules,
        source=replace(source, reading=tuple(reading)),
        branding=branding,
        defects=classes,
    )
    return anonymized(study) if settings.anonymize else study
