"""What the case table cannot say about `matmul`: outputs that are read, copies, and complex numbers."""

import itertools

import numpy as np
import pytest

import nativeops as nd
from abi import NUMBERS, threads
from layouts import LAYOUTS, arranged, as_dtype, assert_only_view_written, sample


def whole(dtype, *shape, seed=0):
    values = np.trunc(sample(*shape, low=-3, high=3, seed=seed))
    return (values + 1j * np.roll(values, 1)).astype(dtype) if dtype.kind == "c" else as_dtype(values, dtype)


@pytest.mark.parametrize("dtype", [*NUMBERS, np.dtype("c8"), np.dtype("c16")], ids=str)
@pytest.mark.parametrize("layout", LAYOUTS)
def test_beta_scales_the_output(dtype, layout):
    for x, y in [((19, 6), (6, 21)), ((2, 5, 3), (2, 3, 4)), ((6,), (6, 9)), ((6,), (6,)), ((3, 0), (0, 2))]:
        x, y = arranged(whole(dtype, *x), layout), whole(dtype, *y, seed=1)
        product = x.astype(complex) @ y.astype(complex)
        z = arranged(whole(dtype, *product.shape, seed=2), layout)
        expected = 2 * product + 3 * z.astype(complex)
        nd.run("matmul", x, y, out=z, floats=[2, 3])
        np.testing.assert_array_equal(z.astype(complex), expected)
        assert_only_view_written(z)


@pytest.mark.parametrize("size", [1, 5, 40, 300, 1000])
def test_with_beta_zero_the_output_is_not_read(size):
    x, z = whole(np.dtype("f4"), size, size), np.full((size, size), np.nan, "f4")
    nd.run("matmul", x, x, out=z)
    np.testing.assert_array_equal(z, x @ x)


def test_an_output_that_the_library_allocates_starts_as_zeros():
    x = whole(np.dtype("f8"), 9, 9)
    for _ in range(3):
        np.testing.assert_array_equal(nd.run("matmul", x, x, floats=[1, 1]), x @ x)


def test_an_output_of_another_dtype_gets_the_converted_result():
    x, z = np.full((2, 2), 100, "i1"), np.empty((2, 2))
    nd.run("matmul", x, x, out=z)
    np.testing.assert_array_equal(z, x @ x)


@pytest.mark.parametrize("dtype", ["f4", "f8"])
def test_no_layout_is_copied(dtype):
    values = whole(np.dtype(dtype), 40, 40)
    before = nd.stats().bytes_copied
    for layouts in itertools.product(LAYOUTS, repeat=3):
        x, y, z = (arranged(values, layout) for layout in layouts)
        nd.run("matmul", x, y, out=z)
        np.testing.assert_array_equal(z, values @ values)
    assert nd.stats().bytes_copied == before


# Few rows, few columns, a deep inner axis, many blocks, and sizes that leave part of a register.
PRODUCTS = [(7, 300, 203), (48, 70, 1100), (2100, 70, 33), (25, 4500, 20), (270, 260, 530), (64, 40, 64), (2, 3, 2)]
# A vector on either side.
PRODUCTS += [(1, 600, 2100), (9000, 40, 1)]


@pytest.mark.parametrize("dtype", [np.dtype("f4"), np.dtype("f8")], ids=str)
@pytest.mark.parametrize(("m", "k", "n"), PRODUCTS)
def test_every_way_of_reading_the_factors(dtype, m, k, n):
    x, y, z = whole(dtype, m, k), whole(dtype, k, n, seed=1), whole(dtype, m, n, seed=2)
    product = x @ y
    mixed = [*itertools.product("cf", repeat=3), *[[layout] * 3 for layout in ("strided", "reversed", "block")]]
    for layouts, beta in itertools.product(mixed, (0, 3)):
        a, b, c = map(arranged, (x, y, z), layouts)
        nd.run("matmul", a, b, out=c, floats=[2, beta])
        np.testing.assert_array_equal(c, 2 * product + beta * z)
        assert_only_view_written(c)


@pytest.mark.parametrize(("m", "k", "n"), PRODUCTS)
def test_the_bits_do_not_follow_the_thread_count(m, k, n):
    x, y = sample(m, k).astype("f4"), sample(k, n).astype("f4")
    for layouts in itertools.product("cf", repeat=3):
        a, b, c = map(arranged, (x, y, np.zeros((m, n), "f4")), layouts)
        results = set()
        for count in (1, 2, 7, 40):
            with threads(count, threshold=1):
                nd.run("matmul", a, b, out=c)
            results.add(c.tobytes())
        assert len(results) == 1, layouts


@pytest.mark.parametrize(("m", "k", "n"), PRODUCTS)
def test_a_dense_layer_adds_its_bias_and_rectifies_once(m, k, n):
    dtype = np.dtype("f4")
    x, w, bias = whole(dtype, m, k), whole(dtype, k, n, seed=1), whole(dtype, n, seed=2)
    x[m // 2, 0] = np.nan
    for layouts in itertools.product("cf", repeat=3):
        a, b, c = map(arranged, (x, w, np.zeros((m, n), dtype)), layouts)
        nd.run("relu_layer", a, b, bias, out=c, floats=[-2])
        np.testing.assert_array_equal(c, np.maximum(x @ w + bias, -2))


@pytest.mark.parametrize("shapes", [((1, 3000), (3000, 900)), ((1300, 70), (70, 1100)), ((5, 300, 700), (5, 700, 40))])
@pytest.mark.parametrize("layout", "cf")
def test_a_large_product_of_halves_is_rounded_once(shapes, layout):
    x, y = (arranged(whole(np.dtype("f2"), *shape, seed=seed) * 3, layout) for seed, shape in enumerate(shapes))
    product = x.astype("f4") @ y.astype("f4")
    z = arranged(whole(np.dtype("f2"), *product.shape, seed=2), layout)
    expected = (3 * product + 2 * z.astype("f4")).astype("f2")
    nd.run("matmul", x, y, out=z, floats=[3, 2])
    np.testing.assert_array_equal(z, expected)
