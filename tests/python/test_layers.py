"""The calls of DL4J's layers that the case table cannot express: its own views, and updates in place."""

import numpy as np
import pytest

from abi import FLOATS, NativeError, Nothing, threads
from cases import word2vec
from cases.columns import folding
from layouts import assert_matches, sample
from named import Call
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
