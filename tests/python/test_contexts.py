"""Contexts, shape lists and the other ways to call a named op."""

import numpy as np
import pytest

from abi import NativeError, Operand, addresses, c, raw, shape_info, words_at
from named import catalogue, hash_of


@pytest.fixture
def context():
    handle = c.createGraphContext(1)
    yield handle
    c.deleteGraphContext(handle)


def execute(op, context, inputs=(), outputs=()):
    for index, array in enumerate(inputs):
        c.setGraphContextInputBuffer(context, index, *Operand(array))
    for index, array in enumerate(outputs):
        c.setGraphContextOutputBuffer(context, index, *Operand(array))
    assert c.execCustomOp2(None, hash_of(op), context) == 0


def test_the_hashes_that_saved_graphs_hold():
    assert catalogue()["add"] == (-5176033361941572836, 2, 1, 0, 0, 0)
    assert hash_of("matmul") == hash_of("mmul") == -273014250715117663
    assert f"custom {hash_of('add')} add" in c.getAllOperations().decode().splitlines()


def test_purging_drops_arrays_and_keeps_arguments(context):
    x, z = np.array([[1.0, 5], [7, 2]]), np.zeros(2, "i8")
    c.setGraphContextIArguments(context, np.array([1, 0]), 2)
    c.setGraphContextIArguments(context, np.array([0]), 1)
    execute("argmax", context, [x], [z])
    c.ctxPurge(context)
    with pytest.raises(NativeError, match="too few inputs"):
        execute("argmax", context)
    execute("argmin", context, [x], [z[::-1]])
    assert z.tolist() == [1, 0]


def test_in_place_makes_the_input_the_output(context):
    x = np.arange(3.0)
    execute("add", context, [x, x])
    assert x.tolist() == [0, 1, 2]
    c.markGraphContextInplace(context, True)
    execute("add", context)
    assert x.tolist() == [0, 2, 4]


def test_an_in_place_call_may_list_all_inputs_as_outputs(context):
    x, y = np.arange(3.0), np.ones(3)
    c.markGraphContextInplace(context, True)
    execute("add", context, [x, y], [x, y])
    assert (x.tolist(), y.tolist()) == ([1, 2, 3], [1, 1, 1])


def test_overriding_the_shape_function_admits_another_shape_but_not_another_length(context):
    x, z = np.arange(6.0).reshape(2, 3), np.zeros(6)
    with pytest.raises(NativeError, match=r"output 0: .*\[2, 3\].*\[6\]"):
        execute("identity", context, [x], [z])
    c.ctxShapeFunctionOverride(context, True)
    execute("identity", context)
    assert z.tolist() == x.ravel().tolist()
    with pytest.raises(NativeError, match="output 0"):
        execute("identity", context, [x], [z[:5]])


def test_a_refused_or_missing_array_fails_the_op(context):
    x = np.ones(2)
    c.setGraphContextInputBuffer(context, 1, *Operand(x))
    with pytest.raises(NativeError, match="add: input 0 was never set"):
        execute("add", context)
    raw.setGraphContextOutputBuffer(context, 0, None, shape_info(x), None)
    with pytest.raises(NativeError, match="add: output 0: the buffer is null"):
        execute("add", context, [x])
    with pytest.raises(NativeError, match="index is negative"):
        c.setGraphContextInputBuffer(context, -1, *Operand(x))
    assert raw.execCustomOp2(None, 42, context) != 0 and b"unknown op hash 42" in raw.lastErrorMessage()
    assert raw.execCustomOp2(None, hash_of("add"), None) != 0 and b"context is null" in raw.lastErrorMessage()


def test_bare_addresses(context):
    x, z = np.arange(4.0)[::-1], np.zeros(4)
    c.setGraphContextInputArray(context, 0, x, shape_info(x), None, None)
    c.setGraphContextOutputArray(context, 0, z, shape_info(z), None, None)
    execute("identity", context)
    assert z.tolist() == [3, 2, 1, 0]
    infos = [shape_info(x), shape_info(z)]
    arrays = (addresses([x, z]), addresses(infos), 2, addresses([z]), addresses(infos[1:]), 1)
    assert c.execCustomOp(None, hash_of("multiply"), *arrays, None, 0, None, 0, None, 0, False) == 0
    assert z.tolist() == [9, 4, 1, 0]


def test_shapes_without_data():
    infos = [shape_info(np.zeros((2, 1), "f4")), shape_info(np.zeros((4, 2, 3), "f4", "F"))]
    shapes = c.calculateOutputShapes(None, hash_of("add"), addresses(infos), 2, None, 0, None, 0)
    assert words_at(c.getShape(shapes, 0)) == [3, 4, 2, 3, 1, 4, 8, 8192, 1, 102]
    with pytest.raises(NativeError, match="index 1 is out of range"):
        c.getShape(shapes, 1)
    c.deleteShapeList(shapes)
    infos[1] = shape_info(np.zeros(1, "i4"))
    with pytest.raises(NativeError, match=r"argmax: the values of the int32 \[1\] array are needed"):
        c.calculateOutputShapes(None, hash_of("argmax"), addresses(infos), 2, None, 0, None, 0)
