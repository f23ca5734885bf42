"""Writing NumPy files for tests, and reading them through each of the library's routes."""

import ctypes
import io
import math
import struct

import numpy as np

import nativeops as nd
from abi import c, described, words_at

REAL = ("b1", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f2", "f4", "f8")
NUMERIC = (*REAL, "c8", "c16")


def noise(descr, shape, seed=0):
    """An array of seeded random bits, NaNs included."""
    dtype = np.dtype(descr)
    bits = np.random.default_rng(seed).integers(0, 2 if dtype.kind == "b" else 256, math.prod(shape) * dtype.itemsize)
    return bits.astype(np.uint8).view(dtype).reshape(shape)


def saved(array, version=None):
    """The .npy file that NumPy writes."""
    file = io.BytesIO()
    np.lib.format.write_array(file, array, version and (version, 0))
    return file.getvalue()


def spelt(text, payload=b""):
    """A .npy file whose header is exactly `text`."""
    return b"\x93NUMPY\x01\x00" + struct.pack("<H", len(text)) + text.encode("latin-1") + payload


def header(descr="'<f8'", order="False", shape="(2, 3)"):
    return f"{{'descr': {descr}, 'fortran_order': {order}, 'shape': {shape}, }}\n"


def written(path, content):
    path.write_bytes(content)
    return path


def native(array):
    return array if array.dtype.isnative else array.byteswap().view(array.dtype.newbyteorder("="))


def as_numpy(array, like):
    """One of the library's arrays as NumPy's; strings get the fixed-width dtype `like`."""
    if array.dtype != "string":
        return array.numpy()
    like = np.dtype(like).newbyteorder("=")
    return np.array(array.strings(), like).reshape(array.shape) if like.kind == "S" else array.numpy().astype(like)


def assert_same(actual, expected):
    """The same dtype, shape and bits, whatever the layout and the expected byte order."""
    expected = native(expected)
    if isinstance(actual, nd.Array):
        actual = as_numpy(actual, expected.dtype)
    assert (actual.dtype, actual.shape) == (expected.dtype, expected.shape)
    assert actual.tobytes() == expected.tobytes()


def _copied(address, dtype, shape, order):
    payload = ctypes.string_at(address, math.prod(shape) * dtype.itemsize)
    return np.frombuffer(payload, dtype).reshape(shape, order=order.upper())


def from_image(image):
    """The array in an image, read as Java reads it."""
    dtype, shape, order = described(words_at(c.shapeBufferForNumpy(image)))
    assert c.elementSizeForNpyArray(image) == dtype.itemsize
    return _copied(c.dataPointForNumpy(image), dtype, shape, order)


def from_file(path):
    """The array that `numpyFromFile` gives."""
    image = c.numpyFromFile(bytes(path))
    try:
        assert c.dataPointForNumpy(image) % 64 == 0
        return from_image(image)
    finally:
        c.releaseNumpy(image)


def from_record(record, dtype):
    """The array in a record, which is freed. A record does not tell its dtype."""
    dtype = np.dtype(dtype).newbyteorder("=")
    sizes = c.getNpyArrayShape(record)
    shape = words_at(sizes, c.getNpyArrayRank(record))
    c.deleteLongArray(sizes)
    assert c.getNpyArrayElemSize(record) == dtype.itemsize
    assert c.getNpyArrayData(record) == c.dataPointForNumpyStruct(record)
    array = _copied(c.getNpyArrayData(record), dtype, shape, c.getNpyArrayOrder(record).decode())
    c.deleteNPArrayStruct(record)
    return array


class Map:
    """What `mapFromNpzFile` gives."""

    handle = None

    def __init__(self, path):
        self.handle = c.mapFromNpzFile(bytes(path))
        count = c.getNumNpyArraysInMap(self.handle)
        self.names = [c.getNpyArrayNameFromMap(self.handle, index, None).decode() for index in range(count)]

    def load(self, name, dtype):
        return from_record(c.getNpyArrayFromMap(self.handle, self.names.index(name)), dtype)

    def __del__(self):
        c.deleteNPArrayMap(self.handle)
