"""Reading and writing .npy files, against NumPy."""

import ctypes
import os
import warnings

import numpy as np
import pytest

import nativeops as nd
from abi import bfloat16, raw, threads
from layouts import LAYOUTS, arranged
from numpy_files import NUMERIC, assert_same, header, noise, saved, spelt, written


@pytest.fixture
def path(tmp_path):
    return tmp_path / "données 数据.npy"


@pytest.mark.parametrize("code", NUMERIC)
def test_we_read_what_numpy_writes(path, code):
    for seed, shape in enumerate([(), (0,), (3, 0, 2), (1,), (7,), (2, 3, 4), (1,) * 30 + (2, 3)]):
        for mark, order, version in [("<", "C", 1), (">", "F", 2), ("<", "F", 3), (">", "C", 1)]:
            array = np.array(noise(mark + code, shape, seed), order=order)
            written(path, saved(array, version))
            for mapped in (False, True):
                assert_same(nd.load(path, mapped=mapped), array)
            assert nd.load(path).numpy().flags[order]


@pytest.mark.parametrize("code", NUMERIC)
def test_numpy_reads_what_we_write(path, code):
    for shape in [(), (0,), (3, 0), (5,), (2, 3, 4)]:
        for layout in LAYOUTS:
            array = arranged(noise(code, shape), layout)
            nd.save(path, array)
            assert_same(np.load(path), array)
            assert path.read_bytes() == saved(array)


@pytest.mark.parametrize("seed", range(20))
def test_random_views_survive_a_round_trip(path, seed):
    random = np.random.default_rng(seed)
    array = noise(random.choice(NUMERIC), random.integers(1, 7, random.integers(1, 6)), seed)
    view = array[tuple(slice(None, None, random.choice([1, 1, 2, -1, -3])) for _ in array.shape)]
    view = view.transpose(random.permutation(view.ndim))
    view = np.broadcast_to(view, (2, *view.shape)) if seed % 4 == 0 else view
    nd.save(path, view)
    assert_same(np.load(path), view)
    assert_same(nd.load(path), view)


@pytest.mark.parametrize("count", [1, 2])
def test_large_arrays_go_in_pieces(path, count):
    array = np.arange(3 * 701 * 1001, dtype="i4").reshape(1, 3, 701, 1001)
    with threads(count):
        for view in (array, array.T, array[..., ::-1], array.transpose(2, 0, 3, 1)):
            copied = nd.stats().bytes_copied
            nd.save(path, view)
            assert (nd.stats().bytes_copied == copied) == view.flags.forc
            assert_same(np.load(path), view)
            assert_same(nd.load(path), view)
        np.save(path, array.astype(">i4"))
        assert_same(nd.load(path), array)


@pytest.mark.parametrize(
    "array",
    [
        np.array([["cat", "", "naïve"], ["日本語", "a\0b ", "\U0001f600"]]),
        np.array([["a", "bb", "Ā"], ["dd", "e", "ff"]], ">U4", order="F"),
        np.array([b"cat", b"", b"a\0b", b"\xff\xfe"]),
        np.array(["caf\udce9.txt"]),
        np.array("label"),
        np.array([], "U3"),
        np.array(["", ""]),
        np.array(["x" * 70_000, "y"]),
    ],
    ids=lambda array: f"{array.dtype}{array.shape}",
)
def test_strings_load(path, array):
    np.save(path, array)
    loaded = nd.load(path, mapped=True)
    assert loaded.dtype == "string"
    assert_same(loaded, array)


def test_strings_save_as_text_unless_one_is_not_utf8(path):
    words = np.array([["cat", "", "naïve"], ["日本語", "a\0b", "\U0001f600"]])
    nd.save(path, words)
    assert_same(np.load(path), words)
    nd.save(path, nd.asarray(words).permute())
    assert_same(np.load(path), words.T)
    for array in (np.array([b"caf\xc3\xa9", b"\xff"]), np.arange(30_000).astype("U5"), np.array([], "U1")):
        nd.save(path, array)
        assert_same(np.load(path), array)


def test_odd_code_points(path):
    np.save(path, np.array(["a\ud83d"]))
    assert nd.load(path).strings() == ["a\ud83d".encode(errors="surrogatepass")]
    assert nd.load(written(path, spelt(header("'<U0'", shape="(2,)")))).strings() == [b"", b""]
    with pytest.raises(nd.Error, match="0x110000"):
        nd.load(written(path, spelt(header("'<U1'", shape="()"), b"\0\0\x11\0")))


