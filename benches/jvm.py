"""Runs the programs of benches/java on stock ND4J and on nativeops, a JVM each, and compares their results."""

from __future__ import annotations

import os
import subprocess
import tempfile
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

import nativeops as nd
from results import Filter, Group, Result
from timing import Values, check

SOURCES = Path(__file__).resolve().with_name("java")
BUILT = SOURCES.parents[1] / "target/bench"
SECONDS_PER_JVM = "12"
STOCK_NATIVES = "nd4j-native-1.0.0-M2.1-linux-x86_64"
AVX512 = "avx512vl" in Path("/proc/cpuinfo").read_text() and nd.instruction_set() == "avx512"
VECTOR = "-avx512" if AVX512 else "-avx2"
BUILDS = (VECTOR, "")

# A program, and the builds of stock that it runs on.
PROGRAMS = {
    Group("ND4J small", "stock", "Calls whose cost is mostly overhead."): ("Small", BUILDS),
    Group("ND4J large", "stock", "Unless a row says otherwise, 1000×1000 floats in c order."): ("Large", BUILDS),
    Group("ND4J blas", "stock", "Products are labelled m×k×n."): ("Blas", BUILDS),
    Group("DL4J train", "stock", "One update of a network, or one pass of Word2Vec."): ("Train", BUILDS),
    Group("DL4J infer", "stock", "The output for one example and for 32."): ("Infer", BUILDS),
    Group("SameDiff conv2d", "stock with oneDNN", "Three layers of 16, 32 and 64 filters, with pooling."): (
        "Convolutions",
        ("-onednn" + VECTOR,),
    ),
    Group("JVM footprint", "stock", "Native libraries are already unpacked."): ("Footprint", BUILDS),
}
SPEEDS = [group for group, (program, _) in PROGRAMS.items() if program != "Footprint"]


class Reading(NamedTuple):
    amount: float
    unit: str
    tolerance: float
    # The dtype and shape of the row's result, and some of its elements.
    kind: str
    elements: Values


@cache
def stock_jars(build: str) -> list[Path]:
    folder = BUILT / f"stock{build}"
    if not folder.exists():
        draft = folder.with_suffix(".part")
        goal = ["dependency:copy-dependencies", f"-DoutputDirectory={draft}", f"-Dnatives=linux-x86_64{build}"]
        subprocess.run(["mvn", "--batch-mode", "--quiet", "--file", str(SOURCES / "pom.xml"), *goal], check=True)
        if build:
            (draft / f"{STOCK_NATIVES}.jar").unlink()
        draft.rename(folder)
    return sorted(folder.glob("*.jar"))


def own_jars() -> list[Path]:
    """The backend, and stock's jars without libnd4j and OpenBLAS."""
    backend = Path(os.environ["NATIVEOPS_LIBRARY"]).parent / "java/nd4j-nativeops.jar"
    natives = (STOCK_NATIVES, "nd4j-native-preset-", "openblas-")
    return [backend, *(jar for jar in stock_jars(VECTOR) if not jar.name.startswith(natives))]


def class_path(paths: list[Path]) -> str:
    return os.pathsep.join(map(str, paths))


@cache
def classes() -> Path:
    options = ["-proc:none", "-Xlint:all,-classfile,-path", "-Werror", "-cp", class_path(stock_jars(VECTOR))]
    subprocess.run(["javac", *options, "-d", BUILT / "classes", *SOURCES.glob("*.java")], check=True)
    return BUILT / "classes"


def run(jars: list[Path], backend: str, threads: int, program: str, *arguments: str) -> dict[str, Reading]:
    # Stock's OpenBLAS is older than recent CPUs, and would take its slowest kernels on them.
    settings = {"OMP_NUM_THREADS": str(threads), "OPENBLAS_NUM_THREADS": str(threads)}
    settings["OPENBLAS_CORETYPE"] = "SkylakeX" if AVX512 else "Haswell"
    command = ["java", "-Xmx2g", "-cp", class_path([classes(), *jars]), f"bench.{program}", *arguments]
    with tempfile.TemporaryDirectory() as folder:
        done = subprocess.run(command, cwd=folder, env=os.environ | settings, capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(f"{done.stderr}{program} failed on {backend}")
    readings = {}
    for line in done.stdout.splitlines():
        if line.startswith("@\t"):
            row, served_by, amount, unit, tolerance, kind, elements = line.split("\t")[1:]
            if served_by != backend:
                raise SystemExit(f"{program} ran on {served_by}, not on {backend}")
            readings[row] = Reading(float(amount), unit, float(tolerance), kind, np.array(elements.split(), float))
    return readings


def results(wanted: Filter) -> Iterator[Result]:
    for group, (program, builds) in PROGRAMS.items():
        if (pattern := wanted.rows(group)) is None:
            continue
        command = (program, SECONDS_PER_JVM, pattern)
        readings = run(own_jars(), "NativeOpsBackend", nd.threads(), *command)
        ours = {row: reading for row, reading in readings.items() if wanted(group, row)}
        counts = sorted({1, nd.threads()}) if ours else []
        stock = [run(stock_jars(build), "CpuBackend", threads, *command) for threads in counts for build in builds]
        for row, reading in ours.items():
            expected = stock[0][row]
            if reading.kind != expected.kind:
                raise SystemExit(f"{row}: the result is {reading.kind}, but stock's is {expected.kind}")
            check(row, reading.elements, expected.elements, expected.tolerance)
            yield Result(group, row, reading.amount, min(theirs[row].amount for theirs in stock), reading.unit)
