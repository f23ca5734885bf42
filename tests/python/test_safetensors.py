"""Archives that the safetensors package has written."""

import json
import struct

import numpy as np
import pytest
from safetensors.numpy import save_file

from abi import ALL

import nativeops as nd  # isort: skip


def test_every_dtype_and_shape(tmp_path):
    arrays = {f"é/{dtype}": np.arange(-3, 12).reshape(3, 5).astype(dtype) for dtype in ALL}
    arrays |= {"scalar": np.array(2.5), "empty": np.zeros((0, 3), "f4")}
    path = tmp_path / "model.safetensors"
    save_file(arrays, path, {"format": "np"})
    content, archive = path.read_bytes(), nd.Archive(path)
    assert sorted(archive) == sorted(arrays)
    for name, expected in arrays.items():
        np.testing.assert_array_equal(np.asarray(archive[name]), expected, strict=True)
        archive[name][...] = 1
        np.testing.assert_array_equal(np.asarray(archive[name]), expected)
    assert path.read_bytes() == content


def written(path, entry, data=bytes(8)):
    header = json.dumps({"a": {"dtype": "F32", "shape": [2], "data_offsets": [0, 8]} | entry}).encode()
    path.write_bytes(struct.pack("<Q", len(header)) + header + data)
    return path


@pytest.mark.parametrize("padding", ["", "x", "xx", "xxx"])
def test_elements_may_start_anywhere(padding, tmp_path):
    assert nd.load(written(tmp_path / "a", {"note": padding}, np.array([1, 2], "f4").tobytes())).tolist() == [1, 2]


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ({"dtype": "F8_E5M2"}, "F8_E5M2"),
        ({"shape": [3]}, "do not hold the 12 bytes"),
        ({"shape": [-1]}, "whole numbers"),
        ({"shape": [1 << 62]}, "."),
        ({"data_offsets": [1 << 40, (1 << 40) + 8]}, "."),
    ],
)
def test_a_bad_entry_is_refused(entry, message, tmp_path):
    with pytest.raises(nd.Error, match=message) as raised:
        nd.load(written(tmp_path / "a", entry))
    assert "internal" not in str(raised.value)
