"""CBLAS against NumPy, at sizes that reach the vectorised, blocked and threaded code."""

import itertools
import os
import re
import subprocess

import numpy as np
import pytest
import scipy.linalg.blas

from abi import DECLARED, ROOT, NativeError, c, raw, threads
from blas import (
    COLUMN,
    CONJ,
    DTYPES,
    LEFT,
    LOWER,
    NON_UNIT,
    OPS,
    PLAIN,
    RIGHT,
    ROW,
    TRANS,
    UNIT,
    UPPER,
    Matrix,
    Vector,
    assert_close,
    both_layouts,
    built_in_only,
    factor,
    in_triangle,
    parameters,
    random,
)  # fmt: skip

each_kind = pytest.mark.parametrize("kind", "sdcz")
INCREMENTS = [(1, 1), (2, -3), (-1, 1)]


def routine(kind, real, complex_=None):
    """The export with the name for this kind of number, in which ? stands for the kind's letter."""
    name = (complex_ or real) if kind in "cz" else real
    return getattr(c, "nd_cblas_" + name.replace("?", kind).replace("#", {"c": "s", "z": "d"}.get(kind, "")))


@pytest.mark.parametrize("kind", "sdczhb")
@pytest.mark.parametrize("n", [0, 1, 7, 100, 70_001])
def test_level_1(kind, n):
    alpha = random(kind)
    for incx, incy in INCREMENTS:
        u, v = random(kind, n), random(kind, n)
        x, y, forward = Vector(kind, u, incx), Vector(kind, v, incy), Vector(kind, u, abs(incx))
        if kind in "cz":
            result = np.zeros((), DTYPES[kind])
            for name, expected in [("?dotu_sub", u @ v), ("?dotc_sub", np.vdot(u, v))]:
                routine(kind, name)(n, *x, *y, result)
                assert_close(kind, result, expected, n**0.75)
        else:
            assert_close(kind.replace("h", "s").replace("b", "s"), routine(kind, "?dot")(n, *x, *y), u @ v, n**0.75)
        sizes = abs(u.real) + abs(u.imag)
        assert_close(kind, routine(kind, "#?nrm2")(n, *forward), np.linalg.norm(u), n / 100)
        assert_close(kind, routine(kind, "#?asum")(n, *forward), sizes.sum(), n * 8)
        routine(kind, "?axpy")(n, factor(kind, alpha), *x, *y)
        assert_close(kind, y.values, alpha * u + v)
        routine(kind, "?scal")(n, factor(kind, alpha), *forward)
        assert_close(kind, forward.values, alpha * u)
        if kind in "hb":
            continue
        assert routine(kind, "i?amax")(n, *Vector(kind, u, abs(incx))) == (sizes.argmax() if n else 0)
        y.values[:] = v
        routine(kind, "?swap")(n, *x, *y)
        routine(kind, "?#rot")(n, *x, *y, 0.6, 0.8)
        assert_close(kind, [x.values, y.values], np.array([0.6 * v + 0.8 * u, 0.6 * u - 0.8 * v]))
        routine(kind, "?copy")(n, *x, *y)
        np.testing.assert_array_equal(x.values, y.values)
        assert np.isnan(y.memory).sum() == y.memory.size - n


@built_in_only
@pytest.mark.parametrize("size", [1e-42, 1e-25, 1e30])
def test_norms_neither_overflow_nor_underflow(size):
    x = np.tile(np.array([3 * size, 4 * size], "f4"), 25)
    expected = pytest.approx(np.linalg.norm(x.astype("f8")), rel=1e-4, abs=0)
    assert [c.nd_cblas_snrm2(50, x, 1), c.nd_cblas_snrm2(50, x, -1), c.nd_cblas_scnrm2(25, x, 1)] == [expected] * 3
    assert c.nd_cblas_bnrm2(4, np.full(4, 2.0**100, DTYPES["b"]), 1) == 2.0**101
    assert c.nd_cblas_dnrm2(2, np.array([1, np.inf]), 1) == np.inf
    assert np.isnan(c.nd_cblas_dnrm2(2, np.array([np.nan, np.inf]), 1))


