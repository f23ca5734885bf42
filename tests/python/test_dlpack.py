"""DLPack and the array interface, with NumPy as the other side. tests/packages does the same with PyTorch."""

import ctypes
import gc
import weakref

import numpy as np
import pytest

import nativeops as nd
from abi import ALL, NativeError, bfloat16, c
from layouts import LAYOUTS, arranged

DTYPES = [*(dtype for dtype in ALL if dtype != bfloat16), np.dtype("c8"), np.dtype("c16")]
new_capsule = ctypes.PYFUNCTYPE(ctypes.py_object, ctypes.c_void_p, ctypes.c_char_p, ctypes.c_void_p)(
    ("PyCapsule_New", ctypes.pythonapi)
)
NAMES = {"nd_to_dlpack": b"dltensor_versioned", "nd_to_dlpack_legacy": b"dltensor"}


class Foreign:
    """Shows nothing of an array but DLPack."""

    def __init__(self, array):
        self.array = array

    def __dlpack__(self, **options):
        return self.array.__dlpack__(**options)

    def __dlpack_device__(self):
        return 1, 0


class Legacy(Foreign):
    def __dlpack__(self):
        return self.array.__dlpack__()


class FromC(Foreign):
    """The tensor that the C API makes, perhaps with one byte changed."""

    def __init__(self, array, export="nd_to_dlpack", patch=None):
        self.tensor, self.name = ctypes.c_void_p(), NAMES[export]
        getattr(c, export)(array, ctypes.byref(self.tensor))
        if patch:
            ctypes.c_uint8.from_address(self.tensor.value + patch[0]).value = patch[1]

    def __dlpack__(self, **_):
        return new_capsule(self.tensor, self.name, None)


def assert_shared(actual, expected):
    np.testing.assert_array_equal(actual, expected, strict=True)
    assert actual.ctypes.data == expected.ctypes.data


@pytest.mark.parametrize("dtype", DTYPES)
def test_every_route_shares_memory(dtype):
    for layout in LAYOUTS:
        x = np.arange(24).reshape(2, 3, 4).astype(dtype)
        x = x[:, ::-1, ::2].T if dtype.kind == "c" else arranged(x, layout)
        ours = nd.asarray(x)
        for producer in [Foreign, Legacy]:
            assert_shared(nd.from_dlpack(producer(x)).numpy(), x)
            assert_shared(nd.asarray(producer(x)).numpy(), x)
        for export in NAMES:
            assert_shared(np.from_dlpack(FromC(ours, export)), x)
        exported = np.from_dlpack(ours)
        assert np.array_equal(exported, x) and min(exported.strides) > 0
        assert np.shares_memory(exported, x) == (min(x.strides) > 0)
        assert_shared(np.asarray(type("Interface", (), {"__array_interface__": ours.__array_interface__})), x)


@pytest.mark.parametrize("x", [np.float32(2), np.zeros((0, 3)), np.ones(3, bfloat16)])
def test_scalars_empty_arrays_and_bfloat16(x):
    for source in [Foreign(nd.asarray(x)), Legacy(nd.asarray(x)), FromC(nd.asarray(x))]:
        np.testing.assert_array_equal(np.asarray(nd.from_dlpack(source)), x, strict=True)


@pytest.mark.parametrize("route", [lambda x: x, FromC])
def test_an_export_keeps_our_memory_for_as_long_as_it_is_used(route):
    gc.collect()
    before = nd.stats().live_bytes
    theirs = np.from_dlpack(route(nd.zeros([100], "float64")))
    assert nd.stats().live_bytes == before + 800 and not theirs.any()
    del theirs
    assert nd.stats().live_bytes == before


def test_an_import_keeps_their_memory_until_the_last_view_goes():
    theirs = np.arange(4.0)
    watch, view = weakref.ref(theirs), nd.from_dlpack(Foreign(theirs)).slice(0, 2)
    del theirs
    assert watch() is not None and view.tolist() == [2, 3]
    del view
    assert watch() is None


def test_read_only_memory_is_never_written():
    frozen = np.frombuffer(bytes(16))
    copy = nd.from_dlpack(Foreign(frozen))
    copy += 1
    assert not frozen.any() and not nd.from_dlpack(frozen).writable
    assert not np.from_dlpack(nd.asarray(frozen)).flags.writeable
    assert not np.from_dlpack(FromC(nd.asarray(np.broadcast_to(np.ones(1), (3,))))).flags.writeable


@pytest.mark.parametrize(
    ("patch", "cause"),
    [
        ((0, 2), "DLPack 2.0"),
        ((40, 2), "device type 2"),
        ((48, 33), "rank 33"),
        ((53, 24), "24 bits"),
        ((54, 4), "4 lanes"),
    ],
)
def test_a_refused_tensor_is_still_deleted(patch, cause):
    gc.collect()
    before = nd.stats().live_bytes
    with pytest.raises(nd.Error, match=cause):
        nd.from_dlpack(FromC(nd.zeros([5]), patch=patch))
    assert nd.stats().live_bytes == before


def test_strings_are_refused():
    with pytest.raises(NativeError, match="DLPack has no strings"):
        FromC(nd.asarray(["a"]))
