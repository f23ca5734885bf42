"""CBLAS and LAPACKE, beside the OpenBLAS in SciPy's wheel.

Both libraries get the same memory through the same ctypes calls, whose overhead pulls the smallest rows towards 1.
"""

from __future__ import annotations

import ctypes
import importlib.util
import itertools
import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

import nativeops as nd
import peak
from results import Filter, Group, Result
from timing import Values, race

ROW, COLUMN, LOWER, NON_UNIT, LEFT, RIGHT = 101, 102, 122, 131, 141, 142
TRANSPOSE = {"N": 111, "T": 112}
REAL = {"s": ctypes.c_float, "d": ctypes.c_double}


@dataclass
class Call:
    """One call, ready for either library."""

    routine: str
    arguments: list[Any]
    # How far from right the outputs are, relative to their size, given what the routine returned.
    error: Callable[[Any], float]
    # Restores what the routine overwrites. It is not timed.
    reset: Callable[[], None] | None = None
    # Whether `reset` is needed before every call, and not only before the one that is checked.
    destructive: bool = False
    # Those of a product, in float32's worth.
    operations: int = 0


class Library:
    def __init__(self, path: str, cblas: str, lapacke: str, set_threads: str) -> None:
        self.handle, self.prefixes = ctypes.CDLL(path), (cblas, lapacke)
        self.set_threads = self.handle[set_threads]

    def bind(self, call: Call) -> Callable[[], Any]:
        kind, name = call.routine[0], call.routine[1:]
        export = self.handle[self.prefixes[name in FACTORISATIONS] + call.routine]
        export.restype = REAL[kind] if name == "dot" else ctypes.c_int

        def converted(value: Any) -> Any:
            if isinstance(value, np.ndarray):
                return ctypes.c_void_p.from_param(value.ctypes.data)
            return ctypes.c_char.from_param(value) if isinstance(value, bytes) else value

        return partial(export, *(REAL[kind](x) if isinstance(x, float) else converted(x) for x in call.arguments))


def sample(kind: str, *shape: int, seed: int = 0) -> Values:
    return np.random.default_rng(seed).uniform(-1, 1, shape).astype("f4" if kind == "s" else "f8")


def distance(actual: Any, expected: Any) -> float:
    return float(np.linalg.norm(actual - expected) / np.linalg.norm(expected))


def gemm(kind: str, ops: str, m: int, k: int, n: int) -> Call:
    a, b, c = sample(kind, m, k), sample(kind, k, n, seed=1), sample(kind, m, n)
    x, y = (np.ascontiguousarray(z.T if op == "T" else z) for z, op in zip((a, b), ops, strict=True))
    arguments = [ROW, *map(TRANSPOSE.get, ops), m, n, k, 1.0, x, x.shape[1], y, y.shape[1], 0.0, c, n]
    operations = m * k * n * c.itemsize // 2
    return Call(f"{kind}gemm", arguments, lambda _: distance(c, a @ b), partial(c.fill, np.nan), False, operations)


def gemv(kind: str, op: str, n: int) -> Call:
    a, x, y = sample(kind, n, n), sample(kind, n), sample(kind, n)
    arguments = [ROW, TRANSPOSE[op], n, n, 1.0, a, n, x, 1, 0.0, y, 1]
    return Call(f"{kind}gemv", arguments, lambda _: distance(y, x @ a if op == "T" else a @ x), partial(y.fill, np.nan))


def dot(kind: str, n: int) -> Call:
    x, y = abs(sample(kind, n)), abs(sample(kind, n, seed=1))
    return Call(f"{kind}dot", [n, x, 1, y, 1], lambda result: distance(result, x.astype("f8") @ y))


def axpy(kind: str, n: int) -> Call:
    x, y = sample(kind, n), sample(kind, n)
    return Call(f"{kind}axpy", [n, 0.5, x, 1, y, 1], lambda _: distance(y, 0.5 * x + 1), partial(y.fill, 1))


