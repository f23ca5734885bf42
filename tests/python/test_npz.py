"""Reading and writing .npz archives, against NumPy."""

import ctypes
import io
import struct
import zipfile
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import nativeops as nd
from abi import NativeError, bfloat16, c
from numpy_files import NUMERIC, assert_same, header, noise, saved, spelt, written

X, Y = noise("f4", (4, 3)), noise("i8", (4,))
MIXED = {code: noise(code, (2, 3)) for code in NUMERIC} | {
    "model/权重:0": X.T,
    "strided.npy": X[::2, ::-1],
    "": np.array(2.5),
    "no rows": np.zeros((0, 3)),
    "labels": np.array(["cat", "chien"]),
    "n" * 300: np.arange(700_000),
}
both_methods = pytest.mark.parametrize("method", [zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED])


@pytest.fixture
def path(tmp_path):
    return tmp_path / "веса.npz"


def zipped(members, method=zipfile.ZIP_STORED):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", method) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def assert_holds(archive, arrays):
    assert list(archive) == list(arrays)
    for name, array in arrays.items():
        assert_same(archive[name], array)


@pytest.mark.parametrize("savez", [np.savez, np.savez_compressed])
@pytest.mark.parametrize("arrays", [MIXED | {"swapped": noise(">f8", (3,))}, {}], ids=["mixed", "none"])
def test_we_read_what_numpy_writes(path, savez, arrays):
    savez(path, **arrays)
    assert_holds(nd.Archive(path), arrays)


@pytest.mark.parametrize("compress", [False, True])
@pytest.mark.parametrize("arrays", [MIXED, {}], ids=["mixed", "none"])
def test_numpy_reads_what_we_write(path, compress, arrays):
    nd.save_npz(path, arrays, compress=compress)
    with np.load(path) as archive:
        assert_holds(archive, arrays)
        assert all(bool(member.compress_type) == compress for member in archive.zip.infolist())
    first = path.read_bytes()
    nd.save_npz(path, arrays, compress=compress)
    assert path.read_bytes() == first


def test_more_members_than_16_bits_count(path):
    arrays = dict.fromkeys(map(str, range(66_000)), nd.asarray(Y))
    nd.save_npz(path, arrays)
    assert list(nd.Archive(path)) == list(arrays)
    with np.load(path) as archive:
        assert_same(archive["65999"], Y)


def test_the_content_tells_the_format(tmp_path):
    assert_holds(nd.Archive(written(tmp_path / "lone.npz", saved(X))), {"lone": X})
    assert_same(nd.load(written(tmp_path / "one.npy", zipped({"x.npy": saved(X)})), mapped=True), X)
    with pytest.raises(nd.Error, match=r'2 arrays, \["x", "y"\]'):
        nd.load(written(tmp_path / "two", zipped({"x.npy": saved(X), "y.npy": saved(Y)})))


@both_methods
def test_members_that_are_not_arrays_are_left_out(path, method):
    members = {
        "meta.json": b"{}",
        "data/": b"",
        "x": saved(X),
        "__MACOSX/._y.npy": bytes(30),
        "y.npy": saved(Y) + b"\n",
    }
    assert_holds(nd.Archive(written(path, zipped(members, method))), {"x": X, "y": Y})


@both_methods
def test_a_refused_member_does_not_stop_the_others(path, method):
    refused = {
        "pickle": saved(np.array([None])),
        "structured": saved(np.zeros(1, "i4,f4")),
        "truncated": saved(X)[:-1],
    }
    members = {f"{index}.npy": content for index, content in enumerate(refused.values())} | {"y.npy": saved(Y)}
    archive = nd.Archive(written(path, zipped(members, method)))
    for index, word in enumerate(refused):
        with pytest.raises(nd.Error, match=f'"{index}".*{word}'):
            archive[str(index)]
    assert_same(archive["y"], Y)


def test_other_compression_methods_are_refused(path):
    with pytest.raises(nd.Error, match=r"method.*12"):
        nd.load(written(path, zipped({"x.npy": saved(X)}, zipfile.ZIP_BZIP2)))


