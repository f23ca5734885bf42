"""Time against size, where a threshold in the wrong place would show as a cliff."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

import nativeops as nd
from results import Filter, Group, Result
from timing import check, race

LENGTHS = [round(10 ** (half / 2)) for half in range(2, 17)]
GROUP = Group("sizes", "NumPy", "Float32 vectors. At the small end both times are mostly those of a call from Python.")
OPS: dict[str, tuple[Callable[..., object], int]] = {"add": (np.add, 2), "exp": (np.exp, 1), "sum": (np.add.reduce, 1)}


def results(wanted: Filter) -> Iterator[Result]:
    for op, (numpy, count) in OPS.items():
        for length in LENGTHS:
            if wanted(GROUP, row := f"{op} {length}"):
                inputs = [np.random.default_rng(seed).random(length, np.float32) for seed in range(count)]
                out = np.zeros(() if op == "sum" else length, np.float32)
                call = nd.Call(op, *inputs, out=[out])
                call()
                check(row, out, np.asarray(numpy(*inputs)))
                ours, theirs = race([call, partial(numpy, *inputs, out=out)])
                yield Result(GROUP, row, ours, theirs)