def syrk(kind: str, op: str, n: int) -> Call:
    a, c = sample(kind, n, n), sample(kind, n, n)
    arguments = [ROW, LOWER, TRANSPOSE[op], n, n, 1.0, a, n, 0.0, c, n]
    expected = np.tril(a.T @ a if op == "T" else a @ a.T)
    return Call(f"{kind}syrk", arguments, lambda _: distance(c, expected), partial(c.fill, 0))


def trsm(kind: str, side: str, n: int) -> Call:
    a, given = np.tril(sample(kind, n, n) / n + np.eye(n, dtype=sample(kind).dtype)), sample(kind, n, n, seed=1)
    b = given.copy()
    arguments = [ROW, LEFT if side == "left" else RIGHT, LOWER, TRANSPOSE["N"], NON_UNIT, n, n, 1.0, a, n, b, n]

    def error(_: Any) -> float:
        return distance(a @ b if side == "left" else b @ a, given)

    return Call(f"{kind}trsm", arguments, error, partial(np.copyto, b, given), destructive=True)


def factorisation(kind: str, name: str, n: int) -> Call:
    given = sample(kind, n, n)
    if name in ("potrf", "syev"):
        given = given @ given.T / n + np.eye(n, dtype=given.dtype)
    a, u, v = (np.zeros((n, n), given.dtype, order="F") for _ in range(3))
    (s, t), pivots = np.zeros((2, n), given.dtype), np.zeros(n, "i4")

    def lu_error() -> float:
        rows = np.arange(n)
        for row, pivot in enumerate(pivots - 1):
            rows[[row, pivot]] = rows[[pivot, row]]
        return distance((np.tril(a, -1) + np.eye(n)) @ np.triu(a), given[rows])

    def eigen_error() -> float:
        vectors, first = v.astype(complex), np.flatnonzero(t > 0)
        vectors[:, first] += 1j * v[:, first + 1]
        vectors[:, first + 1] = vectors[:, first].conj()
        return distance(given @ vectors, vectors * (s + 1j * t))

    ways: dict[str, tuple[list[Any], Callable[[], float]]] = {
        "getrf": ([n, n, a, n, pivots], lu_error),
        "potrf": ([b"L", n, a, n], lambda: distance(np.tril(a) @ np.tril(a).T, given)),
        "geqrf": ([n, n, a, n, s], lambda: distance(np.triu(a).T @ np.triu(a), given.T @ given)),
        "gesdd": ([b"S", n, n, a, n, s, u, n, v, n], lambda: distance(u * s @ v, given)),
        "syev": ([b"V", b"L", n, a, n, s], lambda: distance(a * s @ a.T, given)),
        "geev": ([b"N", b"V", n, a, n, s, t, u, n, v, n], eigen_error),
    }
    arguments, error = ways[name]
    reset = partial(np.copyto, a, np.asfortranarray(given))
    return Call(kind + name, [COLUMN, *arguments], lambda info: abs(info) + error(), reset, destructive=True)


FACTORISATIONS = {name: (100, 1000) for name in ("getrf", "potrf", "geqrf")} | {
    name: (100, 400) for name in ("gesdd", "syev", "geev")
}


# The products of an encoder, an LSTM, ResNet-50 and MobileNetV2, forward and backward.
LAYERS = {
    "NN": [
        *[(128, 384, 384), (128, 384, 1536), (512, 1536, 384), (128, 128, 32), (32, 512, 2048), (1600, 512, 2048)],
        *[(256, 64, 3136), (128, 512, 784), (1024, 256, 196), (512, 2048, 49), (96, 16, 12544), (8, 2048, 1000)],
    ],
    "NT": [(128, 32, 128), (512, 384, 1536), (32, 2048, 512), (256, 3136, 64)],
    "TN": [(384, 512, 1536), (512, 32, 2048), (256, 1024, 196)],
}


