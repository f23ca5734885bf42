import numpy as np

from abi import FLOATS, NUMBERS
from layouts import sample
from named import DY, Case, Gradient, Refusal
from references.windows import OVERHANGING, PLANAR, SAME, Sliding

X = sample(2, 3, 7, 11)
SLIDINGS = [*PLANAR[:3], Sliding((2, 5), (1, 1), (0, -1), (1, 1)), *OVERHANGING]
# The mode gives the number of windows, but they start at the padding that is passed.
ALIGNED = Sliding((3, 3), (1, 1), (0, 0), (1, 1), SAME)


def folding(sliding, sizes):
    return [*sliding.stride, *sliding.padding, *sizes, *sliding.dilation, 0]


def folded(sliding):
    def expect(columns):
        return sliding.summed(columns.astype(float), X.shape[2:]).astype(columns.dtype)

    inputs = [sample(*sliding.patches(X).shape)]
    return Case("col2im", inputs, expect, ints=folding(sliding, X.shape[2:]), dtypes=FLOATS, ulps=4, scale=20)


CASES = [
    *(Case("im2col", [X], sliding.patches, ints=sliding.ints()) for sliding in SLIDINGS),
    *(Gradient("im2col_bp", [X[:1, :2], DY], ints=sliding.ints()) for sliding in SLIDINGS),
    *map(folded, SLIDINGS),
    Case("im2col", [X], lambda x: PLANAR[0].patches(x, 7), ints=PLANAR[0].ints(), floats=[7], dtypes=NUMBERS),
    Case("im2col", [X], lambda x: Sliding((3, 3), (1, 1), (2, 2), (1, 1)).patches(x)[..., 2:, 2:], ints=ALIGNED.ints()),
    Case("im2col", [X[:0]], PLANAR[0].patches, ints=PLANAR[0].ints()),
    Refusal("im2col", [X], "stride 0", ints=[3, 3, 0, 1, 0, 0, 1, 1, 0]),
    Refusal("im2col_bp", [X, X], "dy must have shape", ints=PLANAR[0].ints()),
    Refusal("col2im", [X], "rank 6", ints=folding(PLANAR[0], (7, 11))),
    Refusal("col2im", [np.zeros((1,) * 6)], "negative", ints=folding(PLANAR[0], (-7, 11))),
]