def test_bfloat16_is_refused_with_advice(path):
    with pytest.raises(nd.Error, match=r"no bfloat16.*float32"):
        nd.save(path, np.ones(2, bfloat16))
    assert not os.listdir(path.parent)


SPELLINGS = [
    '{"shape":(2,3,),"fortran_order":True,"descr":"<i2"}',
    "{u'descr': u'>f4', u'fortran_order': False, u'shape': (2L, 3L), }   \r\n",
    "{\n\t'descr' : '=u8' ,\n\t'fortran_order' : False ,\n\t'shape' : (   2 , 3 ) } # by a script\n",
    header(shape="( )"),
    *(header(f"'{descr}'") for descr in [*"?bBhHiIlLqQpPefdFD", "bool", "float", "int", "half", "uint16", "|f4"]),
    *(header(f"'{descr}'") for descr in ["complex64", "longlong", ">i1", "<b1", ">d", "S2", ">S2"]),
]


@pytest.mark.parametrize("text", SPELLINGS)
def test_other_writers_spellings(path, text):
    written(path, spelt(text, bytes([1, 0, 0] * 40)))
    with warnings.catch_warnings(action="ignore"):
        expected = np.load(path)
    assert_same(nd.load(path), expected)
    assert_same(nd.load(path, mapped=True), expected)


