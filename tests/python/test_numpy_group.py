"""The NativeOps functions for NumPy images, records and maps."""

import ctypes
import io

import numpy as np
import pytest

import nativeops as nd
from abi import CODE, NativeError, Nothing, bfloat16, c, shape_info, words_at
from layouts import LAYOUTS, arranged
from numpy_files import REAL, Map, assert_same, from_file, from_image, from_record, header, noise, saved, spelt, written

SHAPES = [(), (0,), (0, 3), (5,), (2, 3, 4)]
READERS = [
    "shapeBufferForNumpy",
    "shapeBufferForNumpyHeader",
    "dataPointForNumpy",
    "dataPointForNumpyHeader",
    "elementSizeForNpyArray",
    "elementSizeForNpyArrayHeader",
    "dataTypeFromNpyHeader",
    "loadNpyFromHeader",
]


@pytest.mark.parametrize("code", REAL)
@pytest.mark.parametrize("order", "CF")
def test_images_are_read(tmp_path, code, order):
    for shape in SHAPES:
        array = np.array(noise(code, shape), order=order)
        image = saved(array, 2)
        assert_same(from_image(image), array)
        assert_same(from_record(c.loadNpyFromHeader(image), code), array)
        assert c.dataTypeFromNpyHeader(image) == CODE[array.dtype]
        for name in ("shapeBufferForNumpy", "dataPointForNumpy", "elementSizeForNpyArray"):
            assert getattr(c, f"{name}Header")(image) == getattr(c, name)(image)
        swapped = array.byteswap().view(array.dtype.newbyteorder())
        assert_same(from_file(written(tmp_path / "é.npy", saved(swapped))), array)


def test_shape_buffers_are_nd4js():
    assert words_at(c.shapeBufferForNumpy(saved(np.ones((2, 3), "f4")))) == [2, 2, 3, 3, 1, 8192, 1, 99]
    assert words_at(c.shapeBufferForNumpy(saved(np.ones((3, 2), "f4").T))) == [2, 2, 3, 1, 2, 8192, 1, 102]
    assert words_at(c.shapeBufferForNumpy(saved(np.ones((0, 3), "f4")))) == [2, 0, 3, 0, 0, 8200, 0, 99]


@pytest.mark.parametrize("code", REAL)
@pytest.mark.parametrize("layout", LAYOUTS)
def test_images_are_written(code, layout):
    for shape in SHAPES:
        array, length = arranged(noise(code, shape), layout), np.zeros(1, "i8")
        info = shape_info(array)
        image, start = c.numpyFromNd4j(array, info, array.itemsize), c.numpyHeaderLength(None, info)
        content = ctypes.string_at(image, start + array.nbytes)
        assert content == saved(array)
        alone = c.numpyHeaderForNd4j(array, info, array.itemsize, length)
        assert ctypes.string_at(alone, length.item()) == content[:start] + b"\0"
        c.releaseNumpy(image)
        c.releaseNumpy(alone)


def test_the_empty_array_of_rank_0_is_written_as_an_empty_vector():
    image = c.numpyFromNd4j(None, shape_info(Nothing()), 4)
    assert np.load(io.BytesIO(ctypes.string_at(image, 128))).shape == (0,)
    c.releaseNumpy(image)


def test_writing_refuses_what_numpy_could_not_read():
    array = np.ones(2, bfloat16)
    with pytest.raises(NativeError, match="bfloat16"):
        c.numpyFromNd4j(array, shape_info(array), 2)
    with pytest.raises(NativeError, match="wordSize 8"):
        c.numpyHeaderForNd4j(None, shape_info(np.ones(2, "f4")), 8, np.zeros(1, "i8"))
    with pytest.raises(NativeError, match="null"):
        c.numpyFromNd4j(None, shape_info(np.ones(2, "f4")), 4)


@pytest.mark.parametrize("name", READERS)
def test_bad_images_are_refused(name):
    for image, message in [(None, "null"), (b"not an image", "magic"), (saved(np.ones(1, "c8")), "ND4J has no such")]:
        with pytest.raises(NativeError, match=message):
            getattr(c, name)(image)


def test_a_payload_that_java_would_misread_is_refused():
    for array, message in [(np.ones(2, ">f4"), "byte order"), (np.array(["a"]), "strings")]:
        with pytest.raises(NativeError, match=message):
            c.shapeBufferForNumpy(saved(array))


def test_a_file_is_checked_aligned_and_freed(tmp_path):
    path, array = tmp_path / "x.npy", noise("f8", (2, 3))
    assert_same(from_file(written(path, spelt(header() + " ", array.tobytes()))), array)
    live = nd.stats().live_bytes
    image = c.numpyFromFile(bytes(path))
    c.releaseNumpy(image)
    assert nd.stats().live_bytes <= live
    with pytest.raises(NativeError, match="not a live image"):
        c.releaseNumpy(image)
    for content, message in [(saved(array)[:-1], "truncated"), (saved(array.astype("c16")), "ND4J has no such type")]:
        with pytest.raises(NativeError, match=message):
            c.numpyFromFile(bytes(written(path, content)))


def test_maps(tmp_path):
    arrays = {"z": noise(">i4", (3, 2)).T, "é" * 150: noise("f2", ()), "text": np.array(["a", "bc"], ">U2")}
    np.savez_compressed(tmp_path / "x.npz", **arrays, complex=np.ones(1, "c8"))
    archive = Map(tmp_path / "x.npz")
    assert archive.names == [*arrays, "complex"]
    for name, array in arrays.items():
        assert_same(archive.load(name, array.dtype), array)
    for index, message in [(3, "ND4J has no such type"), (4, "index 4 is out of range"), (-1, "negative")]:
        with pytest.raises(NativeError, match=message):
            c.getNpyArrayFromMap(archive.handle, index)

    buffer = ctypes.create_string_buffer(b"#" * 300)
    assert c.getNpyArrayNameFromMap(archive.handle, 1, buffer).decode() == "é" * 150
    assert buffer.raw == ("é" * 127).encode() + b"\0" + b"#" * 45 + b"\0"

    record = c.getNpyArrayFromMap(archive.handle, 0)
    del archive
    assert_same(from_record(record, "i4"), arrays["z"])
