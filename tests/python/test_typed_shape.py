"""Ops that move elements, against NumPy."""

import numpy as np
import pytest

from typed import DTYPES, check, refused, tied

X = tied((2, 3), "f8")

# The op, the shape of its input, and its parameters in the order of NumPy's function.
MOVES = [
    *[(op, shape, {"k": k}) for op in ("tril", "triu") for shape in [(2, 3, 4), (3,), (0, 2)] for k in (0, 1, -2, 9)],
    *[("tile", shape, {"repetitions": n}) for shape in [(2, 3), (), (0,)] for n in (2, (), (2, 1, 3), (0, 2))],
    *[("flip", (2, 3, 4), {"axis": axis}) for axis in (None, -1, (0, 2), ())],
    ("flip", (), {}),
    ("flip", (0, 2), {}),
    *[("roll", (2, 3, 4), {"shift": n, "axis": axis}) for n in (1, -7, (1, 6)) for axis in (None, -1, (1, 2), (1, 1))],
    ("roll", (2, 3), {"shift": 1, "axis": ()}),
    ("roll", (), {"shift": 1}),
    ("roll", (0, 2), {"shift": 1, "axis": 0}),
]


@pytest.mark.parametrize(("op", "shape", "parameters"), MOVES, ids=str)
def test_moves(op, shape, parameters):
    for dtype in DTYPES:
        x = tied(shape, dtype)
        check(op, [x], getattr(np, op)(x, *parameters.values()), **parameters)


def test_a_triangle_has_zeros_in_place_of_nan_and_takes_any_diagonal():
    x = np.full((2, 2), np.nan)
    check("tril", [x], np.tril(x))
    check("tril", [x], np.zeros((2, 2)), k=-(2**63))
    check("triu", [x], np.zeros((2, 2)), k=2**63 - 1)


@pytest.mark.parametrize("first", DTYPES)
@pytest.mark.parametrize("second", ["f4", "i1", "u8", "?", "c8"])
def test_joining_promotes(first, second):
    x, y = tied((2, 3), first), tied((2, 3), second, seed=1)
    for arrays, axis in [([x, y, x], 0), ([x, y[:, :1]], -1), ([x, y[:0]], 0), ([x[:0], y[:0]], 1), ([x], 0)]:
        check("concat", arrays, np.concat(arrays, axis=axis), axis=axis)
    for arrays, axis in [([x, y, x], 0), ([x, y], -1), ([x[:0], y[:0]], 1), ([x[0, 0], y[0, 0]], 0)]:
        check("stack", arrays, np.stack(arrays, axis), axis=axis)


@pytest.mark.parametrize("dtype", DTYPES)
def test_repeat(dtype):
    for shape, repeats, axis in [
        ((2, 3), 2, None),
        ((2, 3), np.arange(6, dtype="u1"), None),
        ((2, 3), np.array([2, 0, 1]), -1),
        ((2, 3), np.array([3]), 0),
        ((2, 3), 0, 1),
        ((0, 3), np.zeros(0, "i4"), 0),
        ((), 3, None),
    ]:
        x = tied(shape, dtype)
        check("repeat", [x, np.asarray(repeats)], np.repeat(x, repeats, axis), axis=axis)


def test_ops_that_only_share_a_name_with_numpy_share_its_meaning():
    x, y = np.arange(3), np.arange(2.0)
    check("meshgrid", [x, y], tuple(np.meshgrid(x, y)))
    check("split", [X], tuple(np.split(X, 3, -1)), sections=3, axis=-1)
    check("unstack", [X], tuple(X))
    check("reshape", [X], X.reshape(3, -1), shape=(3, -1))
    check("permute_dims", [X], X.T)
    check("broadcast_to", [x], np.broadcast_to(x, (2, 3)), shape=(2, 3))
    check("tri", [], np.tri(3, 4, -1), n_rows=3, n_cols=4, k=-1)


@pytest.mark.parametrize(
    "case",
    [
        ("tril", [np.array(1)], {}, "no rows"),
        ("concat", [np.array(1), np.array(2)], {}, "no axis"),
        ("concat", [X, X.T], {}, r"\[2, 3\] and \[3, 2\]"),
        ("stack", [X, X], {"axis": -4}, "axis -4"),
        ("tile", [X], {"repetitions": -1}, "negative"),
        ("tile", [X], {"repetitions": [1] * 40}, "rank 40"),
        ("repeat", [X, np.array([1, 2])], {}, "1 or 6 counts"),
        ("repeat", [X, np.array(1.0)], {}, "integers"),
        ("repeat", [X, np.array(-1)], {}, "-1 is negative"),
        ("roll", [X], {"shift": (1, 2, 3), "axis": (0, 1)}, "3 shifts do not match 2 axes"),
        ("flip", [X], {"axis": (0, -2)}, "twice"),
        ("pad_axes", [X], {"widths": (1, 1)}, "two widths for each axis"),
        ("space_to_batch", [X], {"blocks": 1, "margins": 0}, "two margins"),
    ],
)
def test_refusals(case):
    refused(*case)
