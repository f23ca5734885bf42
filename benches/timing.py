"""Times rivals in turn, in one process, and compares their results."""

from __future__ import annotations

import importlib
import importlib.util
import time
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Values = NDArray[Any]
Work = Callable[[], object]
ROUNDS, SECONDS_PER_TURN = 3, 0.03

torch: Any = importlib.import_module("torch") if importlib.util.find_spec("torch") else None


def check(row: str, actual: ArrayLike, expected: ArrayLike, tolerance: float | None = None) -> None:
    """Fails unless the two agree to within a share of the largest expected magnitude."""
    actual, expected = np.asarray(actual), np.asarray(expected)
    if tolerance is None:
        tolerance = {"float16": 1e-3, "float32": 1e-4, "float64": 1e-12}.get(expected.dtype.name, 0)
    if actual.shape != expected.shape:
        raise SystemExit(f"{row}: the shape is {actual.shape}, but the peer's is {expected.shape}")
    if not np.array_equal(actual, expected):
        error = np.abs(actual - expected).max() / np.abs(expected).max()
        if not error <= tolerance:
            raise SystemExit(f"{row}: the result is {error:.1e} away from the peer's")


def wait_until_idle() -> None:
    """Returns once the last rival's threads have stopped spinning."""
    for _ in range(200):
        before = time.process_time()
        time.sleep(0.005)
        if time.process_time() - before < 0.001:
            return


def turn(work: Work, reset: Work | None) -> float:
    """The least time of one call. Quick calls are timed in batches.

    Threads that have just woken may share a core for a while, so a turn with few samples goes on for longer.
    """
    wait_until_idle()
    best, repeats, samples, began = float("inf"), 1, 0, time.perf_counter()
    while time.perf_counter() - began < SECONDS_PER_TURN * (1 if samples >= 16 else 8):
        samples += 1
        if reset:
            reset()
        start = time.perf_counter()
        for _ in range(repeats):
            work()
        elapsed = time.perf_counter() - start
        best = min(best, elapsed / repeats)
        repeats *= 2 if elapsed < 1e-3 and not reset else 1
    return best


def race(rivals: Sequence[Work], reset: Work | None = None) -> list[float]:
    """Each rival's least seconds for one call. `reset` runs before every call, and is not timed."""
    rounds = [[turn(work, reset) for work in rivals] for _ in range(ROUNDS)]
    return [min(times) for times in zip(*rounds, strict=True)]
