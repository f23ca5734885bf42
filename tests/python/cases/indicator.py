import numpy as np

from named import Case, Refusal

INDICES, LENGTHS = np.array([[0, 3, -1], [2, 4, 2]]), np.array([[1, 3], [0, 2]], "i4")


def marks(indices, depth=4):
    return indices[..., None] == np.arange(depth)


def below(lengths, width):
    return np.arange(width) < lengths[..., None]


CASES = [
    Case("onehot", [INDICES], lambda x: marks(x).astype("f4"), ints=[-1, 4]),
    Case(
        "onehot",
        [INDICES * 1.0],
        lambda x: np.where(marks(x), 5.0, -2).swapaxes(1, 2),
        ints=[1, 4],
        floats=[5, -2],
        dargs=["f8"],
    ),
    Case("onehot", [INDICES], lambda x: np.moveaxis(marks(x), 2, 0).astype("i4"), ints=[0, 4], dargs=["i4"]),
    Case("onehot", [np.array(1), np.array(3), np.array(2.0), np.array(0.5)], lambda *_: np.array([0.5, 2, 0.5], "f4")),
    Case("onehot", [INDICES[:0]], lambda x: marks(x).astype("f4"), ints=[-1, 4]),
    Refusal("onehot", [INDICES], "depth 0", ints=[-1, 0]),
    Refusal("onehot", [INDICES], "axis 3", ints=[3, 4]),
    Case("sequence_mask", [LENGTHS], lambda x: below(x, 3)),
    Case("sequence_mask", [LENGTHS], lambda x: below(x, 5).astype("f4"), ints=[5], dargs=["f4"]),
    Case("sequence_mask", [LENGTHS], lambda x: below(x, 3), ints=[2]),
    Case("sequence_mask", [LENGTHS, np.array(4)], lambda x, _: below(x, 4).astype("i4"), ints=[9]),
]
