"""`nativeops.linalg`, and the typed ops under it, against `numpy.linalg`."""

import numpy as np
import pytest

import nativeops as nd
from layouts import arranged
from nativeops import linalg

INF = np.inf


def values(*shape, dtype="f8"):
    """Small whole numbers, which every dtype holds."""
    real, imaginary = np.random.default_rng(shape).integers(-4, 5, (2, *shape))
    return np.asarray(real + 1j * imaginary if np.dtype(dtype).kind == "c" else real).astype(dtype)


def regular(*shape):
    return values(*shape) + 20 * np.eye(shape[-1])


def definite(*shape):
    return values(*shape) @ values(*shape).mT + np.eye(shape[-1])


def assert_same(actual, expected):
    if isinstance(expected, tuple):
        assert actual._fields == expected._fields
        for ours, theirs in zip(actual, expected, strict=True):
            assert_same(ours, theirs)
        return
    actual, expected = actual.numpy(), np.asarray(expected)
    assert (actual.shape, actual.dtype) == (expected.shape, expected.dtype)
    if expected.dtype.kind in "biu":
        np.testing.assert_array_equal(actual, expected)
    else:
        tolerance = 200 * np.finfo(expected.dtype).eps
        scale = np.abs(expected[np.isfinite(expected)]).max(initial=0)
        np.testing.assert_allclose(actual, expected, tolerance, tolerance * scale)


def check(name, *inputs, **options):
    with np.errstate(all="ignore"):
        expected = getattr(np.linalg, name)(*inputs, **options)
    assert_same(getattr(linalg, name)(*inputs, **options), expected)


SQUARES = [(1, 1), (4, 4), (2, 3, 5, 5), (0, 0), (2, 0, 0), (0, 3, 3)]
OBLONGS = [(4, 4), (5, 3), (2, 3, 5), (0, 3), (3, 0), (2, 0, 0), (0, 3, 2)]
PRODUCTS = [
    ((3,), (3,)),
    ((3,), (2, 3, 4)),
    ((2, 4, 3), (3,)),
    ((4, 2, 3), (3, 5)),
    ((2, 1, 3, 4), (5, 4, 6)),
    ((2, 3, 0), (0, 4)),
    ((0, 1, 2, 3), (4, 3, 2)),
]
LOW_RANK = values(2, 5, 2) @ values(2, 2, 4)

CALLS = [
    *[(name, [regular(*shape)], {}) for name in ("det", "slogdet", "inv") for shape in SQUARES],
    *[("slogdet", [x], {}) for x in (np.ones((2, 2)), np.eye(3)[::-1], -np.eye(3))],
    *[("cholesky", [definite(*shape)], {"upper": upper}) for shape in SQUARES for upper in (False, True)],
    ("cholesky", [np.tril(definite(4, 4))], {}),
    ("cholesky", [np.triu(definite(4, 4))], {"upper": True}),
    *[("eigvalsh", [values(*shape)], {}) for shape in SQUARES],
    *[("solve", [regular(*a), values(*b)], {}) for a in SQUARES for b in (a[-1:], (a[-1], 2), (*a[:-1], 0))],
    ("solve", [regular(2, 1, 3, 3), values(4, 3, 3)], {}),
    ("solve", [regular(3, 3, 3), values(3, 3)], {}),
    *[(name, [values(*shape)], {}) for name in ("svdvals", "matrix_transpose") for shape in OBLONGS],
    *[("qr", [values(*shape)], {"mode": mode}) for shape in OBLONGS for mode in ("reduced", "complete")],
    *[
        (name, [values(*shape)], {"offset": offset})
        for name in ("diagonal", "trace")
        for shape in OBLONGS
        for offset in (-7, -2, 0, 1, 3)
    ],
    ("trace", [values(2, 3, 3)], {"dtype": "f4"}),
    *[("matmul", [values(*x), values(*y)], {}) for x, y in PRODUCTS],
    *[("tensordot", [values(2, 3, 3), values(3, 3, 4)], {"axes": axes}) for axes in (0, 1, 2, ([-1, 1], [0, 1]))],
    ("tensordot", [values(2, 0), values(0, 3)], {"axes": (1, 0)}),
    ("outer", [values(3), values(4)], {}),
    *[(name, [values(*x), values(2, 3)], {}) for name in ("cross", "vecdot") for x in ((3,), (4, 1, 3), (0, 1, 3))],
    *[(name, [values(4, 3, 1), values(3, 2)], {"axis": -2}) for name in ("cross", "vecdot")],
    ("vecdot", [values(3), values(3)], {}),
    *[("matrix_power", [regular(2, 3, 3), n], {}) for n in (-3, -1, 0, 1, 2, 5)],
    *[(name, [x], {"rtol": 1e-5}) for name in ("matrix_rank", "pinv") for x in (LOW_RANK, values(5, 3), np.eye(2) * 0)],
    *[(name, [values(2, 4, 3)], {"rtol": rtol}) for name in ("matrix_rank", "pinv") for rtol in (0.5, np.r_[0.0, 0.9])],
    *[
        ("vector_norm", [values(2, 3, 4)], {"ord": order, "axis": axis, "keepdims": axis == 0})
        for order in (2, 1, 0, 3.5, -1, INF, -INF)
        for axis in (None, 0, (-1, 0))
    ],
    *[("vector_norm", [values(2, 0)], {"ord": order, "axis": 1}) for order in (2, 0, -1)],
    ("vector_norm", [values(2, 3)], {"axis": ()}),
    ("vector_norm", [values()], {}),
    *[
        call
        for order in ("fro", "nuc", 1, -1, 2, -2, INF, -INF)
        for call in [
            ("matrix_norm", [values(2, 3, 4)], {"ord": order, "keepdims": order == 1}),
            ("norm", [values(2, 3, 4)], {"ord": order, "axis": (2, 0), "keepdims": True}),
            ("norm", [values(3, 4)], {"ord": order}),
        ]
    ],
    *[("norm", [values(2, 3, 4)], options) for options in ({}, {"keepdims": True}, {"axis": -2}, {"axis": (0, 1)})],
    ("norm", [values(5)], {"ord": 3}),
]


