"""Python's operators, against NumPy's."""

import itertools
import operator

import numpy as np
import pytest

import nativeops as nd
from abi import ALL, bfloat16, raw

DTYPES = [*(dtype for dtype in ALL if dtype != bfloat16), np.dtype("c8"), np.dtype("c16")]
ARITHMETIC = [operator.add, operator.sub, operator.mul, operator.truediv]
REAL = [operator.floordiv, operator.mod, operator.pow, operator.eq, operator.ne]
REAL += [operator.lt, operator.le, operator.gt, operator.ge]
BITS = [operator.and_, operator.or_, operator.xor, operator.lshift, operator.rshift]


def assert_like(actual, expected):
    assert isinstance(actual, nd.Array) and (actual.dtype, actual.shape) == (expected.dtype.name, expected.shape)
    if expected.dtype.kind in "fc":
        np.testing.assert_allclose(actual.numpy(), expected, rtol=8 * float(np.finfo(expected.dtype).eps))
    else:
        np.testing.assert_array_equal(actual.numpy(), expected)


@pytest.mark.parametrize("function", [*ARITHMETIC, *REAL, *BITS])
def test_every_pair_of_dtypes_gives_numpys_dtype_and_values(function):
    for a, b in itertools.product(DTYPES, repeat=2):
        x, y = np.array([[7], [-5], [0], [2]]).astype(a), np.array([1, 2, 3]).astype(b)
        if function in [*REAL, *BITS] and function not in (operator.eq, operator.ne) and "c" in a.kind + b.kind:
            with pytest.raises(nd.Error, match=r"dtype (complex|float).* is not supported"):
                function(nd.asarray(x), y)
        elif function in BITS and np.result_type(a, b).kind == "f":
            with pytest.raises(nd.Error, match=r"dtype float.* is not supported"):
                function(nd.asarray(x), y)
        elif not (function is operator.sub and a.kind == b.kind == "b"):
            assert_like(function(nd.asarray(x), y), function(x, y))


@pytest.mark.parametrize("literal", [True, 3, 2.5, 1 - 2j])
@pytest.mark.parametrize("dtype", DTYPES)
def test_a_literal_on_either_side_does_not_widen(dtype, literal):
    x = np.array([1, 2, 4]).astype(dtype)
    for function in [operator.add, operator.mul, operator.truediv]:
        assert_like(function(nd.asarray(x), literal), function(x, literal))
        assert_like(function(literal, nd.asarray(x)), function(literal, x))


def test_bfloat16_promotes_to_what_holds_both():
    x = nd.asarray(np.ones(2, bfloat16))
    dtypes = [(x + other).dtype for other in [1.5, np.ones(2, "i1"), np.ones(2, "f2"), np.ones(2, "i4")]]
    assert dtypes == ["bfloat16", "bfloat16", "float32", "float64"]


def test_floor_division_at_the_edges():
    small = np.array([-128, -127, 127, 5], "i1")
    floats = np.array([1, -1, 0, np.nan, 1e300, 0.3])
    for x, divisors in [(small, [3, -3, -1, 127, -128]), (floats, [0.1, -0.1, 0.0, 3.0, 1e308, np.inf, -np.inf])]:
        for y in divisors:
            assert_like(nd.asarray(x) // y, x // y)
            assert_like(nd.asarray(x) % y, x % y)
    with pytest.raises(nd.Error, match="division by zero"):
        nd.asarray(small) // 0


@pytest.mark.parametrize("dtype", DTYPES)
def test_unary_operators(dtype):
    x = np.array([3, -2, 0]).astype(dtype)
    for function in {"b": [operator.invert], "f": [], "c": []}.get(dtype.kind, [operator.invert]):
        assert_like(function(nd.asarray(x)), function(x))
    for function in [operator.neg, operator.pos, abs] * (dtype.kind != "b"):
        assert_like(function(nd.asarray(x)), function(x))


@pytest.mark.parametrize("left", [(3,), (2, 3), (4, 2, 3), (5, 1, 2, 3), (0, 3)])
@pytest.mark.parametrize("right", [(3,), (3, 2), (4, 3, 2), (1, 3, 1)])
def test_matmul_broadcasts(left, right):
    x, y = (np.arange(np.prod(shape)).reshape(shape) for shape in (left, right))
    assert_like(nd.asarray(x.astype("f4")) @ y, np.asarray(x.astype("f4") @ y))
    assert_like(nd.asarray(x) @ y, np.asarray(x @ y))


def test_in_place_operators_write_to_the_same_memory():
    expected, memory = np.arange(9.0, dtype="f4").reshape(3, 3), np.arange(9.0, dtype="f4").reshape(3, 3)
    x = nd.asarray(memory)
    for function in [operator.iadd, operator.imul, operator.imatmul, operator.isub]:
        assert function(x, x.T) is x
        np.testing.assert_array_equal(memory, function(expected, expected.T))


def test_refusals_change_nothing():
    memory = np.arange(3)
    x = nd.asarray(memory)
    for function, other, cause in [
        (operator.iadd, 0.5, "float64, which a int64 array cannot hold"),
        (operator.iadd, np.ones((2, 3), int), r"shape \[2, 3\]"),
        (operator.imatmul, np.ones((3, 2), int), r"shape \[2\]"),
        (operator.add, np.ones(2), "broadcast"),
        (operator.add, "text", "int64 and string"),
        (operator.matmul, 2, "no scalars"),
    ]:
        with pytest.raises(nd.Error, match=cause):
            function(x, other)
    assert memory.tolist() == [0, 1, 2]
    assert raw.nd_operator(b"<>", x, x, np.zeros(1, np.uintp)) and b'unknown operator "<>"' in raw.nd_last_error()
    assert operator.eq(x, None) is False
    with pytest.raises(TypeError):
        x + object()
