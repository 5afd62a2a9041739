"""Damage Minitab files at random; only msa5's own error may come out: python tests/fuzz_minitab.py SECONDS [SEED]"""

import copy
import itertools
import random
import sys
import tempfile
import time
import traceback
import warnings
from pathlib import Path

from helpers import HEAD, rows
from minitab_files import columns, command, packed, project_members, section, table

import msa5
from msa5.kinds.loading import Reader
from msa5.settings.sources import Sources

VALUES = [
    None,
    "",
    " ",
    "OK",
    "*",
    "a!b",
    "/blobs/blob1?size=9",
    "/nowhere",
    "\ud800",
    0,
    -1,
    1,
    2,
    4001,
    10**400,
    1e300,
]
VALUES += [float("nan"), float("inf"), True, [], {}, [[]], [None], ["x"], [1.5], {"_unique_id": "Study/Part"}]


def places(node):
    """Each container with one of its keys. A long list counts like a short one."""
    keys = list(node) if isinstance(node, dict) else [*range(min(len(node), 6))]
    for key in keys:
        yield node, key
        if isinstance(node[key], dict | list):
            yield from places(node[key])


def damaged(rng):
    study = columns(rows(4, 4, "AB", 2, rng.choice([("OK", "NOK"), (1, 0)])), HEAD)
    agreement = table(["A", "B"], *[[8, 8]] * 2, *[[100, 100]] * 3)
    kappa = table(["A", "", "B"], ["0", "1", "0", "1"], *[[1, 1, 1, 1]] * 4)
    wrong = table(["A", "B"], (["1", "0"], [0, 0]), *[[0, 0]] * 5)
    output = [section(agreement, kappa), section(agreement, wrong, kappa)]
    sheets = {"Study": study | {"Again": study["Rating"]}, "Copy": study, "Other": {"Result": study["Rating"]}}
    commands = [command(output=output, DATE="2026-03-01", ORDINAL=0), command(RESPONSE="Again")]
    members = project_members(sheets, *commands[: rng.randrange(3)], blobs=rng.random() < 0.3)
    if rng.random() < 0.15:
        content, at = packed(members), rng.randrange(3000)
        return content[:at] + rng.randbytes(rng.randrange(4)) + content[at + rng.choice([0, 1, 3, len(content)]) :]
    for _ in range(rng.randint(1, 4)):
        node, key = rng.choice(list(places(members)))
        if isinstance(node[key], bytes | list) and rng.random() < 0.7:
            node[key] = node[key][: rng.randrange(len(node[key]) + 1)]
        elif rng.random() < 0.3:
            del node[key]
        else:
            node[key] = copy.deepcopy(rng.choice(VALUES))
    return packed(members)


def fault_of(seed, folder):
    """The end of the traceback, or nothing if the file was read or refused."""
    path = folder / "fuzz.mpx"
    path.write_bytes(damaged(random.Random(seed)))
    try:
        for study in Reader(Sources()).read_all(path):
            msa5.analyze(study)
    except msa5.InputError as error:
        str(error)
    except Exception:
        return "".join(traceback.format_exc().splitlines(True)[-5:])
    return ""


def main(seconds, first_seed=0):
    warnings.simplefilter("error")
    end, faults = time.monotonic() + seconds, {}
    with tempfile.TemporaryDirectory() as folder:
        for seed in itertools.count(first_seed):
            if fault := fault_of(seed, Path(folder)):
                faults.setdefault(fault, seed)
            if time.monotonic() > end:
                break
    for fault, first in faults.items():
        print(f"seed {first}:\n{fault}")
    print(f"{seed - first_seed + 1} files, {len(faults)} faults")
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
