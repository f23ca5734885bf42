"""Times ops that move, index and resample float32 data, beside NumPy. Usage: indexing.py [word in an op]"""

from __future__ import annotations

import statistics
import sys
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

import nativeops as nd
from arrays import BATCH_SECONDS, ROUNDS, Values, seconds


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


def median_seconds(work: Callable[[], object]) -> float:
    repeats = max(3, int(BATCH_SECONDS / seconds(work, 3)))
    return statistics.median(seconds(work, repeats) for _ in range(ROUNDS))


def measure(row: Row) -> tuple[float, float]:
    """The times of nativeops and NumPy. Fails if their results differ."""
    call = nd.Call(row.op, *row.inputs, ints=row.ints)
    np.testing.assert_allclose(call()[0].numpy(), row.numpy(*row.inputs), rtol=1e-5, err_msg=row.op)
    return median_seconds(call), median_seconds(lambda: row.numpy(*row.inputs))


def main(word: str = "") -> None:
    print(f"{nd.build_info()}, {nd.threads()} threads, against NumPy {np.__version__}.")
    print(f"Times are in microseconds.\n\n| {'Op':20} | {'Input':16} | nativeops |     NumPy | Ratio |")
    print(f"|{'-' * 22}|{'-' * 18}|{'-' * 10}:|{'-' * 10}:|{'-' * 6}:|")
    for row in rows():
        if word in row.op:
            ours, theirs = measure(row)
            cells = f"{ours * 1e6:9.0f} | {theirs * 1e6:9.0f} | {theirs / ours:5.2f}"
            print(f"| {row.op:20} | {row.inputs[0].shape!s:16} | {cells} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