@built_in_only
def test_wide_sums_and_increments_of_zero():
    x, ones = np.array([2**24, 1, -(2**24)], "f4"), np.ones(3, "f4")
    assert (c.nd_cblas_dsdot(3, x, 1, ones, 1), c.nd_cblas_sdsdot(3, 0.5, x, 1, ones, 1)) == (1, 1.5)
    assert c.nd_cblas_hasum(5000, np.ones(5000, "f2"), 1) == 5000
    total = np.zeros(1)
    c.nd_cblas_daxpy(100_000, 2.0, np.ones(1), 0, total, 0)
    assert total == 200_000
    assert (c.nd_cblas_scabs1(np.array(3 - 4j, "c8")), c.nd_cblas_dcabs1(np.array(-1 + 2j))) == (7, 3)


@each_kind
@pytest.mark.parametrize("pair", [(3, 4), (-4, 3), (3, -4), (0, -2), (2, 0), (0, 0), (1e30, 1e30)])
def test_rotg_zeroes_the_second_number(kind, pair):
    first, second = np.array(pair) * ((0.6 + 0.8j, 1j) if kind in "cz" else 1)
    a, b, s = (np.array(value, DTYPES[kind]) for value in (first, second, 0))
    cosine = np.zeros((), a.real.dtype)
    routine(kind, "?rotg")(a, b, cosine, s)
    image = np.array([[cosine, s], [-s.conj(), cosine]]).astype(complex) @ [first, second]
    assert_close(kind, image, [a, 0], max(map(abs, pair)))
    assert_close(kind, cosine**2 + abs(s) ** 2, 1)
    if kind in "sd" and any(pair):
        assert_close(kind, [cosine, s], scipy.linalg.blas.drotg(*pair))
        assert_close(kind, b, s if abs(first) > abs(second) else 1 / cosine if cosine else 1)


@built_in_only
@pytest.mark.parametrize("kind", "sd")
@pytest.mark.parametrize("given", [(2, 3, 5, 1), (2, 3, 1, 5), (1e-9, 2e-11, 3, 1), (4e10, 1e9, 1, 8), (1, 2, 3, 0)])
def test_rotmg_zeroes_the_second_number_and_keeps_the_norm(kind, given):
    d1, d2, x = (np.array([value], DTYPES[kind]) for value in given[:3])
    param, u, v = np.full(5, np.nan, DTYPES[kind]), Vector(kind, [given[2], 1]), Vector(kind, [given[3], 2])
    routine(kind, "?rotmg")(d1, d2, x, given[3], param)
    routine(kind, "?rotm")(2, *u, *v, param)
    assert_close(kind, [u.values[0], v.values[0]], [x[0], 0], abs(x[0]))
    assert_close(kind, d1 * u.values[1] ** 2 + d2 * v.values[1] ** 2, [given[0] + 4 * given[1]], 0)
    assert all(4096.0**-2 < weight < 4096.0**2 for weight in (d1, d2))


def banded(kind, a, layout, below, above):
    """The diagonals of `a` in band storage."""
    if layout == ROW:
        a, below, above = a.T, above, below
    stored = np.full((below + above + 1, a.shape[1]), np.nan, a.dtype)
    for i, j in zip(*np.nonzero(np.triu(np.tril(np.ones(a.shape), above), -below)), strict=True):
        stored[above + i - j, j] = a[i, j]
    return Matrix(kind, stored, COLUMN)


def packed(kind, a, layout, uplo):
    mask = in_triangle(len(a), uplo)
    return (a[mask] if layout == ROW else a.T[mask.T]).astype(DTYPES[kind])


def triangles(kind, a, layout, uplo, width):
    """The letter of each kind of storage, and the arguments that follow n, for a triangle of a band."""
    yield "f", [], list(Matrix(kind, np.where(in_triangle(len(a), uplo), a, np.nan), layout))
    yield "b", [width], list(banded(kind, a, layout, *((width, 0) if uplo == LOWER else (0, width))))
    yield "p", [], [packed(kind, a, layout, uplo)]


