"""`Nd4j.write` streams, against files that three releases of ND4J wrote."""

import gzip
import struct

import ml_dtypes
import numpy as np
import pytest

import nativeops as nd
from abi import ALL, ROOT, bfloat16
from layouts import LAYOUTS, arranged
from numpy_files import assert_same, noise, written

FOLDER = ROOT / "tests/streams"
CURRENT = "1.0.0-M2.1"
RELEASES = {"0.9.1": ("JAVACPP", "f4"), "1.0.0-beta3": ("LONG_SHAPE", "f8"), CURRENT: ("MIXED_DATA_TYPES", "f8")}
RAMP = (-2.5 + 0.375 * np.arange(24)).reshape(2, 3, 4)
PLAIN = {"c": RAMP, "f": np.asfortranarray(RAMP), "permuted": RAMP.transpose(1, 2, 0)}
RESTORED = {
    "GZIP": RAMP,
    "NOOP": RAMP,
    "FLOAT16": RAMP.astype("f2"),
    "FLOAT8": RAMP.astype(ml_dtypes.float8_e3m4),
    "INT16": RAMP.astype("i2"),
    "INT8": RAMP.astype("i1"),
    "UINT8": RAMP.clip(0).astype("u1"),
    "THRESHOLD": np.where(abs(RAMP) >= 2, 2 * np.sign(RAMP), 0),
}
COMPRESSED = [(release, name) for release in RELEASES for name in RESTORED if release != CURRENT or name in "GZIP NOOP"]
JAVA_TYPES = "FLOAT DOUBLE HALF BFLOAT16 BYTE SHORT INT LONG UBYTE UINT16 UINT32 UINT64 BOOL"
EXTREMES = np.array([-(2**63), 2**63 - 2])


def stream(release, name):
    return FOLDER / release / f"{name}.bin"


def text(name):
    return struct.pack(">H", len(name)) + name.encode()


@pytest.fixture
def path(tmp_path):
    return tmp_path / "array"


def ours(path, array, **options):
    nd.save_nd4j(path, array, **options)
    return path.read_bytes()


@pytest.mark.parametrize("release", RELEASES)
def test_every_release_is_read_and_written(path, release):
    mode, dtype = RELEASES[release]
    for name, array in (PLAIN | {"scalar": np.full(() if release == CURRENT else (1, 1), 1.5)}).items():
        assert_same(nd.load(stream(release, name)), array.astype(dtype))
        if name != "permuted":
            assert ours(path, array.astype(dtype), mode=mode) == stream(release, name).read_bytes()


@pytest.mark.parametrize(("name", "dtype"), list(zip(JAVA_TYPES.split(), ALL, strict=True)))
def test_every_dtype_is_read_and_written(path, name, dtype):
    array = np.array([0, 1, 2, 100]).astype(dtype)
    assert_same(nd.load(stream(CURRENT, name)), array)
    assert ours(path, array) == stream(CURRENT, name).read_bytes()


@pytest.mark.parametrize("mode", ["HEAP", "DIRECT"])
def test_the_oldest_modes(path, mode):
    content = stream("0.9.1", "c").read_bytes().replace(text("JAVACPP"), text(mode))
    assert_same(nd.load(written(path, content)), RAMP.astype("f4"))
    assert ours(path, RAMP.astype("f4"), mode=mode) == content


def test_the_32_bit_layout_has_rows_and_an_offset(path):
    nd.save_nd4j(path, np.arange(3.0), mode="JAVACPP")
    assert_same(nd.load(path), np.arange(3.0)[None])
    shape = text("HEAP") + struct.pack(">i", 8) + text("INT") + struct.pack(">8i", 2, 1, 2, 1, 2, 9, -1, 99)
    data = text("HEAP") + struct.pack(">i", 12) + text("FLOAT") + np.arange(12, dtype=">f4").tobytes()
    assert_same(nd.load(written(path, shape + data)), np.array([[9, 11]], "f4"))


@pytest.mark.parametrize(("release", "name"), COMPRESSED)
def test_compressed_records_are_read_and_written(path, release, name):
    mode, dtype = RELEASES[release]
    expected, theirs = RESTORED[name].astype(dtype), stream(release, name).read_bytes()
    assert_same(nd.load(stream(release, name)), expected)
    source = RAMP.astype(dtype)
    content = ours(path, source, mode=mode, compression=name, threshold=2)
    assert_same(source, RAMP.astype(dtype))
    assert_same(nd.load(path), expected)
    if name == "GZIP":
        assert len({gzip.decompress(file[file.index(b"\x1f\x8b") :]) for file in (content, theirs)}) == 1
    elif name == "NOOP":
        # ND4J states a size of 0 twice, where we state the true one.
        assert sum(a != b for a, b in zip(content, theirs, strict=True)) == 2
    else:
        assert content == theirs


