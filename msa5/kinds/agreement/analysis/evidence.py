"""Whether a study is large and complete enough to pass at all."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from msa5.kinds.agreement.study import Study
from msa5.stats.counting import BLANK, Flags
from msa5.text.messages import Number, msg
from msa5.verdict import Finding


def evidence_gaps(study: Study, good: Flags) -> Iterator[Finding]:
    """`good` marks the categories that mean a good part, if any is known to."""
    needed, names = study.rules.evidence, study.appraisers
    if not study.has_standard:
        yield Finding(
            "no_standard",
            msg("The study has no standard, so appraisers who agree may all be wrong."),
            msg("Have an expert or a finer gauge decide each part, and add a Standard column."),
        )
    if once := [name for name, trials in zip(names, study.trials, strict=True) if len(trials) < 2]:
        yield Finding(
            "one_trial",
            msg("{appraisers} rated each part only once, so repeatability is unknown.", appraisers=once),
            msg("Run at least one more trial."),
        )
    rated = (study.ratings != BLANK).any(axis=1) & (study.standard != BLANK)
    kinds = [("few_parts", study.standard != BLANK, needed.parts, msg("parts with a standard"))]
    if good.any():
        is_good = np.append(good, False)[study.standard]
        kinds += [("few_bad_parts", ~is_good, needed.bad_parts, msg("bad parts"))]
        kinds += [("few_good_parts", is_good, needed.good_parts, msg("good parts"))]
    for code, parts, least, kind in kinds if study.has_standard else ():
        counts = (rated & parts).sum(axis=1)
        if counts.min() < least:
            who = [name for name, count in zip(names, counts, strict=True) if count == counts.min()]
            yield Finding(
                code,
                msg(
                    "{appraisers} rated too few {kind}: {count}, where {least} are needed.",
                    appraisers=who,
                    kind=kind,
                    count=int(counts.min()),
                    least=least,
                ),
                msg("Have more such parts rated."),
            )
    blanks = [100 * int((columns == BLANK).sum()) / columns.size for columns in map(study.columns, range(len(names)))]
    if max(blanks) > needed.missing_percent:
        yield Finding(
            "too_many_blanks",
            msg(
                "{appraiser} left {share} of the ratings blank or absent; at most {limit} may be.",
                appraiser=names[blanks.index(max(blanks))],
                share=Number.beside(max(blanks), 1, needed.missing_percent, percent=True),
                limit=Number.beside(needed.missing_percent, 0, needed.missing_percent, percent=True),
            ),
            msg("Complete the missing ratings."),
        )
