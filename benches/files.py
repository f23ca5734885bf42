"""Loading and saving, beside NumPy."""

from __future__ import annotations

import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np

import nativeops as nd
from results import Filter, Group, Result
from timing import Values, check, race

LARGE = Group("large files", "NumPy", "The files stay in the page cache.")
OTHERS = Group(
    "files",
    "NumPy",
    "A save by nativeops waits until the disk has the file, and NumPy's does not.",
)


def floats(megabytes: int) -> Values:
    return np.random.default_rng(0).random((megabytes * 50, 5000), np.float32)


def pixels(megabytes: int) -> Values:
    return np.random.default_rng(0).integers(0, 17, megabytes * 10**6, np.uint8)


def numpy_load(path: Path) -> Values:
    """The one array of the file, in this machine's byte order."""
    array: Values = np.load(path)["arr_0"] if path.suffix == ".npz" else np.load(path)
    return array.astype(array.dtype.newbyteorder("="), copy=False)


def loading(path: Path, save: Callable[..., None], array: Values) -> list[float]:
    save(path, array)
    check(path.name, nd.load(path).numpy(), array, 0)
    return race([partial(nd.load, path), partial(numpy_load, path)])


def saving(path: Path, array: Values, afresh: bool) -> list[float]:
    ours, theirs = partial(nd.save, path, array), partial(np.save, path, array)
    if path.suffix == ".npz":
        ours = partial(nd.save_npz, path, {"arr_0": array}, compress=True)
        theirs = partial(np.savez_compressed, path, array)
    ours()
    check(path.name, numpy_load(path), array, 0)
    return race([ours, theirs], path.unlink if afresh else None)


def results(wanted: Filter) -> Iterator[Result]:
    rows: list[tuple[Group, str, str, Callable[[Path], list[float]]]] = [
        (LARGE, "load 400 MB", "npy", lambda path: loading(path, np.save, floats(400))),
        (LARGE, "load 40 MB, deflated", "npz", lambda path: loading(path, np.savez_compressed, pixels(40))),
        (OTHERS, "load 100 MB, swapping bytes", "npy", lambda path: loading(path, np.save, floats(100).astype(">f4"))),
        (OTHERS, "load 10 elements", "npy", lambda path: loading(path, np.save, np.arange(10.0))),
        (OTHERS, "load 100 MB, stored", "npz", lambda path: loading(path, np.savez, floats(100))),
        (OTHERS, "save 100 MB", "npy", lambda path: saving(path, floats(100), afresh=True)),
        (OTHERS, "save 100 MB over a file", "npy", lambda path: saving(path, floats(100), afresh=False)),
        (OTHERS, "save 10 MB, deflated", "npz", lambda path: saving(path, pixels(10), afresh=True)),
    ]
    for group, row, suffix, measure in rows:
        if wanted(group, row):
            with tempfile.TemporaryDirectory() as folder:
                ours, theirs = measure(Path(folder, f"{row}.{suffix}"))
            yield Result(group, row, ours, theirs)
