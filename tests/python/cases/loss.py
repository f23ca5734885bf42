import itertools

import numpy as np
from scipy import special

from abi import FLOATS
from layouts import in_float64, sample
from named import Call, Case, Gradient, Refusal

P, L = sample(4, 6, low=0.05, high=0.95), sample(4, 6, low=0.05, high=0.95, seed=1)
LOGITS, CLASSES = 6 * P - 3, np.array([5, 0, 2, 2])
CLOSE = {"ulps": 32, "scale": 1}


def entropy(p, labels):
    return -labels * np.log(p) - (1 - labels) * np.log1p(-p)


def softmax_entropy(logits, labels, axis=-1):
    return -(labels * special.log_softmax(logits, axis)).sum(axis)


def pairwise(p, labels):
    pairs = np.array(list(itertools.combinations((p - labels).T, 2)))
    return 2 * np.mean((pairs[:, 0] - pairs[:, 1]) ** 2, 0)[:, None]


def stirling(n):
    return n * np.log(n) - n + np.log(2 * np.pi * n) / 2


# The op, its predictions, its other integer arguments, its floating arguments and its unweighted values.
LOSSES = [
    ("mean_sqerr_loss", P, [], [], lambda p, t: (p - t) ** 2),
    ("absolute_difference_loss", P, [], [], lambda p, t: abs(p - t)),
    ("huber_loss", P, [], [0.25], lambda p, t: special.huber(0.25, p - t)),
    ("hinge_loss", LOGITS, [], [], lambda p, t: np.maximum(0, 1 - (2 * t - 1) * p)),
    ("log_loss", P, [], [0.125], lambda p, t: -t * np.log(p + 0.125) - (1 - t) * np.log(1.125 - p)),
    ("sigm_cross_entropy_loss", LOGITS, [], [0.25], lambda p, t: entropy(special.expit(p), 0.75 * t + 0.125)),
    ("log_poisson_loss", P, [], [], lambda p, t: np.exp(p) - t * p),
    ("log_poisson_loss", P, [1], [], lambda p, t: np.exp(p) - t * p + stirling(t)),
    ("cosine_distance_loss", P, [-1], [], lambda p, t: 1 - (p * t).sum(1, keepdims=True)),
    ("mean_pairwssqerr_loss", P, [], [], pairwise),
    ("softmax_cross_entropy_loss", LOGITS, [], [0], softmax_entropy),
    ("softmax_cross_entropy_loss", LOGITS, [], [0.375], lambda p, t: softmax_entropy(p, 0.625 * t + 0.0625)),
]


def reduced(function, mode):
    def expect(p, weights, labels):
        values = function(p, labels) * weights
        weights = np.broadcast_to(weights, values.shape)
        divisor = [None, 1, weights.sum(), np.count_nonzero(weights)][mode]
        # An unreduced loss of a matrix is always a matrix.
        return values.reshape(len(p), -1) if mode == 0 else values.sum() / divisor if divisor else 0

    return in_float64(expect)


def loss_cases(op, p, ints, floats, function):
    full = function(p, L).shape
    for mode, (number, shape) in itertools.product(range(4), enumerate([(), full, (4, 1)[: len(full)]])):
        weights, arguments = sample(*shape, low=0.5, high=2), {"ints": [mode, *ints], "floats": floats}
        masked = weights * (weights < weights.max()) if shape else weights
        dtypes = FLOATS if mode == number == 1 else ["f8"]
        yield Case(op, [p, masked, L], reduced(function, mode), dtypes=dtypes, **arguments, **CLOSE)
        yield Gradient(f"{op}_grad", [p, weights, L], **arguments)
    arguments = {"ints": [2, *ints], "floats": floats}
    yield Case(op, [p, np.array(0.0), L], lambda *_: np.array(0.0), **arguments)
    yield Case(f"{op}_grad", [p, np.zeros(full), L], lambda *inputs: [0 * x for x in inputs], **arguments)
    yield Refusal(op, [p, sample(5, 1), L], "weights", **arguments)
    yield Refusal(op, [p, sample(), L[:2]], "labels", **arguments)
    yield Refusal(op, [p, sample(), L], "mode must be 0 to 3, not 4", ints=[4, *ints], floats=floats)


def spread_cases(op, p, ints, floats, function):
    """Weights along the axes of a loss. Its means are those of the values broadcast against all weights."""
    for mode, weights in itertools.product(range(4), [P * (L > 0.3), P[:1]]):

        def expect(p, weights, labels, mode=mode):
            values = function(p, labels).reshape(-1, 1) * weights
            weights = np.broadcast_to(weights, values.shape)
            divisor = [None, 6, weights.sum(), np.count_nonzero(weights)][mode]
            return values.mean(1, keepdims=True) if mode == 0 else values.sum() / divisor

        arguments = {"ints": [mode, *ints], "floats": floats, "stock": "takes the first weight of each row"}
        yield Case(op, [p, weights, L], expect, **arguments, **CLOSE)
        yield Gradient(f"{op}_grad", [p, weights + 1, L], **arguments)


def weighted_entropy(targets, logits, weights):
    return -weights * targets * special.log_expit(logits) - (1 - targets) * special.log_expit(-logits)


