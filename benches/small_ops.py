"""Runs small_ops.c."""

from __future__ import annotations

import os
import subprocess
from collections.abc import Iterator
from pathlib import Path

from results import Filter, Group, Result

BUDGET = 50e-9
GROUP = Group("calls from C", "50 ns", "A numbered op on ten floats, through NativeOps; the median of nine rounds.")


def results(wanted: Filter) -> Iterator[Result]:
    program = Path(os.environ["NATIVEOPS_LIBRARY"]).with_name("small_ops")
    for line in subprocess.check_output([program], text=True).splitlines():
        row, nanoseconds = line.split("\t")
        if wanted(GROUP, row):
            yield Result(GROUP, row, float(nanoseconds) / 1e9, BUDGET)
