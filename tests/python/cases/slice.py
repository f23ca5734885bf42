import numpy as np

from abi import ALL
from layouts import sample
from named import DY, Case, Gradient, Refusal

X = sample(4, 5, 6)


def spelled(index):
    """The five masks, and the begins, ends and strides, of a Python index."""
    index = index if isinstance(index, tuple) else (index,)
    tests = [
        lambda entry: isinstance(entry, slice) and entry.start is None,
        lambda entry: entry is ...,
        lambda entry: isinstance(entry, slice) and entry.stop is None,
        lambda entry: entry is None,
        lambda entry: isinstance(entry, int),
    ]
    masks = [sum(test(entry) << k for k, entry in enumerate(index)) for test in tests]
    spans = [slice(entry, entry + 1) if isinstance(entry, int) else entry for entry in index]
    fields = {"start": 0, "stop": 0, "step": 1}
    return masks, [[getattr(span, field, None) or default for span in spans] for field, default in fields.items()]


def strided(index, **options):
    masks, lists = spelled(index)
    ints = [*masks, *np.ravel(lists)]
    yield Case("strided_slice", [X], lambda x: x[index], ints=ints, **options)
    yield Case("strided_slice", [X, *map(np.array, lists)], lambda x, *_: x[index], ints=masks, **options)
    if X[index].size:
        yield Gradient("strided_slice_bp", [X, DY], ints=ints, **options)


def placed(x, dy, index):
    dx = np.zeros_like(x)
    dx[index] = dy
    return dx


CASES = [
    Case("slice", [X], lambda x: x[1:3, :, 2:3], ints=[1, 0, 2, 2, -1, 1], dtypes=ALL),
    Case("slice", [X, np.array([3, 1, 0]), np.array([1, 2, -1])], lambda x, *_: x[3:, 1:3]),
    Case("slice", [sample(3)], lambda x: x[3:], ints=[3, 0]),
    Refusal("slice", [sample(3)], "begin 2 and size 2", ints=[2, 2]),
    Refusal("slice", [sample(3)], "begin -1", ints=[-1, 1]),
    Refusal("slice", [X], "a begin and a size for each axis", ints=[0, 0, 0, 1]),
    Case("slice_bp", [sample(5), sample(2)], lambda x, dy: placed(x, dy, np.s_[1:3]), ints=[1, 2]),
    Gradient("slice_bp", [X, np.array([3, 1, 0]), np.array([1, 2, -1]), DY]),
    Case(
        "slice_bp",
        [sample(2, 3), np.empty((0, 0, 14))],
        lambda x, _: np.zeros_like(x),
        ints=[1, 0, 0, 3],
    ),
    Refusal("slice_bp", [sample(5), sample(3)], r"result has shape \[2\]", ints=[1, 2]),
    Case("strided_slice", [X], lambda x: x[1:3, 0:5:2], ints=[0] * 5 + [1, 0, 3, 5, 1, 2], dtypes=ALL),
    *strided(np.s_[1:, :4:3, 2]),
    *strided(np.s_[1, 2, -1]),
    *strided(np.s_[None, 1:3, None]),
    *strided(np.s_[::-1, 3:0:-2], stock="mishandles negative strides"),
    *strided(np.s_[..., 1:-1], stock="mishandles a negative end after an ellipsis"),
    *strided(np.s_[2, ..., None, ::4]),
    *strided(np.s_[-9:9]),
    *strided(np.s_[3:1]),
    Refusal("strided_slice", [X], "step 0", ints=[0] * 5 + [0, 1, 0]),
    Refusal("strided_slice", [X], "index 4 is out of range", ints=[0, 0, 0, 0, 1, 4, 5, 1]),
    Refusal("strided_slice", [X], "differ in number", ints=[0] * 5 + [0, 0, 1, 1]),
    Refusal("strided_slice", [sample(3)], "along 2 axes", ints=[0] * 5 + [0, 0, 1, 1, 1, 1]),
    Case(
        "strided_slice_bp",
        [sample(6, 2), sample(3, 2), np.array([0]), np.array([5]), np.array([2])],
        lambda x, dy, *_: placed(x, dy, np.s_[0:5:2]),
        ints=[0] * 5,
    ),
    Case(
        "create_view",
        [
            X,
            np.array([0, 1, 1, 2, 1]),
            np.array([3, 1, 10, 1]),
            np.array([2, 0, 1, 1]),
            np.array([1, 2, 1, 1, 5, 2, 1]),
        ],
        lambda x, *_: x[2, None, :, 1:6:2],
        stock="gives the shape of input 0",
    ),
    Refusal("create_view", [X, np.array([4])], "describes no index"),
    Refusal("strided_slice", [X, *[np.ones(1025, "i4")] * 2], "1024 values at most", ints=[0] * 5),
]
