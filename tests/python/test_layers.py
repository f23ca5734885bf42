"""The calls of DL4J's layers that the case table cannot express: its own views, and updates in place."""

import numpy as np
import pytest

import nativeops as nd
from abi import FLOATS, NativeError, Nothing, threads
from cases import lstm, word2vec
from cases.columns import folding
from layouts import assert_matches, sample
from named import Call
from references.layers import unit
from references.windows import Sliding

SLIDINGS = [Sliding((3, k), (1, s), (1, 2), (1, d)) for k in (2, 3, 5, 7) for s, d in [(1, 1), (2, 1), (1, 2)]]


def in_memory_order(shape, axes):
    """An array of NaN whose `axes` are ordered from slowest to fastest."""
    return np.full([shape[axis] for axis in axes], np.nan).transpose(np.argsort(axes))


@pytest.mark.parametrize("sliding", SLIDINGS)
def test_im2col_into_patches_and_col2im_from_taps(sliding):
    x = sample(3, 2, 6, 13)
    expected = sliding.patches(x)
    patches, taps = (in_memory_order(expected.shape, axes) for axes in [(0, 4, 5, 1, 2, 3), (1, 2, 3, 0, 4, 5)])
    taps[...], images = expected, in_memory_order(x.shape, (1, 0, 2, 3))
    with threads(2, threshold=1):
        Call("im2col", ints=sliding.ints()).execute([x], [patches])
        Call("col2im", ints=folding(sliding, x.shape[2:])).execute([taps], [images])
    assert_matches(patches, expected)
    assert_matches(images, sliding.summed(expected, x.shape[2:]), ulps=8)


def copies(case, dtype="f8"):
    return [x if isinstance(x, Nothing) else x.astype(dtype if x.dtype == "f8" else x.dtype) for x in case.inputs]


@pytest.mark.parametrize("dtype", FLOATS)
def test_skipgram_updates_its_tables_in_place(dtype):
    case, arrays = word2vec.BOTH, copies(word2vec.BOTH, dtype)
    expected = case.expect(*(x if isinstance(x, Nothing) else x.astype(float) for x in arrays))
    case.execute(arrays, arrays)
    for table in range(4, 7):
        assert_matches(arrays[table], expected[table], ulps=8, scale=2)


def test_cbow_changes_no_weight_if_a_later_example_is_bad():
    case = word2vec.train("cbow", [[1, 5], [2, word2vec.WORDS]], **word2vec.TREES)
    arrays = copies(case)
    with pytest.raises(NativeError, match="out of range"):
        case.execute(arrays, arrays)
    for table in range(5, 8):
        assert_matches(arrays[table], case.inputs[table])


@pytest.mark.parametrize("direction", [0, 1])
def test_an_lstm_with_the_gates_of_dl4j_through_many_steps_on_many_threads(direction):
    case = next(lstm.layer(0, direction, "11111", "111", steps=200))
    dy = [unit(*result.shape, seed=3) for result in case.results()]
    arguments = {"ints": case.ints, "floats": case.floats}

    def reordered(arrays):
        moved = [np.concatenate([np.split(x, 4, -1)[gate] for gate in (2, 1, 3, 0)], -1) for x in arrays[1:4]]
        return [arrays[0], *moved, *arrays[4:]]

    def gradients(inputs, bools):
        return [np.asarray(x) for x in nd.run_all("lstmLayer_bp", *inputs, *dy, bools=bools, **arguments)]

    def loss(recurrent):
        results = case.expect(*case.inputs[:2], recurrent, *case.inputs[3:])
        return sum((result * weights).sum() for result, weights in zip(results, dy, strict=True))

    usual, step = gradients(case.inputs, case.bools), 1e-6 * unit(*case.inputs[2].shape, seed=4)
    assert (usual[2] * step).sum() == pytest.approx((loss(case.inputs[2] + step) - loss(case.inputs[2] - step)) / 2)
    with threads(5, threshold=1):
        results = nd.run_all("lstmLayer", *reordered(case.inputs), bools=[*case.bools, True, False], **arguments)
        found = gradients(reordered(case.inputs), [*case.bools, True, False])
    for actual, expected in zip([*results, *found], [*case.expect(*case.inputs), *reordered(usual)], strict=True):
        np.testing.assert_allclose(actual, expected, atol=1e-10)


@pytest.mark.parametrize("direction", [0, 1])
def test_kept_gates_give_an_lstm_the_same_gradients(direction):
    case = next(lstm.layer(2, direction, "11110", "111", clip=0.4, steps=6000))
    arguments, keeping = {"ints": case.ints, "floats": case.floats}, [*case.bools, False, True]
    *results, gates = nd.run_all("lstmLayer", *case.inputs, bools=keeping, **arguments)
    dy = [unit(*result.shape, seed=3) for result in results]
    expected = nd.run_all("lstmLayer_bp", *case.inputs, *dy, bools=case.bools, **arguments)
    found = nd.run_all("lstmLayer_bp", *case.inputs, *dy, gates, bools=keeping, **arguments)
    for actual, wanted in zip([*results, *found], [*case.expect(*case.inputs), *expected], strict=True):
        np.testing.assert_allclose(actual, wanted, atol=1e-9)
    with pytest.raises(nd.Error, match="the gates must have shape"):
        nd.run_all("lstmLayer_bp", *case.inputs, *dy, dy[0], bools=keeping, **arguments)
