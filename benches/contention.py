"""Two threads against one, while another process keeps one of the two cores busy."""

import os
import subprocess
import sys
import time
from collections.abc import Iterable, Iterator

import numpy as np

import nativeops as nd
from results import Filter, Group, Result

TURNS, SECONDS_PER_TURN = 5, 0.2
GROUP = Group(
    "busy core",
    "one thread",
    "Our two threads, while another process spins on one of their cores, against our one. A time is the "
    "median of five turns' means.",
)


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


def confine(cores: Iterable[int]) -> None:
    for thread in os.listdir("/proc/self/task"):
        os.sched_setaffinity(int(thread), cores)


def results(wanted: Filter) -> Iterator[Result]:
    allowed, usual = sorted(os.sched_getaffinity(0)), nd.threads()
    rows = [(name, call) for name, call in calls() if wanted(GROUP, name)]
    confine(allowed[:2])
    with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as rival:
        try:
            os.sched_setaffinity(rival.pid, allowed[:2][-1:])
            for name, call in rows:
                one, two = np.median([[mean_seconds(call, n) for n in (1, 2)] for _ in range(TURNS)], axis=0)
                yield Result(GROUP, name, two, one)
        finally:
            rival.kill()
            confine(allowed)
            nd.set_threads(usual)