@each_kind
@both_layouts
@pytest.mark.parametrize("shape", [(1, 1), (1, 50), (37, 19), (5, 70), (301, 403), (5001, 9)])
def test_gemv_gbmv_and_ger(kind, layout, shape):
    a, alpha, beta = random(kind, *shape), random(kind), random(kind)
    band = np.triu(np.tril(a, 20), -3)
    ways = [("?gemv", a, [], Matrix(kind, a, layout)), ("?gbmv", band, [3, 20], banded(kind, band, layout, 3, 20))]
    for (name, full, sides, stored), op, (incx, incy) in itertools.product(ways, OPS, INCREMENTS):
        v, u = (random(kind, size) for size in OPS[op](a).shape)
        for scale, y in [(beta, Vector(kind, v, incy)), (0, Vector(kind, v * np.nan, incy))]:
            x = Vector(kind, u, incx)
            routine(kind, name)(layout, op, *shape, *sides, factor(kind, alpha), *stored, *x, factor(kind, scale), *y)
            assert_close(kind, y.values, alpha * OPS[op](full) @ u + scale * v, len(u) ** 0.75)
    u, v = map(random, kind * 2, shape)
    for name, right in [("?geru", v), ("?gerc", v.conj())]:
        stored, x, y = Matrix(kind, a, layout), Vector(kind, u), Vector(kind, v, -2)
        routine(kind, "?ger", name)(layout, *shape, factor(kind, alpha), *x, *y, *stored)
        assert_close(kind, stored.result(), a + alpha * np.outer(u, right))


@each_kind
@both_layouts
@pytest.mark.parametrize("uplo", [UPPER, LOWER])
@pytest.mark.parametrize("width", [0, 11, 40])
def test_symmetric_and_triangular_level_2(kind, layout, uplo, width):
    n, alpha, beta, u, v = 29, random(kind), random(kind), random(kind, 29), random(kind, 29)
    a = np.triu(np.tril(random(kind, n, n), width), -width) / 8 + np.eye(n)
    hermitian, mask = a + a.T.conj(), in_triangle(n, uplo)
    for incx, incy in INCREMENTS:
        for storage, sides, stored in triangles(kind, hermitian, layout, uplo, width):
            x, y = Vector(kind, u, incx), Vector(kind, v, incy)
            call = routine(kind, f"?s{storage.replace('f', 'y')}mv", f"?h{storage.replace('f', 'e')}mv")
            call(layout, uplo, n, *sides, factor(kind, alpha), *stored, *x, factor(kind, beta), *y)
            assert_close(kind, y.values, alpha * hermitian @ u + beta * v, 4)
        for op, diag in itertools.product(OPS, [NON_UNIT, UNIT]):
            triangle = OPS[op](np.where(np.eye(n) * (diag == UNIT), 1, a * mask))
            for storage, sides, stored in triangles(kind, a, layout, uplo, width):
                for action, expected in [("mv", triangle @ u), ("sv", np.linalg.solve(triangle, u))]:
                    x = Vector(kind, u, incx)
                    routine(kind, f"?t{storage.replace('f', 'r')}{action}")(
                        layout, uplo, op, diag, n, *sides, *stored, *x
                    )
                    assert_close(kind, x.values, expected, 4)
        x, y, term = Vector(kind, u, incx), Vector(kind, v, incy), alpha * np.outer(u, v.conj())
        for rank, arguments, expected in [
            ("", [0.5, *x], hermitian + 0.5 * np.outer(u, u.conj())),
            ("2", [factor(kind, alpha), *x, *y], hermitian + term + term.T.conj()),
        ]:
            full, short = Matrix(kind, hermitian, layout), packed(kind, hermitian, layout, uplo)
            routine(kind, "?syr" + rank, "?her" + rank)(layout, uplo, n, *arguments, *full)
            routine(kind, "?spr" + rank, "?hpr" + rank)(layout, uplo, n, *arguments, short)
            assert_close(kind, full.result(), np.where(mask, expected, hermitian), 2)
            assert_close(kind, short, packed(kind, expected, layout, uplo), 2)


