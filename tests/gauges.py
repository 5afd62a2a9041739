"""Studies with reference values. The tolerance runs from 0 to 100, so lengths are percentages of it."""

import pandas as pd

LIMITS = (0, 100)
STEPS = (-3.5, -2.5, -1.5, -0.5, 0.5, 1.5, 2.5, 3.5)
FALLING = (20, 19, 16, 12, 8, 4, 1, 0)


def counted(values, accepted, **columns):
    return pd.DataFrame(
        {"Part": range(1, len(values) + 1), "Reference value": values, "Acceptances": accepted, **columns}
    )


def at_upper(switch=100, step=0.4, accepted=FALLING, **columns):
    """Eight parts with symmetric counts, so that the gauge switches exactly at `switch`."""
    return counted([switch + step * each for each in STEPS], accepted, **columns)


def rated(values, accepted=None, appraisers="ABC", trials=3):
    """An agreement study. A part is rated rightly, unless `accepted` has {value: how many of its ratings accept}."""
    rows = []
    for part, value in enumerate(values, 1):
        is_good = 0 <= value <= 100
        count = (accepted or {}).get(value, len(appraisers) * trials * is_good)
        turns = [(name, trial) for trial in range(1, trials + 1) for name in appraisers]
        rows += [
            [part, name, trial, "OK" if turn < count else "NOK", "OK" if is_good else "NOK", value]
            for turn, (name, trial) in enumerate(turns)
        ]
    return pd.DataFrame(rows, columns=["Part", "Appraiser", "Trial", "Rating", "Standard", "Reference value"])
