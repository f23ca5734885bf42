"""Pointers that are null or misaligned give errors."""

import numpy as np
import pytest

import nativeops as nd
from abi import DECLARED, Pointer, raw

# These would change the process for the tests that follow.
SETTERS = {
    *("nd_set_threads", "nd_set_total_threads", "setOmpNumThreads"),
    *("setElementThreshold", "enableDebugMode", "enableVerboseMode"),
}


@pytest.mark.parametrize("number", [0, 1, -1])
def test_no_export_crashes_or_panics_on_null(number):
    for name in sorted(set(DECLARED) - SETTERS):
        export = getattr(raw, name)
        export(
            *(
                None if kind is Pointer else number % 2 if "char" in kind.__name__ else number
                for kind in export.argtypes
            )
        )
        assert not (raw.lastErrorCode() and b"internal error" in raw.lastErrorMessage()), name


def test_a_null_output_leaves_the_others_unwritten():
    slot = np.full(1, 7, np.uintp)
    assert raw.nd_as_buffer(nd.asarray([1.0]), slot, None) and b"shape_info" in raw.nd_last_error()
    assert raw.nd_string_at(nd.asarray(["text"]), 0, slot, None) and b"length" in raw.nd_last_error()
    assert slot[0] == 7


def test_an_optional_pointer_must_be_aligned(tmp_path):
    x, slot, zeros = nd.asarray([1.0]), np.zeros(1, np.uintp), np.zeros(64, np.int64)
    odd, inputs = zeros.view("u1")[1:], np.array([x._as_parameter_.value], np.uintp)
    assert raw.nd_exec(b"exp", inputs, 1, odd, slot, 1) and b"aligned" in raw.nd_last_error()
    assert raw.nd_save_nd4j(bytes(tmp_path / "x"), x, odd) and b"aligned" in raw.nd_last_error()
    assert raw.nd_from_strings(inputs, odd, 0, None, slot) and b"aligned" in raw.nd_last_error()
    assert raw.dbUseCount(odd) == 0 and b"aligned" in raw.lastErrorMessage()
    assert slot[0] == 0 and list(tmp_path.iterdir()) == []