@pytest.mark.parametrize("kind", "sdczhb")
@both_layouts
@pytest.mark.parametrize("size", [(3, 0, 2), (1, 9, 30), (7, 5, 3), (33, 40, 61), (150, 530, 141), (6, 2100, 17)])
def test_gemm(kind, layout, size):
    (m, k, n), alpha, beta = size, random(kind), random(kind)
    u, v, w = random(kind, m, k), random(kind, k, n), random(kind, m, n)
    for of_a, of_b, (scale, before) in itertools.product(OPS, OPS, [(beta, w), (0, w * np.nan)]):
        a, b, out = (Matrix(kind, values, layout) for values in (OPS[of_a](u), OPS[of_b](v), before))
        routine(kind, "?gemm")(layout, of_a, of_b, m, n, k, factor(kind, alpha), *a, *b, factor(kind, scale), *out)
        assert_close(kind, out.values, alpha * u @ v + scale * w, 1 if kind in "hb" else 1 + k**0.75)
        assert np.isnan(out.memory[:, -3:].astype("c8")).all()


@pytest.mark.parametrize("kind", "sdczhb")
def test_strided_batches(kind):
    u, v, w = random(kind, 5, 4, 3), random(kind, 4, 6), random(kind, 5, 4, 6)
    a, b, out = (values.astype(DTYPES[kind]) for values in (u, v, w))
    call, two = routine(kind, "?gemm_batch_strided"), factor(kind, 2)
    call(ROW, CONJ, PLAIN, 3, 6, 4, two, a, 3, 12, b, 6, 0, two, out, 6, 24, 5)
    w[:, :3] = 2 * u.mT.conj() @ v + 2 * w[:, :3]
    assert_close(kind, out, w, 4)
    with pytest.raises(NativeError, match=r"parameter 17 \(stride_c\).* 5"):
        call(ROW, CONJ, PLAIN, 3, 6, 4, two, a, 3, 12, b, 6, 0, two, out, 6, 5, 5)


@each_kind
@both_layouts
@pytest.mark.parametrize("uplo", [UPPER, LOWER])
@pytest.mark.parametrize("size", [(5, 3), (113, 70)])
def test_symmetric_and_triangular_level_3(kind, layout, uplo, size):
    (n, k), alpha, beta = size, random(kind), random(kind)
    a, u, v, mask = random(kind, n, n), random(kind, n, k), random(kind, n, k), in_triangle(n, uplo)
    for prefix, flip in [("sy", TRANS), ("he", CONJ)][: 1 + (kind in "cz")]:
        mirror, full = OPS[flip], a + OPS[flip](a)
        half = np.where(mask, full, np.nan)
        for side, b, w in [(LEFT, u, v), (RIGHT, u.T, v.T)]:
            out, inputs = Matrix(kind, w, layout), [*Matrix(kind, half, layout), *Matrix(kind, b, layout)]
            routine(kind, f"?{prefix}mm")(
                layout, side, uplo, *b.shape, factor(kind, alpha), *inputs, factor(kind, beta), *out
            )
            assert_close(kind, out.result(), alpha * (full @ b if side == LEFT else b @ full) + beta * w, n**0.75)
        for op in (PLAIN, flip):
            x, y, term = Matrix(kind, OPS[op](u), layout), Matrix(kind, OPS[op](v), layout), alpha * u @ mirror(v)
            two, half_of = (float(value) if flip == CONJ else factor(kind, value) for value in (2, 0.5))
            for name, arguments, update in [
                ("rk", [two, *x], 2 * u @ mirror(u)),
                ("r2k", [factor(kind, alpha), *x, *y], term + mirror(term)),
            ]:
                out = Matrix(kind, half, layout)
                routine(kind, f"?{prefix}{name}")(layout, uplo, op, n, k, *arguments, half_of, *out)
                assert_close(kind, out.result(), update + 0.5 * half, k)
    a = a / n + np.eye(n)
    for side, op, diag in itertools.product([LEFT, RIGHT], OPS, [NON_UNIT, UNIT]):
        ones, b = np.eye(n, dtype=bool) * (diag == UNIT), u if side == LEFT else u.T
        stored, triangle = Matrix(kind, np.where(mask & ~ones, a, np.nan), layout), OPS[op](np.where(ones, 1, a * mask))
        for name, matrix in [("?trmm", triangle), ("?trsm", np.linalg.inv(triangle))]:
            out = Matrix(kind, b, layout)
            routine(kind, name)(layout, side, uplo, op, diag, *b.shape, factor(kind, alpha), *stored, *out)
            assert_close(kind, out.result(), alpha * (matrix @ b if side == LEFT else b @ matrix), 4)