def ctc(blank):
    """Sums over every path."""

    def loss(labels, frames):
        paths = itertools.product(range(frames.shape[1]), repeat=len(frames))
        paths = [path for path in paths if [k for k, _ in itertools.groupby(path) if k != blank] == list(labels)]
        return -special.logsumexp([-np.inf, *(frames[range(len(path)), path].sum(dtype=float) for path in paths)])

    def expect(*inputs):
        losses = [loss(labels[:m], frames[:n]) for labels, frames, m, n in zip(*inputs, strict=True)]
        return np.array(losses).astype(inputs[1].dtype)

    return expect


def ctc_of_logits(labels, logits, *counts):
    return Call("ctc_loss", [labels, special.log_softmax(logits, -1), *counts], ints=[0]).results()


WEIGHTED, UNWEIGHTED = "weighted_cross_entropy_with_logits", "softmax_cross_entropy_loss_with_logits"
SEQUENCES = [
    np.array([[1, 1, 2], [2, 1, 1], [1, 1, 1]]),
    special.log_softmax(sample(3, 5, 3) / 4, -1),
    np.array([3, 2, 1]),
    np.array([5, 3, 2]),
]
CASES = [
    *[case for loss in LOSSES[8:11] for case in spread_cases(*loss)],
    *[case for loss in LOSSES for case in loss_cases(*loss)],
    Case("mean_sqerr_loss", [sample(0, 3), np.array(1.0), sample(0, 3)], lambda *_: np.array(0.0), ints=[3]),
    Case("log_poisson_loss", [P, np.array(1.0), 0 * L], lambda p, *_: np.exp(p), ints=[0, 1], **CLOSE, stock="NaN"),
    Gradient(
        "softmax_cross_entropy_loss_grad",
        [sample(2, 3, 4), sample(2, 1), sample(2, 3, 4) / 9],
        ints=[1],
        floats=[0.1],
        stock="smooths by the size of axis 1",
    ),
    Case("l2_loss", [P], in_float64(lambda x: (x * x).sum() / 2), dtypes=FLOATS, **CLOSE),
    Case(WEIGHTED, [L, LOGITS, np.array(2.0)], in_float64(weighted_entropy), dtypes=FLOATS, **CLOSE),
    Case(WEIGHTED, [L, LOGITS, P[0]], weighted_entropy, **CLOSE),
    Case(
        WEIGHTED,
        [LOGITS, L, P[0]],
        lambda x, t, w: weighted_entropy(t, x, w),
        ints=[1],
        **CLOSE,
        stock="takes the logits for targets",
    ),
    Case(WEIGHTED, [LOGITS, P[0], L], lambda x, w, t: weighted_entropy(t, x, w), ints=[1], **CLOSE),
    Refusal(WEIGHTED, [L, LOGITS, sample(4)], "last axis"),
    Case(UNWEIGHTED, [LOGITS, L], in_float64(softmax_entropy), dtypes=FLOATS, **CLOSE),
    Case(UNWEIGHTED, [LOGITS, L], lambda x, labels: softmax_entropy(x, labels, 0), ints=[0], **CLOSE),
    Gradient(f"{UNWEIGHTED}_grad", [LOGITS, L], stock="adds 1e-6 to the labels"),
    Gradient(f"{UNWEIGHTED}_grad", [LOGITS, L], ints=[0], stock="adds 1e-6 to the labels"),
    Case(
        f"sparse_{UNWEIGHTED}",
        [CLASSES, LOGITS],
        lambda labels, x: softmax_entropy(x.astype(float), np.eye(6)[labels]).astype(x.dtype),
        dtypes=FLOATS,
        **CLOSE,
    ),
    Gradient(f"sparse_{UNWEIGHTED}_grad", [CLASSES, LOGITS], of=[1]),
    Refusal(f"sparse_{UNWEIGHTED}", [CLASSES + 1, LOGITS], "index 6"),
    Refusal(f"sparse_{UNWEIGHTED}_grad", [CLASSES[:3], LOGITS], "do not fit"),
    Case("ctc_loss", SEQUENCES, ctc(0), ints=[0], dtypes=FLOATS, **CLOSE),
    Case("ctc_loss", [SEQUENCES[0] - 1, *SEQUENCES[1:]], ctc(2), ints=[-1], **CLOSE),
    Case(
        "ctc_loss",
        [*SEQUENCES[:2], np.array([3, 0, 0]), np.array([2, 0, 2])],
        ctc(0),
        ints=[0],
        stock="gives minus infinity",
        **CLOSE,
    ),
    Gradient("ctc_loss_grad", SEQUENCES, ints=[0], of=[1], forward=ctc_of_logits),
    Case("ctc_loss", SEQUENCES, ctc(0), **CLOSE),
    Refusal("ctc_loss", SEQUENCES, "blank 3", ints=[3]),
    Refusal("ctc_loss", [SEQUENCES[0] + 1, *SEQUENCES[1:]], "index 3", ints=[0]),
    Refusal("ctc_loss", [*SEQUENCES[:3], np.array([5, 6, 1])], "frames: index 6", ints=[0]),
]
