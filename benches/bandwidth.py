"""Ops that memory bounds, as a share of the bandwidth that plain NumPy loops reach on as many threads."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np

import nativeops as nd
from results import Filter, Group, Result
from timing import Values, Work, check, race

SHAPE = (5000, 8000)
GROUP = Group(
    "bandwidth",
    "memory",
    "4e7 float32 elements. The peer's time is the op's bytes at the bandwidth of NumPy loops, one on each thread, that "
    "take turns with it: a maximum for ops that only read, and the better of a copy and a sum for those that write.",
)
# A name, our op, its input count, its axes and the expected result.
ROWS: list[tuple[str, str, int, list[int], Callable[..., Values]]] = [
    ("copy", "identity", 1, [], np.copy),
    ("add", "add", 2, [], np.add),
    ("abs", "abs", 1, [], np.abs),
    ("cast to float64", "identity", 1, [], lambda x: x.astype("f8")),
    ("sum", "sum", 1, [], lambda x: x.sum(dtype="f8").astype("f4")),
    ("sum along 0", "sum", 1, [0], lambda x: x.sum(0, "f8").astype("f4")),
    ("sum along 1", "sum", 1, [1], lambda x: x.sum(1, "f8").astype("f4")),
    ("max along 0", "max", 1, [0], lambda x: x.max(0)),
    ("argmax along 1", "argmax", 1, [1], lambda x: x.argmax(1)),
]


def on_threads(pool: ThreadPoolExecutor, loop: Callable[..., object], *arrays: Values) -> tuple[Work, int]:
    """The loop over a part of the arrays on each thread, and the bytes that it moves."""
    parts = [np.array_split(array, nd.threads()) for array in arrays]
    return lambda: list(pool.map(loop, *parts)), sum(array.nbytes for array in arrays)


def results(wanted: Filter) -> Iterator[Result]:
    chosen = [row for row in ROWS if wanted(GROUP, row[0])]
    if not chosen:
        return
    x, y, z = (np.random.default_rng(seed).random(SHAPE, np.float32) for seed in range(3))
    with ThreadPoolExecutor(nd.threads()) as pool:
        probe = partial(on_threads, pool)
        reading, writing = [probe(np.max, x)], [probe(np.copyto, z, x), probe(np.add, x, y, z)]
        for name, op, count, axes, reference in chosen:
            inputs = [x, y][:count]
            expected = np.asarray(reference(*inputs))
            out = np.zeros_like(expected)
            call = nd.Call(op, *inputs, out=[out], ints=axes)
            call()
            check(name, out, expected)
            loops, sizes = zip(*(writing if out.size == x.size else reading), strict=True)
            ours, *times = race([call, *loops])
            bandwidth = max(size / seconds for size, seconds in zip(sizes, times, strict=True))
            yield Result(GROUP, name, ours, (count * x.nbytes + out.nbytes) / bandwidth)