@pytest.mark.parametrize(("dtype", "layout"), [("f8", "c"), ("f4", "f"), ("f8", "strided"), ("i4", "reversed")])
@pytest.mark.parametrize(("name", "inputs", "options"), CALLS, ids=[call[0] for call in CALLS])
def test_as_numpy(name, inputs, options, dtype, layout):
    check(name, *(arranged(x.astype(dtype), layout) if isinstance(x, np.ndarray) else x for x in inputs), **options)


@pytest.mark.parametrize("dtypes", ["? ?", "? u1", "i1 u1", "i8 f4", "f4 f8", "f2 f2", "f8 c8", "c16 c16"])
def test_products_promote(dtypes):
    first, second = dtypes.split()
    for x, y in PRODUCTS:
        check("matmul", values(*x, dtype=first), values(*y, dtype=second))
    for name in ("tensordot", "vecdot") + ("cross",) * (first != "?"):
        check(name, values(2, 3, dtype=first), values(2, 3, dtype=second)[::-1])


@pytest.mark.parametrize("dtype", ["f4", "f8"])
def test_the_default_tolerance_follows_the_dtype(dtype):
    for name in ("matrix_rank", "pinv"):
        for x in (LOW_RANK, np.diag([1, 1e-9])):
            assert_same(getattr(linalg, name)(x.astype(dtype)), getattr(np.linalg, name)(x.astype(dtype), rtol=None))


def test_solve_promotes():
    check("solve", regular(3, 3).astype("f4"), values(3))


@pytest.mark.parametrize("order", [2, 1, 0, 3, -2, INF, -INF])
def test_norms_of_complex_and_non_finite_values(order):
    check("vector_norm", values(3, 4, dtype="c8"), axis=1, ord=order)
    check("vector_norm", np.array([[1, np.nan, 2], [1, -INF, 2], [1, 0, 2], [INF, np.nan, 0]]), axis=1, ord=order)


@pytest.mark.parametrize("full", [False, True])
@pytest.mark.parametrize("shape", OBLONGS)
def test_svd_gives_orthonormal_factors(shape, full):
    x = values(*shape)
    ours, theirs = linalg.svd(x, full_matrices=full), np.linalg.svd(x, full_matrices=full)
    assert [part.shape for part in ours] == [part.shape for part in theirs]
    assert_same(ours.S, theirs.S)
    u, vh, k = ours.U.numpy(), ours.Vh.numpy(), min(shape[-2:])
    np.testing.assert_allclose(u[..., :k] * theirs.S[..., None, :] @ vh[..., :k, :], x, atol=1e-13)
    for gram in (u.mT @ u, vh @ vh.mT):
        np.testing.assert_allclose(gram - np.eye(gram.shape[-1]), 0, atol=1e-14)


