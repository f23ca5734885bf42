"""One op of each family that moves, indexes or resamples data, beside NumPy."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

import nativeops as nd
from results import Filter, Group, Result
from timing import Values, check, race

GROUP = Group("indexing", "NumPy", "On a 512×256 matrix, or four images of 128×128×3. NumPy allocates its results.")


class Row(NamedTuple):
    op: str
    inputs: Sequence[Values]
    ints: Sequence[int]
    # The op's first output, from the inputs.
    numpy: Callable[..., Values]


def added_at(table: Values, indices: Values, updates: Values) -> Values:
    result = table.copy()
    np.add.at(result, indices, updates)
    return result


def halved(images: Values) -> Values:
    total: Values = images[:, ::2, ::2] + images[:, ::2, 1::2] + images[:, 1::2, ::2] + images[:, 1::2, 1::2]
    return total / 4


def rows() -> Iterator[Row]:
    random = np.random.default_rng(0)
    matrix, images = random.random((512, 256), np.float32), random.random((4, 128, 128, 3), np.float32)
    ids, grey = random.integers(0, 32, 512), np.array([[0.2989], [0.587], [0.114]], np.float32)
    yield Row("permute", [images], [0, 3, 1, 2], lambda x: x.transpose(0, 3, 1, 2).copy())
    yield Row("strided_slice", [matrix], [0] * 7 + [512, 256, 2, 2], lambda x: x[::2, ::2].copy())
    yield Row("onehot", [ids], [-1, 32], lambda x: np.eye(32, dtype=np.float32)[x])
    yield Row("scatter_add", [matrix, ids, matrix], [], added_at)
    yield Row("unsorted_segment_sum", [matrix, ids], [32], lambda x, at: added_at(np.zeros_like(x[:32]), at, x))
    yield Row("histogram", [matrix.astype(np.float64)], [20], lambda x: np.histogram(x, 20)[0])
    yield Row("top_k", [matrix], [5], lambda x: np.sort(x)[:, :-6:-1])
    yield Row("resize_area", [images], [64, 64], halved)
    yield Row("rgb_to_grs", [images], [], lambda x: x @ grey)


def results(wanted: Filter) -> Iterator[Result]:
    for row in rows():
        if wanted(GROUP, row.op):
            call, numpy = nd.Call(row.op, *row.inputs, ints=row.ints), partial(row.numpy, *row.inputs)
            check(row.op, call()[0].numpy(), numpy())
            ours, theirs = race([call, numpy])
            yield Result(GROUP, row.op, ours, theirs)
