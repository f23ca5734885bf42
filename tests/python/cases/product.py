import itertools

import numpy as np

from abi import FLOATS, INTEGERS, NUMBERS, Nothing
from layouts import sample
from named import DY, Case, Gradient, Refusal


def exactly(product):
    """`product` in float64, or in wrapping 64-bit integers, and then in the dtype of its inputs."""

    def expect(x, y):
        wide = "f8" if x.dtype in FLOATS else "u8"
        return np.asarray(product(x.astype(wide), y.astype(wide))).astype(x.dtype)

    return expect


def whole(*shape, seed=0):
    """Small integers, whose products sum exactly in every order."""
    return np.asarray(np.trunc(sample(*shape, seed=seed)))


def matmul(x, y, product=np.matmul, dtypes=FLOATS[:2], **arguments):
    return Case("matmul", [whole(*x), whole(*y, seed=1)], exactly(product), dtypes=dtypes, **arguments)


def tensordot(x, y, of_x, of_y, dtypes=FLOATS[:2]):
    expect = exactly(lambda x, y: np.tensordot(x, y, (of_x, of_y)))
    ints = [len(of_x), *of_x, len(of_y), *of_y]
    return Case("tensormmul", [whole(*x), whole(*y, seed=1)], expect, ints=ints, dtypes=dtypes, order="c")


BROADCAST = [
    ((2, 1, 3, 4), (5, 4, 6)),
    ((4, 2, 3), (3, 5)),
    ((2, 3), (4, 3, 5)),
    ((1, 2, 3), (4, 3, 5)),
    ((3,), (2, 4, 3, 5)),
    ((2, 4, 5, 3), (3,)),
]
NO_BROADCAST = "does not broadcast the leading axes"
HUGE = np.array([[2**62 + 1, -3], [2**53 + 1, 2**31]])

