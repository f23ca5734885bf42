"""The graph group, whose executor is not built."""

import re

import numpy as np
import pytest

from abi import ROOT, Pointer, raw

EXPORTS = re.findall(r'extern "C" fn (\w+)', (ROOT / "src/ffi/nativeops/graph.rs").read_text())
WITH_STATUS = {"registerGraph", "unregisterGraph", "getVariablesSetStatus", "execCustomOpWithScope"}


@pytest.mark.parametrize("name", sorted({*EXPORTS, *WITH_STATUS}))
def test_each_export_says_so(name):
    export, memory = getattr(raw, name), np.zeros(8)
    raw.lastErrorMessage()
    result = export(*(memory if kind is Pointer else 1 for kind in export.argtypes))
    assert (result or 0) == (name in WITH_STATUS)
    assert raw.lastErrorCode()
    assert raw.lastErrorMessage().decode().startswith(f"{name}: the native graph executor is not built")


@pytest.mark.parametrize("name", ["deleteResultWrapper", "deleteVariablesSet", "deleteGraphState"])
def test_freeing_null_is_no_error(name):
    raw.lastErrorMessage()
    getattr(raw, name)(None)
    assert not raw.lastErrorCode()