@pytest.mark.parametrize("shape", SQUARES)
def test_eigh_reads_only_the_lower_triangle(shape):
    x = definite(*shape)
    result = linalg.eigh(np.where(np.tri(shape[-1]), x, np.nan))
    assert_same(result.eigenvalues, np.linalg.eigvalsh(x))
    vectors = result.eigenvectors.numpy()
    np.testing.assert_allclose(vectors * np.linalg.eigvalsh(x)[..., None, :] @ vectors.mT, x, atol=1e-11)


@pytest.mark.parametrize("shape", [(0, 3), (2, 3, 0), (0, 3, 2)])
def test_empty_matrices_have_rank_0_and_an_empty_inverse(shape):
    assert_same(linalg.matrix_rank(np.zeros(shape)), np.zeros(shape[:-2], "i8"))
    assert_same(linalg.pinv(np.zeros(shape)), np.zeros(shape).mT)


def test_only_strict_calls_refuse_a_nearly_singular_matrix():
    x = np.array([[1, 1], [1, 1 + 2.0**-52]])
    for name, inputs in [("inv", [x]), ("solve", [x, np.r_[0.0, 1]])]:
        check(name, *inputs)
        with pytest.raises(linalg.LinAlgError, match="singular"):
            nd.call(name, *inputs, strict=True)


def test_matmul_transposes_scales_and_adds():
    x, y, z = values(2, 1, 4, 3), values(5, 6, 4), values(2, 5, 6, 3)
    expected = 2 * (x.mT @ y.mT).mT + 3 * z
    nd.call("matmul", x, y, transpose_x1=True, transpose_x2=True, transpose_result=True, alpha=2, beta=3, out=z)
    np.testing.assert_array_equal(z, expected)


@pytest.mark.parametrize(("x", "y"), PRODUCTS)
def test_a_broadcast_factor_is_not_copied(x, y):
    before = nd.stats().bytes_copied
    nd.call("matmul", values(*x), values(*y))
    assert nd.stats().bytes_copied == before


def test_large_halves_broadcast():
    x, y = values(2, 1, 300, 700, dtype="f2"), values(3, 700, 40, dtype="f2")
    np.testing.assert_array_equal(nd.call("matmul", x, y), (x.astype("f4") @ y.astype("f4")).astype("f2"))


@pytest.mark.parametrize(
    ("name", "inputs", "options", "message"),
    [
        ("inv", [np.ones((2, 2))], {}, "singular"),
        ("det", [values(2, 3)], {}, "square"),
        ("qr", [values(3)], {}, "two axes"),
        ("solve", [np.ones((2, 2)), values(2)], {}, "singular"),
        ("solve", [regular(2, 3, 3), values(2, 3)], {}, "do not fit"),
        ("solve", [regular(2, 3, 3), values(4, 3, 1)], {}, "do not broadcast"),
        ("cholesky", [np.ones((2, 2))], {}, "not positive definite"),
        ("eigh", [np.full((2, 2), np.nan)], {}, "NaN"),
        ("matmul", [values(), values(2)], {}, "no scalars"),
        ("matmul", [values(2, 2, 3), values(3, 3, 2)], {}, "do not broadcast"),
        ("matmul", [np.ones(2, bool)] * 2, {"alpha": 2}, "bools"),
        ("cross", [values(2), values(2)], {}, "size 3"),
        ("cross", [values(3), values(3)], {"axis": 1}, "axis 1"),
        ("vecdot", [values(1), values(3)], {}, "inner sizes"),
        ("outer", [values(2, 2), values(2)], {}, "two vectors"),
        ("tensordot", [values(2), values(2)], {"axes": -1}, "-1 axes"),
        ("tensordot", [values(2), values(3)], {"axes": 1}, "do not match"),
        ("vector_norm", [values(0)], {"ord": -INF}, "no element"),
        ("vector_norm", [values(2)], {"ord": np.nan}, "NaN"),
        ("vector_norm", [values(2)], {"axis": (0, -1)}, "twice"),
        ("matrix_norm", [values(2, 2)], {"ord": 3}, "order 3"),
        ("norm", [values(2)], {"ord": "fro"}, "order 'fro'"),
        ("norm", [values(2, 2, 2)], {"ord": 2}, "3 axes"),
        ("matrix_power", [values(2, 3), 0], {}, "square"),
        ("trace", [values(3)], {}, "no matrices"),
    ],
)
def test_refusals(name, inputs, options, message):
    with pytest.raises(linalg.LinAlgError, match=message):
        getattr(linalg, name)(*inputs, **options)


def test_decompositions_refuse_complex_numbers():
    with pytest.raises(TypeError, match="must be real"):
        linalg.inv(values(2, 2, dtype="c16"))
