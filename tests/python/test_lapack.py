"""The factorisations by residual, and against SciPy's LAPACK where the result is unique."""

import itertools

import numpy as np
import pytest
import scipy.linalg
from scipy.linalg import lapack

import nativeops as nd
from abi import DECLARED, c, raw, threads
from blas import COLUMN, DTYPES, ROW, Matrix, assert_close, both_layouts, parameters, random

pytestmark = pytest.mark.parametrize("kind", "sd")
SIDES = [0, 1, 2, 7, 40, 150]
SHAPES = [(0, 0), (0, 3), (3, 0), (1, 1), (1, 6), (6, 1), (7, 7), (45, 20), (20, 45), (150, 150), (300, 70), (70, 300)]
each_shape = pytest.mark.parametrize("shape", SHAPES, ids=str)
each_side = pytest.mark.parametrize("n", SIDES)


def run(kind, name, *arguments):
    return getattr(c, f"nd_lapacke_{kind}{name}")(*(x.encode() if isinstance(x, str) else x for x in arguments))


def matrices(kind, m, n):
    """A general matrix, then ones of low rank, with a zero column, all ones and all zeros."""
    general = random(kind, m, n)
    low = np.round(4 * random(kind, m, 3)) @ np.round(4 * random(kind, 3, n)) / 16
    return [general, low, general * (np.arange(n) != n // 2), np.ones((m, n)), np.zeros((m, n))]


def blank(kind, layout, *shape):
    return Matrix(kind, np.full(shape, np.nan), layout)


def assert_small(kind, residual, *factors):
    """`residual` is within the backward error of a stable method on a product of `factors`."""
    size = np.prod([np.linalg.norm(factor) for factor in factors]) * (10 + max(residual.shape))
    assert np.linalg.norm(residual) <= 4 * np.finfo(DTYPES[kind]).eps * size


def assert_orthonormal(kind, q):
    assert_small(kind, q.T @ q - np.eye(q.shape[1]), q)


@both_layouts
@each_shape
def test_getrf(kind, layout, shape):
    (m, n), k = shape, min(shape)
    for number, values in enumerate(matrices(kind, m, n)):
        a, pivots = Matrix(kind, values, layout), np.zeros(k, "i4")
        info = run(kind, "getrf", layout, m, n, *a, pivots)
        lower, upper = np.tril(a.result(), -1)[:, :k] + np.eye(m, k), np.triu(a.result())[:k]
        assert info == next(iter(np.flatnonzero(np.diag(upper) == 0) + 1), 0)
        assert (abs(lower) <= 1).all()
        if number == 0 and k and kind == "d":
            np.testing.assert_array_equal(pivots - 1, lapack.dgetrf(values)[1])
        for row, pivot in enumerate(pivots - 1):
            values[[row, pivot]] = values[[pivot, row]]
        assert_small(kind, lower @ upper - values, values)


@both_layouts
@each_side
def test_gesv_getrs_and_getri(kind, layout, n):
    values, sides, pivots = random(kind, n, n), random(kind, n, 5), np.zeros(n, "i4")
    a, x = Matrix(kind, values, layout), Matrix(kind, sides, layout)
    assert run(kind, "gesv", layout, n, 5, *a, pivots, *x) == 0
    assert_small(kind, values @ x.result() - sides, values, x.result())
    for trans, matrix in [("n", values), ("T", values.T), ("C", values.T)]:
        x = Matrix(kind, sides, layout)
        assert run(kind, "getrs", layout, trans, n, 5, *a, pivots, *x) == 0
        assert_small(kind, matrix @ x.result() - sides, values, x.result())
    assert run(kind, "getri", layout, n, *a, pivots) == 0
    assert_small(kind, values @ a.result() - np.eye(n), values, a.result())


def test_singular_and_indefinite_matrices_give_info(kind):
    a, b, pivots = Matrix(kind, np.ones((3, 3)), ROW), Matrix(kind, np.ones((3, 1)), ROW), np.zeros(3, "i4")
    assert run(kind, "gesv", ROW, 3, 1, *a, pivots, *b) == 2
    assert run(kind, "getri", ROW, 3, *a, pivots) == 2
    assert run(kind, "gels", ROW, "N", 3, 3, 1, *Matrix(kind, np.diag([1, 2, 0.0]), ROW), *b) == 3
    assert (b.result() == 1).all()
    assert run(kind, "gels", ROW, "N", 3, 3, 1, *Matrix(kind, np.zeros((3, 3)), ROW), *b) == 0
    assert (b.result() == 0).all()
    for index in (0, 30, 59):
        values = np.diag(np.where(np.arange(60) == index, -1.0, 1))
        assert run(kind, "potrf", ROW, "U", 60, *Matrix(kind, values, ROW)) == index + 1


@both_layouts
@each_side
@pytest.mark.parametrize("uplo", "LU")
def test_potrf_and_potrs(kind, layout, n, uplo):
    root, sides = random(kind, n, n), random(kind, n, 3)
    values, turn = root @ root.T + np.eye(n), np.transpose if uplo == "U" else np.asarray
    a, x = Matrix(kind, turn(np.where(np.tri(n), values, np.nan)), layout), Matrix(kind, sides, layout)
    assert run(kind, "potrf", layout, uplo, n, *a) == 0
    np.testing.assert_array_equal(np.isnan(turn(a.result())), np.tri(n) == 0)
    lower = np.tril(turn(a.result()))
    assert_small(kind, lower @ lower.T - values, values)
    assert run(kind, "potrs", layout, uplo, n, 3, *a, *x) == 0
    assert_small(kind, values @ x.result() - sides, values, x.result())


@both_layouts
@each_shape
def test_geqrf_and_orgqr(kind, layout, shape):
    (m, n), k = shape, min(shape)
    for number, values in enumerate(matrices(kind, m, n)):
        a, tau = Matrix(kind, values, layout), np.zeros(k, DTYPES[kind])
        assert run(kind, "geqrf", layout, m, n, *a, tau) == 0
        if number == 0 and k:
            expected = lapack.dgeqrf(values)
            assert_close(kind, a.result(), expected[0], 10 * m)
            assert_close(kind, tau, expected[1], 10 * m)
        for columns in (k, m):
            q = blank(kind, layout, m, columns)
            q.values[:, :k] = a.values[:, :k]
            assert run(kind, "orgqr", layout, m, columns, k, *q, tau) == 0
            assert_orthonormal(kind, q.result())
            assert_small(kind, q.result()[:, :k] @ np.triu(a.result())[:k] - values, values)


@both_layouts
@each_shape
@pytest.mark.parametrize("trans", "NT")
def test_gels(kind, layout, shape, trans):
    values = random(kind, *shape) + 10 * np.eye(*shape)
    system = values.T if trans == "T" else values
    sides, b = random(kind, len(system), 4), blank(kind, layout, max(shape), 4)
    b.values[: len(sides)] = sides
    assert run(kind, "gels", layout, trans, *shape, 4, *Matrix(kind, values, layout), *b) == 0
    expected = np.linalg.lstsq(system, sides)[0]
    assert_close(kind, b.result()[: len(expected)], expected, 100)
    if len(sides) > len(expected) > 0:
        errors = np.linalg.norm(system @ expected - sides, axis=0)
        assert_close(kind, np.linalg.norm(b.result()[len(expected) :], axis=0), errors, 100)


def assert_svd(kind, values, s, u, vt):
    k = min(values.shape)
    assert_small(kind, s - np.linalg.svdvals(values), values)
    assert (np.diff(s) <= 0).all()
    assert_orthonormal(kind, u)
    assert_orthonormal(kind, vt.T)
    assert_small(kind, u[:, :k] * s @ vt[:k] - values, values)


@both_layouts
@each_shape
def test_gesvd_and_gesdd(kind, layout, shape):
    (m, n), k = shape, min(shape)
    general, *others = matrices(kind, m, n)
    trials = [(general, jobs) for jobs in ["AA", "SS", "AS", "OS", "SO", "A", "S", "O"]]
    for values, jobs in trials + list(itertools.product(others, ["A", "SS"])):
        of_u, of_vt = {"O": "OA" if m >= n else "AO", "A": "AA", "S": "SS"}.get(jobs, jobs)
        a, s = Matrix(kind, values, layout), np.zeros(k, DTYPES[kind])
        u, vt = blank(kind, layout, m, m if of_u == "A" else k), blank(kind, layout, n if of_vt == "A" else k, n)
        name, rest = ("gesvd", [s.copy()]) if len(jobs) == 2 else ("gesdd", [])
        assert run(kind, name, layout, *jobs, m, n, *a, s, *u, *vt, *rest) == 0
        left, right = a.result()[:, :k] if of_u == "O" else u.result(), a.result()[:k] if of_vt == "O" else vt.result()
        assert_svd(kind, values, s, left, right)
    for values, (jobu, jobvt) in itertools.product([general, *others], ["NN", "SN", "NS"]):
        s, u, vt = np.zeros(k, DTYPES[kind]), blank(kind, layout, m, k), blank(kind, layout, k, n)
        assert run(kind, "gesvd", layout, jobu, jobvt, m, n, *Matrix(kind, values, layout), s, *u, *vt, None) == 0
        assert_small(kind, s - np.linalg.svdvals(values), values)
        if "S" in (jobu, jobvt):
            image = values.T @ u.result() if jobu == "S" else values @ vt.result().T
            assert_small(kind, np.linalg.norm(image, axis=0) - s, values)


@both_layouts
@each_side
def test_syev(kind, layout, n):
    for root, (jobz, uplo) in itertools.product([*matrices(kind, n, n), np.eye(n)], ["VL", "VU", "NL"]):
        values, w = root + root.T, np.zeros(n, DTYPES[kind])
        a = Matrix(kind, np.where(np.tri(n) if uplo == "L" else np.tri(n).T, values, np.nan), layout)
        assert run(kind, "syev", layout, jobz, uplo, n, *a, w) == 0
        assert_small(kind, w - np.linalg.eigvalsh(values), values)
        if jobz == "V":
            assert_orthonormal(kind, a.result())
            assert_small(kind, values @ a.result() - a.result() * w, values)


def unpacked(vectors, wi):
    """Complex eigenvectors from LAPACK's pairs of columns."""
    result = vectors.astype(complex)
    for j in np.flatnonzero(wi > 0):
        result[:, j] += 1j * vectors[:, j + 1]
        result[:, j + 1] = result[:, j].conj()
    return result


@both_layouts
@each_side
def test_geev(kind, layout, n):
    general, *others = matrices(kind, n, n)
    special = [np.eye(n), np.eye(n, k=1), np.eye(n) + np.eye(n, k=-1), np.roll(np.eye(n), 1, 0), general - general.T]
    for values in [general, *others, *special, np.triu(general), general * np.logspace(0, -30, n)]:
        wr, wi = np.zeros((2, n), DTYPES[kind])
        vl, vr = blank(kind, layout, n, n), blank(kind, layout, n, n)
        assert run(kind, "geev", layout, "V", "V", n, *Matrix(kind, values, layout), wr, wi, *vl, *vr) == 0
        w, left, right = wr + 1j * wi, unpacked(vl.result(), wi), unpacked(vr.result(), wi)
        np.testing.assert_array_equal(w[np.flatnonzero(wi > 0) + 1], w[wi > 0].conj())
        assert_close(kind, np.linalg.norm([left, right], axis=1), np.ones((2, n)), 4)
        assert_small(kind, values @ right - right * w, values, right)
        assert_small(kind, values.T @ left - left * w.conj(), values, left)
    assert run(kind, "geev", layout, "N", "N", n, *Matrix(kind, general, layout), wr, wi, None, 1, None, 1) == 0
    assert_close(kind, np.sort_complex(wr + 1j * wi), np.sort_complex(np.linalg.eigvals(general)), 100 * n)


@pytest.mark.parametrize("block", [[[0, -1], [1, 0]], [[2, 0], [0, 2]]])
def test_a_repeated_eigenvalue_keeps_independent_vectors(kind, block):
    values = np.kron(np.eye(4), block)
    w, v = (np.asarray(x) @ [1, 1j] for x in nd.run_all("eig", values.astype(DTYPES[kind])))
    assert_small(kind, values @ v - v * w, values, 4)
    assert np.linalg.cond(v) < 100


def test_eigenvalues_of_a_badly_scaled_matrix(kind):
    values, weights, (wr, wi) = random(kind, 6, 6), 2.0 ** (8 * np.arange(6)), np.zeros((2, 6), DTYPES[kind])
    a = Matrix(kind, values * weights / weights[:, None], ROW)
    assert run(kind, "geev", ROW, "N", "N", 6, *a, wr, wi, None, 1, None, 1) == 0
    assert_close(kind, np.sort_complex(wr + 1j * wi), np.sort_complex(np.linalg.eigvals(values)), 20)


@pytest.mark.parametrize("sign", [-1, 1])
def test_the_ends_of_the_range(kind, sign):
    scale, root = 2.0 ** (sign * (110 if kind == "s" else 1000)), random(kind, 20, 20)
    values, (s, wi) = root + root.T, np.zeros((2, 20), DTYPES[kind])
    for name, before, after, expected in [
        ("gesdd", ["N", 20, 20], [s, None, 1, None, 1], np.linalg.svdvals(values)),
        ("syev", ["N", "L", 20], [s], np.linalg.eigvalsh(values)),
        ("geev", ["N", "N", 20], [s, wi, None, 1, None, 1], np.linalg.eigvalsh(values)),
    ]:
        assert run(kind, name, ROW, *before, *Matrix(kind, values * scale, ROW), *after) == 0
        assert_close(kind, np.sort(s / scale), np.sort(expected), 20)
    a = Matrix(kind, values * scale, ROW)
    assert run(kind, "geqrf", ROW, 20, 20, *a, s) == 0
    assert_close(kind, np.triu(a.result()) / scale, scipy.linalg.qr(values)[1], 200)


def test_same_bits_on_any_number_of_threads(kind):
    root, n = random(kind, 260, 260), 260
    for name, before, after in [("getrf", [n, n], "i4"), ("geqrf", [n, n], DTYPES[kind]), ("potrf", ["L", n], None)]:
        results = set()
        for count in (1, 3):
            a = Matrix(kind, root @ root.T + np.eye(n), COLUMN)
            with threads(count, threshold=1):
                assert run(kind, name, COLUMN, *before, *a, *([np.zeros(n, after)] if after else [])) == 0
            results.add(a.result().tobytes())
        assert len(results) == 1


@pytest.mark.parametrize("name", [name[12:] for name in DECLARED if name.startswith("nd_lapacke_s")])
def test_each_bad_argument_gives_its_position_and_changes_nothing(kind, name, capfd):
    export = f"nd_lapacke_{kind}{name}"
    names, kinds = parameters(export), DECLARED[export][1]
    good = {"layout": ROW, "trans": b"N", "uplo": b"L", "jobz": b"V" if name == "syev" else b"A"}
    good |= {"jobu": b"A", "jobvt": b"S", "jobvl": b"V", "jobvr": b"V"}
    for position, (parameter, c_type) in enumerate(zip(names, kinds, strict=True)):
        wrong = [b"?"] if c_type == "char" else [None] if "*" in c_type else [-1]
        wrong += [np.full(4, np.nan, DTYPES[kind])] * (parameter in ("a", "b"))
        wrong += [np.array([1, 3], "i4")] * (c_type == "const int32_t*") + [1] * parameter.startswith("ld")
        for bad in wrong * (parameter != "superb"):
            memory = [np.ones(4, "i4" if "int" in each else DTYPES[kind]) for each in kinds]
            arguments = [memory[i] if "*" in kinds[i] else good.get(names[i], 2) for i in range(len(names))]
            arguments[position] = bad
            assert getattr(raw, export)(*arguments) == -(position + 1)
            assert raw.nd_last_error().decode().startswith(f"{export}: parameter {position + 1} ({parameter}) ")
            assert (np.array(memory) == 1).all()
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize("full", [0, 1])
@pytest.mark.parametrize("shape", [(4, 4), (30, 7), (7, 30)], ids=str)
def test_the_named_svd(kind, shape, full):
    stack = np.array(matrices(kind, *shape))
    s, u, v = (np.asarray(x, "f8") for x in nd.run_all("svd", stack.astype(DTYPES[kind]), ints=[full, 1, 16]))
    assert [u.shape[1:], v.shape[1:]] == [(size, size if full else min(shape)) for size in shape]
    for parts in zip(stack, s, u, v.mT, strict=True):
        assert_svd(kind, *parts)


@pytest.mark.parametrize("n", [1, 2, 9, 80])
def test_the_named_eig(kind, n):
    values = random(kind, n, n)
    w, v = (np.asarray(x) @ [1, 1j] for x in nd.run_all("eig", values.astype(DTYPES[kind])))
    assert_small(kind, values @ v - v * w, values, 4)
    assert_close(kind, np.linalg.norm(v, axis=0), np.ones(n))
    assert_close(kind, np.sort_complex(w), np.sort_complex(np.linalg.eigvals(values)), 100 * n)
