"""Times loading and saving beside NumPy, in a temporary folder whose files stay in the page cache."""

import os
import sys
import tempfile
import timeit
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

import nativeops as nd


def compare(name: str, ours: Callable[[], object], numpys: Callable[[], object], repeat: int = 5) -> None:
    """Prints the best time of each as a table row, if the name contains the word on the command line."""
    if not all(word in name for word in sys.argv[1:]):
        return
    first, second = (min(timeit.repeat(work, number=1, repeat=repeat)) * 1e3 for work in (ours, numpys))
    print(f"| {name} | {first:.3g} | {second:.3g} | {second / first:.1f} |")


def afresh(save: Callable[[str, NDArray[np.float32]], None], array: NDArray[np.float32]) -> Callable[[], None]:
    """Saves to a new file and removes it, so that every run finds the page cache in the same state."""

    def work() -> None:
        save("new.npy", array)
        os.remove("new.npy")

    return work


def main() -> None:
    random = np.random.default_rng(0)
    floats, pixels = random.random((5000, 5000), np.float32), random.integers(0, 17, 10**7, np.uint8)
    np.save("native.npy", floats)
    np.save("swapped.npy", floats.astype(floats.dtype.newbyteorder()))
    np.save("small.npy", floats[0, :10])
    np.savez("stored.npz", x=floats)
    np.savez_compressed("deflated.npz", x=pixels)

    print("| Work | nativeops, ms | NumPy, ms | Speed-up |\n|---|---|---|---|")
    compare("Load 100 MB", lambda: nd.load("native.npy"), lambda: np.load("native.npy"))
    compare("Load 100 MB, swapping bytes", lambda: nd.load("swapped.npy"), lambda: np.load("swapped.npy").astype("f4"))
    compare("Load 10 elements", lambda: nd.load("small.npy"), lambda: np.load("small.npy"), 500)
    compare("Load 100 MB, stored", lambda: nd.load("stored.npz"), lambda: np.load("stored.npz")["x"])
    compare("Load 10 MB, deflated", lambda: nd.load("deflated.npz"), lambda: np.load("deflated.npz")["x"])
    compare("Save and remove 100 MB", afresh(nd.save, floats), afresh(np.save, floats))
    compare("Save 100 MB over a file", lambda: nd.save("native.npy", floats), lambda: np.save("swapped.npy", floats))
    compare(
        "Save 10 MB, deflated",
        lambda: nd.save_npz("ours.npz", {"x": pixels}, compress=True),
        lambda: np.savez_compressed("numpys.npz", x=pixels),
        2,
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        main()
