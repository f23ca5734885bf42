"""Ten times the input costs about ten times the time and memory. This measures time, so `make test` leaves it out."""

import os
import struct
import subprocess
import sys

import numpy as np
import pytest

import nativeops as nd
from abi import ROOT
from numpy_files import header

# Linear work may cost up to this much more when it leaves the caches. Quadratic work would cost 100 times.
MOST_TIME, MOST_MEMORY = 25, 13

MEASURE = """
import re, sys, time
import nativeops as nd
def kilobytes(field):
    return int(re.search(field + r":\\s*(\\d+)", open("/proc/self/status").read())[1])
def load():
    start = time.process_time()
    with nd.Archive(sys.argv[1]) as archive:
        arrays = dict(archive)
    return time.process_time() - start
before = kilobytes("VmRSS")
first, peak = load(), kilobytes("VmHWM")
print(min(first, load(), load()), peak - before)
"""


def long_header(path, scale):
    text = header(shape="(0,)").encode().ljust(scale * 1_500_000)
    path.write_bytes(b"\x93NUMPY\x02\x00" + struct.pack("<I", len(text)) + text)


def noise(scale):
    return np.random.default_rng(0).integers(0, 100, scale * 9_000_000 // 4).astype("f4")


WRITERS = {
    "elements": lambda path, scale: nd.save(path, noise(4 * scale)),
    "strings": lambda path, scale: nd.save(path, np.arange(scale * 200_000).astype("U")),
    "header": long_header,
    "members": lambda path, scale: nd.save_npz(path, {str(n): nd.zeros([2]) for n in range(scale * 20_000)}),
    "names": lambda path, scale: nd.save_npz(path, {str(n).ljust(scale * 6000): [1] for n in range(200)}),
    "deflated": lambda path, scale: nd.save_npz(path, {"a": noise(scale)}, compress=True),
    "stream": lambda path, scale: nd.save_nd4j(path, noise(4 * scale)),
    "gzipped stream": lambda path, scale: nd.save_nd4j(path, noise(scale), compression="GZIP"),
}


@pytest.mark.parametrize("kind", WRITERS)
def test_loading(kind, tmp_path):
    costs = []
    for scale in (1, 10):
        WRITERS[kind](tmp_path / "file", scale)
        env = {**os.environ, "PYTHONPATH": ROOT / "bindings/python", "OMP_NUM_THREADS": "1"}
        printed = subprocess.check_output([sys.executable, "-c", MEASURE, tmp_path / "file"], env=env)
        costs.append(np.array(printed.split(), float))
    (tmp_path / "file").unlink()
    time, memory = costs[1] / costs[0]
    print(f"\n{kind}: {time:.1f} times the time, {memory:.1f} times the memory")
    assert time < MOST_TIME and memory < MOST_MEMORY
