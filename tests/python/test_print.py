"""Arrays as text, against NumPy's `array2string`."""

import ctypes

import numpy as np
import pytest

import nativeops as nd
from abi import ALL, NativeError, bfloat16, c
from layouts import as_dtype, sample

SHAPES = [(), (1,), (60,), (3, 4), (2, 30), (2, 3, 2, 2), (2000,), (40, 50), (7, 2, 100), (0, 3)]


@pytest.mark.parametrize("dtype", [*(dtype for dtype in ALL if dtype != bfloat16), "c8", "c16"], ids=str)
def test_every_dtype_prints_as_in_numpy(dtype):
    for shape in SHAPES:
        values = np.round(sample(*shape, low=-99, high=99) * 4) / 4
        values = as_dtype(values * (1 - 0.5j) if np.dtype(dtype).kind == "c" else values, dtype)
        for view in values, values.T:
            assert str(nd.asarray(view)) == np.array2string(view)


@pytest.mark.parametrize(
    "values",
    [
        [0.1, -1 / 3, 20],
        [1e-5, 1.5, -0.0],
        [1e300, -2.25e-7],
        [1, np.nan, -np.inf],
        [np.nan, np.inf],
        [123456789.0, 1e8],
        np.array([0.1, 1 / 3], "f4"),
        np.array([2**64 - 1, 0], "u8"),
        [-(2**63), 2**62 + 1],
        [complex(np.nan, np.inf), 1.5 - 2j, 1e-3j],
        [["a", "größe"], ["", "line\nbreak"]],
        [True, True],
    ],
    ids=str,
)
def test_special_values_print_as_in_numpy(values):
    assert str(nd.asarray(values)) == np.array2string(np.asarray(values))


def test_what_numpy_has_no_form_for():
    assert str(nd.asarray(np.array([0.1, -2.5], bfloat16))) == "[ 0.1 -2.5]"
    assert str(nd.asarray(np.array([b"a\xff\0b"], object))) == r"['a\xff\0b']"
    assert str(nd.asarray(np.broadcast_to(np.int8(7), [2] * 32))).count("7") == 2**13


def test_repr_names_shape_and_dtype():
    assert repr(nd.zeros((2, 2), "int8")) == "Array([[0 0]\n       [0 0]], shape=(2, 2), dtype=int8)"


def test_format_truncates_like_snprintf():
    array, length = nd.asarray(["é"]), ctypes.c_size_t()
    for capacity, expected in [(0, b"#" * 9), (1, b""), (4, b"['"), (5, "['é".encode()), (9, "['é']".encode())]:
        text = ctypes.create_string_buffer(b"#" * 9)
        c.nd_format(array, text, capacity, ctypes.byref(length))
        assert (text.value, length.value) == (expected, 6)
        assert text.raw[capacity:9] == b"#" * (9 - capacity)
    with pytest.raises(NativeError, match="text is null"):
        c.nd_format(array, None, 5, None)


def test_print_writes_to_a_stream(tmp_path):
    libc, path, array = ctypes.CDLL(None), tmp_path / "text", nd.asarray([1, 20])
    libc.fopen.restype = ctypes.c_void_p
    stream = ctypes.c_void_p(libc.fopen(bytes(path), b"w"))
    c.nd_print(array, stream)
    libc.fclose(stream)
    assert path.read_text() == "[ 1 20]\n"

    stream = ctypes.c_void_p(libc.fopen(bytes(path), b"r"))
    for arguments, pattern in [((array, stream), "os error"), ((array, None), "stream"), ((None, stream), "array")]:
        with pytest.raises(NativeError, match=pattern):
            c.nd_print(*arguments)
    libc.fclose(stream)
