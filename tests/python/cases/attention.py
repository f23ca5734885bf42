import numpy as np
from scipy.special import softmax

from abi import FLOATS
from named import DY, Call, Case, Gradient, Refusal
from references.layers import unit

MASK = np.array([[1, 1, 0, 1, 0], [0, 1, 1, 1, 1]], float)


def attend(scaled, q, k, v, mask=None):
    scores = np.einsum("...fk,...fq->...kq", k, q) / (np.sqrt(q.shape[-2]) if scaled else 1)
    if mask is not None:
        scores = np.where(mask.reshape(len(mask), *[1] * (q.ndim - 3), -1, 1) == 0, -np.inf, scores)
    weights = softmax(scores, -2)
    return v @ weights, weights


def attend_with_heads(scaled, q, k, v, wq, wk, wv, wo, mask=None):
    heads, weights = attend(scaled, *(w @ x[:, None] for w, x in [(wq, q), (wk, k), (wv, v)]), mask)
    return wo.T @ heads.reshape(len(q), len(wo), q.shape[-1]), weights


def attention(op, reference, inputs, scaled, masks, **options):
    def expect(*inputs):
        return [y.astype(inputs[2].dtype) for y in reference(scaled, *(x.astype(float) for x in inputs))][: 1 + scaled]

    def forward(*inputs):
        return Call(op, inputs, ints=[scaled, 0]).results()

    yield Case(op, [*inputs, *masks], expect, ints=[scaled, scaled], ulps=16, scale=4, **options)
    yield Gradient(f"{op}_bp", [*inputs, DY, *masks], ints=[scaled], forward=forward)


ONE, MANY = "dot_product_attention", "multi_head_dot_product_attention"
QKV = [unit(2, 3, 4), unit(2, 3, 5), unit(2, 6, 5)]
WEIGHTS = [unit(2, 4, 3), unit(2, 4, 3, seed=1), unit(2, 3, 6), unit(6, 7)]

CASES = [
    *attention(ONE, attend, QKV, 0, [], dtypes=FLOATS),
    *attention(ONE, attend, QKV, 1, [MASK]),
    *attention(ONE, attend, [unit(2, 3, *x.shape[1:]) for x in QKV], 1, [MASK]),
    *attention(MANY, attend_with_heads, QKV + WEIGHTS, 1, [], dtypes=FLOATS),
    *attention(MANY, attend_with_heads, QKV + WEIGHTS, 0, [MASK]),
    Case(ONE, [x[:0] for x in QKV], lambda *_: np.zeros((0, 6, 4)), ints=[1, 0]),
    Case(MANY, [x[:0] for x in QKV] + WEIGHTS, lambda *_: np.zeros((0, 7, 4)), ints=[1, 0]),
    Refusal(ONE, [QKV[0], QKV[2], QKV[2]], r"k must have shape \[2, 3, 5\]", ints=[0, 0]),
    Refusal(ONE, [x[0] for x in QKV], "rank 3", ints=[0, 0]),
    Refusal(ONE, [*QKV, MASK.T], r"mask must have shape \[2, 5\]", ints=[0, 0]),
    Refusal(f"{ONE}_bp", [*QKV, QKV[0]], "dy must have shape", ints=[0]),
    Refusal(MANY, [*QKV, *WEIGHTS[:3], unit(5, 7)], r"Wo must have shape \[6, 7\]", ints=[0, 0]),
]