@pytest.mark.parametrize("offset", [1, 20, 130])
def test_a_flipped_bit_fails_the_crc(path, offset):
    content = bytearray(zipped({"x.npy": saved(X), "y.npy": saved(Y)}))
    content[content.index(b"\x93NUMPY") + offset] ^= 4
    archive = nd.Archive(written(path, content))
    with pytest.raises(nd.Error, match="CRC"):
        archive["x"]
    assert_same(archive["y"], Y)


@both_methods
def test_a_size_that_the_file_cannot_back_is_not_allocated(path, method):
    content = bytearray(zipped({"x.npy": spelt(header("'|u1'", shape=f"({2**31},)"))}, method))
    struct.pack_into("<I", content, content.index(b"PK\1\2") + 24, 2**32 - 2)
    with pytest.raises(nd.Error, match=r"truncated.*at most \d{1,6} are left"):
        nd.load(written(path, content))


@both_methods
def test_an_archive_cut_at_any_length_is_refused(path, method):
    inner = np.frombuffer(zipped({"y.npy": saved(Y)}), "u1")
    content = zipped({"inner.npy": saved(inner), "x.npy": saved(X)}, method)
    for length in range(1, len(content)):
        with pytest.raises(nd.Error, match="truncated"):
            nd.load(written(path, content[:length]))


@both_methods
def test_a_mutated_archive_never_gives_wrong_values(path, method):
    content, arrays = zipped({"x.npy": saved(X), "y.npy": saved(Y)}, method), {X.shape: X, Y.shape: Y}
    for index in range(len(content)):
        for mask in (1, 0x80, 0xFF):
            mutated = bytearray(content)
            mutated[index] ^= mask
            try:
                for array in nd.Archive(written(path, mutated)).values():
                    assert_same(array, arrays[array.shape])
            except nd.Error as error:
                assert "internal" not in str(error)


def test_threads_share_an_archive(path):
    arrays = {str(seed): noise("f8", (20_000,), seed) for seed in range(16)}
    np.savez_compressed(path, **arrays)
    with nd.Archive(path) as archive, ThreadPoolExecutor(4) as pool:
        loaded = dict(zip(arrays, pool.map(archive.get, arrays), strict=True))
    assert_holds(loaded, arrays)
    with pytest.raises(ValueError, match="closed"):
        archive["0"]


def test_the_archive_handle(path):
    np.savez(path, x=X, y=Y)
    archive, out = ctypes.c_void_p(), ctypes.c_void_p()
    c.nd_archive_open(bytes(path), ctypes.byref(archive))
    for name in (b"y", b"y.npy"):
        c.nd_archive_load(archive, name, ctypes.byref(out))
        assert_same(nd.Array(ctypes.c_void_p(out.value)), Y)
    for export, handle, key, message in [
        (c.nd_archive_load, archive, b"z", r'no array is called "z".*\["x", "y"\]'),
        (c.nd_archive_load, None, b"x", "archive is null"),
        (c.nd_archive_load_at, archive, 2, "index 2 is out of range"),
        (c.nd_archive_load_at, archive, -1, "negative"),
        (c.nd_archive_name, archive, 2, "index 2 is out of range"),
    ]:
        with pytest.raises(NativeError, match=message):
            export(handle, key, ctypes.byref(out))
        assert out.value is None
    c.nd_archive_close(archive)


def test_bad_members_are_refused_before_anything_is_written(path):
    with pytest.raises(nd.Error, match=r'"b".*bfloat16'):
        nd.save_npz(path, {"a": X, "b": np.ones(1, bfloat16)})
    with pytest.raises(nd.Error, match="70000 bytes"):
        nd.save_npz(path, {"n" * 70_000: X})
    array = nd.asarray(X)
    names, arrays = (ctypes.c_char_p * 2)(b"x", b"x"), (ctypes.c_void_p * 2)(*[array._as_parameter_] * 2)
    with pytest.raises(NativeError, match="twice"):
        c.nd_save_npz(bytes(path), 2, names, arrays, False)
    assert not list(path.parent.iterdir())
