"""Times one thread and two while another process keeps a core busy. Usage: contention.py [word in a row's name]"""

import os
import subprocess
import sys
import time
from collections.abc import Iterator

import numpy as np

import nativeops as nd

TURNS, SECONDS_PER_TURN = 5, 0.2
# The most that two threads may take, as a share of one thread's time.
TARGET = 1.2


def calls() -> Iterator[tuple[str, nd.Call]]:
    random = np.random.default_rng(0)
    for side in 64, 128, 512:
        x = random.random((side, side), np.float32)
        product = np.empty_like(x)
        call = nd.Call("matmul", x, x, out=[product])
        call()
        np.testing.assert_allclose(product, x.astype("f8") @ x, rtol=1e-4)
        yield f"matmul {side}", call
    for length in 100_000, 4_000_000:
        values = random.random(length, np.float32)
        result = np.empty_like(values)
        for name, operands in ("add", [values, values]), ("tanh", [values]):
            call = nd.Call(name, *operands, out=[result])
            call()
            np.testing.assert_allclose(result, getattr(np, name)(*operands), rtol=1e-5)
            yield f"{name} {length:.0e}", call


def mean_seconds(call: nd.Call, threads: int) -> float:
    """A mean, since a median would hide the calls that wait for a thread without a core."""
    nd.set_threads(threads)
    count, start = 0, time.perf_counter()
    while (elapsed := time.perf_counter() - start) < SECONDS_PER_TURN:
        call()
        count += 1
    return elapsed / count


def main() -> None:
    cores = sorted(os.sched_getaffinity(0))[:2]
    os.sched_setaffinity(0, cores)
    rows = [(name, call) for name, call in calls() if all(word in f"busy core {name}" for word in sys.argv[1:])]
    if not rows:
        return
    with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as rival:
        try:
            os.sched_setaffinity(rival.pid, cores[-1:])
            print("| Beside a busy core | One thread, µs | Two threads, µs | Two over one |\n|---|---:|---:|---:|")
            for name, call in rows:
                one, two = np.median([[mean_seconds(call, n) for n in (1, 2)] for _ in range(TURNS)], axis=0)
                note = "" if two <= TARGET * one else " missed"
                print(f"| {name} | {one * 1e6:.1f} | {two * 1e6:.1f} | {two / one:.2f}{note} |", flush=True)
        finally:
            rival.kill()


if __name__ == "__main__":
    main()
