"""A save replaces its target in one step, or not at all."""

import os
import re
import resource
import shutil
import signal
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import numpy as np
import pytest

import nativeops as nd
from abi import ROOT
from numpy_files import noise, written

SAVES = {
    "npy": nd.save,
    "stored": lambda path, array: nd.save_npz(path, {"x": array}),
    "deflated": lambda path, array: nd.save_npz(path, {"x": array}, compress=True),
    "stream": nd.save_nd4j,
    "gzip": lambda path, array: nd.save_nd4j(path, array, compression="GZIP"),
}


@contextmanager
def files_limited_to(size):
    """Writes past `size` fail, as on a full disk."""
    limits, handler = resource.getrlimit(resource.RLIMIT_FSIZE), signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)


@pytest.mark.parametrize("kind", SAVES)
@pytest.mark.parametrize("length", [2000, 500_000])
def test_a_failed_save_changes_nothing_and_prints_nothing(tmp_path, capfd, kind, length):
    path, array = tmp_path / "target", noise("u1", (length,))
    SAVES[kind](path, array)
    for limit in (length // 2, path.stat().st_size - 1):
        written(path, b"old")
        with files_limited_to(limit), pytest.raises(nd.Error, match="too large"):
            SAVES[kind](path, array)
        assert (os.listdir(tmp_path), path.read_bytes()) == (["target"], b"old")
    assert capfd.readouterr() == ("", "")


@pytest.mark.skipif(not shutil.which("strace"), reason="needs strace")
def test_the_content_is_synced_before_the_rename_and_the_folder_after(tmp_path):
    code = "import nativeops as nd; nd.save('x', [1]); nd.save_npz('x', {'x': [1]}); nd.save_nd4j('x', [1])"
    command = ["strace", "-y", "-e", "trace=fsync,/^rename", sys.executable, "-B", "-c", code]
    environment = {**os.environ, "PYTHONPATH": str(ROOT / "bindings/python")}
    trace = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True, check=True).stderr
    save = rf"fsync\(.*\.tmp>\).*\nrename.*\nfsync\(\d+<{re.escape(str(tmp_path.resolve()))}>\).*\n"
    assert len(re.findall(save, trace)) == 3, trace


def test_readers_see_whole_files_while_writers_race(tmp_path):
    path = tmp_path / "shared.npy"
    nd.save(path, np.zeros(50_000))

    def save_and_load(value):
        nd.save(path, np.full(50_000, float(value)))
        return len(set(nd.load(path).numpy()))

    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(save_and_load, range(40))) == {1}
    assert os.listdir(tmp_path) == ["shared.npy"]


def test_permissions_are_kept_or_follow_the_umask(tmp_path):
    old, new, plain = written(tmp_path / "old", b""), tmp_path / ("n" * 255), written(tmp_path / "plain", b"")
    old.chmod(0o604)
    nd.save(old, [1])
    nd.save(new, [1])
    assert stat.S_IMODE(old.stat().st_mode) == 0o604
    assert new.stat().st_mode == plain.stat().st_mode


def test_links_are_followed_even_to_a_new_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    os.mkdir("store")
    os.symlink("store/latest", "link")
    os.symlink("run1.npy", "store/latest")
    for value in (1, 2):
        nd.save("link", [value])
        assert os.path.islink("link") and os.path.islink("store/latest")
        assert np.load("store/run1.npy") == [value]
    os.symlink("loop", "loop")
    with pytest.raises(nd.Error, match="symbolic links"):
        nd.save("loop", [1])


def test_a_path_need_not_be_utf8(tmp_path):
    path = bytes(tmp_path) + b"/caf\xe9.npy"
    nd.save(path, [3])
    assert nd.load(path).numpy() == np.load(path) == [3]
