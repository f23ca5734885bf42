"""Operands as CBLAS and LAPACKE take them."""

import functools
import os
import re
import zlib

import numpy as np
import pytest

from abi import HEADER, bfloat16, c

ROW, COLUMN = 101, 102
PLAIN, TRANS, CONJ = 111, 112, 113
UPPER, LOWER = 121, 122
NON_UNIT, UNIT = 131, 132
LEFT, RIGHT = 141, 142
OPS = {PLAIN: lambda a: a, TRANS: lambda a: a.T, CONJ: lambda a: a.T.conj()}
DTYPES = dict(zip("sdczhb", map(np.dtype, ["f4", "f8", "c8", "c16", "f2", bfloat16]), strict=True))

both_layouts = pytest.mark.parametrize("layout", [ROW, COLUMN], ids=["row", "column"])
built_in_only = pytest.mark.skipif(b"built-in" not in c.nd_build_info(), reason="OpenBLAS has its own behaviour")


@functools.cache
def _generator(test):
    """Each test draws the same numbers, whichever tests ran before it."""
    return np.random.default_rng(zlib.crc32(test.encode()))


def random(kind, *shape):
    """New values that `kind` holds exactly, in double precision."""
    parts = _generator(os.environ["PYTEST_CURRENT_TEST"]).uniform(-1, 1, (2, *shape))
    values = parts[0] + 1j * parts[1] if kind in "cz" else parts[0]
    return np.asarray(values).astype(DTYPES[kind]).astype(values.dtype)


def factor(kind, value):
    """A real factor goes by value, and a complex one by address."""
    return np.array(value, DTYPES[kind]) if kind in "cz" else float(value)


class Vector:
    """`values` an increment apart, among NaNs. `*vector` gives the address and the increment."""

    def __init__(self, kind, values, increment=1):
        self.memory = np.full(len(values) * abs(increment), np.nan, DTYPES[kind])
        self.values, self.increment = self.memory[:: abs(increment)][:: np.sign(increment)], increment
        self.values[:] = values

    def __iter__(self):
        return iter((self.memory, self.increment))


class Matrix:
    """`values` in `layout`, padded with NaNs. `*matrix` gives the address and the leading dimension."""

    def __init__(self, kind, values, layout):
        lines = values if layout == ROW else values.T
        self.memory = np.full((lines.shape[0], lines.shape[1] + 3), np.nan, DTYPES[kind])
        self.values = self.memory[:, :-3] if layout == ROW else self.memory[:, :-3].T
        self.values[...] = values

    def __iter__(self):
        return iter((self.memory, self.memory.shape[1]))

    def result(self):
        assert np.isnan(self.memory[:, -3:]).all(), "the padding was written"
        return self.values.astype(np.result_type(self.values.dtype, "f8"))


def parameters(name):
    """The names of an export's parameters."""
    listed = re.search(rf"\b{name}\(([^()]*)\);", HEADER)[1]
    return [re.search(r"\w+$", parameter.strip())[0] for parameter in listed.split(",")]


def in_triangle(n, uplo):
    return np.tri(n, dtype=bool) if uplo == LOWER else np.tri(n, dtype=bool).T


def assert_close(kind, actual, expected, scale=1.0):
    """Equal to a few roundings of numbers as large as `scale`, with NaNs in the same places."""
    epsilon = {"s": 2**-23, "c": 2**-23, "d": 2**-52, "z": 2**-52, "h": 2**-13, "b": 2**-10}[kind]
    actual = np.asarray(actual).astype(complex)
    assert actual.shape == np.shape(expected)
    np.testing.assert_allclose(actual, expected, rtol=8 * epsilon, atol=8 * epsilon * scale)
