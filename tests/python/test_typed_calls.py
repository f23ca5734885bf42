"""`nd_call`'s arguments, and what is generated from the declarations."""

import ctypes
import inspect
from collections import Counter

import numpy as np
import pytest

import declarations
import main as generator
import nativeops as nd
from abi import raw

X = np.arange(6.0).reshape(2, 3)


@pytest.mark.parametrize("path", generator.generated(), ids=lambda path: path.name)
def test_a_generated_file_is_current(path):
    assert path.read_text() == generator.generated()[path], "run `make reference`"


def test_each_op_has_a_name_of_its_own_and_each_entry_a_meaning():
    found = declarations.load()
    assert [name for name, count in Counter(op.name for op in found.ops).items() if count > 1] == []
    names = {op.name for op in found.ops}
    bare = [name for name, _, op, *_, doc in found.named if op not in names and not doc]
    assert [name for name in bare if not name.endswith(("_bp", "_grad"))] == []


def test_each_function_is_in_the_package_with_its_documentation():
    for op in declarations.load().functions:
        assert inspect.isfunction(getattr(nd, op.name)) and getattr(nd, op.name).__doc__, op.name


@pytest.mark.parametrize(
    ("op", "inputs", "arguments", "cause"),
    [
        ("sum", [X], {"axes": 0}, 'sum: unknown argument "axes"; it takes axis, keepdims, dtype'),
        ("exp", [X], {"axis": 0}, "it takes none"),
        ("exp", [X, X], {}, r"2 inputs were given to exp\(x\)"),
        ("add", [X], {}, r"1 inputs were given to add\(x1, x2\)"),
        ("add", [X, None], {}, "an input is null"),
        ("softmax", [X], {"axis": 0.5}, "axis must be an integer, not 0.5"),
        ("softmax", [X], {"axis": [0, 1]}, "axis must be an integer, not a list"),
        ("sum", [X], {"keepdims": 2}, "keepdims must be true or false, not 2"),
        ("sum", [X], {"axis": [0, -2]}, "axis -2 is given twice"),
        ("sum", [X], {"dtype": 99}, "dtype: .*99"),
        ("gelu", [X], {"form": "fast"}, 'form must be one of exact, tanh, sigmoid, not "fast"'),
        ("cast", [X], {}, "the argument dtype is missing"),
        ("reduce_sum", [X], {}, 'unknown op "reduce_sum"'),
    ],
)
def test_a_bad_argument_is_named(op, inputs, arguments, cause):
    with pytest.raises(nd.Error, match=cause):
        nd.call(op, *inputs, **arguments)


def test_outputs_are_written_unless_they_would_lose_a_kind():
    single, whole = np.zeros((2, 3), "f4"), np.zeros((2, 3), int)
    assert nd.sqrt(X, out=single).tolist() == single.tolist() == np.sqrt(X).astype("f4").tolist()
    with pytest.raises(TypeError, match="float64, which a int64 array cannot hold"):
        nd.sqrt(X, out=whole)
    assert not whole.any()
    mean, variance = nd.call("moments", X, axis=1, out=[None, single[:, 0]])
    assert (mean.tolist(), variance.tolist()) == ([1, 4], [np.float32(2 / 3)] * 2)


@pytest.mark.parametrize(("size", "kept"), [(1, b""), (22, b'nd_call: unknown op "'), (23, b'nd_call: unknown op "')])
def test_a_message_is_cut_between_characters(size, kept):
    error = ctypes.create_string_buffer(b"#" * 40)
    assert raw.nd_call("é".encode(), None, 0, None, 0, None, 0, error, size) == 1
    assert error.value == kept and error.raw[size:40] == b"#" * (40 - size)
