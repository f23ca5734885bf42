"""NaN and infinities reach the results that they should, and no others."""

import numpy as np
from scipy import special

from abi import FLOATS
from layouts import in_float64, sample
from named import Case
from references.windows import PLANAR, Sliding

NAN, INF = np.nan, np.inf
CLOSE = {"ulps": 16, "scale": 1}
LOST = {"stock": "gives a number for NaN"}
UNDEFINED = {"stock": "gives NaN for 0 times infinity", **CLOSE}

ROWS = np.array([[1, NAN, 3], [1, 2, 6], [1, INF, 3], [NAN] * 3])
STANDARD = np.array([[NAN], [1], [NAN], [NAN]]) * (ROWS[1] - ROWS[1].mean()) / ROWS[1].std()
IMAGE = np.where(sample(1, 4, 4, 6) < 6, NAN, sample(1, 4, 4, 6, seed=1))
MIXED, IDS = np.array([5, NAN, 1, NAN, NAN, NAN, -INF]), np.array([0, 0, 0, 1, 1, 2, 2])
THREE = [np.array(values) for values in ([5, NAN, NAN], [NAN, NAN, 2], [1, NAN, NAN])]

LOGITS, LABELS = np.array([[-INF, 0, 1], [2, -INF, -INF]]), np.array([[0, 0.25, 0.75], [1, 0, 0]])
ENTROPIES = special.entr(LABELS).sum(1) + special.rel_entr(LABELS, special.softmax(LOGITS, 1)).sum(1)
SLOPES = special.softmax(LOGITS, 1) - LABELS
SURE, OUTCOMES, ONE = np.array([-INF, INF, 0]), np.array([0.0, 1, 1]), np.array(1.0)
HALF_SURE = np.array([0, 0, np.log(2)])

REGULAR, SIDE = np.array([[4.0, 1], [1, 3]]), np.array([[1.0], [2]])
STACK = np.stack([REGULAR, np.full((2, 2), NAN)])


def giving(*answers):
    return lambda x, *_: [np.asarray(answer).astype(x.dtype) for answer in answers]


def pooled(sliding):
    """A window of padding alone gives minus infinity."""

    def expect(x):
        inside = sliding.flat_patches(np.ones(x.shape)).any(2)
        return np.where(inside, np.fmax.reduce(sliding.flat_patches(x.astype(float), NAN), 2), -INF).astype(x.dtype)

    return expect


def first_only(function):
    """`function` of the first matrix of a stack, and NaN for the second."""
    return lambda *stacks: np.stack([function(*(x[0] for x in stacks))] * 2) * np.reshape([1, NAN], (2, 1, 1))