def rows(make: Callable[..., Call], *choices: Any, kinds: str = "sd") -> list[tuple[str, Callable[[], Call]]]:
    """A row for each precision and each combination of `choices`. A tuple stands for several arguments."""
    made: list[tuple[str, Callable[[], Call]]] = []
    for kind, *chosen in itertools.product(kinds, *choices):
        parts = [part if isinstance(part, tuple) else (part,) for part in chosen]
        label = " ".join("x".join(map(str, part)) for part in parts)
        name = kind + label if make is factorisation else f"{kind}{make.__name__} {label}"
        made.append((name, partial(make, kind, *itertools.chain(*parts))))
    return made


def groups() -> Iterator[tuple[Group, int, list[tuple[str, Callable[[], Call]]]]]:
    """Each group with its thread count and its rows."""
    small = [(n, n, n) for n in (8, 16, 32, 64, 128)] + [(32, 128, 512), (64, 784, 256), (4096, 500, 50), (1, 784, 256)]
    lengths, threads = [1_000, 100_000, 4_000_000], nd.threads()
    large = rows(gemm, ["NN", "NT", "TN", "TT"], [(side,) * 3 for side in (512, 1024, 2000)])
    layers = [row for ops, sizes in LAYERS.items() for row in rows(gemm, [ops], sizes, kinds="s")]
    vectors = rows(gemv, "NT", [128, 1000, 3000]) + rows(dot, lengths) + rows(axpy, lengths)
    triangles = rows(syrk, "NT", [256, 1024]) + rows(trsm, ["left", "right"], [256, 1024])
    factorisations = [row for name, sizes in FACTORISATIONS.items() for row in rows(factorisation, [name], sizes)]
    yield Group("large gemm", "OpenBLAS", "In every transposition."), threads, large
    yield Group("layer gemm", "OpenBLAS", "The shapes in full-size networks, labelled m×k×n."), threads, layers
    yield Group("small gemm", "OpenBLAS", "Labelled m×k×n."), threads, rows(gemm, ["NN"], small)
    yield Group("BLAS vectors", "OpenBLAS", "Memory bounds both libraries here."), threads, vectors
    yield Group("BLAS triangles", "OpenBLAS", "Square matrices."), threads, triangles
    yield Group("LAPACK", "OpenBLAS", "Square matrices, on one thread."), 1, factorisations


def measure(call: Call, libraries: list[Library]) -> list[float]:
    runs = [library.bind(call) for library in libraries]
    for library, run in zip(libraries, runs, strict=True):
        if call.reset:
            call.reset()
        error = call.error(run())
        if not error < (1e-3 if call.routine[0] == "s" else 1e-11):
            raise SystemExit(f"{library.prefixes[0]}{call.routine} is wrong by {error}")
    return race(runs, call.reset if call.destructive else None)


def load() -> list[Library]:
    scipy = importlib.util.find_spec("scipy")
    bundled = (
        sorted(Path(scipy.origin).parents[1].glob("scipy.libs/libscipy_openblas*")) if scipy and scipy.origin else []
    )
    if not bundled:
        raise SystemExit("the OpenBLAS of SciPy's Linux wheel is missing: pip install scipy")
    return [
        Library(os.environ["NATIVEOPS_LIBRARY"], "nd_cblas_", "nd_lapacke_", "nd_set_threads"),
        Library(str(bundled[0]), "scipy_cblas_", "scipy_LAPACKE_", "scipy_openblas_set_num_threads"),
    ]


def results(wanted: Filter) -> Iterator[Result]:
    libraries, usual = load(), nd.threads()
    for group, threads, named in list(groups()):
        for library in libraries:
            library.set_threads(threads)
        for name, make in named:
            if wanted(group, name):
                call = make()
                ours, theirs = measure(call, libraries)
                ideal = call.operations / peak.float32(threads) if call.operations else None
                yield Result(group, name, ours, theirs, ideal=ideal)
    nd.set_threads(usual)
