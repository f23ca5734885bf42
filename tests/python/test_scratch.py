"""An op that touches or gives little takes little memory, however large its input."""

import os
import subprocess
import sys

import numpy as np
import pytest

import nativeops as nd
from abi import ROOT
from cases.lstm import ADDED, BACKWARD, FORWARD, STACKED, layer
from layouts import arranged, assert_matches
from named import Call

ROWS, COORDINATES = np.array([7, 4000, 7]), np.array([[7, 1], [4000, 0], [7, 1]])


def copied(call, inputs, outputs):
    before = nd.stats().bytes_copied
    call.execute(inputs, outputs)
    return nd.stats().bytes_copied - before


@pytest.mark.parametrize(("dtype", "layout"), [("f4", "f"), ("i4", "strided"), ("f2", "c")])
def test_a_few_rows_move_without_the_table(dtype, layout):
    table, updates = arranged(np.full((5000, 2, 8), 64, dtype), layout), np.full((3, 2, 8), 2, dtype)
    for call, inputs in [
        *((Call(f"scatter_{name}"), [ROWS, updates]) for name in ("upd", "add", "mul", "div", "max")),
        (Call("scatter_nd_add"), [COORDINATES, updates[:, 0]]),
        *((Call("scatter_update", ints=[code, 2, 1, 2, 3, *ROWS]), [updates]) for code in (0, 3)),
    ]:
        assert copied(call, [table, *inputs], [table]) < table.nbytes / 20, call.op
    assert (table != 64).any((1, 2)).nonzero()[0].tolist() == [7, 4000]
    picked = np.empty((3, 8), dtype)
    assert copied(Call("gather_nd"), [table, COORDINATES], [picked]) < table.nbytes / 20
    assert_matches(picked, table[tuple(COORDINATES.T)])


GROWTH = """
import resource, sys
import numpy as np
from named import Call
x = np.ones((2048, 64, 64), "f4")
x = x.T if sys.argv[2] == "f" else x
call = eval(sys.argv[1])
before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
call.results()
print((resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before) * 1024 / x.nbytes)
"""
CALLS = {
    "top_k": "Call('top_k', [x.reshape(16, -1, order='A')], ints=[5])",
    "in_top_k": "Call('in_top_k', [x.reshape(16, -1, order='A'), np.arange(16)], ints=[5])",
    "nth_element": "Call('nth_element', [x.reshape(2048, -1, order='A'), np.array(5)])",
    "matmul": "Call('matmul', [np.ones((2, 4096), 'f2'), x.ravel('A').view('f2').reshape(4096, -1)])",
    "lstmLayer": "Call('lstmLayer', [x, np.ones((x.shape[2], 128), 'f4'), np.ones((32, 128), 'f4')],"
    " ints=[0, 0, 2, 0, 0], floats=[0], bools=[0] * 6 + [1, 1])",
}


@pytest.mark.skipif(sys.platform != "linux", reason="the peak is counted in KiB")
@pytest.mark.parametrize("order", "cf")
@pytest.mark.parametrize("op", CALLS)
def test_the_peak_does_not_follow_the_input(op, order):
    env = {**os.environ, "OMP_NUM_THREADS": "2", "PYTHONPATH": str(ROOT / "tests/python")}
    share = subprocess.run(
        [sys.executable, "-c", GROWTH, CALLS[op], order], env=env, stdout=subprocess.PIPE, check=True
    )
    assert float(share.stdout) < 0.4


@pytest.mark.parametrize(("layout", "direction"), [(0, FORWARD), (1, BACKWARD), (2, ADDED), (3, STACKED)])
def test_a_long_sequence_goes_on_from_stretch_to_stretch(layout, direction):
    case = next(layer(layout, direction, "11111", "111", steps=6000))
    for result, answer in zip(case.results(), case.expect(*case.inputs), strict=True):
        assert_matches(result, answer, 1000, 2)
