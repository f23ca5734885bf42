"""Runs the programs of tests/stock in a JVM on stock ND4J or on nativeops. `make test-stock` builds what they need."""

import base64
import dataclasses
import json
import os
import subprocess
from pathlib import Path

import numpy as np

from abi import CODE, LIBRARY, ROOT, UTF8_CODE, Nothing

BUILT = ROOT / "target/stock"
JAR = Path(LIBRARY).parent / "java/nd4j-nativeops.jar"
_STOCK_ONLY = ("nd4j-native-1.0.0-M2.1-linux", "nd4j-native-preset", "openblas")
_DTYPE = {code: dtype for dtype, code in CODE.items()}


@dataclasses.dataclass
class Backend:
    name: str
    jars: list

    def java(self, main, *arguments, options=(), env=None):
        """The finished process of one JVM."""
        java = Path(os.environ["JAVA_HOME"], "bin/java") if "JAVA_HOME" in os.environ else "java"
        flags = [
            *("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xmx1g"),
            *("-XX:+SuppressFatalErrorMessage", "-XX:-CreateCoredumpOnCrash"),
            f"-Dorg.bytedeco.javacpp.cachedir={BUILT / 'cache'}",
        ]
        path = os.pathsep.join(map(str, [BUILT / "classes", *self.jars]))
        command = [java, *flags, *options, "-cp", path, main, *arguments]
        threads = "1" if self.name == "CpuBackend" else "2"
        env = {**os.environ, "LC_ALL": "C.UTF-8", "OMP_NUM_THREADS": threads, **(env or {})}
        return subprocess.run(command, env=env, capture_output=True, text=True, errors="replace", timeout=900)

    def outcomes(self, main, folder, *arguments, dense=False, options=()):
        """{label: a list of arrays, or the text of a failure} for each call of a `Program`."""
        results, found = folder / "results.json", {}
        while True:
            results.unlink(missing_ok=True)
            properties = [f"-Dresults={results}", f"-Dfirst={len(found)}", f"-Ddense={dense}"]
            process = self.java(main, *arguments, options=[*properties, *options])
            assert process.stdout.startswith(self.name), process.stdout + process.stderr
            lines = [json.loads(line) for line in results.read_text().split("\n")[:-1]]
            for label, outcome in zip(lines[::2], [*lines[1::2], {"error": "the JVM died"}], strict=False):
                assert label not in found, label
                found[label] = outcome.get("error") or list(map(_decode, outcome["arrays"]))
            if process.returncode == 0 or not lines:
                return found


def stock():
    return Backend("CpuBackend", sorted((BUILT / "jars").glob("*.jar")))


def nativeops():
    """Without libnd4j and OpenBLAS."""
    return Backend("NativeOpsBackend", [JAR, *(jar for jar in stock().jars if not jar.name.startswith(_STOCK_ONLY))])


def _decode(array):
    if array["dtype"] == UTF8_CODE:
        return np.array(array["strings"], object).reshape(array["shape"] if array["strings"] else 0)
    dtype = _DTYPE[array["dtype"]]
    if array["empty"]:
        return np.empty(array["shape"], dtype) if 0 in array["shape"] else Nothing(dtype)
    strides = [step * dtype.itemsize for step in array["strides"]]
    return np.ndarray(array["shape"], dtype, base64.b64decode(array["memory"]), strides=strides)


def encode(array):
    """An array as `NamedCalls` reads it."""
    if isinstance(array, Nothing):
        return {"dtype": CODE[array.dtype], "shape": None}
    memory = base64.b64encode(array.tobytes()).decode()
    return {"dtype": CODE[array.dtype], "shape": array.shape, "memory": memory}


# Relative to the largest finite magnitude of the array. They admit stock's float32 constants, and two units in the last
# place of a 16-bit float.
TOLERANCE = {"float64": 3e-7, "float32": 5e-6, "float16": 2**-9, "bfloat16": 2**-6}
# For long chains of steps, each of which rounds.
CHAINED = TOLERANCE | {"float32": 5e-5, "float16": 2**-7, "bfloat16": 2**-4}


def difference(theirs, ours, tolerance=TOLERANCE):
    """How two outcomes differ, or None. A call that fails on stock has no answer to differ from."""
    if isinstance(ours, str) and "the JVM died" in ours:
        return ours
    if isinstance(theirs, str):
        return None
    if isinstance(ours, str):
        return f"only stock accepts it: {ours}"
    kinds = [[(str(x.dtype), getattr(x, "shape", None)) for x in side] for side in (theirs, ours)]
    if kinds[0] != kinds[1]:
        return f"stock gives {kinds[0]}, nativeops {kinds[1]}"
    for index, (a, b) in enumerate(zip(theirs, ours, strict=True)):
        if isinstance(a, Nothing):
            continue
        if a.dtype.name in tolerance:
            allowed, a, b = tolerance[a.dtype.name], a.astype(float), b.astype(float)
            scale = np.abs(b[np.isfinite(b)]).max(initial=0)
            same = np.isclose(a, b, rtol=0, atol=allowed * max(scale, 0.1), equal_nan=True)
        else:
            same = np.asarray(a == b)
        if not same.all():
            return f"output {index} has {a[~same][:4]} on stock, {b[~same][:4]} on nativeops"
    return None
