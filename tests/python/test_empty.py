"""Lists of no sizes or axes, and arithmetic on no elements."""

import numpy as np
import pytest

from abi import INTEGERS, Nothing
from layouts import assert_matches, sample
from named import Call

X, ONE = sample(2, 3), sample()
LIST = object()

# The op, its inputs, its integer arguments and its first answer. No axes means all, except for `reverse` and `roll`.
TAKERS = [
    ("reshape", [ONE.reshape(1), LIST], [], ONE),
    ("set_shape", [ONE.reshape(1), LIST], [], ONE),
    ("fill", [LIST, ONE], [], ONE),
    ("create", [LIST], [99, 6], np.array(0.0)),
    ("broadcast_to", [ONE, LIST], [], ONE),
    ("tile", [ONE, LIST], [], ONE),
    ("pad", [ONE, LIST], [0], ONE),
    ("slice", [ONE, LIST, LIST], [], ONE),
    ("strided_slice", [X, LIST, LIST, LIST], [0] * 5, X),
    ("permute", [ONE, LIST], [], ONE),
    ("transpose", [X, LIST], [], X.T),
    ("reverse", [X, LIST], [], X),
    ("roll", [X, np.array(1), LIST], [], np.roll(X, 1)),
    ("squeeze", [X[:1], LIST], [], X[0]),
    ("reduce_sum", [X, LIST], [], X.sum()),
    ("reduce_max", [X, LIST], [], X.max()),
    ("reduce_stdev", [X, LIST], [], X.std()),
    ("reduce_logsumexp", [X, LIST], [], np.log(np.exp(X).sum())),
    ("reduce_mean_bp", [X, ONE, LIST], [], np.full_like(X, ONE / 6)),
    ("moments", [X, LIST], [], X.mean()),
    ("sufficient_statistics", [X, LIST], [], np.array(6.0)),
    ("argmax", [X, LIST], [], X.argmax()),
    ("cumsum", [X, LIST], [0, 0], X.cumsum().reshape(2, 3)),
    ("standardize", [X, LIST], [], (X - X.mean()) / X.std()),
    ("clipbynorm", [X, np.array(1.0), LIST], [], X / np.linalg.norm(X)),
    ("broadcast_dynamic_shape", [np.array([2, 3]), LIST], [], np.array([2, 3])),
    ("broadcastgradientargs", [np.array([1, 3]), LIST], [], np.array([0])),
    ("evaluate_reduction_shape", [np.array([2, 3]), LIST], [], np.zeros(0, int)),
    ("random_poisson", [LIST, np.zeros(2)], [], np.zeros(2)),
    ("random_crop", [ONE, LIST], [], ONE),
    ("gather", [X, LIST], [], X[:0]),
    ("scatter_add", [X, LIST, Nothing("f8")], [], X),
    ("unsorted_segment_sum", [X[:0], LIST], [2], 0 * X),
    ("dynamic_stitch", [np.array([1, 0]), LIST, X, X[:0]], [], X[::-1]),
    ("listdiff", [np.array([4, 5]), LIST], [], np.array([4, 5])),
    ("bincount", [LIST], [2], np.zeros(2, "i4")),
    ("confusion_matrix", [LIST, LIST], [2], np.zeros((2, 2), int)),
    ("onehot", [LIST], [-1, 3], np.zeros((0, 3), "f4")),
    ("sequence_mask", [LIST], [3], np.zeros((0, 3), bool)),
]


@pytest.mark.parametrize(("op", "inputs", "ints", "answer"), TAKERS, ids=[op for op, *_ in TAKERS])
def test_an_empty_list_of_any_integer_type(op, inputs, ints, answer):
    for empty in (kind for dtype in INTEGERS for kind in (Nothing(dtype), np.zeros(0, dtype))):
        result = Call(op, [empty if x is LIST else x for x in inputs], ints=ints).results()[0]
        assert result.dtype == answer.dtype
        assert_matches(result, answer, 8, 9)


@pytest.mark.parametrize("op", ["randomuniform", "random_normal", "random_bernoulli", "random_exponential"])
def test_a_draw_with_no_sizes_is_a_scalar(op):
    def draw(sizes):
        return Call(op, [sizes], floats=[0.5, 1]).results()[0]

    assert_matches(draw(Nothing("i4")), draw(np.array([1]))[0])


@pytest.mark.parametrize("dtype", ["f4", "i4"])
@pytest.mark.parametrize(("x", "y"), [((0, 3), (0, 3)), ((0, 3), (3,)), ((2, 0), (2, 1)), ((), (0,)), ((4, 1), (0,))])
def test_arithmetic_on_no_elements(x, y, dtype):
    for op in ("add", "divide", "floordiv", "reversemod", "Pow", "maximum", "less"):
        [result] = Call(op, [np.ones(x, dtype), np.ones(y, dtype)]).results()
        assert result.shape == np.broadcast_shapes(x, y)


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("axis", [None, 0, 1])
def test_reductions_of_no_elements(axis):
    x = np.zeros((0, 3))
    functions = {"sum": np.sum, "prod": np.prod, "mean": np.mean, "variance": np.var, "stdev": np.std}
    for name, function in (functions | {"norm2": np.linalg.norm, "logsumexp": np.logaddexp.reduce}).items():
        [result] = Call(f"reduce_{name}", [x], ints=[] if axis is None else [axis]).results()
        assert_matches(result, function(x, axis=axis))