@pytest.mark.parametrize(
    ("content", "word"),
    [
        (b"", "empty"),
        (b"1,2,3\n", "magic"),
        (b"\x93NUMPY\x04\x00" + bytes(60), "version 4.0"),
        (b"\x93NUMPY\x02\x00\xff\xff\xff\xff{", "truncated"),
        (saved(np.array([None])), "pickle"),
        (saved(np.array(["a"], "T").astype(object)), "pickle"),
        (saved(np.zeros(1, [("温度", "f4")]), 3), "structured"),
        (saved(np.zeros(1, bfloat16)), "void"),
        (saved(np.zeros(1, "M8[D]")), "datetime"),
        (saved(np.zeros(1, "m8[s]")), "timedelta"),
        (spelt(header("'<f16'")), "long double"),
        (spelt(header("'<x9'")), "'<x9' is an unknown dtype"),
        (spelt(header(order="0")), "fortran_order"),
        (spelt(header(shape="(6)")), "not a tuple"),
        (spelt(header(shape="(2.0, 3)")), "shape"),
        (spelt(header(shape="(-1, 3)")), "negative"),
        (spelt(header(shape=str((1,) * 33))), "rank 33"),
        (spelt(header(shape=f"({2**64},)")), "overflows"),
        (spelt(header(shape=f"({2**32}, {2**32})")), "overflows"),
        (spelt(header("'<U4000000000'", shape=f"({2**40},)")), "overflows"),
        (spelt(header(shape=f"({10**12},)")), "truncated"),
        (spelt("{'descr': '<f8', 'shape': ()}"), "missing the key 'fortran_order'"),
        (spelt("{'extra': 1}"), "unknown key 'extra'"),
        (spelt(header() + "x"), "padding"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals_name_the_cause_and_the_file(path, content, word):
    for mapped in (False, True):
        with pytest.raises(nd.Error, match=f"{path.name}.*{word}"):
            nd.load(written(path, content), mapped=mapped)


def test_what_is_not_a_file_is_refused(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    for name, word in [("missing/x.npy", "No such file"), (".", "directory"), ("pipe", "not a regular file")]:
        with pytest.raises(nd.Error, match=word):
            nd.load(tmp_path / name)
        with pytest.raises(nd.Error, match=word):
            nd.save(tmp_path / name, [1.0])


@pytest.mark.parametrize("version", [1, 2])
def test_a_file_cut_at_any_length_is_refused(path, version):
    content = saved(noise(">f4", (3, 5)), version)
    for length in range(1, len(content)):
        for mapped in (False, True):
            with pytest.raises(nd.Error, match="truncated"):
                nd.load(written(path, content[:length]), mapped=mapped)


def test_a_mutated_header_is_refused_or_read_as_numpy_reads_it(path):
    content, random, loaded = saved(noise("<i4", (12, 5))), np.random.default_rng(0), 0
    for _ in range(3000):
        mutated = bytearray(content)
        mutated[random.integers(75)] = random.choice(list(b"0123456789 ,()'<>|=ifuSUL-#\n\0\xff"))
        try:
            array = nd.load(written(path, mutated))
        except nd.Error as error:
            assert "internal" not in str(error)
            continue
        with warnings.catch_warnings(action="ignore"):
            assert_same(array, np.load(path))
        loaded += 1
    assert loaded > 50


def test_a_mapping_is_private_and_outlives_its_file(path):
    np.save(path, np.arange(5000.0))
    live = nd.stats().live_bytes
    array = nd.load(path, mapped=True)
    assert nd.stats().live_bytes <= live
    array.numpy()[0] = -1
    assert np.load(path)[0] == 0
    nd.save(path, array.slice(0, 0, 2))
    assert list(np.load(path)) == [-1, 1]
    path.unlink()
    assert array.numpy()[-1] == 4999


def test_a_sparse_file_over_4_gib_is_mapped(path):
    length = 2**32 + 5
    with path.open("wb") as file:
        file.write(spelt(header("'|u1'", shape=f"({length},)")))
        file.seek(length - 1, os.SEEK_CUR)
        file.write(b"\7")
    array = nd.load(path, mapped=True)
    assert (array.shape, array.numpy()[-1]) == ((length,), 7)


def test_a_sparse_file_over_2_gib_is_read(path):
    expected = np.lib.format.open_memmap(path, "w+", "u2", (2**30 + 9,))
    places = [0, 2**29, 2**30 - 1, 2**30 + 8]
    expected[places] = [1, 2, 3, 4]
    expected.flush()
    assert list(nd.load(path).numpy()[places]) == [1, 2, 3, 4]
    path.unlink()


def decoded(image, size):
    handle = ctypes.c_void_p()
    if raw.nd_decode_npy(image, size, ctypes.byref(handle)):
        raise nd.Error(raw.nd_last_error().decode())
    return nd.Array(handle)


@pytest.mark.parametrize("code", NUMERIC)
def test_decoding_copies_from_memory(code):
    for shape, mark, order in [((), "<", "C"), ((3, 0), "<", "C"), ((2, 3), "<", "C"), ((2, 3, 4), ">", "F")]:
        array = np.array(noise(mark + code, shape), order=order)
        image = np.frombuffer(saved(array), "u1").copy()
        results = [decoded(image, size) for size in (image.size, ctypes.c_size_t(-1).value)]
        image[:] = 0
        for result in results:
            assert_same(result, array)


def test_decoding_stops_at_the_size_given():
    image = saved(np.arange(3.0))
    for size in range(len(image)):
        with pytest.raises(nd.Error, match=r"^nd_decode_npy: "):
            decoded(image, size)
    with pytest.raises(nd.Error, match="bytes is null"):
        decoded(None, len(image))


@pytest.mark.parametrize("code", NUMERIC)
def test_encoding_gives_numpys_bytes_if_there_is_room(code):
    for array in [noise(code, ()), noise(code, (3, 0)), *(arranged(noise(code, (2, 3, 4)), name) for name in LAYOUTS)]:
        expected = saved(array)
        for capacity in 0, len(expected) - 1, len(expected), len(expected) + 8:
            room, size = np.full(len(expected) + 8, 0xAA, "u1"), np.zeros(1, np.uintp)
            assert raw.nd_encode_npy(nd.asarray(array), room if capacity else None, capacity, size) == 0
            assert size[0] == len(expected)
            assert room.tobytes() == (expected if capacity >= len(expected) else b"").ljust(room.size, b"\xaa")


def test_encoding_over_the_array_itself():
    room, size = np.arange(100.0), np.zeros(1, np.uintp)
    expected = saved(room[:40])
    assert raw.nd_encode_npy(nd.asarray(room[:40]), room, room.nbytes, size) == 0
    assert room.tobytes()[: size[0]] == expected


def test_encoding_refuses_bfloat16():
    assert raw.nd_encode_npy(nd.asarray(np.zeros(2, bfloat16)), None, 0, np.zeros(1, np.uintp))
    assert b"bfloat16" in raw.nd_last_error()
