"""Runs small_ops.c."""

from __future__ import annotations

import os
import subprocess
from collections.abc import Iterator
from pathlib import Path

from results import Filter, Group, Result

GROUP = Group(
    "calls from C",
    "a C loop",
    "A numbered op on ten floats, through NativeOps, against the bare loop; the median of nine rounds.",
)


def results(wanted: Filter) -> Iterator[Result]:
    program = Path(os.environ["NATIVEOPS_LIBRARY"]).with_name("small_ops")
    for line in subprocess.check_output([program], text=True).splitlines():
        row, ours, loop = line.split("\t")
        if wanted(GROUP, row):
            yield Result(GROUP, row, float(ours) / 1e9, float(loop) / 1e9)
