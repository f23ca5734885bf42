import numpy as np

from abi import ALL, ALL_AXES
from layouts import sample
from named import Case, Refusal


def marks(*axes):
    def reference(x):
        last = range(-len(axes), 0)
        moved = np.moveaxis(x, axes, last)
        rows = moved.reshape(*moved.shape[: -len(axes)], -1)
        hits = np.arange(rows.shape[-1]) == rows.argmax(-1)[..., None]
        return np.moveaxis(hits.reshape(moved.shape), last, axes).astype(x.dtype)

    return reference


TIED = np.round(sample(4, 5, 6) / 3)

CASES = [
    *(Case("ismax", [TIED], marks(*axes), ints=axes, dtypes=ALL) for axes in [(0,), (-1,), (0, 2)]),
    Case("ismax", [TIED], marks(0, 1, 2)),
    Case("ismax", [sample(1, 7)], marks(0, 1), ints=[ALL_AXES]),
    Case("ismax", [sample(1, 7)], np.ones_like, ints=[0]),
    Case("ismax", [sample()], np.ones_like),
    Case("ismax", [sample(3, 0)], np.ones_like, ints=[1]),
    Case("ismax", [np.array([2**62, 2**62 + 1])], marks(0)),
    Refusal("ismax", [TIED], "axis 3", ints=[3]),
]
