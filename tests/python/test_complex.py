"""Complex arrays against NumPy."""

import itertools
import re
from fractions import Fraction

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import nativeops as nd
from abi import threads
from layouts import LAYOUTS, arranged, assert_only_view_written, garbage

COMPLEX = ["complex64", "complex128"]
ARITHMETIC = {"add": np.add, "subtract": np.subtract, "multiply": np.multiply, "divide": np.divide}
every_dtype = pytest.mark.parametrize("dtype", COMPLEX)


def numbers(shape, dtype, seed=0):
    """Random complex numbers at an address that is aligned only for one of their parts."""
    count, part = int(np.prod(shape)), np.empty(0, dtype).real.dtype
    parts = np.random.default_rng(seed).normal(size=2 * count + 1).astype(part)
    return parts[1:].view(dtype).reshape(shape)


@every_dtype
def test_complex_arrays_are_shared_copied_and_cast(dtype):
    values = numbers((37, 70), dtype)
    assert np.shares_memory(nd.asarray(values).numpy(), values)
    for view in values, values.T, values[::2, ::-3], np.broadcast_to(values[:, :1], (37, 20)):
        for target in COMPLEX:
            assert_array_equal(nd.asarray(view).astype(target).numpy(), view.astype(target), strict=True)
        for order in "cf":
            assert_array_equal(nd.asarray(view).copy(order).numpy(), view, strict=True)


@every_dtype
def test_complex_casts_from_reals_and_to_bool(dtype):
    for real in "bool", "uint8", "int64", "float16", "float32", "float64":
        values = np.arange(40).astype(real)
        assert_array_equal(nd.asarray(values).astype(dtype).numpy(), values.astype(dtype), strict=True)
    values = np.array([0, 1j, 2, -0.0, np.nan], dtype)
    assert_array_equal(nd.asarray(values).astype("bool").numpy(), values.astype(bool), strict=True)
    with pytest.raises(nd.Error, match="real part or the magnitude"):
        nd.asarray(values).astype("float64")


def assert_close(actual, expected, scale=0):
    tolerance = 4 * np.finfo(expected.dtype).eps
    assert_allclose(np.asarray(actual), expected, rtol=tolerance, atol=tolerance * scale, strict=True)


@every_dtype
def test_complex_parts_are_views(dtype):
    values = numbers((4, 6), dtype)[::-1, ::2]
    array = nd.zeros(values.shape, dtype)
    array.real.assign(nd.asarray(values).real)
    array.imag.assign(nd.asarray(values).imag)
    assert_array_equal(array.numpy(), values, strict=True)
    assert_array_equal(array.index(0, 1).index(0, 2).imag.numpy(), values[1, 2].imag, strict=True)
    assert_array_equal(nd.zeros((0, 2), dtype).imag.numpy(), np.zeros((0, 2), dtype).imag, strict=True)
    assert_array_equal(array.real.real.numpy(), values.real)
    with pytest.raises(nd.Error, match="not complex"):
        _ = array.real.imag


@every_dtype
@pytest.mark.parametrize("op", ARITHMETIC)
def test_complex_arithmetic_on_any_views(op, dtype):
    x = numbers((3, 20, 30), dtype)
    for layout, shape in itertools.product(LAYOUTS, [x.shape, (20, 1), (30,), ()]):
        y, out = numbers(shape, dtype, seed=1), garbage(x.shape, dtype, layout)
        with threads(2, threshold=1):
            nd.run(op, arranged(x, layout), y, out=out)
        assert_close(out, ARITHMETIC[op](x, y))
        assert_only_view_written(out)
    x, expected = x.copy(), ARITHMETIC[op](x, x[::-1])
    assert_close(nd.run(op, x, x[::-1], out=x), expected)
    assert nd.run(op, x[:0], y).shape == (0, 20, 30)


@every_dtype
@pytest.mark.parametrize("op", ARITHMETIC)
def test_complex_arithmetic_promotes_as_numpy_does(op, dtype):
    x = numbers((4, 5), dtype)
    for other in ["?", "i1", "u2", "i4", "i8", "f2", "f4", "f8", *COMPLEX]:
        y = np.arange(1, 6).astype(other)
        assert_close(nd.run(op, x, y), ARITHMETIC[op](x, y))
        assert_close(nd.run(op, y, x), ARITHMETIC[op](y, x))


