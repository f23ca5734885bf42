"""Elementwise ops, reductions and casts, beside NumPy and PyTorch."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np

import nativeops as nd
from results import Filter, Group, Result
from timing import Values, Work, check, race, torch

SHAPES = {"1e5": (250, 400), "4e6": (2000, 2000)}
NUMPY = Group(
    "arrays",
    "NumPy",
    "The arrays are 250×400 and 2000×2000, and both libraries get their output supplied. NumPy uses one thread.",
)
EITHER = Group("arrays, best peer", "NumPy or PyTorch", "The same rows, against the faster peer on each.")


class Row(NamedTuple):
    """One op: ours by name, and each peer's as a function of the inputs and `out`."""

    name: str
    op: str
    inputs: tuple[Values, ...]
    numpy: Callable[..., object]
    pytorch: Callable[..., object] | None
    # An array of the result's shape and dtype.
    like: Values
    axes: tuple[int, ...] = ()


def in_torch(name: str, **options: Any) -> Callable[..., object] | None:
    return partial(getattr(torch, name), **options) if torch else None


def rows(shape: tuple[int, int], dtype: str) -> Iterator[Row]:
    random = np.random.default_rng(0)
    x, y = (random.standard_normal(shape).astype(dtype) for _ in range(2))
    positive, columns = np.abs(x) + 0.01, np.asfortranarray(y)
    row, column, number = y[0].copy(), y[:, :1].copy(), np.array(1.5, dtype)

    def elementwise(name: str, op: str, *inputs: Values) -> Row:
        return Row(name, op, inputs, getattr(np, op), in_torch(op), x)

    def reduction(op: str, axis: int | None, function: Callable[..., Any], peer: str, **options: int) -> Row:
        name, axes = (op, ()) if axis is None else (f"{op} along {axis}", (axis,))
        numpy = partial(function, axis=axis, **options)
        return Row(name, op, (x,), numpy, in_torch(peer, dim=axis), np.asarray(numpy(x)), axes)

    def copy(name: str, source: Values, target: str) -> Row:
        like = np.empty(source.shape, target)
        peers = (lambda x, out: np.copyto(out, x, "unsafe"), lambda x, out: out.copy_(x))
        return Row(name, "identity", (source,), *peers, like)

    yield elementwise("add", "add", x, y)
    yield elementwise("multiply by a scalar", "multiply", x, number)
    yield elementwise("divide", "divide", x, positive)
    yield elementwise("add c and f order", "add", x, columns)
    yield elementwise("add a row", "add", x, row)
    yield elementwise("multiply by a column", "multiply", x, column)
    yield elementwise("exp", "exp", x)
    yield elementwise("log", "log", positive)
    yield elementwise("tanh", "tanh", x)
    yield reduction("sum", None, np.add.reduce, "sum")
    for axis in (0, 1):
        yield reduction("sum", axis, np.add.reduce, "sum")
        yield reduction("max", axis, np.maximum.reduce, "amax")
        yield reduction("var", axis, np.var, "var", ddof=1)
        yield reduction("argmax", axis, np.argmax, "argmax")
    yield copy("transposed copy", x.T, dtype)
    yield copy("cast to the other float", x, "float64" if dtype == "float32" else "float32")
    yield copy("cast to int32", x * 100, "int32")
    yield copy("cast to float16", x, "float16")


def rivals(row: Row, label: str) -> list[Work]:
    """nativeops, NumPy and, if it is there, PyTorch. Each has run once, and they agree."""
    out = np.zeros(row.like.shape, row.like.dtype)
    works: list[Work] = [nd.Call(row.op, *row.inputs, out=[out], ints=row.axes)]
    works.append(partial(row.numpy, *row.inputs, out=out))
    if torch and row.pytorch:
        works.append(partial(row.pytorch, *map(torch.from_numpy, row.inputs), out=torch.from_numpy(out)))
    works[0]()
    ours = out.copy()
    for work in works[1:]:
        out[...] = 0
        work()
        check(label, ours, out)
    return works


def results(wanted: Filter) -> Iterator[Result]:
    for dtype, size in itertools.product(("float32", "float64"), SHAPES):
        for row in rows(SHAPES[size], dtype):
            label = f"{row.name}, {dtype} {size}"
            if wanted(NUMPY, label) or wanted(EITHER, label):
                ours, *peers = race(rivals(row, label))
                yield Result(NUMPY, label, ours, peers[0])
                if torch:
                    yield Result(EITHER, label, ours, min(peers))
