"""Times array ops beside NumPy, with outputs supplied to both. Usage: arrays.py [word that a row's name contains]"""

from __future__ import annotations

import statistics
import sys
import time
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

import nativeops as nd

SHAPES = {"1e5": (250, 400), "4e6": (2000, 2000)}
ROUNDS = 7
BATCH_SECONDS = 0.01
TARGET = 2.0

Values = NDArray[Any]


class Row(NamedTuple):
    """One op: ours by name, and NumPy's as a function of its output."""

    name: str
    op: str
    inputs: tuple[Values, ...]
    numpy: Callable[[Values], object]
    # An array of the result's shape and dtype.
    like: Values
    axes: tuple[int, ...] = ()


def rows(shape: tuple[int, int], dtype: str) -> Iterator[Row]:
    random = np.random.default_rng(0)
    x, y = (random.standard_normal(shape).astype(dtype) for _ in range(2))
    positive, columns = np.abs(x) + 0.01, np.asfortranarray(y)
    row, column, number = y[0].copy(), y[:, :1].copy(), np.array(1.5, dtype)

    def elementwise(name: str, op: str, ufunc: np.ufunc, *inputs: Values) -> Row:
        return Row(name, op, inputs, lambda out: ufunc(*inputs, out=out), x)

    def reduction(op: str, axis: int | None, function: Callable[..., Any], **options: int) -> Row:
        like = np.asarray(function(x, axis=axis, **options))
        name, axes = (op, ()) if axis is None else (f"{op} along {axis}", (axis,))
        return Row(name, op, (x,), lambda out: function(x, axis=axis, out=out, **options), like, axes)

    def copy(name: str, source: Values, target: str) -> Row:
        like = np.empty(source.shape, target)
        return Row(name, "identity", (source,), lambda out: np.copyto(out, source, "unsafe"), like)

    yield elementwise("add", "add", np.add, x, y)
    yield elementwise("multiply by a scalar", "multiply", np.multiply, x, number)
    yield elementwise("divide", "divide", np.divide, x, positive)
    yield elementwise("add c and f order", "add", np.add, x, columns)
    yield elementwise("add a row", "add", np.add, x, row)
    yield elementwise("multiply by a column", "multiply", np.multiply, x, column)
    yield elementwise("exp", "exp", np.exp, x)
    yield elementwise("log", "log", np.log, positive)
    yield elementwise("tanh", "tanh", np.tanh, x)
    yield reduction("sum", None, np.add.reduce)
    for axis in (0, 1):
        yield reduction("sum", axis, np.add.reduce)
        yield reduction("max", axis, np.maximum.reduce)
        yield reduction("var", axis, np.var, ddof=1)
        yield reduction("argmax", axis, np.argmax)
    yield copy("transposed copy", x.T, dtype)
    yield copy("cast to the other float", x, "float64" if dtype == "float32" else "float32")
    yield copy("cast to int32", x * 100, "int32")
    yield copy("cast to float16", x, "float16")


def seconds(work: Callable[[], object], repeats: int) -> float:
    start = time.perf_counter()
    for _ in range(repeats):
        work()
    return (time.perf_counter() - start) / repeats


def compare(row: Row) -> tuple[float, float]:
    """The median times of NumPy and nativeops, which take turns. Fails if their results differ."""
    expected, actual = np.zeros(row.like.shape, row.like.dtype), np.zeros(row.like.shape, row.like.dtype)
    contenders: list[Callable[[], object]] = [
        lambda: row.numpy(expected),
        nd.Call(row.op, *row.inputs, out=[actual], ints=row.axes),
    ]
    for work in contenders:
        work()
    tolerance = {"float16": 1e-3, "float32": 1e-4, "float64": 1e-12}.get(expected.dtype.name, 0)
    np.testing.assert_allclose(actual, expected, tolerance, tolerance * np.abs(expected).max(), err_msg=row.name)
    repeats = [max(3, int(BATCH_SECONDS / seconds(work, 3))) for work in contenders]
    times = [[seconds(work, count) for work, count in zip(contenders, repeats, strict=True)] for _ in range(ROUNDS)]
    return statistics.median(pair[0] for pair in times), statistics.median(pair[1] for pair in times)


def main(word: str = "") -> None:
    print(f"{nd.build_info()}, {nd.threads()} threads, against NumPy {np.__version__}.")
    print("Each cell: NumPy's time over ours, and our time in microseconds.\n")
    columns = [(dtype, size) for dtype in ("float32", "float64") for size in SHAPES]
    print(f"| {'Op':24} |" + "".join(f" {dtype} {size:8} |" for dtype, size in columns))
    print(f"|{'-' * 26}|" + f"{'-' * 17}:|" * len(columns))
    ratios = []
    for line in zip(*(rows(SHAPES[size], dtype) for dtype, size in columns), strict=True):
        if word in line[0].name:
            cells = [compare(row) for row in line]
            ratios += [theirs / ours for theirs, ours in cells]
            text = "".join(f" {theirs / ours:6.2f} {f'({ours * 1e6:.0f})':>9} |" for theirs, ours in cells)
            print(f"| {line[0].name:24} |{text}", flush=True)
    if ratios:
        print(
            f"\nGeometric mean {statistics.geometric_mean(ratios):.2f} (target {TARGET}), lowest {min(ratios):.2f}.\n"
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