@every_dtype
def test_complex_division_and_magnitude_at_the_ends_of_the_range(dtype):
    info = np.finfo(dtype)
    for size in info.max / 4, info.max / 1e9, info.tiny, info.smallest_subnormal * 4:
        values = np.array([complex(a * float(size), b * float(size)) for a, b in [(3, 4), (-4, 1), (0, 2)]], dtype)
        for x, y in itertools.product(values, values):
            a, b, c, d = (Fraction(float(part)) for part in (x.real, x.imag, y.real, y.imag))
            exact = complex((a * c + b * d) / (c * c + d * d), (b * c - a * d) / (c * c + d * d))
            assert_close(nd.run("divide", x, y), np.array(exact, dtype))
        assert_close(nd.run("abs", values), np.hypot(values.real, values.imag))
    special = np.array([0, 1 - 2j, complex(np.inf, 1), complex(np.nan, 0), complex(np.nan, -np.inf)], dtype)
    assert_close(nd.run("abs", special), np.abs(special))
    assert_close(nd.run("divide", special[:, None], special), special[:, None] / special)


@every_dtype
@pytest.mark.parametrize("layout", LAYOUTS)
def test_complex_conjugate_magnitude_and_sum(layout, dtype):
    x = arranged(numbers((3, 20, 30), dtype), layout)
    assert_array_equal(nd.run("conj", x).numpy(), x.conj(), strict=True)
    assert_array_equal(nd.run("conj", x.real).numpy(), x.real, strict=True)
    assert_close(nd.run("abs", x), np.abs(x))
    for axes, keep in itertools.product([(0,), (-1,), (0, 2), (0, 1, 2)], [False, True]):
        expected = np.asarray(x.sum(axes, "c16", keepdims=keep)).astype(dtype)
        assert_close(nd.reduce("sum", x, axes, keep), expected, scale=30)
    assert_array_equal(nd.reduce("sum", x[:0], 0).numpy(), x[:0].sum(0), strict=True)
    expected = x.sum(0)
    assert_close(nd.reduce("sum", x, 0, out=x[1]), expected, scale=3)


@every_dtype
def test_complex_elements_are_moved_like_any_other(dtype):
    x = numbers((4, 4), dtype)
    for actual, expected in [
        (nd.run("concat", x, x, ints=[1]), np.hstack([x, x])),
        (nd.run("stack", x, x), np.stack([x, x])),
        (nd.run("gather", x, [3, 0], ints=[1]), x[:, [3, 0]]),
        (nd.run("reverse", x, ints=[0]), x[::-1]),
        (nd.run("tile", x, ints=[2, 3]), np.tile(x, (2, 3))),
        (nd.run("pad", x, [[1, 0], [0, 2]], ints=[0]), np.pad(x, [[1, 0], [0, 2]])),
        (nd.run("flatten", x, ints=[ord("f")]), x.ravel("F")),
        (nd.run("diag", x[0]), np.diag(x[0])),
    ]:
        assert_array_equal(actual.numpy(), expected, strict=True)


def test_a_complex_result_is_not_stored_in_a_real_output():
    x, out = numbers((3,), "c8"), np.zeros(3, "f4")
    for op, inputs, ints in ("add", [x, x], []), ("conj", [x], []), ("sum", [np.stack([x, x])], [0]):
        with pytest.raises(nd.Error, match=f"{op}: .*real part or the magnitude"):
            nd.run(op, *inputs, out=out, ints=ints)
    assert not out.any()


# Ops that do not read the values of their inputs.
BLIND = re.compile(r"fill|ones_|zeros|shape|size|rank$|is_numeric|print_affinity|[gs]et_seed")


def test_no_op_drops_an_imaginary_part_or_fails_obscurely():
    """Every op either refuses complex inputs or gives a result that depends on their imaginary parts."""
    inputs = [numbers((3, 3), "c16", seed) for seed in range(3)]
    for op, count, ints in itertools.product(nd.op_names(), (1, 2, 3), ([], [0])):
        try:
            result = nd.run(op, *inputs[:count], ints=ints, floats=[0.5] * len(ints)).numpy()
        except nd.Error as error:
            assert "internal" not in str(error), op
            continue
        # A mask is tested for zero, and a magnitude is real.
        if op not in ("abs", "transform_same.Abs", "Where", "where_np") and not BLIND.match(op) and result.size:
            assert result.imag.any(), op
