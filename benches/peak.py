"""Measures how many operations a second the processor can do at best, at the instruction set that nativeops uses."""

from __future__ import annotations

import ctypes
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

import nativeops as nd

FLAGS = {"avx512": ["-DBYTES=64", "-mavx512f"], "avx2": ["-DBYTES=32", "-mavx2", "-mfma"]}
OPTIONS = ["-O2", "-ffp-contract=fast", "-Wall", "-Wextra", "-Werror", "-shared", "-fPIC"]
ROUNDS, TURNS = 10_000_000, 20


@cache
def float32(threads: int) -> float:
    """That of float64 is half as much."""
    with tempfile.TemporaryDirectory() as folder:
        library, flags = f"{folder}/peak.so", FLAGS.get(nd.instruction_set(), ["-DBYTES=16"])
        subprocess.run(["cc", *OPTIONS, *flags, Path(__file__).with_suffix(".c"), "-o", library], check=True)
        loop = ctypes.CDLL(library).multiply_add
    loop.restype = ctypes.c_double

    def work(_: int) -> float:
        return float(loop(ctypes.c_long(ROUNDS), (ctypes.c_float * 14)(0.5, 1), (ctypes.c_float * 1)()))

    def turn(pool: ThreadPoolExecutor) -> float:
        start = time.perf_counter()
        return sum(pool.map(work, range(threads))) / (time.perf_counter() - start)

    with ThreadPoolExecutor(threads) as pool:
        return max(turn(pool) for _ in range(TURNS))