@built_in_only
@each_kind
def test_same_bits_on_any_number_of_threads(kind):
    n, one = 333, factor(kind, 0.7)
    a, b = (random(kind, n, n) / n + np.eye(n)).astype(DTYPES[kind]), random(kind, n, n).astype(DTYPES[kind])
    calls = [
        lambda out: routine(kind, "#?nrm2")(n * n, out, 1),
        lambda out: routine(kind, "?axpy")(n * n, one, a, 1, out, 1),
        lambda out: routine(kind, "?gemv")(ROW, PLAIN, n, n, one, a, n, b, 1, one, out, 1),
        lambda out: routine(kind, "?gemv")(ROW, TRANS, n, n, one, a, n, b, 1, one, out, 1),
        lambda out: routine(kind, "?gemm")(ROW, TRANS, PLAIN, n, n, n, one, a, n, b, n, one, out, n),
        lambda out: routine(kind, "?gemm")(ROW, PLAIN, PLAIN, 45, n, n, one, a, n, b, n, one, out, n),
        lambda out: routine(kind, "?syrk")(ROW, LOWER, PLAIN, n, n, one, a, n, one, out, n),
        lambda out: routine(kind, "?trsm")(ROW, LEFT, LOWER, PLAIN, NON_UNIT, n, n, one, a, n, out, n),
    ]
    for call in calls:
        results = set()
        for count in (1, 2, 3):
            out = b.copy()
            with threads(count, threshold=1):
                results.add((call(out), out.tobytes()))
        assert len(results) == 1


GOOD = {"layout": COLUMN, "uplo": LOWER, "diag": UNIT, "side": LEFT} | dict.fromkeys(
    ["trans", "trans_a", "trans_b"], PLAIN
)
GOOD |= dict.fromkeys(["lda", "ldb", "ldc", "stride_a", "stride_b", "stride_c"], 5) | {"batch_size": 1}


@pytest.mark.parametrize("name", [name for name in DECLARED if name.startswith("nd_cblas_")])
def test_each_bad_argument_is_named_and_changes_nothing(name, capfd):
    names, kinds = parameters(name), DECLARED[name][1]
    for position, (parameter, kind) in enumerate(zip(names, kinds, strict=True)):
        level_1 = "layout" not in names
        if kind in ("float", "double", "int64_t") or (level_1 and parameter.startswith("inc")):
            continue
        bad = None if "*" in kind else 0 if parameter.startswith("inc") else 1 if parameter.startswith("ld") else -1
        memory = np.ones((len(names), 64))
        arguments = [memory[i] if "*" in kinds[i] else GOOD.get(names[i], 2) for i in range(len(names))]
        arguments[position] = bad
        assert not getattr(raw, name)(*arguments)
        assert raw.nd_has_error()
        assert raw.nd_last_error().decode().startswith(f"{name}: parameter {position + 1} ({parameter}) ")
        assert not raw.nd_has_error()
        assert (memory == 1).all()
    assert capfd.readouterr() == ("", "")


def test_the_standard_has_no_negative_increment_for_one_vector():
    with pytest.raises(NativeError, match=r"nd_cblas_dscal: parameter 4 \(incx\).*-1"):
        c.nd_cblas_dscal(2, 3.0, np.ones(2), -1)


def test_the_build_information_names_the_provider():
    provider = os.environ.get("EXPECTED_BLAS", "(built-in|openblas)")
    assert re.search(f", {provider} BLAS", c.nd_build_info().decode())


@pytest.mark.netlib
@pytest.mark.parametrize("language", [["-xc", "-std=c99"], ["-xc++"]], ids=["c", "c++"])
def test_the_header_mixes_with_the_standard_one(language):
    source = """
        #include <cblas.h>
        #include <nativeops.h>
        void multiply(float *a) {
            nd_cblas_sgemm(CblasRowMajor, CblasNoTrans, ND_TRANS, 1, 1, 1, 1, a, 1, a, 1, 0, a + 1, 1);
        }
    """
    command = ["cc", *language, "-D_GNU_SOURCE", "-Wall", "-Werror", "-fsyntax-only", f"-I{ROOT}/include", "-"]
    assert subprocess.run(command, input=source, text=True).returncode == 0