@pytest.mark.parametrize("name", ["extremes", "extremes-GZIP", "extremes-NOOP"])
def test_64_bit_integers_stay_exact(name):
    assert_same(nd.load(stream(CURRENT, name)), EXTREMES)


def test_empty_arrays(path):
    assert_same(nd.load(stream(CURRENT, "no-rows")), np.zeros((0, 3), "f4"))
    assert ours(path, np.zeros((0, 3), "f4"), compression="GZIP") == stream(CURRENT, "no-rows").read_bytes()
    nothing = nd.load(stream(CURRENT, "nothing"))
    assert (nothing.dtype, nothing.shape, nothing.numpy().size) == ("float32", (), 0)
    # Stock's stream lacks the data record that its own reader needs.
    no_data = b"\0\x10MIXED_DATA_TYPES" + bytes(8) + b"\0\5FLOAT"
    assert ours(path, nothing) == stream(CURRENT, "nothing").read_bytes() + no_data
    assert (nd.load(path).shape, nd.load(path).numpy().size) == ((), 0)


def test_strings_keep_their_text(path):
    words = np.array([["cat", "", "crème"], ["𝄞", "a b", "z"]])
    for array in (nd.asarray(words), nd.asarray(words).T, nd.asarray(words[:0]), nd.asarray("one")):
        nd.save_nd4j(path, array)
        assert (nd.load(path).shape, nd.load(path).numpy().tolist()) == (array.shape, array.numpy().tolist())
    content = ours(path, np.array(["ab", "c"]))
    assert content.endswith(struct.pack(">q", 27) + b"\0\4UTF8" + struct.pack(">3q", 0, 2, 3) + b"abc")
    for offsets in [(1, 2, 3), (0, 4, 3), (0, 2, 2), (0, -1, 3)]:
        with pytest.raises(nd.Error, match="offsets"):
            nd.load(written(path, content[:-27] + struct.pack(">3q", *offsets) + b"abc"))


@pytest.mark.parametrize("compression", [None, "GZIP", "NOOP"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_any_view_survives_a_round_trip(path, compression, layout):
    for array in [*(noise(dtype, (2, 3, 4)) for dtype in ALL), np.arange(600_000.0).reshape(1000, 600)]:
        nd.save_nd4j(path, arranged(array, layout), compression=compression)
        assert_same(nd.load(path, mapped=True), array)


def test_a_true_byte_is_written_as_1(path):
    assert ours(path, np.array([0, 7], "u1").view(bool)).endswith(b"BOOL\0\1")


@pytest.mark.parametrize(
    ("array", "options", "message"),
    [
        (np.ones(1, "c8"), {}, "ND4J has no such type"),
        (np.array(["a"]), {"compression": "GZIP"}, "strings"),
        (np.ones(1, bfloat16), {"mode": "LONG_SHAPE"}, "not bfloat16"),
        (np.broadcast_to(np.float32(1), 2**31), {"mode": "HEAP"}, "32 bits"),
        (np.ones(1), {"mode": "NEW"}, '"NEW" is none of'),
        (np.ones(1), {"compression": "ZIP"}, '"ZIP" is none of'),
        (np.ones(1, "i4"), {"compression": "FLOAT8"}, "not int32"),
        (np.ones(1), {"compression": "THRESHOLD"}, "positive threshold"),
    ],
)
def test_what_a_stream_cannot_hold_is_refused(path, array, options, message):
    with pytest.raises(nd.Error, match=message):
        nd.save_nd4j(path, array, **options)
    assert not list(path.parent.iterdir())


def test_stocks_strings_and_false_sizes_are_refused(path):
    with pytest.raises(nd.Error, match="strings"):
        nd.load(stream(CURRENT, "strings"))
    content = stream(CURRENT, "DOUBLE").read_bytes()
    with pytest.raises(nd.Error, match="truncated"):
        nd.load(written(path, content.replace(struct.pack(">q", 4), struct.pack(">q", 2**40))))


DAMAGED = [(release, "permuted") for release in RELEASES] + COMPRESSED


@pytest.mark.parametrize(("release", "name"), DAMAGED)
def test_a_stream_cut_at_any_length_is_refused(path, release, name):
    content = stream(release, name).read_bytes()
    for length in range(1, len(content)):
        with pytest.raises(nd.Error, match="truncated"):
            nd.load(written(path, content[:length]))


@pytest.mark.parametrize(("release", "name"), DAMAGED)
def test_a_mutated_stream_is_refused_or_stays_within_its_data(path, release, name):
    content = stream(release, name).read_bytes()
    for index in range(len(content)):
        for mask in (1, 0x80):
            mutated = bytearray(content)
            mutated[index] ^= mask
            try:
                assert nd.load(written(path, mutated)).numpy().copy().size <= RAMP.size
            except nd.Error as error:
                assert "internal" not in str(error) and "out of memory" not in str(error)
