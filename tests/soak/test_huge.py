"""Arrays of more than 2³¹ elements, and the slow acceptance checks."""

import subprocess
import sys

import numpy as np
import pytest

import nativeops as nd
from abi import ROOT, SHARED

ROWS, COLUMNS = 2**16 + 2, 2**15 + 1
SIZE = ROWS * COLUMNS
# Where an index that was cut to 31 bits would go wrong.
MARKS = {0: 2, 2**31 - 1: 3, 2**31: 4, 2**31 + 77: 9, SIZE - 1: 5}


@pytest.fixture(scope="module")
def x():
    values = np.ones(SIZE, "i1")
    values[list(MARKS)] = list(MARKS.values())
    return values


def assert_same(actual, x, function=lambda part: part):
    """In pieces, to spare memory."""
    actual = np.asarray(actual)
    assert actual.shape == x.shape
    step = len(x) // 64 + 1
    assert all(np.array_equal(actual[at : at + step], function(x[at : at + step])) for at in range(0, len(x), step))


def test_maps(x):
    assert_same(nd.add(x, x), x, lambda part: part + part)
    assert_same(nd.asarray(x) > 3, x, lambda part: part > 3)
    assert_same(-nd.asarray(x)[::-1], x[::-1], np.negative)
    matrix, row = x.reshape(ROWS, COLUMNS), np.arange(COLUMNS).astype("i1")
    assert_same(nd.multiply(matrix, row), matrix, lambda part: part * row)


def test_reductions(x):
    assert (nd.max(x).item(), nd.argmax(x).item()) == (9, 2**31 + 77)
    assert nd.run("reduce_long.CountNonZero", x).item() == SIZE
    assert nd.mean(x, out=np.zeros(())).item() == pytest.approx(1, abs=1e-6)
    matrix = x.reshape(ROWS, COLUMNS)
    for axis in (0, 1):
        np.testing.assert_array_equal(nd.reduce("sum", matrix, axis), matrix.sum(axis, "i1"))


def test_copies(x):
    assert_same(nd.asarray(x).copy(), x)
    assert_same(nd.asarray(x).astype("int16"), x)
    assert_same(nd.concat(x[:1000], x[1000:], ints=[0]), x)
    assert nd.gather(x, list(MARKS), ints=[0]).tolist() == list(MARKS.values())
    turned = nd.asarray(x.reshape(ROWS, COLUMNS)).T.copy().numpy()
    assert [turned[at % COLUMNS, at // COLUMNS] for at in MARKS] == list(MARKS.values())
    assert turned.sum(dtype="i8") == x.sum(dtype="i8")


def test_files(x, tmp_path):
    path = tmp_path / "huge.npy"
    nd.save(path, x)
    assert_same(np.load(path, mmap_mode="r"), x)
    np.save(path, x)
    assert_same(nd.load(path), x)
    assert_same(nd.load(path, mapped=True), x)
    nd.save_npz(path, {"x": x}, compress=True)
    with np.load(path) as archive:
        assert_same(archive["x"], x)
    with open(path, "wb") as file:
        np.savez(file, x=x)
    assert_same(nd.load(path), x)
    nd.save_nd4j(path, x)
    assert_same(nd.load(path), x)
    path.unlink()


@pytest.mark.skipif(not SHARED.exists(), reason="reads ../shared")
def test_the_slow_fault_cases():
    jar = ROOT / "target/release/java/nd4j-nativeops.jar"
    path = subprocess.check_output([sys.executable, SHARED / "yardstick/run", "classpath", jar], text=True).strip()
    subprocess.run([SHARED / "faults/run", path, "--slow"], check=True)