CASES = [
    Case("standardize", [ROWS], giving(STANDARD), ints=[1], dtypes=FLOATS, **CLOSE, **LOST),
    Case("layer_norm", [ROWS, np.full(3, 2.0)], giving(2 * STANDARD), ints=[1], dtypes=FLOATS, **CLOSE, **LOST),
    Case("standardize_bp", [ROWS, np.ones((4, 3))], giving(0 * STANDARD), ints=[1], **CLOSE, **LOST),
    Case("standardize_bp", [sample(3), ROWS[0]], giving([NAN] * 3), ints=[0], **LOST),
    *(Case("maxpool2d", [IMAGE], pooled(s), ints=[*s.ints(), 0], dtypes=FLOATS, **LOST) for s in PLANAR),
    Case("maxpool2d", [IMAGE], pooled(s := Sliding((1, 2), (1, 2), (1, 2), (1, 1))), ints=[*s.ints(), 0], **LOST),
    Case(
        "maxpool3dnew",
        [np.full((1, 1, 2, 2, 2), NAN)],
        giving([[[[[NAN]]]]]),
        ints=[2] * 6 + [0] * 3 + [1] * 3 + [0, 0],
        **LOST,
    ),
    Case(
        "max_pool_with_argmax",
        [np.full((1, 1, 2, 4), NAN)],
        lambda x: [x[..., :1, :2], np.array([[[[0, 2]]]])],
        ints=PLANAR[1].ints(),
        **LOST,
    ),
    Case(
        "dilation2d",
        [ROWS.reshape(1, 4, 3, 1), np.ones((1, 3, 1))],
        giving(np.reshape([4, 7, INF, NAN], (1, 4, 1, 1))),
        ints=[0] + [1] * 8,
        **LOST,
    ),
    Case("reduce_max", [ROWS], giving([3, 6, INF, NAN]), ints=[1], dtypes=FLOATS, **LOST),
    Case("reduce_min", [ROWS], giving([1, 1, 1, NAN]), ints=[1], dtypes=FLOATS, **LOST),
    Case("reduce_norm_max", [-ROWS], giving([3, 6, INF, NAN]), ints=[1]),
    *(
        Case(f"{kind}segment_{name}", [MIXED, IDS], giving([first, NAN, -INF]), ints=[3], dtypes=FLOATS, **lost)
        for kind in ("", "unsorted_")
        for name, first, lost in [("max", 5, LOST), ("min", 1, {})]
    ),
    Case("mergemax", THREE, lambda *inputs: np.fmax.reduce(inputs), **LOST),
    Case("mergemaxindex", THREE, lambda *_: np.array([0, 0, 1], "i4")),
    Case("relu6", [ROWS], lambda x: np.clip(x, 0, 6), floats=[0], **LOST),
    Case("thresholdedrelu", [ROWS], lambda x: x * (x > 2), floats=[2], **LOST),
    Case("softmax_cross_entropy_loss_with_logits", [LOGITS, LABELS], giving(ENTROPIES), dtypes=FLOATS, **UNDEFINED),
    Case("softmax_cross_entropy_loss_with_logits", [ROWS[:1], 0 * LABELS[:1]], giving([NAN])),
    Case(
        "softmax_cross_entropy_loss_with_logits_grad",
        [LOGITS, LABELS],
        giving(SLOPES, -special.log_softmax(LOGITS, 1)),
        **UNDEFINED,
    ),
    Case(
        "softmax_cross_entropy_loss", [LOGITS, ONE, LABELS], giving(ENTROPIES.sum()), ints=[1], floats=[0], **UNDEFINED
    ),
    # The second label is a masked class, but has no weight.
    Case(
        "softmax_cross_entropy_loss",
        [LOGITS, np.array([1.0, 0]), LABELS[[0, 0]]],
        giving(ENTROPIES[0]),
        ints=[3],
        floats=[0],
        **UNDEFINED,
    ),
    Case(
        "softmax_cross_entropy_loss_grad",
        [LOGITS, np.array([1.0, 0]), LABELS],
        giving(SLOPES * [[1], [0]], ENTROPIES, [-special.log_softmax(LOGITS[0]), np.zeros(3)]),
        ints=[1],
        floats=[0],
        **UNDEFINED,
    ),
    Case(
        "sparse_softmax_cross_entropy_loss_with_logits",
        [np.array([1, 0]), LOGITS],
        lambda _, x: -special.log_softmax(x, 1)[[0, 1], [1, 0]],
        **CLOSE,
    ),
    Case("sigm_cross_entropy_loss", [SURE, ONE, OUTCOMES], giving(HALF_SURE), ints=[0], floats=[0], **UNDEFINED),
    Case(
        "sigm_cross_entropy_loss",
        [SURE, ONE, 1 - OUTCOMES],
        giving([INF, INF, np.log(2)]),
        ints=[0],
        floats=[0],
        **UNDEFINED,
    ),
    Case("weighted_cross_entropy_with_logits", [OUTCOMES, SURE, np.array(2.0)], giving(2 * HALF_SURE), **UNDEFINED),
    Case("log_loss", [special.expit(SURE), ONE, OUTCOMES], giving(HALF_SURE), ints=[0], floats=[0], **UNDEFINED),
    Case(
        "log_loss_grad",
        [special.expit(SURE), ONE, OUTCOMES],
        giving([1, -1, -2], np.log(2), [INF, -INF, 0]),
        ints=[1],
        floats=[0],
        **UNDEFINED,
    ),
    Case("log_poisson_loss", [SURE[::2], ONE, OUTCOMES[::2]], giving([0, 1]), ints=[0], **UNDEFINED),
    Case("matrix_determinant", [STACK], in_float64(np.linalg.det), **CLOSE),
    Case("log_matrix_determinant", [STACK], giving([np.log(11), NAN]), **CLOSE),
    Case("logdet", [STACK], giving([np.log(11), NAN]), **CLOSE),
    Case("matrix_inverse", [STACK], first_only(np.linalg.inv), stock="gives the identity", **CLOSE),
    Case("cholesky", [STACK], lambda x: np.tril(first_only(np.linalg.cholesky)(x)), **CLOSE),
    Case("solve", [STACK, np.stack([SIDE, SIDE])], first_only(np.linalg.solve), **CLOSE),
    Case("qr", [STACK[1]], lambda x: [x, np.triu(x)], stock="has NaN below the diagonal"),
    Case(
        "triangular_solve",
        [np.array([[4, NAN], [1, 3]]), SIDE],
        lambda a, b: np.linalg.solve(np.tril(a), b),
        bools=[True, False],
        **CLOSE,
    ),
]
