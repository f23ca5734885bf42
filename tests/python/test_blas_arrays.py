"""Level 1, `gemv` and `gemm` on arrays of any strides."""

import ctypes
import itertools

import numpy as np
import pytest

import nativeops as nd
from abi import ComplexValue, NativeError, c
from blas import CONJ, DTYPES, OPS, PLAIN, assert_close, random
from layouts import LAYOUTS, arranged, assert_only_view_written

each_kind = pytest.mark.parametrize("kind", "sdczhb")


def call(name, *arguments):
    getattr(c, f"nd_blas_{name}")(*(nd.asarray(x) if isinstance(x, np.ndarray) else x for x in arguments))


def result(name, kind, *arrays):
    slot = kind()
    call(name, *arrays, ctypes.byref(slot))
    return complex(slot.re, slot.im) if kind is ComplexValue else slot.value


@each_kind
@pytest.mark.parametrize("shapes", [[(50,)] * 2, [(3, 4, 5)] * 2, [(6, 10), (4, 15)], [(), (1, 1)]], ids=str)
def test_level_1_pairs_elements_in_row_major_order(kind, shapes):
    u, v, alpha = random(kind, *shapes[0]), random(kind, *shapes[1]), random(kind).item()
    p, q, sizes = u.ravel(), v.ravel(), abs(u.real) + abs(u.imag)
    param = (ctypes.c_double * 5)(0, np.nan, 0.5, -0.25, np.nan)
    for layouts in itertools.product(LAYOUTS, repeat=2):
        x, y = (arranged(values.astype(DTYPES[kind]), layout) for values, layout in zip((u, v), layouts, strict=True))
        assert_close(kind, [result(name, ComplexValue, x, y) for name in ("dot", "dotc")], [p @ q, np.vdot(p, q)], 8)
        assert_close(kind, result("nrm2", ctypes.c_double, x), np.linalg.norm(p))
        assert_close(kind, result("asum", ctypes.c_double, x), sizes.sum())
        assert result("iamax", ctypes.c_int64, x) == sizes.argmax()
        for arguments, expected in [
            (("axpy", alpha, x, y), [p, alpha * p + q]),
            (("scal", alpha, x), [alpha * p, q]),
            (("copy", x, y), [p, p]),
            (("swap", x, y), [q, p]),
            (("rot", x, y, 0.6, 0.8), [0.6 * p + 0.8 * q, 0.6 * q - 0.8 * p]),
            (("rotm", x, y, param), [p - 0.25 * q, 0.5 * p + q]),
        ]:
            x[...], y[...] = u, v
            call(*arguments)
            assert_close(kind, [x.ravel(), y.ravel()], np.array(expected))
        assert_only_view_written(x)
        assert_only_view_written(y)


def test_inputs_are_read_as_they_were():
    x = np.arange(100.0)
    call("axpy", 1, x[:-1], x[1:])
    np.testing.assert_array_equal(x[1:], np.arange(99) + np.arange(1, 100))
    a = np.arange(12.0).reshape(4, 3)
    expected = a[:, ::-1].copy()
    call("swap", a[:, 0], a[:, 2])
    np.testing.assert_array_equal(a, expected)
    call("gemm", PLAIN, PLAIN, 1, a, a[:3], 0, a)
    np.testing.assert_array_equal(a, expected @ expected[:3])


@each_kind
@pytest.mark.parametrize("layout", LAYOUTS)
def test_gemv_and_gemm(kind, layout):
    u, v, w, alpha = random(kind, 21, 13), random(kind, 13, 18), random(kind, 21, 18), random(kind).item()
    for of_a, of_b in itertools.product(OPS, OPS):
        operands = (OPS[of_a](u), OPS[of_b](v), w, v[:, 0], w[:, 0])
        a, b, out, x, y = (arranged(values.astype(DTYPES[kind]), layout) for values in operands)
        call("gemm", of_a, of_b, alpha, a, b, 0.5, out)
        call("gemv", of_a, alpha, a, x, 0.5, y)
        assert_close(kind, out, alpha * u @ v + 0.5 * w, 4)
        assert_close(kind, y, alpha * u @ v[:, 0] + 0.5 * w[:, 0], 4)
        assert_only_view_written(out)
        assert_only_view_written(y)


@pytest.mark.parametrize(
    ("arguments", "pattern"),
    [
        (("axpy", 1, np.ones(3), np.ones(4)), r"\[3\] and float64 \[4\] differ in length"),
        (("swap", np.ones(3), np.ones(3, "f4")), "differ in dtype"),
        (("scal", 2, np.ones(3, "i4")), "int32"),
        (("scal", 2j, np.ones(3)), r"alpha is 0\+2i"),
        (("copy", np.ones(3), np.broadcast_to(np.ones(1), 3)), "overlaps itself"),
        (("copy", None, np.ones(3)), "x is null"),
        (("iamax", np.ones(0), ctypes.byref(ctypes.c_int64())), "no element"),
        (("gemv", CONJ, 1, np.ones((2, 3)), np.ones(3), 0, np.ones(2)), r"\[3, 2\] and float64 \[3\]"),
        (("gemm", PLAIN, 7, 1, np.ones((2, 2)), np.ones((2, 2)), 0, np.ones((2, 2))), "parameter 2 .* 7"),
        (("gemm", PLAIN, PLAIN, 1, np.ones((2, 2)), np.ones((2, 2)), 0, np.ones(4)), r"does not give float64 \[4\]"),
    ],
)
def test_refusals(arguments, pattern):
    with pytest.raises(NativeError, match=f"nd_blas_{arguments[0]}: .*{pattern}"):
        call(*arguments)
