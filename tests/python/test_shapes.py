"""The shapeInfo and TAD caches, with seeded properties against NumPy."""

import itertools
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import nativeops as nd
from abi import ALL, ALL_AXES, CODE, EXTRAS, NativeError, c, shape_info, words_at
from layouts import LAYOUTS, garbage


def interned(shape, strides, code=5, order="c", ews=1, extras=0):
    handle = c.shapeBufferEx(
        len(shape), np.array(shape, "i8"), np.array(strides, "i8"), code, order.encode(), ews, extras
    )
    address = c.getConstantShapeBufferPrimary(handle)
    c.deleteConstantShapeBuffer(handle)
    return address


def pack(info, axes):
    """The TADs' shapeInfo and offsets, read after the handle is deleted."""
    handle = c.tadOnlyShapeInfo(np.array(info, "i8"), np.array(axes, "i4"), len(axes))
    shape = c.getPrimaryShapeInfo(handle), c.getShapeInfoLength(handle)
    offsets = c.getPrimaryOffsets(handle), c.getNumberOfTads(handle)
    c.deleteTadPack(handle)
    return words_at(*shape), words_at(*offsets)


def test_the_words_of_a_shape_info():
    for dtype in ALL:
        assert words_at(interned([2, 3], [3, 1], CODE[dtype])) == [2, 2, 3, 3, 1, EXTRAS[dtype], 1, 99]
    assert words_at(interned([2, 3], [7, 9], 50, "f", 0, 2**25)) == [2, 2, 3, 7, 9, 2**20 + 2**25, 0, 102]
    assert words_at(interned([0, 3], [3, 1], extras=2**25)) == [2, 0, 3, 0, 0, 8200, 0, 99]
    for empty, extras in [(False, 8192), (True, 8200)]:
        address = c.getConstantShapeBufferPrimary(c.shapeBuffer(0, None, None, 5, b"c", 1, empty))
        assert words_at(address) == [0, extras, 1, 99] and c.lengthForShapeBufferPointer(address) == 4


def test_order_a_is_kept_and_read_as_row_major():
    words = words_at(interned([1, 3], [3, 1], order="a"))
    assert words == [2, 1, 3, 3, 1, 8192, 1, 97]
    assert pack(words, [1]) == ([1, 3, 1, 8192, 1, 99], [0])


def test_shapes_are_interned_by_content_and_counted():
    before = nd.stats()
    with ThreadPoolExecutor(4) as pool:
        seen = list(pool.map(lambda _: [interned([777, n], [n, 1]) for n in range(1, 501)], range(4)))
    assert all(addresses == seen[0] for addresses in seen) and len(set(seen[0])) == 500
    after = nd.stats()
    assert (after.shape_misses - before.shape_misses, after.shape_hits - before.shape_hits) == (500, 1500)
    assert 500 * 64 <= after.shape_bytes - before.shape_bytes <= 500 * 128


def test_packs_are_interned_by_content_and_ops_make_none():
    info, before = [3, 5, 6, 771, 4626, 771, 1, 8192, 1, 99], nd.stats()
    assert pack(info, [2, 0]) == pack(info, [-3, 2, 2])
    nd.reduce("sum", np.ones((5, 6, 772)), 1)
    after = nd.stats()
    assert (after.tad_misses - before.tad_misses, after.tad_hits - before.tad_hits) == (1, 1)
    assert after.tad_bytes > before.tad_bytes and after.shape_misses == before.shape_misses


def test_known_packs():
    row_major, column_major = [3, 2, 3, 4, 12, 4, 1, 8192, 1, 99], [3, 2, 3, 4, 1, 2, 6, 8192, 1, 102]
    assert pack(row_major, [0, 2]) == ([2, 2, 4, 12, 1, 8192, 0, 99], [0, 4, 8])
    assert pack(column_major, [1]) == ([1, 3, 2, 8192, 2, 102], [0, 6, 12, 18, 1, 7, 13, 19])
    assert pack(column_major, [1, 2]) == ([2, 3, 4, 2, 6, 8192, 2, 102], [0, 1])
    for whole in ([], [ALL_AXES], [0, 1, 2], [3]):
        assert pack(row_major, whole) == (row_major, [0])
    assert pack(row_major, [1, 3]) == pack(row_major, [1])
    assert pack([0, 8192, 1, 99], [0]) == ([0, 8192, 1, 99], [0])
    empty = [2, 0, 3, 0, 0, 8200, 0, 99]
    assert pack(empty, [0]) == ([1, 0, 0, 8192, 0, 99], [0, 0, 0])
    assert pack(empty, [1]) == ([1, 3, 0, 8192, 0, 99], [])


@pytest.mark.parametrize("seed", range(40))
def test_tads_are_numpys_sub_arrays(seed):
    random = np.random.default_rng(seed)
    array = garbage(random.integers(1, 5, random.integers(2, 6)), "f4", LAYOUTS[seed % len(LAYOUTS)])
    axes = sorted(random.choice(array.ndim, random.integers(1, array.ndim), replace=False))
    words, offsets = pack(shape_info(array), random.permutation(axes))
    ranges = [[slice(None)] if axis in axes else range(size) for axis, size in enumerate(array.shape)]
    tads = [array[index] for index in itertools.product(*ranges)]
    assert offsets == [(tad.ctypes.data - array.ctypes.data) // 4 for tad in tads]
    assert words[:-2] == [len(axes), *tads[0].shape, *(step // 4 for step in tads[0].strides), 8192]
    ews, order = words[-2], chr(words[-1]).upper()
    positions = sum(np.indices(tads[0].shape)[k] * (step // 4) for k, step in enumerate(tads[0].strides))
    steps = [set(np.diff(positions.ravel(walk))) or {1} for walk in (order, "C", "F")]
    assert steps[0] == {ews} if ews else all(len(found) > 1 or min(found) < 0 for found in steps)
    assert nd.asarray(array).tad(len(tads) - 1, *axes).numpy().ctypes.data == tads[-1].ctypes.data


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: interned([1] * 33, [1] * 33), "rank 33"),
        (lambda: interned([2, -3], [3, 1]), "negative"),
        (lambda: interned([2**40, 2**40], [1, 1]), "overflows"),
        (lambda: interned([3], [2**62]), "overflow"),
        (lambda: interned([2], [1], 99), "dtype code 99"),
        (lambda: interned([2], [1], order="x"), "order 120"),
        (lambda: c.shapeBuffer(1, None, None, 5, b"c", 1, False), "shape is null"),
        (lambda: pack([1, 3, 1, 8192, 1, 99], [-2]), "axis -2 is out of range for rank 1"),
        (lambda: pack([1, 3, 1, 0, 1, 99], [0]), "names no dtype"),
        (lambda: pack([2, 2**45, 2, 2, 1, 8192, 1, 99], [1]), "out of memory"),
        (lambda: c.getNumberOfTads(None), "pack is null"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(NativeError, match=message):
        call()
