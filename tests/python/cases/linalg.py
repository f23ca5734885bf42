import numpy as np
from scipy import linalg

from abi import FLOATS
from layouts import in_float64, sample
from named import Case, Refusal

SQUARES, SIDES = sample(2, 5, 5) / 9 + 3 * np.eye(5), sample(2, 5, 3)
DEFINITE = SQUARES @ SQUARES.mT
DEFINITE = (DEFINITE + DEFINITE.mT) / 2
SINGULAR = np.arange(1.0, 10).reshape(3, 3)
CLOSE = {"ulps": 64, "scale": 9}


def each(function):
    """`function` for each matrix of stacks with one leading axis."""
    return in_float64(lambda *stacks: np.stack([function(*matrices) for matrices in zip(*stacks, strict=True)]))


def lu(x):
    rows, lower, upper = linalg.lu(x.astype(float), p_indices=True)
    return [(np.tril(lower, -1) + upper).astype(x.dtype), np.argsort(rows).astype("i4")]


def qr(x):
    """ND4J's signs follow the diagonal of x, and make a square q the product of m - 1 reflections."""
    q, r = np.linalg.qr(x)
    signs = np.sign(np.diag(r) * np.diag(x))
    if len(signs) == len(x):
        signs[-1] *= np.sign(np.linalg.det(q * signs)) * (-1) ** (len(x) - 1)
    return [q * signs, r * signs[:, None]]


def ridge(a, b):
    return np.linalg.solve(a.mT @ a + 2 * np.eye(a.shape[-1]), a.mT @ b)


def batch(transposes, count=2):
    return [*transposes, 3, 5, 4, 3, 5, 4, count]


FACTORS = [sample(3, 4), sample(3, 4, seed=1), sample(4, 5), sample(4, 5, seed=1)]
CASES = [
    Case("cholesky", [DEFINITE], in_float64(np.linalg.cholesky), dtypes=FLOATS, **CLOSE),
    # The last pivot cancels, so a column that is scaled by a reciprocal would show.
    Case("cholesky", [np.array([[49.0, 49], [49, 49 + 2**-40]])], lambda _: np.array([[7, 0], [7, 2**-20]])),
    Case("cholesky", [sample(0, 3, 3)], np.copy),
    Refusal("cholesky", [SQUARES], "not symmetric"),
    Refusal("cholesky", [-DEFINITE], "not positive definite"),
    Case("lu", [sample(2, 5, 5)], lu, dtypes=FLOATS, **CLOSE),
    Refusal("lu", [SIDES], "square"),
    *[Case("qr", [sample(*shape)], in_float64(qr), dtypes=FLOATS, **CLOSE) for shape in [(5, 3), (4, 4), (1, 1)]],
    Case("qr", [sample(3, 5)], qr, stock="takes no wide matrix", **CLOSE),
    Case("qr", [sample(3, 3)], qr, bools=[True], **CLOSE),
    Case("matrix_determinant", [sample(2, 4, 4) / 2], in_float64(np.linalg.det), dtypes=FLOATS, **CLOSE),
    Case("matrix_determinant", [np.diag([1e200, 1e200, -1e-300])], lambda _: -1e100, ulps=4, stock="overflows"),
    Case("matrix_determinant", [np.zeros((0, 0))], np.linalg.det),
    Case("log_matrix_determinant", [-SQUARES], in_float64(lambda x: np.linalg.slogdet(x)[1]), dtypes=FLOATS, **CLOSE),
    Case("log_matrix_determinant", [np.zeros((2, 2))], lambda _: -np.inf, stock="leaves 0"),
    Case("logdet", [DEFINITE], in_float64(lambda x: np.linalg.slogdet(x)[1]), dtypes=FLOATS, **CLOSE),
    Refusal("logdet", [-DEFINITE], "not positive definite"),
    *[Case("sqrtm", [x], each(linalg.sqrtm), dtypes=FLOATS, **CLOSE) for x in (SQUARES, DEFINITE)],
    Case("sqrtm", [np.array([[[0.0, -1e6], [1e6, 0]], [[1, 1], [0, 1]]])], each(linalg.sqrtm), **CLOSE),
    Case("sqrtm", [np.diag([4.0, 0])], np.sqrt, ulps=4),
    Refusal("sqrtm", [-DEFINITE], "no real root"),
    Refusal("sqrtm", [np.array([[-2.0, 1], [0, 3]])], "negative eigenvalue"),
    Case("solve", [SQUARES, SIDES], in_float64(np.linalg.solve), dtypes=FLOATS, **CLOSE),
    Case("solve", [SQUARES, SIDES], lambda a, b: np.linalg.solve(a.mT, b), bools=[True], **CLOSE),
    Case("solve", [SQUARES, SIDES, np.array(True)], lambda a, b, _: np.linalg.solve(a.mT, b), **CLOSE),
    Refusal("solve", [SINGULAR, sample(3, 1)], "singular"),
    Refusal("solve", [SQUARES, SIDES[:1]], "do not fit"),
    Case(
        "triangular_solve", [SQUARES, SIDES], each(lambda a, b: np.linalg.solve(np.tril(a), b)), dtypes=FLOATS, **CLOSE
    ),
    Case(
        "triangular_solve",
        [SQUARES, SIDES],
        each(lambda a, b: np.linalg.solve(np.triu(a).T, b)),
        bools=[False, True],
        **CLOSE,
    ),
    Refusal("triangular_solve", [np.zeros((2, 2)), sample(2, 1)], "singular"),
    *[
        Case(
            op,
            [a, b],
            in_float64(lambda a, b: np.linalg.pinv(a, 1e-6) @ b),
            dtypes=FLOATS,
            **CLOSE,
            stock="needs independent columns" * (a is not SIDES),
        )
        for op in ("lstsq", "solve_ls")
        for a, b in [(SIDES, SQUARES), (SIDES.mT, sample(2, 3, 2)), (SINGULAR, sample(3, 2))]
    ],
    Case("lstsq", [SIDES, SQUARES], ridge, floats=[2], **CLOSE),
    Case(
        "batched_gemm",
        FACTORS,
        in_float64(lambda a, b, c, d: [a @ c, b @ d]),
        ints=batch([0, 0]),
        dtypes=FLOATS,
        **CLOSE,
    ),
    Case(
        "batched_gemm",
        [np.array([2.0, 3]), np.zeros(1), *(x.T for x in FACTORS)],
        lambda _, __, a, b, c, d: [2 * a.T @ c.T, 3 * b.T @ d.T],
        ints=batch([1, 112]),
        **CLOSE,
    ),
    Refusal("batched_gemm", FACTORS, "4 inputs do not make 3", ints=batch([0, 0], 3)),
    Refusal("batched_gemm", FACTORS, "sizes", ints=batch([1, 0])),
    Case("axpy", FACTORS[:2], in_float64(lambda x, y: 2 * x + y), floats=[2], dtypes=FLOATS, stock="scales y"),
    Case("axpy", [*FACTORS[:2], np.array(4.0)], lambda x, y, a: a * x + y, stock="ignores input 2"),
]