CASES = [
    matmul((3, 4), (4, 5), dtypes=NUMBERS, order="c"),
    matmul((37, 70), (70, 29), dtypes=NUMBERS),
    matmul((7,), (7,), dtypes=NUMBERS),
    matmul((70,), (70, 33), dtypes=NUMBERS),
    matmul((33, 70), (70,), dtypes=NUMBERS),
    matmul((2, 3, 4, 5), (2, 3, 5, 6), dtypes=NUMBERS),
    matmul((9, 1), (1, 20)),
    matmul((1, 1), (1, 1)),
    matmul((3, 0), (0, 4), dtypes=NUMBERS),
    matmul((2, 3, 0), (2, 0, 4)),
    matmul((0,), (0,)),
    matmul((0, 3), (3, 4)),
    matmul((0, 2, 3), (0, 3, 4)),
    matmul((4, 3), (4, 5), lambda x, y: x.T @ y, ints=[1]),
    matmul((2, 3, 4), (2, 5, 4), lambda x, y: x @ y.mT, ints=[0, 1]),
    matmul((2, 4, 3), (2, 4, 5), lambda x, y: (x.mT @ y).mT, ints=[1, 0, 1]),
    matmul((4,), (5, 4), lambda x, y: x @ y.T, ints=[1, 1, 1]),
    matmul((3, 4), (4, 5), lambda x, y: 3 * x @ y, floats=[3, 0], dtypes=NUMBERS),
    *[matmul(x, y, dtypes=NUMBERS, stock=NO_BROADCAST) for x, y in BROADCAST],
    matmul((0, 1, 2, 3), (4, 3, 5), stock=NO_BROADCAST),
    matmul((2, 1, 3, 0), (5, 0, 4), dtypes=NUMBERS, stock=NO_BROADCAST),
    matmul((2, 1, 4, 3), (5, 6, 4), lambda x, y: (x.mT @ y.mT).mT, ints=[1, 1, 1], stock=NO_BROADCAST),
    Case("matmul", [HUGE, HUGE], np.matmul),
    *[
        Case("matmul", [sample(m, k), sample(k, n)], exactly(np.matmul), dtypes=FLOATS[:2], ulps=8, scale=9 * k)
        for m, k, n in [(150, 130, 170), (2, 784, 256), (700, 600, 5), (1, 900, 300), (5, 9000, 7)]
    ],
    Refusal("matmul", [sample(2, 3), sample(4, 5)], r"\[2, 3\] and \[4, 5\].*inner"),
    Refusal("matmul", [sample(2, 3), sample(3, 5)], r"\[2, 3\] transposed", ints=[1]),
    Refusal("matmul", [sample(2, 2, 3), sample(4, 3, 5)], "leading axes"),
    Refusal("matmul", [sample(), sample(1)], "scalar"),
    Refusal("matmul", [sample(2), np.arange(2)], "float64.*int64"),
    Refusal("matmul", [np.ones(2, bool), np.ones(2, bool)], "bool"),
    Refusal("matmul", [HUGE, HUGE], "alpha.*0.5", floats=[0.5]),
    tensordot((3, 4, 5), (4, 3, 2), [1, 0], [0, 1], dtypes=FLOATS + INTEGERS[2:4]),
    tensordot((2, 3, 4), (5, 4, 6), [-1], [1]),
    tensordot((2, 3), (4,), [], []),
    tensordot((), (4,), [], []),
    tensordot((2, 3), (3, 2), [0, 1], [1, 0]),
    tensordot((2, 0), (0, 3), [1], [0]),
    Refusal("tensormmul", [sample(2, 3), sample(2, 3)], r"axes \[1\] of \[2, 3\]", ints=[1, 1, 1, 0]),
    Refusal("tensormmul", [sample(2, 2), sample(2, 2)], "repeated", ints=[2, 0, -2, 2, 0, 1]),
    Refusal("tensormmul", [sample(2, 2), sample(2, 2)], "5 axes", ints=[5, 0]),
    Refusal("tensormmul", [sample(2, 2), sample(2, 2)], "axes of y", ints=[1, 0]),
    Refusal("tensormmul", [sample(2, 2), sample(2, 2)], "axis 2", ints=[1, 2, 1, 0]),
    Refusal("tensormmul", [Nothing("f8"), sample(2)], "empty", ints=[0, 0]),
    *[
        Gradient("matmul_bp", [sample(2, *(3, 4)[:: 1 - 2 * x]), sample(2, *(4, 5)[:: 1 - 2 * y]), DY], ints=[x, y, z])
        for x, y, z in itertools.product((0, 1), repeat=3)
    ],
    *[
        Gradient("matmul_bp", [sample(*x), sample(*y, seed=1), DY], stock="wrong for a scalar result" * (y == (4,)))
        for x in [(4,), (1, 4)]
        for y in [(4,), (4, 3)]
    ],
    *[Gradient("matmul_bp", [sample(*x), sample(*y, seed=1), DY], stock=NO_BROADCAST) for x, y in BROADCAST],
    Gradient("matmul_bp", [sample(2, 1, 4, 3), sample(5, 2, 4), DY], ints=[1, 1, 1], stock=NO_BROADCAST),
    Gradient("matmul_bp", [sample(3, 4), sample(4, 5), DY], floats=[0.5]),
    Case(
        "matmul_bp",
        [sample(3, 4), sample(4, 5), np.array(2.0)],
        lambda x, y, _: [np.full((3, 5), 2) @ y.T, x.T @ np.full((3, 5), 2)],
        ulps=4,
        scale=36,
    ),
    Refusal("matmul_bp", [sample(3, 4), sample(4, 5), sample(3, 4)], r"\[3, 5\]"),
    Gradient(
        "tensormmul_bp",
        [sample(2, 3, 4), sample(4, 5, 2), DY],
        ints=[2, 2, 0, 2, 0, 2],
        stock="ignores the order of the axes",
    ),
    Gradient(
        "tensormmul_bp",
        [sample(2, 3), sample(3, 2), DY],
        ints=[2, 0, 1, 2, 1, 0],
        stock="ignores the order of the axes",
    ),
]
