"""The graph group, given what is no graph. CompiledGraphsTest.java gives it graphs."""

import numpy as np
import pytest

from abi import addresses, raw, shape_info
from named import catalogue


def error():
    assert raw.lastErrorCode()
    return raw.lastErrorMessage().decode()


@pytest.mark.parametrize(
    "name",
    [
        *("getResultWrapperSize", "getResultWrapperPointer", "getVariablesSetSize", "getVariableId"),
        *("getVariableIndex", "getVariableName", "getVariableShape", "getVariableBuffer"),
    ],
)
def test_a_null_handle_is_an_error(name):
    assert not getattr(raw, name)(None)
    assert error().startswith(f"{name}: ")


@pytest.mark.parametrize("name", ["deleteResultWrapper", "deleteVariablesSet", "deleteGraphState"])
def test_freeing_null_is_no_error(name):
    raw.lastErrorMessage()
    getattr(raw, name)(None)
    assert not raw.lastErrorCode()


def test_an_unknown_graph():
    assert raw.registerGraph(None, 5, None) == 1 and "null" in error()
    assert not raw.executeStoredGraph(None, 5, None, None, None, 0) and "no graph has the id 5" in error()
    assert raw.unregisterGraph(None, 5) == 0


def test_an_op_with_a_state():
    x, y, state = np.array([1.0, -2]), np.zeros(2), raw.getGraphState(3)
    words = shape_info(x)
    arrays = addresses([x]), addresses([words]), 1, addresses([y]), addresses([words]), 1
    assert raw.execCustomOpWithScope(None, state, catalogue()["square"][0], None, 0, *arrays) == 0
    assert y.tolist() == [1, 4]
    assert raw.execCustomOpWithScope(None, state, 0, np.array([8]), 1, *arrays) == 1 and "no scope 8" in error()
    raw.deleteGraphState(state)
