"""Input at and past each limit of docs/limits.md, in a process with little memory and time."""

import io
import os
import struct
import subprocess
import sys
import zipfile

import numpy as np
import pytest

import nativeops as nd
from abi import ROOT
from numpy_files import header, saved, spelt, written
from seeds import with_zip64_end

CAPPED = """
import resource, sys
import numpy as np, nativeops as nd
resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))
resource.setrlimit(resource.RLIMIT_CPU, (10, 10))
path = sys.argv[2]
try:
    eval(sys.argv[1])
except nd.Error as error:
    sys.exit(f"refused: {error}")
"""


def capped(expression, path=""):
    """The refusal, or an empty text."""
    env = {**os.environ, "OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "2", "PYTHONPATH": ROOT / "bindings/python"}
    process = subprocess.run([sys.executable, "-c", CAPPED, expression, path], env=env, capture_output=True, text=True)
    assert (process.returncode, process.stderr[:8]) in [(0, ""), (1, "refused:")], process
    return process.stderr


def with_header(length):
    return b"\x93NUMPY\x02\x00" + struct.pack("<I", length) + header(shape="(0,)").encode().ljust(length)


def zipped(content, method=zipfile.ZIP_STORED):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", method) as archive:
        archive.writestr("a.npy", content)
    return file.getvalue()


@pytest.mark.parametrize(
    ("within", "past", "cause"),
    [
        ("nd.zeros([1] * 32)", "nd.zeros([1] * 33)", "rank 33"),
        ("nd.zeros([0, 2**56], 'int8')", "nd.zeros([2**28, 2**28 + 1], 'int8')", "overflow"),
        ("nd.zeros([2**28], 'int8')", "nd.zeros([2**50], 'int8')", "out of memory"),
        ("nd.tile(np.ones(1), 2**20)", "nd.tile(np.ones(1), 2**28)", "out of memory"),
        ("nd.run('reshape', [1], [1] * 32)", "nd.run('reshape', [1], np.broadcast_to(1, 10**10))", "1024"),
        ("nd.reshape([1], [1] * 32)", "nd.reshape([1], np.broadcast_to(1, 10**10))", "1024"),
        ("nd.save_npz(path, {'n' * 65485: 1})", "nd.save_npz(path, {'n' * 65486: 1})", "limit of 65485"),
    ],
)
def test_calls(within, past, cause, tmp_path):
    assert capped(within, tmp_path / "file") == ""
    assert cause in capped(past, tmp_path / "file")


CLAIM = spelt(header(shape=f"({10**8},)"))
FILES = {
    "the largest header": (lambda: with_header(16 << 20), ""),
    "a larger header": (lambda: with_header((16 << 20) + 1), "limit"),
    "a larger header, deflated": (lambda: zipped(with_header(20 << 20), zipfile.ZIP_DEFLATED), "limit"),
    "the highest rank": (lambda: spelt(header(shape=str((1,) * 32)), bytes(8)), ""),
    "a higher rank": (lambda: spelt(header(shape=str((1,) * 33)), bytes(8)), "rank"),
    "a claimed size": (lambda: CLAIM, "truncated"),
    "a claimed size, deflated": (lambda: zipped(CLAIM + bytes(10**6), zipfile.ZIP_DEFLATED), "truncated"),
    "a true number of members": (lambda: with_zip64_end(zipped(saved(np.ones(2)))), ""),
    "a claimed number of members": (lambda: with_zip64_end(zipped(saved(np.ones(2))), 10**6), "cannot hold"),
}


@pytest.mark.parametrize("name", FILES)
def test_files(name, tmp_path):
    content, cause = FILES[name]
    refusal = capped("nd.load(path)", written(tmp_path / "file", content()))
    assert cause in refusal and bool(cause) == bool(refusal)


@pytest.mark.parametrize(("members", "cause"), [(2**24 + 1, "limit of 16777216"), (2**23, "out of memory")])
def test_members_that_a_large_file_could_hold(members, cause, tmp_path):
    """The file is a hole between its signature and its end records."""
    hole = 2 << 30
    record = struct.pack("<4sQHHIIQQQQ", b"PK\x06\x06", 44, 45, 45, 0, 0, members, members, hole // 2, hole // 2)
    with open(tmp_path / "file", "wb") as file:
        file.write(b"PK\x03\x04")
        file.seek(hole)
        file.write(record + struct.pack("<4sIQI", b"PK\x06\x07", 0, hole, 1) + b"PK\x05\x06" + bytes(4) + b"\xff" * 12)
        file.write(bytes(2))
    assert cause in capped("nd.Archive(path)", tmp_path / "file")


def test_a_name_stays_text(tmp_path, monkeypatch):
    names = ["../up", "/absolute", "a/b/", "a\\b", "C:\\d", "'\"; $(x)", "..", "", "x.npy", "line\nbreak"]
    (tmp_path / "inner").mkdir()
    monkeypatch.chdir(tmp_path / "inner")
    nd.save_npz("ours", {name: number for number, name in enumerate(names)})
    np.savez("theirs", **{name: number for number, name in enumerate(names)})
    for file in ["ours", "theirs.npz"]:
        with nd.Archive(file) as archive:
            assert [(name, array.item()) for name, array in archive.items()] == list(zip(names, range(10), strict=True))
    with np.load("ours") as archive:
        assert archive.files == names
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["inner", "ours", "theirs.npz"]
